"""LDtk projects. Rooms are stitched by world position, so that a fall can cross from one into the next."""

import contextlib
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from falldamage.errors import InputError
from falldamage.levels import trapezoids
from falldamage.levels.guessing.facts import Clue, Facts, Nature, tidy
from falldamage.levels.guessing.keys import is_a_spawn, labelled, mentioned
from falldamage.levels.guessing.things import RoomId, Thing, ThingLink
from falldamage.levels.level import Floats, Part
from falldamage.levels.limits import linked_path
from falldamage.levels.mesh_level import check_points
from falldamage.levels.progress import Progress
from falldamage.levels.readers.documents import JsonObject, read_document
from falldamage.levels.readers.marker_list import some_names
from falldamage.levels.readers.shapes2d import grouped
from falldamage.levels.readers.side_builder import SideLevelBuilder
from falldamage.levels.side_level import SideLevel
from falldamage.model.levels import Role

_GAP_TILES = 4
_FLIP_Y = 2
_MAX_VALUES = 10_000
_MOST_AUTO_TILES = 150_000
_Placed = tuple[JsonObject, float, float]


class _LdtkEntity(NamedTuple):
    thing: Thing
    references: list[tuple[str, str]]
    """The name of a field, and the ID of an entity that it refers to."""
    stops: list[Floats]
    """Its points, as offsets. They are cells, in each of which it stands as it does in its own."""
    part: Part | None


def read(path: Path, progress: Progress) -> SideLevel:
    return _LdtkReader(path).read(progress)


def _separate_maps(project: JsonObject) -> list[list[_Placed]]:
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


class _LdtkReader:
    def __init__(self, path: Path) -> None:
        self.path, self.builder = path, SideLevelBuilder(path)
        self.project = self._json(path)
        if "levels" not in self.project and "worlds" not in self.project:
            one_room = "layerInstances" in self.project
            raise InputError("This is one LDtk level. Open its project." if one_room else "This is no LDtk project.")
        definitions = self.project.child("defs")
        layers = list(definitions.children("layers", "layer"))
        self.layer_definitions = {layer.whole("uid", -1): layer for layer in layers}
        self.value_names = {
            key: _value_names(layer) for layer in layers for key in (layer.whole("uid", -1), layer.text("identifier"))
        }
        tilesets = {each.whole("uid", 0): each for each in definitions.children("tilesets", "tileset")}
        self.tile_tags = {uid: _tile_tags(each) for uid, each in tilesets.items()}
        self.tile_sizes = {uid: each.number("tileGridSize", 0, 0, 1e6) for uid, each in tilesets.items()}
        self.entities: dict[str, _LdtkEntity] = {}
        """By the ID that other entities refer to."""
        self.auto_layers: list[str] = []
        self.auto_tiles = 0
        self.tile_size: float | None = None

    def _json(self, path: Path) -> JsonObject:
        document = read_document(path, self.builder.budget)
        if not isinstance(document, JsonObject):
            raise InputError("This is XML, and LDtk writes JSON.")
        return document

    def read(self, progress: Progress) -> SideLevel:
        grid = self.project.number("defaultGridSize", 16, 1, 1e6)
        maps, edge, done = _separate_maps(self.project), None, 0
        total = sum(map(len, maps))
        for world, rooms in enumerate(maps):
            shift = 0 if edge is None else edge + _GAP_TILES * grid - min(x for _, x, _ in rooms)
            for room, x, y in rooms:
                progress(done / total)
                self.builder.room = RoomId(world, done, tidy(room.text("identifier")))
                self._add_room(room, x + shift, y)
                done += 1
            edge = max(right for _, right, _, _ in self.builder.rooms[-len(rooms) :])
        if len(maps) > 1:
            self.builder.notes.append("Worlds, depths and the rooms of a linear world are laid out side by side.")
        if self.auto_layers:
            self.builder.notes.append(f"Auto-layers are art, and are left out: {some_names(self.auto_layers)}.")
        for thing, references, stops, part in self.entities.values():
            thing.references = [
                ThingLink(key, self.entities[iid].thing) for key, iid in references if iid in self.entities
            ]
            if part and part.role is Role.MOVING:
                self.builder.markers.add_travel(part.key, thing.place, [np.zeros(2), *stops])
            targets = [target for _, target in thing.references] + [
                Thing(Facts(), thing.place + each) for each in stops[:1]
            ]
            self.builder.mark(thing.facts, thing, part, targets)
        return self.builder.level(self.tile_size or grid)

    def _add_room(self, room: JsonObject, x: float, y: float) -> None:
        self.builder.rooms.append((x, x + room.number("pxWid", low=0), y, y + room.number("pxHei", low=0)))
        self.builder.room_names.append(self.builder.room.name)
        if "layerInstances" in room or not (link := room.text("externalRelPath")):
            self._add_layers(room, x, y)
            return
        path = linked_path(self.path, link)
        with self.builder.unread.optional(path):
            if "layerInstances" not in (saved := self._json(path)):
                raise InputError("This is not an LDtk level.")
            self._add_layers(saved, x, y)

    def _add_layers(self, room: JsonObject, x: float, y: float) -> None:
        for layer in room.children("layerInstances", "layer"):
            layer.what += f" of {room.what}"
            drifts = any(self._definition(layer).number(f"parallaxFactor{axis}", 0) for axis in "XY")
            name = labelled(layer.text("__identifier") or "Unnamed layer")._replace(drifts=drifts)
            left, top = x + layer.number("__pxTotalOffsetX", 0), y + layer.number("__pxTotalOffsetY", 0)
            if layer.text("__type") == "IntGrid":
                self._add_values(layer, name, left, top)
            elif layer.text("__type") == "Tiles":
                self._add_tiles(layer, name, left, top)
            elif layer.text("__type") == "AutoLayer" and layer.values.get("autoLayerTiles"):
                self._add_auto_tiles(layer, name, left, top)
            for entity in layer.children("entityInstances", "entity"):
                self._add_entity(entity, name, left, top, layer.number("__gridSize", 16, 1, 1e6))

    def _add_values(self, layer: JsonObject, name: Facts, left: float, top: float) -> None:
        grid, width = layer.number("__gridSize", low=1, high=1e6), layer.whole("__cWid", low=0)
        cells, values = _used_cells(layer, width * layer.whole("__cHei", low=0))
        trapezoids.check_pieces(len(cells))
        if len(cells) and (self.tile_size is None or mentioned(name)):
            self.tile_size = grid
        if len(np.unique(values)) > _MAX_VALUES:
            raise InputError(f"In {layer.what}, there are more than {_MAX_VALUES:,} different values.")
        names = self.value_names.get(layer.whole("layerDefUid", 0)) or self.value_names.get(name.name, {})
        for value, chosen in grouped(values):
            rows, columns = np.divmod(cells[chosen], max(width, 1))
            pieces = trapezoids.boxes(left + columns * grid, top + rows * grid, grid, grid)
            own = names.get(value) or labelled(str(value))
            self.builder.add(own._replace(nature=Nature.CELLS, layer=name, noun="value"), pieces, len(rows))

    def _add_tiles(self, layer: JsonObject, name: Facts, left: float, top: float) -> None:
        """A tile keeps its tileset's size, and the layer's pivot says where in its cell it hangs."""
        grid, tileset = layer.number("__gridSize", low=1, high=1e6), layer.whole("__tilesetDefUid", 0)
        size, definition = self.tile_sizes.get(tileset) or grid, self._definition(layer)
        left += definition.number("tilePivotX", 0) * (grid - size)
        top += definition.number("tilePivotY", 0) * (grid - size)
        tags = self.tile_tags.get(tileset, {})
        places: dict[str, list[tuple[float, float, float]]] = {}
        for tile in layer.children("gridTiles", "tile"):
            up = 1 if tile.whole("f", 0) & _FLIP_Y else -1
            places.setdefault(tags.get(tile.whole("t", -1), ""), []).append((*tile.pair("px"), up))
        for tag, found in places.items():
            x, y, ups = np.transpose(found)
            own = labelled(tag, named_by="tag")._replace(layer=name, noun="tag")
            if not mentioned(own):
                own = own._replace(label="")
            self.builder.add(own, trapezoids.boxes(left + x, top + y, size, size), len(found), np.outer(ups, (0, 1)))

    def _add_auto_tiles(self, layer: JsonObject, name: Facts, left: float, top: float) -> None:
        """They are art that is painted over other layers. They are listed, so that they can be made solid by hand."""
        self.auto_layers.append(name.name)
        self.auto_tiles += len(layer.items("autoLayerTiles"))
        if self.auto_tiles <= _MOST_AUTO_TILES:
            with contextlib.suppress(InputError, LookupError, TypeError, ValueError):  # the level does not depend on it
                x, y = np.array(list({tuple(tile["px"]) for tile in layer.values["autoLayerTiles"]}), dtype=float).T
                grid = layer.number("__gridSize", low=1, high=1e6)
                check_points(pieces := trapezoids.boxes(left + x, top + y, grid, grid))
                key = f"{tidy(name.label)} (no collision)"
                part = Part(key, Role.IGNORE, len(x), "layer", reason="it is an auto-layer")
                self.builder.add_trapezoids(part, pieces)

    def _definition(self, layer: JsonObject) -> JsonObject:
        return self.layer_definitions.get(layer.whole("layerDefUid", 0)) or JsonObject({}, layer.what)

    def _add_entity(self, entity: JsonObject, layer: Facts, left: float, top: float, grid: float) -> None:
        width, height = entity.number("width", 0, 0), entity.number("height", 0, 0)
        place, pivot = np.array(entity.pair("px")), np.array(entity.pair("__pivot"))
        corners = trapezoids.corners(width, height) + place + (left, top) - pivot * (width, height)
        fields = [
            (each.text("__identifier"), each.values.get("__value"))
            for each in entity.children("fieldInstances", "field")
        ]
        own = labelled(
            entity.text("__identifier"), [(tag, True) for tag in entity.items("__tags") if isinstance(tag, str)]
        )
        plain = [(key, value) for key, value in fields if isinstance(value, str | bool)]
        facts = own._replace(properties=[*own.properties, *plain], nature=Nature.OBJECT, layer=layer, noun="entity")
        # Points and references are objects, alone or in a list.
        listed = [(key, each) for key, value in fields for each in (value if isinstance(value, list) else [value])]
        values = [
            (key, JsonObject(each, f"a field of {entity.what}")) for key, each in listed if isinstance(each, dict)
        ]
        references = [(key, value.text("entityIid")) for key, value in values if "entityIid" in value]
        thing = self.builder.add_thing(facts, corners, [each for each in listed if isinstance(each[1], str | int)])
        stops = [
            np.add(pivot, (each.number("cx"), each.number("cy"))) * grid - place for _, each in values if "cx" in each
        ]
        has_a_row = width and height and not is_a_spawn(own.name, own, layer)
        part = self.builder.add(facts._replace(node=thing), trapezoids.polygon(corners)) if has_a_row else None
        self.entities[entity.text("iid") or str(len(self.entities))] = _LdtkEntity(thing, references, stops, part)


def _used_cells(layer: JsonObject, count: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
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


def _value_names(layer: JsonObject) -> dict[int, Facts]:
    groups = {each.whole("uid", 0): each.text("identifier") for each in layer.children("intGridValuesGroups", "group")}
    names = {}
    for index, value in enumerate(layer.children("intGridValues", "value"), 1):
        number = value.whole("value", index)
        group = Clue("group", groups.get(value.whole("groupUid", 0), ""))
        names[number] = labelled(value.text("identifier") or str(number))._replace(hints=[group])
    return names


def _tile_tags(tileset: JsonObject) -> dict[int, str]:
    """Of a tile's tags, one that is in its key wins."""
    tags = [(tag.text("enumValueId"), tag.items("tileIds")) for tag in tileset.children("enumTags", "tag")]
    tags.sort(key=lambda each: bool(mentioned(labelled(each[0]))))
    return {tile: name for name, tiles in tags for tile in tiles if isinstance(tile, int)}
