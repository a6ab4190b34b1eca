"""What each ledge costs. This runs on every damage edit, so it only does arithmetic on whole columns."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from falldamage.levels.ledges import Ledges, Onto, Survey
from falldamage.levels.level import Floats
from falldamage.model.drops import Outcome, Surface
from falldamage.simulation.judge import Judge

NEAR_THRESHOLD = 0.01
"""Metres. An engine's own contact margin can tip a drop this close to either side."""


class Verdict(IntEnum):
    SAFE = 0
    HURT = 1
    DEAD = 2
    BOTTOMLESS = 3

    @property
    def label(self) -> str:
        return self.name.lower()


VERDICT_TITLES = (Outcome.SAFE.label, Outcome.HURT.label, Outcome.DEAD.label, "Bottomless")
"""As people read them, by Verdict."""


class Prices(NamedTuple):
    """One element a ledge, from full health. A kill volume and a bottomless fall cost full health."""

    damage: Floats
    outcome: NDArray[np.uint8]
    """Values of Verdict."""
    on_threshold: NDArray[np.bool_]


class Total(NamedTuple):
    ledges: int
    length: float


def price(survey: Survey, judge: Judge) -> Prices:
    ledges = survey.ledges
    bottomless = np.isnan(ledges.fall_height)
    damage = np.full(len(ledges), float(judge.full_health))
    outcome = np.where(bottomless, Verdict.BOTTOMLESS, Verdict.DEAD).astype(np.uint8)
    on_threshold = np.zeros(len(ledges), dtype=np.bool_)
    for onto in (Onto.GROUND, Onto.WATER, Onto.NO_FALL_DAMAGE):
        rows = np.flatnonzero((ledges.surface == onto) & ~bottomless)
        if len(rows):
            heights = ledges.fall_height[rows] + np.array([[0], [-NEAR_THRESHOLD], [NEAR_THRESHOLD]])
            costs = judge.costs(
                np.maximum(heights, 0).ravel(), Surface(onto.label), np.tile(ledges.water_depth[rows], 3)
            )
            verdicts = np.where(costs.dead, Verdict.DEAD, costs.damage > 0).reshape(3, -1)
            damage[rows], outcome[rows] = costs.damage[: len(rows)], verdicts[0]
            on_threshold[rows] = verdicts[1] != verdicts[2]
    return Prices(damage, outcome, on_threshold)


def totals(ledges: Ledges, prices: Prices, rows: NDArray[np.bool_] | None = None) -> dict[Verdict, Total]:
    """How many ledges have each outcome, and how long they are together. `rows` picks some, such as the reachable."""
    chosen = slice(None) if rows is None else rows
    counts = np.bincount(prices.outcome[chosen], minlength=len(Verdict))
    lengths = np.bincount(prices.outcome[chosen], ledges.length[chosen], minlength=len(Verdict))
    return {verdict: Total(int(counts[verdict]), float(lengths[verdict])) for verdict in Verdict}
