"""The ledges of a side-view level."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from falldamage.levels import trapezoids
from falldamage.levels.arcs import stepped_arc
from falldamage.levels.arrays import Ints
from falldamage.levels.graph import NO_NODE, Graph
from falldamage.levels.level import STOOD_ON, Floats
from falldamage.levels.moves.builder import GraphBuilder
from falldamage.levels.moves.layout import Layout
from falldamage.levels.placing import in_space, place_markers
from falldamage.levels.progress import Progress, stage
from falldamage.levels.results import LandsOn, Ledges, NothingSolidError, Survey
from falldamage.levels.side_level import SideLevel
from falldamage.levels.surfaces import Surfaces
from falldamage.levels.surveying.fit import notes_on_fit
from falldamage.levels.surveying.side_falls import Edge, FallPath
from falldamage.levels.terrain.heightfield import NO_SPAN
from falldamage.levels.terrain.side.builder import ColumnTerrain
from falldamage.levels.terrain.side.columns import TOUCH, Columns, Floor
from falldamage.levels.terrain.side.pieces import RolePieces
from falldamage.model.components import AirMove, CharacterMotor
from falldamage.model.levels import LevelSettings, Move, Role
from falldamage.simulation.flight import Flight

LEDGE_LENGTH = 0.25
"""Seen from the side a ledge is a point. It is reported as this many metres of the floor that leads up to it."""


class _FoundLedge(NamedTuple):
    floor: Floor
    edge: Edge
    fall: FallPath


@dataclass(frozen=True, eq=False, kw_only=True)
class SideSurvey(Survey):
    pieces: dict[Role, Floats]
    """The trapezoids of each role, in metres with y up."""
    rooms: Floats
    """Rows of left, right, bottom, top."""
    room_names: tuple[str, ...]
    terrain: ColumnTerrain
    replay: Callable[[int], FallPath]
    """Plays a ledge's fall again, with enough points to draw it."""

    def arc(self, ledge: int) -> Floats:
        path = np.array(self.replay(ledge).path)
        if len(path) > 2 and path[2, 0] == path[1, 0] and path[2, 1] < path[1, 1]:  # it drops once clear of the edge
            return np.concatenate([stepped_arc(self.flight, path[0], path[2]), path[3:]])
        return path

    def floor_at(self, x: float, y: float) -> Floats | None:
        """Where a click puts a start point."""
        span, point = self.terrain.floors_under(np.array([[x, 0, y]]))
        return None if span[0] == NO_SPAN else point[0, ::2]

    def room_at(self, point: Floats) -> str:
        """A floor on the line between two rooms belongs to the upper one. A level's only room needs no name."""
        (left, right, bottom, top), (x, y) = self.rooms.T, point
        inside = np.flatnonzero((left <= x) & (x <= right) & (bottom <= y + TOUCH) & (y + TOUCH < top))
        return self.room_names[inside[0]] if len(inside) and len(self.room_names) > 1 else ""


def _edges(columns: Columns, step: float, steepest: float, progress: Progress) -> Iterator[tuple[Floor, Edge]]:
    """Where a floor no steeper than `steepest` gives way to a drop or to a steeper face."""
    for column in range(1, len(columns.floors) - 1):
        if column % 64 == 0:
            progress(column / len(columns.floors))
        for direction in (-1, 1):
            x, target = columns.cuts[column + (direction > 0)], column + direction
            flat_ahead = {floor.end(-direction) for floor in columns.floors[target] if not floor.slope}
            for floor in columns.floors[column][1:]:
                y = floor.end(direction)
                if y in flat_ahead or not -steepest <= floor.slope * direction <= columns.floor_slope:
                    continue
                ahead = columns.under(target, x, y + step)
                drops = ahead.end(-direction) < y - step - TOUCH
                if drops and _ramp_above(columns, target, x, y + step):
                    continue
                is_open = (drops or ahead.slope * direction < -steepest) and y <= ahead.ceiling + TOUCH
                if is_open and columns.in_room(target, y) and not columns.standing_in(column, y):
                    yield floor, Edge(x, max(y, ahead.end(-direction)), direction, target)


def _ramp_above(columns: Columns, column: int, x: float, y: float) -> bool:
    """Where a one-way line turns uphill, the front of the body has already carried the feet up it."""
    floor = columns.under(column, x, y + 2 * columns.radius * columns.floor_slope)
    lift = 2 * columns.radius * abs(floor.slope)
    return floor.role is Role.ONE_WAY and y < columns.height_of(floor, column, x) <= y + lift


def survey(
    level: SideLevel,
    settings: LevelSettings,
    surfaces: Surfaces,
    motor: CharacterMotor,
    air: AirMove | None,
    cell: float,
    progress: Progress,
) -> SideSurvey:
    """Exact, so `cell` plays no part."""
    frame = level.frame(settings)
    pieces = RolePieces.of(level, surfaces.roles, frame.units_per_metre)
    ground = np.concatenate([pieces.shapes[role] for role in STOOD_ON])
    if not len(ground):
        raise NothingSolidError(level)
    rooms = level.rooms[:, [0, 1, 3, 2]] * (1, 1, -1, -1) / frame.units_per_metre
    solid_bounds = trapezoids.extent(ground)
    if len(rooms) == 1:  # objects may lie beyond the sides of a map
        rooms[0, :2] = min(rooms[0, 0], solid_bounds[0, 0]), max(rooms[0, 1], solid_bounds[1, 0])
    markers = place_markers(level, settings, surfaces.roles, pieces.boxes(Role.LADDER), pieces.boxes(Role.MOVING))
    marker_sides = markers.boxes()[..., 0].ravel()
    columns = Columns(pieces, surfaces.has_modifier, rooms, marker_sides, motor, stage(progress, 0, 0.25))

    terrain = ColumnTerrain(columns, motor.step_height, np.ptp(solid_bounds, axis=0))
    neighbours, takeoffs = terrain.find_borders()
    layout = Layout(terrain, neighbours, markers, surfaces.modifiers, settings.steep_lands)
    builder = GraphBuilder(layout, takeoffs._replace(node=layout.node_of_span[takeoffs.node]), air, motor.run_speed)
    graph = builder.build(stage(progress, 0.3, 0.5))

    def play(edge: Edge, drawn: bool = False) -> FallPath:
        fall = FallPath(columns, edge, settings.steep_lands, drawn)
        if air is None or settings.move is Move.STEP:
            return fall.drop()
        speed = motor.run_speed if motor.run_speed > TOUCH else 0
        return fall.fly(Flight.of(air), speed, air.jump_height if settings.move is Move.JUMP else 0)

    def is_drop(fall: FallPath) -> bool:
        return fall.bottomless or fall.lands_on is LandsOn.KILL or fall.height > motor.step_height + TOUCH

    # Where a steep face counts as a landing, a step off its lower end is where the fall begins.
    steepest = columns.wall_slope if settings.steep_lands and settings.move is Move.STEP else columns.floor_slope
    found = [
        _FoundLedge(floor, edge, fall)
        for floor, edge in _edges(columns, motor.step_height, steepest, stage(progress, 0.5, 0.8))
        if is_drop(FallPath(columns, edge, steep_lands=False).drop()) and is_drop(fall := play(edge))
    ]
    ledges, kept = _ledges(found, layout, graph, builder.has_spawn)
    walls = np.concatenate([pieces.shapes[Role.SOLID], pieces.shapes[Role.NO_FALL_DAMAGE]])
    edges = [found[row].edge for row in kept.tolist()]
    return SideSurvey(
        level=level,
        frame=frame,
        ledges=ledges,
        graph=graph,
        flight=builder.flight,
        run_speed=motor.run_speed,
        radius=motor.radius,
        leaves_by_jump=settings.move is Move.JUMP,
        low_jump=builder.low_jump(graph, ledges.node[ledges.node != NO_NODE], stage(progress, 0.8, 1)),
        goal_jumps=builder.goal_jumps(graph, stage(progress, 0.8, 1)),
        roles=surfaces.roles,
        modifiers=surfaces.modifiers,
        bounds=trapezoids.extent(np.concatenate([ground, pieces.shapes[Role.WATER]])),
        solid_bounds=solid_bounds,
        notes=(*builder.notes(graph), *notes_on_fit(walls, graph.nodes.point[graph.reached], motor, frame)),
        pieces=pieces.shapes,
        rooms=rooms,
        room_names=level.room_names,
        terrain=terrain,
        replay=lambda ledge: play(edges[ledge], drawn=True),
    )


def _ledges(found: list[_FoundLedge], layout: Layout, graph: Graph, has_spawn: bool) -> tuple[Ledges, Ints]:
    """The table of ledges, without those that a ladder leads down from. Also returns which rows it keeps."""
    terrain, grid, falls = layout.terrain, layout.terrain.grid, [each.fall for each in found]
    x, y, direction, column = np.reshape([each.edge for each in found], (-1, 4)).T
    start = np.reshape([fall.path[0] for fall in falls], (-1, 2)).round(5)
    landing = np.reshape([(fall.x, fall.y) for fall in falls], (-1, 2))
    outward = np.column_stack([direction, np.zeros(len(falls))])
    surface = np.array([fall.lands_on for fall in falls], dtype=np.uint8)
    node = layout.footing(in_space(np.column_stack([x - direction * TOUCH / 20, y]))).node
    last_column = np.array([fall.column for fall in falls], dtype=np.intp)
    feet, stop = grid.ticks(y), grid.ticks(landing[:, 1])
    floor = terrain.solid.around(last_column, stop + terrain.step)[0]
    ledges = Ledges(
        start=start,
        end=start - outward * LEDGE_LENGTH,
        outward=outward,
        length=np.full(len(falls), LEDGE_LENGTH),
        fall_height=np.round([fall.height for fall in falls], 6),
        landing=landing,
        surface=surface,
        water_depth=np.round([fall.water_depth for fall in falls], 6),
        reachable=np.append(graph.reached, not has_spawn)[node],
        node=node,
        part=np.array([each.floor.part for each in found], dtype=np.intp),
        landing_node=layout.node_of_span[floor],
        landing_part=np.array([fall.part for fall in falls], dtype=np.intp),
        caught=layout.ends_in_fixture(last_column, feet, stop),
    )
    kept = np.flatnonzero(~layout.beside_ladder(column.astype(np.intp), feet, stop))
    return ledges.take(kept), kept
