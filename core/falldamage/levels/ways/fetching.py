"""Where a player gets to if they fetch keys on the way. The search is over zones, so it is quick with many keys.

A key does no harm, unless it takes a floor away. So of two arrivals in a zone, one with all of the other's keys that is
no worse off makes the other needless. A player first takes every key that is free to fetch and come back from, so those
never multiply the search.
"""

import heapq
import math
from collections.abc import Callable, Container, Iterable, Iterator
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np

from falldamage.levels.arrays import Ints
from falldamage.levels.level import Floats
from falldamage.levels.locks import EVERY, members
from falldamage.levels.ways.roads import Roads
from falldamage.levels.ways.zones import NO_LINK, Zones

_MOST_IN_A_ZONE = 32
"""The most arrivals that one zone keeps. Beyond this, a new one is kept only if it has more keys than all of them."""
_Link = tuple[int, int, int, int, float, float]
"""The zone that it leads to, its number, its gates, its keys, its cost, and the cost of the link back."""


class Measure(NamedTuple):
    """What a search keeps as low as it can. It begins at `first`, and `step` gives it after a link of some cost."""

    first: float
    step: Callable[[float, float], float]
    limit: float
    """A way that gets to this has ended."""


DEAREST = Measure(0.0, max, math.inf)
"""What the dearest link on the way costs."""


class Arrival(NamedTuple):
    zone: int
    keys: int
    value: float
    link: int = NO_LINK
    before: "Arrival | None" = None
    fetched: tuple[int, ...] = ()
    """The keys that were held on arriving, and then after each further key that was free to fetch from here."""

    def history(self) -> "list[Arrival]":
        """From the first to this one."""
        arrivals = [self]
        while before := arrivals[-1].before:
            arrivals.append(before)
        return arrivals[::-1]


class KeySearch:
    def __init__(self, roads: Roads, zones: Zones, cost: Floats, measure: Measure) -> None:
        """`cost` has a value for each of the zones' crossings. It is infinite where one cannot be taken."""
        self.roads, self.zones, self.measure, self._passings = roads, zones, measure, roads.graph.passings
        self._costs, self._by_zone = zones.least(cost), dict[int, list[_Link]]()
        self.was_cut_short = False
        """Some arrivals were dropped for being too many, so a way may have been missed."""
        self._risky = self._passings.locks.keys_of(self._passings.vanishing)
        self._offered: dict[int, int] = {}

    def _links(self, zone: int) -> list[_Link]:
        """Those that can be taken from a zone. One through a gate is left out where another needs none."""
        if (links := self._by_zone.get(zone)) is None:
            costs, back, passing, every = self._costs, self.zones.back_link, self.zones.passing, self._passings.all
            usable = [(end, link) for end, link in self.zones.onward.get(zone, ()) if costs[link] < math.inf]
            plain = {end: costs[link] for end, link in usable if not passing[link]} | {zone: 0}
            self._by_zone[zone] = links = [
                (end, link, gates, keys, costs[link], math.inf if back[link] == NO_LINK else costs[back[link]])
                for end, link in usable
                for gates, keys in [every[passing[link]]]
                if keys or not gates or costs[link] < plain.get(end, math.inf)
            ]
        return links

    def is_as_good(self, one: Arrival, other: Arrival) -> bool:
        return not (other.keys & ~one.keys or (one.keys ^ other.keys) & self._risky) and one.value <= other.value

    def at(self, nodes: Ints, keys: int = 0) -> list[Arrival]:
        return [Arrival(zone, keys, self.measure.first) for zone in sorted(set(self.zones.zone[nodes].tolist()))]

    def spread(self, origins: Iterable[Arrival], allowed: int = EVERY) -> Iterator[Arrival]:
        """Every arrival that is not needless so far, best first. Only the `allowed` keys are taken."""
        turn, kept = count(), dict[int, list[Arrival]]()
        queue = sorted((each.value, 0, next(turn), each) for each in origins)

        def is_needless(arrival: Arrival) -> bool:
            return any(self.is_as_good(other, arrival) for other in kept.get(arrival.zone, ()))

        while queue:
            if is_needless(entry := heapq.heappop(queue)[-1]):
                continue
            roamed = [each for each in self._roam(entry, allowed) if self._keep(each, kept.setdefault(each.zone, []))]
            yield from roamed
            inside = {each.zone for each in roamed}
            for arrival in roamed:
                for step in self.steps(arrival, allowed, inside):
                    if not is_needless(step):
                        heapq.heappush(queue, (step.value, -step.keys.bit_count(), next(turn), step))

    def steps(self, arrival: Arrival, allowed: int, needless: Container[int] = ()) -> Iterator[Arrival]:
        """Those that are one link further on. One in a `needless` zone counts only if it has a new key."""
        (_, step, limit), (zone, keys, value) = self.measure, arrival[:3]
        shut, wanted = ~self._passings.opened_by(keys), allowed & ~keys
        for end, link, gates, more, cost, _ in self._links(zone):
            if (end not in needless or more & wanted) and not gates & shut and (after := step(value, cost)) < limit:
                yield Arrival(end, keys | more & allowed, after, link, arrival)

    def _roam(self, entry: Arrival, allowed: int) -> list[Arrival]:
        """An arrival in each zone that the player can go to and come back from at no cost, with all the keys there."""
        if not self._passings.locks.keys:
            return [entry]
        (zone, keys, value), step, opened_by = entry[:3], self.measure.step, self._passings.opened_by
        zones, seen, fetched, waiting = [], set[int](), [keys], list[tuple[int, int, int]]()
        ready, shut = [(zone, 0)], ~opened_by(keys)
        while ready:
            zone, more = ready.pop()
            if more & allowed & ~keys:
                keys |= more & allowed
                fetched.append(keys)
            if zone not in seen:
                seen.add(zone)
                zones.append(zone)
                for end, _, gates, more, cost, cost_back in self._links(zone):
                    if cost_back < math.inf and (end not in seen or more & ~keys) and not more & self._risky:
                        dearer = max(cost, cost_back)
                        is_free = dearer <= 0 or step(value, dearer) <= value
                        if is_free and gates & shut:
                            waiting.append((gates, end, more))
                        elif is_free:
                            ready.append((end, more))
            if not ready and waiting and shut != (shut := ~opened_by(keys)):
                ready = [each[1:] for each in waiting if not each[0] & shut]
                waiting = [each for each in waiting if each[0] & shut]
        first = entry._replace(keys=keys, fetched=tuple(fetched))
        return [first, *(Arrival(zone, keys, value, NO_LINK, first) for zone in zones[1:])]

    def _keep(self, arrival: Arrival, others: list[Arrival]) -> bool:
        """Add it to the `others` in its zone, unless it is needless. They came first, so none is worse off."""
        if others:
            if any(self.is_as_good(other, arrival) for other in others):
                return False
            # All that are still to come are no better off than this one.
            others[:] = (other for other in others if not self.is_as_good(arrival, other._replace(value=arrival.value)))
        if len(others) >= _MOST_IN_A_ZONE and arrival.keys.bit_count() <= max(each.keys.bit_count() for each in others):
            self.was_cut_short = True
            return False
        others.append(arrival)
        return True

    @cached_property
    def from_starts(self) -> dict[int, list[Arrival]]:
        return self.by_zone(self.spread(self.at(self.roads.graph.starts)))

    def by_zone(self, arrivals: Iterable[Arrival]) -> dict[int, list[Arrival]]:
        """Best first, and without those that a later one made needless."""
        found: dict[int, list[Arrival]] = {}
        for arrival in arrivals:
            earlier = found.get(arrival.zone, ())
            found[arrival.zone] = [*(each for each in earlier if not self.is_as_good(arrival, each)), arrival]
        return found

    def least(self) -> Floats:
        """For each node, the least value that arrives from a start, or else the limit."""
        least = np.full(self.zones.count, self.measure.limit, dtype=np.float64)
        least[list(self.from_starts)] = [arrivals[0].value for arrivals in self.from_starts.values()]
        values: Floats = least[self.zones.zone]
        return values

    def best(self, origins: Iterable[Arrival], ends: Ints, must: int = 0, allowed: int = EVERY) -> Arrival | None:
        """At any of the nodes in `ends`, with all the keys that it `must` have."""
        zones = set(self.zones.zone[ends].tolist())
        return next(
            (each for each in self.spread(origins, allowed) if each.zone in zones and not must & ~each.keys), None
        )

    def to_goal(self, must: int = 0, allowed: int = EVERY) -> Arrival | None:
        """The same, from a start to a goal."""
        return self.best(self.at(self.roads.graph.starts), self.roads.graph.goals, must, allowed)

    def finish(self) -> Arrival | None:
        """The best arrival at a goal, of those that have been to the most places which must be visited."""
        places, goals = self._passings.locks.must_visit, set(self.zones.zone[self.roads.graph.goals].tolist())
        if (best := self.to_goal(places)) or not places:
            return best
        arrivals = (each for zone in sorted(goals) for each in self.from_starts.get(zone, ()))
        return min(arrivals, key=lambda each: (-(each.keys & places).bit_count(), each.value), default=None)

    def opened(self, arrivals: Iterable[Arrival]) -> int:
        """The gates that any of them has opened."""
        opened = 0
        for keys in {arrival.keys for arrival in arrivals}:
            opened |= self._passings.opened_by(keys)
        return opened

    def offered(self, keys: int) -> int:
        """The further keys that a player may get to, who has these from the start."""
        passings = self._passings
        if (opened := passings.opened_by(keys) | passings.tops_of(passings.vanishing)) not in self._offered:
            offered, waiting = 0, [each.zone for each in self.at(self.roads.graph.starts)]
            seen = set(waiting)
            for zone in waiting:
                for end, _, gates, more, _, _ in self._links(zone):
                    if not gates & ~opened:
                        offered |= more
                        waiting += [] if end in seen else [end]
                        seen.add(end)
            self._offered[opened] = offered
        return self._offered[opened] & ~keys

    @cached_property
    def sure_keys(self) -> dict[int, int]:
        """For each zone that a link leads to, keys that nobody gets there without: a gate on every way needs them."""
        needs = [gate.lock.needed_keys for gate in self._passings.locks.gates]
        sure = dict.fromkeys(self.zones.zone[self.roads.graph.starts].tolist(), 0)
        waiting = list(sure)
        for zone in waiting:
            for end, _, gates, *_ in self._links(zone):
                if end != zone:
                    keys = sure[zone]
                    for gate in members(self._passings.true_gates(gates)) if gates else ():
                        keys |= needs[gate]
                    if sure.get(end, EVERY) & ~keys:
                        sure[end] = sure.get(end, EVERY) & keys
                        waiting.append(end)
        return sure
