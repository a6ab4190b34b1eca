"""The colliders and triggers in a glTF file.

Godot writes them as OMI_physics_body and OMI_physics_shape, or before 4.2 as OMI_collider. Khronos's
KHR_physics_rigid_bodies and KHR_implicit_shapes have nearly the same form.
"""

from typing import Any, NamedTuple

import numpy as np

from falldamage.levels.guessing.facts import Nature
from falldamage.levels.level import Floats
from falldamage.levels.readers import shapes3d
from falldamage.levels.readers.gltf.data import Gltf, GltfObject, whole
from falldamage.levels.readers.gltf.model import GltfMesh, GltfNode

_KINDS = {"static": Nature.STATIC, "kinematic": Nature.MOVING, "trigger": Nature.AREA}
"""Every other type of body is loose."""


class NodeShape(NamedTuple):
    triangles: Floats | None
    """None if the file does not say what shape it has."""
    is_trigger: bool


def body_kind(node: GltfNode) -> Nature | None:
    """None unless the node is a body, to which the shapes on it and below it belong."""
    body = _body(node.json)
    if "motion" in body:
        unnamed = "kinematic" if body["motion"].get("isKinematic") else "dynamic"
        return _KINDS.get(body["motion"].get("type", unnamed), Nature.LOOSE)
    if "nodes" in (body.get("trigger") or {}):
        return Nature.AREA
    return _KINDS.get(body["type"], Nature.LOOSE) if "type" in body else None


class GltfShapes:
    def __init__(self, gltf: Gltf) -> None:
        self._gltf = gltf
        extensions = gltf.json.get("extensions", {})
        holder = extensions.get("OMI_physics_shape") or extensions.get("KHR_implicit_shapes") or {}
        self._shapes = holder.get("shapes") or extensions.get("OMI_collider", {}).get("colliders", [])
        self._built: dict[int, Floats | None] = {}
        self._recovered = self._shapes_of_empty_triggers() if self._shapes else {}

    def of(self, node: GltfNode) -> list[NodeShape]:
        found = []
        for key, reference in _references(node.json).items():
            index = reference.get("shape", self._recovered.get(node.index))
            if index is None:
                found.append(NodeShape(self._from_mesh(reference, reference.get("convexHull")), key == "trigger"))
                continue
            shape = self._shapes[whole(index)]
            if index not in self._built:
                self._built[index] = self._triangles(shape)
            found.append(NodeShape(self._built[index], key == "trigger" or bool(shape.get("isTrigger"))))
        return found

    def _shapes_of_empty_triggers(self) -> dict[int, int]:
        """Godot 4.6 writes a trigger's shape, but not which one it is. The shapes are in the order of their nodes."""
        references = [
            (index, reference)
            for index, node in enumerate(self._gltf.json.get("nodes", ()))
            for reference in _references(node).values()
        ]
        empty = [index for index, reference in references if not reference]
        unused = sorted(set(range(len(self._shapes))) - {reference.get("shape") for _, reference in references})
        return dict(zip(empty, unused, strict=True)) if len(empty) == len(unused) else {}

    def _triangles(self, shape: GltfObject) -> Floats | None:
        kind = shape["type"]
        values = shape.get(kind, shape)
        if kind == "box":
            return shapes3d.box(np.reshape(values.get("size", (1, 1, 1)), 3))
        if kind not in ("sphere", "capsule", "cylinder"):
            return self._from_mesh(values, kind != "trimesh")
        bottom, top = (float(values.get(key, values.get("radius", 0.5))) for key in ("radiusBottom", "radiusTop"))
        height = float(values.get("height", 2))
        if kind == "cylinder":
            return shapes3d.cylinder(bottom, height, top)
        caps = bottom + top if "radiusTop" in values else 0  # the newer form's height leaves them out
        return shapes3d.capsule(max(bottom, top), height + caps if kind == "capsule" else 0)

    def _from_mesh(self, values: GltfObject, is_convex: object) -> Floats | None:
        holder = self._gltf.item("nodes", values["node"]) if "node" in values else values
        if "mesh" not in holder:
            return None
        mesh = GltfMesh(self._gltf, whole(holder["mesh"]))
        self._gltf.budget.spend(mesh.triangle_count * 72)
        return shapes3d.convex_hull(mesh.triangles) if is_convex else mesh.triangles


def _body(node: GltfObject) -> GltfObject:
    extensions = node.get("extensions", {})
    return extensions.get("OMI_physics_body") or extensions.get("KHR_physics_rigid_bodies") or {}


def _references(node: GltfObject) -> dict[str, dict[str, Any]]:
    """What a node says about its "collider" and its "trigger", in today's form."""
    extensions, body = node.get("extensions", {}), _body(node)
    if old := extensions.get("OMI_physics_shape") or extensions.get("OMI_collider"):
        return {"collider": {"shape": old.get("shape", old.get("collider"))}}
    written: GltfObject = {key: body[key] or {} for key in ("collider", "trigger") if key in body}
    return {key: value.get("geometry", value) for key, value in written.items() if "nodes" not in value}
