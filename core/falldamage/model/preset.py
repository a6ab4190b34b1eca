"""The document: one character's components, with the drops, routes and levels that it is tuned against."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from falldamage.errors import FieldError, quote
from falldamage.model.components import AirMove, CharacterMotor, FallDamage, Health
from falldamage.model.damage_curve import DamageCurve
from falldamage.model.damage_types import DamageTypes
from falldamage.model.drops import NamedDrop
from falldamage.model.exports import RememberedExport
from falldamage.model.fields import Model, field
from falldamage.model.levels import LevelSettings
from falldamage.model.modifiers import LandingModifier, LandingModifiers
from falldamage.model.moves import Crouch, Dash, Glide, Mantle, Sprint, WallClimb, WallJump
from falldamage.model.named_lists import NAMED_LISTS, overridden_component
from falldamage.model.names import check_unique_names
from falldamage.model.routes import Route
from falldamage.model.units import Units
from falldamage.model.variants import Variant

FORMAT_VERSION = 3


class Preset(Model):
    """A Fall Damage Editor preset. Lengths are metres and times are seconds."""

    format_version: Literal[3] = field(FORMAT_VERSION, "Format Version", "The version of this file format.")
    name: str = field("Untitled", "Name", "What this preset is called.", 200)
    description: str = field("", "Description", "The feel that the numbers aim for, and why.", 20_000)
    units: Units = Field(default_factory=Units, title="Units")
    fall_damage: FallDamage = Field(default_factory=FallDamage, title="Fall Damage")
    damage_curve: DamageCurve | None = Field(default=None, title="Damage Curve")
    landing_modifiers: LandingModifiers | None = Field(default=None, title="Landing Modifiers")
    health: Health | None = Field(default=None, title="Health")
    air_move: AirMove | None = Field(default=None, title="Air Move")
    character_motor: CharacterMotor = Field(default_factory=CharacterMotor, title="Character Motor")
    sprint: Sprint | None = Field(default=None, title="Sprint")
    crouch: Crouch | None = Field(default=None, title="Crouch")
    mantle: Mantle | None = Field(default=None, title="Mantle")
    wall_jump: WallJump | None = Field(default=None, title="Wall Jump")
    wall_climb: WallClimb | None = Field(default=None, title="Wall Climb")
    dash: Dash | None = Field(default=None, title="Dash")
    glide: Glide | None = Field(default=None, title="Glide")
    damage_types: DamageTypes | None = Field(default=None, title="Damage Types")
    variants: tuple[Variant, ...] = field((), "Variants", "Classes of this character, by what differs.", 100)
    drops: tuple[NamedDrop, ...] = field((), "Drops", "Named drops, and what each should cost.", 10_000)
    routes: tuple[Route, ...] = field((), "Routes", "Stretches of level, step by step.", 1000)
    levels: tuple[LevelSettings, ...] = field((), "Levels", "Level files, and how to read them.", 1000)
    exports: tuple[RememberedExport, ...] = field((), "Exports", "The files that should follow this preset.", 1000)

    @model_validator(mode="after")
    def _check_variants(self) -> Self:
        check_unique_names("variant", self.variant_names, "variants")
        for index, variant in enumerate(self.variants):
            curve = variant.overrides.get("damage_curve")
            if curve and self.damage_curve is None and "points" not in curve:
                cause = "The preset has no Damage Curve, so a variant's own curve needs its points."
                raise FieldError(cause, ("variants", index, "overrides", "damage_curve"))
            # Two lists that are each fine can clash once one is laid over the other, as in a loop of parents.
            for key in NAMED_LISTS.keys() & variant.overrides.keys():
                try:
                    overridden_component(key, getattr(self, key), variant.changes[key])
                except FieldError as error:
                    cause = f"In the variant {quote(variant.name)}: {error.cause}"
                    raise FieldError(cause, ("variants", index, "overrides", key)) from None
        return self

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
    def modifiers(self) -> tuple[LandingModifier, ...]:
        return self.landing_modifiers.modifiers if self.landing_modifiers else ()

    @property
    def modifier_names(self) -> list[str]:
        return [modifier.name for modifier in self.modifiers]

    @property
    def variant_names(self) -> list[str]:
        return [variant.name for variant in self.variants]

    def modifier_names_of(self, variant: str | None) -> list[str]:
        """A variant may add and remove modifiers. An unknown variant has the preset's own."""
        overrides = next((each.changes for each in self.variants if each.name == variant), {})
        own = overrides.get("landing_modifiers", {}).get("modifiers", {})
        return NAMED_LISTS["landing_modifiers"]["modifiers"].names(self.modifiers, own)

    @property
    def full_health(self) -> float:
        """Without Health, damage is counted in percent."""
        return self.health.max_health if self.health else 100.0

    @property
    def fall_multiplier(self) -> float:
        """What resistances and invulnerability leave of a fall that is not lethal."""
        if self.health and self.health.invulnerable:
            return 0.0
        return self.types.multiplier(self.types.fall_type)

    @property
    def types(self) -> DamageTypes:
        """The Damage Types component, or the defaults that hold without one."""
        return self.damage_types or _NO_RESISTANCES


_NO_RESISTANCES = DamageTypes.model_construct()


def new_preset(name: str = "Untitled") -> Preset:
    """A complete character with every default."""
    return Preset(name=name, health=Health(), air_move=AirMove())
