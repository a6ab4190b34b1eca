"""The words for one ledge and for a way's falls, which the command and the window share."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from falldamage.levels.pricing import LedgeOutcome, Prices, totals
from falldamage.levels.results import LandsOn, Ledges, Survey
from falldamage.model.drops import Surface
from falldamage.model.fields import Quantity
from falldamage.model.units import Units, points

if TYPE_CHECKING:
    from falldamage.levels.ways.way import Way, WayMove

OUTCOME_NAMES = (*(outcome.label for outcome in LedgeOutcome), "No ledge")
"""By LedgeOutcome. The last is for an earlier state of the level, which had no ledge in that place."""
_ONTO = {Surface.WATER: " into water", Surface.NO_FALL_DAMAGE: " onto a No Fall Damage surface"}
_MOST_FALLS_NAMED = 4


@dataclass(frozen=True, eq=False)
class PricedLedges:
    """A survey's ledges with their prices. A `ledge` is an index into them."""

    survey: Survey
    prices: Prices
    units: Units
    full_health: float
    before: NDArray[np.uint8] | None = None
    """Each ledge's earlier outcome, where the level is being compared with itself."""

    @property
    def ledges(self) -> Ledges:
        return self.survey.ledges

    def surface(self, ledge: int) -> Surface | None:
        """None where the fall's height decides nothing: into a kill volume, or out of the level."""
        return None if np.isnan(self.ledges.fall_height[ledge]) else LandsOn(self.ledges.surface[ledge]).surface

    def modifier(self, ledge: int) -> str:
        """The landing modifier of the part that the fall ends on, if it has one."""
        return self.survey.modifier_of(int(self.ledges.landing_part[ledge]))

    def place(self, ledge: int) -> str:
        """The name of the object or room that the ledge belongs to."""
        return self.survey.name_at(self.ledges.middle(ledge), int(self.ledges.part[ledge]))

    def fall(self, ledge: int) -> str:
        height = float(self.ledges.fall_height[ledge])
        return "∞" if np.isnan(height) else self.units.length(height)

    def outcome(self, ledge: int) -> str:
        return OUTCOME_NAMES[int(self.prices.outcome[ledge])]

    def outcome_before(self, ledge: int) -> str:
        """Empty unless it was different."""
        if self.before is None or self.before[ledge] == self.prices.outcome[ledge]:
            return ""
        return OUTCOME_NAMES[int(self.before[ledge])]

    def result(self, ledge: int) -> str:
        hurts = self.prices.outcome[ledge] == LedgeOutcome.HURT
        return f"{self._damage(ledge)} damage" if hurts else self.outcome(ledge)

    def landing(self, ledge: int) -> str:
        if (surface := self.surface(ledge)) is None:
            return "Kill volume" if self.ledges.surface[ledge] == LandsOn.KILL else "Nothing"
        depth = self.units.length(float(self.ledges.water_depth[ledge]))
        return f"Water, {depth} deep" if surface is Surface.WATER else self.modifier(ledge) or surface.label

    def remarks(self, ledge: int) -> list[str]:
        said = {"On a threshold": self.prices.on_threshold[ledge], "Not reached": not self.ledges.reachable[ledge]}
        return [remark for remark, applies in said.items() if applies]

    def describe(self, ledge: int) -> list[str]:
        """The height and the cost, and then a line for anything else that is worth saying."""
        if self.prices.outcome[ledge] == LedgeOutcome.BOTTOMLESS:
            lines = [self.result(ledge)]
        else:
            lines = [f"{self.fall(ledge)} · {self.result(ledge)}"]
            lines += [self.landing(ledge)] * (self.landing(ledge) != Surface.GROUND.label)
        if before := self.outcome_before(ledge):
            lines.append(f"Before: {before}")
        return lines + self.remarks(ledge)

    def harm(self, ledge: int) -> str:
        """For a ledge that is not safe, such as "a fall of 12 m into water costs 30 health"."""
        outcome = self.prices.outcome[ledge]
        if self.surface(ledge) is None:
            return "bottomless" if outcome == LedgeOutcome.BOTTOMLESS else "ends in a kill volume"
        cost = "kills" if outcome == LedgeOutcome.DEAD else f"costs {self._damage(ledge)} health"
        return f"a fall of {self._fall_onto(ledge)} {cost}"

    def story(self, ledge: int) -> str:
        """What happens to a player who leaves this ledge, in full sentences."""
        surface, outcome = self.surface(ledge), self.prices.outcome[ledge]
        if self.ledges.caught[ledge]:
            text = "A teleporter, a jump pad or the goal catches the player before the fall ends."
        elif outcome == LedgeOutcome.BOTTOMLESS:
            text = "There is nothing below. The player falls out of the level."
        elif surface is None:
            text = f"The player falls {self.fall(ledge)} into a kill volume, which kills from any height."
        else:
            cost = f"loses {self._damage(ledge)} of {points(self.full_health)} health"
            end = ("is not hurt", cost, "drowns" if surface is Surface.WATER else "dies")[outcome]
            text = f"The player falls {self._fall_onto(ledge)}, and {end}."
        if self.prices.on_threshold[ledge]:
            text += " A centimetre more or less would change that."
        if not self.ledges.reachable[ledge]:
            text += " No way from a start leads here."
        if before := self.outcome_before(ledge):
            text += f" Before: {before.lower()}."
        return text

    def summary(self) -> str:
        """A line for each outcome: how many ledges have it, how long they are, and how many of them are reached."""
        every, reached = totals(self.ledges, self.prices), totals(self.ledges, self.prices, self.ledges.reachable)
        lines = []
        for outcome, total in every.items():
            length = f", {self.units.length(round(total.length, 1))} long" * self.survey.level.is_3d
            lines.append(f"{outcome.label}: {total.ledges}{length}; {reached[outcome].ledges} reached")
        return "\n".join(lines)

    def _damage(self, ledge: int) -> str:
        return points(float(self.prices.damage[ledge]), self.full_health)

    def _fall_onto(self, ledge: int) -> str:
        modifier, surface = self.modifier(ledge), self.surface(ledge) or Surface.GROUND
        return self.fall(ledge) + (f" onto {modifier}" if modifier else _ONTO.get(surface, ""))

    def way_length(self, way: Way) -> str:
        """In whole units, since it is only known roughly."""
        return self.units.show(way.length, Quantity.LENGTH, 0)

    def way_fall(self, move: WayMove) -> str:
        """Such as "12 m onto Hay"."""
        soft = move.modifiers[-1] if move.modifiers else move.part.rpartition(": ")[2][:24] * (move.surface != "ground")
        onto = _ONTO[Surface.WATER] if move.surface == "water" else f" onto {soft}" if soft else ""
        return self.units.show(move.fall_height, Quantity.LENGTH, 1) + onto

    def way_story(self, way: Way) -> str:
        full, length = self.full_health, f"It is {self.way_length(way)} long"
        hurting = [f"{self.way_fall(move)} costs {points(move.damage, full)}" for move in way.hurting]
        if not hurting:
            return f"{length}, and no fall on it hurts."
        more = f", and {rest} more" if (rest := len(hurting) - _MOST_FALLS_NAMED) > 0 else ""
        falls = ", ".join(hurting[:_MOST_FALLS_NAMED])
        return f"{length}, and costs {points(way.damage, full)} of {points(full)} health: {falls}{more}."
