"""Lifts and moving platforms. A platform's path is a row of stops, and its rider is swept from each to the next.

At each stop the body has room in some of the columns over the platform. Those that lie side by side are one node. Two
nodes are joined if the body can stay in a column of both while the platform moves on. So a platform that slides into
a wall leaves its rider behind, and one that passes through a thin wall carries nobody across.
"""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from falldamage.levels.arrays import Ints, find_in_sorted, islands, least_by_key, pick
from falldamage.levels.graph import NodeKind
from falldamage.levels.level import Floats
from falldamage.levels.moves.abilities.ability import Ability
from falldamage.levels.moves.fixtures import Catchers, Fixtures
from falldamage.levels.moves.flights import Flights
from falldamage.levels.moves.patches import joins_once
from falldamage.levels.placing import Platform
from falldamage.levels.terrain.heightfield import TICKS_PER_METRE

_MOST_STOPS = 400
"""For one leg of a path."""


class Rides(Ability):
    is_plain = True

    def catchers(self) -> Iterator[Catchers]:
        for platform in self.markers.platforms:
            stops = Catchers.touched(self.terrain, NodeKind.PLATFORM, self._stops(platform), platform.part)
            # A platform that has sunk a little into the floor leaves the body standing on that.
            feet, solid = stops.top[stops.node], self.terrain.solid
            floor = solid.around(stops.column, feet + self.terrain.step)[0]
            feet = np.maximum(feet, solid.top_at(floor, stops.column))
            has_room = self.terrain.is_clear(stops.column, feet, feet)
            if has_room.any():
                yield self._ridden(stops, stops.node[has_room], stops.column[has_room], feet[has_room])

    def takeoffs(self, fixtures: Fixtures) -> Iterator[Flights]:
        flights = fixtures.off_every_side(NodeKind.PLATFORM, self.player, at_walls=False)
        departure = flights.departure
        yield pick(flights, ~fixtures.are_missed(departure.source - fixtures.first, departure.start[:, :2]))
        # Whoever stands on a gate falls through when it opens.
        node, middle = fixtures.middles(NodeKind.PLATFORM)
        on_gate = np.isin(fixtures.nodes.part[node - fixtures.first], self.markers.locks.parts_with_top)
        yield Flights.on_the_spot(self.terrain, self.player, node[on_gate], middle[on_gate], 0 * middle[on_gate, :2])

    def _stops(self, platform: Platform) -> Floats:
        """The platform's top at places along its path, close enough to step on to from any floor that it passes."""
        top = platform.box.copy()
        top[0, 2] = top[1, 2]
        across = np.maximum((top[1] - top[0])[:2] / 2, self.terrain.radius)
        spacing = np.array([*across, max(self.terrain.step / TICKS_PER_METRE, 0.25)])
        offsets = [platform.offsets[:1]]
        for one, other in pairwise(platform.offsets):
            count = min(math.ceil((np.abs(other - one) / spacing).max()), _MOST_STOPS)
            offsets.append(np.linspace(one, other, count + 1)[1:])
        stops: Floats = top + np.concatenate(offsets)[:, None]
        return stops

    def _ridden(self, stops: Catchers, stop: Ints, column: Ints, feet: Ints) -> Catchers:
        """From one row for each column that has room at each stop."""
        terrain, grid, keys = self.terrain, self.terrain.grid, stop.astype(np.int64) << 32 | column
        beside = np.concatenate([find_in_sorted(keys, keys + step) for step in grid.steps[:2]], axis=1)
        node = islands(len(keys), *beside)
        now, then = find_in_sorted(keys, keys + (1 << 32))
        carried = terrain.is_clear(column[now], feet[now], feet[then])
        # Each node lies as near to the middle of the platform as there is room.
        middle = stops.nodes.point[stop]
        places = grid.inside(column, middle[:, :2])
        nearest = least_by_key(np.hypot(*(places - middle[:, :2]).T), node)
        nodes, top = pick(stops.nodes, stop[nearest]), stops.top[stop[nearest]]
        nodes.point[:] = np.column_stack([places[nearest], grid.metres(feet[nearest])])
        return Catchers(nodes, top, top, node, column, joins_once(node[now[carried]], node[then[carried]]))
