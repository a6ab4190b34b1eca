"""A solution, or a conflict, in the designer's words."""

from falldamage.analysis.solver.solving import Solution
from falldamage.model.building import changed
from falldamage.model.components import FallDamage
from falldamage.model.fields import spec_of
from falldamage.model.names import listed
from falldamage.model.preset import Preset
from falldamage.model.units import points, short
from falldamage.model.varying import overridden


def explain_conflict(preset: Preset, solution: Solution) -> str:
    names = [f'"{name}"' for name in solution.conflict]
    if len(names) > 1:
        straight = "two steps" if preset.fall_damage.steps else "a straight line"
        cause = f"{listed(names)} cannot hold together with {'any rising curve' if solution.tried_curve else straight}."
        advice = "Change one of them."
    else:
        cause = f"No heights or {'curve' if solution.tried_curve else 'steps'} can make {names[0]} what it should be."
        advice = (
            "Look at its height, surface, modifiers and damage range, at Minimum Landing Speed, and at resistances."
        )
    if solution.offer:
        curved = solution.offer.applied_to(preset)
        advice = f"A Damage Curve can meet every drop{f': {describe_curve(curved)}' if curved.damage_curve else ''}."
    return f"{cause} {advice}"


def explain_changes(preset: Preset, solution: Solution) -> str:
    sentences = changes_made(preset, solution.applied_to(preset))
    return " ".join([*sentences, "Every drop is met."]) if sentences else "The settings already meet every drop."


def changes_made(preset: Preset, solved: Preset) -> list[str]:
    sentences = _changes(preset, solved, "")
    for before, after in zip(preset.variants, solved.variants, strict=True):
        if before != after:
            inherited = overridden(changed(solved, variants=preset.variants), before.name)
            sentences += _changes(inherited, overridden(solved, before.name), f' for "{before.name}"')
    return sentences


def _changes(old: Preset, new: Preset, whose: str) -> list[str]:
    moves = []
    for name, value in new.fall_damage:
        if value != (was := getattr(old.fall_damage, name)):
            spec = spec_of(FallDamage, name)
            before, after = (old.units.show(each, spec.quantity, 6) for each in (was, value))
            moves.append(f"{spec.label} from {before} to {after}")
    sentences = [f"Changed {', '.join(moves)}{whose}."] if moves else []
    if new.damage_curve != old.damage_curve:
        sentences.append(
            f"{'Reshaped the' if old.damage_curve else 'Added a'} Damage Curve{whose}: {describe_curve(new)}."
        )
    return sentences


def describe_curve(preset: Preset) -> str:
    """Such as "0 damage at 4 m, 95 at 20 m (bend 2)". A long curve gives only its ends."""
    curve = preset.damage_curve
    assert curve
    to_points = curve.points_per_unit(preset.full_health)
    words: list[str] = []
    for point in curve.points:
        place = f"{'from' if curve.stepped else 'at'} {preset.units.show(point.at, curve.by.quantity)}"
        bend = f" (bend {short(point.power)})" if point.power != 1 and words and not curve.stepped else ""
        words.append(f"{points(point.damage * to_points)}{'' if words else ' damage'} {place}{bend}")
    return ", ".join(words) if len(words) <= 6 else f"{len(words)} points, rising from {words[0]} to {words[-1]}"
