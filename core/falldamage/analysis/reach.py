"""The walls, gaps and tunnels that a level is built to, and the moves that each takes."""

import math
from collections.abc import Callable
from typing import NamedTuple

from falldamage.model.building import changed
from falldamage.model.components import CharacterMotor
from falldamage.model.names import listed
from falldamage.model.preset import Preset
from falldamage.model.units import Units, tidy
from falldamage.model.varying import as_played
from falldamage.rule.landing import TOLERANCE
from falldamage.simulation.player import Player, Use
from falldamage.simulation.rescues import rescue_sentence

Measure = Callable[[Player, CharacterMotor], float]


def highest_wall(player: Player, body: CharacterMotor) -> float:
    """Infinite for a climb with no end."""
    return max(player.highest_wall, body.step_height)


def highest_shaft(player: Player, body: CharacterMotor) -> float:
    """Between two walls, a wall jump gains what it would on one wall with Same Wall."""
    return highest_wall(player._replace(wall_jump=player.wall_jump and changed(player.wall_jump, same_wall=True)), body)


def widest_gap(player: Player, body: CharacterMotor, rise: float = 0.0) -> float:
    """From edge to edge. The body stands with its middle a Radius past the first, and lands as far before the other."""
    return float(player.range(rise)) + 2 * body.radius


def lowest_tunnel(player: Player, body: CharacterMotor) -> float:
    return min(body.height, player.crouch.height) if player.crouch else body.height


FIGURES: dict[str, Measure] = {
    "Highest wall": highest_wall,
    "Highest shaft": highest_shaft,
    "Widest gap": widest_gap,
    "Lowest tunnel": lowest_tunnel,
}


def size_text(size: float, units: Units) -> str:
    return "any height" if math.isinf(size) else units.length(size)


class Limit(NamedTuple):
    """The most that the character manages, with nothing to spare."""

    size: float
    uses: Use
    """Only the moves that add to it."""

    def text(self, units: Units) -> str:
        """Such as "4.4 m, with Air Jump and Mantle"."""
        return size_text(self.size, units) + (f", with {listed(self.uses.labels)}" if self.uses else "")


class Reach(NamedTuple):
    limits: dict[str, Limit]
    """By the names in `FIGURES`."""
    rescue: str
    """The sentence about the moves that survive any drop, if there are any."""

    @property
    def has_shaft(self) -> bool:
        """Whether two walls get the character higher than one."""
        return self.limits["Highest shaft"].size > self.limits["Highest wall"].size


def reach_of(preset: Preset) -> Reach:
    player, body = Player.of(preset), preset.character_motor
    return Reach({name: _limit(measure, player, body) for name, measure in FIGURES.items()}, rescue_sentence(preset))


def reach_by_class(preset: Preset) -> dict[str | None, Reach]:
    """None is the base."""
    return {name: reach_of(as_played(preset, name)) for name in (None, *preset.variant_names)}


def figures_to_show(*classes: Reach) -> list[str]:
    """A shaft is listed only where it is higher than a wall for some class."""
    return [name for name in FIGURES if name != "Highest shaft" or any(each.has_shaft for each in classes)]


def _limit(measure: Measure, player: Player, body: CharacterMotor) -> Limit:
    """Moves are left out one after another, so that of two which each suffice, one is still named."""
    size, uses = measure(player, body), player.has
    for use in player.has:
        if math.isclose(measure(player.only(uses & ~use), body), size, abs_tol=TOLERANCE):
            uses &= ~use
    return Limit(tidy(size), uses)
