"""A survey's edges, each with what it costs."""

from typing import NamedTuple

import numpy as np

from falldamage.levels.arrays import Ints, pick
from falldamage.levels.graph import BareGraph
from falldamage.levels.level import Floats
from falldamage.levels.memo import Memo
from falldamage.levels.pricing import landing_costs
from falldamage.levels.results import Survey
from falldamage.levels.ways.roads import Roads
from falldamage.levels.ways.zones import Zones, zone_of_each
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
        self.edges = edges = Edges(roads.source, roads.target, roads.length, roads.move, damage)

        free = damage <= 0
        self.zone = self.memo.get("zone", (free,), lambda: zone_of_each(self.count, edges.source, edges.target, free))
        self.zones = self.memo.get("zones", (self.zone,), lambda: Zones(self.zone, edges.source, edges.target))
        self.crossings = pick(edges, self.zones.crossings)
