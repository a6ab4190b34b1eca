"""Where the body lands from each edge, when it steps, runs or jumps off and nobody steers."""

import math
from typing import NamedTuple

import numpy as np

from falldamage.levels.arrays import Ints, Mask, pick, put
from falldamage.levels.level import Floats
from falldamage.levels.moves.stretches import Stretches
from falldamage.levels.moves.sweep import sweep
from falldamage.levels.progress import Progress
from falldamage.levels.results import LandsOn
from falldamage.levels.terrain.heightfield import NO_SPAN, TICKS_PER_METRE
from falldamage.levels.terrain.terrain import STEEPEST_LANDING, EdgePoints, FloorEdges, GroundBelow, Terrain
from falldamage.model.levels import LeavesBy
from falldamage.simulation.player import Player


class EdgeFalls(NamedTuple):
    """One row an edge. Points are metres, and heights are ticks."""

    ledge: EdgePoints
    """Where the fall begins. That is the edge, or the foot of a bevel."""
    peak: Ints
    first_touch: Floats
    """Where the body comes down, before any slide."""
    column: Ints
    height: Ints
    """Where the last, straight part of the fall begins."""
    below: GroundBelow
    landing: Floats
    is_drop: Mask
    """It falls by more than a step, or dies on the way. Leaving a floor under water is no drop."""


def slid_down(terrain: Terrain, steep_lands: bool) -> Mask:
    """The spans that end no fall."""
    return terrain.wall if steep_lands else terrain.steep


def step_off(terrain: Terrain, edges: FloorEdges, steep_lands: bool) -> EdgeFalls:
    level, column = terrain.grid.ticks(edges.outline.point[:, 2]), _past_low_hazards(terrain, edges)
    falls = land(terrain, edges.outline, edges.leave, column, edges.feet, level, slid_down(terrain, steep_lands))
    if steep_lands:
        falls.is_drop[edges.onto_steep] = False  # walking on to a steep face is no fall
        put(falls, *_from_foot_of_bevels(terrain, edges))
    return falls


def land(
    terrain: Terrain, ledge: EdgePoints, places: Floats, column: Ints, feet: Ints, peak: Ints, slippery: Mask
) -> EdgeFalls:
    """Drop each body straight down, and let it slide down the spans marked in `slippery`."""
    first = terrain.below(column, feet)
    touch = terrain.landing_points(column, places, first)
    column, height, below = terrain.come_to_rest(column, feet, first, slippery)
    # A pit that is filled to the brim with a kill volume is still a drop. In 3D it is also measured to its floor.
    is_brimful = (below.lands_on == LandsOn.KILL) & (below.stop >= peak - terrain.step)
    bottom = np.where(is_brimful, np.maximum(terrain.solid.top_at(below.floor, column), terrain.bottom), below.stop)
    below = below if terrain.grid.is_side_view else below._replace(stop=bottom)
    landing, ledge = terrain.landing_points(column, touch[:, :2], below), pick(ledge, np.arange(len(column)))
    return EdgeFalls(ledge, peak.copy(), touch, column, height, below, landing, bottom < peak - terrain.step)


def _past_low_hazards(terrain: Terrain, edges: FloorEdges) -> Ints:
    """The column that each body falls in. A kill volume may stick out of its pit a little, which ends the floor a
    body's width before the rim. The fall is then looked for past the rim.
    """
    grid, feet, there = terrain.grid, edges.feet, edges.leave + edges.outline.outward * (2 * terrain.radius + 0.01)
    if terrain.kill is None:
        return edges.column
    hazard = terrain.kill.around(edges.column, feet)[1]
    is_low = (terrain.kill.low[hazard] <= feet) & (terrain.kill.top[hazard] < feet + terrain.height // 4)
    past_rim = grid.column_at(there[:, 0], there[:, 1])
    return np.where(is_low & (terrain.below(past_rim, feet).hazard <= feet), past_rim, edges.column)


def leap_off(
    terrain: Terrain, player: Player, edges: FloorEdges, move: LeavesBy, steep_lands: bool, progress: Progress
) -> EdgeFalls:
    """At Run Speed. The rise counts from the ledge itself, though a kerb may have lifted the feet already."""
    outward, slippery = edges.outline.outward, slid_down(terrain, steep_lands)
    stretches = Stretches.falling(edges.leave, edges.column, edges.feet, outward, player.run_speed, player.flight)
    level = terrain.grid.ticks(edges.outline.point[:, 2])
    peak = level + round(min(player.flight.jump_height, 1e4) * TICKS_PER_METRE) * (move is LeavesBy.JUMP)
    rise = np.maximum(peak - edges.feet, 0) / TICKS_PER_METRE
    ends = sweep(terrain, player.flight, stretches._replace(rise=rise), None, progress).ends
    falls = land(terrain, edges.outline, ends.place, ends.column, ends.feet, np.minimum(ends.peak, peak), slippery)
    falls.is_drop[falls.below.lands_on == LandsOn.KILL] = True
    return falls


def _from_foot_of_bevels(terrain: Terrain, edges: FloorEdges) -> tuple[Ints, EdgeFalls]:
    r"""A steep face that is walked on to may end over a drop. The ledge is then where the body last touches that face.
    Returns those edges, and their falls.

        ______
              \
               \  <- the ledge
               |
    """
    rows = np.flatnonzero(edges.onto_steep)
    steepest = math.tan(math.radians(STEEPEST_LANDING))
    one_column = max(terrain.step, round(terrain.grid.cell * steepest * TICKS_PER_METRE))
    slides = terrain.slide(edges.column[rows], edges.feet[rows], terrain.steep & ~terrain.wall, one_column)
    drops = (slides.span != NO_SPAN) & (terrain.below(slides.column, slides.height).stop < slides.height - one_column)
    span, direction, column, height = pick(slides, drops)
    foot = terrain.outline(span, direction)
    level = terrain.grid.ticks(foot.point[:, 2])
    return rows[drops], land(terrain, foot, foot.point[:, :2], column, height, level, terrain.wall)
