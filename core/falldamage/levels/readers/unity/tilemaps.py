"""The shapes of a Tilemap Collider 2D: each tile is its cell, or its sprite's physics shape, or nothing."""

import re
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
from falldamage.levels.readers.unity.text_file import TextFields

_NONE, _SPRITE = 0, 1
_COLLIDER_TYPE_SHIFT = 30
_CELL = re.compile(r"- first: \{x: (-?\d+), y: (-?\d+)")
_NO_GRID = {"m_CellSize": {"x": 1, "y": 1}, "m_CellGap": {}}
_TRACED = (
    "Unity traces the tiles of {} from their pixels. They count here as full rectangles, slopes too. For the exact "
    "outline, add a Composite Collider 2D, or give the sprites a Custom Physics Shape."
)


def tilemap_pieces(owner: GameObject, transform: Floats, assets: Assets) -> tuple[Floats, int, Floats]:
    """The trapezoids, the number of tiles that collide, and the own up of each trapezoid's tile."""
    tilemap = owner.component("Tilemap")
    grid: Any = owner.nearest("Grid") or _NO_GRID
    pieces, ups, count, total = [trapezoids.NOTHING], [np.empty((0, 2))], 0, 0
    if tilemap is None:
        return pieces[0], 0, ups[0]
    if not _is_side_view(grid):
        wording = "{} is left out. Its grid is hexagonal, isometric or lies flat, and so is no side view."
        assets.builder.unread.add(owner.name, wording)
        return pieces[0], 0, ups[0]
    size = vector(grid["m_CellSize"], "xy")
    pitch = size + vector(grid["m_CellGap"], "xy")
    anchor = vector(tilemap["m_TileAnchor"], "xy") * size
    for (kind, sprite, matrix), cells in _alike_tiles(tilemap).items():
        if kind == _NONE:
            continue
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
            ups.append(np.tile((transform if turn is None else transform @ turn)[:2, 1], (len(pieces[-1]), 1)))
            trapezoids.check_pieces(total := total + len(pieces[-1]))
        count += len(cells)
    return np.concatenate(pieces), count, np.concatenate(ups)


def cells_without_collision(owner: GameObject) -> tuple[Floats, int]:
    """The tiles that are only drawn, each as its whole cell, and how many they are."""
    tilemap = owner.component("Tilemap")
    grid: Any = owner.nearest("Grid") or _NO_GRID
    if tilemap is None or not _is_side_view(grid):
        return trapezoids.NOTHING, 0
    collides, saved = owner.component("TilemapCollider2D"), tilemap.record.fields
    if collides or tilemap.is_overridden("m_Tiles") or not isinstance(saved, TextFields):
        alike = _alike_tiles(tilemap).items()
        cells = vectors((cell for (kind, *_), some in alike if kind == _NONE or not collides for cell in some), "xy")
    else:  # parsing all the fields of a backdrop's tiles would take longer than the rest of the level
        cells = np.array(_CELL.findall(saved.text_of("m_Tiles")), dtype=np.float64).reshape(-1, 2)
    trapezoids.check_pieces(len(cells))
    size = vector(grid["m_CellSize"], "xy")
    corners, transform = cells * (size + vector(grid["m_CellGap"], "xy")), owner.transform[shapes2d.IN_2D]
    return shapes2d.tiles(trapezoids.corners(*size), corners, transform), len(cells)


def _is_side_view(grid: Any) -> bool:
    return not (int(grid.get("m_CellLayout", 0)) or int(grid.get("m_CellSwizzle", 0)))


def _alike_tiles(tilemap: UnityObject) -> dict[tuple[int, int, int], list[Any]]:
    """The cells, by their collider type, sprite and matrix. Older files give the type its own field."""
    cells = defaultdict(list)
    for entry in tilemap["m_Tiles"] or ():
        tile = entry.get("second", {})  # the overrides that add a tile to an instance may leave out what is 0
        kind = int(tile.get("m_ColliderType", 0)) or int(tile.get("m_AllTileFlags", 0)) >> _COLLIDER_TYPE_SHIFT & 3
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
