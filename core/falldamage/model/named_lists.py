"""The lists whose entries go by a name or an id. A variant changes them entry by entry, and the rest follows the base.

The changes are a JSON merge patch (RFC 7396) over the entries by name:

    base      [Roll, Snow, Hay]
    variant   {"Roll": {"damage_factor": 0.25}, "Snow": None, "Bulk": {"damage_factor": 2}}
    result    [Roll with another damage factor, Hay, Bulk]
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic.alias_generators import to_snake

from falldamage.errors import FieldError, Place, quote
from falldamage.model.building import build, changed
from falldamage.model.components import COMPONENTS
from falldamage.model.damage_types import CustomType, Resistance
from falldamage.model.fields import Model
from falldamage.model.modifiers import LandingModifier

EntryChanges = dict[str, dict[str, Any] | None]
"""By an entry's name: the fields that differ, or None where the variant goes without that entry."""


@dataclass(frozen=True)
class NamedList:
    model: type[Model]
    name_field: str
    """The field that tells the entries apart."""
    noun: str

    def name_of(self, entry: Model) -> str:
        """An id is text here too, as every key in JSON is."""
        return str(getattr(entry, self.name_field))

    def by_name(self, entries: Sequence[Model]) -> dict[str, Model]:
        return {self.name_of(entry): entry for entry in entries}

    def fields_of(self, entry: Model) -> dict[str, Any]:
        return {field: value for field, value in entry if field != self.name_field}

    def new_entry(self, name: str, values: Mapping[str, object], place: Place = ()) -> Model:
        typed: str | int = name
        if self.model.model_fields[self.name_field].annotation is int:
            with suppress(ValueError):  # the model refuses it, in the designer's words
                typed = int(name)
        return build(self.model, {**values, self.name_field: typed}, place)

    def checked(self, changes: Mapping[Any, object], place: Place) -> EntryChanges:
        """Changes as a file or a program gave them, typed and under their Python names."""
        checked: EntryChanges = {}
        for name, given in ((str(name), given) for name, given in changes.items()):
            if not isinstance(given, dict | None):
                raise FieldError(f"An object in {{ }}, or null, is needed here, not {quote(given)}.", (*place, name))
            values = {to_snake(field): value for field, value in (given or {}).items()}
            entry = self.new_entry(name, values, (*place, name))
            if values.get(self.name_field, getattr(entry, self.name_field)) != getattr(entry, self.name_field):
                cause = f"This {self.noun} is listed under {quote(name)}, so it cannot have another {self.name_field}."
                raise FieldError(cause, (*place, name, self.name_field))
            if self.name_of(entry) in checked:
                raise FieldError(f"The {self.noun} {quote(name)} is given twice.", (*place, name))
            own = {field: value for field, value in self.fields_of(entry).items() if field in values}
            checked[self.name_of(entry)] = None if given is None else own
        return checked

    def laid_over(self, base: Sequence[Model], changes: EntryChanges) -> tuple[Model, ...]:
        """The base's entries keep their order, and the variant's own come after them."""
        entries = self.by_name(base)
        for name, values in changes.items():
            if values is None:
                entries.pop(name, None)
            else:
                entries[name] = changed(entries[name], **values) if name in entries else self.new_entry(name, values)
        return tuple(entries.values())

    def names(self, base: Sequence[Model], own: EntryChanges | tuple[Model, ...]) -> list[str]:
        """The names in a variant's list, without the work of building its entries."""
        if isinstance(own, tuple):
            return list(self.by_name(own))
        return [name for name, entry in {**self.by_name(base), **own}.items() if entry is not None]

    def changes_from(self, base: Sequence[Model], entries: Sequence[Model], earlier: EntryChanges) -> EntryChanges:
        """What turns `base` into `entries`. An `earlier` change that still holds stays, even if the base agrees."""
        inherited, wanted = self.by_name(base), self.by_name(entries)
        changes: EntryChanges = {name: None for name in inherited if name not in wanted}
        for name, entry in wanted.items():
            differing = {
                field: value
                for field, value in self.fields_of(entry).items()
                if name not in inherited
                or value != getattr(inherited[name], field)
                or (field, value) in (earlier.get(name) or {}).items()
            }
            if differing:
                changes[name] = differing
        return changes


NAMED_LISTS: dict[str, dict[str, NamedList]] = {
    "landing_modifiers": {"modifiers": NamedList(LandingModifier, "name", "modifier")},
    "damage_types": {
        "custom": NamedList(CustomType, "id", "custom type"),
        "resistances": NamedList(Resistance, "type", "resistance"),
    },
}
"""By component and then by field. A curve's points have no names, so a variant's points replace the base's whole."""


def named_list(key: object, field: object) -> NamedList | None:
    return NAMED_LISTS.get(str(key), {}).get(str(field))


def entry_changes(key: str, overrides: Mapping[str, Any]) -> dict[str, EntryChanges]:
    """Those of a component's overrides that change a list entry by entry, by field."""
    return {field: value for field, value in overrides.items() if named_list(key, field) and isinstance(value, dict)}


def overridden_component(key: str, base: Model | None, overrides: Mapping[str, Any], place: Place = ()) -> Model:
    """A component with a variant's overrides in it. With no `base`, the variant has added it."""
    lists = {
        field: NAMED_LISTS[key][field].laid_over(getattr(base, field, ()), changes)
        for field, changes in entry_changes(key, overrides).items()
    }
    return build(COMPONENTS[key], {**(vars(base) if base else {}), **overrides, **lists}, place)
