"""Solving with Steps on. The two heights cut the sorted drops into free ones, the first step and the second."""

import math
from collections.abc import Iterator, Sequence
from heapq import nsmallest
from itertools import accumulate

from falldamage.analysis.solver.demands import HEIGHT_GRIDS, SHARE_GRIDS, STRICT, Demand, Range, allowance, roundest
from falldamage.model.components import FallDamage
from falldamage.model.drops import Outcome
from falldamage.model.fields import LIMIT
from falldamage.simulation.rule import TOLERANCE

Ranges = tuple[Range, Range, Range, Range]
"""For Safe Height, Deadly Height, First Step and Second Step."""
_ANY_SHARE: Range = (0.0, 1.0)


def _both(first: Range, second: Range) -> Range:
    return max(first[0], second[0]), min(first[1], second[1])


def _step_range(demand: Demand, factor: float) -> Range:
    if not factor:
        return _ANY_SHARE if demand.outcome is Outcome.SAFE else (1.0, 0.0)
    return _both(_ANY_SHARE, (demand.low / factor, demand.high / factor))


def _cuts(demands: Sequence[Demand], factor: float) -> Iterator[Ranges]:
    """The ranges of the four settings, for every way of cutting that can work."""
    ordered = sorted(demands)
    heights = [-math.inf, *(demand.height for demand in ordered), math.inf]
    shares = [_step_range(demand, factor) for demand in ordered]
    tails = list(accumulate(reversed(shares), _both, initial=_ANY_SHARE))[::-1]
    for free in range(len(ordered) + 1):
        if free and ordered[free - 1].outcome is not Outcome.SAFE:
            return
        safe = _both((0, LIMIT), (heights[free] - TOLERANCE, heights[free + 1] - TOLERANCE - STRICT))
        first = _ANY_SHARE
        for cut in range(free, len(ordered) + 1):
            first = _both(first, shares[cut - 1]) if cut > free else first
            if first[0] > first[1] or safe[0] > safe[1]:
                break
            deadly = (heights[cut] + TOLERANCE + STRICT if cut > free else 0, heights[cut + 1] + TOLERANCE)
            deadly = _both((0, LIMIT), deadly)
            if deadly[0] <= deadly[1] and tails[cut][0] <= tails[cut][1]:
                yield safe, deadly, first, tails[cut]


def possible(demands: Sequence[Demand], factor: float) -> bool:
    return any(_cuts(demands, factor))


def candidates(demands: Sequence[Demand], now: FallDamage, factor: float, scale: float) -> Iterator[dict[str, float]]:
    """The nearest first. Moving a height by all of Deadly Height counts as much as moving a step from 0 to 1."""
    current = (now.safe_height, now.deadly_height, now.first_step, now.second_step)
    size = max(now.deadly_height, now.safe_height, 1)

    def distance(ranges: Ranges) -> tuple[bool, float]:
        moves = [_gap(bounds, value) for bounds, value in zip(ranges, current, strict=True)]
        # A last resort: steps in reverse order, or a step turned to 0 to do Safe Height's job.
        odd = ranges[2][0] > ranges[3][1] or any(ranges[step][1] == 0 < current[step] for step in (2, 3))
        return odd, math.hypot(moves[0] / size, moves[1] / size, moves[2], moves[3])

    for ranges in nsmallest(50, _cuts(demands, factor), key=distance):
        safe, deadly = _in_order(ranges[:2], current[:2], 2 * TOLERANCE, 0.1, HEIGHT_GRIDS, scale)
        first, second = _in_order(ranges[2:], current[2:], 0, 0.01, SHARE_GRIDS, 1)
        yield {"safe_height": safe, "deadly_height": deadly, "first_step": first, "second_step": second}
        middles = ((low + high) / 2 for low, high in ranges)
        yield dict(zip(("safe_height", "deadly_height", "first_step", "second_step"), middles, strict=True))


def _gap(bounds: Range, value: float) -> float:
    return max(bounds[0] - value, value - bounds[1], 0)


def _in_order(
    ranges: Sequence[Range], current: Sequence[float], gap: float, slack: float, grids: tuple[float, ...], scale: float
) -> tuple[float, float]:
    """Round values for a pair, the second at least `gap` above the first where the drops allow, to spare a warning."""

    def pick(bounds: Range, wanted: Range, value: float) -> float:
        narrowed = _both(bounds, wanted)
        bounds = narrowed if narrowed[0] <= narrowed[1] else bounds
        reach = allowance(_gap(bounds, value), slack + gap)
        found = roundest(_both(bounds, (value - reach, value + reach)), value, grids, scale)
        return found[1] if found else bounds[0]

    # The one that the drops leave alone gives way to the other.
    highest = pick(ranges[1], (ranges[0][0] + gap, math.inf), current[1])
    lower = pick(ranges[0], (0, highest - gap), current[0])
    return lower, pick(ranges[1], (lower + gap, math.inf), highest)
