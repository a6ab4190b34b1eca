"""A way that goes there and back keeps to the right, like traffic, and has arrows. So both directions can be seen."""

import numpy as np

from falldamage.levels.level import Floats
from falldamage_editor.state.level.priced import HeightBand
from falldamage_editor.views.level.canvas.content import Stroke
from falldamage_editor.views.level.canvas.picture import Camera

LANE_PIXELS = 3.5
_BETWEEN_ARROWS = 60  # pixels at the least
_MOST_ARROWS = 2000  # along the whole way, of which few are in the picture by then
_ARROW = np.array([(6, 0), (-4, 4.5), (-4, -4.5)])
"""Pixels ahead and to the right."""


def thinned(points: Floats, shortest: float) -> Floats:
    """The line with its points about `shortest` apart. A jump has dozens, which makes a long way slow to draw."""
    is_new = np.diff(_covered(points) // shortest, prepend=-1) > 0
    is_new[-1] = True
    return np.compress(is_new, points, axis=0)


def in_lane(pixels: Floats, aside: float) -> Floats:
    """A line through pixels, moved to the right of its direction."""
    if not aside:
        return pixels
    moves = np.linalg.norm(np.diff(pixels, axis=0), axis=1) > 1e-3
    ends = np.stack([pixels[:-1][moves], pixels[1:][moves]], axis=1)
    return np.asarray(ends + aside * _ahead_and_right(ends)[:, 1:]).reshape(-1, 2)


def arrowheads(stroke: Stroke, camera: Camera, band: HeightBand) -> list[list[list[float]]]:
    """The corners of each, in pixels. They are spaced in metres, so that they stay in place as the camera moves."""
    if not stroke.aside:
        return []
    points = stroke.points
    covered = _covered(points)
    least = max(_BETWEEN_ARROWS / camera.scale_at(points.mean(axis=0)), covered[-1] / _MOST_ARROWS)
    step = 2 ** np.ceil(np.log2(least))
    metres = np.arange(step / 2, covered[-1], step)[:, None] + (-step / 30, step / 30)
    pieces = np.stack([np.interp(metres, covered, axis) for axis in points.T], axis=-1)
    ends = camera.pixels(pieces)
    is_seen = ((ends >= 0) & (ends <= (camera.width, camera.height))).all(axis=(1, 2)) & band.holds(pieces[:, 0, -1])
    ends = ends[is_seen & (np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1) > 1)]
    corners: list[list[list[float]]] = (
        ends.mean(axis=1, keepdims=True) + (_ARROW + np.array([0, stroke.aside])) @ _ahead_and_right(ends)
    ).tolist()
    return corners


def _covered(points: Floats) -> Floats:
    """How far along the line each point is."""
    return np.cumsum(np.linalg.norm(np.diff(points, axis=0, prepend=points[:1]), axis=1))


def _ahead_and_right(ends: Floats) -> Floats:
    """Two unit vectors for each piece of a line. A picture's y runs down."""
    ahead = ends[:, 1] - ends[:, 0]
    ahead /= np.linalg.norm(ahead, axis=1, keepdims=True)
    return np.stack([ahead, ahead[:, ::-1] * (-1, 1)], axis=1)
