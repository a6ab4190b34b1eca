"""The lightest way from a start to a goal that fetches the keys of the gates on it."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from falldamage.levels.arrays import Ints, Mask
from falldamage.levels.level import Floats
from falldamage.levels.locks import members
from falldamage.levels.memo import Memo
from falldamage.levels.ways.fetching import DEAREST, KeySearch
from falldamage.levels.ways.keys_along import gates_along, taken_along, visits_along
from falldamage.levels.ways.roads import Roads, Tree
from falldamage.levels.ways.stages import stages_for
from falldamage.levels.ways.zones import Zones

_GOAL = -1
_OUT_OF_REACH = 1e9
"""The toll of a gate from whose key no way leads back."""


class _Onward(NamedTuple):
    """One stage of a search. `tree` leads to the nodes where a way leaves the stage."""

    tree: Tree
    exits: dict[int, tuple[int, int]]
    """For each of those nodes, the edge that takes a key there and the next stage, or else _GOAL twice."""


class Staged:
    """The lightest way on from each node in each stage. It is worked out backward, from the stages with most keys."""

    def __init__(self, roads: Roads, weights: Floats, stages: Sequence[int], must: int) -> None:
        self._roads, self._weights, self._must, self._stages = roads, weights, must, set(stages)
        self._matrix = roads.matrix(weights)
        self._onward: dict[int, _Onward] = {}
        for stage in sorted(stages, key=int.bit_count, reverse=True):
            self._onward[stage] = self._searched(stage)

    def to_goal(self, stage: int) -> Floats:
        """The weight from each node."""
        return self._onward[stage].tree.weight

    def after(self, stage: int, keys: int) -> int:
        """The stage of a player who touches some keys. One that is not due yet is left where it is."""
        while more := [each for key in members(keys & ~stage) if (each := stage | 1 << key) in self._stages]:
            stage = more[0]
        return stage

    def is_finished(self, stage: int) -> bool:
        return not self._must & ~stage

    def path(self) -> Ints | None:
        """As rows of the edges. None if there is no way."""
        roads, starts, stage, parts = self._roads, self._roads.graph.starts, 0, list[Ints]()
        node = int(starts[self.to_goal(0)[starts].argmin()])
        if self.to_goal(0)[node] == math.inf:
            return None
        while True:
            tree, exits = self._onward[stage]
            rows, node = roads.along(tree, node, self._weights, roads.graph.passings.opened_by(stage))
            edge, stage = exits[node]
            if edge == _GOAL:
                return np.concatenate([*parts, rows])
            parts, node = [*parts, rows, np.array([edge])], int(roads.target[edge])

    def _searched(self, stage: int) -> _Onward:
        opened = self._roads.graph.passings.opened_by(stage)
        exits = {node: (weight, edge, then) for weight, node, edge, then in sorted(self._exits(stage, opened))[::-1]}
        tree = self._matrix.toward(np.array(list(exits)), np.array([each[0] for each in exits.values()]), opened)
        return _Onward(tree, {node: each[1:] for node, each in exits.items()})

    def _exits(self, stage: int, opened: int) -> Iterator[tuple[float, int, int, int]]:
        """The weight from there to the goal, the node, the edge and the next stage."""
        roads = self._roads
        if self.is_finished(stage):
            yield from ((0.0, goal, _GOAL, _GOAL) for goal in roads.graph.goals.tolist())
        due = sum(other & ~stage for other in self._onward if (other ^ stage).bit_count() == 1 and other > stage)
        for (gates, keys), rows in roads.key_edges.items():
            if keys & due and not gates & ~opened:
                then = self.after(stage, keys)
                weights = (self._weights[rows] + self.to_goal(then)[roads.target[rows]]).tolist()
                edges = zip(weights, roads.source[rows].tolist(), rows.tolist(), strict=True)
                yield from ((weight, node, edge, then) for weight, node, edge in edges if weight < math.inf)


class Courses:
    """An edge of infinite weight is not taken, and no weight is less than its edge's length. There must be a way."""

    def __init__(self, roads: Roads, memo: Memo, must: int) -> None:
        """A way `must` have those keys at its goal."""
        self._roads, self._memo, self._must = roads, memo, must

    def lightest(self, weights: Floats, search: KeySearch | None = None) -> Ints:
        """Where there are too many keys to try every order, the way is still the best by the measure of `search`."""
        lengths = self._roads.length
        # The shortest of all ways is often the lightest too, and is worked out only once.
        shortest = self._memo.get("shortest of all", (self._must,), partial(self._lightest, lengths, None))
        return shortest if np.array_equal(weights[shortest], lengths[shortest]) else self._lightest(weights, search)

    def staged(self, weights: Floats, search: KeySearch | None) -> Staged:
        return Staged(self._roads, weights, self._stages(weights, search, None), self._must)

    def _lightest(self, weights: Floats, search: KeySearch | None) -> Ints:
        roads = self._roads
        through_all = roads.lightest(weights)
        if (taken := taken_along(roads, through_all)) is not None and not self._must & ~taken:
            return through_all
        stages = self._stages(weights, search, through_all)
        path = Staged(roads, weights, stages, self._must).path()
        assert path is not None
        # Keys that are fetched in turn may include one that the way then makes no use of.
        used = sum(1 << key for _, key in visits_along(roads, path))
        if (taken := taken_along(roads, path, on_purpose=True)) is not None and taken & ~used:
            fewer = Staged(roads, weights, list({stage & used for stage in stages}), self._must).path()
            return path if fewer is None else fewer
        return path

    def _stages(self, weights: Floats, search: KeySearch | None, through_all: Ints | None) -> list[int]:
        if not self._roads.useful_keys | self._must:
            return [0]
        worth = partial(self._worth_fetching, weights, through_all)
        return stages_for(search or reach_search(self._roads, self._memo, weights < math.inf), self._must, worth)

    def _worth_fetching(self, weights: Floats, through_all: Ints | None) -> tuple[int, list[float]]:
        """Each gate is charged the detour to its keys, from the way that finds every gate open. Gives the keys of the
        gates that are passed even so, and the detour to each key.
        """
        roads, passings = self._roads, self._roads.graph.passings
        on_way = np.unique(roads.source[roads.lightest(weights) if through_all is None else through_all])
        back = roads.matrix(weights).toward(on_way, np.zeros(len(on_way))).weight
        nodes = (roads.nodes_at(key) for key in range(len(passings.locks.keys)))
        detours = [2 * float(back[each].min(initial=math.inf)) for each in nodes]
        cheapest = [gate.lock.cheapest(detours) for gate in passings.locks.gates]
        # A walk through a gate takes two edges, one in and one out.
        gates = [members(passings.true_gates(each.gates)) for each in list(passings.all)]
        tolls = np.array([sum(cheapest[gate][0] for gate in some) / 2 for some in gates])
        wanted = 0
        for gate in gates_along(roads, roads.lightest(weights + np.minimum(tolls, _OUT_OF_REACH)[roads.passing])):
            wanted |= cheapest[gate][1]
        return wanted, detours


def reach_search(roads: Roads, memo: Memo, is_usable: Mask) -> KeySearch:
    """For where the usable edges lead, whatever they cost."""
    zones = Zones.of(roads, memo, is_usable)
    return KeySearch(roads, zones, np.where(is_usable[zones.crossings], 0, np.inf), DEAREST)
