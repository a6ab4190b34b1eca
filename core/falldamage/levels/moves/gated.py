"""What the gates mean for a level's nodes and joins, and the moves that take a key without leaving a footing."""

import numpy as np

from falldamage.levels.arrays import Ints, least_by_key, pick
from falldamage.levels.graph import NO_PART, Joins, Moves, NodeKind, Nodes
from falldamage.levels.level import Floats
from falldamage.levels.locks import Locks, Passing
from falldamage.levels.moves.gateways import Gateways
from falldamage.levels.placing import PlacedMarkers
from falldamage.levels.terrain.heightfield import TICKS_PER_METRE
from falldamage.levels.terrain.terrain import Terrain

_HELD_ON = (NodeKind.WATER, NodeKind.LADDER, NodeKind.PLATFORM)
_AT_AN_EXIT = 0.25
"""Metres. A goal this near to a locked exit is locked by it."""


def gates_of_nodes(terrain: Terrain, gateways: Gateways, markers: PlacedMarkers, nodes: Nodes, of_span: Ints) -> Ints:
    """For each node, the number of the gates that must be open for a body to be there. `of_span` has the patches."""
    inside = np.zeros(len(nodes.kind), dtype=np.int32)
    if not gateways:
        return inside
    others = np.flatnonzero((nodes.kind != NodeKind.FLOOR) & (nodes.kind != NodeKind.START))
    column, feet = _feet(terrain, nodes.point[others])
    inside[others] = gateways.gates_only(gateways.met(column, feet, feet))
    spans = np.flatnonzero(gateways.of_span)
    inside[of_span[spans]] = gateways.of_span[spans]
    passings = gateways.passings
    for at, gate in enumerate(passings.locks.gates):
        held = np.flatnonzero((nodes.kind == NodeKind.PLATFORM) & (nodes.part == gate.part))
        if gate.is_mover:  # it can be stood on where it waits
            waits = [each.box[1] + each.offsets[0] for each in markers.platforms if each.part == gate.part]
            is_at = np.isclose(nodes.box[held, None, 1], np.reshape(waits, (-1, 3))).all(axis=2)
            held = held[~np.any(is_at, axis=1)]
        elif gate.is_way_out:
            low, high = gate.boxes[:, 0] - _AT_AN_EXIT, gate.boxes[:, 1] + _AT_AN_EXIT
            overlaps = (low <= markers.goals[:, 1, None]) & (markers.goals[:, 0, None] <= high)
            held = np.flatnonzero(nodes.kind == NodeKind.GOAL)[np.any(np.all(overlaps, axis=2), axis=1)]
        needs = Passing(gates=passings.tops_of(1 << at) if gate.has_top else 1 << at)
        inside[held] = passings.both(inside[held], np.full(len(held), passings.number(needs)))
    return inside


def gates_of_joins(terrain: Terrain, gateways: Gateways, nodes: Nodes, inside: Ints, joins: Joins) -> Ints:
    """Those of its two nodes, and any that a climb, a ride or a dive between them goes through."""
    passing = gateways.passings.both(inside[joins.one], inside[joins.other])
    if gateways:
        rows = np.flatnonzero((nodes.kind[joins.one] != NodeKind.FLOOR) | (nodes.kind[joins.other] != NodeKind.FLOOR))
        ends = [_feet(terrain, nodes.point[end[rows]]) for end in joins]
        lowest, highest = np.sort([feet for _, feet in ends], axis=0)
        for column, _ in ends:
            passing[rows] = gateways.met(column, lowest, highest, passing[rows])
    return gateways.gates_only(passing)


def tops_that_matter(locks: Locks, nodes: Nodes, moves: Moves, step: float) -> list[int]:
    """The gates whose tops are more than a way over themselves: hatches first, and then those that lead to or from
    somewhere higher than the floor that they stand on.
    """
    top_of = np.where(nodes.kind == NodeKind.PLATFORM, nodes.part, NO_PART)
    leaves, gets_to = top_of[moves.source], top_of[moves.target]
    hatches, others = [], []
    for at, gate in enumerate(locks.gates):
        rows = np.flatnonzero(((leaves == gate.part) != (gets_to == gate.part)) & gate.has_top)
        heights = np.where(leaves[rows] == gate.part, moves.end[rows, -1], moves.start[rows, -1])
        if len(rows) and gate.is_hatch:
            hatches.append(at)
        elif (heights > gate.boxes[:, 0, -1].min() + step).any():
            others.append(at)
    return hatches + others


def key_touches(terrain: Terrain, gateways: Gateways, nodes: Nodes, of_span: Ints) -> tuple[Ints, Floats, Ints]:
    """One row for each key and each node from which it is had: the node, the place, and the number of that Passing."""
    floors, passings = gateways.key_floors, gateways.passings
    floors = pick(floors, least_by_key(floors.distance, of_span[floors.span].astype(np.int64) << 32 | floors.key))
    node, point, key = [of_span[floors.span]], [floors.point], [floors.key]

    held = np.flatnonzero(np.isin(nodes.kind, _HELD_ON))
    head = terrain.standing_height / TICKS_PER_METRE
    low, high = nodes.box[held, 0] - (terrain.radius, terrain.radius, 0), nodes.box[held, 1].copy()
    low[:, 2] -= nodes.water_depth[held]
    high += (terrain.radius, terrain.radius, head)
    for at, box in enumerate(gateways.key_boxes):
        touching = held[((low <= box[1]) & (box[0] <= high)).all(axis=1)]
        node, point, key = [*node, touching], [*point, nodes.point[touching]], [*key, np.full(len(touching), at)]
    numbers = np.array(
        [passings.number(Passing(keys=1 << at)) for at in range(len(gateways.key_boxes))], dtype=np.int32
    )
    return np.concatenate(node), np.concatenate(point), numbers[np.concatenate(key)]


def _feet(terrain: Terrain, points: Floats) -> tuple[Ints, Ints]:
    return terrain.grid.column_at(points[:, 0], points[:, 1]), terrain.grid.ticks(points[:, 2])
