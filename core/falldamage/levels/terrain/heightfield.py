"""The heightfield: a grid of columns, each of which holds spans of solid height. Seen from the side:

    height
      ^        [2] [4]        a bridge
      |
      |    [0] [1] [3] [5]    the ground
      +-----0---1---2---3---> column

Spans are numbered by column and then upward, so here `Heightfield.first` is [0, 1, 3, 5, 6].
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from falldamage.levels.arrays import Ints, Mask, expand
from falldamage.levels.terrain.wide_columns import WideColumns

TICKS_PER_METRE = 20_000
"""Heights are whole ticks, this many a metre: finer than the rule's tolerance, and exact for Quake's 1/32 m."""
SKY = 2**30
"""A height in ticks above everything. Its negative is below everything."""
NO_SPAN = -1
"""The index for no span, such as the floor of a bottomless column. Each array of a Heightfield ends in a dummy
element, so this index can be looked up like any other.
"""
TOUCH_TICKS = TICKS_PER_METRE // 200
"""Faces this close have no gap between them."""

# Bit flags for the face at the top of a span. With neither STEEP nor WALKABLE, the face is a wall. Where two faces end
# at one height, the one whose flags are the greater number wins, so the order of the bits is their priority.
ONE_WAY = 0b0001
"""It can be jumped through from below."""
SOFT = 0b0010
"""It has the role No Fall Damage."""
STEEP = 0b0100
"""It is too steep to stand on, but may end a fall."""
WALKABLE = 0b1000
"""It is a floor."""
FLAG_BITS = 4
# Water and kill volumes have heightfields of their own, whose flags say only whether the shape is closed. Both values
# include WALKABLE so that the rasteriser keeps their tops exact, and a closed shape wins a tie.
OPEN_SURFACE = WALKABLE
CLOSED_VOLUME = WALKABLE | 1


def as_ticks(metres: float) -> int:
    """A height that the designer typed. It is capped, so that adding it to another cannot overflow."""
    return round(min(metres * TICKS_PER_METRE, SKY / 4))


@dataclass(frozen=True, eq=False)
class Heightfield:
    """One row a span, sorted by column and then upward. A span is solid from `low` to `top`, in ticks."""

    first: Ints
    """For each column its first span, so that `first[column + 1]` is the one after its last. With `wide` columns,
    it lists only those that are kept.
    """
    column: Ints
    low: Ints
    top: Ints
    flags: NDArray[np.uint8]
    first_support: Ints
    """Like `first`, from a span into `support`."""
    support: Ints
    """The triangles that a body on each span may rest on: those at or just under its top, other than walls."""
    support_top: Ints
    """The height of each of those triangles in its column."""
    wide: WideColumns | None = None
    tilt: NDArray[np.float32] | None = None
    """How many ticks the top of each span rises for each metre east, and north. It is 0 but in wide columns."""

    @classmethod
    def of(cls, columns: int, column: Ints, low: Ints, top: Ints, flags: Ints) -> "Heightfield":
        """From spans that are in order, with no triangles for support."""
        first, none = np.searchsorted(column, np.arange(columns + 1)), np.empty(0, dtype=np.int32)
        ends = zip((column, low, top), (-1, SKY, -SKY), strict=True)  # the element for NO_SPAN
        column, low, top = (np.append(values, end).astype(np.int32) for values, end in ends)
        return cls(first, column, low, top, np.append(flags, 0).astype(np.uint8), none, none, none)

    def __len__(self) -> int:
        return len(self.top) - 1

    @cached_property
    def _has_spans(self) -> Mask:
        return self.first[1:] > self.first[:-1]

    def _index(self, column: Ints) -> Ints:
        return column if self.wide is None else self.wide.index(column)

    def has_spans(self, column: Ints) -> Mask:
        return self._has_spans.take(self._index(column))

    def first_in(self, column: Ints) -> Ints:
        """The lowest span of each column. For an empty column it is a span of another."""
        return self.first.take(self._index(column))

    def spans_in(self, column: Ints) -> Ints:
        """All the spans of some columns, end to end."""
        index = self._index(column)
        return expand(self.first[index], self.first[index + 1] - self.first[index])[1]

    def top_at(self, spans: Ints, column: Ints) -> Ints:
        """The top of each span in that column, which on a slope differs across a wide one."""
        top = self.top.take(spans)
        if self.wide is not None and self.tilt is not None:
            east, north = self.wide.offset(column, self.column.take(spans))
            top += np.rint(self.tilt[0].take(spans) * east + self.tilt[1].take(spans) * north).astype(np.int32)
        return top

    def around(self, column: Ints, height: Ints) -> tuple[Ints, Ints]:
        """The floor and the roof at each place: the highest span that ends at or below `height`, and the span above
        that one. Either may be NO_SPAN. A place is inside its roof if it is above that span's `low`.
        """
        index = self._index(column)
        # The search begins one under each column's lowest span. Indices of type intp are the quickest to look up.
        under_all, highest = self.first.take(index) - np.intp(1), self.first[1:].take(index) - np.intp(1)
        floor = under_all
        # A binary search in every column at once: each turn tries to climb half as many spans as the last.
        for bit in reversed(range(int((highest - under_all).max(initial=0)).bit_length())):
            tried = np.minimum(floor + (1 << bit), highest)
            floor = np.where(self.top_at(tried, column) <= height, tried, floor)
        return np.where(floor > under_all, floor, NO_SPAN), np.where(floor < highest, floor + 1, NO_SPAN)
