"""Tiles, pixels, hearts and jumps, as a designer types them."""

from PySide6.QtGui import QKeySequence
from pytest import approx

from editor.level_support import YARD, opened
from falldamage_editor.widgets.keys import with_key_names
from levels.maps import drawn, save
from support.entering import answer_units_dialog, enter, try_drop
from support.ui import click, row_of


def test_tiles_and_pixels_are_in_the_units_menu(window):
    answer_units_dialog("Tiles…", window)
    enter(window, "fall_damage", safe_height="1 tile")
    assert window.status.text.text().startswith("Free up to 1 tile ")
    answer_units_dialog("Pixels…", window, per_metre=16)
    assert row_of(window, "fall_damage", "safe_height").field.text() == "16"
    assert try_drop(window, "168 pixels") == "Hurts: 50 damage, 50 left"


def test_pixels_are_those_of_the_open_level(window):
    safe = row_of(window, "fall_damage", "safe_height")
    enter(window, "fall_damage", safe_height="80px")
    assert "Open a 2D level" in safe.error.text()
    window.workspace.pixels_per_metre = 16
    enter(window, "fall_damage", safe_height="80px")
    assert safe.field.text() == "5"


def test_a_fraction_of_pixels_is_a_length_in_tiles(window, tmp_path):
    level = drawn(YARD) | {"tilewidth": 32, "tileheight": 32}
    opened(window, save(tmp_path / "yard.tmj", level))
    answer_units_dialog("Tiles…", window)
    enter(window, "fall_damage", safe_height="200/2 px")
    assert row_of(window, "fall_damage", "safe_height").field.text() == "3.125"


def test_a_share_is_typed_in_points_or_percent_and_shows_its_points(window):
    enter(window, "health", max_health=5)
    enter(window, "fall_damage", steps="On", first_step="1 heart", second_step="40%")
    rule, second = window.workspace.preset.fall_damage, row_of(window, "fall_damage", "second_step")
    assert (rule.first_step, rule.second_step, second.binding.aside()) == (0.2, 0.4, "= 2 hp")
    enter(window, "fall_damage", second_step=3)
    assert second.error.text().endswith("Type 3 hp or 3 %.")
    assert "Deadly Height does not kill" in window.inspector.cards["fall_damage"].note.text()


def test_a_jump_is_typed_as_height_time_and_distance(window):
    assert not row_of(window, "air_move", "fall_gravity_scale").field.isVisible()
    click(window, "The jump by time and distance")
    enter(window, "air_move", distance=6, time_to_peak=0.4, time_to_land="200 ms", height=3.2)
    preset = window.workspace.preset
    air = preset.air_move
    assert (air.gravity, air.fall_gravity_scale, preset.character_motor.run_speed) == approx((40, 4, 10))
    shown = [row_of(window, "air_move", name).field.text() for name in ("time_to_peak", "time_to_land", "distance")]
    assert shown == ["0.4", "0.2", "6"]


def test_help_names_keys_as_the_platform_does(app, monkeypatch):
    mac = {"Ctrl+A": "⌘A", "Alt+Up": "⌥↑"}
    portable = QKeySequence.toString
    monkeypatch.setattr(QKeySequence, "toString", lambda keys, _format: mac[portable(keys)])
    assert with_key_names("{Ctrl} snaps, {Alt+Up} moves") == "⌘ snaps, ⌥↑ moves"
