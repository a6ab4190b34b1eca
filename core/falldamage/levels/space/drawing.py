"""A 3D level from above and in section. These show the faces where they are, not widened by the body."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from falldamage.levels.arrays import Ints, Mask, changes
from falldamage.levels.ledges import ROLES, Plan
from falldamage.levels.level import Floats
from falldamage.levels.space.raster import rasterise
from falldamage.levels.space.spans import ONE_WAY, SKY, SOFT, STANDABLE, TAG_BITS, Grid, Spans
from falldamage.levels.space.world import TOUCH, Scene, World
from falldamage.model.levels import Role

_SECTION_COLUMNS = 500
_ROLE_OF_TAG = np.array(
    [
        ROLES.index(Role.NO_FALL_DAMAGE if tag & SOFT else Role.ONE_WAY if tag & ONE_WAY else Role.SOLID)
        for tag in range(2**TAG_BITS)
    ],
    dtype=np.uint8,
)


class _Layer(NamedTuple):
    spans: Spans
    role: NDArray[np.uint8]


class Rooms(NamedTuple):
    """The reached floors, sorted like spans, each with the height of its ceiling."""

    column: Ints
    floor: Ints
    ceiling: Ints

    @classmethod
    def over(cls, world: World, reached: Mask) -> "Rooms":
        solid, span = world.solid, np.flatnonzero(reached)
        roofed = (solid.column[span + 1] == solid.column[span]) & (solid.tag[span + 1] & ONE_WAY == 0)
        ceiling = np.where(roofed, solid.low[span + 1] + world.height - 2 * TOUCH, SKY)
        return cls(solid.column[span], solid.top[span], ceiling)


def _highest(column: Ints, wanted: Mask) -> Ints:
    """The last wanted element of each column, where the wanted ones come first."""
    last = wanted.copy()
    last[:-1] &= ~wanted[1:] | (column[1:] != column[:-1])
    return np.flatnonzero(last)


class Picture:
    """The spans of solids, water and kill volumes on one grid."""

    def __init__(self, scene: Scene, grid: Grid, ceiling: float) -> None:
        self.grid = grid
        radius = grid.cell * 0.51  # just enough for a wall of no thickness to show
        solid = rasterise(grid, scene.solid_faces(TOUCH), radius)
        self.layers = [_Layer(solid, _ROLE_OF_TAG[solid.tag])]
        for role in (Role.WATER, Role.KILL):
            if scene.has(role).any():
                faces = scene.volume_faces(role, TOUCH)
                np.clip(faces.corners[2], grid.base + 1, ceiling, out=faces.corners[2])
                spans = rasterise(grid, faces, radius)
                self.layers.append(_Layer(spans, np.full(len(spans.top), ROLES.index(role), dtype=np.uint8)))

    def _cut(self, max_height: float | None) -> int:
        return SKY if max_height is None else int(self.grid.ticks(np.array([max_height]))[0])

    def plan(self, max_height: float | None, rooms: Rooms | None) -> Plan:
        grid = self.grid
        cut = np.full(grid.rows * grid.width, self._cut(max_height), dtype=np.int32)
        if rooms is not None:
            room = _highest(rooms.column, rooms.floor <= cut[0])
            cut[rooms.column[room]] = np.minimum(rooms.ceiling[room], cut[0])
        height = np.full(len(cut), -SKY, dtype=np.int32)
        role = np.full(len(height), ROLES.index(Role.IGNORE), dtype=np.uint8)
        for spans, roles in self.layers:
            span = _highest(spans.column[:-1], (spans.low <= cut.take(spans.column) - TOUCH)[:-1])
            column = spans.column[span]
            top = np.minimum(spans.top[span], cut[column])
            if spans is not self.layers[0].spans:
                above = (top >= height[column]) & (height[column] < cut[column])
                span, column, top = span[above], column[above], top[above]
            height[column], role[column] = top, roles[span]
        metres = np.where(height > -SKY, grid.metres(height), np.nan).astype(np.float32)
        origin = (grid.x - grid.cell / 2, grid.y - grid.cell / 2)
        return Plan(metres.reshape(grid.rows, -1), role.reshape(grid.rows, -1), origin, grid.cell)

    def floor_at(self, east: float, north: float, max_height: float | None) -> Floats | None:
        spans = self.layers[0].spans
        (column,) = self.grid.column_at(np.array([east]), np.array([north]))
        here = slice(spans.first[column], spans.first[column + 1])
        tops = spans.top[here][(spans.tag[here] >= STANDABLE) & (spans.top[here] <= self._cut(max_height))]
        return np.array([east, north, self.grid.metres(tops)[-1]]) if len(tops) else None


def cut_section(
    scene: Scene, bounds: Floats, through: Floats, outward: Floats, left: float, right: float
) -> tuple[Floats, NDArray[np.uint8]]:
    """The boxes and roles on the line through a point, from `left` to `right` metres along `outward`."""
    cell = (right - left) / _SECTION_COLUMNS
    x, y = scene.corners[0] - through[0], scene.corners[1] - through[1]
    aside = y * outward[0] - x * outward[1]
    turned = Scene(np.stack([x * outward[0] + y * outward[1], aside, scene.corners[2]]), scene.role, scene.shell)
    near = turned.take((aside.min(axis=0) <= cell) & (aside.max(axis=0) >= -cell))
    grid = Grid(left, -cell * 0.999, bounds[0, 2] - 1, cell, _SECTION_COLUMNS, 3, bounds[1] - bounds[0])
    boxes, roles = [], []
    for spans, role in Picture(near, grid, bounds[1, 2]).layers:
        order = np.lexsort((spans.column[:-1], spans.top[:-1], spans.low[:-1]))
        column, low, top = spans.column[order] - grid.width, spans.low[order] + TOUCH, spans.top[order]
        begins = changes(low) | changes(top) | changes(role[order]) | changes(column - np.arange(len(order)))
        first: Ints = np.flatnonzero(begins)
        last = np.flatnonzero(np.roll(begins, -1))
        sides = left + (column[first] - 0.5) * cell, left + (column[last] + 0.5) * cell
        boxes.append(np.stack([*sides, grid.metres(np.minimum(low, top)[first]), grid.metres(top[first])], axis=1))
        roles.append(role[order][first])
    return np.concatenate(boxes), np.concatenate(roles)
