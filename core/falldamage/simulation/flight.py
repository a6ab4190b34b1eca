"""Flight in closed form, so that no result depends on a frame rate."""

import math
from typing import NamedTuple

from falldamage.model.components import AirMove


def fall_speed(air: AirMove, distance: float) -> float:
    """The downward speed after falling `distance` from rest."""
    return min(math.sqrt(2 * air.gravity * distance), air.terminal_speed or math.inf)


def distance_for_speed(air: AirMove, speed: float) -> float:
    """The shortest fall that reaches `speed`; infinite above Terminal Speed."""
    return math.inf if speed > (air.terminal_speed or math.inf) else max(speed, 0) ** 2 / (2 * air.gravity)


def fall_time(air: AirMove, distance: float) -> float:
    cap = air.terminal_speed
    if cap is None or 2 * air.gravity * distance <= cap * cap:
        return math.sqrt(2 * distance / air.gravity)
    return distance / cap + cap / (2 * air.gravity)


def rise_time(air: AirMove, rise: float) -> float:
    """Terminal Speed caps only the way down, or a jump could miss its Jump Height."""
    return math.sqrt(2 * rise / air.gravity)


class Arc(NamedTuple):
    """From height `start`, up by `rise`, then down to height `end`."""

    air: AirMove
    start: float
    rise: float
    end: float

    @property
    def peak(self) -> float:
        return self.start + self.rise

    @property
    def distance(self) -> float:
        return max(0.0, self.peak - self.end)

    @property
    def duration(self) -> float:
        return rise_time(self.air, self.rise) + fall_time(self.air, self.distance)

    def height_at(self, time: float) -> float:
        since_peak = time - rise_time(self.air, self.rise)
        gravity, cap = self.air.gravity, self.air.terminal_speed
        if cap is not None and since_peak > cap / gravity:
            fallen = cap * since_peak - cap * cap / (2 * gravity)
        else:
            fallen = gravity * since_peak**2 / 2
        return self.peak - (fallen if since_peak < 0 else min(fallen, self.distance))


def height_along(arcs: tuple[Arc, ...], time: float) -> float:
    for arc in arcs[:-1]:
        if time < arc.duration:
            return arc.height_at(time)
        time -= arc.duration
    return arcs[-1].height_at(time)
