"""What a preset remembers about a level file."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field

from falldamage.model.fields import REQUIRED, SMALLEST, Model, Quantity, field, number, switch


class Role(StrEnum):
    SOLID = "solid"
    ONE_WAY = "one-way"
    WATER = "water"
    NO_FALL_DAMAGE = "no-fall-damage"
    KILL = "kill"
    IGNORE = "ignore"


class Up(StrEnum):
    Y = "y"
    Z = "z"


class Move(StrEnum):
    STEP = "step"
    RUN = "run"
    JUMP = "jump"


Point = Annotated[tuple[Annotated[float, Field(strict=True, ge=-1e9, le=1e9)], ...], Field(min_length=2, max_length=3)]


class LevelSettings(Model):
    """Corrections to what is guessed about a level. Null or empty means: keep the guess."""

    path: str = field(REQUIRED, "Level File", "Relative to the preset file, with / between folders.", 4096)
    units_per_metre: float | None = number(
        None, "Scale", "Map units or pixels in one metre.", Quantity.PLAIN, SMALLEST, empty="Guess"
    )
    up: Up | None = field(None, "Up Axis", "The axis of a 3D level that points to the sky.")
    move: Move = field(Move.STEP, "Leaves by", "Straight down past the edge, at a run, or with a running jump.")
    steep_lands: bool = switch(True, "Steep Faces Land", "A face too steep to stand on still counts as the landing.")
    roles: dict[str, Role] = field({}, "Roles", "What each layer, value, class, texture or node is.")
    starts: tuple[Point, ...] = field((), "Start Points", "Where play begins, in the level file's coordinates.", 1000)
