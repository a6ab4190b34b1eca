"""Ways to a goal that go round a place which must be visited."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from falldamage.levels.graph import MoveKind
from falldamage.levels.locks import members
from falldamage.levels.progress import Progress
from falldamage.levels.results import Survey
from falldamage.levels.ways.health import Endurance, health_search, needed_health
from falldamage.levels.ways.network import Network
from falldamage.levels.ways.passing_by import edges_past
from falldamage.levels.ways.search import WaySearch
from falldamage.levels.ways.way import Way, WayMove, trace_way

PASSED_WITHIN = 2.0
"""Metres. A way that walks this near to a place has passed it, or any corridor could be said to skip its middle."""
_SAME_MOVE = 1.0  # metres, between the starts of two moves and between their ends
_ON_FOOT = (MoveKind.WALK, MoveKind.SWIM)


class Skip(NamedTuple):
    place: int
    """An index into the survey's `locks.keys`."""
    way: Way
    move: WayMove | None
    """The one that allows it. None where the player just walks by."""


def skips(survey: Survey, network: Network, endurance: Endurance, meant: Way, progress: Progress) -> Iterator[Skip]:
    """`meant` is the cheapest way that visits the places."""
    for place in members(survey.locks.must_visit):
        without = network.closing(edges_past(network.roads, place, survey.locks.keys[place].box, PASSED_WITHIN))
        search = health_search(without, endurance)
        if search.finish():
            ways = WaySearch(without, endurance, search, needed_health(without, endurance), 0, progress)
            way = trace_way(survey, without, ways.cheapest(avoids_tight=False), endurance)
            yield Skip(place, way, _allowing(way, meant))


def _allowing(way: Way, meant: Way) -> WayMove | None:
    """The longest fall or jump of the way, and if it can be, one that the meant way does not make."""

    def is_meant(move: WayMove) -> bool:
        ends = np.array([move.start, move.end])
        return any(np.linalg.norm([each.start, each.end] - ends, axis=1).max() < _SAME_MOVE for each in meant.moves)

    others = [move for move in way.moves if move.kind not in _ON_FOOT and not is_meant(move)]
    return max(others, key=lambda move: (bool(move.legs), move.length), default=None)
