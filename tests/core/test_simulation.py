import math
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx

from falldamage import (
    FallDamage,
    InputError,
    MissingModuleError,
    Outcome,
    Preset,
    simulate_drop,
)
from falldamage.model.drops import Drop
from falldamage.model.edit import with_value
from falldamage.simulation.drop import play_drop
from falldamage.simulation.judge import PresetJudge
from support import preset, strategies
from support.rules import land


@pytest.mark.parametrize(
    ("rule", "height", "share", "lethal"),
    [
        ({}, 4.00009, 0, False),
        ({}, 4.0002, 0.0002 / 16, False),
        ({}, 12, 0.5, False),
        ({}, 19.99991, 1, True),
        ({"steps": True}, 4.001, 0.25, False),
        ({"steps": True}, 20, 0.5, False),
        ({"steps": True, "second_step": 1}, 20, 1, False),
        ({"deadly_height": 2}, 3, 0, False),
        ({"deadly_height": 2}, 4.1, 1, True),
        ({"deadly_height": 4}, 4, 0, False),
        ({"minimum_landing_speed": 10.00009}, 12, 0.5, False),
        ({"minimum_landing_speed": 10.001}, 500, 0, False),
    ],
)
def test_the_first_line_of_the_rule_that_applies_decides(rule, height, share, lethal):
    landing = land(FallDamage(**rule), height, 10)
    assert (landing.share, landing.lethal) == (approx(share), lethal)


@given(strategies.airs, strategies.numbers(0.5, 80), st.booleans())
def test_flight_agrees_with_small_steps_of_time(air, height, jump):
    playback = play_drop(preset(air=air), Drop(height=height, jump=jump))
    tick, gravity = playback.result.air_time / 2000, air["gravity"]
    y, speed = height, math.sqrt(2 * gravity * air["jump_height"]) if jump else 0
    for step in range(1, 2001):
        faster = max(speed - gravity * tick, -(air["terminal_speed"] or math.inf))
        y, speed = y + (speed + faster) / 2 * tick, faster
        if step % 500 == 0:
            assert playback.height_at(step * tick) == approx(y, abs=0.01)
    assert (y, -speed) == (approx(0, abs=0.01), approx(playback.result.landing_speed, abs=0.01))


@given(strategies.presets, st.lists(strategies.heights, min_size=1, max_size=8))
def test_many_heights_at_once_cost_what_single_drops_do(document, heights):
    costs, results = PresetJudge(document).costs(heights), [simulate_drop(document, height) for height in heights]
    assert costs.damage.tolist() == approx([result.damage for result in results])
    assert costs.dead.tolist() == [result.outcome is Outcome.DEAD for result in results]


@given(strategies.presets, strategies.heights)
def test_the_curve_and_its_bands_show_what_really_happens(document, height):
    curve, result = PresetJudge(document).curve(), simulate_drop(document, height)
    assume(min(abs(height - corner) for corner in curve.heights) > 0.01)
    share = min(result.damage / document.health.max_health, 1)
    assert np.interp(height, curve.heights, curve.shares) == approx(share, abs=1e-6)
    assert next(band.outcome for band in curve.bands() if height < band.end) is result.outcome


def test_a_rescue_ends_the_fall_unharmed_and_early():
    result = simulate_drop(preset(), 30, rescue_at=10)
    assert (result.outcome, result.health, result.air_time) == (Outcome.SAFE, 100, approx(math.sqrt(40 / 9.81)))


def test_a_rescue_above_the_air_jump_comes_first():
    result = simulate_drop(preset(air={"air_jumps": 1}), 30, air_jump_at=2, rescue_at=10)
    assert result.fall_height == 20


def test_damage_is_not_cut_to_what_was_left():
    result = simulate_drop(preset(), 12, health=30)
    assert (result.damage, result.health, result.outcome) == (50, 0, Outcome.DEAD)
    assert "only 30 health" in result.reason


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"height": -1}, "Height must be at least 0"),
        ({"height": math.nan}, "Height must be"),
        ({"height": 5, "health": 101}, "at most Max Health, 100"),
        ({"height": 5, "air_jump_at": 2}, "Air Jumps"),
        ({"height": 5, "rescue_at": 6}, "above the top of the fall"),
        ({"height": 5, "surface": "lava"}, '"lava"'),
    ],
)
def test_an_impossible_drop_names_its_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        simulate_drop(preset(), **options)


def test_a_drop_names_every_missing_module():
    with pytest.raises(MissingModuleError, match="Health and Air Move"):
        simulate_drop(Preset(), 5)
    with pytest.raises(MissingModuleError, match="a Character"):
        simulate_drop(with_value(preset(), ("fall_damage", "character"), "Ghost"), 5)


def test_the_library_and_its_commands_load_neither_qt_nor_numpy():
    heavy = {"PySide6", "pyqtgraph", "numpy", "scipy"}
    script = "import sys, falldamage.api, falldamage.cli; falldamage.cli._app([]); "
    script += f"print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "[]\n"
