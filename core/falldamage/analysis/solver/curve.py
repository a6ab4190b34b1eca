"""Solving with a Damage Curve. The two heights are placed first, and the curve takes the drops between them."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from falldamage.analysis.solver.corridor import Hoop, corridor
from falldamage.analysis.solver.demands import HEIGHT_GRIDS, HEIGHT_SLACK, STRICT, Demand, Range, nearby
from falldamage.analysis.solver.reshape import amounts_at, reshaped, with_points_at
from falldamage.analysis.solver.simplest import Knot, smooth_curves, stepped_curve
from falldamage.model.building import changed
from falldamage.model.damage_curve import MOST_POINTS, CurveAxis, CurvePoint, CurveUnit, DamageCurve
from falldamage.model.drops import Outcome
from falldamage.model.edit import with_value
from falldamage.model.fields import LIMIT
from falldamage.model.preset import Preset
from falldamage.model.units import tidy
from falldamage.rule.landing import TOLERANCE

_MOST_COUNTED_HEALTH = 20
"""With no more health than this, people count points and not shares."""
_NEGLIGIBLE_POINTS = 1e-5
"""Rounding up ignores this little damage. A drop that allows no more must be made free by Safe Height."""


class _Heights(NamedTuple):
    """Where Safe and Deadly Height may be, and the demands that are then left to the curve."""

    safe: Range
    deadly: Range
    left: list[Demand]


def _heights(demands: Sequence[Demand], free_all: bool) -> _Heights:
    """A safe drop may be safe through its modifiers. With `free_all`, Safe Height frees it anyway where it can."""
    costly = min((each.height for each in demands if each.low), default=LIMIT)
    free = [
        each
        for each in demands
        if each.outcome is Outcome.SAFE
        and (each.high * each.full_health < _NEGLIGIBLE_POINTS or (free_all and each.height < costly - STRICT))
    ]
    survived = max(
        (each.height for each in demands if each.can_be_lethal and each.outcome is not Outcome.DEAD), default=0
    )
    lethal = [
        each
        for each in demands
        if each.outcome is Outcome.DEAD and each.can_be_lethal and each.height > survived + 2 * STRICT
    ]
    safe = (max([0, *(each.height - TOLERANCE for each in free)]), costly - TOLERANCE - STRICT)
    deadly = (survived + TOLERANCE + STRICT, min([LIMIT, *(each.height + TOLERANCE for each in lethal)]))
    settled = {*free, *lethal}
    return _Heights(safe, deadly, [each for each in demands if each not in settled])


def _units(preset: Preset, is_new: bool) -> list[CurveUnit]:
    """The units to try. They differ only between variants with different health."""
    assert preset.damage_curve
    if not is_new:
        return [preset.damage_curve.unit]
    return sorted(
        CurveUnit, key=lambda unit: (unit is CurveUnit.POINTS) != (preset.full_health <= _MOST_COUNTED_HEALTH)
    )


def possible(demands: Sequence[Demand], preset: Preset, is_new: bool) -> bool:
    safe, _, left = _heights(demands, free_all=True)
    return safe[0] <= safe[1] and any(
        corridor(left, unit, preset.full_health) is not None for unit in _units(preset, is_new)
    )


def candidates(demands: Sequence[Demand], preset: Preset, is_new: bool, spare: float) -> Iterator[Preset]:
    """The designer's own curve is changed as little as it can be. A new one is as simple as it can be."""
    for free_all in (False, True):
        heights = _heights(demands, free_all)
        if heights.safe[0] <= heights.safe[1]:
            yield from _between(heights, _with_heights(preset, heights, spare), is_new)


def _between(heights: _Heights, placed: Preset, is_new: bool) -> Iterator[Preset]:
    curve, full = placed.damage_curve, placed.full_health
    assert curve
    charged = [each for each in heights.left if each.height > placed.fall_damage.safe_height + TOLERANCE]
    for unit in _units(placed, is_new):
        if (hoops := corridor(charged, unit, full)) is None:
            continue
        if not hoops:
            yield placed
            continue
        own = () if is_new else _reshapings(curve, hoops, full)
        for shapes in (own, _simplest(placed, curve, hoops, unit, is_new)):
            yield from (changed(placed, damage_curve=shape) for shape in shapes if shape)


def _with_heights(preset: Preset, heights: _Heights, spare: float) -> Preset:
    """Points that sit on either height move with it."""
    assert preset.damage_curve
    now = preset.fall_damage
    pick = partial(nearby, slack=HEIGHT_SLACK, grids=HEIGHT_GRIDS, scale=preset.units.per_metre, spare=spare)
    safe, deadly = pick(heights.safe, now.safe_height), now.deadly_height
    if preset.damage_curve.deadly_kills:
        low, high = heights.deadly
        deadly = pick((min(max(low, safe + 2 * TOLERANCE), high), high), deadly)
    return with_value(preset, ("fall_damage",), changed(now, safe_height=safe, deadly_height=deadly))


def _reshapings(curve: DamageCurve, hoops: list[Hoop], full_health: float) -> Iterator[DamageCurve | None]:
    """With the same points; then, for a curve with a shape to keep, with a new point at each drop it misses."""
    yield reshaped(curve, hoops, full_health)
    amounts = amounts_at(curve, [hoop.position for hoop in hoops]) * curve.points_per_unit(full_health)
    missed = [hoop.position for hoop, amount in zip(hoops, amounts, strict=True) if not hoop.low <= amount <= hoop.high]
    if not curve.stepped and 2 < len(curve.points) <= MOST_POINTS - len(missed):
        yield reshaped(with_points_at(curve, missed), hoops, full_health)


def _simplest(
    preset: Preset, curve: DamageCurve, hoops: list[Hoop], unit: CurveUnit, is_new: bool
) -> Iterator[DamageCurve]:
    settings, full, scale = preset.fall_damage, preset.full_health, preset.units.per_metre
    by_height = curve.by is CurveAxis.HEIGHT
    start = settings.safe_height
    if not by_height:
        start = nearby((0, max(hoops[0].position - 2 * TOLERANCE, 0)), curve.points[0].at, 1, HEIGHT_GRIDS, scale)
    end = settings.deadly_height if by_height and curve.deadly_kills else curve.points[-1].at

    def present_step(position: float) -> Knot:
        point = min(curve.points, key=lambda each: abs(each.at - position))
        return Knot(point.at, point.damage * curve.points_per_unit(full)) if curve.stepped else Knot(position, 0)

    def shape(knots: list[Knot], stepped: bool) -> DamageCurve:
        per_point = 1 if unit is CurveUnit.POINTS else 1 / full
        points = (
            CurvePoint(at=at, damage=min(tidy(amount * per_point), LIMIT), power=power) for at, amount, power in knots
        )
        return changed(curve, points=tuple(points), unit=unit, stepped=stepped)

    steps = stepped_curve(hoops, start, present_step, scale)
    if steps and curve.stepped:
        yield shape(steps, True)
    # A smooth curve goes on to its end, where it should not pass full health.
    to_end = [Hoop(end, hoops[-1].low, max(full, hoops[-1].low))] if end > hoops[-1].position + 2 * TOLERANCE else []
    for knots in smooth_curves([*hoops, *to_end], start, full):
        if is_new and steps and len(steps) < len(knots) - 1:
            yield shape(steps, True)
        yield shape(knots, False)
    if steps:
        yield shape(steps, True)
