"""The moves that take more than a run and a jump. They are found outward from some nodes, after the plain ones.

Flights straight out from edges and walls come first, and join most floors into a few groups. Flights are then aimed
only from one group at another, which leaves few.
"""

from collections.abc import Callable

import numpy as np

from falldamage.levels.arrays import Ints, Mask, nth_with_key, pick, stacked
from falldamage.levels.graph import NO_LEG, Legs, Moves
from falldamage.levels.moves.aiming import Aim
from falldamage.levels.moves.connections import Connections
from falldamage.levels.moves.effort import Effort
from falldamage.levels.moves.flights import Flights
from falldamage.levels.moves.flying import CombiningFlyer
from falldamage.levels.moves.layout import Layout
from falldamage.levels.moves.scouting import run_ups
from falldamage.levels.moves.takeoffs import (
    Takeoffs,
    back_up,
    before_steep_faces,
    before_walls,
    once_clear,
    under_fixtures,
    under_overhangs,
)
from falldamage.levels.progress import Progress
from falldamage.simulation.player import Player, Use

_AT_WALLS = Use.MANTLE | Use.WALL_JUMP | Use.WALL_CLIMB


class Combinations:
    def __init__(
        self,
        layout: Layout,
        player: Player,
        found: Connections,
        takeoffs: Takeoffs,
        drops: Moves,
        progress: Progress,
        effort: Effort,
        legs: Legs,
    ) -> None:
        """It adds to what is `found`, and to those `legs`. `drops` are those that a flight might lead back up."""
        self._layout, self._player, self._found, self._takeoffs, self._drops = layout, player, found, takeoffs, drops
        self._flyer, self._effort = CombiningFlyer(layout, player, progress, legs, effort), effort
        self._has_left_out = False
        outward = [
            takeoffs.outward,
            once_clear(takeoffs.outward, layout.terrain),
            takeoffs.thrown,
            before_steep_faces(layout, player),
            under_fixtures(layout, player),
        ]
        if player.has & _AT_WALLS:
            outward += [before_walls(layout, player), under_overhangs(layout, player, takeoffs.outward)]
        self._outward = stacked(outward)
        self._aim = None if layout.terrain.grid.is_side_view else Aim(layout, takeoffs.edges, player)
        self._unflown, self._unaimed = np.ones((2, len(layout.region)), dtype=np.bool_)
        self._run_ups: list[Flights] | None = None

    @property
    def was_thinned(self) -> bool:
        return self._flyer.was_thinned or self._has_left_out

    def legs(self) -> Legs:
        return stacked(self._flyer.legs)

    def spread_from(self, spawns: Ints, ends: Mask, is_over: Callable[[], bool]) -> bool:
        """Fly from what they lead to, until that reaches nothing new. Returns whether there was anything to fly.

        Nothing is flown from the `ends`. `is_over` is asked before each sweep.
        """
        flyer, found, has_flown = self._flyer, self._found, False
        flights = pick(self._outward, np.empty(0, dtype=np.intp))
        self._unflown[ends] = self._unaimed[ends] = False
        # A floor that drops into play is likely to be reached, and waiting until it is would be slow.
        likely = found.reached_from(np.flatnonzero(found.reached_from(spawns) & ~ends), backward=True)
        while not is_over():
            sources, group = found.reached_from(spawns) | likely, found.groups()
            if (is_new := sources & self._unflown).any():
                self._unflown[is_new] = False
                takeoffs = pick(self._outward, is_new[self._outward.departure.source])
                flights = stacked([flights, flyer.begun(takeoffs, group)])
            has_died_down = flights.size < self._effort.takeoffs if has_flown else not flights.size
            if has_died_down and (is_new := sources & self._unaimed).any():
                self._unaimed[is_new] = False
                flights = stacked([flights, flyer.begun(self._aimed(is_new, likely, group), group)])
            if not flights.size:
                break
            flown, arrivals, flights = flyer.fly_on(flights, group)
            # What a plain flight does is known already.
            departure, stretch = flown
            is_plain = (departure.before == NO_LEG) & (departure.uses == 0) & (departure.aim < 0)
            is_plain &= (stretch.rise == 0) | (stretch.rise >= departure.jump_height)
            found.add(flyer.land(flown, pick(arrivals, ~is_plain[arrivals.flight])))
            has_flown = True
        return has_flown

    def _aimed(self, sources: Mask, likely: Mask, group: Ints) -> Flights:
        """Take-offs from the `sources`, each meant for a floor in another group. Of too many, those for
        `likely` floors come first, and then the shortest.
        """
        layout, player, takeoffs, drops = self._layout, self._player, self._takeoffs, self._drops
        if self._run_ups is None:
            scouts = pick(takeoffs.outward, likely[takeoffs.outward.departure.source])
            self._run_ups = run_ups(layout, self._flyer, player, scouts, stacked(self._found.moves))
        drops = pick(drops, sources[drops.target] & (group[drops.source] != group[drops.target]))
        aimed = [back_up(layout, player, drops), *self._run_ups]
        if self._aim:
            some = pick(takeoffs.aimable, sources[takeoffs.aimable.departure.source])
            aimed.append(self._aim.from_takeoffs(some, group, self._effort.aims))
        flights = stacked(aimed)
        source, aim = flights.departure.source, flights.departure.aim
        rows = np.flatnonzero(sources[source] & (group[source] != group[aim]))
        rows = rows[np.lexsort((flights.stretch.range[rows], ~likely[aim[rows]]))]
        # Every two groups get their first try before any get a second.
        pair = group[source[rows]].astype(np.int64) << 32 | group[aim[rows]]
        self._has_left_out |= len(rows) > self._effort.takeoffs
        return pick(flights, rows[np.argsort(nth_with_key(pair), kind="stable")[: self._effort.takeoffs]])
