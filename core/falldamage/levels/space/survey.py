"""The ledges of a 3D level: fill the grid, find where the ground ends, follow each fall, and merge them into runs."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from falldamage.levels.arrays import Mask, pick
from falldamage.levels.ledges import Ledges, Onto, Plan, Section, SpaceSurvey
from falldamage.levels.level import Floats
from falldamage.levels.progress import Progress, stage
from falldamage.levels.space.drawing import Picture, Rooms, cut_section
from falldamage.levels.space.edges import find_brinks, find_exits
from falldamage.levels.space.falls import Falls, follow
from falldamage.levels.space.flight import Leap
from falldamage.levels.space.mesh import MeshLevel
from falldamage.levels.space.reach import Reach, floors_under
from falldamage.levels.space.runs import SPREAD, merge_runs
from falldamage.levels.space.spans import SKY, TICKS, VOID, Grid
from falldamage.levels.space.world import Scene, World
from falldamage.model.components import AirMove, CharacterMotor
from falldamage.model.levels import LevelSettings, Move
from falldamage.simulation.flight import Arc

_FARTHEST_CARRY = 60
_INTO_THE_VOID = 3  # metres below the level at which a bottomless fall is drawn to end


@dataclass(frozen=True, eq=False, kw_only=True)
class MeshSurvey(SpaceSurvey):
    scene: Scene
    grid: Grid
    rooms: Rooms | None
    leap: Leap | None
    brink: Floats
    """For each ledge, the point on it whose fall was kept."""
    peak: Floats

    @cached_property
    def _picture(self) -> Picture:
        return Picture(self.scene, self.grid, self.bounds[1, 2])

    def plan(self, max_height: float | None = None, lift_roofs: bool = True) -> Plan:
        return self._picture.plan(max_height, self.rooms if lift_roofs else None)

    def floor_at(self, east: float, north: float, max_height: float | None = None) -> Floats | None:
        return self._picture.floor_at(east, north, max_height)

    def arc(self, ledge: int) -> Floats:
        start, end = self.brink[ledge], self.ledges.landing[ledge]
        if self.leap is None:
            clear = min(float(np.hypot(*(end - start)[:2])), 3 * self.cell)
            return np.array([start, start + self.ledges.outward[ledge] * clear, end])
        arc = Arc(self.leap.air, start[2], max(self.peak[ledge] - start[2], 0), end[2])
        times = np.linspace(0, arc.duration, 48)
        distance = max(float(np.hypot(*(end - start)[:2])), 1e-9)
        share = np.minimum(times * max(self.leap.speed / distance, 1 / max(arc.duration, 1e-9)), 1)
        points: Floats = start + share[:, None] * (end - start)
        points[:, 2] = [arc.height_at(time) for time in times]
        points[-1] = end
        return points

    def section(self, ledge: int) -> Section:
        start, outward, path = self.brink[ledge], self.ledges.outward[ledge], self.arc(ledge)
        arc = np.stack([(path - start) @ outward, path[:, 2]], axis=1)
        room = max(8.0, 1.5 * float(np.ptp(arc[:, 1])))
        left, right = arc[:, 0].min() - room, arc[:, 0].max() + room
        return Section(*cut_section(self.scene, self.bounds, start, outward, left, right), arc)


def survey(
    level: MeshLevel,
    settings: LevelSettings,
    motor: CharacterMotor,
    air: AirMove | None,
    cell: float,
    progress: Progress,
) -> MeshSurvey:
    progress(0)
    scene, frame, starts = Scene.of(level, settings), level.frame(settings), level.start_points(settings)
    leap, carry = None, 0.0
    if air and settings.move is not Move.STEP:
        leap = Leap(air, motor.run_speed, air.jump_height if settings.move is Move.JUMP else 0)
        longest = Arc(air, float(np.ptp(scene.corners[2])), leap.rise, 0)
        carry = min(leap.speed * longest.duration + motor.radius, _FARTHEST_CARRY)
    world = World(scene, motor, cell, carry, stage(progress, 0, 0.55))
    walks, exits = find_exits(world, stage(progress, 0.55, 0.7))
    brinks = find_brinks(world, exits, stage(progress, 0.7, 0.75))

    notes = []
    floors = floors_under(world, starts)
    if (floors != VOID).any():
        reach = Reach(world, walks)
        reach.add_drops(exits, air.jump_height * (1 + air.air_jumps) if air else 0)
        reach.add_passages(frame.to_metres(level.passages))
        jump = Leap(air, motor.run_speed, air.jump_height) if air else None
        spans = reach.from_starts(floors[floors != VOID], exits, brinks, jump, stage(progress, 0.75, 0.8))
        reached, rooms = spans[exits.span], Rooms.over(world, spans)
    else:
        reached, rooms = np.ones(len(exits.span), dtype=np.bool_), None
        cause = "No start point is over a floor that the body fits on" if len(starts) else "There is no start point"
        notes.append(f"{cause}, so every ledge counts as reachable, roofs and outer faces too.")

    falls = follow(world, exits, brinks, leap, settings.steep_lands, stage(progress, 0.8, 0.95))
    notes += _notes(world, falls, reached, settings.steep_lands)
    flights, below, rows = falls.flights, falls.below, np.flatnonzero(falls.real)
    bottomless = below.stop == -SKY
    fall = np.where(bottomless, 0, flights.peak - below.stop)
    kind = (((below.depth.astype(np.int64) - 1) // SPREAD * len(Onto) + below.onto) * 2 + reached) * 2 + bottomless
    start, end, middle = merge_runs(walks, pick(exits, rows), pick(brinks, rows), fall[rows], kind[rows], cell)
    middle = rows[middle]
    ground = np.where(bottomless[middle], world.bounds[0, 2] - _INTO_THE_VOID, world.grid.metres(below.stop[middle]))
    ledges = Ledges(
        start=start,
        end=end,
        outward=np.pad(brinks.outward[middle], ((0, 0), (0, 1))),
        length=np.linalg.norm(end - start, axis=1),
        fall_height=np.where(bottomless[middle], np.nan, fall[middle] / TICKS),
        landing=np.stack([*world.grid.place(flights.column[middle]), ground], axis=1),
        surface=below.onto[middle],
        water_depth=below.depth[middle] / TICKS,
        reachable=reached[middle],
    )
    progress(1)
    return MeshSurvey(
        level=level,
        frame=frame,
        ledges=ledges,
        starts=starts,
        bounds=world.bounds,
        notes=tuple(notes),
        cell=cell,
        scene=scene,
        grid=world.grid,
        rooms=rooms,
        leap=leap,
        brink=brinks.point[middle],
        peak=world.grid.metres(flights.peak[middle]),
    )


def _notes(world: World, falls: Falls, reached: Mask, steep_lands: bool) -> Iterator[str]:
    """Advice on the settings that most often make a survey look wrong."""
    counted = falls.real & reached
    many = max(counted.sum() // 10, 40)
    on_ground = counted & (falls.below.onto == Onto.GROUND)
    if steep_lands and (on_ground & world.steep[falls.below.floor]).sum() > 2 * many:
        yield "Many falls end on a face too steep to stand on. Turn off Steep Faces Land to follow the slide."
    if (on_ground & (falls.below.stop >= falls.flights.peak - world.step * 1.25)).sum() > many:
        yield "Many ledges are only just higher than Step Height. If they are stairs, raise it in Character Motor."
