"""Where the columns of a 3D level stand.

Open flat ground needs few. A stretch of x is open if nothing begins, ends or slopes in it, anywhere from south to
north. Only every so many of its columns are kept, and likewise the rows, so a house on a vast plain costs no more than
the house:

    |     |     ||||||||     |     |
    |_____|_____|_####_|_____|_____|

That saves little among hills, or where houses stand all over. There `open_ground` finds squares for wide columns.
"""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from falldamage.errors import InputError
from falldamage.levels.arrays import Ints, Mask
from falldamage.levels.level import Floats
from falldamage.levels.terrain.grid import Grid
from falldamage.levels.terrain.wide_columns import WideColumns
from falldamage.levels.triangles import find_seams

MAX_COLUMNS = 8_000_000
COARSEST_CELL = 1.0
"""Metres. A level that would still have too many columns gets a coarser grid, up to this."""
HALF_DIAGONAL = 0.71
"""Of a cell. No place is further than this from a column."""
MAX_HEIGHT = 5000
MAX_WIDTH = 100_000
MAX_FLIGHT_RANGE = 60
"""Metres from an edge within which the grid is laid out for a body to land."""
_IMPLAUSIBLE_HEIGHT = 1000
"""Metres. A level that is both vast and as high as this is surely at the wrong scale."""
_MANY_COLUMNS = 5_000_000
_FEW_COLUMNS = 1_000_000
"""A grid of no more than this is not worth thinning out."""
_WORTH_WIDENING = 2_000_000
"""With no more columns than this, every one is kept, and so every height is exact."""
_MOST_NUMBERED = 2**30
"""Columns are numbered in 32 bits, those that are not kept too."""
_MARGIN = 8.0
"""Metres around every feature in which all columns are kept."""
_ACROSS_OPEN_GROUND = 64
"""Columns across the whole level, however wide it is."""
FLAT = 1e-3
"""Metres within which a face is level, or an edge runs along an axis."""


def size_in_words(size: Floats) -> str:
    east, north, up = (f"{side:,.0f}" for side in size)
    return f"At this scale the level is {east} by {north} m and {up} m high"


class TooLargeError(InputError):
    """The grid would not fit. A wrong scale is the usual cause."""

    def __init__(self, size: Floats) -> None:
        super().__init__(
            f"{size_in_words(size)}, which makes its grid too large. "
            "Check the scale (a level in centimetres has 100 units a metre) and the character's Radius, "
            "or set far scenery to Ignore under Roles."
        )


def grid_around(
    bounds: Floats,
    cell: float,
    radius: float,
    below: float,
    corners: Floats,
    part: Ints,
    markers: Floats,
    wide_columns: Callable[[Grid], WideColumns],
) -> Grid:
    """Covers `bounds` and room for the body around them, inside a border of columns that stay empty.

    `corners` are the level's triangles, by axis, corner and triangle, each with its `part`. `markers` are boxes that
    need fine columns. The grid has a larger `cell` than is asked for if nothing else makes it small enough.
    """
    (low, high), features = bounds, None
    if (high - low).max() > MAX_WIDTH or high[2] - low[2] > MAX_HEIGHT or radius > MAX_HEIGHT:
        raise TooLargeError(high - low)
    while True:
        margin = widened(radius, cell) + cell
        first = np.floor((low[:2] - margin) / cell) - 2
        counts = np.ceil((high[:2] + margin) / cell) + 2 - first
        # Slightly off the middle of the cell, so that no column lies exactly on an edge drawn on a round grid.
        origin = (first + np.array([0.50131, 0.50217])) * cell
        xs, ys = (origin[axis] + np.arange(counts[axis]) * cell for axis in (0, 1))
        if counts.prod() > 2 * MAX_COLUMNS and high[2] - low[2] > _IMPLAUSIBLE_HEIGHT:
            raise TooLargeError(high - low)
        if counts.prod() > _FEW_COLUMNS:
            features = np.concatenate([_features(corners, part), markers[:, :, :2]]) if features is None else features
            xs, ys = (each[_kept(each, features[:, :, axis], _MARGIN + radius)] for axis, each in enumerate((xs, ys)))
        grid = Grid(xs, ys, math.floor(low[2] - below) - 1, cell, high - low)
        count = len(xs) * len(ys)
        if _WORTH_WIDENING < count <= _MOST_NUMBERED:
            wide = wide_columns(grid)
            # Wide columns are slower to look up and less exact. They are used only if the grid is too large without
            # them, or if they save more than half of its columns.
            if count > _MANY_COLUMNS or wide.count < count / 2:
                grid, count = replace(grid, wide=wide), wide.count
        if count <= _MANY_COLUMNS or cell >= COARSEST_CELL:
            break
        cell = min(2 * cell, COARSEST_CELL)
    if count > MAX_COLUMNS:
        raise TooLargeError(high - low)
    return grid


def widened(radius: float, cell: float) -> float:
    """The radius that the body is given. A thinner one would slip diagonally between two columns of a wall."""
    return max(radius, cell * HALF_DIAGONAL)


def _features(corners: Floats, part: Ints) -> Floats:
    """Boxes, seen from above, around everything but the insides of level floors and the lengths of straight edges."""
    points, size = corners.transpose(2, 1, 0), np.ptp(corners, axis=1)
    is_large = size[:2].max(axis=0) > 2 * _MARGIN
    is_level, is_straight_wall = is_large & (size[2] < FLAT), is_large & (size[:2].min(axis=0) < FLAT)
    rims = find_seams(points[is_level], part[is_level]).rims[..., :2]
    is_slanting = np.ptp(rims, axis=1).min(axis=1) > FLAT
    whole = [points[~is_level & ~is_straight_wall, :, :2], rims[is_slanting]]
    tips = np.concatenate([points[is_straight_wall, :, :2].reshape(-1, 2), rims[~is_slanting].reshape(-1, 2)])
    return np.concatenate([np.stack([each.min(axis=1), each.max(axis=1)], axis=1) for each in (*whole, tips[:, None])])


def _kept(axis: Floats, stretches: Floats, margin: float) -> Mask:
    """The positions along one axis that are near a stretch or near its own ends, and a few of the others."""
    stretches = np.concatenate([stretches, [axis[[0, 0]], axis[[-1, -1]]]])
    begins, ends = np.searchsorted(axis, stretches[:, 0] - margin), np.searchsorted(axis, stretches[:, 1] + margin)
    kept: Mask = (
        np.cumsum(np.bincount(begins, minlength=len(axis) + 1) - np.bincount(ends, minlength=len(axis) + 1))[:-1] > 0
    )
    for first, last in np.flatnonzero(np.diff(kept)).reshape(-1, 2).tolist():
        kept[first : last + 1 : max(len(axis) // _ACROSS_OPEN_GROUND, 1)] = True
    return kept
