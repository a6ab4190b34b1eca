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
    is_plain = True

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
        """In a narrow shaft there is no room beside a ladder, but the body can let go of it."""
        yield fixtures.off_every_side(NodeKind.LADDER, self.player, at_walls=True)

    def _around(self, boxes: Floats, part: int) -> Catchers:
        """In 3D a ladder is often flat against its wall, so it reaches one column further than other things do."""
        grid = self.terrain.grid
        return Catchers.touched(self.terrain, NodeKind.LADDER, boxes, part, 0 if grid.is_side_view else grid.cell)

    def _top(self, ladder: Floats) -> float:
        """Its own, or that of the floor that it ends in or against."""
        terrain, grid, solid, markers = self.terrain, self.terrain.grid, self.terrain.solid, self.markers
        (foot, top), column = grid.ticks(ladder[:, 2]), self._around(ladder[None], 0).column
        over = solid.around(column, np.full(len(column), top))[1]
        over = over[solid.low[over] >= foot]  # not the wall that it leans on
        if not len(over) or (solid.low[over] + terrain.height > top + 4 * TOUCH_TICKS).any():
            return float(ladder[1, 2])
        floor = over[solid.top[over].argmin()]
        is_floor = terrain.walkable[floor] and solid.top[floor] <= top + _THICKEST_FLOOR * TICKS_PER_METRE
        # A ladder that serves another floor in its upper half merely runs on to the ceiling.
        others = solid.spans_in(column)
        heights = solid.top[others[terrain.walkable[others]]]
        serves_another = ((heights > (foot + top) / 2) & (heights <= top)).any()
        # A floor under the open sky is the roof of the level, unless play begins or ends as high up as that.
        played = grid.ticks(np.append(markers.starts[:, 2], markers.goals[:, 1, 2])).max(initial=0)
        is_roof = played + terrain.step < solid.top[floor] and solid.column[floor + 1] != solid.column[floor]
        return float(grid.metres(solid.top[floor]) if is_floor and not (serves_another or is_roof) else ladder[1, 2])
