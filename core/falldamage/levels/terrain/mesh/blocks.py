"""Upright blocks, which most levels are built from. A block has a level top, a level underside and upright sides.

Its top alone, filled down to its underside, gives the same spans as all its faces do, for less than half the work.
"""

import numpy as np

from falldamage.levels.terrain.heightfield import TICKS_PER_METRE
from falldamage.levels.terrain.mesh.raster import Faces
from falldamage.levels.triangles import closed_runs, normals

_UPRIGHT = 1e-9
"""How far a side may lean, as a share of its height. That allows for rounding and no more."""


def blocks_as_tops(faces: Faces) -> Faces:
    """The same solids, with each block reduced to its top. No other mesh may hollow out a block."""
    runs = closed_runs(faces.corners, faces.closed)
    begins, sizes, count = runs[:-1], np.diff(runs), runs[-1]
    if not count:
        return faces
    corners = faces.corners[:, :, :count]
    east, north, up = normals(corners)
    heights = np.rint(corners[2] * TICKS_PER_METRE)
    low, high = heights.min(axis=0), heights.max(axis=0)
    underside = np.repeat(np.minimum.reduceat(low, begins), sizes)
    top = np.repeat(np.maximum.reduceat(high, begins), sizes)

    is_side = np.abs(up) <= _UPRIGHT * (np.abs(east) + np.abs(north))
    is_top = ~is_side & (up > 0) & (low == top)
    fits = faces.closed[:count] & (is_side | is_top | (up < 0) & (high == underside))
    is_block = np.logical_and.reduceat(fits, begins) & np.logical_or.reduceat(is_top, begins)
    in_block = np.repeat(is_block, sizes)

    kept, closed, headroom = np.ones_like(faces.closed), faces.closed.copy(), faces.headroom.copy()
    kept[:count] = is_top | ~in_block
    closed[:count] &= ~in_block
    headroom[:count] += ((top - underside) * in_block).astype(np.int32)
    return Faces(
        faces.corners.compress(kept, axis=2), faces.flags[kept], closed[kept], headroom[kept], faces.part[kept]
    )
