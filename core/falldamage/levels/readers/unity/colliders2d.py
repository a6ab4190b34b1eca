"""The trapezoids of each kind of 2D collider, placed in the world."""

from typing import Any

import numpy as np

from falldamage.levels import trapezoids
from falldamage.levels.level import Floats
from falldamage.levels.readers import shapes2d
from falldamage.levels.readers.unity.assets import Assets
from falldamage.levels.readers.unity.hierarchy import GameObject
from falldamage.levels.readers.unity.objects import UnityObject
from falldamage.levels.readers.unity.records import vector, vectors
from falldamage.levels.readers.unity.tilemaps import tilemap_pieces

_HORIZONTAL = 1


def pieces_2d(collider: UnityObject, owner: GameObject, assets: Assets) -> tuple[Floats, int, Floats]:
    """Also returns how many shapes or tiles they make up, and their own up. Nothing, where a composite holds the
    outline.
    """
    transform = _flat_transform(collider, owner)
    if (composite := composite_of(collider, owner)) and composite.get("m_CompositePaths", {}).get("m_Paths"):
        return trapezoids.NOTHING, 0, transform[:2, 1]
    if collider.kind == "TilemapCollider2D":
        return tilemap_pieces(owner, transform, assets)
    return *_shape_pieces(collider, owner, transform, assets), transform[:2, 1]


def _shape_pieces(collider: UnityObject, owner: GameObject, transform: Floats, assets: Assets) -> tuple[Floats, int]:
    if outline := primitive_outline(collider, owner):
        return shapes2d.filled(outline), 1
    match collider.kind:
        case "PolygonCollider2D":
            if collider.is_on("m_AutoTiling"):
                assets.builder.unread.add(owner.name, "Auto Tiling is not applied to {}: its shape counts once.")
            return shapes2d.filled(_paths(collider.get("m_Poly") or collider["m_Points"]), transform), 1
        case "EdgeCollider2D":
            return shapes2d.chain(vectors(collider["m_Points"], "xy"), transform), 1
        case "CompositeCollider2D":
            # Its outlines are saved in the space of the Rigidbody, which is moved and turned but not scaled.
            paths = _paths(collider.get("m_CompositePaths", {}))
            return shapes2d.filled(paths, _unscaled(transform, owner)), len(paths)
    assets.builder.made_by_code(owner.name)  # a Custom Collider 2D
    return trapezoids.NOTHING, 0


def primitive_outline(collider: UnityObject, owner: GameObject) -> list[Floats]:
    """The one outline of a box, circle or capsule, in the world. Scaling never squashes what is round."""
    transform, scale = _flat_transform(collider, owner), owner.scale[:2]
    if collider.kind == "CircleCollider2D":
        outline = shapes2d.circle(abs(float(collider["m_Radius"])) * scale.max())
    elif collider.kind == "CapsuleCollider2D":
        width, height = np.abs(vector(collider["m_Size"], "xy")) * scale
        lies = int(collider.get("m_Direction", 0)) == _HORIZONTAL
        outline = shapes2d.capsule(max(width, height), height) if lies else shapes2d.capsule(width, max(width, height))
    elif collider.kind == "BoxCollider2D":
        size, edge = np.abs(vector(collider["m_Size"], "xy")), float(collider.get("m_EdgeRadius", 0))
        if edge <= 0:
            return [shapes2d.place(shapes2d.rectangle(*size), transform)]
        width, height = size * scale + 2 * edge
        outline = trapezoids.rounded(width, height, edge, edge) - (width / 2, height / 2)
    else:
        return []
    return [shapes2d.place(outline, _unscaled(transform, owner))]


def _flat_transform(collider: UnityObject, owner: GameObject) -> Floats:
    """The object's transform without Z, and moved by the collider's offset, which Unity 4 called its centre."""
    offset = vector(collider.get("m_Offset") or collider.get("m_Center", {}), "xy")
    return owner.transform[shapes2d.IN_2D] @ shapes2d.compose(offset)


def _unscaled(transform: Floats, owner: GameObject) -> Floats:
    """Only the move and the turn. A mirror, even one made by a half turn about Y, counts as scale."""
    x, y = owner.rotation[:2, 1]
    return shapes2d.compose(transform[:2, 2], np.arctan2(-x, y))


def _paths(polygon: Any) -> list[Floats]:
    return [vectors(path, "xy") for path in polygon.get("m_Paths") or ()]


def composite_of(collider: UnityObject, owner: GameObject) -> UnityObject | None:
    """The composite on its Rigidbody, if it is merged into that. It then has the composite's settings."""
    is_used = collider.is_on("m_UsedByComposite") or collider.is_on("m_CompositeOperation")
    found = owner.nearest("CompositeCollider2D") if is_used else None
    return None if found is collider else found
