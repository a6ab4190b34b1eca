"""Problems in the numbers of Fall Damage, Health and Air Move."""

import math
from collections.abc import Iterator
from functools import partial

from falldamage.analysis.named_drops import judge_drops
from falldamage.analysis.problems.problem import Fix, Problem, setting
from falldamage.model.building import changed
from falldamage.model.drops import NamedDrop, Outcome
from falldamage.model.edit import with_component
from falldamage.model.fields import LIMIT, spec_of
from falldamage.model.preset import Preset
from falldamage.model.units import points, short, tidy
from falldamage.rule.landing import TOLERANCE
from falldamage.simulation.character import can_fall, height_rule
from falldamage.simulation.flight import Flight


def _setting(label: str, name: str, value: object) -> Fix:
    return setting(label, ("fall_damage", name), value)


def missing_components(preset: Preset) -> Iterator[Problem]:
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


def wrong_order(preset: Preset) -> Iterator[Problem]:
    rule, length = preset.fall_damage, preset.units.length

    def swap(first: str, second: str, preset: Preset) -> Preset:
        rule = preset.fall_damage
        return changed(
            preset, fall_damage=changed(rule, **{first: getattr(rule, second), second: getattr(rule, first)})
        )

    curve = preset.damage_curve
    if rule.deadly_height <= rule.safe_height + TOLERANCE and (curve is None or curve.deadly_kills):
        effect = "costs the Second Step" if rule.steps and curve is None else "kills"
        reversed_ = rule.deadly_height < rule.safe_height - TOLERANCE
        yield Problem(
            "deadly-not-above-safe",
            f"Deadly Height ({length(rule.deadly_height)}) is not above Safe Height ({length(rule.safe_height)}), "
            f"so every fall that is not free {effect}.",
            ("fall_damage", "deadly_height"),
            Fix("Swap the heights", partial(swap, "safe_height", "deadly_height")) if reversed_ else None,
        )
    if rule.steps and curve is None and rule.second_step < rule.first_step:
        yield Problem(
            "steps-reversed",
            f"Second Step ({short(rule.second_step, 4)}) is less than First Step ({short(rule.first_step, 4)}), "
            "so a longer fall costs less.",
            ("fall_damage", "second_step"),
            Fix("Swap the steps", partial(swap, "first_step", "second_step")),
        )


def speed_too_high(preset: Preset) -> Iterator[Problem]:
    rule, air, units = preset.fall_damage, preset.air_move, preset.units
    if air is None or not rule.minimum_landing_speed:
        return
    by_height = height_rule(preset)
    free = by_height.rule.total.measured_height(rule.safe_height)
    if by_height.speed_gate(TOLERANCE) <= free + TOLERANCE:
        return
    gate = by_height.speed_gate()
    harmless = math.floor(Flight.of(air).fall_speed(free) * 10) / 10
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


def jump_hurts(preset: Preset) -> Iterator[Problem]:
    if not (preset.air_move and can_fall(preset)):
        return
    height = min(tidy(Flight.of(preset.air_move).highest_jump.rise), LIMIT)
    check = judge_drops(preset, [NamedDrop(height=height)])[0]
    if check.outcome is not Outcome.SAFE:
        shown = preset.units.length(height)
        cost = "kills" if check.outcome is Outcome.DEAD else f"costs {points(check.damage)} health"
        fix = _setting(f"Raise Safe Height to {shown}", "safe_height", height)
        yield Problem(
            "jump-hurts",
            f"The highest jump on flat ground ({shown}) {cost}.",
            ("fall_damage", "safe_height"),
            fix if height < preset.fall_damage.deadly_height else None,
        )
