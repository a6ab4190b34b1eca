"""A rule that fits the levels, in the designer's words: what changed, which level set it, and what else follows."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from falldamage.analysis.named_drops import judge_drops, title_of
from falldamage.analysis.solver.demands import HEIGHT_SLACK
from falldamage.analysis.solver.explaining import changes_made
from falldamage.analysis.solver.for_levels.naming import MOST_NAMED, Naming
from falldamage.analysis.solver.for_levels.needs import binding, falls_of, finding_of, is_free, unmet
from falldamage.analysis.solver.for_levels.rounds import GameSolution
from falldamage.analysis.whole_game.jobs import Standing
from falldamage.errors import quote
from falldamage.model.building import changed
from falldamage.model.components import FallDamage
from falldamage.model.drops import NamedDrop
from falldamage.model.fields import Quantity, spec_of
from falldamage.model.level_entries import LevelKey
from falldamage.model.names import listed
from falldamage.model.preset import Preset
from falldamage.model.units import Units
from falldamage.model.varying import overridden, with_change, with_value_for
from falldamage.simulation.character import Characters

_PAST_ROUNDING = {Quantity.LENGTH: 1.1 * HEIGHT_SLACK, Quantity.SHARE: 0.011}
"""A number that goes back this far is short of what it had to reach, however it was rounded."""
_WHY_UNCHECKED = ("no-start", "no-goal", "point-lost", "coarse-grid", "bad-spawn")


class LeftOut(NamedTuple):
    """A level that could not be checked for a class, so that nothing is known of how the rule fits it."""

    key: LevelKey
    variant: str | None
    reason: str


def left_out(solution: GameSolution) -> list[LeftOut]:
    return [LeftOut(each.key, each.variant, why_unchecked(each)) for each in solution.left_out]


def why_unchecked(standing: Standing) -> str:
    faults = sorted(standing.faults, key=lambda fault: fault.id not in _WHY_UNCHECKED)
    return faults[0].message if faults else " ".join(standing.answer)


def about_left_out(solution: GameSolution, names: Naming) -> list[str]:
    return [f"Not checked, and so left out: {names.some_levels(solution.left_out)}."] * bool(solution.left_out)


def explain_outcome(solution: GameSolution, units: Units) -> str:
    start, names = changed(solution.start, units=units), Naming(solution, units)
    solved = solution.applied_to(start)
    which = "every level that was checked" if solution.left_out else "every level"
    fits = f"{which}{' and class' * bool(start.variants)}{', and every named drop' * bool(start.drops)}"
    changes = changes_made(start, solved)
    verdict = f"The rule now fits {fits}." if changes else f"The rule already fits {fits}."
    causes, left = _causes(solution, start, solved, names), about_left_out(solution, names)
    return " ".join([*changes, *causes, verdict, *_side_effects(solution, solved, names), *left])


def _causes(solution: GameSolution, start: Preset, solved: Preset, names: Naming) -> Iterator[str]:
    """Each change is taken back a little, and what then fails is what set it."""
    for variant, label, taken_back in _taken_back(start, solved):
        checks = enumerate(judge_drops(taken_back))
        drops = [quote(title_of(start.drops[row], row)) for row, check in checks if check.passed is False]
        needs = binding(unmet(taken_back, list(solution.needs)))
        whose = f" for {quote(variant)}" if variant else ""
        if needs:
            yield f"{label}{whose} is set by {names.level_of(needs[0])}, which {names.doing(needs[0])}."
        elif drops:
            yield f"{label}{whose} is set by {listed(drops, MOST_NAMED)}."


def _taken_back(start: Preset, solved: Preset) -> Iterator[tuple[str | None, str, Preset]]:
    """For each number that changed: whose it is, its label, and the answer with it a little nearer the start."""
    inherited = changed(solved, variants=start.variants)
    varied = [new.name for old, new in zip(start.variants, solved.variants, strict=True) if old != new]
    for variant in (None, *varied):
        old, new = (overridden(inherited, variant), overridden(solved, variant)) if variant else (start, solved)
        for field, value in new.fall_damage:
            if value != (was := getattr(old.fall_damage, field)):
                spec = spec_of(FallDamage, field)
                back = math.copysign(
                    min(abs(was - value), _PAST_ROUNDING[spec.quantity or Quantity.SHARE]), was - value
                )
                yield variant, spec.label, with_value_for(solved, variant, ("fall_damage", field), value + back)
        follows = with_value_for(old, None, ("fall_damage",), new.fall_damage).damage_curve
        if follows != new.damage_curve:  # more has changed than the points that sit on the two heights
            yield variant, "The curve", with_change(solved, variant, lambda seen: changed(seen, damage_curve=follows))  # noqa: B023


def _side_effects(solution: GameSolution, solved: Preset, names: Naming) -> Iterator[str]:
    """What the designer did not ask for, and would want to know."""
    characters, found = Characters(solved), dict[str, list[Standing]]()
    for now, before in solution.with_earlier():
        for effect in _effects_in(now, before, characters) if now is not before else ():
            found.setdefault(effect, []).append(now)
    return (effect.format(names.some_levels(standings)) for effect, standings in found.items())


def _effects_in(now: Standing, before: Standing, characters: Characters) -> Iterator[str]:
    """Sentences, each with a place for the levels' names."""
    drops = (
        NamedDrop(height=fall.height, variant=now.variant, modifiers=(*now.settings.modifiers, *fall.modifiers))
        for fall, _ in falls_of(before).shortest
    )
    is_now_free = all(is_free(characters, drop) for drop in drops)
    if finding_of(before, "shortcut") and is_now_free:
        yield "The shortcut in {} is free now, as it falls no further than its level forces. Fence it if need be."
    if finding_of(before, "shortcut", is_accepted=True) and not finding_of(now, "shortcut", is_accepted=True):
        yield f"The accepted shortcut in {{}} {'is now free' if is_now_free else 'now kills, or saves too little'}."
    if finding_of(before, "forced-damage", is_accepted=True) and not now.damage:
        yield "The accepted damage in {} is gone, since that way is now free."
    was, has = (Counter(finding.id for finding in each.open_findings) for each in (before, now))
    if has["trap"] > was["trap"]:
        yield "Under this rule there is a new trap in {}."
    if has["goal-unreached"] > was["goal-unreached"]:
        yield "Under this rule one goal of several is not reached in {}."
