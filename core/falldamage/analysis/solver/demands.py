"""What a named drop asks of the settings, and the round numbers that are tried for them."""

import math
from typing import NamedTuple

from falldamage.analysis.named_drops import Verdict
from falldamage.model.drops import NamedDrop, Outcome
from falldamage.model.preset import Preset
from falldamage.model.units import tidy
from falldamage.simulation.drop import modules_of
from falldamage.simulation.flight import fall_speed
from falldamage.simulation.health import DEAD_AT
from falldamage.simulation.rule import Clause, land

STRICT = 1e-9
"""The gap that stands for "strictly less" among closed ranges."""
HEIGHT_GRIDS = (1, 0.5, 0.1, 0.05, *(10.0**-digits for digits in range(2, 12)))
SHARE_GRIDS = (0.05, *(10.0**-digits for digits in range(2, 14)))
Range = tuple[float, float]


class Demand(NamedTuple):
    """A fall of `height` must have `outcome`, and cost from `low` to `high` of full health after resistances."""

    height: float
    outcome: Outcome
    low: float
    high: float


def demand_of(preset: Preset, drop: NamedDrop, verdict: Verdict) -> Demand | None:
    """None where the solver has no say: nothing is expected, or the surface or the landing speed decides."""
    health, air = modules_of(preset)
    height, full = verdict.fall_height, health.max_health
    clause = land(preset.fall_damage, height, fall_speed(air, height), drop.surface).clause
    if drop.expect is None or clause in (Clause.SOFT_SURFACE, Clause.TOO_SLOW):
        return None
    if drop.expect is Outcome.SAFE:
        return Demand(height, drop.expect, 0, 0)
    if drop.expect is Outcome.DEAD:
        return Demand(height, drop.expect, 1 - DEAD_AT / full, math.inf)
    low = max((drop.min_damage or 0) - DEAD_AT, 1e-12)
    high = min(math.inf if drop.max_damage is None else drop.max_damage + DEAD_AT, full - DEAD_AT * 1.001)
    return Demand(height, drop.expect, low / full, high / full)


def allowance(distance: float, least: float) -> float:
    """How far a round number may be, when the nearest exact one is `distance` away."""
    return distance + max(0.1 * distance, least) * 1.001


def roundest(bounds: Range, current: float, grids: tuple[float, ...], scale: float = 1) -> tuple[int, float] | None:
    """The current value if it is within bounds, or else the nearest on the coarsest grid that has one. With its rank.

    Grids are in display units, `scale` of which make a metre.
    """
    low, high = bounds
    if low <= current <= high:
        return 0, current
    for rank, grid in enumerate(grids, 1):
        step = grid_step(grid, scale)
        near = low if current < low else high
        for count in sorted(
            range(round(near / step) - 1, round(near / step) + 2), key=lambda n: abs(n * step - current)
        ):
            if low <= (value := tidy(count * step)) <= high:
                return rank, value
    return (len(grids) + 1, (low + high) / 2) if low <= high else None


def grid_step(grid: float, scale: float) -> float:
    """A grid meant for metres, moved to the display unit's nearest power of ten, in metres."""
    return grid * 10.0 ** math.floor(math.log10(scale)) / scale
