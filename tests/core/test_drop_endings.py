"""A drop that ends with a late air jump or a glide. Safe Height is 4 m, Deadly Height 20 m and Jump Height 1.2 m."""

import json
from itertools import pairwise

import pytest
from pytest import approx

from falldamage import InputError, Outcome, load_preset, save_preset, simulate_drop
from falldamage.model.drops import Drop
from falldamage.model.edit import with_value
from falldamage.simulation.drop import play_drop
from support import command, preset, shared

GLIDER = preset(air={"gravity": 10}, extra={"glide": {"sink_speed": 2}})


def jumper(**air):
    return preset(air={"air_jumps": 1, **air})


def test_the_hero_is_saved_by_a_late_air_jump_only_while_that_ends_a_fall():
    hero = load_preset(shared("cases/moves/hero.json"))
    assert simulate_drop(hero, 20, air_jump_at=0.5, variant="Double Jump").outcome is Outcome.SAFE
    off = with_value(hero, ("air_move", "air_jump_ends_fall"), False)
    result = simulate_drop(off, 20, air_jump_at=0.5, variant="Double Jump")
    assert (result.fall_height, result.outcome) == (20, Outcome.DEAD)
    assert result.reason.startswith("Air Jump Ends Fall is off, so the air jump does not end the fall.")


@pytest.mark.parametrize(
    ("air", "at", "fallen"),
    [
        ({}, 2, 3.2),
        ({"min_jump_height": 0.3}, 2, 2.3),
        ({"min_jump_height": 0}, 2, 2),
        ({"min_jump_height": 5}, 2, 3.2),
        ({"jump_height": 0}, 2, 12),
        ({"air_jump_ends_fall": False}, 2, 12),
        ({"air_jump_ends_fall": False}, 11.5, 12.7),
    ],
)
def test_an_air_jump_is_as_gentle_as_it_can_be(air, at, fallen):
    assert simulate_drop(jumper(**air), 12, air_jump_at=at).fall_height == approx(fallen)


def test_an_air_jump_that_ends_no_fall_still_slows_the_landing():
    slow = with_value(jumper(air_jump_ends_fall=False, gravity=10), ("fall_damage", "minimum_landing_speed"), 9)
    result = simulate_drop(slow, 12, air_jump_at=2)
    assert (result.fall_height, result.landing_speed, result.damage) == (12, approx(8), 0)


def test_a_drop_that_hurts_names_the_move_that_would_save_it():
    assert simulate_drop(jumper(), 12).reason.endswith("A late air jump survives any drop.")
    for document, height in [(jumper(), 3), (jumper(air_jump_ends_fall=False), 12), (preset(), 12)]:
        assert "survives" not in simulate_drop(document, height).reason


def test_a_glide_to_the_floor_is_free_and_sinks_no_faster_than_sink_speed():
    played = play_drop(GLIDER, Drop(height=49, glide_at=4))
    result = played.result
    assert (result.fall_height, result.landing_speed, result.air_time, result.damage) == approx((0, 2, 3 + 2, 0))
    assert [played.height_at(time) for time in (3, 4, 5)] == approx([4, 2, 0])
    assert [played.is_gliding(time) for time in (2.9, 3.1, 4.9, 5.1)] == [False, True, True, False]


def test_a_glide_from_above_the_ledge_begins_at_the_top_and_from_rest():
    # It takes 0.2 s and 0.2 m to reach 2 m/s.
    assert simulate_drop(GLIDER, 2.2, glide_at=3).air_time == approx(0.2 + 1)


def test_the_fall_starts_where_the_glide_ends():
    played = play_drop(GLIDER, Drop(height=65, glide_at=20, let_go_at=12))
    result, speed = played.result, (2**2 + 2 * 10 * 12) ** 0.5
    assert (result.fall_height, result.damage, result.landing_speed) == approx((12, 50, speed))
    assert list(played.cues) == [(approx(3), "glide"), (approx(7), "lets go")]
    assert result.air_time == approx(7 + (speed - 2) / 10)
    heights = [played.height_at(result.air_time * step / 100) for step in range(101)]
    assert all(0 < above - below < 3 for above, below in pairwise(heights)) and heights[-1] == approx(0)


@pytest.mark.parametrize(("at", "seconds"), [(45, 2), (16, 5), (12, 7)])
def test_a_rescue_cuts_a_glide_short(at, seconds):
    assert simulate_drop(GLIDER, 65, glide_at=20, let_go_at=12, rescue_at=at).air_time == approx(seconds)


@pytest.mark.parametrize(
    ("document", "ending", "cause"),
    [
        (preset(), {"glide_at": 2}, "needs the Glide component"),
        (GLIDER, {"let_go_at": 2}, "needs Glide At"),
        (GLIDER, {"glide_at": 2, "let_go_at": 3}, "above where the glide begins, 2 m"),
        (GLIDER, {"glide_at": 2, "air_jump_at": 3}, "not with both"),
    ],
)
def test_an_ending_that_cannot_be_made_says_why(document, ending, cause):
    with pytest.raises(InputError, match=cause):
        simulate_drop(document, 12, **ending)


def test_the_command_glides(capsys, tmp_path):
    save_preset(GLIDER, file := tmp_path / "glider.json")
    code, out, _ = command(capsys, "drop", file, "--height", "50", "--glide-at", "30", "--let-go-at", "12", "--json")
    assert (code, json.loads(out)["damage"]) == (0, approx(50))
    assert "The glide ends the fall" in command(capsys, "drop", file, "--height", "50", "--glide-at", "3")[1]
