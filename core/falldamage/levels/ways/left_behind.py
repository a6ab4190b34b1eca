"""Places that are traps for want of a key, and the gates that keep a player from a goal.

A place is such a trap if a player can get there without some keys, and then cannot finish, however well they have
played otherwise. Only the keys that a way on from there relies on are tried, one more at a time.
"""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from falldamage.levels.arrays import Ints, Mask
from falldamage.levels.level import Floats
from falldamage.levels.locks import members
from falldamage.levels.memo import Memo
from falldamage.levels.results import Survey
from falldamage.levels.ways.courses import reach_search
from falldamage.levels.ways.fetching import Arrival, KeySearch
from falldamage.levels.ways.keys_along import gates_along
from falldamage.levels.ways.passing_by import edges_past
from falldamage.levels.ways.roads import Roads

_MOST_WITHHELD_SETS = 256
_METRES_FOR_A_SHUT_GATE = 1e6


class Stranded(NamedTuple):
    """A player who cannot finish."""

    arrival: Arrival
    withheld: int
    """The keys that they have left behind. With none, nobody who gets there can finish."""


class Blockers(NamedTuple):
    """What keeps a player from going on."""

    gates: tuple[int, ...] = ()
    keys: tuple[int, ...] = ()


class LeftBehind:
    def __init__(self, survey: Survey, search: KeySearch) -> None:
        """The `search` is for health."""
        self._survey, self._search, self._useful = survey, search, search.roads.useful_keys
        self._goals = set(search.zones.zone[search.roads.graph.goals].tolist())
        self._good: dict[int, list[Arrival]] = {}
        """By zone, arrivals that are known to finish."""
        self._without = {0: search.from_starts}

    def stranded(self, may_finish: Mask) -> dict[int, Stranded]:
        """By zone. Only the nodes that `may_finish`, as they would with every gate open, are looked at."""
        search = self._search
        if not self._useful:
            return {}
        zones = set(search.zones.zone[may_finish].tolist())
        best = (arrivals[0] for zone, arrivals in search.from_starts.items() if zone in zones)
        # A way that the worst off can finish will do for the others too.
        bare = [Arrival(each.zone, search.sure_keys[each.zone], each.value) for each in best]
        bare.sort(key=lambda each: -each.value)
        found = ((each.zone, None if self._finishes(each) else self._stranded(each)) for each in bare)
        return {zone: stranded for zone, stranded in found if stranded}

    def _stranded(self, bare: Arrival) -> Stranded | None:
        """`bare` has only the keys that everyone in its zone has."""
        waiting = [0]
        for withheld in waiting:
            if arrivals := self._arrivals(withheld).get(bare.zone):
                if (lucky := next(filter(self._finishes, arrivals), None)) is None:
                    if withheld and not self._reached_past(withheld)[self._search.zones.zone == bare.zone].any():
                        continue
                    return Stranded(arrivals[0], withheld)
                waiting += [
                    each for key in self._relied_on(lucky, bare.keys) if (each := withheld | key) not in waiting
                ]
        return None

    def _reached_past(self, keys: int) -> Mask:
        """The nodes that a player gets to without walking into those keys. Nobody misses one that is in the way."""
        survey, roads = self._survey, self._search.roads

        def reached() -> Mask:
            past = [edges_past(roads, key, survey.locks.keys[key].box, survey.radius) for key in members(keys)]
            return np.isfinite(reach_search(roads, Memo(), ~np.any(past, axis=0)).least())

        return survey.memo.get("reached past", (keys,), reached, _MOST_WITHHELD_SETS)

    def _arrivals(self, withheld: int) -> dict[int, list[Arrival]]:
        search = self._search
        if withheld not in self._without and len(self._without) < _MOST_WITHHELD_SETS:
            origins = search.at(search.roads.graph.starts)
            self._without[withheld] = search.by_zone(search.spread(origins, self._useful & ~withheld))
        return self._without.get(withheld, {})

    def _relied_on(self, arrival: Arrival, sure: int) -> Iterator[int]:
        """The keys that this arrival cannot finish without, once all spare ones are dropped. Each comes as one bit."""
        keys = arrival.keys & self._useful
        for key in (1 << each for each in members(keys & ~sure)):
            if self._finishes(arrival._replace(keys=keys & ~key)):
                keys &= ~key
            else:
                yield key

    def _finishes(self, origin: Arrival) -> bool:
        search = self._search
        for arrival in chain(self._nearby(origin), search.spread([origin], self._useful)):
            known = self._good.get(arrival.zone, ())
            if arrival.zone in self._goals or any(search.is_as_good(arrival, each) for each in known):
                for each in arrival.history():
                    as_it_came = each._replace(keys=each.fetched[0] if each.fetched else each.keys, before=None)
                    self._good.setdefault(each.zone, []).append(as_it_came)
                return True
        return search.was_cut_short  # a trap that is not certain is not reported

    def _nearby(self, origin: Arrival) -> Iterator[Arrival]:
        """A quick look round, which enters no zone twice. Most often it meets one that is known already."""
        waiting, seen = [origin], {origin.zone}
        yield origin
        for arrival in waiting:
            for step in self._search.steps(arrival, 0, seen):
                seen.add(step.zone)
                waiting.append(step)
                yield step


def blockers(roads: Roads, weights: Floats, origins: Ints, ends: Ints, held: int) -> Blockers:
    """The fewest gates that bar the way to the `ends` for a player with the `held` keys, and then any that bar the way
    to their keys. Also gives the further keys that they need.
    """
    passings = roads.graph.passings
    opened = passings.opened_by(held)
    tolled = weights + passings.are_shut(roads.passing, opened) * _METRES_FOR_A_SHUT_GATE
    # Where any of several keys would do, name one that some way leads to.
    costs = [0 if held >> key & 1 else 1 if len(roads.nodes_at(key)) else 2 for key in range(len(passings.locks.keys))]
    gates, keys, targets = list[int](), list[int](), [ends]
    for target in targets:
        if len(target) and (path := roads.lightest_or_none(tolled, origins, target)) is not None:
            for gate in (each for each in gates_along(roads, path) if not opened >> each & 1 and each not in gates):
                more = list(members(passings.locks.gates[gate].lock.cheapest(costs)[1] & ~held))
                targets += [roads.nodes_at(key) for key in more if key not in keys]
                gates, keys = [*gates, gate], list(dict.fromkeys([*keys, *more]))
    return Blockers(tuple(gates), tuple(keys))
