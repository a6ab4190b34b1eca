"""A survey's graph as one list of one-way edges, each with what it costs."""

import heapq
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from falldamage.levels.arrays import Ints, least_by_key, pick, strong_components
from falldamage.levels.graph import BareGraph, MoveKind, NodeKind
from falldamage.levels.level import Floats
from falldamage.levels.pricing import landing_costs
from falldamage.levels.results import Survey
from falldamage.model.drops import Surface
from falldamage.simulation.judge import Judge

NO_MOVE = -1
_CATCHING_A_LADDER = 1.0
"""Metres that are added to a fall on to a ladder, so that a way climbs down where that is nearly as short."""
_MAKING_A_MOVE = 3.0
"""Metres that are added for each dash, mantle and the like, so that a way uses none just to save a step."""
Links = dict[int, list[tuple[int, float]]]
"""For each zone, the zones that it leads to and what each costs."""


class Edges(NamedTuple):
    """One row an edge, sorted by source and then by target."""

    source: Ints
    target: Ints
    length: Floats
    """From the middle of one node to the middle of the other."""
    move: Ints
    """A row of the graph's moves, or NO_MOVE for one direction of a join."""
    damage: Floats
    """From full health; infinite if that kills."""


class Network:
    """The edges that the starts lead to.

    A zone is a set of nodes that all lead to each other at no cost. Health is the same throughout one, so questions
    about health are asked of the zones, which are few. `crossings` are the edges from one zone to another.
    """

    def __init__(self, survey: Survey, judge: Judge, trial: BareGraph | None = None) -> None:
        """A `trial` takes the place of the survey's own graph."""
        self.graph = graph = trial or survey.graph
        nodes, moves, joins = graph.nodes, graph.moves, pick(graph.joins, graph.in_play[graph.joins.one])
        self.count = len(nodes.kind)
        costs = landing_costs(survey, judge, moves.fall_height[None], moves.surface, moves.water_depth, moves.part)

        def apart(one: Floats, other: Floats) -> Floats:
            distances: Floats = np.sqrt(np.einsum("ij,ij->i", one - other, one - other))
            return distances

        to_middle = apart(moves.end, nodes.point[moves.target]) * (nodes.kind[moves.target] != NodeKind.GOAL)
        onto_ladder = (nodes.kind[moves.target] == NodeKind.LADDER) & (moves.kind != MoveKind.WALK.code)
        to_middle += onto_ladder * _CATCHING_A_LADDER
        across = apart(nodes.point[joins.one], nodes.point[joins.other])
        edges = Edges(
            source=np.r_[joins.one, joins.other, moves.source],
            target=np.r_[joins.other, joins.one, moves.target],
            length=np.r_[across, across, apart(nodes.point[moves.source], moves.start) + moves.length + to_middle],
            move=np.r_[np.full(2 * len(across), NO_MOVE), np.arange(len(moves.kind))],
            damage=np.r_[np.zeros(2 * len(across)), np.where(costs.dead[0], np.inf, costs.damage[0])],
        )
        uses = np.r_[np.zeros(2 * len(across)), np.unpackbits(moves.uses[:, None], axis=1).sum(axis=1)]
        edges.length[:] += _MAKING_A_MOVE * (
            uses + (graph.must_crouch[edges.target] & ~graph.must_crouch[edges.source])
        )
        wet = np.flatnonzero(nodes.water_depth)
        drowns = np.zeros(self.count, dtype=np.bool_)
        drowns[wet] = judge.costs(np.zeros(len(wet)), Surface.WATER, nodes.water_depth[wet]).dead
        edges.damage[drowns[edges.target]] = np.inf
        self.edges = edges = pick(edges, np.argsort(edges.source.astype(np.int64) << 32 | edges.target, kind="stable"))

        free = edges.damage <= 0
        self.zone = strong_components(self.count, edges.source[free], edges.target[free])
        self.zones = int(self.zone.max()) + 1
        self.crossings = pick(edges, self.zone[edges.source] != self.zone[edges.target])

    def zone_links(self, source: Ints, target: Ints, cost: Floats) -> Links:
        """From edges between nodes. Of those between the same two zones, the least finite cost counts."""
        finite = np.isfinite(cost)
        one, other, cost = self.zone[source[finite]], self.zone[target[finite]], cost[finite]
        best = least_by_key(cost, one.astype(np.int64) << 32 | other)
        links: Links = {}
        for zone, next_zone, value in zip(one[best].tolist(), other[best].tolist(), cost[best].tolist(), strict=True):
            links.setdefault(zone, []).append((next_zone, value))
        return links

    def spread(
        self, links: Links, origins: Ints, first: float, step: Callable[[float, float], float], limit: float
    ) -> Floats:
        """The least value that each node can have. The `origins` have `first`, `step` gives the value after a link
        from the one before it and the link's cost, and a node that none leads to has `limit`.
        """
        least, queue = [float(limit)] * self.zones, [(first, zone) for zone in np.unique(self.zone[origins]).tolist()]
        while queue:
            value, zone = heapq.heappop(queue)
            if value < least[zone]:
                least[zone] = value
                for next_zone, cost in links.get(zone, ()):
                    if (after := step(value, cost)) < least[next_zone]:
                        heapq.heappush(queue, (after, next_zone))
        values: Floats = np.array(least)[self.zone]
        return values
