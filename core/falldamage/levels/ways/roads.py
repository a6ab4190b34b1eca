"""A graph as one list of one-way edges. No rule changes these, so a survey's are worked out once."""

from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csgraph, csr_array

from falldamage.levels.arrays import Ints, Mask, changes, pick
from falldamage.levels.graph import BareGraph, MoveKind, NodeKind
from falldamage.levels.level import Floats
from falldamage.levels.results import LandsOn, Survey

NO_MOVE = -1
_CATCHING_A_LADDER = 1.0
"""Metres that are added to a fall on to a ladder, so that a way climbs down where that is nearly as short."""
_MAKING_A_MOVE = 3.0
"""Metres that are added for each dash, mantle and the like, so that a way uses none just to save a step."""
_LEAST_LENGTH = 1e-6
"""Metres that are added to every edge, since SciPy takes a weight of 0 for no edge."""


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
    def _backward(self) -> tuple[Ints, Ints, Ints, Ints]:
        """The first edge between each two nodes, and the order, columns and row starts of a matrix of those pairs."""
        first = np.flatnonzero(changes(self._pair))
        order = np.argsort(self.target[first], kind="stable")
        rows = np.searchsorted(self.target[first[order]], np.arange(self.count + 1))
        return first, order, self.source[first[order]].astype(np.int32), rows.astype(np.int32)

    def lightest(self, weights: Floats) -> tuple[Ints, Floats]:
        """The lightest way from a start to a goal, as rows of the edges, and the weight from each node to a goal.

        An edge of infinite weight is not taken. There must be a way without those.
        """
        first, order, columns, rows = self._backward
        backward = csr_array((np.minimum.reduceat(weights, first)[order], columns, rows), shape=(self.count,) * 2)
        starts, goals = self.graph.starts, self.graph.goals
        to_goal, toward, _ = csgraph.dijkstra(backward, indices=goals, return_predecessors=True, min_only=True)
        nodes = [int(starts[to_goal[starts].argmin()])]
        while (following := toward.item(nodes[-1])) >= 0:
            nodes.append(following)
        pairs = np.array(nodes[:-1], dtype=np.int64) << 32 | nodes[1:]
        path, ends = np.searchsorted(self._pair, pairs), np.searchsorted(self._pair, pairs, side="right")
        for step in np.flatnonzero(ends - path > 1).tolist():
            path[step] += weights[path[step] : ends[step]].argmin()
        return path, to_goal


def _apart(one: Floats, other: Floats) -> Floats:
    distances: Floats = np.sqrt(np.einsum("ij,ij->i", one - other, one - other))
    return distances
