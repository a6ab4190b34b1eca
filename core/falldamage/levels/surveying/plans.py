"""A 3D level from above and in section. These show the faces where they are, not widened by the body."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from falldamage.levels.arrays import Ints, Mask, batches, changes
from falldamage.levels.level import Floats
from falldamage.levels.results import ROLES, CrossSection, Plan
from falldamage.levels.terrain.grid import Grid
from falldamage.levels.terrain.heightfield import (
    FLAG_BITS,
    NO_SPAN,
    ONE_WAY,
    SKY,
    SOFT,
    TOUCH_TICKS,
    WALKABLE,
    Heightfield,
)
from falldamage.levels.terrain.mesh.geometry import Geometry
from falldamage.levels.terrain.mesh.raster import rasterise, tilted
from falldamage.levels.terrain.mesh.world import World
from falldamage.model.levels import Role

_SECTION_COLUMNS = 500
_PLAN_SQUARES = 4_500_000
_PLAN_ROWS = 32  # at a time
_SMOOTHED_SQUARES = 9
_HIGHEST_SEAM = 0.8  # metres
_ROLE_OF_FLAGS = np.array(
    [
        ROLES.index(Role.NO_FALL_DAMAGE if flags & SOFT else Role.ONE_WAY if flags & ONE_WAY else Role.SOLID)
        for flags in range(2**FLAG_BITS)
    ],
    dtype=np.uint8,
)


class _RoleHeightfield(NamedTuple):
    spans: Heightfield
    role: NDArray[np.uint8]


class ReachedFloors(NamedTuple):
    """The reached floors, sorted like spans, each with the height of its ceiling."""

    column: Ints
    floor: Ints
    ceiling: Ints
    other_rooms: "ReachedFloors | None" = None
    """The lowest floor under a ceiling, in each column that has no reached floor."""

    @classmethod
    def over(cls, world: World, reached: Mask) -> "ReachedFloors":
        found, column = cls._of(world, np.flatnonzero(reached)), world.solid.column
        others = cls._of(world, np.flatnonzero(world.walkable & ~np.isin(column, found.column)))
        roofed = np.flatnonzero(others.ceiling < SKY)
        lowest = roofed[changes(others.column[roofed])]
        return found._replace(other_rooms=cls(others.column[lowest], others.floor[lowest], others.ceiling[lowest]))

    @classmethod
    def _of(cls, world: World, span: Ints) -> "ReachedFloors":
        solid = world.solid
        roofed = (solid.column[span + 1] == solid.column[span]) & (solid.flags[span + 1] & ONE_WAY == 0)
        ceiling = np.where(roofed, solid.low[span + 1] + world.height - 2 * TOUCH_TICKS, SKY)
        return cls(solid.column[span], solid.top[span], ceiling)


def _highest(column: Ints, wanted: Mask) -> Ints:
    """The index of the last wanted span of each column. Within a column, the wanted spans must come first."""
    last = wanted.copy()
    last[:-1] &= ~wanted[1:] | (column[1:] != column[:-1])
    return np.flatnonzero(last)


class DrawingLayers:
    """The heightfields of solids, water and kill volumes on one grid, at their true size."""

    def __init__(self, geometry: Geometry, grid: Grid, ceiling: float, slope_limit: float = 90) -> None:
        self.grid = grid
        radius = grid.cell * 0.51  # just enough for a wall of no thickness to show
        solid = tilted(rasterise(grid, geometry.solid_faces(TOUCH_TICKS, slope_limit), radius), grid, TOUCH_TICKS)
        self.layers = [_RoleHeightfield(solid, _ROLE_OF_FLAGS[solid.flags])]
        for role in (Role.WATER, Role.KILL):
            if geometry.has(role).any():
                faces = geometry.volume_faces(role, TOUCH_TICKS)
                np.clip(faces.corners[2], grid.base + 1, ceiling, out=faces.corners[2])
                spans = rasterise(grid, faces, radius)
                self.layers.append(_RoleHeightfield(spans, np.full(len(spans.top), ROLES.index(role), dtype=np.uint8)))

    def _cut(self, max_height: float | None) -> int:
        return SKY if max_height is None else int(self.grid.ticks(np.array([max_height]))[0])

    def plan(self, max_height: float | None, reached_floors: ReachedFloors | None) -> Plan:
        """The top span of each column, under a cut at `max_height`. Over a reached floor, the cut is lowered to just
        under its ceiling, which lifts the roof off.
        """
        grid, solid = self.grid, self.layers[0].spans
        cut = np.full(grid.kept_count, self._cut(max_height), dtype=np.int32)
        if reached_floors is not None:
            room = _highest(reached_floors.column, reached_floors.floor <= cut[0])
            cut[grid.index(reached_floors.column[room])] = np.minimum(reached_floors.ceiling[room], cut[0])
        height = np.full(len(cut), -SKY, dtype=np.int32)
        role = np.full(len(height), ROLES.index(Role.IGNORE), dtype=np.uint8)
        solid_span = np.full(len(height), NO_SPAN, dtype=np.int32)
        for spans, roles in self.layers:
            index = grid.index(spans.column[:-1])
            span = _highest(index, spans.low[:-1] <= cut.take(index) - TOUCH_TICKS)
            index = index[span]
            top = np.minimum(spans.top[span], cut[index])
            if spans is not solid:
                above = (top >= height[index]) & (height[index] < cut[index])
                span, index, top = span[above], index[above], top[above]
            height[index], role[index], solid_span[index] = top, roles[span], span if spans is solid else NO_SPAN

        def seen_in(column: Ints) -> tuple[Floats, NDArray[np.uint8]]:
            index = grid.index(column)
            top = height[index]
            if solid.tilt is not None:
                span = solid_span[index]
                top = np.where(span == NO_SPAN, top, np.minimum(solid.top_at(span, column), cut[index]))
            return np.where(top > -SKY, grid.metres(top), np.nan), role[index]

        return _evenly(grid, seen_in)

    def floor_at(self, east: float, north: float, max_height: float | None) -> Floats | None:
        spans = self.layers[0].spans
        column = self.grid.column_at(np.array([east]), np.array([north]))
        here = spans.spans_in(column)
        tops = spans.top_at(here, column)
        tops = tops[(spans.flags[here] >= WALKABLE) & (tops <= self._cut(max_height))]
        return np.array([east, north, self.grid.metres(tops)[-1]]) if len(tops) else None


def _evenly(grid: Grid, seen_in: Callable[[Ints], tuple[Floats, NDArray[np.uint8]]]) -> Plan:
    """A plan has squares of one size, larger than the grid's if they are many. `seen_in` gives the height and the role
    that some columns show.
    """
    extent = np.array([grid.xs[-1] - grid.xs[0], grid.ys[-1] - grid.ys[0]]) + grid.cell
    origin, cells = (grid.xs[0] - grid.cell / 2, grid.ys[0] - grid.cell / 2), round(extent.prod() / grid.cell**2)
    cell = grid.cell * math.ceil(math.sqrt(cells / max(grid.kept_count, _PLAN_SQUARES)))
    across, along = (
        np.searchsorted(grid.sides[axis], origin[axis] + np.arange(cell / 2, extent[axis], cell)) for axis in (0, 1)
    )
    height, role, is_wide = (np.empty((len(along), len(across)), kind) for kind in (np.float32, np.uint8, np.bool_))
    for rows in batches(len(along), _PLAN_ROWS):
        column = np.add.outer(along[rows] * grid.width, across)
        (height[rows], role[rows]), is_wide[rows] = seen_in(column), grid.is_wide(column)
    return Plan(_without_seams(height, is_wide) if is_wide.any() else height, role, origin, cell)


def _without_seams(height: NDArray[np.float32], is_wide: Mask) -> NDArray[np.float32]:
    """The slopes of two wide columns do not quite meet, which would be drawn as a step in the open ground."""
    from scipy import ndimage  # slow to import, and only a large level needs it

    smooth = ndimage.uniform_filter(np.nan_to_num(height), _SMOOTHED_SQUARES)
    is_open = ndimage.minimum_filter(is_wide, _SMOOTHED_SQUARES) & (np.abs(smooth - height) < _HIGHEST_SEAM)
    return np.where(is_open, smooth, height)


def section_along(geometry: Geometry, bounds: Floats, path: Floats, outward: Floats) -> CrossSection:
    """Through the first point of a fall that leaves toward `outward`, with room on both sides."""
    arc = np.stack([(path - path[0]) @ outward, path[:, 2]], axis=1)
    room = max(8.0, 1.5 * float(np.ptp(arc[:, 1])))
    left, right = arc[:, 0].min() - room, arc[:, 0].max() + room
    return CrossSection(*cut_section(geometry, bounds, path[0], outward, left, right), arc)


def cut_section(
    geometry: Geometry, bounds: Floats, through: Floats, outward: Floats, left: float, right: float
) -> tuple[Floats, NDArray[np.uint8]]:
    """The boxes and roles on the line through a point, from `left` to `right` metres along `outward`.

    The level is turned so that the line runs east, and rasterised on a grid of one row. Equal spans side by side
    then become one box.
    """
    cell = (right - left) / _SECTION_COLUMNS
    x, y = geometry.corners[0] - through[0], geometry.corners[1] - through[1]
    aside = y * outward[0] - x * outward[1]
    turned = geometry._replace(corners=np.stack([x * outward[0] + y * outward[1], aside, geometry.corners[2]]))
    near = turned.take((aside.min(axis=0) <= cell) & (aside.max(axis=0) >= -cell))
    xs, ys = left + np.arange(_SECTION_COLUMNS) * cell, (np.arange(3) - 0.999) * cell
    grid = Grid(xs, ys, bounds[0, 2] - 1, cell, bounds[1] - bounds[0])
    boxes, roles = [], []
    for spans, role in DrawingLayers(near, grid, bounds[1, 2]).layers:
        order = np.lexsort((spans.column[:-1], spans.top[:-1], spans.low[:-1]))
        column, low, top = spans.column[order] - grid.width, spans.low[order] + TOUCH_TICKS, spans.top[order]
        begins = changes(low) | changes(top) | changes(role[order]) | changes(column - np.arange(len(order)))
        first: Ints = np.flatnonzero(begins)
        last = np.flatnonzero(np.roll(begins, -1))
        sides = left + (column[first] - 0.5) * cell, left + (column[last] + 0.5) * cell
        boxes.append(np.stack([*sides, grid.metres(np.minimum(low, top)[first]), grid.metres(top[first])], axis=1))
        roles.append(role[order][first])
    return np.concatenate(boxes), np.concatenate(roles)
