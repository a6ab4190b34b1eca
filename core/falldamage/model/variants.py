"""Variants: classes of one character, like an engine's prefab variants."""

from typing import Any, Self

from pydantic import field_serializer, field_validator
from pydantic.alias_generators import to_camel, to_snake

from falldamage.errors import FieldError, quote
from falldamage.model.building import build, changed
from falldamage.model.components import COMPONENTS
from falldamage.model.damage_curve import CurvePoint
from falldamage.model.fields import REQUIRED, Model, field
from falldamage.model.modifiers import MOST_MODIFIERS
from falldamage.model.moves import MOVES
from falldamage.model.named_lists import NAMED_LISTS, entry_changes
from falldamage.model.names import Name

Overrides = dict[str, dict[str, Any] | None]
"""By component and then by field, in Python names: ``{"health": {"max_health": 70}}``.

A list of named entries holds `EntryChanges`, or a tuple that replaces it whole.
A move that is listed is one that the variant has, even with no fields. With None, the variant lacks it.
"""

_STAND_INS = {"damage_curve": {"points": (CurvePoint.model_construct(at=0.0, damage=0.0),)}}
"""The fields that have no default. With these, the overrides of a component can be checked as a whole one."""


class Variant(Model):
    name: str = field(REQUIRED, "Name", "What this class of the character is called.", 200)
    modifiers: tuple[Name, ...] = field((), "Modifiers", "Landing modifiers that are always on for it.", MOST_MODIFIERS)
    overrides: Overrides = field({}, "Overrides", "The components' keys that differ. A move that it lacks is null.")

    @property
    def changes(self) -> dict[str, dict[str, Any]]:
        """The overrides, less the moves that it lacks."""
        return {key: values for key, values in self.overrides.items() if values is not None}

    def without(self, key: str) -> Self:
        """With no override of this component, so that it follows the base there."""
        return changed(self, overrides={each: values for each, values in self.overrides.items() if each != key})

    @field_validator("overrides")
    @classmethod
    def _check_overrides(cls, overrides: Overrides) -> Overrides:
        """They come out typed, under their Python names, and in the order of the Inspector."""
        given = {to_snake(key): values for key, values in overrides.items()}
        for key in given.keys() - COMPONENTS.keys():
            raise FieldError(f"{quote(key)} is not a component that a variant can override.", (key,))
        checked: Overrides = {}
        for key in filter(given.__contains__, COMPONENTS):
            values = given[key]
            if values is None and key not in MOVES:
                raise FieldError(f"A variant can lack a move, but not {quote(to_camel(key))}.", (key,))
            if values or key in MOVES:
                checked[key] = values and _checked_fields(key, values)
        return checked

    @field_serializer("overrides")
    def _spell_as_in_files(self, overrides: Overrides) -> Overrides:
        spelt = dict(overrides)
        for key, values in self.changes.items():
            lists = {
                name: {entry: fields and _camel_keys(fields) for entry, fields in changes.items()}
                for name, changes in entry_changes(key, values).items()
            }
            spelt[key] = _camel_keys(values | lists)
        return _camel_keys(spelt)


def _checked_fields(key: str, given: dict[str, Any]) -> dict[str, Any]:
    values = {to_snake(name): value for name, value in given.items()}
    lists = {
        name: NAMED_LISTS[key][name].checked(changes, (key, name))
        for name, changes in entry_changes(key, values).items()
    }
    plain = {name: value for name, value in values.items() if name not in lists}
    whole = build(COMPONENTS[key], _STAND_INS.get(key, {}) | plain, (key,), aliases=True)
    return {name: lists.get(name, value) for name, value in whole if name in values}


def _camel_keys(values: dict[str, Any]) -> dict[str, Any]:
    return {to_camel(name): value for name, value in values.items()}
