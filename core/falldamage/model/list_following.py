"""Keeps the variants' changes to a named list in step with the base's list."""

from typing import Any

from falldamage.errors import FieldError, Place, quote
from falldamage.model.building import changed
from falldamage.model.fields import Model
from falldamage.model.named_lists import NAMED_LISTS, EntryChanges, entry_changes
from falldamage.model.preset import Preset
from falldamage.model.variants import Variant


def variants_following(preset: Preset, place: Place, component: Model) -> tuple[Variant, ...]:
    """The variants, for when an edit at `place` gives the base this component.

    A change follows its entry to a new name. Where the entry is removed, a variant that changed it keeps it as its own.
    """
    key = str(place[0])

    def followed(variant: Variant, field: str, changes: EntryChanges) -> EntryChanges:
        kind = NAMED_LISTS[key][field]
        before = kind.by_name(getattr(getattr(preset, key), field, ()))
        after = kind.by_name(getattr(component, field))
        if place[1:2] == (field,) and place[3:] == (kind.name_field,):
            new_names = {old: new for old, new in zip(before, after, strict=True) if old != new}
            for name in new_names.values():
                if changes.get(name) is not None:
                    cause = f"The variant {quote(variant.name)} already has the {kind.noun} {quote(name)}."
                    raise FieldError(cause, place)
            return {
                new_names.get(name, name): values for name, values in changes.items() if name not in new_names.values()
            }
        kept: EntryChanges = {}
        for name, values in changes.items():
            if name in after or name not in before:
                kept[name] = values
            elif values is not None:
                kept[name] = kind.fields_of(before[name]) | values
        return kept

    def in_step(variant: Variant) -> Variant:
        own = entry_changes(key, variant.changes.get(key, {}))
        return _with_lists(variant, key, {field: followed(variant, field, changes) for field, changes in own.items()})

    return tuple(map(in_step, preset.variants))


def with_copied_lists_following(preset: Preset) -> Preset:
    """Turn each list that a variant holds whole into its differences from the base's. No result changes."""

    def following(variant: Variant) -> Variant:
        for key, lists in NAMED_LISTS.items():
            for field, kind in lists.items():
                if isinstance(whole := variant.changes.get(key, {}).get(field), tuple):
                    base = getattr(getattr(preset, key), field, ())
                    changes = kind.changes_from(base, whole, {})
                    # A list in another order stays whole, since the order decides between two surfaces that both fit.
                    if (base or whole) and kind.laid_over(base, changes) == whole:
                        variant = _with_lists(variant, key, {field: changes})
        return variant

    return changed(preset, variants=tuple(map(following, preset.variants)))


def _with_lists(variant: Variant, key: str, lists: dict[str, Any]) -> Variant:
    """A list with no changes left is no override."""
    if not lists:
        return variant
    own = {field: value for field, value in (variant.changes[key] | lists).items() if value != {}}
    return changed(variant, overrides=variant.overrides | {key: own})
