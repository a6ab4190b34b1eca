"""Where the feet of a box-shaped body can be.

Every solid is widened by the body's radius and lowered by its height, which shrinks the body to a point: cracks close
and low tunnels fill. The level is then cut into columns at every corner, so that in each a floor is a straight line.
"""

import math
from bisect import bisect_right
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from falldamage.errors import InputError
from falldamage.levels.level import Floats
from falldamage.levels.progress import Progress
from falldamage.levels.side import shapes
from falldamage.levels.side.shapes import HIGH_LEFT, LEFT, LOW_LEFT, RIGHT, Indices
from falldamage.model.components import CharacterMotor
from falldamage.model.levels import Role

TOUCH = 0.001
"""Metres within which two things touch."""
WALKABLE = math.tan(math.radians(50))
"""Slopes of 45 degrees are drawn by hand, so there is some slack."""
SHEER = math.tan(math.radians(75))
"""A face this steep is a wall, and never a landing."""
MAX_EXTENT = 100_000
_MAX_CELLS = 4_000_000
_SLOPE_STRIP = 0.25
_PIT_DEPTH = 3


class Floor(NamedTuple):
    """Where feet can rest in one column. The lowest of every column is the pit under the level, whose role is None."""

    left: float
    right: float
    slope: float
    ceiling: float
    """The highest that the feet can rise from here."""
    role: Role | None

    def end(self, direction: int) -> float:
        return self.right if direction > 0 else self.left


class Volume(NamedTuple):
    """The heights at which the feet are in water, in a kill volume, or (as IGNORE) on a ladder."""

    bottom: float
    top: float
    role: Role


class _Cells(NamedTuple):
    """Pieces of shapes, one a column. `left` and `right` are the heights of the top."""

    column: Indices
    bottom: Floats
    left: Floats
    right: Floats
    soft: NDArray[np.bool_]


def too_large() -> InputError:
    return InputError("At this scale the level is too large to survey. Check the scale: it is pixels in one metre.")


def _keys(column: Indices, height: Floats) -> NDArray[np.int64]:
    """One number that sorts by column and then by height."""
    keys: NDArray[np.int64] = (column.astype(np.int64) << 38) + np.round(height * 1e4).astype(np.int64)
    return keys


def _united(cells: _Cells) -> _Cells:
    """Cells of one column that overlap become one. The result is sorted by column and height."""
    if not len(cells.column):
        return cells
    order = np.argsort(_keys(cells.column, cells.bottom), kind="stable")
    column, bottom, left, right, soft = _Cells._make(values[order] for values in cells)
    top = np.maximum(left, right)
    reached = np.maximum.accumulate(_keys(column, top))
    firsts = np.flatnonzero(np.r_[True, _keys(column, bottom)[1:] > reached[:-1] + 1])
    # A mat that lies flush in the ground still cushions it.
    is_soft = np.maximum.reduceat(np.where(soft, top, -np.inf), firsts) >= np.maximum.reduceat(top, firsts) - TOUCH
    tops = (np.maximum.reduceat(side, firsts) for side in (left, right))
    return _Cells(column[firsts], bottom[firsts], next(tops), next(tops), is_soft)


class Columns:
    def __init__(self, pieces: dict[Role, Floats], rooms: Floats, motor: CharacterMotor, progress: Progress) -> None:
        """All in metres with y up. The pieces under IGNORE are ladders; rooms are left, right, bottom, top."""
        self.radius = max(motor.radius, 5 * TOUCH)
        self.height = max(motor.height - TOUCH, TOUCH)  # a corridor exactly as high as the body lets it through
        everything = np.concatenate(list(pieces.values()))
        low, high = shapes.extent(everything)
        if max(*(high - low), self.radius, self.height) > MAX_EXTENT or np.abs([low, high]).max() > 10 * MAX_EXTENT:
            raise too_large()
        self.pit = float(low[1] - self.height - _PIT_DEPTH)
        self._cuts = self._cut(pieces, everything, rooms)
        self._middles = (self._cuts[1:] + self._cuts[:-1]) / 2
        self._room_left = _MAX_CELLS
        self.cuts: list[float] = self._cuts.tolist()
        self.floors = self._floors(pieces, progress)
        self.volumes: list[list[Volume]] = [[] for _ in self._middles]
        # Water is entered by the middle of the body, and the others by any part of it.
        for role in (Role.KILL, Role.WATER, Role.IGNORE):
            radius, height = (0, 0) if role is Role.WATER else (self.radius, self.height)
            cells = _united(self._swept(pieces[role], radius, height))
            tops = np.maximum(cells.left, cells.right)
            for column, bottom, top in zip(cells.column.tolist(), cells.bottom.tolist(), tops.tolist(), strict=True):
                self.volumes[column].append(Volume(bottom, top, role))
        self.rooms: list[list[tuple[float, float]]] = [
            [] if len(rooms) else [(-math.inf, math.inf)] for _ in self._middles
        ]
        for room, column in zip(*self._covered(rooms[:, 0], rooms[:, 1]), strict=True):
            self.rooms[column].append((float(rooms[room, 2]), float(rooms[room, 3])))

    def _cut(self, pieces: dict[Role, Floats], everything: Floats, rooms: Floats) -> Floats:
        slopes = everything[(everything[:, 2::2] != everything[:, 3::2]).any(axis=1)]
        first, beyond = np.ceil(slopes[:, :2].T / _SLOPE_STRIP).astype(np.int64)
        if np.sum(beyond - first) > _MAX_CELLS / 4:
            raise too_large()
        corners = np.unique(np.r_[everything[:, :2].ravel(), shapes.spread(first, beyond)[1] * _SLOPE_STRIP])
        beside = [corners[0] - 3 * MAX_EXTENT, corners[-1] + 3 * MAX_EXTENT]
        cuts = np.r_[corners - self.radius, corners + self.radius, pieces[Role.WATER][:, :2].ravel(), beside]
        found: Floats = np.unique(np.r_[cuts, rooms[:, :2].ravel()].round(6))
        return found[np.r_[True, np.diff(found) > TOUCH / 10]]

    def _covered(self, left: Floats, right: Floats) -> tuple[Indices, Indices]:
        first, beyond = np.searchsorted(self._middles, left), np.searchsorted(self._middles, right)
        self._room_left -= int(np.sum(beyond - first))
        if self._room_left < 0:
            raise too_large()
        return shapes.spread(first, beyond)

    def _swept(self, pieces: Floats, radius: float, height: float, soft_from: float = math.inf) -> _Cells:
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
        return _Cells(column, bottom, left, right, index >= soft_from)

    def _floors(self, pieces: dict[Role, Floats], progress: Progress) -> list[list[Floor]]:
        solid, widths = pieces[Role.SOLID], np.diff(self._cuts)
        blocks = _united(self._swept(np.r_[solid, pieces[Role.NO_FALL_DAMAGE]], self.radius, self.height, len(solid)))
        floors = [[Floor(self.pit, self.pit, 0, math.inf, None)] for _ in widths]
        slopes = (blocks.right - blocks.left) / widths[blocks.column]
        for column, bottom, left, right, soft, slope in zip(
            *(each.tolist() for each in (*blocks, slopes)), strict=True
        ):
            below = floors[column][-1]
            if below.role is None:
                progress(column / len(floors))
            floors[column][-1] = Floor(below.left, below.right, below.slope, bottom, below.role)
            floors[column].append(Floor(left, right, slope, math.inf, Role.NO_FALL_DAMAGE if soft else Role.SOLID))
        ledges = self._swept(pieces[Role.ONE_WAY], self.radius, 0)
        for column, left, right in zip(
            ledges.column.tolist(), ledges.left.tolist(), ledges.right.tolist(), strict=True
        ):
            stack, middle = floors[column], (left + right) / 2
            above = bisect_right(stack, middle + TOUCH, key=lambda floor: (floor.left + floor.right) / 2)
            below = stack[above - 1]
            if (below.left + below.right) / 2 + TOUCH < middle <= below.ceiling:
                stack.insert(
                    above, Floor(left, right, (right - left) / float(widths[column]), below.ceiling, Role.ONE_WAY)
                )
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
            if volume.role is not Role.IGNORE
            and volume.bottom <= high + TOUCH
            and volume.top > low + (-TOUCH if resting and volume.role is Role.KILL else TOUCH)
        ]
        return max(met, key=lambda volume: min(volume.top, high), default=None)

    def standing_in(self, column: int, y: float) -> Role | None:
        """A kill volume drawn over a pit may stick out a little, and the edge of the pit is still a ledge."""
        volume = self.volume_between(column, y, y)
        grazed = volume and volume.role is Role.KILL and volume.top < y + self.height / 4
        return volume.role if volume and not grazed else None
