"""Which faces of a 3D level to draw with its roofs off, so that one sees where the player walks.

A roof is a face that lies over the highest reached floor beneath it. An indoor level also loses every face that the
player does not pass close by: the outsides of its walls, buried faces, and its sky. What is left has one side
only, so a wall between the camera and a room is not drawn either, as in a doll's house.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from falldamage.levels.arrays import Ints, Mask, expand
from falldamage.levels.level import Floats
from falldamage.levels.progress import Progress

Points = NDArray[np.float32]
_FINEST_VOXEL = 0.4  # metres
_MOST_VOXELS = 5_000_000
_MOST_SAMPLES = 1_500_000
_ROOM = 1.5  # metres above a floor that the player passes through
_SIGHT = 4  # metres from there within which an indoor level's faces are kept
_ROOF_SHARE = 0.4  # of a face that must lie over reached floors to make it a roof


class Headroom(NamedTuple):
    """Where the player gets to: upright columns over the reached floors, and the falls between them."""

    feet: Floats
    """The foot of each column."""
    ceiling: Floats
    """The height of its top; infinite under the open sky."""
    reached: Mask
    """Indoors there may also be columns in the rooms that are not reached."""
    falls: Floats
    """Points along the falls."""
    indoor: bool
    """Most of the floor has a ceiling."""


class Cutaway(NamedTuple):
    """For each triangle, which sides are drawn. From its front, its corners run anticlockwise."""

    front: Mask
    back: Mask
    walked: Mask
    """It is a floor that is reached."""


class _Voxels(NamedTuple):
    low: Points
    size: float
    shape: tuple[int, int, int]

    @classmethod
    def around(cls, low: Floats, high: Floats) -> "_Voxels":
        size = max(_FINEST_VOXEL, float(np.prod(high - low + 1) / _MOST_VOXELS) ** (1 / 3))
        east, north, up = (np.ceil((high - low) / size).astype(int) + 5).tolist()
        return cls((low - 2.5 * size).astype(np.float32), size, (east, north, up))

    def at(self, points: Points | Floats) -> tuple[Ints, ...]:
        """An index into the voxels. Points outside them fall on the border."""
        index = ((points - self.low) / np.float32(self.size)).astype(np.int32)
        return tuple(np.clip(index[:, axis], 0, self.shape[axis] - 1) for axis in range(3))


def cut_away(triangles: Floats, solid: Mask, closed: Mask, headroom: Headroom, progress: Progress) -> Cutaway:
    """`solid` triangles hold the air in. `closed` ones belong to a closed shape, so their backs are never seen."""
    played = np.vstack([headroom.feet, headroom.falls])
    voxels = _Voxels.around(played.min(axis=0) - _SIGHT - 1, played.max(axis=0) + _ROOM + _SIGHT + 1)
    owner, points = _samples(triangles, voxels)
    progress(0.3)

    def share_of(chosen: Mask) -> Floats:
        return np.bincount(owner[chosen], minlength=len(triangles)) / np.maximum(
            np.bincount(owner, minlength=len(triangles)), 1
        )

    normal = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    normal /= np.maximum(np.linalg.norm(normal, axis=1, keepdims=True), 1e-12)
    roofs = _roof_heights(headroom, voxels)
    underfoot = np.zeros(voxels.shape, dtype=np.bool_)
    underfoot[voxels.at(headroom.feet[headroom.reached])] = True
    walked = (share_of(ndimage.binary_dilation(underfoot)[voxels.at(points)]) > 0) & (np.abs(normal[:, 2]) > 0.5)
    if not headroom.indoor:
        kept = walked | (share_of(points[:, 2] >= roofs[voxels.at(points)[:2]]) < _ROOF_SHARE)
        return Cutaway(kept, kept & ~closed, walked)

    walls = np.zeros(voxels.shape, dtype=np.bool_)
    walls[voxels.at(points[solid[owner]])] = True
    air = _air_in_sight(walls, voxels, headroom)
    progress(0.7)
    step = (normal * voxels.size).astype(np.float32)[owner]
    sides = []
    for way in (1, -1):
        near, far = voxels.at(points + step * way), voxels.at(points + step * (way * 1.8))
        in_sight = air[near] | air[far]
        above = points[:, 2] >= roofs[near[:2]]
        is_floor = walked & (normal[:, 2] * way > 0)
        sides.append(is_floor | (share_of(in_sight & above) < share_of(in_sight) * 0.8))
    return Cutaway(sides[0], sides[1] & ~closed, walked)


def _samples(triangles: Floats, voxels: _Voxels) -> tuple[Ints, Points]:
    """Points spread over the triangles that reach into the voxels, and the triangle that each is on.

    Each triangle is turned so that its longest edge is its base, and covered with rows parallel to that base.
    """
    high = voxels.low + np.array(voxels.shape) * voxels.size
    near = np.flatnonzero(((triangles.max(axis=1) >= voxels.low) & (triangles.min(axis=1) <= high)).all(axis=1))
    triangles, spacing = triangles[near], voxels.size * 0.7
    edges = np.linalg.norm(np.roll(triangles, -1, axis=1) - triangles, axis=2)
    order = (edges.argmax(axis=1)[:, None] + np.arange(3)) % 3
    first, second, tip = np.take_along_axis(triangles, order[..., None], axis=1).transpose(1, 0, 2)
    base, twice_area = edges.max(axis=1), np.linalg.norm(np.cross(second - first, tip - first), axis=1)
    spacing = max(spacing, float(np.sqrt(twice_area.sum() / 2 / _MOST_SAMPLES)), float(base.sum() / _MOST_SAMPLES))
    rows = (twice_area / np.maximum(base, 1e-9) / spacing).astype(np.intp) + 1
    triangle, row = expand(np.zeros_like(rows), rows)
    up = ((row + 0.4) / rows[triangle])[:, None]
    left = (first[triangle] * (1 - up) + tip[triangle] * up).astype(np.float32)
    counts = (base[triangle] * (1 - up[:, 0]) / spacing).astype(np.intp) + 1
    pace = ((second - first)[triangle] * (1 - up) / counts[:, None]).astype(np.float32)
    in_row, step = expand(np.zeros_like(counts), counts)
    return near[triangle[in_row]], left[in_row] + pace[in_row] * (step.astype(np.float32) + np.float32(0.5))[:, None]


def _roof_heights(headroom: Headroom, voxels: _Voxels) -> Floats:
    """For each column of voxels, the height from which everything is roof: the ceiling of its highest reached floor.

    The body keeps clear of walls, so a column with no floor takes the height of one close by.
    """
    heights = np.full(voxels.shape[:2], -np.inf)
    np.maximum.at(heights, voxels.at(headroom.feet)[:2], headroom.ceiling - 0.05)
    beside = ndimage.maximum_filter(heights, 2 * round(1 / voxels.size) + 1)
    heights = np.where(heights == -np.inf, beside, heights)
    return np.where(heights == -np.inf, np.inf, heights)


def _air_in_sight(walls: Mask, voxels: _Voxels, headroom: Headroom) -> Mask:
    """The voxels that the player passes through, and those a short way from there through open air."""
    passed = np.zeros_like(walls)
    passed[voxels.at(headroom.falls)] = True
    for rise in np.arange(voxels.size, _ROOM + voxels.size, voxels.size):
        has_room = headroom.feet[:, 2] + rise + voxels.size / 2 < headroom.ceiling
        passed[voxels.at(headroom.feet[has_room] + (0, 0, rise))] = True
    around = ndimage.binary_dilation(passed & ~walls, iterations=int(_SIGHT / voxels.size) + 1, mask=~walls)
    return np.asarray(around | passed)
