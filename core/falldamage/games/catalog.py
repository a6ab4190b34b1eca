"""Every game, in display order. docs/classic-games.md names the source of each figure."""

from dataclasses import replace

from falldamage.errors import InputError, quote
from falldamage.games.doom_family import DOOM_FAMILY
from falldamage.games.game import Cushion, Game
from falldamage.games.motions import MoveFirstReadLast
from falldamage.games.quake_family import QUAKE_FAMILY
from falldamage.games.rules import by_height

_MARIO = Game(
    id="super-mario-64",
    family="Super Mario 64",
    variant="With the cap",
    about="A fall of more than 1150 units costs 2 of Mario's 8 wedges, and one of more than 3000 costs 4. "
    "No fall kills from full health.",
    units_per_metre=88.9,
    body_height=160,
    full_health=8,
    table_top=4000,
    motion=MoveFirstReadLast(tick=1 / 30, gravity=4, cap=75, jump=42),
    rules=(by_height(55, (1150, 2), (3000, 4)),),
    has_invulnerability=False,
    least_speed=55,
    screams=lambda speed, fallen: fallen > 1150,
    cues={
        "squish": lambda impact, damage: damage > 0 and impact.fall <= 3000,
        "knockback": lambda impact, damage: damage > 0 and impact.fall > 3000,
    },
    water=(Cushion(0, "Water ends any fall harmlessly."),),
    soft_floor=Cushion(0, "Soft snow or sand takes Mario in unhurt."),
)
_CAPLESS_MARIO = replace(
    _MARIO,
    id="super-mario-64-no-cap",
    variant="Without the cap",
    about="Without his cap Mario loses half as much again: 3 of 8 wedges above 1150 units, and 6 above 3000.",
    rules=(by_height(55, (1150, 3), (3000, 6)),),
)

GAMES: dict[str, Game] = {game.id: game for game in (*DOOM_FAMILY, _MARIO, _CAPLESS_MARIO, *QUAKE_FAMILY)}


def find_game(name: str) -> Game:
    if game := GAMES.get(name.strip().lower()):
        return game
    raise InputError(f"There is no game named {quote(name)}. The games are: {', '.join(GAMES)}.")
