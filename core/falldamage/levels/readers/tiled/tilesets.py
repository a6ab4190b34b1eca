"""The outlines of Tiled's objects and tiles."""

import math
from bisect import bisect_right
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from falldamage.errors import InputError
from falldamage.levels import trapezoids
from falldamage.levels.guessing.facts import Clue, Facts
from falldamage.levels.guessing.keys import known_as, labelled, mentioned
from falldamage.levels.level import Floats
from falldamage.levels.limits import linked_path
from falldamage.levels.readers.documents import JsonObject
from falldamage.levels.readers.tiled.custom_values import written_properties
from falldamage.levels.readers.tiled.tmx import read_tiled
from falldamage.levels.readers.unread import Gap, Unread
from falldamage.model.levels import Role

FLIP_X, FLIP_Y, FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29
TILE_BITS = (1 << 28) - 1
_ALIGNED_X, _ALIGNED_Y = {"left": 0.0, "right": 1.0}, {"top": 0.0, "bottom": 1.0}
_UP = (0, -1)
Size = tuple[float, float]


class Outline(NamedTuple):
    points: Floats
    closed: bool = True
    facts: Facts = labelled()
    up: ArrayLike = _UP

    def at(self, points: Floats) -> "Outline":
        return self._replace(points=points)

    @property
    def pieces(self) -> Floats:
        points = self.points.round(6)  # a quarter turn must leave upright sides upright
        return trapezoids.polygon(points) if self.closed else trapezoids.line(points)


def properties(node: JsonObject) -> list[tuple[str, object]]:
    return [(each.text("name"), each.values.get("value")) for each in written_properties(node)]


def object_facts(node: JsonObject) -> Facts:
    """It goes by its class, unless only its name tells anything. Crate 1 and Crate 2 are one kind of thing."""
    names = {"class": node.text("type", "class"), "name": node.text("name").rstrip("0123456789 _-.#")}
    accounts = [labelled(name, properties(node), source) for source, name in names.items() if name]
    telling = [facts for facts in accounts if mentioned(facts) not in (None, Role.IGNORE)]
    chosen = next(iter(telling or accounts), None) or labelled("", properties(node))
    others = [Clue(source, name) for source, name in names.items() if name not in ("", chosen.name)]
    return chosen._replace(hints=others)


def object_outline(node: JsonObject) -> Outline | None:
    """Around the object's own origin. None for a point or a text."""
    for key in ("polygon", "polyline"):
        if key in node:
            points = [(point.number("x"), point.number("y")) for point in node.children(key, "point")]
            return Outline(np.array(points), key == "polygon") if len(points) > 1 else None
    width, height = node.number("width", 0), node.number("height", 0)
    if node.values.get("point") or node.values.get("text") or not (width or height):
        return None
    if node.values.get("ellipse"):
        return Outline(trapezoids.rounded(width, height, width / 2, height / 2))
    if node.values.get("capsule"):
        return Outline(trapezoids.rounded(width, height, min(width, height) / 2, min(width, height) / 2))
    return Outline(trapezoids.corners(width, height))


def placed(outline: Outline, node: JsonObject) -> Outline:
    """Turned clockwise about the object's position, and moved there."""
    angle = math.radians(node.number("rotation", 0))
    turn = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
    return outline.at(outline.points @ turn + (node.number("x", 0), node.number("y", 0)))._replace(up=outline.up @ turn)


class Templates:
    """The object templates that a map and its tilesets use. Each file is read once."""

    def __init__(self, unread: Unread) -> None:
        self._unread = unread
        self._read: dict[Path, JsonObject | None] = {}

    def file(self, owner: Path, link: str) -> tuple[Path, JsonObject]:
        """A template that cannot be read is an empty one."""
        path = linked_path(owner, link)
        return path, self._unread.read_once(path, self._read, self._template) or JsonObject({}, "the file")

    def _template(self, path: Path) -> JsonObject:
        if "object" not in (template := read_tiled(path, self._unread.budget)):
            raise InputError("This is not a template.")
        return template

    def applied(self, node: JsonObject, owner: Path) -> JsonObject:
        """An object in the file `owner`, with all that it leaves to its template."""
        if not (link := node.text("template")):
            return node
        base = self.file(owner, link)[1].child("object")
        merged = {each.text("name"): each.values for each in (*written_properties(base), *written_properties(node))}
        return JsonObject(base.values | node.values | {"properties": list(merged.values())}, node.what)


class Tile:
    def __init__(
        self, tileset: JsonObject, number: int, node: JsonObject, grid: Size, shapes: list[JsonObject]
    ) -> None:
        self.tileset, self.number = tileset, number
        # A tile of an image collection has its own size, or is a part of its image.
        width, height = (
            node.number(side, 0, 0) or node.number(f"image{side}", 0, 0) or tileset.number(f"tile{side}", 0, 0) or cell
            for side, cell in zip(("width", "height"), grid, strict=True)
        )
        self.size = (max(width, 1), max(height, 1))
        self.facts = labelled(node.text("type", "class"), properties(node), "class")
        self.shapes = [
            placed(outline, shape)._replace(facts=object_facts(shape))
            for shape in shapes
            if (outline := object_outline(shape))
        ]

    def outlines(self, gid: int, size: Size) -> list[Outline]:
        """As drawn at `size` with the flips in `gid`, around the bottom left corner."""
        box, scale = np.array(size), np.divide(size, self.size)
        if self.tileset.text("fillmode") == "preserve-aspect-fit":
            scale[:] = scale.min()
        offset = self.tileset.child("tileoffset")
        shift = scale * (offset.number("x", 0), offset.number("y", 0))
        axes = [1, 0] if gid & FLIP_DIAGONAL else [0, 1]
        mirror = (-1 if gid & FLIP_X else 1, -1 if gid & FLIP_Y else 1)
        found, up = [], np.take(_UP, axes) * mirror
        for outline in self.shapes or [Outline(trapezoids.corners(*self.size))]:
            centred = ((outline.points - np.divide(self.size, 2)) * scale)[:, axes] * mirror
            own = outline.facts if mentioned(outline.facts) else known_as(self.facts, outline.facts, "shape")
            found.append(Outline(centred + box[axes] * (0.5, -0.5) + shift, outline.closed, own, up))
        return found

    def as_object(self, gid: int, node: JsonObject) -> list[Outline]:
        """Around the point that the tileset aligns its objects by."""
        width, height = node.number("width", 0) or self.size[0], node.number("height", 0) or self.size[1]
        alignment = self.tileset.text("objectalignment").replace("unspecified", "") or "bottomleft"
        x, y = (next((at for word, at in axis.items() if word in alignment), 0.5) for axis in (_ALIGNED_X, _ALIGNED_Y))
        shift = np.array([-x * width, (1 - y) * height])
        return [outline.at(outline.points + shift) for outline in self.outlines(gid, (width, height))]


class _LoadedTileset(NamedTuple):
    first_gid: int
    path: Path
    node: JsonObject
    described: dict[int, JsonObject]
    """The tiles that have more than a picture, by their number."""
    gaps: tuple[Gap, ...] = ()
    """Why its file could not be read. That counts once one of its tiles is used, which is then a plain square."""


class Tilesets:
    """The tilesets of one map or template, which share one run of tile numbers."""

    def __init__(
        self, entries: list[JsonObject], owner: Path, unread: Unread, grid: Size, templates: Templates
    ) -> None:
        self._unread, self._grid, self._templates = unread, grid, templates
        self._none = _LoadedTileset(1, owner, JsonObject({}, "the map"), {})
        self._sets = sorted((self._load(entry, owner) for entry in entries), key=lambda each: each.first_gid)
        self._tiles: dict[int, Tile] = {}

    def _load(self, entry: JsonObject, owner: Path) -> _LoadedTileset:
        first = entry.whole("firstgid", 1, 0)
        if not (link := entry.text("source")):
            return _LoadedTileset(first, owner, entry, _described_tiles(entry))
        path = linked_path(owner, link)
        with self._unread.aside() as gaps, self._unread.optional(path):
            tileset = read_tiled(path, self._unread.budget)
            if tileset.text("type") not in ("", "tileset"):
                raise InputError("This is not a tileset.")
            return _LoadedTileset(first, path, tileset, _described_tiles(tileset))
        return _LoadedTileset(first, path, JsonObject({"name": path.stem}, "the tileset"), {}, tuple(gaps))

    def tile(self, gid: int) -> Tile:
        number = gid & TILE_BITS
        if number not in self._tiles:
            index = bisect_right(self._sets, number, key=lambda each: each.first_gid)
            first, path, tileset, described, gaps = self._sets[index - 1] if index else self._none
            self._unread.count(gaps)
            node = described.get(number - first) or JsonObject({}, "a tile")
            shapes = node.child("objectgroup").children("objects", "collision shape")
            whole_shapes = [self._templates.applied(shape, path) for shape in shapes]
            self._tiles[number] = Tile(tileset, number - first, node, self._grid, whole_shapes)
        return self._tiles[number]


def _described_tiles(tileset: JsonObject) -> dict[int, JsonObject]:
    if not isinstance(tileset.values.get("tiles", {}), dict):
        return {tile.whole("id"): tile for tile in tileset.children("tiles", "tile")}
    tiles, extras = tileset.child("tiles"), tileset.child("tileproperties")  # before Tiled 1.2, both by number
    return {
        int(key): JsonObject(tiles.child(key).values | {"properties": extras.values.get(key)}, f"the tile {key}")
        for key in tiles.values | extras.values
        if key.isdecimal() and len(key) < 10
    }
