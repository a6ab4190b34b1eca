"""The ledges of a side-view level."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from falldamage.levels.ledges import Ledges, NothingSolidError, Onto, Survey
from falldamage.levels.level import Floats
from falldamage.levels.progress import Progress, stage
from falldamage.levels.side import shapes
from falldamage.levels.side.columns import SHEER, TOUCH, WALKABLE, Columns, Floor
from falldamage.levels.side.falls import Edge, Fall
from falldamage.levels.side.level import SideLevel
from falldamage.levels.side.reach import Flood, Spot
from falldamage.model.components import AirMove, CharacterMotor
from falldamage.model.levels import LevelSettings, Move, Role

LIP = 0.25
"""Seen from the side a ledge is a point. It is reported as this many metres of the floor that leads up to it."""
_STOOD_ON = (Role.SOLID, Role.NO_FALL_DAMAGE, Role.ONE_WAY)


@dataclass(frozen=True, eq=False, kw_only=True)
class SideSurvey(Survey):
    pieces: dict[Role, Floats]
    """The trapezoids of each role, in metres with y up. Those under IGNORE are the ladders."""
    rooms: Floats
    """Rows of left, right, bottom, top."""
    columns: Columns
    replay: Callable[[int], Fall]

    def arc(self, ledge: int) -> Floats:
        return np.array(self.replay(ledge).path)

    def floor_at(self, x: float, y: float) -> Floats | None:
        """Where a click puts a start point."""
        footing = _footing(self.columns, x, y)
        return None if footing is None else np.array(footing[1])


def _pieces_by_role(level: SideLevel, settings: LevelSettings, scale: float) -> dict[Role, Floats]:
    found: dict[Role, list[Floats]] = {role: [shapes.NOTHING] for role in Role}
    for pieces, role, climbed in zip(level.pieces, level.roles(settings), level.climbed, strict=True):
        if role is not Role.IGNORE or climbed:
            found[role].append(pieces)
    # Every row of one-way tiles is a floor, so they are not stacked.
    united = {role: shapes.joined(np.concatenate(found[role]), stack=role is not Role.ONE_WAY) for role in Role}
    return {role: pieces[:, [0, 1, 4, 5, 2, 3]] * (1, 1, -1, -1, -1, -1) / scale for role, pieces in united.items()}


def _edges(columns: Columns, step: float, steepest: float, progress: Progress) -> Iterator[tuple[Spot, Edge]]:
    """Where a floor no steeper than `steepest` gives way to a drop or to a steeper face."""
    for column in range(1, len(columns.floors) - 1):
        if column % 64 == 0:
            progress(column / len(columns.floors))
        for direction in (-1, 1):
            x, target = columns.cuts[column + (direction > 0)], column + direction
            carried_on = {floor.end(-direction) for floor in columns.floors[target] if not floor.slope}
            for floor in columns.floors[column][1:]:
                y = floor.end(direction)
                if y in carried_on or not -steepest <= floor.slope * direction <= WALKABLE:
                    continue
                ahead = columns.under(target, x, y + step)
                drops = ahead.end(-direction) < y - step - TOUCH
                if drops and _ramp_above(columns, target, x, y + step):
                    continue
                is_open = (drops or ahead.slope * direction < -steepest) and y <= ahead.ceiling + TOUCH
                if is_open and columns.in_room(target, y) and not columns.standing_in(column, y):
                    yield (column, floor), Edge(x, max(y, ahead.end(-direction)), direction, target)


def _ramp_above(columns: Columns, column: int, x: float, y: float) -> bool:
    """Where a one-way line turns uphill, the front of the body has already carried the feet up it."""
    floor = columns.under(column, x, y + 2 * columns.radius * WALKABLE)
    lift = 2 * columns.radius * abs(floor.slope)
    return floor.role is Role.ONE_WAY and y < columns.height_of(floor, column, x) <= y + lift


def _footing(columns: Columns, x: float, y: float) -> tuple[Spot, tuple[float, float]] | None:
    """The floor that a start point stands for: the one below it, or the one above if it is sunk into the ground."""
    column = columns.column_at(x)
    floor: Floor | None = columns.under(column, x, y)
    if floor and y > floor.ceiling + TOUCH:
        heights = [(columns.height_of(each, column, x), each) for each in columns.floors[column][1:]]
        floor = min(heights, key=lambda each: abs(each[0] - y), default=(0, None))[1]
    if floor is None or floor.role is None:
        return None
    return (column, floor), (x, columns.height_of(floor, column, x))


def survey(
    level: SideLevel,
    settings: LevelSettings,
    motor: CharacterMotor,
    air: AirMove | None,
    cell: float,
    progress: Progress,
) -> SideSurvey:
    """Exact, so `cell` plays no part."""
    frame = level.frame(settings)
    pieces = _pieces_by_role(level, settings, frame.units_per_metre)
    ground = np.concatenate([pieces[role] for role in _STOOD_ON])
    if not len(ground):
        raise NothingSolidError(level)
    rooms = level.rooms[:, [0, 1, 3, 2]] * (1, 1, -1, -1) / frame.units_per_metre
    if len(rooms) == 1:  # objects may lie beyond the sides of a map
        rooms[0, :2] = min(rooms[0, 0], ground[:, shapes.LEFT].min()), max(rooms[0, 1], ground[:, shapes.RIGHT].max())
    columns = Columns(pieces, rooms, motor, stage(progress, 0, 0.3))

    def play(edge: Edge, drawn: bool = False) -> Fall:
        fall = Fall(columns, edge, settings.steep_lands, drawn)
        if air is None or settings.move is Move.STEP:
            return fall.drop()
        speed = motor.run_speed if motor.run_speed > TOUCH else 0
        return fall.leap(air, speed, air.jump_height if settings.move is Move.JUMP else 0)

    def is_drop(fall: Fall) -> bool:
        return fall.bottomless or fall.onto is Onto.KILL or fall.height > motor.step_height + TOUCH

    # Where a steep face counts as a landing, a step off its lower end is where the fall begins.
    steepest = SHEER if settings.steep_lands and settings.move is Move.STEP else WALKABLE
    found = [
        (spot, edge, fall)
        for spot, edge in _edges(columns, motor.step_height, steepest, stage(progress, 0.3, 0.7))
        if is_drop(Fall(columns, edge, steep_lands=False).drop()) and is_drop(fall := play(edge))
    ]
    footings = [footing for x, y in level.start_points(settings).tolist() if (footing := _footing(columns, x, y))]
    reached = Flood(columns, motor, air).run([spot for spot, _ in footings], stage(progress, 0.7, 1))
    edges = [edge for _, edge, _ in found]
    return SideSurvey(
        level=level,
        frame=frame,
        ledges=_ledges(
            [fall for _, _, fall in found], edges, [not footings or spot in reached for spot, _, _ in found]
        ),
        starts=np.reshape([point for _, point in footings], (-1, 2)),
        bounds=shapes.extent(np.concatenate([ground, pieces[Role.WATER]])),
        notes=_notes(len(level.start_points(settings)), len(footings)),
        pieces=pieces,
        rooms=rooms,
        columns=columns,
        replay=lambda ledge: play(edges[ledge], drawn=True),
    )


def _ledges(falls: list[Fall], edges: list[Edge], reachable: list[bool]) -> Ledges:
    start = np.reshape([fall.path[0] for fall in falls], (-1, 2)).round(5)
    outward = np.reshape([(float(edge.direction), 0) for edge in edges], (-1, 2))
    return Ledges(
        start=start,
        end=start - outward * LIP,
        outward=outward,
        length=np.full(len(falls), LIP),
        fall_height=np.round([fall.height for fall in falls], 6),
        landing=np.reshape([(fall.x, fall.y) for fall in falls], (-1, 2)),
        surface=np.array([fall.onto for fall in falls], dtype=np.uint8),
        water_depth=np.round([fall.water_depth for fall in falls], 6),
        reachable=np.array(reachable, dtype=np.bool_),
    )


def _notes(starts: int, standing: int) -> tuple[str, ...]:
    return ("A start point has no floor under it, and is left out.",) if standing < starts else ()
