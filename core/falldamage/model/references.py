"""Where a preset names its modifiers and variants, so that a misspelt name is found and a new name is followed."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from falldamage.errors import Place
from falldamage.model.preset import Preset


class Reference(NamedTuple):
    kind: Literal["modifier", "variant"]
    name: str
    place: Place
    variant: str | None = None
    """For a modifier: the variant whose list of modifiers it must be in."""

    def choices(self, preset: Preset) -> list[str]:
        """The names that may stand here."""
        return preset.variant_names if self.kind == "variant" else preset.modifier_names_of(self.variant)


def references(preset: Preset) -> Iterator[Reference]:
    for index, variant in enumerate(preset.variants):
        yield from _modifiers(variant.modifiers, ("variants", index), variant.name)
    for index, drop in enumerate(preset.drops):
        yield from _variant(drop.variant, ("drops", index))
        yield from _modifiers(drop.modifiers, ("drops", index), drop.variant)
    for index, route in enumerate(preset.routes):
        yield from _variant(route.variant, ("routes", index))
        for row, step in enumerate(route.steps):
            if step.kind == "drop":
                yield from _modifiers(step.modifiers, ("routes", index, "steps", row), route.variant)
    for index, level in enumerate(preset.levels):
        yield from _variant(level.variant, ("levels", index))
        for at, name in enumerate(level.not_played_by):
            yield Reference("variant", name, ("levels", index, "not_played_by", at))
        yield from _modifiers(level.modifiers, ("levels", index), level.variant)
        for part, name in level.surfaces.items():
            if name:  # an empty name turns a guess off
                yield Reference("modifier", name, ("levels", index, "surfaces", part), level.variant)
    for index, export in enumerate(preset.exports):
        yield from _variant(export.variant, ("exports", index))


def _variant(name: str | None, owner: Place) -> list[Reference]:
    return [] if name is None else [Reference("variant", name, (*owner, "variant"))]


def _modifiers(names: tuple[str, ...], owner: Place, variant: str | None) -> list[Reference]:
    return [Reference("modifier", name, (*owner, "modifiers", at), variant) for at, name in enumerate(names)]
