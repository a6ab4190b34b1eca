"""The one question that the tuned preset and every classic game answer: what does a fall from these heights cost?"""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from falldamage.model.drops import Drop, Surface
from falldamage.model.preset import Preset
from falldamage.simulation.curve import Curve, curve_of, fall_multiplier, full_health, speed_gate
from falldamage.simulation.drop import Playback, play_drop
from falldamage.simulation.health import DEAD_AT, drowning_depth
from falldamage.simulation.rule import TOLERANCE


class Costs(NamedTuple):
    """For each height, from full health: the points dealt (not cut to full health), and whether that kills."""

    damage: NDArray[np.float64]
    dead: NDArray[np.bool_]


class Judge(Protocol):
    """Heights are metres."""

    @property
    def name(self) -> str: ...

    @property
    def full_health(self) -> float: ...

    def costs(self, heights: ArrayLike, surface: Surface = Surface.GROUND, water_depth: ArrayLike = 1.0) -> Costs:
        """The cost of falls from rest. `water_depth` is one number, or one a height."""

    def curve(self) -> Curve: ...

    def play(self, drop: Drop) -> Playback:
        """One drop in full. Raises a FallDamageError that says why, when it cannot run."""


@dataclass(frozen=True)
class PresetJudge:
    """Judges by a preset. `costs` and `curve` answer as far as they can while a module is missing."""

    preset: Preset

    @property
    def name(self) -> str:
        return self.preset.name

    @property
    def full_health(self) -> float:
        return full_health(self.preset)

    def costs(self, heights: ArrayLike, surface: Surface = Surface.GROUND, water_depth: ArrayLike = 1.0) -> Costs:
        falls = np.atleast_1d(np.asarray(heights, dtype=np.float64))
        health, full = self.preset.health, self.full_health
        if surface == Surface.GROUND:
            damage = self._ground_damage(falls)
        else:
            damage = np.zeros_like(falls)
            if surface == Surface.WATER and health:
                damage += full * (np.asarray(water_depth) > drowning_depth(health))
        return Costs(damage, damage >= full - DEAD_AT)

    def _ground_damage(self, falls: NDArray[np.float64]) -> NDArray[np.float64]:
        """The rule over an array. Masks are multiplied in, which is several times quicker than branching on them."""
        rule, full = self.preset.fall_damage, self.full_health
        scale = full * fall_multiplier(self.preset)
        counts = falls > rule.safe_height + TOLERANCE
        counts &= falls >= speed_gate(self.preset, TOLERANCE)
        deadly = falls >= rule.deadly_height - TOLERANCE
        between = counts & ~deadly
        deadly &= counts
        span = rule.deadly_height - rule.safe_height
        damage = np.empty_like(falls)
        if rule.steps or span < TOLERANCE:
            np.multiply(between, rule.first_step * scale, out=damage)
        else:
            np.clip(falls, rule.safe_height, rule.deadly_height, out=damage)
            damage -= rule.safe_height
            damage *= scale / span
            damage *= between
        damage += deadly * float(rule.second_step * scale if rule.steps else full)
        return damage

    def curve(self) -> Curve:
        return curve_of(self.preset)

    def play(self, drop: Drop) -> Playback:
        return play_drop(self.preset, drop)
