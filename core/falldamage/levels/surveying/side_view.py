"""The survey of a side view."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from falldamage.levels import trapezoids
from falldamage.levels.level import STOOD_ON, Floats
from falldamage.levels.placing import place_markers
from falldamage.levels.progress import Progress, stage
from falldamage.levels.results import NothingSolidError, Survey
from falldamage.levels.side_level import SideLevel
from falldamage.levels.surveying.brief import Brief
from falldamage.levels.surveying.common import Explored
from falldamage.levels.surveying.fit import notes_on_fit
from falldamage.levels.terrain.heightfield import NO_SPAN, TICKS_PER_METRE
from falldamage.levels.terrain.side.builder import SideViewTerrain
from falldamage.levels.terrain.side.columns import TOUCH_METRES
from falldamage.levels.terrain.side.pieces import RolePieces, shape_of
from falldamage.model.building import changed
from falldamage.model.components import CharacterMotor
from falldamage.model.levels import Role


@dataclass(frozen=True, eq=False, kw_only=True)
class SideSurvey(Survey):
    pieces: dict[Role, Floats]
    """The trapezoids of each role, in metres with y up."""
    rooms: Floats
    """Rows of left, right, bottom, top."""
    room_names: tuple[str, ...]
    terrain: SideViewTerrain

    def floor_at(self, x: float, y: float) -> Floats | None:
        """Where a click puts a start point."""
        span, point = self.terrain.floors_under(np.array([[x, 0, y]]))
        return None if span[0] == NO_SPAN else point[0, ::2]

    def room_at(self, point: Floats) -> str:
        """A floor on the line between two rooms belongs to the upper one. A level's only room needs no name."""
        (left, right, bottom, top), (x, y) = self.rooms.T, point
        inside = np.flatnonzero((left <= x) & (x <= right) & (bottom <= y + TOUCH_METRES) & (y + TOUCH_METRES < top))
        return self.room_names[inside[0]] if len(inside) and len(self.room_names) > 1 else ""


def survey(brief: Brief, progress: Progress) -> SideSurvey:
    level, settings, surfaces, motor, _ = brief
    assert isinstance(level, SideLevel)
    frame = level.frame(settings)
    pieces = RolePieces.of(level, surfaces.roles, frame.units_per_metre)
    ground = np.concatenate([pieces.shapes[role] for role in STOOD_ON])
    if not len(ground):
        raise NothingSolidError(level)
    rooms = level.rooms[:, [0, 1, 3, 2]] * (1, 1, -1, -1) / frame.units_per_metre
    solid_bounds = trapezoids.extent(ground)
    if len(rooms) == 1:  # objects may lie beyond the sides of a map
        rooms[0, :2] = min(rooms[0, 0], solid_bounds[0, 0]), max(rooms[0, 1], solid_bounds[1, 0])
    shapes = partial(shape_of, level, frame.units_per_metre)
    markers = place_markers(level, settings, surfaces.roles, pieces.boxes, shapes, brief.flight.jump_height)
    progress(0)

    def terrain_for(body: CharacterMotor, _: Progress) -> SideViewTerrain:
        return SideViewTerrain(pieces, rooms, markers.boxes(), surfaces.has_modifier, body)

    explored = Explored.of(terrain_for, markers, brief, stage(progress, 0, 0.5))
    terrain = explored.terrain
    assert isinstance(terrain, SideViewTerrain)
    bounds = trapezoids.extent(np.concatenate([ground, pieces.shapes[Role.WATER]]))
    common, _ = explored.survey(brief, bounds, solid_bounds, stage(progress, 0.5, 1))
    walls = np.concatenate([pieces.shapes[Role.SOLID], pieces.shapes[Role.NO_FALL_DAMAGE]])
    lowest = changed(motor, height=motor.height - terrain.upright / TICKS_PER_METRE)
    fit = notes_on_fit(walls, common.graph.nodes.point[common.graph.reached], lowest, frame)
    common = replace(common, notes=(*common.notes, *fit))
    return SideSurvey(**vars(common), pieces=pieces.shapes, rooms=rooms, room_names=level.room_names, terrain=terrain)
