"""Flight in closed form, so that no result depends on a frame rate. Drops, routes and the sweep fly by it."""

import math
from typing import NamedTuple, Self

from falldamage.model.components import AirMove
from falldamage.rule.maths import FLOATS, Maths, Values


class Jump(NamedTuple):
    """The way up: how far the feet rise, and the seconds until the peak."""

    rise: float
    seconds: float


class Flight(NamedTuple):
    """How a character moves through the air. A method that takes `maths` also works on arrays."""

    rise_gravity: float
    fall_gravity: float
    terminal_speed: float
    """Infinite where there is no limit. It caps only the way down, or a jump could miss its Jump Height."""
    jump_height: float
    air_jumps: int

    @classmethod
    def of(cls, air: AirMove) -> Self:
        fall_gravity = air.gravity * air.fall_gravity_scale
        return cls(air.gravity, fall_gravity, air.terminal_speed or math.inf, air.jump_height, air.air_jumps)

    def rise_time(self, rise: float) -> float:
        return math.sqrt(2 * rise / self.rise_gravity)

    def jump(self, air_jumps: int = 0) -> Jump:
        """A jump from the ground, and then `air_jumps` more, each at the peak of the one before."""
        jumps = 1 + air_jumps
        return Jump(self.jump_height * jumps, self.rise_time(self.jump_height) * jumps)

    @property
    def highest_jump(self) -> Jump:
        """With every air jump."""
        return self.jump(self.air_jumps)

    def fall_speed(self, distance: Values, maths: Maths = FLOATS) -> Values:
        """The downward speed after falling `distance` from rest."""
        return maths.minimum(maths.sqrt(2 * self.fall_gravity * distance), self.terminal_speed)

    def distance_for_speed(self, speed: float) -> float:
        """The shortest fall that reaches `speed`; infinite above Terminal Speed."""
        return math.inf if speed > self.terminal_speed else max(speed, 0) ** 2 / (2 * self.fall_gravity)

    def fall_time(self, distance: Values, maths: Maths = FLOATS) -> Values:
        """The seconds that a fall of `distance` from rest takes."""
        speeding_up = maths.minimum(distance, self.terminal_speed**2 / (2 * self.fall_gravity))
        return maths.sqrt(2 * speeding_up / self.fall_gravity) + (distance - speeding_up) / self.terminal_speed

    def below_peak(self, since_peak: Values, maths: Maths = FLOATS) -> Values:
        """How far under its peak the body is. `since_peak` is in seconds, and negative on the way up."""
        gravity = maths.where(since_peak < 0, self.rise_gravity, self.fall_gravity)
        speeding_up = maths.minimum(since_peak, self.terminal_speed / self.fall_gravity)
        return gravity * speeding_up * (since_peak - speeding_up / 2)


class Arc(NamedTuple):
    """From height `start`, up by `rise`, then down to height `end`."""

    flight: Flight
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
        return float(self.flight.rise_time(self.rise) + self.flight.fall_time(self.distance))

    @property
    def end_speed(self) -> float:
        return float(self.flight.fall_speed(self.distance))

    def height_at(self, time: float) -> float:
        since_peak = time - self.flight.rise_time(self.rise)
        below: float = self.flight.below_peak(since_peak)
        return self.peak - (below if since_peak < 0 else min(below, self.distance))


class Sink(NamedTuple):
    """From height `start` down to height `end`, for a body that is already going down at `speed`."""

    flight: Flight
    start: float
    speed: float
    """Anything above Terminal Speed is lost at once."""
    end: float

    @property
    def peak(self) -> float:
        return self.start

    @property
    def duration(self) -> float:
        return self._from_rest.duration - self._skipped

    @property
    def end_speed(self) -> float:
        return self._from_rest.end_speed

    def height_at(self, time: float) -> float:
        return self._from_rest.height_at(time + self._skipped)

    @property
    def _from_rest(self) -> Arc:
        """The fall from higher up, of which this is the last part."""
        above = self.flight.distance_for_speed(min(self.speed, self.flight.terminal_speed))
        return Arc(self.flight, self.start + above, 0.0, self.end)

    @property
    def _skipped(self) -> float:
        return self._from_rest._replace(end=self.start).duration


def height_along(arcs: tuple[Arc | Sink, ...], time: float) -> float:
    for arc in arcs[:-1]:
        if time < arc.duration:
            return arc.height_at(time)
        time -= arc.duration
    return arcs[-1].height_at(time)
