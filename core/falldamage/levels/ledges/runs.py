"""Merge the edges, which are one cell long, into straight runs of ledge that share their falls.

FloorEdges are chained along the border. A chain is cut where its direction or its fall changes, and again where it
bends.
"""

from typing import NamedTuple

import numpy as np

from falldamage.levels.arrays import Ints, Mask, changes, first_least, islands
from falldamage.levels.level import Floats
from falldamage.levels.terrain.heightfield import NO_SPAN, TICKS_PER_METRE
from falldamage.levels.terrain.terrain import EdgePoints, FloorEdges, Terrain

FALL_BAND = TICKS_PER_METRE // 5
"""Along a slope a run ends each time the fall has changed by this much."""
_SECTORS = 16
_BEND = 0.08  # metres that an edge may stray from its run
_SHORTEST = 0.05  # metres
_ROUNDING = 2  # ticks by which two equal falls may differ


class LedgeRuns(NamedTuple):
    """One row a run, with its ends in metres."""

    start: Floats
    end: Floats
    middle: Ints
    """The edge whose fall is reported for the whole run."""


def merge_runs(terrain: Terrain, edges: FloorEdges, outline: EdgePoints, fall: Ints, traits: Ints) -> LedgeRuns:
    """`fall` and `traits` have a row for each edge. Edges share a run only if all their traits are equal, and the
    heights in `fall` (in ticks) are alike. From its start to its end, a run has the drop on its right.
    """
    count, cell = len(fall), terrain.grid.cell
    if not count:
        return LedgeRuns(np.empty((0, 3)), np.empty((0, 3)), np.empty(0, dtype=np.intp))
    # Pair each edge (`one`) with the next along the border (`other`).
    after = _next_along_border(terrain.neighbours, edges)
    one = np.flatnonzero(after != NO_SPAN)
    other = after[one]
    before = np.full(count, NO_SPAN)
    before[other] = one

    # Within one sector of the compass an edge cannot turn back, so sorting along it puts a chain in order.
    sector = np.rint(np.arctan2(outline.outward[:, 1], outline.outward[:, 0]) * _SECTORS / (2 * np.pi)) % _SECTORS
    # A fall that changes gradually is cut into bands. One that jumps from a steady value is cut right there.
    band = (fall - _ROUNDING - 1) // FALL_BAND
    has_next, has_last = (after != NO_SPAN)[:, None], (before[one] != NO_SPAN)[:, None]
    differs = (np.abs(fall[after] - fall) > _ROUNDING) & has_next
    steady = ~differs & has_next
    steps_down = differs[one] & (steady[other] | (steady[before[one]] & has_last))
    alike = (sector[one] == sector[other]) & ((band[one] == band[other]) & ~steps_down).all(axis=1)
    alike &= (traits[one] == traits[other]).all(axis=1)
    chain = islands(count, one[alike], other[alike])
    angle = sector * 2 * np.pi / _SECTORS
    order = np.lexsort((outline.point[:, 1] * np.cos(angle) - outline.point[:, 0] * np.sin(angle), chain))

    # Cut the chains into straight runs. Each takes its fall from the edge nearest its middle that is not at a corner.
    begins = np.flatnonzero(_straighten(outline.point[order], changes(chain[order])))
    ends = np.append(begins[1:], count) - 1
    run = np.repeat(np.arange(len(begins)), ends - begins + 1)
    off_middle = np.abs(2 * np.arange(count) - (begins + ends)[run]) + outline.at_corner[order] * 2 * count
    middle = order[first_least(off_middle, run)]
    along = outline.outward[middle][:, ::-1] * [-1, 1]
    start = _extend(outline, order[begins], before, -along, cell)
    end = _extend(outline, order[ends], after, along, cell)
    # The fan of directions around a bare corner has no length.
    fan = outline.at_corner[middle] & (
        np.hypot(*(outline.point[order[ends]] - outline.point[order[begins]]).T[:2]) < 1e-3
    )
    kept = (np.hypot(*(end - start).T[:2]) >= _SHORTEST) & ~fan
    return LedgeRuns(start[kept], end[kept], middle[kept])


def _next_along_border(neighbours: Ints, edges: FloorEdges) -> Ints:
    """For each edge the next one, or NO_SPAN: round an inner corner, straight on, or round an outer corner."""
    # An edge is looked up by its flat index into the (direction, span) table. The edges are sorted by that index.
    keys = edges.direction * neighbours.shape[1] + edges.span
    left = (edges.direction + 1) % 4
    beside = neighbours[left, edges.span]
    after = np.full(len(keys), NO_SPAN)
    for direction, span in (
        ((left + 2) % 4, neighbours[edges.direction, beside]),
        (edges.direction, beside),
        (left, edges.span),
    ):
        wanted = direction * neighbours.shape[1] + span
        found = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
        after = np.where((keys[found] == wanted) & (span != NO_SPAN), found, after)
    return after


def _straighten(points: Floats, begins: Mask) -> Mask:
    """Split each run at its farthest point from a straight line, until all are straight enough (Douglas-Peucker).

    `points` holds the runs end to end, and `begins` marks the first point of each. Returns it with the new
    beginnings.
    """
    rows = np.arange(len(points))
    while len(rows):
        first = np.flatnonzero(begins[rows])
        run = np.cumsum(begins[rows]) - 1
        start, end = points[rows[first]], points[rows[np.append(first[1:], len(rows)) - 1]]
        direction = (end - start) / np.maximum(np.linalg.norm(end - start, axis=1), 1e-9)[:, None]
        offset = points[rows] - start[run]
        stray = np.einsum("ij,ij->i", offset, offset) - np.einsum("ij,ij->i", offset, direction[run]) ** 2
        farthest = first_least(-stray, run)
        bent = (stray[farthest] > _BEND**2) & (farthest > first)
        begins[rows[farthest[bent]]] = True
        rows = rows[bent[run]]
    return begins


def _extend(outline: EdgePoints, tip: Ints, adjacent: Ints, along: Floats, cell: float) -> Floats:
    """The end point of each run, a little past its last edge `tip`: at a corner, halfway to the next run, or a
    quarter of a cell on at a wall or an inner corner. `adjacent` gives the edge that comes after each edge in the
    direction `along`.
    """
    neighbour, point = adjacent[tip], outline.point[tip]
    gap = ((outline.point[neighbour, :2] - point[:, :2]) * along).sum(axis=1)
    extra = np.where(outline.at_corner[neighbour], np.clip(gap, 0, cell), np.clip(gap / 2, 0, cell * 0.71))
    turns = (outline.outward[neighbour] * along).sum(axis=1) < -0.5
    extra[(neighbour == NO_SPAN) | turns] = cell / 4
    point[:, :2] += along * np.where(outline.at_corner[tip], 0, extra)[:, None]
    return point
