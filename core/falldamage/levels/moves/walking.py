"""A walk from patch to patch zigzags. Here it is pulled taut along the floor, to be measured and drawn."""

import math
from itertools import pairwise

import numpy as np

from falldamage.levels.arrays import Ints, Mask
from falldamage.levels.level import Floats
from falldamage.levels.placing import in_space
from falldamage.levels.terrain.heightfield import NO_SPAN, TOUCH_TICKS
from falldamage.levels.terrain.terrain import Terrain

_PULLS = 3
"""Each pull begins at the other end, and brings the bends nearer to the corners."""


class Walker:
    def __init__(self, terrain: Terrain, gates: Ints) -> None:
        """`gates` has a number for each span, which is 0 where a body on it is in none."""
        self._gates = gates if gates.any() else None
        self._terrain, self._grid, self._solid = terrain, terrain.grid, terrain.solid
        self._is_wide = terrain.grid.is_wide(terrain.solid.column)
        self._axes = [terrain.grid.xs.tolist(), terrain.grid.ys.tolist()]
        self._outlines = [outline.tolist() for outline in terrain.grid.outlines]

    def straighten(self, points: Floats) -> Floats:
        """`points` lie on the floor, in order. The result has the same ends, and follows the floor's height."""
        grid, solid, (x, y, z) = self._grid, self._solid, in_space(points).T
        spans = solid.around(grid.column_at(x, y), grid.ticks(z) + TOUCH_TICKS)[0]
        path, bends = spans[spans != NO_SPAN].tolist(), set[int]()
        if len(path) < 2:
            return points
        for turn in range(1 if grid.is_side_view else _PULLS):
            path, bends = self._pull(path[::-1] if turn else path)
            if not turn and len(bends) == 1:  # it is straight already
                break
        # Keep only the points at which the walk turns, or its slope changes.
        heights = solid.top[path]
        kept = np.isin(path, list(bends))
        kept[1:-1] |= np.abs(np.diff(heights, 2)) > TOUCH_TICKS
        inner = np.array(path)[1:-1][kept[1:-1]]
        line = np.stack([*grid.place(solid.column[inner]), grid.metres(solid.top[inner])], axis=1)
        if not grid.is_side_view:
            line = _on_straight_lines(line, np.isin(inner, list(bends)), points[0], points[-1])
            line[:, 2] = grid.metres(solid.top_at(inner, grid.column_at(line[:, 0], line[:, 1])))
        return np.concatenate([points[:1], grid.own_axes(line), points[-1:]])

    def _pull(self, path: list[int]) -> tuple[list[int], set[int]]:
        """Go straight to the furthest span of the path that is in line, and on from there. Returns every span on the
        way, and those at which it bends.
        """
        walked, bends, at = [path[0]], set(), 0
        # Any other gate than those which the walk goes through may be shut.
        gates = self._gates
        passed = set() if gates is None else {0, *gates[path].tolist()}

        def line_to(index: int) -> list[int] | None:
            line = self._line(path[at], path[index])
            return line if line is None or gates is None or passed.issuperset(gates[line].tolist()) else None

        if (straight := line_to(len(path) - 1)) is not None:
            return [path[0], *straight], {path[-1]}
        while at < len(path) - 1:
            # Try twice as far each time, and after the first failure half as far.
            best, line, stride, growing = at + 1, [path[at + 1]], 1, True
            reached = at
            while stride and reached < len(path) - 1:
                tried = min(reached + stride, len(path) - 1)
                if (found := line_to(tried)) is not None:
                    best, reached, line = tried, tried, found
                else:
                    growing = False
                stride = stride * 2 if growing else stride // 2
            walked += line
            bends.add(path[best])
            at = best
        return walked, bends

    def _line(self, start: int, end: int) -> list[int] | None:
        """The spans after `start` on the straight line to `end`, or None if the floor does not lead there."""
        (xs, ys), (x_sides, y_sides) = self._axes, self._outlines
        row, across = divmod(self._solid.column.item(start), len(xs))
        last_row, last_across = divmod(self._solid.column.item(end), len(xs))
        x, y, east, north = xs[across], ys[row], last_across > across, last_row > row
        width, depth = xs[last_across] - x, ys[last_row] - y
        # An array's `data` gives plain numbers as a list would, and more quickly than its `item`.
        span, spans, is_wide, neighbours = start, [], self._is_wide.data, self._terrain.neighbours
        sideways, onward = neighbours[0 if east else 2].data, neighbours[1 if north else 3].data
        square = self._square(span) if is_wide[span] else None
        to_side = (x_sides[across + east] - x) / width if across != last_across else math.inf
        to_end = (y_sides[row + north] - y) / depth if row != last_row else math.inf
        while span != NO_SPAN and (across != last_across or row != last_row):
            # The line crosses whichever side of the column it comes to first.
            if to_side < to_end:
                beyond, across = sideways, across + (1 if east else -1)
                to_side = (x_sides[across + east] - x) / width if across != last_across else math.inf
            else:
                beyond, row = onward, row + (1 if north else -1)
                to_end = (y_sides[row + north] - y) / depth if row != last_row else math.inf
            if square is None:
                span = beyond[span]
            elif row in square[0] and across in square[1]:
                continue
            else:
                span = self._terrain.across_open_ground(np.array([span]), np.array([row * len(xs) + across])).item()
            square = self._square(span) if is_wide[span] else None
            spans.append(span)
        is_low = self._terrain.is_low
        ducks_for_nothing = self._terrain.upright and not (is_low[start] or is_low[end]) and is_low[spans].any()
        return spans if span == end and not ducks_for_nothing else None

    def _square(self, span: int) -> tuple[range, range]:
        """The rows that a span of a wide column covers, and the places in them."""
        south, west, side = (each.item() for each in self._grid.squares(self._solid.column[[span]]))
        return range(south, south + side), range(west, west + side)


def _on_straight_lines(points: Floats, is_bend: Mask, start: Floats, end: Floats) -> Floats:
    """The columns along a slanting line form a staircase, so the points between two bends are moved on to the line."""
    line = np.concatenate([[start], points, [end]])
    for first, last in pairwise([0, *(np.flatnonzero(is_bend) + 1).tolist(), len(line) - 1]):
        origin, along = line[first, :2], line[last, :2] - line[first, :2]
        share = np.clip((line[first + 1 : last, :2] - origin) @ along / max(along @ along, 1e-12), 0, 1)
        line[first + 1 : last, :2] = origin + np.maximum.accumulate(share)[:, None] * along
    return line[1:-1]
