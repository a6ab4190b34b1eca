"""Ladders. Each is a row of nodes, its rungs, which leads through any floor that it is drawn through."""

import math
from collections.abc import Iterator

import numpy as np

from falldamage.levels.graph import Joins, NodeKind
from falldamage.levels.level import Floats
from falldamage.levels.moves.abilities.ability import Ability
from falldamage.levels.moves.fixtures import Catchers, Fixtures
from falldamage.levels.moves.flights import Flights
from falldamage.levels.terrain.heightfield import TICKS_PER_METRE, TOUCH_TICKS

_RUNG = 1.0
"""The most metres between the nodes of a ladder."""
_MOST_RUNGS = 200
_THICKEST_FLOOR = 1.5
"""Metres. A ladder that ends further under a floor than this does not lead up to it."""


class Ladders(Ability):
    def catchers(self) -> Iterator[Catchers]:
        terrain = self.terrain
        spacing = min(terrain.height / TICKS_PER_METRE, _RUNG)  # so that the body always touches one
        for box, part in zip(*self.markers.ladders, strict=True):
            top = self._top(box)
            count = min(math.ceil((top - box[0, 2]) / spacing), _MOST_RUNGS)
            boxes = np.repeat(box[None], count + 1, axis=0)
            boxes[:, :, 2] = np.linspace(box[0, 2], top, count + 1)[:, None]
            rungs = self._around(boxes, part)
            # A rung cannot be passed if the body touches a kill volume wherever it has room there.
            feet = rungs.top[rungs.node]
            below = terrain.below(rungs.column, feet)
            is_deadly, has_room = below.hazard <= feet, terrain.ceiling[below.roof] >= feet
            is_open = (np.bincount(rungs.node, is_deadly) == 0) | (np.bincount(rungs.node, has_room & ~is_deadly) > 0)
            lower = np.flatnonzero(is_open[:-1] & is_open[1:])
            yield rungs._replace(joins=Joins(lower, lower + 1))

    def takeoffs(self, fixtures: Fixtures) -> Iterator[Flights]:
        yield fixtures.off_every_side(NodeKind.LADDER, self.player)

    def _around(self, boxes: Floats, part: int) -> Catchers:
        """In 3D a ladder is often flat against its wall, so it reaches one column further than other things do."""
        grid = self.terrain.grid
        return Catchers.touched(self.terrain, NodeKind.LADDER, boxes, part, 0 if grid.is_side_view else grid.cell)

    def _top(self, ladder: Floats) -> float:
        """Its own, or that of the floor that it ends in or against. A ladder that serves another floor in its upper
        half merely runs on to the ceiling, and one that ends in the top of the map leads to no roof.
        """
        terrain, solid, (foot, top) = self.terrain, self.terrain.solid, self.terrain.grid.ticks(ladder[:, 2])
        middle = ladder.mean(axis=0, keepdims=True)
        column = self._around(ladder[None], 0).column
        floors = solid.spans_in(column)
        heights = solid.top[floors[terrain.walkable[floors]]]
        over = solid.around(terrain.grid.column_at(middle[:, 0], middle[:, 1]), np.array([top]))[1]
        ends_in_floor = terrain.walkable[over] & (solid.low[over] + terrain.height <= top + 4 * TOUCH_TICKS)
        ends_in_floor &= solid.top[over] <= min(top + _THICKEST_FLOOR * TICKS_PER_METRE, terrain.top - TOUCH_TICKS)
        serves_another = ((heights > (foot + top) / 2) & (heights <= top)).any()
        if ends_in_floor[0] and not serves_another:
            return float(terrain.grid.metres(solid.top[over])[0])
        return float(ladder[1, 2])
