"""Keeps combined moves from multiplying: of the bodies that are at about one place, only the best fly on.

A body is no better than another if it is no higher, no further on, and has no more moves left. That only holds if they
began on floors between which the player passes freely, which is called a group. Dropping a body may lose a way, but it
never makes one up.

Places are cubes. Where a group has too many bodies, its cubes are made larger, so the work has a bound in any level.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from falldamage.levels.arrays import Ints, Mask, all_in_sorted, changes, pick, stacked
from falldamage.levels.graph import NO_LEG, MoveKind
from falldamage.levels.level import Floats
from falldamage.levels.moves.flights import Flights
from falldamage.levels.moves.stretches import Reached
from falldamage.levels.terrain.heightfield import TICKS_PER_METRE
from falldamage.simulation.player import Player

_FINEST = 0.5
"""Metres along the side of a cube."""
_MOST_DOUBLINGS = 6
_MOST_IN_A_CUBE = 4
_ALIKE = 0.04
"""Two bodies whose drawbacks differ by less than this share of a cube's side are equally good."""
_ONWARD = 0.8
"""A metre further on is worth about this many metres of height."""
_MIXER = 1_000_003
_USES = np.array([uses.bit_count() for uses in range(256)])


class Rivals(NamedTuple):
    source: Ints
    aim: Ints
    passing: Ints
    point: Floats
    heading: Floats
    drawbacks: NDArray[np.float32]
    """A row for each body, all in metres of height that it is worth to be without them."""
    doublings: Ints
    """How often the side of its cube has been doubled."""

    @classmethod
    def at(cls, flights: Flights, places: Reached, player: Player) -> Self:
        (departure, stretch), rows = flights, places.stretch
        spent, height = departure.spent, places.feet / TICKS_PER_METRE
        may_jump_late = flights.are(MoveKind.DROP) & (departure.before == NO_LEG) & (player.coyote_time > 0)
        of_flights = [
            spent.air_jumps * max(player.flight.jump_height, 0.5),
            spent.dashes * 2,
            spent.wall_jumps,
            spent.climb,
            _USES[departure.uses] * 0.4,
            departure.pace * -0.2,
            (stretch.upright > 0) * 0.05,
            ~may_jump_late * max(player.flight.jump_height, 0.5),
        ]
        fallen = np.maximum(departure.falls_from[rows], places.peak) / TICKS_PER_METRE - height
        is_tight = departure.is_tight[rows] | places.is_tight
        # The second is made to count the way across too, once the cube is known.
        own = [-height, -height, is_tight * 0.15, fallen * (0 if player.glide else 0.05)]
        drawbacks = np.column_stack([*own, np.column_stack(of_flights)[rows]]).astype(np.float32)
        point, none = np.column_stack([places.place, height]), np.zeros(len(rows), dtype=np.int8)
        return cls(
            departure.source[rows], departure.aim[rows], places.passing, point, stretch.heading[rows], drawbacks, none
        )


class Thinning:
    """For one kind of place, such as in front of a wall. It remembers the bodies that it has let through."""

    def __init__(self, most: int) -> None:
        """It lets about that many through at a time."""
        self._most, self.was_coarse = most, False
        self._earlier: Rivals | None = None

    def keep(self, bodies: Rivals, group: Ints) -> Ints:
        """The rows that fly on. `group` has a number for each node, and a last one for NO_NODE."""
        if not len(bodies.source):
            return np.empty(0, dtype=np.intp)
        everyone = bodies if self._earlier is None else stacked([self._earlier, bodies])
        first = len(everyone.source) - len(bodies.source)
        # Bodies that are aimed at another group's floor give way only to each other.
        family = np.unique(group[everyone.source].astype(np.int64) << 32 | group[everyone.aim], return_inverse=True)[1]
        doublings = np.zeros(family.max() + 1, dtype=np.int8)
        np.maximum.at(doublings, family, everyone.doublings)
        earlier = np.flatnonzero(np.bincount(family[first:], minlength=len(doublings))[family[:first]])
        kept = np.arange(first, len(family))
        while True:
            kept = _best(everyone, family, doublings, earlier, kept)
            counts = np.bincount(family[kept], minlength=len(doublings)) * (doublings < _MOST_DOUBLINGS)
            if len(kept) <= self._most or counts.max() <= _MOST_IN_A_CUBE:
                break
            # The share that each may have is what the smaller families leave over.
            sizes = np.sort(counts)
            totals = np.cumsum(sizes) + sizes * np.arange(len(sizes))[::-1]
            share = max(sizes[totals <= self._most].max(initial=0), min(_MOST_IN_A_CUBE, counts.max() - 1))
            if not (counts > share).any():
                break
            doublings += counts > share
            self.was_coarse = True
        everyone = everyone._replace(doublings=doublings[family])
        self._earlier = pick(everyone, np.append(np.arange(first), kept))
        return kept - first


def _best(bodies: Rivals, family: Ints, doublings: Ints, earlier: Ints, rows: Ints) -> Ints:
    """Those `rows` that no other in their cube is as good as, be it one of them or an `earlier` one."""
    every = np.append(earlier, rows)
    times, heading = doublings[family[every]], bodies.heading[every]
    side = _FINEST * 2.0**times
    cube, within = np.divmod(bodies.point[every] / side[:, None], 1)
    directions = np.maximum(32 >> times, 8)
    direction = np.rint(np.arctan2(heading[:, 1], heading[:, 0]) / (2 * np.pi) * directions) % directions
    key = family[every]
    # A body that has passed other gates or keys is no rival.
    for part in (bodies.passing[every], *cube.T, np.where(heading.any(axis=1), direction, -1)):
        key = key * _MIXER + part.astype(np.int64)
    drawbacks = bodies.drawbacks[every]
    drawbacks[:, 1] -= ((within[:, :2] - 0.5) * heading).sum(axis=1) * side * _ONWARD

    def is_as_good(one: Ints, other: Ints) -> Mask:
        as_good: Mask = (drawbacks[one] - drawbacks[other]).max(axis=1) <= _ALIKE * side[other]
        return as_good

    old, new = np.argsort(key[: len(earlier)]), np.arange(len(earlier), len(every))
    new = new[np.lexsort((drawbacks[new].sum(axis=1), key[new]))]
    owner, nth = all_in_sorted(key[old], key[new])
    new, kept = np.delete(new, owner[is_as_good(old[nth], new[owner])]), []
    for _ in range(_MOST_IN_A_CUBE):
        is_first = changes(key[new])
        kept.append(new[is_first])
        new = new[~is_as_good(kept[-1][np.cumsum(is_first) - 1], new)]
    return every[np.concatenate(kept)]
