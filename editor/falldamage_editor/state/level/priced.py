"""A survey with its prices: what the picture, the legend and the list all show, and the words for it."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from falldamage import Surface
from falldamage.analysis.level_changes import OUTCOME_NAMES
from falldamage.levels.level import Floats
from falldamage.levels.pricing import LedgeOutcome, Prices
from falldamage.levels.results import LandsOn, Ledges, Survey
from falldamage.model.fields import Quantity
from falldamage.model.units import METRES, Units, points


class HeightBand(NamedTuple):
    """The heights between which a 3D level is shown."""

    low: float = -math.inf
    high: float = math.inf

    def holds(self, heights: Floats) -> NDArray[np.bool_]:
        return (heights >= self.low) & (heights <= self.high)


WHOLE = HeightBand()


def same_level(first: Survey, second: Survey) -> bool:
    """Whether a place in one is the same place in the other: they share their file, scale and up axis."""
    return (first.level.path, first.frame) == (second.level.path, second.frame)


def tile_metres(survey: Survey) -> float | None:
    return survey.level.tile_size and survey.level.tile_size / survey.frame.units_per_metre


def level_units(survey: Survey, chosen: Units) -> Units:
    """A level made of tiles is measured in its own tiles, unless the designer has chosen some other unit."""
    tile = tile_metres(survey)
    in_tiles = chosen == METRES or chosen.name.lower().startswith("tile")
    return Units(name="tiles", per_metre=1 / tile) if tile and in_tiles and 1e-4 < tile < 1e4 else chosen


@dataclass(frozen=True, eq=False)
class PricedLevel:
    survey: Survey
    prices: Prices
    before: NDArray[np.uint8] | None
    """The outcomes that What Changed compares with, while it is on."""
    listed: NDArray[np.bool_]
    """Which ledges are shown at all: every one, or only those that are reached."""
    units: Units
    full_health: float
    body_height: float

    @property
    def ledges(self) -> Ledges:
        return self.survey.ledges

    @cached_property
    def changed(self) -> NDArray[np.bool_]:
        outcome = self.prices.outcome
        return self.listed & np.not_equal(outcome, outcome if self.before is None else self.before)

    def listed_in(self, band: HeightBand) -> NDArray[np.intp]:
        return np.flatnonzero(self.listed & band.holds(self.ledges.start[:, -1]))

    def whole_length(self, metres: float) -> str:
        """For a way, whose length is only known roughly."""
        return self.units.show(metres, Quantity.LENGTH, 0)

    def fall(self, ledge: int) -> str:
        height = float(self.ledges.fall_height[ledge])
        return "∞" if np.isnan(height) else self.units.length(height)

    def result(self, ledge: int) -> str:
        name, damage = OUTCOME_NAMES[self.prices.outcome[ledge]], float(self.prices.damage[ledge])
        hurts = self.prices.outcome[ledge] == LedgeOutcome.HURT
        return f"{points(damage, self.full_health)} damage" if hurts else name

    def surface(self, ledge: int) -> Surface | None:
        """None where the fall's height decides nothing: into a kill volume, or out of the level."""
        onto = LandsOn(self.ledges.surface[ledge])
        return None if np.isnan(self.ledges.fall_height[ledge]) else onto.surface

    def modifier(self, ledge: int) -> str:
        """The landing modifier of the part that the fall ends on, if it has one."""
        return self.survey.modifier_of(int(self.ledges.landing_part[ledge]))

    def landing(self, ledge: int) -> str:
        if (surface := self.surface(ledge)) is None:
            return "Kill volume" if self.ledges.surface[ledge] == LandsOn.KILL else "Nothing"
        depth = self.units.length(float(self.ledges.water_depth[ledge]))
        return f"Water, {depth} deep" if surface is Surface.WATER else self.modifier(ledge) or surface.label

    def place(self, ledge: int) -> str:
        """The name of the object or room that the ledge belongs to."""
        return self.survey.name_at(self.ledges.middle(ledge), int(self.ledges.part[ledge]))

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
        if self.before is not None and self.changed[ledge]:
            lines.append(f"Before: {OUTCOME_NAMES[self.before[ledge]]}")
        return lines + self.remarks(ledge)

    def story(self, ledge: int) -> str:
        """What happens to a player who leaves this ledge, in full sentences."""
        surface, outcome, fall = self.surface(ledge), self.prices.outcome[ledge], self.fall(ledge)
        if outcome == LedgeOutcome.BOTTOMLESS:
            text = "There is nothing below. The player falls out of the level."
        elif surface is None:
            text = f"The player falls {fall} into a kill volume, which kills from any height."
        else:
            onto = {Surface.WATER: " into water", Surface.NO_FALL_DAMAGE: " onto a No Fall Damage surface"}
            where = f" onto {name}" if (name := self.modifier(ledge)) else onto.get(surface, "")
            damage = points(float(self.prices.damage[ledge]), self.full_health)
            cost = f"loses {damage} of {points(self.full_health)} health"
            end = ("is not hurt", cost, "drowns" if surface is Surface.WATER else "dies")[outcome]
            text = f"The player falls {fall}{where}, and {end}."
        if self.ledges.caught[ledge]:
            text = "A teleporter, a jump pad or the goal catches the player before the fall ends."
        if self.prices.on_threshold[ledge]:
            text += " A centimetre more or less would change that."
        if not self.ledges.reachable[ledge]:
            text += " No way from a start leads here."
        if self.before is not None and self.changed[ledge]:
            text += f" Before: {OUTCOME_NAMES[self.before[ledge]].lower()}."
        return text
