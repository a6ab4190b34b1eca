"""Godot 4's TileMapLayer and TileMap. A cell names a source of the TileSet, a tile in its atlas, and an alternative."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from falldamage.levels import trapezoids
from falldamage.levels.level import Floats
from falldamage.levels.readers import shapes2d
from falldamage.levels.readers.godot.nodes import SceneNode
from falldamage.levels.readers.godot.project import GodotProject
from falldamage.levels.readers.godot.resources import Resource, indexed, int32_bytes, packed_bytes, rows
from falldamage.levels.readers.shapes2d import copies, grouped, turn_only

_CELL = np.dtype([("place", "<i2", 2), ("tile", "<u8")])
"""`tile` is four numbers of 16 bits: source, column and row in the atlas, and alternative."""
_FLIP_H, _FLIP_V, _TRANSPOSE = 4096, 8192, 16384
_TILE_PROPERTY = re.compile(r"(\d+):(\d+)/(\d+)/(.+)")


class TileShape(NamedTuple):
    """All copies of one tile's shapes on one physics layer, in the world."""

    layer_name: str
    tile_names: tuple[str, ...]
    """What the TileSet says about the tile, such as its custom data."""
    physics_layers: int | None
    """None for a tile with no collision. `pieces` are then its cells."""
    one_way: bool
    pieces: Floats
    cell_count: int
    faces_up: bool
    turn: Floats
    """How the tile is turned and flipped in the world."""


def faces_up(transform: Floats, direction: Floats | tuple[float, float] = (0, 1)) -> bool:
    """Whether a one-way shape with this transform holds a body up. It stops only what moves along its own down."""
    down = transform[:2, :2] @ direction
    return bool(down[1] > 1e-3 * np.linalg.norm(down))


class TileLayer(NamedTuple):
    name: str
    cells: NDArray[Any]
    collides: bool


def is_new_tile_map(node: SceneNode) -> bool:
    return node.type.startswith("TileMap") and node.version > 3 and "tile_data" not in node.values


def flips(horizontal: bool, vertical: bool, transposed: bool) -> Floats:
    """The 3 by 3 transform of a cell that is painted turned or mirrored. Transposing comes first."""
    transform = np.eye(3)[[1, 0, 2]] if transposed else np.eye(3)
    return transform * [[-1 if horizontal else 1], [-1 if vertical else 1], [1]]


def report_no_side_view(node: SceneNode, collides: bool, project: GodotProject) -> None:
    report = project.builder.unread.add if collides else project.builder.note_about
    report(node.name, "{} has isometric, hexagonal or offset tiles, which are no side view. It is left out.")


class TileMapReader:
    def __init__(self, node: SceneNode, project: GodotProject) -> None:
        self._project = project
        self._layers = [layer for layer in _layers(node) if len(layer.cells)]
        found = project.resource(node.get("tile_set")) if self._layers else None
        self._tile_set = found or Resource("TileSet", 4)
        if self._tile_set.get("tile_shape"):
            collides = indexed(self._tile_set.values, "physics_layer_") and any(each.collides for each in self._layers)
            report_no_side_view(node, bool(collides), project)
        if found is None or found.get("tile_shape"):
            self._layers = []
        self.tile_size = self._tile_set.vector("tile_size", (16, 16))

    def scenes(self) -> Iterator[tuple[object, Floats]]:
        """Each scene that is painted as a tile, with its 4 by 4 transforms in the tile map."""
        for _, source, (_, _, alternative), flipped, centres in self._tiles():
            if scene := source.get(f"scenes/{alternative}/scene"):
                transforms = np.tile(np.eye(4), (len(centres), 1, 1))
                transforms[:, :2, :2], transforms[:, :2, 3] = flipped[:2, :2], centres
                yield scene, transforms

    def shapes(self, transform: Floats) -> Iterator[TileShape]:
        """`transform` is the tile map's in the world, 3 by 3."""
        tiles_of = cache(_tiles_of)
        for layer, source, tile, flipped, centres in self._tiles():
            if source.type != "TileSetAtlasSource":
                continue
            values = tiles_of(source).get(tile, {})
            names, turned = self._custom_data(values), turn_only(transform) @ flipped
            polygons: dict[tuple[int | None, bool], list[Floats]] = {}
            for number, physics in indexed(values, "physics_layer_").items() if layer.collides else ():
                bits = int(self._tile_set.number(f"physics_layer_{number}/collision_layer", 1))
                for polygon in indexed(physics, "polygon_").values():
                    if len(points := rows(polygon.get("points", ()), 2)) > 2:
                        polygons.setdefault((bits, bool(polygon.get("one_way"))), []).append(points)
            polygons = polygons or {(None, False): [shapes2d.rectangle(*self.tile_size)]}
            for (layers, one_way), outlines in polygons.items():
                pieces = np.concatenate([shapes2d.filled([outline], turned) for outline in outlines])
                placed = copies(pieces, centres, transform)  # a flipped tile keeps the one-way side of its layer
                yield TileShape(layer.name, names, layers, one_way, placed, len(centres), faces_up(transform), turned)

    def _tiles(self) -> Iterator[tuple[TileLayer, Resource, tuple[int, int, int], Floats, Floats]]:
        """For each different tile of each layer: its source, its place there, its flips, and its cells' centres."""
        for layer in self._layers:
            trapezoids.check_pieces(len(layer.cells))
            for key, chosen in grouped(layer.cells["tile"]):
                self._project.progress(0)
                number, column, row, flags = (key >> shift & 0xFFFF for shift in (0, 16, 32, 48))
                if source := self._project.resource(self._tile_set.get(f"sources/{number}")):
                    flipped = flips(bool(flags & _FLIP_H), bool(flags & _FLIP_V), bool(flags & _TRANSPOSE))
                    centres = (layer.cells["place"][chosen] + 0.5) * self.tile_size
                    yield layer, source, (column, row, flags % _FLIP_H), flipped, centres

    def _custom_data(self, values: dict[str, Any]) -> tuple[str, ...]:
        """A switch that is on counts by its name, as in is_water, and a text by itself, as in surface: lava."""
        names = []
        for number, data in indexed(values, "custom_data_").items():
            if isinstance(value := data.get(""), str):
                names.append(value)
            elif value is True:
                names.append(str(self._tile_set.get(f"custom_data_layer_{number}/name", "")))
        return tuple(filter(None, names))


def _layers(node: SceneNode) -> Iterator[TileLayer]:
    if node.type == "TileMapLayer":
        if node.get("enabled", True):
            data = packed_bytes(node.get("tile_map_data", b""))[2:]  # after the number of its format
            yield TileLayer(node.name, np.frombuffer(data, _CELL), node.get("collision_enabled", True))
        return
    for layer in indexed(node.values, "layer_").values():
        if layer.get("enabled", True):
            cells = np.frombuffer(int32_bytes(layer.get("tile_data", ())), _CELL)
            yield TileLayer(str(layer.get("name") or node.name), cells, True)


def _tiles_of(source: Resource) -> dict[tuple[int, ...], dict[str, Any]]:
    """An atlas's properties, by the column, row and alternative of their tile."""
    tiles: dict[tuple[int, ...], dict[str, Any]] = {}
    for key, value in source.values.items():
        if found := _TILE_PROPERTY.fullmatch(key):
            tiles.setdefault(tuple(map(int, found.groups()[:3])), {})[found[4]] = value
    return tiles
