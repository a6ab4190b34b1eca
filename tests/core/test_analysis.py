import csv
import io
import math

import pytest
from hypothesis import given
from pytest import approx

from falldamage import DamageTypes, NamedDrop, Outcome, Preset, Resistance, find_problems, simulate_drop
from falldamage.analysis.metrics import measure
from falldamage.export.sheets import csv_sheet, markdown_sheet
from falldamage.model.edit import with_value
from falldamage.model.routes import DropStep, HitStep, Route
from falldamage.model.units import FEET
from support import preset, strategies


def resisting(factor):
    return {"damage_types": DamageTypes(resistances=[Resistance(type=-1, multiplier=factor)])}


@pytest.mark.parametrize(
    ("document", "problem_id", "words"),
    [
        (with_value(preset(), ("health",), None), "missing-health", "needs Health"),
        (with_value(preset(), ("air_move",), None), "missing-air-move", "needs Air Move"),
        (preset(character=None), "missing-character", "None"),
        (preset(character="Ghost"), "missing-character", '"Ghost"'),
        (preset(deadly_height=3), "deadly-not-above-safe", "(3 m)"),
        (preset(steps=True, first_step=0.6), "steps-reversed", "(0.6)"),
        (preset(safe_height=1), "jump-hurts", "(1.2 m)"),
        (preset(safe_height=12.9, minimum_landing_speed=18.6), "speed-delays-damage", "17.63 m"),
        (preset(minimum_landing_speed=56), "speed-unreachable", "Terminal Speed (55 m/s)"),
        (preset(extra={"damage_types": DamageTypes(fall_type=777)}), "unknown-damage-type", "777"),
        (preset(extra={"routes": [Route(steps=[HitStep(amount=1, damage_type=-9)])]}), "unknown-damage-type", "-9"),
    ],
)
def test_each_problem_is_found_alone_and_its_fix_clears_it(document, problem_id, words):
    (problem,) = find_problems(document)
    assert (problem.id, problem.is_error) == (problem_id, problem_id.startswith("missing"))
    assert words in problem.message
    assert find_problems(problem.fix.apply(document)) == []


def test_drops_and_routes_that_are_not_what_they_should_be_are_errors():
    drops = [
        NamedDrop(name="Attic", height=6.5, expect="hurt", min_damage=10, max_damage=20),
        NamedDrop(name="Loft", height=6.5, expect="hurt", max_damage=15),
        NamedDrop(name="Tower", height=18.8, jump=True, expect="dead"),
        NamedDrop(name="Any", height=99),
    ]
    routes = [Route(name="Pit", steps=[DropStep(height=30)]), Route(expect="dead", steps=[DropStep(height=30)])]
    problems = find_problems(preset(extra={"drops": drops, "routes": routes}))
    assert [(p.id, p.place, p.is_error) for p in problems] == [
        ("drop-expectation", ("drops", 1), True),
        ("route-expectation", ("routes", 0), True),
    ]


def test_a_preset_without_modules_lists_both():
    assert [problem.id for problem in find_problems(Preset())] == ["missing-health", "missing-air-move"]


@pytest.mark.parametrize(
    ("document", "stepping", "jumping"),
    [
        (preset(), (4, 20), (2.8, 18.8)),
        (preset(safe_height=1), (1, 20), (0, 18.8)),
        (preset(air={"gravity": 8}, minimum_landing_speed=12), (9, 20), (7.8, 18.8)),
        (preset(air={"gravity": 8}, minimum_landing_speed=20), (25, 25), (23.8, 23.8)),
        (preset(minimum_landing_speed=56), (None, None), (None, None)),
        (preset(steps=True), (4, None), (2.8, None)),
        (preset(steps=True, first_step=0, second_step=1), (20, 20), (18.8, 18.8)),
        (preset(extra=resisting(2)), (4, 12), (2.8, 10.8)),
        (preset(extra=resisting(0)), (20, 20), (18.8, 18.8)),
        (preset(deadly_height=2), (4, 4), (2.8, 2.8)),
    ],
)
def test_boundary_ledges_follow_speed_steps_and_resistances(document, stepping, jumping):
    found = measure(document)
    for side, expected in ((found.stepping, stepping), (found.jumping, jumping)):
        assert tuple(ledge and ledge.height for ledge in (side.highest_safe, side.lowest_deadly)) == approx(expected)


def test_costs_air_time_and_landing_speed():
    found = measure(preset(), health=30).stepping
    assert [found.costs[percent].height for percent in (25, 50, 75)] == [8, 12, 16]
    assert found.highest_survivable == approx((8.8, math.sqrt(17.6 / 9.81), math.sqrt(2 * 9.81 * 8.8)))


@given(strategies.presets)
def test_the_highest_survivable_ledge_is_where_drops_begin_to_kill(document):
    health = document.health.max_health / 4
    ledge = measure(document, health).stepping.highest_survivable
    if ledge is None or ledge.height > 0.01:
        below = ledge.height - 0.01 if ledge else 900
        assert simulate_drop(document, below, health=health).outcome is not Outcome.DEAD
    if ledge:
        assert simulate_drop(document, ledge.height + 0.0002, health=health).health < 0.01


def test_sheets_are_in_the_designers_units_and_names_stay_text():
    drops = [NamedDrop(name="=1+1", height=3.048, expect="dead"), NamedDrop(name="a|b <i>\n", height=1)]
    document = preset(extra={"units": FEET, "drops": drops, "name": "@Canyon"})
    rows = {row[0]: row[1:] for row in csv.reader(io.StringIO(csv_sheet(document))) if row}
    assert rows["Preset"] == ["'@Canyon"]
    assert rows["'=1+1"] == ["10", "no", "Ground", "Kills", "Safe", "0", "fail"]
    assert float(rows["Highest free ledge"][0]) == approx(4 / 0.3048, abs=1e-4)
    assert float(rows["40"][1]) == approx((40 * 0.3048 - 4) * 6.25)
    assert "| a\\|b &lt;i&gt; | 3.28 |" in markdown_sheet(document)
