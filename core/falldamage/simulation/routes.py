"""A route played step by step. Time passes in waits and in the air, and the route ends at death."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from falldamage.model.components import Health
from falldamage.model.preset import Preset
from falldamage.model.routes import Route, Step
from falldamage.rule.landing import DEAD_AT, Landing
from falldamage.simulation.character import Character, Characters
from falldamage.simulation.health import HealthState, is_stunning, regen_limit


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


class _TimedStep(NamedTuple):
    """A step, the seconds that pass before it takes effect, and a drop's landing."""

    step: Step
    seconds: float = 0.0
    landing: Landing | None = None

    def strike(self, state: HealthState) -> float:
        """Deal the step's landing, hit or blast, and return the points dealt."""
        step = self.step
        if step.kind == "drop" and self.landing:
            return state.land(self.landing, step.water_depth).amount
        if step.kind == "hit":
            return state.hit(step.amount, step.damage_type).amount
        if step.kind == "explosion":
            return state.hit(step.amount * max(0.0, 1 - step.distance / step.radius), step.damage_type).amount
        return 0.0


def simulate_routes(preset: Preset) -> list[RouteResult]:
    """Play each of the preset's routes. A Start Health above Max Health counts as full."""
    characters = Characters(preset)
    return [_simulate(characters[route.variant], route) for route in preset.routes]


def _simulate(character: Character, route: Route) -> RouteResult:
    steps = [_timed(character, step) for step in route.steps]
    full = float(character.health.max_health)
    start = min(route.start_health or full, full)
    state = character.health_state(start)
    played = _play(steps, state)
    return RouteResult(route.name, state.alive, _least_start(steps, character), played, start)


def _timed(character: Character, step: Step) -> _TimedStep:
    if step.kind == "drop":
        descent = character.descend(step)
        return _TimedStep(step, descent.air_time, descent.landing)
    return _TimedStep(step, step.seconds if step.kind == "wait" else 0.0)


def _play(steps: list[_TimedStep], state: HealthState) -> tuple[StepResult, ...]:
    played, time = [], 0.0
    for timed in steps:
        time += timed.seconds
        state.wait(timed.seconds)
        before = state.health
        left_lying = timed.step.kind == "pickup" and not state.pick_up(timed.step.amount)
        damage = timed.strike(state)
        stuns = state.alive and is_stunning(state.settings, damage)
        played.append(StepResult(time, damage, state.health, state.stunned, state.limping, before, left_lying, stuns))
        if not state.alive:
            break
    return tuple(played)


def _least_start(steps: list[_TimedStep], character: Character) -> float | None:
    """Backwards from the end: more health never does worse, so each step has a level that must be exceeded."""
    health, probe = character.health, character.health_state()
    need, full = DEAD_AT, health.max_health
    for timed in reversed(steps):
        probe.health = full
        if timed.step.kind == "pickup":
            need -= timed.step.amount
        elif not (timed.landing and not timed.landing.lethal and need < timed.landing.leaves_health):
            need += timed.strike(probe)  # a landing whose Leaves Health covers the need adds nothing
        if need >= full:
            return None
        if need < regen_limit(health):
            need -= health.regen_rate * timed.seconds
        need = max(need, DEAD_AT)
    return min(math.ceil(need * 100_000 + 0.001) / 100_000, full)  # rounded up, so that it really survives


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
