"""A way shows and plays the character's moves, and a finding offers those that cure it."""

from itertools import combinations

import numpy as np
import pytest

from editor.level_support import click_row, cliff, edit, finish, kinds, opened, words
from falldamage import CharacterMotor
from falldamage.files.library import sample_level
from falldamage.model.levels import Region
from falldamage.model.moves import Crouch, Glide, Mantle, Sprint, WallClimb
from falldamage_editor.state.level.walk import Act
from falldamage_editor.widgets.colors import colors
from support import command
from support.ui import click, row_of, type_into


def gap(width):
    return [*["." * (width + 8)] * 3, ".G" + "." * (width + 4) + "P.", "####" + "." * width + "####"]


def wall(height):
    return [*["........"] * 3, ".G......", *["###....."] * (height - 1), "###...P.", "########"]


TUNNEL = ["....##....", "....##....", ".G......P.", "##########"]
CHASM = [*["." * 30] * 3, "." * 28 + "P.", *["." * 26 + "####"] * 7, ".G" + "." * 28, "####" + "." * 26]


@pytest.fixture
def belfry(window):
    view = window.show_level()
    click(view, "Moves Sample")
    return finish(view)


def tags(view):
    view.viewport.repaint()
    return {placed.tag.text: placed for placed in view.viewport.arranged.tags}


def played(view):
    """Each moment of the cheapest way, at 50 a second."""
    click_row(view, view.sidebar.ways, "Cheapest")
    click(view, "Play")
    moments = []
    while view.viewport.walker:
        moments.append(view.viewport.walker)
        if len(moments) < 2 or moments[-2].act is not moments[-1].act:
            view.viewport.repaint()
        view.stage.player.clock.advance(0.02)
    return moments


def test_the_sample_brings_its_character_as_one_step_and_leaves_the_rule(window, asked):
    type_into(row_of(window, "fall_damage", "safe_height").field, "5")
    before, view = window.workspace.preset, window.show_level()
    click(view, "Moves Sample")
    assert finish(view).sidebar.answer.verdict == "finishable" and not asked.questions
    assert (window.workspace.preset.fall_damage, window.workspace.preset.levels) == (before.fall_damage, ())
    window.workspace.document.history.undo()
    assert (window.workspace.preset, finish(view).sidebar.answer.verdict) == (before, "no-way")


@pytest.mark.parametrize(("answer", "jump"), [("Keep Mine", 3), ("Use Its Character", 2.2)])
def test_the_sample_asks_before_it_replaces_the_designers_character(window, asked, answer, jump):
    type_into(row_of(window, "air_move", "jump_height").field, "3")
    asked.answers, view = [answer], window.show_level()
    click(view, "Moves Sample")
    assert finish(view).open_level.survey and window.workspace.preset.air_move.jump_height == jump


@pytest.mark.parametrize(("key", "name"), [("wall_jump", "Wall Jump"), ("dash", "Dash")])
def test_the_sample_needs_both_moves_and_the_card_adds_the_missing_one(window, belfry, key, name):
    history = window.workspace.document.history
    window.workspace.remove_component(key)
    assert "no-way" in kinds(finish(belfry))
    steps = history.count()
    click_row(belfry, belfry.sidebar.findings, "No way")
    click(belfry, f"Add {name}")
    assert (finish(belfry).sidebar.answer.verdict, history.count()) == ("finishable", steps + 1)
    history.undo()
    assert getattr(window.workspace.preset, key) is None


def test_a_traps_card_adds_a_move_that_gets_out(window, tmp_path):
    rows = ["." * 12, "." * 12, ".G........P.", *["######..####"] * 3, "#" * 12]
    view = opened(window, cliff(tmp_path, rows))
    click_row(view, view.sidebar.findings, "Trap")
    click(view, "Add Wall Climb")
    assert "trap" not in kinds(finish(view))


def test_a_crouch_that_cures_is_half_as_tall_as_the_body(window, tmp_path):
    view = opened(window, cliff(tmp_path, TUNNEL))
    type_into(row_of(window, "air_move", "jump_height").field, "0.5")
    edit(window, character_motor=CharacterMotor(height=1.2))
    click_row(view, view.sidebar.findings, "No way")
    click(view, "Add Crouch")
    assert (window.workspace.preset.crouch.height, finish(view).sidebar.answer.verdict) == (0.6, "finishable")


def test_a_move_is_surveyed_again_and_a_damage_edit_is_not(window, belfry):
    def surveys_again(change):
        before = belfry.open_level.survey
        change()
        return finish(belfry).open_level.survey is not before

    assert not surveys_again(lambda: type_into(row_of(window, "fall_damage", "safe_height").field, "7"))
    assert surveys_again(lambda: type_into(row_of(window, "dash", "distance").field, "6"))
    assert surveys_again(lambda: window.workspace.add_component("glide"))
    assert surveys_again(lambda: window.workspace.remove_component("dash"))


def test_the_line_and_the_card_say_which_move_is_made_where(belfry):
    shown = tags(belfry)
    assert len(shown["Wall Jump ×6"].dots) == 6 and 19 < shown["Dash"].tag.point[0, 0] < 28
    assert not any(one.box.intersects(other.box) for one, other in combinations(shown.values(), 2))
    click_row(belfry, belfry.sidebar.ways, "Cheapest")
    assert words(belfry.stage.card.text).endswith("In order, it takes Wall Jump ×6 and Dash.")


def test_a_tight_jump_is_marked(window, tmp_path):
    view = opened(window, cliff(tmp_path, wall(2)))
    type_into(row_of(window, "air_move", "jump_height").field, "2.04")
    assert tags(finish(view))["Tight jump"].tag.color == colors().hurt


def test_the_report_and_the_command_list_the_moves(belfry, asked, tmp_path, capsys):
    asked.paths = [tmp_path / "report.html"]
    click(belfry.sidebar, "Report…")
    assert "<td>Wall Jump ×6</td>" in (tmp_path / "report.html").read_text(encoding="utf-8")
    character = sample_level("belfry.json")
    assert "  Wall Jump ×6 at (" in command(capsys, "level", sample_level("belfry.tmx"), "--preset", character).out


def test_the_figure_turns_at_each_wall_and_dashes_level(belfry):
    moments = played(belfry)
    assert {each.heading[0] for each in moments if each.act is Act.WALL_JUMP} == {-1, 1}
    across, up = np.ptp([each.feet for each in moments if each.act is Act.DASH], axis=0)
    assert 3.5 < across <= 4.5 and up == pytest.approx(0)


@pytest.mark.parametrize(
    ("rows", "moves", "act"),
    [
        (TUNNEL, {"crouch": Crouch()}, Act.CROUCH),
        (gap(8), {"sprint": Sprint()}, Act.SPRINT),
        (wall(2), {"mantle": Mantle(reach=2.2, in_air=False)}, Act.MANTLE),
        (wall(6), {"wall_climb": WallClimb()}, Act.WALL_CLIMB),
    ],
)
def test_each_move_is_tagged_and_acted_out(window, tmp_path, rows, moves, act):
    opened(window, cliff(tmp_path, rows))
    view = edit(window, **moves)
    assert act.value in tags(view)
    moments = played(view)
    assert act in {each.act for each in moments}
    assert np.linalg.norm(np.diff([each.feet for each in moments], axis=0), axis=1).max() < 0.5


def test_a_glide_is_played_at_its_sink_speed(window, tmp_path):
    opened(window, cliff(tmp_path, CHASM))
    first, *_, last = (each for each in played(edit(window, glide=Glide())) if each.act is Act.GLIDE)
    assert (first.feet[1] - last.feet[1]) / (last.seconds - first.seconds) == pytest.approx(2, abs=0.1)


def test_a_spring_throws_the_figure(window, tmp_path):
    view = opened(window, cliff(tmp_path, ["........"] * 3 + wall(5)))
    region = Region(name="Trampoline", from_=(64, 184), to=(80, 192))
    view.open_level.edit("Add Region", regions=(region,), bounce_height=6)
    assert Act.BOUNCE in {each.act for each in played(finish(view))}
