"""The second half of rasterising: the fragments of each column are merged into spans.

Here one column passes through a closed box, and below it through two faces that overlap:

    fragments                   spans
      ---  top of the box       ###
                                ###   the inside is filled
      ---  its underside        ###

      ===  the two faces        ###
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from falldamage.levels.arrays import Ints, changes
from falldamage.levels.terrain.heightfield import FLAG_BITS, STEEP, WALKABLE


class Fragments(NamedTuple):
    """One row for each triangle in each column that it touches. It fills that column from `low` up."""

    column: Ints
    low: Ints
    top_and_flags: Ints
    """The top in ticks, followed by FLAG_BITS bits of flags. One maximum then finds the highest face and its flags."""
    winding: NDArray[np.int8]
    """1 where the column's axis enters a closed solid on its way up, -1 where it leaves one, and else 0."""
    triangle: Ints


def merge_fragments(fragments: Fragments, first_column: int, support_depth: int) -> tuple[Ints, ...]:
    """Join the fragments that overlap, or that have the inside of a solid between them.

    Returns five arrays with a row for each span: column, low, top, flags, and how many triangles support it. Two
    more follow with a row for each of those triangles: its index, and its height.
    """
    count = len(fragments.column)
    order, column, low = _sorted_upward(fragments.column, fragments.low)
    top_and_flags = fragments.top_and_flags.take(order)
    # With the column in the high bits, one running maximum starts afresh in each column.
    column_offset = column << 32
    highest = np.maximum.accumulate(column_offset + top_and_flags)
    # How many closed solids the column is inside of, just above each fragment.
    depth = np.cumsum(fragments.winding.take(order), dtype=np.int32)
    new_column = changes(column)
    if depth[:-1][new_column[1:]].any() or depth[-1]:
        # A solid is entered and never left. Such a column ignores insides, or it would be filled to the sky.
        last = np.append(np.flatnonzero(new_column)[1:], count) - 1
        which, before = np.cumsum(new_column) - 1, np.append(0, depth[last[:-1]])
        depth = (depth - before[which]) * (depth[last] == before)[which]
    # A span begins in each new column, and above each gap that is not inside a solid.
    new_span = new_column.copy()
    new_span[1:] |= (column_offset[1:] + (low[1:] << FLAG_BITS) > highest[:-1]) & (depth[:-1] <= 0)
    begins = np.flatnonzero(new_span)
    span_tops = highest.take(np.append(begins[1:], count) - 1).astype(np.int32)  # drops the column

    # Remember the triangles at or just under the top of each span.
    supporting = np.flatnonzero(top_and_flags & (WALKABLE | STEEP) != 0) if support_depth >= 0 else begins[:0]
    span = np.cumsum(new_span, dtype=np.int32).take(supporting) - 1
    heights = top_and_flags.take(supporting) >> FLAG_BITS
    near = np.flatnonzero(heights >= (span_tops >> FLAG_BITS).take(span) - support_depth)
    supports = np.bincount(span.take(near), minlength=len(begins))
    support = fragments.triangle.take(order.take(supporting.take(near)))
    found = (
        column.take(begins) + first_column,
        low.take(begins),
        span_tops >> FLAG_BITS,
        span_tops % 2**FLAG_BITS,
        supports,
        support,
    )
    return tuple(values.astype(np.int32, copy=False) for values in (*found, heights.take(near)))


def _sorted_upward(column: Ints, low: Ints) -> tuple[Ints, Ints, Ints]:
    """Sort by column and then by height. Returns the order, and both arrays in that order.

    Sorting plain numbers is several times quicker than `lexsort` or `argsort`, so each row becomes one number for it:

        high bits  [ column | low | row index ]  low bits
    """
    index_bits, low_bits = len(column).bit_length(), int(low.max()).bit_length()
    key = (column << low_bits) | low
    if int(key.max()).bit_length() + index_bits < 64:
        key = np.sort((key << index_bits) | np.arange(len(column)))
        order, key = key & ((1 << index_bits) - 1), key >> index_bits
    else:  # the index does not fit
        order = np.argsort(key)
        key = key.take(order)
    return order, key >> low_bits, key & ((1 << low_bits) - 1)
