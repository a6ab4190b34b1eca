"""What is to be surveyed, and for whom."""

from typing import NamedTuple

from falldamage.levels.level import Level
from falldamage.levels.surfaces import Surfaces
from falldamage.model.components import CharacterMotor
from falldamage.model.levels import LevelSettings
from falldamage.simulation.flight import Flight
from falldamage.simulation.player import Player


class Brief(NamedTuple):
    level: Level
    settings: LevelSettings
    surfaces: Surfaces
    motor: CharacterMotor
    player: Player

    @property
    def flight(self) -> Flight:
        return self.player.flight
