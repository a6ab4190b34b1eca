"""Wall jumps. The next must be off another wall, unless the player can steer back to the same one."""

from collections.abc import Iterator

import numpy as np

from falldamage.levels.arrays import pick, stacked, unit_vectors
from falldamage.levels.graph import NO_NODE, MoveKind
from falldamage.levels.level import Floats
from falldamage.levels.moves.abilities.ability import Ability
from falldamage.levels.moves.fixtures import Fixtures
from falldamage.levels.moves.flights import Flights
from falldamage.levels.moves.stretches import Swept
from falldamage.levels.moves.walls import Walls
from falldamage.simulation.player import Use

_SAME_WALL = 0.5
"""The cosine of the angle within which two walls face the same way."""


def _along(facing: Floats) -> Floats:
    return facing[:, ::-1] * [-1, 1]


class WallJumping(Ability):
    use = Use.WALL_JUMP

    def vary(self, flights: Flights) -> Iterator[Flights]:
        """In 3D a jump also goes slantwise, to meet the side of a corridor."""
        if self.terrain.grid.is_side_view:
            return
        jumps = pick(flights, flights.are(MoveKind.JUMP) & (flights.departure.aim == NO_NODE))
        for side in (1, -1):
            yield jumps.flying(
                heading=unit_vectors(jumps.stretch.heading + side * _along(jumps.stretch.heading) / 2)[0]
            )

    def follow(self, flights: Flights, swept: Swept, fixtures: Fixtures) -> Iterator[Flights]:
        terrain, player, jump, spent = self.terrain, self.player, self.player.wall_jump, flights.departure.spent
        assert jump
        walls = Walls.among(terrain, flights, swept.walls)
        has_one_left = (spent.wall_jumps < (np.inf if jump.count is None else jump.count)) & ~flights.are_standing
        is_sheer = terrain.wall[walls.span] | ~terrain.steep[walls.span]
        walls = pick(walls, has_one_left[walls.at.stretch] & is_sheer)
        walls = stacked([walls, walls.falling_beside(flights, player.flight.jump_height + jump.height)])
        facing = walls.facing(terrain)
        is_allowed = jump.same_wall | ((facing * spent.wall[walls.at.stretch]).sum(axis=1) < _SAME_WALL)
        walls, facing = pick(walls, is_allowed), facing[is_allowed]
        jumps = flights.carried_on(walls.at, player).beginning(self.use).rising(jump.height)
        jumps = jumps.spending(wall_jumps=jumps.departure.spent.wall_jumps + (jump.count is not None), wall=facing)
        yield jumps.turned(facing).flying(speed=jump.push)
        if not terrain.grid.is_side_view:  # the push adds to the way that the body was going along the wall
            onward = (walls.heading * _along(facing)).sum(axis=1)
            along = _along(facing) * (np.sign(onward) * jumps.departure.pace)[:, None]
            heading, speed = unit_vectors(facing * jump.push + along)
            # A wall that is askew has steps on the grid, so the body sets off a column away from it.
            place = walls.at.place + facing * terrain.grid.cell
            column = terrain.grid.column_at(*place.T)
            is_open = (np.abs(onward) > 0.1) & terrain.is_clear(column, walls.at.feet, walls.at.feet)
            yield pick(jumps.turned(heading).flying(place=place, column=column, speed=speed), is_open)
        if jump.same_wall:  # straight back, and out round whatever hangs over
            back = jumps.turned(-facing)
            yield back
            speed = np.minimum(jump.push, back.stretch.speed)
            yield back.flying(speed=speed, turn_after=speed * player.flight.rise_time(jump.height) / 2)
