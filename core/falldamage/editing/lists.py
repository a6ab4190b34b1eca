"""Adding and removing landing modifiers and variants. A new one gets a free name, and a removed one is forgotten."""

from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

from falldamage.errors import Place, quote
from falldamage.model.building import changed
from falldamage.model.edit import has_entry_for_others, with_value, without_references, without_what_is_for
from falldamage.model.modifiers import Applies, LandingModifier, LandingModifiers
from falldamage.model.preset import Preset
from falldamage.model.references import references
from falldamage.model.units import tidy
from falldamage.model.variants import Variant
from falldamage.model.varying import overridden, with_value_for

_MOST_NAMED = 6


def ready_modifiers(full_health: float) -> list[LandingModifier]:
    """The common ones, as a start. Armour takes off a tenth of full health, whatever that is."""
    return [
        LandingModifier(name="Roll", damage_factor=0.5),
        LandingModifier(name="Feather Fall", height_forgiven=3),
        LandingModifier(name="Hay", applies=Applies.SURFACE, damage_factor=0.2, survives_deadly=True),
        LandingModifier(name="Snow", applies=Applies.SURFACE, damage_factor=0.6),
        LandingModifier(name="Bed", applies=Applies.SURFACE, height_factor=0.5),
        LandingModifier(name="Armour", damage_forgiven=tidy(full_health / 10)),
    ]


def with_modifier(preset: Preset, variant: str | None, modifier: LandingModifier) -> Preset:
    """Add it at the end of the list that the variant, or the preset itself, sees."""
    listed = _modifiers(preset, variant)
    named = changed(modifier, name=_unused(modifier.name, [each.name for each in listed]))
    return _with_modifiers(preset, variant, (*listed, named))


def without_modifiers(preset: Preset, variant: str | None, rows: Collection[int]) -> Preset:
    listed = _modifiers(preset, variant)
    kept = tuple(each for row, each in enumerate(listed) if row not in rows)
    return without_references(_with_modifiers(preset, variant, kept), "modifier", {listed[row].name for row in rows})


def with_variant(preset: Preset, like: Variant | None = None) -> Preset:
    """Add one at the end: a copy of `like`, or one that differs in nothing yet."""
    like = like or Variant(name="Variant")
    named = changed(like, name=_unused(like.name, preset.variant_names))
    return with_value(preset, ("variants",), (*preset.variants, named))


def without_variant(preset: Preset, name: str) -> Preset:
    kept = tuple(variant for variant in preset.variants if variant.name != name)
    return without_what_is_for(changed(preset, variants=kept), name)


def removal_note(before: Preset, after: Preset, kind: str, names: Sequence[str]) -> str:
    """Says where the removed modifiers or variants were in use. Empty if nowhere."""

    def users(preset: Preset) -> set[Place]:
        return {each.place[:2] for each in references(preset) if each.kind == kind and each.name in names}

    lists = sorted({str(place[0]).title() for place in users(before) - users(after)})
    sentences = [f"Also taken out of your {', '.join(lists)}: {_quoted(names)}."] if lists else []
    for name in names:
        sentences += _fate_of_files(before, name) if kind == "variant" else _kept_by(before, after, name)
    return " ".join([*sentences, "Undo puts everything back."]) if sentences else ""


def _fate_of_files(before: Preset, variant: str) -> list[str]:
    """What became of the level entries and the exports that were for a removed variant alone."""
    own = [entry for entry in before.levels if entry.variant == variant]
    passed_on = [entry for entry in own if not has_entry_for_others(before, entry)]
    paths = {
        "Its own setup of {} is removed.": [entry.path for entry in own if entry not in passed_on],
        "The other classes now play {}.": [entry.path for entry in passed_on],
        "What it exported stays, and is no longer written: {}.": [
            export.path for export in before.exports if export.variant == variant
        ],
    }
    return [text.format(_quoted([PurePosixPath(path).name for path in each])) for text, each in paths.items() if each]


def _kept_by(before: Preset, after: Preset, modifier: str) -> list[str]:
    """A variant that has changed a modifier does not lose it with the base."""
    if modifier not in before.modifier_names or modifier in after.modifier_names:
        return []
    keeping = [name for name in after.variant_names if modifier in after.modifier_names_of(name)]
    return [f"{quote(modifier)} stays in the variants that changed it: {_quoted(keeping)}."] if keeping else []


def replacement_note(before: Preset, after: Preset) -> str:
    """Says which modifiers and variants a preset has pushed out. Empty if none."""
    kept = {*after.modifier_names, *after.variant_names}
    gone = [name for name in (*before.modifier_names, *before.variant_names) if name not in kept]
    return (
        f"The preset has also replaced your modifiers and variants: {_quoted(gone)}. Undo brings them back."
        if gone
        else ""
    )


def _quoted(names: Sequence[str]) -> str:
    return ", ".join([*map(quote, names[:_MOST_NAMED]), *["…"] * (len(names) > _MOST_NAMED)])


def _modifiers(preset: Preset, variant: str | None) -> tuple[LandingModifier, ...]:
    return (preset if variant is None else overridden(preset, variant)).modifiers


def _with_modifiers(preset: Preset, variant: str | None, modifiers: tuple[LandingModifier, ...]) -> Preset:
    return with_value_for(preset, variant, ("landing_modifiers",), changed(LandingModifiers(), modifiers=modifiers))


def _unused(wanted: str, taken: Collection[str]) -> str:
    numbered = (f"{wanted[:190]} {number}" for number in range(2, len(taken) + 3))
    return next(name for name in (wanted, *numbered) if name not in taken)
