"""A model file as Unity imports it: a prefab with one object for each node, and the meshes that they show.

Scenes refer to these by file IDs that the model does not hold. Old .meta files list them. Since 2019, an ID is a hash
of the object's class and name, and since 2019.3 of its class and its path in the model.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

from falldamage.errors import InputError
from falldamage.levels.level import Floats
from falldamage.levels.limits import Budget
from falldamage.levels.readers import scene_tree
from falldamage.levels.readers.fbx.model import FbxNode, FbxParser
from falldamage.levels.readers.gltf.model import read_model
from falldamage.levels.readers.model_nodes import ModelMesh, ModelNode
from falldamage.levels.readers.unity.records import Record, UnityFile, is_on

SUFFIXES = {".fbx", ".obj", ".gltf", ".glb"}
_ROOT_NAME, _ROOT_PATH = "//RootNode", "//RootNode/root"
_CLASSES = {1: "GameObject", 4: "Transform", 23: "MeshRenderer", 33: "MeshFilter", 43: "Mesh", 64: "MeshCollider"}
_MIRROR_X, _MIRROR_Z = np.diag([-1.0, 1, 1, 1]), np.diag([1.0, 1, -1, 1])
_LONGEST_PATH = 10_000
_OWN_IDS = 2**62


def file_id(kind: str, name: str, namesakes_before: int = 0) -> int:
    digest = xxhash.xxh64_digest(f"Type:{kind}->{name}{namesakes_before}".encode(errors="replace"))
    return int.from_bytes(digest, signed=True)


def adds_colliders(settings: Mapping[str, Any]) -> bool:
    """Whether Generate Colliders is ticked."""
    return is_on(settings.get("meshes", {}).get("addColliders"))


def stand_in(name: str) -> UnityFile:
    """An empty model, for an instance whose source is missing or not needed. It still has its name and its place."""
    return _ModelPrefab({}, np.eye(4)).file(Path(name), [])


def import_model(path: Path, settings: Mapping[str, Any], budget: Budget, fbx: FbxParser) -> UnityFile:
    suffix = path.suffix.lower()
    if suffix in (".gltf", ".glb"):  # glTFast and UnityGLTF both mirror X
        return _ModelPrefab(settings, _MIRROR_X).file(path, read_model(path, budget).roots)
    scene = fbx.parse(budget.read(path), is_obj=suffix == ".obj")
    options = settings.get("meshes", {})
    scale = float(options.get("globalScale", 1))
    if suffix == ".fbx" and is_on(options.get("useFileScale", "0" if options else "1")):  # Unity 4 lacks the option
        scale *= scene.metres_per_unit
    if not 0 < abs(scale) < np.inf:
        raise InputError("Its Scale Factor is zero or not a number.")
    resize = np.diag([scale, scale, scale, 1])
    if is_on(options.get("bakeAxisConversion")):
        to_unity = resize @ _MIRROR_Z @ scene.to_y_up
    else:
        to_unity = resize @ _MIRROR_X
        for node in scene.roots:
            node.transform = scene.to_y_up @ node.transform
    if suffix == ".obj":
        for node in scene.roots:
            node.name = node.name or "default"
    keeps_root = suffix == ".obj" or is_on(options.get("preserveHierarchy"))
    return _ModelPrefab(settings, to_unity).file(path, scene.roots, keeps_root)


class _ModelPrefab:
    def __init__(self, settings: Mapping[str, Any], to_unity: Floats) -> None:
        """`to_unity` turns the file's points into Unity's, by its scale and a mirror."""
        self._to_unity, self._from_unity = to_unity, np.linalg.inv(to_unity)
        self._adds_colliders = adds_colliders(settings)
        self._listed_ids = listed_ids(settings)
        self._records: dict[int, Record] = {}
        self._namesakes: Counter[tuple[str, str]] = Counter()
        self._meshes: dict[int, dict[str, int]] = {}

    def file(self, path: Path, roots: Sequence[ModelNode], keeps_root: bool = False) -> UnityFile:
        top = ModelNode(name="", transform=np.eye(4))
        if len(roots) == 1 and not keeps_root:  # a lone top node becomes the root
            top, roots = roots[0], roots[0].children
        waiting: list[tuple[ModelNode, str, dict[str, int]]] = [(top, _ROOT_PATH, {"fileID": 0})]
        while waiting:
            node, place, parent = waiting.pop()
            if len(place) > _LONGEST_PATH:
                raise InputError("Its nodes are nested too deeply.")
            name = _ROOT_NAME if node is top else node.name
            owner = self._add("GameObject", [name, place], {"m_Name": path.stem if node is top else name})
            fields = {"m_GameObject": owner, "m_Father": parent, **self._pose(node)}
            transform = self._add("Transform", [name, f"{place}/Transform"], fields)
            if mesh := self._mesh(node, owner):
                for kind in ["MeshFilter", "MeshRenderer", *["MeshCollider"] * self._adds_colliders]:
                    self._add(kind, [name, f"{place}/{kind}"], {"m_GameObject": owner, "m_Mesh": mesh})
            children = roots if node is top else node.children
            waiting += [(child, f"{place}/{child.name}", transform) for child in reversed(children)]
        return UnityFile(path, self._records, is_model=True)

    def _add(self, kind: str, names: list[str], fields: dict[str, Any]) -> dict[str, int]:
        """Give a record every ID that it may be known by. Returns a link to it."""
        record = Record(kind, fields)
        own_id = _OWN_IDS + len(self._records)  # links inside the model use this one, which no namesake can take
        self._records[own_id] = record
        for name in dict.fromkeys(names):
            before = self._namesakes[kind, name]
            self._namesakes[kind, name] += 1
            ids = [file_id(kind, name, before), *self._listed_ids[kind, name][before : before + 1]]
            self._records |= dict.fromkeys(ids, record)
            if before:  # Unity may instead rename the second Wall to Wall 1
                self._records.setdefault(file_id(kind, f"{name} {before}"), record)
        return {"fileID": own_id}

    def _mesh(self, node: ModelNode, owner: dict[str, int]) -> dict[str, int] | None:
        """Unity names an FBX mesh after the first node that shows it. A glTF mesh keeps its own name."""
        if node.mesh is None:
            return None
        if node.mesh.index not in self._meshes:
            name = node.name if isinstance(node, FbxNode) else node.mesh.name or node.name
            fields = {"triangles": partial(_placed, node.mesh, self._to_unity), "shown by": []}
            self._meshes[node.mesh.index] = self._add("Mesh", [name], fields)
        link = self._meshes[node.mesh.index]
        record = self._records[link["fileID"]]
        record.fields["shown by"].append(owner)
        # Unity may have met another of its nodes first, and its oldest versions used the mesh's own name.
        for name in (node.name, node.mesh.name):
            for each in (file_id("Mesh", name), *self._listed_ids["Mesh", name][:1]):
                self._records.setdefault(each, record)
        return link

    def _pose(self, node: ModelNode) -> dict[str, Any]:
        """Position, rotation and scale apart, since an instance overrides them one by one."""
        from scipy.spatial.transform import Rotation

        matrix = self._to_unity @ node.transform @ self._from_unity
        scale = np.linalg.norm(matrix[:3, :3], axis=0)
        volume = np.linalg.det(matrix[:3, :3])
        if isinstance(node, FbxNode):
            scale = np.copysign(scale, np.abs(self._to_unity[:3, :3]) @ node.scale)
        if volume * scale.prod() < 0:
            scale = -scale
        rotation = Rotation.from_matrix(matrix[:3, :3] / scale).as_quat() if volume else (0, 0, 0, 1)
        return {
            "m_LocalPosition": dict(zip("xyz", matrix[:3, 3], strict=True)),
            "m_LocalRotation": dict(zip("xyzw", rotation, strict=True)),
            "m_LocalScale": dict(zip("xyz", scale, strict=True)),
        }


def _placed(mesh: ModelMesh, to_unity: Floats) -> Floats:
    return scene_tree.place(mesh.triangles, to_unity)


def listed_ids(settings: Mapping[str, Any]) -> dict[tuple[str, str], list[int]]:
    """The IDs that a .meta file lists, by class and name. In the older list, an ID begins with its class's number."""
    rows = [(int(key) // 100_000, key, name) for key, name in (settings.get("fileIDToRecycleName") or {}).items()]
    for row in settings.get("internalIDToNameTable") or ():
        rows += [(int(kind), key, row["second"]) for kind, key in row["first"].items()]
    listed = defaultdict(list)
    for kind, key, name in rows:
        listed[_CLASSES.get(kind, ""), name].append(int(key))
    return listed
