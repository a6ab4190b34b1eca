"""The grid, and the spans of height that stand in its columns."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from falldamage.errors import InputError
from falldamage.levels.arrays import Ints
from falldamage.levels.level import Floats

TICKS = 20_000
"""Heights are whole ticks, this many a metre: finer than the rule's tolerance, and exact for Quake's 1/32 m."""
SKY = 2**30
VOID = -1
"""The span under a column with no floor. Every array of Spans ends in an element for it."""
MAX_COLUMNS = 16_000_000
MAX_HEIGHT = 5000

# A span's tag. Where two faces end at one height, the greater tag wins. With neither of the last two it is sheer.
ONE_WAY, SOFT, STEEP, STANDABLE = 1, 2, 4, 8
TAG_BITS = 4


class TooLargeError(InputError):
    """The grid would not fit. A wrong scale is the usual cause."""

    def __init__(self, size: Floats) -> None:
        east, north, up = (f"{side:,.0f}" for side in size)
        super().__init__(
            f"At this scale the level is {east} by {north} m and {up} m high, which makes its grid too large. "
            "Check the scale (a level in centimetres has 100 units a metre) and the character's Radius, "
            "or set far scenery to Ignore under Roles."
        )


class Grid(NamedTuple):
    """Column `row * width + i` stands at (x + i * cell, y + row * cell). Tick 0 is at the height `base`."""

    x: float
    y: float
    base: float
    cell: float
    width: int
    rows: int
    size: Floats
    """Of the level, for messages."""

    @classmethod
    def around(cls, low: Floats, high: Floats, cell: float, margin: float, below: float) -> "Grid":
        """Covers a box and `margin` around it, inside a border of columns that stay empty."""
        first = np.floor((low[:2] - margin) / cell) - 2
        width, rows = np.ceil((high[:2] + margin) / cell) + 2 - first
        if width * rows > MAX_COLUMNS or high[2] - low[2] > MAX_HEIGHT:
            raise TooLargeError(high - low)
        # Slightly off the middle of the cell, so that no column lies exactly on an edge drawn on a round grid.
        x, y = (first + np.array([0.50131, 0.50217])) * cell
        return cls(x, y, math.floor(low[2] - below) - 1, cell, int(width), int(rows), high - low)

    @property
    def steps(self) -> Ints:
        """What to add to a column to go east, north, west and south."""
        return np.array([1, self.width, -1, -self.width])

    def column_at(self, x: Floats, y: Floats) -> Ints:
        """The nearest column; beyond the grid, one of its border."""
        across = np.clip(np.rint((x - self.x) / self.cell), 0, self.width - 1)
        columns: Ints = (np.clip(np.rint((y - self.y) / self.cell), 0, self.rows - 1) * self.width + across).astype(int)
        return columns

    def place(self, column: Ints) -> tuple[Floats, Floats]:
        row, across = np.divmod(column, self.width)
        return self.x + across * self.cell, self.y + row * self.cell

    def ticks(self, height: NDArray[np.floating[Any]]) -> Ints:
        ticks: Ints = np.rint(np.clip((height - self.base) * TICKS, -SKY / 2, SKY / 2)).astype(np.int32)
        return ticks

    def metres(self, ticks: Ints) -> Floats:
        return ticks / TICKS + self.base


@dataclass(frozen=True, eq=False)
class Spans:
    """Stretches of height that are filled, sorted by column and then upward."""

    first: Ints
    """For each column its first span, so that `first[column + 1]` is the one after its last."""
    column: Ints
    low: Ints
    top: Ints
    tag: NDArray[np.uint8]
    first_support: Ints
    """Like `first`, from a span into `support`."""
    support: Ints
    """The triangles, other than sheer ones, at or just under each span's top."""
    support_top: Ints

    def __len__(self) -> int:
        return len(self.top) - 1

    def around(self, column: Ints, height: Ints) -> tuple[Ints, Ints]:
        """The highest span that ends at or below `height`, and the span after it. Either may be VOID."""
        begin, end = self.first.take(column), self.first.take(column + 1)
        after, left = begin.copy(), end - begin
        for _ in range(int(left.max(initial=0)).bit_length()):  # a binary search in every column at once
            half = left >> 1
            passed = (self.top.take(after + half) <= height) & (left > 0)
            after += passed * (half + 1)
            left = half - (passed & ~(left & 1).astype(np.bool_))
        return np.where(after > begin, after - 1, VOID), np.where(after < end, after, VOID)
