"""Where the feet of a box-shaped body can be.

Every solid is widened by the body's radius and extended downward by its height, which shrinks the body to a
point: cracks close and low tunnels fill. The level is then cut into columns at every corner, so that in each a
floor is a straight line.

    |     |_____|   |
    |     |#####|   |      the middle column has two floors, and the lower one has a ceiling
    |_____|_____|   |
    |#####|#####|   |      the right column has only the pit
"""

import math
from bisect import bisect_right
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from falldamage.errors import InputError
from falldamage.levels import trapezoids
from falldamage.levels.arrays import Mask
from falldamage.levels.graph import NO_PART
from falldamage.levels.level import Floats
from falldamage.levels.progress import Progress
from falldamage.levels.terrain.side.pieces import RolePieces
from falldamage.levels.terrain.terrain import SLOPE_TOLERANCE, STEEPEST_LANDING
from falldamage.levels.trapezoids import HIGH_LEFT, LEFT, LOW_LEFT, RIGHT, Indices
from falldamage.model.components import CharacterMotor
from falldamage.model.levels import Role

TOUCH = 0.001
"""Metres within which two things touch."""
MAX_EXTENT = 100_000
MAX_HEIGHT = 20_000
_WIDEST_COLUMN = 1.0  # metres, so that a walk can be measured
_MAX_SPANS = 4_000_000
_SLOPE_STRIP = 0.25  # metres between the extra cuts along a slope
_PIT_DEPTH = 3  # metres under the level at which a bottomless fall ends
_KEYS_PER_METRE = 10_000
_HEIGHT_BITS = 38  # room for every height within ten times MAX_EXTENT


class Floor(NamedTuple):
    """Where feet can rest in one column. The lowest of every column is the pit under the level, whose role is None."""

    left: float
    right: float
    """`left` and `right` are its heights at the two sides of the column."""
    slope: float
    ceiling: float
    """The highest that the feet can rise from here."""
    role: Role | None
    part: int

    def end(self, direction: int) -> float:
        return self.right if direction > 0 else self.left


class Volume(NamedTuple):
    """The heights at which the feet are in water or in a kill volume."""

    bottom: float
    top: float
    role: Role


class _ColumnSpans(NamedTuple):
    """One row for each trapezoid in each column that it covers. `left` and `right` are the heights of its top."""

    column: Indices
    bottom: Floats
    left: Floats
    right: Floats
    piece: Indices
    """Which trapezoid it is. Of those that lie flush, the last is the one that is landed on."""


def too_large() -> InputError:
    return InputError("At this scale the level is too large to survey. Check the scale: it is pixels in one metre.")


def _sort_keys(column: Indices, height: Floats) -> NDArray[np.int64]:
    """One number that sorts by column (its high bits) and then by height (its low bits). A running maximum of these
    starts afresh in each column, so all columns are merged in one pass.
    """
    keys: NDArray[np.int64] = (column.astype(np.int64) << _HEIGHT_BITS) + np.round(height * _KEYS_PER_METRE).astype(
        np.int64
    )
    return keys


def _merged(spans: _ColumnSpans) -> _ColumnSpans:
    """Spans of one column that overlap become one. The result is sorted by column and height."""
    if not len(spans.column):
        return spans
    order = np.argsort(_sort_keys(spans.column, spans.bottom), kind="stable")
    column, bottom, left, right, piece = _ColumnSpans._make(values[order] for values in spans)
    top = np.maximum(left, right)
    reached = np.maximum.accumulate(_sort_keys(column, top))
    firsts = np.flatnonzero(np.r_[True, _sort_keys(column, bottom)[1:] > reached[:-1] + 1])
    highest = np.repeat(np.maximum.reduceat(top, firsts), np.diff(np.r_[firsts, len(top)]))
    on_top = np.maximum.reduceat(np.where(top >= highest - TOUCH, piece, -1), firsts)
    tops = (np.maximum.reduceat(side, firsts) for side in (left, right))
    return _ColumnSpans(column[firsts], bottom[firsts], next(tops), next(tops), on_top)


class Columns:
    """Column `i` lies between `cuts[i]` and `cuts[i + 1]`, and has `floors[i]` (lowest first), `volumes[i]` and
    `rooms[i]`.
    """

    def __init__(
        self,
        by_role: RolePieces,
        has_modifier: Mask,
        rooms: Floats,
        markers: Floats,
        motor: CharacterMotor,
        progress: Progress,
    ) -> None:
        """All in metres with y up. Rooms are left, right, bottom, top. `markers` holds the x of each side of a marker,
        and `has_modifier` one element for each part.
        """
        pieces = by_role.shapes
        self.floor_slope = math.tan(math.radians(min(motor.slope_limit + SLOPE_TOLERANCE, 89)))
        """The steepest floor, as a rise for each metre."""
        self.wall_slope = max(math.tan(math.radians(STEEPEST_LANDING)), self.floor_slope)
        self.radius = max(motor.radius, 5 * TOUCH)
        self.height = max(motor.height - TOUCH, TOUCH)  # a corridor exactly as high as the body lets it through
        everything = np.concatenate(list(pieces.values()))
        low, high = trapezoids.extent(everything)
        if max(*(high - low), self.radius, self.height) > MAX_EXTENT or np.abs([low, high]).max() > 10 * MAX_EXTENT:
            raise too_large()
        if high[1] - low[1] + self.height > MAX_HEIGHT:
            raise too_large()
        self.pit = float(low[1] - self.height - _PIT_DEPTH)
        self._cuts = self._cut_positions(pieces, everything, rooms, np.clip(markers, low[0] - 1000, high[0] + 1000))
        self._middles = (self._cuts[1:] + self._cuts[:-1]) / 2
        self._spans_left = _MAX_SPANS
        self.cuts: list[float] = self._cuts.tolist()
        self.floors = self._floors(by_role, has_modifier, progress)
        self.volumes: list[list[Volume]] = [[] for _ in self._middles]
        # Water is entered by the middle of the body, and a kill volume by any part of it.
        for role in (Role.KILL, Role.WATER):
            radius, height = (0, 0) if role is Role.WATER else (self.radius, self.height)
            spans = _merged(self._widened(pieces[role], radius, height))
            tops = np.maximum(spans.left, spans.right)
            for column, bottom, top in zip(spans.column.tolist(), spans.bottom.tolist(), tops.tolist(), strict=True):
                self.volumes[column].append(Volume(bottom, top, role))
        self.rooms: list[list[tuple[float, float]]] = [
            [] if len(rooms) else [(-math.inf, math.inf)] for _ in self._middles
        ]
        for room, column in zip(*self._covered(rooms[:, 0], rooms[:, 1]), strict=True):
            self.rooms[column].append((float(rooms[room, 2]), float(rooms[room, 3])))

    def _cut_positions(self, pieces: dict[Role, Floats], everything: Floats, rooms: Floats, markers: Floats) -> Floats:
        """The x of every cut, in order: a radius to each side of every corner, and the sides of water and rooms."""
        slopes = everything[(everything[:, 2::2] != everything[:, 3::2]).any(axis=1)]
        first, beyond = np.ceil(slopes[:, :2].T / _SLOPE_STRIP).astype(np.int64)
        if np.sum(beyond - first) > _MAX_SPANS / 4:
            raise too_large()
        corners = np.unique(
            np.r_[everything[:, :2].ravel(), markers, trapezoids.spread(first, beyond)[1] * _SLOPE_STRIP]
        )
        beside = [corners[0] - 3 * MAX_EXTENT, corners[-1] + 3 * MAX_EXTENT]
        cuts = np.r_[corners - self.radius, corners + self.radius, pieces[Role.WATER][:, :2].ravel(), beside]
        found: Floats = np.unique(np.r_[cuts, rooms[:, :2].ravel()].round(6))
        # Wide columns are divided evenly, but for the two that lie beside the level.
        widths = np.diff(found[1:-1])
        shares = np.ceil(widths / _WIDEST_COLUMN - TOUCH).astype(np.intp)
        wide, nth = trapezoids.spread(np.ones_like(shares), shares)
        found = np.sort(np.r_[found, found[1:-1][wide] + widths[wide] * nth / shares[wide]])
        return found[np.r_[True, np.diff(found) > TOUCH / 10]]

    def _covered(self, left: Floats, right: Floats) -> tuple[Indices, Indices]:
        """The columns between each `left` and `right`, end to end: the index of the stretch, and the column."""
        first, beyond = np.searchsorted(self._middles, left), np.searchsorted(self._middles, right)
        self._spans_left -= int(np.sum(beyond - first))
        if self._spans_left < 0:
            raise too_large()
        return trapezoids.spread(first, beyond)

    def _widened(self, pieces: Floats, radius: float, height: float) -> _ColumnSpans:
        """Trapezoids as spans, widened by `radius` and extended down by `height`."""
        index, column = self._covered(pieces[:, LEFT] - radius, pieces[:, RIGHT] + radius)
        start, width = pieces[index, LEFT], np.maximum(pieces[index, RIGHT] - pieces[index, LEFT], 1e-9)

        def under_body(edge: int, cut: Indices) -> list[Floats]:
            """An edge's height at each side of a body whose middle is at the cut."""
            first, rise = pieces[index, edge], pieces[index, edge + 1] - pieces[index, edge]
            return [
                first + rise * np.clip((self._cuts[cut] + side - start) / width, 0, 1) for side in (-radius, radius)
            ]

        bottom = np.min(under_body(LOW_LEFT, column) + under_body(LOW_LEFT, column + 1), axis=0) - height
        left, right = (np.maximum(*under_body(HIGH_LEFT, cut)) for cut in (column, column + 1))
        return _ColumnSpans(column, bottom, left, right, index)

    def _floors(self, by_role: RolePieces, has_modifier: Mask, progress: Progress) -> list[list[Floor]]:
        """The top of each solid span is a floor, and its bottom is the ceiling of the floor below."""
        (shapes, parts), widths = by_role, np.diff(self._cuts)
        # A mat that lies flush in the ground still cushions it, so what softens a landing comes last.
        order = np.argsort(has_modifier[parts[Role.SOLID]], kind="stable")
        solids = np.r_[shapes[Role.SOLID][order], shapes[Role.NO_FALL_DAMAGE]]
        part_of = np.r_[parts[Role.SOLID][order], parts[Role.NO_FALL_DAMAGE]].tolist()
        blocks = _merged(self._widened(solids, self.radius, self.height))
        floors = [[Floor(self.pit, self.pit, 0, math.inf, None, NO_PART)] for _ in widths]
        slopes = (blocks.right - blocks.left) / widths[blocks.column]
        for column, bottom, left, right, piece, slope in zip(
            *(each.tolist() for each in (*blocks, slopes)), strict=True
        ):
            below = floors[column][-1]
            if below.role is None:
                progress(column / len(floors))
            floors[column][-1] = Floor(below.left, below.right, below.slope, bottom, below.role, below.part)
            role = Role.SOLID if piece < len(order) else Role.NO_FALL_DAMAGE
            floors[column].append(Floor(left, right, slope, math.inf, role, part_of[piece]))
        # A one-way platform is a floor within a gap, and shares the ceiling of the floor below it.
        platforms = self._widened(shapes[Role.ONE_WAY], self.radius, 0)
        platforms = platforms._replace(piece=parts[Role.ONE_WAY][platforms.piece])
        for column, _, left, right, part in zip(*(each.tolist() for each in platforms), strict=True):
            stack, middle = floors[column], (left + right) / 2
            above = bisect_right(stack, middle + TOUCH, key=lambda floor: (floor.left + floor.right) / 2)
            below = stack[above - 1]
            if (below.left + below.right) / 2 + TOUCH < middle <= below.ceiling:
                slope = (right - left) / float(widths[column])
                stack.insert(above, Floor(left, right, slope, below.ceiling, Role.ONE_WAY, part))
        return floors

    def column_at(self, x: float) -> int:
        return min(max(bisect_right(self.cuts, x) - 1, 0), len(self.floors) - 1)

    def height_of(self, floor: Floor, column: int, x: float) -> float:
        return floor.left + floor.slope * (x - self.cuts[column])

    def under(self, column: int, x: float, y: float) -> Floor:
        """The highest floor at or below a point. The point is inside a wall if it is above that floor's ceiling."""
        stack, across = self.floors[column], x - self.cuts[column]
        return stack[max(bisect_right(stack, y + TOUCH, key=lambda floor: floor.left + floor.slope * across) - 1, 0)]

    def in_room(self, column: int, y: float) -> bool:
        return any(bottom - TOUCH <= y <= top + TOUCH for bottom, top in self.rooms[column])

    def volume_between(self, column: int, low: float, high: float, resting: bool = False) -> Volume | None:
        """The first water or kill volume that feet meet on their way down from `high` to `low`.

        Feet that come to be `resting` at `low` also meet a kill volume that lies flush with the floor.
        """
        met = [
            volume
            for volume in self.volumes[column]
            if volume.bottom <= high + TOUCH
            and volume.top > low + (-TOUCH if resting and volume.role is Role.KILL else TOUCH)
        ]
        return max(met, key=lambda volume: min(volume.top, high), default=None)

    def standing_in(self, column: int, y: float) -> Role | None:
        """A kill volume drawn over a pit may stick out a little, and the edge of the pit is still a ledge."""
        volume = self.volume_between(column, y, y)
        grazed = volume and volume.role is Role.KILL and volume.top < y + self.height / 4
        return volume.role if volume and not grazed else None
