"""The exported C# and GDScript load an exported config, and give Python's answers."""

import random

import pytest

from engines.falls import CASES
from engines.running import HERE, compile_csharp, export, run_csharp, run_godot
from falldamage import FallTracker, Surface
from falldamage.files.library import shipped_presets
from falldamage.simulation.rule import TOLERANCE, Clause, land
from support import preset

SURFACES = list(Surface)


@pytest.fixture(scope="module", params=["unity", "godot"])
def engine(request, tmp_path_factory):
    """Plays a list of (preset, calls). For each, it returns what every `land` and `update` call gave."""
    folder = tmp_path_factory.mktemp(request.param)
    scripts = export(request.param, preset(), folder / "kit").parent
    if request.param == "unity":  # with no stand-in for UnityEngine, which these two must not need
        compile_csharp(folder, [scripts / "FallRule.cs", scripts / "FallTracker.cs", HERE / "csharp/Replay.cs"])

    def play(runs):
        lines = []
        for index, (document, calls) in enumerate(runs):
            lines.append(f"config {export('config', document, folder / f'{index}.json').name}")
            lines += [" ".join(map(str, call)) for call in calls]
        (folder / "calls.txt").write_text("\n".join(lines) + "\n")
        answers = run_csharp(folder) if request.param == "unity" else run_godot(folder, "replay.gd")
        counts = [sum(call[0] != "reset" for call in calls) for _, calls in runs]
        assert len(answers) == sum(counts)
        numbers = (tuple(map(float, answer)) or None for answer in answers)
        return [[next(numbers) for _ in range(count)] for count in counts]

    return play


def in_python(document, calls):
    tracker, landings = FallTracker(document.fall_damage), []
    for name, *values in calls:
        if name == "reset":
            tracker.reset(*values)
        elif name == "land":
            landings.append(land(document.fall_damage, *values[:2], SURFACES[values[2]]))
        else:
            landings.append(tracker.update(*values[:2], bool(values[2]), SURFACES[values[3]]))
    return landings


def check_against_python(runs, answers):
    """Returns the landings, so that a test can show that it tried what it meant to."""
    seen = []
    for (document, calls), given in zip(runs, answers, strict=True):
        for landing, answer in zip(in_python(document, calls), given, strict=True):
            if landing is None:
                assert answer is None
                continue
            expected = (*landing[:3], int(landing.lethal), SURFACES.index(landing.surface))
            assert answer == pytest.approx(expected, abs=1e-8), document.fall_damage
            seen.append(landing)
    return seen


def seeded_presets(dice):
    awkward = [
        preset(safe_height=0, deadly_height=0),
        preset(safe_height=9, deadly_height=3, steps=True, first_step=1, second_step=0),
        preset(safe_height=0.00001, deadly_height=1_000_000, minimum_landing_speed=0.00002),  # written as 1e-05
        preset(safe_height=123456.789, deadly_height=123457.1),  # finer than a 32-bit float
    ]
    return [*shipped_presets().values(), *awkward] + [
        preset(
            safe_height=dice.uniform(0, 15),
            deadly_height=dice.uniform(0, 60),
            minimum_landing_speed=dice.choice([0, dice.uniform(0, 30)]),
            steps=dice.random() < 0.5,
            first_step=dice.random(),
            second_step=dice.random(),
        )
        for _ in range(40)
    ]


def near(dice, *thresholds):
    """Anywhere, or else on a threshold, or just inside or outside its tolerance."""
    if dice.random() < 0.5:
        return dice.uniform(0, 1.3 * max(thresholds) + 10)
    return max(0.0, dice.choice(thresholds) + dice.choice([0, 0.99, -0.99, 1.01, -1.01]) * TOLERANCE)


def test_over_ten_thousand_seeded_landings_cost_the_same(engine):
    dice, runs = random.Random(1), []
    for document in seeded_presets(dice):
        rule, calls = document.fall_damage, []
        for _ in range(250):
            height, speed = near(dice, rule.safe_height, rule.deadly_height), near(dice, rule.minimum_landing_speed)
            calls.append(("land", height, speed, dice.choice([0] * 8 + [1, 2])))
        runs.append((document, calls))
    landings = check_against_python(runs, engine(runs))
    assert len(landings) > 10_000
    assert {landing.clause for landing in landings} == set(Clause)


def test_any_order_of_updates_resets_and_water_gives_the_same_landings(engine):
    dice, runs = random.Random(2), []
    for document in seeded_presets(dice):
        calls, y = [], 0.0
        for _ in range(400):
            y += dice.choice([0, -0.99 * TOLERANCE, -1.01 * TOLERANCE, dice.uniform(-15, 10), dice.uniform(-15, 10)])
            speed = dice.choice([0.0, dice.uniform(-40, 10), dice.uniform(-40, 10)])
            update = ("update", y, speed, int(dice.random() < 0.3), dice.choice([0] * 6 + [1, 1, 2]))
            calls.append(("reset", y) if dice.random() < 0.1 else update)
        runs.append((document, calls))
    assert {landing.clause for landing in check_against_python(runs, engine(runs))} == set(Clause)


def test_the_falls_that_games_got_wrong_cost_what_they_should(engine):
    runs = [(preset(**case.rule), case.calls) for case in CASES.values()]
    answers = engine(runs)
    check_against_python(runs, answers)
    for (name, case), given in zip(CASES.items(), answers, strict=True):
        assert [100 * answer[2] for answer in given if answer] == pytest.approx(case.damage, abs=1e-6), name
