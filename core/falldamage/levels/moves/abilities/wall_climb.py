"""Climbing a wall: straight up from where it is touched, and then over its top, or off it again."""

from collections.abc import Iterator

import numpy as np

from falldamage.levels.arrays import pick
from falldamage.levels.moves.abilities.ability import Ability
from falldamage.levels.moves.fixtures import Fixtures
from falldamage.levels.moves.flights import Flights
from falldamage.levels.moves.stretches import Swept
from falldamage.levels.moves.walls import Tops, Walls, pulled_up
from falldamage.levels.terrain.heightfield import TICKS_PER_METRE, TOUCH_TICKS
from falldamage.simulation.player import Use

_GRIP = 0.1
"""Metres. A falling body that climbs this much has ended its fall."""
_AT_A_TIME = 30.0
"""Metres. A taller wall takes several stretches, so that the body can also leave it part of the way up."""


class WallClimbing(Ability):
    use = Use.WALL_CLIMB

    def vary(self, flights: Flights) -> Iterator[Flights]:
        """A player who can jump gets hold of the wall higher up."""
        if not self.player.flight.jump_height:
            yield flights.standing()

    def follow(self, flights: Flights, swept: Swept, fixtures: Fixtures) -> Iterator[Flights]:
        terrain, player, climb = self.terrain, self.player, self.player.wall_climb
        assert climb
        walls = Walls.among(terrain, flights, swept.walls)
        left = (np.inf if climb.height is None else climb.height) - flights.departure.spent.climb

        # A climber who can get no higher lets go, and pushes off.
        climbers = pick(walls, flights.do(self.use)[walls.at.stretch])
        yield flights.carried_on(climbers.at, player).turned(climbers.facing(terrain))

        walls = pick(walls, left[walls.at.stretch] > TOUCH_TICKS / TICKS_PER_METRE)
        # A falling body catches hold just above the ground.
        feet = walls.falling_beside(flights, player.flight.jump_height)
        caught = flights.carried_on(feet.at, player).beginning(self.use).rising(_GRIP)
        yield caught.flying(heading=0 * feet.heading)

        # Any body with room over its head climbs.
        has_room = terrain.ceiling[terrain.solid.around(walls.at.column, walls.at.feet)[1]] - walls.at.feet
        walls = pick(walls, has_room > flights.stretch.upright[walls.at.stretch] + TOUCH_TICKS)
        is_a_slope = terrain.steep[walls.span] & ~terrain.wall[walls.span]  # it is climbed straight uphill
        walls = walls._replace(heading=np.where(is_a_slope[:, None], -walls.facing(terrain), walls.heading))
        tops, climbing = Tops.of(terrain, walls, walls.span), flights.carried_on(walls.at, player).beginning(self.use)
        climbing = pulled_up(terrain, climbing, walls.heading, tops, np.minimum(left[walls.at.stretch], _AT_A_TIME))
        spent = climbing.departure.spent.climb + climbing.stretch.rise * (climb.height is not None)
        yield climbing.spending(climb=spent)
