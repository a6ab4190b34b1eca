"""The Export dialog, repeating an export, and exporting on every save."""

import json
from pathlib import Path

import pytest
from PySide6.QtGui import QImage

from editor.export_support import (
    export,
    open_dialog,
    pick,
    repeat,
    safe_height,
    save,
    shown,
    switch_on_save,
    type_safe_height,
)
from falldamage import load_preset, save_preset
from falldamage.export.config import plain_config
from falldamage.export.stamps import stamped
from falldamage.model.levels import LevelSettings
from support import command, preset
from support.game_rules import GAME_RULES
from support.ui import choose, click, type_into


@pytest.fixture
def canyon(window, tmp_path):
    path = tmp_path / "canyon.json"
    save_preset(preset(safe_height=5, extra={"levels": (LevelSettings(path="cave.tmx"),)}), path)
    window.files.load(path)
    return path


@pytest.mark.parametrize("format_id", ["config", "preset", "unreal", "csv", "markdown"])
def test_the_preview_the_file_and_the_command_agree(window, canyon, capsys, format_id):
    dialog = open_dialog(window, format_id)
    preview, path = dialog.preview.text.toPlainText(), Path(dialog.place.text())
    click(dialog, "Export")
    assert not shown(window)
    assert path.parent == canyon.parent
    assert preview == path.read_text(encoding="utf-8")
    assert preview.splitlines() == command(capsys, "export", canyon, "--format", format_id).out.splitlines()


def test_each_file_of_a_folder_is_previewed_and_follows_the_document(window, canyon):
    dialog = open_dialog(window, "godot")
    assert dialog.preview.guide.isVisible() and "CharacterBody2D" in dialog.preview.guide.toPlainText()
    choose(dialog.preview.names, "fall_damage.json")
    window.workspace.document.set(("fall_damage", "safe_height"), 7.0, "Reload")
    assert json.loads(dialog.preview.text.toPlainText())["safeHeight"] == 7
    names = {dialog.preview.names.itemText(index) for index in range(dialog.preview.names.count())}
    click(dialog, "Export")
    assert names == {path.name for path in (canyon.parent / "addons/fall_damage").iterdir()}


@pytest.mark.parametrize("kind", ["png", "svg"])
def test_the_curve_is_exported_as_a_picture(window, canyon, kind):
    dialog = open_dialog(window, kind)
    assert dialog.preview.picture.isVisible() and not dialog.preview.picture.image.isNull()
    click(dialog, "Export")
    assert not QImage.fromData(canyon.with_suffix(f".{kind}").read_bytes(), kind).isNull()


def test_it_says_what_a_format_cannot_carry(window, canyon):
    window.workspace.document.set(("health", "drown_depth"), 2.0, "Drown")
    dialog = open_dialog(window, "config")
    assert dialog.notes.isVisible() and "drowning in water deeper than 2 m" in dialog.notes.text()
    pick(dialog, "preset")
    assert not dialog.notes.isVisible()
    click(dialog, "Close")


def test_a_chosen_project_folder_gets_a_folder_for_the_scripts_once(window, canyon, asked, tmp_path):
    (tmp_path / "Assets").mkdir()
    for chosen in ("Assets", "Assets/FallDamage"):
        dialog = open_dialog(window, "unity")
        asked.paths = [tmp_path / chosen]
        click(dialog, "Choose…")
        click(dialog, "Export")
    assert list(tmp_path.rglob("FallRule.cs")) == [tmp_path / "Assets/FallDamage/FallRule.cs"]
    assert not asked.questions


def test_one_key_repeats_with_what_is_being_typed_also_after_a_restart(window, open_window, canyon, asked):
    export(window, "config", "game.json")
    later = open_window()
    later.files.load(canyon)
    type_safe_height(later, "6,5", enter=False)
    repeat(later)
    assert safe_height(canyon.parent / "game.json") == 6.5
    assert not shown(later) and not asked.questions


def test_a_refused_value_is_not_exported_past(window, canyon):
    type_safe_height(window, "high", enter=False)
    assert open_dialog(window) is None


def test_another_document_does_not_take_over_an_export(window, canyon, asked, tmp_path):
    export(window, "godot", on_save=True)
    config = tmp_path / "addons/fall_damage/fall_damage.json"
    save_preset(preset(safe_height=9), tmp_path / "other.json")
    window.files.load(tmp_path / "other.json")
    save(window)
    repeat(window)
    dialog = shown(window)
    pick(dialog, "godot")
    click(dialog, "Export")
    assert f"{config} already exists" in asked.questions[0]
    assert safe_height(config) == 5
    click(dialog, "Close")


def test_every_save_exports_until_the_switch_is_turned_off(window, canyon, tmp_path):
    export(window, "config", "game.json", on_save=True)
    export(window, "markdown")
    type_safe_height(window, "6")
    save(window)
    assert safe_height(tmp_path / "game.json") == 6
    assert json.loads(canyon.read_text())["exports"] == [
        {"format": "config", "path": "game.json", "variant": None, "onSave": True}
    ]
    dialog = open_dialog(window, "config")
    assert dialog.on_save.isChecked()
    switch_on_save(dialog)
    click(dialog, "Close")
    type_safe_height(window, "7")
    save(window)
    assert safe_height(tmp_path / "game.json") == 6


def test_a_first_save_keeps_the_export_and_a_copy_does_not_write_it_unasked(window, asked, tmp_path):
    game = tmp_path / "game.json"
    export(window, "config", game, on_save=True)
    type_safe_height(window, "6")
    asked.paths = [tmp_path / "first.json", tmp_path / "variant.json"]
    save(window)
    assert safe_height(game) == 6
    type_safe_height(window, "7")
    assert window.files.save_as()
    assert safe_height(game) == 6


def test_a_new_document_forgets_an_untitled_ones_export(window, asked, tmp_path):
    export(window, "config", tmp_path / "game.json")
    asked.answers = ["Discard"]
    window.files.new()
    repeat(window)
    click(shown(window), "Close")


def test_it_asks_before_replacing_a_changed_script(window, canyon, asked, tmp_path):
    export(window, "unity")
    script = tmp_path / "FallDamage/FallDamage.cs"
    script.write_text("// mine")
    repeat(window)
    assert str(script) in asked.questions[0] and script.read_text() == "// mine"
    type_safe_height(window, "6")
    asked.answers = ["Keep Mine"]
    repeat(window)
    assert safe_height(script.with_suffix(".json")) == 6 and script.read_text() == "// mine"
    asked.answers = ["Replace"]
    repeat(window)
    assert "MonoBehaviour" in script.read_text()


def test_it_asks_before_replacing_the_open_preset_even_when_that_was_picked(window, canyon, asked):
    dialog = open_dialog(window, "config")
    asked.paths = [canyon]
    click(dialog, "Choose…")
    click(dialog, "Export")
    assert "would be lost" in asked.questions[0]
    assert load_preset(canyon).levels
    click(dialog, "Close")


def test_a_project_that_has_moved_is_reported_and_the_save_stands(window, canyon, asked, tmp_path):
    (tmp_path / "game").mkdir()
    export(window, "godot", "game/falls", on_save=True)
    (tmp_path / "game").rename(tmp_path / "moved")
    type_safe_height(window, "6")
    save(window)
    assert "does not exist" in asked.questions[0] and not (tmp_path / "game").exists()
    assert load_preset(canyon).fall_damage.safe_height == 6


def test_there_is_no_export_to_nowhere(window, canyon):
    dialog = open_dialog(window)
    type_into(dialog.place, " ")
    assert not dialog.export_button.isEnabled() and shown(window)
    assert dialog.minimumSizeHint().height() < 600 and dialog.width() <= 1280
    click(dialog, "Close")


@pytest.mark.parametrize("stored", ["{", "[]", '{"last": []}', '{"last": "gone", "destinations": {"gone": "x"}}'])
def test_damaged_settings_only_cost_a_question(window, canyon, asked, stored):
    export(window, "config")
    (key,) = (key for key in window.settings.allKeys() if key.startswith("exports/"))
    window.settings.setValue(key, stored)
    repeat(window)
    assert "has not written there" in asked.questions[0]


@pytest.fixture
def classes(window, tmp_path):
    save_preset(GAME_RULES["action game"].preset, tmp_path / "classes.json")
    window.files.load(tmp_path / "classes.json")


def test_a_variant_is_offered_only_where_there_is_one_and_json_is_named(window, canyon):
    dialog = open_dialog(window, "config")
    assert not dialog.variant.isVisible() and "JSON" in dialog.format.label
    click(dialog, "Close")


def test_one_variant_goes_to_a_file_of_its_own_and_is_repeated(window, classes, asked, tmp_path):
    dialog = open_dialog(window, "config")
    assert len(json.loads(dialog.preview.text.toPlainText())["variants"]) == 2
    choose(dialog.variant, "Scout alone")
    click(dialog, "Export")
    type_safe_height(window, "3")
    repeat(window)
    config = json.loads((tmp_path / "classes-scout.config.json").read_text())
    assert (config["maxHealth"], config["safeHeight"], config["variants"]) == (70, 3, [])
    window.workspace.document.set(("variants", 0, "name"), "Ranger", "Rename")
    type_safe_height(window, "2")
    repeat(window)
    config = json.loads((tmp_path / "classes-scout.config.json").read_text())
    assert (config["maxHealth"], config["safeHeight"], asked.questions) == (70, 2, [])


def test_a_save_does_not_wipe_what_was_added_to_the_exported_page(window, canyon, asked, tmp_path):
    export(window, "markdown", "page.md", on_save=True)
    type_safe_height(window, "6")
    save(window)
    assert not asked.questions
    edited = (tmp_path / "page.md").read_text() + "\nAsk about the bridge.\n"
    (tmp_path / "page.md").write_text(edited)
    for height, answer in (("7", "Cancel"), ("8", "Stop Exporting on Save"), ("9", "Replace")):
        asked.answers = [answer]
        type_safe_height(window, height)
        save(window)
    assert (tmp_path / "page.md").read_text() == edited and len(asked.questions) == 2
    assert load_preset(canyon).fall_damage.safe_height == 9


def test_a_picture_is_replaced_unasked_only_while_it_is_the_one_exported(window, canyon, asked):
    export(window, "svg")
    type_safe_height(window, "6")
    repeat(window)
    assert not asked.questions
    canyon.with_suffix(".svg").write_text("<svg>with arrows drawn on</svg>")
    repeat(window)
    assert "has been changed" in asked.questions[0] and "arrows" in canyon.with_suffix(".svg").read_text()


def test_keeping_an_old_script_says_what_it_ignores_and_mixes_in_no_new_one(window, classes, asked, tmp_path):
    kit = tmp_path / "FallDamage"
    kit.mkdir()
    (kit / "FallDamage.cs").write_text("// mine")
    (kit / "FallDamage.json").write_bytes(plain_config(preset()))
    (kit / "FallRule.cs").write_bytes(old := stamped("// from an earlier release", ".cs"))
    asked.answers = ["Keep Mine"]
    export(window, "unity")
    assert "would ignore the Damage Curve, the landing modifiers and the variants" in asked.questions[0]
    assert {path.name for path in kit.iterdir()} == {"FallDamage.cs", "FallRule.cs", "FallDamage.json"}
    assert (kit / "FallRule.cs").read_bytes() == old and "damageCurve" in (kit / "FallDamage.json").read_text()
    asked.answers = ["Export Anyway"]
    export(window, "config", kit / "second.json")
    assert "would ignore" in asked.questions[1] and (kit / "second.json").exists()
