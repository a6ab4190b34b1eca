"""Ways to a goal that go round a place which must be visited."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from falldamage.levels.arrays import Mask, reached_from
from falldamage.levels.graph import Graph, MoveKind
from falldamage.levels.level import Floats
from falldamage.levels.locks import members
from falldamage.levels.progress import Progress
from falldamage.levels.results import Survey
from falldamage.levels.ways.health import Endurance, health_search, needed_health
from falldamage.levels.ways.network import Network
from falldamage.levels.ways.roads import NO_MOVE, Roads
from falldamage.levels.ways.search import WaySearch
from falldamage.levels.ways.way import Way, WayMove, trace_way

PASSED_WITHIN = 2.0
"""Metres. A way that walks this near to a place has passed it, or any corridor could be said to skip its middle."""
_SAME_MOVE = 1.0  # metres, between the starts of two moves and between their ends
_SAME_FLOOR = 0.25  # metres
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
        without = network.closing(_edges_at(survey, network.roads, place))
        search = health_search(without, endurance)
        if search.finish():
            ways = WaySearch(without, endurance, search, needed_health(without, endurance), 0, progress)
            way = trace_way(survey, without, ways.cheapest(avoids_tight=False), endurance)
            yield Skip(place, way, _allowing(way, meant))


def _edges_at(survey: Survey, roads: Roads, place: int) -> Mask:
    """Those that touch the place, lead on to the floor around it, or hop over it on that floor."""
    graph, point = survey.graph, survey.locks.keys[place].point[:-1]
    low, high = graph.nodes.box[:, 0, :-1], graph.nodes.box[:, 1, :-1]
    is_near = np.linalg.norm(np.clip(point, low, high) - point, axis=1) < PASSED_WITHIN
    touches = graph.passings.take(roads.passing, 1 << place)
    walks = (roads.move == NO_MOVE) & (roads.passing == 0) & is_near[roads.source] & is_near[roads.target]
    at_it = roads.source[touches & (roads.source == roads.target)]
    around = reached_from(roads.count, at_it, roads.source[walks], roads.target[walks])
    hops = roads.of_moves(_hops_over(graph, point, around).astype(np.float64)) > 0
    closed: Mask = touches | around[roads.target] | hops
    return closed


def _hops_over(graph: Graph, point: Floats, around: Mask) -> Mask:
    """The flights that pass near a point, and begin level with the floor `around` it."""
    moves = graph.moves
    if not around.any():
        return np.zeros(len(moves.kind), dtype=np.bool_)
    start, across = moves.start[:, :-1], (moves.end - moves.start)[:, :-1]
    share = (((point - start) * across).sum(axis=1) / np.maximum((across**2).sum(axis=1), 1e-9)).clip(0, 1)
    is_near = np.linalg.norm(start + share[:, None] * across - point, axis=1) < PASSED_WITHIN
    floor, height = graph.nodes.point[around, -1], moves.start[:, -1]
    is_level = (floor.min() - _SAME_FLOOR <= height) & (height <= floor.max() + _SAME_FLOOR)
    is_flown = np.isin(moves.kind, (MoveKind.JUMP.code, MoveKind.DROP.code))
    hops: Mask = is_flown & is_near & is_level
    return hops


def _allowing(way: Way, meant: Way) -> WayMove | None:
    """The longest fall or jump of the way, and if it can be, one that the meant way does not make."""

    def is_meant(move: WayMove) -> bool:
        ends = np.array([move.start, move.end])
        return any(np.linalg.norm([each.start, each.end] - ends, axis=1).max() < _SAME_MOVE for each in meant.moves)

    others = [move for move in way.moves if move.kind not in _ON_FOOT and not is_meant(move)]
    return max(others, key=lambda move: (bool(move.legs), move.length), default=None)
