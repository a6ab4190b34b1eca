"""The rising curves with the fewest points that pass through a corridor. Amounts are in points."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from falldamage.analysis.solver.corridor import Hoop
from falldamage.analysis.solver.demands import HEIGHT_GRIDS, POINT_GRIDS, Range, coarsest, nearby, within_both
from falldamage.model.damage_curve import MOST_POINTS
from falldamage.rule.landing import TOLERANCE

_POWERS = (1, 2, 3, 0.5, 1.5, 2.5, 4, *(tenths / 10 for tenths in range(3, 50)), *(n / 100 for n in range(30, 500, 5)))
"""The plainest bends first."""
_PATHS_KEPT = 30
_LAST_HOOPS_TRIED = 4


class Knot(NamedTuple):
    at: float
    amount: float
    power: float = 1.0


def smooth_curves(hoops: Sequence[Hoop], start: float, full_health: float) -> Iterator[list[Knot]]:
    """From no damage at `start` to the last hoop, where it comes as near to full health as it may. Simplest first."""
    origin, end = Knot(start, 0), hoops[-1].position
    for power in dict.fromkeys(_POWERS):
        if found := coarsest(_ends(origin, hoops, end, power), full_health, POINT_GRIDS):
            yield [origin, Knot(end, found[1], power)]
    if knots := _straight_pieces(hoops, origin, full_health):
        yield knots


def _ends(origin: Knot, hoops: Sequence[Hoop], end: float, power: float = 1.0) -> Range:
    """The amounts at `end` that take one piece from `origin` through all the hoops."""
    rises: Range = (0, math.inf)
    for hoop in hoops:
        along = max((hoop.position - origin.at) / (end - origin.at), 1e-12) ** power
        rises = within_both(rises, ((hoop.low - origin.amount) / along, (hoop.high - origin.amount) / along))
    return origin.amount + rises[0], origin.amount + rises[1]


def _straight_pieces(hoops: Sequence[Hoop], origin: Knot, full_health: float) -> list[Knot] | None:
    """A search by breadth, one more piece each round. Knots stand on hoops, and the furthest paths are kept."""
    paths = [(0, [origin])]
    for _ in range(MOST_POINTS - 1):
        longer: dict[tuple[int, float], list[Knot]] = {}
        for first, knots in paths:
            for passed, ends in _reach(knots[-1], hoops, first)[::-1][:_LAST_HOOPS_TRIED]:
                is_last = passed == len(hoops)
                for target in (full_health,) if is_last else (sum(ends) / 2, *ends):
                    if found := coarsest(ends, min(target, full_health), POINT_GRIDS):
                        path = [*knots, Knot(hoops[passed - 1].position, found[1])]
                        if is_last:
                            return path
                        longer.setdefault((passed, found[1]), path)
        paths = sorted(((passed, path) for (passed, _), path in longer.items()), key=lambda each: -each[0])
        del paths[_PATHS_KEPT:]
    return None


def _reach(knot: Knot, hoops: Sequence[Hoop], first: int) -> list[tuple[int, Range]]:
    """For each hoop that one straight piece from `knot` gets to: how many are then passed, and the amounts there."""
    slopes: Range = (0, math.inf)
    reached = []
    for passed, hoop in enumerate(hoops[first:], first + 1):
        run = max(hoop.position - knot.at, 1e-12)
        slopes = within_both(slopes, ((hoop.low - knot.amount) / run, (hoop.high - knot.amount) / run))
        if slopes[0] > slopes[1]:
            break
        reached.append((passed, (knot.amount + slopes[0] * run, knot.amount + slopes[1] * run)))
    return reached


def stepped_curve(hoops: Sequence[Hoop], start: float, now: Callable[[float], Knot], scale: float) -> list[Knot] | None:
    """Each step serves as many hoops as it can, which gives the fewest.

    `now` gives the present step nearest to a position, to which the new one stays close.
    """
    knots, first = [], 0
    while first < len(hoops):
        amounts, last = (hoops[first].low, hoops[first].high), first
        while last + 1 < len(hoops) and hoops[last + 1].low <= amounts[1]:
            last += 1
            amounts = within_both(amounts, (hoops[last].low, hoops[last].high))
        if amounts[0] > 0:
            places = (hoops[first - 1].position + 2 * TOLERANCE if first else start, hoops[first].position)
            present = now(places[1])
            at = nearby((min(places), places[1]), present.at, 0.5, HEIGHT_GRIDS, scale) if first else start
            found = coarsest((max(amounts[0], min(0.5, amounts[1])), amounts[1]), present.amount, POINT_GRIDS[3:])
            knots.append(Knot(at, found[1] if found else amounts[0]))
        first = last + 1
    return (knots or [Knot(start, 0)]) if len(knots) <= MOST_POINTS else None
