"""A glide. It begins at the peak of any stretch, since a player who steers can still sink faster on the way."""

from collections.abc import Iterator

from falldamage.levels.arrays import pick
from falldamage.levels.moves.abilities.ability import Ability
from falldamage.levels.moves.fixtures import Fixtures
from falldamage.levels.moves.flights import Flights
from falldamage.levels.moves.stretches import Swept
from falldamage.simulation.player import Use


class Gliding(Ability):
    use = Use.GLIDE

    def follow(self, flights: Flights, swept: Swept, fixtures: Fixtures) -> Iterator[Flights]:
        player, glide, moments = self.player, self.player.glide, swept.moments
        assert glide
        at_peak = (moments.feet >= moments.peak) & ~flights.do(self.use)[moments.stretch]
        flights = flights.carried_on(pick(moments, at_peak), player).beginning(self.use)
        speed = flights.stretch.speed if glide.speed is None else glide.speed
        yield from self.either_way(flights.flying(speed=speed, terminal_speed=player.gliding.terminal_speed))

    def least_fall(self, flights: Flights) -> float:
        """The fall starts where the glide ends."""
        return 0.0
