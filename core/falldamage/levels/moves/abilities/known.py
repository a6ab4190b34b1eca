"""Every ability. Each varies the flights of those before it, so the order matters."""

from falldamage.levels.moves.abilities.ability import Ability
from falldamage.levels.moves.abilities.air_jump import AirJump
from falldamage.levels.moves.abilities.crouch import Crouching
from falldamage.levels.moves.abilities.dash import Dashing
from falldamage.levels.moves.abilities.glide import Gliding
from falldamage.levels.moves.abilities.jump import GroundJump, LateJump, ShortJump
from falldamage.levels.moves.abilities.ladders import Ladders
from falldamage.levels.moves.abilities.mantle import Mantling
from falldamage.levels.moves.abilities.pads import Pads
from falldamage.levels.moves.abilities.rides import Rides
from falldamage.levels.moves.abilities.springs import Refills, Springs
from falldamage.levels.moves.abilities.sprint import Sprinting
from falldamage.levels.moves.abilities.wall_climb import WallClimbing
from falldamage.levels.moves.abilities.wall_jump import WallJumping

ABILITIES: list[type[Ability]] = [
    *(Pads, Springs, Refills, Ladders, Rides),
    *(Sprinting, GroundJump, ShortJump, LateJump, AirJump),
    *(Crouching, Mantling, WallJumping, WallClimbing, Dashing, Gliding),
]
