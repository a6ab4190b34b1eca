"""One landing, and the line of the rule that priced it."""

from enum import Enum, auto
from typing import NamedTuple

from falldamage.model.drops import Surface
from falldamage.rule.maths import FLOATS, Maths, Values

TOLERANCE = 0.0001
"""Heights and speeds this close to a threshold are on it: 8.3 - 4.3 must be a 4 m fall."""
DEAD_AT = 0.000001
"""Health this close to zero is dead, so that ten hits of a tenth kill whatever the rounding."""


class Clause(Enum):
    """The line of the rule that decided."""

    SOFT_SURFACE = auto()
    TOO_SLOW = auto()
    SAFE = auto()
    LETHAL = auto()
    SECOND_STEP = auto()
    FIRST_STEP = auto()
    LINE = auto()
    CURVE = auto()


class Landing(NamedTuple):
    """One landing. `share` is of full health, before resistances; a `lethal` one kills whatever protects."""

    fall_height: float
    landing_speed: float
    share: float
    lethal: bool
    surface: Surface
    clause: Clause
    leaves_health: float = 0.0
    """The Damage Curve's Leaves Health."""


def capped_damage(leaves_health: float, damage: Values, health: float, maths: Maths = FLOATS) -> Values:
    """Cut the damage of a fall that is not lethal, so that it leaves that many points, or all that there were."""
    return maths.minimum(damage, maths.maximum(health - leaves_health, 0.0)) if leaves_health else damage
