"""A Damage Curve's own axis and unit, against the fall heights and health points in which it is drawn."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple, Self

from falldamage.editing.curve_points import can_bend, damage_at, power_through
from falldamage.model.building import changed
from falldamage.model.components import AirMove
from falldamage.model.curve_following import own_curve, with_curve_overrides
from falldamage.model.damage_curve import CurveAxis, CurvePoint, CurveUnit, DamageCurve
from falldamage.model.fields import LIMIT
from falldamage.model.preset import Preset
from falldamage.model.units import Units, points, short, tidy
from falldamage.model.variants import Variant
from falldamage.rule.amounts import amount_table
from falldamage.rule.maths import FLOATS
from falldamage.simulation.flight import Flight

_PIECES_PER_BEND = 16
Outline = list[tuple[float, float]]
"""Fall heights in metres, each with its damage in health points."""


class CurveScale(NamedTuple):
    """It leaves out Terminal Speed, so that a point which no fall reaches still has a place to be seen and moved."""

    curve: DamageCurve
    flight: Flight
    full_health: float

    @classmethod
    def of(cls, preset: Preset) -> Self:
        flight = Flight.of(preset.air_move or AirMove())._replace(terminal_speed=math.inf)
        return cls(preset.damage_curve or preset.fall_damage.as_curve(), flight, preset.full_health)

    @property
    def points_per_unit(self) -> float:
        return self.curve.points_per_unit(self.full_health)

    def height_of(self, at: float) -> float:
        return at if self.curve.by is CurveAxis.HEIGHT else self.flight.distance_for_speed(at)

    def at_of(self, height: float) -> float:
        return height if self.curve.by is CurveAxis.HEIGHT else float(self.flight.fall_speed(max(height, 0.0)))

    def place_of(self, point: CurvePoint) -> tuple[float, float]:
        return self.height_of(point.at), point.damage * self.points_per_unit

    def outlines(self) -> list[Outline]:
        """For each point, the piece that arrives at it. The first has none."""
        curve, table = self.curve, amount_table(self.curve, self.full_health)
        pieces: list[Outline] = [[]]
        for row, (start, end) in enumerate(pairwise(curve.points), 1):
            is_bent = can_bend(curve, row) and (end.power != 1 or curve.by is CurveAxis.SPEED)
            count = _PIECES_PER_BEND if is_bent else 1
            places = (start.at + (end.at - start.at) * step / count for step in range(count + 1))
            line = [(self.height_of(at), table.amount(row, at, FLOATS) * self.full_health) for at in places]
            pieces.append(line if can_bend(curve, row) else [*line, self.place_of(end)])
        return pieces

    def damage_words(self, point: CurvePoint) -> str:
        """A share has its points beside it."""
        health = f"{points(point.damage * self.points_per_unit)} hp"
        return health if self.curve.unit is CurveUnit.POINTS else f"{short(point.damage * 100)} % = {health}"

    def point_words(self, point: CurvePoint, units: Units) -> str:
        return f"{units.show(point.at, self.curve.by.quantity)} · {self.damage_words(point)}"


def with_unit(preset: Preset, unit: CurveUnit) -> Preset:
    """The same damage, written as shares or as points."""
    return _with_converted(preset, "unit", lambda old: _in_unit(old, unit))


def with_axis(preset: Preset, axis: CurveAxis) -> Preset:
    """The same falls, written as heights or as landing speeds."""
    return _with_converted(preset, "by", lambda old: _along_axis(old, axis))


def _in_unit(old: CurveScale, unit: CurveUnit) -> DamageCurve:
    new = old._replace(curve=changed(old.curve, unit=unit))
    factor = old.points_per_unit / new.points_per_unit
    converted = (changed(point, damage=min(tidy(point.damage * factor), LIMIT)) for point in old.curve.points)
    return changed(new.curve, points=tuple(converted))


def _along_axis(old: CurveScale, axis: CurveAxis) -> DamageCurve:
    """The points keep their falls exactly.

    No bend over speed is exactly a bend over height, so each piece is bent to keep its damage at its middle height.
    """
    new = old._replace(curve=changed(old.curve, by=axis))
    heights = [old.height_of(point.at) for point in old.curve.points]
    moved = [
        changed(point, at=min(tidy(new.at_of(height), 13), LIMIT))
        for point, height in zip(old.curve.points, heights, strict=True)
    ]
    for row in range(1, len(moved)):
        if can_bend(old.curve, row) and moved[row].at > moved[row - 1].at:
            middle = (heights[row - 1] + heights[row]) / 2
            damage = damage_at(old.curve, old.at_of(middle))
            power = power_through(moved[row - 1], moved[row], new.at_of(middle), damage)
            moved[row] = changed(moved[row], power=_tidy_power(power))
    if axis is CurveAxis.HEIGHT:  # a point that came from Safe Height must sit on it again
        moved = [changed(point, at=round(point.at, 9)) for point in moved]
    return changed(new.curve, points=tuple(moved))


def _tidy_power(power: float) -> float:
    """Three decimals, or two where the third is only left over from changing the axis there and back."""
    return round(power, 2) if abs(power - round(power, 2)) < 0.0015 else round(power, 3)


def _with_converted(preset: Preset, field: str, convert: Callable[[CurveScale], DamageCurve]) -> Preset:
    """A variant follows unless it overrides `field`. Its own points are converted as the base's are."""
    scale = CurveScale.of(preset)
    curve = convert(scale)
    if preset.damage_curve is None or getattr(scale.curve, field) == getattr(curve, field):
        return preset

    def converted(variant: Variant) -> Variant:
        own = own_curve(preset, variant)
        if field in variant.changes.get("damage_curve", {}):  # the base's new points would be misread there
            return with_curve_overrides(variant, {"points": (own or scale.curve).points})
        return with_curve_overrides(variant, {"points": convert(scale._replace(curve=own)).points}) if own else variant

    return changed(preset, damage_curve=curve, variants=tuple(map(converted, preset.variants)))
