"""glTF, FBX and OBJ files as one kind of tree, in which each node has the name that Godot gives it."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from falldamage.errors import InputError
from falldamage.levels.guessing.facts import Nature
from falldamage.levels.level import Floats
from falldamage.levels.readers import obj
from falldamage.levels.readers.fbx.model import FbxNode, FbxParser
from falldamage.levels.readers.gltf import physics
from falldamage.levels.readers.gltf.model import GltfNode, read_model
from falldamage.levels.readers.godot.nodes import IDENTITY
from falldamage.levels.readers.godot.project import GodotProject
from falldamage.levels.readers.godot.resources import Properties
from falldamage.levels.readers.misfits import refusing_misfits

_NOT_IN_NAMES = re.compile(r'[.:@/"%]')
_FileNode = TypeVar("_FileNode", GltfNode, FbxNode)
_Meshes = dict[int, Callable[[], Floats]]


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
    everything = _parents_first(model.roots)
    taken = set()
    if options.get("gltf/naming_version", 0) == 0:  # before Godot 4.2 the scene's own name was taken first
        scene_name = str((model.gltf.json.get("scenes") or [{}])[0].get("name", ""))
        taken.add(_valid(path.stem if not scene_name or scene_name.startswith("Scene") else scene_name, options))
    names = _unique_names(sorted(everything, key=lambda node: node.index), taken, options)
    shapes = physics.GltfShapes(model.gltf)
    made: dict[GltfNode, ImportedNode] = {}
    meshes: _Meshes = {}
    for node in reversed(everything):
        converted = _converted(node, names[node], [made[child] for child in node.children], 1, meshes)
        made[node] = converted._replace(body=physics.body_kind(node), shapes=shapes.of(node))
    roots = [made[node] for node in model.roots]
    if "GODOT_single_root" in model.gltf.json.get("extensionsUsed", ()) and len(roots) == 1:
        # Its only top node is the scene's root, and so no part of any path.
        return roots if roots[0].triangles or roots[0].body else list(roots[0].children)
    return roots


def _fbx_nodes(path: Path, options: Properties, project: GodotProject, fbx: FbxParser) -> list[ImportedNode]:
    scene = fbx.parse(project.builder.budget.read(path))
    everything = _parents_first(scene.roots)
    names = _unique_names(everything, set(), options)
    made: dict[FbxNode, ImportedNode] = {}
    meshes: _Meshes = {}
    for node in reversed(everything):
        children = [made[child] for child in node.children]
        made[node] = _converted(node, names[node], children, scene.metres_per_unit, meshes)
    roots = [made[node]._replace(transform=scene.to_y_up @ made[node].transform) for node in scene.roots]
    # Before Godot 4.3, another program converted the file, and it put a node of its own on top.
    was_converted = options.version > 3 and options.values and options.get("fbx/importer", 1) != 0
    return [ImportedNode("RootNode", IDENTITY, roots)] if was_converted else roots


def _converted(
    node: _FileNode, name: str, children: list[ImportedNode], metres_per_unit: float, meshes: _Meshes
) -> ImportedNode:
    transform, mesh = node.transform.copy(), node.mesh
    transform[:3, 3] *= metres_per_unit
    if mesh is None:
        return ImportedNode(name, transform, children)
    triangles = meshes.setdefault(mesh.index, cache(lambda: mesh.triangles * metres_per_unit))
    return ImportedNode(name, transform, children, triangles, mesh.name)


def _parents_first(roots: list[_FileNode]) -> list[_FileNode]:
    everything = list(roots)
    for node in everything:
        everything += node.children
    return everything


def _unique_names(nodes: Iterable[_FileNode], taken: set[str], options: Properties) -> dict[_FileNode, str]:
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
