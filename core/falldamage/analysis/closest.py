"""The line, the two steps, and the stepped curve whose worst error against a rising staircase is least.

`shares[n]` is the share of full health that a fall of n + 1 map units costs. Thresholds are placed between whole
heights, so the heights left out beside one are always the whole height below it and the whole height above it.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Shares = NDArray[np.float64]

_CLEARANCE = 0.01
"""How far a threshold stays from a whole height, so that no rounding can move it across."""
_PRECISION = 1e-8


class Shape(NamedTuple):
    """Heights are map units. `gate` is where Minimum Landing Speed lets damage begin; `steps` is None for a line."""

    safe: float
    deadly: float
    gate: float = 0
    steps: tuple[float, float] | None = None


def closest_steps(shares: Shares) -> Shape:
    """Try every way to split the stairs into a free part and two steps. Each step lies midway up its part."""
    levels, firsts = (part.tolist() for part in np.unique(shares, return_index=True))
    if len(levels) == 2:
        return Shape(firsts[1] + 0.5, 2 * len(shares), steps=(levels[1], levels[1]))

    def errors(split: tuple[int, int]) -> tuple[float, float]:
        low, high = split
        parts = levels[low - 1], (levels[high - 1] - levels[low]) / 2, (levels[-1] - levels[high]) / 2
        return round(max(parts), 9), sum(parts)

    low, high = min(combinations(range(1, len(levels)), 2), key=errors)
    steps = (levels[low] + levels[high - 1]) / 2, (levels[high] + levels[-1]) / 2
    return Shape(firsts[low] + 0.5, firsts[high] + 0.5, steps=steps)


def closest_stairs(shares: Shares, most: int) -> list[tuple[float, float]]:
    """At most `most` steps, each as its height and its share. Free and deadly falls keep their exact cost.

    With that many stairs or fewer this is the staircase itself. Otherwise neighbours share a step, midway up them.
    """
    levels, firsts = np.unique(shares, return_index=True)
    hurts = (levels > 0) & (levels < 1)
    levels, firsts = levels[hurts], firsts[hurts]

    def steps_within(spread: float) -> list[tuple[float, float]]:
        steps, low = [], 0
        while low < len(levels):
            high = int(np.searchsorted(levels, levels[low] + spread + _PRECISION))
            steps.append((float(firsts[low] + 0.5), float(levels[low] + levels[high - 1]) / 2))
            low = high
        return steps

    spreads = np.unique(np.append(np.abs(levels[:, None] - levels), 0)).tolist()
    return steps_within(spreads[bisect_left(spreads, True, key=lambda spread: len(steps_within(spread)) <= most)])


def closest_lines(shares: Shares) -> Iterator[Shape]:
    """The best line for each way in which damage can begin.

    It begins at Safe Height; or with a jump at a gate, just before the first height that cannot be left free; or at a
    gate just after that height, which leaves it and the next one out.
    """
    for gate_offset in (None, -0.5, 1 - _CLEARANCE):
        error, best = _least(shares, gate_offset, None, 1.0) or (1.0, None)
        # Deadly Height leaves two heights out, which helps only where one of them is at the corner of a stair.
        corners = np.flatnonzero(np.diff(shares)) + 1
        for below in sorted({int(corner) + offset for corner in corners for offset in range(-1, 2)}):
            error, best = _least(shares, gate_offset, below, error) or (error, best)
        if best:
            yield best
        if error <= _PRECISION:
            return


def _least(shares: Shares, gate_offset: float | None, below: int | None, limit: float) -> tuple[float, Shape] | None:
    """The least error and its line, if that beats `limit`."""
    low, high = 0.0, limit - _PRECISION
    best = _line_within(shares, high, gate_offset, below) if high >= 0 else None
    if best is None:
        return None
    while high - low > _PRECISION:
        middle = (low + high) / 2
        if line := _line_within(shares, middle, gate_offset, below):
            high, best = middle, line
        else:
            low = middle
    return high, best


def _line_within(shares: Shares, error: float, gate_offset: float | None, below: int | None) -> Shape | None:
    """A line that is nowhere off by more than `error`, with Deadly Height between `below` and the next height.

    Such a line passes over one set of points and under another, and each pair of them bounds its slope.
    """
    heights = np.arange(1.0, len(shares) + 1)
    kept = np.ones(len(shares), dtype=np.bool_)
    over, under = [], [(0.0, 0.0)]  # Safe Height is 0 or more
    gate = 0.0
    if gate_offset is not None:
        gate = int(np.searchsorted(shares, error, side="right")) + 1 + gate_offset
        kept &= heights > gate + (gate_offset > 0)
        over.append((gate, 0.0))
    if below is not None:
        kept[max(below - 1, 0) : below + 1] = False
        under.append((below + _CLEARANCE, 1.0))
        over.append((below + 1 - _CLEARANCE, 1.0))
    heights, shares = heights[kept], shares[kept]
    firsts = (np.diff(shares, prepend=-1) != 0) & (shares > error)
    lasts = (np.diff(shares, append=2) != 0) & (shares + error < 1)
    floor = np.vstack([np.reshape(over, (-1, 2)), np.column_stack([heights[firsts], shares[firsts] - error])])
    roof = np.vstack([under, np.column_stack([heights[lasts], shares[lasts] + error])])
    run, rise = (floor[:, axis, None] - roof[:, axis] for axis in (0, 1))
    flattest = (rise[run > 0] / run[run > 0]).max(initial=_PRECISION)
    steepest = (rise[run < 0] / run[run < 0]).min(initial=math.inf)
    if flattest > steepest or (rise[run == 0] > 0).any():
        return None
    slope = min((flattest + steepest) / 2, 2 * flattest)
    latest = (floor[:, 0] - floor[:, 1] / slope).min(initial=len(kept))
    earliest = (roof[:, 0] - roof[:, 1] / slope).max()
    safe = max(0.0, round(float(earliest + latest) / 2, 3))
    return Shape(safe, safe + 1 / float(slope), gate)
