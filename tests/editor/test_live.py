"""While Live is on, a game has each finished edit. Afterwards it has the saved rule."""

import json
import shutil

import pytest
from PySide6.QtCore import Qt

from editor.export_support import export, open_dialog, pick, repeat, safe_height, save, shown, type_safe_height
from editor.playtest_support import exported_game, panel, save_in, status, switch_live
from falldamage import InputError, Variant, load_preset
from falldamage.export import writing
from falldamage.export.stale import stale_exports
from falldamage.files.library import shipped_paths
from falldamage.files.locating import located
from falldamage_editor.views.exporting import live
from support.ui import CTRL, choose, click, click_item, press, preview, row_of, scrub, settle, type_into


@pytest.fixture
def config(window, asked, tmp_path):
    """Of a saved preset's Godot export, with Live on. Its Safe Height is 4."""
    config = exported_game(window, asked, tmp_path)
    switch_live(window)
    assert panel(window).switch.isChecked() and not asked.questions
    return config


def stamps(folder):
    return {path.name: (path.stat().st_mtime_ns, path.stat().st_ino) for path in folder.iterdir()}


def stale(window, qtbot):
    """The out-of-date exports among the Problems, once they have been looked at again."""
    with qtbot.waitSignal(window.exporter.stale_watch._worker.finished, timeout=60_000):
        window.exporter.stale_watch.check_soon()
    return [problem for problem in window.workspace.problems if problem.id == "export-stale"]


def refuse_writes(monkeypatch, module):
    def refuse(path, _data):
        raise InputError(f"{path} could not be written: Permission denied.")

    monkeypatch.setattr(module, "write_atomically", refuse)


def test_each_finished_edit_is_exported_and_only_the_config_is_touched(window, qtbot, config):
    before, document = stamps(config.parent), window.workspace.document
    scrub(row_of(window, "fall_damage", "safe_height").label, 40)
    dragged = document.preset.fall_damage.safe_height
    assert safe_height(config) == dragged != 4
    press(window, Qt.Key.Key_Z, CTRL)
    assert safe_height(config) == 4
    press(window, Qt.Key.Key_Y, CTRL)
    assert safe_height(config) == dragged
    click_item(window.presets, "Soulslike")
    assert safe_height(config) == load_preset(shipped_paths()["soulslike"]).fall_damage.safe_height
    assert [name for name, stamp in stamps(config.parent).items() if stamp != before.get(name)] == [config.name]
    assert not stale(window, qtbot)
    qtbot.waitUntil(lambda: status(window) == "Live · No game recording · Export is not the saved rule")


def test_a_drag_in_progress_and_an_edit_that_is_no_rule_write_nothing(window, config):
    before, document = stamps(config.parent), window.workspace.document
    preview(document, ("fall_damage", "safe_height"), 9)
    settle()
    document.cancel()
    document.set(("description",), "Only words", "Describe")
    settle()
    assert stamps(config.parent) == before


@pytest.mark.parametrize("way_out", ["close", "new", "open", "switch off"])
def test_leaving_without_saving_gives_the_game_the_saved_rule(window, asked, config, way_out):
    type_safe_height(window, "5")
    save(window)
    saved = config.read_bytes()
    type_safe_height(window, "7")
    assert safe_height(config) == 7
    asked.answers = ["Discard"]
    {
        "close": window.close,
        "new": window.files.new,
        "open": lambda: window.files.open(shipped_paths()["surf"]),
        "switch off": lambda: switch_live(window),
    }[way_out]()
    settle()
    assert config.read_bytes() == saved and safe_height(config) == 5 and not window.playtests.live.is_on


def test_a_close_that_is_cancelled_changes_nothing_and_one_that_saves_keeps_the_edit(window, asked, config):
    type_safe_height(window, "7")
    asked.answers = ["Cancel", "Save"]
    window.close()
    assert safe_height(config) == 7 and panel(window).switch.isChecked()
    window.close()
    assert safe_height(config) == 7 and not window.isVisible()


def test_switching_off_keeps_the_edit_says_so_and_a_later_export_asks_nothing(window, qtbot, asked, config):
    type_safe_height(window, "7")
    switch_live(window)
    assert window.status.text.text() == "Live is off, and the game has the saved rule again."
    assert window.workspace.preset.fall_damage.safe_height == 7 and stale(window, qtbot)
    type_safe_height(window, "8")
    assert safe_height(config) == 4
    repeat(window)
    assert safe_height(config) == 8 and not asked.questions


def test_after_a_crash_live_is_off_and_the_problems_tell_of_the_export(window, open_window, qtbot, config, tmp_path):
    type_safe_height(window, "7")
    file = tmp_path / "hero.json"
    assert [problem.id for problem in stale_exports(located(load_preset(file), file), file)] == ["export-stale"]
    next_start = open_window()
    next_start.files.open(file)
    assert "the game plays another rule" in stale(next_start, qtbot)[0].message
    assert not panel(next_start).switch.isChecked()
    qtbot.waitUntil(lambda: status(next_start) == "No game recording · Export is not the saved rule")


def test_with_no_export_the_switch_leads_to_the_dialog(window, tmp_path):
    switch_live(window)
    click(shown(window), "Close")
    assert not panel(window).switch.isChecked()
    switch_live(window)
    pick(dialog := shown(window), "godot")
    type_into(dialog.place, str(tmp_path / "kit"), enter=False)
    click(dialog, "Export")
    type_safe_height(window, "7")
    assert panel(window).switch.isChecked() and safe_height(tmp_path / "kit/fall_damage.json") == 7


def test_an_untitled_preset_gives_back_what_the_game_had_before(window, asked, tmp_path):
    type_safe_height(window, "5")
    export(window, "config", config := tmp_path / "rule.json")
    switch_live(window)
    type_safe_height(window, "7")
    assert safe_height(config) == 7 and status(window).endswith("Rule not saved")
    asked.answers = ["Discard"]
    window.close()
    assert safe_height(config) == 5


def test_the_first_save_of_an_untitled_preset_leaves_live_on(window, asked, tmp_path):
    export(window, "config", config := tmp_path / "rule.json")
    switch_live(window)
    type_safe_height(window, "7")
    save_in(window, asked, tmp_path / "hero.json")
    type_safe_height(window, "8")
    assert safe_height(config) == 8 and not asked.questions
    switch_live(window)
    assert safe_height(config) == 7


@pytest.mark.parametrize(("answer", "then", "at_last"), [("Keep Live On", 8, 7), ("Switch Live Off", 4, 4)])
def test_save_as_asks_whose_rule_the_game_gets(window, asked, config, tmp_path, answer, then, at_last):
    type_safe_height(window, "7")
    asked.answers = [answer, "Discard"]
    save_in(window, asked, tmp_path / "copy.json")
    type_safe_height(window, "8")
    assert safe_height(config) == then and len(asked.questions) == 1
    window.close()
    assert safe_height(config) == at_last


def test_an_export_of_one_variant_gets_that_variants_rule(window, asked, tmp_path):
    window.workspace.document.set(("variants",), (Variant(name="Scout"),), "Add Variant")
    dialog = open_dialog(window, "config")
    choose(dialog.variant, "Scout alone")
    type_into(dialog.place, str(config := tmp_path / "scout.json"), enter=False)
    click(dialog, "Export")
    whole = exported_game(window, asked, tmp_path)
    switch_live(window)
    window.workspace.choose_variant("Scout")
    type_safe_height(window, "9")
    assert (safe_height(config), safe_height(whole)) == (9, 4) and "variants" not in json.loads(config.read_text())
    switch_live(window)
    assert safe_height(config) == 4


def test_a_failed_write_is_said_once_and_stays_in_sight_until_it_works(window, qtbot, asked, config, monkeypatch):
    notices = []
    window.workspace.notice.connect(notices.append)
    with monkeypatch.context() as patch:
        refuse_writes(patch, writing)
        for text in "567":
            type_safe_height(window, text)
        assert len(notices) == 1 and "Permission denied" in notices[0] and not asked.questions
        assert status(window).startswith("Live cannot export") and "Permission denied" in panel(window).warning.text()
        assert stale(window, qtbot)
    type_safe_height(window, "8")
    assert safe_height(config) == 8 and status(window).startswith("Live ·") and not panel(window).warning.isVisible()


def test_a_saved_rule_that_cannot_be_put_back_is_told(window, asked, config, monkeypatch):
    type_safe_height(window, "7")
    refuse_writes(monkeypatch, live)
    switch_live(window)
    assert "The game still has a rule that is not saved." in asked.questions[0]


def test_a_config_that_someone_has_retyped_is_never_replaced_unasked(window, asked, config):
    type_safe_height(window, "5")
    config.write_text(json.dumps(json.loads(config.read_text()) | {"safeHeight": 11}))
    type_safe_height(window, "6")
    assert safe_height(config) == 11 and "has other numbers" in panel(window).warning.text()
    asked.answers = ["Replace"]
    repeat(window)
    assert safe_height(config) == 6 and not panel(window).warning.isVisible()
    config.write_text(json.dumps(json.loads(config.read_text()) | {"safeHeight": 12}))
    switch_live(window)
    assert safe_height(config) == 12


def test_a_folder_that_has_gone_is_not_made_again(window, config):
    shutil.rmtree(config.parent)
    type_safe_height(window, "5")
    assert not config.parent.exists() and "does not exist" in panel(window).warning.text()


def test_a_teammates_preset_writes_nowhere_until_that_is_allowed(window, asked, tmp_path):
    config = exported_game(window, asked, tmp_path)
    window.files.open(shutil.copy(tmp_path / "hero.json", tmp_path / "theirs.json"))
    type_safe_height(window, "7")
    switch_live(window)
    assert safe_height(config) == 4 and not panel(window).switch.isChecked() and "Export to" in asked.questions[0]
    asked.answers = ["Export"]
    switch_live(window)
    assert safe_height(config) == 7 and panel(window).switch.isChecked()


def test_scripts_are_written_only_after_a_question_and_changed_ones_are_kept(window, asked, tmp_path):
    config = exported_game(window, asked, tmp_path)
    (missing := config.with_name("fall_recorder.gd")).unlink()
    switch_live(window)
    assert not missing.exists() and not panel(window).switch.isChecked()
    asked.answers = ["Update Scripts"]
    switch_live(window)
    assert missing.exists() and panel(window).switch.isChecked()
    switch_live(window)
    missing.write_text(mine := missing.read_text() + "# mine\n")
    switch_live(window)
    type_safe_height(window, "7")
    assert safe_height(config) == 7 and missing.read_text() == mine and len(asked.questions) == 2


def test_an_export_that_is_forgotten_gets_the_saved_rule_and_live_ends(window, config):
    type_safe_height(window, "7")
    click(dialog := open_dialog(window, "godot"), "Forget")
    click(dialog, "Close")
    assert safe_height(config) == 4 and not panel(window).switch.isChecked()
