"""The columns of a level, seen from above."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from falldamage.levels.arrays import Ints, Mask, expand
from falldamage.levels.level import Floats
from falldamage.levels.terrain.heightfield import SKY, TICKS_PER_METRE
from falldamage.levels.terrain.wide_columns import WideColumns

_HAIR = 1e-6
"""Metres. Far less than the thinnest column, and enough to be on one side of the line between two."""


@dataclass(frozen=True, eq=False)
class Grid:
    """Column `row * width + i` stands at (`xs[i]`, `ys[row]`). Tick 0 is at the height `base`.

    Columns are `cell` metres apart wherever there is something to see, and further apart over open flat ground.
    """

    xs: Floats
    ys: Floats
    base: float
    cell: float
    size: Floats
    """Of the level, for messages."""
    cuts: Floats | None = None
    """Only in a side view, whose columns have any width: the x at which each meets the next."""
    wide: WideColumns | None = None
    """Only in a large 3D level."""

    @classmethod
    def side_view(cls, cuts: Floats, lowest: float) -> Self:
        """One row of columns, each between two of the `cuts`."""
        middles, size = (cuts[1:] + cuts[:-1]) / 2, np.ptp(cuts[1:-1], keepdims=True)
        return cls(middles, np.zeros(1), math.floor(lowest) - 1, 0.25, size, cuts[1:-1])

    @property
    def is_side_view(self) -> bool:
        return self.cuts is not None

    @property
    def width(self) -> int:
        return len(self.xs)

    @property
    def rows(self) -> int:
        return len(self.ys)

    @property
    def steps(self) -> Ints:
        """What to add to a column to go east, north, west and south. In a side view, north is where one is."""
        north = 0 if self.is_side_view else self.width
        return np.array([1, north, -1, -north])

    @property
    def directions(self) -> Ints:
        """Those of `steps` that lead anywhere."""
        return np.flatnonzero(self.steps)

    def all_around(self, count: int) -> Floats:
        """So many headings, evenly spaced. A side view has only two."""
        angles = np.arange(count) * 2 * np.pi / count
        return np.array([[1.0, 0], [-1, 0]]) if self.is_side_view else np.column_stack([np.cos(angles), np.sin(angles)])

    def own_axes(self, points: Floats) -> Floats:
        """Points (east, north, up) as a survey's results have them, which in a side view is with no north."""
        return points[..., ::2] if self.is_side_view else points

    @property
    def kept_count(self) -> int:
        """How many columns have spans of their own."""
        return self.width * self.rows if self.wide is None else len(self.wide.kept)

    def index(self, column: Ints) -> Ints:
        """Each column's place among those, or that of the wide column which stands for it."""
        return column if self.wide is None else self.wide.index(column)

    def middle(self, column: Ints) -> Ints:
        """Each column, or the wide one that stands for it."""
        return column if self.wide is None else self.wide.middle(column)

    def squares(self, column: Ints) -> tuple[Ints, Ints, Ints]:
        """What each column covers: the first row, the first place in a row, and how many it has of each."""
        if self.wide is not None:
            return self.wide.squares(column)
        row, across = np.divmod(column, self.width)
        return row, across, np.broadcast_to(np.int32(1), column.shape)

    def is_wide(self, column: Ints) -> Mask:
        return np.zeros(column.shape, dtype=np.bool_) if self.wide is None else self.squares(column)[2] > 1

    def beside(self, column: Ints, direction: Ints) -> Ints:
        """The next column in each direction of `steps`. From a wide column, that is the first one past its square."""
        if self.wide is None:
            return column + self.steps[direction]
        side = self.squares(column)[2]
        return column + self.steps[direction] * np.where(direction < 2, (side + 1) // 2, side // 2 + 1)

    @cached_property
    def sides(self) -> tuple[Floats, Floats]:
        """The x between each column and the next, and the y between each row and the next."""
        halfway = (self.xs[1:] + self.xs[:-1]) / 2
        return halfway if self.cuts is None else self.cuts, (self.ys[1:] + self.ys[:-1]) / 2

    @cached_property
    def outlines(self) -> tuple[Floats, Floats]:
        """Like `sides`, with the two outer sides as well. A side view is 1 m deep, so that its areas are lengths."""
        x, y = self.sides
        depth = np.array([-0.5, 0.5]) if self.is_side_view else np.r_[y[0] - self.cell, y, y[-1] + self.cell]
        return np.r_[x[0] - self.cell, x, x[-1] + self.cell], depth

    def column_at(self, x: Floats, y: Floats) -> Ints:
        """The nearest column; beyond the grid, one of its border."""
        columns: Ints = self._index(1, y) * self.width + self._index(0, x)
        return columns

    def _index(self, axis: int, places: Floats) -> Ints:
        """Where no column was thinned out, a division finds it, which is far quicker than a search."""
        sides = self.sides[axis]
        if self.is_side_view or sides[-1] - sides[0] > (len(sides) - 0.5) * self.cell:
            return np.searchsorted(sides, places)
        index: Ints = np.clip(np.ceil((places - sides[0]) / self.cell), 0, len(sides)).astype(np.intp)
        return index

    def holds(self, x: Floats, y: Floats) -> Mask:
        """Whether each place is inside the grid."""
        inside: Mask = (x > self.xs[0]) & (x < self.xs[-1]) & (y >= self.ys[0]) & (y <= self.ys[-1])
        return inside

    def columns_in(self, low: Floats, high: Floats) -> tuple[Ints, Ints]:
        """The columns under each box from `low` to `high`, end to end: the index of the box, and the column."""
        south, west = np.divmod(self.column_at(low[:, 0], low[:, 1]), self.width)
        north, east = np.divmod(self.column_at(high[:, 0], high[:, 1]), self.width)
        box, row = expand(south, north - south + 1)
        strip, column = expand(row * self.width + west[box], (east - west + 1)[box])
        return box[strip], column

    def place(self, column: Ints) -> tuple[Floats, Floats]:
        """The east and north of each column's axis, in metres."""
        row, across = np.divmod(column, self.width)
        return self.xs[across], self.ys[row]

    def near_axis(self, column: Ints, places: Floats) -> Floats:
        """Each (east, north) moved to its column's axis, where the heights are exact, or toward it in a wide column."""
        moved: Floats = np.clip(np.stack(self.place(column), axis=1), places - self.cell, places + self.cell)
        return moved

    def inside(self, column: Ints, places: Floats) -> Floats:
        """Each (east, north), moved no further than it takes to be in its column."""
        (row, across), (x, y) = np.divmod(column, self.width), self.outlines
        low, high = np.column_stack([x[across], y[row]]), np.column_stack([x[across + 1], y[row + 1]])
        moved: Floats = np.clip(places, low + _HAIR, high - _HAIR)
        return moved

    def stride(self, column: Ints, x: Floats, eastward: Floats) -> Floats | float:
        """How far a body may move without skipping a column, which in a side view can be very thin."""
        if not self.is_side_view:
            return self.cell
        ahead = np.abs(self.outlines[0][column + (eastward > 0)] - x)
        strides: Floats = np.where((column == 0) | (column == self.width - 1), 1, np.minimum(ahead + _HAIR, 1))
        return strides

    def in_cells(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """Metres counted in columns and rows, so that each column's axis is at whole numbers."""

        def along(values: Floats, axes: Floats) -> Floats:
            cells: Floats = (values - axes[0]) / self.cell
            skipped = np.rint((axes - axes[0]) / self.cell) - np.arange(len(axes))
            return cells - np.interp(values, axes, skipped) if skipped[-1] else cells

        return along(x, self.xs), along(y, self.ys)

    def ticks(self, height: NDArray[np.floating[Any]]) -> Ints:
        """Heights in metres, as ticks above `base`."""
        ticks: Ints = np.rint(np.clip((height - self.base) * TICKS_PER_METRE, -SKY / 2, SKY / 2)).astype(np.int32)
        return ticks

    def metres(self, ticks: NDArray[Any]) -> Floats:
        heights: Floats = ticks / TICKS_PER_METRE + self.base
        return heights
