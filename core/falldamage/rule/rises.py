"""Which rises end a fall. The tracker and the engines' config go by this."""

from falldamage.model.preset import Preset

WALL_MOVES = ("mantle", "wall_jump", "wall_climb")
"""The moves that rise from a wall, by their field in a preset."""


def air_jump_ends_fall(preset: Preset) -> bool:
    return preset.air_move is None or preset.air_move.air_jump_ends_fall


def wall_moves(preset: Preset) -> list[str]:
    """Those that the character can make during a fall. With none, a rise beside a wall is only an air jump."""
    return [name for name in WALL_MOVES if (move := getattr(preset, name)) and getattr(move, "in_air", True)]
