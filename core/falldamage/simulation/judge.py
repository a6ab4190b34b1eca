"""The one question that the tuned preset and every classic game answer: what does a fall from these heights cost?"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from falldamage.model.building import changed
from falldamage.model.drops import Drop, Surface
from falldamage.model.preset import Preset
from falldamage.rule.curve import Curve
from falldamage.rule.falling import HeightRule
from falldamage.rule.tracing import trace
from falldamage.simulation.character import height_rule
from falldamage.simulation.drop import Playback, play_drop
from falldamage.simulation.health import drowning_depth

_BATCH = 16384
"""This many heights at a time stay in the processor's cache through all of the rule's steps."""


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

    def with_modifiers(self, names: Iterable[str]) -> Self:
        """The same judge with these landing modifiers on as well. Names that it does not know are passed over."""

    def curve(self) -> Curve: ...

    def play(self, drop: Drop) -> Playback:
        """One drop in full. Raises a FallDamageError that says why, when it cannot run."""


@dataclass(frozen=True)
class PresetJudge:
    """Judges by a preset. `costs` and `curve` answer as far as they can while a module is missing."""

    preset: Preset
    modifiers: tuple[str, ...] = ()

    @cached_property
    def height_rule(self) -> HeightRule:
        return height_rule(self.preset).with_modifiers(self.modifiers)

    def with_modifiers(self, names: Iterable[str]) -> Self:
        return replace(self, modifiers=(*self.modifiers, *names))

    @property
    def name(self) -> str:
        return self.preset.name

    @property
    def full_health(self) -> float:
        return self.preset.full_health

    def costs(self, heights: ArrayLike, surface: Surface = Surface.GROUND, water_depth: ArrayLike = 1.0) -> Costs:
        falls = np.atleast_1d(np.asarray(heights, dtype=np.float64))
        rule, health = self.height_rule, self.preset.health
        damage = np.zeros(falls.shape)
        if surface == Surface.GROUND:
            for first in range(0, len(falls), _BATCH):
                damage[first : first + _BATCH] = rule.damage_at(falls[first : first + _BATCH], np)
        if surface == Surface.WATER and health:
            damage += self.full_health * (np.asarray(water_depth) > drowning_depth(health))
        return Costs(damage, rule.kills(damage))

    def curve(self) -> Curve:
        return trace(self.height_rule)

    def play(self, drop: Drop) -> Playback:
        return play_drop(self.preset, changed(drop, modifiers=tuple({*drop.modifiers, *self.modifiers})))
