"""Which squares of a large level are open ground, where one wide column is enough.

The gentle faces that share edges form sheets: a terrain, a roof, a sea. Everything else is a feature: a wall, a steep
face, the rim of a sheet, a marker. A square is open if no feature is near it, each sheet in it is nearly a plane, and
no two sheets meet in it. Any other square is cut in four, and the smallest keep all their columns. So nothing that
could stop a body or let it fall is ever in a wide column, wherever it stands and however it is turned.
"""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from falldamage.levels.arrays import Ints, Mask, changes, expand, islands, pick, stacked
from falldamage.levels.level import Floats
from falldamage.levels.progress import Progress
from falldamage.levels.terrain.grid import Grid
from falldamage.levels.terrain.mesh.geometry import SOLIDS, Geometry
from falldamage.levels.terrain.mesh.spacing import FLAT, MAX_FLIGHT_RANGE, widened
from falldamage.levels.terrain.wide_columns import SIDES, SMALLEST_SIDE, Slopes, WideColumns
from falldamage.levels.triangles import find_seams, normals
from falldamage.model.components import CharacterMotor
from falldamage.model.levels import Role

_UNEVENNESS = 0.2
"""Metres. In an open square, each sheet lies between two planes that are no further apart."""
_LAST_UNEVENNESS = 0.4
"""The same for the smallest squares. Otherwise rough ground would keep nearly all its columns."""
_REMOTE_UNEVENNESS = 0.8
"""The same where no feature is within a flight. The ground there is only walked on, so its height matters less."""
_LONG_FLIGHT = 3
"""Seconds. A jump and a fall of 30 m take about as long."""
_STEEPEST_SHEET = 60
"""Degrees, however high the Slope Limit is."""
_NO_SHEET = -1


class _Shapes(NamedTuple):
    """One row a triangle. The rim of a sheet is a triangle with no width, and a marker is two."""

    corners: Floats
    """Triangle, corner, axis."""
    sheet: Ints
    """A feature has _NO_SHEET, and the columns that follow mean nothing for it."""
    gradient: Floats
    kind: Ints
    """Equal for faces that are all the same to land on."""
    is_solid: Mask
    is_floor: Mask
    """It is solid, and not the underside of a closed shape."""
    is_water: Mask


class _Planes(NamedTuple):
    """One row for each sheet in each square, sorted by square. The sheet lies between two parallel planes."""

    square: Ints
    shape: Ints
    """One of its triangles."""
    gradient: Floats
    low: Floats
    high: Floats
    """Their heights in the middle of the square."""


class OpenGround:
    def __init__(self, geometry: Geometry, has_modifier: Mask, markers: Floats, motor: CharacterMotor) -> None:
        """`geometry` has the solids, water and kill volumes. `has_modifier` has one element for each part, and
        `markers` are boxes.
        """
        self._geometry, self._has_modifier, self._markers, self._motor = geometry, has_modifier, markers, motor
        self._flight_range = min(motor.run_speed * _LONG_FLIGHT, MAX_FLIGHT_RANGE)

    @cached_property
    def _shapes(self) -> _Shapes:
        geometry = self._geometry
        normal, triangles = normals(geometry.corners), geometry.corners.transpose(2, 1, 0)
        steepest = math.tan(math.radians(min(self._motor.slope_limit, _STEEPEST_SHEET)))
        is_gentle = np.hypot(normal[0], normal[1]) < np.abs(normal[2]) * steepest
        is_level = (np.ptp(geometry.corners[2], axis=0) < FLAT) & (normal[2] != 0)
        in_sheet = is_level | is_gentle & geometry.has(Role.SOLID, Role.NO_FALL_DAMAGE)
        kind = np.where(self._has_modifier[geometry.part], geometry.part + len(Role), geometry.role)
        members, sheet = np.flatnonzero(in_sheet), np.full(len(kind), _NO_SHEET)
        seams = find_seams(triangles[members], kind[members])
        if len(members):
            sheet[members] = islands(len(members), seams.one, seams.other)
        is_solid = geometry.has(*SOLIDS)
        faces = _Shapes(
            corners=np.ascontiguousarray(triangles),  # whole triangles are looked up many times
            sheet=sheet,
            gradient=-(normal[:2] / np.where(in_sheet, normal[2], np.inf)).T,
            kind=kind,
            is_solid=is_solid,
            is_floor=is_solid & ~((geometry.shell > 0) & (normal[2] < 0)),
            is_water=geometry.has(Role.WATER),
        )
        # Each half of a box, seen from above, takes its three corners from the box's lowest (0) and highest (1).
        halves = [self._markers[:, [[0, 0, 0], turn, [1, 1, 0]], [0, 1, 2]] for turn in ([1, 0, 0], [0, 1, 0])]
        others = np.concatenate([seams.rims[:, [0, 1, 1]], *halves])
        features = pick(faces, np.zeros(len(others), dtype=np.intp))
        return stacked([faces, features._replace(corners=others, sheet=np.full(len(others), _NO_SHEET))])

    def wide_columns(self, grid: Grid, progress: Progress) -> WideColumns:
        """The level is gone through in bands from south to north, each as deep as the largest square."""
        largest, corners = SIDES[0], self._shapes.corners
        shape = [math.ceil(count / largest) * largest // SMALLEST_SIDE for count in (grid.rows, grid.width)]
        sides, slopes = np.ones(shape, dtype=np.uint8), []
        margin = widened(self._motor.radius, grid.cell) + grid.cell
        around = np.where(self._shapes.sheet == _NO_SHEET, margin + self._flight_range, margin)[:, None]
        south, west = np.divmod(grid.column_at(*(corners[..., :2].min(axis=1) - around).T), grid.width)
        north, east = np.divmod(grid.column_at(*(corners[..., :2].max(axis=1) + around).T), grid.width)
        for row in range(0, grid.rows, largest):
            progress(row / grid.rows)
            near = np.flatnonzero((north >= row) & (south < row + largest))
            owner, square = expand(west[near] // largest, east[near] // largest - west[near] // largest + 1)
            band = sides[row // SMALLEST_SIDE : (row + largest) // SMALLEST_SIDE]
            slopes += self._fill_band(grid, band, row, near[owner], square, margin)
        return WideColumns(grid.xs, grid.ys, sides, stacked(slopes))

    def _fill_band(
        self, grid: Grid, band: NDArray[np.uint8], first_row: int, shape: Ints, square: Ints, margin: float
    ) -> list[Slopes]:
        """Write the sides of the open squares into `band`. Each `shape` may be near the largest `square` beside it."""
        shapes, slopes = self._shapes, []
        is_remote = np.ones(band.shape[1] * SMALLEST_SIDE // SIDES[0], dtype=np.bool_)
        for side in SIDES:
            scale, half = side // SMALLEST_SIDE, side * grid.cell / 2
            is_left = band[::scale, ::scale] == 1
            row, across = (index.ravel() * side for index in np.indices(is_left.shape))
            row += first_row
            middle, reach, is_open = _measure_squares(grid, row, across, side)
            is_open &= is_left.ravel()

            corners = shapes.corners.take(shape, axis=0)
            corners -= np.pad(middle, ((0, 0), (0, 1))).take(square, axis=0)[:, None]
            if side == SIDES[0]:
                in_range = _touch_square(corners, reach[square] + margin + self._flight_range)
                is_remote[square[in_range & (shapes.sheet[shape] == _NO_SHEET)]] = False
            touches = _touch_square(corners, reach[square] + margin)
            shape, square, corners = shape[touches], square[touches], corners.compress(touches, axis=0)
            is_open[square[shapes.sheet[shape] == _NO_SHEET]] = False

            inside = np.flatnonzero(is_open[square])
            inside = inside[_touch_square(corners[inside], half)]
            planes = self._fit_planes(shape[inside], square[inside], corners[inside], half)
            unevenness = _LAST_UNEVENNESS if side == SMALLEST_SIDE else _UNEVENNESS
            allowed = np.where(is_remote[across[planes.square] // SIDES[0]], _REMOTE_UNEVENNESS, unevenness)
            is_open[planes.square[planes.high - planes.low > allowed]] = False
            near = np.flatnonzero(is_open[square])
            with_margin = self._fit_planes(shape[near], square[near], corners[near], half + margin)
            is_open[self._where_sheets_meet(with_margin, half + margin, side)] = False

            planes = pick(planes, is_open[planes.square] & shapes.is_solid[planes.shape])
            column = ((row + side // 2) * grid.width + across + side // 2)[planes.square]
            slopes.append(Slopes(column, planes.low - _rise(planes.gradient, grid.cell) - FLAT, planes.gradient))
            band[np.kron(is_open.reshape(is_left.shape), np.ones((scale, scale), dtype=np.bool_))] = side

            # Cut the other squares in four.
            shape, square, in_a_row = shape[~is_open[square]], square[~is_open[square]], is_left.shape[1]
            first_quarter = square // in_a_row * 4 * in_a_row + square % in_a_row * 2
            shape, square = shape.repeat(4), np.add.outer(first_quarter, [0, 1, 2 * in_a_row, 2 * in_a_row + 1]).ravel()
        return slopes

    def _fit_planes(self, shape: Ints, square: Ints, corners: Floats, reach: float) -> _Planes:
        """`corners` are measured from the middle of their square, which counts as far as `reach` to each side."""
        order = np.lexsort((self._shapes.sheet[shape], square))
        shape, square, corners = shape[order], square[order], corners[order]
        begins = changes(square) | changes(self._shapes.sheet[shape])
        first, plane, own = np.flatnonzero(begins), np.cumsum(begins) - 1, self._shapes.gradient[shape]
        gradient = np.add.reduceat(own, first) / np.bincount(plane)[:, None]
        # A triangle strays no further than its corners do, nor than its plane does in its share of the square.
        least, most = (np.clip(end(corners[..., :2], axis=1), -reach, reach) for end in (np.min, np.max))
        at_corners = corners[..., 2] - (corners[..., :2] * gradient[plane, None]).sum(axis=2)
        at_middle = corners[:, 0, 2] - (corners[:, 0, :2] * own).sum(axis=1)
        at_middle += ((own - gradient[plane]) * (least + most) / 2).sum(axis=1)
        stray = (np.abs(own - gradient[plane]) * (most - least) / 2).sum(axis=1)
        low = np.minimum.reduceat(np.maximum(at_corners.min(axis=1), at_middle - stray), first)
        high = np.maximum.reduceat(np.minimum(at_corners.max(axis=1), at_middle + stray), first)
        return _Planes(square[first], shape[first], gradient, low, high)

    def _where_sheets_meet(self, planes: _Planes, reach: float, side: int) -> Ints:
        """The squares in which one sheet comes up through another, or the room over a floor may run out."""
        begin, end = (np.searchsorted(planes.square, planes.square, side=way) for way in ("left", "right"))
        one, other = expand(begin, end - begin)
        under, over = pick(planes, one[one != other]), pick(planes, other[one != other])
        shapes, height = self._shapes, self._motor.height
        askew = _rise(over.gradient - under.gradient, reach)
        least_gap, most_gap = over.low - under.high - askew, over.high - under.low + askew
        differ = (shapes.kind[under.shape] != shapes.kind[over.shape]) | (askew > _UNEVENNESS / 2)
        cross = (least_gap < -FLAT) & (most_gap > FLAT) & differ
        # A wide column has one ceiling, so there must be room between the top of the floor and the bottom of that.
        room = over.low - under.high - _rise(over.gradient, reach) - _rise(under.gradient, reach)
        is_tight = shapes.is_floor[under.shape] & (most_gap > height - FLAT) & (room < height - FLAT)
        # A shore stops nobody, so it is enough to know it as closely as a patch of floor.
        is_shore = shapes.is_water[under.shape] | shapes.is_water[over.shape]
        squares: Ints = under.square[(cross | is_tight) & ~(is_shore & (side == SMALLEST_SIDE))]
        return squares


def _measure_squares(grid: Grid, row: Ints, across: Ints, side: int) -> tuple[Floats, Floats, Mask]:
    """The middle of each square, how far it reaches from there, and whether it may be one column: it is inside the
    grid's empty border, and none of its rows or columns were thinned out.
    """
    middle, reach, is_inside = [], np.zeros(len(row)), np.ones(len(row), dtype=np.bool_)
    for first, outline in zip((across, row), grid.outlines, strict=True):
        low, high = outline.take(first, mode="clip"), outline.take(first + side, mode="clip")
        middle.append((low + high) / 2)
        reach = np.maximum(reach, (high - low) / 2)
        is_inside &= (first > 0) & (first + side < len(outline) - 1)
    return np.stack(middle, axis=1), reach, is_inside & (2 * reach < (side + 0.25) * grid.cell)


def _touch_square(corners: Floats, reach: Floats | float) -> Mask:
    """Whether each triangle overlaps the square around the origin. It does unless a side of either one parts them."""
    x, y = np.ascontiguousarray(corners[..., :2].T)
    parted: Mask = (
        np.maximum(np.maximum(x.min(axis=0), y.min(axis=0)), -np.minimum(x.max(axis=0), y.max(axis=0))) > reach
    )
    for edge in range(3):
        east, north = x[edge] - x[edge - 1], y[edge] - y[edge - 1]
        aside = x * north - y * east
        parted |= np.maximum(aside.min(axis=0), -aside.max(axis=0)) > reach * (np.abs(east) + np.abs(north))
    return ~parted


def _rise(gradient: Floats, reach: float) -> Floats:
    """From the middle of a square to its highest corner."""
    rise: Floats = np.abs(gradient).sum(axis=1) * reach
    return rise
