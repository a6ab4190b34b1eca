"""Air jumps. Each is a stretch of its own, so a ceiling that cuts one short leaves the next whole."""

from collections.abc import Iterator

import numpy as np

from falldamage.levels.arrays import Mask, pick
from falldamage.levels.level import Floats
from falldamage.levels.moves.abilities.ability import Ability
from falldamage.levels.moves.fixtures import Fixtures
from falldamage.levels.moves.flights import Flights
from falldamage.levels.moves.stretches import Swept
from falldamage.simulation.player import Use


class AirJump(Ability):
    use = Use.AIR_JUMP

    def follow(self, flights: Flights, swept: Swept, fixtures: Fixtures) -> Iterator[Flights]:
        player, moments = self.player, swept.moments
        flights = flights.carried_on(pick(moments, self._has_one_left(flights)[moments.stretch]), player)
        flights = flights.beginning(self.use).spending(air_jumps=flights.departure.spent.air_jumps + 1)
        rises = [flights.departure.jump_height]
        if player.lowest_jump < player.flight.jump_height:
            rises.append(np.full(flights.size, player.lowest_jump))
        for rise in rises:
            yield from self.either_way(flights.rising(rise) if player.air_jump_ends_fall else flights.flying(rise=rise))

    def least_fall(self, flights: Flights) -> Floats:
        helps = self._has_one_left(flights) & self.player.air_jump_ends_fall
        return np.where(helps, self.player.lowest_jump, np.inf)

    def _has_one_left(self, flights: Flights) -> Mask:
        departure = flights.departure
        return (departure.spent.air_jumps < self.player.flight.air_jumps) & (departure.jump_height > 0)
