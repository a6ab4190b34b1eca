"""What every survey does once it has a terrain: find the moves, and then the ledges."""

from functools import partial
from typing import NamedTuple, Self

import numpy as np

from falldamage.levels.arcs import kept_clear, ledge_arc
from falldamage.levels.arrays import pick
from falldamage.levels.graph import Graph
from falldamage.levels.ledges.leaving import EdgeFalls, follow_falls
from falldamage.levels.ledges.table import find_ledges
from falldamage.levels.level import Floats
from falldamage.levels.moves.builder import GraphBuilder
from falldamage.levels.moves.flights import Player
from falldamage.levels.moves.layout import Layout
from falldamage.levels.placing import PlacedMarkers
from falldamage.levels.progress import Progress, stage
from falldamage.levels.results import Ledges, Survey
from falldamage.levels.surveying.brief import Brief
from falldamage.levels.terrain.terrain import Terrain
from falldamage.model.levels import LeavesBy


class Explored(NamedTuple):
    builder: GraphBuilder
    graph: Graph

    @classmethod
    def of(cls, terrain: Terrain, markers: PlacedMarkers, brief: Brief, progress: Progress) -> Self:
        player = Player(brief.flight, max(brief.motor.run_speed, 0.1))
        layout = Layout(terrain, markers, brief.surfaces.modifiers, brief.settings.steep_lands, player)
        builder = GraphBuilder(layout, player)
        return cls(builder, builder.build(progress))

    @property
    def terrain(self) -> Terrain:
        return self.builder.layout.terrain

    @property
    def goals_reached(self) -> int:
        return int(self.graph.in_play[self.graph.goals].sum())

    def survey(
        self, brief: Brief, bounds: Floats, solid_bounds: Floats, progress: Progress
    ) -> tuple[Survey, EdgeFalls]:
        """What a side view and 3D have in common. Also returns the fall from each edge."""
        (builder, graph), (level, settings, surfaces, motor, _) = self, brief
        player = Player(brief.flight, motor.run_speed)
        falls = follow_falls(self.terrain, player, settings.move, settings.steep_lands, stage(progress, 0, 0.2))
        ledges, edge = find_ledges(builder.layout, graph, falls)
        return Survey(
            level=level,
            frame=level.frame(settings),
            ledges=ledges,
            arc=partial(_arc, self.terrain, brief, ledges, pick(falls, edge)),
            graph=graph,
            flight=brief.flight,
            run_speed=motor.run_speed,
            radius=motor.radius,
            leaves_by_jump=settings.move is LeavesBy.JUMP,
            low_jump=builder.low_jump(graph, ledges.node, stage(progress, 0.2, 1)),
            goal_jumps=builder.goal_jumps(graph, stage(progress, 0.2, 1)),
            roles=surfaces.roles,
            modifiers=surfaces.modifiers,
            bounds=bounds,
            solid_bounds=solid_bounds,
            springs=tuple(builder.layout.markers.springs),
            notes=tuple(builder.notes(graph)),
        ), falls


def _arc(terrain: Terrain, brief: Brief, ledges: Ledges, falls: EdgeFalls, ledge: int) -> Floats:
    grid, landing = terrain.grid, ledges.landing[ledge]
    start, touch = grid.own_axes(falls.ledge.point[ledge]), grid.own_axes(falls.first_touch[ledge]).copy()
    touch[-1] = max(touch[-1], landing[-1])
    speed = None if brief.settings.move is LeavesBy.STEP else brief.motor.run_speed
    arc = ledge_arc(brief.flight, start, touch, float(grid.metres(falls.peak[ledge])), speed)
    arc = arc if speed is None else kept_clear(arc, terrain.has_room)
    return arc if np.array_equal(touch, landing) else np.vstack([arc, landing])
