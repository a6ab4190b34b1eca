"""The jump from a floor, a ladder, a platform or water: the whole one, one that is cut short, and one that is late."""

from collections.abc import Iterator

import numpy as np

from falldamage.levels.arrays import pick
from falldamage.levels.graph import NO_LEG, MoveKind
from falldamage.levels.moves.abilities.ability import Ability
from falldamage.levels.moves.fixtures import Fixtures
from falldamage.levels.moves.flights import Flights
from falldamage.levels.moves.stretches import Swept
from falldamage.levels.terrain.heightfield import TICKS_PER_METRE


def _jumping(flights: Flights) -> Flights:
    kind = np.where(flights.are(MoveKind.DROP), np.uint8(MoveKind.JUMP.code), flights.departure.kind)
    return flights.departing(kind=kind).rising(flights.departure.jump_height)


class GroundJump(Ability):
    is_plain = True

    def vary(self, flights: Flights) -> Iterator[Flights]:
        yield _jumping(pick(flights, flights.are(MoveKind.DROP, MoveKind.SWIM) & (flights.departure.jump_height > 0)))


class ShortJump(Ability):
    """It stays under spikes, and has less far to fall."""

    @property
    def is_at_hand(self) -> bool:
        return self.player.lowest_jump < self.player.flight.jump_height

    def vary(self, flights: Flights) -> Iterator[Flights]:
        jumps = pick(flights, flights.are(MoveKind.JUMP))
        for share in (0, 1 / 3, 2 / 3):
            yield jumps.flying(rise=self.player.lowest_jump * (1 - share) + jumps.stretch.rise * share)


class LateJump(Ability):
    """Within Coyote Time of running off an edge."""

    @property
    def is_at_hand(self) -> bool:
        return self.player.coyote_time > 0 and self.player.flight.jump_height > 0

    def follow(self, flights: Flights, swept: Swept, fixtures: Fixtures) -> Iterator[Flights]:
        moments, departure = swept.moments, flights.departure
        ran_off = flights.are(MoveKind.DROP) & (departure.before == NO_LEG) & (flights.stretch.rise == 0)
        latest = self.player.flight.below_peak(self.player.coyote_time) * TICKS_PER_METRE
        in_time = ran_off[moments.stretch] & (moments.peak - moments.feet <= latest + 1) & (moments.flown > 0)
        yield _jumping(flights.carried_on(pick(moments, in_time), self.player))
