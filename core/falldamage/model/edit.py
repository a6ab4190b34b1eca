"""Edits of a preset. Each gives a new, validated one, in which whatever depends on the edited value has followed."""

from collections.abc import Container, Iterable
from typing import Any

from falldamage.errors import Place
from falldamage.model.building import build, changed
from falldamage.model.components import COMPONENTS, CharacterMotor, FallDamage
from falldamage.model.curve_following import with_own_points_readable, with_points_following, with_starting_curves
from falldamage.model.fields import Model
from falldamage.model.levels import LevelSettings
from falldamage.model.list_following import variants_following
from falldamage.model.named_lists import NAMED_LISTS
from falldamage.model.patterns import covers
from falldamage.model.preset import Preset
from falldamage.model.references import Reference, references


def value_at(root: object, place: Place) -> Any:
    node: Any = root
    for part in place:
        node = node[part] if isinstance(part, int) or isinstance(node, dict) else getattr(node, part)
    return node


def with_value(preset: Preset, place: Place, value: object) -> Preset:
    """The preset with one value replaced."""
    match place:
        case (str(key),) if key in COMPONENTS and value is None:
            return _without_component(preset, key)
    if place[0] in NAMED_LISTS:
        component = _replace(value_at(preset, place[:1]), place[1:], value, place[:1])
        result = changed(preset, **{str(place[0]): component}, variants=variants_following(preset, place, component))
    else:
        result = _replace(preset, place, value, ())
    match place:
        case ("character_motor", *_) if preset.has_character and not result.has_character:
            return with_value(result, ("fall_damage", "character"), result.character_motor.name)
        case ("fall_damage", *_):
            return with_points_following(result, preset.fall_damage)
        case ("damage_curve", *_) if preset.damage_curve:
            return with_own_points_readable(result, preset.damage_curve)
        case ("landing_modifiers", "modifiers", int(), "name"):
            return with_references_to(result, _lost(result, "modifier", {value_at(preset, place)}), value)
        case ("variants", int(), "name"):
            return with_references_to(result, _lost(result, "variant", {value_at(preset, place)}), value)
    return result


def _replace(node: Any, place: Place, value: object, above: Place) -> Any:
    if not place:
        return value
    part = place[0]
    inner = _replace(value_at(node, (part,)), place[1:], value, (*above, part))
    if isinstance(part, int):
        return (*node[:part], inner, *node[part + 1 :])
    if isinstance(node, dict):
        return node | {part: inner}
    return build(type(node), node.__dict__ | {part: inner}, above)


def _lost(preset: Preset, kind: str, names: Container[str]) -> list[Reference]:
    """Where these names are used but no longer known. A variant may still have a modifier of its own."""

    uses = (each for each in references(preset) if each.kind == kind and each.name in names)
    return [each for each in uses if each.name not in each.choices(preset)]


def with_references_to(preset: Preset, uses: Iterable[Reference], name: object) -> Preset:
    for reference in uses:
        preset = _replace(preset, reference.place, name, ())
    return preset


def without_references(preset: Preset, kind: str, removed: Container[str]) -> Preset:
    """After modifiers or variants were removed: whatever named them goes on without them."""
    for reference in reversed(_lost(preset, kind, removed)):  # from the end, so that earlier places stay right
        *owner, last = reference.place
        holder = value_at(preset, tuple(owner))
        if isinstance(holder, tuple):
            kept: object = tuple(name for index, name in enumerate(holder) if index != last)
        elif isinstance(holder, dict):
            kept = {part: name for part, name in holder.items() if part != last}
        else:
            kept = changed(holder, **{str(last): None})
        preset = _replace(preset, tuple(owner), kept, ())
    return preset


def without_what_is_for(preset: Preset, variant: str) -> Preset:
    """Tidy up after a variant that is gone. Its drops and routes pass to the base, as does a level only it played.

    Its exports are forgotten, or they would put the base's rule into its files. So is its entry for a level that other
    classes have one for, or they would play that level twice.
    """
    levels = (each for each in preset.levels if each.variant != variant or not has_entry_for_others(preset, each))
    exports = (each for each in preset.exports if each.variant != variant)
    return without_references(changed(preset, levels=tuple(levels), exports=tuple(exports)), "variant", {variant})


def has_entry_for_others(preset: Preset, entry: LevelSettings) -> bool:
    """Whether the same level file is also listed for another class."""
    return any(other.variant != entry.variant and covers(other.path, entry.path) for other in preset.levels)


def _without_component(preset: Preset, key: str) -> Preset:
    """As in a prefab, the variants lose the component too."""
    return changed(preset, **{key: None}, variants=tuple(each.without(key) for each in preset.variants))


def with_component(preset: Preset, key: str, component: Model | None = None) -> Preset:
    """Add, reset or paste a component: the given values or else the defaults. The character stays who it is.

    A Damage Curve starts as the line or Steps that it replaces, so adding it changes no result.
    """
    if key == "damage_curve" and component is None and preset.damage_curve is None:
        return with_starting_curves(preset)
    component = component or (preset.fall_damage.as_curve() if key == "damage_curve" else COMPONENTS[key]())
    if isinstance(component, FallDamage):
        component = changed(component, character=preset.fall_damage.character)
    elif isinstance(component, CharacterMotor):
        component = changed(component, name=preset.character_motor.name)
    return with_value(preset, (key,), component)


def with_component_back(preset: Preset, key: str, earlier: Preset) -> Preset:
    """Add a removed component as it was in `earlier`, with what the variants overrode of it."""
    had = {each.name: {key: each.overrides[key]} for each in earlier.variants if key in each.overrides}
    variants = (changed(each, overrides=had.get(each.name, {}) | each.overrides) for each in preset.variants)
    return changed(preset, **{key: getattr(earlier, key)}, variants=tuple(variants))


def with_components_of(preset: Preset, source: Preset) -> Preset:
    """Apply `source` as a preset: take its components and variants. The name, units, drops, routes and levels stay."""
    motor = changed(source.character_motor, name=preset.character_motor.name)
    rule = changed(source.fall_damage, character=motor.name if source.has_character else None)
    taken = {key: getattr(source, key) for key in (*COMPONENTS, "variants")}
    return changed(preset, **taken | {"character_motor": motor, "fall_damage": rule})
