"""The terrain of a 3D level: where the body can walk from column to column, and where the floor ends instead.

Each walkable span has four sides. A side leads to a neighbour, is blocked by a wall, or is an edge:

    ###
    ###  A   B              A to B: neighbours
    ###########             A to the west: blocked
    ###########   C         B to the east: an edge, since C is more than a step down
    ################
"""

import math
from typing import Self

import numpy as np

from falldamage.levels.arrays import Ints, Mask, batches, changes, first_least
from falldamage.levels.progress import Progress, quietly, stage
from falldamage.levels.terrain.heightfield import NO_SPAN, SKY, TICKS_PER_METRE, WALKABLE
from falldamage.levels.terrain.mesh.contact import Contacts, nearest_on_outline
from falldamage.levels.terrain.mesh.world import World
from falldamage.levels.terrain.terrain import COMPASS, EdgePoints, FloorEdges
from falldamage.levels.triangles import normals

_STAIR_PROBES = 4


class MeshTerrain(World):
    """Its `edges` are sorted by direction, and then by span."""

    def with_edges(self, progress: Progress) -> Self:
        self.neighbours, span, direction, floor, column = _find_neighbours(self, stage(progress, 0, 0.5))
        self.edges = _edges(self, span, direction, floor, column, stage(progress, 0.5, 1))
        return self

    def outline(self, spans: Ints, direction: Ints) -> EdgePoints:
        return _outline(self, spans, direction, quietly)


def _find_neighbours(world: World, progress: Progress) -> tuple[Ints, Ints, Ints, Ints, Ints]:
    """Find out where each of the four sides of every walkable span leads.

    Returns the table of neighbours. Four arrays follow, with a row for each side that is open but leads to no
    neighbour: the span, the direction, and the span and the column that lie beyond.
    """
    solid, grid = world.solid, world.grid
    # The bottom of the next span up in the same column.
    roof = np.append(np.where(solid.column[1:] == solid.column[:-1], solid.low[1:], SKY), np.int32(SKY))
    neighbours = _flat_neighbours(world, roof, progress)
    # For each side that is left, look up the floor in the next column, and whether the body fits through to it.
    direction, span = np.divmod(np.flatnonzero((neighbours == NO_SPAN) & world.walkable), len(solid.top))
    column = grid.beside(solid.column[span], direction)
    is_open = grid.is_wide(solid.column[span]) | grid.is_wide(column)
    neighbours[direction[is_open], span[is_open]] = world.across_open_ground(span[is_open], column[is_open])
    direction, span, column = direction[~is_open], span[~is_open], column[~is_open]
    feet = solid.top[span]
    floor, over = solid.around(column, feet + world.step)
    ground = solid.top[floor]
    passes = (solid.low[over] >= feet) & (roof[span] >= ground)
    walked = passes & world.walkable[floor] & (ground >= feet - world.max_stair_drop)
    maybe_stairs = np.flatnonzero(walked & (ground < feet - world.step))
    for batch in batches(len(maybe_stairs)):
        progress(0.5 + 0.5 * batch.start / len(maybe_stairs))
        some = maybe_stairs[batch]
        walked[some] = _are_stairs(world, span[some], floor[some], direction[some])
    # What is walked down is also walked up.
    neighbours[(direction[walked] + 2) % 4, floor[walked]] = span[walked]
    neighbours[direction[walked], span[walked]] = floor[walked]
    leaves = passes & ~walked & ~world.wedged[span]
    return neighbours, span[leaves], direction[leaves], floor[leaves], column[leaves]


def _flat_neighbours(world: World, roof: Ints, progress: Progress) -> Ints:
    """The table of neighbours, for the sides that need no search. That is most of them: within a floor, the nth span
    of one column adjoins the nth span of the next.
    """
    solid, walkable = world.solid, world.walkable
    neighbours = np.full((4, len(solid.top)), NO_SPAN, dtype=np.int32)
    for some in batches(len(solid), 2**15):
        progress(0.5 * some.start / len(solid))
        span, column, feet = np.arange(some.start, some.stop), solid.column[some].astype(np.intp), solid.top[some]
        nth = span - solid.first_in(column)
        for direction in (0, 1):
            beside = column + world.grid.steps[direction]
            other = np.minimum(solid.first_in(beside) + nth, len(solid))
            ground = solid.top.take(other)
            flat = (solid.column.take(other) == beside) & (np.abs(ground - feet) <= world.step)
            flat &= walkable[some] & walkable.take(other) & (roof.take(other) >= feet) & (roof[some] >= ground)
            neighbours[direction, some] = np.where(flat, other, NO_SPAN)
            neighbours[direction + 2][other[flat]] = span[flat]
    return neighbours


def _are_stairs(world: World, upper: Ints, lower: Ints, direction: Ints) -> Mask:
    """Whether the body gets from each `upper` span to the `lower` one beside it in small steps.

    Narrow stairs can descend more than Step Height within one cell, and the grid alone would take them for a
    drop. So the body is tried on the triangles themselves, at a few places between the two columns.
    """
    solid, grid = world.solid, world.grid
    owner, entry = world.supports(np.stack([upper, lower], axis=1).ravel())
    owner //= 2  # the two spans of a pair share their triangles
    used, triangle = np.unique(solid.support[entry], return_inverse=True)
    contacts = Contacts(world.faces.corners.take(used, axis=2), world.radius)
    x, y = grid.place(solid.column[upper][owner])
    heights = [grid.metres(solid.top[upper])]
    bottom = grid.metres(solid.top[lower])
    for probe in range(1, _STAIR_PROBES):
        east, north = (COMPASS * grid.cell * probe / _STAIR_PROBES)[direction[owner]].T
        top = contacts.heights(triangle, x + east, y + north)[1] + contacts.origin[2][triangle]
        heights.append(np.fmax(np.fmax.reduceat(top, np.flatnonzero(changes(owner))), bottom))
    # A ramp is walked even with no Step Height.
    tallest = max(world.step / TICKS_PER_METRE, world.steepest_floor * grid.cell / _STAIR_PROBES)
    stairs: Mask = np.diff([*heights, bottom], axis=0).min(axis=0) >= -tallest
    return stairs


def _edges(world: World, span: Ints, direction: Ints, floor: Ints, column: Ints, progress: Progress) -> FloorEdges:
    """A bevel or a thin kerb cannot be stood on, but is within a step of the floor, so the body is moved on across it
    before it falls. Where a wall blocks that, there is no edge.
    """
    solid, feet = world.solid, world.solid.top[span]
    height, last = np.maximum(feet, solid.top[floor]), feet.copy()
    kept = np.ones(len(span), dtype=np.bool_)
    moving = np.arange(len(span))
    for _ in range(math.ceil(2 * world.radius / world.grid.cell) + 2):
        moving = moving[world.steep[floor[moving]] & (solid.top[floor[moving]] >= feet[moving] - world.step)]
        last[moving] = solid.top[floor[moving]]
        column[moving] += world.grid.steps[direction[moving]]
        floor[moving], over = solid.around(column[moving], feet[moving] + world.step)
        height[moving] = np.maximum(last[moving], solid.top[floor[moving]])
        kept[moving] = solid.low[over] >= last[moving]
        moving = moving[kept[moving]]
    onto_steep = world.steep[floor] & ~world.wall[floor] & (solid.top[floor] >= last - world.step)
    # Where a kill volume lies on the floor, the triangles have no edge to tell the direction.
    floor_goes_on = ~world.walkable[floor] & ~world.steep[floor] & (solid.top[floor] >= height - world.step)
    span, direction, column, floor_goes_on = span[kept], direction[kept], column[kept], floor_goes_on[kept]
    outline, beyond = _outline(world, span, direction, progress), np.stack(world.grid.place(column), axis=1)
    ahead = COMPASS[direction[floor_goes_on]]
    outline.point[floor_goes_on, :2] = beyond[floor_goes_on] + ahead * (world.radius - world.grid.cell / 2)
    outline.outward[floor_goes_on], outline.at_corner[floor_goes_on] = ahead, False
    leave = outline.point[:, :2] + outline.outward * world.radius
    past_kerb = np.hypot(*(beyond - leave).T) > 1.5 * world.grid.cell
    return FloorEdges(
        span=span,
        direction=direction,
        stand=world.standing_at(span),
        leave=np.where((past_kerb | floor_goes_on)[:, None], beyond, leave),
        column=column,
        feet=height[kept],
        onto_steep=onto_steep[kept],
        outline=outline,
    )


def _outline(world: World, spans: Ints, direction: Ints, progress: Progress) -> EdgePoints:
    """Find each edge on the triangles underfoot, since the grid says only between which columns it is.

    A probe is put just beyond each edge, and the nearest point on the outline of those triangles is taken.
    """
    solid, grid, count = world.solid, world.grid, len(spans)
    normal = normals(world.faces.corners)
    slope = np.hypot(normal[0], normal[1]) / np.maximum(np.abs(normal[2]), 1e-30)
    # On a slope, a triangle under one side of the body may be this far below the feet and still carry it.
    underfoot = (0.02 + 2 * world.radius * slope) * TICKS_PER_METRE
    ahead = COMPASS[direction]
    # The probe is nearer to the next column than the body's radius, so it is past the edge.
    probe = np.stack(grid.place(solid.column[spans]), axis=1) + ahead * max(grid.cell - 0.8 * world.radius, 0)
    point, at_corner = np.empty((count, 3)), np.empty(count, dtype=np.bool_)
    for some in batches(count, 2**12):
        progress(some.start / count)
        owner, entry = world.supports(spans[some])
        triangle = solid.support[entry]
        supporting = solid.top[spans[some]][owner] - solid.support_top[entry] <= underfoot[triangle]
        supporting &= (world.faces.flags[triangle] >= WALKABLE) | world.steep[spans[some]][owner]
        owner, triangle = owner[supporting], triangle[supporting]
        x, y = probe[some][owner].T
        nearest, corner = nearest_on_outline(world.faces.corners.take(triangle, axis=2), x, y)
        # Seen from above, several triangles may be equally near. The highest wins, since the body stands on that one.
        # At equal heights, a point on a side wins over a corner.
        tie_break = corner * 1e-7 - nearest[2] * 1e-5
        best = first_least(np.hypot(nearest[0] - x, nearest[1] - y) + tie_break, owner)
        point[some], at_corner[some] = nearest[:, best].T, corner[best]
    outward = probe - point[:, :2]
    outward /= np.maximum(np.hypot(*outward.T), 1e-12)[:, None]
    points_back = (outward * ahead).sum(axis=1) < -0.5  # as where the floor goes on under a kerb
    outward[points_back], point[points_back, :2] = ahead[points_back], probe[points_back]
    return EdgePoints(point, outward, at_corner & ~points_back)
