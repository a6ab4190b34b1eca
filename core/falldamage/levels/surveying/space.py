"""The survey of a 3D level."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from falldamage.levels.ledges.leaving import EdgeFalls
from falldamage.levels.level import Floats
from falldamage.levels.mesh_level import MeshLevel
from falldamage.levels.placing import place_markers
from falldamage.levels.progress import Progress, stage
from falldamage.levels.results import CrossSection, LandsOn, Plan, SpaceSurvey
from falldamage.levels.surveying.brief import Brief
from falldamage.levels.surveying.common import Explored
from falldamage.levels.surveying.passages import explore_finely_enough
from falldamage.levels.surveying.plans import DrawingLayers, ReachedFloors, section_along
from falldamage.levels.terrain.grid import Grid
from falldamage.levels.terrain.mesh.builder import MeshTerrain
from falldamage.levels.terrain.mesh.geometry import Geometry
from falldamage.levels.terrain.mesh.spacing import MAX_FLIGHT_RANGE, size_in_words
from falldamage.model.components import CharacterMotor
from falldamage.model.levels import LeavesBy
from falldamage.simulation.flight import Arc

_SUSPICIOUS_HEIGHT = 300  # metres


@dataclass(frozen=True, eq=False, kw_only=True)
class MeshSurvey(SpaceSurvey):
    geometry: Geometry
    grid: Grid
    slope_limit: float
    reached_floors: ReachedFloors | None

    @cached_property
    def _layers(self) -> DrawingLayers:
        return DrawingLayers(self.geometry, self.grid, self.bounds[1, 2], self.slope_limit)

    def plan(self, max_height: float | None = None, lift_roofs: bool = True) -> Plan:
        return self._layers.plan(max_height, self.reached_floors if lift_roofs else None)

    def floor_at(self, east: float, north: float, max_height: float | None = None) -> Floats | None:
        return self._layers.floor_at(east, north, max_height)

    def section(self, ledge: int) -> CrossSection:
        return section_along(self.geometry, self.bounds, self.arc(ledge), self.ledges.outward[ledge])


def survey(brief: Brief, progress: Progress) -> MeshSurvey:
    level, settings, surfaces, motor, _ = brief
    assert isinstance(level, MeshLevel)
    progress(0)
    geometry, flight = Geometry.of(level, settings, surfaces.roles), brief.flight
    markers = place_markers(level, settings, surfaces.roles, geometry.boxes, geometry.shape_of, flight.jump_height)
    longest = Arc(flight, float(np.ptp(geometry.corners[2])), flight.jump_height * (settings.move is LeavesBy.JUMP), 0)
    leap = min(brief.player.top_speed * longest.duration + motor.radius, MAX_FLIGHT_RANGE)

    def explore(cell: float, thinner_by: float, progress: Progress) -> Explored:
        def terrain_for(body: CharacterMotor, progress: Progress) -> MeshTerrain:
            boxes, has_modifier = markers.boxes(), surfaces.has_modifier
            terrain = MeshTerrain(geometry, body, cell, thinner_by, leap, boxes, has_modifier, stage(progress, 0, 0.85))
            return terrain.with_edges(stage(progress, 0.85, 1))

        return Explored.of(terrain_for, markers, brief, progress)

    explored, doubts = explore_finely_enough(explore, motor.radius, stage(progress, 0, 0.75))
    (builder, graph), terrain = explored, explored.terrain
    assert isinstance(terrain, MeshTerrain)
    common, falls = explored.survey(brief, terrain.bounds, terrain.solid_bounds, stage(progress, 0.75, 1))
    reached = np.append(graph.reached, False)[builder.layout.node_of_span]
    notes = (*common.notes, *_notes(terrain, falls, settings.steep_lands))
    progress(1)
    return MeshSurvey(
        **vars(replace(common, notes=notes, doubts=doubts)),
        cell=terrain.grid.cell,
        geometry=geometry,
        grid=terrain.grid,
        slope_limit=motor.slope_limit,
        reached_floors=ReachedFloors.over(terrain, reached) if builder.has_spawn else None,
    )


def _notes(terrain: MeshTerrain, falls: EdgeFalls, steep_lands: bool) -> Iterator[str]:
    """Advice on the settings that most often make a survey look wrong. The verdict is right for them as they are."""
    if (size := np.ptp(terrain.solid_bounds, axis=0))[2] > _SUSPICIOUS_HEIGHT:
        yield f"{size_in_words(size)}. Check the scale: a level in centimetres has 100 units a metre."
    many = max(len(falls.peak) // 10, 40)
    on_ground = falls.below.lands_on == LandsOn.GROUND
    if steep_lands and (on_ground & terrain.steep[falls.below.floor]).sum() > 2 * many:
        yield "Many falls stop on a face too steep to stand on. To follow the slide, change On a Steep Face in Setup."
    if (on_ground & (falls.below.stop >= falls.peak - terrain.step * 1.25)).sum() > many:
        yield "Many ledges are only just higher than Step Height. If they are stairs, raise it in Character Motor."
