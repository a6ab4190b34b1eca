"""Where a body leaves the floor. Each function gives bodies at a run, of which the abilities make other flights."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from falldamage.levels.arrays import Ints, Mask, least_by_key, pick, put, stacked, unit_vectors
from falldamage.levels.graph import MoveKind, Moves, NodeKind
from falldamage.levels.level import Floats
from falldamage.levels.moves.abilities.ability import Ability
from falldamage.levels.moves.fixtures import FOOTINGS
from falldamage.levels.moves.flights import Flights
from falldamage.levels.moves.layout import Layout
from falldamage.levels.moves.stretches import AT_ONCE
from falldamage.levels.terrain.heightfield import NO_SPAN, ONE_WAY, as_ticks
from falldamage.levels.terrain.terrain import COMPASS, Terrain
from falldamage.simulation.player import Player

PAST_THE_TARGET = 1.0
"""Metres that a flight goes on beyond the place that it is meant for."""


class Takeoffs(NamedTuple):
    """Those that every player has."""

    edges: Flights
    off_footings: Flights
    """From ladders and platforms."""
    outward: Flights
    """Enough of those two to fly from, and those before low gates."""
    thrown: Flights
    """By pads and springs."""
    aimable: Flights
    """The edges, and one from each spring that throws straight up."""

    @classmethod
    def of(cls, layout: Layout, player: Player, abilities: Sequence[Ability]) -> Self:
        edges, terrain = off_edges(layout, player), layout.terrain
        offered = stacked([each for ability in abilities for each in ability.takeoffs(layout.fixtures)])
        is_at_will = offered.are(MoveKind.DROP)
        off_footings, thrown = pick(offered, is_at_will), pick(offered, ~is_at_will)
        is_flown = every_second(terrain, terrain.edges.column, terrain.edges.direction)
        straight_up = pick(thrown, thrown.stretch.speed == 0).flying(speed=player.run_speed)
        outward = stacked([pick(edges, is_flown), off_footings, *before_low_gates(layout, player)])
        return cls(edges, off_footings, outward, thrown, stacked([edges, straight_up]))

    def near(self, points: Floats, distance: float) -> Self:
        from scipy.spatial import KDTree  # slow to import, so it waits for a level

        tree = KDTree(points)

        def nearby(flights: Flights) -> Flights:
            return pick(flights, np.isfinite(tree.query(flights.departure.start, distance_upper_bound=distance)[0]))

        return type(self)(*map(nearby, self))


def ticks_up_to(player: Player) -> int:
    """The highest floor that the player gets on to with no wall to help."""
    return as_ticks(player.highest_in_air + (player.mantle.reach if player.mantle else 0))


def off_edges(layout: Layout, player: Player) -> Flights:
    """One for each of the terrain's edges. Where a kill volume ends the floor, the body leaves before it is in that."""
    terrain, edges = layout.terrain, layout.terrain.edges
    node, heading = layout.node_of_span[edges.span], edges.outline.outward
    flights = Flights.running(player, node, edges.stand, edges.leave, edges.column, edges.feet, heading)
    # Past a bevel the feet are lower already, but the fall began on the floor.
    flights = flights.departing(falls_from=np.maximum(edges.feet, terrain.grid.ticks(edges.outline.point[:, 2])))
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
    reach = terrain.solid.top[spans] + np.minimum(terrain.headroom[spans], ticks_up_to(player))
    return _standing_on(layout, player, spans[least_by_key(-reach, alike)])


def through_one_way_floors(layout: Layout, player: Player) -> Flights:
    """A one-way platform can be dropped through."""
    solid = layout.terrain.solid
    spans = np.flatnonzero(layout.terrain.walkable & (solid.flags & ONE_WAY > 0))
    return _standing_on(layout, player, spans).flying(feet=solid.top[spans] - 1)


def _blocked_sides(terrain: Terrain) -> tuple[Ints, Ints, Ints]:
    """Where something stands in the way of a floor: the floor's span, the direction, and that thing's span."""
    solid, steps = terrain.solid, terrain.grid.steps
    direction, span = np.divmod(np.flatnonzero((terrain.neighbours == NO_SPAN) & terrain.walkable), len(solid.top))
    # A body that is wedged tries every way.
    tried = (every_second(terrain, solid.column[span], direction) | terrain.wedged[span]) & (steps[direction] != 0)
    direction, span = direction[tried], span[tried]
    ahead = solid.around(
        np.clip(solid.column[span] + steps[direction], 0, terrain.grid.width * terrain.grid.rows - 1), solid.top[span]
    )[1]
    is_blocked = solid.low[ahead] < solid.top[span]
    return span[is_blocked], direction[is_blocked], ahead[is_blocked]


def before_steep_faces(layout: Layout, player: Player) -> Flights:
    """Where a floor ends at a rock, a bank or a pointed fence, which has no edge to drop from but may be jumped."""
    terrain, (span, direction, ahead) = layout.terrain, _blocked_sides(layout.terrain)
    kept = terrain.steep[ahead] & (terrain.solid.top[ahead] - terrain.solid.top[span] <= ticks_up_to(player))
    return _standing_on(layout, player, span[kept], direction[kept])


def before_low_gates(layout: Layout, player: Player) -> Iterator[Flights]:
    """Where a floor runs into a gate that may be jumped while it is shut. Each patch tries each way once."""
    terrain, gates = layout.terrain, layout.gateways.of_span
    if not gates.any():
        return
    solid, neighbours = terrain.solid, terrain.neighbours
    direction, span = np.nonzero((neighbours != NO_SPAN) & (gates[neighbours] != 0) & (gates == 0) & terrain.walkable)
    ahead = neighbours[direction, span]
    floor = solid.top[ahead]
    height = layout.gateways.barrier_at(solid.column[ahead], floor + terrain.step)[1] - floor
    is_low = height <= np.minimum(terrain.headroom[ahead], ticks_up_to(player))
    direction, span, height = direction[is_low], span[is_low], height[is_low]
    kept = least_by_key(height, layout.node_of_span[span].astype(np.int64) * len(COMPASS) + direction)
    yield _standing_on(layout, player, span[kept], direction[kept])


def before_walls(layout: Layout, player: Player) -> Flights:
    """Right in front of every wall, however high."""
    grid, (span, direction, _) = layout.terrain.grid, _blocked_sides(layout.terrain)
    flights = _standing_on(layout, player, span, direction)
    if not grid.is_side_view:
        return flights
    place = grid.inside(flights.stretch.column, flights.stretch.place + flights.stretch.heading * 1e6)
    stand = np.column_stack([place, flights.departure.start[:, 2]])
    return flights.departing(start=stand, turn=stand).flying(place=place)


def under_overhangs(layout: Layout, player: Player, edges: Flights) -> Flights:
    """Out from under the lintel of a window or the roof of a recess, and back against the wall above it."""
    terrain, start = layout.terrain, edges.departure.start
    feet, highest = terrain.grid.ticks(start[:, 2]), ticks_up_to(player)
    ceiling = terrain.ceiling[terrain.solid.around(terrain.grid.column_at(start[:, 0], start[:, 1]), feet)[1]]
    is_under = ceiling - terrain.upright < feet + highest
    flights = once_clear(pick(edges, is_under), terrain).flying(clears=ceiling[is_under] + terrain.step)
    return flights.departing(aim=flights.departure.source)  # so that none gives way to one that goes back inside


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
    return flights.departing(kind=kinds, turn=moves.turn, aim=moves.source).flying(
        range=(distance * (1 + is_under) + PAST_THE_TARGET) * (distance > 0),
        turn_after=(distance - 1e-9) * is_under,
        clears=terrain.grid.ticks(moves.start[:, 2]),
    ), rows


def back_up(layout: Layout, player: Player, drops: Moves) -> Flights:
    """Back along each drop that may be low and short enough. One that is a mere step is also stepped up."""
    rise, distance = (drops.start - drops.end)[:, 2], np.hypot(*(drops.end - drops.turn).T[:2])
    is_step = np.isin(drops.kind, (MoveKind.WALK.code, MoveKind.SWIM.code))
    jumps = back_along(layout, player, pick(drops, distance <= player.range(rise, np)))[0]
    drops = pick(drops, is_step)
    steps, rows = back_along(layout, player, drops)
    kind = np.where(steps.are(MoveKind.SWIM), steps.departure.kind, np.uint8(MoveKind.WALK.code))
    # The body is lifted by as much as it fell, and carried across too quickly to sink.
    steps = steps.departing(kind=kind, jump_height=0)
    return stacked([jumps, steps.flying(rise=drops.fall_height[rows], speed=AT_ONCE)])
