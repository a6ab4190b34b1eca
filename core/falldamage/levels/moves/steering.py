"""Flights in which the player steers: many bodies flown through the grid together, a column at a time.

The player can stop at any point of the arc and fall straight, so every floor under it is within reach. A wall or a
kill volume does not end the flight. The body keeps pushing, and goes on as soon as it is above or below it.

Air jumps carry furthest when they are evenly spaced. With n jumps, the height after t seconds is then n times that of
one jump after t / n, and so they are flown as one slow, high jump.
"""

from typing import NamedTuple

import numpy as np

from falldamage.levels.arrays import Ints, Mask, pick, stacked
from falldamage.levels.level import Floats
from falldamage.levels.moves.fixtures import Fixtures
from falldamage.levels.progress import Progress
from falldamage.levels.results import LandsOn
from falldamage.levels.terrain.heightfield import SKY, TICKS_PER_METRE, TOUCH
from falldamage.levels.terrain.terrain import Terrain
from falldamage.simulation.flight import Flight

MAX_RANGE = 200.0
"""Metres."""
SLACK = 2
"""Ticks that are added to a jump, so that it reaches a ledge of exactly its height."""
_WELL_INSIDE = 3
"""Beside the first column of a floor, which the body only just reaches, the one this far in is reported."""


class Flights(NamedTuple):
    """One row a body, as it leaves the floor. Heights are ticks."""

    place: Floats
    """East and north."""
    column: Ints
    feet: Ints
    heading: Floats
    """A unit vector (east, north)."""
    speed: Floats
    rise: Floats
    """Of one jump, in metres; 0 for a body that just runs off."""
    jumps: Ints
    """At least 1."""
    range: Floats
    """The metres after which the flight is of no more interest."""
    lowest: Ints
    """Likewise, the height."""


class Passes(NamedTuple):
    """One row for each place where a body may stop and fall straight. Heights are ticks."""

    body: Ints
    place: Floats
    column: Ints
    feet: Ints
    """The highest that they can be there."""
    peak: Ints
    """The top of the gentlest flight that gets there."""
    at_rim: Mask
    """The floor is only just reached."""


class _Bodies(NamedTuple):
    """The bodies that are still in the air. Heights are ticks."""

    body: Ints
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
    highest_ground: Ints
    """Of all that it has passed over."""
    landing: Ints
    """A number that changes wherever a fall would end on another node or surface. It is below 0 where on none."""
    columns_over_it: Ints


class Steering:
    def __init__(
        self, terrain: Terrain, flight: Flight, node_of_span: Ints, modifier_of_span: Ints, fixtures: Fixtures
    ) -> None:
        self._terrain, self._flight = terrain, flight
        self._node_of_span, self._modifier_of_span = node_of_span, modifier_of_span
        self._has_fixture = fixtures.in_column
        self._lowest = fixtures.low.min(initial=terrain.bottom)
        """Under this height there is nothing left to land on or to be caught by."""

    def fly(self, flights: Flights, progress: Progress) -> Passes:
        terrain, count = self._terrain, len(flights.column)
        below = terrain.below(flights.column, flights.feet)
        rise = np.minimum(flights.rise * flights.jumps * TICKS_PER_METRE, SKY / 4)
        bodies = _Bodies(
            body=np.arange(count),
            x=flights.place[:, 0],
            y=flights.place[:, 1],
            column=flights.column,
            feet=flights.feet,
            peak=flights.feet.astype(np.float64) + rise + SLACK * (rise > 0),
            since_peak=-self._rise_time(rise, flights.jumps),
            flown=np.zeros(count),
            ground=below.stop,
            ceiling=terrain.ceiling[below.roof],
            highest_ground=flights.feet,
            landing=np.full(count, -1),
            columns_over_it=np.zeros(count, dtype=np.intp),
        )
        seen = [pick(bodies, np.flatnonzero(self._has_fixture[bodies.column]))]
        while len(bodies.body):
            progress(1 - len(bodies.body) / count)
            moved, goes_on = self._advance(flights, bodies)
            # A flight that ends on a steep face slides on from there, so its last place counts whatever is below.
            seen.append(pick(bodies, np.flatnonzero(~goes_on & (bodies.flown > 0))))
            bodies = pick(moved, np.flatnonzero(goes_on))
            is_new = (bodies.columns_over_it == 1) | (bodies.columns_over_it == _WELL_INSIDE)
            seen.append(pick(bodies, np.flatnonzero(is_new & (bodies.landing >= 0) | self._has_fixture[bodies.column])))
        return self._passes(flights, stacked(seen))

    def _rise_time(self, ticks: Floats, jumps: Ints) -> Floats:
        """The seconds that the last `ticks` of the way up take."""
        seconds: Floats = self._flight.rise_time(1) * np.sqrt(np.maximum(ticks, 0) * jumps / TICKS_PER_METRE)
        return seconds

    def _advance(self, flights: Flights, bodies: _Bodies) -> tuple[_Bodies, Mask]:
        """Move each body on by one column. Also returns which of them got there."""
        terrain, grid, flight, body = self._terrain, self._terrain.grid, self._flight, bodies.body
        jumps, east, north = flights.jumps[body], flights.heading[:, 0][body], flights.heading[:, 1][body]
        stride = grid.stride(bodies.column, bodies.x, east)
        since = bodies.since_peak + stride / flights.speed[body]

        # Up or down within the column. A ceiling becomes the peak.
        under_peak = self._rise_time(bodies.peak - bodies.ceiling, jumps)
        bumped = (bodies.since_peak < 0) & (bodies.peak > bodies.ceiling) & (since > -under_peak)
        peak, since = np.where(bumped, bodies.ceiling, bodies.peak), since + under_peak * bumped
        height = peak - flight.below_peak(since / jumps, np) * jumps * TICKS_PER_METRE
        feet = np.clip(np.floor(height), -SKY, SKY / 2).astype(np.int32)
        goes_on = (since <= 0) | (feet >= bodies.ground)

        # Forward into the next column.
        x, y, flown = bodies.x + east * stride, bodies.y + north * stride, bodies.flown + stride
        column = grid.column_at(x, y)
        below = terrain.below(column, feet)
        is_deadly = (below.lands_on == LandsOn.KILL) & (below.stop >= feet - TOUCH)
        held = np.flatnonzero(goes_on & ((terrain.ceiling[below.roof] < feet) | is_deadly))
        if len(held):
            # A body that is blocked waits until it is over the obstacle, or else until it is under it.
            low, top = self._obstacle(column[held], feet[held])
            highest = np.where(since[held] < 0, np.minimum(peak[held], bodies.ceiling[held]), peak[held])
            over = (since[held] < 0) & (top <= highest)
            peak[held], feet[held] = (
                np.where(over, peak[held], highest),
                np.where(over, top, np.minimum(low, feet[held])),
            )
            distance = np.maximum(peak[held] - feet[held], 0)
            falling = flight.fall_time(distance / TICKS_PER_METRE / jumps[held], np) * jumps[held]
            since[held] = np.where(over, -self._rise_time(distance, jumps[held]), falling)
            is_open = self._obstacle(column[held], feet[held])[0] >= feet[held]
            goes_on[held] = is_open & (feet[held] >= bodies.ground[held])
            for values, after_waiting in zip(below, terrain.below(column[held], feet[held]), strict=True):
                values[held] = after_waiting

        goes_on &= (flown <= flights.range[body]) & (feet >= np.maximum(flights.lowest[body], self._lowest))
        node = np.maximum(self._node_of_span[below.floor], (below.lands_on == LandsOn.WATER) - 1).astype(np.int64)
        landing = node << 16 | self._modifier_of_span[below.floor] << 2 | below.lands_on
        moved = _Bodies(
            *(body, x, y, column, feet, peak, since, flown, below.stop, terrain.ceiling[below.roof]),
            highest_ground=np.maximum(bodies.highest_ground, below.stop),
            landing=landing,
            columns_over_it=np.where(landing == bodies.landing, bodies.columns_over_it + 1, 1),
        )
        return moved, goes_on & grid.holds(x, y)

    def _obstacle(self, column: Ints, feet: Ints) -> tuple[Ints, Ints]:
        """The bottom and top of the first solid or kill volume that ends above the feet. They are inside it if its
        bottom is below them.
        """
        terrain, kill = self._terrain, self._terrain.kill
        roof = terrain.solid.around(column, feet)[1]
        low, top = terrain.ceiling[roof], terrain.solid.top_at(roof, column)
        if kill is None:
            return low, top
        deadly = kill.around(column, feet - TOUCH - 1)[1]
        inside = kill.low[deadly] <= feet
        clear_of_it = kill.top[deadly] + TOUCH + 1
        top = np.where(inside, np.where(low < feet, np.maximum(top, clear_of_it), clear_of_it), top)
        return np.where(inside, np.minimum(low, kill.low[deadly] - 1), low), top

    def _passes(self, flights: Flights, bodies: _Bodies) -> Passes:
        body, column, peak = bodies.body, bodies.column, bodies.peak
        rising = bodies.since_peak < 0
        peak = np.where(rising, np.minimum(peak, bodies.ceiling), peak)
        # Air jumps need to gain no more height than what is in the way, shared out evenly between them.
        start, jumps = flights.feet[body], flights.jumps[body]
        gained = (bodies.highest_ground - start) * ((jumps - 1) / jumps)
        gentlest = np.minimum(peak, start + gained + flights.rise[body] * TICKS_PER_METRE)
        return Passes(
            body=body,
            place=self._terrain.grid.near_axis(column, np.stack([bodies.x, bodies.y], axis=1)),
            column=column,
            feet=np.where(rising, peak, bodies.feet).astype(np.int32),
            peak=np.rint(gentlest).astype(np.int32),
            at_rim=bodies.columns_over_it < _WELL_INSIDE,
        )


def air_time(flight: Flight, rise: Floats, jump_height: Floats | float, jumps: int) -> Floats:
    """The longest that `jumps` jumps keep the feet `rise` metres above the take-off, or more. It is below 0 where they
    do not get so high. A `rise` below 0 is a landing that is lower than the take-off.
    """
    spare = jump_height - rise / jumps
    seconds = flight.rise_time(1) * np.sqrt(jump_height) + flight.fall_time(np.maximum(spare, 0), np)
    return np.where(spare * jumps >= -SLACK / TICKS_PER_METRE, seconds * jumps, -1.0)
