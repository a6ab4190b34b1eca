"""A route played step by step. Time passes in waits and in the air, and the route ends at death."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from falldamage.model.components import AirMove, Health
from falldamage.model.preset import Preset
from falldamage.model.routes import DropStep, ExplosionStep, HitStep, PickupStep, Route, Step, WaitStep
from falldamage.simulation.drop import modules_of
from falldamage.simulation.flight import fall_speed, fall_time, rise_time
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


def simulate_route(preset: Preset, route: Route) -> RouteResult:
    """Play a route with the preset's character. A Start Health above Max Health counts as full."""
    health, air = modules_of(preset)
    start = min(route.start_health or math.inf, health.max_health)
    state = HealthState(health, preset.types, start)
    played: list[StepResult] = []
    ledger: list[tuple[float, float]] = []
    time, survived = 0.0, True
    for step in route.steps:
        if seconds := _duration(step, air):
            state.wait(seconds)
            time += seconds
        before, damage, left = state.health, 0.0, False
        if type(step) is PickupStep:
            left = not state.pick_up(step.amount)
            ledger.append((seconds, -step.amount))
        else:
            damage = _strike(step, state, preset, air)
            ledger.append((seconds, damage))
        if survived:
            stuns = state.stunned and state.stuns(damage)
            played.append(StepResult(time, damage, state.health, state.stunned, state.limping, before, left, stuns))
        if state.health <= 0:  # play on unrecorded: the least start health depends on the later steps too
            survived, state.health = False, health.max_health
    return RouteResult(route.name, survived, _least_start(ledger, health), tuple(played), start)


# Steps are told apart by type(), since isinstance() on a pydantic model is slow enough to cost a long route its frame.
def _duration(step: Step, air: AirMove) -> float:
    if type(step) is DropStep:
        rise = air.jump_height if step.jump else 0.0
        return fall_time(air, step.height + rise) + (rise and rise_time(air, rise))
    return step.seconds if type(step) is WaitStep else 0.0


def _strike(step: Step, state: HealthState, preset: Preset, air: AirMove) -> float:
    if type(step) is DropStep:
        height = step.height + air.jump_height if step.jump else step.height
        landing = land(preset.fall_damage, height, fall_speed(air, height), step.surface)
        return state.land(landing, step.water_depth).amount
    if type(step) is HitStep:
        return state.hit(step.amount, step.damage_type).amount
    if type(step) is ExplosionStep:
        return state.hit(step.amount * max(0.0, 1 - step.distance / step.radius), step.damage_type).amount
    return 0.0


def _least_start(ledger: list[tuple[float, float]], health: Health) -> float | None:
    """Backwards from the end: more health never does worse, so each step has a level that must be exceeded."""
    need, limit, full, rate = DEAD_AT, regen_limit(health), health.max_health, health.regen_rate
    for seconds, damage in reversed(ledger):
        need += damage
        if need >= full:
            return None
        if need < limit:
            need -= rate * seconds
        if need < DEAD_AT:
            need = DEAD_AT
    return min(math.ceil(need * 100_000 + 0.001) / 100_000, full)  # rounded up, so that it really survives


_latest: tuple[Preset, list[RouteResult]] | None = None


def simulate_routes(preset: Preset) -> list[RouteResult]:
    """All the preset's routes. The latest answer is kept, since the problems and the plot both ask on every edit."""
    global _latest
    latest = _latest
    if latest is None or latest[0] is not preset:
        modules_of(preset)
        latest = _latest = (preset, [simulate_route(preset, route) for route in preset.routes])
    return list(latest[1])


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
