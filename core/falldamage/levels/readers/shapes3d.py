"""The collision shapes of 3D engines as triangles, centred on the origin with Y up.

Each faces outward: `cross(b - a, c - a)` points out of it. `scene_tree.place` puts it in the world.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from falldamage.levels.level import Floats
from falldamage.levels.limits import check_triangles
from falldamage.levels.mesh_level import check_points
from falldamage.levels.triangles import UNIT_BOX

NO_TRIANGLES: Floats = np.empty((0, 3, 3))
_ROUND_WITHIN = 0.01  # metres
_FEWEST_SIDES, _MOST_SIDES = 16, 96


def box(size: ArrayLike) -> Floats:
    """`size` is the whole width, height and depth."""
    return UNIT_BOX * np.abs(np.asarray(size, dtype=np.float64))


def sphere(radius: float) -> Floats:
    return capsule(radius, 0)


def capsule(radius: float, height: float, axis: int = 1) -> Floats:
    """`height` includes both caps. `axis` is the one that it lies along: 0, 1 or 2 for X, Y or Z."""
    radius = abs(radius)
    sides, half = _sides_for(radius), max(abs(height) / 2 - radius, 0)
    angles = np.linspace(0, np.pi / 2, sides // 4 + 1)
    radii, heights = radius * np.sin(angles[::-1]), half + radius * np.sin(angles)
    below = slice(None, None if half else 0, -1)  # a sphere's halves share their equator
    upright = _revolved(np.r_[radii[below], radii], np.r_[-heights[below], heights], sides)
    return np.roll(upright, axis - 1, axis=2)


def cylinder(radius: float, height: float, top_radius: float | None = None, sides: int | None = None) -> Floats:
    """A `top_radius` of 0 makes a cone. The first of its `sides` begins on the X axis."""
    radii = np.abs([0, radius, radius if top_radius is None else top_radius, 0])
    return _revolved(radii, np.array([-1, -1, 1, 1]) * abs(height) / 2, sides or _sides_for(radii.max()))


def convex_hull(points: ArrayLike) -> Floats:
    """Points in one plane give a sheet, and points on one line give nothing."""
    from scipy.spatial import ConvexHull, QhullError

    corners = np.asarray(points, dtype=np.float64).reshape(-1, 3)
    check_points(corners)
    if len(corners) < 3:
        return NO_TRIANGLES
    try:
        hull = ConvexHull(corners)
    except QhullError:
        centred = corners - corners.mean(axis=0)
        plane = np.linalg.svd(centred, full_matrices=False)[2][:2]
        try:
            ring = corners[ConvexHull(centred @ plane.T).vertices]
        except QhullError:
            return NO_TRIANGLES
        return np.stack([np.broadcast_to(ring[0], ring[2:].shape), ring[1:-1], ring[2:]], axis=1)
    triangles: Floats = corners[hull.simplices]
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    inward = (normals * hull.equations[:, :3]).sum(axis=1) < 0
    triangles[inward] = triangles[inward][:, ::-1]
    return triangles


def height_map(heights: Floats) -> Floats:
    """`heights[z, x]` are one unit apart, from the origin on; not centred. A height that is not a number is a hole.

    Each square is cut from (x, z) to (x + 1, z + 1).
    """
    check_triangles(2 * (heights.shape[0] - 1) * (heights.shape[1] - 1))
    z, x = np.indices(heights.shape)
    triangles = grid_triangles(np.stack([x, heights, z], axis=-1))
    return triangles[np.isfinite(triangles[..., 1]).all(axis=1)]


def grid_triangles(points: Floats, other_diagonal: bool = False) -> Floats:
    """Two triangles for each square of `points` (row, column, axis). They face along `cross(down, across)`."""
    a, b, c, d = points[..., :-1, :-1, :], points[..., 1:, :-1, :], points[..., 1:, 1:, :], points[..., :-1, 1:, :]
    triangles: Floats = np.stack([a, b, d, b, c, d] if other_diagonal else [a, b, c, a, c, d], axis=-2)
    return triangles.reshape(-1, 3, 3)


def _sides_for(radius: float) -> int:
    """Enough sides to stay within `_ROUND_WITHIN` of the circle, in fours so that each axis has a corner."""
    wanted = math.pi * math.sqrt(radius / (2 * _ROUND_WITHIN)) if radius < 1e6 else _MOST_SIDES
    return min(max(4 * math.ceil(wanted / 4), _FEWEST_SIDES), _MOST_SIDES)


def _revolved(radii: Floats, heights: Floats, sides: int) -> Floats:
    """The solid whose outline, from bottom to top, is turned about the Y axis."""
    check_triangles(2 * sides * len(radii))
    angles = np.arange(sides + 1) % sides * (2 * np.pi / sides)
    x, z = np.outer(radii, np.cos(angles)), np.outer(radii, np.sin(angles))
    triangles = grid_triangles(np.stack([x, np.broadcast_to(heights[:, None], x.shape), z], axis=-1))
    has_two_corners_alike = (triangles == np.roll(triangles, 1, axis=1)).all(axis=2).any(axis=1)
    return triangles.compress(~has_two_corners_alike, axis=0)
