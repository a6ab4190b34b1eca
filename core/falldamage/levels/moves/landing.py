"""From places in the air to moves: what the body lands on or is caught by, and the gentlest way to each."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from falldamage.levels.arrays import Ints, Mask, least_by_key, pick, stacked
from falldamage.levels.graph import NO_LEG, NO_NODE, MoveKind, Moves, NodeKind, Nodes
from falldamage.levels.level import Floats
from falldamage.levels.moves.abilities.swimming import Pools
from falldamage.levels.moves.fixtures import Fixtures
from falldamage.levels.moves.flights import Flights
from falldamage.levels.moves.gateways import Gateways
from falldamage.levels.moves.stretches import NO_HEIGHT, Reached, Swept
from falldamage.levels.results import LandsOn
from falldamage.levels.terrain.heightfield import NO_SPAN, SKY, TICKS_PER_METRE, TOUCH_TICKS
from falldamage.levels.terrain.terrain import GroundBelow, Terrain
from falldamage.simulation.player import Use

_FALL_WEIGHT = 100
"""Of two moves between the same nodes, a centimetre less fall is worth a metre more way."""
_SAME_FALL = 0.01  # metres
_RIM_PENALTY = 2.0
"""Metres of way that it is worth to land well inside a floor, and not on its very rim."""


class Arrivals(NamedTuple):
    """One row for each body that is about to fall straight down. Heights are ticks."""

    flight: Ints
    """A row of the flights that come with these."""
    falls_from: Ints
    peak: Ints
    """That of the last stretch alone."""
    place: Floats
    """East and north."""
    column: Ints
    feet: Ints
    """The highest that they can be."""
    lowest: Ints
    """A landing under this is not the one that was meant, and is passed over."""
    at_rim: Mask
    is_tight: Mask
    passing: Ints

    @classmethod
    def of(cls, terrain: Terrain, flights: Flights, swept: Swept) -> Self:
        passes, lowest = swept.passes, flights.stretch.clears[swept.passes.stretch] - terrain.step
        # A dash cannot stop over a platform or a spring. On its way it is caught only by what it touches.
        is_dashing = (passes.flown < flights.stretch.burst[passes.stretch]) & (passes.feet >= passes.peak)
        is_dashing &= passes.column != swept.ends.column[passes.stretch]
        lowest = np.where(is_dashing, np.maximum(lowest, passes.feet - TOUCH_TICKS), lowest)
        place = terrain.grid.near_axis(passes.column, passes.place)
        return cls._at(flights, passes._replace(place=place), lowest, swept.at_rim)

    @classmethod
    def at_once(cls, flights: Flights) -> Self:
        """Where those flights begin."""
        return cls._at(flights, flights.beginnings, np.full(flights.size, NO_HEIGHT), np.zeros(flights.size, np.bool_))

    @classmethod
    def _at(cls, flights: Flights, places: Reached, lowest: Ints, at_rim: Mask) -> Self:
        departure, rows = flights.departure, places.stretch
        falls_from = np.maximum(departure.falls_from[rows], places.peak)
        falls_from[flights.do(Use.GLIDE)[rows]] = NO_HEIGHT  # it glides on to the landing, and so falls nothing
        is_tight = departure.is_tight[rows] | places.is_tight
        where = places.peak, places.place, places.column, places.feet
        return cls(rows, falls_from, *where, lowest, at_rim, is_tight, places.passing)


class Easing(NamedTuple):
    """One row a flight: the least fall in metres that a move just above the landing leaves, and that move's Use."""

    fall: Floats
    by: NDArray[np.uint8]


class Ends(NamedTuple):
    """One row for each way that an arrival can end."""

    arrival: Ints
    target: Ints
    place: Floats
    height: Ints
    fall: Ints
    surface: NDArray[np.uint8]
    depth: Ints
    floor: Ints
    """The span that is landed on, or NO_SPAN."""


class Landings:
    def __init__(
        self,
        terrain: Terrain,
        nodes: Nodes,
        node_of_span: Ints,
        modifier_of_span: Ints,
        pools: Pools,
        fixtures: Fixtures,
        steep_lands: bool,
        gateways: Gateways,
        inside: Ints,
    ) -> None:
        """`inside` has the gates that each node is in."""
        self._gateways, self._inside = gateways, inside
        self._terrain, self._nodes, self._pools, self._fixtures = terrain, nodes, pools, fixtures
        self._node_of_span, self._modifier_of_span, self._steep_lands = node_of_span, modifier_of_span, steep_lands
        self.catches: Mask = nodes.kind != NodeKind.REFILL
        """False for a fixture that is only to be reached on foot, or that the body flies through."""

    def land(self, flights: Flights, arrivals: Arrivals, easing: Easing | None = None) -> Moves:
        """The gentlest move between each two nodes, for each kind of landing and for what it takes. A fall that can be
        eased is there twice, since only the rule can tell whether that is needed.
        """
        ends = self.ends(flights, arrivals)
        can_ease = np.isfinite(easing.fall) if easing else np.zeros(flights.size, dtype=np.bool_)
        passing = self._passing(arrivals, ends)
        gentlest = self._gentlest(flights, arrivals, ends, can_ease, passing)
        ends = pick(ends, gentlest)
        arrivals = pick(arrivals, ends.arrival)._replace(passing=passing[gentlest])
        moves = self._moves(pick(flights, arrivals.flight), arrivals, ends)
        return (
            stacked([moves, self._eased(moves, pick(easing, arrivals.flight))]) if easing and can_ease.any() else moves
        )

    def _passing(self, arrivals: Arrivals, ends: Ends) -> Ints:
        """For each end, all the gates and keys on the way there."""
        gateways, passing = self._gateways, arrivals.passing[ends.arrival]
        if not gateways:
            return passing
        passing = gateways.met(arrivals.column[ends.arrival], ends.height, arrivals.feet[ends.arrival], passing)
        return gateways.passings.both(passing, self._inside[ends.target])

    def _eased(self, moves: Moves, easing: Easing) -> Moves:
        """The move that ends the fall must not rise into a kill volume. A ceiling cuts it short."""
        rows = np.flatnonzero((moves.surface == LandsOn.GROUND) & (moves.fall_height > easing.fall + _SAME_FALL))
        terrain, grid, (x, y, z) = self._terrain, self._terrain.grid, moves.end[rows].T
        below, upright = terrain.below(grid.column_at(x, y), grid.ticks(z)), moves.uses[rows] & Use.CROUCH == 0
        fall = np.clip(grid.metres(terrain.ceiling[below.roof] - terrain.upright * upright) - z, 0, easing.fall[rows])
        is_safe = below.hazard > grid.ticks(z + easing.fall[rows])
        moves, by = pick(moves, rows[is_safe]), easing.by[rows[is_safe]]
        return moves._replace(uses=moves.uses | by, eased_by=by, fall_height=fall[is_safe])

    def ends(self, flights: Flights, arrivals: Arrivals) -> Ends:
        below = self._terrain.below(arrivals.column, arrivals.feet)
        caught = self._caught(arrivals, below)
        # A spring, or a teleporter or a goal in the air, takes every body that falls through it.
        kind = self._nodes.kind[caught.target]
        is_in_air = caught.height > below.stop[caught.arrival] + self._terrain.step
        taken = (kind == NodeKind.SPRING) | np.isin(kind, (NodeKind.TELEPORTER, NodeKind.GOAL)) & is_in_air
        falls_on = np.bincount(caught.arrival[taken], minlength=len(below.stop)) == 0
        ends = stacked([self._landed(arrivals, below, falls_on), caught])
        source = flights.departure.source[arrivals.flight[ends.arrival]]
        is_elsewhere = (ends.target != NO_NODE) & (ends.target != source)
        is_real = ~self._went_through_a_teleporter(flights, arrivals, ends)
        return pick(ends, is_elsewhere & is_real & (ends.height >= arrivals.lowest[ends.arrival]))

    def _went_through_a_teleporter(self, flights: Flights, arrivals: Arrivals, ends: Ends) -> Mask:
        """Whether each ends under a teleporter and began over one at that height, like a net across a pit."""
        fixtures, grid = self._fixtures, self._terrain.grid
        went = np.zeros(len(ends.arrival), dtype=np.bool_)
        if len(columns := fixtures.columns_of(NodeKind.TELEPORTER)):
            x, y, z = flights.departure.start[arrivals.flight[ends.arrival]].T
            begins_in, ends_in = grid.column_at(x, y), arrivals.column[ends.arrival]
            some = np.flatnonzero(np.isin(begins_in, columns) & np.isin(ends_in, columns))  # to spare the search
            rows, net = fixtures.touching(ends_in[some], ends.height[some], grid.ticks(z[some]))
            is_net = (fixtures.nodes.kind[net] == NodeKind.TELEPORTER) & (ends.height[some[rows]] < fixtures.low[net])
            rows, height = some[rows[is_net]], fixtures.low[net[is_net]]
            went[rows[fixtures.meets(NodeKind.TELEPORTER, begins_in[rows], height, height)]] = True
        return went

    def _landed(self, arrivals: Arrivals, first: GroundBelow, wanted: Mask) -> Ends:
        """On a floor or in water, after sliding down whatever is too steep."""
        terrain, peak = self._terrain, arrivals.falls_from.astype(np.int64)
        column, height, below = terrain.come_to_rest(arrivals.column, arrivals.feet, first, terrain.steep)
        place, slid = arrivals.place.copy(), np.flatnonzero(column != arrivals.column)
        place[slid] = np.stack(terrain.grid.place(column[slid]), axis=1)
        fall = np.maximum(peak - below.stop, 0)
        if self._steep_lands:  # the face breaks the fall in two, and the greater part counts
            broken = slid[~terrain.wall[first.floor[slid]]]
            fall[broken] = np.maximum(np.maximum(peak - first.stop, height - below.stop)[broken], 0)
        pool = self._pools.node_at(column, below)
        target = np.where(pool == NO_NODE, self._node_of_span[below.floor], pool)
        target[~wanted | (below.lands_on == LandsOn.KILL) | (below.stop == -SKY)] = NO_NODE
        return Ends(np.arange(len(column)), target, place, below.stop, fall, below.lands_on, below.depth, below.floor)

    def _caught(self, arrivals: Arrivals, below: GroundBelow) -> Ends:
        """By a fixture. Only a platform is landed on; the others end the fall unharmed."""
        fixtures = self._fixtures
        arrival, fixture = fixtures.touching(arrivals.column, below.stop, arrivals.feet)
        kept = self.catches[fixture + fixtures.first] & ~fixtures.are_missed(fixture, arrivals.place[arrival])
        arrival, fixture = arrival[kept], fixture[kept]
        height = np.maximum(np.minimum(fixtures.top[fixture], arrivals.feet[arrival]), below.stop[arrival])
        is_platform = fixtures.nodes.kind[fixture] == NodeKind.PLATFORM
        return Ends(
            arrival=arrival,
            target=fixture + fixtures.first,
            place=arrivals.place[arrival],
            height=height,
            fall=np.maximum(arrivals.falls_from[arrival] - height, 0),
            surface=np.where(is_platform, LandsOn.GROUND, LandsOn.NO_FALL_DAMAGE).astype(np.uint8),
            depth=np.zeros_like(height),
            floor=np.full(len(height), NO_SPAN),
        )

    def _gentlest(self, flights: Flights, arrivals: Arrivals, ends: Ends, can_ease: Mask, passing: Ints) -> Ints:
        departures, (x, y, _) = flights.departure, self._nodes.point.T.copy()
        flight, (start_x, start_y, _), (end_x, end_y) = arrivals.flight[ends.arrival], departures.start.T, ends.place.T
        source = departures.source[flight]
        way = _apart(start_x - x[departures.source], start_y - y[departures.source])[flight]
        way += _apart(end_x - start_x[flight], end_y - start_y[flight])
        way += _apart(x[ends.target] - end_x, y[ends.target] - end_y)
        rank = way + ends.fall * (_FALL_WEIGHT / TICKS_PER_METRE) + arrivals.at_rim[ends.arrival] * _RIM_PENALTY
        landing = self._modifier_of_span[ends.floor] * len(LandsOn) + ends.surface
        pair = source.astype(np.int64) * len(x) + ends.target
        pair = pair * (int(passing.max(initial=0)) + 1) + passing
        takes = (departures.uses.astype(np.int64) << 1 | can_ease)[flight] << 1 | arrivals.is_tight[ends.arrival]
        return least_by_key(rank, (pair * (int(landing.max(initial=0)) + 1) + landing) << 10 | takes)

    def _moves(self, flights: Flights, arrivals: Arrivals, ends: Ends) -> Moves:
        """All three have one row a move."""
        terrain, nodes, departure = self._terrain, self._nodes, flights.departure
        start, turn = departure.start, departure.turn
        end = np.column_stack([ends.place, terrain.grid.metres(ends.height)])
        peak = np.maximum(terrain.grid.metres(arrivals.peak), end[:, 2])
        last = np.where((departure.before == NO_LEG)[:, None], turn[:, :2], flights.stretch.place)
        across = np.hypot(*(turn - start).T[:2]) + flights.stretch.flown + np.hypot(*(ends.place - last).T)
        kind, fall = departure.kind.copy(), ends.fall / TICKS_PER_METRE
        is_drop = (kind == MoveKind.DROP.code) & (departure.before == NO_LEG)
        is_step = is_drop & (start[:, 2] - end[:, 2] <= terrain.step / TICKS_PER_METRE) & (across <= 4 * terrain.radius)
        kind[(kind == MoveKind.DROP.code) & (departure.uses & (Use.AIR_JUMP | Use.WALL_JUMP) > 0)] = MoveKind.JUMP.code
        kind[is_step] = MoveKind.WALK.code
        kind[is_drop & (ends.depth > 0) & (ends.fall <= terrain.step)] = MoveKind.SWIM.code
        highest = np.maximum(np.maximum(peak, terrain.grid.metres(arrivals.falls_from)), start[:, 2])
        length = np.hypot(across, 2 * highest - start[:, 2] - end[:, 2])
        return Moves(
            kind=kind,
            source=departure.source,
            target=ends.target,
            start=start,
            turn=turn,
            end=end,
            peak=peak,
            uses=departure.uses,
            is_tight=arrivals.is_tight & (kind != MoveKind.WALK.code) & (kind != MoveKind.SWIM.code),
            leg=departure.leg,
            eased_by=np.zeros_like(kind),
            fall_height=fall,
            surface=ends.surface,
            water_depth=ends.depth / TICKS_PER_METRE,
            part=np.where(ends.floor == NO_SPAN, nodes.part[ends.target], terrain.parts_of(ends.floor)),
            length=np.where(kind == MoveKind.TELEPORT.code, fall, length),
            passing=arrivals.passing,
        )


def _apart(east: Floats, north: Floats) -> Floats:
    """Several times quicker than `np.hypot`, which guards against an overflow that no level comes near."""
    return np.sqrt(east * east + north * north)
