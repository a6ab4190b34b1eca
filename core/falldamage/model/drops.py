"""Drops: where the character leaves a ledge, and what it lands on."""

from enum import StrEnum
from typing import Any, Self

from pydantic import Field, model_validator

from falldamage.errors import FieldError, quote
from falldamage.model.fields import REQUIRED, Model, Point, Quantity, field, number, switch
from falldamage.model.modifiers import MOST_MODIFIERS
from falldamage.model.names import Name


def modifiers_field() -> Any:
    return field((), "With", "The landing modifiers that apply, besides those that always do.", MOST_MODIFIERS)


def variant_field() -> Any:
    return field(None, "Variant", "The class of the character that is meant. None is the preset itself.", 200)


class Surface(StrEnum):
    GROUND = "ground"
    WATER = "water"
    NO_FALL_DAMAGE = "no-fall-damage"

    @property
    def label(self) -> str:
        return self.value.replace("-", " ").title()


class Outcome(StrEnum):
    SAFE = "safe"
    HURT = "hurt"
    DEAD = "dead"

    @property
    def label(self) -> str:
        return {"safe": "Safe", "hurt": "Hurts", "dead": "Kills"}[self.value]


class Fall(Model):
    """What every kind of drop has."""

    height: float = number(REQUIRED, "Height", "From the ledge down to the floor or the water.", Quantity.LENGTH)
    jump: bool = switch(False, "Leaves by", "Jumping off adds one Jump Height to the fall.")
    surface: Surface = field(Surface.GROUND, "Lands on", "Water and No Fall Damage surfaces make any landing free.")
    water_depth: float = number(1, "Water Depth", "Water deeper than Drown Depth kills.", Quantity.LENGTH)
    modifiers: tuple[Name, ...] = modifiers_field()


class Drop(Fall):
    """One trial drop. It is not saved."""

    health: float | None = number(
        None, "Start Health", "Health on leaving the ledge.", Quantity.POINTS, 0.00001, empty="Full"
    )
    air_jump_at: float | None = number(
        None,
        "Air Jump At",
        "Jump again on the way down, this far above the floor. The jump is cut to Min Jump Height.",
        Quantity.LENGTH,
        empty="None",
    )
    glide_at: float | None = number(
        None, "Glide At", "Glide from this far above the floor, or from a lower top.", Quantity.LENGTH, empty="None"
    )
    let_go_at: float | None = number(
        None, "Let Go At", "End the glide this far above the floor, and fall on.", Quantity.LENGTH, empty="The floor"
    )
    rescue_at: float | None = number(
        None,
        "Rescue At",
        "Flight, a teleport or a script ends the fall unharmed, this far above the floor.",
        Quantity.LENGTH,
        empty="None",
    )


class PinnedLedge(Model):
    """The ledge from which a named drop is measured again."""

    level: str = field(REQUIRED, "Level File", "The path of one of the preset's levels.", 4096)
    at: Point = Field(title="At", description="A point on the ledge, in the level file's coordinates.")


class NamedDrop(Fall):
    """A drop in the level, and what it should cost at full health."""

    name: str = field("", "Name", "What the team calls this drop.", 200)
    variant: str | None = variant_field()
    expect: Outcome | None = field(None, "Should be", "The outcome that this drop must have.")
    min_damage: float | None = number(
        None, "At Least", "The least damage, for a drop that should hurt.", Quantity.POINTS, empty="Any"
    )
    max_damage: float | None = number(
        None, "At Most", "The most damage, for a drop that should hurt.", Quantity.POINTS, empty="Any"
    )
    ledge: PinnedLedge | None = field(None, "Ledge", "Makes it a pin: its height and surface follow this ledge.")

    @model_validator(mode="before")
    @classmethod
    def _range_means_hurt(cls, data: object) -> object:
        """A range with no word on the outcome would otherwise check nothing."""
        bounds = ("min_damage", "max_damage", "minDamage", "maxDamage")
        if isinstance(data, dict) and any(data.get(key) is not None for key in bounds):
            return {"expect": Outcome.HURT} | data
        return data

    @model_validator(mode="after")
    def _check_range(self) -> Self:
        if self.min_damage is not None and self.max_damage is not None and self.min_damage > self.max_damage:
            cause = f"The least damage, {quote(self.min_damage)}, is above the most, {quote(self.max_damage)}."
            raise FieldError(cause, ("min_damage",))
        return self
