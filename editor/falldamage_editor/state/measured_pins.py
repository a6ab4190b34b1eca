"""Pins as their levels were last found to be. They are laid over the document, and are no edit of it."""

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from falldamage import NamedDrop, Preset
from falldamage.model.building import changed
from falldamage.model.drops import Fall


class MeasuredPin(NamedTuple):
    stored: NamedDrop
    """As the document had it."""
    measured: NamedDrop


def with_measured_pins(preset: Preset, pins: Sequence[MeasuredPin]) -> Preset:
    """The very same object if no pin has moved."""
    moved = [pin for pin in pins if pin.measured != pin.stored]
    drops = tuple(_as_measured(drop, moved) for drop in preset.drops) if moved else preset.drops
    return preset if drops == preset.drops else changed(preset, drops=drops)


def _as_measured(drop: NamedDrop, pins: Sequence[MeasuredPin]) -> NamedDrop:
    """A pin is known by its ledge and its class, so it keeps its measure while it is renamed or moved in the list."""
    on_its_ledge = [pin for pin in pins if (pin.stored.ledge, pin.stored.variant) == (drop.ledge, drop.variant)]
    if not on_its_ledge:
        return drop
    stored, measured = max(on_its_ledge, key=lambda pin: pin.stored == drop)
    moved = [name for name in Fall.model_fields if getattr(measured, name) != getattr(stored, name)]
    return changed(drop, **{name: getattr(measured, name) for name in moved})


def moved_pins_note(before: Preset, after: Preset) -> str:
    """For one document under two sets of measures. Empty if they agree."""
    moved = [(old, new) for old, new in zip(before.drops, after.drops, strict=True) if old != new]
    if not moved:
        return ""
    (old, new), length = moved[0], before.units.length
    assert new.ledge
    is_same_height = length(old.height) == length(new.height)
    change = "was measured again" if is_same_height else f"was {length(old.height)} and is now {length(new.height)}"
    others = f", and {len(moved) - 1} more changed" if len(moved) > 1 else ""
    return f"In {PurePosixPath(new.ledge.level).name}, the pin “{new.name}” {change}{others}."
