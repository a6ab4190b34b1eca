"""Triangles to spans.

Each column holds a cylinder as wide as the body, and each triangle that passes through it fills an exact stretch of
height. So a crack narrower than the body is closed, and a wall of no thickness still blocks. The grid is filled a
band of rows at a time, small enough for the processor's cache.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from falldamage.levels.arrays import Ints, Mask, batches, changes, expand
from falldamage.levels.level import Floats
from falldamage.levels.progress import Progress, quietly
from falldamage.levels.space.contact import Contacts, normals, row_inside, row_reach
from falldamage.levels.space.spans import SKY, STANDABLE, STEEP, TAG_BITS, TICKS, Grid, Spans, TooLargeError

MAX_PIECES = 300_000_000
MAX_SPANS = 24_000_000
_BAND = 80_000
_STEEPER_GIVES = 20  # ticks, so that a floor wins the edge that it shares with a wall, whatever the rounding


class Faces(NamedTuple):
    corners: Floats
    """Axis, corner, triangle; in metres."""
    tag: NDArray[np.uint8]
    closed: Mask
    headroom: Ints
    """How many ticks below itself a face also fills: the body's height, as the feet cannot be there either."""


class _Pieces(NamedTuple):
    """One element for each triangle in each column."""

    column: Ints
    low: Ints
    top: Ints
    """Ticks, shifted left to make room for the tag."""
    winding: NDArray[np.int8]
    """1 where the column's axis enters a closed body on its way up, and -1 where it leaves."""
    triangle: Ints


def rasterise(grid: Grid, faces: Faces, radius: float, support_depth: int = -1, progress: Progress = quietly) -> Spans:
    """`support_depth` is how many ticks under a span's top the triangles that are not sheer are remembered."""
    cutter = _Cutter(grid, faces, radius)
    ends = (-1, SKY, -SKY, 0, 0)  # the element for VOID
    bands: list[tuple[Ints, ...]] = []
    count = 0
    for active, begin, end in cutter.bands():
        progress(begin / grid.rows)
        pieces = cutter.cut(active, begin, end)
        if len(pieces.column):
            bands.append(_merge(pieces, begin * grid.width, support_depth))
            count += len(bands[-1][0])
            if count > MAX_SPANS:
                raise TooLargeError(grid.size)
    bands.append((*(np.array([value], dtype=np.int32) for value in ends), *np.empty((2, 0), dtype=np.int32)))
    column, low, top, tag, supports, support, support_top = map(np.concatenate, zip(*bands, strict=True))
    first = np.zeros(grid.width * grid.rows + 1, dtype=np.int32)
    last = np.flatnonzero(column[1:] != column[:-1])
    first[column[last] + 1] = last + 1
    np.maximum.accumulate(first, out=first)
    first_support = np.cumsum(supports, dtype=np.int32) - supports
    return Spans(first, column, low, top, tag.astype(np.uint8), first_support, support, support_top)


class _Cutter:
    def __init__(self, grid: Grid, faces: Faces, radius: float) -> None:
        self.grid, self.faces, self.radius = grid, faces, radius
        x, y, z = faces.corners
        self.x, self.y = (x - grid.x) / grid.cell, (y - grid.y) / grid.cell
        self.reach = radius / grid.cell
        self.low, self.top = grid.ticks(z.min(axis=0)), grid.ticks(z.max(axis=0))
        self.facing = normals(faces.corners)[2]
        self.winding = (-np.sign(self.facing) * faces.closed).astype(np.int8)
        gives = np.where(faces.tag < STEEP, 2, faces.tag < STANDABLE)
        self.mark = faces.tag - gives.astype(np.int32) * (_STEEPER_GIVES << TAG_BITS)
        whole, self.spare = _wall_halves(faces)
        self.sloped = (self.low != self.top) & ~whole & ~self.spare
        self.contacts = Contacts(faces.corners.compress(self.sloped, axis=2), radius)
        self.contact = np.cumsum(self.sloped) - 1
        self.corner_height = grid.ticks(z[0])
        self.first_row, self.end_row = self._within(self.y.min(axis=0), self.y.max(axis=0), self.reach, grid.rows)

    @staticmethod
    def _within(low: Floats, high: Floats, reach: float, size: int) -> tuple[Ints, Ints]:
        """The range of whole numbers near each stretch, leaving out the grid's border. NaN gives an empty one."""
        first = np.fmax(np.fmin(np.ceil(low - reach), size - 1), 1)
        return first.astype(np.int32), np.fmin(np.fmax(np.floor(high + reach) + 1, first), size - 1).astype(np.int32)

    def bands(self) -> Iterator[tuple[Ints, int, int]]:
        """Ranges of rows with about equal work, and the triangles in each."""
        grid, rows = self.grid, self.end_row - self.first_row
        left, right = self._within(self.x.min(axis=0), self.x.max(axis=0), self.reach, grid.width)
        waiting = np.flatnonzero((rows > 0) & (right > left) & ~self.spare)
        waiting = waiting[np.argsort(self.first_row[waiting], kind="stable")]
        first, end, wide = self.first_row[waiting], self.end_row[waiting], (right - left)[waiting]
        area = np.abs(self.facing[waiting]) / (2 * grid.cell**2) + wide * 2 * self.reach
        each_row = np.minimum(area / rows[waiting] + 2 * self.reach, wide) + 1
        work = np.cumsum(np.cumsum(np.bincount(first, each_row, grid.rows) - np.bincount(end, each_row, grid.rows)))
        if work[-1] > MAX_PIECES:
            raise TooLargeError(grid.size)
        begins = np.flatnonzero(changes(work // _BAND)).tolist()
        active, taken = waiting[:0], 0
        for begin, stop in zip(begins, [*begins[1:], grid.rows], strict=True):
            upto = int(np.searchsorted(first, np.int32(stop)))
            active = np.concatenate([active[self.end_row[active] > begin], waiting[taken:upto]])
            taken = upto
            yield active[np.argsort(self.sloped[active], kind="stable")], begin, stop

    def cut(self, active: Ints, begin: int, end: int) -> _Pieces:
        """The pieces in some rows, whose columns count from the first of them. Sloped triangles come last."""
        grid, first = self.grid, np.maximum(self.first_row[active], begin)
        owner, row = expand(first, np.minimum(self.end_row[active], end) - first)
        strip = active[owner]
        left, right, inner_left, inner_right = limits = np.empty((4, len(strip)), dtype=np.int32)
        for some in batches(len(strip)):
            x, y = self.x.take(strip[some], axis=1), self.y.take(strip[some], axis=1) - row[some]
            limits[:2, some] = self._within(*row_reach(x, y, self.reach), 0, grid.width)
            limits[2:, some] = self._within(*row_inside(x, y), 0, grid.width)
        owner, across = expand(left, right - left)
        triangle = strip.take(owner)
        inside = (across >= inner_left.take(owner)) & (across < inner_right.take(owner))
        low, top = self.low.take(triangle), self.top.take(triangle)
        level = int((right - left)[~self.sloped[strip]].sum())
        missed = []
        for some in batches(len(owner), start=level):
            x, y = grid.x + across[some] * grid.cell, grid.y + row.take(owner[some]) * grid.cell
            lowest, highest = self.contacts.heights(self.contact.take(triangle[some]), x, y)
            missed.append(some.start + np.flatnonzero(np.isnan(lowest + highest)))
            corner = self.corner_height.take(triangle[some])
            floor, roof = low[some].copy(), top[some].copy()
            for heights, exact in ((low, lowest), (top, highest)):
                ticks = np.rint(np.fmax(np.fmin(exact * np.float32(TICKS), SKY / 2), -SKY / 2)).astype(np.int32)
                np.minimum(np.maximum(ticks + corner, floor), roof, out=heights[some])
        pieces = _Pieces(
            across + ((row - begin) * grid.width).take(owner),
            low - self.faces.headroom.take(triangle),
            (top << TAG_BITS) + self.mark.take(triangle),
            self.winding.take(triangle) * inside,
            triangle,
        )
        if any(map(len, missed)):  # grazes, on which the two precisions disagree
            return _Pieces(*(np.delete(values, np.concatenate(missed)) for values in pieces))
        return pieces


def _wall_halves(faces: Faces) -> tuple[Mask, Mask]:
    """Find upright rectangles cut into two neighbouring triangles: the first can stand for both, at its full height."""
    x, y, z = faces.corners
    right_angled = np.zeros(x.shape[1], dtype=np.bool_)
    corner, opposite = np.zeros((2, 3, x.shape[1]))
    for at, above, beside in ((0, 1, 2), (0, 2, 1), (1, 0, 2), (1, 2, 0), (2, 0, 1), (2, 1, 0)):
        offset = np.abs(x[at] - x[above]) + np.abs(y[at] - y[above]) + np.abs(z[at] - z[beside])
        found = np.flatnonzero(offset < 1e-6)
        right_angled[found] = True
        corner[:, found] = x[at, found], y[at, found], z[at, found]
        opposite[:, found] = x[beside, found], y[beside, found], z[above, found]
    apart = (np.abs(corner[:, 1:] - opposite[:, :-1]) + np.abs(corner[:, :-1] - opposite[:, 1:])).sum(axis=0)
    whole = np.zeros_like(right_angled)
    whole[:-1] = right_angled[1:] & right_angled[:-1] & (apart < 1e-5) & (faces.tag[1:] == faces.tag[:-1])
    spare = np.roll(whole, 1)
    return whole & ~spare, spare


def _merge(pieces: _Pieces, first_column: int, support_depth: int) -> tuple[Ints, ...]:
    """Join the pieces that overlap, or that have the inside of a body between them."""
    count = len(pieces.column)
    index_bits, low_bits = count.bit_length(), int(pieces.low.max()).bit_length()
    key = pieces.column << low_bits | pieces.low
    if int(key.max()).bit_length() + index_bits < 64:  # sorting values is several times quicker than argsort
        key = np.sort(key << index_bits | np.arange(count))
        order, key = key & (1 << index_bits) - 1, key >> index_bits
    else:
        order = np.argsort(key)
        key = key.take(order)
    column, low, top = key >> low_bits, key & (1 << low_bits) - 1, pieces.top.take(order)
    highest = np.maximum.accumulate((column << 32) + top)
    depth = np.cumsum(pieces.winding.take(order), dtype=np.int32)
    new_column = changes(column)
    if depth[:-1][new_column[1:]].any() or depth[-1]:  # a leaking skin must not fill the sky, nor the next column
        last = np.append(np.flatnonzero(new_column)[1:], count) - 1
        which, before = np.cumsum(new_column) - 1, np.append(0, depth[last[:-1]])
        depth = (depth - before[which]) * (depth[last] == before)[which]
    new_column[1:] |= ((column[1:] << 32) + (low[1:] << TAG_BITS) > highest[:-1]) & (depth[:-1] <= 0)
    begins = np.flatnonzero(new_column)
    tops = highest.take(np.append(begins[1:], count) - 1).astype(np.int32)

    bearing = np.flatnonzero(top & (STANDABLE | STEEP) != 0) if support_depth >= 0 else begins[:0]
    span, heights = np.cumsum(new_column, dtype=np.int32).take(bearing) - 1, top.take(bearing) >> TAG_BITS
    near = np.flatnonzero(heights >= (tops >> TAG_BITS).take(span) - support_depth)
    supports = np.bincount(span.take(near), minlength=len(begins))
    support = pieces.triangle.take(order.take(bearing.take(near)))
    found = (
        column.take(begins) + first_column,
        low.take(begins),
        tops >> TAG_BITS,
        tops % 2**TAG_BITS,
        supports,
        support,
    )
    return tuple(values.astype(np.int32, copy=False) for values in (*found, heights.take(near)))
