"""Doom, Hexen, Strife and ZDoom. Speeds are map units a tick."""

from collections.abc import Callable
from dataclasses import replace

from falldamage.games.game import Cushion, Game
from falldamage.games.motions import MoveFirst
from falldamage.games.rules import Impact, armour, by_speed, extreme, free, mercy, protection

_HEXEN_EXTREME, _ZDOOM_EXTREME = 10_000, 1_000_000
# 45590 is 16/23 in fixed point.
_HEXEN_CURVE = by_speed(
    23, lambda speed: (45590 * int(speed)) ** 2 // (10 << 32) - 24, "damage grows with the square of the speed"
)
_STRIFE_LINE = by_speed(20, lambda speed: 65536 * speed / 25000, "each unit of speed costs about 2.6 health")
_ONLY_SPLASHES = (Cushion(1, "Liquid floors only splash: they soften nothing."),)

_DOOM = Game(
    id="doom",
    family="Doom",
    about="No fall ever hurts. From 36 units the player says oof and the view dips.",
    units_per_metre=32,
    body_height=56,
    motion=MoveFirst(tick=1 / 35, gravity=1, jump=None),
    rules=(free("no fall ever hurts in Doom"),),
    cues={"oof": lambda impact, damage: impact.speed > 8},
    water=(Cushion(1, "Water is a floor like any other."),),
)

_HEXEN_CUES: dict[str, Callable[[Impact, int], bool]] = {
    "land": lambda impact, damage: 8 < impact.speed < 63,
    "grunt": lambda impact, damage: 12 < impact.speed <= 23,
    "splat": lambda impact, damage: impact.speed >= 39 and impact.health - damage < -50,
}
_HEXEN = Game(
    id="hexen",
    family="Hexen",
    variant="Bare rule",
    about="Damage starts at 276 units and kills from 1275, before any class's armour. Up to 740 units mercy spares "
    "a wounded player; from 1953 the fall kills even the invulnerable.",
    units_per_metre=32,
    body_height=64,
    motion=replace(_DOOM.motion, jump=9),
    rules=(_HEXEN_CURVE, extreme(63, _HEXEN_EXTREME), mercy, protection(_HEXEN_EXTREME)),
    screams=lambda speed, fallen: 35 <= speed <= 40,
    cues=_HEXEN_CUES,
    water=_ONLY_SPLASHES,
    water_cues={
        "splash": lambda impact, damage: True,
        **_HEXEN_CUES,
        "land": lambda impact, damage: 12 < impact.speed < 63,
    },
)


def _hexen_class(name: str, percent: int) -> Game:
    about = f"Hexen's rule, less the {percent} % that the {name}'s built-in armour saves."
    return replace(
        _HEXEN, id=f"hexen-{name.lower()}", variant=name, about=about, rules=(*_HEXEN.rules, armour(percent))
    )


_HEXEN_MONSTER = Game(
    id="hexen-monster",
    family="Hexen",
    variant="Monster",
    about="A monster is unhurt up to 275 units and dies from 276, whatever its health. This one is an Ettin.",
    units_per_metre=32,
    body_height=68,
    full_health=175,
    motion=_DOOM.motion,
    rules=(by_speed(23, lambda speed: _HEXEN_EXTREME, "any monster dies, whatever its health"),),
    water=_ONLY_SPLASHES,
)

_STRIFE = replace(
    _DOOM,
    id="strife",
    family="Strife",
    about="Free up to 209 units, then 55 damage at once. It grows with the landing speed and kills from 741.",
    motion=replace(_DOOM.motion, jump=8),
    rules=(_STRIFE_LINE, protection(1000)),
    water=_ONLY_SPLASHES,
    water_cues={"splash": lambda impact, damage: True, **_DOOM.cues},
)

_ZDOOM = replace(
    _DOOM,
    id="zdoom",
    family="ZDoom",
    variant="Own formula",
    about="Released in mid-air, a player is hurt from 191 units and dies from 1327. There is no mercy.",
    motion=MoveFirst(tick=1 / 35, gravity=1, jump=8, doubles_off_ledge=False, doubles_atop_jump=False),
    rules=(
        by_speed(19, lambda speed: max(1, (11 * speed**2 / 128 - 30) / 2), "damage grows with the square of the speed"),
        extreme(84, _ZDOOM_EXTREME),
        protection(_ZDOOM_EXTREME),
    ),
    water=(Cushion(1, "ZDoom's swimmable water slows a fall, but that is not modelled: it counts as ground."),),
    soft_floor=Cushion(0, "A sector that is marked harmless cancels the damage."),
)

DOOM_FAMILY = (
    _DOOM,
    _HEXEN,
    _hexen_class("Fighter", 15),
    _hexen_class("Cleric", 10),
    _hexen_class("Mage", 5),
    _HEXEN_MONSTER,
    _STRIFE,
    _ZDOOM,
    replace(
        _ZDOOM,
        id="zdoom-ledge",
        variant="Off a ledge",
        about="ZDoom's own formula after walking off a ledge, which starts the fall faster: "
        "every threshold is one unit lower.",
        motion=MoveFirst(tick=1 / 35, gravity=1, jump=8, doubles_atop_jump=False),
    ),
    replace(
        _ZDOOM,
        id="zdoom-hexen",
        variant="Hexen option",
        about="Hexen's damage and mercy on ZDoom's motion, with no armour and with Doom's sounds.",
        rules=(_HEXEN_CURVE, extreme(63, _ZDOOM_EXTREME), mercy, protection(_ZDOOM_EXTREME)),
    ),
    replace(
        _ZDOOM,
        id="zdoom-strife",
        variant="Strife option",
        about="Strife's damage on ZDoom's motion: 55 at once from 211 units, and death from 742.",
        rules=(_STRIFE_LINE, protection(_ZDOOM_EXTREME)),
    ),
)
