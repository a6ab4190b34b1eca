"""A sprint: the body takes off faster, and keeps that pace through the air."""

from collections.abc import Iterator

from falldamage.levels.arrays import pick
from falldamage.levels.graph import MoveKind
from falldamage.levels.moves.abilities.ability import Ability
from falldamage.levels.moves.flights import Flights
from falldamage.simulation.player import Use


class Sprinting(Ability):
    use = Use.SPRINT

    def vary(self, flights: Flights) -> Iterator[Flights]:
        speed, stretch = self.player.top_speed, flights.stretch
        running = pick(flights, flights.are(MoveKind.DROP) & (stretch.speed < speed) & stretch.heading.any(axis=1))
        yield running.using(self.use).departing(pace=speed).flying(speed=speed)
