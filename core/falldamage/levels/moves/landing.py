"""From places in the air to moves: what the body lands on or is caught by, and the gentlest way to each."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from falldamage.levels.arrays import Ints, Mask, least_by_key, pick, stacked
from falldamage.levels.graph import NO_NODE, MoveKind, Moves, NodeKind, Nodes
from falldamage.levels.level import Floats
from falldamage.levels.moves.abilities.swimming import Pools
from falldamage.levels.moves.fixtures import Fixtures
from falldamage.levels.moves.flights import Departures, Flights
from falldamage.levels.results import LandsOn
from falldamage.levels.terrain.heightfield import NO_SPAN, SKY, TICKS_PER_METRE
from falldamage.levels.terrain.terrain import GroundBelow, Terrain

_FALL_WEIGHT = 100
"""Of two moves between the same nodes, a centimetre less fall is worth a metre more way."""
_RIM_PENALTY = 2.0
"""Metres of way that it is worth to land well inside a floor, and not on its very rim."""


class Arrivals(NamedTuple):
    """One row for each body that is about to fall straight down. Heights are ticks."""

    flight: Ints
    """A row of the departures that come with these."""
    peak: Ints
    """The highest that the feet have been."""
    place: Floats
    """East and north."""
    column: Ints
    feet: Ints
    """The highest that they can be."""
    lowest: Ints
    """A landing under this is not the one that was meant, and is passed over."""
    at_rim: Mask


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
    ) -> None:
        self._terrain, self._nodes, self._pools, self._fixtures = terrain, nodes, pools, fixtures
        self._node_of_span, self._modifier_of_span, self._steep_lands = node_of_span, modifier_of_span, steep_lands
        self.catches: Mask = np.ones(len(nodes.kind), dtype=np.bool_)
        """False for a fixture that is only to be reached on foot."""

    def land(self, departures: Departures, arrivals: Arrivals) -> Moves:
        """The gentlest move between each two nodes, for each kind of landing."""
        ends = self.ends(departures, arrivals)
        ends = pick(ends, self._gentlest(departures, arrivals, ends))
        return self._moves(pick(departures, arrivals.flight[ends.arrival]), arrivals.peak[ends.arrival], ends)

    def drop(self, flights: Flights) -> Moves:
        """Straight down from where those flights begin."""
        (departures, stretch), count = flights, flights.size
        where = stretch.place, stretch.column, stretch.feet
        arrivals = Arrivals(np.arange(count), departures.peak, *where, stretch.lowest, np.zeros(count, dtype=np.bool_))
        return self.land(departures, arrivals)

    def ends(self, departures: Departures, arrivals: Arrivals) -> Ends:
        below = self._terrain.below(arrivals.column, arrivals.feet)
        caught = self._caught(arrivals, below)
        # A teleporter or a goal in the air takes every body that falls through it.
        taken = np.isin(self._nodes.kind[caught.target], (NodeKind.TELEPORTER, NodeKind.GOAL)) & (
            caught.height > below.stop[caught.arrival] + self._terrain.step
        )
        falls_on = np.bincount(caught.arrival[taken], minlength=len(below.stop)) == 0
        ends = stacked([self._landed(arrivals, below, falls_on), caught])
        is_elsewhere = (ends.target != NO_NODE) & (ends.target != departures.source[arrivals.flight[ends.arrival]])
        return pick(ends, is_elsewhere & (ends.height >= arrivals.lowest[ends.arrival]))

    def _landed(self, arrivals: Arrivals, first: GroundBelow, wanted: Mask) -> Ends:
        """On a floor or in water, after sliding down whatever is too steep."""
        terrain, peak = self._terrain, arrivals.peak.astype(np.int64)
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
        kept = self.catches[fixture + fixtures.first]
        arrival, fixture = arrival[kept], fixture[kept]
        height = np.maximum(np.minimum(fixtures.top[fixture], arrivals.feet[arrival]), below.stop[arrival])
        is_platform = fixtures.nodes.kind[fixture] == NodeKind.PLATFORM
        return Ends(
            arrival=arrival,
            target=fixture + fixtures.first,
            place=arrivals.place[arrival],
            height=height,
            fall=np.maximum(arrivals.peak[arrival] - height, 0),
            surface=np.where(is_platform, LandsOn.GROUND, LandsOn.NO_FALL_DAMAGE).astype(np.uint8),
            depth=np.zeros_like(height),
            floor=np.full(len(height), NO_SPAN),
        )

    def _gentlest(self, departures: Departures, arrivals: Arrivals, ends: Ends) -> Ints:
        x, y, _ = self._nodes.point.T.copy()
        flight, (start_x, start_y, _), (end_x, end_y) = arrivals.flight[ends.arrival], departures.start.T, ends.place.T
        source = departures.source[flight]
        way = _apart(start_x - x[departures.source], start_y - y[departures.source])[flight]
        way += _apart(end_x - start_x[flight], end_y - start_y[flight])
        way += _apart(x[ends.target] - end_x, y[ends.target] - end_y)
        rank = way + ends.fall * (_FALL_WEIGHT / TICKS_PER_METRE) + arrivals.at_rim[ends.arrival] * _RIM_PENALTY
        landing = self._modifier_of_span[ends.floor] * len(LandsOn) + ends.surface
        pair = source.astype(np.int64) * len(x) + ends.target
        return least_by_key(rank, pair * (int(landing.max(initial=0)) + 1) + landing)

    def _moves(self, departure: Departures, peak_ticks: Ints, ends: Ends) -> Moves:
        terrain, nodes = self._terrain, self._nodes
        start, turn = departure.start, departure.turn
        end = np.column_stack([ends.place, terrain.grid.metres(ends.height)])
        peak = np.maximum(terrain.grid.metres(peak_ticks), np.maximum(start[:, 2], end[:, 2]))
        across = np.hypot(*(turn - start).T[:2]) + np.hypot(*(end - turn).T[:2])
        kind, fall = departure.kind.copy(), ends.fall / TICKS_PER_METRE
        is_drop = kind == MoveKind.DROP.code
        is_step = is_drop & (start[:, 2] - end[:, 2] <= terrain.step / TICKS_PER_METRE) & (across <= 4 * terrain.radius)
        kind[is_step] = MoveKind.WALK.code
        kind[is_drop & (ends.depth > 0) & (ends.fall <= terrain.step)] = MoveKind.SWIM.code
        length = np.hypot(across, 2 * peak - start[:, 2] - end[:, 2])
        return Moves(
            kind=kind,
            source=departure.source,
            target=ends.target,
            start=start,
            turn=turn,
            end=end,
            jumps=departure.jumps,
            fall_height=fall,
            surface=ends.surface,
            water_depth=ends.depth / TICKS_PER_METRE,
            part=np.where(ends.floor == NO_SPAN, nodes.part[ends.target], terrain.parts_of(ends.floor)),
            length=np.where(kind == MoveKind.TELEPORT.code, fall, length),
        )


def _apart(east: Floats, north: Floats) -> Floats:
    """Several times quicker than `np.hypot`, which guards against an overflow that no level comes near."""
    return np.sqrt(east * east + north * north)
