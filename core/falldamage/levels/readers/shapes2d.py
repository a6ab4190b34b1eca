"""The collision shapes of 2D engines as outlines centred on the origin, and outlines as trapezoids.

A transform is a 3 by 3 matrix that multiplies the column (x, y, 1), so `parent @ child` places a child in the world.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from falldamage.levels import trapezoids
from falldamage.levels.arrays import Ints
from falldamage.levels.level import Floats
from falldamage.levels.mesh_level import check_points

IN_2D = np.ix_([0, 1, 3], [0, 1, 3])
"""Picks such a transform out of a 3D one."""


def compose(position: ArrayLike, angle: float = 0, scale: Sequence[float] = (1, 1), skew: float = 0) -> Floats:
    """The transform that scales, then turns from x toward y, then moves. Angles are radians."""
    check_points(np.array([angle, skew]))
    transform = np.eye(3)
    transform[:2, 0] = scale[0] * math.cos(angle), scale[0] * math.sin(angle)
    transform[:2, 1] = -scale[1] * math.sin(angle + skew), scale[1] * math.cos(angle + skew)
    transform[:2, 2] = position
    return transform


def rectangle(width: float, height: float) -> Floats:
    return trapezoids.corners(width, height) - (width / 2, height / 2)


def circle(radius: float) -> Floats:
    return capsule(2 * radius, 2 * radius)


def capsule(width: float, height: float) -> Floats:
    """It lies along its longer side."""
    width, height = abs(width), abs(height)
    radius = min(width, height) / 2
    return trapezoids.rounded(width, height, radius, radius) - (width / 2, height / 2)


def place(points: ArrayLike, transform: Floats | None = None) -> Floats:
    placed = np.asarray(points, dtype=np.float64).reshape(-1, 2)
    if transform is not None:
        placed = placed @ transform[:2, :2].T + transform[:2, 2]
    check_points(placed)
    return placed.round(6)  # a quarter turn must leave upright sides upright


def filled(outlines: Sequence[ArrayLike], transform: Floats | None = None) -> Floats:
    """The trapezoids inside closed outlines. One inside another is a hole, so shapes that overlap need a call each."""
    placed = [points for outline in outlines if len(points := place(outline, transform)) > 1]
    return trapezoids.polygon(*placed) if placed else trapezoids.NOTHING


def chain(points: ArrayLike, transform: Floats | None = None, closed: bool = False) -> Floats:
    """The trapezoids of a line through `points`, which has no thickness and no inside."""
    placed = place(points, transform)
    return trapezoids.line(np.concatenate([placed, placed[:1]]) if closed else placed)


def tiles(outline: ArrayLike, places: ArrayLike, transform: Floats) -> Floats:
    """A filled copy of `outline` at each of `places` (rows of x and y), all inside a tile map with this transform."""
    return copies(filled([outline], turn_only(transform)), places, transform)


def copies(pieces: Floats, places: ArrayLike, transform: Floats) -> Floats:
    """As `tiles`, for trapezoids that were made with `turn_only(transform)`."""
    return trapezoids.moved(pieces, *place(places, transform).T)


def turn_only(transform: Floats) -> Floats:
    return transform * [1, 1, 0] + np.diag([0, 0, 1])


def grouped(cells: NDArray[Any]) -> Iterator[tuple[int, Ints]]:
    """Each different tile, with the indices of the cells that have it."""
    order = np.argsort(cells, kind="stable")
    different, first = np.unique(cells[order], return_index=True)
    return zip(different.tolist(), np.split(order, first[1:]), strict=False)
