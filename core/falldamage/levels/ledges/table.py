"""The table of ledges, which are the edges whose falls are drops, and the table of their falls."""

from functools import partial
from typing import NamedTuple

import numpy as np

from falldamage.levels.arrays import Ints, Mask, pick, stacked
from falldamage.levels.graph import Graph
from falldamage.levels.ledges.leaving import EdgeFalls, leap_off, step_off
from falldamage.levels.ledges.running import Running
from falldamage.levels.ledges.runs import FALL_BAND, LedgeRuns, merge_runs
from falldamage.levels.ledges.stairs import stair_heads
from falldamage.levels.ledges.worst import Endings, likeness
from falldamage.levels.level import Floats
from falldamage.levels.moves.layout import Layout
from falldamage.levels.progress import Progress, stage
from falldamage.levels.results import LEAVES_BY, Falls, LandsOn, Ledges
from falldamage.levels.terrain.heightfield import NO_SPAN, SKY, TICKS_PER_METRE
from falldamage.levels.terrain.terrain import FloorEdges
from falldamage.model.levels import LeavesBy
from falldamage.simulation.player import Player

_SIDE_VIEW_LENGTH = 0.25
"""Seen from the side a ledge is a point. It is reported as this many metres of the floor that leads up to it."""
_FEW_EDGES = 4000
"""Most edges of a large 3D level are never reached. If there are more than this, each of their ledges is run off only
at its middle.
"""


class FoundLedges(NamedTuple):
    ledges: Ledges
    falls: Falls
    edges: FloorEdges
    """For each ledge, the edge whose falls it reports."""
    reached_drops: EdgeFalls
    """The listed fall of every edge that is reached, before they are merged."""


def find_ledges(
    layout: Layout, graph: Graph, player: Player, body_height: float, move: LeavesBy, progress: Progress
) -> FoundLedges:
    terrain, grid = layout.terrain, layout.terrain.grid
    edges, steps, listed = _drops(layout, player, body_height, move, stage(progress, 0, 0.3))
    node, each = layout.node_of_span[edges.span], np.arange(len(edges.span))
    reached: Mask = graph.reached[node]
    stepping = Endings.of(layout, each, steps.peak, steps.below, is_caught(layout, steps))
    running, outward = Running(layout, player, edges), np.pad(listed.ledge.outward, ((0, 0), (0, 1)))
    if grid.is_side_view:
        runs = running.worse_than(stepping, stage(progress, 0.3, 1))
        start, end, rows = listed.ledge.point, listed.ledge.point - outward * _SIDE_VIEW_LENGTH, each
    else:
        merge = partial(_merge, layout, edges, listed, reached)
        is_thinned = ~reached & (np.count_nonzero(~reached) > _FEW_EDGES)
        known = pick(stepping, each[:0]) if move is LeavesBy.STEP else stepping
        thinned, tried = merge(each[is_thinned], known), each[~is_thinned]
        runs = running.worse_than(pick(stepping, np.append(tried, thinned.middle)), stage(progress, 0.3, 1))
        start, end, rows = stacked([merge(tried, stacked([known, runs.ending])), thinned])

    ledge_of_edge = np.full(len(each), -1)
    ledge_of_edge[rows] = number = np.arange(len(rows))
    runs = pick(runs, ledge_of_edge[runs.ending.edge] >= 0)
    own = falls_table(layout, number, move, player.run_speed, pick(listed, rows))
    falls = [
        own,
        falls_table(layout, ledge_of_edge[runs.ending.edge], LeavesBy.RUN, runs.speed, runs.fall, runs.caught),
    ]
    if move is not LeavesBy.STEP:
        falls.append(falls_table(layout, number, LeavesBy.STEP, 0, pick(steps, rows)))
    ledges = Ledges(
        start=grid.own_axes(start),
        end=grid.own_axes(end),
        outward=grid.own_axes(outward[rows]),
        length=np.linalg.norm(end - start, axis=1),
        fall_height=own.fall_height,
        landing=own.landing,
        surface=own.surface,
        water_depth=own.water_depth,
        reachable=reached[rows],
        node=node[rows],
        part=terrain.parts_of(edges.span[rows]),
        landing_node=layout.node_of_span[listed.below.floor[rows]],
        landing_part=own.landing_part,
        caught=own.caught,
    )
    return FoundLedges(ledges, stacked(falls), pick(edges, rows), pick(listed, reached))


def _drops(
    layout: Layout, player: Player, body_height: float, move: LeavesBy, progress: Progress
) -> tuple[FloorEdges, EdgeFalls, EdgeFalls]:
    """The edges that make ledges, with the fall from each by a step, and by `move`. Nobody has to take a fall that a
    ladder leads down.
    """
    terrain, steep_lands = layout.terrain, layout.steep_lands
    edges = stacked([terrain.edges, stair_heads(layout, player, body_height, stage(progress, 0, 0.2))])
    is_stair = np.arange(len(edges.span)) >= len(terrain.edges.span)
    steps = listed = step_off(terrain, edges, steep_lands)
    if move is not LeavesBy.STEP:
        may_fall = steps.is_drop & ~(edges.onto_steep & steep_lands)
        rows = np.flatnonzero(may_fall | is_stair | edges.onto_steep & (edges.feet <= terrain.solid.top[edges.span]))
        edges, steps, is_stair = pick(edges, rows), pick(steps, rows), is_stair[rows]
        listed = leap_off(terrain, player, edges, move, steep_lands, stage(progress, 0.2, 1))
    rows = np.flatnonzero(
        listed.is_drop & ~layout.beside_ladder(edges.column, edges.feet, listed.below.stop) | is_stair
    )
    if not terrain.grid.is_side_view:  # runs are merged in this order
        rows = rows[np.lexsort((edges.span[rows], edges.direction[rows]))]
    steps = pick(steps, rows)
    return pick(edges, rows), steps, steps if move is LeavesBy.STEP else pick(listed, rows)


def _merge(
    layout: Layout, edges: FloorEdges, listed: EdgeFalls, reached: Mask, rows: Ints, others: Endings
) -> LedgeRuns:
    """Those `rows` as runs, each of which shares its listed fall and the `others`."""
    checksum, tallest = (column[rows] for column in likeness(others, len(edges.span)))
    falls = pick(listed, rows)
    below, heights = falls.below, np.column_stack([_ticks_fallen(layout, falls), tallest])
    landing = [below.lands_on, (below.depth - 1) // FALL_BAND, below.stop == -SKY, layout.modifier_of_span[below.floor]]
    traits = np.column_stack([*landing, is_caught(layout, falls), reached[rows], checksum])
    runs = merge_runs(layout.terrain, pick(edges, rows), falls.ledge, heights, traits)
    return runs._replace(middle=rows[runs.middle])


def is_caught(layout: Layout, falls: EdgeFalls) -> Mask:
    return layout.ends_in_fixture(falls.column, falls.height, falls.below.stop)


def _ticks_fallen(layout: Layout, falls: EdgeFalls) -> Ints:
    fallen = np.maximum(falls.peak - layout.terrain.grid.ticks(falls.landing[:, 2]), 0)
    return np.where(falls.below.stop == -SKY, 0, fallen)


def falls_table(
    layout: Layout, ledge: Ints, move: LeavesBy, speed: Floats | float, falls: EdgeFalls, caught: Mask | None = None
) -> Falls:
    """The same falls as a survey's results have them. Unless given, `caught` is judged where each comes down."""
    terrain, grid, below = layout.terrain, layout.terrain.grid, falls.below
    bottomless, landing, touch = below.stop == -SKY, falls.landing.copy(), falls.first_touch.copy()
    landing[bottomless, 2] = terrain.pit
    touch[:, 2] = np.maximum(touch[:, 2], landing[:, 2])
    is_on_floor = (below.lands_on == LandsOn.GROUND) | (below.lands_on == LandsOn.NO_FALL_DAMAGE)
    return Falls(
        ledge=ledge,
        move=np.full(len(ledge), LEAVES_BY.index(move), dtype=np.int8),
        speed=np.zeros(len(ledge)) + speed * (move is not LeavesBy.STEP),
        start=grid.own_axes(falls.ledge.point),
        peak=grid.metres(falls.peak),
        first_touch=grid.own_axes(touch),
        landing=grid.own_axes(landing),
        fall_height=np.where(bottomless, np.nan, _ticks_fallen(layout, falls) / TICKS_PER_METRE),
        surface=below.lands_on,
        water_depth=below.depth / TICKS_PER_METRE,
        landing_part=terrain.parts_of(np.where(is_on_floor, below.floor, NO_SPAN)),
        caught=is_caught(layout, falls) if caught is None else caught,
    )
