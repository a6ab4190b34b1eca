"""Nodes that all lead to each other at no cost are one zone. Zones are few, so a search over them is quick."""

import heapq
import math
from collections.abc import Callable

import numpy as np

from falldamage.levels.arrays import Ints, Mask, changes, strong_components
from falldamage.levels.level import Floats

_Links = dict[int, list[tuple[int, int]]]
"""For each zone: the zones that it leads to, each with the number of that link."""


def zone_of_each(nodes: int, source: Ints, target: Ints, free: Mask) -> Ints:
    """`source` and `target` are the ends of the edges, of which the `free` ones cost nothing."""
    component = strong_components(nodes, source[free], target[free])
    # Numbered in the order of their first nodes, so that equal zones are equal arrays whichever edges made them.
    first = np.full(component.max() + 1, nodes)
    np.minimum.at(first, component, np.arange(nodes))
    zone: Ints = first.argsort().argsort().astype(np.int32)[component]
    return zone


class Zones:
    """The links between zones that some edges make. Of those between the same two zones, the cheapest counts."""

    def __init__(self, zone: Ints, source: Ints, target: Ints) -> None:
        self._zone, self._count = zone, int(zone.max()) + 1
        one, other = zone[source], zone[target]
        self.crossings = np.flatnonzero(one != other)
        """The rows of the edges that lead from one zone to another. A search takes a `cost` for each of these."""
        pair = one[self.crossings].astype(np.int64) << 32 | other[self.crossings]
        self._order = np.argsort(pair)
        self._first = np.flatnonzero(changes(pair[self._order]))
        self._onward: _Links = {}
        self._back: _Links = {}
        rows = self.crossings[self._order[self._first]]
        for link, (start, end) in enumerate(zip(one[rows].tolist(), other[rows].tolist(), strict=True)):
            self._onward.setdefault(start, []).append((end, link))
            self._back.setdefault(end, []).append((start, link))

    def spread(
        self,
        cost: Floats,
        origins: Ints,
        first: float,
        step: Callable[[float, float], float],
        limit: float,
        backward: bool = False,
    ) -> Floats:
        """The least value that each node can have. The `origins` have `first`, `step` gives the value after a link
        from the one before it and the link's cost, and a node that none leads to has `limit`.
        """
        costs = np.minimum.reduceat(cost[self._order], self._first).tolist()
        links = self._back if backward else self._onward
        least = [float(limit)] * self._count
        queue = [(first, zone) for zone in sorted(set(self._zone[origins].tolist()))]
        while queue:
            value, zone = heapq.heappop(queue)
            if value < least[zone]:
                least[zone] = value
                for next_zone, link in links.get(zone, ()):
                    if costs[link] < math.inf and (after := step(value, costs[link])) < least[next_zone]:
                        heapq.heappush(queue, (after, next_zone))
        values: Floats = np.array(least)[self._zone]
        return values

    def dearest(self, cost: Floats, origins: Ints, backward: bool = False) -> Floats:
        """For each node, the least that the dearest edge can cost on a way there from the `origins`, or else back."""
        return self.spread(cost, origins, 0.0, max, math.inf, backward)
