"""A 3D level's triangles in metres, each with its role."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from falldamage.levels.arrays import Ints, Mask
from falldamage.levels.gate_placing import PartShape
from falldamage.levels.level import COVERED, STOOD_ON, Covering, Floats
from falldamage.levels.mesh_level import MeshLevel
from falldamage.levels.placing import PartBoxes
from falldamage.levels.results import ROLES, NothingSolidError
from falldamage.levels.terrain.heightfield import (
    CLOSED_VOLUME,
    ONE_WAY,
    OPEN_SURFACE,
    SOFT,
    STEEP,
    TOUCH_TICKS,
    WALKABLE,
)
from falldamage.levels.terrain.mesh.blocks import blocks_as_tops
from falldamage.levels.terrain.mesh.raster import Faces
from falldamage.levels.terrain.terrain import SLOPE_TOLERANCE, STEEPEST_LANDING
from falldamage.levels.triangles import by_axis, clipped, find_meshes, normals
from falldamage.model.levels import LevelSettings, Role

SOLIDS = STOOD_ON


class Geometry(NamedTuple):
    corners: Floats
    """Axis, corner, triangle."""
    role: NDArray[np.uint8]
    """An index into ROLES."""
    shell: NDArray[np.int8]
    """As in MeshLevel: whether the triangle is part of a closed solid."""
    part: Ints

    @classmethod
    def of(cls, level: MeshLevel, settings: LevelSettings, roles: Sequence[Role] = ()) -> "Geometry":
        """`roles` has one for each part, in place of the level's own."""
        role = np.array([ROLES.index(role) for role in roles or level.roles(settings)], dtype=np.uint8)[level.part]
        geometry = cls(by_axis(level.frame(settings).to_metres(level.triangles)), role, level.shell, level.part)
        if not len(geometry.only(*SOLIDS).role):
            raise NothingSolidError(level)
        return geometry._with_mats(level.coverings) if level.coverings else geometry

    def _with_mats(self, coverings: Sequence[Covering]) -> "Geometry":
        """A copy of the floors in each region lies flush with them, and belongs to the region."""
        upward, tables = normals(self.corners)[2], [self]
        is_floor = np.where(self.shell > 0, upward, np.abs(upward)) > 1e-9
        for role in COVERED:
            floors = self.take(is_floor & self.has(role)).corners
            low, high = floors.min(axis=1).T, floors.max(axis=1).T
            for part, box in coverings:
                mats = by_axis(clipped(floors.T[((low <= box[1]) & (high >= box[0])).all(axis=1)], box))
                mats = mats[:, :, np.abs(normals(mats)[2]) > 1e-9]  # a floor that only touches the box leaves a line
                ones = np.ones(mats.shape[2], dtype=np.uint8)
                tables.append(
                    Geometry(mats, ones * ROLES.index(role), np.zeros_like(ones, np.int8), np.full(len(ones), part))
                )
        return Geometry(*(np.concatenate(column, axis=-1) for column in zip(*tables, strict=True)))

    def take(self, chosen: Mask) -> "Geometry":
        if chosen.all():
            return self
        return Geometry(self.corners.compress(chosen, axis=2), self.role[chosen], self.shell[chosen], self.part[chosen])

    def has(self, *roles: Role) -> Mask:
        return np.array([role in roles for role in ROLES])[self.role]

    def only(self, *roles: Role) -> "Geometry":
        return self.take(self.has(*roles))

    def bounds(self) -> Floats:
        return np.array([self.corners.min(axis=(1, 2)), self.corners.max(axis=(1, 2))])

    def boxes(self, role: Role) -> PartBoxes:
        """A box around each separate mesh that has this role."""
        return self.only(role)._meshes()[0]

    def shape_of(self, part: int) -> PartShape:
        chosen = self.take(self.part == part)
        boxes, mesh = chosen._meshes()
        return PartShape(boxes.box, chosen.corners, mesh)

    def _meshes(self) -> tuple[PartBoxes, Ints]:
        """A box around each separate mesh, and the mesh of each triangle."""
        points = self.corners.transpose(2, 1, 0)
        mesh = find_meshes(points, self.part)
        return PartBoxes(np.stack([points.min(axis=1), points.max(axis=1)], axis=1), self.part).around(mesh), mesh

    def solid_faces(self, headroom: int, slope_limit: float) -> Faces:
        """The solid triangles, flagged by their slope and role. Of a one-way platform, only the floors are kept."""
        solids = self.only(*SOLIDS)
        normal = normals(solids.corners)
        upward = np.where(solids.shell > 0, normal[2], np.abs(normal[2]))  # a sheet may be wound either way
        tilt = np.degrees(np.arctan2(np.hypot(normal[0], normal[1]), upward))
        walkable, steep = (
            (tilt <= slope_limit + SLOPE_TOLERANCE) & (upward > 0),
            (tilt < STEEPEST_LANDING) & (upward > 0),
        )
        one_way = solids.has(Role.ONE_WAY)
        flags = np.select([walkable, steep], [WALKABLE, STEEP], 0)
        flags[one_way] |= ONE_WAY
        flags[solids.has(Role.NO_FALL_DAMAGE)] |= SOFT
        kept = walkable | ~one_way
        faces = Faces(
            solids.take(kept).corners,
            flags[kept].astype(np.uint8),
            ((solids.shell != 0) & ~one_way)[kept],
            np.where(one_way, TOUCH_TICKS, headroom).astype(np.int32)[kept],
            solids.part[kept],
        )
        # A mesh that faces inward may be a room inside a block, which must stay hollow.
        return faces if (solids.shell < 0).any() else blocks_as_tops(faces)

    def volume_faces(self, role: Role, headroom: int) -> Faces:
        """The triangles of the water or the kill volumes, turned to face outward."""
        corners, _, shell, part = self.only(role)
        outward = np.where(shell < 0, corners[:, ::-1], corners)
        flags = np.where(shell != 0, CLOSED_VOLUME, OPEN_SURFACE).astype(np.uint8)
        return Faces(outward, flags, shell != 0, np.full(len(shell), headroom, dtype=np.int32), part)
