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


def land(settings: FallDamage, fall_height: float, landing_speed: float, surface: Surface = Surface.GROUND) -> Landing:
    if surface != Surface.GROUND:
        share, clause = 0.0, Clause.SOFT_SURFACE
    elif landing_speed < settings.minimum_landing_speed - TOLERANCE:
        share, clause = 0.0, Clause.TOO_SLOW
    elif fall_height <= settings.safe_height + TOLERANCE:
        share, clause = 0.0, Clause.SAFE
    elif fall_height >= settings.deadly_height - TOLERANCE:
        share, clause = (settings.second_step, Clause.SECOND_STEP) if settings.steps else (1.0, Clause.LETHAL)
    elif settings.steps:
        share, clause = settings.first_step, Clause.FIRST_STEP
    else:
        share = (fall_height - settings.safe_height) / (settings.deadly_height - settings.safe_height)
        clause = Clause.LINE
    return Landing(fall_height, landing_speed, share, clause is Clause.LETHAL, surface, clause)
