"""Which sets of keys a way is searched with. Each is a stage, and a way goes from one to the next by taking a key.

With few keys, every set that a player can have is a stage, and the way is the best there is. Dozens of keys have too
many sets. Then only the keys that are needed or worth their detour count, and if those are still too many, they are
fetched nearest first. Such a way is always a true one, but a little shorter one may exist.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np

from falldamage.levels.level import Floats
from falldamage.levels.locks import members
from falldamage.levels.ways.fetching import Arrival, KeySearch

_MOST_EDGES = 2_000_000
"""In all stages together."""
_FEWEST_STAGES, _MOST_STAGES = 16, 128


def stages_for(search: KeySearch, must: int, worth_fetching: Callable[[], tuple[int, Sequence[float]]]) -> list[int]:
    """They hold a way that is as good as any by the search's measure, and that has the keys which it `must`.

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
    reached = 0
    for arrivals in search.from_starts.values():
        for arrival in arrivals:
            reached |= arrival.keys
    if (keys := keys & reached).bit_count() > most // 4:  # so many are seldom in one strict order
        return None
    stages, known = [0], {0}
    for stage in stages:
        further = {stage | 1 << key for key in members(search.offered(stage) & keys if stage != keys else 0)} - known
        stages += sorted(further)
        known |= further
        if len(stages) > most:
            return None
    return stages


def _plan(search: KeySearch, must: int, wanted: int, detours: Sequence[float]) -> Arrival:
    """A best arrival at a goal. It has as few keys as it can beyond those that are `wanted`."""
    graph = search.roads.graph
    goals = set(search.zones.zone[graph.goals].tolist())
    finishes = (each for zone in sorted(goals) for each in search.from_starts.get(zone, ()) if not must & ~each.keys)
    best = min(finishes, key=lambda each: each.value)

    def with_only(keys: int) -> Arrival | None:
        found = search.best(search.at(graph.starts), graph.goals, must, keys)
        return found if found and found.value <= best.value else None

    if not best.keys & ~wanted:
        return best
    if plan := with_only(wanted | search.sure_keys[best.zone]):
        return plan
    plan = best
    for key in sorted(members(best.keys & ~wanted), key=lambda key: -detours[key]):
        if plan.keys >> key & 1:
            plan = with_only(plan.keys & ~(1 << key)) or plan
    return plan


def _in_turn(search: KeySearch, plan: Arrival) -> list[int]:
    """One key after another, nearest first. The plan's own order is there too, since only that is sure to work."""
    roads, history = search.roads, plan.history()
    places = {key: roads.graph.nodes.point[roads.nodes_at(key)[0]] for key in members(plan.keys)}
    batches, legs, held = list[int](), [0], 0
    for before, arrival in zip([history[0], *history], history, strict=False):
        if not _has_way_back(search, before, arrival):
            legs.append(0)
        batches.append(arrival.keys & ~held)
        legs[-1], held = legs[-1] | batches[-1], arrival.keys
    sure = {key: search.sure_keys.get(int(search.zones.zone[roads.nodes_at(key)[0]]), 0) for key in places}
    start = roads.graph.nodes.point[roads.graph.starts[0]]
    return list(
        dict.fromkeys([*_nearest_first(batches, start, places, {}), *_nearest_first(legs, start, places, sure)])
    )


def _has_way_back(search: KeySearch, before: Arrival, arrival: Arrival) -> bool:
    links = search.zones.onward.get(arrival.zone, ())
    is_free = before.value == arrival.value
    return before is arrival or (is_free and any(end == before.zone and search.costs[link] <= 0 for end, link in links))


def _nearest_first(batches: list[int], start: Floats, places: dict[int, Floats], needs: dict[int, int]) -> list[int]:
    """The stages of fetching one batch of keys after another. A key waits for those that it `needs`."""
    stages, here, points = [0], start.tolist(), {key: np.asarray(place).tolist() for key, place in places.items()}
    for batch in batches:
        while left := batch & ~stages[-1]:
            key = min(members(left), key=lambda key: (bool(needs.get(key, 0) & left), math.dist(here, points[key])))
            stages.append(stages[-1] | 1 << key)
            here = points[key]
    return stages
