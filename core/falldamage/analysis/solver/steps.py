"""Solving with Steps on. The two heights cut the sorted drops into free ones, the first step and the second."""

import math
from collections.abc import Iterator, Sequence
from heapq import nsmallest
from itertools import accumulate

from falldamage.analysis.solver.demands import (
    HEIGHT_GRIDS,
    HEIGHT_SLACK,
    SHARE_GRIDS,
    STRICT,
    Demand,
    Range,
    gap,
    nearby,
    within_both,
)
from falldamage.model.building import changed
from falldamage.model.drops import Outcome
from falldamage.model.fields import LIMIT
from falldamage.model.preset import Preset
from falldamage.rule.landing import TOLERANCE

Ranges = tuple[Range, Range, Range, Range]
"""For Safe Height, Deadly Height, First Step and Second Step."""
_SETTINGS = ("safe_height", "deadly_height", "first_step", "second_step")
_ANY_SHARE: Range = (0.0, 1.0)


def _cuts(demands: Sequence[Demand], rising: bool) -> Iterator[Ranges]:
    """The ranges of the four settings, for every way of cutting that can work. If `rising`, no step may go down."""
    ordered = sorted(demands)
    heights = [-math.inf, *(demand.height for demand in ordered), math.inf]
    shares = [within_both(_ANY_SHARE, (demand.low, demand.high)) for demand in ordered]
    tails = list(accumulate(reversed(shares), within_both, initial=_ANY_SHARE))[::-1]
    for free in range(len(ordered) + 1):
        if free and ordered[free - 1].outcome is not Outcome.SAFE:
            return
        safe = within_both((0, LIMIT), (heights[free] - TOLERANCE, heights[free + 1] - TOLERANCE - STRICT))
        first = _ANY_SHARE
        for cut in range(free, len(ordered) + 1):
            first = within_both(first, shares[cut - 1]) if cut > free else first
            if first[0] > first[1] or safe[0] > safe[1]:
                break
            deadly = (heights[cut] + TOLERANCE + STRICT if cut > free else 0, heights[cut + 1] + TOLERANCE)
            deadly = within_both((0, LIMIT), deadly)
            least_second = max(tails[cut][0], first[0] if rising else 0)
            if deadly[0] <= deadly[1] and least_second <= tails[cut][1]:
                yield safe, deadly, first, tails[cut]


def possible(demands: Sequence[Demand], rising: bool) -> bool:
    return any(_cuts(demands, rising))


def candidates(demands: Sequence[Demand], preset: Preset, spare: float, rising: bool) -> Iterator[Preset]:
    """The nearest first. Moving a height by all of Deadly Height counts as much as moving a step from 0 to 1."""
    now, scale = preset.fall_damage, preset.units.per_metre
    current = (now.safe_height, now.deadly_height, now.first_step, now.second_step)
    size = max(now.deadly_height, now.safe_height, 1)

    def distance(ranges: Ranges) -> tuple[bool, float]:
        moves = [gap(bounds, value) for bounds, value in zip(ranges, current, strict=True)]
        # A last resort: steps in reverse order, or a step turned to 0 to do Safe Height's job.
        odd = ranges[2][0] > ranges[3][1] or any(ranges[step][1] == 0 < current[step] for step in (2, 3))
        return odd, math.hypot(moves[0] / size, moves[1] / size, moves[2], moves[3])

    for ranges in nsmallest(50, _cuts(demands, rising), key=distance):
        safe, deadly = _in_order(ranges[:2], current[:2], 2 * TOLERANCE, HEIGHT_SLACK, HEIGHT_GRIDS, scale, spare)
        first, second = _in_order(ranges[2:], current[2:], 0, 0.01, SHARE_GRIDS, 1, spare)
        for values in ((safe, deadly, first, second), [(low + high) / 2 for low, high in ranges]):
            yield changed(preset, fall_damage=changed(now, **dict(zip(_SETTINGS, values, strict=True))))


def _in_order(
    ranges: Sequence[Range],
    current: Sequence[float],
    apart: float,
    slack: float,
    grids: tuple[float, ...],
    scale: float,
    spare: float,
) -> tuple[float, float]:
    """Round values for a pair. Where the drops allow, the second is `apart` above the first, to spare a warning."""

    def pick(bounds: Range, wanted: Range, value: float) -> float:
        narrowed = within_both(bounds, wanted)
        return nearby(narrowed if narrowed[0] <= narrowed[1] else bounds, value, slack + apart, grids, scale, spare)

    # A value that no drop limits is moved to make room for the other.
    highest = pick(ranges[1], (ranges[0][0] + apart, math.inf), current[1])
    lower = pick(ranges[0], (0, highest - apart), current[0])
    return lower, pick(ranges[1], (lower + apart, math.inf), highest)
