"""Dashes. Each goes its whole distance unless a wall stops it, and then the body falls from rest."""

from collections.abc import Iterator

import numpy as np

from falldamage.levels.arrays import Mask, pick
from falldamage.levels.level import Floats
from falldamage.levels.moves.abilities.ability import Ability
from falldamage.levels.moves.fixtures import Fixtures
from falldamage.levels.moves.flights import Flights
from falldamage.levels.moves.stretches import NO_HEIGHT, Swept
from falldamage.simulation.player import Use


class Dashing(Ability):
    use = Use.DASH

    @property
    def is_at_hand(self) -> bool:
        return bool(self.player.dashes)

    @property
    def _least_across(self) -> float:
        """Metres, for a dash straight up. With none at all, it would be steered on the way like a jump. In 3D it takes
        a whole column to get from beside a wall on to its top.
        """
        grid = self.terrain.grid
        return 1e-6 if grid.is_side_view else grid.cell

    def follow(self, flights: Flights, swept: Swept, fixtures: Fixtures) -> Iterator[Flights]:
        player, dash, moments = self.player, self.player.dash, swept.moments
        assert dash
        # A dash may overshoot its floor, so the body also steers back from where it ends.
        has_ended = (flights.stretch.burst > self._least_across)[moments.stretch] & (moments.feet >= moments.peak)
        back = flights.carried_on(pick(moments, has_ended), player)
        yield back.turned(-back.stretch.heading).flying(range=dash.distance)

        flights = flights.carried_on(pick(moments, self._has_one_left(flights)[moments.stretch]), player)
        flights = flights.beginning(self.use).spending(dashes=flights.departure.spent.dashes + 1)
        speed = flights.stretch.speed if dash.exit_speed is None else dash.exit_speed
        for across, up in player.dashes:
            dashes = (flights.rising(up) if up else flights).flying(speed=speed, burst=across or self._least_across)
            if not across:
                yield dashes
                continue
            # It cannot turn half way, or wait in front of a ledge as a jump does.
            dashes = pick(dashes, (dashes.stretch.turn_after == 0) & dashes.stretch.heading.any(axis=1))
            yield from self.either_way(dashes.flying(clears=NO_HEIGHT, range=np.maximum(dashes.stretch.range, across)))

    def least_fall(self, flights: Flights) -> Floats:
        straight_up = self.player.dashes[-1][1]
        return np.where(self._has_one_left(flights) & (straight_up > 0), straight_up, np.inf)

    def _has_one_left(self, flights: Flights) -> Mask:
        assert self.player.dash
        return flights.departure.spent.dashes < self.player.dash.count
