"""Polygons to triangles. A fan would roof over the notch of an L-shaped floor, so concave ones are cut ear by ear."""

import numpy as np

from falldamage.errors import InputError
from falldamage.levels.arrays import Ints, expand
from falldamage.levels.level import Floats
from falldamage.levels.progress import Progress

_MOST_CONCAVE_CORNERS = 2000


def triangulate(points: Floats, corners: Ints, sizes: Ints, progress: Progress) -> Ints:
    """`corners` holds the polygons end to end, as indices into `points`. Returns three such indices a row."""
    if sizes.max() == 3:
        return corners.reshape(-1, 3)
    first = np.cumsum(sizes) - sizes
    polygon, second = expand(first + 1, sizes - 2)
    triangles = corners[np.stack([first[polygon], second, second + 1], axis=1)]
    a, b, c = (points[triangles[:, at]] for at in range(3))
    normal = np.cross(b - a, c - a)
    first_triangle = np.cumsum(sizes - 2) - (sizes - 2)
    facing = np.add.reduceat(normal, first_triangle)
    folded = np.einsum("ij,ij->i", normal, facing[polygon]) < -1e-9 * (facing**2).sum(axis=1)[polygon]
    for at in np.unique(polygon[folded]):
        progress(0.8)
        ring = corners[first[at] : first[at] + sizes[at]]
        if len(ring) > _MOST_CONCAVE_CORNERS:
            raise InputError(f"A concave face has more than {_MOST_CONCAVE_CORNERS} corners. Export triangles.")
        up = int(np.abs(facing[at]).argmax())
        flat = points[ring, (up + 1) % 3] + 1j * points[ring, (up + 2) % 3] * np.sign(facing[at, up])
        triangles[first_triangle[at] : first_triangle[at] + len(ring) - 2] = ring[_ears(flat.tolist())]
    return triangles


def _ears(places: list[complex]) -> list[tuple[int, int, int]]:
    """Triangles that fill an anticlockwise polygon."""

    def turn(a: int, b: int, c: int) -> float:
        return ((places[b] - places[a]).conjugate() * (places[c] - places[a])).imag

    ring = list(range(len(places)))
    dents = {b for b in ring if turn(b - 1, b, (b + 1) % len(ring)) <= 0}
    triangles, at, misses, patience = [], 0, 0, 20 * len(ring) + 1000
    while len(ring) > 2:
        at %= len(ring)
        a, b, c = ring[at - 1], ring[at], ring[(at + 1) % len(ring)]
        others = (d for d in dents if places[d] not in (places[a], places[b], places[c]))
        hopeless = misses > len(ring) or patience < 0  # one that crosses itself may have no ear
        if hopeless or (
            turn(a, b, c) > 0
            and not any(turn(a, b, d) >= 0 and turn(b, c, d) >= 0 and turn(c, a, d) >= 0 for d in others)
        ):
            triangles.append((a, b, c))
            dents.discard(ring.pop(at))
            misses = 0
        else:
            at, misses, patience = at + 1, misses + 1, patience - 1
    return triangles
