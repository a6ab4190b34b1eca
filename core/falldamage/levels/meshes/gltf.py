"""glTF 2.0 and GLB: the triangles of the default scene, placed by their nodes. Images are never opened."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from falldamage.errors import InputError, quote
from falldamage.levels.level import Floats
from falldamage.levels.limits import Budget, check_triangles
from falldamage.levels.meshes.assembly import Assembly
from falldamage.levels.meshes.gltf_data import Gltf, normalised, whole
from falldamage.levels.progress import Progress
from falldamage.levels.roles import guess_role_of_body, guess_role_strictly, is_start
from falldamage.levels.space.mesh import MeshLevel
from falldamage.model.levels import Role

_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_DRACO = "KHR_draco_mesh_compression"
_Json = dict[str, Any]


def read(path: Path, progress: Progress) -> MeshLevel:
    budget, assembly = Budget(), Assembly()
    try:
        with np.errstate(all="ignore"):  # what is not a number is refused at the end
            _read_scene(Gltf(path, budget), assembly, progress)
    except InputError:
        raise
    except KeyError as error:
        raise InputError(f"The glTF file is damaged: {quote(error.args[0])} is missing or unknown.") from None
    except (TypeError, ValueError, AttributeError, IndexError, OverflowError, RecursionError, OSError) as error:
        # JSON may hold anything anywhere, and checking each value would double the reader.
        raise InputError(f"The glTF file is damaged: a value does not fit its place ({quote(error, 80)}).") from None
    return assembly.level(path, budget.files, progress)


def _read_scene(gltf: Gltf, assembly: Assembly, progress: Progress) -> None:
    placed = []
    count = 0
    for node, matrix, inherited in _nodes(gltf):
        progress(0)
        if "mesh" in node:
            mesh, matrices = gltf.item("meshes", node["mesh"]), matrix @ _instances(gltf, node)
            count += len(matrices) * sum(max(_declared_triangles(gltf, piece), 1) for piece in mesh["primitives"])
            check_triangles(count)  # before anything is unpacked or copied
            placed.append((node, mesh, matrices, inherited))
        elif is_start(str(node.get("name", ""))) and not _holds_scenery(gltf, node):
            assembly.add_start(matrix[:3, 3])
    decoded: dict[int, Floats] = {}
    for done, (node, mesh, matrices, inherited) in enumerate(placed):
        progress(0.8 * done / len(placed))
        name = str(node.get("name") or mesh.get("name") or f"Mesh {node['mesh']}")
        for primitive in mesh["primitives"]:
            if id(primitive) not in decoded:
                decoded[id(primitive)] = _triangles(gltf, primitive)
            local = decoded[id(primitive)]
            check_triangles(len(local) * len(matrices))
            world = local.reshape(-1, 3) @ matrices[:, :3, :3].transpose(0, 2, 1) + matrices[:, None, :3, 3]
            world = world.reshape(len(matrices), len(local), 3, 3)
            mirrored = np.linalg.det(matrices[:, :3, :3]) < 0
            world[mirrored] = world[mirrored][:, :, ::-1]
            material = gltf.item("materials", primitive["material"]) if "material" in primitive else {}
            details = [str(item.get("name", "")) for item in (mesh, material)]
            telling = [detail for detail in details if guess_role_of_body(detail) not in (None, Role.SOLID)]
            names = [name, *telling, *details[1:] * (len(mesh["primitives"]) > 1)]
            assembly.add(world.reshape(-1, 3, 3), names, "node", inherited)


def _holds_scenery(gltf: Gltf, node: _Json) -> bool:
    """A group called Start Area, or Spawn Points, is not itself a start."""
    return any("mesh" in child or is_start(str(child.get("name", ""))) for child in _children(gltf, node))


def _children(gltf: Gltf, node: _Json) -> Iterator[_Json]:
    return (gltf.item("nodes", child) for child in node.get("children", ()))


def _nodes(gltf: Gltf) -> Iterator[tuple[_Json, Floats, Role | None]]:
    """Each node of the scene, with its place in the world and the role that its parents' names suggest."""
    if gltf.json.get("scenes"):
        roots = [gltf.item("nodes", at) for at in gltf.item("scenes", gltf.json.get("scene", 0)).get("nodes", ())]
    else:
        nodes = gltf.json.get("nodes") or [{"mesh": at} for at in range(len(gltf.json.get("meshes", ())))]
        children = {id(child) for node in nodes for child in _children(gltf, node)}
        roots = [node for node in nodes if id(node) not in children]
    waiting: list[tuple[_Json, Floats, Role | None]] = [(root, np.eye(4), None) for root in reversed(roots)]
    seen = set()
    while waiting:
        node, parent, role = waiting.pop()
        if id(node) in seen:
            raise InputError(f"The glTF file is damaged: the node {quote(node.get('name', ''))} has two parents.")
        seen.add(id(node))
        if "matrix" in node:
            matrix = parent @ np.array(node["matrix"], dtype=np.float64).reshape(4, 4).T
        else:
            pose = node.get("translation", (0, 0, 0)), node.get("rotation", (0, 0, 0, 1)), node.get("scale", (1, 1, 1))
            matrix = parent @ _compose(*(np.array([values], dtype=np.float64) for values in pose))[0]
        yield node, matrix, role
        if node.get("children"):
            role = guess_role_strictly(str(node.get("name", ""))) or role
            waiting += [(child, matrix, role) for child in _children(gltf, node)][::-1]


def _compose(translation: Floats, rotation: Floats, scale: Floats) -> Floats:
    """One matrix a row."""
    x, y, z, w = (rotation / np.maximum(np.linalg.norm(rotation, axis=1, keepdims=True), 1e-12)).T
    turn = [
        [0.5 - y * y - z * z, x * y - z * w, x * z + y * w],
        [x * y + z * w, 0.5 - x * x - z * z, y * z - x * w],
        [x * z - y * w, y * z + x * w, 0.5 - x * x - y * y],
    ]
    matrices = np.zeros((len(rotation), 4, 4))
    matrices[:, :3, :3] = 2 * np.array(turn).transpose(2, 0, 1) * scale[:, None, :]
    matrices[:, :3, 3], matrices[:, 3, 3] = translation, 1
    return matrices


def _instances(gltf: Gltf, node: _Json) -> Floats:
    attributes = node.get("extensions", {}).get("EXT_mesh_gpu_instancing", {}).get("attributes")
    if not attributes:
        return np.eye(4)[None]
    count = whole(gltf.item("accessors", next(iter(attributes.values())))["count"])
    check_triangles(count)
    pose = [
        gltf.accessor(attributes[name], f"VEC{len(rest)}") if name in attributes else np.tile(rest, (count, 1))
        for name, rest in (("TRANSLATION", (0, 0, 0)), ("ROTATION", (0, 0, 0, 1)), ("SCALE", (1, 1, 1)))
    ]
    return _compose(*(values.astype(np.float64) for values in pose))


def _declared_triangles(gltf: Gltf, primitive: _Json) -> int:
    mode = primitive.get("mode", _TRIANGLES)
    if mode not in (_TRIANGLES, _STRIP, _FAN) or "POSITION" not in primitive["attributes"]:
        return 0
    count = whole(gltf.item("accessors", primitive.get("indices", primitive["attributes"]["POSITION"]))["count"])
    return count // 3 if mode == _TRIANGLES else max(count - 2, 0)


def _triangles(gltf: Gltf, primitive: _Json) -> Floats:
    count = _declared_triangles(gltf, primitive)
    if not count:
        return np.empty((0, 3, 3))
    position = primitive["attributes"]["POSITION"]
    if draco := primitive.get("extensions", {}).get(_DRACO):
        accessor = gltf.item("accessors", position)
        gltf.budget.spend(12 * (whole(accessor["count"]) + count))
        points, corners = _decode_draco(bytes(gltf.view(draco["bufferView"])))
        points = normalised(points, accessor)
    else:
        points = gltf.accessor(position, "VEC3")
        order = (
            gltf.accessor(primitive["indices"], "SCALAR")[:, 0] if "indices" in primitive else np.arange(len(points))
        )
        mode, at = primitive.get("mode", _TRIANGLES), np.arange(count)
        if mode == _TRIANGLES:
            corners = order[: 3 * count].reshape(-1, 3)
        elif mode == _STRIP:
            corners = order[np.stack([at, at + 1 + at % 2, at + 2 - at % 2], axis=1)]
        else:
            corners = order[np.stack([at + 1, at + 2, 0 * at], axis=1)]
    if corners.min() < 0 or corners.max() >= len(points):
        raise InputError(f"The glTF file is damaged: a face uses a vertex beyond the {len(points)} that its mesh has.")
    triangles: Floats = points[corners].astype(np.float64)
    return triangles


def _decode_draco(data: bytes) -> tuple[Any, Any]:
    import DracoPy

    try:
        mesh = DracoPy.decode(data)
        return np.asarray(mesh.points).reshape(-1, 3), np.asarray(mesh.faces).reshape(-1, 3)
    except Exception:  # DracoPy has no base class for its errors
        raise InputError("Its Draco-compressed geometry is damaged. Export the level again.") from None
