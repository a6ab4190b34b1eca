"""Damage types: a signed 32-bit integer beside every hit, with the ids that Second Life and its community use."""

from typing import Self

from pydantic import model_validator

from falldamage.errors import FieldError
from falldamage.model.fields import REQUIRED, Model, Quantity, damage_type, field, number

IMPACT, GENERIC, BLUDGEONING, PIERCING, EXPLOSIVE, CRUSHING, SUFFOCATION = -1, 0, 2, 8, 102, 103, 105

_DEFAULT_NAMES = (
    "impact generic acid bludgeoning cold electric fire force necrotic piercing poison psychic radiant slashing sonic "
    "emotional"
)
_COMMUNITY_NAMES = "medical repair explosive crushing anti-armor suffocation"  # by Nexii Malthus
STANDARD_TYPES = dict(enumerate(_DEFAULT_NAMES.split(), -1)) | dict(enumerate(_COMMUNITY_NAMES.split(), 100))
_STANDARD_PARENTS = {102: 6, 103: 6, 104: 8}


class CustomType(Model):
    id: int = damage_type(REQUIRED, "Id", "Any 32-bit integer that is not a standard type.")
    name: str = field("", "Name", "What this type is called.", 200)
    parent: int | None = damage_type(None, "Parent", "The type whose resistance this one takes.", empty="None")


class Resistance(Model):
    type: int = damage_type(REQUIRED, "Type", "The damage type, and with it its subtypes.")
    multiplier: float = number(
        1, "Multiplier", "0 is immune, 0.5 is half damage, 2 is double damage.", Quantity.PLAIN, high=1000
    )


class DamageTypes(Model):
    """Which kind of damage a fall is, and which kinds the character resists."""

    fall_type: int = damage_type(IMPACT, "Fall Type", "The damage type that a fall deals.")
    custom: tuple[CustomType, ...] = field((), "Custom Types", "Names and parents for the game's own types.", 1000)
    resistances: tuple[Resistance, ...] = field((), "Resistances", "Multipliers on incoming damage, by type.", 1000)

    @model_validator(mode="after")
    def _check_lists(self) -> Self:
        declared: set[int] = set()
        for index, custom in enumerate(self.custom):
            if custom.id in STANDARD_TYPES or custom.id in declared:
                taken = f"the standard type {STANDARD_TYPES[custom.id]}" if custom.id in STANDARD_TYPES else "declared"
                raise FieldError(f"Type {custom.id} is already {taken}.", ("custom", index, "id"))
            declared.add(custom.id)
        parents = self._parents()
        for index, custom in enumerate(self.custom):
            line = _lineage(custom.id, parents)
            if parents.get(line[-1]) == custom.id:
                loop = " → ".join(map(str, [*line[:20], custom.id]))
                raise FieldError(f"The parents form a loop: {loop}.", ("custom", index, "parent"))
        resisted: set[int] = set()
        for index, resistance in enumerate(self.resistances):
            if resistance.type in resisted:
                raise FieldError(f"Type {resistance.type} already has a resistance.", ("resistances", index, "type"))
            resisted.add(resistance.type)
        return self

    def _parents(self) -> dict[int, int]:
        return _STANDARD_PARENTS | {custom.id: custom.parent for custom in self.custom if custom.parent is not None}

    def known(self) -> list[int]:
        """Every standard or declared type."""
        return [*STANDARD_TYPES, *(custom.id for custom in self.custom)]

    def name_of(self, type_id: int) -> str:
        custom = (custom.name for custom in self.custom if custom.id == type_id)
        return STANDARD_TYPES.get(type_id) or next(custom, "") or f"type {type_id}"

    def label(self, type_id: int) -> str:
        name = self.name_of(type_id)
        return name if name == f"type {type_id}" else f"{name} ({type_id})"

    def multiplier(self, type_id: int) -> float:
        """The type's own resistance, or else that of its nearest ancestor."""
        own = {resistance.type: resistance.multiplier for resistance in self.resistances}
        return next((own[kind] for kind in _lineage(type_id, self._parents()) if kind in own), 1.0) if own else 1.0


def _lineage(type_id: int, parents: dict[int, int]) -> list[int]:
    """The type and its ancestors, stopping before any repeats."""
    line = {type_id: None}
    while type_id in parents and parents[type_id] not in line:
        type_id = parents[type_id]
        line[type_id] = None
    return list(line)
