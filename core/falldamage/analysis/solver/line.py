"""Solving with Steps off. Every demand is linear in the two heights, so the answers form a convex polygon.

It is clipped in exact fractions: a drop that must cost exactly 20 leaves a sliver that floats would lose.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache

from falldamage.analysis.solver.demands import (
    HEIGHT_GRIDS,
    HEIGHT_SLACK,
    STRICT,
    Demand,
    Range,
    allowance,
    grid_step,
    roundest,
    within_both,
)
from falldamage.model.building import changed
from falldamage.model.drops import Outcome
from falldamage.model.fields import LIMIT
from falldamage.model.preset import Preset
from falldamage.model.units import tidy
from falldamage.rule.landing import TOLERANCE

Heights = tuple[Fraction, Fraction]
"""Safe Height and Deadly Height, as a point in the plane."""
Side = tuple[Fraction, Fraction, Fraction]
"""(a, b, c) keeps the settings with a * safe + b * deadly <= c."""
_ON, _PAST = Fraction(TOLERANCE), Fraction(TOLERANCE + STRICT)
_ZERO, _ONE, _LIMIT = Fraction(0), Fraction(1), Fraction(LIMIT)
_ALL_SETTINGS = [(_ZERO, _PAST), (_LIMIT - _PAST, _LIMIT), (_ZERO, _LIMIT)]  # Deadly Height above Safe Height


@lru_cache(maxsize=1024)
def _sides(demand: Demand) -> list[Side]:
    height = Fraction(demand.height)
    above_safe, below_deadly = (_ONE, _ZERO, height - _PAST), (_ZERO, -_ONE, -height - _PAST)

    def at_least(amount: float) -> Side:  # height - safe >= amount * (deadly - safe)
        return _ONE - Fraction(amount), Fraction(amount), height

    if demand.high == 0:
        return [(-_ONE, _ZERO, _ON - height)]
    dies = demand.outcome is Outcome.DEAD
    # With a weakness the line kills before Deadly Height. Otherwise only Deadly Height itself can.
    if dies and demand.can_be_lethal and demand.low > 1 - 1e-6:
        return [above_safe, (_ZERO, _ONE, height + _ON)]
    if demand.low > 1:
        return [(_ZERO, _ZERO, -_ONE)]  # no line gives more than full health
    sides = [above_safe, at_least(demand.low)] if demand.low else []
    if demand.can_be_lethal and not dies:
        sides.append(below_deadly)
    if demand.high < 1:
        a, b, c = at_least(demand.high)
        sides.append((-a, -b, -c))
    return sides


def _clip(polygon: list[Heights], side: Side) -> list[Heights]:
    a, b, c = side
    excess = [a * x + b * y - c for x, y in polygon]
    kept = []
    for index, (x, y) in enumerate(polygon):
        (last_x, last_y), last, this = polygon[index - 1], excess[index - 1], excess[index]
        if last < 0 < this or this < 0 < last:
            along = last / (last - this)
            kept.append((last_x + (x - last_x) * along, last_y + (y - last_y) * along))
        if this <= 0:
            kept.append((x, y))
    return kept


def _region(demands: Sequence[Demand]) -> list[Heights]:
    polygon = _ALL_SETTINGS
    for demand in demands:
        for side in _sides(demand):
            polygon = _clip(polygon, side)
    return polygon


def possible(demands: Sequence[Demand]) -> bool:
    return bool(_region(demands))


def candidates(demands: Sequence[Demand], preset: Preset, spare: float) -> Iterator[Preset]:
    """Settings about as near as the nearest, the roundest first. With nothing to `spare`, so is each height."""
    polygon = _region(demands)
    if not polygon:
        return
    now, scale = preset.fall_damage, preset.units.per_metre
    current = (now.safe_height, now.deadly_height)
    nearest = _nearest(polygon, (Fraction(current[0]), Fraction(current[1])))
    slack = HEIGHT_SLACK + 2 * TOLERANCE
    reach = allowance(math.dist(nearest, current), slack, spare)
    aside = math.inf if spare else slack  # a long move of one height leaves the other much room within `reach`
    safes = {current[0]: 0}
    for rank, grid in enumerate(HEIGHT_GRIDS, 1):
        step = grid_step(grid, scale)
        for offset in range(-10, 11):
            safes.setdefault(tidy((round(nearest[0] / step) + offset) * step), rank)
    found = []
    for safe, rank in safes.items():
        left = reach**2 - (safe - current[0]) ** 2
        if left >= 0 and abs(safe - nearest[0]) <= aside and (span := _slice(polygon, Fraction(safe))):
            near = (max(span[0], current[1] - math.sqrt(left)), min(span[1], current[1] + math.sqrt(left)))
            near = within_both(near, (nearest[1] - aside, nearest[1] + aside))
            if deadly := roundest(near, current[1], HEIGHT_GRIDS, scale):
                found.append((rank + deadly[0], math.dist((safe, deadly[1]), current), safe, deadly[1]))
    for *_, safe, height in sorted(found):
        yield changed(preset, fall_damage=changed(now, safe_height=safe, deadly_height=height))
    middle = [float(sum(values) / len(polygon)) for values in zip(*polygon, strict=True)]
    yield changed(preset, fall_damage=changed(now, safe_height=middle[0], deadly_height=middle[1]))


def _edges(polygon: list[Heights]) -> Iterator[tuple[Heights, Heights]]:
    return zip(polygon, polygon[1:] + polygon[:1], strict=True)


def _nearest(polygon: list[Heights], point: Heights) -> tuple[float, float]:
    """The point on the outline that is nearest to `point`, which lies outside."""
    feet = []
    for (x0, y0), (x1, y1) in _edges(polygon):
        dx, dy = x1 - x0, y1 - y0
        along = min(max(((point[0] - x0) * dx + (point[1] - y0) * dy) / (dx * dx + dy * dy or _ONE), _ZERO), _ONE)
        feet.append((float(x0 + dx * along), float(y0 + dy * along)))
    return min(feet, key=lambda foot: math.dist(foot, point))


def _slice(polygon: list[Heights], safe: Fraction) -> Range | None:
    """The Deadly Heights that go with one Safe Height."""
    heights = [
        y0 if x0 == safe else y0 + (y1 - y0) * (safe - x0) / (x1 - x0)
        for (x0, y0), (x1, y1) in _edges(polygon)
        if min(x0, x1) <= safe <= max(x0, x1)
    ]
    return (float(min(heights)), float(max(heights))) if heights else None
