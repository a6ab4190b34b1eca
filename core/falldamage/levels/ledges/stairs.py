r"""The heads of stairs that a running player flies down. A walker finds no edge there, but the fall is a real one.

####--.._
######    '.
########    \
##########   |
############ v
"""

import numpy as np

from falldamage.levels.arrays import Ints, Mask, pick, stacked
from falldamage.levels.ledges.running import Running
from falldamage.levels.moves.layout import Layout
from falldamage.levels.progress import Progress
from falldamage.levels.terrain.heightfield import NO_SPAN, TICKS_PER_METRE
from falldamage.levels.terrain.terrain import COMPASS, FloorEdges, Terrain
from falldamage.simulation.player import Player

LEAST_FLIGHT = 2
"""In heights of the body. A runner hops down almost any stairs, and the short hops would bury the real ledges."""
_LEAST_RISER = TICKS_PER_METRE // 20
_LANDING = 1.0
"""Metres behind the head of a flight, where the floor is no higher."""
_ASKEW = 1.5
"""Stairs that run askew to the grid are up to this much longer along it."""


def stair_heads(layout: Layout, player: Player, body_height: float, progress: Progress) -> FloorEdges:
    terrain, least = layout.terrain, LEAST_FLIGHT * body_height
    heads = stacked([_top_steps(terrain, player, least, direction) for direction in terrain.grid.directions])
    fall = Running(layout, player, heads).at_top_speed(np.arange(len(heads.span)), progress).fall
    return pick(heads, fall.peak - fall.below.stop > least * TICKS_PER_METRE)


def _top_steps(terrain: Terrain, player: Player, least: float, direction: int) -> FloorEdges:
    """Where a level floor steps down in one direction, has not just done so, and goes on down for `least` metres."""
    grid, solid, ahead = terrain.grid, terrain.solid, terrain.neighbours[direction]
    span: Ints = np.flatnonzero((solid.top.take(ahead) <= solid.top - _LEAST_RISER) & (ahead != NO_SPAN))
    at_rim = grid.inside(solid.column[ahead[span]], terrain.standing_at(span)[:, :2])
    behind = terrain.below(
        grid.column_at(*(at_rim - COMPASS[direction] * _LANDING).T), solid.top[span] + terrain.height
    )
    span = span[(behind.stop < solid.top[span] + _LEAST_RISER) & ~grid.is_wide(solid.column[span])]
    span = span[_stays_under_runner(terrain, player, least, span, direction)]
    span = span[terrain.is_level(span) & terrain.is_level(ahead[span])]
    directions, column, feet = np.full(len(span), direction), solid.column[ahead[span]], solid.top[span]
    outline = terrain.outline(span, directions)
    leave = grid.inside(column, outline.point[:, :2] + outline.outward * terrain.radius)
    is_steep = np.zeros(len(span), dtype=np.bool_)
    return FloorEdges(span, directions, terrain.standing_at(span), leave, column, feet, is_steep, outline)


def _stays_under_runner(terrain: Terrain, player: Player, least: float, top: Ints, direction: int) -> Mask:
    """Whether a walk from each `top` step gets `least` metres down, before a runner would surely have landed. This
    only tells what is worth sweeping. A drop beyond a few steps is a ledge of its own, and does not count.
    """
    solid, ahead, found = terrain.solid, terrain.neighbours[direction], np.zeros(len(top), dtype=np.bool_)
    rows, span = np.arange(len(top)), ahead[top]
    start = terrain.standing_at(span)[:, direction % 2]
    while len(rows):
        down = (solid.top[top[rows]] - solid.top[span]) / TICKS_PER_METRE
        found[rows[down > least]] = True
        across = np.abs(terrain.grid.place(solid.column[span])[direction % 2] - start[rows])
        is_under = across <= _ASKEW * player.top_speed * player.flight.fall_time(np.maximum(down, 0), np)
        # A walker who meets the side of askew stairs keeps along it.
        left, right = (ahead[terrain.neighbours[(direction + turn) % 4, span]] for turn in (1, 3))
        span = np.where(ahead[span] != NO_SPAN, ahead[span], np.maximum(left, right))
        goes_on = is_under & (down > 0) & (down <= least) & (span != NO_SPAN)
        rows, span = rows[goes_on], span[goes_on]
    return found
