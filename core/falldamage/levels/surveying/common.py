"""What every survey does once it has a terrain: find the moves, and then the ledges."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, Self

from falldamage.levels.graph import Graph
from falldamage.levels.ledges.leaving import EdgeFalls
from falldamage.levels.ledges.showing import arc_of, every_fall
from falldamage.levels.ledges.table import find_ledges
from falldamage.levels.level import Floats
from falldamage.levels.moves.builder import GraphBuilder
from falldamage.levels.moves.layout import Layout
from falldamage.levels.placing import PlacedMarkers
from falldamage.levels.progress import Progress, quietly, stage
from falldamage.levels.results import Survey
from falldamage.levels.surveying.brief import Brief
from falldamage.levels.terrain.heightfield import TICKS_PER_METRE
from falldamage.levels.terrain.terrain import Terrain
from falldamage.model.building import changed
from falldamage.model.components import CharacterMotor
from falldamage.model.levels import LeavesBy
from falldamage.simulation.player import Player

TerrainFor = Callable[[CharacterMotor, Progress], Terrain]


class Explored(NamedTuple):
    builder: GraphBuilder
    graph: Graph

    @classmethod
    def of(cls, terrain_for: TerrainFor, markers: PlacedMarkers, brief: Brief, progress: Progress) -> Self:
        def layout_for(player: Player, progress: Progress = quietly) -> Layout:
            """The terrain is built for the body as low as it can get."""
            height = min(player.crouch.height, brief.motor.height) if player.crouch else brief.motor.height
            terrain = terrain_for(changed(brief.motor, height=height), progress)
            terrain.upright = round(min(brief.motor.height - height, 1000) * TICKS_PER_METRE)
            return Layout(terrain, markers, brief.surfaces.modifiers, brief.settings.steep_lands, player)

        player = brief.player._replace(run_speed=max(brief.player.run_speed, 0.1))
        builder = GraphBuilder(layout_for(player, stage(progress, 0, 0.65)), player, layout_for)
        return cls(builder, builder.build(stage(progress, 0.75, 1)))

    @property
    def terrain(self) -> Terrain:
        return self.builder.layout.terrain

    @property
    def goals_reached(self) -> int:
        return int(self.graph.unlocked[self.graph.goals].sum())

    def survey(
        self, brief: Brief, bounds: Floats, solid_bounds: Floats, progress: Progress
    ) -> tuple[Survey, EdgeFalls]:
        """What a side view and 3D have in common. Also returns the listed fall of each edge that is reached."""
        (builder, graph), (level, settings, surfaces, motor, _) = self, brief
        layout, player, finding = builder.layout, brief.player, stage(progress, 0, 0.5)
        ledges, falls, edges, reached_drops = find_ledges(layout, graph, player, motor.height, settings.move, finding)
        return Survey(
            level=level,
            frame=level.frame(settings),
            ledges=ledges,
            falls=falls,
            every_fall=partial(every_fall, layout, player, edges, falls),
            arc_of=partial(arc_of, self.terrain, brief.flight),
            graph=graph,
            player=player,
            radius=motor.radius,
            leaves_by_jump=settings.move is LeavesBy.JUMP,
            low_jump=builder.low_jump(graph, ledges.node, stage(progress, 0.5, 1)),
            goal_jumps=builder.goal_jumps(graph, stage(progress, 0.5, 1)),
            roles=surfaces.roles,
            modifiers=surfaces.modifiers,
            bounds=bounds,
            solid_bounds=solid_bounds,
            springs=tuple(builder.layout.markers.springs),
            locks=graph.passings.locks.along(self.terrain.grid.own_axes),
            notes=tuple(builder.notes(graph)),
        ), reached_drops
