"""glTF, FBX and OBJ files as one kind of tree, in which each node has the name that Godot gives it."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from falldamage.errors import InputError
from falldamage.levels.guessing.facts import Nature
from falldamage.levels.level import Floats
from falldamage.levels.readers import obj
from falldamage.levels.readers.fbx.model import FbxParser
from falldamage.levels.readers.gltf import physics
from falldamage.levels.readers.gltf.model import read_model
from falldamage.levels.readers.godot.nodes import IDENTITY
from falldamage.levels.readers.godot.project import GodotProject
from falldamage.levels.readers.godot.resources import Properties
from falldamage.levels.readers.misfits import refusing_misfits
from falldamage.levels.readers.model_nodes import ModelMesh, Node
from falldamage.levels.readers.scene_tree import family

_NOT_IN_NAMES = re.compile(r'[.:@/"%]')
_Physics = tuple[Nature | None, Sequence[physics.NodeShape]]


class ImportedNode(NamedTuple):
    """In metres, with Y up."""

    name: str
    transform: Floats
    children: Sequence["ImportedNode"] = ()
    triangles: Callable[[], Floats] | None = None
    """Of its mesh. It is called only if they are needed. Nodes that share a mesh have the same function."""
    mesh_name: str = ""
    body: Nature | None = None
    """glTF can hold bodies and their shapes."""
    shapes: Sequence[physics.NodeShape] = ()


def model_nodes(path: Path, options: Properties, project: GodotProject, fbx: FbxParser) -> list[ImportedNode]:
    """`options` are the model's import settings. Raises InputError."""
    suffix = path.suffix.lower()
    if suffix in (".glb", ".gltf"):
        with refusing_misfits("The glTF file"):
            return _gltf_nodes(path, options, project)
    if suffix == ".fbx":
        return _fbx_nodes(path, options, project, fbx)
    if suffix == ".obj":
        groups = obj.read_groups(path, project.builder.unread, project.progress)
        objects: dict[str, list[Floats]] = {}
        for names, triangles in groups.items():
            objects.setdefault(_valid(names[0] or path.stem, options), []).append(triangles)
        return [ImportedNode(name, IDENTITY, (), partial(np.concatenate, each)) for name, each in objects.items()]
    project.builder.budget.require(path)
    raise InputError("Only Godot can import it. Open the project there once, and what it imported is read.")


def _gltf_nodes(path: Path, options: Properties, project: GodotProject) -> list[ImportedNode]:
    model = read_model(path, project.builder.budget)
    taken = set()
    if options.get("gltf/naming_version", 0) == 0:  # before Godot 4.2 the scene's own name was taken first
        scene_name = str((model.gltf.json.get("scenes") or [{}])[0].get("name", ""))
        taken.add(_valid(path.stem if not scene_name or scene_name.startswith("Scene") else scene_name, options))
    in_file_order = sorted(family(model.roots, lambda node: node.children), key=lambda node: node.index)
    shapes = physics.GltfShapes(model.gltf)
    names = _unique_names(in_file_order, taken, options)
    roots = _converted(model.roots, names, 1, lambda node: (physics.body_kind(node), shapes.of(node)))
    if "GODOT_single_root" in model.gltf.json.get("extensionsUsed", ()) and len(roots) == 1:
        # Its only top node is the scene's root, and so no part of any path.
        return roots if roots[0].triangles or roots[0].body else list(roots[0].children)
    return roots


def _fbx_nodes(path: Path, options: Properties, project: GodotProject, fbx: FbxParser) -> list[ImportedNode]:
    scene = fbx.parse(project.builder.budget.read(path))
    names = _unique_names(family(scene.roots, lambda node: node.children), set(), options)
    roots = _converted(scene.roots, names, scene.metres_per_unit, lambda _: (None, ()))
    roots = [root._replace(transform=scene.to_y_up @ root.transform) for root in roots]
    # Before Godot 4.3, another program converted the file, and it put a node of its own on top.
    was_converted = options.version > 3 and options.values and options.get("fbx/importer", 1) != 0
    return [ImportedNode("RootNode", IDENTITY, roots)] if was_converted else roots


def _converted(
    roots: list[Node], names: dict[Node, str], metres_per_unit: float, physics_of: Callable[[Node], _Physics]
) -> list[ImportedNode]:
    made: dict[Node, ImportedNode] = {}
    meshes: dict[int, Callable[[], Floats]] = {}
    for node in reversed(list(family(roots, lambda node: node.children))):
        transform, mesh = node.transform.copy(), node.mesh
        transform[:3, 3] *= metres_per_unit
        triangles = meshes.setdefault(mesh.index, _scaled(mesh, metres_per_unit)) if mesh else None
        children, mesh_name = [made[child] for child in node.children], mesh.name if mesh else ""
        made[node] = ImportedNode(names[node], transform, children, triangles, mesh_name, *physics_of(node))
    return [made[root] for root in roots]


def _scaled(mesh: ModelMesh, scale: float) -> Callable[[], Floats]:
    return cache(lambda: mesh.triangles * scale)


def _unique_names(nodes: Iterable[Node], taken: set[str], options: Properties) -> dict[Node, str]:
    """Overrides find a node by its name, which Godot makes unique in the whole file: Cube, Cube2, Cube3."""
    names = {}
    last_number: dict[str, int] = {}
    for node in nodes:
        wanted = name = _valid(node.name, options) or ("Mesh" if node.mesh else "Node")
        while name in taken:
            last_number[wanted] = last_number.get(wanted, 1) + 1
            name = f"{wanted}{last_number[wanted]}"
        taken.add(name)
        names[node] = name
    return names


def _valid(name: str, options: Properties) -> str:
    return _NOT_IN_NAMES.sub("_" if options.version > 3 else "", name)
