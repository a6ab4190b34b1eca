r"""The falls of a player who runs off an edge at any speed up to the top speed, and holds the direction.

Every body sinks alike, so the fastest flies over all that a slower one can land on. Its track tells which other speeds
are worth sweeping: one that just ends in a hollow, or just misses a slab and goes on under it. Those are flown in turn.

    ####--..__
    #### \ '.  '-.  fastest
    ####  \  \    \
    ######## | #######
    ######## v #######
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from falldamage.levels.arrays import Ints, Mask, changes, pick, put, stacked
from falldamage.levels.ledges.leaving import EdgeFalls, land, slid_down
from falldamage.levels.ledges.worst import Endings, could_be_worse
from falldamage.levels.level import Floats
from falldamage.levels.moves.layout import Layout
from falldamage.levels.moves.stretches import MAX_RANGE, Stretches
from falldamage.levels.moves.sweep import sweep
from falldamage.levels.progress import Progress, quietly, stage
from falldamage.levels.results import LandsOn
from falldamage.levels.terrain.heightfield import TICKS_PER_METRE
from falldamage.levels.terrain.mesh.spacing import MAX_FLIGHT_RANGE
from falldamage.levels.terrain.terrain import FloorEdges, GroundBelow
from falldamage.simulation.player import Player

_JUST_UNDER = 4  # ticks by which a body is meant to miss a rim
_SAME_SPEED = 1e-6  # metres a second
_STRIDES_AT_ONCE = 1_000_000
"""The tracks of so many fit in some tens of megabytes."""


class Runners(NamedTuple):
    """One row a body."""

    edge: Ints
    speed: Floats
    slowest: Floats
    """Any that is slower than this parts from its track earlier, and is found from another."""


class Track(NamedTuple):
    """One row a stride, as it begins. They are in order, body by body."""

    body: Ints
    column: Ints
    feet: Ints
    flown: Floats
    below: GroundBelow


class Runs(NamedTuple):
    """One row a body that was flown."""

    speed: Floats
    fall: EdgeFalls
    caught: Mask
    ending: Endings


class Running:
    def __init__(self, layout: Layout, player: Player, edges: FloorEdges) -> None:
        self._layout, self._terrain, self._player, self._edges = layout, layout.terrain, player, edges
        self._level = self._terrain.grid.ticks(edges.outline.point[:, 2])
        self._slippery = slid_down(self._terrain, layout.steep_lands)
        # Further out, a 3D grid has none of the water that a body would land in.
        self._range = MAX_RANGE if self._terrain.grid.is_side_view else MAX_FLIGHT_RANGE - 1

    def worse_than(self, steps: Endings, progress: Progress) -> Runs:
        """The runs that could be worse than the `steps` off the same edges."""
        steps = pick(steps, ~steps.always_kills & (self._player.top_speed > 0))
        found = []
        for some in self._batches(steps.edge):
            part = stage(progress, some[0] / len(steps.edge), (some[-1] + 1) / len(steps.edge))
            found.append(self._search(pick(steps, some), part))
        return stacked(found) if found else self.at_top_speed(steps.edge)

    def at_top_speed(self, edge: Ints, progress: Progress = quietly) -> Runs:
        return self._fly(self._fastest(edge), progress)[0]

    def _fastest(self, edge: Ints) -> Runners:
        return Runners(edge, np.full(len(edge), float(self._player.top_speed)), np.zeros(len(edge)))

    def _batches(self, edge: Ints) -> Iterator[Ints]:
        longest = self._player.top_speed * self._seconds_to(edge, self._terrain.bottom)
        strides = np.cumsum(np.minimum(longest, self._range) / self._terrain.grid.cell)
        if len(edge):
            yield from np.split(np.arange(len(edge)), np.flatnonzero(changes(strides // _STRIDES_AT_ONCE))[1:])

    def _search(self, steps: Endings, progress: Progress) -> Runs:
        runners, known = self._fastest(steps.edge), steps
        flown: list[Runs] = []
        while len(runners.edge):
            runs, track = self._fly(runners, stage(progress, 1, 1) if flown else progress)
            flown.append(runs)
            known = stacked([known, runs.ending])
            runners = self._slower(runners, track, known)
        runs = stacked(flown)
        return pick(runs, could_be_worse(steps, runs.ending))

    def _fly(self, runners: Runners, progress: Progress) -> tuple[Runs, Track]:
        terrain, flight, count = self._terrain, self._player.flight, len(runners.edge)
        edges, level = pick(self._edges, runners.edge), self._level[runners.edge]
        stretches = Stretches.falling(edges.leave, edges.column, edges.feet, edges.outline.outward, 0, flight)
        stretches = stretches._replace(speed=runners.speed, range=np.full(count, float(self._range)))
        swept = sweep(terrain, flight, stretches, None, progress, holds_on=True)
        passes, ends = swept.passes, swept.ends
        order = np.argsort(body := np.append(np.arange(count), passes.stretch), kind="stable")
        column, feet = np.append(edges.column, passes.column)[order], np.append(edges.feet, passes.feet)[order]
        flown = np.append(np.zeros(count), passes.flown)[order]
        track = Track(body[order], column, feet, flown, terrain.below(column, feet))

        fall = land(terrain, edges.outline, ends.place, ends.column, ends.feet, level, self._slippery)
        feet_after = np.where(np.roll(changes(track.body), -1), track.below.stop, np.roll(feet, -1))
        caught = self._layout.ends_in_fixture(fall.column, fall.height, fall.below.stop)
        caught[track.body[self._layout.ends_in_fixture(column, feet, feet_after)]] = True
        ending = Endings.of(self._layout, runners.edge, level, fall.below, caught)
        return Runs(runners.speed, fall, caught, ending), track

    def _slower(self, runners: Runners, track: Track, known: Endings) -> Runners:
        """The bodies that are worth flying next. Each just fails to get out of one of the strides of the `track`."""
        terrain, ground = self._terrain, track.below.stop
        rows = np.flatnonzero(~changes(track.body)[1:])  # the strides that another follows
        body, speed = track.body[rows], self._speed_to_stay(runners.edge, track, rows)
        # The record so far along each track. To get to a stride at all, a body must be faster than that.
        offset = body * (self._player.top_speed + 1)
        speed = np.minimum(speed, runners.speed[body])
        record = np.roll(np.maximum.accumulate(speed + offset), 1) - offset
        slowest = np.maximum(np.where(changes(body), 0, record), runners.slowest[body])
        is_settled = np.zeros(len(self._level), dtype=np.bool_)
        is_settled[known.edge[known.always_kills]] = True
        is_possible = (speed > slowest + _SAME_SPEED) & (speed < runners.speed[body]) & ~is_settled[runners.edge[body]]
        # Backward, so that of equal falls the fastest is taken, which is the furthest from the rim before it.
        kept = np.flatnonzero(is_possible)[::-1]
        rows, slower = rows[kept], Runners(runners.edge[body[kept]], speed[kept], slowest[kept])

        # Where the ground ahead is higher but no wall, there is no telling what the body meets in it or under it.
        ahead = pick(track.below, rows + 1)
        is_open = _is_volume(ahead.lands_on) | (terrain.ceiling[ahead.floor] >= ground[rows])
        is_worth_it = is_open & (ahead.stop > ground[rows])
        # Nor can the gentler falls be passed over where a fixture may catch the worst.
        over_fixture = track.body[self._layout.ends_in_fixture(track.column, track.feet, ground)]
        is_worth_it |= np.isin(track.body[rows], over_fixture)
        below = self._after_sliding(track.column[rows], pick(track.below, rows))
        expected = Endings.of(self._layout, slower.edge, self._level[slower.edge], below, np.zeros_like(is_worth_it))
        plain = np.flatnonzero(~is_worth_it)
        is_worth_it[plain[could_be_worse(known, pick(expected, plain))]] = True
        return pick(slower, is_worth_it)

    def _after_sliding(self, column: Ints, below: GroundBelow) -> GroundBelow:
        """Many tracks cross the same steep face, so each place on it is slid from only once."""
        rows = np.flatnonzero(self._slippery[below.floor] & ~_is_volume(below.lands_on))
        _, first, same = np.unique(below.floor[rows], return_index=True, return_inverse=True)
        few = pick(below, rows[first])
        put(below, rows, pick(self._terrain.come_to_rest(column[rows[first]], few.stop, few, self._slippery)[2], same))
        return below

    def _speed_to_stay(self, edge_of_body: Ints, track: Track, rows: Ints) -> Floats:
        """The greatest speed at which a body does not get from each of those strides on to the ground of the next."""
        edge, ground = edge_of_body[track.body[rows]], track.below.stop
        # A volume that is entered from the side stops the body at any height, so it has no rim to miss.
        is_inside = (ground[rows + 1] == track.feet[rows + 1]) & _is_volume(track.below.lands_on[rows + 1])
        rim = np.where(is_inside, ground[rows], ground[rows + 1])
        seconds = self._seconds_to(edge, np.maximum(ground[rows], rim) - _JUST_UNDER)
        distance = track.flown[rows + 1]
        speed: Floats = distance / np.maximum(seconds, 1e-9)
        # A wall that the body slid down has held it back, so it may be faster and still arrive no sooner.
        walls = np.flatnonzero(track.feet == self._terrain.ceiling[track.below.roof])
        which, wall = np.arange(len(rows)), np.searchsorted(walls, rows, side="right") - 1
        while len(walls) and len(which):
            is_behind = (wall >= 0) & (track.body[walls[wall]] == track.body[rows[which]])
            which, wall = which[is_behind], wall[is_behind]
            left = seconds[which] - self._seconds_to(edge[which], track.feet[walls[wall]])
            from_wall = (distance[which] - track.flown[walls[wall]]) / np.maximum(left, 1e-9)
            speed[which], wall = np.maximum(speed[which], from_wall), wall - 1
        return speed

    def _seconds_to(self, edge: Ints, height: Ints | int) -> Floats:
        metres = np.maximum(self._edges.feet[edge] - height, 0) / TICKS_PER_METRE
        seconds: Floats = self._player.flight.fall_time(metres, np)
        return seconds


def _is_volume(lands_on: NDArray[np.uint8]) -> Mask:
    return np.isin(lands_on, (LandsOn.WATER, LandsOn.KILL))
