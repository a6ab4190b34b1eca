"""Upright blocks, which most levels are built from. A block has a level top, a level underside and upright sides.

Its top alone, filled down to its underside, gives the same spans as all its faces do, for less than half the work.
"""

import numpy as np

from falldamage.levels.terrain.heightfield import TICKS_PER_METRE
from falldamage.levels.terrain.mesh.raster import Faces
from falldamage.levels.triangles import completes_a_solid, normals

_UPRIGHT = 1e-9
"""How far a side may lean, as a share of its height. That allows for rounding and no more."""


def blocks_as_tops(faces: Faces) -> Faces:
    """The same solids, with each block reduced to its top. A block is filled whole, even if a room lies inside it."""
    # Split the triangles into solids. The last may never be completed, and is then no block.
    completes = completes_a_solid(faces.corners, faces.closed)
    begins = np.flatnonzero(np.append(True, completes)[:-1])
    sizes = np.diff(begins, append=len(completes))

    east, north, up = normals(faces.corners)
    heights = np.rint(faces.corners[2] * TICKS_PER_METRE)
    low, high = heights.min(axis=0), heights.max(axis=0)
    underside = np.repeat(np.minimum.reduceat(low, begins), sizes)
    top = np.repeat(np.maximum.reduceat(high, begins), sizes)

    is_side = np.abs(up) <= _UPRIGHT * (np.abs(east) + np.abs(north))
    is_top = ~is_side & (up > 0) & (low == top)
    is_underside = (up < 0) & (high == underside)
    is_block = np.logical_and.reduceat(faces.closed & (is_side | is_top | is_underside), begins)
    is_block &= np.logical_or.reduceat(is_top, begins) & completes[begins + sizes - 1]
    in_block = np.repeat(is_block, sizes)

    kept, thickness = is_top | ~in_block, ((top - underside) * in_block).astype(np.int32)
    return Faces(
        corners=faces.corners.compress(kept, axis=2),
        flags=faces.flags[kept],
        closed=(faces.closed & ~in_block)[kept],
        headroom=(faces.headroom + thickness)[kept],
        part=faces.part[kept],
    )
