"""The amounts that a rising Damage Curve may have at each drop's place.

amount |              ┬        Each hoop is one drop's range. Since the curve never falls, a hoop is
       |        ┬     ┴        no lower than any before it, and no higher than any after it.
       |   ┬    ┴
       |___┴______________ position
"""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from falldamage.analysis.solver.demands import Demand, Range, within_both
from falldamage.model.damage_curve import CurveUnit


class Hoop(NamedTuple):
    """Amounts are in points of the preset's own character, whatever the curve's unit."""

    position: float
    low: float
    high: float


def corridor(demands: Sequence[Demand], unit: CurveUnit, full_health: float) -> list[Hoop] | None:
    """The hoops in rising order, or None if no rising curve passes them all."""
    ranges: dict[float, Range] = {}
    for demand in sorted(demands, key=lambda each: each.position):
        scale = demand.full_health if unit is CurveUnit.POINTS else full_health
        last = next(reversed(ranges), -math.inf)
        position = last if demand.position - last < 1e-9 else demand.position  # 13.8 + 1.2 is the same place as 15
        ranges[position] = within_both(ranges.get(position, (0, math.inf)), (demand.low * scale, demand.high * scale))
    lows = accumulate((low for low, _ in ranges.values()), max)
    highs = reversed(list(accumulate((high for _, high in reversed(ranges.values())), min)))
    hoops = list(map(Hoop, ranges, lows, highs))
    return hoops if all(hoop.low <= hoop.high and hoop.low < math.inf for hoop in hoops) else None
