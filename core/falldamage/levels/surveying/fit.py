"""Shafts and passages that the body is too large for. The survey closes them without a trace, so they are named."""

from collections.abc import Iterator

import numpy as np

from falldamage.levels import trapezoids
from falldamage.levels.arrays import expand
from falldamage.levels.level import Floats, Frame
from falldamage.levels.terrain.side.columns import TOUCH_METRES
from falldamage.levels.trapezoids import HIGH_LEFT, HIGH_RIGHT, LEFT, LOW_LEFT, LOW_RIGHT, RIGHT
from falldamage.model.components import CharacterMotor
from falldamage.model.units import short

_NEAR = 3.0
"""Metres from a reached floor within which a gap matters."""
_SHORTEST_PASSAGE = 3.0  # metres
_MOST_PAIRS = 2_000_000
_MOST_GAPS = 200


def notes_on_fit(solids: Floats, reached: Floats, motor: CharacterMotor, frame: Frame) -> Iterator[str]:
    """`solids` are trapezoids and `reached` are points. A gap under half the body's size is taken to be a crack."""
    is_box = (solids[:, LOW_LEFT] == solids[:, LOW_RIGHT]) & (solids[:, HIGH_LEFT] == solids[:, HIGH_RIGHT])
    boxes, width = solids[is_box][:, [LEFT, RIGHT, LOW_LEFT, HIGH_LEFT]], 2 * motor.radius
    turned = [2, 3, 0, 1]
    shafts = _open_and_near(_gaps(boxes, width + TOUCH_METRES, motor.height), solids, reached)
    passages = _open_and_near(
        _gaps(boxes[:, turned], motor.height - 2 * TOUCH_METRES, _SHORTEST_PASSAGE)[:, turned], solids, reached
    )

    def some(gaps: Floats, noun: str) -> str:
        place = frame.place_in_words(gaps[0].reshape(2, 2).mean(axis=1))
        return f"the {noun} at {place}" if len(gaps) == 1 else f"{len(gaps)} {noun}s, such as the one at {place}"

    if len(shafts):
        yield (
            f"The body is {short(width)} m wide, which closes {some(shafts, 'shaft')}. "
            f"If the player fits there, set Radius under {short((shafts[0, 1] - shafts[0, 0]) / 2)} m."
        )
    if len(passages):
        yield (
            f"The body is {short(motor.height)} m tall, which closes {some(passages, 'passage')}. "
            f"If the player fits there, set Height to {short(passages[0, 3] - passages[0, 2])} m, or check the scale."
        )


def _gaps(boxes: Floats, widest: float, shortest: float) -> Floats:
    """The gaps between boxes that stand side by side. All are rows of left, right, bottom, top."""
    boxes = boxes[np.argsort(boxes[:, 0], kind="stable")]
    first, beyond = (np.searchsorted(boxes[:, 0], boxes[:, 1] + width) for width in (widest / 2, widest))
    if (beyond - first).sum() > _MOST_PAIRS:
        return np.empty((0, 4))
    one, other = expand(first, np.maximum(beyond - first, 0))
    low, high = np.maximum(boxes[one, 2], boxes[other, 2]), np.minimum(boxes[one, 3], boxes[other, 3])
    gaps = np.column_stack([boxes[one, 1], boxes[other, 0], low, low, high, high])[high > low]
    gaps = trapezoids.joined(gaps, stack=True)[:, [LEFT, RIGHT, LOW_LEFT, HIGH_LEFT]]
    return gaps[gaps[:, 3] - gaps[:, 2] >= shortest]


def _open_and_near(gaps: Floats, solids: Floats, reached: Floats) -> Floats:
    """The gaps that nothing else fills, and that begin or end near a reached point."""
    from scipy.spatial import KDTree  # slow to import, so it waits for a level

    distance = KDTree(reached).query(gaps[:, [[0, 2], [1, 3]]], distance_upper_bound=_NEAR)[0]
    gaps = gaps[np.isfinite(distance).any(axis=1)][:_MOST_GAPS]
    x, y = (gaps[:, axis : axis + 2].mean(axis=1)[:, None] for axis in (0, 2))
    low, high = solids[:, 2:].min(axis=1), solids[:, 2:].max(axis=1)
    is_filled = ((solids[:, LEFT] <= x) & (x <= solids[:, RIGHT]) & (low <= y) & (y <= high)).any(axis=1)
    found: Floats = gaps[~is_filled]
    return found
