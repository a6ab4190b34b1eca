"""The drops and jumps of one player, found outward from the start points."""

import math

import numpy as np

from falldamage.levels.arrays import Ints, Mask, batches, pick, reached_from, stacked, unit_vectors
from falldamage.levels.graph import MoveKind, Moves, NodeKind
from falldamage.levels.moves.aiming import Aim
from falldamage.levels.moves.flights import Flights, Player
from falldamage.levels.moves.flying import Flyer
from falldamage.levels.moves.layout import Layout
from falldamage.levels.moves.stretches import MAX_RANGE, SLACK_TICKS
from falldamage.levels.moves.takeoffs import (
    PAST_THE_TARGET,
    back_up,
    before_steep_faces,
    every_second,
    off_edges,
    once_clear,
    through_one_way_floors,
    under_fixtures,
)
from falldamage.levels.progress import Progress
from falldamage.levels.terrain.heightfield import SKY, TICKS_PER_METRE

_LAZY_ROUNDS = 10
"""Most edges of a large level are never reached. For this many rounds, flights are tried only from what is reached."""
_FEW_TAKEOFFS = 3000
"""So few are quicker to fly all at once than round by round."""
_BATCH = 2**13
_AROUND_AN_EDGE = 0.75
"""Metres. From this far in under a ledge, a jump may still curve out and back on to it."""


class Exploration:
    """`moves` are all that were found. `reached` marks the nodes that any spawn leads to, whatever the falls cost."""

    def __init__(self, layout: Layout, player: Player, progress: Progress) -> None:
        terrain, self._done = layout.terrain, 0.0
        self._layout, self._terrain, self._player, self._progress = layout, terrain, player, progress
        self._flyer = flyer = Flyer(layout, player, lambda _: progress(self._done))
        self._highest = round(min(player.flight.highest_jump.rise * TICKS_PER_METRE, SKY / 4)) + SLACK_TICKS
        self.moves: list[Moves] = []
        self._links: list[Ints] = []
        self._add(layout.moves)

        edges = off_edges(layout, player)
        offered = stacked([each for ability in flyer.abilities for each in ability.takeoffs(layout.fixtures)])
        is_at_will = offered.are(MoveKind.DROP)
        steps = stacked([once_clear(edges, terrain), pick(offered, is_at_will), through_one_way_floors(layout, player)])
        drops = self._add(layout.landings.drop(steps))

        is_flown = every_second(terrain, terrain.edges.column, terrain.edges.direction)
        outward = stacked([pick(edges, is_flown), pick(offered, is_at_will)])
        upward = [
            back_up(layout, player, stacked([drops, *self._drops_under(outward)])),
            under_fixtures(layout, player),
        ]
        climbs = self._add(flyer.moves(flyer.varied(stacked([*upward, pick(offered, ~is_at_will)]))))

        others = [before_steep_faces(layout, player), *self._run_ups(outward, climbs)]
        aim = None if terrain.grid.is_side_view or not edges.size else Aim(edges, layout.region, player)
        self.reached = self._spread(stacked([outward, *others]), aim)

    def _spread(self, takeoffs: Flights, aim: Aim | None) -> Mask:
        """Fly from what is reached, until that reaches nothing new."""
        node, flyer = takeoffs.departure.source, self._flyer
        untried, rounds = np.ones(len(node), dtype=np.bool_), 0
        spawns = np.append(self._layout.starts, self._layout.other_spawns)
        while ((reached := self.reached_from(spawns))[node] & untried).any():
            everything = rounds >= _LAZY_ROUNDS or untried.sum() < _FEW_TAKEOFFS
            chosen = np.flatnonzero(untried & (reached[node] | everything))
            for some in batches(len(chosen), _BATCH):
                self._done += (1 - self._done) * (some.stop - some.start) / untried.sum()
                outward = pick(takeoffs, chosen[some])
                aimed = [aim.from_nodes(node[chosen[some]])] if aim else []
                varied = flyer.varied(stacked([outward, *aimed]))
                self._add(flyer.moves(stacked([once_clear(outward, self._terrain), varied])))
                untried[chosen[some]] = False
            rounds += 1
        return reached

    def reached_from(self, spawns: Ints) -> Mask:
        region = self._layout.region
        return reached_from(len(region), region[spawns], *np.concatenate(self._links, axis=1))[region]

    def _add(self, moves: Moves) -> Moves:
        self._progress(self._done)
        self.moves.append(moves)
        links = self._layout.region[np.stack([moves.source, moves.target])]
        self._links.append(links[:, links[0] != links[1]])
        return moves

    def _scouting(self, flights: Flights, distance: float) -> Flights:
        """These make no moves. They look for floors that a jump the other way might begin on."""
        return flights.flying(range=np.full(flights.size, distance), lowest=flights.stretch.feet - self._highest)

    def _drops_under(self, takeoffs: Flights) -> list[Moves]:
        """On to floors just in under each ledge. The rim of one is the best place to jump out and back from."""
        if self._highest < self._terrain.height:
            return []
        departures, arrivals = self._flyer.arrivals(
            self._scouting(once_clear(takeoffs, self._terrain), _AROUND_AN_EDGE)
        )
        return [self._layout.landings.land(departures, pick(arrivals, arrivals.at_rim))]

    def _run_ups(self, takeoffs: Flights, climbs: Moves) -> list[Flights]:
        """Places in the middle of a floor, such as on a slope, from which a jump might get to the edge of another."""
        layout, player, grid, jumps = self._layout, self._player, self._terrain.grid, 1 + self._player.flight.air_jumps
        if not player.flight.jump_height:
            return []
        row, across = np.divmod(takeoffs.stretch.column, grid.width)
        takeoffs = pick(takeoffs, grid.is_side_view | ((row + across) % 4 < 2))  # one for each metre of edge is enough
        scouts = self._scouting(takeoffs, min(float(player.range(np.zeros(()))), MAX_RANGE))
        # One long, high jump covers the same air as evenly spaced air jumps do.
        rise, speed = scouts.departure.jump_height * jumps, scouts.stretch.speed * math.sqrt(jumps)
        back = self._flyer.moves(scouts.flying(rise=rise, speed=speed))
        heading, distance = unit_vectors((back.turn - back.end)[:, :2])
        upper, lower = layout.region[back.source].astype(np.int64), layout.region[back.target]
        kept = (distance > 0) & (distance <= player.range((back.start - back.end)[:, 2])) & (upper != lower)
        # No run-up is needed where a plain jump already leads up from the same floor.
        climbed = layout.region[climbs.target].astype(np.int64) << 32 | layout.region[climbs.source]
        kept &= ~np.isin(upper << 32 | lower, climbed) & (layout.nodes.kind[back.target] == NodeKind.FLOOR)
        run_ups = Flights.on_the_spot(self._terrain, player, back.target[kept], back.end[kept], heading[kept])
        return [run_ups.flying(range=distance[kept] + PAST_THE_TARGET, clears=grid.ticks(back.start[kept, 2]))]
