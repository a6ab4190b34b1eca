"""The words for one ledge and for a way's falls, which the command and the window share."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from falldamage.levels.level import Floats
from falldamage.levels.pricing import FallCosts, LedgeOutcome, Prices, fall_costs, totals, unless_caught, worst_falls
from falldamage.levels.results import Falls, LandsOn, Ledges, Survey
from falldamage.levels.ways.move_wording import about_feats
from falldamage.model.drops import Surface
from falldamage.model.fields import Quantity
from falldamage.model.levels import LeavesBy
from falldamage.model.units import Units, points
from falldamage.simulation.judge import Judge

if TYPE_CHECKING:
    from falldamage.levels.ways.way import Way, WayMove

OUTCOME_NAMES = (*(outcome.label for outcome in LedgeOutcome), "No ledge")
"""By LedgeOutcome. The last is for an earlier state of the level, which had no ledge in that place."""
LEAVING = {LeavesBy.STEP: "stepping off", LeavesBy.RUN: "running off", LeavesBy.JUMP: "jumping off"}
_ONTO = {Surface.WATER: " into water", Surface.NO_FALL_DAMAGE: " onto a No Fall Damage surface"}
_MOST_FALLS_NAMED = 4


class PricedFall(NamedTuple):
    """One row of some `falls`, with what it costs."""

    level: PricedLedges
    falls: Falls
    row: int
    damage: float
    outcome: LedgeOutcome
    on_threshold: bool

    @property
    def move(self) -> LeavesBy:
        return self.falls.leaves_by(self.row)

    @property
    def height(self) -> float:
        return float(self.falls.fall_height[self.row])

    @property
    def water_depth(self) -> float:
        return float(self.falls.water_depth[self.row])

    @property
    def surface(self) -> Surface | None:
        """None where the fall's height decides nothing: into a kill volume, or out of the level."""
        return None if np.isnan(self.height) else LandsOn(self.falls.surface[self.row]).surface

    @property
    def is_caught(self) -> bool:
        return bool(self.falls.caught[self.row])

    @property
    def modifier(self) -> str:
        """The landing modifier of the part that the fall ends on, if it has one."""
        return self.level.survey.modifier_of(int(self.falls.landing_part[self.row]))

    def arc(self) -> Floats:
        return self.level.survey.arc_of(self.falls, self.row)

    def length(self) -> str:
        return "∞" if np.isnan(self.height) else self.level.units.length(self.height)

    def result(self) -> str:
        if self.is_caught and not self.damage:
            return "Caught"
        return f"{self._points()} damage" if self.outcome is LedgeOutcome.HURT else self.outcome.label

    def landing(self) -> str:
        if self.surface is None:
            return "Kill volume" if self.falls.surface[self.row] == LandsOn.KILL else "Nothing"
        depth = self.level.units.length(self.water_depth)
        return f"Water, {depth} deep" if self.surface is Surface.WATER else self.modifier or self.surface.label

    def headline(self) -> str:
        return self.result() if np.isnan(self.height) else f"{self.length()} · {self.result()}"

    def harm(self) -> str:
        """For a fall that is not safe, such as "a fall of 12 m into water costs 30 health, by running off"."""
        how = f", by {LEAVING[self.move]}" * (self.move is not LeavesBy.STEP)
        if self.surface is None:
            return ("bottomless" if self.outcome is LedgeOutcome.BOTTOMLESS else "ends in a kill volume") + how
        cost = "kills" if self.outcome is LedgeOutcome.DEAD else f"costs {self._points()} health"
        return f"a fall of {self._length_onto()} {cost}{how}"

    def story(self) -> str:
        """What happens to the player, in full sentences."""
        speed = f" at {self.level.units.show(float(self.falls.speed[self.row]), Quantity.SPEED, 1)}"
        how = LEAVING[self.move].capitalize() + speed * (self.move is LeavesBy.RUN)
        if self.is_caught:
            return f"{how}, the player is caught by a teleporter, a spring or the goal before the fall ends."
        if self.outcome is LedgeOutcome.BOTTOMLESS:
            return f"{how}, the player meets nothing below, and falls out of the level."
        if self.surface is None:
            return f"{how}, the player falls {self.length()} into a kill volume, which kills from any height."
        cost = f"loses {self._points()} of {points(self.level.full_health)} health"
        end = ("is not hurt", cost, "drowns" if self.surface is Surface.WATER else "dies")[self.outcome]
        close = " A centimetre more or less would change that." * self.on_threshold
        return f"{how}, the player falls {self._length_onto()}, and {end}.{close}"

    def _points(self) -> str:
        return points(self.damage, self.level.full_health)

    def _length_onto(self) -> str:
        onto = f" onto {self.modifier}" if self.modifier else _ONTO.get(self.surface or Surface.GROUND, "")
        return self.length() + onto


@dataclass(frozen=True, eq=False)
class PricedLedges:
    """A survey's ledges with their prices. A `ledge` is an index into them, and is told of by its worst fall."""

    survey: Survey
    prices: Prices
    units: Units
    judge: Judge
    before: NDArray[np.uint8] | None = None
    """Each ledge's earlier outcome, where the level is being compared with itself."""

    @property
    def ledges(self) -> Ledges:
        return self.survey.ledges

    @property
    def full_health(self) -> float:
        return self.judge.full_health

    def worst(self, ledge: int) -> PricedFall:
        return self._fall(self.survey.falls, int(self.prices.worst[ledge]), self.prices, ledge)

    def listed_fall(self, ledge: int) -> PricedFall:
        """The one that the level's Leaves by asks for, which is what a pin measures."""
        return self._fall(self.survey.falls, ledge, self.prices.listed, ledge)

    def by_move(self, ledge: int, falls: Falls) -> dict[LeavesBy, PricedFall]:
        """The worst by each move. `falls` are those of `Survey.every_fall`."""
        costs = unless_caught(falls, fall_costs(self.survey, self.judge, falls))
        rows = worst_falls(falls, costs, falls.move, costs.outcome[:1]).tolist()
        found = {falls.leaves_by(row): self._fall(falls, row, costs, row) for row in rows}
        return found | {self.worst(ledge).move: self.worst(ledge)}

    def _fall(self, falls: Falls, row: int, costs: FallCosts | Prices, at: int) -> PricedFall:
        outcome = LedgeOutcome(costs.outcome[at])
        return PricedFall(self, falls, row, float(costs.damage[at]), outcome, bool(costs.on_threshold[at]))

    def place(self, ledge: int) -> str:
        """The name of the object or room that the ledge belongs to."""
        return self.survey.name_at(self.ledges.middle(ledge), int(self.ledges.part[ledge]))

    def outcome_before(self, ledge: int) -> str:
        """Empty unless it was different."""
        if self.before is None or self.before[ledge] == self.prices.outcome[ledge]:
            return ""
        return OUTCOME_NAMES[int(self.before[ledge])]

    def remarks(self, ledge: int) -> list[str]:
        move = self.worst(ledge).move
        said = {
            f"By {LEAVING[move]}": move is not LeavesBy.STEP,
            "On a threshold": self.prices.on_threshold[ledge],
            "Not reached": not self.ledges.reachable[ledge],
        }
        return [remark for remark, applies in said.items() if applies]

    def describe(self, ledge: int) -> list[str]:
        """The height and the cost, and then a line for anything else that is worth saying."""
        fall = self.worst(ledge)
        lines = [fall.headline()]
        if not (np.isnan(fall.height) or fall.is_caught or fall.landing() == Surface.GROUND.label):
            lines.append(fall.landing())
        if before := self.outcome_before(ledge):
            lines.append(f"Before: {before}")
        return lines + self.remarks(ledge)

    def story(self, ledge: int, fall: PricedFall) -> str:
        """What happens to a player who leaves this ledge by one of its falls, in full sentences."""
        text = fall.story()
        if fall.move is LeavesBy.JUMP and not self.survey.leaves_by_jump:
            text += " Jumps count only if Leaves by, in Setup, says so."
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

    def way_length(self, way: Way) -> str:
        """In whole units, since it is only known roughly."""
        return self.units.show(way.length, Quantity.LENGTH, 0)

    def way_fall(self, move: WayMove) -> str:
        """Such as "12 m onto Hay"."""
        soft = move.modifiers[-1] if move.modifiers else move.part.rpartition(": ")[2][:24] * (move.surface != "ground")
        onto = _ONTO[Surface.WATER] if move.surface == "water" else f" onto {soft}" if soft else ""
        return self.units.show(move.fall_height, Quantity.LENGTH, 1) + onto

    def way_story(self, way: Way) -> str:
        return f"{self._way_cost(way)} {about_feats(way)}".strip()

    def _way_cost(self, way: Way) -> str:
        full, length = self.full_health, f"It is {self.way_length(way)} long"
        hurting = [f"{self.way_fall(move)} costs {points(move.damage, full)}" for move in way.hurting]
        if not hurting:
            return f"{length}, and no fall on it hurts."
        more = f", and {rest} more" if (rest := len(hurting) - _MOST_FALLS_NAMED) > 0 else ""
        falls = ", ".join(hurting[:_MOST_FALLS_NAMED])
        return f"{length}, and costs {points(way.damage, full)} of {points(full)} health: {falls}{more}."
