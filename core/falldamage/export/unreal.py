"""The damage curve as an Unreal Curve Table: a row of heights in centimetres, then rows of shares."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from falldamage.export.unreal_rows import CurveRow, curve_rows, most_stairs
from falldamage.model.preset import Preset
from falldamage.model.units import tidy
from falldamage.rule.landing import TOLERANCE
from falldamage.rule.tracing import SAMPLES_PER_BEND, trace
from falldamage.simulation.judge import PresetJudge

_DOWN, _UP = -1, 1
_CLOSE_ENOUGH = 0.0001
"""Between two keys the straight line may be off by this share of full health."""
_NARROWEST = 0.015
"""Centimetres. Keys that are closer make a step, and get none between them."""
_PROBES = np.array([0.03, 0.31, 0.5, 0.69, 0.97])
"""Where, from one key to the next, the straight line is compared with the rule."""


def curve_table(preset: Preset) -> str:
    rows = curve_rows(preset)
    keys = np.array(sorted({key for row in rows for key in _keys(row, most_stairs(rows))}))
    shares = np.array([_shares(PresetJudge(row.played), keys) for row in rows])
    changes = (np.diff(shares) != 0).any(axis=0)
    kept = np.concatenate([[True], changes[:-1] | changes[1:], [True]])  # no key in the middle of a flat stretch
    lines = zip(["Name", *(row.name for row in rows)], [keys, *shares], strict=True)
    return "".join(",".join([name, *map(_text, values[kept])]) + "\n" for name, values in lines)


def _shares(judge: PresetJudge, centimetres: NDArray[np.float64]) -> NDArray[np.float64]:
    costs = judge.costs(centimetres.ravel() / 100)
    return np.where(costs.dead, 1, costs.damage / judge.full_health).reshape(centimetres.shape)


def _keys(row: CurveRow, stairs: int) -> list[float]:
    judge = PresetJudge(row.played)
    has_exact_stairs = row.stair * stairs >= 1
    # `trace` keeps up to five stairs of rounding for each sample, so a quarter as many samples keeps them all.
    curve = trace(judge.height_rule, samples=stairs // 4 if has_exact_stairs else SAMPLES_PER_BEND)
    corners = list(zip(curve.heights, curve.shares, strict=True))
    keys = {_key(height, _UP if share else _DOWN) for height, share in corners}
    keys.add(_key(max(row.played.fall_damage.deadly_height, 0.01), _UP))
    if jumps := {x0 for (x0, y0), (x1, y1) in pairwise(corners) if x0 == x1 and y0 != y1}:
        # Unreal refuses two keys at one height, so a step is a steep ramp across the place where the rule tips over.
        edges_of_stairs = jumps - set(judge.height_rule.thresholds())
        for tip in (*judge.height_rule.thresholds(TOLERANCE), *edges_of_stairs):
            keys |= {_key(tip + side * TOLERANCE / 2, side) for side in (_DOWN, _UP)}
    return _refined(judge, sorted(keys), _CLOSE_ENOUGH + (0 if has_exact_stairs else row.stair))


def _refined(judge: PresetJudge, keys: list[float], allowed: float) -> list[float]:
    """Halve every stretch whose straight line strays from the rule, until none does. This follows the bends."""
    while True:
        places = np.array(keys)
        shares, widths = _shares(judge, places), np.diff(places)
        probes = places[:-1, None] + widths[:, None] * _PROBES  # a row a stretch
        straight = shares[:-1, None] + np.diff(shares)[:, None] * _PROBES
        strays = (np.abs(_shares(judge, probes) - straight).max(axis=1) > allowed) & (widths > _NARROWEST)
        middles = {float(_text(middle)) for middle in (places[:-1] + widths / 2)[strays].tolist()} - set(keys)
        if not middles:
            return keys
        keys = sorted({*keys, *middles})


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
