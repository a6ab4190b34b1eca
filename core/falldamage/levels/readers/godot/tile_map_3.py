"""Godot 3's TileMap. Its TileSet numbers the tiles, and a tile's shapes are measured from its top left corner."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from falldamage.levels import trapezoids
from falldamage.levels.level import Floats
from falldamage.levels.readers import shapes2d
from falldamage.levels.readers.godot.nodes import PlacedNode, SceneNode, matrix
from falldamage.levels.readers.godot.project import GodotProject
from falldamage.levels.readers.godot.resources import Properties, indexed, int32_bytes
from falldamage.levels.readers.godot.shapes import shape_trapezoids
from falldamage.levels.readers.godot.tile_map import TileShape, faces_up, flips, report_no_side_view
from falldamage.levels.readers.shapes2d import IN_2D, copies, grouped, turn_only

_CELL = np.dtype([("place", "<i2", 2), ("tile", "<u8")])
"""`tile` holds the tile's number in 29 bits, three flips, and then the column and row in an autotile or atlas."""
_CELL_BEFORE_AUTOTILES = np.dtype([("place", "<i2", 2), ("tile", "<u4")])
_FLIP_H, _FLIP_V, _TRANSPOSE = 1 << 29, 1 << 30, 1 << 31
_ISOMETRIC, _CUSTOM = 1, 2
_CENTRE, _BOTTOM_LEFT = 1, 2
_NAMED_AFTER_ITS_IMAGE = re.compile(r"\.(png|webp|jpe?g|svg|tres)\b", re.IGNORECASE)
_NO_TURN = (1, 0, 0, 1, 0, 0)


def old_tile_size(node: SceneNode) -> Floats:
    return node.vector("cell_size", (64, 64))


def old_tile_shapes(placed: PlacedNode, project: GodotProject) -> Iterator[TileShape]:
    node = placed.node
    layout = _CELL if node.get("format", 0) else _CELL_BEFORE_AUTOTILES
    cells = np.frombuffer(int32_bytes(node.get("tile_data", ())), layout)
    trapezoids.check_pieces(len(cells))
    if not len(cells) or not (tile_set := project.resource(node.get("tile_set"))):
        return
    if node.get("mode") in (_ISOMETRIC, _CUSTOM) or node.get("cell_half_offset", 2) != 2:
        collides = any(tile.get("shapes") or tile.get("shape") for tile in indexed(tile_set.values, "").values())
        report_no_side_view(node, collides, project)
        return
    tiles, cell_size, transform = indexed(tile_set.values, ""), old_tile_size(node), placed.transform[IN_2D]
    for key, chosen in grouped(cells["tile"]):
        project.progress(0)
        if key % _FLIP_H not in tiles:
            continue
        tile = Properties("tile", 3, tiles[key % _FLIP_H])
        name = str(tile.get("name", ""))
        names = () if _NAMED_AFTER_ITS_IMAGE.search(name) else (name,)
        corners = np.floor(cells["place"][chosen] * cell_size)
        in_cell = turn_only(transform) @ _in_cell(node, _picture_size(tile, cell_size), key)
        pieces: dict[tuple[bool, bool], list[Floats]] = {}
        for entry in _shapes(tile, (key >> 32 & 0xFFFF, key >> 48)):
            if shape := project.resource(entry.get("shape")):
                own = matrix(entry.get("shape_transform", _NO_TURN))[IN_2D]
                sides = bool(entry.get("one_way")), faces_up(in_cell @ own)
                pieces.setdefault(sides, []).append(shape_trapezoids(shape, in_cell @ own))
        for (one_way, is_upright), some in pieces.items():
            placed_pieces, layers = copies(np.concatenate(some), corners, transform), node.get("collision_layer", 1)
            yield TileShape(node.name, names, layers, one_way, placed_pieces, len(corners), is_upright, in_cell)
        if not pieces:
            squares = shapes2d.tiles(trapezoids.corners(*cell_size), corners, transform)
            yield TileShape(node.name, names, None, False, squares, len(corners), True, in_cell)


def _shapes(tile: Properties, place_in_atlas: tuple[int, int]) -> list[dict[str, Any]]:
    entries = [each if isinstance(each, dict) else {"shape": each} for each in tile.get("shapes", ())]
    if not entries and tile.get("shape"):
        offset = (1, 0, 0, 1, *tile.vector("shape_offset", (0, 0)))
        transform = tile.get("shape_transform", offset)
        entries = [{"shape": tile.get("shape"), "shape_transform": transform, "one_way": tile.get("shape_one_way")}]
    if not _is_atlas(tile):
        return entries
    return [each for each in entries if tuple(each.get("autotile_coord", (0, 0))) == place_in_atlas]


def _is_atlas(tile: Properties) -> bool:
    return bool(tile.get("tile_mode") or tile.get("is_autotile"))


def _picture_size(tile: Properties, cell_size: Floats) -> Floats:
    """A tile with no region is its whole image, which is not opened. That is nearly always as large as a cell."""
    size = tile.vector("autotile/tile_size", (64, 64)) if _is_atlas(tile) else tile.vector("region", (0, 0, 0, 0))[2:]
    return size if size.all() else cell_size


def _in_cell(node: SceneNode, size: Floats, flags: int) -> Floats:
    """The 3 by 3 transform from a tile's picture to its cell. A flipped picture stays where it was."""
    flip_h, flip_v, transposed = bool(flags & _FLIP_H), bool(flags & _FLIP_V), bool(flags & _TRANSPOSE)
    transform = flips(flip_h, flip_v, transposed)
    size = size[::-1] if transposed else size
    transform[:2, 2] = size * (flip_h, flip_v)
    cell_size = old_tile_size(node)
    if node.get("centered_textures"):
        transform[:2, 2] += (cell_size - size) / 2
    elif node.get("compatibility_mode"):  # only then does the tile origin move the shapes
        transform[:2, 2] += cell_size * {_CENTRE: (0.5, 0.5), _BOTTOM_LEFT: (0, 1)}.get(node.get("cell_tile_origin"), 0)
    return transform
