"""Nodes that all lead to each other at no cost are one zone. Zones are few, so a search over them is quick."""

import heapq
import math
from collections.abc import Callable
from functools import cached_property
from typing import Self

import numpy as np

from falldamage.levels.arrays import Ints, Mask, changes, strong_components
from falldamage.levels.level import Floats
from falldamage.levels.memo import Memo
from falldamage.levels.ways.roads import Roads

NO_LINK = -1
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
    """The links between zones that some edges make. Of those between the same two zones that pass the same gates and
    keys, the cheapest counts.
    """

    def __init__(self, zone: Ints, source: Ints, target: Ints, passing: Ints) -> None:
        self.zone, self.count = zone, int(zone.max()) + 1
        one, other = zone[source], zone[target]
        self.crossings = np.flatnonzero((one != other) | (passing != 0))
        """The rows of the edges that leave their zone, or pass something. A search takes a `cost` for each of these."""
        pair = one[self.crossings].astype(np.int64) * self.count + other[self.crossings]
        kind = pair * (int(passing.max(initial=0)) + 1) + passing[self.crossings]
        self._order = np.argsort(kind)
        self._first = np.flatnonzero(changes(kind[self._order]))
        self.onward: _Links = {}
        self._back: _Links = {}
        rows = self.crossings[self._order[self._first]]
        for link, (start, end) in enumerate(zip(one[rows].tolist(), other[rows].tolist(), strict=True)):
            self.onward.setdefault(start, []).append((end, link))
            self._back.setdefault(end, []).append((start, link))
        self.passing: list[int] = passing[rows].tolist()
        """For each link."""
        self._ends = one[rows].tolist(), other[rows].tolist()

    @cached_property
    def back_link(self) -> list[int]:
        """For each link, one that leads back past the same gates and keys, or past none; or else NO_LINK."""
        links = {each: link for link, each in enumerate(zip(*self._ends, self.passing, strict=True))}
        return [links.get((end, start, passing), links.get((end, start, 0), NO_LINK)) for start, end, passing in links]

    @classmethod
    def of(cls, roads: Roads, memo: Memo, free: Mask) -> Self:
        """`free` marks the edges that cost nothing. One through a gate never makes a zone."""
        source, target = roads.source, roads.target
        free = free & ~roads.is_gated
        zone = memo.get("zone", (free,), lambda: zone_of_each(roads.count, source, target, free))
        return memo.get("zones", (zone,), lambda: cls(zone, source, target, roads.passing))

    def least(self, cost: Floats) -> list[float]:
        """For each link, from a cost for each crossing."""
        costs: list[float] = np.minimum.reduceat(cost[self._order], self._first).tolist()
        return costs

    def cheapest_crossing(self, link: int, cost: Floats) -> int:
        """As an index into `crossings`."""
        rows = np.sort(np.split(self._order, self._first[link : link + 2])[1])
        return int(rows[cost[rows].argmin()])

    def spread_back(
        self, cost: Floats, ends: Ints, last: float, step: Callable[[float, float], float], limit: float
    ) -> Floats:
        """The least value that each node can have, with every gate open. The `ends` have `last`, `step` gives the
        value before a link from the one after it and the link's cost, and a node that leads to none has `limit`.
        """
        costs, least = self.least(cost), [float(limit)] * self.count
        queue = [(last, zone) for zone in sorted(set(self.zone[ends].tolist()))]
        while queue:
            value, zone = heapq.heappop(queue)
            if value < least[zone]:
                least[zone] = value
                for next_zone, link in self._back.get(zone, ()):
                    if costs[link] < math.inf and (before := step(value, costs[link])) < least[next_zone]:
                        heapq.heappush(queue, (before, next_zone))
        values: Floats = np.array(least)[self.zone]
        return values
