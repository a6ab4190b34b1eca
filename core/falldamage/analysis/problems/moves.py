"""Moves whose numbers make no sense beside the rest of the character."""

from collections.abc import Iterator

from falldamage.analysis.problems.problem import Problem, setting
from falldamage.model.fields import LIMIT, SMALLEST
from falldamage.model.preset import Preset
from falldamage.model.units import tidy
from falldamage.rule.landing import TOLERANCE

# A fix keeps the proportions of the defaults: 9 m/s to 6, and 0.9 m to 1.8.
_SPRINT_TO_RUN, _CROUCH_TO_BODY = 1.5, 0.5


def senseless_moves(preset: Preset) -> Iterator[Problem]:
    motor, air, length, speed = preset.character_motor, preset.air_move, preset.units.length, preset.units.speed
    if preset.sprint and preset.sprint.speed <= motor.run_speed + TOLERANCE:
        place, faster = ("sprint", "speed"), tidy(motor.run_speed * _SPRINT_TO_RUN)
        yield Problem(
            "sprint-not-faster",
            f"Sprint ({speed(preset.sprint.speed)}) is no faster than Run Speed ({speed(motor.run_speed)}), "
            "so it adds nothing.",
            place,
            setting(f"Sprint at {speed(faster)}", place, faster) if SMALLEST <= faster <= LIMIT else None,
        )
    if preset.crouch and preset.crouch.height >= motor.height - TOLERANCE:
        place, lower = ("crouch", "height"), tidy(motor.height * _CROUCH_TO_BODY)
        yield Problem(
            "crouch-not-lower",
            f"Crouch ({length(preset.crouch.height)}) is no lower than the standing body ({length(motor.height)}), "
            "so it adds nothing.",
            place,
            setting(f"Crouch to {length(lower)}", place, lower) if lower >= SMALLEST else None,
        )
    if air and air.min_jump_height is not None and air.min_jump_height > air.jump_height + TOLERANCE:
        place = ("air_move", "min_jump_height")
        yield Problem(
            "min-jump-above-jump",
            f"Min Jump Height ({length(air.min_jump_height)}) is above Jump Height ({length(air.jump_height)}), "
            "so no jump is cut short.",
            place,
            setting("Clear Min Jump Height", place, None),
        )
