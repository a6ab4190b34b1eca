"""Round numbers for drags, nudges and rulers."""

import math

from PySide6.QtCore import Qt

from falldamage.model.units import tidy


def round_step(size: float) -> float:
    """The smallest of 1, 2 and 5 times a power of ten that is at least `size`."""
    power = 10.0 ** math.floor(math.log10(max(size, 1e-9)))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= size * (1 - 1e-9))


def snapped(value: float, step: float) -> float:
    return tidy(round(value / step) * step)


def dragged_to(value: float, per_pixel: float, modifiers: Qt.KeyboardModifier) -> float:
    """A dragged value has no more digits than a pixel can tell; Ctrl snaps it to a coarse grid."""
    pixels = 20 if modifiers & Qt.KeyboardModifier.ControlModifier else 1
    return snapped(value, round_step(per_pixel * pixels))
