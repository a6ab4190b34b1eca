"""Falls by a game's rule, in the game's own units: one in full, or the cost of them all."""

import math
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from falldamage.errors import InputError
from falldamage.games.game import DRY, Cushion, Game
from falldamage.games.rules import Harm, Impact
from falldamage.games.trajectories import HIGHEST_FALL, Trajectory, landing_speeds, tick_reaches, trajectory

GRAINS_PER_UNIT = 8
"""Heights are judged in eighths of a map unit, the finest position that every one of these games can hold."""
_LONGEST_LIST = 10_000
_FIRST_CUTS = 32


class GameFall(NamedTuple):
    """`cues` are names, each with the number of ticks that have passed when it begins."""

    flight: Trajectory
    hit: Harm
    dead: bool
    cues: list[tuple[int, str]]


def fall(
    game: Game,
    height: float,
    health: int | None = None,
    *,
    invulnerable: bool = False,
    jump: bool = False,
    cushion: Cushion = DRY,
) -> GameFall:
    if not 0 <= height <= HIGHEST_FALL:
        raise InputError(f"{game.title} is simulated from 0 to {HIGHEST_FALL} map units, not from {height:.12g}.")
    if jump and game.motion.jump is None:
        raise InputError(f"There is no jump in {game.title}: step off the ledge instead.")
    if invulnerable and not game.has_invulnerability:
        raise InputError(f"There is no invulnerability to falls in {game.title}.")
    health = game.full_health if health is None else health
    game.check_health(health)
    flight = trajectory(game.motion, height, -(game.motion.jump or 0) if jump else 0)
    peak = flight.peak
    impact = Impact(flight.landing_speed, peak, health, invulnerable, cushion.force)
    hit = game.hit(impact)
    cues = []
    if game.screams:
        airborne = enumerate(zip(flight.speeds[:-1], flight.gaps, strict=False))
        start = next((tick for tick, (speed, gap) in airborne if game.screams(speed, peak - gap)), None)
        if start is not None:
            cues.append((start, "scream"))
    if cushion.force:
        tests = game.water_cues if game.water_cues and cushion in game.water else game.cues
        cues += [(flight.ticks, name) for name, sounds in tests.items() if sounds(impact, hit.damage)]
    return GameFall(flight, hit, hit.damage >= health, cues)


@dataclass(frozen=True, eq=False)
class Stairs:
    """Damage against height. `damage[n]` holds up to and including `edges[n]`, and the last one beyond them all."""

    edges: NDArray[np.float64]
    damage: NDArray[np.float64]

    def at(self, heights: NDArray[np.float64]) -> NDArray[np.float64]:
        """`heights` are whole numbers of grains, in map units."""
        if len(self.edges) and self.edges[-1] > _LONGEST_LIST:
            return self.damage[np.searchsorted(self.edges, heights)]
        grains = np.clip(heights * GRAINS_PER_UNIT, 0, len(self._by_grain) - 1)
        return self._by_grain[grains.astype(np.intp)]

    @cached_property
    def _by_grain(self) -> NDArray[np.float64]:
        """Indexing this is several times quicker than searching the edges."""
        return self.damage[
            np.searchsorted(self.edges, np.arange(self.edges.max(initial=0) * GRAINS_PER_UNIT + 2) / GRAINS_PER_UNIT)
        ]


@lru_cache(maxsize=256)
def stairs(game: Game, top: int, force: float = 1, capped: bool = False) -> Stairs:
    """The cost of every fall from rest up to `top`, at full health; if `capped`, only as far as full health.

    A longer fall never costs less, so only the gaps between two heights of unequal cost are cut and simulated:
    first where a tick ends, which is where most costs change, and then by halves.
    """
    full = game.full_health
    most = full if capped else float("inf")
    cost: dict[int, float] = {}
    wanted = [top * GRAINS_PER_UNIT * part // _FIRST_CUTS for part in range(_FIRST_CUTS + 1)]
    gaps = list(pairwise(wanted))
    reaches = tick_reaches(game.motion, top) * GRAINS_PER_UNIT
    likely = sorted({grains for at in reaches.tolist() for grains in range(math.ceil(at) - 1, math.floor(at) + 2)})
    edges = []
    while wanted:
        speeds = landing_speeds(game.motion, np.array(wanted) / GRAINS_PER_UNIT)
        for grains, speed in zip(wanted, speeds, strict=True):
            cost[grains] = min(game.hit(Impact(speed, grains / GRAINS_PER_UNIT, full, False, force)).damage, most)
        gaps = [(low, high) for low, high in gaps if cost[low] != cost[high]]
        edges += [low for low, high in gaps if high - low == 1]
        gaps = [(low, high) for low, high in gaps if high - low > 1]
        cuts = [
            likely[bisect_right(likely, low) : bisect_left(likely, high)] or [(low + high) // 2] for low, high in gaps
        ]
        wanted = list(chain(*cuts))
        gaps = [part for (low, high), at in zip(gaps, cuts, strict=True) for part in pairwise([low, *at, high])]
    edges.sort()
    return Stairs(
        np.array(edges) / GRAINS_PER_UNIT,
        np.array([cost[at] for at in (*edges, top * GRAINS_PER_UNIT)], dtype=np.float64),
    )
