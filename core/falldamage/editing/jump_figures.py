"""A jump as platformer designers give it: how high, how long and how far. Gravity and Run Speed follow from that."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from falldamage.errors import InputError
from falldamage.model.building import changed
from falldamage.model.components import AirMove
from falldamage.model.expression import parse_number
from falldamage.model.fields import SMALLEST, FieldSpec, Quantity
from falldamage.model.preset import Preset
from falldamage.model.units import Units, short, tidy
from falldamage.simulation.flight import Flight


class JumpFigures(NamedTuple):
    """One running jump on flat ground."""

    height: float
    time_to_peak: float
    time_to_land: float
    distance: float


JUMP_SPECS = {
    "height": FieldSpec(
        "Height", "Sets Jump Height, and keeps the times and the distance.", None, Quantity.LENGTH, SMALLEST
    ),
    "time_to_peak": FieldSpec(
        "Time to Peak", "From the ground to the top of the jump. Sets Gravity.", None, Quantity.TIME, SMALLEST, 1000
    ),
    "time_to_land": FieldSpec(
        "Time Back Down", "From the top to the ground. Sets Fall Gravity Scale.", None, Quantity.TIME, SMALLEST, 1000
    ),
    "distance": FieldSpec(
        "Distance", "How far a running jump goes on flat ground. Sets Run Speed.", None, Quantity.LENGTH
    ),
}


JUMP_HEIGHTS = (("air_move", "jump_height"), ("air_move", "min_jump_height"), ("wall_jump", "height"))
"""The fields that also take the speed of the take-off, since that is what scripts hold."""
_AS_SPEED = re.compile(r"(?:/ ?s|km/h|mph)\s*$", re.IGNORECASE)


def height_of_jump(speed: float, gravity: float) -> float:
    return tidy(speed**2 / (2 * gravity), 6)


def typed_jump_speed(text: str, units: Units, others: Mapping[str, float]) -> float | None:
    """In metres a second. None if the text is no speed. Its sign is dropped, since up is negative in 2D."""
    if not _AS_SPEED.search(text):
        return None
    speed = abs(parse_number(text.replace("/ s", "/s"), Quantity.SPEED, units, None, others))
    units.check(FieldSpec("A jump's speed", "", None, Quantity.SPEED), speed)
    return speed


def about_jump_speed(speed: str, height: float, gravity: float, units: Units) -> str:
    pull = units.show(gravity, Quantity.ACCELERATION)
    return f"A jump at {speed} rises {units.length(height)} under a Gravity of {pull}."


def jump_figures(preset: Preset) -> JumpFigures:
    flight = Flight.of(preset.air_move or AirMove())
    up, down = flight.rise_time(flight.jump_height), float(flight.fall_time(flight.jump_height))
    exact = (flight.jump_height, up, down, preset.character_motor.run_speed * (up + down))
    return JumpFigures(*(tidy(figure, 10) for figure in exact))  # a typed 0.4 s must read 0.4 again


def with_jump_figure(preset: Preset, name: str, value: float) -> Preset:
    """Change one figure. The others stay, but for the time back down, which keeps in step with the time to peak."""
    air, wanted = preset.air_move or AirMove(), jump_figures(preset)._replace(**{name: value})
    if not wanted.height:
        raise InputError("A jump with no height takes no time. Give it a Height first.")
    if name == "time_to_land":
        air = changed(air, fall_gravity_scale=tidy(_fall_gravity(air, value) / air.gravity))
    elif name != "distance":
        gravity = tidy(2 * wanted.height / wanted.time_to_peak**2) if wanted.time_to_peak else air.gravity
        air = changed(air, jump_height=wanted.height, gravity=gravity)
    preset = changed(preset, air_move=air)
    if not wanted.distance and name != "distance":
        return preset
    timed = jump_figures(preset)
    run_speed = tidy(wanted.distance / (timed.time_to_peak + timed.time_to_land), 13)
    return changed(preset, character_motor=changed(preset.character_motor, run_speed=run_speed))


def _fall_gravity(air: AirMove, seconds: float) -> float:
    """The gravity with which the way down takes this long."""
    height, fastest = air.jump_height, air.terminal_speed
    if fastest is None or 2 * height / seconds <= fastest:
        return 2 * height / seconds**2
    if seconds <= height / fastest:
        raise InputError(f"At Terminal Speed the way down already takes {short(height / fastest, 3)} s.")
    return fastest / (2 * (seconds - height / fastest))
