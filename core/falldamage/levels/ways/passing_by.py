"""Which edges pass a key or a place. A way along one of them has been there, whether or not it stops."""

import numpy as np

from falldamage.levels.arrays import Mask, reached_from
from falldamage.levels.graph import MoveKind
from falldamage.levels.level import Floats
from falldamage.levels.ways.roads import NO_MOVE, Roads

_WAIST = 1.0
"""Metres. What begins higher over a floor is walked under."""
_SAME_FLOOR = 0.25  # metres
_FLOWN = (MoveKind.JUMP.code, MoveKind.DROP.code)


def enters(box: Floats, start: Floats, end: Floats) -> Mask:
    """Whether each straight line is in the box anywhere."""
    along = np.where(end == start, 1e-9, end - start)
    first, last = np.sort((box[:, None] - start) / along, axis=0)
    meets: Mask = np.maximum(first.max(axis=1), 0) <= np.minimum(last.min(axis=1), 1)
    return meets


def edges_past(roads: Roads, key: int, box: Floats, reach: float) -> Mask:
    """Those that take the key, walk within `reach` of its `box` on the floor that it is had from, or hop over it."""
    nodes, moves = roads.graph.nodes, roads.graph.moves
    around = box + np.array([[-reach], [reach]])
    around[:, -1] = box[:, -1] + (-_WAIST, _SAME_FLOOR)
    flown, joined = np.flatnonzero(roads.move != NO_MOVE), roads.move == NO_MOVE
    rows, source, target = roads.move[flown], nodes.point[roads.source], nodes.point[roads.target]
    start, end = moves.start[rows], moves.end[rows]

    leaves, arrives, hops = np.zeros((3, len(joined)), dtype=np.bool_)
    leaves[joined] = arrives[joined] = enters(around, source[joined], target[joined])
    leaves[flown], arrives[flown] = enters(around, source[flown], start), enters(around, end, target[flown])
    hops[flown] = np.isin(moves.kind[rows], _FLOWN) & enters(
        around, start, np.column_stack([end[:, :-1], start[:, -1]])
    )

    # What is as near, but behind a wall, does not count.
    takes, walks = roads.graph.passings.take(roads.passing, 1 << key), joined & leaves & ~roads.is_gated
    at_it = roads.source[takes & (roads.source == roads.target)]
    on_floor = reached_from(roads.count, at_it, roads.source[walks], roads.target[walks])
    past: Mask = takes | leaves & on_floor[roads.source] | arrives & on_floor[roads.target] | hops & bool(len(at_it))
    return past
