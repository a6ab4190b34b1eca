import errno
import json
import os

import pytest
from PySide6.QtCore import QMimeData, Qt, QTimer, QUrl
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from falldamage import NamedDrop, load_preset, new_preset, save_preset, shipped_presets
from falldamage.model.building import changed
from falldamage.model.levels import LevelSettings
from falldamage.model.units import FEET, Units
from falldamage_editor.widgets import dialogs
from falldamage_editor.widgets.colors import LIGHT, colors
from support import preset
from support.ui import CTRL, click, click_item, drop_onto, press, row_of, settle, trigger, type_into

ask_for_real = dialogs.ask


@pytest.fixture
def canyon(tmp_path):
    path = tmp_path / "mes réglages" / "Cañón.json"
    path.parent.mkdir()
    save_preset(
        preset(air={"gravity": 9.80665}, extra={"name": "Cañón", "units": FEET, "drops": [NamedDrop(height=3)]}), path
    )
    return path


def edit(window, text="5 m", enter=True):
    type_into(row_of(window, "fall_damage", "safe_height").field, text, enter)


def in_dialog(action):
    QTimer.singleShot(0, lambda: action(QApplication.activeModalWidget()))


def test_open_then_save_changes_no_byte(window, asked, canyon):
    before, asked.paths = canyon.read_bytes(), [canyon]
    press(window, Qt.Key.Key_O, CTRL)
    for _ in range(25):
        press(window, Qt.Key.Key_Tab)
    press(window, Qt.Key.Key_S, CTRL)
    assert (canyon.read_bytes(), window.windowTitle()) == (before, "Cañón — Fall Damage Editor")


def test_a_value_still_being_typed_is_saved(window, canyon):
    window.files.open(canyon)
    edit(window, "6 m", enter=False)
    press(window, Qt.Key.Key_S, CTRL)
    assert (load_preset(canyon).fall_damage.safe_height, window.workspace.document.unsaved) == (6, False)
    press(window, Qt.Key.Key_Z, CTRL)
    assert window.windowTitle().startswith("Cañón*")


@pytest.mark.parametrize("action", ["New", "Open", "Quit"])
def test_nothing_is_discarded_without_a_question(window, asked, canyon, action):
    edit(window, enter=False)
    asked.paths = [canyon]
    window.menus.actions[action].trigger()
    assert "Save the changes" in asked.questions[0]
    assert (window.isVisible(), window.workspace.preset.fall_damage.safe_height) == (True, 5)


def test_answering_save_names_the_document_after_its_file(window, asked, tmp_path):
    edit(window)
    asked.answers, asked.paths = ["Save"], [tmp_path / "Cliffs.json"]
    press(window, Qt.Key.Key_N, CTRL)
    assert (load_preset(tmp_path / "Cliffs.json").name, window.workspace.preset) == ("Cliffs", new_preset())
    window.menus.recent.aboutToShow.emit()
    trigger(window.menus.recent, str(tmp_path / "Cliffs.json"))
    assert window.workspace.preset.fall_damage.safe_height == 5


def test_a_bad_file_is_explained_and_the_document_stays(window, asked, canyon):
    edit(window)
    canyon.write_text('{"fallDamage": {"safeHeight": -1}}')
    window.files.open(canyon)
    (said,) = asked.questions
    assert all(part in said for part in ("Cañón.json", "fallDamage.safeHeight", "at least 0"))
    assert window.workspace.preset.fall_damage.safe_height == 5


def test_a_failed_save_says_why_and_leaves_the_document_unsaved(window, asked, canyon, monkeypatch):
    def disk_is_full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    window.files.open(canyon)
    edit(window)
    monkeypatch.setattr(os, "fsync", disk_is_full)
    asked.answers = ["Save"]
    window.close()
    assert "No space left" in asked.questions[-1]
    assert (window.isVisible(), window.workspace.document.unsaved, load_preset(canyon).fall_damage.safe_height) == (
        True,
        True,
        4,
    )


def test_a_dropped_engine_config_opens_untitled(window, tmp_path):
    (tmp_path / "flat.json").write_text('{"safeHeight": 2}')
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(tmp_path / "flat.json")])
    drop_onto(window, data)
    assert (window.workspace.preset, window.workspace.document.path) == (preset(safe_height=2), None)


def test_save_as_keeps_level_paths_pointing_at_the_level(window, asked, canyon, tmp_path):
    save_preset(changed(load_preset(canyon), levels=[LevelSettings(path="maps/a.tmx")]), canyon)
    window.files.open(canyon)
    asked.paths = [tmp_path / "copy.json"]
    window.menus.actions["Save As"].trigger()
    assert json.loads((tmp_path / "copy.json").read_bytes())["levels"][0]["path"] == "mes réglages/maps/a.tmx"


def test_a_click_applies_a_presets_components_and_keeps_the_rest(window, canyon):
    window.files.open(canyon)
    click_item(window.presets, "Survival Horror")
    horror, before = shipped_presets()["survival-horror"], load_preset(canyon)
    taken = {key: getattr(horror, key) for key in ("fall_damage", "health", "air_move", "character_motor")}
    assert window.workspace.preset == changed(before, **taken)
    press(window, Qt.Key.Key_Z, CTRL)
    assert window.workspace.preset == before


def test_a_right_click_leaves_the_highlight_on_the_preset_that_is_applied(window):
    presets = window.presets
    click_item(presets, "Surf")
    applied, other = window.workspace.preset, presets.visualItemRect(presets.item(7)).center()
    QTest.mouseClick(presets.viewport(), Qt.MouseButton.RightButton, pos=other)
    assert [item.text() for item in presets.selectedItems()] == ["Surf"] and window.workspace.preset == applied


def test_open_takes_a_shipped_preset_whole_as_an_untitled_copy(window):
    trigger(window.presets.menu_for(window.presets.item(7)), "Open")
    assert (window.workspace.preset, window.workspace.document.path) == (shipped_presets()["survival-horror"], None)


def test_the_designers_own_folder_is_listed_and_followed(window, asked, canyon, qtbot):
    asked.paths = [canyon.parent]
    window.menus.actions["My Preset Folder"].trigger()
    settle()
    click_item(window.presets, "Cañón")
    assert window.workspace.preset.air_move.gravity == 9.80665
    (canyon.parent / "torn.json").write_text("{")
    qtbot.waitUntil(lambda: window.presets.count() == len(shipped_presets()) + 3)  # a heading and two files
    settle()
    click_item(window.presets, "⚠\ufe0e torn")
    assert "torn.json" in asked.questions[0]


def test_any_units_per_metre_can_be_given(window):
    def fill(dialog):
        for field, text in zip(dialog.findChildren(QLineEdit), ("px", "16"), strict=True):
            type_into(field, text, enter=False)
        click(dialog, "OK")

    in_dialog(fill)
    trigger(window.status.units_menu, "Other…")
    assert window.workspace.preset.units == Units(name="px", per_metre=16)
    assert window.status.text.text().startswith("Free up to 64 px")


def test_the_name_can_be_changed_and_stays_text(window):
    def fill(dialog):
        type_into(dialog.findChild(QLineEdit), "<b>R&D", enter=False)
        click(dialog, "OK")

    in_dialog(fill)
    window.menus.actions["Name and Description"].trigger()
    assert window.windowTitle().startswith("<b>R&D*")


def test_a_real_question_shows_plain_text_and_escape_is_harmless(window):
    seen = []

    def look(box):
        seen.append(box.textFormat())
        press(box, Qt.Key.Key_Escape)

    in_dialog(look)
    assert ask_for_real(window, "<b>Sure?", "", ["Save", "Discard", "Cancel"]) == "Cancel"
    in_dialog(lambda box: click(box, "Discard"))
    assert ask_for_real(window, "Sure?", "", ["Save", "Discard", "Cancel"]) == "Discard"
    assert seen == [Qt.TextFormat.PlainText]


def test_layout_theme_and_game_scales_are_remembered(open_window):
    first = open_window()
    click(first.bottom_tabs, "Metrics")
    click(first, "Air Move")
    first.menus.actions["Light"].trigger()
    first.workspace.set_scale("quake", 40.5)
    first.close()
    second = open_window()
    assert (second.bottom_tabs.current, colors(), second.workspace.scales) == ("Metrics", LIGHT, {"quake": 40.5})
    assert not row_of(second, "air_move", "gravity").field.isVisible()
