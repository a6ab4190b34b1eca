"""Fitting a preset to a game, against searches that share no code with it."""

from functools import cache

import numpy as np
import pytest

from falldamage import load_preset
from falldamage.analysis.closest import closest_stairs
from falldamage.analysis.fit import fit_game
from falldamage.analysis.problems import find_problems
from falldamage.errors import InputError
from falldamage.games.catalog import GAMES
from falldamage.games.game_falls import fall
from falldamage.simulation.flight import Flight
from falldamage.simulation.judge import PresetJudge
from support import command
from support.rules import land

SLACK = 0.02
"""What round numbers, and doing without a warning, may cost, in percent of full health."""
fitted = cache(lambda name, steps: fit_game(GAMES[name], steps))


@cache
def percents(name):
    """From height 1 up to the first deadly one, or to the end of the table."""
    game, found = GAMES[name], []
    while len(found) < game.table_top and found[-1:] != [100]:
        found.append(min(100, 100 * fall(game, len(found) + 1).hit.damage / game.full_health))
    return np.array(found, dtype=float)


def worst_error(name, preset, scale):
    rule, air = preset.fall_damage, preset.air_move
    thresholds = (rule.safe_height, rule.deadly_height, rule.minimum_landing_speed**2 / (2 * air.gravity))
    return max(
        abs(100 * land(rule, height / scale, Flight.of(air).fall_speed(height / scale)).share - percent)
        for height, percent in enumerate(percents(name), 1)
        if all(abs(height - threshold * scale) > 1 for threshold in thresholds)
    )


def some_line_is_within(target, error):
    """Try Deadly Heights one by one. Each leaves a range of slopes, which every height narrows."""
    count = len(target)
    near = np.arange(int(count * 0.9), int(count * 1.1))[:, None] + [0.01, 0.25, 0.5, 0.75, 0.99]
    tries = np.concatenate([near.ravel(), np.geomspace(count / 4, count * 30, 3000) + 0.123])
    # The later the gate, the fewer heights bind the line. It can pass the first that must hurt, and leave out the next.
    gate = np.argmax(target > error) + 1.99
    heights = np.arange(1.0, count + 1)
    corners = np.convolve(np.diff(target, prepend=0, append=200)[1:] != 0, np.ones(7), "same") > 0
    kept = corners & (heights > gate + 1)
    heights, target = heights[kept], target[kept]
    left = tries[:, None] - heights
    on_line, killed = left > 1, left < -1
    with np.errstate(divide="ignore", invalid="ignore"):
        flattest = np.where(on_line, (100 - target - error) / left, 0).max(axis=1)
        steepest = np.where(on_line, (100 - target + error) / left, np.inf).min(axis=1)
    flattest = np.maximum(flattest, 100 / tries)  # Safe Height is 0 or more
    return bool(((flattest <= steepest) & ~(killed & (100 - target > error)).any(axis=1)).any())


def least_error_of_steps(target):
    """Every pair of thresholds. One just above height n leaves out n and n + 1."""
    count = len(target)
    cost = np.concatenate([[0, 0], target, [target[-1]] * 3])  # cost[n + 1] is that of height n
    safe, deadly = np.arange(count + 1)[:, None], np.arange(count + 1)
    first = np.maximum(cost[deadly] - cost[safe + 3], 0) / 2
    second = (target[-1] - cost[deadly + 3]) / 2
    return np.maximum(cost[safe], np.maximum(first, second))[deadly >= safe].min()


@pytest.mark.parametrize("steps", [False, True])
@pytest.mark.parametrize("name", GAMES)
def test_the_reported_error_is_the_presets_and_none_is_less(name, steps):
    fit = fitted(name, steps)
    assert fit.preset.fall_damage.steps is steps
    assert fit.max_error == pytest.approx(worst_error(name, fit.preset, GAMES[name].units_per_metre), abs=1e-6)
    if fit.max_error and steps:
        assert fit.max_error == pytest.approx(least_error_of_steps(percents(name)), abs=SLACK)
    elif fit.max_error:
        assert not some_line_is_within(percents(name), fit.max_error - SLACK)
        assert some_line_is_within(percents(name), fit.max_error + 0.1), "the search is too coarse to prove anything"


@pytest.mark.parametrize("name", GAMES)
def test_the_closer_mode_is_taken_and_only_a_gate_is_warned_of(name):
    fit = fitted(name, None)
    assert fit.max_error == min(fitted(name, steps).max_error for steps in (False, True))
    assert fit.preset.name == GAMES[name].title
    assert fit.preset.health.max_health == GAMES[name].full_health
    expected = ["speed-delays-damage"] * ("on purpose" in fit.note)
    assert [problem.id for problem in find_problems(fit.preset)] == expected


def test_mario_comes_out_as_the_well_known_figures():
    fit = fitted("super-mario-64", None)
    rule, air = fit.preset.fall_damage, fit.preset.air_move
    assert (rule.safe_height, rule.deadly_height, rule.minimum_landing_speed) == (12.94, 33.75, 18.6)
    assert (rule.first_step, rule.second_step, fit.max_error) == (0.25, 0.5, 0)
    assert (air.gravity, air.terminal_speed) == pytest.approx((4 * 30 * 30 / 88.9, 75 * 30 / 88.9), abs=0.01)


def test_quake_three_has_the_gravity_that_is_felt():
    assert fitted("quake-3", None).preset.air_move.gravity == pytest.approx(750 / 32, abs=0.01)


def test_a_line_for_strife_begins_with_a_jump():
    rule = fitted("strife", False).preset.fall_damage
    assert rule.safe_height == 0
    assert rule.minimum_landing_speed**2 / (2 * 35**2 / 32) * 32 == pytest.approx(210, abs=1.5)


def test_the_note_does_not_hide_what_is_lost():
    assert "A straight line cannot be Hexen" in fitted("hexen", None).note
    assert "never kill" in fitted("strife", True).note
    assert "these settings kill" in fitted("quake", False).note


@pytest.mark.parametrize("scale", [1, 16, 52.49, 100])
def test_another_scale_changes_the_metres_and_not_the_error(scale):
    fit, custom = fit_game(GAMES["half-life"], units_per_metre=scale), fitted("half-life", None)
    assert fit.max_error == pytest.approx(worst_error("half-life", fit.preset, scale), abs=1e-6)
    assert fit.max_error == pytest.approx(custom.max_error, abs=SLACK)
    assert fit.preset.air_move.gravity == pytest.approx(800 / scale, rel=0.001)


def test_a_scale_that_no_preset_can_hold_is_refused():
    with pytest.raises(InputError, match=r"does not fit in a preset at 0\.001 units a metre"):
        fit_game(GAMES["hexen"], units_per_metre=0.001)


def test_the_command_saves_what_it_reports(capsys, tmp_path):
    ran = command(capsys, "fit", "hexen", "--steps", "-o", tmp_path / "hexen.json", "--json")
    saved = load_preset(tmp_path / "hexen.json")
    assert saved.model_dump(mode="json") == ran.json["preset"]
    assert ran.json["maxError"] == pytest.approx(worst_error("hexen", saved, 32))
    assert command(capsys, "check", tmp_path / "hexen.json", "--strict").code == 0


def test_the_command_speaks_to_people(capsys):
    ran = command(capsys, "fit", "super-mario-64", "--scale", 100)
    assert "worst error is 0 %" in ran.out
    assert "  Safe Height: 11.5 m\n" in ran.out


@pytest.mark.parametrize(("arguments", "cause"), [("halflife", "half-life-2"), ("doom --scale 0", "--scale")])
def test_the_command_refuses_bad_input(capsys, arguments, cause):
    ran = command(capsys, "fit", *arguments.split())
    assert ran.code == 2
    assert cause in ran.err


@pytest.mark.parametrize("name", ["hexen", "strife", "quake-2", "counter-strike"])
def test_a_curve_gives_a_games_own_stairs(name, capsys, tmp_path):
    report = command(capsys, "fit", name, "--curve", "--json", "-o", tmp_path / "fit.json").json
    document, scale = load_preset(tmp_path / "fit.json"), GAMES[name].units_per_metre
    costs = PresetJudge(document).costs(np.arange(1, len(percents(name)) + 1) / scale)
    assert 100 * costs.damage / document.full_health == pytest.approx(percents(name))
    assert (report["maxError"], find_problems(document)) == (0, [])


def test_no_curve_is_added_where_steps_are_exact():
    assert fit_game(GAMES["quake-3"], curve=True).preset.damage_curve is None


def test_stairs_that_outnumber_the_points_share_them():
    shares = np.repeat([0, 0.1, 0.2, 0.6, 0.7, 1], 2)
    assert np.array(closest_stairs(shares, 2)) == pytest.approx(np.array([(2.5, 0.15), (6.5, 0.65)]))
