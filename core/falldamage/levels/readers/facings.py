"""Which way is up for an object that is turned or flipped. A spring throws that way."""

import numpy as np
from numpy.typing import ArrayLike

from falldamage.levels.level import Facing, Floats
from falldamage.levels.trapezoids import LEFT, RIGHT

_STRAIGHT = 0.9998  # the cosine of about one degree
_FLAT = 0.5  # of its other sides


def model_up(transform: Floats, triangles: Floats) -> Floats:
    """The own up of a node that may come from a tool with Z up. `triangles` are in the world, where Y is up.

    Such a node lies on its back, and its own up is its Z. That shows in a pad that is flat along Z, or else in a Z
    that points straight up.
    """
    axes = _unit(transform[:3, :3].T)
    lies_on_its_back = False
    if abs(axes[1, 1]) <= _STRAIGHT and len(triangles):
        x, y, z = np.ptp(axes @ triangles.reshape(-1, 3).T, axis=1)
        lies_on_its_back = z < _FLAT * min(x, y) or (axes[2, 1] > _STRAIGHT and y >= _FLAT * min(x, z))
    up: Floats = axes[2 if lies_on_its_back else 1]
    return up


def facing_of(part: str, pieces: Floats, ups: ArrayLike, y_up: bool) -> Facing | None:
    """None if all of the triangles or trapezoids stand upright. `y_up` is false where y points down.

    `ups` is one direction for them all, or one for each of several equally long runs of them.
    """
    is_3d = pieces.ndim == 3
    directions = _unit(np.reshape(ups, (-1, 3 if is_3d else 2)))
    is_turned = (directions[:, 1] * (1 if y_up else -1) < _STRAIGHT) & directions.any(axis=1)
    if not (is_turned.any() and len(pieces)):
        return None
    corners = pieces if is_3d else pieces[:, [[LEFT, 2], [RIGHT, 3], [LEFT, 4], [RIGHT, 5]]]
    runs = corners.reshape(len(directions), -1, directions.shape[1])[is_turned]
    return Facing(part, np.stack([runs.min(axis=1), runs.max(axis=1)], axis=1), directions[is_turned])


def _unit(rows: Floats) -> Floats:
    """What is scaled down to nothing has no direction, and stays 0."""
    unit: Floats = rows / np.maximum(np.sqrt((rows * rows).sum(axis=1, keepdims=True)), 1e-30)
    return unit
