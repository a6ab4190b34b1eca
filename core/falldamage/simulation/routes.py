"""A route played step by step. Time passes in waits and in the air, and the route ends at death."""

import math
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from falldamage.model.components import FallDamage, Health
from falldamage.model.drops import Surface
from falldamage.model.preset import Preset
from falldamage.model.routes import DropStep, ExplosionStep, HitStep, PickupStep, Route, WaitStep
from falldamage.simulation.drop import modules_of
from falldamage.simulation.flight import Arc, fall_speed
from falldamage.simulation.health import DEAD_AT, HealthState, regen_limit
from falldamage.simulation.rule import land


class StepResult(NamedTuple):
    """The character just after a step. `damage` is below 0 for a healing hit, and 0 for a pickup."""

    time: float
    damage: float
    health: float
    stunned: bool
    limping: bool
    health_before: float
    """After the step's time has passed, and before its hit or pickup."""
    pickup_left: bool
    stuns: bool
    """This step's own hit stunned, where `stunned` may be left over from an earlier one."""


@dataclass(frozen=True)
class RouteResult:
    """`steps` has one entry a step played, the fatal one last. `least_start_health` is None if none survives."""

    name: str
    survived: bool
    least_start_health: float | None
    steps: tuple[StepResult, ...]
    start_health: float


_Entry = tuple[float, float, bool]
"""What a step does whatever the health: the seconds it takes, the points it then deals, and whether it is a pickup."""


class _Ledger:
    """A route's entries. Only the drops' are worked out again when Fall Damage changes, as in a drag."""

    def __init__(self, preset: Preset, route: Route) -> None:
        self.health, air = modules_of(preset)
        self.route = route
        self._probe = HealthState(self.health, preset.types)
        self._fixed: list[_Entry] = []
        self._drops: list[tuple[int, float, float, float, Surface, float]] = []
        for row, step in enumerate(route.steps):
            self._probe.health, entry = self.health.max_health, (0.0, 0.0, False)
            match step:
                case DropStep():
                    arc = Arc(air, step.height, air.jump_height if step.jump else 0.0, 0.0)
                    speed = fall_speed(air, arc.distance)
                    self._drops.append((row, arc.duration, arc.distance, speed, step.surface, step.water_depth))
                case WaitStep():
                    entry = (step.seconds, 0.0, False)
                case HitStep() | ExplosionStep():
                    fade = max(0.0, 1 - step.distance / step.radius) if isinstance(step, ExplosionStep) else 1
                    entry = (0.0, self._probe.hit(step.amount * fade, step.damage_type).amount, False)
                case PickupStep():
                    entry = (0.0, -step.amount, True)
            self._fixed.append(entry)

    def play(self, rule: FallDamage) -> RouteResult:
        entries, probe, full = self._fixed.copy(), self._probe, self.health.max_health
        for row, seconds, height, speed, surface, depth in self._drops:
            probe.health = full
            entries[row] = (seconds, probe.land(land(rule, height, speed, surface), depth).amount, False)
        start = min(self.route.start_health or full, full)
        state, time = HealthState(self.health, health=start), 0.0
        played: list[StepResult] = []
        for seconds, damage, is_pickup in entries:
            if seconds:
                state.wait(seconds)
                time += seconds
            before, left = state.health, False
            if is_pickup:
                left, damage = not state.pick_up(-damage), 0.0
            elif damage:
                state.apply(damage)
            stuns = state.stunned and state.stuns(damage)
            played.append(_as_result((time, damage, state.health, state.stunned, state.limping, before, left, stuns)))
            if state.health <= 0:
                break
        return RouteResult(self.route.name, state.alive, _least_start(entries, self.health), tuple(played), start)


_as_result = partial(tuple.__new__, StepResult)  # three times as quick as its constructor


def _least_start(entries: list[_Entry], health: Health) -> float | None:
    """Backwards from the end: more health never does worse, so each step has a level that must be exceeded."""
    need, limit, full, rate = DEAD_AT, regen_limit(health), health.max_health, health.regen_rate
    for seconds, damage, _ in reversed(entries):
        need += damage
        if need >= full:
            return None
        if need < limit:
            need -= rate * seconds
        if need < DEAD_AT:
            need = DEAD_AT
    return min(math.ceil(need * 100_000 + 0.001) / 100_000, full)  # rounded up, so that it really survives


_LEDGER_INPUTS = ("routes", "health", "air_move", "damage_types")
_latest: tuple[Preset, list[_Ledger], list[RouteResult]] | None = None


def simulate_routes(preset: Preset) -> list[RouteResult]:
    """Play each of the preset's routes. A Start Health above Max Health counts as full."""
    global _latest  # the problems and the plot both ask on every edit
    modules_of(preset)
    last, ledgers, results = _latest or (None, [], [])
    if last is not preset:
        if any(getattr(last, key, None) is not getattr(preset, key) for key in _LEDGER_INPUTS):
            ledgers = [_Ledger(preset, route) for route in preset.routes]
        results = [ledger.play(preset.fall_damage) for ledger in ledgers]
        _latest = (preset, ledgers, results)
    return list(results)


def health_trace(health: Health, result: RouteResult) -> tuple[list[float], list[float]]:
    """Times and health at every corner of the line of health over time."""
    times, levels = [0.0], [result.start_health]
    now, level, limit = 0.0, result.start_health, regen_limit(health)
    for time, _, after, _, _, before, _, _ in result.steps:
        if level < before == limit:  # regeneration stops part of the way through
            times.append(now + (limit - level) / health.regen_rate)
            levels.append(limit)
        if time > now:
            times.append(time)
            levels.append(before)
        if after != before:
            times.append(time)
            levels.append(after)
        now, level = time, after
    return times, levels
