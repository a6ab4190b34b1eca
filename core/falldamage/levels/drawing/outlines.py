"""Boxes and arrows, each as one line through points. Points are metres, with two numbers in a side view."""

import numpy as np

from falldamage.levels.level import Floats
from falldamage.levels.placing import Spring

_RIM = [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]
# A line cannot take each edge of a box just once, so it goes down and up again at each corner of the top.
_EDGES = [*((*corner, 0) for corner in _RIM), *((*corner, z) for corner in _RIM for z in (1, 0, 1))]
_STEPS = np.linspace(0, 1, 9)[:, None]
_SIDEWAYS = 1.5  # metres of arrow for a spring that throws the body no higher
_HEAD = 0.3  # metres


def box_outline(box: Floats) -> Floats:
    """`box` is the lowest and the highest corner."""
    return np.take_along_axis(box, np.array(_RIM if box.shape[1] == 2 else _EDGES), axis=0)


def throw_arrow(spring: Spring) -> Floats:
    """From the face of a spring to the top of its throw, where the line ends. Always (east, north, up)."""
    (low, high), up = spring.box, spring.up
    with np.errstate(divide="ignore", invalid="ignore"):
        to_face = np.nanmin(np.where(up == 0, np.inf, (high - low) / 2 / np.abs(up)))
    start, level = (low + high) / 2 + up * to_face, up * (1, 1, 0)
    if up[2] > 0.1:  # a parabola, whose top is lower the more that the spring leans
        line = start + spring.height * up[2] * (2 * level * _STEPS + (up - level) * _STEPS * (2 - _STEPS))
    else:
        line = start + up * _SIDEWAYS * _STEPS
    ahead = (line[-1] - line[-3]) / max(float(np.linalg.norm(line[-1] - line[-3])), 1e-9)
    size = min(_HEAD, float(np.linalg.norm(line[-1] - start)) / 3)
    side = np.cross(ahead, (0, 1, 0) if abs(ahead[1]) < 0.9 else (1, 0, 0))
    side /= max(float(np.linalg.norm(side)), 1e-9)
    barbs = line[-1] + size * (0.6 * np.array([side, -side, np.cross(ahead, side), -np.cross(ahead, side)]) - ahead)
    return np.vstack([line, *(point for barb in barbs for point in (barb, line[-1]))])
