"""The cheapest and the shortest way that is survived, as rows of a network's edges."""

import heapq

import numpy as np

from falldamage.levels.arrays import Ints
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
        self._usable = np.isfinite(edges.damage) & (needed < endurance.full)[edges.target]
        self._direct = network.memo.get("direct", (self._usable,), lambda: self._lightest(edges.length))
        """The shortest way if damage did not add up, and the length from each node to a goal."""

    def cheapest(self, avoids_tight: bool = True) -> Ints:
        """The least damage, then the fewest tight moves, and then the least length."""
        edges, is_tight = self._network.edges, self._network.roads.is_tight & avoids_tight
        if not (edges.damage[self._direct[0]].any() or is_tight[self._direct[0]].any()):
            return self._direct[0]
        share = np.ceil(edges.damage / self._endurance.full * 1e8 - 1e-3) / 1e8  # equal but for rounding is equal
        weights = edges.length + is_tight * _METRES_FOR_A_TIGHT_MOVE + share * _METRES_FOR_FULL_HEALTH
        return self._survived(weights, *self._lightest(weights), 0)

    def shortest(self) -> Ints:
        return self._survived(self._network.edges.length, *self._direct, _HEALTH_STEP * self._endurance.full)

    def _lightest(self, weights: Floats) -> tuple[Ints, Floats]:
        return self._network.roads.lightest(np.where(self._usable, weights, np.inf))

    def _survived(self, weights: Floats, path: Ints, to_goal: Floats, health_step: float) -> Ints:
        """The lightest way is usually survived. Only if it is not does the slower search over health begin."""
        health, paid = self._endurance.full, self._network.edges.damage[path]
        for damage in paid[paid > 0].tolist():
            if not (health := self._endurance.after(health, damage)):
                return self._lightest_survived(weights[self._usable], to_goal, health_step)
        return path

    def _lightest_survived(self, weights: Floats, to_goal: Floats, health_step: float) -> Ints:
        """A* over nodes and health. A node is visited again only with more health, and never with too little."""
        edges, rows, endurance = self._network.edges, np.flatnonzero(self._usable), self._endurance
        first = np.searchsorted(edges.source[rows], np.arange(self._network.count + 1)).data
        # An array's `data` gives plain numbers as a list would, without first converting those that are never read.
        target, damage, weight = edges.target[rows].data, edges.damage[rows].data, weights.data
        remaining, needed, best_health = to_goal.data, self._needed.data, [-np.inf] * self._network.count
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
