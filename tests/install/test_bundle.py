"""The bundle, built for real and run with no Python on the path: `python run.py test -m install`.

With FALLDAMAGE_BUNDLE set to a bundle's folder, that one is tested and nothing is built.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtGui import QImage

from falldamage import save_preset
from falldamage.export.formats import FORMATS
from levels.made_games import write_game
from support import ROOT, command, preset, shared, tool
from support.installs import TOWERS, assert_painted_window, highest_fall, run, variables_for

pytestmark = pytest.mark.install
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="about Linux's display, menu or libraries")

REAL_LEVELS = [
    "levels/ldtk/typical-platformer/Typical_2D_platformer_example.ldtk",
    "levels/mesh/ecctrl-testmap/testMap.glb",
    "scenes/fbx/nolife-level/Level.fbx",
    "scenes/godot/demo-3d-kinematic/level.tscn",
    "scenes/godot/demo-2d-platformer/game_singleplayer.tscn",
    "scenes/unity/striderzz-tilemap/Assets/Scenes/Level.unity",
    "scenes/vmf/displacement/displacement.vmf",
]


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    """Unpacked from its archive, far from where it was built."""
    if given := os.environ.get("FALLDAMAGE_BUNDLE"):
        yield Path(given).resolve()
        return
    work = tmp_path_factory.mktemp("bundle")
    printed = run(sys.executable, ROOT / "run.py", "bundle", "--archive", "--into", work / "dist", cwd=work).stdout
    folder, archive = map(Path, re.findall(r"^ *\d+ MB  (.*)$", printed, re.MULTILINE))
    shutil.unpack_archive(archive, work / "Mes outils é", **{} if archive.suffix == ".zip" else {"filter": "tar"})
    shutil.rmtree(work / "dist")
    yield work / "Mes outils é" / folder.name
    shutil.rmtree(work)


@pytest.fixture
def editor(bundle):
    return bundle / ("Fall Damage Editor.app/Contents/MacOS" if sys.platform == "darwin" else "") / "falldamage-editor"


@pytest.fixture
def start(tmp_path):
    return lambda *arguments, **variables: run(*arguments, cwd=tmp_path, PATH=str(tmp_path), **variables)


@pytest.mark.parametrize("tower", TOWERS, ids=lambda path: path.name)
def test_the_command_opens_a_level_of_each_family(bundle, start, tower):
    survey = json.loads(start(bundle / "falldamage", "level", tower, "--json").stdout)
    assert highest_fall(survey) == pytest.approx(12, abs=0.01)


@pytest.mark.parametrize("name", REAL_LEVELS, ids=lambda name: name.split("/")[1])
def test_real_levels_give_what_the_checkout_gives(bundle, start, name, capsys):
    arguments = ["level", shared(name), "--json"]
    assert json.loads(start(bundle / "falldamage", *arguments).stdout) == command(capsys, *arguments).json


@pytest.fixture
def game(tmp_path):
    """A preset whose levels need the workers, and one of them the FBX process as well."""
    towers = [{"path": tower.as_posix()} for tower in TOWERS if tower.suffix == ".fbx"]
    levels = [{"path": write_game(tmp_path / "levels", 4)}, *towers]
    save_preset(preset(extra={"levels": levels}), tmp_path / "game.json")
    return tmp_path / "game.json"


def test_the_command_reports_on_a_game_with_its_workers(bundle, start, game, capsys):
    levels = json.loads(start(bundle / "falldamage", "report", game, "--json").stdout)["levels"]
    assert levels == command(capsys, "report", game, "--json").json["levels"]
    assert [each["verdict"] for each in levels].count("unchecked") == 1  # the tower has no goal


def test_the_editor_checks_a_game_with_its_workers(editor, start, game, tmp_path):
    pictures = []
    for program in ([editor], [sys.executable, "-m", "falldamage_editor"]):
        assert "Traceback" not in start(*program, game, "--screenshot", "x.png", QT_QPA_PLATFORM="offscreen").stderr
        pictures.append(QImage(str(tmp_path / "x.png")))
    assert pictures[0] == pictures[1]


@pytest.mark.parametrize("kind", FORMATS)
def test_every_export_is_what_the_checkout_writes(bundle, start, kind, tmp_path, capsys):
    def written(folder):
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    theirs, ours = tmp_path / "bundled", tmp_path / "checkout"
    theirs.mkdir()
    ours.mkdir()
    start(bundle / "falldamage", "export", "survival-horror", "--format", kind, "-o", theirs / "out")
    command(capsys, "export", "survival-horror", "--format", kind, "-o", ours / "out")
    assert written(theirs) == written(ours) != {}


@pytest.mark.parametrize("line", ["--help", "solve survival-horror", "fit half-life --curve", "check default"])
def test_the_other_commands_have_their_libraries(bundle, start, line, capsys):
    printed = start(bundle / "falldamage", *line.split()).stdout
    assert printed.split() == command(capsys, *line.split()).out.split()


@pytest.mark.parametrize("level", ["", "tower.fbx", "tower-zstd.tmx"])
def test_the_editor_paints(editor, start, level, tmp_path):
    files = [tower for tower in TOWERS if tower.name == level]
    assert "Traceback" not in start(editor, *files, "--screenshot", "x.png", QT_QPA_PLATFORM="offscreen").stderr
    assert_painted_window(tmp_path / "x.png")


@linux_only
def test_a_level_is_drawn_in_3d_as_the_checkout_draws_it(editor, x_display, tmp_path):
    """A bundle that lacked a part of OpenGL would still open, and show the plan instead."""
    level, pictures = ROOT / "resources" / "levels" / "quarry.map", []
    for program in ([editor], [sys.executable, "-m", "falldamage_editor"]):
        shot = run(*program, level, "--screenshot", "x.png", cwd=tmp_path, PATH=str(tmp_path), DISPLAY=x_display)
        assert "Traceback" not in shot.stderr
        assert_painted_window(tmp_path / "x.png")
        pictures.append(QImage(str(tmp_path / "x.png")))
    assert pictures[0] == pictures[1]


@linux_only
def test_the_editor_opens_the_manual_on_a_real_x_server(editor, x_display, tmp_path):
    def xdotool(*arguments):
        subprocess.run([tool("xdotool"), *arguments], env={"DISPLAY": x_display}, check=True, timeout=120)

    variables = variables_for(tmp_path, PATH=str(tmp_path), DISPLAY=x_display)
    with subprocess.Popen([editor], cwd=tmp_path, env=variables, stderr=subprocess.PIPE, text=True) as process:
        try:
            xdotool("search", "--sync", "--onlyvisible", "--name", "^Untitled", "windowfocus", "--sync")
            xdotool("sleep", "1", "key", "F1", "search", "--sync", "--onlyvisible", "--name", "^Manual")
        finally:
            process.terminate()
        assert "Traceback" not in process.stderr.read()


def test_it_holds_the_manual_and_the_licences_and_not_what_is_unused(bundle):
    names = {path.name for path in bundle.rglob("*")}
    assert {path.name for pattern in ("*.md", "images/*") for path in (ROOT / "docs").glob(pattern)} <= names
    licensed = {path.name for path in (bundle / "Licences").iterdir() if path.is_dir() and any(path.iterdir())}
    assert {"python", "pyside6-essentials", "numpy", "scipy", "pyqtgraph", "manifold3d", "pyinstaller"} <= licensed
    assert licensed.isdisjoint({"pytest", "mypy", "hypothesis", "trimesh", "setuptools"})
    assert not [path for path in bundle.rglob("scipy/*") if path.name in ("stats", "signal", "io")]
    if sys.platform != "darwin":  # there Qt's libraries are frameworks, which are left whole
        assert not [name for name in names if re.search(r"Qt6?(Quick|Qml|Network|Sql|Designer|Pdf)", name)]


@linux_only
def test_the_menu_entry_names_the_editor_and_its_icon(bundle, tmp_path):
    run(bundle / "add-to-menu.sh", cwd=tmp_path)
    entry = (tmp_path / "settings" / "applications" / "falldamage-editor.desktop").read_text(encoding="utf-8")
    assert Path(re.search(r'^Exec="(.*)" %f$', entry, re.MULTILINE)[1]) == bundle / "falldamage-editor"
    assert Path(re.search(r"^Icon=(.*)$", entry, re.MULTILINE)[1]).is_file()
