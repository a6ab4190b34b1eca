"""Scene trees, as every 3D format has them: each node is placed relative to its parent.

A transform is a 4 by 4 matrix that multiplies a column vector, so `parent @ child` places a child in the world.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from falldamage.errors import InputError, quote
from falldamage.levels.level import Floats
from falldamage.levels.limits import check_nodes, check_triangles

_MOST_PARENTS = 32
TreeNode = TypeVar("TreeNode")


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


def walk(
    roots: Sequence[TreeNode],
    children: Callable[[TreeNode], Iterable[TreeNode]],
    local_transform: Callable[[TreeNode], Floats],
    name: Callable[[TreeNode], str],
) -> Iterator[tuple[TreeNode, Floats, tuple[str, ...]]]:
    """Each node in the file's order, with its transform in the world and the names of its nearest parents.

    The same object under several parents is an instance, and comes once for each. So `children` must return the same
    objects for a scene wherever it is instanced.
    """
    children_of = _checked_children(roots, children, name)
    waiting: list[tuple[TreeNode, Floats, tuple[str, ...]]] = [(root, np.eye(4), ()) for root in reversed(roots)]
    while waiting:
        node, parent_transform, parents = waiting.pop()
        transform = parent_transform @ local_transform(node)
        yield node, transform, parents
        if below := children_of[id(node)]:
            parents = (name(node), *parents)[:_MOST_PARENTS]
            waiting += [(child, transform, parents) for child in reversed(below)]


def _checked_children(
    roots: Sequence[TreeNode], children: Callable[[TreeNode], Iterable[TreeNode]], name: Callable[[TreeNode], str]
) -> dict[int, list[TreeNode]]:
    """The children of each node, by its `id`. Refuses a cycle, or too many instances, before any copy is made."""
    nodes: dict[int, TreeNode] = {}
    children_of: dict[int, list[TreeNode]] = {}
    waiting = list(roots)
    while waiting:
        node = waiting.pop()
        if id(node) not in nodes:
            nodes[id(node)], children_of[id(node)] = node, list(children(node))
            waiting += children_of[id(node)]
            check_nodes(len(nodes))
    sizes: dict[int, int] = {}
    try:
        for key in TopologicalSorter({key: map(id, below) for key, below in children_of.items()}).static_order():
            sizes[key] = 1 + sum(sizes[id(child)] for child in children_of[key])
            check_nodes(sizes[key])
    except CycleError as error:
        raise InputError(f"The node {quote(name(nodes[error.args[1][0]]))} contains itself.") from None
    check_nodes(sum(sizes[id(root)] for root in roots))
    return children_of
