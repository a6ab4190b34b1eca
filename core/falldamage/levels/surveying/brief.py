"""What is to be surveyed, and for whom."""

from typing import NamedTuple

from falldamage.levels.level import Level
from falldamage.levels.surfaces import Surfaces
from falldamage.model.components import AirMove, CharacterMotor
from falldamage.model.levels import LevelSettings
from falldamage.simulation.flight import Flight


class Brief(NamedTuple):
    level: Level
    settings: LevelSettings
    surfaces: Surfaces
    motor: CharacterMotor
    air: AirMove | None

    @property
    def flight(self) -> Flight:
        """With no Air Move, the character falls as usual but cannot jump."""
        return Flight.of(self.air or AirMove(jump_height=0))
