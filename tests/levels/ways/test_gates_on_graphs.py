"""Keys and gates in seeded random graphs, against a plain search over every place and set of keys."""

import heapq
import random
from dataclasses import replace
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pytest

from falldamage.levels.graph import NO_PART, Joins, MoveKind, NodeKind, Nodes
from falldamage.levels.locks import Locks, Passing, Passings, PlacedGate, PlacedKey, PlacedLock
from falldamage.levels.moves.layout import free_moves
from falldamage.levels.results import LandsOn
from falldamage.levels.ways.assessment import assess
from levels.ways.building import side_view, terraces
from support import preset

NODES, START, GOAL = 12, 0, 11
PLACE = 0
"""The key that is a place to visit, in the graphs that have one."""


class Hop(NamedTuple):
    source: int
    target: int
    length: float
    fall: float = 0
    gate: int | None = None
    key: int | None = None
    on_top_of: int | None = None

    @property
    def damage(self):
        return max(self.fall - 4, 0) / 16 * 100


class Maze(NamedTuple):
    hops: list
    locks: list
    """For each gate its keys, and how many of them it needs."""
    keys: int
    has_place: bool

    def is_open(self, gate, held):
        return len(held & self.locks[gate][0]) >= self.locks[gate][1]

    def steps(self, node, held, withheld=()):
        for hop in self.hops:
            is_barred = hop.key in withheld or (hop.gate is not None and not self.is_open(hop.gate, held))
            if (
                hop.source == node
                and not is_barred
                and (hop.on_top_of is None or not self.is_open(hop.on_top_of, held))
            ):
                yield hop, held | ({hop.key} - {None})

    def states(self, node=START, held=frozenset(), damage=0, withheld=(), avoided=None):
        """The least damage at each place with each set of keys, and then the least length."""
        queue, best = [(damage, 0, node, sorted(held))], {}
        while queue:
            damage, length, node, held = heapq.heappop(queue)
            if (node, held := frozenset(held)) not in best:
                best[node, held] = damage, length
                for hop, more in self.steps(node, held, withheld):
                    if damage + hop.damage < 100 and (avoided is None or hop.key != avoided):
                        heapq.heappush(queue, (damage + hop.damage, length + hop.length, hop.target, sorted(more)))
        return best

    def shortest(self, must):
        queue, least = [(0, 0, START, [])], {}
        while queue:
            length, damage, node, held = heapq.heappop(queue)
            if node == GOAL and must <= set(held):
                return length
            if damage < least.get((node, held := frozenset(held)), 100):
                least[node, held] = damage
                for hop, more in self.steps(node, held):
                    if damage + hop.damage < 100:
                        heapq.heappush(queue, (length + hop.length, damage + hop.damage, hop.target, sorted(more)))

    def forced_fall(self):
        for must in ({PLACE}, set()) if self.has_place else (set(),):
            for limit in sorted({0, *(hop.fall for hop in self.hops)}):
                gentle = self._replace(hops=[hop._replace(fall=0) for hop in self.hops if hop.fall <= limit])
                if any(node == GOAL and must <= held for node, held in gentle.states()):
                    return limit
        return None

    def stuck(self):
        """The places that a player gets to with some keys withheld, and then cannot finish from."""
        found = set()

        @cache
        def finishes(node, held, damage):
            return any(end == GOAL for end, _ in self.states(node, held, damage))

        for withheld in (some for count in range(self.keys + 1) for some in combinations(range(self.keys), count)):
            states = self.states(withheld=withheld)
            finishing = {node for (node, held), (damage, _) in states.items() if finishes(node, held, damage)}
            found |= {node for node, _ in states} - finishing
        return found


def random_maze(seed, falls=(0, 0, 0, 2, 7, 10, 13), has_hatch=False):
    chance = random.Random(seed)
    keys, gates = chance.randint(1, 4), chance.randint(1, 4)
    locks = [set(chance.sample(range(keys), chance.randint(1, min(keys, 3)))) for _ in range(gates)]
    hops = [Hop(START, 1, 1), Hop(GOAL - 1, GOAL, 1)]
    pairs = [(max(node - chance.randint(1, 3), 1), node) for node in range(2, GOAL)]
    for one, other in pairs + [chance.sample(range(1, GOAL), 2) for _ in range(chance.randint(1, 5))]:
        gate, length = chance.randrange(gates) if chance.random() < 0.3 else None, chance.uniform(3, 20)
        top = 0 if has_hatch and gate is None and chance.random() < 0.3 else None
        if chance.random() < 0.65:
            hops += [Hop(*ends, length, gate=gate, on_top_of=top) for ends in ((one, other), (other, one))]
        else:
            key = chance.randrange(keys) if chance.random() < 0.15 and not has_hatch else None
            hops.append(Hop(one, other, length, chance.choice(falls), gate, key))
    for key in range(keys):
        hops += [Hop(node, node, 1, key=key) for node in chance.sample(range(1, GOAL - 2), chance.choice([1, 1, 2]))]
    return Maze(hops, [(some, chance.choice([1, len(some), len(some)])) for some in locks], keys, chance.random() < 0.3)


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    """All nodes lie at one point, so that a way is just as long as its hops. Each is large enough to be a trap."""
    played = side_view(tmp_path_factory.mktemp("flat"), terraces(0), (1, 0), (39, 0))

    def judged(maze, count=NODES):
        kinds = np.full(count, NodeKind.FLOOR, dtype=np.uint8)
        kinds[START], kinds[count - 1] = NodeKind.START, NodeKind.GOAL
        none, size = np.empty(0, dtype=np.intp), np.ones(count)
        nodes = Nodes(kinds, np.zeros((count, 2)), np.zeros((count, 2, 2)), size, 0 * size, np.full(count, NO_PART))
        hatches = {hop.on_top_of for hop in maze.hops}
        gates = tuple(
            PlacedGate(
                f"Gate {at}", 0, box, PlacedLock(sum(1 << key for key in keys), (), needs), "", False, True, False
            )
            for at, (keys, needs) in enumerate(maze.locks)
            for box in [np.array([[[0, 0], [2, 1] if at in hatches else [1, 2]]])]
        )
        keys = tuple(PlacedKey(f"Key {at}", np.full((2, 2), 100.0), False) for at in range(maze.keys))
        passings = Passings(Locks(gates, keys, maze.has_place << PLACE))

        passings.let_vanish(hatches - {None})

        def number(hop):
            gate, key, top = (0 if each is None else 1 << each for each in hop[4:])
            return passings.number(Passing(gate | passings.tops_of(top), key))

        source, target, length, fall = (np.array(column) for column in list(zip(*maze.hops, strict=True))[:4])
        points = np.zeros((len(source), 2))
        moves = free_moves(MoveKind.LINK, source, target, *[np.zeros((len(source), 3))] * 2)._replace(
            **dict.fromkeys(("start", "turn", "end"), points),
            length=length.astype(float),
            fall_height=fall.astype(float),
            surface=np.full(len(source), LandsOn.GROUND, dtype=np.uint8),
            passing=np.array([number(hop) for hop in maze.hops]),
        )
        in_play = np.isin(range(count), [node for node, _ in _all_open(maze).states()])
        graph = replace(played.survey.graph, nodes=nodes, joins=Joins(none, none), moves=moves, join_passing=none)
        graph = replace(graph, starts=np.array([START]), goals=np.array([count - 1]), in_play=in_play, settled=())
        graph = replace(graph, must_crouch=size < 0, passings=passings)
        ledges = replace(played.survey.ledges, node=0 * played.survey.ledges.node)
        survey = replace(played.survey, graph=graph, ledges=ledges, locks=passings.locks)
        return assess(survey, preset(), played.settings, with_cures=False)

    return judged


def _all_open(maze):
    return maze._replace(hops=[Hop(*hop[:3]) for hop in maze.hops])


def best_way(maze):
    """Its damage, its length and the keys that it must have, or None."""
    ends = {held: cost for (node, held), cost in maze.states().items() if node == GOAL}
    must = {PLACE} if maze.has_place and any(PLACE in held for held in ends) else set()
    return (*min(cost for held, cost in ends.items() if must <= held), must) if ends else None


@pytest.mark.parametrize("has_hatch", [False, True])
def test_ways_and_demands_are_those_of_a_search_over_every_set_of_keys(judged, has_hatch):
    with_visits = without_way = 0
    for seed in range(200):
        maze = random_maze(seed, has_hatch=has_hatch)
        result, expected = judged(maze), best_way(maze)
        assert (result.demands.forced and result.demands.forced.height) == maze.forced_fall(), seed
        assert result.verdict == ("finishable" if expected else "no-way"), seed
        if not expected:
            without_way += 1
            assert "drowns" not in result.findings[0].message, seed
            continue
        damage, length, must = expected
        assert result.cheapest.damage == pytest.approx(damage), seed
        assert result.cheapest.length == pytest.approx(length), seed
        assert maze.shortest(must) - 1e-6 <= result.shortest.length <= maze.shortest(must) * 1.02 + 1e-6, seed
        assert must <= {visit.key for visit in result.cheapest.visits}, seed
        with_visits += len(result.cheapest.visits) > 1
    assert with_visits > 10 and without_way > 10


def test_a_trap_is_where_a_player_without_some_keys_cannot_finish(judged):
    keyless = 0
    for seed in range(150):
        maze = random_maze(seed, falls=(0, 2))
        if (result := judged(maze)).cheapest:
            traps = [finding for finding in result.findings if finding.id == "trap"]
            assert {node for trap in traps for node in trap.nodes.tolist()} == maze.stuck(), seed
            keyless += any(trap.detail.startswith("Without") for trap in traps)
    assert keyless > 10


def test_with_damage_no_trap_is_made_up(judged):
    for seed in range(60):
        maze = random_maze(seed)
        if (result := judged(maze)).cheapest:
            assert {node for each in result.findings for node in each.nodes.tolist()} <= maze.stuck(), seed


def test_with_too_many_keys_to_try_every_set_the_way_is_still_true_and_costs_the_least(judged, monkeypatch):
    monkeypatch.setattr("falldamage.levels.ways.stages._every_set", lambda *_: None)
    ratios = []
    for seed in range(200):
        maze = random_maze(seed, has_hatch=seed % 3 == 0)
        if expected := best_way(maze):
            way = judged(maze).cheapest
            assert way.damage == pytest.approx(expected[0]) and way.length >= expected[1] - 1e-6, seed
            held = {visit.key for visit in way.visits}
            assert all(maze.is_open(gate, held) for gate in way.gates), seed
            ratios.append(way.length / expected[1])
    assert np.mean(ratios) < 1.03


def test_a_key_that_cannot_be_missed_may_open_the_only_floor(judged):
    maze = Maze([Hop(START, 1, 1), Hop(1, 2, 5, key=0), Hop(2, 3, 5, on_top_of=0)], [({0}, 1)], 1, False)
    result = judged(maze, 4)
    assert result.verdict == "no-way" and "must then stand on" in result.findings[0].message


def forks(count, needs):
    """One-way forks in a row, each with a key on either side. The last gate `needs` so many of the keys."""
    hops = [Hop(START, 1, 1), Hop(count + 1, count + 2, 1, gate=0)]
    hops += [Hop(fork + 1, fork + 2, 5 + side, key=2 * fork + side) for fork in range(count) for side in (0, 1)]
    return Maze(hops, [(set(range(2 * count)), needs)], 2 * count, False)


def test_thirty_forks_in_a_row_are_not_searched_in_every_combination(judged):
    result = judged(forks(30, needs=30), 33)
    assert result.verdict == "finishable" and len(result.cheapest.visits) == 30
    assert 2 + 30 * 5 <= result.cheapest.length <= 2 + 30 * 6


def test_where_the_search_was_cut_short_it_does_not_claim_that_there_is_no_way(judged):
    result = judged(forks(30, needs=31), 33)
    assert result.verdict == "unchecked" and "too many choices of keys" in " ".join(result.answer)
    assert judged(forks(3, needs=4), 6).verdict == "no-way"
