"""A survey with its prices: what the picture, the legend and the list all show, and the words for it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from falldamage import Surface
from falldamage.levels.ledges import Ledges, Onto, Survey
from falldamage.levels.pricing import VERDICT_TITLES, Prices, Verdict
from falldamage.model.units import Units, points
from falldamage_editor.theme import colors

NO_LEDGE = len(Verdict)
"""In place of an outcome: with the saved settings, there was no ledge here."""
VERDICT_NAMES = (*VERDICT_TITLES, "No ledge")


def verdict_color(verdict: int) -> str:
    shades = colors()
    return (shades.safe, shades.hurt, shades.dead, shades.series[0], shades.muted)[verdict]


@dataclass(frozen=True, eq=False)
class Scene:
    survey: Survey
    prices: Prices
    saved: NDArray[np.uint8] | None
    """The outcomes with the saved settings, while What Changed is on."""
    listed: NDArray[np.bool_]
    units: Units
    full_health: float
    body_height: float

    @property
    def ledges(self) -> Ledges:
        return self.survey.ledges

    @cached_property
    def changed(self) -> NDArray[np.bool_]:
        outcome = self.prices.outcome
        return self.listed & np.not_equal(outcome, outcome if self.saved is None else self.saved)

    def color(self, ledge: int) -> str:
        return verdict_color(self.prices.outcome[ledge])

    def fall(self, ledge: int) -> str:
        height = float(self.ledges.fall_height[ledge])
        return "∞" if np.isnan(height) else self.units.length(height)

    def result(self, ledge: int) -> str:
        name, damage = VERDICT_NAMES[self.prices.outcome[ledge]], float(self.prices.damage[ledge])
        return f"{name} {points(damage, self.full_health)}" if self.prices.outcome[ledge] == Verdict.HURT else name

    def surface(self, ledge: int) -> Surface | None:
        """None where the fall's height decides nothing: into a kill volume, or out of the level."""
        onto = Onto(self.ledges.surface[ledge])
        return None if onto is Onto.KILL or np.isnan(self.ledges.fall_height[ledge]) else Surface(onto.label)

    def landing(self, ledge: int) -> str:
        if (surface := self.surface(ledge)) is None:
            return "Kill volume" if self.ledges.surface[ledge] == Onto.KILL else "Nothing"
        depth = self.units.length(float(self.ledges.water_depth[ledge]))
        return f"Water, {depth} deep" if surface is Surface.WATER else surface.label

    def remarks(self, ledge: int) -> list[str]:
        said = {"On a threshold": self.prices.on_threshold[ledge], "Not reached": not self.ledges.reachable[ledge]}
        return [remark for remark, applies in said.items() if applies]

    def describe(self, ledge: int) -> list[str]:
        """The height and the cost, and then a line for anything else that is worth saying."""
        if self.prices.outcome[ledge] == Verdict.BOTTOMLESS:
            lines = [self.result(ledge)]
        else:
            lines = [f"{self.fall(ledge)} · {self.result(ledge)}"]
            lines += [self.landing(ledge)] * (self.surface(ledge) is not Surface.GROUND)
        if self.saved is not None and self.changed[ledge]:
            lines.append(f"Last saved: {VERDICT_NAMES[self.saved[ledge]]}")
        return lines + self.remarks(ledge)
