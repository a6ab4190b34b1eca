"""The exported C#, and the GDScript in Godot 3 and 4, load an exported config and give Python's answers."""

import random

import pytest
from pytest import approx

from engines.falls import CASES
from engines.replaying import SURFACES, Engine, Run, in_python
from falldamage import HealthState, Variant, simulate_drop
from falldamage.files.library import shipped_presets
from falldamage.model.varying import as_played
from falldamage.rule.landing import TOLERANCE, Clause
from support import preset
from support.game_rules import DEAD, GAME_RULES, curve, modifiers, ruled

NAMES = ("Roll", "Feather Boots", 'Heu "für" \\ Kühe', "雪")


@pytest.fixture(scope="module", params=["unity", "godot3", "godot4"])
def engine(request, tmp_path_factory):
    return Engine(request.param, tmp_path_factory.mktemp(request.param))


def check_against_python(runs, answers):
    """Returns the landings, so that a test can show that it tried what it meant to."""
    seen = []
    for run, given in zip(runs, answers, strict=True):
        played = as_played(run.preset, run.variant)
        for landing, answer in zip(in_python(run), given, strict=True):
            if landing is None:
                assert answer is None
                continue
            state = HealthState(played.health, health=run.health)
            state.land(landing)
            expected = (*landing[:2], min(landing.share, 1e6), landing.lethal, SURFACES.index(landing.surface))
            got = answer._replace(share=min(answer.share, 1e6))
            # approx is slow, so it sees only what is not plainly the same.
            if max(abs(a - b) for a, b in zip(got, (*expected, state.health), strict=True)) > 1e-8:
                assert got == approx((*expected, state.health), rel=1e-9, abs=1e-8), (landing, played)
            seen.append(landing)
    return seen


def seeded_curve(dice):
    unit = dice.choice(["share", "points"])
    places = sorted(dice.choices([0, 4, 20, *(dice.uniform(0, 50) for _ in range(6))], k=dice.randint(1, 7)))
    powers = [1, 1, 2, 0.5, dice.uniform(0.01, 4), 100]
    return curve(
        *((at, dice.uniform(0, 1.2 if unit == "share" else 120), dice.choice(powers)) for at in places),
        unit=unit,
        by=dice.choice(["height", "height", "speed"]),
        stepped=dice.random() < 0.25,
        beyond=dice.choice(["hold", "extend"]),
        deadly_kills=dice.random() < 0.5,
        round=dice.choice(["none", "none", "up", "down", "nearest"]),
        round_to=dice.choice([1, 0.5, 10]),
        leaves_health=dice.choice([0, 0, 1, 30]),
    )


def seeded_modifiers(dice):
    def one():
        values = {
            "applies": dice.choice(["chosen", "surface", "always"]),
            "height_factor": dice.choice([0, 0.5, dice.uniform(0.5, 1.5)]),
            "height_forgiven": dice.uniform(0, 5),
            "damage_factor": dice.choice([0, 0.2, dice.uniform(0, 3), 1000]),
            "damage_forgiven": dice.uniform(0, 10),
            "survives_deadly": True,
        }
        return {key: value for key, value in values.items() if dice.random() < 0.3}

    return modifiers(**{name: one() for name in NAMES})


def seeded_rule(dice):
    return {
        "safe_height": dice.uniform(0, 10),
        "deadly_height": dice.uniform(0, 60),
        "minimum_landing_speed": dice.choice([0, 0, dice.uniform(0, 30)]),
        "steps": dice.random() < 0.5,
        "first_step": dice.random(),
        "second_step": dice.random(),
    }


def seeded_variant(dice, name):
    overrides = {
        "health": {"max_health": dice.uniform(5, 300)},
        "fall_damage": dict(dice.sample(sorted(seeded_rule(dice).items()), 2)),
        "damage_curve": vars(seeded_curve(dice)),
        "landing_modifiers": vars(seeded_modifiers(dice)),
    }
    chosen = {key: values for key, values in overrides.items() if dice.random() < 0.4}
    return Variant(name=name, modifiers=dice.sample(NAMES, dice.randint(0, 2)), overrides=chosen)


def seeded_characters(dice):
    """Runs with no calls yet: plain presets, and shaped ones as themselves and as each variant."""
    plain = [
        *shipped_presets().values(),
        preset(safe_height=0, deadly_height=0),
        preset(safe_height=9, deadly_height=3, steps=True, first_step=1, second_step=0),
        preset(safe_height=0.00001, deadly_height=1_000_000, minimum_landing_speed=0.00002),  # written as 1e-05
        preset(safe_height=123456.789, deadly_height=123457.1),  # finer than a 32-bit float
        *(preset(**seeded_rule(dice)) for _ in range(10)),
    ]
    shaped = [
        ruled(
            seeded_curve(dice) if dice.random() < 0.8 else None,
            seeded_modifiers(dice),
            [seeded_variant(dice, name) for name in ("Scout", "Schwerer Späher")],
            full=dice.choice([100, 5, 20, 333.3]),
            **seeded_rule(dice),
        )
        for _ in range(40)
    ]
    for document in plain + shaped:
        for variant in (None, *document.variant_names):
            full = as_played(document, variant).full_health
            yield Run(document, [], variant, full * dice.choice([1, 0.6, 0.01]), full)


def near(dice, *thresholds):
    """Anywhere, or else on a threshold, or just inside or outside its tolerance."""
    if dice.random() < 0.5:
        return dice.uniform(0, 1.3 * max(thresholds) + 10)
    return max(0.0, dice.choice(thresholds) + dice.choice([0, 0.99, -0.99, 1.01, -1.01]) * TOLERANCE)


def some(dice, names):
    return tuple(dice.choices(names, k=dice.choice([0, 0, 1, 1, 3]))) if names else ()


def test_over_ten_thousand_seeded_landings_cost_the_same(engine):
    dice = random.Random(1)
    runs = list(seeded_characters(dice))
    for run in runs:
        played = as_played(run.preset, run.variant)
        rule, places = played.fall_damage, [point.at for point in getattr(played.damage_curve, "points", ())]
        for _ in range(90):
            height = near(dice, rule.safe_height, rule.deadly_height, *places)
            speed = near(dice, rule.minimum_landing_speed, *places)
            run.calls.append(("land", height, speed, dice.choice([0] * 18 + [1, 2]), some(dice, played.modifier_names)))
    landings = check_against_python(runs, engine.play(runs))
    assert len(landings) > 13_000
    assert sum(landing.clause is Clause.CURVE for landing in landings) > 4000
    assert {landing.clause for landing in landings} == set(Clause)


def test_any_order_of_calls_gives_the_same_landings(engine):
    dice = random.Random(2)
    runs = list(seeded_characters(dice))[::3]
    for run in runs:
        y, names = 0.0, as_played(run.preset, run.variant).modifier_names
        for _ in range(200):
            y += dice.choice([0, -0.99 * TOLERANCE, -1.01 * TOLERANCE, dice.uniform(-15, 10), dice.uniform(-15, 10)])
            speed = dice.choice([0.0, dice.uniform(-40, 10), dice.uniform(-40, 10)])
            floor = dice.choice([(), (dice.uniform(-5, 5), dice.uniform(-9, 9))])
            surface = dice.choice([0] * 10 + [1, 2])
            others = [("reset", y), ("so far",), ("forgive",), ("glide", int(dice.random() < 0.2))]
            others += [("shift", dice.uniform(-9, 9)), ("save and load",)]
            others += [("set", name, dice.randint(0, 1)) for name in some(dice, names)]
            others += [("next", name) for name in some(dice, names)]
            update = ("update", y, speed, int(dice.random() < 0.3), surface, some(dice, names), *floor)
            run.calls.append(dice.choice(others) if dice.random() < 0.2 else update)
    assert {landing.clause for landing in check_against_python(runs, engine.play(runs))} == set(Clause)


def test_each_variant_has_its_own_air_jump_ends_fall_and_wall_moves(engine):
    dice, runs = random.Random(3), []
    for ends_fall in (True, False):
        other = {"air_move": {"air_jump_ends_fall": not ends_fall}}
        overrides = {
            "Same": {},
            "Other": other,
            "Ninja": {"air_move": {"air_jump_ends_fall": False}, "wall_jump": {"push": 5}},
        }
        variants = [Variant(name=name, overrides=each) for name, each in overrides.items()]
        document = preset(air={"air_jump_ends_fall": ends_fall}, extra={"variants": variants})
        runs += [Run(document, [], name) for name in (None, *overrides)]
    calls, y = [], 0.0
    for _ in range(600):
        y += dice.uniform(-6, 4)
        floor = dice.choice([(None, 0), (dice.uniform(-5, 5), dice.uniform(-9, 9))])
        speed = dice.choice([2.0, dice.uniform(-20, 10)])
        calls.append(("update", y, speed, int(dice.random() < 0.15), 0, (), *floor, dice.randint(0, 1)))
    runs = [run._replace(calls=calls) for run in runs]
    check_against_python(runs, engine.play(runs))
    assert len({tuple(landing.fall_height for landing in in_python(run) if landing) for run in runs}) == 3


def test_the_falls_that_games_got_wrong_cost_what_they_should(engine):
    runs = [Run(case.preset, case.calls) for case in CASES.values()]
    for (name, case), given in zip(CASES.items(), engine.play(runs), strict=True):
        assert [100 * answer.share for answer in given if answer] == approx(case.damage, abs=1e-6), name


def test_well_known_rules_give_their_right_values(engine):
    falls = [(rule.preset, right) for rule in GAME_RULES.values() for right in rule.right]
    runs = []
    for document, right in falls:
        full = as_played(document, right.variant).full_health
        speed = simulate_drop(document, right.height).landing_speed
        runs.append(Run(document, [("land", right.height, speed, 0, right.modifiers)], right.variant, full, full))
    for (document, right), run, (answer,) in zip(falls, runs, engine.play(runs), strict=True):
        left = 0 if right.damage == DEAD else run.health - right.damage
        assert answer.health_left == approx(left, abs=1e-7), (document, right)


def test_the_health_left_follows_the_games_own_max_health_and_resistance(engine):
    valheim, action, hearts = (GAME_RULES[name].preset for name in ("valheim", "action game", "hearts and tiles"))
    runs = [
        Run(valheim, [("land", 12, 15, 0)], health=60, max_health=60),
        Run(preset(), [("land", 12, 15, 0)], health=8, max_health=8),
        Run(action, [("land", 19.9, 20, 0)], multiplier=2),
        Run(action, [("land", 12, 20, 0)], health=0.5),
        Run(action, [("land", 20, 20, 0)], multiplier=0),
        Run(hearts, [("land", 10, 20, 0)], health=3, max_health=7),
    ]
    assert [answer.health_left for (answer,) in engine.play(runs)] == [10, 4, 1, 0.5, 0, 1]
