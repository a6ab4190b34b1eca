"""The heightfields that a 3D level's triangles give for one body."""

import math
from functools import partial

import numpy as np

from falldamage.levels.arrays import Ints, Mask, expand, first_least
from falldamage.levels.graph import NO_PART
from falldamage.levels.level import Floats
from falldamage.levels.progress import Progress, stage
from falldamage.levels.terrain.heightfield import (
    NO_SPAN,
    ONE_WAY,
    TICKS_PER_METRE,
    TOUCH_TICKS,
    Heightfield,
)
from falldamage.levels.terrain.mesh.geometry import SOLIDS, Geometry
from falldamage.levels.terrain.mesh.open_ground import OpenGround
from falldamage.levels.terrain.mesh.raster import rasterise, tilted
from falldamage.levels.terrain.mesh.spacing import FLAT, grid_around, widened
from falldamage.levels.terrain.terrain import PIT_DEPTH, STEEPEST_LANDING, GroundBelow, Terrain
from falldamage.model.components import CharacterMotor
from falldamage.model.levels import Role

_FURTHEST_MARKER = 100  # metres


class World(Terrain):
    """The part of a 3D level's terrain that comes before its edges are found. `bounds` are metres."""

    def __init__(
        self,
        geometry: Geometry,
        motor: CharacterMotor,
        cell: float,
        thinner_by: float,
        flight_range: float,
        markers: Floats,
        has_modifier: Mask,
        progress: Progress,
    ) -> None:
        """`flight_range` is how far a body may fly out from the solid level, to land in water or a kill volume.
        `markers` are boxes that the grid must take in, and `has_modifier` has one element for each part.
        `thinner_by` is taken off the body's radius, as far as a wall between two columns still stops a walk.
        """
        used = geometry.only(*SOLIDS, Role.WATER, Role.KILL)
        self.solid_bounds, whole = geometry.only(*SOLIDS).bounds(), used.bounds()
        # Water and kill planes may be huge, so they count only near the solid level.
        slack = np.array([flight_range, flight_range, 1000])
        self.bounds = np.array(
            [np.maximum(whole[0], self.solid_bounds[0] - slack), np.minimum(whole[1], self.solid_bounds[1] + slack)]
        )
        self.bounds[1, 2] = min(self.bounds[1, 2], self.solid_bounds[1, 2] + 100)
        # A body or step taller than the level would change nothing, and might overflow.
        tall = min(float(self.bounds[1, 2] - self.bounds[0, 2]) + 2, 1000)
        # A millimetre less height and two ticks more step let the body through what is built exactly to its size.
        self.height = max(round(min(motor.height, tall) * TICKS_PER_METRE) - TICKS_PER_METRE // 1000, TOUCH_TICKS)
        self.step = round(min(motor.step_height, tall) * TICKS_PER_METRE) + 2
        # A platform or a goal may lie out over the void, but not at any distance.
        nearby = np.clip(markers.reshape(-1, 3), self.bounds[0] - _FURTHEST_MARKER, self.bounds[1] + _FURTHEST_MARKER)
        covered = np.concatenate([self.bounds, nearby])
        covered = np.array([covered.min(axis=0), covered.max(axis=0)])
        wide_columns = partial(
            OpenGround(used, has_modifier, markers, motor).wide_columns, progress=stage(progress, 0, 0)
        )
        self.grid = grid_around(
            covered, cell, motor.radius, self.height / TICKS_PER_METRE, used.corners, used.part, markers, wide_columns
        )
        cell = self.grid.cell
        self.radius = max(widened(motor.radius, cell) - thinner_by, 0.51 * cell)
        self.steepest_floor = 1.01 * math.tan(math.radians(min(motor.slope_limit, STEEPEST_LANDING)))
        """As a rise for each metre."""
        self.max_stair_drop = self.step + round(max(2.5, self.steepest_floor) * cell * TICKS_PER_METRE)
        """The most that stairs or a slope descend from one column to the next."""
        self.bottom, self.pit = int(self.grid.ticks(self.bounds[:, 2])[0]), float(self.bounds[0, 2]) - PIT_DEPTH
        self.faces, self._has_modifier = geometry.solid_faces(self.height, motor.slope_limit), has_modifier
        solid = rasterise(self.grid, self.faces, self.radius, self.max_stair_drop, stage(progress, 0, 0.9))
        # A one-way floor that lies on something solid is no way through that.
        solid.flags[solid.top - solid.low.astype(np.int64) >= self.height] &= ~np.uint8(ONE_WAY)
        super().__init__(
            tilted(solid, self.grid, self.height),
            self._volumes(geometry, Role.WATER, cell / 100, TOUCH_TICKS, stage(progress, 0.9, 0.95)),
            self._volumes(geometry, Role.KILL, self.radius, self.height, stage(progress, 0.95, 1)),
        )

    def _volumes(
        self, geometry: Geometry, role: Role, radius: float, headroom: int, progress: Progress
    ) -> Heightfield | None:
        if not geometry.has(role).any():
            return None
        faces = geometry.volume_faces(role, headroom)
        np.clip(faces.corners[2], *self.bounds[:, 2], out=faces.corners[2])
        return rasterise(self.grid, faces, radius, progress=progress)

    def landing_points(self, column: Ints, places: Floats, below: GroundBelow) -> Floats:
        grid = self.grid
        return np.column_stack([grid.near_axis(column, grid.inside(column, places)), grid.metres(below.stop)])

    def supports(self, spans: Ints) -> tuple[Ints, Ints]:
        """The triangles under each span, end to end: an index into `spans`, and an index into `Heightfield.support`."""
        first = self.solid.first_support
        return expand(first[spans], np.where(spans == NO_SPAN, 0, first[spans + 1] - first[spans]))

    def is_level(self, spans: Ints) -> Mask:
        owner, entry = self.supports(spans)
        carries = self.solid.support_top[entry] >= self.solid.top[spans][owner] - TOUCH_TICKS
        is_flat = np.ptp(self.faces.corners[2].take(self.solid.support[entry], axis=1), axis=0) < FLAT
        return np.bincount(owner[carries & is_flat], minlength=len(spans)) > 0

    def parts_of(self, spans: Ints) -> Ints:
        owner, entry = self.supports(spans)
        parts, part = np.full(len(spans), NO_PART), self.faces.part[self.solid.support[entry]]
        if len(owner):
            # Of two that both have one the later wins, since the designer's regions come last.
            preferred = self._has_modifier[part] * (TOUCH_TICKS + part / len(self._has_modifier))
            best = first_least(-self.solid.support_top[entry] - preferred, owner)
            parts[owner[best]] = part[best]
        return parts
