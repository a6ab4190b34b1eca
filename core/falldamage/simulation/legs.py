"""The way down of one drop, leg by leg: off the ledge, then an air jump or a glide, until a floor or a rescue."""

from enum import StrEnum
from typing import NamedTuple

from falldamage.errors import InputError
from falldamage.model.drops import Drop, Fall
from falldamage.model.units import Units
from falldamage.rule.landing import TOLERANCE
from falldamage.simulation.flight import Arc, Sink
from falldamage.simulation.player import Player


class Start(StrEnum):
    """What begins a leg, in the words that the animation shows."""

    LEDGE = "ledge"
    AIR_JUMP = "air jump"
    GLIDE = "glide"
    LETTING_GO = "lets go"


class Leg(NamedTuple):
    start: Start
    path: Arc | Sink

    def down_to(self, height: float) -> "Leg":
        return Leg(self.start, self.path._replace(end=height))


def legs_of(player: Player, fall: Fall, units: Units) -> tuple[Leg, ...]:
    """Only a trial drop has more than one."""
    flight = player.flight
    first = Leg(Start.LEDGE, Arc(flight, fall.height, flight.jump_height if fall.jump else 0.0, 0.0))
    if not isinstance(fall, Drop):
        return (first,)
    legs: tuple[Leg, ...] = (first,)
    if fall.glide_at is not None:
        if fall.air_jump_at is not None:
            raise InputError("A drop ends with an air jump or with a glide, and not with both.")
        legs = _with_glide(player, first, fall.glide_at, fall.let_go_at, units)
    elif fall.let_go_at is not None:
        raise InputError("Let Go At ends a glide, so it needs Glide At.")
    elif fall.air_jump_at is not None:
        legs = _with_air_jump(player, first, fall.air_jump_at, units)
    return legs if fall.rescue_at is None else _until_rescue(legs, fall.rescue_at, units)


def height_fallen(player: Player, legs: tuple[Leg, ...]) -> float:
    """What the tracker measures at the end of these legs."""
    last = legs[-1]
    if last.start is Start.GLIDE:
        return 0.0
    goes_on = last.start is Start.AIR_JUMP and not ends_fall_by_air_jump(player)
    top = max(leg.path.peak for leg in legs) if goes_on else last.path.peak
    return max(0.0, top - last.path.end)


def ends_fall_by_air_jump(player: Player) -> bool:
    """An air jump that does not rise leaves the peak where it was, as in the tracker."""
    return player.air_jump_ends_fall and player.flight.jump_height > 0


def check_reached(units: Units, what: str, height: float, peak: float) -> None:
    if height > peak + TOLERANCE:
        length = units.length
        raise InputError(f"The {what} at {length(height)} is above the top of the fall, {length(peak)}.")


def _with_air_jump(player: Player, first: Leg, height: float, units: Units) -> tuple[Leg, ...]:
    if player.flight.air_jumps < 1:
        raise InputError("An air jump needs Air Jumps (airJumps) of 1 or more in Air Move.")
    check_reached(units, "air jump", height, first.path.peak)
    return first.down_to(height), Leg(Start.AIR_JUMP, Arc(player.flight, height, player.lowest_jump, 0.0))


def _with_glide(player: Player, first: Leg, height: float, let_go_at: float | None, units: Units) -> tuple[Leg, ...]:
    if player.glide is None:
        raise InputError("A glide needs the Glide component (glide).")
    flight, start = player.flight, min(height, first.path.peak)
    falling = first.down_to(start)
    gliding = Leg(Start.GLIDE, Sink(player.gliding, start, falling.path.end_speed, 0.0))
    if not let_go_at:
        return falling, gliding
    if let_go_at > start + TOLERANCE:
        length = units.length
        raise InputError(f"Let Go At ({length(let_go_at)}) is above where the glide begins, {length(start)}.")
    gliding = gliding.down_to(let_go_at)
    return falling, gliding, Leg(Start.LETTING_GO, Sink(flight, let_go_at, gliding.path.end_speed, 0.0))


def _until_rescue(legs: tuple[Leg, ...], height: float, units: Units) -> tuple[Leg, ...]:
    """The rescue comes the first time that the body sinks to its height."""
    check_reached(units, "rescue", height, max(leg.path.peak for leg in legs))
    last = next(index for index, leg in enumerate(legs) if leg.path.end <= height <= leg.path.peak + TOLERANCE)
    return (*legs[:last], legs[last].down_to(height))
