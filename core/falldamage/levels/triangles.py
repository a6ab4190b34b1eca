"""Arithmetic on whole arrays of triangles, which the 3D readers and the 3D survey share."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from falldamage.levels.arrays import Ints, Mask, batches, changes, islands
from falldamage.levels.level import Floats
from falldamage.levels.progress import Progress

# A corner's number has its x, y and z in its three bits.
_BOX_CORNERS = (np.arange(8)[:, None] >> np.arange(3) & 1) - 0.5
_BOX_SIDES = np.array([[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]])
UNIT_BOX: Floats = _BOX_CORNERS[_BOX_SIDES[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)]


def by_axis(triangles: Floats) -> Floats:
    """From (triangle, corner, axis) to (axis, corner, triangle), on which NumPy's loops run long."""
    return np.ascontiguousarray(triangles.transpose(2, 1, 0))


def normals(corners: Floats) -> Floats:
    """As (axis, triangle); twice as long as the triangle is large."""
    (ax, ay, az), (bx, by, bz) = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    return np.stack([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx])


def clipped(triangles: Floats, box: Floats) -> Floats:
    """What lies inside a box, as triangles again."""
    for axis in range(3):
        triangles = _kept(triangles, triangles[..., axis] - box[0, axis])
        triangles = _kept(triangles, box[1, axis] - triangles[..., axis])
    return triangles


def _kept(triangles: Floats, depth: Floats) -> Floats:
    """What lies behind a plane. `depth` is how far behind it each corner is."""
    is_in = depth >= 0
    count = is_in.sum(axis=1)
    cut = np.flatnonzero((count == 1) | (count == 2))
    is_tip = count[cut] == 1
    # Each is turned so that `a` is the corner that is alone on its side. The plane crosses the edges from there.
    order = ((is_in[cut] == is_tip[:, None]).argmax(axis=1) + np.arange(3)[:, None]) % 3
    (a, b, c), (at_a, at_b, at_c) = triangles[cut, order], depth[cut, order][..., None]
    ab, ac = a + (b - a) * at_a / (at_a - at_b), a + (c - a) * at_a / (at_a - at_c)
    tips, *bases = (np.stack(corners, axis=1) for corners in ((a, ab, ac), (ab, b, c), (ab, c, ac)))
    return np.concatenate([triangles[count == 3], tips[is_tip], *(each[~is_tip] for each in bases)])


def find_shells(triangles: Floats, part: Ints, progress: Progress) -> NDArray[np.int8]:
    """Which triangles enclose a solid, so that what is buried in it is not taken for a place to stand.

    Triangles of one part that share corners form a mesh. A mesh is closed if each of its edges is run once in
    each direction, and it faces outward if its signed volume is positive. Returns `MeshLevel.shell`.
    """
    count = len(triangles)
    lowest, highest = (np.array([end(triangles[..., axis]) for axis in range(3)]) for end in (np.min, np.max))
    size = (highest - lowest).max()
    corner_hashes, edge_hashes = np.empty((3, count), dtype=np.uint64), np.empty(count, dtype=np.uint64)
    volumes, outermost = np.empty(count), np.empty((6, count), dtype=np.bool_)
    for some in batches(count):
        progress(0.5 * some.start / count)
        corners = (by_axis(triangles[some]) - lowest[:, None, None]) / size
        corner_hashes[:, some] = _corner_hashes(corners * 2**24) + part[some].astype(np.uint64)
        edge_hashes[some] = _edge_hashes(corner_hashes[:, some])
        volumes[some] = (corners[:, 0] * normals(corners)).sum(axis=0)
        outermost[:3, some] = corners.min(axis=1) < 1e-6
        outermost[3:, some] = corners.max(axis=1) > (highest - lowest)[:, None] / size - 1e-6
    # Sorting brings equal corners together, and each such pair joins two triangles.
    order = np.argsort(corner_hashes.ravel())
    progress(0.75)
    joined = np.flatnonzero(~changes(corner_hashes.ravel()[order]))
    order %= count
    mesh = islands(count, order[joined - 1], order[joined])
    meshes = int(mesh.max()) + 1
    unmatched = np.zeros(meshes, dtype=np.uint64)
    np.add.at(unmatched, mesh, edge_hashes)
    shell: NDArray[np.int8] = (np.sign(np.bincount(mesh, volumes)) * (unmatched == 0)).astype(np.int8)
    if meshes > 1:  # a box around everything else is a room or a sky, whichever way it faces
        shell[np.min([np.bincount(mesh[side], minlength=meshes) for side in outermost], axis=0) > 0] = 0
    return shell[mesh]


def completes_a_solid(corners: Floats, is_closed: Mask) -> Mask:
    """Whether the solids up to and including each triangle have no open edge left, to a tenth of a millimetre.

    Files list one solid after another as a rule, so this marks the last triangle of each. Only triangles that
    `is_closed` marks are counted.
    """
    edge_hashes = np.empty(len(is_closed), dtype=np.uint64)
    for some in batches(len(is_closed)):
        edge_hashes[some] = _edge_hashes(_corner_hashes(corners[:, :, some] * 10_000)) * is_closed[some]
    completes: Mask = np.cumsum(edge_hashes) == 0
    return completes


class Seams(NamedTuple):
    """How some triangles join into surfaces. Triangle `one[i]` goes on as `other[i]`, and at a rim none goes on."""

    one: Ints
    other: Ints
    rims: Floats
    """Edge, end, axis."""


def find_seams(triangles: Floats, kind: Ints) -> Seams:
    """An edge is a seam if, seen from above, triangles of one kind lie on both sides of it, to a millimetre."""
    start = _corner_hashes(by_axis(triangles) * 1000) + kind.astype(np.uint64)
    end = start[[1, 2, 0]]
    # Each edge is taken to run toward its greater hash, so that the triangles on both sides give it alike.
    key = (_hash(np.minimum(start, end)) + np.maximum(start, end)).ravel()
    on_left = ((start < end) == (normals(triangles.T)[2] > 0)).ravel()
    order = np.argsort(key)
    begins = changes(key[order])
    edge = np.cumsum(begins) - 1
    is_seam = ((np.bincount(edge, on_left[order]) > 0) & (np.bincount(edge, ~on_left[order]) > 0))[edge]
    corner, triangle = np.divmod(order, max(len(triangles), 1))
    joined, rim = np.flatnonzero(is_seam & ~begins), np.flatnonzero(~is_seam)
    rims = triangles[triangle[rim, None], (corner[rim, None] + [0, 1]) % 3]
    return Seams(triangle[joined - 1], triangle[joined], rims)


def _corner_hashes(corners: Floats) -> NDArray[np.uint64]:
    """A number for each corner. Corners whose coordinates round to the same whole numbers get the same one."""
    x, y, z = np.rint(corners).astype(np.int64).view(np.uint64)
    return _hash(_hash(_hash(x) + y) + z)


def _edge_hashes(corner_hashes: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """A number for each triangle, such that those of a closed mesh add up to 0.

    Each edge counts as its hash less the hash of its reverse, and a closed mesh runs along every edge both ways.
    """
    mixed, following = _hash(corner_hashes), [1, 2, 0]
    edges = _hash(mixed + corner_hashes[following]) - _hash(mixed[following] + corner_hashes)
    sums: NDArray[np.uint64] = edges.sum(axis=0)
    return sums


def _hash(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Mixes the bits of each number, so that sums of different numbers practically never agree."""
    mixed = (values ^ (values >> np.uint64(31))) * np.uint64(0x9E3779B97F4A7C15)
    return mixed ^ (mixed >> np.uint64(29))


def find_meshes(triangles: Floats, part: Ints) -> Ints:
    """For each triangle, the number of its mesh: the triangles of one part that share corners, to a millimetre."""
    if not len(triangles):
        return np.empty(0, dtype=np.intp)
    corners = np.column_stack([np.rint(triangles.reshape(-1, 3) * 1000), np.repeat(part, 3)])
    corner = np.unique(corners, axis=0, return_inverse=True)[1].reshape(-1, 3)
    return islands(int(corner.max()) + 1, corner[:, :2].ravel(), corner[:, 1:].ravel())[corner[:, 0]]
