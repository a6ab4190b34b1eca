"""A 3D level: triangles, each tagged with a part."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from falldamage.errors import InputError
from falldamage.levels.level import Floats, Level
from falldamage.levels.limits import check_triangles
from falldamage.levels.space.arrays import Ints, islands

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


def find_shells(triangles: Floats, part: Ints) -> NDArray[np.int8]:
    """Which triangles enclose a body, so that what is buried in it is not taken for a place to stand."""
    size = np.ptp(triangles.reshape(-1, 3), axis=0).max()
    places = np.rint(triangles * (2**24 / size)).astype(np.int64).view(np.uint64)
    corners = _scramble(_scramble(_scramble(places[..., 0]) + places[..., 1]) + places[..., 2])
    corners += part.astype(np.uint64)[:, None]
    distinct, corner = np.unique(corners.ravel(), return_inverse=True)
    corner = corner.reshape(-1, 3)
    body = islands(len(distinct), corner[:, :2].ravel(), corner[:, 1:].ravel())[corner[:, 0]]
    count = int(body.max()) + 1

    # In a closed skin every edge is also run the other way, so fingerprints of the two ways cancel out.
    following = np.roll(corners, -1, axis=1)
    unmatched = np.zeros(count, dtype=np.uint64)
    ways = _scramble(_scramble(corners) + following) - _scramble(_scramble(following) + corners)
    np.add.at(unmatched, body, ways.sum(axis=1))
    a, b, c = (triangles[:, at] - triangles[0, 0] for at in range(3))
    volume = np.bincount(body, np.einsum("ij,ij->i", a, np.cross(b, c)))
    shell: NDArray[np.int8] = (np.sign(volume) * (unmatched == 0)).astype(np.int8)

    # A box around everything else is a room or a sky, whichever way it faces.
    low, high, slack = triangles.min(axis=1), triangles.max(axis=1), size * 1e-6
    around = np.full(count, count > 1)
    for touches in (*(low <= low.min(axis=0) + slack).T, *(high >= high.max(axis=0) - slack).T):
        around &= np.bincount(body[touches], minlength=count) > 0
    shell[around] = 0
    return shell[body]


def _scramble(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    mixed = (values ^ (values >> np.uint64(31))) * np.uint64(0x9E3779B97F4A7C15)
    return mixed ^ (mixed >> np.uint64(29))
