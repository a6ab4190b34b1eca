"""Crouching. The terrain is built for the crouching body, so walking needs nothing here. A body flies upright, and the
stretch is flown again crouched if it meets a wall that has a low opening.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from falldamage.levels.arrays import Ints, pick
from falldamage.levels.moves.abilities.ability import Ability
from falldamage.levels.moves.fixtures import Fixtures
from falldamage.levels.moves.flights import Flights
from falldamage.levels.moves.stretches import Swept
from falldamage.simulation.player import Use


class Crouching(Ability):
    use = Use.CROUCH

    @cached_property
    def _low_columns(self) -> Ints:
        """Under a kill volume there may be just room to crouch, too."""
        terrain = self.terrain
        low = terrain.solid.column[terrain.is_low]
        return np.unique(low if terrain.kill is None else np.append(low, terrain.kill.column))

    def follow(self, flights: Flights, swept: Swept, fixtures: Fixtures) -> Iterator[Flights]:
        met = np.unique(swept.walls.at.stretch[np.isin(swept.walls.ahead, self._low_columns)])
        yield pick(flights, met[flights.stretch.upright[met] > 0]).using(self.use).flying(upright=0)
