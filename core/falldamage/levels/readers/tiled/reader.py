"""Tiled maps: TMX and JSON."""

import base64
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from falldamage.errors import InputError, quote
from falldamage.levels import trapezoids
from falldamage.levels.guessing.facts import Nature
from falldamage.levels.guessing.keys import is_collision, known_as, labelled, mentioned
from falldamage.levels.limits import check_nesting
from falldamage.levels.progress import Progress
from falldamage.levels.readers.documents import JsonObject
from falldamage.levels.readers.shapes2d import grouped
from falldamage.levels.readers.side_builder import SideLevelBuilder
from falldamage.levels.readers.tiled.objects import TiledLayer, TiledObjects
from falldamage.levels.readers.tiled.tilesets import TILE_BITS, Templates, Tilesets, properties
from falldamage.levels.readers.tiled.tmx import read_tiled
from falldamage.levels.side_level import SideLevel

_MAX_GID = 2**32 - 1
_MAX_KINDS = 100_000
Gids = NDArray[np.int64]
"""Tiled's global tile IDs: a tile's number over all tilesets, with its flips in the highest bits. 0 is no tile."""


def read(path: Path, progress: Progress) -> SideLevel:
    return _TiledReader(path, progress).read()


def _layers(group: TiledLayer, depth: int = 0) -> Iterator[TiledLayer]:
    """Groups hand down their offset and their role. Hidden layers count, since collision is often hidden."""
    check_nesting(depth)
    for node in group.node.children("layers", "layer"):
        name, kind = node.text("name") or "Unnamed layer", node.text("class")
        own = labelled(f"{name} ({kind})" if mentioned(labelled(kind)) else name, properties(node))
        own, label = known_as(own, labelled(kind), "class"), f"{group.facts.label}/" * bool(depth) + own.label
        if not mentioned(own):
            own = known_as(group.facts, own, "name") if mentioned(group.facts) else known_as(own, group.facts, "group")
        drifts = group.facts.drifts or any(node.number(f"parallax{axis}", 1) != 1 for axis in "xy")
        own = own._replace(label=label, drifts=drifts)
        layer = TiledLayer(node, own, group.x + node.number("offsetx", 0), group.y + node.number("offsety", 0))
        yield from _layers(layer, depth + 1) if node.text("type") == "group" else [layer]


class _TiledReader:
    def __init__(self, path: Path, progress: Progress) -> None:
        self.path, self.progress = path, progress
        self.builder = SideLevelBuilder(path)
        self.map = read_tiled(path, self.builder.budget)
        self.map.what = "the map"
        if (kind := self.map.text("type")) in ("tileset", "template"):
            raise InputError(f"This is a Tiled {kind}, not a map. Open a map that uses it.")
        if kind != "map" and "layers" not in self.map:
            raise InputError("This is not a Tiled map.")
        if (orientation := self.map.text("orientation")) not in ("", "orthogonal"):
            raise InputError(f"The map is {quote(orientation)}. Only an orthogonal map is a side view with heights.")
        self.grid = (self.map.number("tilewidth", low=1, high=1e6), self.map.number("tileheight", low=1, high=1e6))
        self.templates = Templates(self.builder.unread)
        entries = list(self.map.children("tilesets", "tileset"))
        self.tilesets = Tilesets(entries, path, self.builder.unread, self.grid, self.templates)
        self.endless = self.map.values.get("infinite") in (True, "1", "true")
        self._done = 0.0
        self._has_tiles_outside = False
        """An infinite map keeps its sides until a tile is put beyond them."""

    def read(self) -> SideLevel:
        layers = list(_layers(TiledLayer(self.map, labelled(), 0, 0)))
        objects = TiledObjects(self.builder, self.tilesets, self.templates, self.grid)
        for layer in layers:
            for node in layer.node.children("objects", "object"):
                self.progress(0)
                objects.place(layer, node)
        for index, layer in enumerate(layers):
            self._done = index / len(layers)
            self.progress(self._done)
            if layer.node.text("type") == "tilelayer":
                self._add_tiles(layer)
            objects.add(layer, self.map.number("height", 0, 0) * self.grid[1], lambda: self.progress(self._done))
        if not self._has_tiles_outside and (width := self.map.number("width", 0, 0)):
            # Offsets move a layer's sides with it.
            shifts = [layer.x for layer in layers if layer.node.text("type") == "tilelayer"] or [0]
            self.builder.rooms.append((min(shifts), max(shifts) + width * self.grid[0], -np.inf, np.inf))
        return self.builder.level(self.grid[1])

    def _gids(self, block: JsonObject, layer: JsonObject, count: int) -> Gids:
        """The `count` tiles of a layer or of one chunk of it, in any of Tiled's encodings."""
        data, encoding = block.values.get("data"), layer.text("encoding")
        if encoding not in ("", "csv", "base64"):
            raise layer.refuse("encoding", "csv or base64")
        try:
            if encoding == "base64" and isinstance(data, str):
                raw = base64.b64decode("".join(data.split()), validate=True)
                if method := layer.text("compression"):
                    raw = self.builder.budget.unpack(raw, method)
                gids = np.frombuffer(raw, "<u4")
            elif isinstance(data, str):
                gids = np.array(data.replace(",", " ").split(), dtype=np.int64)
            else:
                gids = np.array(data, dtype=np.int64)
        except InputError as error:
            raise InputError(f"In {layer.what}: {error}") from None
        except (ValueError, TypeError, OverflowError):
            raise InputError(f"In {layer.what}, the tiles are damaged: they are not all tile numbers.") from None
        if gids.shape != (count,):
            raise InputError(f"In {layer.what}, there are {gids.size:,} tiles where its size needs {count:,}.")
        return gids

    def _cells(self, layer: JsonObject) -> tuple[Gids, Gids, Gids]:
        """The column, row and number of every tile in a layer."""
        found, total = [np.zeros((3, 0), dtype=np.int64)], 0
        if "chunks" in layer:
            blocks = list(layer.children("chunks", "chunk"))
        else:
            blocks = [] if self.endless and not str(layer.values.get("data") or "").strip() else [layer]
        for block in blocks:
            self.progress(self._done)
            width, height = (block.whole(side, self.map.whole(side, 0, 0), 0) for side in ("width", "height"))
            gids = self._gids(block, layer, width * height)
            total += int(np.count_nonzero(gids))
            trapezoids.check_pieces(total)
            used = np.flatnonzero(gids)
            rows, columns = np.divmod(used, max(width, 1))
            found.append(np.array([columns + block.whole("x", 0), rows + block.whole("y", 0), gids[used]]))
        columns, rows, gids = np.hstack(found)
        self._has_tiles_outside |= bool(np.any((columns < 0) | (columns >= self.map.whole("width", 0, 0))))
        return columns, rows, gids & _MAX_GID  # some exporters write a flipped tile as a negative number

    def _add_tiles(self, layer: TiledLayer) -> None:
        columns, rows, gids = self._cells(layer.node)
        kinds = np.unique(gids)
        if len(kinds) > _MAX_KINDS:
            raise InputError(f"In {layer.node.what}, there are more than {_MAX_KINDS:,} different tiles.")
        # A game often gives each tile of its collision layer a meaning in code, so each gets a row to correct.
        by_tile = is_collision(layer.facts) and len(np.unique(kinds & TILE_BITS)) > 1
        for gid, cells in grouped(gids):
            self.progress(self._done)
            if not gid & TILE_BITS:
                continue
            tile = self.tilesets.tile(gid)
            size = self.grid if tile.tileset.text("tilerendersize") == "grid" else tile.size
            x, y = layer.x + columns[cells] * self.grid[0], layer.y + (rows[cells] + 1) * self.grid[1]
            for index, outline in enumerate(tile.outlines(gid, size)):
                own = outline.facts._replace(
                    layer=layer.facts, nature=Nature.CELLS if tile.shapes else Nature.TILES, noun="class"
                )
                if by_tile and not own.label:
                    own = own._replace(label=f"{tile.tileset.text('name') or 'tile'} #{tile.number}", noun="tile")
                elif tile.shapes and not (own.label or mentioned(layer.facts)):
                    own = own._replace(label="tiles with shapes", noun="tile")
                pieces = trapezoids.moved(outline.pieces, x, y)
                self.builder.add(own, pieces, 0 if index else len(cells), np.tile(outline.up, (len(cells), 1)))
