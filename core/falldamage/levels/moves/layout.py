"""A level's nodes, and the moves that do not depend on how the player jumps."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from falldamage.levels.arrays import Ints, Mask, islands, least_by_key, pick, stacked
from falldamage.levels.graph import NO_LEG, NO_NODE, NO_PART, Joins, MoveKind, Moves, NodeKind, Nodes
from falldamage.levels.level import Floats
from falldamage.levels.moves.abilities.ability import Ability
from falldamage.levels.moves.abilities.known import ABILITIES
from falldamage.levels.moves.abilities.swimming import Pools
from falldamage.levels.moves.fixtures import FOOTINGS, Catchers, Fixtures
from falldamage.levels.moves.flights import Departures, Flights
from falldamage.levels.moves.gated import gates_of_joins, gates_of_nodes, key_touches
from falldamage.levels.moves.gateways import Gateways
from falldamage.levels.moves.landing import Arrivals, Landings
from falldamage.levels.moves.patches import find_patches
from falldamage.levels.moves.stretches import Lookout
from falldamage.levels.placing import PlacedMarkers
from falldamage.levels.results import LandsOn
from falldamage.levels.terrain.heightfield import NO_SPAN, TICKS_PER_METRE, TOUCH_TICKS
from falldamage.levels.terrain.terrain import Terrain
from falldamage.simulation.player import Player

_GOAL_REACH = 1.0
"""Metres above the head at which a goal still belongs to the floor under it."""


class Footing(NamedTuple):
    """One row a point: the node under it or NO_NODE, and the place on that node."""

    node: Ints
    point: Floats


class Layout:
    """`region` numbers the nodes so that those which are joined, however far round, have the same number. A join
    through a gate does not count for that.
    """

    def __init__(
        self, terrain: Terrain, markers: PlacedMarkers, modifiers: tuple[str, ...], steep_lands: bool, player: Player
    ) -> None:
        """`modifiers` has the landing modifier of each part."""
        self.terrain, self.markers, self.steep_lands = terrain, markers, steep_lands
        self.gateways = gateways = Gateways(terrain, markers, player)
        patches = find_patches(terrain, gateways.of_span)
        self.node_of_span, self.pools = patches.of_span, Pools(terrain, patches, gateways)
        catchers = [
            Catchers.touched(terrain, NodeKind.TELEPORTER, markers.teleporters),
            Catchers.touched(terrain, NodeKind.GOAL, markers.goals),
            *(each for ability in self.abilities_of(player) for each in ability.catchers()),
        ]
        self.fixtures = Fixtures(terrain, catchers, len(patches.nodes.kind) + len(self.pools.nodes.kind))
        self.goals = self.fixtures.of_kind(NodeKind.GOAL)
        starts = self.footing(markers.starts)
        starts = pick(starts, starts.node != NO_NODE)
        self.nodes = stacked([patches.nodes, self.pools.nodes, self.fixtures.nodes, _start_nodes(starts.point)])
        self.starts = np.flatnonzero(self.nodes.kind == NodeKind.START)
        self.nodes.part[self.starts] = self.nodes.part[starts.node]
        others = self.footing(markers.other_spawns).node
        # With the designer's own start points, only what those lead to counts as reached.
        self.other_spawns = others[(others != NO_NODE) & (not markers.has_own_starts)]
        self.joins: Joins = stacked([patches.joins, self.pools.joins, self.fixtures.joins])
        inside = gates_of_nodes(terrain, gateways, markers, self.nodes, self.node_of_span)
        self.join_passing = gates_of_joins(terrain, gateways, self.nodes, inside, self.joins)
        self.open_joins = pick(self.joins, self.join_passing == 0)
        self.region = islands(len(self.nodes.kind), *self.open_joins) if len(self.nodes.kind) else self.starts

        self.modifier_of_span = self._modifier_of_span(modifiers)
        landed_on = self.nodes, self.node_of_span, self.modifier_of_span, self.pools, self.fixtures
        self.landings = Landings(terrain, *landed_on, steep_lands, gateways, inside)
        self.lookout = Lookout(
            landing_of_span=self.node_of_span + self.modifier_of_span * len(self.nodes.kind),
            fixtures=np.bitwise_or(self.fixtures.in_column, gateways.in_column, dtype=np.uint16)
            if gateways
            else self.fixtures.in_column,
            lowest=self.fixtures.low.min(initial=terrain.bottom),
            passed=gateways.met if gateways else None,
        )
        self.highest = int(terrain.grid.ticks(self.nodes.box[:, 1, 2].max(initial=terrain.grid.base)))
        """There is nothing to get to above this height in ticks."""
        touching, places, keys = key_touches(terrain, gateways, self.nodes, self.node_of_span)
        self.floorless_keys = ~sum(gateways.passings.all[each].keys for each in set(keys.tolist()))
        moves = stacked(
            [
                free_moves(MoveKind.WALK, self.starts, starts.node, starts.point, starts.point),
                self._to_goals(),
                self._on_and_off_fixtures(),
                self._teleports(player),
                self._links(),
                free_moves(MoveKind.WALK, touching, touching, places, places)._replace(passing=keys),
            ]
        )
        self.moves = moves._replace(passing=gateways.passings.both(moves.passing, inside[moves.target]))

    @cached_property
    def must_crouch(self) -> Mask:
        """For each node, whether it is too low to stand in."""
        grid, (x, y, z) = self.terrain.grid, self.nodes.point.T
        return self.terrain.must_crouch(grid.column_at(x, y), grid.ticks(z))

    def abilities_of(self, player: Player) -> list[Ability]:
        abilities = (ability(self.terrain, self.markers, player) for ability in ABILITIES)
        return [ability for ability in abilities if ability.is_at_hand]

    def footing(self, points: Floats) -> Footing:
        """The floor under each point, or the water or the top of a gate where that comes first."""
        terrain, grid = self.terrain, self.terrain.grid
        spans, places = terrain.floors_under(points)
        column = grid.column_at(points[:, 0], points[:, 1])
        below = terrain.below(column, grid.ticks(points[:, 2]))
        pool = self.pools.node_at(column, below)
        afloat = (pool != NO_NODE) & ((spans == NO_SPAN) | (below.stop > terrain.solid.top[spans] + terrain.height))
        places[afloat] = np.column_stack([points[:, :2], grid.metres(below.stop)])[afloat]
        node, fixtures = np.where(afloat, pool, self.node_of_span[spans]), self.fixtures
        rows, fixture = fixtures.touching(column, below.stop, grid.ticks(points[:, 2]) + terrain.step)
        tops = self.markers.locks.parts_with_top
        is_first = np.isin(fixtures.nodes.part[fixture], tops) & (fixtures.top[fixture] > below.stop[rows])
        for row, top in sorted(zip(rows[is_first], fixture[is_first], strict=True), key=lambda at: fixtures.top[at[1]]):
            node[row], places[row] = top + fixtures.first, (*points[row, :2], fixtures.nodes.point[top, 2])
        return Footing(node, places)

    def _modifier_of_span(self, modifiers: tuple[str, ...]) -> Ints:
        """A number for the modifier of each span, and 0 for none."""
        numbers = np.zeros(len(self.node_of_span), dtype=np.int32)
        if any(modifiers):
            spans = np.flatnonzero(self.terrain.walkable)
            numbers[spans] = np.unique([*modifiers, ""], return_inverse=True)[1][self.terrain.parts_of(spans)]
        return numbers

    def _contacts(self, reach: int) -> tuple[Ints, Ints, Floats]:
        """Where a body on the floor touches a fixture, with its feet up to `reach` ticks higher. Gives one row for each
        patch and fixture: the two nodes, and the place nearest to the fixture's middle.
        """
        terrain, fixtures, spans = self.terrain, self.fixtures, self.fixtures.floors_nearby()
        column, feet = terrain.solid.column[spans], terrain.solid.top[spans]
        rows, fixture = fixtures.touching(column, feet, feet + np.minimum(terrain.headroom[spans], reach))
        patch, point = self.node_of_span[spans[rows]], terrain.standing_at(spans[rows])
        distance = np.hypot(*(point - fixtures.nodes.point[fixture]).T[:2])
        best = least_by_key(distance, patch.astype(np.int64) << 32 | fixture)
        return patch[best], fixture[best] + fixtures.first, point[best]

    def _to_goals(self) -> Moves:
        """A goal is reached on the floors that it touches, and a mere marker on the floor under it. So a fall on to
        it is paid for. Only a box that hangs in the air catches the body.
        """
        goals, boxes = self.goals, self.markers.goals
        patch, goal, point = self._contacts(round(_GOAL_REACH * TICKS_PER_METRE))
        is_marker = (boxes[:, 0] == boxes[:, 1]).all(axis=1)
        touches = np.isin(goal, goals[~is_marker])
        under = self.footing(np.column_stack([boxes.mean(axis=1)[:, :2], boxes[:, 0, 2]]))
        # A marker with no floor under it may still be touched from one beside it.
        touches |= np.isin(goal, goals[under.node == NO_NODE])
        on_floor = is_marker & (under.node != NO_NODE)
        source, target = np.append(patch[touches], under.node[on_floor]), np.append(goal[touches], goals[on_floor])
        point = np.concatenate([point[touches], under.point[on_floor]])
        self.landings.catches[target] = False
        nearest = least_by_key(np.linalg.norm(point - self.nodes.point[target], axis=1), target)
        self.nodes.point[target[nearest]] = point[nearest]
        self.nodes.part[target[nearest]] = self.nodes.part[source[nearest]]
        # A box that stands on a floor is placed under its very middle, and not in the nearest column.
        stands = np.isin(goals.astype(np.int64) << 32 | under.node, target.astype(np.int64) << 32 | source)
        self.nodes.point[goals[stands]] = under.point[stands]
        self.floorless_goals = goals[is_marker & ~np.isin(goals, target)]
        return free_moves(MoveKind.WALK, source, target, point, point)

    def _on_and_off_fixtures(self) -> Moves:
        patch, fixture, point = self._contacts(self.terrain.step)
        kind = self.nodes.kind[fixture]
        on = free_moves(MoveKind.WALK, patch, fixture, point, point)
        off = on._replace(source=fixture, target=patch)
        return stacked([pick(on, ~np.isin(kind, (NodeKind.GOAL, NodeKind.REFILL))), pick(off, np.isin(kind, FOOTINGS))])

    def _teleports(self, player: Player) -> Moves:
        """The body falls from where it arrives. If it does not fit there, it is put on the nearest floor."""
        terrain, sources, points = self.terrain, self.fixtures.of_kind(NodeKind.TELEPORTER), self.markers.destinations
        spans, floor = terrain.floors_under(points)
        points = np.where((spans != NO_SPAN)[:, None], floor, points)
        points[:, 2] = np.maximum(points[:, 2], self.markers.destinations[:, 2])
        flights, entrance = Flights.on_the_spot(terrain, player, sources, points, 0 * points[:, :2]), self.nodes.point
        departure = Departures.of(MoveKind.TELEPORT, sources, entrance[sources], flights.stretch.feet)
        flights = flights._replace(departure=departure)
        return self.landings.land(flights, Arrivals.at_once(flights))

    def _links(self) -> Moves:
        start, end = (self.footing(self.markers.links[:, at]) for at in (0, 1))
        has_floors = (start.node != NO_NODE) & (end.node != NO_NODE)
        return pick(free_moves(MoveKind.LINK, start.node, end.node, start.point, end.point), has_floors)

    def beside_ladder(self, column: Ints, height: Ints, landing: Ints) -> Mask:
        """Whether a ladder leads down from each edge to where its fall ends, so that nobody has to take that fall."""
        body, meets = self.terrain.height, self.fixtures.meets
        return meets(NodeKind.LADDER, column, height - body, height) & meets(
            NodeKind.LADDER, column, landing, landing + body
        )

    def ends_in_fixture(self, column: Ints, height: Ints, landing: Ints) -> Mask:
        """Whether a teleporter, a pad, a spring or a goal in mid-air takes each body before it lands."""
        rows, fixture = self.fixtures.touching(column, landing + 2 * TOUCH_TICKS, height)
        node = fixture + self.fixtures.first
        takes = self.landings.catches[node] & ~np.isin(self.nodes.kind[node], FOOTINGS)
        return np.bincount(rows[takes], minlength=len(column)) > 0


def free_moves(kind: MoveKind, source: Ints, target: Ints, start: Floats, end: Floats) -> Moves:
    """Moves with no fall."""
    count = len(source)
    return Moves(
        kind=np.full(count, kind.code, dtype=np.uint8),
        source=source,
        target=target,
        start=start,
        turn=start,
        end=end,
        peak=end[:, 2],
        uses=np.zeros(count, dtype=np.uint8),
        is_tight=np.zeros(count, dtype=np.bool_),
        leg=np.full(count, NO_LEG, dtype=np.int32),
        eased_by=np.zeros(count, dtype=np.uint8),
        fall_height=np.zeros(count),
        surface=np.full(count, LandsOn.NO_FALL_DAMAGE, dtype=np.uint8),
        water_depth=np.zeros(count),
        part=np.full(count, NO_PART),
        length=np.linalg.norm(end - start, axis=1),
        passing=np.zeros(count, dtype=np.int32),
    )


def _start_nodes(points: Floats) -> Nodes:
    count = len(points)
    kind, box = np.full(count, NodeKind.START, dtype=np.uint8), np.stack([points, points], axis=1)
    return Nodes(kind, points, box, np.zeros(count), np.zeros(count), np.full(count, NO_PART))
