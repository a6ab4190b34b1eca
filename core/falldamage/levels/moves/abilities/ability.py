"""What an ability may offer. It overrides only what it needs."""

from collections.abc import Iterable, Iterator
from typing import ClassVar

import numpy as np

from falldamage.levels.arrays import pick
from falldamage.levels.level import Floats
from falldamage.levels.moves.fixtures import Catchers, Fixtures
from falldamage.levels.moves.flights import Flights
from falldamage.levels.moves.stretches import Swept
from falldamage.levels.placing import PlacedMarkers
from falldamage.levels.terrain.terrain import Terrain
from falldamage.simulation.player import Player, Use


class Ability:
    is_plain: ClassVar[bool] = False
    """Every player has it. Plain flights are tried from every edge, and the others only where they could add a way."""
    use: ClassVar[Use] = Use.NOTHING
    """What a player must have for it, and what a move that takes it says."""

    def __init__(self, terrain: Terrain, markers: PlacedMarkers, player: Player) -> None:
        self.terrain, self.markers, self.player = terrain, markers, player

    @property
    def is_at_hand(self) -> bool:
        return self.use in self.player.has

    def catchers(self) -> Iterable[Catchers]:
        """Nodes of its own, which catch a body that comes by."""
        return ()

    def takeoffs(self, fixtures: Fixtures) -> Iterable[Flights]:
        """Flights that begin at those nodes."""
        return ()

    def vary(self, flights: Flights) -> Iterable[Flights]:
        """Other ways to begin these flights. They include those that the abilities before this one have offered."""
        return ()

    def follow(self, flights: Flights, swept: Swept, fixtures: Fixtures) -> Iterable[Flights]:
        """Further stretches of these flights: from their moments, or from the walls and ledges that they met."""
        return ()

    def least_fall(self, flights: Flights) -> Floats | float:
        """The metres that are left of each flight's fall, if this move is made just above the landing."""
        return np.inf

    def either_way(self, flights: Flights) -> Iterator[Flights]:
        """In a side view a move in mid-air may also turn back. In 3D there are too many ways to try."""
        yield flights
        if self.terrain.grid.is_side_view:
            flights = pick(flights, (flights.stretch.turn_after == 0) & flights.stretch.heading.any(axis=1))
            yield flights.turned(-flights.stretch.heading)
