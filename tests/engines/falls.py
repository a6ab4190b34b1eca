"""Falls that shipped games got wrong, as calls to a tracker, with what they cost out of 100 health."""

import math
from typing import NamedTuple

from support import preset
from support.game_rules import modifiers

GROUND, WATER, SOFT = range(3)
ROLL = ("Roll",)


class Case(NamedTuple):
    calls: list
    damage: list
    """One entry for each landing."""
    rule: dict = {}  # noqa: RUF012 - never changed
    air_jump_ends_fall: bool = True
    moves: dict = {}  # noqa: RUF012

    @property
    def preset(self):
        extra = {"landing_modifiers": modifiers(Roll={"damage_factor": 0.5})} if "Roll" in str(self.calls) else {}
        return preset(air={"air_jump_ends_fall": self.air_jump_ends_fall}, extra=extra | self.moves, **self.rule)


def stand(y, surface=GROUND):
    return [("update", y, 0.0, 1, surface)]


def air(start, end, rise=0.0, rate=60, gravity=9.81, terminal=math.inf):
    """The updates of a flight, up to the last one above `end`. One of them is at the very top."""
    calls, y = [], start + rise
    for tick in range(int(math.sqrt(2 * rise / gravity) * rate), 0, -1):
        calls.append(("update", y - gravity * (tick / rate) ** 2 / 2, gravity * tick / rate, 0, GROUND))
    speed = 0.0
    while y > end:
        calls.append(("update", y, -speed, 0, GROUND))
        faster = min(speed + gravity / rate, terminal)
        y, speed = y - (speed + faster) / 2 / rate, faster
    return calls


def fall(start, end=0.0, **flight):
    return stand(start) + air(start, end, **flight) + stand(end)


def _stairs():
    return [call for step in range(100, 0, -1) for call in fall(step / 4, (step - 1) / 4)]


def _ladder():
    return [call for y in range(30, 5, -1) for call in (("reset", y), ("update", y, -2.0, 0, GROUND))]


def _in_lift(calls, speed=-8.0, rate=60):
    """The same updates as the world sees them, inside a lift that moves."""
    lifts = (speed * tick / rate for tick in range(len(calls)))
    return [
        (name, y + lift, own + speed, grounded, surface, (), lift, speed)
        for (name, y, own, grounded, surface), lift in zip(calls, lifts, strict=True)
    ]


def _throw(height):
    return air(0, 0, rise=height) + stand(0)


def _by_a_wall(calls):
    return [(*call, (), None, 0, 1) for call in calls]


def _off(calls, damage, **moves):
    return Case(calls, damage, air_jump_ends_fall=False, moves=moves)


_TO_2_M, _RISE_TO_3_M = stand(12) + air(12, 2), air(2, 0, rise=1)
_CLIMB_TO_3_M = [("update", y / 10, 2.0, 0, GROUND) for y in range(21, 31)]
_AIR_JUMP_ENDS_NOTHING = {
    "an air jump": _off(_TO_2_M + _RISE_TO_3_M + stand(0), [50]),
    "an air jump over the ledge": _off(stand(10) + air(10, 9) + air(9, 0, rise=3) + stand(0), [50]),
    "a jump after a landing": _off(fall(12) + _throw(1.2), [50, 0]),
    "an air jump in a lift": _off(_in_lift(_TO_2_M + _RISE_TO_3_M + stand(0)), [50]),
    "a saved air jump": _off([*_TO_2_M, *_RISE_TO_3_M[:9], ("save and load",), *_RISE_TO_3_M[9:], *stand(0)], [50]),
    "an air jump by a wall": _off(_by_a_wall(_TO_2_M + _RISE_TO_3_M) + stand(0), [50]),
    "a mantle only from standing": _off(_by_a_wall(_TO_2_M + _RISE_TO_3_M) + stand(0), [50], mantle={"in_air": False}),
    "a wall jump": _off(_TO_2_M + _by_a_wall(_RISE_TO_3_M[:1]) + _RISE_TO_3_M[1:] + stand(0), [0], wall_jump={}),
    "an air jump that passes a wall": _off(
        _TO_2_M + _RISE_TO_3_M[:1] + _by_a_wall(_RISE_TO_3_M[1:]) + stand(0), [50], wall_jump={}
    ),
    "a climb": _off(_TO_2_M + _by_a_wall(_CLIMB_TO_3_M) + air(3, 0) + stand(0), [0], wall_climb={}),
    "a mantle": _off(_TO_2_M + _by_a_wall(_CLIMB_TO_3_M) + stand(3), [0], mantle={}),
    "a dash that says so": _off([*_TO_2_M, ("reset", 2), *air(2, 0, rise=4), *stand(0)], [12.5]),
    "a glide": _off([*stand(40), ("glide", 1), *air(40, 1), *stand(0)], [0]),
}

CASES = {
    **{f"with Air Jump Ends Fall off, {name}": case for name, case in _AIR_JUMP_ENDS_NOTHING.items()},
    **{f"12 m at {rate} Hz": Case(fall(12, rate=rate), [50]) for rate in (30, 50, 60, 144)},
    "an air jump saves": Case(stand(30) + air(30, 2) + air(2, 0, rise=1.2) + stand(0), [0]),
    "a double jump hurts": Case(stand(0) + air(0, 2.49, rise=2.5) + air(2.5, 0, rise=2.5) + stand(0), [6.25]),
    "stairs do not add up": Case(_stairs(), [0] * 100),
    "shallow water": Case(stand(50) + air(50, 0.1) + stand(0, WATER) * 3, [0]),
    "sinking is one landing": Case(air(50, 0) + [("update", -y, -5.0, 0, WATER) for y in range(30)] + stand(-30), [0]),
    "a soft floor": Case(air(50, 0) + stand(0, SOFT), [0]),
    "a ladder": Case(stand(30) + _ladder() + air(6, 0) + stand(0), [12.5]),
    "a teleport down": Case([*stand(30), ("reset", 0), *stand(0)], []),
    "a teleport up": Case([*stand(0), ("reset", 12), *air(12, 0), *stand(0)], [50]),
    "a server's correction": Case([*air(25, 3), ("update", 4, -21.0, 0, GROUND), *stand(0)], [100]),
    "the origin shifts down": Case([*air(12, 3), ("shift", -500), *stand(-500)], [50]),
    "the origin shifts up": Case([*air(12, 3), ("shift", 500), ("update", 502, -14.0, 0, GROUND), *stand(500)], [50]),
    "a saved game": Case([*air(12, 3), ("save and load",), *stand(0)], [50], {"minimum_landing_speed": 10}),
    "a saved roll": Case([("next", "Roll"), *air(12, 3), ("save and load",), *stand(0), *fall(12)], [25, 50]),
    "a game saved before its first step": Case([("save and load",), *stand(-30), *fall(-30, -42)], [50]),
    "a reset forgets the speed": Case([*air(90, 12), ("reset", 12), *stand(0)], [0], {"minimum_landing_speed": 5}),
    "a lift": Case([("update", y, -3.0, 1, GROUND) for y in range(31, 1, -1)] + fall(1), [0]),
    "low gravity": Case(fall(6, gravity=1.62), [12.5]),
    "low gravity and a least speed": Case(fall(6, gravity=1.62), [0], {"minimum_landing_speed": 5}),
    "terminal speed": Case(fall(25, terminal=10), [100]),
    "terminal speed below the least": Case(fall(25, terminal=10), [0], {"minimum_landing_speed": 12}),
    "the engine zeroed the speed": Case(fall(12), [50], {"minimum_landing_speed": 10}),
    "the engine reversed the speed": Case(
        [*air(12, 0), ("update", 0, 8.0, 1, GROUND)], [50], {"minimum_landing_speed": 10}
    ),
    "exactly the least speed": Case(
        [*air(9, 0, gravity=8), ("update", 0, -12.0, 1, GROUND)], [31.25], {"minimum_landing_speed": 12}
    ),
    "8.3 over 4.3": Case(fall(8.3, 4.3), [0], {"steps": True}),
    "8.3 over 4.3 as 32-bit floats": Case(fall(8.300000190734863, 4.299999713897705), [0], {"steps": True}),
    "ten falls of 5.6 m": Case(fall(5.6) * 10, [10] * 10),
    "just short of deadly": Case(fall(19.999), [99.99375]),
    "a fraction under a decimal comma": Case(fall(12), [100 * 7.5 / 15.5], {"safe_height": 4.5}),
    "a hop in a lift going down": Case(
        _in_lift(stand(0) + _throw(1.2)), [1.2], {"safe_height": 0, "deadly_height": 100}
    ),
    "a hop in a lift is slow": Case(
        _in_lift(stand(0) + _throw(1.2)), [0], {"safe_height": 0, "minimum_landing_speed": 5}
    ),
    "12 m in a lift going up": Case(_in_lift(fall(12), speed=20.0), [50]),
    "off a lift onto the ground": Case([*_in_lift(stand(12)), *air(12, 0), *stand(0)], [50]),
    "a glide that ends 5 m up": Case(
        [*stand(40), ("glide", 1), *air(40, 5), ("update", 5, -2.0, 0, GROUND), ("glide", 0), *air(5, 0), *stand(0)],
        [6.25],
    ),
    "a forgiven throw, once": Case([*stand(0), ("forgive",), *_throw(15), *_throw(15)], [0, 68.75]),
    "a pad that forgives as it is hit": Case([*air(2, 0), ("forgive",), *stand(0), *_throw(15) * 2], [0, 0, 68.75]),
    "forgiving at the last moment": Case([*air(30, 0), ("forgive",), *stand(0) * 2, *_throw(15)], [0, 68.75]),
    "a flicker uses nothing up": Case(
        [*stand(12), ("next", "Roll"), ("update", 12, 0.0, 0, GROUND), *fall(12)], [0, 25]
    ),
    "the fall so far": Case(
        [*stand(30), ("so far",), *air(30, 18), ("update", 18, -15.0, 0, GROUND), ("so far",), *stand(14)], [0, 50, 75]
    ),
    "asking uses nothing up": Case([*air(12, 11), ("next", "Roll"), ("so far",), *stand(0)], [0, 25]),
    "a roll, once": Case([("next", "Roll"), *fall(12) * 2], [25, 50]),
    "a modifier for good": Case([("set", "Roll", 1), *fall(12) * 2, ("set", "Roll", 0), *fall(12)], [25, 25, 50]),
    "a modifier counts once": Case(
        [("set", "Roll", 1), ("next", "Roll"), *air(12, 0), ("update", 0, 0.0, 1, GROUND, ROLL * 2)], [25]
    ),
}
