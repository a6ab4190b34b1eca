"""How hard combined moves are looked for. A rough look finds most of them, and a finer one follows only in doubt."""

import math
from typing import NamedTuple

_FEWEST_PLACES, _MOST_PLACES = 100, 4000
_EDGES_FOR_A_PLACE = 90
_FINER = (1, 4, 16)


class Effort(NamedTuple):
    places: int
    """About how many each sweep goes on from. Four times as many flights take off or are aimed at a time."""
    patience: int = 0
    """How many stretches of a flight may use up nothing and lead nowhere higher."""
    range: float = math.inf
    """Metres. A flight that is not aimed at any floor goes no further."""
    aims: int = 0
    """How many flights are aimed at one floor from one group."""

    @property
    def takeoffs(self) -> int:
        return 4 * self.places


def efforts(edges: int) -> list[Effort]:
    """For a level with so many edges to fly from, roughest first."""
    places = max(edges // _EDGES_FOR_A_PLACE, _FEWEST_PLACES)
    distance = 12 if places > _FEWEST_PLACES else math.inf
    finer = [times for times in _FINER if times == 1 or places * times <= _MOST_PLACES]
    return [Effort(places * times, 3 * times, distance * times, 3 * times) for times in finer]
