"""The cheapest and the shortest way that is survived, as rows of a network's edges."""

import heapq
from functools import cache
from typing import Any

import numpy as np

from falldamage.levels.arrays import Ints, Mask
from falldamage.levels.level import Floats
from falldamage.levels.progress import Progress
from falldamage.levels.ways.courses import Courses, Staged, reach_search
from falldamage.levels.ways.fetching import KeySearch
from falldamage.levels.ways.health import Endurance
from falldamage.levels.ways.network import Network

_METRES_FOR_FULL_HEALTH = 1e11
"""What damage weighs beside length, so that length only decides between ways that cost the same."""
_METRES_FOR_A_TIGHT_MOVE = 1e5
"""What a tight move weighs beside length. That is more than any detour, and less than any damage that shows."""
_MOST_WAYS_KEPT = 32
_HEALTH_STEP = 0.01
"""In the search for the shortest way, a longer way to a node counts only with this share more health."""


class WaySearch:
    def __init__(
        self, network: Network, endurance: Endurance, search: KeySearch, needed: Floats, must: int, progress: Progress
    ) -> None:
        """The `search` for health must get to a goal, with the keys that a way `must` have. `needed` is the health
        that must be exceeded at each node.
        """
        self._network, self._endurance, self._needed, self._progress = network, endurance, needed, progress
        edges, self._search, self._courses = network.edges, search, Courses(network.roads, network.memo, must)
        self._must = must
        self._usable = np.isfinite(edges.damage) & (needed < endurance.full)[edges.target]
        self._direct = network.memo.get(
            "direct", (self._usable, must), lambda: self._courses.lightest(self._if_usable(edges.length))
        )
        """The shortest way if damage did not add up."""

    def cheapest(self, avoids_tight: bool = True) -> Ints:
        """The least damage, then the fewest tight moves, and then the least length."""
        edges, is_tight = self._network.edges, self._network.roads.is_tight & avoids_tight
        if not (edges.damage[self._direct].any() or is_tight[self._direct].any()):
            return self._direct
        if self._network.roads.has_gates and (free := self._free_way(is_tight)) is not None:
            return free
        share = np.ceil(edges.damage / self._endurance.full * 1e8 - 1e-3) / 1e8  # equal but for rounding is equal
        weights = self._if_usable(edges.length + is_tight * _METRES_FOR_A_TIGHT_MOVE + share * _METRES_FOR_FULL_HEALTH)
        return self._survived(weights, self._courses.lightest(weights, self._search), 0)

    def _free_way(self, is_tight: Mask) -> Ints | None:
        """A search with keys is too slow for each step of a drag. So it is first made as if falls hurt only from the
        next whole metre, and kept. If that way costs nothing even so, it is the cheapest.
        """
        network, roads = self._network, self._network.roads
        hurts, heights = network.edges.damage > 0, roads.of_moves(roads.graph.moves.fall_height)
        least = np.floor(heights[hurts & np.isfinite(network.edges.damage)].min(initial=np.inf)) + 1
        allowed = ~(hurts & (heights >= least))

        def search() -> Ints | None:
            reach = reach_search(roads, network.memo, allowed)
            if not reach.to_goal(self._must):
                return None
            weights = np.where(allowed, roads.length + is_tight * _METRES_FOR_A_TIGHT_MOVE, np.inf)
            return self._courses.lightest(weights, reach)

        path = network.memo.get("free way", (allowed, is_tight, self._must), search, _MOST_WAYS_KEPT)
        return None if path is None or hurts[path].any() else path

    def shortest(self) -> Ints:
        lengths = self._if_usable(self._network.edges.length)
        return self._survived(lengths, self._direct, _HEALTH_STEP * self._endurance.full)

    def _if_usable(self, weights: Floats) -> Floats:
        return np.where(self._usable, weights, np.inf)

    def _survived(self, weights: Floats, path: Ints, health_step: float) -> Ints:
        """The lightest way is usually survived. Only if it is not does the slower search over health begin."""
        health, paid = self._endurance.full, self._network.edges.damage[path]
        for damage in paid[paid > 0].tolist():
            if not (health := self._endurance.after(health, damage)):
                staged = self._courses.staged(weights, self._search)
                # Health is compared in steps, which may lose the only way to a key. Then it is compared exactly.
                paths = (self._lightest_survived(weights, staged, step) for step in (health_step, 0))
                return next(each for each in paths if each is not None)
        return path

    def _lightest_survived(self, weights: Floats, staged: Staged, health_step: float) -> Ints | None:
        """A* over nodes, keys and health. A node is visited again only with more health, and never with too little."""
        roads, rows, endurance = self._network.roads, np.flatnonzero(self._usable), self._endurance
        first = np.searchsorted(roads.source[rows], np.arange(roads.count + 1)).data
        # An array's `data` gives plain numbers as a list would, without first converting those that are never read.
        target, damage, weight = roads.target[rows].data, self._network.edges.damage[rows].data, weights[rows].data
        needed, passing, passings = self._needed.data, roads.passing[rows].data, roads.graph.passings
        goals = set(roads.graph.goals.tolist())

        @cache
        def in_stage(stage: int) -> tuple[Any, list[float]]:
            """For each node, the weight from there to a goal, and the most health that has been there."""
            return staged.to_goal(stage).data, [-np.inf] * roads.count

        trail: list[tuple[int, int]] = []  # for each visit: the edge that it came by, and the visit before
        queue = sorted((in_stage(0)[0][at], -endurance.full, 0.0, at, 0, -1, -1) for at in roads.graph.starts.tolist())
        while queue:
            _, lost, so_far, node, stage, edge, before = heapq.heappop(queue)
            here = in_stage(stage)
            if -lost <= here[1][node] + health_step:
                continue
            here[1][node] = -lost
            trail.append((edge, before))
            if node in goals and staged.is_finished(stage):
                return rows[_edges_of(trail)]
            if len(trail) % 500 == 0:
                self._progress(0.5)
            for edge in range(first[node], first[node + 1]):
                then, (remaining, best_health) = stage, here
                if passing[edge]:
                    gates, keys = passings.all[passing[edge]]
                    if gates & ~passings.opened_by(stage):
                        continue
                    remaining, best_health = in_stage(then := staged.after(stage, keys))
                health, to = endurance.after(-lost, damage[edge]) if damage[edge] else -lost, target[edge]
                if health > needed[to] and health > best_health[to] + health_step and remaining[to] < np.inf:
                    total = so_far + weight[edge]
                    heapq.heappush(queue, (total + remaining[to], -health, total, to, then, edge, len(trail) - 1))
        return None


def _edges_of(trail: list[tuple[int, int]]) -> list[int]:
    """Those that lead to the last visit."""
    path, (edge, before) = [], trail[-1]
    while edge >= 0:
        path.append(edge)
        edge, before = trail[before]
    return path[::-1]
