"""A ledge's falls by a step, a run and a jump, in its card. The ledge itself goes by the worst."""

import pytest

from editor.level_support import cells, click_at, click_row, edit, on_screen, opened, panel, pixel, totals, words, yard
from falldamage.model.levels import LeavesBy
from falldamage_editor.widgets.colors import colors
from support.ui import click, texts

SHELF = " ".join([".P" + "." * 22, *["###" + "." * 21] * 3, *["####" + "." * 20] * 5, "#" * 24])
"""From x=3 a step falls 3 m on to a shelf, and a run 8 m past it."""


@pytest.fixture
def view(window, tmp_path):
    view = opened(window, yard(tmp_path, picture=SHELF))
    click_at(view, 3, 1)
    return view


def choices(view):
    return [each.accessibleDescription() for each in view.stage.card.falls.choices.values() if each.isVisible()]


def chosen(view):
    return [move for move, each in view.stage.card.falls.choices.items() if each.isChecked()]


def test_the_card_sets_the_moves_side_by_side_and_begins_with_the_worst(window, view):
    assert choices(view) == [
        "Step. Falls 3 tiles. Safe",
        "Run · worst. Falls 8 tiles. 25 damage",
        "Jump. Falls 9.2 tiles. 32.5 damage",
    ]
    assert (chosen(view), window.workspace.drop.height) == ([LeavesBy.RUN], 8)
    assert (
        words(view.stage.card.text) == "Running off at 6 tiles/s, the player falls 8 tiles, and loses 25 of 100 health."
    )


def test_the_colour_the_counts_and_the_list_go_by_the_worst(window, view):
    click(view, "Close")
    assert on_screen(view).pixelColor(pixel(view, 3, 1)).name() == colors().hurt
    assert totals(view).startswith("Safe 0, Hurts 2")
    table = panel(window, "Ledges").table
    assert (cells(table, 0), cells(table, 1)) == (["8 tiles", "5 tiles"], ["25 damage", "6.25 damage"])
    assert texts(table, "Part")[0].startswith("By running off")


@pytest.mark.parametrize(("name", "move", "fall"), [("Stepping off", "step", 3), ("Jumping off", "jump", 9.2)])
def test_choosing_a_move_shows_and_plays_its_fall(window, view, name, move, fall):
    click(view, name)
    arc = view.viewport.content.annotations.fall.arc
    assert (chosen(view), window.workspace.drop.height) == ([move], fall)
    assert arc[:, 1].max() - arc[-1, 1] == pytest.approx(fall)
    assert view.stage.card.player.playing and words(view.stage.card.text).startswith(name)
    click(view, name)
    assert chosen(view) == [move] and view.stage.card.player.playing
    click_at(view, 4, 4)
    assert chosen(view) == [LeavesBy.STEP] and not view.stage.card.player.playing


def test_a_damage_edit_prices_the_card_again_with_no_new_survey(window, view, surveyed):
    edit(window, fall_damage={"safe_height": 2, "deadly_height": 7})
    assert [each.rpartition(". ")[2] for each in choices(view)] == ["20 damage", "Kills", "Kills"]
    assert surveyed == []


def test_a_finding_shows_the_fall_that_kills(window, view):
    edit(window, fall_damage={"safe_height": 2, "deadly_height": 7})
    click_row(view, view.sidebar.findings, "Deadly edge")
    assert words(view.stage.card.text).startswith("Running off the edge")
    assert (choices(view), window.workspace.drop.height) == ([], 8)


def test_a_character_who_cannot_jump_has_no_jump(window, view):
    edit(window, air_move={"jump_height": 0})
    assert [each.split(".")[0] for each in choices(view)] == ["Step", "Run · worst"]


def test_a_pin_keeps_the_listed_fall_and_says_so(window, view):
    said = []
    window.workspace.message.connect(said.append)
    click(view, "Pin")
    drop = window.workspace.preset.drops[-1]
    assert (drop.height, drop.expect) == (3, "safe")
    assert said[-1].endswith("It measures stepping off, as Leaves by in Setup says.")
