"""A side-view level's trapezoids in metres, sorted by role."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from falldamage.levels import trapezoids
from falldamage.levels.arrays import Ints, islands
from falldamage.levels.gate_placing import PartShape
from falldamage.levels.level import COVERED, Covering, Floats
from falldamage.levels.placing import PartBoxes, in_space
from falldamage.levels.side_level import SideLevel
from falldamage.levels.trapezoids import HIGH_LEFT, HIGH_RIGHT, LEFT, LOW_LEFT, LOW_RIGHT, RIGHT
from falldamage.model.levels import Role


class RolePieces(NamedTuple):
    """For each role its trapezoids, with y up, and the part of each."""

    shapes: dict[Role, Floats]
    parts: dict[Role, Ints]

    @classmethod
    def of(cls, level: SideLevel, roles: Sequence[Role], scale: float) -> "RolePieces":
        shapes: dict[Role, list[Floats]] = {role: [trapezoids.NOTHING] for role in Role}
        parts: dict[Role, list[int]] = {role: [] for role in Role}
        for part, (pieces, role) in enumerate(zip(level.pieces, roles, strict=True)):
            if role is not Role.IGNORE:
                shapes[role].append(_in_metres(pieces, role, scale))
                parts[role] += [part] * len(shapes[role][-1])
        by_role = cls(
            {role: np.concatenate(shapes[role]) for role in Role},
            {role: np.array(parts[role], dtype=np.intp) for role in Role},
        )
        by_role._lay_mats(level.coverings)
        return by_role

    def _lay_mats(self, coverings: Sequence[Covering]) -> None:
        """A copy of the floors in each region lies flush with them, and belongs to the region."""
        for role in COVERED:
            floors = self.shapes[role]
            for part, box in coverings:
                mats = trapezoids.topped_in(floors, box)
                # Of flush solids the last is stood on, and of flush one-way floors the first.
                at = 0 if role is Role.ONE_WAY else len(self.parts[role])
                self.shapes[role] = np.insert(self.shapes[role], at, mats, axis=0)
                self.parts[role] = np.insert(self.parts[role], at, np.full(len(mats), part))

    def boxes(self, role: Role) -> PartBoxes:
        """A ladder keeps a box for each trapezoid, so that it may lean. A round or tilted spring is one box."""
        shapes, parts = self.shapes[role], self.parts[role]
        boxes = PartBoxes(_boxes(shapes), parts)
        return boxes.around(_shape_of_strips(shapes, parts)) if role is Role.BOUNCE and len(parts) else boxes


def shape_of(level: SideLevel, scale: float, part: int) -> PartShape:
    return PartShape(_boxes(_in_metres(level.pieces[part], Role.SOLID, scale)))


def _boxes(shapes: Floats) -> Floats:
    corners = [[shapes[:, LEFT], shapes[:, 2:].min(axis=1)], [shapes[:, RIGHT], shapes[:, 2:].max(axis=1)]]
    return in_space(np.array(corners).transpose(2, 0, 1))


def _shape_of_strips(strips: Floats, part: Ints) -> Ints:
    """Numbers the shapes that were cut into these strips: one strip's right side is the next one's left side."""
    left, right = strips[:, [LEFT, LOW_LEFT, HIGH_LEFT]], strips[:, [RIGHT, LOW_RIGHT, HIGH_RIGHT]]
    sides = np.column_stack([np.tile(part, 2), np.concatenate([left, right]).round(5)])
    side = np.unique(sides, axis=0, return_inverse=True)[1].reshape(2, -1)
    shape: Ints = islands(int(side.max()) + 1, *side)[side[0]]
    return shape


def _in_metres(pieces: Floats, role: Role, scale: float) -> Floats:
    """From pixels with y down. Every row of one-way tiles is a floor, so those are not stacked."""
    return trapezoids.upside_down(trapezoids.joined(pieces, stack=role is not Role.ONE_WAY)) / scale
