"""Nodes that all lead to each other at no cost are one zone. Zones are few, so a search over them is quick."""

import heapq
import math
from collections.abc import Callable

import numpy as np

from falldamage.levels.arrays import Ints, least_by_key, strong_components
from falldamage.levels.level import Floats

Links = dict[int, list[tuple[int, float]]]
"""For each zone, the zones that it leads to and what each costs."""


class Zones:
    def __init__(self, nodes: int, source: Ints, target: Ints) -> None:
        """`source` and `target` are the ends of the edges that cost nothing."""
        component = strong_components(nodes, source, target)
        # Numbered in the order of their first nodes, so that equal zones are equal arrays whichever edges made them.
        first = np.unique(component, return_index=True)[1]
        self.of_node: Ints = first.argsort().argsort().astype(np.int32)[component]
        self._count = len(first)

    def links(self, source: Ints, target: Ints, cost: Floats) -> Links:
        """From edges between nodes. Of those between the same two zones, the least finite cost counts."""
        finite = np.isfinite(cost)
        one, other, cost = self.of_node[source[finite]], self.of_node[target[finite]], cost[finite]
        best = least_by_key(cost, one.astype(np.int64) << 32 | other)
        links: Links = {}
        for zone, next_zone, value in zip(one[best].tolist(), other[best].tolist(), cost[best].tolist(), strict=True):
            links.setdefault(zone, []).append((next_zone, value))
        return links

    def spread(
        self, links: Links, origins: Ints, first: float, step: Callable[[float, float], float], limit: float
    ) -> Floats:
        """The least value that each node can have. The `origins` have `first`, `step` gives the value after a link
        from the one before it and the link's cost, and a node that none leads to has `limit`.
        """
        least = [float(limit)] * self._count
        queue = [(first, zone) for zone in sorted(set(self.of_node[origins].tolist()))]
        while queue:
            value, zone = heapq.heappop(queue)
            if value < least[zone]:
                least[zone] = value
                for next_zone, cost in links.get(zone, ()):
                    if (after := step(value, cost)) < least[next_zone]:
                        heapq.heappush(queue, (after, next_zone))
        values: Floats = np.array(least)[self.of_node]
        return values

    def dearest(self, origins: Ints, source: Ints, target: Ints, cost: Floats) -> Floats:
        """For each node, the least that the dearest edge can cost on a way there from the `origins`."""
        return self.spread(self.links(source, target, cost), origins, 0.0, max, math.inf)
