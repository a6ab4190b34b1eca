"""A glTF file as a tree of named nodes, for its own reader and for an engine scene that imports it."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from falldamage.errors import InputError, quote
from falldamage.levels.level import Floats
from falldamage.levels.limits import Budget, check_nodes, check_triangles
from falldamage.levels.readers import scene_tree
from falldamage.levels.readers.gltf.data import Gltf, GltfObject, whole
from falldamage.levels.readers.gltf.meshes import declared_triangles, primitive_triangles
from falldamage.levels.readers.misfits import refusing_misfits
from falldamage.levels.readers.model_nodes import ModelNode


class GltfMesh:
    """Its triangles are unpacked only when asked for, since most of what a scene draws has no collision."""

    def __init__(self, gltf: Gltf, index: int) -> None:
        self._gltf, self.index = gltf, index
        mesh = gltf.item("meshes", index)
        self.name = _name(mesh)
        self._primitives = mesh["primitives"]
        self.triangle_count = sum(max(declared_triangles(gltf, each), 1) for each in self._primitives)

    @cached_property
    def pieces(self) -> list[tuple[str, Floats]]:
        """The material's name and the triangles of each primitive."""
        check_triangles(self.triangle_count)
        with refusing_misfits("The glTF file"):
            return [(self._material(each), primitive_triangles(self._gltf, each)) for each in self._primitives]

    def _material(self, primitive: GltfObject) -> str:
        return _name(self._gltf.item("materials", primitive["material"])) if "material" in primitive else ""

    @cached_property
    def triangles(self) -> Floats:
        return np.concatenate([np.empty((0, 3, 3)), *(triangles for _, triangles in self.pieces)])


@dataclass(eq=False)
class GltfNode(ModelNode):
    index: int
    mesh: GltfMesh | None = field(default=None, kw_only=True)
    instances: Floats
    """One transform for each copy of the mesh, relative to the node."""
    json: GltfObject


@dataclass(eq=False)
class GltfModel:
    roots: list[GltfNode]
    """Of the default scene."""
    gltf: Gltf


def read_model(path: Path, budget: Budget) -> GltfModel:
    """Raises InputError, as do a mesh's `pieces` and `triangles`."""
    with refusing_misfits("The glTF file"):
        gltf = Gltf(path, budget)
        if not gltf.json.get("nodes") and not gltf.json.get("scenes"):
            gltf.json["nodes"] = [{"mesh": at} for at in range(len(gltf.json.get("meshes", ())))]
        roots: list[GltfNode] = []
        meshes: dict[int, GltfMesh] = {}
        seen = set()
        waiting = [(whole(index), roots) for index in reversed(_root_indices(gltf))]
        while waiting:
            index, siblings = waiting.pop()
            values = gltf.item("nodes", index)
            if index in seen:  # glTF instances meshes, but never nodes
                cause = "has two parents, or contains itself"
                raise InputError(f"The glTF file is damaged: the node {quote(_name(values))} {cause}.")
            seen.add(index)
            check_nodes(len(seen))
            mesh = None
            if "mesh" in values:
                at = whole(values["mesh"])
                mesh = meshes[at] = meshes.get(at) or GltfMesh(gltf, at)
            transform, instances = _local_transform(values), _instances(gltf, values)
            node = GltfNode(index, instances, values, name=_name(values), transform=transform, mesh=mesh)
            siblings.append(node)
            waiting += [(whole(child), node.children) for child in reversed(values.get("children", ()))]
        return GltfModel(roots, gltf)


def _root_indices(gltf: Gltf) -> list[int]:
    if gltf.json.get("scenes"):
        return list(gltf.item("scenes", gltf.json.get("scene", 0)).get("nodes", ()))
    children = {child for node in gltf.json["nodes"] for child in node.get("children", ())}
    return [at for at in range(len(gltf.json["nodes"])) if at not in children]


def _name(values: GltfObject) -> str:
    return str(values.get("name") or "")


def _local_transform(node: GltfObject) -> Floats:
    if "matrix" in node:
        return np.array(node["matrix"], dtype=np.float64).reshape(4, 4).T  # glTF lists it column by column
    return scene_tree.compose(
        node.get("translation", (0, 0, 0)), node.get("rotation", (0, 0, 0, 1)), node.get("scale", (1, 1, 1))
    )


def _instances(gltf: Gltf, node: GltfObject) -> Floats:
    attributes = node.get("extensions", {}).get("EXT_mesh_gpu_instancing", {}).get("attributes")
    if not attributes:
        return np.eye(4)[None]
    count = whole(gltf.item("accessors", next(iter(attributes.values())))["count"])
    check_triangles(count)
    pose = [
        gltf.accessor(attributes[name], f"VEC{len(rest)}") if name in attributes else np.tile(rest, (count, 1))
        for name, rest in (("TRANSLATION", (0, 0, 0)), ("ROTATION", (0, 0, 0, 1)), ("SCALE", (1, 1, 1)))
    ]
    return scene_tree.compose(*pose)
