"""The one sweep, for ledges, moves and cures: many bodies flown through the terrain together, a column at a time.

A ceiling ends the rise, and a kill volume that is touched ends the flight. A wall holds a rising body until it is over
it. A player who steers also waits to get under a wall, or over or under a kill volume, and can stop anywhere and fall
straight. So every floor that such a body passes is within reach.
"""

from typing import Any, NamedTuple, cast

import numpy as np

from falldamage.levels.arrays import Ints, Mask, expand, pick, put, stacked
from falldamage.levels.level import Floats
from falldamage.levels.moves.stretches import (
    AT_ONCE,
    NO_HEIGHT,
    SLACK_TICKS,
    SPARE,
    Faces,
    Lookout,
    Reached,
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
_SLOWEST = 1e-3  # metres a second
_JUST_ABOVE = TICKS_PER_METRE // 10
"""The last moment of a stretch is this far above the ground."""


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
    is_tight: Mask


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


class _Sweep:
    def __init__(
        self, terrain: Terrain, flight: Flight, stretches: Stretches, lookout: Lookout | None, holds_on: bool
    ) -> None:
        self._holds_on = holds_on
        self._terrain, self._flight, self._stretches, self._lookout = terrain, flight, stretches, lookout
        self._east, self._north = stretches.heading.T.copy()
        self._range = stretches.range * stretches.heading.any(axis=1)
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
        self._walls: list[tuple[_Bodies, Ints]] = []
        self._ledges: list[tuple[_Bodies, Ints]] = []

    def run(self, progress: Progress) -> Swept:
        stretches, lookout = self._stretches, self._lookout
        count, below = len(stretches.column), self._terrain.below(stretches.column, stretches.feet)
        bodies = _Bodies(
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
        blocked = np.flatnonzero(goes_on & self._is_blocked(moved.ceiling, moved.hazard, feet, room, below))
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
            moved = moved._replace(landing=landing, columns_over_it=over_it, is_tight=is_tight)
        return moved, goes_on

    def _time_after(self, bodies: _Bodies, stride: Floats | float) -> Floats:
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

    def _only_just_clears(self, moved: _Bodies, ground_before: Ints) -> Mask:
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

    def _look_for_ledges(self, before: _Bodies, moved: _Bodies, below: GroundBelow, alive: Mask, reach: int) -> None:
        """The body must have room to rise to a ledge where it is."""
        top = self._terrain.solid.top.take(below.roof)
        highest = np.where(moved.since_peak < 0, moved.peak, moved.feet)
        rows = np.flatnonzero(alive & (top > highest) & (top <= highest + reach + SLACK_TICKS))
        rows = rows[top[rows] <= before.ceiling[rows] + self._stretches.upright[before.stretch[rows]]]
        if len(rows):
            self._ledges.append(self._in_front(before, moved, rows))

    @staticmethod
    def _in_front(before: _Bodies, moved: _Bodies, rows: Ints) -> tuple[_Bodies, Ints]:
        """Those `rows` as they get to the next column but are not yet in it. Also returns that column."""
        stays = {name: getattr(before, name) for name in ("column", "ground", "ceiling", "hazard")}
        return pick(moved._replace(**stays), rows), moved.column[rows]

    def _least_room(self, bodies: _Bodies) -> Ints:
        """The height up to which the next column must be open."""
        if not self._any_clear:
            return np.broadcast_to(np.int32(NO_HEIGHT), len(bodies.stretch))
        has_turned = bodies.flown >= self._stretches.turn_after.take(bodies.stretch)
        return np.where(has_turned, self._stretches.clears.take(bodies.stretch) - SLACK_TICKS, NO_HEIGHT)

    def _is_blocked(self, ceiling: Ints, hazard: Ints, feet: Ints, room: Ints, below: GroundBelow) -> Mask:
        """By what is in the next column. Only a player who steers keeps out of a kill volume."""
        blocked: Mask = ceiling < np.maximum(feet, room)
        if self._lookout and self._terrain.kill is not None:
            blocked |= (below.lands_on == LandsOn.KILL) & (below.stop >= feet - TOUCH_TICKS) | (hazard <= feet)
        return blocked

    def _wait(self, before: _Bodies, moved: _Bodies, below: GroundBelow, room: Ints, rows: Ints, goes_on: Mask) -> None:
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
            rows = rows[self._is_blocked(ceiling, hazard, feet, room[rows], there)]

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
        is_killed = self._rises_into_hazard(bodies)
        return Reached(bodies.stretch, place, bodies.column, feet, peak, bodies.flown, is_killed, bodies.is_tight)

    def _faces(self, bodies: _Bodies, ahead: Ints) -> Faces:
        at = self._reached(bodies)
        at = at._replace(place=self._terrain.grid.inside(at.column, at.place))
        return pick(Faces(at, ahead, np.column_stack(self._heading(bodies))), ~at.is_killed)

    def _moments_due(self, moved: _Bodies, goes_on: Mask) -> Ints:
        """How many moments each body has had by now. One that goes no further has the rest in its last column."""
        due = np.searchsorted(self._depths, moved.peak - moved.feet, side="right") * (moved.since_peak > 0)
        return np.where(goes_on, due, len(self._depths))

    def _moments(self, bodies: _Bodies, had: Ints, due: Ints) -> Reached:
        row, nth = expand(had, due - had)
        moments = self._sunk(pick(bodies, row), self._depths[nth], _JUST_ABOVE)
        is_new = (np.diff(row, prepend=-1) > 0) | (np.diff(moments.feet, prepend=0) < 0)
        return pick(moments, is_new & ~moments.is_killed)

    def _sunk(self, bodies: _Bodies, depth: Ints | float, above_ground: int) -> Reached:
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
        return ends._replace(place=place, column=column, feet=feet, flown=flown)
