"""What an ability may offer. It overrides only what it needs."""

from collections.abc import Iterable

from falldamage.levels.moves.fixtures import Catchers, Fixtures
from falldamage.levels.moves.flights import Flights, Player
from falldamage.levels.moves.stretches import Swept
from falldamage.levels.placing import PlacedMarkers
from falldamage.levels.terrain.terrain import Terrain


class Ability:
    def __init__(self, terrain: Terrain, markers: PlacedMarkers, player: Player) -> None:
        self.terrain, self.markers, self.player = terrain, markers, player

    def catchers(self) -> Iterable[Catchers]:
        """Nodes of its own, which catch a body that comes by."""
        return ()

    def takeoffs(self, fixtures: Fixtures) -> Iterable[Flights]:
        """Flights that begin at those nodes."""
        return ()

    def vary(self, flights: Flights) -> Iterable[Flights]:
        """Other ways to begin these flights. They include those that the abilities before this one have offered."""
        return ()

    def follow(self, flights: Flights, swept: Swept) -> Iterable[Flights]:
        """Further stretches of these flights, from the walls that they met or from where they ended."""
        return ()
