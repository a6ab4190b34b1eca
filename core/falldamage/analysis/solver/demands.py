"""What a named drop asks of the settings, and the round numbers that are tried for them."""

import math
from typing import NamedTuple

from falldamage.model.drops import NamedDrop, Outcome
from falldamage.model.units import tidy
from falldamage.rule.compiled import Rule
from falldamage.rule.landing import DEAD_AT, Clause
from falldamage.simulation.character import Character

STRICT = 1e-9
"""The gap that stands for "strictly less" among closed ranges."""
HEIGHT_GRIDS = (1, 0.5, 0.1, 0.05, *(10.0**-digits for digits in range(2, 12)))
SHARE_GRIDS = (0.05, *(10.0**-digits for digits in range(2, 14)))
POINT_GRIDS = (50, 10, 5, 1, 0.5, *(10.0**-digits for digits in range(1, 12)))
HEIGHT_SLACK = 0.1
"""Metres that a height may always move further than it must, to be a round number."""
SPARE = 0.1
"""A number that must move far may move this share further, to be a round one."""
Range = tuple[float, float]


class Demand(NamedTuple):
    """What one drop asks of the line, the steps or the curve, once its modifiers and variant are worked back out."""

    height: float
    """The counted height."""
    outcome: Outcome
    low: float
    """Unless the fall is lethal, the amount must be from `low` to `high`, as shares of `full_health`."""
    high: float
    can_be_lethal: bool
    position: float
    """Where a Damage Curve is looked up."""
    full_health: float


def demand_of(drop: NamedDrop, character: Character) -> Demand | None:
    """None where the solver has no say: nothing is expected, or the surface or the landing speed decides."""
    _, _, rule, landing = character.descend(drop)
    if drop.expect is None or landing.clause in (Clause.SOFT_SURFACE, Clause.TOO_SLOW):
        return None
    working, full = rule.work_out(landing.fall_height, landing.landing_speed), rule.full_health
    if drop.expect is Outcome.SAFE:
        dealt = (0.0, 0.0)
    elif drop.expect is Outcome.DEAD:
        dealt = (full - DEAD_AT / 2, math.inf)  # not on the very edge, where rounding would decide
    else:
        most = math.inf if drop.max_damage is None else drop.max_damage + DEAD_AT
        dealt = (max((drop.min_damage or 0) - DEAD_AT, 1e-12), min(most, full - DEAD_AT * 1.001))
    low, high = _amounts_that_deal(dealt, rule, character.preset.fall_multiplier)
    return Demand(working.counted_height, drop.expect, low, high, rule.can_be_lethal, working.position, full)


def _amounts_that_deal(dealt: Range, rule: Rule, multiplier: float) -> Range:
    """The rule's last steps, backwards: Leaves Health, resistances, rounding, and then the modifiers."""
    low, high = dealt
    most = max(rule.full_health - rule.leaves_health, 0) if rule.leaves_health else math.inf
    if not (multiplier and rule.total.damage_factor):
        most = 0
    if low > most:
        return math.inf, math.inf
    if not most:
        return 0, math.inf
    low, high = rule.rounding.before(low / multiplier, math.inf if high >= most else high / multiplier)
    return (rule.amount_for(low) or 0.0) if low else 0.0, rule.amount_for(high) or 0.0


def within_both(first: Range, second: Range) -> Range:
    return max(first[0], second[0]), min(first[1], second[1])


def allowance(distance: float, least: float, spare: float = SPARE) -> float:
    """How far a round number may be, when the nearest exact one is `distance` away."""
    return distance + max(spare * distance, least) * 1.001


def roundest(bounds: Range, current: float, grids: tuple[float, ...], scale: float = 1) -> tuple[int, float] | None:
    """The current value if it is within bounds, or else the nearest on the coarsest grid that has one. With its rank.

    Grids are in display units, `scale` of which make a metre.
    """
    return (0, current) if bounds[0] <= current <= bounds[1] else coarsest(bounds, current, grids, scale)


def coarsest(bounds: Range, target: float, grids: tuple[float, ...], scale: float = 1) -> tuple[int, float] | None:
    """The value within bounds that is nearest to `target` on the coarsest grid that has one. With that grid's rank."""
    low, high = bounds
    if low > high or math.isinf(low):
        return None
    near = min(max(target, low), high)
    for rank, grid in enumerate(grids, 1):
        step = grid_step(grid, scale)
        counts = range(round(near / step) - 1, round(near / step) + 2)
        for count in sorted(counts, key=lambda n: abs(n * step - target)):
            if low <= (value := tidy(count * step)) <= high:
                return rank, value
    return len(grids) + 1, (low + high) / 2


def nearby(
    bounds: Range, current: float, slack: float, grids: tuple[float, ...], scale: float = 1, spare: float = SPARE
) -> float:
    """A round value within bounds that is little further from the current one than it has to be."""
    reach = allowance(gap(bounds, current), slack, spare)
    found = roundest(within_both(bounds, (current - reach, current + reach)), current, grids, scale)
    return found[1] if found else bounds[0]


def gap(bounds: Range, value: float) -> float:
    return max(bounds[0] - value, value - bounds[1], 0)


def grid_step(grid: float, scale: float) -> float:
    """A grid meant for metres, moved to the display unit's nearest power of ten, in metres."""
    return grid * 10.0 ** math.floor(math.log10(scale)) / scale
