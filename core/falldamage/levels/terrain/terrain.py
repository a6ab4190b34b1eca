"""A level as one body meets it: where its feet cannot be, and what ends a fall.

Each solid is widened by the body's radius and extended downward by its height. The body can then be treated as a
single point, its feet, which fit wherever they are outside every span.

      the level           its spans
        #####             #########
                          #########     too low to walk under
                          #########
    #############     #################
"""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from falldamage.levels.arrays import Ints, Mask, put
from falldamage.levels.level import Floats
from falldamage.levels.placing import in_space
from falldamage.levels.results import LandsOn
from falldamage.levels.terrain.grid import Grid
from falldamage.levels.terrain.heightfield import (
    NO_SPAN,
    ONE_WAY,
    OPEN_SURFACE,
    SKY,
    SOFT,
    STEEP,
    TICKS_PER_METRE,
    TOUCH_TICKS,
    WALKABLE,
    Heightfield,
)

COMPASS = np.array([[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]])
"""The directions of `Grid.steps`."""
STEEPEST_LANDING = 75
"""Degrees. A steeper face is a wall, which breaks no fall."""
SLOPE_TOLERANCE = 0.01
"""Degrees. A ramp that is built to exactly the Slope Limit is a floor, despite rounding."""
PIT_DEPTH = 3
"""Metres under the level at which a bottomless fall is drawn to end."""
INSET = 0.002
"""Metres. A box ends this much short of a side, so that it takes in no column that it only touches."""
_OPEN_GROUND_SLACK = 2 * TICKS_PER_METRE
"""More than two columns can disagree about the height of one floor."""
_NEARBY = np.array(sorted(((i, j) for i in range(-3, 4) for j in range(-3, 4)), key=lambda at: at[0] ** 2 + at[1] ** 2))
"""Offsets to the columns around one, nearest first."""


class GroundBelow(NamedTuple):
    """What a body meets straight below itself."""

    floor: Ints
    """The solid span under the feet, or NO_SPAN."""
    roof: Ints
    """The span overhead, or the one that the body is stuck in."""
    stop: Ints
    """The height at which the fall ends; -SKY if it never does."""
    lands_on: NDArray[np.uint8]
    """Values of LandsOn."""
    depth: Ints
    """Of the water, in ticks; 0 out of water."""
    hazard: Ints
    """The height at which a rising body would touch a kill volume; SKY if it never would."""


class EdgePoints(NamedTuple):
    """One row for a side of a span: exactly where the level's own geometry ends there, in metres."""

    point: Floats
    outward: Floats
    """A unit vector (east, north) that points away from the floor."""
    at_corner: Mask
    """The point is a corner of its triangle, where `outward` is not square to any side."""


class FloorEdges(NamedTuple):
    """One row for each side of a walkable span where the body can leave the floor. Places are (east, north).

    stand  leave
      v      v
    #########|
    """

    span: Ints
    direction: Ints
    """An index into COMPASS."""
    stand: Floats
    """A point on the span."""
    leave: Floats
    """Exactly where the middle of the body is as its feet lose the floor."""
    column: Ints
    """The first from which the body falls."""
    feet: Ints
    """Their height there, in ticks."""
    onto_steep: Mask
    """The floor goes on as a steep face, so the body does not fall at once."""
    outline: EdgePoints


class Slides(NamedTuple):
    """One row a body: the last span that it slid off (or NO_SPAN), which way, and where it began to fall."""

    span: Ints
    direction: Ints
    column: Ints
    height: Ints


class Terrain(ABC):
    """The heightfields of a level for one body. A side view and 3D each fill them in their own way.

    Heights are ticks, and `radius` is metres. `walkable`, `wedged`, `steep` and `wall` have one element for each solid
    span. `steep` is every span that the body slides off, so it includes `wall`. `wedged` is the bottom of a hollow
    between steep faces. The body comes to rest there, so it counts as walkable.
    """

    grid: Grid
    radius: float
    height: int
    upright = 0
    """Where the terrain is built for a crouching body, how much taller that is when it stands."""
    step: int
    bottom: int
    """The lowest that anything is."""
    pit: float
    """The height in metres at which a bottomless fall is drawn to end."""
    neighbours: Ints
    """A (direction, span) table of the span that the body walks on to, or NO_SPAN."""
    edges: FloorEdges

    def __init__(self, solid: Heightfield, water: Heightfield | None, kill: Heightfield | None) -> None:
        self.solid, self.water, self.kill = solid, water, kill
        self.wedged = self._hollows(solid.flags < WALKABLE)
        self._deepen(np.flatnonzero(self.wedged))
        self.walkable: Mask = (solid.flags >= WALKABLE) | self.wedged
        self.steep: Mask = ~self.walkable
        self.steep[NO_SPAN] = False
        self.wall: Mask = self.steep & (solid.flags < STEEP)
        self._surface = np.where(solid.flags & SOFT, np.uint8(LandsOn.NO_FALL_DAMAGE), np.uint8(LandsOn.GROUND))
        if kill is not None:  # a floor inside a kill volume is not walkable
            spans = np.flatnonzero(kill.has_spans(solid.column[:-1]))
            feet = solid.top[spans]
            self.walkable[spans] &= kill.low[kill.around(solid.column[spans], feet + TOUCH_TICKS)[1]] > feet

    @abstractmethod
    def parts_of(self, spans: Ints) -> Ints:
        """The part at the top of each span, or NO_PART. Where two lie flush, one with a landing modifier wins."""

    @abstractmethod
    def is_level(self, spans: Ints) -> Mask:
        """Whether the body stands on a level face there. The heights alone do not tell stairs from a ramp."""

    @abstractmethod
    def outline(self, spans: Ints, direction: Ints) -> EdgePoints:
        """Where each span ends on one side."""

    @abstractmethod
    def landing_points(self, column: Ints, places: Floats, below: GroundBelow) -> Floats:
        """Where the falls in those columns end, as near to `places` as their heights are known exactly."""

    def _hollows(self, steep: Mask) -> Mask:
        """The steep spans with a steep face beside them, unlike the crest of a ridge, and nothing lower nearby. Along a
        gully that runs askew to the grid, many a column is lower than those that it touches, so that is not enough.
        """
        solid, grid = self.solid, self.grid
        spans = np.flatnonzero(steep[:-1] & (solid.top[:-1] < SKY // 2))
        is_leant_on = np.zeros(len(spans), dtype=np.bool_)
        for east, north in _NEARBY[1:5] if grid.is_side_view else _NEARBY[1:]:
            beside = solid.column[spans] + east + north * grid.steps[1]
            floor, roof = solid.around(np.clip(beside, 0, grid.width * grid.rows - 1), solid.top[spans])
            is_blocked = solid.low[roof] < solid.top[spans]
            is_leant_on |= is_blocked & steep[roof] & (abs(east) + abs(north) == 1)
            stays = is_blocked | (solid.top[floor] == solid.top[spans])
            spans, is_leant_on = spans[stays], is_leant_on[stays]
        hollow = np.zeros(len(steep), dtype=np.bool_)
        hollow[spans[is_leant_on]] = True
        return hollow

    def _deepen(self, hollows: Ints) -> None:
        """The very bottom of a V lies between two columns. One neighbour is on the same face and gives its slope, and
        the other shows where the two faces cross.
        """
        solid, deeper = self.solid, np.zeros(len(hollows), dtype=np.int32)
        for step in () if self.grid.is_side_view else self.grid.steps[:2]:
            feet, column = solid.top[hollows], solid.column[hollows]
            one, other = (solid.around(column + side, feet - 1)[1] for side in (step, -step))
            between_faces = (solid.flags[one] & STEEP > 0) & (solid.flags[other] & STEEP > 0)
            between_faces &= np.maximum(solid.low[one], solid.low[other]) < feet
            deeper = np.maximum(deeper, np.abs(solid.top[one] - solid.top[other]) // 2 * between_faces)
        solid.top[hollows] -= np.minimum(deeper, TICKS_PER_METRE // 2)

    @cached_property
    def headroom(self) -> Ints:
        """For each span, the ticks between the head of a body that stands on it and the ceiling. In a terrain that is
        built for a crouching body, this tells where there is room to stand up.
        """
        solid = self.solid
        above = np.where(solid.column[1:] == solid.column[:-1], self.ceiling[1:], SKY)
        return np.append(np.minimum(above, SKY // 2) - solid.top[:-1], np.int32(0))

    @property
    def standing_height(self) -> int:
        return self.height + self.upright

    @cached_property
    def is_low(self) -> Mask:
        """For each span, whether the body must crouch on it."""
        solid, is_low = self.solid, np.zeros(len(self.solid.top), dtype=np.bool_)
        if self.upright:  # most spans have room and no kill volume, and are spared the search
            may_be = self.headroom[:-1] < self.upright
            spans = np.flatnonzero(may_be if self.kill is None else may_be | self.kill.has_spans(solid.column[:-1]))
            is_low[spans] = self.must_crouch(solid.column[spans], solid.top[spans])
        return is_low

    def must_crouch(self, column: Ints, feet: Ints) -> Mask:
        """Whether a body that stood up at each place would touch a solid or a kill volume."""
        if not self.upright:
            return np.zeros(len(column), dtype=np.bool_)
        return ~self.is_clear(column, feet, feet + self.upright) & self.is_clear(column, feet, feet)

    @cached_property
    def has_one_way_floors(self) -> bool:
        return bool((self.solid.flags & ONE_WAY).any())

    @cached_property
    def blocking(self) -> Ints:
        """For each span as a roof, the one that stops a rising body, or NO_SPAN. It passes through one-way floors."""
        solid, blocking = self.solid, np.arange(len(self.solid.top), dtype=np.int32)
        passed, others = np.flatnonzero(solid.flags & ONE_WAY), np.flatnonzero(solid.flags & ONE_WAY == 0)
        above = others[np.searchsorted(others, passed)]
        blocking[passed] = np.where(solid.column[above] == solid.column[passed], above, NO_SPAN)
        return blocking

    @cached_property
    def ceiling(self) -> Ints:
        """For each span as a roof, how high the feet can rise under it."""
        return self.solid.low[self.blocking] if self.has_one_way_floors else self.solid.low

    def columns_touching(self, boxes: Floats, reach: float = 0) -> tuple[Ints, Ints]:
        """The columns from which the body comes within `reach` of each box: the index of the box, and the column."""
        margin = self.radius + reach - INSET
        return self.grid.columns_in(boxes[:, 0] - margin, boxes[:, 1] + margin)

    def standing_at(self, spans: Ints) -> Floats:
        """The point on the top of each span."""
        return np.stack([*self.grid.place(self.solid.column[spans]), self.grid.metres(self.solid.top[spans])], axis=1)

    def around_feet(self, column: Ints, feet: Ints) -> tuple[Ints, Ints, Mask]:
        """For a body that appears at each place: the span under it, the next above, and whether it is buried in that.

        A marker may stand for the middle of the body, so a roof counts only if it is lower than half the body's height.
        """
        floor, roof = self.solid.around(column, feet + self.step)
        return floor, roof, self.ceiling[roof] < feet - self.height // 2

    def floors_under(self, points: Floats) -> tuple[Ints, Floats]:
        """The floor under each point, or beside it if the body does not fit right there: its walkable span or NO_SPAN,
        and the place on it. A point that is sunk into the ground by less than the body's height counts as on it.
        """
        grid, solid, each = self.grid, self.solid, np.arange(len(points))
        offsets = _NEARBY[_NEARBY[:, 1] == 0] if grid.is_side_view else _NEARBY
        x, y = (points[:, axis, None] + offsets[:, axis] * grid.cell for axis in (0, 1))
        feet = np.repeat(grid.ticks(points[:, 2]), len(offsets))
        column = grid.column_at(x, y)
        floor, roof, sunk = self.around_feet(column.ravel(), feet)
        is_shallow = solid.top_at(roof, column.ravel()) <= feet + self.height
        floor = np.where(sunk, np.where(is_shallow, roof, NO_SPAN), floor).reshape(x.shape)
        # The nearest column where the body fits wins, or failing that the nearest where it is lifted out of the ground.
        rank = np.where(self.walkable[floor], sunk.reshape(x.shape), 2)
        best = rank.argmin(axis=1)
        spans = np.where(rank[each, best] < 2, floor[each, best], NO_SPAN)
        height = grid.metres(solid.top_at(spans, column[each, best]))
        return spans, np.stack([x[each, best], y[each, best], height], axis=1)

    def across_open_ground(self, spans: Ints, column: Ints) -> Ints:
        """The span that each floor goes on as in a column beside it, where one of the two is wide. No floor ends at
        such a side, so it is the one that is nearest in height.
        """
        solid, feet = self.solid, self.solid.top_at(spans, column)
        under, over = solid.around(column, feet)
        down, up = (np.abs(solid.top_at(each, column).astype(np.int64) - feet) for each in (under, over))
        nearest = np.where(down <= up, under, over)
        return np.where(self.walkable[nearest] & (np.minimum(down, up) <= _OPEN_GROUND_SLACK), nearest, NO_SPAN)

    def below(self, column: Ints, height: Ints) -> GroundBelow:
        """Drop each body straight down from `height`. The floor stops it, unless water or a kill volume comes first."""
        floor, roof = self.solid.around(column, height)
        stop = self.solid.top_at(floor, column)
        below = GroundBelow(floor, roof, stop, self._surface.take(floor), np.zeros_like(stop), np.full_like(stop, SKY))
        for volumes, enter in ((self.water, self._enter_water), (self.kill, self._enter_kill_volume)):
            if volumes is not None:  # most columns have none, and are spared the search
                rows = np.flatnonzero(volumes.has_spans(column))
                if len(rows):
                    enter(volumes, below, rows, column[rows], height[rows])
        return below

    def is_clear(self, column: Ints, one: Ints, other: Ints) -> Mask:
        """Whether the feet can be at every height between two, without the body touching a solid or a kill volume."""
        low, high = np.minimum(one, other), np.maximum(one, other)
        below = self.below(column, low)
        clear: Mask = (self.ceiling[below.roof] >= high) & (below.hazard > high)
        return clear

    def has_room(self, points: Floats) -> Mask:
        """Whether the feet can be at each point of a survey's results, give or take what a slope rises in a column."""
        x, y, z = in_space(points).T
        column, feet = self.grid.column_at(x, y), self.grid.ticks(z)
        lifted = feet + round(self.grid.cell / 2 * TICKS_PER_METRE)
        return self.is_clear(column, feet, feet) | self.is_clear(column, lifted, lifted)

    def _enter_water(self, water: Heightfield, below: GroundBelow, rows: Ints, column: Ints, height: Ints) -> None:
        """Change those `rows` of `below` whose fall ends in water."""
        floor, roof, ground = below.floor[rows], below.roof[rows], below.stop[rows]
        under, over = water.around(column, height)
        # A bare surface has water under it as far as the next floor.
        flooded = (water.flags[over] == OPEN_SURFACE) & (water.top[over] - self.height <= self.solid.low[roof])
        span = np.where(flooded | (water.low[over] <= height), over, under)
        surface = water.top[span]
        bed = np.where(floor == NO_SPAN, np.minimum(self.bottom, surface - TICKS_PER_METRE), ground)
        bed = np.where(water.flags[span] == OPEN_SURFACE, bed, np.maximum(ground, water.low[span] + TOUCH_TICKS))
        wet = surface > ground
        below.stop[rows[wet]], below.depth[rows[wet]] = np.minimum(surface, height)[wet], (surface - bed)[wet]
        below.lands_on[rows[wet]] = LandsOn.WATER

    def _enter_kill_volume(self, kill: Heightfield, below: GroundBelow, rows: Ints, column: Ints, height: Ints) -> None:
        under, over = kill.around(column, height)
        surface = np.where(kill.low[over] <= height, height, kill.top[under])
        deadly = (surface >= below.stop[rows] - TOUCH_TICKS) & (surface > -SKY)
        below.stop[rows[deadly]], below.depth[rows[deadly]] = surface[deadly], 0
        below.lands_on[rows[deadly]], below.hazard[rows] = LandsOn.KILL, kill.low[over]

    def come_to_rest(
        self, column: Ints, height: Ints, below: GroundBelow, slippery: Mask
    ) -> tuple[Ints, Ints, GroundBelow]:
        """Where each fall goes on after any slide: its last column, the height from which it falls there, and what ends
        it. `below` is what the bodies meet first.
        """
        sliding = np.flatnonzero(slippery[below.floor])
        column, height, below = column.copy(), height.copy(), GroundBelow._make(each.copy() for each in below)
        _, _, column[sliding], height[sliding] = self.slide(column[sliding], height[sliding], slippery)
        put(below, sliding, self.below(column[sliding], height[sliding]))
        return column, height, below

    def slide(self, column: Ints, height: Ints, slippery: Mask, longest_fall: int = SKY) -> Slides:
        """Drop each body, and let it slide down the spans marked in `slippery`.

        Each turn moves it to the lowest of the four columns beside it. A slide ends on any other span, in a
        hollow, or before a fall of more than `longest_fall` ticks.
        """
        solid, column, height = self.solid, column.copy(), height.copy()
        span, direction = np.full(len(column), NO_SPAN), np.zeros(len(column), dtype=np.intp)
        moving = np.arange(len(column))
        while len(moving):
            below = self.below(column[moving], height[moving])
            slides = slippery[below.floor] & (below.lands_on != LandsOn.WATER) & (below.lands_on != LandsOn.KILL)
            slides &= below.stop >= height[moving] - longest_fall
            moving, feet = moving[slides], below.stop[slides]
            beside = np.clip(column[moving] + self.grid.steps[:, None], 0, self.grid.width * self.grid.rows - 1)
            floor, roof = (found.reshape(4, -1) for found in solid.around(beside.ravel(), np.tile(feet, 4)))
            floor_beside = np.where(solid.low[roof] >= feet, solid.top[floor], SKY)
            lower = np.flatnonzero(floor_beside.min(axis=0) < feet)
            moving = moving[lower]
            span[moving], direction[moving] = below.floor[slides][lower], floor_beside.argmin(axis=0)[lower]
            column[moving], height[moving] = beside[direction[moving], lower], feet[lower]
        return Slides(span, direction, column, height)
