"""Which sets of keys a way is searched with. Each is a stage, and a way goes from one to the next by taking a key.

With few keys, every set that a player can have is a stage, and the way is the best there is. Dozens of keys have too
many sets. Then only the keys that are needed or worth their detour count, and if those are still too many, they are
fetched nearest first. Such a way is always a true one, but a little shorter one may exist.
"""

import math
from collections.abc import Callable, Sequence
from functools import reduce
from operator import and_

from falldamage.levels.locks import members
from falldamage.levels.ways.fetching import Arrival, KeySearch

_MOST_EDGES = 2_000_000
"""In all stages together."""
_FEWEST_STAGES, _MOST_STAGES = 16, 128


def stages_for(search: KeySearch, must: int, worth_fetching: Callable[[], tuple[int, Sequence[float]]]) -> list[int]:
    """Among these stages lies a way that takes the `must` keys, and is the best by the search's measure.

    `worth_fetching` gives the keys that likely shorten the way, and the detour to each key.
    """
    roads = search.roads
    most = min(max(_MOST_EDGES // len(roads.source), _FEWEST_STAGES), _MOST_STAGES)
    if stages := _every_set(search, roads.useful_keys | must, most):
        return stages
    wanted, detours = worth_fetching()
    plan = _plan(search, must, wanted | must, detours)
    return _every_set(search, plan.keys, most) or _in_turn(search, plan)


def _every_set(search: KeySearch, keys: int, most: int) -> list[int] | None:
    """Of these keys, as far as a player gets to them. None if there are more than `most` sets."""
    if keys.bit_count() > most // 4:  # so many are seldom in one strict order
        return None
    stages, known = [0], {0}
    for stage in stages:
        offered = search.offered(stage) & keys if stage != keys else 0
        further = {stage | 1 << key for key in members(offered)} - known
        stages += sorted(further)
        known |= further
        if max(len(stages), 2 ** offered.bit_count()) > most:
            return None
    return stages


def _plan(search: KeySearch, must: int, wanted: int, detours: Sequence[float]) -> Arrival:
    """A best arrival at a goal. It has as few keys as it can beyond those that are `wanted`."""
    best = search.to_goal(must)
    assert best is not None

    def without(plan: Arrival, keys: list[int]) -> Arrival:
        """It tries to do without all of them, and failing that without each half."""
        if not (spared := plan.keys & sum(1 << key for key in keys)):
            return plan
        found = search.to_goal(must, plan.keys & ~spared)
        if found and found.value <= best.value:
            return found
        return without(without(plan, keys[: len(keys) // 2]), keys[len(keys) // 2 :]) if keys[1:] else plan

    waiting = list(members(wanted | search.sure_keys[best.zone]))
    for key in waiting:
        waiting += [each for each in members(_needed_for(search, key)) if each not in waiting]
    return without(best, sorted(set(members(best.keys)) - set(waiting), key=lambda key: -detours[key]))


def _needed_for(search: KeySearch, key: int) -> int:
    """Other keys that nobody gets to this one without."""
    zones = set(search.zones.zone[search.roads.nodes_at(key)].tolist()) & search.sure_keys.keys()
    return reduce(and_, (search.sure_keys[zone] for zone in zones)) & ~(1 << key) if zones else 0


def _in_turn(search: KeySearch, plan: Arrival) -> list[int]:
    """One key after another, nearest first. The plan's own order is there too, since only that is sure to work."""
    roads, history = search.roads, plan.history()
    points = {key: roads.graph.nodes.point[roads.nodes_at(key)[0]].tolist() for key in members(plan.keys)}
    needs = {key: _needed_for(search, key) for key in points}

    def nearest_first(milestones: list[int]) -> list[int]:
        """All the keys of one milestone are fetched before any of the next. A key waits for those that it needs."""
        stages, here = [0], roads.graph.nodes.point[roads.graph.starts[0]].tolist()
        for milestone in milestones:
            while left := milestone & ~stages[-1]:
                ready = [key for key in members(left) if not needs[key] & left] or list(members(left))
                key = min(ready, key=lambda key: math.dist(here, points[key]))
                stages.append(stages[-1] | 1 << key)
                here = points[key]
        return stages

    as_planned = [held for arrival in history for held in (*arrival.fetched, arrival.keys)]
    return list(dict.fromkeys([*nearest_first([arrival.keys for arrival in history]), *nearest_first(as_planned)]))
