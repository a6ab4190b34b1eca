"""Which classes of the character play each of a preset's levels."""

from falldamage.model.building import changed
from falldamage.model.components import CharacterMotor
from falldamage.model.levels import LevelSettings
from falldamage.model.patterns import normal_path
from falldamage.model.preset import Preset


def same_path(one: str, other: str) -> bool:
    return normal_path(one) == normal_path(other)


def same_level(one: LevelSettings, other: LevelSettings) -> bool:
    return one.room == other.room and same_path(one.path, other.path)


def players_of(preset: Preset, entry: LevelSettings) -> list[str | None]:
    """The variants that play one of the preset's level entries. None is the base, and comes first."""
    if entry.variant is not None:
        return [entry.variant]
    with_own_entry = {other.variant for other in preset.levels if same_level(other, entry)}
    left_out = with_own_entry | set(entry.not_played_by)
    return [None, *(name for name in preset.variant_names if name not in left_out)]


def as_played_by(entry: LevelSettings, variant: str | None) -> LevelSettings:
    """The entry as if it named this class, which is what a survey, the prices and the ways take."""
    return changed(entry, variant=variant, not_played_by=())


def class_name(preset: Preset, variant: str | None) -> str:
    """What the designer calls a class. The base goes by the character's name, where it has one of its own."""
    name = preset.character_motor.name.strip()
    is_its_own = name not in ("", CharacterMotor.model_fields["name"].default, *preset.variant_names)
    return variant or (name if is_its_own else "Base")
