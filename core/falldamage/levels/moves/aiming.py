"""Jumps that are aimed at another floor. Those straight out from an edge would miss a small one off to the side."""

import numpy as np

from falldamage.levels.arrays import Ints, expand, first_least, least_by_key, pick, unit_vectors
from falldamage.levels.level import Floats
from falldamage.levels.moves.flights import Flights, Player
from falldamage.levels.moves.takeoffs import PAST_THE_TARGET

_BLOCK = 8.0
"""Metres. From each square of this size, one jump is aimed at each floor within range."""
_LOOKED_DOWN = 4.0
"""Metres. The range is that of a jump to a floor this much lower."""
_FURTHEST = 20.0
_PATCH_SLACK = 2.0
"""Metres by which the nearest edges of two patches may be closer than their middles."""


class Aim:
    """Finds the nearest pairs of edges between different floors, as Quake III's bot compiler does."""

    def __init__(self, edges: Flights, region: Ints, player: Player) -> None:
        """`region` numbers the nodes by the floor that they are in."""
        from scipy.spatial import KDTree  # slow to import, so it waits for a level

        self._edges = edges = pick(edges, np.argsort(edges.departure.source, kind="stable"))
        node = edges.departure.source
        self._nodes, self._first, self._counts = np.unique(node, return_index=True, return_counts=True)
        self._middles = np.add.reduceat(edges.departure.start, self._first) / self._counts[:, None]
        self._region, self._player = region[self._nodes], player
        self._tree = KDTree(self._middles)
        block = np.floor(self._middles / _BLOCK).astype(np.int64) % 1024 @ np.array([1, 2**10, 2**20])
        self._block = np.unique(self._region.astype(np.int64) << 30 | block, return_inverse=True)[1]

    def from_nodes(self, nodes: Ints) -> Flights:
        """Take-offs from these nodes, each turned toward its target."""
        stand, edges = self._edges.departure.start, self._edges.stretch
        source, target = self._pairs(np.flatnonzero(np.isin(self._nodes, nodes)))
        # Close in on the nearest two edges, from each side in turn.
        leave = self._nearest_edge(source, self._middles[target, :2])
        land = self._nearest_edge(target, edges.place[leave])
        leave = self._nearest_edge(source, edges.place[land])
        heading, distance = unit_vectors(stand[land, :2] - edges.place[leave])
        # What lies behind the edge is reached by turning back under it, or from another edge.
        kept = (heading * edges.heading[leave]).sum(axis=1) > 0
        kept &= distance <= self._player.range(stand[land, 2] - stand[leave, 2]) + 0.5
        return pick(self._edges, leave[kept]).flying(heading=heading[kept], range=distance[kept] + PAST_THE_TARGET)

    def _pairs(self, sources: Ints) -> tuple[Ints, Ints]:
        """For each block of the sources and each other floor, the two patches that are nearest to each other."""
        from scipy.spatial import KDTree

        radius = min(float(self._player.range(np.array(-_LOOKED_DOWN))), _FURTHEST) + _PATCH_SLACK
        near = KDTree(self._middles[sources]).sparse_distance_matrix(self._tree, radius, output_type="ndarray")
        source, target = sources[near["i"]], near["j"]
        rise = self._middles[:, 2][target] - self._middles[:, 2][source]
        apart = (self._region[source] != self._region[target]) & (rise <= self._player.flight.highest_jump.rise + 1)
        source, target, distance = source[apart], target[apart], near["v"][apart]
        best = least_by_key(distance, self._block[source].astype(np.int64) << 32 | self._region[target])
        return source[best], target[best]

    def _nearest_edge(self, patches: Ints, places: Floats) -> Ints:
        owner, edge = expand(self._first[patches], self._counts[patches])
        x, y = self._edges.stretch.place.T
        distance = (x[edge] - places[:, 0][owner]) ** 2 + (y[edge] - places[:, 1][owner]) ** 2
        return edge[first_least(distance, owner)] if len(edge) else edge
