"""How far one ledge must move to end a conflict. Each amount is tried with the solver, so it does cure."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from falldamage.analysis.solver.demands import HEIGHT_SLACK, grid_step
from falldamage.analysis.solver.for_levels.falls import is_same_fall
from falldamage.analysis.solver.for_levels.needs import Need, Why, binding
from falldamage.analysis.solver.solving import solve_for
from falldamage.levels.progress import Progress
from falldamage.model.building import changed
from falldamage.model.drops import NamedDrop
from falldamage.model.fields import LIMIT
from falldamage.model.preset import Preset
from falldamage.model.units import tidy

_GRID = 0.5  # metres
_MOST_RISE = 250.0  # metres


class Remedy(NamedTuple):
    need: Need
    rise: float
    """Metres by which its fall must grow. Less than 0, it must shrink."""
    takes_curve: bool
    """The line or Steps would not do even then."""


def remedy_for(
    preset: Preset,
    needs: Sequence[Need],
    clash: Sequence[Need],
    clash_rows: Sequence[int],
    add_curve: bool,
    progress: Progress,
) -> Remedy | None:
    """A taller skip if that would do, or else a lower forced fall.

    The amount suits all other levels and drops, unless those have a conflict of their own. Then it ends only this one.
    """
    movable = [need for why in (Why.SKIP, Why.FORCED) for need in clash if need.why is why]
    for others, named in ((needs, preset.drops), (clash, [preset.drops[row] for row in clash_rows])):
        for need in movable:
            moved = [each for each in needs if _moves_with(need, each)]
            # Another level that asks too much in the same way needs a remedy of its own.
            staying = [each for each in others if each.why is not need.why and not _moves_with(need, each)]
            fixed = [*named, *(each.drop for each in binding(staying))]
            for with_curve in dict.fromkeys((add_curve, True)):
                if rise := _least_rise(preset, need, moved, fixed, with_curve, progress):
                    return Remedy(need, rise, with_curve and not add_curve)
    return None


def _moves_with(need: Need, other: Need) -> bool:
    """Every class leaves by the same ledge, and one may be forced down what another skips by."""
    one, another = need.standing.key, other.standing.key
    return (one.path, one.room) == (another.path, another.room) and is_same_fall(need.fall, other.fall)


def _least_rise(
    preset: Preset, need: Need, moved: list[Need], fixed: list[NamedDrop], add_curve: bool, progress: Progress
) -> float | None:
    step, sign = grid_step(_GRID, preset.units.per_metre), 1 if need.why is Why.SKIP else -1
    counts = range(1, int((_MOST_RISE if sign > 0 else need.fall.height) / step) + 1)

    def cures(count: int) -> bool:
        progress(0)
        rise = sign * (count * step - min(HEIGHT_SLACK, step / 2))  # with some to spare, since building is not exact
        drops = (changed(each.drop, height=min(max(each.drop.height + rise, 0), LIMIT)) for each in moved)
        return solve_for(preset, [*fixed, *drops], add_curve, strict=True).met

    if not counts or not cures(counts[-1]):
        return None
    return tidy(sign * step * counts[bisect_left(counts, True, key=cures)])
