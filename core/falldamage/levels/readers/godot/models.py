"""What Godot's importer makes of a model: its nodes, and the collision that names and import settings ask for."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from falldamage.levels.guessing.facts import Nature
from falldamage.levels.level import Floats
from falldamage.levels.limits import check_triangles
from falldamage.levels.readers import scene_tree, shapes3d
from falldamage.levels.readers.fbx.model import FbxParser
from falldamage.levels.readers.godot.model_files import ImportedNode, model_nodes
from falldamage.levels.readers.godot.nodes import IDENTITY, SceneNode, SceneTree, from_euler, saved_transform
from falldamage.levels.readers.godot.project import GodotProject
from falldamage.levels.readers.godot.resources import Properties, Resource, ResourceLink
from falldamage.levels.readers.godot.uids import is_file

_BODY_TYPES = {Nature.STATIC: "StaticBody3D", Nature.AREA: "Area3D", Nature.MOVING: "AnimatableBody3D"}
_STATIC, _DYNAMIC, _AREA = range(3)
_CONVEX, _BOX, _SPHERE, _CYLINDER, _CAPSULE = 1, 3, 4, 5, 6


class ModelImporter:
    def __init__(self, project: GodotProject, fbx: FbxParser) -> None:
        self._project, self._fbx = project, fbx

    def imported_copy(self, model: Path, settings: dict[str, Any]) -> Path | None:
        """The scene that Godot made of the model, if that is up to date. It is exact, import scripts included."""
        saved = str(settings.get("remap/path", ""))
        if self._project.root is None or not saved.endswith(".scn"):
            return None
        copy = self._project.locate(ResourceLink(model, saved))
        if copy is None or not is_file(copy) or not is_file(model):
            return None
        self._project.builder.budget.watch(model)
        self._project.builder.budget.watch(copy)
        # A model that cannot be read here is better a little out of date than left out.
        is_readable = model.suffix.lower() not in (".blend", ".dae")
        return None if is_readable and copy.stat().st_mtime < model.stat().st_mtime else copy

    def import_model(self, path: Path, settings: dict[str, Any]) -> SceneTree:
        """Raises InputError."""
        options = Properties("model", 4, {key.removeprefix("params/"): value for key, value in settings.items()})
        if settings.get("remap/importer_version") is None and "nodes/storage" in options.values:
            options.version = 3
        nodes, unread = model_nodes(path, options, self._project, self._fbx), self._project.builder.unread
        if options.get("import_script/path") or options.get("nodes/custom_script"):
            wording = "No import script is run on {}. Open the project in Godot once, and what it imported is read."
            unread.add(unread.name_of(path), wording)
        return _Import(options).tree(path.stem, nodes)


def _take_hint(name: str, *hints: str) -> tuple[str, str]:
    """The first of `hints` that a name has, as in Floor-col, Floor_col_001 or $colFloor, and the name without it."""
    stem = name.rstrip("0123456789 _.")
    for hint in hints:
        if found := re.search(rf"\${hint}|[-_]{hint}$", stem, re.IGNORECASE):
            return hint, name[: found.start()] + name[found.end() :]
    return "", name


class _Import:
    """One model, with the settings from its .import file."""

    def __init__(self, options: Properties) -> None:
        self._options = options
        self._by_path = options.get("_subresources", {}).get("nodes", {})
        self._uses_hints = options.get("nodes/use_node_type_suffixes", True)
        self._uses_hints &= options.get("nodes/use_name_suffixes", True)
        # Godot 4 scales the meshes and the positions, so an instance's own transform does not replace the scale.
        self._scales_meshes = options.version > 3 and options.get("nodes/apply_root_scale", True)
        self._scale = options.number("nodes/root_scale", 1) if self._scales_meshes else 1
        self._triangle_count = 0
        self._convex: dict[int, bool] = {}
        """By the `id` of each node that gets collision from a name, whether its shape is convex."""

    def tree(self, name: str, models: list[ImportedNode]) -> SceneTree:
        root = self._node(self._options.get("nodes/root_type") or "Node3D", name)
        if not self._scales_meshes:
            root.values["transform"] = saved_transform(IDENTITY * self._options.number("nodes/root_scale", 1))
        size = 1
        self._follow_hints(models)
        waiting = [(model, root, "") for model in reversed(models)]
        while waiting:
            model, parent, folder = waiting.pop()
            if node := self._convert(model, parent, folder):
                size += 1 + 2 * len(node.children)
                parent.add(node)
                waiting += [(child, node, f"{folder}{node.name}/") for child in reversed(model.children)]
        return SceneTree(root, size)

    def _hint(self, model: ImportedNode) -> tuple[str, str]:
        hints = ("noimp", "colonly", "convcolonly", "rigid", "col", "convcol") if self._uses_hints else ()
        return _take_hint(model.name, *hints)

    def _follow_hints(self, models: list[ImportedNode]) -> None:
        """Godot keeps the shape with the mesh, so each later node that shows it collides too. Children come first."""
        backward, waiting = [], list(models) if self._uses_hints else []
        while waiting:
            backward.append(model := waiting.pop())
            waiting += model.children if self._hint(model)[0] != "noimp" else ()
        by_mesh: dict[object, bool] = {}
        for model in reversed(backward):
            hint = self._hint(model)[0] or _take_hint(model.mesh_name, "col", "convcol")[0]
            if model.triangles and hint not in ("", "noimp"):
                by_mesh.setdefault(model.triangles, hint not in ("col", "colonly"))
            if model.triangles in by_mesh:
                self._convex[id(model)] = by_mesh[model.triangles]

    def _convert(self, model: ImportedNode, parent: SceneNode, folder: str) -> SceneNode | None:
        """The node without the model's children. None if it is not imported."""
        hint, name = self._hint(model)
        if hint == "noimp":
            return None
        if not model.triangles or hint == "rigid" or not name or (name in parent.children and "only" not in hint):
            name = model.name
        settings = Properties("model", 4, self._by_path.get(f"PATH:{folder}{name}", {}))
        if settings.get("import/skip_import"):
            return None
        transform = model.transform.copy()
        transform[:3, 3] *= self._scale
        node = self._node("MeshInstance3D" if model.triangles else "Node3D", name, transform=saved_transform(transform))
        self._add_own_physics(model, node, parent)
        if not model.triangles:
            return node
        node.values["mesh"] = Resource("ImportedMesh", 4, {"triangles": model.triangles, "scale": self._scale})
        if id(model) in self._convex:
            shape = self._mesh_shape(model.triangles(), self._convex[id(model)])
            body_type = "RigidBody3D" if hint == "rigid" else "StaticBody3D"
            self._add_body(node, body_type, {"shape": shape}, replaces_mesh=hint not in ("", "col", "convcol"))
        if settings.get("generate/physics") and node.type == "MeshInstance3D":
            kind = settings.get("physics/body_type", _STATIC)
            body_type = {_DYNAMIC: "RigidBody3D", _AREA: "Area3D"}.get(kind, "StaticBody3D")
            body = self._add_body(node, body_type, self._generated(model.triangles, settings), kind != _STATIC)
            body.values["collision_layer"] = settings.get("physics/layer", 1)
        return node

    def _add_own_physics(self, model: ImportedNode, node: SceneNode, parent: SceneNode) -> None:
        """The bodies and shapes that the file itself holds. A shape with no body above it gets one."""
        if model.body:
            node.type = _BODY_TYPES.get(model.body, "RigidBody3D")
        for triangles, is_trigger in model.shapes:
            if triangles is None:
                continue
            shape = {"shape": self._mesh_shape(triangles, convex=False)}
            if model.body:
                node.add(self._node("CollisionShape3D", "CollisionShape3D", **shape))
            elif parent.type.endswith(("Body3D", "Area3D")) and is_trigger == (parent.type == "Area3D"):
                node.type, node.values = "CollisionShape3D", node.values | shape
            else:
                self._add_body(node, "Area3D" if is_trigger else "StaticBody3D", shape, replaces_mesh=False)

    def _add_body(self, mesh: SceneNode, body_type: str, shape: dict[str, Any], replaces_mesh: bool) -> SceneNode:
        suffix = "3D" if self._options.version > 3 else ""
        if replaces_mesh:
            body = mesh
            body.type = body_type
        else:
            body = self._node(body_type, "StaticBody3D" if suffix else "static_collision")
            mesh.add(body)
        body.add(self._node("CollisionShape3D", "CollisionShape3D" if suffix else "shape0", **shape))
        return body

    def _generated(self, triangles: Callable[[], Floats], settings: Properties) -> dict[str, Any]:
        """The properties of the CollisionShape3D that the Advanced Import Settings ask for."""
        kind = settings.get("physics/shape_type")
        if kind not in (_BOX, _SPHERE, _CYLINDER, _CAPSULE):
            # Convex pieces only approximate the mesh, so the mesh itself stands in for them.
            return {"shape": self._mesh_shape(triangles(), convex=kind == _CONVEX)}
        sizes = {
            "size": settings.vector("primitive/size", (2, 2, 2)) * self._scale,
            "radius": settings.number("primitive/radius", 1) * self._scale,
            "height": settings.number("primitive/height", 1) * self._scale,
        }
        turn = from_euler(np.radians(settings.vector("primitive/rotation", (0, 0, 0))))
        transform = scene_tree.transform_of(turn, settings.vector("primitive/position", (0, 0, 0)) * self._scale)
        name = {_BOX: "Box", _SPHERE: "Sphere", _CYLINDER: "Cylinder", _CAPSULE: "Capsule"}[kind]
        return {"shape": Resource(f"{name}Shape3D", 4, sizes), "transform": saved_transform(transform)}

    def _mesh_shape(self, triangles: Floats, convex: bool) -> Resource:
        self._triangle_count += len(triangles)
        check_triangles(self._triangle_count)
        triangles = shapes3d.convex_hull(triangles) if convex else triangles
        return Resource("ConcavePolygonShape3D", 4, {"data": triangles[:, ::-1] * self._scale})

    def _node(self, class_name: str, name: str, **values: Any) -> SceneNode:
        return SceneNode(str(class_name), self._options.version, values, name)
