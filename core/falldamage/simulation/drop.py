"""One drop from a ledge, from the first step to what is left of the character."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from falldamage.errors import InputError, MissingModuleError
from falldamage.model.components import AirMove, Health
from falldamage.model.drops import Drop, Outcome, Surface
from falldamage.model.edit import build
from falldamage.model.preset import Preset
from falldamage.model.units import Units, points
from falldamage.simulation.flight import Arc, fall_speed, height_along
from falldamage.simulation.health import HealthState
from falldamage.simulation.reasons import explain
from falldamage.simulation.rule import TOLERANCE, land


@dataclass(frozen=True)
class DropResult:
    """`damage` is the points dealt, not cut to what was left; `health` is what is left."""

    fall_height: float
    landing_speed: float
    air_time: float
    damage: float
    health: float
    outcome: Outcome
    reason: str
    damage_type: int
    stunned: bool
    limping: bool


class Cue(NamedTuple):
    """Something seen or heard during a drop, such as an air jump or a scream."""

    time: float
    name: str


@dataclass(frozen=True)
class Playback:
    """A drop with all that is needed to show it. `height_at` maps seconds to metres above the floor."""

    result: DropResult
    height_at: Callable[[float], float]
    peak: float
    start_health: float
    full_health: float
    cues: tuple[Cue, ...] = ()
    rescued: bool = False
    drowned: bool = False
    stun_seconds: float = 0.0

    @property
    def headline(self) -> str:
        result = self.result
        if result.outcome is Outcome.SAFE:
            return "Rescued: no damage" if self.rescued else "Safe: no damage"
        if self.drowned:
            return "Kills: drowned"
        if result.outcome is Outcome.DEAD:
            return f"Kills: {points(result.damage)} damage"
        left = points(result.health, self.full_health)
        return f"Hurts: {points(result.damage, self.start_health)} damage, {left} left"


def simulate_drop(
    preset: Preset,
    height: float,
    *,
    jump: bool = False,
    surface: Surface | str = Surface.GROUND,
    water_depth: float = 1.0,
    health: float | None = None,
    air_jump_at: float | None = None,
    rescue_at: float | None = None,
) -> DropResult:
    """Drop the preset's character from a ledge `height` metres above the floor."""
    values = {"height": height, "jump": jump, "surface": surface, "water_depth": water_depth, "health": health}
    return play_drop(preset, build(Drop, values | {"air_jump_at": air_jump_at, "rescue_at": rescue_at})).result


def modules_of(preset: Preset) -> tuple[Health, AirMove]:
    """The two modules that a fall needs, or an error that names what is missing."""
    if preset.health and preset.air_move and preset.has_character:
        return preset.health, preset.air_move
    needs = {"Health": preset.health, "Air Move": preset.air_move, "a Character": preset.has_character}
    raise MissingModuleError(f"Fall Damage needs {' and '.join(name for name, has in needs.items() if not has)}.")


def play_drop(preset: Preset, drop: Drop) -> Playback:
    settings, air = modules_of(preset)
    state = HealthState(settings, preset.types, drop.health)
    start_health = state.health
    arcs, rescued = _arcs(preset, air, drop)
    air_time = sum(arc.duration for arc in arcs)
    # An air jump that does not rise leaves the peak where it was, as in the tracker.
    measured = arcs[-1] if arcs[-1].rise else arcs[0]
    fall_height = max(0.0, measured.peak - arcs[-1].end)
    speed = 0.0 if rescued else fall_speed(air, arcs[-1].distance)
    landing = land(preset.fall_damage, fall_height, speed, Surface.NO_FALL_DAMAGE if rescued else drop.surface)
    state.wait(air_time)
    regained = state.health - start_health
    hit = state.land(landing, drop.water_depth)
    result = DropResult(
        fall_height=fall_height,
        landing_speed=speed,
        air_time=air_time,
        damage=hit.amount,
        health=state.health,
        outcome=Outcome.DEAD if not state.alive else Outcome.HURT if hit.amount > 0 else Outcome.SAFE,
        reason=explain(preset, drop, landing, hit, state, len(arcs) > 1, rescued, regained),
        damage_type=hit.damage_type,
        stunned=state.stunned,
        limping=state.limping,
    )
    return Playback(
        result,
        partial(height_along, arcs),
        peak=max(arc.peak for arc in arcs),
        start_health=start_health,
        full_health=settings.max_health,
        cues=(Cue(arcs[0].duration, "air jump"),) if len(arcs) > 1 else (),
        rescued=rescued,
        drowned=hit.lethal and not landing.lethal,
        stun_seconds=settings.stun_seconds,
    )


def _arcs(preset: Preset, air: AirMove, drop: Drop) -> tuple[tuple[Arc, ...], bool]:
    """The flight, and whether a rescue ends it."""
    first = Arc(air, drop.height, air.jump_height if drop.jump else 0.0, 0.0)
    arcs: tuple[Arc, ...] = (first,)
    if drop.air_jump_at is not None:
        if air.air_jumps < 1:
            raise InputError("An air jump needs Air Jumps (airJumps) of 1 or more in Air Move.")
        check_reached(preset.units, "air jump", drop.air_jump_at, first.peak)
        rescued_first = drop.rescue_at is not None and drop.air_jump_at <= drop.rescue_at <= first.peak
        if not rescued_first:
            arcs = (first._replace(end=drop.air_jump_at), Arc(air, drop.air_jump_at, air.jump_height, 0.0))
    if drop.rescue_at is None:
        return arcs, False
    check_reached(preset.units, "rescue", drop.rescue_at, max(arc.peak for arc in arcs))
    return (*arcs[:-1], arcs[-1]._replace(end=drop.rescue_at)), True


def check_reached(units: Units, what: str, height: float, peak: float) -> None:
    if height > peak + TOLERANCE:
        length = units.length
        raise InputError(f"The {what} at {length(height)} is above the top of the fall, {length(peak)}.")
