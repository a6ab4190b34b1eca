"""The rule as a curve of damage against height.

First the corners are found: every height at which the cost jumps, turns or is sampled along a bend. Between two
neighbouring corners the rule is then taken as straight.

    cost |            x--x        x  a corner, worked out from the left and from the right
         |       x----x
         |    x/                  The middle of each stretch says which piece of the rule holds there.
         x----x____________ height
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

import numpy as np

from falldamage.model.damage_curve import CurveAxis, RoundMode
from falldamage.model.fields import LIMIT
from falldamage.rule.adjusting import ROUNDING_SLACK, ModifierTotal
from falldamage.rule.amounts import AmountTable, Piece
from falldamage.rule.curve import Curve
from falldamage.rule.falling import HeightRule
from falldamage.rule.landing import TOLERANCE

SAMPLES_PER_BEND = 24
"""Straight pieces to a bend. That is within a tenth of a percent, which is less than a pixel."""
_STAIRS_PER_SAMPLE = 5
"""Rounding makes stairs. More than this many to each of a bend's samples are too fine to see, and some are skipped."""


@lru_cache(maxsize=64)  # several views draw the same curve after each edit
def trace(by_height: HeightRule, exact_at: tuple[float, ...] = (), samples: int = SAMPLES_PER_BEND) -> Curve:
    """`exact_at` are shares of full health that get a corner of their own, so `Curve.reaches` finds them exactly."""
    return _trace_alike([by_height], exact_at, samples)[0]


def trace_all(rules: Sequence[HeightRule], samples: int = SAMPLES_PER_BEND) -> list[Curve]:
    """The same curves as `trace` gives. Similar rules are traced together, to save NumPy calls."""
    alike: dict[object, list[int]] = defaultdict(list)
    for index, by_height in enumerate(rules):
        rule = by_height.rule
        by_speed = (rule.axis, rule.minimum_speed, by_height.fall) if by_height.needs_speed else None
        alike[rule.amounts, rule.rounding, rule.leaves_health, _greatest_share(by_height), by_speed].append(index)
    curves: dict[int, Curve] = {}
    for indices in alike.values():
        curves.update(zip(indices, _trace_alike([rules[index] for index in indices], (), samples), strict=True))
    return [curves[index] for index in range(len(rules))]


def _trace_alike(rules: Sequence[HeightRule], exact_at: tuple[float, ...], samples: int) -> list[Curve]:
    """The stretches of all the rules are worked out together, one a row."""
    corners = [
        sorted({0.0, *each.thresholds(), *turns(each, exact_at, samples), *_bends(each, samples)}) for each in rules
    ]
    starts = [height for heights in corners for height in heights]
    stops = [height for heights in corners for height in (*heights[1:], heights[-1] * (1 + 1e-9) + 1)]
    ends, counts = np.array([starts, stops]).T, [len(heights) for heights in corners]
    by_height = rules[0] if len(rules) == 1 else _stacked(rules, counts)
    rule = by_height.rule
    middle = by_height.work_out(ends.mean(axis=1, keepdims=True), np)
    position = rule.position(ends, rule.total.counted_height(ends, np), by_height.fall.fall_speed(ends, np), np)
    modified = rule.modified(rule.amounts.amount(middle.piece, position, np), np)
    if rule.rounding.mode is not RoundMode.NONE:  # an end stands on the edge of a stair, so step onto the stair
        inward = 3 * ROUNDING_SLACK / rule.full_health
        modified += np.clip(middle.modified - modified, -inward, inward)
    damage = by_height.damage(np.where(middle.charged, rule.rounded(modified, np), middle.share), middle.lethal, np)
    shares = np.where(by_height.kills(damage), 1.0, damage / rule.full_health)
    # Going from share to height and back leaves rounding errors.
    for level in (0.0, _greatest_share(rules[0]), *exact_at):
        shares[np.abs(shares - level) < 1e-11] = level
    points = list(zip(ends.ravel().tolist(), shares.ravel().tolist(), strict=True))
    rows = pairwise(accumulate(counts, initial=0))
    return [Curve(*zip(*dict.fromkeys(points[2 * first : 2 * end - 1]), strict=True)) for first, end in rows]


def _stacked(rules: Sequence[HeightRule], counts: list[int]) -> HeightRule:
    """One rule whose numbers are columns, in which each of the rules has as many rows as its count."""

    def numbers(by_height: HeightRule) -> dict[str, float]:
        rule, total = by_height.rule, by_height.rule.total
        return {
            "multiplier": by_height.multiplier,
            "safe_height": rule.safe_height,
            "deadly_height": rule.deadly_height if rule.can_be_lethal else math.inf,
            "full_health": rule.full_health,
            "height_factor": total.height_factor,
            "height_forgiven": total.height_forgiven,
            "damage_factor": total.damage_factor,
            "damage_forgiven": total.damage_forgiven,
        }

    table = np.repeat([list(numbers(each).values()) for each in rules], counts, axis=0)
    columns = dict(zip(numbers(rules[0]), table.T[:, :, np.newaxis], strict=True))
    multiplier = columns.pop("multiplier")
    on = tuple(modifier for each in rules for modifier in each.rule.total.modifiers)
    total = ModifierTotal(on, **{name: columns.pop(name) for name in ModifierTotal._fields if name in columns})
    return HeightRule(rules[0].rule._replace(deadly_kills=True, total=total, **columns), rules[0].fall, multiplier)


def _greatest_share(by_height: HeightRule) -> float:
    """The greatest share of full health that a fall can take without being lethal."""
    return max(0.0, 1 - by_height.rule.leaves_health / by_height.rule.full_health)


def turns(by_height: HeightRule, exact_at: tuple[float, ...] = (), samples: int = SAMPLES_PER_BEND) -> list[float]:
    """The heights at which the cost leaves 0, reaches its most or one of `exact_at`, or climbs a stair of rounding."""
    rule = by_height.rule
    if not by_height.multiplier:
        return []
    scale = rule.full_health / by_height.multiplier
    levels = {0.0, *(share * scale for share in (_greatest_share(by_height), *exact_at))}
    if rule.rounding.mode is not RoundMode.NONE:
        stairs = math.ceil(_greatest_share(by_height) * scale / rule.rounding.step)
        shown = np.linspace(1, stairs, min(stairs, samples * _STAIRS_PER_SAMPLE)).round()
        levels.update((shown * rule.rounding.step).tolist())
    amounts = [rule.amount_for(rule.rounding.boundary(level)) for level in levels]
    return _heights(by_height, (position for piece in _sloping(rule.amounts) for position in _passing(piece, amounts)))


def _bends(by_height: HeightRule, samples: int) -> list[float]:
    """Heights along the pieces that are not straight against height."""
    rule, by_speed = by_height.rule, by_height.rule.axis is CurveAxis.SPEED
    stairs = _greatest_share(by_height) * rule.full_health / (by_height.multiplier or 1) / rule.rounding.step
    if rule.rounding.mode is not RoundMode.NONE and stairs <= samples * _STAIRS_PER_SAMPLE:
        bent = []  # every stair has its corner, and a stair is flat
    else:
        bent = [piece for piece in _sloping(rule.amounts) if by_speed or piece.power != 1]
    heights = _heights(by_height, (position for piece in bent for position in _along(piece, by_height, samples)))
    terminal = by_height.fall.distance_for_speed(by_height.fall.terminal_speed)
    if by_speed and 0 < terminal < math.inf and _still_changes(by_height, terminal):
        creeping = range(4 * 8) if rule.total.height_forgiven else range(1)
        heights += _within(by_height, (terminal * 2 ** (step / 4) for step in creeping))
    return heights


def _along(piece: Piece, by_height: HeightRule, samples: int) -> list[float]:
    """Even steps in the square root of the amount's progress give every straight piece about the same error."""
    last = 1.0
    if piece.first_t:  # it goes on for ever, but is seen only until it costs everything or nothing
        most = _greatest_share(by_height) * by_height.rule.full_health / (by_height.multiplier or 1)
        end = by_height.rule.amount_for(most if piece.change > 0 else 0.0)
        last = math.sqrt(max(1.0, ((end or 0.0) - piece.base) / piece.change))
    return _positions(piece, last, samples)


@lru_cache(maxsize=64)  # the same for every modifier and variant
def _positions(piece: Piece, last: float, samples: int) -> list[float]:
    roots = (piece.first_t + (last - piece.first_t) * step / samples for step in range(1, samples))
    return _passing(piece, (piece.base + piece.change * root**2 for root in roots))


def _passing(piece: Piece, amounts: Iterable[float | None]) -> list[float]:
    """Where a piece passes these amounts. Places right at its start are left out.

    The rule would take so short a stretch to be on the point, and a steep bend would then seem to begin late.
    """
    positions = (piece.position_of(amount) for amount in amounts if amount is not None)
    return [position for position in positions if position is not None and position > piece.start + 3 * TOLERANCE]


@lru_cache(maxsize=8)
def _sloping(amounts: AmountTable) -> list[Piece]:
    return [piece for piece in amounts.pieces() if piece.change]


def _still_changes(by_height: HeightRule, height: float) -> bool:
    """Whether a curve by speed has yet to come to its final cost at this height."""
    amounts, here = by_height.rule.amounts, by_height.work_out(height)
    is_last = here.piece == len(amounts.start) - 1
    at_most = by_height.damage(here.share, here.lethal) >= _greatest_share(by_height) * by_height.rule.full_health
    return not is_last or bool(amounts.change[-1] < 0 or (amounts.change[-1] > 0 and not at_most))


def _heights(by_height: HeightRule, positions: Iterator[float]) -> list[float]:
    return _within(by_height, map(by_height.height_at, positions))


def _within(by_height: HeightRule, heights: Iterator[float]) -> list[float]:
    start, end = by_height.costly_stretch()
    return [min(height, LIMIT) for height in heights if start < min(height, LIMIT) and height < end]
