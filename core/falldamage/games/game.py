"""What makes up a game: a motion, a list of damage rules, its cues, and what it does about soft landings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from falldamage.errors import InputError, quote
from falldamage.games.motions import Motion
from falldamage.games.rules import DamageRule, Harm, Impact

_UNHURT = Harm(0, "")


class Cushion(NamedTuple):
    """Water deeper than `depth` map units, or a soft floor, leaves `force` of a landing. `why` is a sentence."""

    force: float
    why: str
    depth: float = -1


DRY = Cushion(1, "")


@dataclass(frozen=True, kw_only=True, eq=False)
class Game:
    """Lengths are map units, and health is in the game's own points or wedges."""

    id: str
    family: str
    variant: str = ""
    about: str
    """The rule, in a designer's words."""
    units_per_metre: float
    """A custom among mappers: no game defines a metre."""
    body_height: float
    full_health: int = 100
    bonus_health: int = 0
    """How far above full health a player can start."""
    table_top: int = 2500
    """The greatest measured height. The share of health that a dry fall costs has stopped changing by then."""
    motion: Motion
    rules: tuple[DamageRule, ...]
    has_invulnerability: bool = True
    least_speed: float = 0
    """Where the cost goes by height, the landing speed that it needs as well."""
    screams: Callable[[float, float], bool] | None = None
    """Asked at the start of each tick, with the speed and the distance fallen."""
    cues: Mapping[str, Callable[[Impact, int], bool]] = field(default_factory=dict)
    """Asked on landing, in this order, with the damage."""
    water: tuple[Cushion, ...]
    """From shallow to deep."""
    water_cues: Mapping[str, Callable[[Impact, int], bool]] | None = None
    """The landing cues in water, where they differ."""
    soft_floor: Cushion = Cushion(1, "This game has no floor that cancels fall damage, so it counts as ground.")  # noqa: RUF009

    @property
    def title(self) -> str:
        return f"{self.family}: {self.variant}" if self.variant else self.family

    def hit(self, impact: Impact) -> Harm:
        hit = _UNHURT
        if impact.force:
            for rule in self.rules:
                hit = rule(impact, hit)
        return hit

    def check_health(self, health: float) -> None:
        most = self.full_health + self.bonus_health
        if not 0 < health <= most:
            raise InputError(f"Start Health must be above 0 and at most {most} in {self.title}, not {quote(health)}.")
