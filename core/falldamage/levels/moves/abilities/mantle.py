"""A mantle: the body pulls itself up on to a floor within reach, and stands there."""

from collections.abc import Iterator

from falldamage.levels.arrays import pick
from falldamage.levels.moves.abilities.ability import Ability
from falldamage.levels.moves.fixtures import Fixtures
from falldamage.levels.moves.flights import Flights
from falldamage.levels.moves.stretches import SLACK_TICKS, Swept
from falldamage.levels.moves.walls import Tops, pulled_up
from falldamage.levels.terrain.heightfield import TICKS_PER_METRE
from falldamage.simulation.player import Use


class Mantling(Ability):
    use = Use.MANTLE

    def vary(self, flights: Flights) -> Iterator[Flights]:
        yield flights.standing()

    def follow(self, flights: Flights, swept: Swept, fixtures: Fixtures) -> Iterator[Flights]:
        terrain, mantle, ledges = self.terrain, self.player.mantle, swept.ledges
        assert mantle
        may_pull_up = ~flights.do(self.use)
        if not mantle.in_air:
            may_pull_up &= flights.are_standing
        ledges = pick(ledges, may_pull_up[ledges.at.stretch])
        tops = Tops.of(terrain, ledges, terrain.solid.around(ledges.ahead, ledges.at.feet)[1])
        in_reach = tops.is_floor & (tops.height <= ledges.at.feet + mantle.reach * TICKS_PER_METRE + SLACK_TICKS)
        ledges, tops = pick(ledges, in_reach), pick(tops, in_reach)
        flights = flights.carried_on(ledges.at, self.player).beginning(self.use)
        yield pulled_up(terrain, flights, ledges.heading, tops, mantle.reach).flying(clears=tops.height)
