"""A graph as one list of one-way edges. No rule changes these, so a survey's are worked out once."""

from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csgraph, csr_array

from falldamage.levels.arrays import Ints, Mask, changes, pick
from falldamage.levels.graph import BareGraph, MoveKind, NodeKind
from falldamage.levels.level import Floats
from falldamage.levels.locks import EVERY, Passing, members
from falldamage.levels.results import LandsOn, Survey

NO_MOVE = -1
_CATCHING_A_LADDER = 1.0
"""Metres that are added to a fall on to a ladder, so that a way climbs down where that is nearly as short."""
_MAKING_A_MOVE = 3.0
"""Metres that are added for each dash, mantle and the like, so that a way uses none just to save a step."""
_LEAST_LENGTH = 1e-6
"""Metres that are added to every edge, since SciPy takes a weight of 0 for no edge."""


class Tree(NamedTuple):
    """For each node, the weight of the lightest way to some ends, and the next node on that."""

    weight: Floats
    toward: Ints


class Roads:
    """The edges that the starts lead to, sorted by source and then by target. Each array has one row an edge."""

    def __init__(self, graph: BareGraph) -> None:
        self.graph, self.count = graph, len(graph.nodes.kind)
        nodes, moves, joins = graph.nodes, graph.moves, pick(graph.joins, graph.in_play[graph.joins.one])
        to_middle = _apart(moves.end, nodes.point[moves.target]) * (nodes.kind[moves.target] != NodeKind.GOAL)
        onto_ladder = (nodes.kind[moves.target] == NodeKind.LADDER) & (moves.kind != MoveKind.WALK.code)
        to_middle += onto_ladder * _CATCHING_A_LADDER
        across = _apart(nodes.point[joins.one], nodes.point[joins.other])
        source, target = np.r_[joins.one, joins.other, moves.source], np.r_[joins.other, joins.one, moves.target]
        length = np.r_[across, across, _apart(nodes.point[moves.source], moves.start) + moves.length + to_middle]
        uses = np.r_[np.zeros(2 * len(across)), np.unpackbits(moves.uses[:, None], axis=1).sum(axis=1)]
        length += _MAKING_A_MOVE * (uses + (graph.must_crouch[target] & ~graph.must_crouch[source])) + _LEAST_LENGTH

        pair = source.astype(np.int64) << 32 | target
        order = np.argsort(pair, kind="stable")
        self.source: Ints = source[order]
        self.target: Ints = target[order]
        self.length: Floats = length[order]
        """From the middle of one node to the middle of the other."""
        self.move: Ints = np.maximum(order - 2 * len(across), NO_MOVE)
        """A row of the graph's moves, or NO_MOVE for one direction of a join."""
        through = graph.join_passing[graph.in_play[graph.joins.one]]
        self.passing = graph.passings.on_entering(
            self.source, self.target, np.r_[through, through, moves.passing][order]
        )
        """As in Moves."""
        self._pair = pair[order]

    @classmethod
    def of(cls, survey: Survey) -> Self:
        return survey.memo.get("roads", (), lambda: cls(survey.graph))

    def of_moves(self, column: Floats) -> Floats:
        """A value for each move, as one for each edge. A join has 0."""
        values: Floats = np.append(column, 0)[self.move]  # NO_MOVE picks the last
        return values

    @cached_property
    def in_water(self) -> tuple[Ints, Floats]:
        """The edges that fall into water or end in it, and how deep that is."""
        landing = self.of_moves(self.graph.moves.water_depth * (self.graph.moves.surface == LandsOn.WATER))
        depth = np.maximum(landing, self.graph.nodes.water_depth[self.target])
        return np.flatnonzero(depth), depth[depth > 0]

    @cached_property
    def is_tight(self) -> Mask:
        return self.of_moves(self.graph.moves.is_tight.astype(np.float64)) > 0

    @cached_property
    def is_gated(self) -> Mask:
        return self.graph.passings.are_shut(self.passing)

    @cached_property
    def has_gates(self) -> bool:
        return bool(self.is_gated.any())

    @cached_property
    def key_edges(self) -> dict[Passing, Ints]:
        """The rows of the edges that take a key, by all that they pass."""
        rows, every = np.flatnonzero(self.graph.passings.take(self.passing, EVERY)), self.graph.passings.all
        return {every[each]: rows[self.passing[rows] == each] for each in np.unique(self.passing[rows]).tolist()}

    @cached_property
    def useful_keys(self) -> int:
        """Those that any edge takes, of the gates that any goes through."""
        passings = self.graph.passings
        taken = reduce(or_, (passing.keys for passing in self.key_edges), 0)
        gates = reduce(or_, (passings.all[each].gates for each in np.unique(self.passing[self.is_gated]).tolist()), 0)
        return passings.locks.keys_of(passings.true_gates(gates)) & taken

    @cached_property
    def _nodes_by_key(self) -> dict[int, Ints]:
        rows: dict[int, list[Ints]] = {}
        for passing, some in self.key_edges.items():
            for key in members(passing.keys):
                rows.setdefault(key, []).append(some)
        touches = {key: np.concatenate(some) for key, some in rows.items()}
        return {key: self.source[some[np.argsort(self.length[some])]] for key, some in touches.items()}

    def nodes_at(self, key: int) -> Ints:
        """Those from which one edge takes a key, nearest first."""
        return self._nodes_by_key.get(key, self.source[:0])

    @cached_property
    def _backward(self) -> "_Backward":
        is_first = changes(self._pair)
        first = np.flatnonzero(is_first)
        order = np.argsort(self.target[first], kind="stable")
        rows = np.searchsorted(self.target[first[order]], np.arange(self.count + 1))
        gated, entry = np.flatnonzero(self.is_gated), np.empty_like(order)
        entry[order] = np.arange(len(order))
        columns = self.source[first[order]].astype(np.int32)
        return _Backward(first, order, columns, rows.astype(np.int32), gated, entry[np.cumsum(is_first)[gated] - 1])

    def matrix(self, weights: Floats) -> "BackwardMatrix":
        return BackwardMatrix(self, self._backward, weights)

    def lightest(self, weights: Floats) -> Ints:
        """The lightest way from a start to a goal with every gate open, as rows of the edges.

        An edge of infinite weight is not taken. There must be a way without those.
        """
        path = self.lightest_or_none(weights, self.graph.starts, self.graph.goals)
        assert path is not None
        return path

    def lightest_or_none(self, weights: Floats, origins: Ints, ends: Ints) -> Ints | None:
        ends = np.unique(ends)
        tree = self.matrix(weights).toward(ends, np.zeros(len(ends)))
        origin = int(origins[tree.weight[origins].argmin()])
        return self.along(tree, origin, weights)[0] if tree.weight[origin] < np.inf else None

    def along(self, tree: Tree, node: int, weights: Floats, opened: int = EVERY) -> tuple[Ints, int]:
        """The rows of the edges that lead from a node to one of the tree's ends, and that end."""
        nodes = [node]
        while (following := tree.toward.item(nodes[-1])) != self.count:
            nodes.append(following)
        pairs = np.array(nodes[:-1], dtype=np.int64) << 32 | np.array(nodes[1:], dtype=np.int64)
        path, ends = np.searchsorted(self._pair, pairs), np.searchsorted(self._pair, pairs, side="right")
        every = self.graph.passings.all
        for step in np.flatnonzero(ends - path > 1).tolist():
            rows = (row for row in range(path[step], ends[step]) if not every[self.passing[row]].gates & ~opened)
            path[step] = min(rows, key=weights.item)
        return path, nodes[-1]


class _Backward(NamedTuple):
    """How the edges make a matrix with a row for each target, and an entry for each two nodes."""

    first: Ints
    """The first edge between each two nodes."""
    order: Ints
    columns: Ints
    rows: Ints
    gated: Ints
    """The edges through gates."""
    entry: Ints
    """For each of those."""


class BackwardMatrix:
    """Some weights of the edges, ready for searches with different gates open."""

    def __init__(self, roads: Roads, layout: _Backward, weights: Floats) -> None:
        self._roads, self._layout, self._gated = roads, layout, weights[layout.gated]
        ungated = np.where(roads.is_gated, np.inf, weights) if len(layout.gated) else weights
        self._entries = np.minimum.reduceat(ungated, layout.first)[layout.order]

    def toward(self, ends: Ints, onward: Floats, opened: int = EVERY) -> Tree:
        """From each of the `ends`, which all differ, the weight `onward` is still to come."""
        roads, layout, count = self._roads, self._layout, self._roads.count
        # The search begins at one extra node, which every end leads to.
        entries = np.append(self._entries, onward + _LEAST_LENGTH)
        columns = np.append(layout.columns, ends.astype(np.int32))
        is_open = ~roads.graph.passings.are_shut(roads.passing[layout.gated], opened)
        np.minimum.at(entries, layout.entry[is_open], self._gated[is_open])
        matrix = csr_array((entries, columns, np.append(layout.rows, np.int32(len(entries)))), shape=(count + 1,) * 2)
        weight, toward, _ = csgraph.dijkstra(matrix, indices=count, return_predecessors=True, min_only=True)
        return Tree(weight[:count], toward)


def _apart(one: Floats, other: Floats) -> Floats:
    distances: Floats = np.sqrt(np.einsum("ij,ij->i", one - other, one - other))
    return distances
