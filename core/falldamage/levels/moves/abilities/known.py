"""Every ability. Each varies the flights of those before it, so the order matters."""

from falldamage.levels.moves.abilities.ability import Ability
from falldamage.levels.moves.abilities.air_jump import AirJump
from falldamage.levels.moves.abilities.jump import GroundJump
from falldamage.levels.moves.abilities.ladders import Ladders
from falldamage.levels.moves.abilities.pads import Pads
from falldamage.levels.moves.abilities.rides import Rides

ABILITIES: list[type[Ability]] = [Pads, Ladders, Rides, GroundJump, AirJump]
