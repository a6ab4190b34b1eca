"""Find out, before Qt starts, whether it can open a window: when it cannot, it aborts the whole process.

Only Linux needs this. There Qt's wheels lean on system libraries, and there may be no display.
"""

import ctypes
import importlib.util
import os
import shutil
import socket
import sys
import threading
from pathlib import Path

DISPLAY_TIMEOUT = 10.0  # seconds; long enough for X forwarded over a slow link

INSTALL_COMMANDS = {
    "apt-get": "apt-get install",
    "dnf": "dnf install",
    "pacman": "pacman -S --needed",
    "zypper": "zypper install",
}

# Each library's package, in the order of INSTALL_COMMANDS.
COMMON_LIBRARIES = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl", "libglvnd", "Mesa-libEGL1"),
    "libGL.so.1": ("libgl1", "libglvnd-glx", "libglvnd", "Mesa-libGL1"),
    "libX11.so.6": ("libx11-6", "libX11", "libx11", "libX11-6"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus", "libdbus-1-3"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig", "fontconfig", "fontconfig"),
    "libfreetype.so.6": ("libfreetype6", "freetype", "freetype2", "libfreetype6"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2", "libglib-2_0-0"),
    "libgthread-2.0.so.0": ("libglib2.0-0", "glib2", "glib2", "libgthread-2_0-0"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon", "libxkbcommon", "libxkbcommon0"),
    "libzstd.so.1": ("libzstd1", "libzstd", "zstd", "libzstd1"),
}
PLATFORM_LIBRARIES = {
    "xcb": {
        "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb", "libx11", "libX11-xcb1"),
        "libxcb.so.1": ("libxcb1", "libxcb", "libxcb", "libxcb1"),
        "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor", "libxcb-cursor0"),
        "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm", "libxcb-icccm4"),
        "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image", "xcb-util-image", "libxcb-image0"),
        "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms", "libxcb-keysyms1"),
        "libxcb-randr.so.0": ("libxcb-randr0", "libxcb", "libxcb", "libxcb-randr0"),
        "libxcb-render.so.0": ("libxcb-render0", "libxcb", "libxcb", "libxcb-render0"),
        "libxcb-render-util.so.0": (
            "libxcb-render-util0",
            "xcb-util-renderutil",
            "xcb-util-renderutil",
            "libxcb-render-util0",
        ),
        "libxcb-shape.so.0": ("libxcb-shape0", "libxcb", "libxcb", "libxcb-shape0"),
        "libxcb-shm.so.0": ("libxcb-shm0", "libxcb", "libxcb", "libxcb-shm0"),
        "libxcb-sync.so.1": ("libxcb-sync1", "libxcb", "libxcb", "libxcb-sync1"),
        "libxcb-util.so.1": ("libxcb-util1", "xcb-util", "xcb-util", "libxcb-util1"),
        "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb", "libxcb", "libxcb-xfixes0"),
        "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb", "libxcb", "libxcb-xkb1"),
        "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11", "libxkbcommon-x11-0"),
    },
    "wayland": {
        "libwayland-client.so.0": ("libwayland-client0", "libwayland-client", "wayland", "libwayland-client0"),
        "libwayland-cursor.so.0": ("libwayland-cursor0", "libwayland-cursor", "wayland", "libwayland-cursor0"),
    },
}

WITHOUT_A_WINDOW = """\
Everything that the editor computes is also a command, and those need no display:

    falldamage --help
    falldamage drop default --height 12

In a checkout, write "python run.py cli" for "falldamage".
To save a picture of the window instead, set QT_QPA_PLATFORM=offscreen and add --screenshot window.png."""


def ensure_ready() -> str | None:
    """Return None when Qt can start, or else a message for the user."""
    if sys.platform != "linux":
        return None
    no_display = []
    broken = []
    for platform in _platforms():
        if problem := _display_problem(platform):
            no_display.append(problem)
        elif error := _plugin_error(platform):
            broken.append((platform, error))
        else:
            return None
    if broken:
        return _plugin_advice(*broken[0])
    return f"The editor cannot open its window: {', and '.join(no_display)}.\n\n{WITHOUT_A_WINDOW}"


def _platforms() -> list[str]:
    """The platform plugins that Qt will try, in its order."""
    names = [entry.partition(":")[0].lower() for entry in os.environ.get("QT_QPA_PLATFORM", "").split(";")]
    if any(names):
        return ["wayland" if name.startswith("wayland") else name for name in names if name]
    wayland = os.environ.get("WAYLAND_DISPLAY") or os.environ.get("XDG_SESSION_TYPE") == "wayland"
    return ["wayland", "xcb"] if wayland else ["xcb"]


def _display_problem(platform: str) -> str | None:
    if platform == "xcb":
        display = os.environ.get("DISPLAY")
        if not display:
            return "there is no display (DISPLAY is not set)"
        if not _x_server_answers():
            return f"the X display {display} does not answer, or refuses this user"
    if sys.platform == "linux" and platform == "wayland" and "WAYLAND_SOCKET" not in os.environ:
        display = os.environ.get("WAYLAND_DISPLAY") or "wayland-0"
        try:
            with socket.socket(socket.AF_UNIX) as connection:
                connection.settimeout(DISPLAY_TIMEOUT)
                connection.connect(str(Path(os.environ.get("XDG_RUNTIME_DIR", "/"), display)))
        except OSError:
            return f"the Wayland display {display} does not answer"
    return None


def _x_server_answers() -> bool:
    """Connect as Qt will, through libxcb, which also covers authorisation and remote displays."""
    try:
        xcb = ctypes.CDLL("libxcb.so.1")
    except OSError:
        return True  # cannot tell; the library check comes next and names it
    xcb.xcb_connect.restype = ctypes.c_void_p
    answered = threading.Event()

    def connect() -> None:
        # Left open on purpose: a server resets when its last client leaves, and would turn Qt away meanwhile.
        connection = xcb.xcb_connect(None, None)
        if not xcb.xcb_connection_has_error(ctypes.c_void_p(connection)):
            answered.set()

    thread = threading.Thread(target=connect, daemon=True)  # xcb_connect has no time limit of its own
    thread.start()
    thread.join(DISPLAY_TIMEOUT)
    return answered.is_set()


def _plugin_folder() -> Path | None:
    spec = importlib.util.find_spec("PySide6")
    if spec is None or spec.origin is None:
        return None
    folder = Path(spec.origin).parent / "Qt" / "plugins" / "platforms"
    return folder if folder.is_dir() else None


def _plugin_error(platform: str) -> str | None:
    """Load the real plugin: Qt is about to anyway, and a stale table above can then never block a working system."""
    folder = _plugin_folder()
    if folder is None:  # a distribution's own PySide6, whose package brings its libraries
        return None
    for name in (f"libq{platform}.so", f"libq{platform}-generic.so"):  # Wayland's, in older releases
        if (folder / name).exists():
            return _load_error(str(folder / name))
    if os.environ.get("QT_PLUGIN_PATH") or os.environ.get("QT_QPA_PLATFORM_PLUGIN_PATH"):
        return None
    return "there is no such plugin. Unset QT_QPA_PLATFORM, or set it to xcb, wayland or offscreen"


def _load_error(library: str) -> str | None:
    try:
        ctypes.CDLL(library)
    except OSError as error:
        return str(error)
    return None


def _plugin_advice(platform: str, error: str) -> str:
    # The loader stops at the first library that it misses; the user wants all of them at once.
    libraries = COMMON_LIBRARIES | PLATFORM_LIBRARIES.get(platform, {})
    missing = {name: packages for name, packages in libraries.items() if _load_error(name)}
    if not missing:
        return f'Qt cannot load its "{platform}" platform plugin: {error}.'
    sudo = "sudo " if sys.platform == "linux" and os.geteuid() != 0 else ""
    commands = {
        manager: f"    {sudo}{command} {' '.join(sorted({packages[column] for packages in missing.values()}))}"
        for column, (manager, command) in enumerate(INSTALL_COMMANDS.items())
    }
    shown = next((command for manager, command in commands.items() if shutil.which(manager)), None)
    advice = "Install them with:\n\n" + (shown or "\n".join(commands.values()))
    return f"Qt needs system libraries that are not installed: {', '.join(missing)}.\n{advice}"


if __name__ == "__main__":  # run.py asks before the tests and the benchmarks
    if message := ensure_ready():
        print(message, file=sys.stderr)
        sys.exit(2)
