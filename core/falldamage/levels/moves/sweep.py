"""The one sweep, for ledges, moves and cures: many bodies flown through the terrain together, a column at a time.

A ceiling ends the rise, and a kill volume that is touched ends the flight. A wall holds a rising body until it is over
it. A player who steers also waits to get under a wall, or over or under a kill volume, and can stop anywhere and fall
straight. So every floor that such a body passes is within reach.
"""

from typing import Any

import numpy as np

from falldamage.levels.arrays import Ints, Mask, pick, put, stacked
from falldamage.levels.moves.airborne import Airborne, Bodies
from falldamage.levels.moves.stretches import (
    NO_HEIGHT,
    SLACK_TICKS,
    Lookout,
    Stretches,
    Swept,
)
from falldamage.levels.progress import Progress
from falldamage.levels.results import LandsOn
from falldamage.levels.terrain.heightfield import SKY, TICKS_PER_METRE, TOUCH_TICKS
from falldamage.levels.terrain.terrain import GroundBelow, Terrain
from falldamage.simulation.flight import Flight

_WELL_INSIDE = 3
"""Beside the first column of a floor, which the body only just reaches, the one this far in is reported."""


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


def _joined(steps: list[Any]) -> Any:
    """What was noted at each step, end to end: some bodies, and arrays that go with them."""
    bodies, *arrays = zip(*steps, strict=True)
    return stacked(bodies), *map(np.concatenate, arrays)


class _Sweep(Airborne):
    def __init__(
        self, terrain: Terrain, flight: Flight, stretches: Stretches, lookout: Lookout | None, holds_on: bool
    ) -> None:
        super().__init__(terrain, flight, stretches, lookout)
        self._holds_on = holds_on
        self._walls: list[tuple[Bodies, Ints]] = []
        self._ledges: list[tuple[Bodies, Ints]] = []

    def run(self, progress: Progress) -> Swept:
        stretches, lookout = self._stretches, self._lookout
        count, below = len(stretches.column), self._terrain.below(stretches.column, stretches.feet)
        bodies = Bodies(
            stretch=np.arange(count),
            x=stretches.place[:, 0],
            y=stretches.place[:, 1],
            column=stretches.column,
            feet=stretches.feet,
            peak=(stretches.feet + self._full_rise).astype(np.float64),
            since_peak=-self._rise_time(self._full_rise),
            flown=np.zeros(count),
            ground=below.stop,
            ceiling=self._ceiling(np.arange(count), below.roof),
            hazard=below.hazard - stretches.upright,
            landing=np.zeros(count, dtype=np.int64),
            columns_over_it=np.zeros(count, dtype=np.int32),
            is_tight=np.zeros(count, dtype=np.bool_),
            passing=stretches.passing,
        )
        nobody = pick(bodies, bodies.stretch[:0])
        seen, ended = [pick(bodies, lookout.fixtures[bodies.column] > 0) if lookout else nobody], [nobody]
        sinking, moments_had = [(nobody, nobody.feet, nobody.feet)], np.zeros(count, dtype=np.intp)
        self._walls.append((nobody, nobody.column))
        self._ledges.append((nobody, nobody.column))
        while len(bodies.stretch):
            progress(1 - len(bodies.stretch) / count)
            moved, goes_on = self._advance(bodies)
            if len(self._depths):
                had, due = moments_had[bodies.stretch], self._moments_due(moved, goes_on)
                if len(rows := np.flatnonzero(due > had)):
                    sinking.append((pick(bodies, rows), had[rows], due[rows]))
                    moments_had[bodies.stretch[rows]] = due[rows]
            if not goes_on.all():
                ended.append(pick(bodies, ~goes_on))
                moved = pick(moved, goes_on)
            bodies = moved
            if lookout:
                is_new = (bodies.columns_over_it == 1) | (bodies.columns_over_it == _WELL_INSIDE)
                if len(rows := np.flatnonzero(is_new & (bodies.landing > 0))):
                    seen.append(pick(bodies, rows))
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
            moments=self._moments(*_joined(sinking)),
            walls=self._faces(*_joined(self._walls)),
            ledges=self._faces(*_joined(self._ledges)),
            ends=self._sunk(last, np.inf, 0),
        )

    def _advance(self, bodies: Bodies) -> tuple[Bodies, Mask]:
        """Move each body on by one column. Also returns which of them got there."""
        terrain, grid, stretch = self._terrain, self._terrain.grid, bodies.stretch
        east, north = self._heading(bodies)
        stride = grid.stride(bodies.column, bodies.x, east)
        peak, since, ground = bodies.peak.copy(), self._time_after(bodies, stride), bodies.ground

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
        goes_on = (since <= 0) | (feet >= ground)
        goes_on &= np.where(has_peaked, peak, feet) < bodies.hazard

        # Forward into the next column.
        x, y, flown = bodies.x + east * stride, bodies.y + north * stride, bodies.flown + stride
        column = grid.column_at(x, y)
        below = terrain.below(column, feet)
        hazard = below.hazard - self._stretches.upright.take(stretch) if self._any_upright else below.hazard
        moved = bodies._replace(x=x, y=y, column=column, feet=feet, peak=peak, since_peak=since, flown=flown)
        moved = moved._replace(ground=below.stop, ceiling=self._ceiling(stretch, below.roof), hazard=hazard)
        if self._lookout and self._lookout.reach:
            self._look_for_ledges(bodies, moved, below, goes_on, self._lookout.reach)
        goes_on &= (flown <= self._range.take(stretch)) & grid.holds(x, y)
        room = self._least_room(bodies)
        blocked = np.flatnonzero(goes_on & self._is_blocked(column, moved.ceiling, moved.hazard, feet, room, below))
        if len(blocked):
            self._wait(bodies._replace(ground=ground), moved, below, room, blocked, goes_on)
        goes_on &= feet >= self._lowest.take(stretch)
        if self._lookout:
            floor = self._lookout.landing_of_span.take(below.floor).astype(np.int64) + 1
            is_of_use = (floor > 0) & (below.lands_on != LandsOn.KILL) | (below.lands_on == LandsOn.WATER)
            if self._any_burst:
                is_of_use &= ~self._is_bursting(stretch, since)
            landing = (floor << 2 | below.lands_on) * is_of_use << 16 | self._lookout.fixtures.take(column)
            over_it = bodies.columns_over_it * (landing == bodies.landing) + 1
            is_tight = bodies.is_tight | self._only_just_clears(moved, bodies.ground)
            passing = self._passed(bodies.column, bodies.feet, feet, bodies.passing)
            moved = moved._replace(landing=landing, columns_over_it=over_it, is_tight=is_tight, passing=passing)
        return moved, goes_on

    def _look_for_ledges(self, before: Bodies, moved: Bodies, below: GroundBelow, alive: Mask, reach: int) -> None:
        """The body must have room to rise to a ledge where it is."""
        top = self._terrain.solid.top.take(below.roof)
        highest = np.where(moved.since_peak < 0, moved.peak, moved.feet)
        rows = np.flatnonzero(alive & (top > highest) & (top <= highest + reach + SLACK_TICKS))
        rows = rows[top[rows] <= before.ceiling[rows] + self._stretches.upright[before.stretch[rows]]]
        if len(rows):
            self._ledges.append(self._in_front(before, moved, rows))

    @staticmethod
    def _in_front(before: Bodies, moved: Bodies, rows: Ints) -> tuple[Bodies, Ints]:
        """Those `rows` as they get to the next column but are not yet in it. Also returns that column."""
        stays = {name: getattr(before, name) for name in ("column", "ground", "ceiling", "hazard")}
        return pick(moved._replace(**stays), rows), moved.column[rows]

    def _least_room(self, bodies: Bodies) -> Ints:
        """The height up to which the next column must be open."""
        if not self._any_clear:
            return np.broadcast_to(np.int32(NO_HEIGHT), len(bodies.stretch))
        has_turned = bodies.flown >= self._stretches.turn_after.take(bodies.stretch)
        return np.where(has_turned, self._stretches.clears.take(bodies.stretch) - SLACK_TICKS, NO_HEIGHT)

    def _is_blocked(
        self, column: Ints, ceiling: Ints, hazard: Ints, feet: Ints, room: Ints, below: GroundBelow
    ) -> Mask:
        """By what is in the next column. Only a player who steers keeps out of a kill volume."""
        blocked: Mask = ceiling < np.maximum(feet, room)
        if self._lookout and self._terrain.kill is not None:
            blocked |= (below.lands_on == LandsOn.KILL) & (below.stop >= feet - TOUCH_TICKS) | (hazard <= feet)
        if self._lookout and self._lookout.shut_gates:
            blocked |= self._lookout.shut_gates(column, feet)[0] < feet
        return blocked

    def _wait(self, before: Bodies, moved: Bodies, below: GroundBelow, room: Ints, rows: Ints, goes_on: Mask) -> None:
        """Those `rows` stay in their column until they are over what is in the way, or else under it. This changes
        `moved`, `below` and `goes_on` to what then holds.
        """
        if self._any_burst:  # a dash cannot stop short of a kill volume, so it ends in one
            dies = self._is_bursting(before.stretch[rows], moved.since_peak[rows])
            dies &= moved.ceiling[rows] >= moved.feet[rows]
            before.hazard[rows[dies]], goes_on[rows[dies]], rows = -SKY, False, rows[~dies]
        while len(rows):
            stretch, peak, rising = before.stretch[rows], moved.peak[rows], moved.since_peak[rows] < 0
            low, top = self._obstacle(stretch, moved.column[rows], moved.feet[rows], below.roof[rows], room[rows])
            highest, hazard = np.where(rising, np.minimum(peak, before.ceiling[rows]), peak), before.hazard[rows]
            over = rising & (top <= highest) & (top < hazard)
            if len(self._depths):
                self._walls.append(self._in_front(before, moved, rows[~over]))
            feet = np.where(over, top, np.minimum(low, moved.feet[rows]))
            under = (feet >= before.ground[rows]) & (feet > NO_HEIGHT) & (~rising | (highest < hazard))
            goes_on[rows] = passes = over | under & (self._lookout is not None or self._holds_on)
            rows, over, feet, peak = rows[passes], over[passes], feet[passes], np.where(over, peak, highest)[passes]
            if not len(rows):
                return
            stretch = stretch[passes]
            moved.since_peak[rows] = np.where(
                over, -self._rise_time(peak - feet), self._fall_time(stretch, peak - feet)
            )
            moved.peak[rows], moved.feet[rows] = peak, feet
            there = self._terrain.below(moved.column[rows], feet)
            put(below, rows, there)
            moved.ceiling[rows] = ceiling = self._ceiling(stretch, there.roof)
            moved.hazard[rows] = hazard = there.hazard - self._stretches.upright[stretch]
            rows = rows[self._is_blocked(moved.column[rows], ceiling, hazard, feet, room[rows], there)]

    def _obstacle(self, stretch: Ints, column: Ints, feet: Ints, roof: Ints, room: Ints) -> tuple[Ints, Ints]:
        """The heights at which the feet would be under what blocks them, and over it."""
        terrain, kill = self._terrain, self._terrain.kill
        roof = terrain.blocking[roof] if terrain.has_one_way_floors else roof
        low, top = self._ceiling(stretch, roof), terrain.solid.top_at(roof, column)
        in_hazard = np.flatnonzero(low >= np.maximum(feet, room))
        low[low < room] = NO_HEIGHT
        if kill is not None and len(in_hazard):
            deadly = kill.around(column[in_hazard], feet[in_hazard] - TOUCH_TICKS - 1)[1]
            low[in_hazard] = kill.low[deadly] - self._stretches.upright[stretch[in_hazard]] - 1
            top[in_hazard] = kill.top[deadly] + TOUCH_TICKS + 1
        if self._lookout and self._lookout.shut_gates:
            under, over = self._lookout.shut_gates(column, feet)
            rows = np.flatnonzero(under < feet)
            low[rows], top[rows] = np.where(under < room, NO_HEIGHT, under)[rows], over[rows]
        return low, top
