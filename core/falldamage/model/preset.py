"""The document: one character's components, with the drops, routes and levels that it is tuned against."""

from typing import Any, Literal

from pydantic import Field, model_validator

from falldamage.model.components import AirMove, CharacterMotor, FallDamage, Health
from falldamage.model.damage_types import DamageTypes
from falldamage.model.drops import NamedDrop
from falldamage.model.fields import Model, field
from falldamage.model.levels import LevelSettings
from falldamage.model.routes import Route
from falldamage.model.units import Units

FORMAT_VERSION = 1

COMPONENTS: dict[str, type[Model]] = {
    "fall_damage": FallDamage,
    "health": Health,
    "air_move": AirMove,
    "character_motor": CharacterMotor,
    "damage_types": DamageTypes,
}
"""In the Inspector's order."""
REMOVABLE = ("health", "air_move", "damage_types")


class Preset(Model):
    """A Fall Damage Editor preset. Lengths are metres and times are seconds."""

    format_version: Literal[1] = field(FORMAT_VERSION, "Format Version", "The version of this file format.")
    name: str = field("Untitled", "Name", "What this preset is called.", 200)
    description: str = field("", "Description", "The feel that the numbers aim for, and why.", 20_000)
    units: Units = Field(default_factory=Units, title="Units")
    fall_damage: FallDamage = Field(default_factory=FallDamage, title="Fall Damage")
    health: Health | None = Field(default=None, title="Health")
    air_move: AirMove | None = Field(default=None, title="Air Move")
    character_motor: CharacterMotor = Field(default_factory=CharacterMotor, title="Character Motor")
    damage_types: DamageTypes | None = Field(default=None, title="Damage Types")
    drops: tuple[NamedDrop, ...] = field((), "Drops", "Named drops, and what each should cost.", 10_000)
    routes: tuple[Route, ...] = field((), "Routes", "Stretches of level, step by step.", 1000)
    levels: tuple[LevelSettings, ...] = field((), "Levels", "Level files, and how to read them.", 1000)

    @model_validator(mode="wrap")
    @classmethod
    def _adopt_own_motor(cls, data: Any, validate: Any) -> Any:
        """An absent `character` is the preset's own motor; only an explicit None is nobody."""
        preset = validate(data)
        if "character" not in preset.fall_damage.model_fields_set:
            own = preset.fall_damage.model_copy(update={"character": preset.character_motor.name})
            preset.__dict__["fall_damage"] = own  # frozen, but not yet seen by anyone
        return preset

    @property
    def has_character(self) -> bool:
        return self.fall_damage.character == self.character_motor.name

    @property
    def types(self) -> DamageTypes:
        """The Damage Types component, or the defaults that hold without one."""
        return self.damage_types or _NO_RESISTANCES


_NO_RESISTANCES = DamageTypes.model_construct()


def new_preset(name: str = "Untitled") -> Preset:
    """A complete character with every default."""
    return Preset(name=name, health=Health(), air_move=AirMove())
