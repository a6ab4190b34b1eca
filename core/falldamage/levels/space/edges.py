"""Where the body can walk from column to column, and where the ground ends instead."""

import math
from typing import NamedTuple

import numpy as np

from falldamage.levels.arrays import Ints, Mask, batches, changes, expand, first_least
from falldamage.levels.level import Floats
from falldamage.levels.progress import Progress
from falldamage.levels.space.contact import Contacts, nearest_on_outline, normals
from falldamage.levels.space.spans import SKY, STANDABLE, TICKS, VOID
from falldamage.levels.space.world import World

COMPASS = np.array([[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]])
_STAIR_PROBES = 4


class Exits(NamedTuple):
    """Each is one way of leaving a standable span other than by walking."""

    span: Ints
    way: Ints
    """An index into COMPASS."""
    column: Ints
    """Where the body is once past the edge."""
    height: Ints
    gentle: Mask
    """It has only gone a little way down a steep face, without falling."""


class Brinks(NamedTuple):
    """The exact place on the level's own faces where each exit is."""

    point: Floats
    outward: Floats
    at_corner: Mask


def find_exits(world: World, progress: Progress) -> tuple[Ints, Exits]:
    """Returns, as (way, span), the span that the body walks on to, or VOID; and the exits."""
    solid, steps = world.solid, world.grid.steps
    roof = np.append(np.where(solid.column[1:] == solid.column[:-1], solid.low[1:], SKY), np.int32(SKY))
    walks = _level_walks(world, roof, progress)
    way, span = np.divmod(np.flatnonzero((walks == VOID) & world.standable), len(solid.top))
    column, feet = solid.column[span] + steps[way], solid.top[span]
    floor, over = solid.around(column, feet + world.step)
    ground = solid.top[floor]
    passes = (solid.low[over] >= feet) & (roof[span] >= ground)
    walked = passes & world.standable[floor] & (ground >= feet - world.stair)
    doubtful = np.flatnonzero(walked & (ground < feet - world.step))
    for batch in batches(len(doubtful)):
        progress(0.5 + 0.5 * batch.start / len(doubtful))
        some = doubtful[batch]
        walked[some] = _are_stairs(world, span[some], floor[some], way[some])
    walks[(way[walked] + 2) % 4, floor[walked]] = span[walked]
    walks[way[walked], span[walked]] = floor[walked]
    left = passes & ~walked
    return walks, _past_steep_lips(world, span[left], way[left], column[left], floor[left])


def _level_walks(world: World, roof: Ints, progress: Progress) -> Ints:
    """Settle the inside of floors without a search: there the nth span of a column adjoins the nth of the next."""
    solid, standable = world.solid, world.standable
    walks = np.full((4, len(solid.top)), VOID, dtype=np.int32)
    for some in batches(len(solid), 2**15):
        progress(0.5 * some.start / len(solid))
        span, column, feet = np.arange(some.start, some.stop), solid.column[some].astype(np.intp), solid.top[some]
        nth = span - solid.first.take(column)
        for way in (0, 1):
            beside = column + world.grid.steps[way]
            other = np.minimum(solid.first.take(beside) + nth, len(solid))
            ground = solid.top.take(other)
            level = (solid.column.take(other) == beside) & (np.abs(ground - feet) <= world.step)
            level &= standable[some] & standable.take(other) & (roof.take(other) >= feet) & (roof[some] >= ground)
            walks[way, some] = np.where(level, other, VOID)
            walks[way + 2][other[level]] = span[level]
    return walks


def _supports(world: World, span: Ints) -> tuple[Ints, Ints]:
    first = world.solid.first_support
    return expand(first[span], first[span + 1] - first[span])


def _are_stairs(world: World, upper: Ints, lower: Ints, way: Ints) -> Mask:
    """Whether the body gets down in small steps, when it is tried at places between the two columns."""
    solid, grid = world.solid, world.grid
    owner, entry = _supports(world, np.stack([upper, lower], axis=1).ravel())
    owner //= 2
    used, triangle = np.unique(solid.support[entry], return_inverse=True)
    contacts = Contacts(world.faces.corners.take(used, axis=2), world.radius)
    x, y = grid.place(solid.column[upper][owner])
    heights = [grid.metres(solid.top[upper])]
    bottom = grid.metres(solid.top[lower])
    for probe in range(1, _STAIR_PROBES):
        east, north = (COMPASS * grid.cell * probe / _STAIR_PROBES)[way[owner]].T
        top = contacts.heights(triangle, x + east, y + north)[1] + contacts.origin[2][triangle]
        heights.append(np.fmax(np.fmax.reduceat(top, np.flatnonzero(changes(owner))), bottom))
    tallest = max(world.step / TICKS, 1.05 * grid.cell / _STAIR_PROBES)  # a ramp is walked even with no Step Height
    stairs: Mask = np.diff([*heights, bottom], axis=0).min(axis=0) >= -tallest
    return stairs


def _past_steep_lips(world: World, span: Ints, way: Ints, column: Ints, floor: Ints) -> Exits:
    """Carry on over a bevel or a thin kerb, which cannot be stood on but is within a step of the floor."""
    solid, feet = world.solid, world.solid.top[span]
    height, last = np.maximum(feet, solid.top[floor]), feet.copy()
    kept = np.ones(len(span), dtype=np.bool_)
    moving = np.arange(len(span))
    for _ in range(math.ceil(2 * world.radius / world.grid.cell) + 2):
        moving = moving[world.steep[floor[moving]] & (solid.top[floor[moving]] >= feet[moving] - world.step)]
        last[moving] = solid.top[floor[moving]]
        column[moving] += world.grid.steps[way[moving]]
        floor[moving], over = solid.around(column[moving], feet[moving] + world.step)
        height[moving] = np.maximum(last[moving], solid.top[floor[moving]])
        kept[moving] = solid.low[over] >= last[moving]
        moving = moving[kept[moving]]
    gentle = world.steep[floor] & ~world.sheer[floor] & (solid.top[floor] >= last - world.step)
    return Exits(span[kept], way[kept], column[kept], height[kept], gentle[kept])


def find_brinks(world: World, exits: Exits, progress: Progress) -> Brinks:
    """The grid says only between which columns the ground ends. The triangles underfoot say where, and which way."""
    solid, grid, count = world.solid, world.grid, len(exits.span)
    normal = normals(world.faces.corners)
    slope = np.hypot(normal[0], normal[1]) / np.maximum(np.abs(normal[2]), 1e-30)
    underfoot = (0.02 + 2 * world.radius * slope) * TICKS
    ahead = COMPASS[exits.way]
    # This spot is nearer to the next column than the body's radius, so it is past the edge.
    spot = np.stack(grid.place(solid.column[exits.span]), axis=1) + ahead * max(grid.cell - 0.8 * world.radius, 0)
    point, at_corner = np.empty((count, 3)), np.empty(count, dtype=np.bool_)
    for some in batches(count, 2**12):
        progress(some.start / count)
        owner, entry = _supports(world, exits.span[some])
        triangle = solid.support[entry]
        bearing = solid.top[exits.span[some]][owner] - solid.support_top[entry] <= underfoot[triangle]
        bearing &= (world.faces.tag[triangle] >= STANDABLE) | world.steep[exits.span[some]][owner]
        owner, triangle = owner[bearing], triangle[bearing]
        x, y = spot[some][owner].T
        nearest, corner = nearest_on_outline(world.faces.corners.take(triangle, axis=2), x, y)
        best = first_least(np.hypot(nearest[0] - x, nearest[1] - y) + corner * 1e-7, owner)
        point[some], at_corner[some] = nearest[:, best].T, corner[best]
    outward = spot - point[:, :2]
    outward /= np.maximum(np.hypot(*outward.T), 1e-12)[:, None]
    astray = (outward * ahead).sum(axis=1) < -0.5  # the floor goes on under a kerb
    outward[astray], point[astray, :2] = ahead[astray], spot[astray]
    return Brinks(point, outward, at_corner & ~astray)
