"""A survey's edges, each with what it costs."""

import copy
from typing import NamedTuple, Self

import numpy as np

from falldamage.levels.arrays import Ints, Mask, pick
from falldamage.levels.graph import BareGraph
from falldamage.levels.level import Floats
from falldamage.levels.memo import Memo
from falldamage.levels.pricing import landing_costs
from falldamage.levels.results import Survey
from falldamage.levels.ways.roads import Roads
from falldamage.levels.ways.zones import Zones
from falldamage.model.drops import Surface
from falldamage.simulation.judge import Judge


class Edges(NamedTuple):
    """The first four are as in Roads."""

    source: Ints
    target: Ints
    length: Floats
    move: Ints
    damage: Floats
    """From full health; infinite if that kills."""


class Network:
    """Health is the same throughout one `zone`. `crossings` are the edges from one zone to another."""

    def __init__(self, survey: Survey, judge: Judge, trial: BareGraph | None = None) -> None:
        """A `trial` takes the place of the survey's own graph."""
        self.roads = roads = Roads(trial) if trial else Roads.of(survey)
        self.memo = Memo() if trial else survey.memo
        self.graph, self.count, moves = roads.graph, roads.count, roads.graph.moves
        costs = landing_costs(survey, judge, moves.fall_height[None], moves.surface, moves.water_depth, moves.part)
        damage = roads.of_moves(np.where(costs.dead[0], np.inf, costs.damage[0]))
        wet, depth = roads.in_water
        self.drowning = wet[judge.costs(np.zeros(len(wet)), Surface.WATER, depth).dead] if len(wet) else wet
        """The rows of the edges that end in water that kills."""
        damage[self.drowning] = np.inf
        self._price(damage)

    def _price(self, damage: Floats) -> None:
        roads = self.roads
        self.edges = Edges(roads.source, roads.target, roads.length, roads.move, damage)
        self.zones = Zones.of(roads, self.memo, damage <= 0)
        self.zone, self.crossings = self.zones.zone, pick(self.edges, self.zones.crossings)

    def closing(self, edges: Mask) -> Self:
        """The same, but those edges cannot be taken."""
        if not edges.any():
            return self
        other = copy.copy(self)
        other._price(np.where(edges, np.inf, self.edges.damage))
        return other

    def once_open(self, gates: int) -> Self:
        """For a player who opens no other gates than these."""
        return self.closing(self.graph.passings.are_shut(self.roads.passing, gates)) if self.roads.has_gates else self
