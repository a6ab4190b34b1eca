"""The triangles of each kind of 3D collider, placed in the world."""

import numpy as np

from falldamage.levels.level import Floats
from falldamage.levels.readers import scene_tree, shapes3d
from falldamage.levels.readers.unity.assets import Assets
from falldamage.levels.readers.unity.hierarchy import GameObject
from falldamage.levels.readers.unity.meshes import Meshes
from falldamage.levels.readers.unity.objects import UnityObject
from falldamage.levels.readers.unity.records import vector
from falldamage.levels.readers.unity.terrain import terrain_triangles


def triangles_3d(collider: UnityObject, owner: GameObject, assets: Assets, meshes: Meshes, terrains: int) -> Floats:
    """The scene has `terrains` in all."""
    match collider.kind:
        case "BoxCollider":
            return _set_down(shapes3d.box(vector(collider["m_Size"]) * owner.scale), collider, owner)
        case "SphereCollider" | "CapsuleCollider":
            return _rounded(collider, owner)
        case "MeshCollider":
            return scene_tree.place(meshes.triangles(collider, owner), owner.transform)
        case "TerrainCollider":
            return terrain_triangles(collider, owner, assets, terrains)
    assets.builder.unread.add(owner.name, f"The {collider.kind} of {{}} cannot be read, and is left out.")
    return shapes3d.NO_TRIANGLES


def round_size(collider: UnityObject, owner: GameObject) -> tuple[float, float, int]:
    """The radius, whole length and long axis of a sphere, capsule or Character Controller.

    Scaling never squashes these. The radius grows by the largest scale across it.
    """
    scale = owner.scale
    axis = int(collider.get("m_Direction", 1))
    across = scale if collider.kind == "SphereCollider" else np.delete(scale, axis)
    radius = abs(float(collider["m_Radius"])) * float(across.max())
    return radius, max(abs(float(collider.get("m_Height", 0))) * float(scale[axis]), 2 * radius), axis


def _rounded(collider: UnityObject, owner: GameObject) -> Floats:
    radius, length, axis = round_size(collider, owner)
    if not 0 < radius < np.inf:
        return shapes3d.NO_TRIANGLES
    return _set_down(shapes3d.capsule(radius, length, axis), collider, owner)


def _set_down(shape: Floats, collider: UnityObject, owner: GameObject) -> Floats:
    """Unity only turns and moves a box, a sphere or a capsule, so none is ever skewed."""
    middle = owner.position + owner.transform[:3, :3] @ vector(collider["m_Center"])
    return scene_tree.place(shape, scene_tree.transform_of(owner.rotation, middle))
