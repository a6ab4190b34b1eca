"""Triangles to spans.

Each column holds a cylinder as wide as the body, and each triangle that passes through it fills an exact stretch of
height. So a crack narrower than the body is closed, and a wall of no thickness still blocks. The grid is filled a
band of rows at a time, small enough for the processor's cache.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from falldamage.levels.arrays import Ints, Mask, batches, changes, expand
from falldamage.levels.level import Floats
from falldamage.levels.progress import Progress, quietly
from falldamage.levels.terrain.grid import Grid
from falldamage.levels.terrain.heightfield import (
    FLAG_BITS,
    SKY,
    STEEP,
    TICKS_PER_METRE,
    TOUCH_TICKS,
    WALKABLE,
    Heightfield,
)
from falldamage.levels.terrain.mesh.contact import Contacts, row_inside, row_reach
from falldamage.levels.terrain.mesh.fragments import Fragments, merge_fragments
from falldamage.levels.terrain.mesh.spacing import TooLargeError
from falldamage.levels.triangles import normals

MAX_FRAGMENTS = 300_000_000
MAX_SPANS = 24_000_000
_BAND = 80_000  # fragments at a time
_LOWERED_BY = 20
"""Ticks. A steep face is lowered by this and a wall by twice this, so a floor wins a shared edge despite rounding."""


class Faces(NamedTuple):
    """Triangles that are ready to rasterise, one row each."""

    corners: Floats
    """Axis, corner, triangle; in metres."""
    flags: NDArray[np.uint8]
    closed: Mask
    """It is part of a closed solid, whose inside is filled too."""
    headroom: Ints
    """How many ticks below itself a face also fills: the body's height, as the feet cannot be there either.
    The top of a block also fills the block's thickness, and is not marked `closed`.
    """
    part: Ints


def rasterise(
    grid: Grid, faces: Faces, radius: float, support_depth: int = -1, progress: Progress = quietly
) -> Heightfield:
    """The heightfield of `faces`, each widened by `radius` metres. Triangles down to `support_depth` ticks under the
    top of a span are kept as its support; by default none are.
    """
    rasteriser = _Rasteriser(grid, faces, radius)
    ends = (-1, SKY, -SKY, 0, 0)  # the element for NO_SPAN
    bands: list[tuple[Ints, ...]] = []
    count = 0
    for active, begin, end in rasteriser.bands():
        progress(begin / grid.rows)
        fragments = rasteriser.fragments_in(active, begin, end)
        if len(fragments.column):
            bands.append(merge_fragments(fragments, begin * grid.width, support_depth))
            count += len(bands[-1][0])
            if count > MAX_SPANS:
                raise TooLargeError(grid.size)
    bands.append((*(np.array([value], dtype=np.int32) for value in ends), *np.empty((2, 0), dtype=np.int32)))
    column, low, top, flags, supports, support, support_top = map(np.concatenate, zip(*bands, strict=True))
    # Index the spans by column. An empty column starts where the one before it ends.
    first = np.zeros(grid.kept_count + 1, dtype=np.int32)
    last = np.flatnonzero(column[1:] != column[:-1])
    first[grid.index(column[last]) + 1] = last + 1
    np.maximum.accumulate(first, out=first)
    first_support = np.cumsum(supports, dtype=np.int32) - supports
    return Heightfield(first, column, low, top, flags.astype(np.uint8), first_support, support, support_top, grid.wide)


def tilted(solid: Heightfield, grid: Grid, headroom: int) -> Heightfield:
    """The solid spans, with those of wide columns sloping like their faces. `headroom` is as in Faces."""
    if grid.wide is None or not len(grid.wide.slopes.column):
        return solid
    spans, slopes = np.flatnonzero(grid.is_wide(solid.column[:-1])), grid.wide.slopes
    column, top = solid.column[spans].astype(np.int64), solid.top[spans]
    # The top of a span is the highest face of its column that is not above it.
    keys = slopes.column.astype(np.int64) << 32 | np.maximum(grid.ticks(slopes.height), 0)
    order = np.argsort(keys)
    face = order[np.searchsorted(keys[order], column << 32 | top, side="right") - 1]
    tilt, low = np.zeros((2, len(solid.top)), dtype=np.float32), solid.low.copy()
    tilt[:, spans] = slopes.gradient[face].T * TICKS_PER_METRE
    # The bottom of a span stays level, so it must be under the lowest corner, or a body would pass through there.
    descent = np.abs(tilt[:, spans]).sum(axis=0) * grid.squares(column)[2] * grid.cell / 2
    low[spans] = np.where(descent > TOUCH_TICKS, np.minimum(low[spans], top - descent - headroom), low[spans])
    return replace(solid, low=low, tilt=tilt)


class _Rasteriser:
    """Cuts triangles into fragments. Its `x`, `y` and `reach` are in cells, so a column's axis is at whole numbers."""

    def __init__(self, grid: Grid, faces: Faces, radius: float) -> None:
        self.grid, self.faces, self.radius = grid, faces, radius
        x, y, z = faces.corners
        self.x, self.y = grid.in_cells(x, y)
        self.reach = radius / grid.cell
        self.low, self.top = grid.ticks(z.min(axis=0)), grid.ticks(z.max(axis=0))
        self.facing = normals(faces.corners)[2]
        self.winding = (-np.sign(self.facing) * faces.closed).astype(np.int8)
        lowerings = np.where(faces.flags < STEEP, 2, faces.flags < WALKABLE)
        self.lowest = self.low - faces.headroom
        self.top_and_flags = (self.top - lowerings.astype(np.int32) * _LOWERED_BY << FLAG_BITS) + faces.flags
        stands_for_both, self.redundant = _wall_halves(faces)
        self.sloped = (self.low != self.top) & ~stands_for_both & ~self.redundant
        self.contacts = Contacts(faces.corners.compress(self.sloped, axis=2), radius)
        self.contact = np.cumsum(self.sloped) - 1
        self.corner_height = grid.ticks(z[0])
        self.first_row, self.end_row = self._within(self.y.min(axis=0), self.y.max(axis=0), self.reach, grid.rows)

    @staticmethod
    def _within(low: Floats, high: Floats, reach: float, size: int) -> tuple[Ints, Ints]:
        """For each stretch from `low` to `high`, the range of columns or rows within `reach` of it, as first and one
        past the last. The grid's border is left out, and NaN gives an empty range.
        """
        first = np.fmax(np.fmin(np.ceil(low - reach), size - 1), 1)
        return first.astype(np.int32), np.fmin(np.fmax(np.floor(high + reach) + 1, first), size - 1).astype(np.int32)

    def bands(self) -> Iterator[tuple[Ints, int, int]]:
        """Divide the rows into bands of about equal work. Yields the triangles that touch a band, with the sloped
        ones last, and its first row and the row after its last.
        """
        grid, rows = self.grid, self.end_row - self.first_row
        left, right = self._within(self.x.min(axis=0), self.x.max(axis=0), self.reach, grid.width)
        waiting = np.flatnonzero((rows > 0) & (right > left) & ~self.redundant)
        waiting = waiting[np.argsort(self.first_row[waiting], kind="stable")]
        first, end, wide = self.first_row[waiting], self.end_row[waiting], (right - left)[waiting]
        # Estimate the fragments in each row from the areas of the triangles, and add them up from the first row.
        area = np.abs(self.facing[waiting]) / (2 * grid.cell**2) + wide * 2 * self.reach
        each_row = np.minimum(area / rows[waiting] + 2 * self.reach, wide) + 1

        def in_each_row(amounts: Floats | None) -> Floats:
            return np.cumsum(np.bincount(first, amounts, grid.rows) - np.bincount(end, amounts, grid.rows))

        work = in_each_row(each_row)
        if grid.wide is not None:  # only the kept columns get fragments, but each triangle is still cut in each row
            kept = np.diff(np.searchsorted(grid.wide.kept, np.arange(grid.rows + 1) * grid.width))
            work = work * kept / grid.width + in_each_row(None)
        work = np.cumsum(work)
        if work[-1] > MAX_FRAGMENTS:
            raise TooLargeError(grid.size)
        begins = np.flatnonzero(changes(work // _BAND)).tolist()
        active, taken = waiting[:0], 0
        for begin, stop in zip(begins, [*begins[1:], grid.rows], strict=True):
            upto = int(np.searchsorted(first, np.int32(stop)))
            active = np.concatenate([active[self.end_row[active] > begin], waiting[taken:upto]])
            taken = upto
            yield active[np.argsort(self.sloped[active], kind="stable")], begin, stop

    def fragments_in(self, active: Ints, begin: int, end: int) -> Fragments:
        """The fragments of the triangles `active` in the rows from `begin` up to `end`. Columns count from row
        `begin`.
        """
        grid, first = self.grid, np.maximum(self.first_row[active], begin)
        # A strip is one triangle in one row. Find the columns that it touches, and those whose axis passes through it.
        owner, row = expand(first, np.minimum(self.end_row[active], end) - first)
        strip = active[owner]
        left, inner_left, inner_right, right = limits = np.empty((4, len(strip)), dtype=np.int32)
        for some in batches(len(strip)):
            x, y = self.x.take(strip[some], axis=1), self.y.take(strip[some], axis=1) - row[some]
            left[some], right[some] = self._within(*row_reach(x, y, self.reach), 0, grid.width)
            inner_left[some] = inner_right[some] = left[some]
            closed = np.flatnonzero(self.winding.take(strip[some]))
            inner = self._within(*row_inside(x.take(closed, axis=1), y.take(closed, axis=1)), 0, grid.width)
            limits[1:3, some.start + closed] = np.clip(inner, left[some][closed], right[some][closed])
        # One fragment for each column of each strip, at first with the height of its whole triangle.
        ends: Ints = limits + row * grid.width
        if grid.wide is not None:
            ends = np.searchsorted(grid.wide.kept, ends)
        count = ends[3] - ends[0]
        column = np.arange(count.sum()) + np.repeat(ends[3] - np.cumsum(count), count)
        if grid.wide is not None:
            column = grid.wide.kept.take(column).astype(np.int64)
        # Only the middle of the three parts of a strip is inside its triangle.
        winding = np.zeros((len(strip), 3), dtype=np.int8)
        winding[:, 1] = self.winding.take(strip)
        fragments = Fragments(
            column=column - begin * grid.width,
            low=np.repeat(self.lowest.take(strip), count),
            top_and_flags=np.repeat(self.top_and_flags.take(strip), count),
            winding=np.repeat(winding.ravel(), np.diff(ends, axis=0).T.ravel()),
            triangle=np.repeat(strip, count),
        )
        # A sloped triangle fills only the heights at which it passes through the cylinder.
        missed = []
        for some in batches(len(column), start=int(count[~self.sloped[strip]].sum())):
            triangle = fragments.triangle[some]
            lowest, highest = self.contacts.heights(self.contact.take(triangle), *grid.place(column[some]))
            missed.append(some.start + np.flatnonzero(np.isnan(lowest + highest)))
            corner, floor, roof = self.corner_height.take(triangle), self.low.take(triangle), self.top.take(triangle)
            ticks = np.rint(np.fmax(np.fmin(np.array([lowest, highest]) * TICKS_PER_METRE, SKY / 2), -SKY / 2))
            low, top = np.minimum(np.maximum(ticks.astype(np.int32) + corner, floor), roof)
            fragments.low[some] += low - floor
            fragments.top_and_flags[some] += (top - roof) << FLAG_BITS
        if any(map(len, missed)):  # a triangle that barely touches in float64 may miss in float32
            return Fragments(*(np.delete(values, np.concatenate(missed)) for values in fragments))
        return fragments


def _wall_halves(faces: Faces) -> tuple[Mask, Mask]:
    """Find the upright rectangles that are stored as two triangles in a row. One half, filled to its full height,
    gives the same spans as both, and spares the work of a sloped triangle.

    Returns two masks: the triangles that stand for a whole rectangle, and those that can be skipped.
    """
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
    stands_for_both = np.zeros_like(right_angled)
    stands_for_both[:-1] = right_angled[1:] & right_angled[:-1] & (apart < 1e-5) & (faces.flags[1:] == faces.flags[:-1])
    redundant = np.roll(stands_for_both, 1)
    return stands_for_both & ~redundant, redundant
