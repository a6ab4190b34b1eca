"""What is wrong with a preset, or likely not meant. Each rule is a small pure function."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from falldamage.analysis.named_drops import expectation, judge_drops, title_of
from falldamage.analysis.routes import describe_end, route_title
from falldamage.errors import Place
from falldamage.model.damage_types import CustomType
from falldamage.model.drops import NamedDrop, Outcome
from falldamage.model.edit import build, changed, with_component, with_value
from falldamage.model.fields import LIMIT, spec_of
from falldamage.model.preset import Preset
from falldamage.model.routes import ExplosionStep, Fate, HitStep
from falldamage.model.units import points, short, tidy
from falldamage.simulation.curve import full_health, speed_gate
from falldamage.simulation.flight import fall_speed
from falldamage.simulation.routes import simulate_routes
from falldamage.simulation.rule import TOLERANCE


class Fix(NamedTuple):
    label: str
    apply: Callable[[Preset], Preset]


@dataclass(frozen=True)
class Problem:
    """`place` leads to the field that is most likely to be the cause."""

    id: str
    message: str
    place: Place
    fix: Fix | None = None

    @property
    def is_error(self) -> bool:
        """Errors fail `falldamage check`; the rest are warnings."""
        return self.id.startswith("missing-") or self.id.endswith("-expectation")


def find_problems(preset: Preset) -> list[Problem]:
    rules = [_missing, _order, _speed, _types]
    if preset.health and preset.air_move and preset.has_character:
        rules += [_jump, _drops, _routes]
    return [problem for rule in rules for problem in rule(preset)]


def _setting(label: str, name: str, value: object) -> Fix:
    return Fix(label, partial(with_value, place=("fall_damage", name), value=value))


def _missing(preset: Preset) -> Iterator[Problem]:
    for key in ("health", "air_move"):
        if getattr(preset, key) is None:
            label = spec_of(Preset, key).label
            fix = Fix(f"Add {label}", partial(with_component, key=key))
            yield Problem(f"missing-{key.replace('_', '-')}", f"Fall Damage needs {label}.", ("fall_damage",), fix)
    if not preset.has_character:
        name = preset.fall_damage.character
        cause = "Character is None" if name is None else f'no Character Motor is named "{name}"'
        fix = _setting("Assign the Character Motor", "character", preset.character_motor.name)
        message = f"Fall Damage needs a Character, but {cause}."
        yield Problem("missing-character", message, ("fall_damage", "character"), fix)


def _order(preset: Preset) -> Iterator[Problem]:
    rule, length = preset.fall_damage, preset.units.length

    def swap(first: str, second: str, preset: Preset) -> Preset:
        rule = preset.fall_damage
        return changed(
            preset, fall_damage=changed(rule, **{first: getattr(rule, second), second: getattr(rule, first)})
        )

    if rule.deadly_height <= rule.safe_height + TOLERANCE:
        effect = "costs the Second Step" if rule.steps else "kills"
        reversed_ = rule.deadly_height < rule.safe_height - TOLERANCE
        yield Problem(
            "deadly-not-above-safe",
            f"Deadly Height ({length(rule.deadly_height)}) is not above Safe Height ({length(rule.safe_height)}), "
            f"so every fall that is not free {effect}.",
            ("fall_damage", "deadly_height"),
            Fix("Swap the heights", partial(swap, "safe_height", "deadly_height")) if reversed_ else None,
        )
    if rule.steps and rule.second_step < rule.first_step:
        yield Problem(
            "steps-reversed",
            f"Second Step ({short(rule.second_step, 4)}) is less than First Step ({short(rule.first_step, 4)}), "
            "so a longer fall costs less.",
            ("fall_damage", "second_step"),
            Fix("Swap the steps", partial(swap, "first_step", "second_step")),
        )


def _speed(preset: Preset) -> Iterator[Problem]:
    rule, air, units = preset.fall_damage, preset.air_move, preset.units
    if air is None or speed_gate(preset, TOLERANCE) <= rule.safe_height + TOLERANCE:
        return
    gate = speed_gate(preset)
    harmless = math.floor(fall_speed(air, rule.safe_height) * 10) / 10
    fix = _setting(f"Lower it to {units.speed(harmless)}", "minimum_landing_speed", harmless)
    lead = f"Minimum Landing Speed ({units.speed(rule.minimum_landing_speed)})"
    place = ("fall_damage", "minimum_landing_speed")
    if math.isinf(gate):
        message = f"{lead} is above Terminal Speed ({units.speed(air.terminal_speed or 0)}), so no fall ever hurts."
        yield Problem("speed-unreachable", message, place, fix)
    else:
        message = (
            f"{lead} makes damage start at {units.length(gate)}, not at Safe Height ({units.length(rule.safe_height)})."
        )
        yield Problem("speed-delays-damage", message, place, fix)


def _jump(preset: Preset) -> Iterator[Problem]:
    assert preset.air_move
    height = min(tidy(preset.air_move.jump_height * (1 + preset.air_move.air_jumps)), LIMIT)
    verdict = judge_drops(preset, [NamedDrop(height=height)])[0]
    if verdict.outcome is not Outcome.SAFE:
        shown = preset.units.length(height)
        cost = "kills" if verdict.outcome is Outcome.DEAD else f"costs {points(verdict.damage)} health"
        fix = _setting(f"Raise Safe Height to {shown}", "safe_height", height)
        yield Problem(
            "jump-hurts",
            f"The highest jump on flat ground ({shown}) {cost}.",
            ("fall_damage", "safe_height"),
            fix if height < preset.fall_damage.deadly_height else None,
        )


def _drops(preset: Preset) -> Iterator[Problem]:
    for index, (drop, verdict) in enumerate(zip(preset.drops, judge_drops(preset), strict=True)):
        if verdict.passed is False:
            message = (
                f'The drop "{title_of(drop, index)}" ({preset.units.length(drop.height)}) should be '
                f'"{expectation(drop)}", but is "{verdict.text}".'
            )
            yield Problem("drop-expectation", message, ("drops", index))


def _routes(preset: Preset) -> Iterator[Problem]:
    for index, (route, result) in enumerate(zip(preset.routes, simulate_routes(preset), strict=True)):
        if result.survived != (route.expect is Fate.SURVIVES):
            should = "should kill" if result.survived else "should be survived"
            end = describe_end(result, full_health(preset)).lower()
            message = f'The route "{route_title(route, index)}" {should}, but the character {end}.'
            yield Problem("route-expectation", message, ("routes", index))


def _types(preset: Preset) -> Iterator[Problem]:
    types = preset.types
    known = {None, *types.known()}
    own = [types.fall_type, *(custom.parent for custom in types.custom), *(each.type for each in types.resistances)]
    unknown: dict[int | None, Place] = {kind: ("damage_types",) for kind in own if kind not in known}
    for index, route in enumerate(preset.routes):
        for step in route.steps:
            if (type(step) is HitStep or type(step) is ExplosionStep) and step.damage_type not in known:
                unknown.setdefault(step.damage_type, ("routes", index))
    for kind, place in unknown.items():
        message = f"Damage type {kind} is neither standard nor declared, so other systems will not understand it."
        yield Problem("unknown-damage-type", message, place, Fix(f"Declare type {kind}", partial(_declare, kind)))


def _declare(kind: int | None, preset: Preset) -> Preset:
    custom = (*preset.types.custom, build(CustomType, {"id": kind}))
    return changed(preset, damage_types=changed(preset.types, custom=custom))
