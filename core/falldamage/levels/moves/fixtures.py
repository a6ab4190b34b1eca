"""What catches a body besides the floor: ladders, platforms, pads, teleporters and goals.

Each is a node with a box, which is widened like the solids so that it is the feet that enter it.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from falldamage.levels.arrays import Ints, Mask, all_in_sorted, changes, find_in_sorted, least_by_key, stacked
from falldamage.levels.graph import NO_PART, Joins, NodeKind, Nodes
from falldamage.levels.level import Floats
from falldamage.levels.moves.flights import Flights
from falldamage.levels.terrain.heightfield import TOUCH_TICKS
from falldamage.levels.terrain.terrain import COMPASS, INSET, Terrain
from falldamage.simulation.player import Player

FOOTINGS = (NodeKind.LADDER, NodeKind.PLATFORM)
"""The fixtures that a player stays on, and leaves at will."""
_BETWEEN_TAKEOFFS = 2.0  # metres along a side


class Catchers(NamedTuple):
    """Some fixtures, numbered from 0."""

    nodes: Nodes
    low: Ints
    top: Ints
    """For each node, the heights between which it catches the feet."""
    node: Ints
    column: Ints
    """These two have a row for each column that a node catches in."""
    joins: Joins

    @classmethod
    def touched(cls, terrain: Terrain, kind: NodeKind, boxes: Floats, part: int = NO_PART, reach: float = 0) -> Self:
        """Boxes that catch a body which comes within `reach` of them. The head touches one before the feet do."""
        count, nobody = len(boxes), np.empty(0, dtype=np.intp)
        point = np.column_stack([boxes.mean(axis=1)[:, :2], boxes[:, 0, 2]])
        kinds, parts = np.full(count, kind, dtype=np.uint8), np.full(count, part)
        nodes = Nodes(kinds, point, boxes, np.zeros(count), np.zeros(count), parts)
        low, top = terrain.grid.ticks(boxes[:, :, 2]).T
        node, column = terrain.columns_touching(boxes, reach)
        return cls(nodes, low - terrain.standing_height, top, node, column, Joins(nobody, nobody))


class Fixtures:
    """All the catchers of a level. Their `nodes` are numbered on from `first`."""

    def __init__(self, terrain: Terrain, catchers: Sequence[Catchers], first: int) -> None:
        self._terrain, self.first = terrain, first
        begins = np.cumsum([0, *(len(each.low) for each in catchers)])
        self.nodes, self.low, self.top, fixture, column, self.joins = stacked(
            [
                each._replace(node=each.node + begin, joins=Joins(*(ends + begin + first for ends in each.joins)))
                for each, begin in zip(catchers, begins, strict=False)
            ]
        )
        # A ladder or a platform is stepped on to, even where it ends a little under the floor.
        self._stepped_down = np.isin(self.nodes.kind, FOOTINGS) * terrain.step
        order = np.argsort(column.astype(np.int64) << 32 | fixture, kind="stable")
        self._fixture, self._column = fixture[order], column[order]
        self.in_column = np.zeros(terrain.grid.width * terrain.grid.rows, dtype=np.uint16)
        """For each column a checksum of its fixtures, which is 0 only where it has none."""
        begins = np.flatnonzero(changes(self._column))
        if len(begins):
            self.in_column[self._column[begins]] = np.add.reduceat((self._fixture + 1) ** 2, begins) % 0xFFFF + 1

    def of_kind(self, kind: NodeKind) -> Ints:
        """Their nodes, in the order in which they were given."""
        return self.first + np.flatnonzero(self.nodes.kind == kind)

    def touching(self, column: Ints, lowest: Ints, highest: Ints) -> tuple[Ints, Ints]:
        """The fixtures that feet meet between two heights in a column: an index into `column`, and one into `nodes`."""
        rows = np.flatnonzero(self.in_column[column])
        owner, entry = all_in_sorted(self._column, column[rows])
        rows, fixture = rows[owner], self._fixture[entry]
        met = (self.low[fixture] <= highest[rows] + TOUCH_TICKS) & (
            self.top[fixture] + self._stepped_down[fixture] >= lowest[rows] - TOUCH_TICKS
        )
        return rows[met], fixture[met]

    def are_missed(self, fixture: Ints, place: Floats) -> Mask:
        """Whether a body at each place is beside a platform or a spring, which may fill only a part of its column."""
        low, high = self.nodes.box[fixture, 0, :2], self.nodes.box[fixture, 1, :2]
        is_beside = np.hypot(*(np.clip(place, low, high) - place).T) > self._terrain.radius + INSET
        missed: Mask = is_beside & np.isin(self.nodes.kind[fixture], (NodeKind.PLATFORM, NodeKind.SPRING))
        return missed

    def meets(self, kind: NodeKind, column: Ints, lowest: Ints, highest: Ints) -> Mask:
        """Whether the feet meet any fixture of one kind."""
        rows, fixture = self.touching(column, lowest, highest)
        return np.bincount(rows[self.nodes.kind[fixture] == kind], minlength=len(column)) > 0

    def columns_of(self, kind: NodeKind) -> Ints:
        return np.compress(self.nodes.kind[self._fixture] == kind, self._column)

    def floors_nearby(self) -> Ints:
        """The walkable spans of every column that has a fixture."""
        spans = self._terrain.solid.spans_in(self._column[changes(self._column)])
        return spans[self._terrain.walkable[spans]]

    def middles(self, kind: NodeKind) -> tuple[Ints, Floats]:
        """The nodes of one kind that have room for the body, and the highest place near the middle of each."""
        fixture, column, feet = self._with_room(kind)
        middle = self.nodes.point[fixture, :2]
        places = self._terrain.grid.inside(column, middle)
        best = least_by_key(np.hypot(*(places - middle).T), fixture)
        return fixture[best] + self.first, np.column_stack([places[best], self._terrain.grid.metres(feet[best])])

    def _with_room(self, kind: NodeKind) -> tuple[Ints, Ints, Ints]:
        """One row for each fixture of a kind and each column that has room at its top, with the height of the feet."""
        terrain, rows = self._terrain, np.flatnonzero(self.nodes.kind[self._fixture] == kind)
        fixture, column = self._fixture[rows], self._column[rows]
        feet = self.top[fixture]
        if kind == NodeKind.SPRING:  # one may be sunk into its floor, or be a draught that reaches into the ceiling
            foot = self.low[fixture] + terrain.standing_height
            floor = terrain.solid.top[
                terrain.solid.around(column, np.minimum(feet, foot + terrain.height) + terrain.step)[0]
            ]
            foot = np.maximum(foot, floor)
            feet = np.maximum(np.minimum(feet, terrain.ceiling[terrain.solid.around(column, foot)[1]]), foot)
        has_room = terrain.is_clear(column, feet, feet)
        return fixture[has_room], column[has_room], feet[has_room]

    def off_every_side(self, kind: NodeKind, player: Player, at_walls: bool) -> Flights:
        """Take-offs from the last column on each side of those fixtures in which the body has room. Unless `at_walls`,
        it must have room in the next one too.
        """
        terrain, grid, found = self._terrain, self._terrain.grid, []
        fixture, column, tops = self._with_room(kind)
        nodes, keys = self.nodes, column.astype(np.int64) << 32 | fixture
        for direction in grid.directions:
            heading, along = COMPASS[direction], 1 - direction % 2
            rim = np.delete(np.arange(len(keys)), find_in_sorted(keys, keys + (grid.steps[direction] << 32))[0])
            feet, beside = tops[rim], np.clip(column[rim] + grid.steps[direction], 0, len(self.in_column) - 1)
            rim = rim[at_walls | (terrain.ceiling[terrain.solid.around(beside, feet)[1]] >= feet)]
            at = fixture[rim]
            side = np.where(heading < 0, nodes.box[at, 0, :2], nodes.box[at, 1, :2]) + heading * terrain.radius
            places = grid.inside(column[rim], np.where(heading == 0, np.stack(grid.place(column[rim]), axis=1), side))
            nth, off = np.divmod((places - nodes.point[at, :2])[:, along] / _BETWEEN_TAKEOFFS + 0.5, 1)
            chosen = least_by_key(np.abs(off - 0.5), (at.astype(np.int64) << 32) + nth.astype(np.int64))
            height = grid.metres(tops[rim]) if kind == NodeKind.SPRING else nodes.point[at, 2]
            stand = np.column_stack([places, height])[chosen]
            headings = np.tile(heading, (len(chosen), 1))
            found.append(Flights.on_the_spot(terrain, player, at[chosen] + self.first, stand, headings))
        return stacked(found)
