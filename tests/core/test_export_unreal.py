"""The Curve Table, read as Unreal reads it: 32-bit floats, joined by straight lines."""

import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from falldamage import simulate_drop
from falldamage.export.unreal import curve_table
from falldamage.files.library import shipped_presets
from falldamage.model.damage_types import DamageTypes, Resistance
from falldamage.simulation.curve import speed_gate
from support import preset

heights = st.floats(0, 60) | st.integers(0, 30) | st.floats(0, 1e6)


def imported(document):
    keys, shares = (np.array(row[1:], dtype=np.float32) for row in csv.reader(curve_table(document).splitlines()))
    assert len(keys) == len(shares) >= 2
    assert (np.diff(keys) > 0).all()
    return keys, shares


def cost(document, metres):
    return np.interp(np.float32(metres * 100), *imported(document))


def test_a_line_is_three_keys():
    assert curve_table(preset()) == "Name,0,400,2000\nFallDamage,0,0,1\n"


@pytest.mark.parametrize(
    ("metres", "share"), [(4, 0), (8.3 - 4.3, 0), (4.001, 0.25), (19.999, 0.25), (20, 0.5), (500, 0.5)]
)
def test_a_step_falls_on_the_right_side_of_its_threshold(metres, share):
    assert cost(preset(steps=True), metres) == share


def test_a_minimum_landing_speed_is_the_height_that_reaches_it():
    document = preset(air={"gravity": 8}, minimum_landing_speed=12)
    assert [cost(document, 8.999), cost(document, 9)] == pytest.approx([0, 0.3125], abs=1e-6)
    assert cost(preset(air={"terminal_speed": 10}, minimum_landing_speed=12), 25) == 0


@pytest.mark.parametrize("name", shipped_presets())
def test_every_shipped_preset_costs_the_same_at_each_whole_decimetre(name):
    document = shipped_presets()[name]
    metres = np.arange(document.fall_damage.deadly_height * 12) / 10
    expected = [simulate_drop(document, height).damage / document.health.max_health for height in metres.tolist()]
    assert cost(document, metres) == pytest.approx(expected, abs=1e-5)


@given(heights, heights, st.floats(0, 70), st.booleans(), st.sampled_from([0, 0.5, 1, 3]), heights)
def test_any_settings_give_rising_keys_and_the_editors_cost(safe, deadly, speed, steps, multiplier, height):
    types = DamageTypes(resistances=(Resistance(type=-1, multiplier=multiplier),))
    document = preset(
        safe_height=safe, deadly_height=deadly, minimum_landing_speed=speed, steps=steps, extra={"damage_types": types}
    )
    assert imported(document)[0][-1] >= np.float32(deadly * 100)
    for tried in (height, (safe + deadly) / 2, safe, deadly, min(speed_gate(document), 1e6)):
        slack = 0.0003 + tried * 3e-7  # the width of a step's ramp, and of a 32-bit float
        low, high = (
            min(simulate_drop(document, min(max(tried + side, 0), 1e6)).damage / 100, 1) for side in (-slack, slack)
        )
        assert low - 1e-5 <= cost(document, tried) <= high + 1e-5
