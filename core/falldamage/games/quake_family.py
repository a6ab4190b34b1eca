"""The Quake and Half-Life games. Speeds are map units a second."""

import math
from dataclasses import replace

from falldamage.games.game import Cushion, Game
from falldamage.games.motions import Eighths, GravityFirst, HalfSteps, RoundedSpeed
from falldamage.games.rules import by_severity, by_speed, protection

_TOO_SHALLOW = Cushion(1, "The water is too shallow to cover the feet, so it does not help.")
_ANY_WATER = (_TOO_SHALLOW, Cushion(0, "Water over the feet cancels the damage.", 1))
_IN_STEP = "damage rises in step with the speed"


def _water_levels(eyes: int) -> tuple[Cushion, ...]:
    return (
        _TOO_SHALLOW,
        Cushion(1 / 2, "Water over the feet halves the force of the landing.", 1),
        Cushion(1 / 4, "Waist-deep water leaves a quarter of the force of the landing.", eyes // 2),
        Cushion(0, "Water over the head cancels the damage.", eyes),
    )


_QUAKE = Game(
    id="quake",
    family="Quake",
    about="Every fall of 274 units or more costs 5 health, however long it is.",
    units_per_metre=32,
    body_height=56,
    motion=GravityFirst(tick=1 / 72, gravity=800, cap=2000, base=24, jump=270),
    rules=(by_speed(650, lambda speed: 5, "every landing costs 5"), protection()),
    cues={"land": lambda impact, damage: 300 < impact.speed <= 650, "pain": lambda impact, damage: impact.speed > 650},
    water=_ANY_WATER,
)

_QUAKE_2 = replace(
    _QUAKE,
    id="quake-2",
    family="Quake II",
    about="Damage starts at 204 units and kills from 1463, in coarse steps, since the game looks at the speed only "
    "ten times a second. The deeper the water, the softer the landing.",
    motion=Eighths(tick=0.01, gravity=800, base=24, jump=270),
    rules=(
        by_severity(30, lambda severity: max(1, (severity - 30) / 2), "costs more with the square of the speed"),
        protection(),
    ),
    cues={
        "footstep": lambda impact, damage: 1 <= impact.severity < 15,
        "land": lambda impact, damage: 15 <= impact.severity <= 30,
        "pain": lambda impact, damage: 30 < impact.severity < 55,
        "agony": lambda impact, damage: impact.severity >= 55,
    },
    water=_water_levels(eyes=46),
)

_QUAKE_3 = replace(
    _QUAKE,
    id="quake-3",
    family="Quake III",
    about="A fall costs 5 health from 267 units, and 10 from 401. The deeper the water, the softer the landing.",
    bonus_health=25,
    motion=RoundedSpeed(tick=0.008, gravity=800, base=24, jump=270),
    rules=(
        by_severity(40, lambda severity: 10 if severity > 60 else 5, "costs 5, and a very hard one 10"),
        protection(),
    ),
    cues={
        "footstep": lambda impact, damage: 1 <= impact.severity <= 7,
        "land": lambda impact, damage: 7 < impact.severity <= 40,
        "pain": lambda impact, damage: impact.severity > 40,
    },
    water=_water_levels(eyes=50),
    soft_floor=Cushion(0, "A no-damage surface cancels the damage."),
)

_HALF_LIFE = Game(
    id="half-life",
    family="Half-Life",
    about="Damage starts at 222 units, rises with the landing speed and kills from 658. Water cancels it.",
    units_per_metre=39.37,
    body_height=72,
    motion=HalfSteps(tick=0.01, gravity=800, cap=2000, base=36, jump=math.sqrt(2 * 800 * 45)),
    rules=(by_speed(580, lambda speed: (speed - 580) * 100 / 444, _IN_STEP), protection()),
    cues={
        "land": lambda impact, damage: impact.speed >= 350,
        "pain": lambda impact, damage: impact.speed > 580,
        "splat": lambda impact, damage: damage > impact.health,
    },
    water=_ANY_WATER,
)

_COUNTER_STRIKE = replace(
    _HALF_LIFE,
    id="counter-strike",
    family="Counter-Strike",
    about="Half-Life's fall with a harsher price: damage starts at 166 units and kills from 608.",
    rules=(by_speed(500, lambda speed: (speed - 500) * 5 / 24, _IN_STEP), protection()),
    cues={"land": lambda impact, damage: impact.speed > 290},
)

_HALF_LIFE_2 = replace(
    _HALF_LIFE,
    id="half-life-2",
    family="Half-Life 2",
    about="Under lighter gravity than Half-Life's, damage starts at 237 units and kills from 719. Water cancels it.",
    # A jump adds 160, but meets one half step of gravity too many.
    motion=HalfSteps(tick=0.015, gravity=600, cap=3500, jump=155.5, touching_lands=True),
    rules=(by_speed(526.5, lambda speed: (speed - 526.5) * 100 / 396, _IN_STEP), protection()),
    cues={"land": lambda impact, damage: impact.speed >= 303},
)

QUAKE_FAMILY = (_QUAKE, _QUAKE_2, _QUAKE_3, _HALF_LIFE, _COUNTER_STRIKE, _HALF_LIFE_2)
