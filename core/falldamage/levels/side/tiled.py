"""Tiled maps: TMX and JSON."""

import base64
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from falldamage.errors import InputError, quote
from falldamage.files.json_text import MAX_NESTING
from falldamage.levels.progress import Progress
from falldamage.levels.side import shapes
from falldamage.levels.side.documents import Node, following
from falldamage.levels.side.guessing import Mark, is_collision, mark, marks_start
from falldamage.levels.side.level import Builder, SideLevel
from falldamage.levels.side.tilesets import TILE_BITS, Tilesets, object_mark, object_outline, placed, properties
from falldamage.levels.side.tmx import read_tiled
from falldamage.model.levels import Role

_MAX_GID = 2**32 - 1
_MAX_KINDS = 100_000
Gids = NDArray[np.int64]


class _Layer(NamedTuple):
    node: Node
    mark: Mark
    x: float
    y: float


def read(path: Path, progress: Progress) -> SideLevel:
    return _Reader(path, progress).read()


def _layers(group: _Layer, depth: int = 0) -> Iterator[_Layer]:
    """Groups hand down their offset and their role. Hidden layers count, since collision is often hidden."""
    if depth > MAX_NESTING:
        raise InputError(f"The nesting is deeper than the limit of {MAX_NESTING}.")
    for node in group.node.children("layers", "layer"):
        name, kind = node.text("name") or "Unnamed layer", node.text("class")
        own = mark(f"{name} ({kind})" if mark(kind).role else name, properties(node))
        if depth:
            own = (own if own.role else group.mark)._replace(name=f"{group.mark.name}/{own.name}")
        layer = _Layer(node, own, group.x + node.number("offsetx", 0), group.y + node.number("offsety", 0))
        yield from _layers(layer, depth + 1) if node.text("type") == "group" else [layer]


class _Reader:
    def __init__(self, path: Path, progress: Progress) -> None:
        self.path, self.progress = path, progress
        self.builder = Builder(path)
        self.map = read_tiled(path, self.builder.budget)
        self.map.what = "the map"
        if (kind := self.map.text("type")) in ("tileset", "template"):
            raise InputError(f"This is a Tiled {kind}, not a map. Open a map that uses it.")
        if kind != "map" and "layers" not in self.map:
            raise InputError("This is not a Tiled map.")
        if (orientation := self.map.text("orientation")) not in ("", "orthogonal"):
            raise InputError(f"The map is {quote(orientation)}. Only an orthogonal map is a side view with heights.")
        self.grid = (self.map.number("tilewidth", low=1, high=1e6), self.map.number("tileheight", low=1, high=1e6))
        self.tilesets = Tilesets(list(self.map.children("tilesets", "tileset")), path, self.builder.budget, self.grid)
        self.endless = self.map.values.get("infinite") in (True, "1", "true")
        self._templates: dict[str, tuple[Node, Tilesets]] = {}
        self._done = 0.0
        self._outgrown = False
        """An infinite map keeps its sides until a tile is put beyond them."""

    def read(self) -> SideLevel:
        layers = list(_layers(_Layer(self.map, Mark(), 0, 0)))
        for index, layer in enumerate(layers):
            self._done = index / len(layers)
            self.progress(self._done)
            if layer.node.text("type") == "tilelayer":
                self._add_tiles(layer)
            for node in layer.node.children("objects", "object"):
                self.progress(self._done)
                self._add_object(layer, node)
        if not self._outgrown and (width := self.map.number("width", 0, 0)):
            # Offsets move a layer's sides with it.
            shifts = [layer.x for layer in layers if layer.node.text("type") == "tilelayer"] or [0]
            self.builder.rooms.append((min(shifts), max(shifts) + width * self.grid[0], -np.inf, np.inf))
        return self.builder.level(self.grid[1])

    def _gids(self, block: Node, layer: Node, count: int) -> Gids:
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

    def _cells(self, layer: Node) -> tuple[Gids, Gids, Gids]:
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
            shapes.check_pieces(total)
            used = np.flatnonzero(gids)
            rows, columns = np.divmod(used, max(width, 1))
            found.append(np.array([columns + block.whole("x", 0), rows + block.whole("y", 0), gids[used]]))
        columns, rows, gids = np.hstack(found)
        self._outgrown |= bool(np.any((columns < 0) | (columns >= self.map.whole("width", 0, 0))))
        return columns, rows, gids & _MAX_GID  # some exporters write a flipped tile as a negative number

    def _add_tiles(self, layer: _Layer) -> None:
        columns, rows, gids = self._cells(layer.node)
        order = np.argsort(gids, kind="stable")
        kinds, firsts = np.unique(gids[order], return_index=True)
        if len(kinds) > _MAX_KINDS:
            raise InputError(f"In {layer.node.what}, there are more than {_MAX_KINDS:,} different tiles.")
        # A game often gives each tile of its collision layer a meaning in code, so each gets a row to correct.
        by_tile = is_collision(layer.mark) and len(np.unique(kinds & TILE_BITS)) > 1
        for gid, cells in zip(kinds.tolist(), np.split(order, firsts[1:]), strict=False):
            self.progress(self._done)
            if not gid & TILE_BITS:
                continue
            tile = self.tilesets.tile(gid)
            size = self.grid if tile.tileset.text("tilerendersize") == "grid" else tile.size
            x, y = layer.x + columns[cells] * self.grid[0], layer.y + (rows[cells] + 1) * self.grid[1]
            for index, outline in enumerate(tile.outlines(gid, size)):
                own, kind = outline.mark, "class"
                if by_tile and not own.name:
                    own, kind = Mark(f"{tile.tileset.text('name') or 'tile'} #{tile.number}"), "tile"
                elif tile.shapes and not (own.name or layer.mark.role):
                    own, kind = Mark("tiles with shapes"), "tile"
                pieces = shapes.moved(outline.pieces, x, y)
                self.builder.add(layer.mark, own, kind, pieces, 0 if index else len(cells), bool(tile.shapes))

    def _template(self, link: str) -> tuple[Node, Tilesets]:
        if link not in self._templates:
            with following(self.path, link, "template") as path:
                template = read_tiled(path, self.builder.budget)
                if "object" not in template:
                    raise InputError("This is not a template.")
                entries = [template.child("tileset")] if "tileset" in template else []
                tilesets = Tilesets(entries, path, self.builder.budget, self.grid)
                self._templates[link] = (template.child("object"), tilesets)
        return self._templates[link]

    def _add_object(self, layer: _Layer, node: Node) -> None:
        tilesets = self.tilesets
        if link := node.text("template"):
            base, its_tilesets = self._template(link)
            tilesets = tilesets if "gid" in node else its_tilesets
            merged = dict(properties(base)) | dict(properties(node))
            node = Node(base.values | node.values | {"properties": merged}, node.what)
        own, name = object_mark(node), f"{node.text('type', 'class')} {node.text('name')}".strip()
        if gid := node.whole("gid", 0, -(2**31), _MAX_GID):
            tile = tilesets.tile(gid)
            outlines, name = tile.as_object(gid, node), name or tile.mark.name
        else:
            outlines, name = [outline] if (outline := object_outline(node)) else [], name or layer.mark.name
        outlines = [placed(outline, node) for outline in outlines]
        is_marker = not outlines or {own.role, layer.mark.role} <= {None, Role.IGNORE}
        if is_marker and marks_start(name, layer.mark):
            points = np.vstack(
                [each.points for each in outlines] or [np.array([node.number(axis, 0) for axis in "xy"])]
            )
            self.builder.starts.append((layer.x + float(points[:, 0].mean()), layer.y + float(points[:, 1].max())))
            return
        for index, outline in enumerate(outlines):
            best = own if own.role or (own.name and not outline.mark.role) else outline.mark
            self.builder.add(layer.mark, best, "class", shapes.moved(outline.pieces, layer.x, layer.y), int(not index))
