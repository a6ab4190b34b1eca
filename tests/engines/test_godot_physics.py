"""A real physics body in headless Godot falls onto a floor, and loses what the editor predicted."""

import json

import pytest

from engines.falls import GROUND, SOFT, WATER
from engines.running import export, run_godot
from falldamage import simulate_drop
from falldamage.files.library import shipped_presets
from falldamage.simulation.curve import speed_gate
from support import preset

pytestmark = [
    pytest.mark.parametrize("rate", [30, 120]),
    pytest.mark.parametrize("pixels_per_metre", [0, 48], ids=["3D", "2D"]),
]


@pytest.fixture
def drop(tmp_path, rate, pixels_per_metre):
    """Runs trials of (preset, height, options). For each, its landings as (share, lethal, surface)."""

    def run(trials):
        export("godot", preset(), tmp_path / "kit")
        plans = []
        for index, (document, height, options) in enumerate(trials):
            air = document.air_move
            plan = {
                "index": index,
                "config": export("config", document, tmp_path / f"{index}.json").name,
                "pixels_per_metre": pixels_per_metre,
                "height": height,
                "gravity": air.gravity,
                "terminal_speed": air.terminal_speed or 1e6,
                "seconds": simulate_drop(document, height, jump=True).air_time + 4,
            }
            plain = {"jump_height": 0, "water_depth": 0, "floor_group": "", "teleport_to": None, "ladder_to": 1e6}
            plans.append(plan | plain | options)
        (tmp_path / "trials.json").write_text(json.dumps(plans))
        landings = [[] for _ in trials]
        for index, share, lethal, surface in run_godot(tmp_path, "drop.gd", rate):
            landings[int(index)].append((float(share), lethal == "1", int(surface)))
        return landings

    return run


def fall_heights(document):
    """One that is free, two that hurt and one past Deadly Height, all away from thresholds."""
    start, deadly = max(document.fall_damage.safe_height, speed_gate(document)), document.fall_damage.deadly_height
    return [start * 0.8, start + (deadly - start) * 0.3, start + (deadly - start) * 0.8, deadly * 1.2]


def test_every_shipped_preset_loses_what_the_editor_predicted(drop, rate):
    trials = [
        (document, height - rise, {"jump_height": rise})
        for document in shipped_presets().values()
        for height in fall_heights(document)
        for rise in (0, document.air_move.jump_height)
    ]
    for (document, height, options), landings in zip(trials, drop(trials), strict=True):
        rule, rise = document.fall_damage, options["jump_height"]
        predicted = simulate_drop(document, height, jump=rise > 0)
        # Stepped gravity cuts a jump short, by less than its first tick's travel.
        travel = (2 * document.air_move.gravity * rise) ** 0.5 / rate
        allowed = travel / (rule.deadly_height - rule.safe_height) if rise and not rule.steps else 0.001
        share = pytest.approx(predicted.damage / document.health.max_health, abs=allowed)
        lethal = not rule.steps and predicted.fall_height > rule.deadly_height
        assert landings == [(share, lethal, GROUND)], (document.name, height, rise)


def test_water_soft_floors_teleports_and_ladders_are_noticed(drop, rate):
    shallow, deep, hay, down, up, ladder, zeroed = drop(
        [
            (preset(), 50, {"water_depth": 0.1}),
            (preset(), 50, {"water_depth": 8}),
            (preset(), 50, {"floor_group": "no_fall_damage"}),
            (preset(), 30, {"teleport_to": 0}),
            (preset(), 3, {"teleport_to": 12}),
            (preset(), 15, {"ladder_to": 6}),
            (preset(minimum_landing_speed=10), 12, {}),
        ]
    )
    assert shallow == deep == [(0, False, WATER)]
    assert hay == [(0, False, SOFT)]
    assert sum(share for share, _, _ in down) == 0
    assert up + zeroed == [(pytest.approx(0.5, abs=0.001), False, GROUND)] * 2
    # It lets go within one tick's climb of 6 m.
    assert sum(share for share, _, _ in ladder) == pytest.approx(0.125, abs=6 / rate / 16)
