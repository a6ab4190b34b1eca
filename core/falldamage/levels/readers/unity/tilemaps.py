"""The shapes of a Tilemap Collider 2D: each tile is its cell, or its sprite's physics shape, or nothing."""

from collections import defaultdict
from typing import Any

import numpy as np

from falldamage.levels import trapezoids
from falldamage.levels.level import Floats
from falldamage.levels.readers import shapes2d
from falldamage.levels.readers.unity.assets import Assets
from falldamage.levels.readers.unity.hierarchy import GameObject
from falldamage.levels.readers.unity.objects import UnityObject
from falldamage.levels.readers.unity.records import AssetLink, vector, vectors
from falldamage.levels.readers.unity.sprites import sprite_shape

_NONE, _SPRITE = 0, 1
_COLLIDER_TYPE_SHIFT = 30
_NO_GRID = {"m_CellSize": {"x": 1, "y": 1}, "m_CellGap": {}}
_TRACED = (
    "Unity traces the tiles of {} from their pixels. They count here as full rectangles, slopes too. For the exact "
    "outline, add a Composite Collider 2D, or give the sprites a Custom Physics Shape."
)


def tilemap_pieces(owner: GameObject, transform: Floats, assets: Assets) -> tuple[Floats, int]:
    """The trapezoids, and the number of tiles that collide."""
    tilemap = owner.component("Tilemap")
    grid: Any = owner.nearest("Grid") or _NO_GRID
    if tilemap is None:
        return trapezoids.NOTHING, 0
    if int(grid.get("m_CellLayout", 0)) or int(grid.get("m_CellSwizzle", 0)):
        wording = "{} is left out. Its grid is hexagonal, isometric or lies flat, and so is no side view."
        assets.builder.unread.add(owner.name, wording)
        return trapezoids.NOTHING, 0
    size = vector(grid["m_CellSize"], "xy")
    pitch = size + vector(grid["m_CellGap"], "xy")
    anchor = vector(tilemap["m_TileAnchor"], "xy") * size
    pieces, count, total = [trapezoids.NOTHING], 0, 0
    for (kind, sprite, matrix), cells in _alike_tiles(tilemap).items():
        corners = vectors(cells, "xy") * pitch
        turn = _flat_matrix(_shared(tilemap, "m_TileMatrixArray", matrix))
        outlines, centre = [shapes2d.rectangle(*size)], size / 2
        if kind == _SPRITE:
            link = AssetLink.of(_shared(tilemap, "m_TileSpriteArray", sprite))
            if not link.file_id:
                continue
            shape = sprite_shape(link, assets)
            if not shape.is_exact:
                assets.builder.note_about(owner.name, _TRACED)
            if shape.outlines:
                outlines, centre = shape.outlines, anchor
        for outline in outlines:
            pieces.append(shapes2d.tiles(shapes2d.place(outline, turn), corners + centre, transform))
            trapezoids.check_pieces(total := total + len(pieces[-1]))
        count += len(cells)
    return np.concatenate(pieces), count


def _alike_tiles(tilemap: UnityObject) -> dict[tuple[int, int, int], list[Any]]:
    """The cells that collide, by their collider type, sprite and matrix. Older files give the type its own field."""
    cells = defaultdict(list)
    for entry in tilemap["m_Tiles"] or ():
        tile = entry.get("second", {})  # the overrides that add a tile to an instance may leave out what is 0
        kind = int(tile.get("m_ColliderType", 0)) or int(tile.get("m_AllTileFlags", 0)) >> _COLLIDER_TYPE_SHIFT & 3
        if kind != _NONE:
            sprite, matrix = (int(tile.get(key, 0)) for key in ("m_TileSpriteIndex", "m_TileMatrixIndex"))
            cells[kind, sprite, matrix].append(entry.get("first", {}))
    return cells


def _shared(tilemap: UnityObject, key: str, index: int) -> Any:
    """What many tiles share is saved once, in a list. An index past its end means none."""
    items = tilemap.get(key) or ()
    return items[index].get("m_Data") if 0 <= index < len(items) else None


def _flat_matrix(matrix: Any) -> Floats | None:
    if matrix is None:
        return None
    return np.array([[float(matrix.get(f"e{row}{column}", 0)) for column in "013"] for row in "013"])
