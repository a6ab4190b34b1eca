"""Moves a Damage Curve's points up and down as little as it takes to pass through a corridor.

With the points' places and bends held, the amount at any position is linear in their damages. So this is a linear
programme, whose cost is the sum of the moves.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linprog

from falldamage.analysis.solver.corridor import Hoop
from falldamage.analysis.solver.demands import POINT_GRIDS, nearby
from falldamage.model.building import changed
from falldamage.model.damage_curve import CurvePoint, CurveUnit, DamageCurve
from falldamage.model.fields import LIMIT
from falldamage.model.units import tidy
from falldamage.rule.amounts import amount_table

Floats = NDArray[np.float64]


def amounts_at(curve: DamageCurve, positions: Sequence[float]) -> Floats:
    """In the curve's own unit."""
    table, places = amount_table(changed(curve, unit=CurveUnit.SHARE), 1), np.array(positions, dtype=np.float64)
    amounts: Floats = table.amount(table.piece_at(places, np), places, np)
    return amounts


def with_points_at(curve: DamageCurve, positions: Sequence[float]) -> DamageCurve:
    """The curve with a point on it at each of these positions."""
    added = (
        CurvePoint(at=at, damage=min(max(tidy(amount), 0), LIMIT))
        for at, amount in zip(positions, amounts_at(curve, positions).tolist(), strict=True)
    )
    return changed(curve, points=tuple(sorted((*curve.points, *added), key=lambda point: point.at)))


def reshaped(curve: DamageCurve, hoops: Sequence[Hoop], full_health: float) -> DamageCurve | None:
    to_points = curve.points_per_unit(full_health)
    now, count = np.array([point.damage for point in curve.points]) * to_points, len(curve.points)
    weights = np.column_stack(
        [amounts_at(_only(curve, row), [hoop.position for hoop in hoops]) for row in range(count)]
    )
    # Every limit as a row of `rows @ damages <= limits`: the hoops from above and below, and then "never falling".
    rows = np.vstack([weights, -weights, -np.diff(np.eye(count), axis=0), -np.eye(count)])
    limits = np.array([*(hoop.high for hoop in hoops), *(-hoop.low for hoop in hoops), *[0] * (2 * count - 1)])
    rows, limits = rows[np.isfinite(limits)], limits[np.isfinite(limits)]
    # Each move is a rise less a fall, both at least 0. Lifting a point off 0 makes the start sudden, so it costs more.
    effort = np.concatenate([np.where(now == 0, 3.0, 1.0), np.ones(count)])
    options = {"primal_feasibility_tolerance": 1e-10}
    found = linprog(effort, np.hstack([rows, -rows]), limits - rows @ now, options=options)
    if not found.success:
        return None
    damages = now + found.x[:count] - found.x[count:]
    points = list(curve.points)
    for row in np.flatnonzero(np.abs(damages - now) > 1e-11).tolist():
        damages[row] = nearby(_room(rows, limits, damages, row), now[row], 0.5, POINT_GRIDS)
        points[row] = changed(points[row], damage=min(max(tidy(damages[row] / to_points), 0), LIMIT))
    return changed(curve, points=tuple(points))


def _only(curve: DamageCurve, row: int) -> DamageCurve:
    """The curve with 1 at one point and 0 at the others, whose amounts are that point's weights."""
    return changed(curve, points=tuple(changed(each, damage=float(at == row)) for at, each in enumerate(curve.points)))


def _room(rows: Floats, limits: Floats, damages: Floats, row: int) -> tuple[float, float]:
    """How far one point can go while the others stay."""
    weight, spare = rows[:, row], np.maximum(limits - rows @ damages, 0)
    down, up = ((spare[side] / np.abs(weight[side])).min(initial=LIMIT) for side in (weight < 0, weight > 0))
    return float(damages[row] - down), float(damages[row] + up)
