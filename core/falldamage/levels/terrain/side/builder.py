"""A side view's columns as a terrain of one row, which is what the moves are found in."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from falldamage.levels.arrays import Ints
from falldamage.levels.graph import NO_PART
from falldamage.levels.level import Floats
from falldamage.levels.terrain.grid import Grid
from falldamage.levels.terrain.heightfield import (
    CLOSED_VOLUME,
    NO_SPAN,
    ONE_WAY,
    SKY,
    SOFT,
    STEEP,
    TICKS_PER_METRE,
    TOUCH,
    WALKABLE,
    Heightfield,
)
from falldamage.levels.terrain.side.columns import Columns
from falldamage.levels.terrain.terrain import COMPASS, Takeoffs, Terrain
from falldamage.model.levels import Role

_FLAGS = {Role.ONE_WAY: ONE_WAY, Role.NO_FALL_DAMAGE: SOFT}
_SLACK = TICKS_PER_METRE // 1000
"""Ticks by which the body may overlap a ceiling, or exceed its Step Height."""
_PAST_THE_CUT = 5e-5
"""Metres; less than the thinnest column."""


class ColumnTerrain(Terrain):
    """A span's top is the height at the middle of its column. Only walking goes by the exact heights at its sides."""

    def __init__(self, columns: Columns, step_height: float, size: Floats) -> None:
        self.grid = grid = Grid.side_view(np.array(columns.cuts), columns.pit, size)
        self.radius, self.bottom = columns.radius, 0
        self.height, self.step = (round(min(each, 1000) * TICKS_PER_METRE) for each in (columns.height, step_height))
        self.step += _SLACK
        rows: list[tuple[float, ...]] = []
        for column, floors in enumerate(columns.floors):
            if not columns.rooms[column]:  # beside every room there is only wall
                rows.append((column, -np.inf, np.inf, np.inf, np.inf, 0, NO_PART))
                continue
            rows += [
                (column, below.ceiling, left, right, slope, _FLAGS.get(role or Role.SOLID, 0), part)
                for below, (left, right, slope, _, role, part) in pairwise(floors)
            ]
        owner, bottom, left, right, slope, flags, part = np.reshape(rows, (-1, 7)).T
        top, kind = grid.ticks((left + right) / 2), flags.astype(np.uint8)
        kind[np.abs(slope) <= columns.wall_slope] |= STEEP
        kind[np.abs(slope) <= columns.floor_slope] ^= STEEP | WALKABLE
        low = np.where(kind & ONE_WAY, top - TOUCH, grid.ticks(bottom) + _SLACK)
        self._ends = [np.append(grid.ticks(side), np.int32(-SKY)) for side in (right, left)]
        self._part = np.append(part.astype(np.intp), NO_PART)
        solid = self._heightfield(owner, low, top, kind)
        super().__init__(solid, self._volumes(columns, Role.WATER), self._volumes(columns, Role.KILL))

    def _heightfield(self, column: Floats, low: Ints, top: Ints, flags: Ints) -> Heightfield:
        return Heightfield.of(self.grid.width, column.astype(np.int32), low, top, flags)

    def _volumes(self, columns: Columns, role: Role) -> Heightfield | None:
        rows = [(at, *each[:2]) for at, volumes in enumerate(columns.volumes) for each in volumes if each.role is role]
        if not rows:
            return None
        column, low, top = np.transpose(rows)
        flags = np.full(len(rows), CLOSED_VOLUME)
        return self._heightfield(
            column, self.grid.ticks(low) - TOUCH * (role is Role.WATER), self.grid.ticks(top), flags
        )

    def parts_of(self, spans: Ints) -> Ints:
        return self._part[spans]

    def find_borders(self) -> tuple[Ints, Takeoffs]:
        """Where each side of every walkable span leads, as in 3D. Returns the table of neighbours, and the edges of
        the floor, which have their span in the place of their node.
        """
        grid, solid = self.grid, self.solid
        neighbours = np.full((4, len(solid.top)), NO_SPAN, dtype=np.int32)
        spans = np.flatnonzero(self.walkable[:-1] & (solid.column[:-1] % (grid.width - 1) > 0))
        ceiling = self.ceiling[solid.around(solid.column[spans], solid.top[spans])[1]]
        found = []
        right, left = self._ends
        for direction, own_end, facing_end in ((0, right, left), (2, left, right)):
            column, feet = solid.column[spans] + grid.steps[direction], own_end[spans]
            floor, roof = replace(solid, top=facing_end).around(column, feet + self.step)
            passes = (self.ceiling[roof] >= feet) & (ceiling >= facing_end[floor])
            walked = passes & self.walkable[floor] & (facing_end[floor] >= feet - self.step)
            neighbours[2 - direction, floor[walked]] = spans[walked]
            neighbours[direction, spans[walked]] = floor[walked]
            leaves = passes & ~walked
            found.append((spans[leaves], column[leaves], np.maximum(feet, solid.top[floor])[leaves]))
        span, column, feet = np.concatenate(found, axis=1)
        heading = COMPASS[np.where(column > solid.column[span], 0, 2)]
        cut = np.column_stack([grid.sides[0][np.minimum(column, solid.column[span])], np.zeros(len(span))])
        stand, beyond = self.standing_at(span), cut + heading * _PAST_THE_CUT
        stand[:, :2] = grid.near_axis(solid.column[span], cut)
        return neighbours, Takeoffs(span, stand, beyond, beyond, column, feet.astype(np.int32), heading, span >= 0)
