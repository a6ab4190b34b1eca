"""The moves with which the trial drop can end. It has one at a time, and only one that the character can make."""

from enum import Enum

from falldamage import Preset
from falldamage.model.drops import Drop


class Ending(Enum):
    """The value is what the designer reads."""

    NONE = "No move"
    AIR_JUMP = "A late air jump"
    GLIDE = "A glide"


_NO_MOVE: dict[str, object] = dict.fromkeys(("air_jump_at", "glide_at", "let_go_at"))
CHOSEN: dict[Ending, dict[str, object]] = {
    Ending.NONE: _NO_MOVE,
    Ending.AIR_JUMP: _NO_MOVE | {"air_jump_at": 0.25},
    Ending.GLIDE: _NO_MOVE | {"glide_at": 3},
}
"""The drop's values as each is chosen. The heights leave just enough room to see the move."""


def ending_of(drop: Drop) -> Ending:
    return Ending.GLIDE if drop.glide_at is not None else Ending.NONE if drop.air_jump_at is None else Ending.AIR_JUMP


def endings_for(character: Preset) -> list[Ending]:
    can = {Ending.AIR_JUMP: character.air_move and character.air_move.air_jumps, Ending.GLIDE: character.glide}
    return [ending for ending in Ending if can.get(ending, True)]


def with_one_ending(values: dict[str, object]) -> dict[str, object]:
    """An edit that sets or clears one move also clears the other, and a glide's end goes with its glide."""
    if "air_jump_at" in values or ("glide_at", None) in values.items():
        return _NO_MOVE | values
    return {"air_jump_at": None} | values if "glide_at" in values else values
