"""Flights that are aimed at another floor. Those straight out from an edge would miss a small one off to the side."""

import numpy as np

from falldamage.levels.arrays import Ints, changes, expand, first_least, least_by_key, nth_with_key, pick, unit_vectors
from falldamage.levels.graph import MoveKind, NodeKind
from falldamage.levels.level import Floats
from falldamage.levels.moves.flights import Flights
from falldamage.levels.moves.layout import Layout
from falldamage.levels.moves.stretches import MAX_RANGE
from falldamage.levels.moves.takeoffs import PAST_THE_TARGET
from falldamage.levels.terrain.heightfield import TICKS_PER_METRE
from falldamage.simulation.player import Player

_LOOKED_DOWN = 4.0
"""Metres. Floors are looked for within the range of a flight to one this much lower. A glide looks all the way down."""
_SMALLEST_SPOT = 2.0
"""Metres. Edges are gathered into spots of this size, and into larger ones for a player who flies far."""
_SPOTS_IN_RANGE, _SPOTS_IN_A_BLOCK = 10, 4
"""From each block of spots, one flight is aimed at each floor within range."""


class _Spots:
    """Points, gathered by their floor and by cubes of one size."""

    def __init__(self, floor: Ints, points: Floats, size: float) -> None:
        key = _cubes(floor, points, size)
        self._rows = np.argsort(key, kind="stable")
        self._first = np.flatnonzero(changes(key[self._rows]))
        self._counts, self._points = np.diff(self._first, append=len(key)), points[self._rows]
        self.middles = np.add.reduceat(self._points, self._first) / self._counts[:, None]
        self.row = self._rows[self._first]
        """One of the points of each."""

    def nearest(self, spots: Ints, places: Floats) -> Ints:
        """For each of these spots, the row of its point that is nearest to a place."""
        owner, at = expand(self._first[spots], self._counts[spots])
        x, y, _ = self._points.T
        distance = (x[at] - places[:, 0][owner]) ** 2 + (y[at] - places[:, 1][owner]) ** 2
        return self._rows[at[first_least(distance, owner)] if len(at) else at]


def _cubes(floor: Ints, points: Floats, size: float) -> Ints:
    """A number for each floor and cube."""
    cube: Ints = np.floor(points / size).astype(np.int64) % 2**12 @ np.array([1, 2**12, 2**24])
    return floor.astype(np.int64) << 36 | cube


class Aim:
    """Finds the nearest pairs of edges between different floors, as Quake III's bot compiler does."""

    def __init__(self, layout: Layout, edges: Flights, player: Player) -> None:
        """Besides the `edges` of other floors, flights are aimed at whatever catches a body."""
        fixtures, self._region, self._player = layout.fixtures, layout.region, player
        caught_by = np.flatnonzero(fixtures.nodes.kind != NodeKind.LADDER)
        self._node = np.append(edges.departure.source, caught_by + fixtures.first)
        self._point = np.concatenate([edges.departure.start, fixtures.nodes.point[caught_by]])
        self._height = (layout.highest - layout.terrain.bottom) / TICKS_PER_METRE

    def from_takeoffs(self, takeoffs: Flights, group: Ints, most: int | None = None) -> Flights:
        """Some of them, each turned toward a floor in another `group`. Only the `most` promising go to any one."""
        if not takeoffs.size:
            return takeoffs
        player, (departure, stretch) = self._player, takeoffs
        # A body that is thrown is as well off as one that jumps from higher up.
        lift = np.maximum(stretch.rise - player.flight.jump_height, 0)
        origin = np.column_stack([stretch.place, departure.start[:, 2] + lift])
        down = lift.max() + (max(self._height, _LOOKED_DOWN) if player.glide else _LOOKED_DOWN)
        radius = min(player.range(-down), MAX_RANGE)
        size = max(radius / _SPOTS_IN_RANGE, _SMALLEST_SPOT)
        sources = _Spots(self._region[departure.source], origin, size)
        targets = _Spots(self._region[self._node], self._point, size)
        nodes = departure.source[sources.row], self._node[targets.row]
        source, target, lack = self._pairs(sources, targets, group[nodes[0]], group[nodes[1]], radius, size)
        block = np.unique(_cubes(group[nodes[0]], sources.middles, size * _SPOTS_IN_A_BLOCK), return_inverse=True)[1]
        floor = self._region[nodes[1]][target]
        best = least_by_key(lack, block[source] << 32 | floor)
        if most is not None:
            best = best[np.argsort(lack[best])]
            best = best[nth_with_key(group[nodes[0]][source[best]].astype(np.int64) << 32 | floor[best]) < most]
        source, target = source[best], target[best]

        # Close in on the nearest two edges, from each side in turn.
        land = targets.nearest(target, origin[sources.nearest(source, targets.middles[target])])
        leave = sources.nearest(source, self._point[land])
        heading, distance = unit_vectors((self._point[land] - origin[leave])[:, :2])
        # What lies behind the edge is reached by turning back under it, or from another edge.
        kept = ((heading * stretch.heading[leave]).sum(axis=1) > 0) | takeoffs.are(MoveKind.LAUNCH)[leave]
        kept &= distance <= self._range(self._point[land, 2] - origin[leave, 2]) + 0.5
        aimed = pick(takeoffs, leave[kept]).flying(heading=heading[kept], range=distance[kept] + PAST_THE_TARGET)
        return aimed.departing(aim=self._node[land[kept]])

    def _range(self, rise: Floats) -> Floats:
        """A wall that can be climbed need only be got to."""
        distance: Floats = self._player.range(rise - np.clip(rise, 0, self._player.gained_on_a_wall), np)
        return distance

    def _pairs(
        self, sources: _Spots, targets: _Spots, source_group: Ints, target_group: Ints, radius: float, size: float
    ) -> tuple[Ints, Ints, Floats]:
        """The spots of different groups that may be in range of each other, and by how much the range falls short."""
        from scipy.spatial import KDTree  # slow to import, so it waits for a level

        # Most of the spots are often in one group, and need not be paired with each other.
        largest, found = np.bincount(source_group).argmax(), []
        for some, others in (
            (source_group == largest, target_group != largest),
            (source_group != largest, target_group >= 0),
        ):
            near = KDTree(sources.middles[some]).sparse_distance_matrix(
                KDTree(targets.middles[others]), radius + size, output_type="ndarray"
            )
            found.append((np.flatnonzero(some)[near["i"]], np.flatnonzero(others)[near["j"]], near["v"]))
        source, target, apart = map(np.concatenate, zip(*found, strict=True))
        rows = np.flatnonzero(source_group[source] != target_group[target])
        source, target = source[rows], target[rows]
        rise = targets.middles[:, 2][target] - sources.middles[:, 2][source]
        reach = self._range(rise - size / 4)
        lack = np.sqrt(np.maximum(apart[rows] ** 2 - rise**2, 0)) - reach
        rows = np.flatnonzero((reach >= 0) & (lack <= size))
        return source[rows], target[rows], lack[rows]
