"""The meshes of a Godot scene that nothing collides with."""

from functools import cache

from falldamage.levels.guessing.facts import Clue
from falldamage.levels.level import Floats
from falldamage.levels.readers import shapes3d
from falldamage.levels.readers.godot.colliders import BODIES, describe
from falldamage.levels.readers.godot.csg import CsgBuilder, is_csg
from falldamage.levels.readers.godot.grid_map import grid_items
from falldamage.levels.readers.godot.meshes import mesh_triangles
from falldamage.levels.readers.godot.nodes import PlacedNode
from falldamage.levels.readers.godot.project import GodotProject
from falldamage.levels.readers.godot.resources import ResourceLink

_FLOORS = {"StaticBody", "AnimatableBody"}
_NO_PLACE_TO_STAND = BODIES - _FLOORS | {"Skeleton", "Camera", "Viewport", "SubViewport", "CanvasLayer"}


def add_art(everything: list[PlacedNode], players: list[PlacedNode], project: GodotProject) -> None:
    """Call this once the collision is added."""
    art, csg = project.builder.art, CsgBuilder(project)

    @cache
    def triangles_of(value: object) -> Floats:
        found = mesh_triangles(mesh) if (mesh := project.resource(value)) else None
        return shapes3d.NO_TRIANGLES if found is None else found

    def is_affordable(value: object, name: str) -> bool:
        file = project.locate(value) if isinstance(value, ResourceLink) else None
        return file is None or art.affords(file, name, not project.builder.is_empty)

    passed_over: set[PlacedNode | None] = set(players)
    for placed in everything:
        node = placed.node
        if placed in passed_over or placed.parent in passed_over or _is_passed_over(placed):
            passed_over.add(placed)
            continue
        if not _is_mesh(placed) or _has_own_body(placed):
            continue
        project.progress(0)
        body = describe(placed).as_art("mesh")
        with project.builder.reading_art():
            if node.kind == "GridMap":
                for item in grid_items(placed, project):
                    if not len(item.triangles) and is_affordable(item.mesh, item.name):
                        named = body._replace(tags=[Clue("item", item.name)]).piece(item.name)
                        art.add(named, triangles_of(item.mesh), item.transforms @ item.mesh_transform)
            elif is_csg(placed) and not node.get("use_collision") and not is_csg(placed.parent):
                art.add(body, csg.triangles(placed), placed.transform)
            elif (node.kind == "MeshInstance" or csg.is_open(placed)) and is_affordable(node.get("mesh"), body.title):
                body = body._replace(formerly=describe(placed) if node.get("use_collision") else None)
                art.add(body, triangles_of(node.get("mesh")), placed.transform)


def _is_passed_over(placed: PlacedNode) -> bool:
    """With all below it: what is hidden or moves about, and what only shows a body."""
    node, children = placed.node, [each.node for each in placed.children.values()]
    if not node.get("visible", True) or node.kind in _NO_PLACE_TO_STAND:
        return placed.parent is not None
    looks = sum(each.kind == "MeshInstance" or (each.kind == "Spatial" and bool(each.children)) for each in children)
    if node.kind in _FLOORS:
        return looks <= sum(each.kind in ("CollisionShape", "CollisionPolygon") for each in children)
    return bool(node.sources) and looks == 1 == sum(each.kind in _FLOORS for each in children)


def _has_own_body(mesh: PlacedNode) -> bool:
    """As Godot's Create Collision Shape and its importer make one."""
    return any(
        each.node.kind in _FLOORS and not any(map(_is_mesh, each.children.values())) for each in mesh.children.values()
    )


def _is_mesh(placed: PlacedNode) -> bool:
    return placed.node.kind in ("MeshInstance", "GridMap") or is_csg(placed)
