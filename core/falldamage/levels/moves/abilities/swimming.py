"""Water that is deep enough to swim in, cut into nodes as the floor is.

A cell of water is the stretch of one column from a floor up to the surface, or to a roof that is under water. The body
swims from cell to cell wherever the two overlap, so it gets under walls and up flooded shafts. It dives through no
kill volume. The jump out of the water is found like any other on to a ledge.
"""

from itertools import product

import numpy as np

from falldamage.levels.arrays import Ints, Mask, batches, changes, islands, pick
from falldamage.levels.graph import NO_NODE, NodeKind
from falldamage.levels.moves.gateways import Gateways
from falldamage.levels.moves.patches import Patches, joins_once, measure, tiles
from falldamage.levels.results import LandsOn
from falldamage.levels.terrain.heightfield import NO_SPAN, SKY, TICKS_PER_METRE
from falldamage.levels.terrain.terrain import GroundBelow, Terrain

_BATCH = 2**15  # cells at a time


class Pools:
    """The `nodes` of water, numbered on from the patches, and their `joins` to each other and to their beds."""

    def __init__(self, terrain: Terrain, patches: Patches, gateways: Gateways) -> None:
        self._terrain = terrain
        grid, first = terrain.grid, len(patches.nodes.kind)
        column, below = self._cells()
        # A key for each cell, in rising order, by which a place in the water finds its cell.
        self._keys, order = np.unique(self._key(column, below), return_index=True)
        column, below = column[order], pick(below, order)

        one, other = self._neighbours(column, below)
        row, across = np.divmod(column, grid.width)
        tile_across, tile_along = tiles(grid)
        tile = tile_along[row].astype(np.int64) * grid.width + tile_across[across]
        gates = gateways.gates_only(gateways.met(column, below.stop, below.stop))
        within = (tile[one] == tile[other]) & (gates[one] == gates[other])
        node = islands(len(column), one[within], other[within]) if len(column) else column
        nodes, middle = measure(grid, NodeKind.WATER, column, below.stop, node, int(node.max(initial=-1)) + 1)
        self.nodes = nodes._replace(water_depth=below.depth[middle] / TICKS_PER_METRE)
        self._node = np.append(node + first, NO_NODE)

        bed = patches.of_span[below.floor]
        ground = terrain.solid.top[below.floor]
        dives = np.flatnonzero((bed != NO_NODE) & (below.stop - below.depth <= ground))
        dives = dives[terrain.is_clear(column[dives], ground[dives], below.stop[dives])]
        one, other = one[~within], other[~within]
        self.joins = joins_once(self._node[np.append(one, dives)], np.append(self._node[other], bed[dives]))

    def node_at(self, column: Ints, below: GroundBelow) -> Ints:
        """The water that each fall ends in, or NO_NODE."""
        return self._node[self._cell_at(column, below)]

    def _is_deep(self, below: GroundBelow) -> Mask:
        deep: Mask = (below.lands_on == LandsOn.WATER) & (below.depth > self._terrain.standing_height // 2)
        return deep

    def _key(self, column: Ints, below: GroundBelow) -> Ints:
        terrain = self._terrain
        return np.where(below.floor == NO_SPAN, len(terrain.solid) + terrain.grid.middle(column), below.floor)

    def _cell_at(self, column: Ints, below: GroundBelow) -> Ints:
        cell, wet = np.full(len(column), -1), np.flatnonzero(self._is_deep(below))
        if len(self._keys):
            key = self._key(column[wet], pick(below, wet))
            found = np.minimum(np.searchsorted(self._keys, key), len(self._keys) - 1)
            cell[wet] = np.where(self._keys[found] == key, found, -1)
        return cell

    def _cells(self) -> tuple[Ints, GroundBelow]:
        """Look down from the top of every gap, in every column that has water."""
        terrain, solid = self._terrain, self._terrain.solid
        wet = np.empty(0, dtype=np.intp) if terrain.water is None else terrain.water.column[:-1]
        wet = wet[changes(wet)]
        roofs = solid.spans_in(wet)
        column = np.append(wet, solid.column[roofs]).astype(np.intp)
        below = terrain.below(column, np.append(np.full(len(wet), SKY // 2), solid.low[roofs]))
        # Water that reaches a little under the lowest solid is no pool beneath the level.
        deep = self._is_deep(below) & (below.stop > terrain.bottom)
        return column[deep], pick(below, deep)

    def _neighbours(self, column: Ints, below: GroundBelow) -> tuple[Ints, Ints]:
        """Pairs of cells side by side. Of two that overlap, the top of one is within the other, so tops are tried."""
        terrain, grid = self._terrain, self._terrain.grid
        pairs = [np.empty((2, 0), dtype=np.int32)]
        for direction, some in product(np.flatnonzero(grid.steps), batches(len(column), _BATCH)):
            beside = np.clip(grid.beside(column[some], direction), 0, grid.width * grid.rows - 1)
            feet = below.stop[some]
            there = terrain.below(beside, feet)
            other = self._cell_at(beside, there)
            passes = (other >= 0) & (terrain.ceiling[there.roof] >= feet) & (there.stop >= feet - terrain.step)
            passes &= there.hazard > np.append(below.stop, 0)[other]
            pairs.append(np.array([some.start + np.flatnonzero(passes), other[passes]], dtype=np.int32))
        one, other = np.concatenate(pairs, axis=1)
        return one, other
