"""What the abilities that use a wall need to know of it. Heights are ticks."""

from typing import NamedTuple, Self

import numpy as np

from falldamage.levels.arrays import Ints, Mask, pick, unit_vectors
from falldamage.levels.graph import NO_PART
from falldamage.levels.level import Floats
from falldamage.levels.moves.flights import Flights
from falldamage.levels.moves.stretches import AT_ONCE, SPARE, Obstacles, Reached
from falldamage.levels.terrain.heightfield import NO_SPAN, TICKS_PER_METRE
from falldamage.levels.terrain.terrain import Terrain

_AROUND = np.array([(east, north) for east in range(-2, 3) for north in range(-2, 3) if 0 < east**2 + north**2 <= 5])
"""Columns around a body. Those right beside it alone would show the steps of the grid, and not the wall."""
_COLUMNS_OF_SLOPE = 12
"""A face that leans is followed for this many columns in one stretch."""


class Walls(NamedTuple):
    """One row for a solid that a body touches."""

    at: Reached
    ahead: Ints
    heading: Floats
    span: Ints
    foot: Ints
    """The lowest that the body could slide down to, and still touch it."""

    @classmethod
    def among(cls, terrain: Terrain, flights: Flights, faces: Obstacles) -> Self:
        """The sweep also stops in front of kill volumes, kerbs and ramps, which are no walls."""
        solid, at = terrain.solid, faces.at
        span = solid.around(faces.ahead, at.feet)[1]
        span = terrain.blocking[span] if terrain.has_one_way_floors else span
        low, top = terrain.ceiling[span] - flights.stretch.upright[at.stretch], solid.top_at(span, faces.ahead)
        ground = terrain.below(at.column, at.feet).stop
        is_a_face = (top > ground + terrain.step) | terrain.steep[span]
        walls = cls(*faces, span, np.minimum(np.maximum(low, ground) + terrain.step // 2 + 1, at.feet))
        walls = pick(walls, (span != NO_SPAN) & (low < at.feet) & is_a_face)
        # The side of a map keeps the player in, but is nothing to hold on to.
        return pick(walls, terrain.parts_of(walls.span) != NO_PART) if terrain.grid.is_side_view else walls

    def falling_beside(self, flights: Flights, further_than: float) -> Self:
        """The bodies slid down to the foot of their walls, where a new rise ends a fall. Only those are kept whose
        fall would by then be `further_than` so many metres.
        """
        falls_from = np.maximum(flights.departure.falls_from[self.at.stretch], self.at.peak)
        walls = pick(self, (falls_from - self.foot > further_than * TICKS_PER_METRE) & (self.foot < self.at.feet))
        return walls._replace(at=walls.at._replace(feet=walls.foot))

    def facing(self, terrain: Terrain) -> Floats:
        """The way that each faces, as a unit vector: away from the columns around the body that are blocked."""
        if terrain.grid.is_side_view:
            return -self.heading
        grid, at = terrain.grid, self.at
        beside = np.clip(at.column[:, None] + _AROUND @ grid.steps[:2], 0, grid.width * grid.rows - 1)
        feet = np.repeat(at.feet, len(_AROUND))
        is_blocked = terrain.ceiling[terrain.solid.around(beside.ravel(), feet)[1]] < feet
        away = is_blocked.reshape(beside.shape) @ -_AROUND.astype(np.float64)
        facing, clearly = unit_vectors(away)
        return np.where(clearly[:, None] > 1, facing, -self.heading)  # in a slot the two sides cancel out


class Tops(NamedTuple):
    """Where each face ends, past any bevel or slope that is too steep to stand on."""

    height: Ints
    distance: Floats
    """Metres across, to the middle of the column where it does."""
    is_floor: Mask

    @classmethod
    def of(cls, terrain: Terrain, faces: Obstacles | Walls, span: Ints) -> Self:
        grid, solid, span, column = terrain.grid, terrain.solid, span.copy(), faces.ahead.copy()
        place, distance = faces.at.place, np.zeros(len(span))
        rows = np.arange(len(span))
        for _ in range(_COLUMNS_OF_SLOPE):
            heading = faces.heading[rows]
            here = place[rows] + heading * distance[rows, None]
            distance[rows] += grid.stride(grid.column_at(*here.T), here[:, 0], heading[:, 0])
            ahead = grid.column_at(*(place[rows] + heading * distance[rows, None]).T)
            top = solid.top[span[rows]]
            floor, roof = solid.around(ahead, top)
            further = np.where(terrain.ceiling[roof] < top, roof, floor)
            goes_on = terrain.steep[span[rows]] & (solid.top[further] >= top - terrain.step)
            goes_on &= solid.low[further] < top  # an overhang is another wall
            rows = rows[goes_on]
            span[rows], column[rows] = further[goes_on], ahead[goes_on]
            if not len(rows):
                break
        height = np.maximum(solid.top_at(span, column), solid.top_at(span, faces.ahead) * (column == faces.ahead))
        return cls(height, distance, terrain.walkable[span])


def pulled_up(terrain: Terrain, flights: Flights, heading: Floats, tops: Tops, most: Floats | float) -> Flights:
    """Straight up, by `most` metres or to the top, and then just over it."""
    stretch = flights.stretch
    needed = (tops.height - stretch.feet) / TICKS_PER_METRE
    is_tight = most - needed < SPARE * (most + np.maximum(stretch.climbed, 0) / TICKS_PER_METRE)
    flights = flights.departing(is_tight=flights.departure.is_tight | is_tight & (needed <= most))
    over = tops.distance + terrain.grid.cell * np.where(tops.is_floor, 1, 2)  # far enough to meet more of a slope
    return flights.turned(heading).rising(np.minimum(needed, most)).flying(speed=AT_ONCE, range=over)
