"""A side view's trapezoids as spans, for a box-shaped body.

The level is cut into columns a radius to each side of every corner, so that in each column a floor is a straight line.

    |     |_____|   |
    |     |#####|   |      the middle column has two floors, and the lower one has a ceiling
    |_____|_____|   |
    |#####|#####|   |      the right column has only the pit
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from falldamage.errors import InputError
from falldamage.levels import trapezoids
from falldamage.levels.arrays import Ints, Mask, changes, pick, stacked
from falldamage.levels.graph import NO_PART
from falldamage.levels.level import Floats
from falldamage.levels.terrain.side.pieces import RolePieces
from falldamage.levels.trapezoids import HIGH_LEFT, LEFT, LOW_LEFT, RIGHT
from falldamage.model.components import CharacterMotor
from falldamage.model.levels import Role

TOUCH_METRES = 0.001
"""Two things that are this close touch."""
MAX_EXTENT = 100_000
MAX_HEIGHT = 20_000
_ENDLESS = 20.0 * MAX_EXTENT
_WIDEST_COLUMN = 1.0  # metres, so that a walk can be measured
_MAX_SPANS = 4_000_000
_SLOPE_STRIP = 0.25  # metres between the extra cuts along a slope
_KEYS_PER_METRE = 10_000
_HEIGHT_BITS = 38  # room for every height within ten times MAX_EXTENT


class Spans(NamedTuple):
    """One row for each trapezoid in each column that it covers. `left` and `right` are the heights of its top."""

    column: Ints
    bottom: Floats
    left: Floats
    right: Floats
    rise: Floats
    """How much the faces at its top rise or sink across the column. In a V that is more than its two ends differ."""
    piece: Ints
    """Which trapezoid it is. Of those that lie flush, the last is the one that is landed on."""

    @property
    def middle(self) -> Floats:
        return (self.left + self.right) / 2


def too_large() -> InputError:
    return InputError("At this scale the level is too large to survey. Check the scale: it is pixels in one metre.")


def _sort_keys(column: Ints, height: Floats) -> NDArray[np.int64]:
    """One number that sorts by column (its high bits) and then by height (its low bits). A running maximum of these
    starts afresh in each column, so all columns are merged in one pass.
    """
    keys: NDArray[np.int64] = (column.astype(np.int64) << _HEIGHT_BITS) + np.round(height * _KEYS_PER_METRE).astype(
        np.int64
    )
    return keys


def _merged(spans: Spans) -> Spans:
    """Spans of one column that overlap become one. The result is sorted by column and height."""
    if not len(spans.column):
        return spans
    order = np.argsort(_sort_keys(spans.column, spans.bottom), kind="stable")
    column, bottom, left, right, rise, piece = pick(spans, order)
    top = np.maximum(left, right)
    reached = np.maximum.accumulate(_sort_keys(column, top))
    firsts = np.flatnonzero(np.r_[True, _sort_keys(column, bottom)[1:] > reached[:-1] + 1])
    span = np.repeat(np.arange(len(firsts)), np.diff(np.r_[firsts, len(top)]))
    top_left, top_right = np.maximum.reduceat(left, firsts), np.maximum.reduceat(right, firsts)
    is_on_top = top >= np.maximum(top_left, top_right)[span] - TOUCH_METRES
    is_seen = (left >= top_left[span]) | (right >= top_right[span])
    gentlest = np.maximum(np.minimum.reduceat(np.where(is_seen, rise, np.inf), firsts), np.abs(top_right - top_left))
    on_top = np.maximum.reduceat(np.where(is_on_top, piece, -1), firsts)
    return Spans(column[firsts], bottom[firsts], top_left, top_right, gentlest, on_top)


class Columns:
    """Column `i` lies between `cuts[i]` and `cuts[i + 1]`."""

    def __init__(self, by_role: RolePieces, rooms: Floats, markers: Floats, motor: CharacterMotor) -> None:
        """All in metres with y up. Rooms are left, right, bottom, top. `markers` holds the x of each side of a
        marker.
        """
        self._pieces, self._rooms, pieces = by_role, rooms, by_role.shapes
        self.radius = max(motor.radius, 5 * TOUCH_METRES)
        # A corridor that is exactly as high as the body lets it through.
        self.height = max(motor.height - TOUCH_METRES, TOUCH_METRES)
        everything = np.concatenate(list(pieces.values()))
        low, high = trapezoids.extent(everything)
        if max(*(high - low), self.radius, self.height) > MAX_EXTENT or np.abs([low, high]).max() > 10 * MAX_EXTENT:
            raise too_large()
        if high[1] - low[1] + self.height > MAX_HEIGHT:
            raise too_large()
        self.lowest = float(low[1])
        self.cuts = self._cut_positions(pieces, everything, rooms, np.clip(markers, low[0] - 1000, high[0] + 1000))
        self._middles = (self.cuts[1:] + self.cuts[:-1]) / 2
        self._spans_left = _MAX_SPANS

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
        room_walls = (rooms[:, :2] + (-TOUCH_METRES, TOUCH_METRES)).ravel()
        found: Floats = np.unique(np.r_[cuts, rooms[:, :2].ravel(), room_walls].round(6))
        # Wide columns are divided evenly, but for the two that lie beside the level.
        widths = np.diff(found[1:-1])
        shares = np.ceil(widths / _WIDEST_COLUMN - TOUCH_METRES).astype(np.intp)
        wide, nth = trapezoids.spread(np.ones_like(shares), shares)
        found = np.sort(np.r_[found, found[1:-1][wide] + widths[wide] * nth / shares[wide]])
        return found[np.r_[True, np.diff(found) > TOUCH_METRES / 10]]

    def _covered(self, left: Floats, right: Floats) -> tuple[Ints, Ints]:
        """The columns between each `left` and `right`, end to end: the index of the stretch, and the column."""
        first, beyond = np.searchsorted(self._middles, left), np.searchsorted(self._middles, right)
        self._spans_left -= int(np.sum(beyond - first))
        if self._spans_left < 0:
            raise too_large()
        return trapezoids.spread(first, beyond)

    def _widened(self, pieces: Floats, radius: float, height: float) -> Spans:
        """Trapezoids as spans, widened by `radius` and extended down by `height`."""
        index, column = self._covered(pieces[:, LEFT] - radius, pieces[:, RIGHT] + radius)
        start, width = pieces[index, LEFT], np.maximum(pieces[index, RIGHT] - pieces[index, LEFT], 1e-9)

        def under_body(edge: int, cut: Ints) -> list[Floats]:
            """An edge's height at each side of a body whose middle is at the cut."""
            first, rise = pieces[index, edge], pieces[index, edge + 1] - pieces[index, edge]
            return [first + rise * np.clip((self.cuts[cut] + side - start) / width, 0, 1) for side in (-radius, radius)]

        bottom = np.min(under_body(LOW_LEFT, column) + under_body(LOW_LEFT, column + 1), axis=0) - height
        left, right = (np.maximum(*under_body(HIGH_LEFT, cut)) for cut in (column, column + 1))
        return Spans(column, bottom, left, right, np.abs(right - left), index)

    def volumes(self, role: Role) -> Spans:
        """Water is entered by the middle of the body, and a kill volume by any part of it."""
        radius, height = (0, 0) if role is Role.WATER else (self.radius, self.height)
        return _merged(self._widened(self._pieces.shapes[role], radius, height))

    def solids(self, has_modifier: Mask) -> tuple[Spans, Mask]:
        """In order, and with their part in place of their piece. Also returns which are one-way platforms.
        `has_modifier` has one element for each part.
        """
        shapes, parts = self._pieces
        # A mat that lies flush in the ground still cushions it, so what softens a landing comes last.
        order = np.argsort(has_modifier[parts[Role.SOLID]], kind="stable")
        solids = np.r_[shapes[Role.SOLID][order], shapes[Role.NO_FALL_DAMAGE]]
        part_of = np.r_[parts[Role.SOLID][order], parts[Role.NO_FALL_DAMAGE], NO_PART]
        blocks = _merged(stacked([self._widened(solids, self.radius, self.height), self._room_walls()]))
        platforms = _in_gaps(self._widened(shapes[Role.ONE_WAY], self.radius, 0), blocks)
        both = stacked(
            [
                blocks._replace(piece=part_of[blocks.piece]),
                platforms._replace(piece=parts[Role.ONE_WAY][platforms.piece]),
            ]
        )
        order = np.argsort(_sort_keys(both.column, both.middle), kind="stable")
        return pick(both, order), order >= len(blocks.column)

    def in_room(self, column: Ints, height: Floats) -> Mask:
        """A level with no rooms is all one."""
        (left, right, bottom, top), x = self._rooms.T[:, :, None], self._middles[column]
        inside = (left < x) & (x < right) & (bottom - TOUCH_METRES <= height) & (height <= top + TOUCH_METRES)
        found: Mask = inside.any(axis=0) | (not len(self._rooms))
        return found

    def _room_walls(self) -> Spans:
        """A column with no room is all wall. Any other has a thin one beside each room, but where a room adjoins."""
        rooms, rows = np.clip(self._rooms, -_ENDLESS, _ENDLESS), []
        room, covered = self._covered(rooms[:, 0], rooms[:, 1])
        if len(rooms):
            rows += [(column, -_ENDLESS, _ENDLESS) for column in np.setdiff1d(np.arange(len(self._middles)), covered)]
        for left, right, bottom, top in rooms.tolist():
            for column in (np.searchsorted(self._middles, left) - 1, np.searchsorted(self._middles, right)):
                begin = bottom
                for low, high in [*sorted(rooms[room[covered == column], 2:].tolist()), (top, top)]:
                    if min(low, top) > begin + TOUCH_METRES:
                        rows.append((column, begin, min(low, top)))
                    begin = max(begin, high)
        columns, bottoms, tops = np.reshape(rows, (-1, 3)).T
        return Spans(
            columns.astype(np.intp), bottoms, tops, tops, np.full(len(rows), np.inf), np.full(len(rows), NO_PART)
        )


def _in_gaps(platforms: Spans, blocks: Spans) -> Spans:
    """The one-way platforms that are neither in a block nor flush with another floor."""
    platforms = pick(platforms, np.argsort(_sort_keys(platforms.column, platforms.middle), kind="stable"))
    column, height = platforms.column, platforms.middle
    above = np.searchsorted(_sort_keys(blocks.column, blocks.middle), _sort_keys(column, height - TOUCH_METRES))
    is_buried = (np.append(blocks.column, -1)[above] == column) & (np.append(blocks.bottom, 0)[above] < height)
    return pick(platforms, ~is_buried & (changes(column) | (np.diff(height, prepend=0) > TOUCH_METRES)))
