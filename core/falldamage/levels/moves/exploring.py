"""The drops and jumps of one character, found outward from the start points."""

from collections.abc import Iterator

import numpy as np

from falldamage.levels.arrays import Ints, Mask, batches, pick, reached_from, stacked
from falldamage.levels.graph import MoveKind, Moves, NodeKind
from falldamage.levels.moves.aiming import Aim
from falldamage.levels.moves.landing import Arrivals, arrivals_at
from falldamage.levels.moves.launching import launches
from falldamage.levels.moves.layout import Layout
from falldamage.levels.moves.steering import MAX_RANGE, SLACK, Flights, Steering, air_time
from falldamage.levels.moves.takeoffs import (
    before_steep_faces,
    flights_from,
    off_fixtures,
    on_the_spot,
    through_one_way_floors,
)
from falldamage.levels.progress import Progress
from falldamage.levels.terrain.heightfield import SKY, TICKS_PER_METRE
from falldamage.levels.terrain.terrain import Takeoffs
from falldamage.simulation.flight import Flight

_LAZY_ROUNDS = 10
"""Most edges of a large level are never reached. For this many rounds, flights are tried only from what is reached."""
_FEW_TAKEOFFS = 3000
"""So few are quicker to fly all at once than round by round."""
_BATCH = 2**13
_AROUND_AN_EDGE = 0.75
"""Metres. From this far in under a ledge, a jump can still curve out and back on to it."""
_PAST_THE_TARGET = 1.0
"""Metres that an aimed jump flies on."""


class Exploration:
    """`moves` are all that were found. `reached` marks the nodes that any spawn leads to, whatever the falls cost."""

    def __init__(self, layout: Layout, edges: Takeoffs, flight: Flight, run_speed: float, progress: Progress) -> None:
        self._layout, self._terrain, self._flight, self._speed = layout, layout.terrain, flight, max(run_speed, 0.1)
        self._progress = progress
        terrain = layout.terrain
        self._highest = round(min(flight.highest_jump.rise * TICKS_PER_METRE, SKY / 4)) + SLACK
        self._steering = Steering(terrain, flight, layout.node_of_span, layout.modifier_of_span, layout.fixtures)
        self.moves: list[Moves] = [layout.moves]
        self._links = [layout.region[np.stack([layout.moves.source, layout.moves.target])]]
        self._climbed: list[Ints] = []
        """Pairs of regions, the upper in the high bits, where a plain jump leads from the lower to the upper."""
        self._done = 0.0

        takeoffs = stacked([edges, off_fixtures(terrain, layout.fixtures)])
        self._add_straight_drops(stacked([takeoffs, through_one_way_floors(terrain, layout.node_of_span)]))
        takeoffs = pick(takeoffs, takeoffs.is_flown)
        self._add_jumps_around_edges(takeoffs)
        self._add_jumps_at_fixtures()
        self._add_launches()
        hurdles = before_steep_faces(terrain, layout.neighbours, layout.node_of_span, self._highest)
        aim = (
            None if terrain.grid.is_side_view or not len(edges.node) else Aim(edges, layout.region, flight, self._speed)
        )
        self.reached = self._spread(stacked([takeoffs, hurdles, *self._run_ups(takeoffs)]), aim)

    def _spread(self, takeoffs: Takeoffs, aim: Aim | None) -> Mask:
        """Fly from what is reached, until that reaches nothing new."""
        untried, rounds = np.ones(len(takeoffs.node), dtype=np.bool_), 0
        spawns = np.append(self._layout.starts, self._layout.other_spawns)
        while ((reached := self.reached_from(spawns))[takeoffs.node] & untried).any():
            everything = rounds >= _LAZY_ROUNDS or untried.sum() < _FEW_TAKEOFFS
            chosen = np.flatnonzero(untried & (reached[takeoffs.node] | everything))
            for some in batches(len(chosen), _BATCH):
                self._done += (1 - self._done) * (some.stop - some.start) / untried.sum()
                self._add_flights(pick(takeoffs, chosen[some]), aim)
                untried[chosen[some]] = False
            rounds += 1
        return reached

    def reached_from(self, spawns: Ints) -> Mask:
        region = self._layout.region
        return reached_from(len(region), region[spawns], *np.concatenate(self._links, axis=1))[region]

    def _add(self, arrivals: Arrivals) -> Moves:
        self._progress(self._done)
        moves = self._layout.landings.land(arrivals)
        self.moves.append(moves)
        links = self._layout.region[np.stack([moves.source, moves.target])]
        self._links.append(links[:, links[0] != links[1]])
        return moves

    def _fly(self, takeoffs: Takeoffs, flights: Flights) -> Arrivals:
        """There is one takeoff for each flight."""
        passes = self._steering.fly(flights, lambda _: self._progress(self._done))
        body, place, column, feet, peak, at_rim = passes
        jumps = (flights.jumps * (flights.rise > 0))[body]
        kind = np.where(jumps, MoveKind.JUMP.code, MoveKind.DROP.code).astype(np.uint8)
        turn = np.column_stack([flights.place, takeoffs.stand[:, 2]])[body]
        return Arrivals(kind, takeoffs.node[body], takeoffs.stand[body], turn, jumps, place, column, feet, peak, at_rim)

    def _add_flights(self, takeoffs: Takeoffs, aim: Aim | None) -> None:
        """Run off, turn back under the edge, and jump: once, and with every air jump."""
        flight, speed = self._flight, self._speed
        jumps = [(flight.jump_height, count) for count in sorted({1, 1 + flight.air_jumps}) if flight.jump_height]
        tried = [(takeoffs, flights_from(takeoffs, speed, turning_back=True))]
        tried += [(takeoffs, flights_from(takeoffs, speed, *jump)) for jump in [(0.0, 1), *jumps]]
        if aim:
            aimed, distance, rise = aim.takeoffs_from(takeoffs.node)
            for height, count in [(0.0, 1), *jumps]:
                in_range = distance <= speed * air_time(flight, rise, height, count) + 0.5
                flights = flights_from(aimed, speed, height, count)._replace(range=distance + _PAST_THE_TARGET)
                tried.append((pick(aimed, in_range), pick(flights, in_range)))
        self._add(self._fly(stacked([each for each, _ in tried]), stacked([each for _, each in tried])))

    def _add_straight_drops(self, takeoffs: Takeoffs) -> None:
        beyond = np.column_stack([takeoffs.beyond, takeoffs.stand[:, 2]])
        arrivals = arrivals_at(self._terrain, MoveKind.DROP, takeoffs.node, takeoffs.stand, beyond)
        peak = np.maximum(takeoffs.feet, arrivals.feet)
        self._add_reversed(
            self._add(arrivals._replace(turn=beyond, column=takeoffs.column, feet=takeoffs.feet, peak=peak))
        )

    def _flown_backward(self, takeoffs: Takeoffs, flights: Flights, distance: float) -> Iterator[Moves]:
        """A jump on to a ledge may begin anywhere, so it is looked for backward: by a flight from the ledge, no lower
        than a jump is high.
        """
        flights = flights._replace(range=np.full(len(flights.range), distance), lowest=flights.feet - self._highest)
        for some in batches(len(takeoffs.node) if self._flight.jump_height else 0, 2 * _BATCH):
            rows = np.arange(some.start, some.stop)
            yield self._layout.landings.land(self._fly(pick(takeoffs, rows), pick(flights, rows)))

    def _add_jumps_around_edges(self, takeoffs: Takeoffs) -> None:
        """From just under a ledge, out and back on to it."""
        for drops in self._flown_backward(
            takeoffs, flights_from(takeoffs, self._speed, turning_back=True), _AROUND_AN_EDGE
        ):
            self._add_reversed(drops)

    def _run_ups(self, takeoffs: Takeoffs) -> Iterator[Takeoffs]:
        """Places in the middle of a floor, such as on a slope, from which a jump might get to the edge of another."""
        layout, flight, jumps = self._layout, self._flight, 1 + self._flight.air_jumps
        if not self._terrain.grid.is_side_view:  # one for each metre of edge is enough
            row, across = np.divmod(takeoffs.column, self._terrain.grid.width)
            takeoffs = pick(takeoffs, (row + across) % 4 < 2)
        longest = min(self._speed * float(air_time(flight, np.zeros(()), flight.jump_height, jumps)), MAX_RANGE)
        for back in self._flown_backward(
            takeoffs, flights_from(takeoffs, self._speed, flight.jump_height, jumps), longest
        ):
            offset, rise = (back.turn - back.end)[:, :2], (back.start - back.end)[:, 2]
            distance = np.hypot(*offset.T)
            kept = (distance > 0) & (distance <= self._speed * air_time(flight, rise, flight.jump_height, jumps))
            kept &= layout.region[back.source] != layout.region[back.target]
            # No run-up is needed where a plain jump already leads up from the same floor.
            pair = layout.region[back.source].astype(np.int64) << 32 | layout.region[back.target]
            kept &= ~np.isin(pair, np.concatenate(self._climbed)) & (layout.nodes.kind[back.target] == NodeKind.FLOOR)
            yield on_the_spot(self._terrain, back.target[kept], back.end[kept], offset[kept] / distance[kept, None])

    def _add_reversed(self, drops: Moves) -> None:
        """Go back up each drop that is low and short enough, with as few jumps as it takes."""
        terrain, flight, kinds = self._terrain, self._flight, self._layout.nodes.kind
        rise, distance = drops.start[:, 2] - drops.end[:, 2], np.hypot(*(drops.end - drops.turn).T[:2])
        jumps = np.where(np.isin(drops.kind, (MoveKind.WALK.code, MoveKind.SWIM.code)), 0, -1)
        for count in sorted({1, min(2, 1 + flight.air_jumps), 1 + flight.air_jumps}):
            seconds = air_time(flight, rise, flight.jump_height, count)
            jumps[(jumps < 0) & (seconds >= 0) & (distance <= self._speed * seconds)] = count
        kept = (jumps >= 0) & np.isin(
            kinds[drops.target], (NodeKind.FLOOR, NodeKind.WATER, NodeKind.LADDER, NodeKind.PLATFORM)
        )
        drops, jumps, rise = pick(drops, kept), jumps[kept], rise[kept]
        arrivals = arrivals_at(terrain, MoveKind.JUMP, drops.target, drops.end, drops.start)
        arrivals.kind[jumps == 0] = MoveKind.WALK.code
        arrivals.kind[kinds[drops.target] == NodeKind.WATER] = MoveKind.SWIM.code
        # The last jump begins where the others have gained their share of the height.
        over_ledge = np.where(jumps > 0, flight.jump_height - rise / np.maximum(jumps, 1), 0)
        ceiling = terrain.ceiling[terrain.solid.around(arrivals.column, arrivals.feet)[1]]
        peak = np.minimum(terrain.grid.ticks(drops.start[:, 2] + np.maximum(over_ledge, 0)), ceiling)
        region = self._layout.region
        self._climbed.append(region[drops.source].astype(np.int64) << 32 | region[drops.target])
        self._add(arrivals._replace(turn=drops.turn, jumps=jumps, peak=peak))

    def _add_jumps_at_fixtures(self) -> None:
        """Straight up from the floor, to a ladder, a platform or a marker that hangs over it."""
        layout, terrain = self._layout, self._terrain
        spans = layout.fixtures.floors_nearby()
        stand = terrain.standing_at(spans)
        arrivals = arrivals_at(terrain, MoveKind.JUMP, layout.node_of_span[spans], stand, stand)
        ceiling = terrain.ceiling[terrain.solid.around(arrivals.column, arrivals.feet)[1]]
        for count in sorted({1, 1 + self._flight.air_jumps}):
            peak = np.minimum(terrain.grid.ticks(stand[:, 2] + self._flight.jump_height * count), ceiling)
            self._add(arrivals._replace(jumps=arrivals.jumps + count, feet=peak, peak=peak))

    def _add_launches(self) -> None:
        layout = self._layout
        flights, pad = launches(self._terrain, layout.markers.pads, self._flight, self._speed)
        place, stand = flights.place, np.column_stack([flights.place, self._terrain.grid.metres(flights.feet)])
        takeoffs = Takeoffs(
            layout.fixtures.pads[pad], stand, place, place, flights.column, flights.feet, flights.heading, pad >= 0
        )
        arrivals = self._fly(takeoffs, flights)
        self._add(arrivals._replace(kind=np.full_like(arrivals.kind, MoveKind.LAUNCH.code), jumps=arrivals.jumps * 0))
