"""A 3D level: triangles, each tagged with a part."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from falldamage.errors import InputError
from falldamage.levels.arrays import Ints
from falldamage.levels.errors import NoGroundError
from falldamage.levels.level import Floats, Level
from falldamage.levels.limits import check_triangles

FARTHEST = 1e9


@dataclass(frozen=True, eq=False, kw_only=True)
class MeshLevel(Level):
    triangles: Floats
    """Triangle, corner, axis; in file coordinates."""
    part: Ints
    """For each triangle, an index into `parts`."""
    shell: NDArray[np.int8]
    """For each triangle: 1 on a closed solid, -1 on a closed mesh that faces inward, such as a room, and 0 on an
    open sheet.
    """


def check_points(points: Floats) -> None:
    if not (points.min(initial=0) >= -FARTHEST and points.max(initial=0) <= FARTHEST):
        raise InputError("A corner of a face is not a number, or lies more than 1,000,000,000 units away.")


def check_mesh(triangles: Floats) -> None:
    check_triangles(len(triangles))
    if not len(triangles):
        raise NoGroundError("The level is empty: it has no faces. Check that the export includes its meshes.")
    check_points(triangles)
    points = triangles.reshape(-1, 3)
    points = points - points[0]
    spread = np.linalg.eigvalsh(points.T @ points)
    if spread[0] <= spread[2] * 1e-14:
        raise NoGroundError("The level is flat: all its faces lie in one plane, so there is nothing to fall from.")
