"""The flat config that an engine loads: what it holds of a preset, and the preset that it opens as."""

from typing import Any, Literal

from pydantic.alias_generators import to_camel

from falldamage.errors import FieldError, quote
from falldamage.files.json_text import Members, squash
from falldamage.files.reading import read_model
from falldamage.model.building import changed
from falldamage.model.components import AirMove, CharacterMotor, FallDamage, Health
from falldamage.model.damage_curve import DamageCurve
from falldamage.model.fields import REQUIRED, SMALLEST, Quantity, field, number
from falldamage.model.modifiers import MOST_MODIFIERS, LandingModifiers
from falldamage.model.moves import MOVES
from falldamage.model.names import Name
from falldamage.model.preset import Preset, new_preset
from falldamage.model.units import Units
from falldamage.model.variants import Variant
from falldamage.model.varying import overridden, with_variant_as
from falldamage.rule.rises import WALL_MOVES, air_jump_ends_fall, wall_moves

CONFIG_VERSION = 3
LEFT_OUT = {"airJumpEndsFall": True, "wallMoves": []}
"""The keys of version 3. At these values they are left out, so that other configs stay as older scripts know them."""


class _RuleKeys(FallDamage):
    """The six settings, and beside them what the scripts need of the other components."""

    max_health: float = Health.model_fields["max_health"]  # type: ignore[assignment]
    slope_limit: float = CharacterMotor.model_fields["slope_limit"]  # type: ignore[assignment]
    damage_curve: DamageCurve | None = field(None, "Damage Curve", "In place of the line or Steps.")
    landing_modifiers: LandingModifiers | None = field(None, "Landing Modifiers", "Surfaces, gear and moves.")
    air_jump_ends_fall: bool = AirMove.model_fields["air_jump_ends_fall"]  # type: ignore[assignment]
    wall_moves: tuple[Literal["mantle", "wallJump", "wallClimb"], ...] = field(
        (), "Wall Moves", "With any of these, a rise from a wall ends a fall though an air jump does not.", 3
    )


class _VariantKeys(_RuleKeys):
    """Holds only the keys that differ. Each replaces the config's own whole, so that a script need not merge."""

    name: str = field(REQUIRED, "Name", "What the game calls this variant.", 200)
    modifiers: tuple[Name, ...] = field((), "Modifiers", "Those that are always on for it.", MOST_MODIFIERS)


class _ConfigKeys(_RuleKeys):
    config_version: Literal[1, 2, 3] = field(1, "Config Version", "The version of this file format.")
    pixels_per_metre: float | None = number(None, "Pixels per Metre", "For a 2D game.", Quantity.PLAIN, SMALLEST)
    variants: tuple[_VariantKeys, ...] = field((), "Variants", "Classes of this character.", 100)


def versions_needed(preset: Preset) -> dict[str, int]:
    """The name of each thing that this preset uses beyond the six settings, and the config version that brought it."""
    parts = [
        ("the Damage Curve", 2, preset.damage_curve is not None),
        ("the landing modifiers", 2, bool(preset.modifiers)),
        ("the variants", 2, bool(preset.variants)),
        ("Slope Limit", 2, preset.character_motor.slope_limit != CharacterMotor().slope_limit),
        ("Air Jump Ends Fall", 3, bool(with_air_jump_ends_fall_off(preset))),
    ]
    return {name: version for name, version, used in parts if used}


def config_version(preset: Preset) -> int:
    """The oldest that can hold this preset. Scripts report a config that is newer than they are."""
    return max(versions_needed(preset).values(), default=1)


def with_air_jump_ends_fall_off(preset: Preset) -> list[Preset]:
    """Those of the character and its variants that have it off."""
    characters = [preset, *(overridden(preset, name) for name in preset.variant_names)]
    return [each for each in characters if not air_jump_ends_fall(each)]


def config_keys(preset: Preset, pixels_per_metre: float | None = None) -> dict[str, Any]:
    """In metres. None of the six settings is left out, since Unity keeps the old value of a missing key."""
    scale = {} if pixels_per_metre is None else {"pixelsPerMetre": pixels_per_metre}
    if (version := config_version(preset)) == 1:
        return _six_keys(preset) | scale
    own = _rule_keys(preset)
    variants = [
        {
            "name": variant.name,
            "modifiers": [name for name in variant.modifiers if name in preset.modifier_names_of(variant.name)],
            **{key: value for key, value in _rule_keys(overridden(preset, variant.name)).items() if value != own[key]},
        }
        for variant in preset.variants
    ]
    said = {key: value for key, value in own.items() if (key, value) not in LEFT_OUT.items()}
    return {"configVersion": version, **_six_keys(preset), **scale, **said, "variants": variants}


def _six_keys(preset: Preset) -> dict[str, Any]:
    return preset.fall_damage.model_dump(mode="json", exclude={"character"})


def _rule_keys(preset: Preset) -> dict[str, Any]:
    return _six_keys(preset) | {
        "maxHealth": preset.full_health,
        "slopeLimit": preset.character_motor.slope_limit,
        **preset.model_dump(mode="json", include={"damage_curve", "landing_modifiers"}),
        "airJumpEndsFall": air_jump_ends_fall(preset),
        "wallMoves": [] if air_jump_ends_fall(preset) else [to_camel(name) for name in wall_moves(preset)],
    }


def read_config(members: Members) -> Preset:
    """An untitled default character, with the config's values."""
    keys = {squash(key): key for key in members}
    version = members.get(keys.get("configversion", ""))
    if isinstance(version, int | float) and version > CONFIG_VERSION:
        cause = f"The config is from a newer Fall Damage Editor: update this one. It is version {quote(version)}."
        raise FieldError(cause, ("config_version",))
    if isinstance(members.get(keys.get("character", "")), dict):  # Unity writes a reference to a scene object
        del members[keys["character"]]
    config = read_model(_ConfigKeys, members)
    preset = _with_keys(new_preset(), config)
    if config.pixels_per_metre:
        preset = changed(preset, units=Units(name="px", per_metre=config.pixels_per_metre))
    preset = changed(
        preset, variants=tuple(Variant(name=each.name, modifiers=each.modifiers) for each in config.variants)
    )
    for index, each in enumerate(config.variants):
        for key in ("damage_curve", "landing_modifiers"):
            if key in each.model_fields_set and getattr(each, key) is None and getattr(preset, key):
                raise FieldError("A variant can change a component, but not remove it.", ("variants", index, key))
        preset = with_variant_as(preset, each.name, _with_keys(overridden(preset, each.name), each))
    return preset


def _with_keys(preset: Preset, keys: _RuleKeys) -> Preset:
    """Each key that the file gave goes into the component that has a field of its name."""
    given = {name: getattr(keys, name) for name in keys.model_fields_set - {"character", "name"}}
    components = {name: given[name] for name in given.keys() & {"damage_curve", "landing_modifiers"}}
    if "wall_moves" in given:  # a config only names them, so they open with their usual numbers
        components |= {name: MOVES[name]() if to_camel(name) in keys.wall_moves else None for name in WALL_MOVES}
    for name in ("fall_damage", "health", "air_move", "character_motor"):
        old = getattr(preset, name)
        components[name] = changed(old, **{key: given[key] for key in given.keys() & vars(old).keys()})
    return changed(preset, **components)
