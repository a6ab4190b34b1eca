"""A classic game as a Judge: metres in, metres out."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from falldamage.errors import InputError
from falldamage.games.game import DRY, Cushion, Game
from falldamage.games.game_falls import GRAINS_PER_UNIT, GameFall, fall, stairs
from falldamage.games.trajectories import HIGHEST_FALL, reach_for
from falldamage.model.damage_types import IMPACT
from falldamage.model.drops import Drop, Surface
from falldamage.model.fields import spec_of
from falldamage.model.units import METRES, Units, short
from falldamage.rule.curve import Curve
from falldamage.rule.landing import TOLERANCE
from falldamage.simulation.drop import Cue, DropResult, Playback
from falldamage.simulation.health import outcome_of
from falldamage.simulation.judge import Costs
from falldamage.simulation.legs import check_reached
from falldamage.simulation.reasons import explain_rescue


@dataclass(frozen=True)
class GameJudge:
    """`units_per_metre` is None for the game's custom. `units` only words the reasons."""

    game: Game
    units_per_metre: float | None = None
    units: Units = METRES

    def __post_init__(self) -> None:
        METRES.check(spec_of(Units, "per_metre"), self.scale)

    @property
    def scale(self) -> float:
        """The map units in one metre."""
        return self.game.units_per_metre if self.units_per_metre is None else self.units_per_metre

    @property
    def name(self) -> str:
        return self.game.title

    @property
    def full_health(self) -> float:
        return float(self.game.full_health)

    def _map_units(self, metres: ArrayLike) -> NDArray[np.float64]:
        """Rounded up to the grain, except for what the conversion from metres may have added."""
        grains = np.atleast_1d(np.asarray(metres, dtype=np.float64)) * (self.scale * GRAINS_PER_UNIT)
        grains -= min(TOLERANCE * self.scale * GRAINS_PER_UNIT, 0.5)
        np.ceil(grains, out=grains)
        grains /= GRAINS_PER_UNIT
        return grains

    def _water_level(self, depth: ArrayLike) -> NDArray[np.intp]:
        return np.searchsorted([level.depth for level in self.game.water[1:]], self._map_units(depth))

    def costs(self, heights: ArrayLike, surface: Surface = Surface.GROUND, water_depth: ArrayLike = 1.0) -> Costs:
        """A fall beyond the highest that is simulated costs what that one does."""
        game, falls = self.game, self._map_units(heights)
        np.fmax(falls, 0, out=falls)  # also turns NaN, which stands for no fall, into 0
        top = reach_for(falls.max(initial=0))
        if surface == Surface.WATER:
            levels = np.broadcast_to(self._water_level(water_depth), falls.shape)
            damage = np.zeros_like(falls)
            for level, cushion in enumerate(game.water):
                if cushion.force and (here := levels == level).any():
                    damage[here] = stairs(game, top, cushion.force).at(falls[here])
        else:
            damage = stairs(game, top, (DRY if surface == Surface.GROUND else game.soft_floor).force).at(falls)
        return Costs(damage, damage >= game.full_health)

    def with_modifiers(self, names: Iterable[str]) -> Self:
        """A classic game has none."""
        return self

    def curve(self) -> Curve:
        return _curve(self.game, self.scale)

    def play(self, drop: Drop) -> Playback:
        game, scale = self.game, self.scale
        if drop.air_jump_at is not None:
            raise InputError(f"There is no air jump in {game.title}.")
        if drop.glide_at is not None:
            raise InputError(f"There is no glide in {game.title}.")
        height = max(0.0, self._map_units(drop.height).item())
        if height > HIGHEST_FALL:
            raise InputError(
                f"{game.title} is simulated up to {HIGHEST_FALL} map units, which is "
                f"{self.units.length(HIGHEST_FALL / scale)} at this scale: lower the ledge."
            )
        game.check_health(game.full_health if drop.health is None else drop.health)
        health = math.ceil(drop.health or game.full_health)  # the games count whole points
        cushion = self._cushion(drop)
        fell = fall(game, height, health, jump=drop.jump, cushion=cushion)
        flight, tick = fell.flight, game.motion.tick
        times = np.arange(flight.ticks + 1, dtype=np.float64) * tick
        # Measured from the ledge, so that rounding to the grain does not lift the body off it.
        path = np.maximum(drop.height + (flight.gaps - height) / scale, 0)
        path[-1] = 0
        peak, rescued = float(path.max()), drop.rescue_at is not None
        cues = [Cue(ticks * tick, name) for ticks, name in fell.cues]
        if drop.rescue_at is None:
            damage, speed = fell.hit.damage, flight.landing_speed * game.motion.rate / scale
            reason = self._explain(drop, fell, cushion, peak)
        else:
            times, path = self._cut_short(times, path, drop.rescue_at)
            cues = [cue for cue in cues if cue.time < times[-1]]
            damage, speed = 0, 0.0
            reason = explain_rescue(self.units, drop.rescue_at)
            reason += " The scream has already begun." if cues else ""
        result = DropResult(
            fall_height=peak - float(path[-1]),
            landing_speed=speed,
            air_time=float(times[-1]),
            damage=float(damage),
            health=float(max(0, health - damage)),
            outcome=outcome_of(damage, alive=damage < health),
            reason=reason,
            damage_type=IMPACT,
            stunned=False,
            limping=False,
        )
        full = max(self.full_health, health)
        return Playback(result, partial(_between, times, path), peak, float(health), full, tuple(cues), rescued)

    def _cushion(self, drop: Drop) -> Cushion:
        if drop.surface is Surface.WATER:
            return self.game.water[self._water_level(drop.water_depth).item()]
        return DRY if drop.surface is Surface.GROUND else self.game.soft_floor

    def _cut_short(
        self, times: NDArray[np.float64], path: NDArray[np.float64], height: float
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The flight until it comes down to `height`."""
        top = int(path.argmax())
        check_reached(self.units, "rescue", height, path[top])
        end = top + int(np.argmax(path[top:] <= height))
        if end == top:
            return times[: top + 1], path[: top + 1]
        share_of_tick = (path[end - 1] - height) / (path[end - 1] - path[end])
        time = times[end - 1] + share_of_tick * (times[end] - times[end - 1])
        return np.append(times[:end], time), np.append(path[:end], height)

    def _explain(self, drop: Drop, fell: GameFall, cushion: Cushion, peak: float) -> str:
        flight, motion = fell.flight, self.game.motion
        sentence = (
            f"{'With the jump, the' if drop.jump else 'The'} {self.units.length(peak)} fall is "
            f"{short(flight.peak, 1)} map units. It lands after {flight.ticks} tick{'s' * (flight.ticks != 1)} at "
            f"{short(flight.landing_speed, 1)} units a {'tick' if motion.per_tick else 'second'}"
        )
        return f"{sentence}{': ' if fell.hit.why else ''}{fell.hit.why}. {cushion.why}".rstrip()


def _between(times: NDArray[np.float64], path: NDArray[np.float64], time: float) -> float:
    return float(np.interp(time, times, path))


@lru_cache(maxsize=256)
def _curve(game: Game, scale: float) -> Curve:
    found = stairs(game, game.table_top, capped=True)
    heights = np.repeat(found.edges / scale, 2).tolist()
    return Curve((0.0, *heights), tuple(np.repeat(found.damage / game.full_health, 2)[:-1].tolist()))
