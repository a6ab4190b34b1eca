"""The triangles of a mesh: built in, saved by Unity, imported from a model, or made by ProBuilder."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from falldamage.levels.level import Floats
from falldamage.levels.limits import check_triangles
from falldamage.levels.readers import shapes3d
from falldamage.levels.readers.unity.assets import Assets
from falldamage.levels.readers.unity.hierarchy import GameObject
from falldamage.levels.readers.unity.objects import UnityObject
from falldamage.levels.readers.unity.records import BUILT_IN, AssetLink, Record, is_on, packed, vectors
from falldamage.levels.readers.unity.scripts import scripts_of

_UPWARD_SQUARE = shapes3d.height_map(np.zeros((2, 2))) - (0.5, 0, 0.5)
_BUILT_IN_MESHES: dict[int, Callable[[], Floats]] = {
    10202: lambda: shapes3d.box((1, 1, 1)),
    10206: lambda: shapes3d.cylinder(0.5, 2, sides=20),
    10207: lambda: shapes3d.sphere(0.5),
    10208: lambda: shapes3d.capsule(0.5, 2),
    10209: lambda: _UPWARD_SQUARE * 10,  # Plane
    10210: lambda: _UPWARD_SQUARE[..., [0, 2, 1]],  # Quad, which faces -Z
}
_FORMAT_SIZES = [4, 2, 1, 1, 2, 2, 1, 1, 2, 2, 4, 4]
_FORMAT_SIZES_BEFORE_2019 = [4, 2, 1, 1, 1, 2, 2, 1, 1, 2, 2, 4, 4]
_TRIANGLES, _QUADS = 0, 2
_PROBUILDER_FIELDS = [("m_Positions", "m_Faces", "m_Indexes"), ("_vertices", "_quads", "_indices")]


class Meshes:
    """Unpacks each mesh once, however many colliders share it."""

    def __init__(self, assets: Assets) -> None:
        self._assets = assets
        self._triangles: dict[tuple[Record, bool], Floats] = {}

    def triangles(self, collider: UnityObject, owner: GameObject) -> Floats:
        """Of a Mesh Collider or a Mesh Filter, in the space of its object."""
        link, convex = AssetLink.of(collider.get("m_Mesh")), collider.is_on("m_Convex")
        record = None
        if link.guid == BUILT_IN and link.file_id in _BUILT_IN_MESHES:
            return _BUILT_IN_MESHES[link.file_id]()
        if link.guid:
            record = self._assets.record(link, "Mesh", owner.name)
        elif link.file_id:
            record = collider.scope_of(collider["m_Mesh"]).file.records.get(link.file_id)
        if record and record.kind == "Mesh":
            if collider.kind == "MeshCollider":
                self._assets.check_whole(self._assets.path(link.guid) if link.guid else collider.scope.file.path)
            if (record, convex) not in self._triangles:
                self._triangles[record, convex] = _hull_if(convex, _saved_mesh(record.fields))
            triangles = self._triangles[record, convex]
        else:  # a prefab cannot hold ProBuilder's mesh, which is made again from the faces in its script
            triangles = _hull_if(convex, _probuilder_mesh(owner))
        if not len(triangles) and (record or not link.guid) and collider.kind == "MeshCollider":
            self._report_empty(owner, is_lost=bool(link.file_id) and record is None)
        return triangles

    def _report_empty(self, owner: GameObject, is_lost: bool) -> None:
        builder = self._assets.builder
        if scripts_of(owner):
            builder.made_by_code(owner.name)
        elif is_lost:
            builder.unread.add(owner.name, "The mesh of {} is missing from its file, which is cut off or badly merged.")
        else:
            builder.note_about(owner.name, "The Mesh Collider of {} has no mesh, so nothing stands on it.")


def _hull_if(convex: bool, triangles: Floats) -> Floats:
    return shapes3d.convex_hull(triangles) if convex else triangles


def _probuilder_mesh(owner: GameObject) -> Floats:
    for script in owner.components:
        for points, faces, corners in _PROBUILDER_FIELDS:
            if script.kind == "MonoBehaviour" and script.get(points) and script.get(faces):
                indices = np.concatenate([packed(face[corners], "<i4") for face in script[faces]])
                check_triangles(len(indices) // 3)
                triangles: Floats = vectors(script[points])[indices.reshape(-1, 3)]
                return triangles
    return shapes3d.NO_TRIANGLES


def _saved_mesh(mesh: Mapping[str, Any]) -> Floats:
    if imported := mesh.get("triangles"):
        triangles: Floats = imported()
        return triangles
    index_type = np.dtype("<u4" if is_on(mesh.get("m_IndexFormat")) else "<u2")
    if is_on(mesh.get("m_MeshCompression")) and int(mesh["m_CompressedMesh"]["m_Vertices"]["m_NumItems"]):
        vertices = mesh["m_CompressedMesh"]["m_Vertices"]
        shares = _unpack_bits(vertices) / (2 ** int(vertices["m_BitSize"]) - 1)
        points = (float(vertices["m_Start"]) + float(vertices["m_Range"]) * shares).reshape(-1, 3)
        indices = _unpack_bits(mesh["m_CompressedMesh"]["m_Triangles"])
    else:
        points = _positions(mesh["m_VertexData"], int(mesh.get("serializedVersion", 10)))
        indices = packed(mesh["m_IndexBuffer"], index_type.str)
    pieces, count = [shapes3d.NO_TRIANGLES], 0
    for submesh in mesh["m_SubMeshes"] if len(points) else ():
        first = int(submesh["firstByte"]) // index_type.itemsize
        corners = indices[first : first + int(submesh["indexCount"])].astype(np.intp)
        corners += int(submesh.get("baseVertex", 0))
        check_triangles(count := count + len(corners) // 3)
        topology = int(submesh.get("topology", _TRIANGLES))
        if topology == _QUADS:
            corners = corners.reshape(-1, 4)[:, [0, 1, 2, 0, 2, 3]]
        if topology in (_TRIANGLES, _QUADS):  # lines and points do not collide
            pieces.append(points[corners.reshape(-1, 3)])
    return np.concatenate(pieces)


def _positions(vertex_data: Mapping[str, Any], version: int) -> Floats:
    """The first channel is the position. It shares the first stream with others, vertex by vertex."""
    count, data = int(vertex_data["m_VertexCount"]), vertex_data.get("_typelessdata", vertex_data.get("m_DataSize"))
    if not count or not data:
        return np.empty((0, 3))
    sizes = _FORMAT_SIZES if version >= 10 else _FORMAT_SIZES_BEFORE_2019
    channels = vertex_data["m_Channels"]
    stride = max(
        int(each["offset"]) + (int(each["dimension"]) & 15) * sizes[int(each["format"])]
        for each in channels
        if not int(each["stream"])
    )
    stride += -stride % 4
    number = np.dtype("<f2" if int(channels[0]["format"]) == 1 else "<f4")
    rows = packed(data, "u1")[: count * stride].reshape(count, stride)
    start = int(channels[0]["offset"])
    return rows[:, start : start + 3 * number.itemsize].copy().view(number).astype(np.float64).reshape(count, 3)


def _unpack_bits(vector: Mapping[str, Any]) -> Any:
    """Whole numbers that are packed into a few bits each, lowest bit first."""
    count, size = int(vector["m_NumItems"]), int(vector["m_BitSize"])
    check_triangles(count // 9)
    if not 0 < size <= 32:
        raise ValueError(f"numbers of {size} bits")
    bits = np.unpackbits(packed(vector["m_Data"], "u1"), bitorder="little")[: count * size].reshape(count, size)
    return bits @ (1 << np.arange(size, dtype=np.int64))
