"""Over the open ground of a large level, one wide column stands for a whole square of columns. Seen from above:

    +---------------+-------+-------+
    |               |   o   |:::::::|       o   the column that is kept
    |               |       |:::#:::|       #   a wall
    |       o       +-------+:::#:::|       :   columns that are all kept
    |               |   o   |:::#:::|
    |               |       |:::::::|
    +---------------+-------+-------+

Every column keeps its number and its place. It only borrows its spans from the middle of its square, and follows the
slope of the ground from there.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from falldamage.levels.arrays import Ints, expand
from falldamage.levels.level import Floats

SIDES = (64, 32, 16, 8)
"""How many columns wide a square may be. Each begins at a multiple of its side."""
SMALLEST_SIDE = SIDES[-1]


class Slopes(NamedTuple):
    """One row for each solid face in each wide column."""

    column: Ints
    height: Floats
    """In metres. The face is no lower than this in the middle of the square."""
    gradient: Floats
    """Its rise for each metre east, and for each metre north."""


@dataclass(frozen=True, eq=False)
class WideColumns:
    xs: Floats
    ys: Floats
    """As in Grid."""
    sides: NDArray[np.uint8]
    """A map, with an element for each smallest square: the side of the square that lies there, or 1 for none."""
    slopes: Slopes

    @property
    def count(self) -> int:
        """How many columns are kept, at most."""
        return round(float(np.square(SMALLEST_SIDE / self.sides, dtype=np.float32).sum(dtype=np.float64)))

    @cached_property
    def kept(self) -> Ints:
        """The columns that have spans of their own, in order."""
        width, found = len(self.xs), []
        for side in SIDES:
            row, across = np.nonzero(self.sides[:: side // SMALLEST_SIDE, :: side // SMALLEST_SIDE] == side)
            found.append((row * side + side // 2) * width + across * side + side // 2)
        south, west = (index * SMALLEST_SIDE for index in np.nonzero(self.sides == 1))
        square, row = expand(south, np.clip(len(self.ys) - south, 0, SMALLEST_SIDE))
        found.append(expand(row * width + west[square], np.clip(width - west, 0, SMALLEST_SIDE)[square])[1])
        return np.sort(np.concatenate(found))

    def squares(self, column: Ints) -> tuple[Ints, Ints, Ints]:
        """The square that each column is in: its first row, its first place in a row, and its side."""
        row, across = np.divmod(column, len(self.xs))
        side = self.sides[row // SMALLEST_SIDE, across // SMALLEST_SIDE].astype(np.int32)
        return row & -side, across & -side, side

    def middle(self, column: Ints) -> Ints:
        """The kept column that stands for each one."""
        south, west, side = self.squares(column)
        return (south + side // 2) * len(self.xs) + west + side // 2

    def index(self, column: Ints) -> Ints:
        """Where in `kept` that is."""
        return np.searchsorted(self.kept, self.middle(column))

    def offset(self, column: Ints, origin: Ints) -> tuple[Floats, Floats]:
        """How many metres east and north of its `origin` each column is."""
        (row, across), (origin_row, origin_across) = np.divmod(column, len(self.xs)), np.divmod(origin, len(self.xs))
        return self.xs[across] - self.xs[origin_across], self.ys[row] - self.ys[origin_row]
