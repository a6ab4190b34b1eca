"""Round numbers for drags, nudges and rulers."""

from PySide6.QtCore import Qt

from falldamage.model.units import round_step, tidy


def snapped(value: float, step: float) -> float:
    return tidy(round(value / step) * step)


def dragged_to(value: float, per_pixel: float, modifiers: Qt.KeyboardModifier) -> float:
    """A dragged value has no more digits than a pixel can tell; Ctrl snaps it to a coarse grid."""
    pixels = 20 if modifiers & Qt.KeyboardModifier.ControlModifier else 1
    return snapped(value, round_step(per_pixel * pixels))
