"""Whether each named drop costs what it should."""

from collections.abc import Sequence
from typing import NamedTuple

from falldamage.model.drops import NamedDrop, Outcome
from falldamage.model.preset import Preset
from falldamage.model.units import points, short
from falldamage.rule.landing import DEAD_AT, Landing
from falldamage.simulation.character import Character, Characters
from falldamage.simulation.health import outcome_of


class DropCheck(NamedTuple):
    """A named drop's result from full health. `passed` is None when nothing is expected of it."""

    landing: Landing
    damage: float
    outcome: Outcome
    passed: bool | None
    full_health: float

    @property
    def fall_height(self) -> float:
        return self.landing.fall_height

    @property
    def mark(self) -> str:
        return {True: "✓", False: "✕", None: ""}[self.passed]

    @property
    def text(self) -> str:
        hurts = self.outcome is Outcome.HURT
        return f"Hurts {points(self.damage, self.full_health)}" if hurts else self.outcome.label


def judge_drops(preset: Preset, drops: Sequence[NamedDrop] | None = None) -> list[DropCheck]:
    """The preset's own drops, or `drops` under its settings. Raises MissingModuleError."""
    characters = Characters(preset)
    return [_check(characters[drop.variant], drop) for drop in (preset.drops if drops is None else drops)]


def _check(character: Character, drop: NamedDrop) -> DropCheck:
    landing, state = character.descend(drop).landing, character.health_state()
    damage = state.land(landing, drop.water_depth).amount
    outcome = outcome_of(damage, state.alive)
    return DropCheck(landing, damage, outcome, _passes(drop, outcome, damage), character.health.max_health)


def _passes(drop: NamedDrop, outcome: Outcome, damage: float) -> bool | None:
    if drop.expect is None:
        return None
    if outcome is not drop.expect or outcome is not Outcome.HURT:
        return outcome is drop.expect
    return (drop.min_damage or 0) - DEAD_AT <= damage and (
        drop.max_damage is None or damage <= drop.max_damage + DEAD_AT
    )


def damage_range(drop: NamedDrop) -> str:
    low, high = (None if bound is None else short(bound, 6) for bound in (drop.min_damage, drop.max_damage))
    if low and high:
        return f"exactly {low}" if low == high else f"{low} to {high}"
    return f"at least {low}" if low else f"at most {high}" if high else ""


def target_damage(drop: NamedDrop, full_health: float) -> tuple[float, float] | None:
    """The least and the most points, as a range that can be drawn; None where nothing is expected."""
    if drop.expect is Outcome.HURT:
        most = full_health if drop.max_damage is None else min(drop.max_damage, full_health)
        return min(drop.min_damage or 0.0, most), most
    return {Outcome.SAFE: (0.0, 0.0), Outcome.DEAD: (full_health, full_health), None: None}[drop.expect]


def expectation(drop: NamedDrop) -> str:
    """What the drop should be, such as "Hurts, 10 to 20"."""
    if drop.expect is Outcome.HURT and (bounds := damage_range(drop)):
        return f"Hurts, {bounds}"
    return drop.expect.label if drop.expect else "Anything"


def title_of(drop: NamedDrop, index: int) -> str:
    return drop.name or f"Drop {index + 1}"
