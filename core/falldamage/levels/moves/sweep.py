"""The one sweep, for ledges, moves and cures: many bodies flown through the terrain together, a column at a time.

A ceiling ends the rise, and a kill volume that is touched ends the flight. A wall holds a rising body until it is over
it. A player who steers also waits to get under a wall, or over or under a kill volume, and can stop anywhere and fall
straight. So every floor that such a body passes is within reach.
"""

from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from falldamage.levels.arrays import Ints, Mask, pick, put, stacked
from falldamage.levels.level import Floats
from falldamage.levels.moves.stretches import NO_HEIGHT, SLACK_TICKS, Reached, Stretches, Swept
from falldamage.levels.progress import Progress
from falldamage.levels.results import LandsOn
from falldamage.levels.terrain.heightfield import SKY, TICKS_PER_METRE, TOUCH_TICKS
from falldamage.levels.terrain.terrain import GroundBelow, Terrain
from falldamage.simulation.flight import Flight

_WELL_INSIDE = 3
"""Beside the first column of a floor, which the body only just reaches, the one this far in is reported."""
_SLOWEST = 1e-3  # metres a second


class Lookout(NamedTuple):
    """What a player who steers is looking for."""

    landing_of_span: Ints
    """A number for each span, which differs where another node or surface is landed on. It is -1 for none."""
    fixtures: NDArray[np.uint16]
    """A number for each column, which differs where it has other fixtures. It is 0 for none."""
    lowest: int
    """Under this height there is nothing left to land on or to be caught by."""


class _Bodies(NamedTuple):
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


def sweep(
    terrain: Terrain,
    flight: Flight,
    stretches: Stretches,
    lookout: Lookout | None,
    progress: Progress,
    holds_on: bool = False,
) -> Swept:
    """With no `lookout`, nobody steers. If the player then `holds_on` to the direction, the body still slides down a
    wall and goes on under it, and `passes` has the end of its every stride.
    """
    return _Sweep(terrain, flight, stretches, lookout, holds_on).run(progress)


class _Sweep:
    def __init__(
        self, terrain: Terrain, flight: Flight, stretches: Stretches, lookout: Lookout | None, holds_on: bool
    ) -> None:
        self._holds_on = holds_on
        self._terrain, self._flight, self._stretches, self._lookout = terrain, flight, stretches, lookout
        self._east, self._north = stretches.heading.T.copy()
        self._speed, self._sink = np.maximum(stretches.speed, _SLOWEST), stretches.sink * TICKS_PER_METRE
        self._lowest = np.maximum(stretches.lowest, lookout.lowest if lookout else terrain.bottom - TICKS_PER_METRE)
        self._any_turn, self._any_clear = stretches.turn_after.any(), (stretches.clears > NO_HEIGHT).any()
        self._rise = np.rint(np.minimum(stretches.rise * TICKS_PER_METRE, SKY / 4)).astype(np.int32)
        self._walls: list[tuple[_Bodies, Ints]] = []

    def run(self, progress: Progress) -> Swept:
        terrain, stretches, lookout = self._terrain, self._stretches, self._lookout
        count, below = len(stretches.column), terrain.below(stretches.column, stretches.feet)
        rise = self._rise + SLACK_TICKS * (self._rise > 0)
        bodies = _Bodies(
            stretch=np.arange(count),
            x=stretches.place[:, 0],
            y=stretches.place[:, 1],
            column=stretches.column,
            feet=stretches.feet,
            peak=(stretches.feet + rise).astype(np.float64),
            since_peak=-self._rise_time(rise),
            flown=np.zeros(count),
            ground=below.stop,
            ceiling=terrain.ceiling[below.roof],
            hazard=below.hazard,
            landing=np.zeros(count, dtype=np.int64),
            columns_over_it=np.zeros(count, dtype=np.int32),
        )
        nobody = pick(bodies, bodies.stretch[:0])
        seen, ended = [pick(bodies, lookout.fixtures[bodies.column] > 0) if lookout else nobody], [nobody]
        self._walls.append((nobody, nobody.feet))
        while len(bodies.stretch):
            progress(1 - len(bodies.stretch) / count)
            moved, goes_on = self._advance(bodies)
            ended.append(pick(bodies, ~goes_on))
            bodies = pick(moved, goes_on)
            if lookout:
                is_new = (bodies.columns_over_it == 1) | (bodies.columns_over_it == _WELL_INSIDE)
                seen.append(pick(bodies, is_new & (bodies.landing > 0)))
            elif self._holds_on:
                seen.append(bodies)
        last = stacked(ended)
        last = pick(last, np.argsort(last.stretch))
        # The last place counts whatever is under it, since a body slides on from a steep face. So does the first, for
        # a body that may have risen through a one-way floor.
        if lookout:
            has_risen = (last.since_peak < 0) & (lookout.fixtures[last.column] == 0)
            seen.append(pick(last, (last.flown > 0) | has_risen))
        passed = stacked(seen)
        passed = pick(passed, ~self._rises_into_hazard(passed))
        return Swept(
            passes=self._reached(passed),
            at_rim=passed.columns_over_it < _WELL_INSIDE,
            walls=self._reached(stacked([held for held, _ in self._walls])),
            wall_top=np.concatenate([top for _, top in self._walls]),
            ends=self._ends(last),
        )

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

    def _heading(self, bodies: _Bodies) -> tuple[Floats, Floats]:
        east, north = self._east.take(bodies.stretch), self._north.take(bodies.stretch)
        if not self._any_turn:
            return east, north
        sign = np.where(bodies.flown < self._stretches.turn_after.take(bodies.stretch), -1, 1)
        return east * sign, north * sign

    def _advance(self, bodies: _Bodies) -> tuple[_Bodies, Mask]:
        """Move each body on by one column. Also returns which of them got there."""
        terrain, grid, stretch = self._terrain, self._terrain.grid, bodies.stretch
        east, north = self._heading(bodies)
        stride = grid.stride(bodies.column, bodies.x, east)
        peak, since, ground = bodies.peak.copy(), bodies.since_peak + stride / self._speed.take(stretch), bodies.ground

        # Up or down within the column. A ceiling becomes the peak.
        bumped = np.flatnonzero((bodies.since_peak < 0) & (peak > bodies.ceiling))
        under_peak = self._rise_time(peak[bumped] - bodies.ceiling[bumped])
        has_hit = since[bumped] > -under_peak
        peak[bumped[has_hit]] = bodies.ceiling[bumped[has_hit]]
        since[bumped] += under_peak * has_hit
        below_peak = self._flight_of(stretch).below_peak(since, np) * TICKS_PER_METRE
        feet = np.maximum(peak - below_peak, -SKY).astype(np.int32)
        has_peaked = (bodies.since_peak < 0) & (since >= 0)
        if terrain.has_one_way_floors:  # the body may have risen through one
            ground = ground.copy()
            ground[has_peaked] = terrain.below(bodies.column[has_peaked], peak[has_peaked].astype(np.int32)).stop
        lowest = np.maximum(ground, np.minimum(peak, bodies.ceiling) - self._sink.take(stretch))
        goes_on = (since <= 0) | (feet >= lowest)
        goes_on &= np.where(has_peaked, peak, feet) < bodies.hazard

        # Forward into the next column.
        x, y, flown = bodies.x + east * stride, bodies.y + north * stride, bodies.flown + stride
        goes_on &= (flown <= self._stretches.range.take(stretch)) & grid.holds(x, y)
        column = grid.column_at(x, y)
        below = terrain.below(column, feet)
        moved = bodies._replace(x=x, y=y, column=column, feet=feet, peak=peak, since_peak=since, flown=flown)
        moved = moved._replace(ground=below.stop, ceiling=terrain.ceiling.take(below.roof), hazard=below.hazard)
        room = self._least_room(bodies)
        blocked = np.flatnonzero(goes_on & self._is_blocked(moved.ceiling, np.maximum(feet, room), feet, below))
        if len(blocked):
            self._wait(bodies._replace(ground=ground), moved, below, room, blocked, goes_on)
        goes_on &= feet >= self._lowest.take(stretch)
        if self._lookout:
            floor = self._lookout.landing_of_span.take(below.floor).astype(np.int64) + 1
            is_of_use = (floor > 0) & (below.lands_on != LandsOn.KILL) | (below.lands_on == LandsOn.WATER)
            landing = (floor << 2 | below.lands_on) * is_of_use << 16 | self._lookout.fixtures.take(column)
            over_it = bodies.columns_over_it * (landing == bodies.landing) + 1
            moved = moved._replace(landing=landing, columns_over_it=over_it)
        return moved, goes_on

    def _least_room(self, bodies: _Bodies) -> Ints:
        """The height up to which the next column must be open."""
        if not self._any_clear:
            return np.broadcast_to(np.int32(NO_HEIGHT), len(bodies.stretch))
        has_turned = bodies.flown >= self._stretches.turn_after.take(bodies.stretch)
        return np.where(has_turned, self._stretches.clears.take(bodies.stretch) - SLACK_TICKS, NO_HEIGHT)

    def _is_blocked(self, ceiling: Ints, needed: Ints, feet: Ints, below: GroundBelow) -> Mask:
        """`ceiling` and `below` are those of the next column. Only a player who steers keeps out of a kill volume."""
        blocked: Mask = ceiling < needed
        if self._lookout and self._terrain.kill is not None:
            blocked |= (below.lands_on == LandsOn.KILL) & (below.stop >= feet - TOUCH_TICKS)
        return blocked

    def _wait(self, before: _Bodies, moved: _Bodies, below: GroundBelow, room: Ints, rows: Ints, goes_on: Mask) -> None:
        """Those `rows` stay in their column until they are over what is in the way, or else under it. This changes
        `moved`, `below` and `goes_on` to what then holds.
        """
        terrain = self._terrain
        while len(rows):
            peak, rising, hazard = moved.peak[rows], moved.since_peak[rows] < 0, before.hazard[rows]
            low, top = self._obstacle(moved.column[rows], moved.feet[rows], below.roof[rows], room[rows])
            highest = np.where(rising, np.minimum(peak, before.ceiling[rows]), peak)
            over = rising & (top <= highest) & (top < hazard)
            self._walls.append((pick(before, rows[~over]), top[~over]))
            feet = np.where(over, top, np.minimum(low, moved.feet[rows]))
            under = (feet >= before.ground[rows]) & (feet > NO_HEIGHT) & (self._sink[before.stretch[rows]] > 0)
            under &= ~rising | (highest < hazard)
            goes_on[rows] = passes = over | under & (self._lookout is not None or self._holds_on)
            rows, over, feet, peak = rows[passes], over[passes], feet[passes], np.where(over, peak, highest)[passes]
            falling = self._fall_time(before.stretch[rows], peak - feet)
            moved.since_peak[rows] = np.where(over, -self._rise_time(peak - feet), falling)
            moved.peak[rows], moved.feet[rows] = peak, feet
            there = terrain.below(moved.column[rows], feet)
            put(below, rows, there)
            moved.ceiling[rows] = ceiling = terrain.ceiling[there.roof]
            rows = rows[self._is_blocked(ceiling, np.maximum(feet, room[rows]), feet, there)]

    def _obstacle(self, column: Ints, feet: Ints, roof: Ints, room: Ints) -> tuple[Ints, Ints]:
        """The heights at which the feet would be under what blocks them, and over it."""
        terrain, kill = self._terrain, self._terrain.kill
        roof = terrain.blocking[roof] if terrain.has_one_way_floors else roof
        low, top = terrain.ceiling[roof], terrain.solid.top_at(roof, column)
        in_hazard = np.flatnonzero(low >= np.maximum(feet, room))
        low[low < room] = NO_HEIGHT
        if kill is not None and len(in_hazard):
            deadly = kill.around(column[in_hazard], feet[in_hazard] - TOUCH_TICKS - 1)[1]
            low[in_hazard], top[in_hazard] = kill.low[deadly] - 1, kill.top[deadly] + TOUCH_TICKS + 1
        return low, top

    @staticmethod
    def _rises_into_hazard(bodies: _Bodies) -> Mask:
        return (bodies.since_peak < 0) & (np.minimum(bodies.peak, bodies.ceiling) >= bodies.hazard)

    def _reached(self, bodies: _Bodies) -> Reached:
        """Where each body gets to if it stops in its column, and finishes its rise there."""
        rising, limit = bodies.since_peak < 0, np.minimum(bodies.ceiling, bodies.hazard)
        peak = np.where(rising, np.maximum(np.minimum(bodies.peak, limit), bodies.feet), bodies.peak).astype(np.int32)
        place, feet = np.column_stack([bodies.x, bodies.y]), np.where(rising, peak, bodies.feet)
        peak = np.minimum(peak, (self._stretches.feet + self._rise).take(bodies.stretch))  # less the slack
        return Reached(bodies.stretch, place, bodies.column, feet, peak, bodies.flown, self._rises_into_hazard(bodies))

    def _ends(self, bodies: _Bodies) -> Reached:
        """Each body goes on within its last column, for as long as it is in the air."""
        terrain, grid, stretches, ends = self._terrain, self._terrain.grid, self._stretches, self._reached(bodies)
        peak = np.where(bodies.since_peak < 0, ends.feet, bodies.peak)
        ground = np.maximum(terrain.below(ends.column, ends.feet).stop, self._lowest - 1)
        feet = np.minimum(np.maximum(np.minimum(peak, bodies.ceiling) - self._sink, ground), ends.feet).astype(np.int32)
        seconds = self._fall_time(ends.stretch, peak - feet) - bodies.since_peak - self._rise_time(bodies.peak - peak)
        across = np.clip(seconds * stretches.speed, 0, stretches.range - bodies.flown)
        heading = np.column_stack(self._heading(bodies))
        place, column = ends.place + heading * across[:, None], ends.column.copy()
        # In 3D the last part of a stride may lead into the next column, and a further stretch should not lose it.
        rows = np.flatnonzero(np.isfinite(self._sink) & (across < grid.stride(column, bodies.x, heading[:, 0])))
        ahead = grid.column_at(place[rows, 0], place[rows, 1])
        column[rows] = np.where(terrain.is_clear(ahead, feet[rows], ends.feet[rows]), ahead, column[rows])
        place = grid.inside(column, place)
        flown = bodies.flown + np.hypot(*(place - ends.place).T)
        return ends._replace(place=place, column=column, feet=feet, flown=flown)
