"""The floor, cut into patches: the nodes between which a player walks.

The grid is divided into square tiles, and a patch is a piece of connected floor within one tile. A tile under a bridge
has two patches, and so has one that a wall divides. Each floor in a wide column is a patch of its own.
"""

from typing import NamedTuple

import numpy as np

from falldamage.levels.arrays import Ints, Mask, changes, islands, least_in_groups
from falldamage.levels.graph import NO_NODE, Joins, NodeKind, Nodes
from falldamage.levels.level import Floats
from falldamage.levels.terrain.grid import Grid
from falldamage.levels.terrain.heightfield import NO_SPAN, TICKS_PER_METRE
from falldamage.levels.terrain.terrain import Terrain

_TILE = 8
"""Cells, which makes 2 m as a rule."""
_WEDGE_AREA = 1.0


class Patches(NamedTuple):
    nodes: Nodes
    joins: Joins
    of_span: Ints
    """For each solid span its patch, or NO_NODE if it is not walkable."""


def tiles(grid: Grid) -> tuple[Ints, Ints]:
    """The number of the tile that each column of a row is in, and that each row is in."""
    across, along = (
        np.cumsum(changes(np.floor(axes / (_TILE * grid.cell))), dtype=np.int32) for axes in (grid.xs, grid.ys)
    )
    return across, along


def find_patches(terrain: Terrain, gates: Ints) -> Patches:
    """`gates` has a number for each span, which differs where a body on it is in other gates."""
    grid, solid, neighbours = terrain.grid, terrain.solid, terrain.neighbours
    row, across = np.divmod(solid.column, grid.width)
    ends_across, ends_along = (np.append(changes(tile)[1:], True) for tile in tiles(grid))
    leaves = [ends_across[across], ends_along[row], np.roll(ends_across, 1)[across]]
    crossed = [0, 1]
    if grid.wide is not None:
        # Many columns may lie along one side of a wide one, and only their own sides lead to them all.
        is_wide, crossed = grid.is_wide(solid.column), [0, 1, 2, 3]
        leaves.append(np.zeros_like(is_wide))
        leaves = [leaves[side] | is_wide | is_wide[neighbours[side]] for side in crossed]
    if terrain.upright:  # a patch is all too low to stand in, or none of it is
        leaves = [each | (terrain.is_low != terrain.is_low[neighbours[side]]) for side, each in enumerate(leaves)]
    if gates.any():  # likewise, all of it is in a gate, or none
        leaves = [each | (gates != gates[neighbours[side]]) for side, each in enumerate(leaves)]
    piece = _connected(*(np.where(leaves[direction], NO_SPAN, neighbours[direction]) for direction in range(3)))
    # Number only the pieces that are floor.
    spans = np.flatnonzero(terrain.walkable)
    is_floor = np.zeros(int(piece.max()) + 1, dtype=np.bool_)
    is_floor[piece[spans]] = True
    of_span = np.where(is_floor, np.cumsum(is_floor, dtype=np.int32) - 1, NO_NODE)[piece]
    count = int(is_floor.sum())

    crossings = [(np.flatnonzero(leaves[side] & (neighbours[side] != NO_SPAN)), side) for side in crossed]
    one = np.concatenate([of_span[crossing] for crossing, _ in crossings])
    other = np.concatenate([of_span[neighbours[side, crossing]] for crossing, side in crossings])
    nodes, middle = measure(grid, NodeKind.FLOOR, solid.column[spans], solid.top[spans], of_span[spans], count)
    middle = spans[middle]
    depth = terrain.below(solid.column[middle], solid.top[middle]).depth / TICKS_PER_METRE
    # A wedged body has no room to move, but the faces funnel it in. So such a place counts as more than a crack.
    nodes.area[of_span[terrain.wedged & terrain.walkable]] += _WEDGE_AREA
    return Patches(nodes._replace(water_depth=depth, part=terrain.parts_of(middle)), joins_once(one, other), of_span)


def measure(grid: Grid, kind: NodeKind, column: Ints, height: Ints, node: Ints, count: int) -> tuple[Nodes, Ints]:
    """Nodes from their cells, where each cell has a `column`, a `height` and its `node`. Also returns the cell that
    is nearest the middle of each node.
    """
    row, across, side = grid.squares(column)
    extents = []
    for begins, ends in ((across, across + side), (row, row + side), (height, height)):
        low, high = (np.full(count, end, dtype=ends.dtype) for end in (ends.max(initial=0), begins.min(initial=0)))
        np.minimum.at(low, node, begins)
        np.maximum.at(high, node, ends)
        extents.append((low, high))
    (west, east), (south, north), (lowest, highest) = extents
    x, y = grid.outlines
    box = np.array([[x[west], y[south], grid.metres(lowest)], [x[east], y[north], grid.metres(highest)]])
    centre = box.mean(axis=0)
    off_centre = (grid.xs[across] - centre[0][node]) ** 2 + (grid.ys[row] - centre[1][node]) ** 2
    middle = least_in_groups(off_centre, node, count)
    nodes = Nodes(
        kind=np.full(count, kind, dtype=np.uint8),
        point=np.stack([*grid.place(column[middle]), grid.metres(height[middle])], axis=1),
        box=box.transpose(2, 0, 1),
        area=np.bincount(node, np.diff(x)[across] * np.diff(y)[row] * side**2, minlength=count).astype(np.float64),
        water_depth=np.zeros(count),
        part=np.full(count, -1),
    )
    return nodes, middle


def joins_once(one: Ints, other: Ints) -> Joins:
    """Each pair of different nodes once, whichever way round and however often it is given."""
    pairs = np.sort((np.minimum(one, other).astype(np.int64) << 32 | np.maximum(one, other))[one != other])
    pairs = pairs[changes(pairs)]
    return Joins(pairs >> 32, pairs & 0xFFFFFFFF)


def slanting_joins(grid: Grid, points: Floats, joins: Joins, wanted: Mask) -> Joins:
    """More joins between the `wanted` nodes: diagonally, and by a knight's move, where the floor is open both ways
    round. Along the tiles alone a walk would be measured up to 41 % too long, and with these it is under 3 %.
    """
    from scipy.sparse import coo_array  # slow to import, so it waits for a level

    count, kept = len(points), wanted[joins.one] & wanted[joins.other]
    column = grid.column_at(points[:, 0], points[:, 1])
    (row, across), size = np.divmod(column, grid.width), np.maximum(grid.squares(column)[2] // _TILE, 1)
    tile_across, tile_along = tiles(grid)
    x, y = tile_across[across], tile_along[row]

    def matrix(one: Ints, other: Ints) -> coo_array:
        return coo_array((np.ones(len(one), dtype=np.int8), (one, other)), shape=(count, count))

    def doubly_joined(ways: coo_array, squared_distance: int) -> tuple[Ints, Ints]:
        one, other = ways.row, ways.col
        apart = (x[one] - x[other]) ** 2 + (y[one] - y[other]) ** 2
        # Wide columns of different sizes lie at no set distance, so any two that are near enough will do.
        smaller, larger = np.minimum(size[one], size[other]), np.maximum(size[one], size[other])
        found = (ways.data >= 2) & (apart >= squared_distance * smaller**2) & (apart <= squared_distance * larger**2)
        return one[found], other[found]

    straight = matrix(joins.one[kept], joins.other[kept]).tocsr()
    straight = straight + straight.T
    diagonals = doubly_joined((straight @ straight).tocoo(), 2)
    diagonal_then_straight = matrix(*diagonals).tocsr() @ straight
    knights = doubly_joined((diagonal_then_straight + diagonal_then_straight.T).tocoo(), 5)
    one, other = np.concatenate([diagonals, knights], axis=1)
    return Joins(one[one < other], other[one < other])


def _connected(east: Ints, north: Ints, west: Ints) -> Ints:
    """From each span's neighbours on three sides, the number of the connected piece that it is in.

    Spans are first joined into strips that run east, and then the strips are joined, which is a far smaller
    graph:

        0 0 0 . 1 1        0 0 0 . 1 1
        2 2 . . . 3   ->   0 0 . . . 1
    """
    # Find the west end of each strip, by pointers that reach twice as far each turn.
    head = np.where(west == NO_SPAN, np.arange(len(west), dtype=np.int32), west)
    while not np.array_equal(further := head.take(head), head):
        head = further
    strip = (np.cumsum(west == NO_SPAN, dtype=np.int32) - 1).take(head)
    # Two strips need joining only where they first meet. On stairs a strip may also fork toward the east.
    beside = np.where(north == NO_SPAN, NO_SPAN, strip.take(north))
    joins = np.flatnonzero((north != NO_SPAN) & ((west == NO_SPAN) | (beside != beside.take(west))))
    forks = np.flatnonzero((east != NO_SPAN) & (strip.take(east) != strip))
    one, other = np.append(strip[joins], strip[forks]), np.append(beside[joins], strip[east[forks]])
    return islands(int(strip.max()) + 1, one, other).take(strip)
