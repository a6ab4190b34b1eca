"""Every 2D shape as trapezoids with upright sides, so that one piece of code can fill, widen or draw them all.

A trapezoid is a row of six numbers. A line is one whose low and high edge coincide.

                  ___--- HIGH_RIGHT
    HIGH_LEFT ---       |
             |          |
     LOW_LEFT ---------- LOW_RIGHT
            LEFT      RIGHT
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from falldamage.levels.arrays import expand
from falldamage.levels.level import Floats
from falldamage.levels.limits import PastLimitError

LEFT, RIGHT, LOW_LEFT, LOW_RIGHT, HIGH_LEFT, HIGH_RIGHT = range(6)
MAX_PIECES = 2_000_000
NOTHING: Floats = np.zeros((0, 6))
Indices = NDArray[np.intp]


def check_pieces(count: float) -> None:
    if count > MAX_PIECES:
        raise PastLimitError(f"The level has more than the limit of {MAX_PIECES // 10**6} million tiles and shapes.")


def spread(first: NDArray[Any], beyond: NDArray[Any]) -> tuple[Indices, Indices]:
    """Every whole number of every range from `first` up to `beyond`: which range it is in, and the number."""
    return expand(first, np.maximum(beyond - first, 0))


def boxes(x: ArrayLike, y: ArrayLike, width: float, height: float) -> Floats:
    left, low = np.atleast_1d(x, y)
    return np.column_stack([left, left + width, low, low, low + height, low + height]).astype(np.float64)


def corners(width: float, height: float) -> Floats:
    return np.array([[0, 0], [width, 0], [width, height], [0, height]], dtype=np.float64)


def rounded(width: float, height: float, across: float, down: float) -> Floats:
    """The outline of a box with corners of these radii: an ellipse or a capsule."""
    angles = np.concatenate([np.linspace(quarter, quarter + 1, 7) for quarter in range(4)]) * np.pi / 2
    centres = np.repeat(corners(width - 2 * across, height - 2 * down)[[2, 3, 0, 1]], 7, axis=0)
    outline: Floats = centres + (1 + np.column_stack([np.cos(angles), np.sin(angles)])) * (across, down)
    return outline


def _edges(starts: Floats, ends: Floats) -> Floats:
    """Rows of x, y, x, y, from left to right."""
    return np.where(starts[:, :1] <= ends[:, :1], np.hstack([starts, ends]), np.hstack([ends, starts]))


def line(points: Floats) -> Floats:
    """One trapezoid for each segment of an open line through `points`."""
    x0, y0, x1, y1 = _edges(points[:-1], points[1:]).T
    upright = x0 == x1
    low, high = np.minimum(y0, y1), np.maximum(y0, y1)
    heights = [np.where(upright, extreme, y) for extreme in (low, high) for y in (y0, y1)]
    return np.column_stack([x0, x1, *heights])


def polygon(*outlines: Floats) -> Floats:
    """The trapezoids that fill closed outlines, of which one inside another is a hole.

    They are cut into upright strips at every corner. In each strip the edges are sorted upward, and the inside lies
    between the first and second, the third and fourth, and so on.
    """
    points = np.concatenate(outlines)
    cuts = np.unique(points[:, 0])
    if len(cuts) < 2:
        return line(points)
    x0, y0, x1, y1 = _edges(points, np.concatenate([np.roll(each, -1, axis=0) for each in outlines])).T
    first, beyond = np.searchsorted(cuts, x0), np.searchsorted(cuts, x1)
    check_pieces(np.sum(beyond - first) / 2)
    edge, strip = spread(first, beyond)
    left, right = (y0[edge] + (cuts[at] - x0[edge]) / (x1 - x0)[edge] * (y1 - y0)[edge] for at in (strip, strip + 1))
    order = np.lexsort((left + right, strip))
    low, high = order[::2], order[1::2]
    return np.column_stack([cuts[strip[low]], cuts[strip[low] + 1], left[low], right[low], left[high], right[high]])


def moved(pieces: Floats, x: ArrayLike, y: ArrayLike) -> Floats:
    """A copy of `pieces` at each of the places."""
    x, y = np.atleast_1d(x, y)
    check_pieces(len(x) * len(pieces))
    return np.reshape(np.column_stack([x, x, y, y, y, y])[:, None] + pieces, (-1, 6))


def upside_down(pieces: Floats) -> Floats:
    return pieces[:, [LEFT, RIGHT, HIGH_LEFT, HIGH_RIGHT, LOW_LEFT, LOW_RIGHT]] * (1, 1, -1, -1, -1, -1)


def joined(pieces: Floats, stack: bool = False) -> Floats:
    """Boxes side by side become one, and with `stack` also boxes on top of each other."""
    is_box = (pieces[:, LOW_LEFT] == pieces[:, LOW_RIGHT]) & (pieces[:, HIGH_LEFT] == pieces[:, HIGH_RIGHT])
    rows = _runs(pieces[is_box][:, [LEFT, RIGHT, LOW_LEFT, HIGH_LEFT]])
    if stack:
        rows = _runs(rows[:, [2, 3, 0, 1]])[:, [2, 3, 0, 1]]
    return np.concatenate([rows[:, [0, 1, 2, 2, 3, 3]], pieces[~is_box]])


def _runs(rows: Floats) -> Floats:
    """Rows of start, end and two more numbers. Those that agree in the last two, and meet end to start, become one."""
    if len(rows) < 2:
        return rows
    rows = rows[np.lexsort((rows[:, 0], rows[:, 2], rows[:, 3]))]
    continues = (rows[1:, 2:] == rows[:-1, 2:]).all(axis=1) & (np.abs(rows[1:, 0] - rows[:-1, 1]) < 1e-6)
    runs: Floats = rows[np.r_[True, ~continues]]
    runs[:, 1] = rows[np.r_[~continues, True], 1]
    return runs


def topped_in(pieces: Floats, box: Floats) -> Floats:
    """The stretch of each trapezoid whose high edge lies inside a box."""
    (west, bottom), (east, top) = box
    left, right, high = pieces[:, LEFT], pieces[:, RIGHT], pieces[:, HIGH_LEFT]
    # These are shares of the way from left to right. A level edge enters and leaves at an endless distance.
    rise = pieces[:, HIGH_RIGHT] - high
    by_height = np.sort([(end - high) / np.where(rise == 0, 1e-30, rise) for end in (bottom, top)], axis=0)
    by_x = [(end - left) / np.maximum(right - left, 1e-30) for end in (west, east)]
    first, last = np.maximum(np.maximum(by_height[0], by_x[0]), 0), np.minimum(np.minimum(by_height[1], by_x[1]), 1)
    is_in = (first < last) & (left < right)
    starts, ends, shares = pieces[is_in, ::2, None], pieces[is_in, 1::2, None], np.column_stack([first, last])[is_in]
    return np.reshape(starts + (ends - starts) * shares[:, None], (-1, 6))


def extent(pieces: Floats) -> Floats:
    """The lowest and the highest corner."""
    return np.array([[pieces[:, LEFT].min(), pieces[:, 2:].min()], [pieces[:, RIGHT].max(), pieces[:, 2:].max()]])
