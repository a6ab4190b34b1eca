"""Finds the settings nearest the current ones that meet every named drop."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

from falldamage.analysis.named_drops import judge_drops, title_of
from falldamage.analysis.solver import line, steps
from falldamage.analysis.solver.demands import SPARE, Demand, demand_of
from falldamage.model.building import changed
from falldamage.model.components import FallDamage
from falldamage.model.damage_curve import DamageCurve
from falldamage.model.drops import NamedDrop, Outcome
from falldamage.model.preset import Preset
from falldamage.model.variants import Variant
from falldamage.model.varying import overridden, with_variant_as
from falldamage.simulation.character import Characters

_MOST_TRIALS = 12_000
"""Bounds the search for a smaller conflict to a few seconds."""
_SHAPE = {
    "fall_damage": {"safe_height", "deadly_height", "steps", "first_step", "second_step"},
    "damage_curve": {"points", "by", "unit", "stepped", "beyond", "deadly_kills"},
}
"""A variant that overrides any of these has a shape of its own, and is solved by itself after its base."""


@dataclass(frozen=True)
class Solution:
    """The settings; or None, and the names and positions of a smallest set of drops that cannot hold together."""

    fall_damage: FallDamage | None
    conflict: tuple[str, ...] = ()
    conflict_rows: tuple[int, ...] = ()
    damage_curve: DamageCurve | None = None
    variants: tuple[Variant, ...] = ()
    offer: "Solution | None" = None
    """After a conflict: the solution with a Damage Curve added, if there is one."""
    tried_curve: bool = False
    """After a conflict: no rising curve meets these drops either."""

    @property
    def met(self) -> bool:
        return self.fall_damage is not None

    def applied_to(self, preset: Preset) -> Preset:
        return changed(preset, fall_damage=self.fall_damage, damage_curve=self.damage_curve, variants=self.variants)


def solve(preset: Preset, add_curve: bool = False) -> Solution:
    """With `add_curve`, a Damage Curve is added where the line or Steps cannot meet the drops.

    Steps, Minimum Landing Speed, modifiers and rounding are kept. Raises MissingModuleError.
    """
    solution = solve_for(preset, preset.drops, add_curve)
    if solution.met or solution.tried_curve:
        return solution
    curved = solve_for(preset, preset.drops, add_curve=True)
    return replace(solution, offer=curved if curved.met else None)


def solve_for(preset: Preset, wanted: Sequence[NamedDrop], add_curve: bool, strict: bool = False) -> Solution:
    """For these drops in place of the preset's own, and with no offer.

    If `strict`, a height goes no further than HEIGHT_SLACK to be a round number, and no taller fall may cost less.
    """
    own_shape = [
        variant.name
        for variant in preset.variants
        if any(fields & variant.changes.get(key, {}).keys() for key, fields in _SHAPE.items())
    ]
    solved = preset
    for name in (None, *own_shape):
        drops = {
            row: drop
            for row, drop in enumerate(wanted)
            if name == (drop.variant if drop.variant in own_shape else None)
        }
        character = solved
        if name is not None:
            always = next(variant.modifiers for variant in preset.variants if variant.name == name)
            drops = {
                row: changed(drop, variant=None, modifiers=(*drop.modifiers, *always)) for row, drop in drops.items()
            }
            character = overridden(solved, name)
        found = _solve_shape(character, drops, add_curve, strict) if drops or name is None else character
        if not isinstance(found, Preset):
            names = tuple(title_of(wanted[row], row) for row in found)
            return Solution(None, names, found, tried_curve=add_curve or character.damage_curve is not None)
        solved = found if name is None else with_variant_as(solved, name, found)
    return Solution(solved.fall_damage, damage_curve=solved.damage_curve, variants=solved.variants)


def _solve_shape(
    preset: Preset, drops: dict[int, NamedDrop], add_curve: bool, strict: bool
) -> Preset | tuple[int, ...]:
    """The solved preset, or the rows that conflict."""
    if _meets(preset, drops.values()):
        return preset
    spare = 0 if strict else SPARE
    if preset.damage_curve:
        return _with_curve(preset, drops, spare, is_new=False)
    if preset.fall_damage.steps:
        candidates = partial(steps.candidates, preset=preset, spare=spare, rising=strict)
        found = _search(preset, drops, candidates, partial(steps.possible, rising=strict))
    else:
        found = _search(preset, drops, partial(line.candidates, preset=preset, spare=spare), line.possible)
    if isinstance(found, Preset) or not add_curve:
        return found
    start = preset.fall_damage.as_curve()
    if any(drop.expect is Outcome.DEAD for drop in drops.values()):  # Steps could not kill, and a curve may
        start = changed(start, deadly_kills=True)
    return _with_curve(changed(preset, damage_curve=start), drops, spare, is_new=True)


def _with_curve(preset: Preset, drops: dict[int, NamedDrop], spare: float, is_new: bool) -> Preset | tuple[int, ...]:
    from falldamage.analysis.solver import curve  # it loads SciPy, which a line does not need

    candidates = partial(curve.candidates, preset=preset, is_new=is_new, spare=spare)
    return _search(preset, drops, candidates, partial(curve.possible, preset=preset, is_new=is_new))


def _search(
    preset: Preset,
    drops: dict[int, NamedDrop],
    candidates: Callable[[Sequence[Demand]], Iterable[Preset]],
    possible: Callable[[Sequence[Demand]], bool],
) -> Preset | tuple[int, ...]:
    characters = Characters(preset)
    demands: dict[Demand, int] = {}
    for row, drop in drops.items():
        if demand := demand_of(drop, characters[drop.variant]):
            demands.setdefault(demand, row)
        elif not _meets(preset, [drop]):
            return (row,)
    for candidate in candidates(list(demands)):
        if _meets(candidate, drops.values()):  # the rule itself has the last word, so the answer always passes `check`
            return candidate
    return tuple(sorted(demands[demand] for demand in _smallest_clash(list(demands), possible)))


def _meets(preset: Preset, drops: Iterable[NamedDrop]) -> bool:
    return all(check.passed is not False for check in judge_drops(preset, list(drops)))


def _smallest_clash(demands: list[Demand], possible: Callable[[Sequence[Demand]], bool]) -> Sequence[Demand]:
    clash: list[Demand] = []
    rest = demands

    def clashes(last: int) -> bool:
        return not possible(clash + rest[: last + 1])

    while rest and possible(clash):  # add the demand that makes the rest impossible, until these alone are
        count = bisect_left(range(len(rest)), True, key=clashes)
        if count == len(rest):
            return demands  # met only within rounding error
        clash.append(rest[count])
        rest = rest[:count]
    for size in range(1, len(clash)):
        if math.comb(len(demands), size) <= _MOST_TRIALS:
            for some in combinations(demands, size):
                if not possible(some):
                    return some
    return clash
