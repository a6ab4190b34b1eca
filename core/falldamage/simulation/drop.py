"""One drop from a ledge, from the first step to what is left of the character."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from falldamage.model.building import build
from falldamage.model.drops import Drop, Outcome, Surface
from falldamage.model.preset import Preset
from falldamage.model.units import points
from falldamage.model.varying import as_played
from falldamage.simulation.character import Character
from falldamage.simulation.flight import height_along
from falldamage.simulation.health import outcome_of
from falldamage.simulation.legs import Start
from falldamage.simulation.reasons import explain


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

    def is_gliding(self, time: float) -> bool:
        """A glide lasts until the next cue, or the end of the drop."""
        begun = [cue.name for cue in self.cues if cue.time <= time < self.result.air_time]
        return begun[-1:] == [Start.GLIDE]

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
    glide_at: float | None = None,
    let_go_at: float | None = None,
    rescue_at: float | None = None,
    modifiers: str | Iterable[str] = (),
    variant: str | None = None,
) -> DropResult:
    """Drop the preset's character from a ledge `height` metres above the floor.

    `modifiers` and `variant` are names in the preset. An unknown one raises an InputError with the nearest.
    """
    values = {"height": height, "jump": jump, "surface": surface, "water_depth": water_depth, "health": health}
    ending = {"air_jump_at": air_jump_at, "glide_at": glide_at, "let_go_at": let_go_at, "rescue_at": rescue_at}
    return play_drop(as_played(preset, variant, modifiers), build(Drop, values | ending)).result


def play_drop(preset: Preset, drop: Drop) -> Playback:
    character = Character(preset)
    state = character.health_state(drop.health)
    start_health = state.health
    descent = character.descend(drop)
    arcs, landing = tuple(leg.path for leg in descent.legs), descent.landing
    ends = accumulate(arc.duration for arc in arcs)
    state.wait(descent.air_time)
    regained = state.health - start_health
    hit = state.land(landing, drop.water_depth)
    result = DropResult(
        fall_height=landing.fall_height,
        landing_speed=landing.landing_speed,
        air_time=descent.air_time,
        damage=hit.amount,
        health=state.health,
        outcome=outcome_of(hit.amount, state.alive),
        reason=explain(character, drop, descent, hit, state, regained),
        damage_type=hit.damage_type,
        stunned=state.stunned,
        limping=state.limping,
    )
    return Playback(
        result,
        partial(height_along, arcs),
        peak=max(arc.peak for arc in arcs),
        start_health=start_health,
        full_health=character.health.max_health,
        cues=tuple(Cue(time, leg.start.value) for time, leg in zip(ends, descent.legs[1:], strict=False)),
        rescued=drop.rescue_at is not None,
        drowned=hit.lethal and not landing.lethal,
        stun_seconds=character.health.stun_seconds,
    )
