"""What changes a landing on its way through the rule: its modifiers, taken together, and the rounding."""

import math
from collections.abc import Iterable
from typing import NamedTuple, Self

from falldamage.model.damage_curve import RoundMode
from falldamage.model.fields import LIMIT
from falldamage.model.modifiers import LandingModifier
from falldamage.rule.maths import FLOATS, Maths, Values

ROUNDING_SLACK = 0.000001
"""Damage this close to a multiple counts as that multiple. Otherwise 0.2 * 50 could round up to 11."""


class ModifierTotal(NamedTuple):
    """A landing's modifiers as one. Every factor acts before anything is forgiven, so their order does not matter."""

    modifiers: tuple[LandingModifier, ...] = ()
    height_factor: float = 1.0
    height_forgiven: float = 0.0
    damage_factor: float = 1.0
    damage_forgiven: float = 0.0
    survives_deadly: bool = False

    @classmethod
    def of(cls, modifiers: Iterable[LandingModifier]) -> Self:
        """A product stops at LIMIT, which keeps the results far from overflow."""
        active = tuple(modifiers)
        if not active:
            return cls()
        return cls(
            active,
            min(math.prod(each.height_factor for each in active), LIMIT),
            sum(each.height_forgiven for each in active),
            min(math.prod(each.damage_factor for each in active), LIMIT),
            sum(each.damage_forgiven for each in active),
            any(each.survives_deadly for each in active),
        )

    def counted_height(self, height: Values, maths: Maths = FLOATS) -> Values:
        if not self.modifiers:
            return height
        return maths.maximum(height * self.height_factor - self.height_forgiven, 0.0)

    def measured_height(self, counted: float) -> float:
        """The fall that counts as this much; infinite where every fall counts as 0."""
        return (counted + self.height_forgiven) / self.height_factor if self.height_factor else math.inf


class Rounding(NamedTuple):
    """To a multiple of `step` points."""

    mode: RoundMode = RoundMode.NONE
    step: float = 1.0

    def apply(self, points: Values, maths: Maths = FLOATS) -> Values:
        match self.mode:
            case RoundMode.NONE:
                return points
            case RoundMode.UP:
                return maths.ceil((points - ROUNDING_SLACK) / self.step) * self.step + 0.0  # adding 0 turns -0 into 0
            case RoundMode.DOWN:
                return maths.floor((points + ROUNDING_SLACK) / self.step) * self.step
            case RoundMode.NEAREST:
                return maths.floor((points + ROUNDING_SLACK) / self.step + 0.5) * self.step

    def boundary(self, points: float) -> float:
        """The unrounded damage at which the rounded damage first comes to `points` or more."""
        if self.mode is RoundMode.NONE or math.isinf(points):
            return points
        early = {RoundMode.UP: 1.0, RoundMode.NEAREST: 0.5, RoundMode.DOWN: 0.0}[self.mode]
        return (math.ceil(points / self.step - 1e-9) - early) * self.step

    def before(self, low: float, high: float) -> tuple[float, float]:
        """The least and the most unrounded damage that is rounded to between `low` and `high` points."""
        if self.mode is RoundMode.NONE:
            return low, high
        slack = ROUNDING_SLACK if self.mode is RoundMode.UP else -ROUNDING_SLACK
        first = self.boundary(max(low, self.step / 2)) + slack + 1e-9 if low > 0 else 0.0
        next_stair = high if math.isinf(high) else (math.floor(high / self.step + 1e-9) + 1) * self.step
        return first, self.boundary(next_stair) + slack - 1e-9
