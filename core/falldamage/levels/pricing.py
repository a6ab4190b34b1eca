"""What each ledge costs. This runs on every damage edit, so it only does arithmetic on whole columns."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from falldamage.levels.arrays import Ints, changes
from falldamage.levels.level import Floats
from falldamage.levels.results import LEAVES_BY, Falls, LandsOn, Ledges, Survey
from falldamage.model.drops import Outcome
from falldamage.simulation.judge import Costs, Judge

NEAR_THRESHOLD = 0.01
"""Metres. An engine's own contact margin can tip a drop this close to either side."""


class LedgeOutcome(IntEnum):
    """An Outcome as a number, for arrays. A bottomless fall kills too, but is told apart."""

    SAFE = 0
    HURT = 1
    DEAD = 2
    BOTTOMLESS = 3

    @property
    def outcome(self) -> Outcome:
        return (Outcome.SAFE, Outcome.HURT, Outcome.DEAD, Outcome.DEAD)[self]

    @property
    def key(self) -> str:
        """As JSON and CSV spell it."""
        return "bottomless" if self is LedgeOutcome.BOTTOMLESS else self.outcome.value

    @property
    def label(self) -> str:
        """As people read it."""
        return "Bottomless" if self is LedgeOutcome.BOTTOMLESS else self.outcome.label


class FallCosts(NamedTuple):
    """One element a fall, from full health. A kill volume and a bottomless fall cost full health."""

    damage: Floats
    outcome: NDArray[np.uint8]
    """Values of LedgeOutcome."""
    on_threshold: NDArray[np.bool_]


class Prices(NamedTuple):
    """One element a ledge. The first three are as in FallCosts, for its worst fall."""

    damage: Floats
    outcome: NDArray[np.uint8]
    on_threshold: NDArray[np.bool_]
    worst: Ints
    """That fall's row in the survey's `falls`."""
    listed: FallCosts
    """Of the fall that the level's Leaves by asks for, whether or not it is caught."""


class Total(NamedTuple):
    ledges: int
    length: float


def price(survey: Survey, judge: Judge) -> Prices:
    falls, count = survey.falls, len(survey.ledges)
    costs = fall_costs(survey, judge, falls)
    paid = unless_caught(falls, costs)
    worst = worst_falls(falls, paid, falls.ledge, paid.outcome[falls.ledge])
    listed = FallCosts._make(column[:count] for column in costs)
    return Prices(paid.damage[worst], paid.outcome[worst], paid.on_threshold[worst], worst, listed)


def fall_costs(survey: Survey, judge: Judge, falls: Falls) -> FallCosts:
    heights = np.maximum(falls.fall_height + np.array([[0], [-NEAR_THRESHOLD], [NEAR_THRESHOLD]]), 0)
    costs = landing_costs(survey, judge, heights, falls.surface, falls.water_depth, falls.landing_part)
    outcomes = np.where(costs.dead, LedgeOutcome.DEAD, costs.damage > 0)
    outcome = np.where(np.isnan(falls.fall_height), LedgeOutcome.BOTTOMLESS, outcomes[0]).astype(np.uint8)
    return FallCosts(costs.damage[0], outcome, outcomes[1] != outcomes[2])


def unless_caught(falls: Falls, costs: FallCosts) -> FallCosts:
    """A fall that a teleporter, a pad or the goal catches is harmless."""
    return FallCosts._make(column * ~falls.caught for column in costs)


def worst_falls(falls: Falls, costs: FallCosts, group: Ints, listed_outcome: NDArray[np.uint8]) -> Ints:
    """The row of the worst fall in each `group`: the dearest, and of equally dear ones the tallest.

    One death is as bad as another. So the one that is told is like that of the ledge's listed fall, if that kills, and
    otherwise the one that takes the least daring.
    """
    kills, height = costs.outcome >= LedgeOutcome.DEAD, np.nan_to_num(falls.fall_height, nan=np.inf).round(3)
    first = np.where(kills, np.inf, costs.damage.round(9))
    second = np.where(kills, (costs.outcome == listed_outcome) * len(LEAVES_BY) - falls.move, height)
    order = np.lexsort((falls.move, -height, -np.where(falls.caught, -1, second), -first, group))
    return order[changes(group[order])]


def landing_costs(
    survey: Survey, judge: Judge, heights: Floats, surface: NDArray[np.uint8], water_depth: Floats, part: Ints
) -> Costs:
    """What landings cost from full health, each with the modifier of the part that it is on.

    `heights` has a column for each landing, and one row or more. NaN is a bottomless fall.
    """
    damage, dead = np.full(heights.shape, float(judge.full_health)), np.ones(heights.shape, dtype=np.bool_)
    names, of_part = modifiers_by_part(survey)
    groups = np.where(np.isnan(heights[0]), LandsOn.KILL, of_part[part] * len(LandsOn) + surface)
    for group in np.flatnonzero(np.bincount(groups)).tolist():
        name, lands_on = names[group // len(LandsOn)], LandsOn(group % len(LandsOn))
        if lands_on.surface:
            rows = np.flatnonzero(groups == group)
            costs = (judge.with_modifiers([name]) if name else judge).costs(
                heights.take(rows, axis=1).ravel(), lands_on.surface, np.tile(water_depth[rows], len(heights))
            )
            damage[:, rows], dead[:, rows] = (values.reshape(len(heights), -1) for values in costs)
    return Costs(damage, dead)


def modifiers_by_part(survey: Survey) -> tuple[list[str], Ints]:
    """The different landing modifiers, and which each part has. NO_PART picks the last row, which has none."""

    def gather() -> tuple[list[str], Ints]:
        names, of_part = np.unique([*survey.modifiers, ""], return_inverse=True)
        return names.tolist(), of_part

    return survey.memo.get("modifiers", (), gather)


def totals(ledges: Ledges, prices: Prices, rows: NDArray[np.bool_] | None = None) -> dict[LedgeOutcome, Total]:
    """How many ledges have each outcome, and how long they are together. `rows` picks some, such as the reachable."""
    chosen = slice(None) if rows is None else rows
    counts = np.bincount(prices.outcome[chosen], minlength=len(LedgeOutcome))
    lengths = np.bincount(prices.outcome[chosen], ledges.length[chosen], minlength=len(LedgeOutcome))
    return {outcome: Total(int(counts[outcome]), float(lengths[outcome])) for outcome in LedgeOutcome}
