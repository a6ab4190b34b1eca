"""Finds the Fall Damage settings nearest the current ones that meet every named drop."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

from falldamage.analysis.named_drops import judge_drops, title_of
from falldamage.analysis.solver import line, steps
from falldamage.analysis.solver.demands import Demand, demand_of
from falldamage.model.components import FallDamage
from falldamage.model.edit import changed
from falldamage.model.fields import spec_of
from falldamage.model.preset import Preset
from falldamage.simulation.curve import fall_multiplier

_MOST_TRIALS = 12_000
"""Bounds the search for a smaller conflict to a few seconds."""


@dataclass(frozen=True)
class Solution:
    """The settings; or None, and the names and positions of a smallest set of drops that cannot hold together."""

    fall_damage: FallDamage | None
    conflict: tuple[str, ...] = ()
    conflict_rows: tuple[int, ...] = ()


def solve(preset: Preset) -> Solution:
    """Steps and Minimum Landing Speed are kept. Raises MissingModuleError."""
    verdicts = judge_drops(preset)
    if all(verdict.passed is not False for verdict in verdicts):
        return Solution(preset.fall_damage)
    demands: dict[Demand, int] = {}
    for row, (drop, verdict) in enumerate(zip(preset.drops, verdicts, strict=True)):
        if demand := demand_of(preset, drop, verdict):
            demands.setdefault(demand, row)
        elif verdict.passed is False:
            return _conflict(preset, [row])
    mode, factor = steps if preset.fall_damage.steps else line, fall_multiplier(preset)
    for values in mode.candidates(list(demands), preset.fall_damage, factor, preset.units.per_metre):
        settings = changed(preset.fall_damage, **values)
        # The rule itself has the last word, so that the answer always passes `check`.
        if all(verdict.passed is not False for verdict in judge_drops(changed(preset, fall_damage=settings))):
            return Solution(settings)
    clash = _smallest_clash(list(demands), lambda some: mode.possible(some, factor))
    return _conflict(preset, sorted(demands[demand] for demand in clash))


def _conflict(preset: Preset, rows: list[int]) -> Solution:
    return Solution(None, tuple(title_of(preset.drops[row], row) for row in rows), tuple(rows))


def _smallest_clash(demands: list[Demand], possible: Callable[[Sequence[Demand]], bool]) -> Sequence[Demand]:
    clash: list[Demand] = []
    rest = demands

    def clashes(last: int) -> bool:
        return not possible(clash + rest[: last + 1])

    while rest and possible(clash):  # first a clash with nothing to spare: add whichever demand tips it over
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


def explain_conflict(preset: Preset, solution: Solution) -> str:
    names = [f'"{name}"' for name in solution.conflict]
    shape = "two steps" if preset.fall_damage.steps else "a straight line"
    if len(names) > 1:
        return f"{', '.join(names[:-1])} and {names[-1]} cannot hold together with {shape}. Change one of them."
    return (
        f"No heights or steps can make {names[0]} what it should be. "
        "Look at its height, surface and damage range, at Minimum Landing Speed, and at resistances."
    )


def explain_changes(preset: Preset, solved: FallDamage) -> str:
    moves = []
    for name, value in solved:
        if value != (old := getattr(preset.fall_damage, name)):
            spec = spec_of(FallDamage, name)
            before, after = (preset.units.show(each, spec.quantity, 6) for each in (old, value))
            moves.append(f"{spec.label} from {before} to {after}")
    return f"Changed {', '.join(moves)}. Every drop is met." if moves else "The settings already meet every drop."
