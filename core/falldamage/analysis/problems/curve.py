"""Problems in a Damage Curve."""

import math
from collections.abc import Iterator
from itertools import pairwise

from falldamage.analysis.problems.problem import Problem, setting
from falldamage.model.damage_curve import CurveAxis, DamageCurve
from falldamage.model.preset import Preset
from falldamage.model.units import points
from falldamage.rule.landing import TOLERANCE
from falldamage.simulation.flight import Flight


def curve_problems(preset: Preset) -> Iterator[Problem]:
    if curve := preset.damage_curve:
        yield from _falling(preset, curve)
        yield from _never_applying(preset, curve)
        if curve.leaves_health >= preset.full_health:
            message = (
                f"Leaves Health ({points(curve.leaves_health)}) is not below Max Health "
                f"({points(preset.full_health)}), so the Damage Curve never takes anything."
            )
            place = ("damage_curve", "leaves_health")
            yield Problem("leaves-all-health", message, place, setting("Set it to 0", place, 0))


def _named(preset: Preset, curve: DamageCurve, row: int) -> str:
    return f"point {row + 1} ({preset.units.show(curve.points[row].at, curve.by.quantity)})"


def _falling(preset: Preset, curve: DamageCurve) -> Iterator[Problem]:
    points_each = curve.points_per_unit(preset.full_health)
    for row, (before, point) in enumerate(pairwise(curve.points), 1):
        if point.damage < before.damage:
            high, low = (points(each.damage * points_each) for each in (before, point))
            message = (
                f"The Damage Curve falls from {high} to {low} damage at {_named(preset, curve, row)}, "
                "so a longer fall costs less."
            )
            place = ("damage_curve", "points", row, "damage")
            yield Problem("curve-falls", message, place, setting(f"Raise the point to {high}", place, before.damage))


def _never_applying(preset: Preset, curve: DamageCurve) -> Iterator[Problem]:
    for row in range(len(curve.points)):
        if cause := _hidden_by_neighbours(curve, row) or _out_of_reach(preset, curve, row):
            others = (*curve.points[:row], *curve.points[row + 1 :])
            fix = setting("Remove the point", ("damage_curve", "points"), others) if others else None
            message = f"No fall ever costs the damage of {_named(preset, curve, row)}: {cause}."
            yield Problem("point-never-applies", message, ("damage_curve", "points", row, "at"), fix)


def _hidden_by_neighbours(curve: DamageCurve, row: int) -> str | None:
    """Of two points at one place, the first only ends the slope before it. With no such slope, it has no effect."""
    point = curve.points[row]
    before, after = (
        0 <= other < len(curve.points) and abs(curve.points[other].at - point.at) < TOLERANCE
        for other in (row - 1, row + 1)
    )
    is_hidden = after and (before or (point.damage and (curve.stepped or row == 0)))
    return "the next point stands at the same place, and holds from there" if is_hidden else None


def _out_of_reach(preset: Preset, curve: DamageCurve, row: int) -> str | None:
    rule, units, point = preset.fall_damage, preset.units, curve.points[row]
    height = point.at
    if curve.by is CurveAxis.SPEED:
        if preset.air_move is None:
            return None
        flight = Flight.of(preset.air_move)
        height = flight.distance_for_speed(point.at - TOLERANCE)
        if math.isinf(height):
            return f"it is above Terminal Speed ({units.speed(flight.terminal_speed)})"
    is_lethal = curve.deadly_kills and not any(each.survives_deadly for each in preset.modifiers)
    if is_lethal and height > rule.deadly_height + TOLERANCE:
        return f"such a fall is past Deadly Height ({units.length(rule.deadly_height)}), and kills"
    # A point's damage can hold on past Safe Height, and a point that costs nothing agrees with it.
    following = curve.points[row + 1] if row + 1 < len(curve.points) else None
    holds_on = following is None or (
        (curve.stepped or following.damage == point.damage)
        and (curve.by is CurveAxis.SPEED or following.at > rule.safe_height + TOLERANCE)
    )
    if point.damage and not holds_on and height < rule.safe_height - 10 * TOLERANCE:
        return f"such a fall is within Safe Height ({units.length(rule.safe_height)}), and is free"
    return None
