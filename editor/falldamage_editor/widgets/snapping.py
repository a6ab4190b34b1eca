"""Round numbers for drags, nudges and rulers."""

from PySide6.QtCore import Qt

from falldamage.model.units import round_step, tidy


def snapped(value: float, step: float) -> float:
    return tidy(round(value / step) * step)


def dragged_to(value: float, per_pixel: float, modifiers: Qt.KeyboardModifier, grain: int = 1) -> float:
    """Round a dragged value to about `grain` pixels' worth. With Ctrl it snaps to a coarser grid."""
    pixels = 20 if modifiers & Qt.KeyboardModifier.ControlModifier else grain
    return snapped(value, round_step(per_pixel * pixels))
