"""What every survey does once it has a terrain: find the moves, and then the ledges."""

from functools import partial
from typing import NamedTuple, Self

from falldamage.levels.graph import Graph
from falldamage.levels.ledges.leaving import EdgeFalls
from falldamage.levels.ledges.showing import arc_of, every_fall
from falldamage.levels.ledges.table import find_ledges
from falldamage.levels.level import Floats
from falldamage.levels.moves.builder import GraphBuilder
from falldamage.levels.moves.flights import Player
from falldamage.levels.moves.layout import Layout
from falldamage.levels.placing import PlacedMarkers
from falldamage.levels.progress import Progress, stage
from falldamage.levels.results import Survey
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
            flight=brief.flight,
            run_speed=motor.run_speed,
            radius=motor.radius,
            leaves_by_jump=settings.move is LeavesBy.JUMP,
            low_jump=builder.low_jump(graph, ledges.node, stage(progress, 0.5, 1)),
            goal_jumps=builder.goal_jumps(graph, stage(progress, 0.5, 1)),
            roles=surfaces.roles,
            modifiers=surfaces.modifiers,
            bounds=bounds,
            solid_bounds=solid_bounds,
            springs=tuple(builder.layout.markers.springs),
            notes=tuple(builder.notes(graph)),
        ), reached_drops
