"""The meshes and tilemaps of a Unity scene that nothing collides with."""

from falldamage.levels.readers.unity.assets import Assets
from falldamage.levels.readers.unity.hierarchy import GameObject
from falldamage.levels.readers.unity.meaning import BodyDescriber
from falldamage.levels.readers.unity.meshes import Meshes
from falldamage.levels.readers.unity.records import AssetLink
from falldamage.levels.readers.unity.tilemaps import cells_without_collision


def add_art(objects: list[GameObject], describer: BodyDescriber, meshes: Meshes, assets: Assets) -> None:
    """Call this once the collision is added. `objects` has parents before their children."""
    builder = assets.builder
    passed_over: set[GameObject | None] = set()
    for owner in objects:
        shown = owner.component("MeshFilter")
        with builder.reading_art():
            if owner.component("Tilemap"):
                builder.add_2d(describer.named(owner).as_art("tile layer"), *cells_without_collision(owner))
            elif owner.parent in passed_over or _is_passed_over(owner):
                passed_over.add(owner)
            elif shown and owner.component("MeshRenderer") and not owner.solid_colliders:
                guid = AssetLink.of(shown.get("m_Mesh")).guid
                file = assets.own_path(guid) if guid else None
                if file is None or assets.has_read(file) or builder.art.affords(file, owner.name, not builder.is_empty):
                    body = describer.named(owner).as_art("mesh")
                    builder.art.add(body, meshes.triangles(shown, owner), owner.transform)


def _is_passed_over(owner: GameObject) -> bool:
    """With all below it: what moves about, and what only shows a collider. That is often on another object."""
    if owner.component("CharacterController", "NavMeshAgent", "Rigidbody", "Camera"):
        return True
    looks = sum(not each.colliders and bool(each.component("MeshFilter") or each.children) for each in owner.children)
    if owner.colliders:
        return not owner.component("MeshFilter") and looks <= len(owner.colliders)
    return bool(owner.prefab) and looks == 1 == sum(bool(each.colliders) for each in owner.children)
