"""A way or a fall, laid out in time for the figure to play."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from falldamage.levels.level import Floats
from falldamage.levels.ways.ledge_wording import PricedFall
from falldamage_editor.state.level.shown_fall import ShownFall

if TYPE_CHECKING:
    from falldamage.levels.ways.way import Way

_AIRBORNE = ("drop", "jump", "launch")
_WALKING_SPEED = 7  # metres a second
_MOST_WALKING_SECONDS = 15  # a long way is walked faster, while its falls keep their pace
_PAUSE_SECONDS = 0.6  # after a landing that hurts and at the end


class WalkMoment(NamedTuple):
    feet: Floats
    airborne: bool
    health: float
    """A share of full health, like `lost`."""
    lost: float
    """What the landing took, while the figure is still recovering from it."""
    seconds: float


class _Leg(NamedTuple):
    points: Floats
    seconds: float
    airborne: bool
    health: float
    lost: float = 0


class Walk:
    def __init__(self, legs: list[_Leg]) -> None:
        self._legs = legs
        self._ends = np.cumsum([leg.seconds for leg in legs])
        self.duration = float(self._ends[-1])

    @classmethod
    def along(cls, way: Way, full_health: float) -> Self:
        walked = sum(move.length for move in way.moves if move.kind not in _AIRBORNE)
        speed, health, legs = max(_WALKING_SPEED, walked / _MOST_WALKING_SECONDS), 1.0, []
        for move in way.moves:
            airborne = move.kind in _AIRBORNE
            seconds = _seconds_in_air(move.length) if airborne else max(move.length / speed, 0.01)
            legs.append(_Leg(move.points, seconds, airborne, health))
            health = move.health / full_health
            if move.damage:
                legs.append(_Leg(move.points[-1:], _PAUSE_SECONDS, False, health, move.damage / full_health))
        return cls([*legs, _Leg(way.moves[-1].points[-1:], _PAUSE_SECONDS, False, health)])

    @classmethod
    def off(cls, priced: PricedFall) -> Self:
        arc, outward, _ = ShownFall.off(priced)
        run_up, lost = np.array([arc[0] - outward * 0.6, arc[0]]), min(priced.damage / priced.level.full_health, 1)
        fall = _Leg(arc, _seconds_in_air(float(np.ptp(arc[:, -1]))), True, 1)
        return cls([_Leg(run_up, 0.4, False, 1), fall, _Leg(arc[-1:], 2 * _PAUSE_SECONDS, False, 1 - lost, lost)])

    def at(self, seconds: float) -> WalkMoment:
        index = min(int(np.searchsorted(self._ends, seconds)), len(self._legs) - 1)
        leg = self._legs[index]
        share = min(max(1 - (float(self._ends[index]) - seconds) / leg.seconds, 0), 1)
        if leg.airborne:
            share *= (1 + share) / 2  # a fall gathers speed
        covered = np.r_[0, np.cumsum(np.linalg.norm(np.diff(leg.points, axis=0), axis=1))]
        feet = np.array([np.interp(share * covered[-1], covered, axis) for axis in leg.points.T])
        return WalkMoment(feet, leg.airborne, leg.health, leg.lost, seconds)


def _seconds_in_air(metres: float) -> float:
    return 0.1 + math.sqrt(metres) / 4
