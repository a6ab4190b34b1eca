"""What catches a body besides the floor: ladders, platforms, pads, teleporters and goals.

Each is a node with a box, which is widened like the solids so that it is the feet that enter it. A ladder is a row of
such nodes, and so is a platform, with one for each place along its path.
"""

import math
from itertools import pairwise

import numpy as np

from falldamage.levels.arrays import Ints, Mask, expand
from falldamage.levels.graph import NO_PART, Joins, NodeKind, Nodes
from falldamage.levels.level import Floats
from falldamage.levels.placing import PlacedMarkers, Platform
from falldamage.levels.terrain.heightfield import TICKS_PER_METRE, TOUCH
from falldamage.levels.terrain.terrain import Terrain

_RUNG = 1.0
"""The most metres between the nodes of a ladder."""
_MOST_STOPS = 200
"""Nodes for one ladder, or for one leg of a platform's path."""
_INSET = 0.002
"""Metres. A box ends this much short of a side, so that it takes in no column that it only touches."""


class Fixtures:
    """The `nodes` are numbered on from `first`. `teleporters`, `pads` and `goals` hold the node of each marker."""

    def __init__(self, terrain: Terrain, markers: PlacedMarkers, first: int) -> None:
        self._terrain, self.first = terrain, first
        self._boxes: list[Floats] = []
        self._kinds: list[int] = []
        self._parts: list[int] = []
        self.teleporters = self._add(NodeKind.TELEPORTER, markers.teleporters)
        self.pads = self._add(NodeKind.PAD, np.reshape([pad.box for pad in markers.pads], (-1, 2, 3)))
        self.goals = self._add(NodeKind.GOAL, markers.goals)
        spacing = min(terrain.height / TICKS_PER_METRE, _RUNG)  # so that the body always touches one
        chains = [
            self._add(NodeKind.LADDER, _rungs(box, spacing), part) for box, part in zip(*markers.ladders, strict=True)
        ]
        chains += [self._add(NodeKind.PLATFORM, self._stops(each), each.part) for each in markers.platforms]

        box, kind = np.reshape(self._boxes, (-1, 2, 3)), np.array(self._kinds, dtype=np.uint8)
        point = np.column_stack([box.mean(axis=1)[:, :2], box[:, 0, 2]])
        self.nodes = Nodes(kind, point, box, np.zeros(len(box)), np.zeros(len(box)), np.array(self._parts, dtype=int))
        self.low, self.top = self._heights()
        # A ladder or a platform is stepped on to, even where it ends a little under the floor.
        self._stepped_down = np.isin(kind, (NodeKind.LADDER, NodeKind.PLATFORM)) * terrain.step
        self._index_columns()
        # A platform carries no one through the places where it is inside the level's solids.
        is_open = np.bincount(self._fixture, minlength=len(box)) > 0
        pairs = np.array([pair for chain in chains for pair in pairwise(chain)], dtype=np.intp).reshape(-1, 2)
        self.joins = Joins(*pairs[is_open[pairs - first].all(axis=1)].T)

    def _add(self, kind: NodeKind, boxes: Floats, part: int = NO_PART) -> Ints:
        numbers = self.first + len(self._boxes) + np.arange(len(boxes))
        self._boxes.extend(boxes)
        self._kinds += [kind] * len(boxes)
        self._parts += [part] * len(boxes)
        return numbers

    def _stops(self, platform: Platform) -> Floats:
        """The platform's top at places along its path, close enough to step on to from any floor that it passes."""
        top = platform.box.copy()
        top[0, 2] = top[1, 2]
        spacing = np.array(
            [*np.maximum((top[1] - top[0])[:2] / 2, 0.5), max(self._terrain.step / TICKS_PER_METRE, 0.25)]
        )
        offsets = [platform.offsets[:1]]
        for one, other in pairwise(platform.offsets):
            count = min(math.ceil((np.abs(other - one) / spacing).max()), _MOST_STOPS)
            offsets.append(np.linspace(one, other, count + 1)[1:])
        stops: Floats = top + np.concatenate(offsets)[:, None]
        return stops

    def _heights(self) -> tuple[Ints, Ints]:
        """Between which heights the feet are caught. The head and the hands touch a box before the feet do."""
        terrain, nodes = self._terrain, self.nodes
        low, top = terrain.grid.ticks(nodes.box[:, :, 2]).T
        return low - np.where(nodes.kind == NodeKind.PLATFORM, 0, terrain.height), top

    def _index_columns(self) -> None:
        """List the fixtures of each column."""
        terrain, grid, nodes = self._terrain, self._terrain.grid, self.nodes
        margin = (
            np.where((nodes.kind == NodeKind.LADDER) & (not grid.is_side_view), grid.cell, -_INSET) + terrain.radius
        )
        fixture, column = grid.columns_in(nodes.box[:, 0] - margin[:, None], nodes.box[:, 1] + margin[:, None])
        roof = terrain.solid.around(column, self.top[fixture] + terrain.step)[1]
        kept = (nodes.kind[fixture] != NodeKind.PLATFORM) | (terrain.ceiling[roof] >= self.top[fixture])
        order = np.flatnonzero(kept)[np.argsort(column[kept], kind="stable")]
        self._fixture, self._column = fixture[order], column[order]
        self.in_column: Mask = np.zeros(grid.width * grid.rows, dtype=np.bool_)
        self.in_column[self._column] = True

    def touching(self, column: Ints, lowest: Ints, highest: Ints) -> tuple[Ints, Ints]:
        """The fixtures that feet meet between two heights in a column: an index into `column`, and one into `nodes`."""
        rows = np.flatnonzero(self.in_column[column])
        first, beyond = np.searchsorted(self._column, column[rows]), np.searchsorted(self._column, column[rows] + 1)
        owner, entry = expand(first, beyond - first)
        rows, fixture = rows[owner], self._fixture[entry]
        met = (self.low[fixture] <= highest[rows] + TOUCH) & (
            self.top[fixture] + self._stepped_down[fixture] >= lowest[rows] - TOUCH
        )
        return rows[met], fixture[met]

    def meets(self, kind: NodeKind, column: Ints, lowest: Ints, highest: Ints) -> Mask:
        """Whether the feet meet any fixture of one kind."""
        rows, fixture = self.touching(column, lowest, highest)
        return np.bincount(rows[self.nodes.kind[fixture] == kind], minlength=len(column)) > 0

    def floors_nearby(self) -> Ints:
        """The walkable spans of every column that has a fixture."""
        spans = self._terrain.solid.spans_in(np.unique(self._column))
        return spans[self._terrain.walkable[spans]]


def _rungs(ladder: Floats, spacing: float) -> Floats:
    """A ladder as flat boxes, from its foot to its top."""
    count = min(math.ceil((ladder[1, 2] - ladder[0, 2]) / spacing), _MOST_STOPS)
    rungs = np.repeat(ladder[None], count + 1, axis=0)
    rungs[:, :, 2] = np.linspace(ladder[0, 2], ladder[1, 2], count + 1)[:, None]
    return rungs
