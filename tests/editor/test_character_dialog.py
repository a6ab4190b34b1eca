"""Setting up the character, through the real widgets."""

import pytest
from PySide6.QtWidgets import QApplication
from pytest import approx

from editor.level_support import finish, opened, yard
from falldamage.export.pixel_scale import pixel_scales
from levels.readers.character.players import godot_level
from support.entering import answer_units_dialog, enter
from support.ui import click, row_of, settle, type_into

PLAYER = """
    const GRAVITY = 1280
    const JUMP_SPEED = -480
    const MAX_FALL_SPEED = 640
    const WALL_JUMP_SPEED = Vector2(160, 320)
    func _physics_process(delta):
        velocity.y += GRAVITY * delta
        velocity.y = JUMP_SPEED
        velocity = WALL_JUMP_SPEED
"""
GRAVITY, JUMP = ("air_move", "gravity"), ("air_move", "jump_height")


def shown_dialog():
    dialog = QApplication.activeModalWidget()
    dialog.activateWindow()
    settle()
    return dialog


@pytest.fixture
def dialog(window, tmp_path):
    view = opened(window, godot_level(tmp_path, PLAYER).path)
    assert view.sidebar.answer.stand_in.text().startswith("The player is still a stand-in")
    click(view.sidebar, "Set Up Character…")
    yield shown_dialog()
    if still_open := QApplication.activeModalWidget():
        still_open.reject()


def test_what_is_found_is_shown_with_its_place_and_taken_as_one_step(window, dialog):
    document, rows = window.workspace.document, dialog.rows
    before, steps = document.preset, document.history.count()
    assert rows[GRAVITY].where.text().replace("\xa0", " ") == "player.gd, line 1: GRAVITY = 1280"
    assert (rows[GRAVITY].status.text(), rows["character_motor", "run_speed"].status.text()) == ("Found", "Stand-in")
    assert dialog.summary.text().endswith("Moves: Wall Jump.")
    unused = rows["air_move", "terminal_speed"]
    assert not unused.take.isChecked() and "may ignore it" in unused.doubt.text()
    assert rows[GRAVITY].field.geometry().right() < rows[GRAVITY].status.geometry().left()
    click(dialog, "Use These Numbers")
    air, wall = document.preset.air_move, document.preset.wall_jump
    assert (air.gravity, air.jump_height, air.terminal_speed) == approx((40, 90 / 32, 55), rel=0.001)
    assert (document.preset.character_motor.height, wall.height, wall.push) == (1.5, 1.25, 5)
    assert document.history.count() == steps + 1
    assert not finish(window.level).sidebar.answer.set_up.isVisible()
    document.undo()
    assert document.preset == before and finish(window.level).sidebar.answer.set_up.isVisible()


def test_a_jump_from_a_speed_follows_the_gravity_that_is_really_taken(window, dialog):
    dialog.rows[GRAVITY].take.click()
    assert float(dialog.rows[JUMP].field.text()) == approx(15**2 / (2 * 9.81), rel=0.001)
    type_into(dialog.rows[GRAVITY].field, "25")
    assert dialog.isVisible() and dialog.rows[JUMP].take.text() == "Take 4.5 m"
    dialog.rows["wall_jump", "height"].take.click()
    click(dialog, "Use These Numbers")
    preset = window.workspace.preset
    assert (preset.air_move.gravity, preset.air_move.jump_height, preset.wall_jump) == (25, 4.5, None)


def test_a_refused_number_keeps_the_dialog_open_and_cancel_changes_nothing(window, dialog):
    before = window.workspace.preset
    type_into(dialog.rows[GRAVITY].field, "0", enter=False)
    click(dialog, "Use These Numbers")
    assert dialog.isVisible() and "at least" in dialog.rows[GRAVITY].error.text()
    click(dialog, "Cancel")
    assert window.workspace.preset == before


def test_a_level_with_no_player_is_set_up_by_typing(window, tmp_path):
    opened(window, yard(tmp_path))
    window.menus.actions["Set Up Character"].trigger()
    dialog, pixels = shown_dialog(), window.workspace.pixels_per_metre
    assert dialog.summary.text() == "12 numbers are still stand-ins."
    type_into(dialog.rows[JUMP].field, f"-{20 * pixels} px/s")
    type_into(dialog.rows[GRAVITY].field, f"{50 * pixels} px/s2")
    type_into(dialog.rows["dash", "distance"].field, "3", enter=False)
    click(dialog, "Use These Numbers")
    preset = window.workspace.preset
    assert (preset.air_move.jump_height, preset.air_move.gravity, preset.dash.distance) == (4, 50, 3)


@pytest.mark.parametrize("speed", ["450 px/s", "-450 px/s", "15 tiles/s", "15m/s"])
def test_jump_height_takes_a_speed_and_says_what_it_did(window, speed):
    answer_units_dialog("Tiles…", window, pixels=30)
    enter(window, "air_move", gravity=25, jump_height=speed)
    assert window.workspace.preset.air_move.jump_height == 4.5
    assert window.status.text.text().startswith(f"A jump at {speed} rises 4.5 tiles under a Gravity of 25 tiles/s².")
    assert pixel_scales(window.workspace.preset)[0].per_metre == 30


def test_a_speed_is_refused_where_it_cannot_be_used(window):
    enter(window, "air_move", jump_height="450 px/s")
    assert "A pixel has no size yet" in row_of(window, "air_move", "jump_height").error.text()
    enter(window, "fall_damage", safe_height="4 m/s")
    assert "is not a number" in row_of(window, "fall_damage", "safe_height").error.text()
