"""Damage against fall height, as a line of straight pieces."""

import math
from itertools import pairwise
from typing import NamedTuple

from falldamage.model.drops import Outcome
from falldamage.model.preset import Preset
from falldamage.simulation.flight import distance_for_speed
from falldamage.simulation.health import DEAD_AT
from falldamage.simulation.rule import TOLERANCE


class Band(NamedTuple):
    start: float
    end: float
    outcome: Outcome


class Curve(NamedTuple):
    """Shares of full health, capped at 1, at rising heights in metres.

    A step is two points at one height. The last share holds for every greater height.
    """

    heights: tuple[float, ...]
    shares: tuple[float, ...]

    def _pieces(self) -> list[tuple[float, float, float, float]]:
        points = [*zip(self.heights, self.shares, strict=True), (math.inf, self.shares[-1])]
        return [(x0, x1, y0, y1) for (x0, y0), (x1, y1) in pairwise(points) if x1 > x0]

    def bands(self) -> list[Band]:
        """The stretches of height that are safe, hurt or kill from full health. The last has no end."""
        bands: list[Band] = []
        for start, end, y0, y1 in self._pieces():
            outcome = Outcome.DEAD if min(y0, y1) >= 1 else Outcome.HURT if max(y0, y1) > 0 else Outcome.SAFE
            if bands and bands[-1].outcome is outcome:
                start = bands.pop().start
            bands.append(Band(start, end, outcome))
        return bands

    def highest_safe(self) -> float | None:
        return next((band.start for band in self.bands() if band.outcome is not Outcome.SAFE), None)

    def reaches(self, share: float) -> float | None:
        """The height from which a fall first costs `share`; None if none does."""
        for start, end, y0, y1 in self._pieces():
            if y0 >= share:
                return start
            if y1 >= share:
                return start + (end - start) * (share - y0) / (y1 - y0)
        return None


def full_health(preset: Preset) -> float:
    """Without Health, damage is counted in percent."""
    return preset.health.max_health if preset.health else 100.0


def fall_multiplier(preset: Preset) -> float:
    """What resistances and invulnerability leave of a fall that is not lethal."""
    if preset.health and preset.health.invulnerable:
        return 0.0
    return preset.types.multiplier(preset.types.fall_type)


def speed_gate(preset: Preset, tolerance: float = 0.0) -> float:
    """The shortest fall that is fast enough to cost anything. Without Air Move, speed is unknown and left out."""
    air, speed = preset.air_move, preset.fall_damage.minimum_landing_speed
    if air is None:
        return 0.0
    if math.isinf(distance_for_speed(air, speed - TOLERANCE)):
        return math.inf
    return distance_for_speed(air, min(speed - tolerance, air.terminal_speed or math.inf))


def curve_of(preset: Preset) -> Curve:
    """What really happens, after Minimum Landing Speed, resistances and invulnerability."""
    rule, factor, full = preset.fall_damage, fall_multiplier(preset), full_health(preset)
    start = max(rule.safe_height, speed_gate(preset))
    if math.isinf(start):
        return Curve((0.0,), (0.0,))
    points = [(0.0, 0.0), (start, 0.0)]
    if start < rule.deadly_height:
        if rule.steps:
            points += [(start, rule.first_step * factor), (rule.deadly_height, rule.first_step * factor)]
        else:
            span = rule.deadly_height - rule.safe_height
            points.append((start, factor * (start - rule.safe_height) / span))
            if factor > 1 and rule.safe_height + span / factor > start:
                points.append((rule.safe_height + span / factor, 1.0))
            points.append((rule.deadly_height, factor))
    points.append((max(start, rule.deadly_height), rule.second_step * factor if rule.steps else 1.0))
    return Curve(
        tuple(float(height) for height, _ in points),
        tuple(1.0 if (1 - share) * full <= DEAD_AT else float(share) for _, share in points),
    )
