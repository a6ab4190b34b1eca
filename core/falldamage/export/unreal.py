"""The damage curve as an Unreal Curve Table: a row of heights in centimetres, then a row of shares."""

from itertools import pairwise

import numpy as np

from falldamage.model.preset import Preset
from falldamage.model.units import tidy
from falldamage.simulation.curve import speed_gate
from falldamage.simulation.judge import PresetJudge
from falldamage.simulation.rule import TOLERANCE

_DOWN, _UP = -1, 1


def curve_table(preset: Preset) -> str:
    judge = PresetJudge(preset)
    keys = _keys(judge)
    costs = judge.costs(np.array(keys) / 100)
    shares = np.where(costs.dead, 1, costs.damage / judge.full_health).tolist()
    ends = (0, len(keys) - 1)
    kept = [i for i in range(len(keys)) if i in ends or not shares[i - 1] == shares[i] == shares[i + 1]]
    rows = {"Name": keys, "FallDamage": shares}
    return "".join(",".join([name, *(_text(row[i]) for i in kept)]) + "\n" for name, row in rows.items())


def _keys(judge: PresetJudge) -> list[float]:
    rule, curve = judge.preset.fall_damage, judge.curve()
    corners = list(zip(curve.heights, curve.shares, strict=True))
    keys = {_key(height, _UP if share else _DOWN) for height, share in corners}
    keys.add(_key(max(rule.deadly_height, 0.01), _UP))
    if any(x0 == x1 and y0 != y1 for (x0, y0), (x1, y1) in pairwise(corners)):
        # Unreal refuses two keys at one height, so a step is a steep ramp across the rule's own threshold.
        hurts = max(rule.safe_height + TOLERANCE, speed_gate(judge.preset, TOLERANCE))
        for threshold in (hurts, max(hurts, rule.deadly_height - TOLERANCE)):
            keys |= {_key(threshold + side * TOLERANCE / 2, side) for side in (_DOWN, _UP)}
    return sorted(keys)


def _key(metres: float, side: int) -> float:
    """The nearest height on that side, in centimetres, that a 32-bit float can hold."""
    wanted = tidy(max(metres, 0) * 100)
    key = np.float32(wanted)
    if (float(_text(key)) - wanted) * side < 0:
        key = np.nextafter(key, np.float32(side * np.inf))
    return float(_text(key))


def _text(value: float | np.float32) -> str:
    """The fewest digits that name this 32-bit float, and no exponent."""
    return np.format_float_positional(np.float32(value), trim="-")
