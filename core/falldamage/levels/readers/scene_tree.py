"""Scene trees, as every 3D format has them: each node is placed relative to its parent.

A transform is a 4 by 4 matrix that multiplies a column vector, so `parent @ child` places a child in the world.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from falldamage.levels.level import Floats
from falldamage.levels.limits import check_triangles

TreeNode = TypeVar("TreeNode")


def transform_of(basis: ArrayLike, origin: ArrayLike) -> Floats:
    """From the 3 by 3 part that turns and scales, and the move. Given rows of either, it returns a transform a row."""
    matrices = np.tile(np.eye(4), (*np.broadcast_shapes(np.shape(basis)[:-2], np.shape(origin)[:-1]), 1, 1))
    matrices[..., :3, :3], matrices[..., :3, 3] = basis, origin
    return matrices


def compose(translation: ArrayLike, rotation: ArrayLike, scale: ArrayLike) -> Floats:
    """The transform that scales, then rotates, then moves. `rotation` is a quaternion (x, y, z, w) of any length.

    Given rows of each, it returns one transform a row.
    """
    quaternions = np.asarray(rotation, dtype=np.float64)
    matrices = np.tile(np.eye(4), (*quaternions.shape[:-1], 1, 1))
    # Most nodes are not rotated, and some exporters write four zeros for that, which SciPy refuses.
    rotated = (quaternions[..., :3] != 0).any(axis=-1)
    if rotated.any():
        from scipy.spatial.transform import Rotation

        matrices[rotated, :3, :3] = Rotation.from_quat(quaternions[rotated]).as_matrix()
    matrices[..., :3, :3] *= np.asarray(scale, dtype=np.float64).reshape(*rotated.shape, 1, 3)
    matrices[..., :3, 3] = np.asarray(translation, dtype=np.float64).reshape(*rotated.shape, 3)
    return matrices


def place(triangles: Floats, transforms: Floats) -> Floats:
    """A copy of `triangles` (triangle, corner, axis) for each of one or more transforms, end to end.

    A mirroring transform would turn a solid inside out, so its triangles get their corners reversed.
    """
    transforms = transforms.reshape(-1, 4, 4)
    check_triangles(len(triangles) * len(transforms))
    linear, translation = transforms[:, :3, :3], transforms[:, None, :3, 3]
    points = triangles.reshape(-1, 3) @ linear.transpose(0, 2, 1) + translation
    copies = points.reshape(len(transforms), len(triangles), 3, 3)
    mirrored = np.linalg.det(linear) < 0
    copies[mirrored] = copies[mirrored][:, :, ::-1]
    return copies.reshape(-1, 3, 3)


def family(roots: Iterable[TreeNode], children: Callable[[TreeNode], Iterable[TreeNode]]) -> Iterator[TreeNode]:
    """Some nodes and all below them, nearest first. So parents come before their children."""
    nodes = list(roots)
    for node in nodes:
        yield node
        nodes += children(node)
