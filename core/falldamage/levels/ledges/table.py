"""The table of ledges: the edges whose falls are drops."""

import numpy as np

from falldamage.levels.arrays import Ints, Mask, pick
from falldamage.levels.graph import Graph
from falldamage.levels.ledges.leaving import EdgeFalls
from falldamage.levels.ledges.runs import FALL_BAND, merge_runs
from falldamage.levels.moves.layout import Layout
from falldamage.levels.results import LandsOn, Ledges
from falldamage.levels.terrain.heightfield import NO_SPAN, SKY, TICKS_PER_METRE

_SIDE_VIEW_LENGTH = 0.25
"""Seen from the side a ledge is a point. It is reported as this many metres of the floor that leads up to it."""


def find_ledges(layout: Layout, graph: Graph, falls: EdgeFalls) -> tuple[Ledges, Ints]:
    """Also returns the edge whose fall each ledge reports. Nobody has to take a fall that a ladder leads down."""
    terrain, grid, edges, below = layout.terrain, layout.terrain.grid, layout.terrain.edges, falls.below
    rows = np.flatnonzero(falls.is_drop & ~layout.beside_ladder(edges.column, edges.feet, below.stop))
    node, bottomless = layout.node_of_span[edges.span], below.stop == -SKY
    landing = falls.landing.copy()
    landing[bottomless, 2] = terrain.pit
    fall = np.where(bottomless, 0, np.maximum(falls.peak - grid.ticks(landing[:, 2]), 0))
    reached: Mask = graph.reached[node]
    caught = layout.ends_in_fixture(falls.column, falls.height, below.stop)
    outward = np.pad(falls.ledge.outward, ((0, 0), (0, 1)))
    if grid.is_side_view:
        start = falls.ledge.point[rows]
        end = start - outward[rows] * _SIDE_VIEW_LENGTH
    else:
        depth_band, modifier = (below.depth - 1) // FALL_BAND, layout.modifier_of_span[below.floor]
        traits = np.stack([below.lands_on, depth_band, reached, bottomless, caught, modifier], axis=1)
        start, end, middle = merge_runs(terrain, pick(edges, rows), pick(falls.ledge, rows), fall[rows], traits[rows])
        rows = rows[middle]
    is_on_floor = (below.lands_on[rows] == LandsOn.GROUND) | (below.lands_on[rows] == LandsOn.NO_FALL_DAMAGE)
    ledges = Ledges(
        start=grid.own_axes(start),
        end=grid.own_axes(end),
        outward=grid.own_axes(outward[rows]),
        length=np.linalg.norm(end - start, axis=1),
        fall_height=np.where(bottomless, np.nan, fall / TICKS_PER_METRE)[rows],
        landing=grid.own_axes(landing[rows]),
        surface=below.lands_on[rows],
        water_depth=below.depth[rows] / TICKS_PER_METRE,
        reachable=reached[rows],
        node=node[rows],
        part=terrain.parts_of(edges.span[rows]),
        landing_node=layout.node_of_span[below.floor[rows]],
        landing_part=terrain.parts_of(np.where(is_on_floor, below.floor[rows], NO_SPAN)),
        caught=caught[rows],
    )
    return ledges, rows
