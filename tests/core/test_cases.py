"""Falls that shipped games got wrong. Unless stated: Safe 4, Deadly 20, 100 health, gravity 9.81."""

import json

import pytest
from pytest import approx

from falldamage import (
    FallDamage,
    FallTracker,
    HealthState,
    Outcome,
    Surface,
    find_problems,
    load_preset,
    save_preset,
    simulate_drop,
)
from falldamage.model.drops import Drop
from falldamage.simulation.drop import play_drop
from support import preset


def fall(tracker, start, floor=0.0, hertz=60, speed=0.0, surface=Surface.GROUND, stop=None):
    """Step a body as an engine does, zeroing its speed on contact. Returns the landing, or None at `stop`."""
    y = start
    while True:
        speed -= 9.81 / hertz
        y += speed / hertz
        if y <= floor:
            return tracker.update(floor, 0.0, surface is not Surface.WATER, surface)
        assert tracker.update(y, speed, False) is None
        if stop is not None and y <= stop:
            return None


def standing_at(y, **rule):
    tracker = FallTracker(FallDamage(**rule))
    assert tracker.update(y, 0.0, True) is None
    return tracker


def ids(document):
    return [problem.id for problem in find_problems(document)]


@pytest.mark.parametrize("hertz", [30, 50, 60, 144])
def test_damage_does_not_depend_on_the_tick_rate(hertz):
    assert fall(standing_at(12), 12, hertz=hertz).share == approx(0.5)


def test_an_air_jump_saves():
    result = simulate_drop(preset(air={"air_jumps": 1}), 30, air_jump_at=2)
    assert (result.fall_height, result.damage) == (approx(3.2), 0)
    tracker = standing_at(30)
    fall(tracker, 30, hertz=1000, stop=2)
    landing = fall(tracker, 2, hertz=1000, speed=(2 * 9.81 * 1.2) ** 0.5)
    assert (landing.fall_height, landing.share) == (approx(3.2, abs=0.01), 0)


def test_an_ordinary_jump_that_hurts_is_warned_about():
    bouncy = preset(air={"jump_height": 2.5, "air_jumps": 1})
    assert simulate_drop(bouncy, 0, jump=True, air_jump_at=2.5).damage == approx(6.25)
    assert ids(bouncy) == ["jump-hurts"]


def test_stairs_do_not_add_up_to_one_fall():
    tracker = standing_at(25)
    landings = [fall(tracker, step * 0.25, (step - 1) * 0.25) for step in range(100, 0, -1)]
    assert [landing.share for landing in landings] == [0] * 100


def test_shallow_water_is_not_missed():
    assert simulate_drop(preset(), 50, surface="water", water_depth=0.1).damage == 0
    tracker = standing_at(50)
    assert fall(tracker, 50, surface=Surface.WATER).share == 0
    assert tracker.update(-0.1, -30, True, Surface.WATER) is None


def test_a_ladder_forgets_the_old_height():
    tracker = standing_at(30)
    for y in range(30, 5, -1):
        tracker.reset(y)
        tracker.update(y, -1, False)
    assert fall(tracker, 6).share == approx(0.125)


def test_a_teleport_is_not_a_fall():
    tracker = standing_at(30)
    tracker.reset(0)
    assert tracker.update(0, 0, True) is None
    tracker.reset(12)
    assert fall(tracker, 12).share == approx(0.5)


def test_a_lift_ride_is_not_a_fall():
    tracker = standing_at(31)
    assert not any(tracker.update(y, -3, True) for y in range(31, 0, -1))
    assert fall(tracker, 1).share == 0


@pytest.mark.parametrize(("speed", "damage"), [(0, 12.5), (5, 0)])
def test_low_gravity_is_gentle_only_through_minimum_landing_speed(speed, damage):
    assert simulate_drop(preset(air={"gravity": 1.62}, minimum_landing_speed=speed), 6).damage == approx(damage)


def test_a_long_fall_at_terminal_speed_counts_in_full():
    assert simulate_drop(preset(air={"terminal_speed": 10}), 25).outcome is Outcome.DEAD
    floaty = preset(air={"terminal_speed": 10}, minimum_landing_speed=12)
    assert simulate_drop(floaty, 25).damage == 0
    assert ids(floaty) == ["speed-unreachable"]


def test_speed_is_read_before_the_engine_zeroes_it():
    assert fall(standing_at(12, minimum_landing_speed=10), 12).share == approx(0.5)


def test_a_speed_equal_to_the_threshold_hurts():
    assert simulate_drop(preset(air={"gravity": 8}, minimum_landing_speed=12), 9).damage == approx(31.25)


def test_rounding_does_not_move_a_threshold():
    assert 8.3 - 4.3 > 4
    assert fall(standing_at(8.3, steps=True), 8.3, 4.3).share == 0


def test_nobody_is_alive_at_a_displayed_zero():
    state, tracker = HealthState(preset().health), standing_at(0)
    for _ in range(10):
        assert state.alive
        tracker.reset(5.6)
        state.land(fall(tracker, 5.6))
    assert not state.alive
    assert play_drop(preset(), Drop(height=19.999)).headline == "Hurts: 99.99 damage, 0.01 left"


def test_a_decimal_comma_is_a_decimal_point(tmp_path):
    path = tmp_path / "comma.json"
    path.write_text('{"fallDamage": {"safeHeight": "4,5"}, "health": {}, "airMove": {}}')
    save_preset(load_preset(path), path)
    assert json.loads(path.read_text())["fallDamage"]["safeHeight"] == 4.5
    assert simulate_drop(load_preset(path), 12).damage == approx(48.39, abs=0.005)
