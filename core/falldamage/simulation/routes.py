"""A route played step by step. Time passes in waits and in the air, and the route ends at death."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import chain, compress, repeat
from operator import is_not
from typing import NamedTuple

from falldamage.model.components import FallDamage, Health
from falldamage.model.drops import Surface
from falldamage.model.preset import Preset
from falldamage.model.routes import Route
from falldamage.simulation.curve import fall_multiplier
from falldamage.simulation.drop import modules_of
from falldamage.simulation.flight import fall_speed, fall_time, rise_time
from falldamage.simulation.health import DEAD_AT, STUN_OVER, HealthState, drowning_depth, regen_limit, stunning_damage
from falldamage.simulation.rule import LETHAL, price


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
_NOTHING: _Entry = (0.0, 0.0, False)


class _Ledger:
    """A route's entries. Only the drops' are worked out again when Fall Damage changes, as in a drag.

    `earlier` is the ledger of the same character before an edit, whose untouched steps are taken over.
    """

    def __init__(self, preset: Preset, route: Route, earlier: "_Ledger | None" = None) -> None:
        self.health, air = modules_of(preset)
        self.route = route
        self._fall_multiplier, probe = fall_multiplier(preset), HealthState(self.health, preset.types)
        self._fixed: list[_Entry] = [_NOTHING] * len(route.steps)
        self._drops: dict[int, tuple[float, float, float, Surface, float]] = {}
        rows: Iterable[int] = range(len(route.steps))
        if earlier and len(earlier.route.steps) == len(route.steps):
            self._fixed, self._drops = earlier._fixed.copy(), earlier._drops.copy()
            rows = list(compress(rows, map(is_not, route.steps, earlier.route.steps)))
            for row in rows:
                self._fixed[row] = _NOTHING
                self._drops.pop(row, None)
        rise, rising = air.jump_height, rise_time(air, air.jump_height)
        for row in rows:
            step = route.steps[row]  # told apart by kind, since isinstance is slow on a model
            if step.kind == "drop":
                height = step.height + rise * step.jump
                seconds = rising * step.jump + fall_time(air, height)
                self._drops[row] = (seconds, height, fall_speed(air, height), step.surface, step.water_depth)
            elif step.kind == "wait":
                self._fixed[row] = (step.seconds, 0.0, False)
            elif step.kind == "pickup":
                self._fixed[row] = (0.0, -step.amount, True)
            elif step.kind != "checkpoint":
                fade = max(0.0, 1 - step.distance / step.radius) if step.kind == "explosion" else 1
                probe.health = self.health.max_health
                self._fixed[row] = (0.0, probe.hit(step.amount * fade, step.damage_type).amount, False)

    def play(self, rule: FallDamage) -> RouteResult:
        entries, full, deepest = self._fixed.copy(), float(self.health.max_health), drowning_depth(self.health)
        for row, (seconds, height, speed, surface, depth) in self._drops.items():
            share, clause = price(rule, height, speed, surface)
            deadly = clause is LETHAL or (depth > deepest and surface is Surface.WATER)
            entries[row] = (seconds, full if deadly else share * full * self._fall_multiplier, False)
        start = min(self.route.start_health or full, full)
        played = _play(entries, self.health, start)
        survived = not played or played[-1].health > 0
        return RouteResult(self.route.name, survived, _least_start(entries, self.health), tuple(played), start)


def _play(entries: list[_Entry], settings: Health, health: float) -> list[StepResult]:
    """HealthState's rules in one loop, since a thousand steps must fit in a frame. A test holds the two together."""
    full, limit, rate = float(settings.max_health), regen_limit(settings), settings.regen_rate
    limp_below, least_stun = settings.limp_below - DEAD_AT, stunning_damage(settings)
    time, stun_left, stunned = 0.0, 0.0, False
    played: list[StepResult] = []
    for seconds, damage, is_pickup in entries:
        if seconds:
            time += seconds
            stun_left -= seconds
            stunned = stunned and stun_left > STUN_OVER
            if health < limit:
                health = min(limit, health + rate * seconds)
        before, left, stuns = health, is_pickup and health >= full - DEAD_AT, False
        if damage and not left:
            health -= damage
            if health > full:
                health = full
            elif health <= DEAD_AT:
                played.append(StepResult(time, damage, 0.0, False, False, before, False, False))
                break
            elif damage > 0 and damage >= least_stun:
                stuns, stunned, stun_left = True, True, settings.stun_seconds
        dealt = 0.0 if is_pickup else damage
        played.append(_as_result((time, dealt, health, stunned, health < limp_below, before, left, stuns)))
    return played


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


_LEDGER_INPUTS = ("health", "air_move", "damage_types")
_latest: tuple[Preset, list[_Ledger], list[RouteResult]] | None = None


def simulate_routes(preset: Preset) -> list[RouteResult]:
    """Play each of the preset's routes. A Start Health above Max Health counts as full."""
    global _latest  # the problems and the plot both ask on every edit
    modules_of(preset)
    last, ledgers, results = _latest or (None, [], [])
    if last is not preset:
        if any(getattr(last, key, None) != getattr(preset, key) for key in _LEDGER_INPUTS):
            ledgers = []
        pairs = zip(preset.routes, chain(ledgers, repeat(None)), strict=False)
        ledgers = [old if old and old.route is route else _Ledger(preset, route, old) for route, old in pairs]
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
