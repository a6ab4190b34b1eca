"""Modifiers, variants and damage types that are used but do not exist."""

from collections.abc import Iterator
from functools import partial
from pathlib import PurePosixPath

from falldamage.analysis.named_drops import title_of
from falldamage.analysis.problems.problem import Fix, Problem, setting
from falldamage.analysis.route_text import route_title
from falldamage.errors import Place
from falldamage.model.building import build, changed
from falldamage.model.damage_types import CustomType
from falldamage.model.edit import value_at, without_what_is_for
from falldamage.model.names import nearest_name, unknown_name
from falldamage.model.preset import Preset
from falldamage.model.references import Reference, references
from falldamage.model.routes import ExplosionStep, HitStep

_LIKENESS_OF_A_MISSPELLING = 0.6


def unknown_names(preset: Preset) -> Iterator[Problem]:
    """These are errors, since the drop, route, level or export then goes without what it names."""
    for reference in references(preset):
        kind, name, place = reference.kind, reference.name, reference.place
        if name not in (known := reference.choices(preset)):
            message = f"{_owner(preset, place)}: {unknown_name(kind, name, known)}"
            nearest = nearest_name(name, known, _LIKENESS_OF_A_MISSPELLING)
            fix = setting(f'Use "{nearest}"', place, nearest) if nearest else _removal(preset, reference)
            yield Problem(f"unknown-{kind}", message, place[:2], fix, severe=True)


def _owner(preset: Preset, place: Place) -> str:
    owner, index = value_at(preset, place[:2]), int(place[1])
    match place[0]:
        case "drops":
            return f'The drop "{title_of(owner, index)}"'
        case "routes":
            return f'The route "{route_title(owner, index)}"'
        case "levels":
            return f'The level "{PurePosixPath(owner.path).name}"'
        case "exports":
            return f'The export to "{PurePosixPath(owner.path).name}"'
    return f'The variant "{owner.name}"'


def _removal(preset: Preset, reference: Reference) -> Fix:
    label, place = f'Remove "{reference.name}"', reference.place
    if reference.kind == "variant":
        return Fix(label, partial(without_what_is_for, variant=reference.name))
    holder = value_at(preset, place[:-1])
    if isinstance(holder, dict):
        return setting(label, place[:-1], {part: name for part, name in holder.items() if name != reference.name})
    return setting(label, place[:-1], tuple(name for name in holder if name != reference.name))


def unknown_types(preset: Preset) -> Iterator[Problem]:
    types = preset.types
    known = {None, *types.known()}
    own = [types.fall_type, *(custom.parent for custom in types.custom), *(each.type for each in types.resistances)]
    unknown: dict[int | None, Place] = {kind: ("damage_types",) for kind in own if kind not in known}
    for index, route in enumerate(preset.routes):
        for step in route.steps:
            if (type(step) is HitStep or type(step) is ExplosionStep) and step.damage_type not in known:
                unknown.setdefault(step.damage_type, ("routes", index))
    for kind, place in unknown.items():
        message = f"Damage type {kind} is neither standard nor declared, so other systems will not understand it."
        yield Problem("unknown-damage-type", message, place, Fix(f"Declare type {kind}", partial(_declare, kind)))


def _declare(kind: int | None, preset: Preset) -> Preset:
    custom = (*preset.types.custom, build(CustomType, {"id": kind}))
    return changed(preset, damage_types=changed(preset.types, custom=custom))
