#!/usr/bin/env python3
"""Run the Fall Damage Editor from a checkout. The first start installs it into .venv, beside this file.

python run.py [FILE]        open the editor, on a preset or a level if one is given
python run.py cli ARGS      run the falldamage command
python run.py test [ARGS]   run the tests offscreen; ARGS go to pytest, and "-m install" runs the slow install tests
python run.py lint          run ruff, mypy and the import contracts
python run.py bench [ARGS]  run the benchmarks
python run.py bundle        build, in dist, a folder that runs with no Python; --archive also packs it
"""

# Old Pythons must get as far as the version check, so this file keeps to the syntax of 3.6.
import contextlib
import hashlib
import importlib.util
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

# Python 2 stops at this annotation and prints the line, which is the message that it needs.
TOO_OLD: str = "The Fall Damage Editor needs Python 3.11 or newer: https://www.python.org/downloads/"
if sys.version_info < (3, 11):  # noqa: UP036
    print(f"{TOO_OLD}\nThis is Python {sys.version.split()[0]}, at {sys.executable}.", file=sys.stderr)
    sys.exit(2)

ROOT = Path(__file__).resolve().parent
SOURCE_FOLDERS = ("core", "editor")
DATA = ("presets", "resources", "docs", "README.md")
LINTERS = (("ruff", "check"), ("ruff", "format", "--check"), ("mypy",), ("lint-imports",))
WINDOWS = sys.platform == "win32"
# What to say when a line of pip's output first starts with these words.
PIP_PROGRESS = {"Collecting": "  Downloading...", "Installing collected packages": "  Unpacking..."}


class SetupError(Exception):
    """The environment cannot be made; the text tells the user what to do."""


class Stamp(NamedTuple):
    """What the environment was made from. The empty stamp marks one that is not finished."""

    root: str = ""
    python: str = ""
    project: str = ""
    data: str = ""
    dev: bool = False


class Environment:
    """The private environment of one checkout."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.folder = root / ".venv"
        self.scripts = self.folder / ("Scripts" if WINDOWS else "bin")
        self.python = self.scripts / ("python.exe" if WINDOWS else "python")
        self.packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(self.folder)}))
        self.stamp_file = self.folder / "falldamage-stamp.json"
        self.lock_file = self.folder / "falldamage-busy"

    def prepare(self, dev: bool) -> None:
        """Do the least that brings the environment up to date; usually nothing."""
        found = self.read_stamp()
        if found == self.wanted_stamp(found, dev) and self.python.exists():
            return
        self.folder.mkdir(exist_ok=True)
        with locked(self.lock_file):
            found = self.read_stamp()  # another start may have done the work while this one waited
            wanted = self.wanted_stamp(found, dev)
            if found is None and self.contents():
                found = self.adopt(wanted)
            elif (
                found is None or (found.root, found.python) != (wanted.root, wanted.python) or not self.python.exists()
            ):
                # Environments hold absolute paths, and pip takes a half-written package for a whole one.
                found = self.create(wanted)
            if (found.project, found.dev) != (wanted.project, wanted.dev):
                self.install(found, wanted.dev)
            if found != wanted:
                self.copy_data()
                self.write_stamp(wanted)

    def wanted_stamp(self, found: Stamp | None, dev: bool) -> Stamp:
        files = self.data_files()
        listing = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
        return Stamp(
            root=str(self.root),
            python=f"{sys.version_info.major}.{sys.version_info.minor} {Path(sys.base_prefix).resolve()}",
            project=hashlib.sha256((self.root / "pyproject.toml").read_bytes()).hexdigest(),
            data=hashlib.sha256(json.dumps(listing).encode()).hexdigest(),
            dev=dev or (found is not None and found.dev),
        )

    def data_files(self) -> list[Path]:
        paths = (path for name in DATA for path in (self.root / name, *(self.root / name).glob("**/*")))
        return sorted(path for path in paths if path.is_file())

    def read_stamp(self) -> Stamp | None:
        try:
            return Stamp(**json.loads(self.stamp_file.read_bytes()))
        except FileNotFoundError:
            return None
        except (ValueError, TypeError):
            return Stamp()

    def write_stamp(self, stamp: Stamp) -> None:
        self.stamp_file.write_text(json.dumps(stamp._asdict(), indent=2), encoding="ascii")

    def contents(self) -> list[Path]:
        return [path for path in self.folder.iterdir() if path not in (self.stamp_file, self.lock_file)]

    def adopt(self, wanted: Stamp) -> Stamp:
        """Use a .venv that another tool made, rather than delete someone's files."""
        if not (self.python.exists() and (self.packages / "pip").is_dir()):
            raise SetupError(
                f"{self.folder} was not made by run.py, and holds no environment of this Python with pip.\n"
                "Move or delete that folder, then start again."
            )
        return Stamp(wanted.root, wanted.python)

    def create(self, wanted: Stamp) -> Stamp:
        require_venv()
        say(f"Making a private Python environment in {self.folder}")
        self.write_stamp(Stamp())
        for path in self.contents():
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()
        make_venv(self.folder)
        return Stamp(wanted.root, wanted.python)

    def install(self, before: Stamp, dev: bool) -> None:
        say("Installing the editor and its libraries. This needs the network and can take a few minutes.")
        self.write_stamp(Stamp())
        # With --prefer-binary an older system gets an older wheel, not the newest source, which needs a compiler.
        options = ["--disable-pip-version-check", "--prefer-binary", "--no-input"]
        command = [str(self.python), "-m", "pip", "install", *options, "-e", ".[dev]" if dev else "."]
        code, output = run_pip(command, self.root, self.variables(PIP_USER="0", PYTHONIOENCODING="utf-8"))
        if code >= 0:  # pip ended by itself, so what worked before still does
            self.write_stamp(before)
        if code != 0:
            raise SetupError(
                f"{output}\nThe installation failed; pip's message is above. Check the network and the free disk space "
                f"(about 1 GB), then start again.\nThere is more help in {self.root / 'docs' / 'installing.md'}"
            )
        self.escape_source_paths()
        say("  Done. Later starts are immediate.")

    def escape_source_paths(self) -> None:
        """Before 3.13 Python may read .pth files in the locale's encoding, which garbles an accented folder."""
        if not str(self.root).isascii():
            folders = [str(self.root / name) for name in SOURCE_FOLDERS]
            for path in self.packages.glob("*falldamage.pth"):
                path.write_text(f"import sys; sys.path.extend({folders!a})\n", encoding="ascii")

    def copy_data(self) -> None:
        """An editable install links the code but copies the data. Copying it again needs neither pip nor network."""
        folder = self.packages / "falldamage_data"
        if folder.exists():
            shutil.rmtree(folder)
        for path in self.data_files():
            copy = folder / path.relative_to(self.root)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)

    def variables(self, *import_from: str, **extra: str) -> dict[str, str]:
        """The caller's variables, less those that would let other packages into the environment."""
        kept = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PYTHONHOME")}
        path = os.pathsep.join([str(self.scripts), os.environ.get("PATH", os.defpath)])
        if import_from:
            kept["PYTHONPATH"] = os.pathsep.join(str(self.root / name) for name in import_from)
        return {**kept, "PATH": path, "VIRTUAL_ENV": str(self.folder), **extra}

    def script(self, name: str) -> list[str]:
        if WINDOWS:
            return [str(self.scripts / f"{name}.exe")]
        # Not by its #! line, which cannot spell every folder name.
        return [str(self.python), str(self.scripts / name)]


def say(message: str) -> None:
    """On standard error, so that a first "cli ... --json" still prints nothing but JSON."""
    print(message, file=sys.stderr, flush=True)


def run_pip(command: list[str], folder: Path, variables: dict[str, str]) -> tuple[int, str]:
    """The exit code and the output. Meanwhile only a few lines of progress are shown."""
    lines, unsaid = [], dict(PIP_PROGRESS)
    with subprocess.Popen(command, cwd=folder, env=variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as pip:
        for data in pip.stdout or ():
            lines.append(data.decode("utf-8", "replace").rstrip())
            for words in [words for words in unsaid if lines[-1].startswith(words)]:
                say(unsaid.pop(words))
    return pip.returncode, "\n".join(lines)


def require_venv() -> None:
    if not all(importlib.util.find_spec(name) for name in ("venv", "ensurepip")):
        package = f"python{sys.version_info.major}.{sys.version_info.minor}-venv"
        raise SetupError(
            "This Python cannot make a private environment: it lacks the venv or ensurepip module.\n"
            f"On Debian and Ubuntu, install it and start again:\n\n    sudo apt-get install {package}"
        )


def make_venv(folder: Path) -> None:
    import venv  # slow to import, and missing from some Pythons

    try:
        venv.create(folder, with_pip=True, symlinks=not WINDOWS)
    except (ValueError, subprocess.CalledProcessError) as error:
        raise SetupError(f"Could not make an environment in {folder}: {error}") from error


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep a second start from taking a running install for an interrupted one. The lock dies with its process."""
    with path.open("ab") as file:
        if not try_lock(file.fileno()):
            say("Waiting for another start to finish installing.")
            while not try_lock(file.fileno()):
                time.sleep(0.2)
        yield


def try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    except OSError:  # some network drives have no locks
        pass
    return True


def hand_over(command: list[str], variables: dict[str, str]) -> int:
    """Become the command, so that signals and the exit code are its own."""
    if WINDOWS:  # there exec returns to the shell at once, and loses the exit code
        return subprocess.call(command, env=variables)
    os.execve(command[0], command, variables)


def lint(environment: Environment) -> int:
    failed = []
    for name, *arguments in LINTERS:
        title = " ".join([name, *arguments])
        say(f"== {title}")
        # ruff's script is a native program, so the tools that can be run as modules are.
        program = environment.script(name) if name == "lint-imports" else [str(environment.python), "-m", name]
        if subprocess.call([*program, *arguments], cwd=environment.root, env=environment.variables()):
            failed.append(title)
    if failed:
        say(f"Failed: {', '.join(failed)}")
    return 1 if failed else 0


def run_with_qt(environment: Environment, module: str, arguments: list[str], variables: dict[str, str]) -> int:
    if WINDOWS:  # the offscreen platform does not find the system's fonts by itself
        variables.setdefault("QT_QPA_FONTDIR", str(Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts")))
    python = str(environment.python)
    os.chdir(environment.root)
    code = subprocess.call([python, "-m", "falldamage_editor.app.system_check"], env=variables)
    return code or hand_over([python, "-m", module, *arguments], variables)


def dispatch(environment: Environment, arguments: list[str]) -> int:
    verb, rest = (arguments[0], arguments[1:]) if arguments else ("", [])
    if verb in ("-h", "--help"):
        print(__doc__)
        return 0
    environment.prepare(dev=verb in ("test", "lint", "bench", "bundle"))
    if verb == "test" and not rest:
        rest = ["-n", "auto", "--dist", "worksteal"]  # the whole suite, on all cores
    if verb in ("test", "bundle"):
        module = "pytest" if verb == "test" else "bundle"
        return run_with_qt(environment, module, rest, environment.variables(QT_QPA_PLATFORM="offscreen"))
    if verb == "bench":
        platform = os.environ.get("QT_QPA_PLATFORM") or "offscreen"
        return run_with_qt(environment, "benchmarks", rest, environment.variables("tests", QT_QPA_PLATFORM=platform))
    if verb == "lint":
        return lint(environment)
    if verb == "cli":
        return hand_over([*environment.script("falldamage"), *rest], environment.variables())
    return hand_over([*environment.script("falldamage-editor"), *arguments], environment.variables())


def main(arguments: list[str]) -> int:
    environment = Environment(ROOT)
    try:
        return dispatch(environment, arguments)
    except SetupError as error:
        say(str(error))
    except OSError as error:
        say(f"{error}\nrun.py needs a whole checkout that it can write to. Deleting {environment.folder} starts anew.")
    except KeyboardInterrupt:
        return 130
    return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
