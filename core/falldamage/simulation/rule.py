"""The price of one landing. The exported engine scripts repeat this logic, and tests hold them to it."""

from enum import Enum, auto
from typing import NamedTuple

from falldamage.model.components import FallDamage
from falldamage.model.drops import Surface

TOLERANCE = 0.0001
"""Heights and speeds this close to a threshold are on it: 8.3 - 4.3 must be a 4 m fall."""


class Clause(Enum):
    """The line of the rule that decided."""

    SOFT_SURFACE = auto()
    TOO_SLOW = auto()
    SAFE = auto()
    LETHAL = auto()
    SECOND_STEP = auto()
    FIRST_STEP = auto()
    LINE = auto()


class Landing(NamedTuple):
    """One landing. `share` is of full health, before resistances; a `lethal` one kills whatever protects."""

    fall_height: float
    landing_speed: float
    share: float
    lethal: bool
    surface: Surface
    clause: Clause


# Bound once, since looking up an enum's member costs as much as the rule itself.
SOFT_SURFACE, TOO_SLOW, SAFE, LETHAL, SECOND_STEP, FIRST_STEP, LINE = Clause
_GROUND = Surface.GROUND


def price(settings: FallDamage, fall_height: float, landing_speed: float, surface: Surface) -> tuple[float, Clause]:
    if surface != _GROUND:
        return 0.0, SOFT_SURFACE
    if landing_speed < settings.minimum_landing_speed - TOLERANCE:
        return 0.0, TOO_SLOW
    safe, deadly = settings.safe_height, settings.deadly_height
    if fall_height <= safe + TOLERANCE:
        return 0.0, SAFE
    if fall_height >= deadly - TOLERANCE:
        return (settings.second_step, SECOND_STEP) if settings.steps else (1.0, LETHAL)
    if settings.steps:
        return settings.first_step, FIRST_STEP
    return (fall_height - safe) / (deadly - safe), LINE


def land(settings: FallDamage, fall_height: float, landing_speed: float, surface: Surface = Surface.GROUND) -> Landing:
    share, clause = price(settings, fall_height, landing_speed, surface)
    return Landing(fall_height, landing_speed, share, clause is LETHAL, surface, clause)
