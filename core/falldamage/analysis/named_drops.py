"""Whether each named drop costs what it should."""

from collections.abc import Sequence
from typing import NamedTuple

from falldamage.model.drops import NamedDrop, Outcome
from falldamage.model.preset import Preset
from falldamage.model.units import points, short
from falldamage.simulation.drop import modules_of
from falldamage.simulation.flight import fall_speed
from falldamage.simulation.health import DEAD_AT, HealthState
from falldamage.simulation.rule import land


class Verdict(NamedTuple):
    """A named drop's result from full health. `passed` is None when nothing is expected of it."""

    fall_height: float
    damage: float
    outcome: Outcome
    passed: bool | None
    full_health: float

    @property
    def mark(self) -> str:
        return {True: "✓", False: "✕", None: ""}[self.passed]

    @property
    def text(self) -> str:
        hurts = self.outcome is Outcome.HURT
        return f"Hurts {points(self.damage, self.full_health)}" if hurts else self.outcome.label


def judge_drops(preset: Preset, drops: Sequence[NamedDrop] | None = None) -> list[Verdict]:
    """The preset's own drops, or `drops` under its settings. Raises MissingModuleError."""
    health, air = modules_of(preset)
    state = HealthState(health, preset.types)
    verdicts = []
    for drop in preset.drops if drops is None else drops:
        state.health = health.max_health
        height = drop.height + (air.jump_height if drop.jump else 0)
        landing = land(preset.fall_damage, height, fall_speed(air, height), drop.surface)
        damage = state.land(landing, drop.water_depth).amount
        outcome = Outcome.DEAD if not state.alive else Outcome.HURT if damage > 0 else Outcome.SAFE
        verdicts.append(Verdict(height, damage, outcome, _passes(drop, outcome, damage), health.max_health))
    return verdicts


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
        return f"{low} to {high}"
    return f"at least {low}" if low else f"at most {high}" if high else ""


def expectation(drop: NamedDrop) -> str:
    """What the drop should be, such as "Hurts, 10 to 20"."""
    if drop.expect is Outcome.HURT and (bounds := damage_range(drop)):
        return f"Hurts, {bounds}"
    return drop.expect.label if drop.expect else "Anything"


def title_of(drop: NamedDrop, index: int) -> str:
    return drop.name or f"Drop {index + 1}"
