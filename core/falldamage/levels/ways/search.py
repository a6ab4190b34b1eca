"""The cheapest and the shortest way that is survived, as rows of a network's edges."""

import heapq

import numpy as np
from scipy.sparse import coo_array, csgraph

from falldamage.levels.arrays import Ints, changes, first_least
from falldamage.levels.level import Floats
from falldamage.levels.progress import Progress
from falldamage.levels.ways.health import Endurance
from falldamage.levels.ways.network import Network

_METRES_FOR_FULL_HEALTH = 1e11
"""What damage weighs beside length, so that length only decides between ways that cost the same."""
_METRES_FOR_A_TIGHT_MOVE = 1e5
"""What a tight move weighs beside length. That is more than any detour, and less than any damage that shows."""
_HEALTH_STEP = 0.01
"""In the search for the shortest way, a longer way to a node counts only with this share more health."""


class WaySearch:
    def __init__(self, network: Network, endurance: Endurance, needed: Floats, progress: Progress) -> None:
        """`needed` is the health that must be exceeded at each node, and some start must have enough."""
        self._network, self._endurance, self._needed, self._progress = network, endurance, needed, progress
        edges = network.edges
        self._usable = np.flatnonzero(np.isfinite(edges.damage) & (needed[edges.target] < endurance.full))

    def cheapest(self) -> Ints:
        """The least damage, then the fewest tight moves, and then the least length."""
        edges, rows = self._network.edges, self._usable
        share = np.ceil(edges.damage[rows] / self._endurance.full * 1e8 - 1e-3) / 1e8  # equal but for rounding is equal
        is_tight = np.append(self._network.graph.moves.is_tight, False)[edges.move[rows]]  # NO_MOVE picks the last
        return self._best(edges.length[rows] + is_tight * _METRES_FOR_A_TIGHT_MOVE + share * _METRES_FOR_FULL_HEALTH, 0)

    def shortest(self) -> Ints:
        return self._best(self._network.edges.length[self._usable], _HEALTH_STEP * self._endurance.full)

    def _best(self, weights: Floats, health_step: float) -> Ints:
        """The lightest way is usually survived. Only if it is not does the slower search over health begin."""
        network, edges, rows = self._network, self._network.edges, self._usable
        weights = weights + 1e-6  # SciPy takes a weight of 0 for no edge
        pair = edges.source[rows].astype(np.int64) * network.count + edges.target[rows]
        lightest = first_least(weights, np.cumsum(changes(pair)))
        ends = (edges.target[rows[lightest]].astype(np.int32), edges.source[rows[lightest]].astype(np.int32))
        backward = coo_array((weights[lightest], ends), shape=(network.count,) * 2).tocsr()
        to_goal, toward, _ = csgraph.dijkstra(
            backward, indices=network.graph.goals, return_predecessors=True, min_only=True
        )
        starts = network.graph.starts
        nodes = [int(starts[to_goal[starts].argmin()])]
        while toward[nodes[-1]] >= 0:
            nodes.append(int(toward[nodes[-1]]))
        path: Ints = rows[lightest[np.searchsorted(pair[lightest], np.array(nodes[:-1]) * network.count + nodes[1:])]]
        health = self._endurance.full
        for damage in edges.damage[path].tolist():
            if not (health := self._endurance.after(health, damage)):
                return self._lightest_survived(weights, to_goal, health_step)
        return path

    def _lightest_survived(self, weights: Floats, to_goal: Floats, health_step: float) -> Ints:
        """A* over nodes and health. A node is visited again only with more health, and never with too little."""
        edges, rows, endurance = self._network.edges, self._usable, self._endurance
        first = np.searchsorted(edges.source[rows], np.arange(self._network.count + 1)).tolist()
        target, damage, weight = edges.target[rows].tolist(), edges.damage[rows].tolist(), weights.tolist()
        remaining, needed, best_health = to_goal.tolist(), self._needed.tolist(), [-np.inf] * self._network.count
        trail: list[tuple[int, int]] = []  # for each visit: the edge that it came by, and the visit before
        queue = sorted(
            (remaining[node], -endurance.full, 0.0, node, -1, -1) for node in self._network.graph.starts.tolist()
        )
        while True:
            _, lost, so_far, node, edge, before = heapq.heappop(queue)
            if -lost <= best_health[node] + health_step:
                continue
            best_health[node] = -lost
            trail.append((edge, before))
            if not remaining[node]:
                break
            if len(trail) % 500 == 0:
                self._progress(0.5)
            for edge in range(first[node], first[node + 1]):
                health, to = endurance.after(-lost, damage[edge]) if damage[edge] else -lost, target[edge]
                if health > needed[to] and health > best_health[to] + health_step:
                    total = so_far + weight[edge]
                    heapq.heappush(queue, (total + remaining[to], -health, total, to, edge, len(trail) - 1))
        path, (edge, before) = [], trail[-1]
        while edge >= 0:
            path.append(edge)
            edge, before = trail[before]
        return rows[path[::-1]]
