"""Variants: classes of one character, like an engine's prefab variants."""

from typing import Any

from pydantic import field_serializer, field_validator
from pydantic.alias_generators import to_camel, to_snake

from falldamage.errors import FieldError, quote
from falldamage.model.building import build
from falldamage.model.components import COMPONENTS
from falldamage.model.damage_curve import CurvePoint
from falldamage.model.fields import REQUIRED, Model, field
from falldamage.model.modifiers import MOST_MODIFIERS
from falldamage.model.named_lists import NAMED_LISTS, entry_changes
from falldamage.model.names import Name

Overrides = dict[str, dict[str, Any]]
"""By component and then by field, in Python names: ``{"health": {"max_health": 70}}``.

A list of named entries holds `EntryChanges`, or a tuple that replaces it whole.
"""

_STAND_INS: Overrides = {"damage_curve": {"points": (CurvePoint.model_construct(at=0.0, damage=0.0),)}}
"""The fields that have no default. With these, the overrides of a component can be checked as a whole one."""


class Variant(Model):
    name: str = field(REQUIRED, "Name", "What this class of the character is called.", 200)
    modifiers: tuple[Name, ...] = field((), "Modifiers", "Landing modifiers that are always on for it.", MOST_MODIFIERS)
    overrides: Overrides = field({}, "Overrides", "The components' keys that differ.")

    @field_validator("overrides")
    @classmethod
    def _check_overrides(cls, overrides: Overrides) -> Overrides:
        """They come out typed, under their Python names, and in the order of the Inspector."""
        given = {to_snake(key): values for key, values in overrides.items()}
        for key in given.keys() - COMPONENTS.keys():
            raise FieldError(f"{quote(key)} is not a component that a variant can override.", (key,))
        checked = {}
        for key, model in COMPONENTS.items():
            if values := {to_snake(name): value for name, value in given.get(key, {}).items()}:
                lists = {
                    name: NAMED_LISTS[key][name].checked(changes, (key, name))
                    for name, changes in entry_changes(key, values).items()
                }
                plain = {name: value for name, value in values.items() if name not in lists}
                whole = build(model, _STAND_INS.get(key, {}) | plain, (key,), aliases=True)
                checked[key] = {name: lists.get(name, value) for name, value in whole if name in values}
        return checked

    @field_serializer("overrides")
    def _spell_as_in_files(self, overrides: Overrides) -> Overrides:
        spelt = {}
        for key, values in overrides.items():
            lists = {
                name: {entry: fields and _camel_keys(fields) for entry, fields in changes.items()}
                for name, changes in entry_changes(key, values).items()
            }
            spelt[key] = _camel_keys(values | lists)
        return _camel_keys(spelt)


def _camel_keys(values: dict[str, Any]) -> dict[str, Any]:
    return {to_camel(name): value for name, value in values.items()}
