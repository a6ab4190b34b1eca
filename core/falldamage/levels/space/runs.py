"""Merge the exits, one a column, into straight runs of ledge that share one fall."""

from typing import NamedTuple

import numpy as np

from falldamage.levels.arrays import Ints, Mask, changes, first_least, islands
from falldamage.levels.level import Floats
from falldamage.levels.space.edges import Brinks, Exits
from falldamage.levels.space.spans import TICKS, VOID

SPREAD = TICKS // 5
"""Along a slope a run ends each time the fall has changed by this much."""
_SECTORS = 16
_BEND = 0.08  # metres that an edge may stray from its run
_SHORTEST = 0.05


class Runs(NamedTuple):
    start: Floats
    end: Floats
    middle: Ints
    """The exit that speaks for the run."""


def merge_runs(walks: Ints, exits: Exits, brinks: Brinks, fall: Ints, kind: Ints, cell: float) -> Runs:
    """Only exits of one `kind` share a run. A run goes with the drop on its right."""
    count = len(fall)
    if not count:
        return Runs(np.empty((0, 3)), np.empty((0, 3)), np.empty(0, dtype=np.intp))
    after = _following(walks, exits)
    one = np.flatnonzero(after != VOID)
    other = after[one]
    before = np.full(count, VOID)
    before[other] = one

    # Within one sector of the compass an edge cannot turn back, so sorting along it puts a chain in order.
    sector = np.rint(np.arctan2(brinks.outward[:, 1], brinks.outward[:, 0]) * _SECTORS / (2 * np.pi)) % _SECTORS
    band = (fall - 3) // SPREAD
    differs = (np.abs(fall[after] - fall) > 2) & (after != VOID)
    steady = ~differs & (after != VOID)
    steps_down = differs[one] & (steady[other] | (steady[before[one]] & (before[one] != VOID)))
    alike = (sector[one] == sector[other]) & (kind[one] == kind[other]) & (band[one] == band[other]) & ~steps_down
    chain = islands(count, one[alike], other[alike])
    angle = sector * 2 * np.pi / _SECTORS
    order = np.lexsort((brinks.point[:, 1] * np.cos(angle) - brinks.point[:, 0] * np.sin(angle), chain))

    begins = np.flatnonzero(_straighten(brinks.point[order], changes(chain[order])))
    ends = np.append(begins[1:], count) - 1
    run = np.repeat(np.arange(len(begins)), ends - begins + 1)
    off_middle = np.abs(2 * np.arange(count) - (begins + ends)[run]) + brinks.at_corner[order] * 2 * count
    middle = order[first_least(off_middle, run)]
    along = brinks.outward[middle][:, ::-1] * [-1, 1]
    start = _extend(brinks, order[begins], before, -along, cell)
    end = _extend(brinks, order[ends], after, along, cell)
    # The fan of directions around a bare corner has no length.
    fan = brinks.at_corner[middle] & (np.hypot(*(brinks.point[order[ends]] - brinks.point[order[begins]]).T[:2]) < 1e-3)
    kept = (np.hypot(*(end - start).T[:2]) >= _SHORTEST) & ~fan
    return Runs(start[kept], end[kept], middle[kept])


def _following(walks: Ints, exits: Exits) -> Ints:
    """The next exit along the edge: round an outer corner, straight on, or round an inner corner."""
    keys = exits.way * walks.shape[1] + exits.span  # already in order
    left = (exits.way + 1) % 4
    beside = walks[left, exits.span]
    after = np.full(len(keys), VOID)
    for way, span in (((left + 2) % 4, walks[exits.way, beside]), (exits.way, beside), (left, exits.span)):
        wanted = way * walks.shape[1] + span
        found = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
        after = np.where((keys[found] == wanted) & (span != VOID), found, after)
    return after


def _straighten(points: Floats, begins: Mask) -> Mask:
    """Split runs at their farthest point from the straight line, until all are straight enough."""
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


def _extend(brinks: Brinks, tip: Ints, neighbours: Ints, along: Floats, cell: float) -> Floats:
    """Lengthen a run past its last exit: to a corner, halfway to the next run, or a little at a wall or nook."""
    neighbour, point = neighbours[tip], brinks.point[tip]
    gap = ((brinks.point[neighbour, :2] - point[:, :2]) * along).sum(axis=1)
    extra = np.where(brinks.at_corner[neighbour], np.clip(gap, 0, cell), np.clip(gap / 2, 0, cell * 0.71))
    turns = (brinks.outward[neighbour] * along).sum(axis=1) < -0.5
    extra[(neighbour == VOID) | turns] = cell / 4
    point[:, :2] += along * np.where(brinks.at_corner[tip], 0, extra)[:, None]
    return point
