"""What the user is told instead of Qt's abort. Displays are sockets of these tests; the libraries are pretended."""

import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from falldamage_editor.app import system_check
from falldamage_editor.app.system_check import ensure_ready

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux is checked")

CURSOR, EGL = "libxcb-cursor.so.0", "libEGL.so.1"


class System:
    """A Linux machine with an X server, from which libraries and programs can be taken away."""

    def __init__(self):
        self.missing = set()
        self.programs = {"apt-get"}

    def load_error(self, library):
        needs = {library}
        if Path(library).is_absolute():
            platform = Path(library).stem.removeprefix("libq").removesuffix("-generic")
            needs = {*system_check.COMMON_LIBRARIES, *system_check.PLATFORM_LIBRARIES.get(platform, ()), "libnew.so.1"}
        return next((f"{name}: cannot open shared object file" for name in sorted(needs & self.missing)), None)


@pytest.fixture(autouse=True)
def bare_environment(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("QT_", "WAYLAND_", "XDG_", "DISPLAY")):
            monkeypatch.delenv(name)


@pytest.fixture
def system(monkeypatch):
    system = System()
    monkeypatch.setenv("DISPLAY", "pretended")
    monkeypatch.setattr(system_check, "_x_server_answers", lambda: True)
    monkeypatch.setattr(system_check, "_load_error", system.load_error)
    monkeypatch.setattr(system_check, "shutil", SimpleNamespace(which=lambda name: name in system.programs))
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    return system


@pytest.fixture
def wayland(monkeypatch):
    # Not under tmp_path: a socket's path must be short.
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as server:
        server.bind(f"{folder}/wayland-7")
        server.listen()
        monkeypatch.setenv("XDG_RUNTIME_DIR", folder)
        monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-7")
        yield server


def python(*arguments, **variables):
    return subprocess.run([sys.executable, *arguments], env=os.environ | variables, capture_output=True, text=True)


@pytest.mark.parametrize("platform", ["win32", "darwin"])
def test_other_systems_need_no_check(monkeypatch, platform):
    monkeypatch.setattr(system_check, "sys", SimpleNamespace(platform=platform))
    assert ensure_ready() is None


def test_complete_system_is_ready(system):
    assert ensure_ready() is None


def test_real_offscreen_plugin_passes_without_importing_qt():
    code = "import sys, falldamage_editor.app.system_check as s; print(s.ensure_ready(), 'PySide6' in sys.modules)"
    assert python("-c", code, QT_QPA_PLATFORM="offscreen").stdout == "None False\n"


def test_no_display_points_to_the_commands():
    result = python("-m", "falldamage_editor.app.system_check")
    assert result.returncode == 2
    assert "there is no display" in result.stderr
    assert "falldamage drop default --height 12" in result.stderr


def test_no_display_is_not_a_reason_to_install_libraries(system, monkeypatch):
    monkeypatch.delenv("DISPLAY")
    system.missing = {CURSOR}
    message = ensure_ready()
    assert "there is no display" in message


@pytest.mark.parametrize("listens", [False, True], ids=["refuses", "hangs"])
def test_x_display_that_does_not_answer_is_named(listens):
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        if listens:
            server.listen()
        display = f"127.0.0.1:{server.getsockname()[1] - 6000}"  # X display N is TCP port 6000 + N
        code = "import falldamage_editor.app.system_check as s; s.DISPLAY_TIMEOUT = 0.2; print(s.ensure_ready())"
        result = python("-c", code, DISPLAY=display)
    assert f"X display {display} does not answer" in result.stdout
    assert "falldamage --help" in result.stdout


def test_wayland_does_not_need_the_x_libraries(system, wayland):
    system.missing = {CURSOR}
    assert ensure_ready() is None


def test_wayland_without_its_libraries_falls_back_to_x_as_qt_does(system, wayland, monkeypatch):
    system.missing = {"libwayland-cursor.so.0"}
    assert ensure_ready() is None
    monkeypatch.delenv("DISPLAY")
    assert "apt-get install libwayland-cursor0" in ensure_ready()


def test_dead_wayland_display_is_named_unless_x_answers(system, wayland, monkeypatch):
    wayland.close()
    assert ensure_ready() is None
    monkeypatch.setenv("QT_QPA_PLATFORM", "wayland-egl")
    assert "Wayland display wayland-7 does not answer" in ensure_ready()


@pytest.mark.parametrize("choice", ["offscreen", "Offscreen:configfile=x.json", "xcb;offscreen", "typo;offscreen"])
def test_offscreen_needs_only_the_common_libraries(system, monkeypatch, choice):
    monkeypatch.setenv("QT_QPA_PLATFORM", choice)
    monkeypatch.delenv("DISPLAY")
    system.missing = {CURSOR}
    assert ensure_ready() is None
    system.missing = {CURSOR, EGL}
    assert ensure_ready().endswith("sudo apt-get install libegl1")


def test_unknown_platform_is_named(system, monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "typo")
    assert '"typo" platform plugin: there is no such plugin' in ensure_ready()


@pytest.mark.parametrize(
    ("manager", "command"),
    [
        ("apt-get", "sudo apt-get install libegl1 libxcb-cursor0"),
        ("dnf", "sudo dnf install libglvnd-egl xcb-util-cursor"),
        ("pacman", "sudo pacman -S --needed libglvnd xcb-util-cursor"),
        ("zypper", "sudo zypper install Mesa-libEGL1 libxcb-cursor0"),
    ],
)
def test_every_missing_package_is_named_in_this_systems_command(system, manager, command):
    system.missing = {CURSOR, EGL}
    system.programs = {manager}
    assert ensure_ready().endswith(f"Install them with:\n\n    {command}")


def test_unknown_distribution_sees_the_libraries_and_every_command(system):
    system.missing = {CURSOR}
    system.programs = set()
    message = ensure_ready()
    assert all(word in message for word in (CURSOR, "apt-get", "dnf", "pacman", "zypper"))


def test_library_of_a_newer_qt_is_still_named(system):
    system.missing = {"libnew.so.1"}
    assert "libnew.so.1" in ensure_ready()


def test_root_is_not_told_to_use_sudo(system, monkeypatch):
    system.missing = {CURSOR}
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    assert ensure_ready().endswith("\n    apt-get install libxcb-cursor0")


def test_ci_installs_every_package_that_qt_needs_on_x():
    script = (Path(__file__).resolve().parents[2] / ".ci" / "run").read_text(encoding="utf-8")
    libraries = system_check.COMMON_LIBRARIES | system_check.PLATFORM_LIBRARIES["xcb"]
    assert {packages[0] for packages in libraries.values()} <= set(script.split())
