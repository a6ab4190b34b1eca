"""How each body of a sweep moves within its column, and where it could get to there. Heights are ticks."""

from typing import NamedTuple, cast

import numpy as np

from falldamage.levels.arrays import Ints, Mask, expand, pick
from falldamage.levels.level import Floats
from falldamage.levels.moves.stretches import (
    AT_ONCE,
    MAX_RANGE,
    NO_HEIGHT,
    SLACK_TICKS,
    SPARE,
    Lookout,
    Obstacles,
    Reached,
    Stretches,
)
from falldamage.levels.terrain.heightfield import SKY, TICKS_PER_METRE
from falldamage.levels.terrain.terrain import Terrain
from falldamage.simulation.flight import Flight

_SLOWEST = 1e-3  # metres a second
_JUST_ABOVE = TICKS_PER_METRE // 10
"""The last moment of a stretch is this far above the ground."""


class Bodies(NamedTuple):
    """The bodies that are still in the air. Heights are ticks."""

    stretch: Ints
    x: Floats
    y: Floats
    column: Ints
    feet: Ints
    peak: Floats
    since_peak: Floats
    """Seconds, and negative on the way up."""
    flown: Floats
    ground: Ints
    """Where a fall from here would end."""
    ceiling: Ints
    hazard: Ints
    """As in GroundBelow."""
    landing: Ints
    """A number that changes wherever a fall would end on something else. It is 0 where on nothing of use."""
    columns_over_it: Ints
    is_tight: Mask
    passing: Ints


class Airborne:
    """Knows the stretches. The sweep adds what the bodies meet from one column to the next."""

    def __init__(self, terrain: Terrain, flight: Flight, stretches: Stretches, lookout: Lookout | None) -> None:
        self._terrain, self._flight, self._stretches, self._lookout = terrain, flight, stretches, lookout
        self._east, self._north = stretches.heading.T.copy()
        self._range = np.minimum(stretches.range, MAX_RANGE) * stretches.heading.any(axis=1)
        self._lowest = np.maximum(stretches.lowest, lookout.lowest if lookout else terrain.bottom - TICKS_PER_METRE)
        self._any_turn, self._any_clear = stretches.turn_after.any(), (stretches.clears > NO_HEIGHT).any()
        self._any_burst, self._any_upright = stretches.burst.any(), stretches.upright.any()
        self._rise = np.rint(np.minimum(stretches.rise * TICKS_PER_METRE, SKY / 4)).astype(np.int32)
        # A level dash is given the slack too, so that it has a rise to happen in.
        self._full_rise = self._rise + SLACK_TICKS * ((self._rise > 0) | (stretches.burst > 0))
        self._speed = np.maximum(stretches.speed, _SLOWEST)
        bursting = stretches.burst / self._rise_time(np.maximum(self._full_rise, 1))
        self._rising_speed = np.where(stretches.burst > 0, bursting, self._speed)
        # Ground higher than this is only just cleared.
        spare = SPARE * np.maximum(stretches.climbed + self._rise, 0)
        is_thrown = (self._rise > 0) & (stretches.speed < AT_ONCE)  # one that is pulled up rises just as far as it must
        self._comfortable = np.where(is_thrown, stretches.feet + np.maximum(self._rise - spare, 0), SKY)
        self._depths = np.array(lookout.depths if lookout else (), dtype=np.int32)

    def _ceiling(self, stretch: Ints, roof: Ints) -> Ints:
        ceiling = self._terrain.ceiling.take(roof)
        return ceiling - self._stretches.upright.take(stretch) if self._any_upright else ceiling

    def _rise_time(self, ticks: Floats | Ints) -> Floats:
        """The seconds that the last `ticks` of the way up take."""
        seconds: Floats = self._flight.rise_time(1 / TICKS_PER_METRE) * np.sqrt(np.maximum(ticks, 0))
        return seconds

    def _flight_of(self, stretch: Ints) -> Flight:
        """Its formulas work on a Terminal Speed for each body as they do on one."""
        return self._flight._replace(terminal_speed=cast(float, self._stretches.terminal_speed.take(stretch)))

    def _fall_time(self, stretch: Ints, ticks: Floats) -> Floats:
        seconds: Floats = self._flight_of(stretch).fall_time(np.maximum(ticks, 0) / TICKS_PER_METRE, np)
        return seconds

    def _heading(self, bodies: Bodies) -> tuple[Floats, Floats]:
        east, north = self._east.take(bodies.stretch), self._north.take(bodies.stretch)
        if not self._any_turn:
            return east, north
        sign = np.where(bodies.flown < self._stretches.turn_after.take(bodies.stretch), -1, 1)
        return east * sign, north * sign

    def _time_after(self, bodies: Bodies, stride: Floats | float) -> Floats:
        """Their `since_peak`, once they have gone that far across."""
        speed = self._speed.take(bodies.stretch)
        if not self._any_burst:
            return bodies.since_peak + stride / speed
        rising_speed = self._rising_speed.take(bodies.stretch)
        past_peak = bodies.since_peak * np.where(bodies.since_peak < 0, rising_speed, speed) + stride
        seconds: Floats = past_peak / np.where(past_peak < 0, rising_speed, speed)
        return seconds

    def _is_bursting(self, stretch: Ints, since_peak: Floats) -> Mask:
        return (since_peak < 0) & (self._stretches.burst.take(stretch) > 0)

    def _only_just_clears(self, moved: Bodies, ground_before: Ints) -> Mask:
        """Whether a slightly lower or slower flight would hit the ground of the column that each has got to."""
        is_tight: Mask = moved.ground > self._comfortable.take(moved.stretch)
        rows = np.flatnonzero((moved.since_peak > 0) & (moved.ground > ground_before))
        if not len(rows):
            return is_tight
        stretch, since = moved.stretch[rows], moved.since_peak[rows]
        delay = SPARE * (self._stretches.flown[stretch] + moved.flown[rows]) / self._speed[stretch]
        sunk = self._flight_of(stretch).below_peak(since + delay, np) * TICKS_PER_METRE
        is_tight[rows] |= moved.peak[rows] - sunk < moved.ground[rows]
        return is_tight

    @staticmethod
    def _rises_into_hazard(bodies: Bodies) -> Mask:
        return (bodies.since_peak < 0) & (np.minimum(bodies.peak, bodies.ceiling) >= bodies.hazard)

    def _reached(self, bodies: Bodies) -> Reached:
        """Where each body gets to if it stops in its column, and finishes its rise there."""
        rising, limit = bodies.since_peak < 0, np.minimum(bodies.ceiling, bodies.hazard)
        peak = np.where(rising, np.maximum(np.minimum(bodies.peak, limit), bodies.feet), bodies.peak).astype(np.int32)
        place, feet = np.column_stack([bodies.x, bodies.y]), np.where(rising, peak, bodies.feet)
        peak = np.minimum(peak, (self._stretches.feet + self._rise).take(bodies.stretch))  # less the slack
        is_killed = self._rises_into_hazard(bodies)
        passing = self._passed(bodies.column, bodies.feet, feet, bodies.passing)
        where = place, bodies.column, feet, peak, bodies.flown
        return Reached(bodies.stretch, *where, is_killed, bodies.is_tight, passing)

    def _passed(self, column: Ints, one: Ints, other: Ints, before: Ints) -> Ints:
        """With the gates and the keys between two heights of a column."""
        if self._lookout is None or self._lookout.passed is None:
            return before
        return self._lookout.passed(column, np.minimum(one, other), np.maximum(one, other), before)

    def _faces(self, bodies: Bodies, ahead: Ints) -> Obstacles:
        at = self._reached(bodies)
        at = at._replace(place=self._terrain.grid.inside(at.column, at.place))
        return pick(Obstacles(at, ahead, np.column_stack(self._heading(bodies))), ~at.is_killed)

    def _moments_due(self, moved: Bodies, goes_on: Mask) -> Ints:
        """How many moments each body has had by now. One that goes no further has the rest in its last column."""
        due = np.searchsorted(self._depths, moved.peak - moved.feet, side="right") * (moved.since_peak > 0)
        return np.where(goes_on, due, len(self._depths))

    def _moments(self, bodies: Bodies, had: Ints, due: Ints) -> Reached:
        row, nth = expand(had, due - had)
        moments = self._sunk(pick(bodies, row), self._depths[nth], _JUST_ABOVE)
        is_new = (np.diff(row, prepend=-1) > 0) | (np.diff(moments.feet, prepend=0) < 0)
        return pick(moments, is_new & ~moments.is_killed)

    def _sunk(self, bodies: Bodies, depth: Ints | float, above_ground: int) -> Reached:
        """Each body goes on within its column, until it is that many ticks under its peak or down on the ground."""
        terrain, grid, stretch, ends = self._terrain, self._terrain.grid, bodies.stretch, self._reached(bodies)
        peak = np.where(bodies.since_peak < 0, ends.feet, bodies.peak)
        ground = np.maximum(terrain.below(ends.column, ends.feet).stop, self._lowest[stretch] - 1) + above_ground
        feet = np.minimum(np.maximum(peak - depth, ground), ends.feet).astype(np.int32)
        to_peak = np.maximum(-bodies.since_peak - self._rise_time(bodies.peak - peak), 0)
        falling = self._fall_time(stretch, peak - feet) - np.maximum(bodies.since_peak, 0)
        across = to_peak * self._rising_speed[stretch] + falling * self._stretches.speed[stretch]
        across = np.clip(across, 0, self._range[stretch] - bodies.flown)
        heading = np.column_stack(self._heading(bodies))
        place, column = ends.place + heading * across[:, None], ends.column.copy()
        # In 3D the last part of a stride may lead into the next column, and a further stretch should not lose it.
        rows = np.flatnonzero(np.isfinite(depth) & (across < grid.stride(column, bodies.x, heading[:, 0])))
        ahead = grid.column_at(place[rows, 0], place[rows, 1])
        head = ends.feet[rows] + self._stretches.upright[stretch[rows]]
        column[rows] = np.where(terrain.is_clear(ahead, feet[rows], head), ahead, column[rows])
        place = grid.inside(column, place)
        flown = bodies.flown + np.hypot(*(place - ends.place).T)
        passing = self._passed(column, feet, ends.feet, ends.passing)
        return ends._replace(place=place, column=column, feet=feet, flown=flown, passing=passing)
