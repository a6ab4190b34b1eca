"""LDtk projects. Rooms are stitched by world position, so that a fall can cross from one into the next."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from falldamage.errors import InputError
from falldamage.levels.progress import Progress
from falldamage.levels.side import shapes
from falldamage.levels.side.documents import Node, following, read_document
from falldamage.levels.side.guessing import Mark, mark, marks_start
from falldamage.levels.side.level import Builder, SideLevel

_GAP_TILES = 4
_MAX_VALUES = 10_000
_Placed = tuple[Node, float, float]


def read(path: Path, progress: Progress) -> SideLevel:
    return _Reader(path).read(progress)


def _separate_maps(project: Node) -> list[list[_Placed]]:
    """The sets of rooms that no fall leads out of: each depth of each world, and each room of a linear world."""
    maps: list[list[_Placed]] = []
    for world in [project, *project.children("worlds", "world")]:
        rooms = list(world.children("levels", "level"))
        if world.text("worldLayout").startswith("Linear"):
            maps += [[(room, 0, 0)] for room in rooms]
            continue
        depths: dict[int, list[_Placed]] = {}
        for room in rooms:
            place = (room, room.number("worldX", 0), room.number("worldY", 0))
            depths.setdefault(room.whole("worldDepth", 0), []).append(place)
        maps += [depths[depth] for depth in sorted(depths, key=abs)]
    return maps


class _Reader:
    def __init__(self, path: Path) -> None:
        self.path, self.builder = path, Builder(path)
        self.project = self._json(path)
        if "levels" not in self.project and "worlds" not in self.project:
            one_room = "layerInstances" in self.project
            raise InputError("This is one LDtk level. Open its project." if one_room else "This is no LDtk project.")
        definitions = self.project.child("defs")
        self.value_names = {
            key: _value_names(layer)
            for layer in definitions.children("layers", "layer")
            for key in (layer.whole("uid", -1), layer.text("identifier"))
        }
        self.tile_tags = {
            each.whole("uid", 0): _tile_tags(each) for each in definitions.children("tilesets", "tileset")
        }
        self.tile_size: float | None = None

    def _json(self, path: Path) -> Node:
        document = read_document(path, self.builder.budget)
        if not isinstance(document, Node):
            raise InputError("This is XML, and LDtk writes JSON.")
        return document

    def read(self, progress: Progress) -> SideLevel:
        grid = self.project.number("defaultGridSize", 16, 1, 1e6)
        maps, edge, done = _separate_maps(self.project), None, 0
        total = sum(map(len, maps))
        for rooms in maps:
            shift = 0 if edge is None else edge + _GAP_TILES * grid - min(x for _, x, _ in rooms)
            for room, x, y in rooms:
                progress(done / total)
                self._add_room(room, x + shift, y)
                done += 1
            edge = max(right for _, right, _, _ in self.builder.rooms[-len(rooms) :])
        if len(maps) > 1:
            self.builder.notes.append("Worlds, depths and the rooms of a linear world are laid out side by side.")
        return self.builder.level(self.tile_size or grid)

    def _add_room(self, room: Node, x: float, y: float) -> None:
        self.builder.rooms.append((x, x + room.number("pxWid", low=0), y, y + room.number("pxHei", low=0)))
        if "layerInstances" not in room and (link := room.text("externalRelPath")):
            with following(self.path, link, "level file") as path:
                self._add_layers(self._json(path), x, y)
        else:
            self._add_layers(room, x, y)

    def _add_layers(self, room: Node, x: float, y: float) -> None:
        """Auto-layers are art that is painted over other layers, and are left out."""
        for layer in room.children("layerInstances", "layer"):
            layer.what += f" of {room.what}"
            name = mark(layer.text("__identifier") or "Unnamed layer")
            left, top = x + layer.number("__pxTotalOffsetX", 0), y + layer.number("__pxTotalOffsetY", 0)
            if layer.text("__type") == "IntGrid":
                self._add_values(layer, name, left, top)
            elif layer.text("__type") == "Tiles":
                self._add_tiles(layer, name, left, top)
            for entity in layer.children("entityInstances", "entity"):
                self._add_entity(entity, name, left, top)

    def _add_values(self, layer: Node, name: Mark, left: float, top: float) -> None:
        grid, width = layer.number("__gridSize", low=1, high=1e6), layer.whole("__cWid", low=0)
        cells, values = _used_cells(layer, width * layer.whole("__cHei", low=0))
        shapes.check_pieces(len(cells))
        if len(cells) and (self.tile_size is None or name.role):
            self.tile_size = grid
        kinds = np.unique(values).tolist()
        if len(kinds) > _MAX_VALUES:
            raise InputError(f"In {layer.what}, there are more than {_MAX_VALUES:,} different values.")
        names = self.value_names.get(layer.whole("layerDefUid", 0)) or self.value_names.get(name.name, {})
        for value in kinds:
            rows, columns = np.divmod(cells[values == value], max(width, 1))
            pieces = shapes.boxes(left + columns * grid, top + rows * grid, grid, grid)
            self.builder.add(name, names.get(value) or Mark(str(value)), "value", pieces, len(rows), likely_solid=True)

    def _add_tiles(self, layer: Node, name: Mark, left: float, top: float) -> None:
        grid = layer.number("__gridSize", low=1, high=1e6)
        tags = self.tile_tags.get(layer.whole("__tilesetDefUid", 0), {})
        places: dict[Mark, list[tuple[float, float]]] = {}
        for tile in layer.children("gridTiles", "tile"):
            places.setdefault(tags.get(tile.whole("t", -1), Mark()), []).append(tile.pair("px"))
        for own, found in places.items():
            x, y = np.transpose(found)
            self.builder.add(name, own, "tag", shapes.boxes(left + x, top + y, grid, grid), len(found))

    def _add_entity(self, entity: Node, layer: Mark, left: float, top: float) -> None:
        width, height = entity.number("width", 0, 0), entity.number("height", 0, 0)
        (x, y), (pivot_x, pivot_y) = entity.pair("px"), entity.pair("__pivot")
        x, y = left + x - pivot_x * width, top + y - pivot_y * height
        name = entity.text("__identifier")
        own = mark(name, [(tag, True) for tag in entity.items("__tags") if isinstance(tag, str)])
        if marks_start(name, layer):
            self.builder.starts.append((x + width / 2, y + height))
        elif width and height:
            self.builder.add(layer, own, "entity", shapes.boxes(x, y, width, height), 1)


def _used_cells(layer: Node, count: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The index and the value of each cell that has one."""
    if "intGridCsv" not in layer:  # before LDtk 0.8, when values began at 0
        pairs = [(cell.whole("coordId", low=0), cell.whole("v") + 1) for cell in layer.children("intGrid", "cell")]
        cells, values = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
        return cells, values
    try:
        values = np.array(layer.values["intGridCsv"], dtype=np.int64)
    except (ValueError, TypeError, OverflowError):
        raise layer.refuse("intGridCsv", "whole numbers") from None
    if values.shape != (count,):
        raise InputError(f"In {layer.what}, there are {values.size:,} cells where its size needs {count:,}.")
    return np.flatnonzero(values), values[values != 0]


def _value_names(layer: Node) -> dict[int, Mark]:
    """A value whose own name tells nothing takes the role of its group."""
    groups = {
        each.whole("uid", 0): mark(each.text("identifier")) for each in layer.children("intGridValuesGroups", "group")
    }
    names = {}
    for index, value in enumerate(layer.children("intGridValues", "value"), 1):
        number = value.whole("value", index)
        own = mark(value.text("identifier") or str(number))
        names[number] = own._replace(role=own.role or groups.get(value.whole("groupUid", 0), own).role)
    return names


def _tile_tags(tileset: Node) -> dict[int, Mark]:
    tags = ((mark(tag.text("enumValueId")), tag.items("tileIds")) for tag in tileset.children("enumTags", "tag"))
    return {tile: own for own, tiles in tags if own.role for tile in tiles if isinstance(tile, int)}
