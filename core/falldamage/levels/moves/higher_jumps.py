"""What a higher jump would open up. Each height that is named here has been swept."""

from collections.abc import Callable

import numpy as np

from falldamage.levels.arrays import Ints, Mask, pick, stacked
from falldamage.levels.graph import Climbs, Legs, Moves
from falldamage.levels.level import Floats
from falldamage.levels.moves.effort import Effort
from falldamage.levels.moves.flying import CombiningFlyer, Flyer
from falldamage.levels.moves.layout import Layout
from falldamage.levels.moves.takeoffs import back_along
from falldamage.levels.placing import in_space
from falldamage.levels.progress import Progress, quietly, stage
from falldamage.simulation.player import Player, Use

_HIGHEST_FOR_A_GOAL = 6.0
_HIGHEST_OUT_OF_A_TRAP = 64.0  # metres
_HALVINGS = 16
_MARGINS = np.array([1, 1.04, 1.2])
"""The least jump that open air would take is tried first, and then these times as high."""
_STEP = 0.05
"""Metres to which the least Jump Height for a goal is found."""
_USUAL_TRIES, _MOST_TRIES = 8, 24
"""Each try explores the whole level, so after the most a height that is known to be enough has to do."""


def climbs_back(layout: Layout, player: Player, moves: Moves, jump_height: float | None) -> Climbs:
    """The jumps that lead back along these moves of the graph: those of one height, or else the least for each."""
    highest = (jump_height or _HIGHEST_OUT_OF_A_TRAP) * (1 + player.flight.air_jumps)
    moves = pick(moves, moves.start[:, -1] - moves.end[:, -1] <= highest + 0.001)
    moves = moves._replace(start=in_space(moves.start), turn=in_space(moves.turn), end=in_space(moves.end))
    takeoffs, rows = back_along(layout, player, moves)
    rise, distance = (moves.start - moves.end)[rows, 2], np.hypot(*(moves.turn - moves.end)[rows].T[:2])
    least = np.maximum(_least_in_open_air(player, rise, distance), player.flight.jump_height)[:, None]
    if jump_height is None:
        heights = np.ceil(least * _MARGINS * 100 - 0.01) / 100
    else:
        heights = np.where(least <= jump_height + 0.001, jump_height, np.inf)
    row, nth = np.nonzero(heights < _HIGHEST_OUT_OF_A_TRAP)
    takeoffs = pick(takeoffs, row).departing(jump_height=heights[row, nth])
    flyer = Flyer(layout, player, quietly)
    flown = [flyer.arrivals(flyer.varied(takeoffs))]
    if player.flight.air_jumps:
        # No flight may give way to another, so each is aimed at a group of its own.
        own = np.arange(len(layout.region) + takeoffs.size + 1)
        takeoffs = takeoffs.departing(aim=own[len(layout.region) : -1])
        combining = CombiningFlyer(layout, player.only(Use.AIR_JUMP), quietly, Legs.none(), Effort(10 * takeoffs.size))
        flown += combining.all_arrivals(takeoffs, own)
    found = []
    for flights, arrivals in flown:
        ends = layout.landings.ends(flights, arrivals)
        flight = arrivals.flight[ends.arrival]
        found.append(Climbs(flights.departure.source[flight], ends.target, flights.departure.jump_height[flight]))
    return stacked(found)


def _least_in_open_air(player: Player, rise: Floats, distance: Floats) -> Floats:
    low, high = np.zeros(len(rise)), np.full(len(rise), 2 * _HIGHEST_OUT_OF_A_TRAP)
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        enough = player.only(Use.AIR_JUMP).range(rise, np, middle) >= distance
        low, high = np.where(enough, low, middle), np.where(enough, middle, high)
    return low


class JumpTrials:
    """The whole level, explored with higher jumps. What each reaches is kept, so that questions share their tries."""

    def __init__(self, own: float, has_hazards: bool, reach: Callable[[float, Progress], Mask], progress: Progress):
        """`own` is the player's Jump Height, and `reach` gives the nodes that another leads to."""
        self._own_step, self._reach, self._progress = int(own / _STEP + 1e-6), reach, progress
        self._reached: dict[int, Mask] = {}
        # The highest jump may carry the player into spikes that a lower one stays under.
        tops = (round(_HIGHEST_FOR_A_GOAL / _STEP / share) for share in ((1, 2, 3) if has_hazards else (1,)))
        self._tops = [step for step in tops if step > self._own_step]

    def most(self, nodes: Ints) -> int:
        """How many of those nodes the highest jump leads to."""
        return int(self._try(self._tops[0])[nodes].sum()) if self._tops else 0

    def least(self, is_enough: Callable[[Mask], object]) -> tuple[float, Mask] | None:
        """The height, and the nodes that it leads to."""
        too_low, enough = self._own_step, next((step for step in self._tops if is_enough(self._try(step))), 0)
        while enough - too_low > 1:
            middle = (too_low + enough) // 2
            if middle not in self._reached and len(self._reached) >= _MOST_TRIES:
                break
            too_low, enough = (too_low, middle) if is_enough(self._try(middle)) else (middle, enough)
        return (round(enough * _STEP, 2), self._try(enough)) if enough else None

    def _try(self, step: int) -> Mask:
        if step not in self._reached:
            start, end = (min((len(self._reached) + more) / _USUAL_TRIES, 1) for more in (0, 1))
            self._reached[step] = self._reach(step * _STEP, stage(self._progress, start, end))
        return self._reached[step]
