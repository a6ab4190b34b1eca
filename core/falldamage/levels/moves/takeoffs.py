"""Where a body leaves the floor. Each function gives bodies at a run, of which the abilities make other flights."""

import numpy as np

from falldamage.levels.arrays import Ints, Mask, least_by_key, pick, put, stacked, unit_vectors
from falldamage.levels.graph import MoveKind, Moves, NodeKind
from falldamage.levels.moves.fixtures import FOOTINGS
from falldamage.levels.moves.flights import Flights, Player
from falldamage.levels.moves.layout import Layout
from falldamage.levels.terrain.heightfield import NO_SPAN, ONE_WAY, TICKS_PER_METRE
from falldamage.levels.terrain.terrain import COMPASS, Terrain

PAST_THE_TARGET = 1.0
"""Metres that a flight goes on beyond the place that it is meant for."""


def off_edges(layout: Layout, player: Player) -> Flights:
    """One for each of the terrain's edges. Where a kill volume ends the floor, the body leaves before it is in that."""
    terrain, edges = layout.terrain, layout.terrain.edges
    node, heading = layout.node_of_span[edges.span], edges.outline.outward
    flights = Flights.running(player, node, edges.stand, edges.leave, edges.column, edges.feet, heading)
    rows = np.flatnonzero(terrain.below(edges.column, edges.feet).hazard <= edges.feet)
    flights = pick(flights, np.arange(flights.size))  # a copy, since the terrain keeps its edges
    put(flights, rows, Flights.on_the_spot(terrain, player, node[rows], edges.stand[rows], heading[rows]))
    return flights


def once_clear(takeoffs: Flights, terrain: Terrain) -> Flights:
    """The same, from where they are clear of their edge. They head back in under it."""
    stretch = takeoffs.stretch
    place = stretch.place if terrain.grid.is_side_view else terrain.grid.near_axis(stretch.column, stretch.place)
    turn = np.column_stack([place, takeoffs.departure.start[:, 2]])
    return takeoffs.departing(turn=turn).flying(place=place, heading=-stretch.heading)


def every_second(terrain: Terrain, column: Ints, direction: Ints) -> Mask:
    """Every floor is at least two columns wide for the body, so every second flight along an edge is enough."""
    row, across = np.divmod(column, terrain.grid.width)
    chosen: Mask = np.where(direction % 2, across, row) % 2 == 0
    return chosen


def _standing_on(layout: Layout, player: Player, spans: Ints, direction: Ints | None = None) -> Flights:
    terrain, heading = layout.terrain, np.zeros((len(spans), 2)) if direction is None else COMPASS[direction]
    return Flights.on_the_spot(terrain, player, layout.node_of_span[spans], terrain.standing_at(spans), heading)


def under_fixtures(layout: Layout, player: Player) -> Flights:
    """Straight up, to what hangs over the floor. Each patch tries each of them from where it gets highest."""
    terrain, spans = layout.terrain, layout.fixtures.floors_nearby()
    alike = layout.node_of_span[spans].astype(np.int64) << 16 | layout.fixtures.in_column[terrain.solid.column[spans]]
    reach = terrain.solid.top[spans] + np.minimum(
        terrain.headroom[spans], player.flight.highest_jump.rise * TICKS_PER_METRE
    )
    return _standing_on(layout, player, spans[least_by_key(-reach, alike)])


def through_one_way_floors(layout: Layout, player: Player) -> Flights:
    """A one-way platform can be dropped through."""
    solid = layout.terrain.solid
    spans = np.flatnonzero(layout.terrain.walkable & (solid.flags & ONE_WAY > 0))
    return _standing_on(layout, player, spans).flying(feet=solid.top[spans] - 1)


def before_steep_faces(layout: Layout, player: Player) -> Flights:
    """Where a floor ends at a rock, a bank or a pointed fence, which has no edge to drop from but may be jumped. A
    body that is wedged tries every way.
    """
    terrain, solid, steps = layout.terrain, layout.terrain.solid, layout.terrain.grid.steps
    direction, span = np.divmod(np.flatnonzero((terrain.neighbours == NO_SPAN) & terrain.walkable), len(solid.top))
    tried = (every_second(terrain, solid.column[span], direction) | terrain.wedged[span]) & (steps[direction] != 0)
    direction, span = direction[tried], span[tried]
    feet = solid.top[span]
    ahead = solid.around(solid.column[span] + steps[direction], feet)[1]
    is_low = solid.top[ahead] - feet <= player.flight.highest_jump.rise * TICKS_PER_METRE
    kept = terrain.steep[ahead] & (solid.low[ahead] < feet) & is_low
    return _standing_on(layout, player, span[kept], direction[kept])


def back_along(layout: Layout, player: Player, moves: Moves) -> tuple[Flights, Ints]:
    """From where each move lands, toward where it began. That is how a jump on to a ledge is found, since it may begin
    anywhere. Also returns the move of each flight: those that end on no footing have none.
    """
    terrain, kind = layout.terrain, layout.nodes.kind[moves.target]
    rows = np.flatnonzero(np.isin(kind, (NodeKind.FLOOR, NodeKind.WATER, *FOOTINGS)))
    moves = pick(moves, rows)
    to_start, to_turn = (moves.start - moves.end)[:, :2], (moves.turn - moves.end)[:, :2]
    # A body that steered back under its ledge has to go out from under it again.
    is_under = ((moves.turn - moves.start)[:, :2] * to_turn).sum(axis=1) > 1e-9
    heading, distance = unit_vectors(np.where(is_under[:, None], -to_turn, to_start))
    flights = Flights.on_the_spot(terrain, player, moves.target, moves.end, heading)
    kinds = np.where(kind[rows] == NodeKind.WATER, np.uint8(MoveKind.SWIM.code), flights.departure.kind)
    return flights.departing(kind=kinds, turn=moves.turn).flying(
        range=(distance * (1 + is_under) + PAST_THE_TARGET) * (distance > 0),
        turn_after=(distance - 1e-9) * is_under,
        clears=terrain.grid.ticks(moves.start[:, 2]),
    ), rows


def back_up(layout: Layout, player: Player, drops: Moves) -> Flights:
    """Back along each drop that may be low and short enough. One that is a mere step is also stepped up."""
    rise, distance = (drops.start - drops.end)[:, 2], np.hypot(*(drops.end - drops.turn).T[:2])
    is_step = np.isin(drops.kind, (MoveKind.WALK.code, MoveKind.SWIM.code))
    jumps = back_along(layout, player, pick(drops, distance <= player.range(rise)))[0]
    drops = pick(drops, is_step)
    steps, rows = back_along(layout, player, drops)
    kind = np.where(steps.are(MoveKind.SWIM), steps.departure.kind, np.uint8(MoveKind.WALK.code))
    # The body is lifted by as much as it fell, and carried across too quickly to sink.
    steps = steps.departing(kind=kind, jump_height=np.zeros(steps.size))
    return stacked([jumps, steps.flying(rise=drops.fall_height[rows], speed=np.full(steps.size, 1e9))])
