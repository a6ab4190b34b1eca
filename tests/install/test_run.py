"""run.py's decisions, on a small checkout with pip and venv replaced."""

import ast
import importlib.util
import os
import shutil
import subprocess
import sys
import threading
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).resolve().parents[2]
_spec = importlib.util.spec_from_file_location("run", ROOT / "run.py")
run = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(run)


class Machine:
    """Records what run.py would do, and leaves the files that the real tools would."""

    def __init__(self, root):
        self.root = root
        self.steps = []
        self.commands = []
        self.pip = lambda: 0
        self.failing = ()
        self.started = None

    @property
    def environment(self):
        return run.Environment(self.root)

    def make_venv(self, _folder):
        self.steps.append("venv")
        self.environment.scripts.mkdir(parents=True)
        self.environment.python.touch()
        (self.environment.packages / "pip").mkdir(parents=True)

    def call(self, command, **options):
        self.commands.append(SimpleNamespace(command=command, **options))
        return 2 if command[-1] in self.failing else 0

    def run_pip(self, command, _folder, _variables):
        self.steps.append(f"pip {command[-1]}")
        (self.environment.packages / "_falldamage.pth").write_bytes(os.fsencode(self.root / "core"))
        return self.pip(), "What pip printed"

    def hand_over(self, command, variables):
        self.started = SimpleNamespace(command=command, variables=variables, folder=Path.cwd())
        return 0

    def start(self, *arguments):
        self.steps, self.commands, self.started = [], [], None
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(run, "ROOT", self.root)
            return run.main(list(arguments))


@pytest.fixture
def machine(tmp_path, monkeypatch):
    root = tmp_path / "Mes jeux é"
    (root / "presets").mkdir(parents=True)
    (root / "resources" / "icons").mkdir(parents=True)
    (root / "presets" / "default.json").write_text("{}")
    (root / "pyproject.toml").write_text("[project]")
    machine = Machine(root)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(run, "make_venv", machine.make_venv)
    monkeypatch.setattr(run, "run_pip", machine.run_pip)
    monkeypatch.setattr(run, "hand_over", machine.hand_over)
    monkeypatch.setattr(run, "subprocess", SimpleNamespace(call=machine.call))
    return machine


def interrupt():
    raise KeyboardInterrupt


def test_first_start_installs_and_opens_the_editor(machine, tmp_path, capsys):
    assert machine.start("my level.tmx", "--screenshot", "x.png") == 0
    assert machine.steps == ["venv", "pip ."]
    editor = machine.environment.script("falldamage-editor")
    assert machine.started.command == [*editor, "my level.tmx", "--screenshot", "x.png"]
    assert machine.started.folder == tmp_path
    out, err = capsys.readouterr()
    assert out == ""
    assert "pip" not in err and len(err.splitlines()) == 3


def test_pips_output_is_kept_back_but_for_a_few_lines_of_progress(tmp_path, capfd):
    printed = ["Collecting numpy", "Collecting scipy", "Installing collected packages: numpy, scipy"]
    pip = f"import sys; print(*{printed}, sep='\\n', flush=True); sys.exit('No space left')"
    code, output = run.run_pip([sys.executable, "-c", pip], tmp_path, dict(os.environ))
    assert (code, output.splitlines()) == (1, [*printed, "No space left"])
    assert capfd.readouterr().err.split() == ["Downloading...", "Unpacking..."]


def test_the_bundle_is_built_in_the_checkout_with_the_tools(machine):
    machine.start("bundle", "--archive")
    assert machine.steps == ["venv", "pip .[dev]"]
    assert (machine.started.command[1:], machine.started.folder) == (["-m", "bundle", "--archive"], machine.root)


def test_second_start_runs_nothing_but_the_editor(machine, capsys):
    machine.start()
    capsys.readouterr()
    machine.start()
    assert machine.commands == machine.steps == []
    assert machine.started.command == machine.environment.script("falldamage-editor")
    assert capsys.readouterr().err == ""


def test_changed_added_and_removed_data_is_copied_without_pip(machine):
    (machine.root / "presets" / "old.json").write_text("{}")
    machine.start()
    (machine.root / "presets" / "old.json").unlink()
    (machine.root / "presets" / "default.json").write_text('{"name": "New"}')
    (machine.root / "resources" / "icons" / "new.svg").write_text("<svg/>")
    (machine.root / "README.md").write_text("Hello")
    machine.start()
    data = machine.environment.packages / "falldamage_data"
    copied = {path.relative_to(data).as_posix(): path.read_text() for path in data.rglob("*.*")}
    assert copied == {
        "presets/default.json": '{"name": "New"}',
        "resources/icons/new.svg": "<svg/>",
        "README.md": "Hello",
    }
    assert machine.steps == []


def test_folders_match_the_build_configuration():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    assert wheel["force-include"] == {name: f"falldamage_data/{name}" for name in run.DATA}
    assert tuple(package.split("/")[0] for package in wheel["packages"]) == run.SOURCE_FOLDERS


def test_test_tools_are_installed_once_and_kept_through_a_changed_project(machine):
    machine.start()
    machine.start("test")
    assert machine.steps == ["pip .[dev]"]
    machine.start()
    assert machine.steps == []
    (machine.root / "pyproject.toml").write_text("[project]\nname = 'other'")
    machine.start()
    assert machine.steps == ["pip .[dev]"]


@pytest.mark.parametrize(("pip", "code"), [(interrupt, 130), (lambda: -9, 2)], ids=["ctrl-c", "killed"])
def test_interrupted_install_starts_anew(machine, pip, code):
    machine.pip = pip
    assert machine.start() == code
    half_written = machine.environment.packages / "numpy"
    half_written.mkdir()
    machine.pip = lambda: 0
    assert machine.start() == 0
    assert machine.steps == ["venv", "pip ."]
    assert not half_written.exists()


def test_failed_install_says_so_and_is_tried_again(machine, capsys):
    machine.pip = lambda: 1
    assert machine.start() == 2
    assert "What pip printed\nThe installation failed" in capsys.readouterr().err
    assert machine.started is None
    machine.pip = lambda: 0
    assert machine.start() == 0
    assert machine.steps == ["pip ."]


def test_editor_still_opens_after_the_test_tools_failed_to_install(machine):
    machine.start()
    machine.pip = lambda: 1
    assert machine.start("test") == 2
    assert machine.start() == 0
    assert machine.steps == []


def move_checkout(machine, _monkeypatch):
    machine.root = machine.root.rename(machine.root.with_name("moved"))


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(move_checkout, id="moved"),
        pytest.param(lambda machine, _: machine.environment.python.unlink(), id="python-gone"),
        pytest.param(lambda _, patch: patch.setattr(sys, "base_prefix", "other"), id="other-python"),
        pytest.param(lambda machine, _: machine.environment.stamp_file.write_text('{"ro'), id="cut-stamp"),
        pytest.param(lambda machine, _: machine.environment.stamp_file.write_text("[]"), id="odd-stamp"),
    ],
)
def test_environment_that_cannot_be_trusted_is_made_again(machine, monkeypatch, change):
    machine.start()
    change(machine, monkeypatch)
    assert machine.start() == 0
    assert machine.steps == ["venv", "pip ."]


def test_environment_made_by_another_tool_is_used(machine):
    machine.make_venv(machine.environment.folder)
    assert machine.start() == 0
    assert machine.steps == ["pip ."]


def test_strange_folder_is_left_alone(machine, capsys):
    notes = machine.environment.folder / "notes.txt"
    notes.parent.mkdir()
    notes.write_text("mine")
    assert machine.start() == 2
    assert "Move or delete" in capsys.readouterr().err
    assert notes.read_text() == "mine"


def test_second_start_waits_for_a_running_install_and_does_not_repeat_it(machine, monkeypatch):
    waiting = threading.Event()
    monkeypatch.setattr(run, "say", lambda message: message.startswith("Waiting") and waiting.set())
    second = threading.Thread(target=machine.environment.prepare, args=(False,))

    def pip():
        second.start()
        assert waiting.wait(60)
        return 0

    machine.pip = pip
    machine.start()
    second.join()
    assert machine.steps == ["venv", "pip ."]


def test_accented_source_path_does_not_depend_on_the_locale(machine):
    machine.start()
    line = (machine.environment.packages / "_falldamage.pth").read_text(encoding="ascii")
    check = f"{line}assert sys.path[-2:] == sys.argv[1:]"
    assert subprocess.call([sys.executable, "-c", check, machine.root / "core", machine.root / "editor"]) == 0


def test_python_without_ensurepip_is_told_its_package(machine, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "ensurepip", None)
    assert machine.start() == 2
    assert f"apt-get install python3.{sys.version_info.minor}-venv" in capsys.readouterr().err
    assert machine.steps == []


def test_partial_checkout_gets_a_message(machine, capsys):
    (machine.root / "pyproject.toml").unlink()
    assert machine.start() == 2
    assert "pyproject.toml" in capsys.readouterr().err


def test_help_installs_nothing(machine, capsys):
    assert machine.start("--help") == 0
    assert "python run.py test" in capsys.readouterr().out
    assert not machine.environment.folder.exists()


def test_cli_keeps_the_working_folder_and_shuts_out_other_packages(machine, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", "elsewhere")
    machine.start("cli", "drop", "--help")
    assert machine.started.command == [*machine.environment.script("falldamage"), "drop", "--help"]
    assert machine.started.folder == tmp_path
    assert "elsewhere" not in machine.started.variables.get("PYTHONPATH", "")


def test_tests_run_offscreen_in_the_checkout(machine, monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    machine.start("test", "-k", "rule")
    assert machine.started.command[1:] == ["-m", "pytest", "-k", "rule"]
    assert machine.started.variables["QT_QPA_PLATFORM"] == machine.commands[-1].env["QT_QPA_PLATFORM"] == "offscreen"
    assert machine.started.folder == machine.root


def test_the_whole_suite_runs_on_all_cores(machine):
    machine.start("test")
    assert machine.started.command[1:5] == ["-m", "pytest", "-n", "auto"]


def test_tests_do_not_start_when_qt_cannot(machine):
    machine.failing = ["falldamage_editor.app.system_check"]
    assert machine.start("test") == 2
    assert machine.started is None


def test_benchmarks_are_found_under_tests(machine):
    machine.start("bench", "--quick")
    assert machine.started.command[1:] == ["-m", "benchmarks", "--quick"]
    assert machine.started.variables["PYTHONPATH"].startswith(str(machine.root / "tests"))


def test_lint_runs_every_tool_and_names_those_that_fail(machine, capsys):
    assert machine.start("lint") == 0
    machine.failing = ["check", "mypy"]
    assert machine.start("lint") == 1
    assert len(machine.commands) == 4
    assert "Failed: ruff check, mypy" in capsys.readouterr().err


@pytest.mark.parametrize("windows", [False, True] if os.name == "posix" else [True])
def test_exit_code_and_arguments_pass_through(windows):
    child = [sys.executable, "-c", "import sys; sys.exit(len(sys.argv[1]))", "a b é"]
    code = f"import os, sys, run; run.WINDOWS = {windows}; sys.exit(run.hand_over({child!a}, dict(os.environ)))"
    assert subprocess.call([sys.executable, "-c", code], cwd=ROOT) == 5


def test_old_python_is_told_what_it_needs(tmp_path):
    script = shutil.copy(ROOT / "run.py", tmp_path)
    code = "import runpy, sys; sys.version_info = (3, 10, 0); runpy.run_path(sys.argv[1], run_name='__main__')"
    result = subprocess.run([sys.executable, "-c", code, script], capture_output=True, text=True)
    assert result.returncode == 2
    assert result.stderr.startswith("The Fall Damage Editor needs Python 3.11 or newer")


def test_old_python_can_parse_the_script():
    tree = ast.parse((ROOT / "run.py").read_text(encoding="ascii"), feature_version=(3, 6))
    assert "__future__" not in [node.module for node in tree.body if isinstance(node, ast.ImportFrom)]
