"""The ledge heights that a level is built to."""

from falldamage.model.preset import Preset
from falldamage.simulation.curve import curve_of


def summary(preset: Preset) -> str:
    """The headline figures, in one line."""
    curve, length = curve_of(preset), preset.units.length
    safe, deadly = curve.highest_safe(), curve.reaches(1)
    if safe is None:
        return "No fall ever hurts"
    parts = [
        f"Free up to {length(safe)}",
        "no single fall kills" if deadly is None else f"survivable below {length(deadly)}",
    ]
    if preset.air_move and (jump := preset.air_move.jump_height):
        ledges = (length(max(0, height - jump)) for height in (safe, deadly) if height is not None)
        parts.append(f"with a jump: {' and '.join(ledges)}")
    return "  ·  ".join(parts)
