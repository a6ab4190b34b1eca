"""A plain search over place, keys and health, which knows nothing of how the product treats gates.

Each set of open gates has a survey of its own with no gate in it: a shut one is solid there, and an open one is left
out. A player who stands at a key may take it, and goes on from the same place in the survey for the keys then held.
"""

import heapq
import math
from collections import defaultdict
from functools import cache
from itertools import combinations, count, groupby
from typing import NamedTuple

import numpy as np

from falldamage.levels.graph import NodeKind
from falldamage.levels.results import LandsOn
from falldamage.levels.survey import SurveyInputs
from falldamage.levels.ways.roads import Roads
from falldamage.levels.ways.way import taut_length
from falldamage.model.levels import LevelSettings

FULL = 100
_BODY_HEIGHT = 1.8
NO_KEYS = frozenset()


class Step(NamedTuple):
    row: int
    """Of the roads, or -1 for taking a key."""
    fall: float = 0.0
    damage: float = 0.0
    tight: int = 0
    length: float = 0.0


class Found(NamedTuple):
    damage: float
    length: float


class GatelessGraph:
    def __init__(self, keep, level, preset, opened):
        roles = {part: "ignore" if part in opened else "solid" for part in keep.locks}
        starts = [keep.in_file(each) for each in (keep.start, *keep.places)]  # a survey explores from its starts
        settings = LevelSettings(path="keep", roles=roles, starts=starts, goals=[keep.in_file(keep.goal)])
        self.survey = SurveyInputs.of(preset, settings).survey(level)
        assert not self.survey.locks.gates
        graph, roads, rule = self.survey.graph, Roads.of(self.survey), preset.fall_damage
        self.start, *self.places = graph.footholds(keep.in_survey([keep.start, *keep.places])).node.tolist()
        self.spots, self.goals = graph.footholds(keep.in_survey(keep.spots)).node.tolist(), set(graph.goals.tolist())

        fall = roads.of_moves(graph.moves.fall_height * (graph.moves.surface == LandsOn.GROUND)).clip(0).round(6)
        damage = FULL * (fall - rule.safe_height).clip(0) / (rule.deadly_height - rule.safe_height)
        columns = (roads.source, roads.target, fall, damage.round(6), roads.is_tight, roads.length)
        self.onward, barred = defaultdict(list), _rungs_in(keep, graph.nodes, keep.locks.keys() - opened)
        for row, (source, target, *step) in enumerate(zip(*(each.tolist() for each in columns), strict=True)):
            self.onward[source] += [(target, Step(row, *step))] * (target not in barred)


def _rungs_in(keep, nodes, gates):
    """A survey takes a ladder to lead through any floor that it is drawn through, which a shut hatch does not allow."""
    is_in = np.zeros(len(nodes.kind), dtype=bool)
    for west, east, south, north, bottom, top in (box for gate in gates for box in keep.boxes[gate]):
        low, high = keep.in_survey([(west, south, bottom - _BODY_HEIGHT), (east, north, top - 0.01)])
        is_in |= ((low < nodes.point) & (nodes.point < high)).all(axis=1)
    return set(np.flatnonzero(is_in & (nodes.kind == NodeKind.LADDER)).tolist())


class BruteForce:
    """A state is the keys that are held, and a node of the graph for those."""

    def __init__(self, keep, level, preset):
        self.keep = keep
        with_opened = cache(lambda opened: GatelessGraph(keep, level, preset, opened))
        self.graph = cache(lambda held: with_opened(frozenset(g for g, keys in keep.locks.items() if keys <= held)))
        self.start = (NO_KEYS, self.graph(NO_KEYS).start)

    def _steps(self, state, may_take):
        held, node = state
        graph = self.graph(held)
        yield from (((held, target), step) for target, step in graph.onward[node])
        for key, at in enumerate(graph.places):
            if at == node and key not in held and may_take(held, key):
                yield (held | {key}, self.graph(held | {key}).places[key]), Step(-1)

    def _search(self, origin, weigh, may_take=lambda held, key: True, is_barred=lambda state: False, health=FULL):
        """Yields each state with its weight, the damage and the path so far, lightest first.

        A state comes again if a heavier way arrives with more health.
        """
        queue, least, order = [((0,), 0.0, 0, origin, None)], {}, count(1)
        while queue:
            weight, damage, _, state, path = heapq.heappop(queue)
            if damage >= least.get(state, health) or is_barred(state):
                continue
            least[state] = damage
            yield state, weight, damage, path
            for after, step in self._steps(state, may_take):
                if (total := damage + step.damage * (health < math.inf)) < least.get(after, health):
                    heapq.heappush(
                        queue, (weigh(weight, total, step), total, next(order), after, (state[0], step, path))
                    )

    def _to_goal(self, weigh, through=NO_KEYS, origin=None, **limits):
        arrivals = self._search(origin or self.start, weigh, **limits)
        return next(
            (rest for (held, node), *rest in arrivals if node in self.graph(held).goals and through <= held), None
        )

    def _found(self, arrival):
        if arrival is None:
            return None
        (_, damage, path), steps = arrival, []
        while path:
            held, step, path = path
            steps.insert(0, (held, step.row))
        legs = [(held, [row for _, row in leg if row >= 0]) for held, leg in groupby(steps, key=lambda step: step[0])]
        return Found(damage, sum(taut_length(self.graph(held).survey, np.array(rows)) for held, rows in legs if rows))

    def cheapest(self, through=NO_KEYS, **limits):
        """The least damage, then the fewest tight moves, and then the shortest."""
        return self._found(self._to_goal(_by_cost, through, **limits))

    def shortest(self, through=NO_KEYS):
        return self._found(self._to_goal(lambda weight, _, step: (weight[0] + step.length,), through))

    def in_order(self, keys):
        """The cheapest way that takes just these, one after the other."""
        return self.cheapest(frozenset(keys), may_take=lambda held, key: keys[len(held) :][:1] == [key])

    def forced_fall(self):
        """Of the ways that pass the most places to visit, whatever their falls cost."""
        arrivals = self._search(self.start, lambda weight, _, step: (max(weight[0], step.fall),), health=math.inf)
        falls = [
            (-len(held & self.keep.must_visit), fall)
            for (held, node), (fall,), *_ in arrivals
            if node in self.graph(held).goals
        ]
        return min(falls)[1] if falls else None

    def _is_near(self, place, margin):
        """Tells whether a state is on the node of a place, or on one this near to it."""
        at = self.keep.in_survey(self.keep.places[place])

        @cache
        def near(graph):
            boxes = graph.survey.graph.nodes.box
            distances = np.linalg.norm(at.clip(boxes[:, 0], boxes[:, 1]) - at, axis=1)
            return {graph.places[place], *np.flatnonzero(distances < margin).tolist()} - graph.goals

        return lambda state: state[1] in near(self.graph(state[0]))

    def can_skip(self, place, margin):
        return self._to_goal(_by_damage, is_barred=self._is_near(place, margin)) is not None

    def _spots_clear_of(self, keys):
        """Those that are reached well clear of these keys. Nobody misses a key that they walk into or hop over."""
        tests = [self._is_near(key, margin=3.5) for key in keys]
        arrivals = self._search(self.start, _by_damage, is_barred=lambda state: any(each(state) for each in tests))
        return {spot for (held, node), *_ in arrivals for spot, at in enumerate(self.graph(held).spots) if at == node}

    def traps(self):
        """Two sets of the keep's spots. At the first, no arrival can finish once some keys are withheld. At the second,
        the healthiest arrival with some set of keys cannot.
        """
        keys = frozenset(range(len(self.keep.places))) - self.keep.must_visit
        only_keys = {"may_take": lambda held, key: key in keys}
        finishes = defaultdict(dict)
        for (held, node), _, damage, _ in self._search(self.start, _by_damage, **only_keys):
            for spot in (spot for spot, at in enumerate(self.graph(held).spots) if at == node):
                onward = self._to_goal(_by_damage, origin=(held, node), health=FULL - damage, **only_keys)
                finishes[spot][held] = onward is not None
        allowed = [frozenset(some) for size in range(len(keys) + 1) for some in combinations(keys, size)]

        spots_with = cache(lambda some: self._spots_clear_of(keys - some))

        def is_hopeless(spot, by_keys):
            failing = (some for some in allowed if {ends for held, ends in by_keys.items() if held <= some} == {False})
            return any(spot in spots_with(some) for some in failing)

        return (
            {spot for spot, by_keys in finishes.items() if is_hopeless(spot, by_keys)},
            {spot for spot, by_keys in finishes.items() if not all(by_keys.values())},
        )


def _by_damage(weight, damage, step):
    return (damage,)


def _by_cost(weight, damage, step):
    _, tight, length = weight if weight[1:] else (0, 0, 0)
    return round(damage, 4), tight + step.tight, length + step.length
