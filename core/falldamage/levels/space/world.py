"""A 3D level as one body meets it: where its feet cannot be, and what ends a fall."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from falldamage.levels.arrays import Ints, Mask
from falldamage.levels.ledges import ROLES, NothingSolidError, Onto
from falldamage.levels.level import Floats
from falldamage.levels.progress import Progress, stage
from falldamage.levels.space.contact import by_axis, normals
from falldamage.levels.space.mesh import MeshLevel
from falldamage.levels.space.raster import Faces, rasterise
from falldamage.levels.space.spans import ONE_WAY, SKY, SOFT, STANDABLE, STEEP, TICKS, VOID, Grid, Spans
from falldamage.model.components import CharacterMotor
from falldamage.model.levels import LevelSettings, Role

STEEPEST_FLOOR = 46
"""Degrees. Engines stop at about 45, and a ramp built to exactly that should count."""
STEEPEST_LANDING = 75
"""Degrees. A steeper face is a wall, which breaks no fall."""
TOUCH = TICKS // 200
"""Faces this close have no gap between them."""
SOLIDS = (Role.SOLID, Role.ONE_WAY, Role.NO_FALL_DAMAGE)
_SHEET, _VOLUME = STANDABLE, STANDABLE + 1


class Scene(NamedTuple):
    """A level's triangles in metres, each with its role."""

    corners: Floats
    """Axis, corner, triangle."""
    role: NDArray[np.uint8]
    shell: NDArray[np.int8]

    @classmethod
    def of(cls, level: MeshLevel, settings: LevelSettings) -> "Scene":
        role = np.array([ROLES.index(role) for role in level.roles(settings)], dtype=np.uint8)[level.part]
        scene = cls(by_axis(level.frame(settings).to_metres(level.triangles)), role, level.shell)
        if not len(scene.only(*SOLIDS).role):
            raise NothingSolidError(level)
        return scene

    def take(self, chosen: Mask) -> "Scene":
        if chosen.all():
            return self
        return Scene(self.corners.compress(chosen, axis=2), self.role[chosen], self.shell[chosen])

    def has(self, *roles: Role) -> Mask:
        return np.array([role in roles for role in ROLES])[self.role]

    def only(self, *roles: Role) -> "Scene":
        return self.take(self.has(*roles))

    def bounds(self) -> Floats:
        return np.array([self.corners.min(axis=(1, 2)), self.corners.max(axis=(1, 2))])

    def solid_faces(self, headroom: int) -> Faces:
        solids = self.only(*SOLIDS)
        normal = normals(solids.corners)
        upward = np.where(solids.shell > 0, normal[2], np.abs(normal[2]))  # a sheet may be wound either way
        tilt = np.degrees(np.arctan2(np.hypot(normal[0], normal[1]), upward))
        standable, steep = (tilt < STEEPEST_FLOOR) & (upward > 0), (tilt < STEEPEST_LANDING) & (upward > 0)
        one_way = solids.has(Role.ONE_WAY)
        tag = np.where(standable, STANDABLE, steep * STEEP) + one_way * ONE_WAY + solids.has(Role.NO_FALL_DAMAGE) * SOFT
        kept = standable | ~one_way
        return Faces(
            solids.take(kept).corners,
            tag[kept].astype(np.uint8),
            ((solids.shell != 0) & ~one_way)[kept],
            np.where(one_way, TOUCH, headroom).astype(np.int32)[kept],
        )

    def volume_faces(self, role: Role, headroom: int) -> Faces:
        corners, _, shell = self.only(role)
        outward = np.where(shell < 0, corners[:, ::-1], corners)
        tag = np.where(shell != 0, _VOLUME, _SHEET).astype(np.uint8)
        return Faces(outward, tag, shell != 0, np.full(len(shell), headroom, dtype=np.int32))


class Below(NamedTuple):
    """What a body meets straight below itself."""

    floor: Ints
    roof: Ints
    """The span overhead, or the one that the body is stuck in."""
    stop: Ints
    """The height at which the fall ends; -SKY if it never does."""
    onto: NDArray[np.uint8]
    depth: Ints


class Slides(NamedTuple):
    """The last span that each body slid off, or VOID, the way that it went, and where it then began to fall."""

    span: Ints
    way: Ints
    column: Ints
    height: Ints


class World:
    """Heights are ticks. A solid span reaches a body's height below its faces, so the body is a point: its feet."""

    def __init__(self, scene: Scene, motor: CharacterMotor, cell: float, carry: float, progress: Progress) -> None:
        """`carry` is how far a body may fly out from the solid level, to land in water or a kill volume."""
        solid, whole = scene.only(*SOLIDS).bounds(), scene.only(*SOLIDS, Role.WATER, Role.KILL).bounds()
        slack = np.array([carry, carry, 1000])
        self.bounds = np.array([np.maximum(whole[0], solid[0] - slack), np.minimum(whole[1], solid[1] + slack)])
        self.bounds[1, 2] = min(self.bounds[1, 2], solid[1, 2] + 100)
        tall = min(
            float(self.bounds[1, 2] - self.bounds[0, 2]) + 2, 1000
        )  # more would change nothing, and might overflow
        self.radius = max(motor.radius, cell * 0.71)  # a thinner body would slip diagonally through walls
        self.height = max(round(min(motor.height, tall) * TICKS) - TICKS // 1000, TOUCH)
        self.step = round(min(motor.step_height, tall) * TICKS) + 2
        self.stair = self.step + round(2.5 * cell * TICKS)
        """The most that stairs or a slope descend from one column to the next."""
        self.grid = Grid.around(self.bounds[0], self.bounds[1], cell, self.radius + cell, self.height / TICKS)
        self.bottom = int(self.grid.ticks(self.bounds[:, 2])[0])
        self.faces = scene.solid_faces(self.height)
        self.solid = rasterise(self.grid, self.faces, self.radius, self.stair, stage(progress, 0, 0.9))
        self.water = self._volumes(scene, Role.WATER, cell / 100, TOUCH, stage(progress, 0.9, 0.95))
        self.kill = self._volumes(scene, Role.KILL, self.radius, self.height, stage(progress, 0.95, 1))
        self.standable: Mask = self.solid.tag >= STANDABLE
        self.steep: Mask = ~self.standable
        self.steep[VOID] = False
        self.sheer: Mask = self.steep & (self.solid.tag < STEEP)
        self.scrape = max(self.step, round(cell * math.tan(math.radians(STEEPEST_LANDING)) * TICKS))
        """The most that a body descends from one column to the next while it slides on a face."""
        if self.kill is not None:
            spans = np.flatnonzero(np.diff(self.kill.first).take(self.solid.column[:-1]))
            feet = self.solid.top[spans]
            self.standable[spans] &= self.kill.low[self.kill.around(self.solid.column[spans], feet + TOUCH)[1]] > feet

    def _volumes(self, scene: Scene, role: Role, radius: float, headroom: int, progress: Progress) -> Spans | None:
        if not scene.has(role).any():
            return None
        faces = scene.volume_faces(role, headroom)
        np.clip(faces.corners[2], *self.bounds[:, 2], out=faces.corners[2])
        return rasterise(self.grid, faces, radius, progress=progress)

    def below(self, column: Ints, height: Ints) -> Below:
        floor, roof = self.solid.around(column, height)
        ground = self.solid.top.take(floor)
        stop, depth = ground, np.zeros_like(ground)
        onto = np.where(self.solid.tag.take(floor) & SOFT, Onto.NO_FALL_DAMAGE, Onto.GROUND).astype(np.uint8)
        if (water := self.water) is not None:
            under, over = water.around(column, height)
            # A bare surface has water under it as far as the next floor.
            flooded = (water.tag[over] == _SHEET) & (water.top[over] - self.height <= self.solid.low[roof])
            span = np.where(flooded | (water.low[over] <= height), over, under)
            surface = water.top[span]
            wet = surface > ground
            bed = np.where(floor == VOID, np.minimum(self.bottom, surface - TICKS), ground)
            bed = np.where(water.tag[span] == _SHEET, bed, np.maximum(ground, water.low[span] + TOUCH))
            stop, depth = np.where(wet, np.minimum(surface, height), stop), np.where(wet, surface - bed, 0)
            onto[wet] = Onto.WATER
        if (kill := self.kill) is not None:
            under, over = kill.around(column, height)
            surface = np.where(kill.low[over] <= height, height, kill.top[under])
            deadly = (surface >= stop - TOUCH) & (surface > -SKY)
            stop, depth = np.where(deadly, surface, stop), np.where(deadly, 0, depth)
            onto[deadly] = Onto.KILL
        return Below(floor, roof, stop, onto, depth)

    def slide(self, column: Ints, height: Ints, slippery: Mask, longest_fall: int = SKY) -> Slides:
        """Follow `slippery` spans down by the steepest way."""
        solid, column, height = self.solid, column.copy(), height.copy()
        span, way, moving = np.full(len(column), VOID), np.zeros(len(column), dtype=np.intp), np.arange(len(column))
        while len(moving):
            below = self.below(column[moving], height[moving])
            slides = slippery[below.floor] & (below.onto != Onto.WATER) & (below.onto != Onto.KILL)
            slides &= below.stop >= height[moving] - longest_fall
            moving, feet = moving[slides], below.stop[slides]
            beside = column[moving] + self.grid.steps[:, None]
            floor, roof = (found.reshape(4, -1) for found in solid.around(beside.ravel(), np.tile(feet, 4)))
            ways = np.where(solid.low[roof] >= feet, solid.top[floor], SKY)
            lower = np.flatnonzero(ways.min(axis=0) < feet)
            moving = moving[lower]
            span[moving], way[moving] = below.floor[slides][lower], ways.argmin(axis=0)[lower]
            column[moving], height[moving] = beside[way[moving], lower], feet[lower]
        return Slides(span, way, column, height)
