"""Where an upright cylinder meets a triangle: the exact geometry under the grid."""

import numpy as np
from numpy.typing import NDArray

from falldamage.levels.arrays import Ints, Mask, batches
from falldamage.levels.level import Floats
from falldamage.levels.triangles import normals

Singles = NDArray[np.float32]
_NEXT = [1, 2, 0]
_TINY = 1e-9


class Contacts:
    """The stretch of height over which each triangle passes through a cylinder of one radius."""

    def __init__(self, corners: Floats, radius: float) -> None:
        self.radius = radius
        self.origin = corners[:, 0].copy()
        self._table = np.empty((27, corners.shape[2]), dtype=np.float32)  # contiguous, or each take() would copy it
        for some in batches(corners.shape[2]):
            self._table[:, some] = self._measure(corners[:, :, some], radius)

    @staticmethod
    def _measure(corners: Floats, radius: float) -> Floats:
        """What `heights` needs of each triangle, as 27 rows, measured from its first corner.

        Eight values have a row for each of the three edges: the edge's direction from above (x and y), where it
        starts along and across that direction, its length, its starting height, its rise for each metre, and how
        far inward of the cylinder's axis the highest point of the rim lies. The last three rows are the face's
        gradient (x and y), and how much it rises from the axis to the rim.
        """
        normal = normals(corners)
        local = corners - corners[:, :1]
        x, y, z = np.where(normal[2] < 0, local[:, [0, 2, 1]], local)  # anticlockwise from above
        dx, dy = x[_NEXT] - x, y[_NEXT] - y
        length = np.hypot(dx, dy)
        upright = length < 1e-6
        divisor = np.where(upright, 1, length)
        ux, uy = np.where(upright, 1, dx / divisor), dy / divisor
        wall = np.abs(normal[2]) <= 1e-4 * np.hypot(normal[0], normal[1])
        gx, gy = -normal[:2] / np.where(wall, np.nan, normal[2])
        slope = np.hypot(gx, gy)
        uphill = radius * (gy * ux - gx * uy) / np.maximum(slope, _TINY)
        edges = [ux, uy, x * ux + y * uy, y * ux - x * uy, length, z, (z[_NEXT] - z) / divisor, uphill]
        return np.concatenate([*edges, [gx, gy, radius * slope]])

    def heights(self, triangle: Ints, x: Floats, y: Floats) -> tuple[Singles, Singles]:
        """The lowest and highest point inside a cylinder at (x, y), above the first corner. NaN if they miss.

        Each is where an edge enters or leaves the cylinder, or else on its rim, straight down or up the slope.
        """
        table = self._table.take(triangle, axis=1)
        ux, uy, along0, inward0, length, z, rise, uphill = table[:24].reshape(8, 3, -1)
        gx, gy, rim = table[24:]
        px = (x - self.origin[0].take(triangle)).astype(np.float32)
        py = (y - self.origin[1].take(triangle)).astype(np.float32)
        # The axis as each edge sees it: how far along the edge, and how far to its inner side.
        along = px * ux + py * uy - along0
        inward = py * ux - px * uy - inward0
        with np.errstate(invalid="ignore"):
            # Each edge crosses the circle in a chord. The root of a negative number is NaN, which marks a miss.
            half = np.sqrt(np.float32(self.radius**2) - inward * inward)
            enters, leaves = np.maximum(along - half, 0), np.minimum(along + half, length)
            z += 0 * np.sqrt(leaves - enters)  # adds NaN where the chord is beyond the ends of the edge
            enters, leaves = z + enters * rise, z + leaves * rise
            # The face's lowest and highest point on the rim count only if they are inside all three edges.
            centre = gx * px + gy * py
            low = centre - rim + 0 * np.sqrt((inward - uphill).min(axis=0))
            high = centre + rim + 0 * np.sqrt((inward + uphill).min(axis=0))
        lows, highs = np.minimum(enters, leaves), np.maximum(enters, leaves)
        for edge in range(3):
            np.fmin(low, lows[edge], out=low)
            np.fmax(high, highs[edge], out=high)
        return low, high


def row_reach(x: Floats, y: Floats, radius: float) -> tuple[Floats, Floats]:
    """The least and greatest x on the line y = 0 within `radius` of each triangle, given as (corner, triangle)."""
    dx, dy = x[_NEXT] - x, y[_NEXT] - y
    level = np.abs(dy) < _TINY
    inverse = ~level / (dy + level)
    # From this far off the line, a circle whose centre slides along an edge reaches farthest along the line.
    lean = radius * dx * np.sign(dy) / (np.sqrt(dx * dx + dy * dy) + _TINY)
    ends = []
    for side, outermost in ((-1, np.fmin), (1, np.fmax)):
        along = np.clip((side * lean - y) * inverse, 0, 1)
        off = y + along * dy
        with np.errstate(invalid="ignore"):
            reach = x + along * dx + side * np.sqrt(radius * radius - off * off)
        ends.append(outermost(outermost(reach[0], reach[1]), reach[2]))
    return ends[0], ends[1]


def row_inside(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The least and greatest x at which the line y = 0 is inside each triangle; NaN if it misses."""
    after = y[_NEXT]
    crossing = x + (x[_NEXT] - x) * y / np.where((y > 0) != (after > 0), y - after, np.nan)
    return np.fmin(np.fmin(*crossing[:2]), crossing[2]), np.fmax(np.fmax(*crossing[:2]), crossing[2])


def nearest_on_outline(corners: Floats, x: Floats, y: Floats) -> tuple[Floats, Mask]:
    """The point of each triangle's outline nearest to (x, y) from above, as (axis, triangle), and if it is a corner."""
    step = corners[:, _NEXT] - corners
    to_x, to_y = x - corners[0], y - corners[1]
    along = (to_x * step[0] + to_y * step[1]) / (step[0] ** 2 + step[1] ** 2 + _TINY**2)
    held = np.clip(along, 0, 1)
    edge = ((to_x - held * step[0]) ** 2 + (to_y - held * step[1]) ** 2).argmin(axis=0)
    each = np.arange(len(x))
    return corners[:, edge, each] + held[edge, each] * step[:, edge, each], (held != along)[edge, each]
