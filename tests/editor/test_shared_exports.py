"""A preset that goes from one computer to another: its exports, its comments and its levels."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from editor.export_support import export, open_dialog, repeat, safe_height, save, shown, type_safe_height
from editor.level_support import finish, leave_by, opened, yard
from falldamage import load_preset, save_preset
from falldamage.model.building import changed
from falldamage.model.exports import RememberedExport
from falldamage_editor.views.exporting import memory
from support import ROOT, command, preset
from support.ui import click, settle, trigger


@pytest.fixture
def project(window, tmp_path):
    """A Godot project, whose preset is open."""
    (folder := tmp_path / "game").mkdir()
    (folder / "project.godot").touch()
    (folder / "design").mkdir()
    save_preset(preset(safe_height=5), folder / "design/p.json")
    window.files.load(folder / "design/p.json")
    return folder


@pytest.fixture
def clone(window, project, tmp_path):
    """A teammate's copy of the project, after Export on every save was ticked in the original."""
    export(window, "godot", on_save=True)
    save(window)
    shutil.copytree(project, tmp_path / "clone")
    window.files.load(tmp_path / "clone/design/p.json")
    return tmp_path / "clone"


CONFIG = "addons/fall_damage/fall_damage.json"


def stale(window, qtbot):
    watch = window.exporter.stale_watch
    qtbot.waitUntil(lambda: not (watch._rest.isActive() or watch._worker.busy))
    return [problem for problem in window.workspace.problems if problem.id == "export-stale"]


def edit_and_save(window, height):
    type_safe_height(window, height)
    save(window)


def test_a_teammates_save_exports_after_one_question(window, project, clone, asked, qtbot):
    asked.answers = ["Export"]
    for height in ("6", "7"):
        edit_and_save(window, height)
    (question,) = asked.questions
    assert str(clone / "addons/fall_damage") in question
    assert (safe_height(clone / CONFIG), safe_height(project / CONFIG), stale(window, qtbot)) == (7, 5, [])


def test_a_teammate_who_declines_is_not_asked_again_and_sees_the_problem(window, clone, asked, qtbot):
    for height in ("6", "7"):
        edit_and_save(window, height)
    assert (len(asked.questions), safe_height(clone / CONFIG)) == (1, 5)
    (problem,) = stale(window, qtbot)
    assert problem.message.startswith("The export ../addons/fall_damage differs from this preset")
    window.bottom_tabs.open("Problems")
    settle()
    click(window.bottom_tabs, "Show")
    asked.answers = ["Replace"]
    click(shown(window), "Export")
    assert (safe_height(clone / CONFIG), stale(window, qtbot)) == (7, [])


def test_someone_elses_preset_writes_nowhere_unasked(window, project, asked, tmp_path):
    (tmp_path / "notes.md").write_text("mine")
    places = {"markdown": "../../notes.md", "csv": "../../new.csv", "godot": "../../scripts", "paint": "../../x"}
    exports = [RememberedExport(format=name, path=path, on_save=True) for name, path in places.items()]
    save_preset(preset(extra={"exports": exports}), project / "design/theirs.json")
    window.files.load(project / "design/theirs.json")
    save(window)
    repeat(window)
    assert {path.name for path in tmp_path.iterdir()} - {"settings"} == {"game", "notes.md"}
    asked.answers = ["Export", "Cancel"]
    repeat(window)
    assert (tmp_path / "new.csv").exists() and (tmp_path / "notes.md").read_text() == "mine"


def test_an_export_that_version_control_moves_is_asked_about_again(window, project, asked):
    export(window, "config", "rule.json", on_save=True)
    save(window)
    (file := project / "design/p.json").write_text(file.read_text().replace("rule.json", "../other.json"))
    window.files.watch.check_file()
    save(window)
    assert "other.json" in asked.questions[0] and not (project / "other.json").exists()


def test_a_number_retyped_in_the_game_is_asked_about_and_a_teammates_export_is_not(window, project, asked, capsys):
    export(window, "godot", on_save=True)
    save(window)
    file, config = project / "design/p.json", project / CONFIG
    file.write_text(file.read_text().replace('"safeHeight": 5', '"safeHeight": 9'))
    command(capsys, "export", file, "--format", "godot", "-o", config.parent)
    window.files.watch.check_file()
    edit_and_save(window, "6")
    assert (safe_height(config), asked.questions) == (6, [])
    config.write_text(config.read_text().replace('"safeHeight": 6', '"safeHeight": 6.5'))
    edit_and_save(window, "7")
    assert safe_height(config) == 6.5 and "has other numbers" in asked.questions[0]


def test_an_unsaved_edit_is_no_problem_if_the_save_will_export_it(window, project, qtbot):
    export(window, "godot", on_save=True)
    export(window, "config")
    save(window)
    type_safe_height(window, "6")
    assert [problem.place for problem in stale(window, qtbot)] == [("exports", 1)]
    assert not window.inspector.problems["fall_damage"].isVisible()
    (project / CONFIG).unlink()
    qtbot.waitUntil(lambda: len(window.workspace.problems) == 2)


def test_a_picture_is_not_remembered_and_a_config_can_be_forgotten(window, project):
    export(window, "png")
    assert not window.workspace.document.unsaved
    export(window, "config")
    dialog = open_dialog(window)
    assert dialog.remembered.text() == "The preset remembers p.config.json."
    click(dialog, "Forget")
    click(dialog, "Close")
    assert window.workspace.preset.exports == () and (project / "design/p.config.json").exists()


def test_save_as_points_the_copy_at_the_same_export(window, project, asked):
    export(window, "godot")
    asked.paths = [project / "copy.json"]
    window.files.save_as()
    assert [each.path for each in load_preset(project / "copy.json").exports] == ["addons/fall_damage"]


@pytest.mark.parametrize("since_version_2", [{}, {"variants": {"godot": ""}, "checksums": {"godot": "0"}}])
def test_what_only_this_computer_remembered_moves_into_the_preset(window, project, asked, capsys, since_version_2):
    file, folder = project / "design/p.json", project / "fall_damage"
    command(capsys, "export", file, "--format", "godot", "-o", folder)
    places = {"godot": str(folder), "png": str(project / "curve.png"), "config": str(project / "deleted.json")}
    stored = {"last": "png", "on_save": "godot", "destinations": places} | since_version_2
    window.settings.setValue(memory._key(file), json.dumps(stored))
    window.files.load(file)
    edit_and_save(window, "6")
    assert load_preset(file).exports == (RememberedExport(format="godot", path="../fall_damage", on_save=True),)
    repeat(window)
    assert (safe_height(folder / "fall_damage.json"), asked.questions) == (6, []) and (project / "curve.png").exists()
    save_preset(changed(load_preset(file), exports=()), file)
    window.files.load(file)
    assert not window.workspace.document.unsaved


def test_the_dialog_opens_on_the_engine_of_the_open_level(window, tmp_path):
    (tmp_path / "project.godot").touch()
    (tmp_path / "maps").mkdir()
    opened(window, yard(tmp_path / "maps"))
    dialog = open_dialog(window)
    assert (dialog.format.id, dialog.destination) == ("godot", tmp_path / "addons/fall_damage")
    click(dialog, "Close")


@pytest.fixture
def pinned(window, tmp_path):
    shutil.copytree(ROOT / "tests/cases/checks/stale-pin", tmp_path, dirs_exist_ok=True)
    window.files.load(tmp_path / "p.json")
    return tmp_path / "p.json"


def test_save_and_save_as_keep_the_comment_and_the_schema(window, pinned, asked):
    edit_and_save(window, "8")
    asked.paths = [pinned.with_name("copy.json")]
    window.files.save_as()
    for path in (pinned, pinned.with_name("copy.json")):
        assert '"$schema": "preset.schema.json"' in path.read_text() and "// Do not raise" in path.read_text()
    window.files.new()
    asked.paths = [pinned.with_name("new.json")]
    save(window)
    assert "$schema" not in json.loads(pinned.with_name("new.json").read_text())


def test_a_comment_that_arrives_while_the_preset_is_open_is_kept(window, pinned):
    pinned.write_text(pinned.read_text() + "// from a teammate")
    window.files.watch.check_file()
    edit_and_save(window, "8")
    assert "// from a teammate" in pinned.read_text()


def test_the_metrics_sheet_has_the_pin_measured_however_soon_it_is_saved(window, pinned, asked):
    window.bottom_tabs.open("Metrics")
    asked.paths = [pinned.with_name("sheet.csv")]
    click(window.bottom_tabs, "Save as CSV…")
    assert "Pit,7,no,Ground,Safe,Hurts,18.75,fail" in pinned.with_name("sheet.csv").read_text()


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")
def test_save_as_through_a_link_keeps_the_level_inside_the_project(window, project, asked, tmp_path):
    opened(window, level := yard(project))
    (tmp_path / "shortcut").symlink_to(project / "design")
    asked.paths = [tmp_path / "shortcut/q.json"]
    window.files.save_as()
    assert load_preset(project / "design/q.json").levels[0].path == f"../{level.name}"
    window.files.load(tmp_path / "shortcut/q.json")
    assert Path(window.workspace.preset.levels[0].path) == level


def test_a_changed_sample_goes_along_with_the_project(window, project, tmp_path, capsys):
    trigger(window.show_level().menu, "Open 2D Sample")
    finish(window.level)
    leave_by(window, "Jumping off")
    save(window)
    window.files.watch.check_file()
    assert not window.workspace.document.unsaved
    assert load_preset(project / "design/p.json").levels[0].path == "sample-levels/old-mine.tmx"
    shutil.copytree(project, tmp_path / "another/computer")
    found = command(capsys, "check", tmp_path / "another/computer/design/p.json", "--levels").out
    assert "[trap]" in found and "level-" not in found.replace("sample-levels", "")
