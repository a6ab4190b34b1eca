"""A 3D level: triangles, each tagged with a part."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from falldamage.errors import InputError
from falldamage.levels.arrays import Ints, batches, changes, islands
from falldamage.levels.level import Floats, Level
from falldamage.levels.limits import check_triangles
from falldamage.levels.progress import Progress
from falldamage.levels.space.contact import by_axis, normals

FARTHEST = 1e9


@dataclass(frozen=True, eq=False, kw_only=True)
class MeshLevel(Level):
    triangles: Floats
    """Triangle, corner, axis; in file coordinates."""
    part: Ints
    shell: NDArray[np.int8]
    """1 on the skin of a closed body, -1 where that skin faces inward, as a room's does, and 0 on an open sheet."""
    passages: Floats = field(default_factory=lambda: np.empty((0, 3, 3)))
    """Teleporters and lifts: two opposite corners of the way in, and the point that it leads to."""


def check_points(points: Floats) -> None:
    if not (points.min(initial=0) >= -FARTHEST and points.max(initial=0) <= FARTHEST):
        raise InputError("A corner of a face is not a number, or lies more than 1,000,000,000 units away.")


def check_mesh(triangles: Floats) -> None:
    check_triangles(len(triangles))
    if not len(triangles):
        raise InputError("The level is empty: it has no faces. Check that the export includes its meshes.")
    check_points(triangles)
    points = triangles.reshape(-1, 3)
    points = points - points[0]
    spread = np.linalg.eigvalsh(points.T @ points)
    if spread[0] <= spread[2] * 1e-14:
        raise InputError("The level is flat: all its faces lie in one plane, so there is nothing to fall from.")


def find_shells(triangles: Floats, part: Ints, progress: Progress) -> NDArray[np.int8]:
    """Which triangles enclose a body, so that what is buried in it is not taken for a place to stand."""
    count = len(triangles)
    lowest, highest = (np.array([end(triangles[..., axis]) for axis in range(3)]) for end in (np.min, np.max))
    size = (highest - lowest).max()
    names, edges = np.empty((3, count), dtype=np.uint64), np.empty(count, dtype=np.uint64)
    volumes, outermost = np.empty(count), np.empty((6, count), dtype=np.bool_)
    for some in batches(count):
        progress(0.5 * some.start / count)
        corners = (by_axis(triangles[some]) - lowest[:, None, None]) / size
        x, y, z = np.rint(corners * 2**24).astype(np.uint64)
        names[:, some] = name = _scramble(_scramble(_scramble(x) + y) + z) + part[some].astype(np.uint64)
        # In a closed skin every edge is also run the other way, so fingerprints of the two ways cancel out.
        following = name[[1, 2, 0]]
        edges[some] = (_scramble(_scramble(name) + following) - _scramble(_scramble(following) + name)).sum(axis=0)
        volumes[some] = (corners[:, 0] * normals(corners)).sum(axis=0)
        outermost[:3, some] = corners.min(axis=1) < 1e-6
        outermost[3:, some] = corners.max(axis=1) > (highest - lowest)[:, None] / size - 1e-6
    order = np.argsort(names.ravel())
    progress(0.75)
    joined = np.flatnonzero(~changes(names.ravel()[order]))
    order %= count
    body = islands(count, order[joined - 1], order[joined])
    bodies = int(body.max()) + 1
    unmatched = np.zeros(bodies, dtype=np.uint64)
    np.add.at(unmatched, body, edges)
    shell: NDArray[np.int8] = (np.sign(np.bincount(body, volumes)) * (unmatched == 0)).astype(np.int8)
    if bodies > 1:  # a box around everything else is a room or a sky, whichever way it faces
        shell[np.min([np.bincount(body[side], minlength=bodies) for side in outermost], axis=0) > 0] = 0
    return shell[body]


def _scramble(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    mixed = (values ^ (values >> np.uint64(31))) * np.uint64(0x9E3779B97F4A7C15)
    return mixed ^ (mixed >> np.uint64(29))
