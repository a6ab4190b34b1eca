"""The terrain of a side view: one row of columns."""

import math
from dataclasses import replace

import numpy as np

from falldamage.levels.arrays import Ints, Mask, pick, stacked
from falldamage.levels.graph import NO_PART
from falldamage.levels.level import Floats
from falldamage.levels.results import LandsOn
from falldamage.levels.terrain.grid import Grid
from falldamage.levels.terrain.heightfield import (
    CLOSED_VOLUME,
    NO_SPAN,
    ONE_WAY,
    SKY,
    SOFT,
    STEEP,
    TICKS_PER_METRE,
    TOUCH_TICKS,
    WALKABLE,
    Heightfield,
)
from falldamage.levels.terrain.side.columns import Columns
from falldamage.levels.terrain.side.pieces import RolePieces
from falldamage.levels.terrain.terrain import (
    COMPASS,
    PIT_DEPTH,
    SLOPE_TOLERANCE,
    STEEPEST_LANDING,
    EdgePoints,
    FloorEdges,
    GroundBelow,
    Terrain,
)
from falldamage.model.components import CharacterMotor
from falldamage.model.levels import Role

_EAST, _WEST = 0, 2
_SLACK = TICKS_PER_METRE // 1000
"""Ticks by which a step may exceed Step Height."""


class SideViewTerrain(Terrain):
    """A span's top is the height at the middle of its column. Edges and landings go by its exact slope.

    Its `edges` are sorted from left to right.
    """

    def __init__(
        self, pieces: RolePieces, rooms: Floats, markers: Floats, has_modifier: Mask, motor: CharacterMotor
    ) -> None:
        """Rooms are left, right, bottom, top. `markers` are boxes, and `has_modifier` has one element a part."""
        columns = Columns(pieces, rooms, markers[..., 0].ravel(), motor)
        self.radius, self.pit = columns.radius, columns.lowest - columns.height - PIT_DEPTH
        self.grid = grid = Grid.side_view(columns.cuts, self.pit)
        self.bottom = int(grid.ticks(np.array(columns.lowest)))
        self.height = round(min(columns.height, 1000) * TICKS_PER_METRE)
        self.step = round(min(motor.step_height, 1000) * TICKS_PER_METRE) + _SLACK
        self._steepest_floor = math.tan(math.radians(min(motor.slope_limit + SLOPE_TOLERANCE, 89)))

        spans, is_one_way = columns.solids(has_modifier)
        slope, steepness = np.array([spans.right - spans.left, spans.rise]) / np.diff(columns.cuts)[spans.column]
        is_floor, ends_a_fall = steepness <= self._steepest_floor, steepness <= math.tan(math.radians(STEEPEST_LANDING))
        flags = np.select([is_floor, ends_a_fall], [WALKABLE, STEEP], 0) | is_one_way * ONE_WAY
        flags |= np.isin(spans.piece, pieces.parts[Role.NO_FALL_DAMAGE]) * SOFT
        top = grid.ticks(spans.middle)
        low = np.where(is_one_way, top - TOUCH_TICKS, grid.ticks(spans.bottom))
        self._slope, self._part = np.append(slope, 0), np.append(spans.piece, NO_PART)
        self._ends = {
            direction: np.append(grid.ticks(side), np.int32(-SKY))
            for direction, side in ((_EAST, spans.right), (_WEST, spans.left))
        }
        solid = Heightfield.of(grid.width, spans.column, low, top, flags)
        super().__init__(solid, self._volumes(columns, Role.WATER), self._volumes(columns, Role.KILL))

        self.neighbours = np.full((4, len(solid.top)), NO_SPAN, dtype=np.int32)
        edges = stacked([self._find_neighbours(_EAST), self._find_neighbours(_WEST)])
        edges = pick(edges, columns.in_room(edges.column, edges.outline.point[:, 2]))
        self.edges = pick(edges, np.lexsort((edges.span, -edges.direction, solid.column[edges.span])))

    def _volumes(self, columns: Columns, role: Role) -> Heightfield | None:
        spans, grid = columns.volumes(role), self.grid
        if not len(spans.column):
            return None
        low, top = grid.ticks(spans.bottom), grid.ticks(np.maximum(spans.left, spans.right))
        flags = np.full(len(top), CLOSED_VOLUME)
        return Heightfield.of(grid.width, spans.column, low - TOUCH_TICKS * (role is Role.WATER), top, flags)

    def parts_of(self, spans: Ints) -> Ints:
        return self._part[spans]

    def is_level(self, spans: Ints) -> Mask:
        level: Mask = np.abs(self._slope[spans]) < 1e-3
        return level

    def outline(self, spans: Ints, direction: Ints) -> EdgePoints:
        """A column ends a radius past the corner that the body stands on."""
        outward, is_east = COMPASS[direction], direction == _EAST
        x = self.grid.outlines[0][self.solid.column[spans] + is_east] - outward[:, 0] * self.radius
        height = self.grid.metres(np.where(is_east, self._ends[_EAST][spans], self._ends[_WEST][spans]))
        return EdgePoints(np.column_stack([x.round(5), 0 * x, height]), outward, np.zeros(len(x), dtype=np.bool_))

    def landing_points(self, column: Ints, places: Floats, below: GroundBelow) -> Floats:
        places = self.grid.inside(column, places)
        on_floor = (below.lands_on != LandsOn.WATER) & (below.lands_on != LandsOn.KILL)
        rise = self._slope[below.floor] * (places[:, 0] - self.grid.xs[column]) * on_floor
        return np.column_stack([places, self.grid.metres(below.stop) + rise])

    def _find_neighbours(self, direction: int) -> FloorEdges:
        """Fill in `neighbours` for one side of every walkable span. Returns the edges on that side."""
        grid, solid, facing = self.grid, self.solid, self._ends[2 - direction]
        spans = np.flatnonzero(self.walkable[:-1] & (solid.column[:-1] % (grid.width - 1) > 0))
        column, feet = solid.column[spans] + grid.steps[direction], self._ends[direction][spans]
        at_the_cut = replace(solid, top=facing)
        floor, roof = at_the_cut.around(column, feet + self.step)
        passes = (self.ceiling[roof] >= feet) & (solid.top[spans] + self.headroom[spans] >= facing[floor])
        floor_goes_on = facing[floor] >= feet - self.step
        walked = passes & self.walkable[floor] & floor_goes_on
        self.neighbours[2 - direction, floor[walked]] = spans[walked]
        self.neighbours[direction, spans[walked]] = floor[walked]

        # Where a one-way line turns uphill, the front of the body has already carried the feet up it.
        width = 2 * self.radius * TICKS_PER_METRE
        ramp = at_the_cut.around(column, feet + round(min(width * self._steepest_floor, SKY / 4)) + self.step)[0]
        lift = facing[ramp].astype(np.int64) - feet
        is_lifted = (solid.flags[ramp] & ONE_WAY > 0) & (lift > 0) & (lift <= width * abs(self._slope[ramp]) + _SLACK)
        leaves = np.flatnonzero(passes & ~walked & ~(is_lifted & ~floor_goes_on) & ~self.wedged[spans])

        span, column, floor, directions = spans[leaves], column[leaves], floor[leaves], np.full(len(leaves), direction)
        outline, stand = self.outline(span, directions), self.standing_at(span)
        leave = grid.inside(column, stand[:, :2])
        stand[:, :2] = grid.near_axis(solid.column[span], leave)
        # A kill volume ends the floor a radius before its own side, where a corner does so a radius after.
        outline.point[floor_goes_on[leaves] & ~self.steep[floor], :2] += 2 * self.radius * COMPASS[direction]
        onto_steep = floor_goes_on[leaves] & self.steep[floor] & ~self.wall[floor]
        feet = np.maximum(feet[leaves], solid.top[floor])
        return FloorEdges(span, directions, stand, leave, column, feet, onto_steep, outline)
