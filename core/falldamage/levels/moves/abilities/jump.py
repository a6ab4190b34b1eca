"""The jump: from a floor, a ladder, a platform or water, and always to the whole Jump Height."""

from collections.abc import Iterator

import numpy as np

from falldamage.levels.arrays import pick
from falldamage.levels.graph import MoveKind
from falldamage.levels.moves.abilities.ability import Ability
from falldamage.levels.moves.flights import Flights


class GroundJump(Ability):
    def vary(self, flights: Flights) -> Iterator[Flights]:
        flights = pick(flights, flights.are(MoveKind.DROP, MoveKind.SWIM) & (flights.departure.jump_height > 0))
        kind = np.where(flights.are(MoveKind.DROP), np.uint8(MoveKind.JUMP.code), flights.departure.kind)
        yield flights.departing(kind=kind, jumps=flights.departure.jumps + 1).flying(rise=flights.departure.jump_height)
