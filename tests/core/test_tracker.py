"""Measuring falls step by step. The exported trackers are held to these same cases in tests/engines."""

import json
import math
import random

import pytest
from pytest import approx

from engines.falls import CASES
from engines.replaying import Run, in_python
from falldamage import FallDamage, FallTracker, InputError, Preset, Surface
from falldamage.model.components import CharacterMotor
from support.game_rules import GAME_RULES

ACTION_GAME = GAME_RULES["action game"].preset


@pytest.mark.parametrize("name", CASES)
def test_the_falls_that_games_got_wrong_cost_what_they_should(name):
    landings = in_python(Run(CASES[name].preset, CASES[name].calls))
    assert [100 * landing.share for landing in landings if landing] == approx(CASES[name].damage, abs=1e-6)


def test_with_gravity_turned_over_the_ceiling_is_the_floor():
    tracker = FallTracker(FallDamage(minimum_landing_speed=10))
    tracker.update(9, 0, True)
    tracker.update(3, -10, False)
    tracker.up = -1
    assert tracker.update(9, 11, False) is None
    assert tracker.update(15, 0, True)[:3] == (12, 11, 0.5)
    with pytest.raises(InputError, match="1 or -1"):
        tracker.up = 0


@pytest.mark.parametrize(("limit", "heights"), [(46, [23]), (55, [2])])
def test_a_face_past_slope_limit_is_no_floor(limit, heights):
    tracker = FallTracker(Preset(character_motor=CharacterMotor(slope_limit=limit)))
    landings = [tracker.update(23, 0, True), tracker.update(22, -4, False)]
    landings += [tracker.update(y, -6, True, slope=55) for y in range(21, 0, -1)] + [tracker.update(0, 0, True)]
    assert [landing.fall_height for landing in landings if landing] == heights


def test_a_variant_brings_its_own_health_and_modifiers():
    tracker = FallTracker(ACTION_GAME, variant="Scout")
    tracker.update(15, 0, False)
    assert tracker.update(0, -17, True).share == approx(95 / 4 / 70)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda tracker: tracker.set_modifier("rol"),
        lambda tracker: tracker.modify_next_landing("rol"),
        lambda tracker: tracker.fall_so_far(modifiers="rol"),
        lambda tracker: tracker.update(0, 0, True, modifiers=["rol"]),
    ],
)
def test_an_unknown_modifier_is_refused_with_the_nearest(mistake):
    with pytest.raises(InputError, match='nearest is "Roll"'):
        mistake(FallTracker(ACTION_GAME))


def test_the_first_update_starts_the_fall_at_its_own_height():
    tracker = FallTracker(FallDamage())
    assert tracker.update(12, -40, False) is None
    assert tracker.update(0, 3, True)[:3] == (12, 40, 0.5)
    assert tracker.update(0, 0, True) is None


def test_reset_forgets_the_last_speed():
    tracker = FallTracker(FallDamage(minimum_landing_speed=10))
    tracker.update(30, -40, False)
    tracker.reset(12)
    assert tracker.update(0, -1, True)[:3] == (12, 1, 0)


def test_walking_into_water_is_one_free_landing():
    tracker = FallTracker(FallDamage())
    tracker.update(0, 0, True)
    assert tracker.update(0, 0, True, Surface.WATER).share == 0
    assert tracker.update(-20, -2, False, Surface.WATER) is None
    assert tracker.update(-20, 0, True) is None


def test_a_position_that_is_no_number_is_refused():
    with pytest.raises(InputError, match="y must be a finite number"):
        FallTracker(FallDamage()).update(math.nan, 0, True)


def test_saving_and_shifting_at_any_moment_change_no_landing():
    dice = random.Random(3)
    plain, disturbed, origin, y, landings = FallTracker(ACTION_GAME), FallTracker(ACTION_GAME), 0, 0, 0
    for _ in range(1500):
        call = dice.choice(
            [
                lambda tracker: tracker.forgive_next_landing(),
                lambda tracker: tracker.modify_next_landing("Roll"),
                lambda tracker: tracker.set_modifier("Boots", not tracker.gliding),
                lambda tracker: setattr(tracker, "gliding", not tracker.gliding),
                lambda tracker: setattr(tracker, "up", -tracker.up),
                *[lambda _: None] * 20,
            ]
        )
        call(plain)
        call(disturbed)
        saved, offset = json.loads(json.dumps(disturbed.save_fall())), dice.randint(-500, 500)
        disturbed = FallTracker(ACTION_GAME)
        disturbed.restore_fall(saved)
        disturbed.shift_origin(offset)
        origin, y = origin + offset, y + dice.randint(-9, 9)
        step = (dice.randint(-30, 30), dice.random() < 0.3, dice.choice([Surface.GROUND] * 9 + [Surface.WATER]))
        lift = dice.choice([None, dice.randint(-5, 5)])
        landing = plain.update(y, *step, floor_y=lift)
        assert disturbed.update(y + origin, *step, floor_y=None if lift is None else lift + origin) == landing
        landings += landing is not None
    assert landings > 200


def test_a_saved_fall_outlives_a_modifier_that_has_left_the_rule():
    old, new = FallTracker(ACTION_GAME), FallTracker(FallDamage())
    old.set_modifier("Boots")
    old.update(12, 0, False)
    new.restore_fall(old.save_fall())
    assert new.update(0, -15, True).share == 0.5


@pytest.mark.parametrize(
    ("damage", "cause"),
    [(lambda _: {}, '"up" is missing'), (lambda saved: saved | {"peak": "high"}, '"peak"'), (str, "no dictionary")],
)
def test_what_is_no_saved_fall_is_refused_and_the_fall_goes_on(damage, cause):
    tracker = FallTracker(FallDamage())
    tracker.update(12, 0, False)
    with pytest.raises(InputError, match=cause):
        tracker.restore_fall(damage(tracker.save_fall()))
    assert tracker.update(0, -15, True).share == 0.5
