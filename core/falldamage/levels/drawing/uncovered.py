"""How much of a 3D level a picture lays open."""

from enum import Enum, auto


class Uncovered(Enum):
    """Which floors have their roofs taken off. Indoors, the rooms of the others are not drawn at all."""

    NONE = auto()
    REACHED = auto()
    ALL = auto()
