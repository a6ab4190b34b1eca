"""Mesh resources as triangles, for a CSGMesh and for art."""

from typing import Any

import numpy as np

from falldamage.levels.level import Floats
from falldamage.levels.readers import shapes3d
from falldamage.levels.readers.godot import solids
from falldamage.levels.readers.godot.nodes import kind_of
from falldamage.levels.readers.godot.resources import Resource, indexed, packed_bytes, rows

_HALF_FLOATS_IN_GODOT_3, _COMPRESSED, _POSITIONS_FIRST = 1 << 9, 1 << 29, 1 << 35
_INDEX_ARRAY = 8


def mesh_triangles(mesh: Resource) -> Floats | None:
    """None for a kind of mesh that is not read, such as text."""
    triangles = _own_triangles(mesh)
    return triangles[:, ::-1] if triangles is not None and mesh.get("flip_faces") else triangles


def _own_triangles(mesh: Resource) -> Floats | None:
    kind, is_old = kind_of(mesh.type), mesh.version == 3
    unit = 2 if is_old else 1
    radius = mesh.number("radius", unit / 2)
    if kind == "ImportedMesh":
        imported: Floats = mesh.values["triangles"]()
        return imported * mesh.number("scale", 1)
    if kind == "ArrayMesh":
        old_surfaces = [each[""] for each in indexed(mesh.values, "surfaces/").values() if "" in each]
        surfaces = [_surface(each, is_old=True) for each in old_surfaces]
        surfaces += [_surface(each, is_old=False) for each in mesh.get("_surfaces", ())]
        return np.concatenate([shapes3d.NO_TRIANGLES, *surfaces])[:, ::-1]
    if kind == "BoxMesh":
        return shapes3d.box(mesh.vector("size", (unit, unit, unit)))
    if kind == "PrismMesh":
        width, height, depth = mesh.vector("size", (unit, unit, unit))
        outline = np.array([[0, 0], [1, 0], [mesh.number("left_to_right", 0.5), 1]]) - 0.5
        return solids.extruded(outline * (width, height), depth / 2, -depth / 2)
    if kind == "CylinderMesh":
        bottom, top = mesh.number("bottom_radius", unit / 2), mesh.number("top_radius", unit / 2)
        sides = max(int(mesh.number("radial_segments", 64)), 3)
        return solids.starting_on_z(shapes3d.cylinder(bottom, mesh.number("height", 2), top, sides))
    if kind == "SphereMesh":
        ball = solids.ball(int(mesh.number("radial_segments", 64)), int(mesh.number("rings", 32)) + 1)
        return solids.starting_on_z(ball) * (radius, mesh.number("height", unit) / 2, radius)
    if kind == "CapsuleMesh" and is_old:
        return shapes3d.capsule(radius, mesh.number("mid_height", 1) + 2 * radius, axis=2)
    if kind == "CapsuleMesh":
        return shapes3d.capsule(radius, mesh.number("height", 2))
    if kind == "TorusMesh":
        inner, outer = mesh.number("inner_radius", 0.5), mesh.number("outer_radius", 1)
        return solids.torus(inner, outer, int(mesh.number("rings", 64)), int(mesh.number("ring_segments", 32)))
    if kind in ("PlaneMesh", "QuadMesh"):
        width, depth = mesh.vector("size", (2, 2) if kind == "PlaneMesh" else (1, 1))
        flat = (shapes3d.height_map(np.zeros((2, 2))) - (0.5, 0, 0.5)) * (width, 0, depth)
        facing = mesh.get("orientation", 1 if kind == "PlaneMesh" else 2)
        turned: Floats = {0: flat[..., [1, 2, 0]], 1: flat, 2: flat[..., [0, 2, 1]] * (1, -1, 1)}[facing]
        return turned + mesh.vector("center_offset", (0, 0, 0))
    return None


def _surface(surface: dict[str, Any], is_old: bool) -> Floats:
    """One surface of an ArrayMesh, wound as Godot winds it. Each Godot has packed its vertices in another way."""
    if surface.get("primitive") != (4 if is_old else 3):  # points, lines and strips enclose nothing
        return shapes3d.NO_TRIANGLES
    if "arrays" in surface:
        points, order = rows(surface["arrays"][0], 3), surface["arrays"][_INDEX_ARRAY]
        return (points if order is None else points[np.asarray(order).astype(np.intp)]).reshape(-1, 3, 3)
    data = packed_bytes(surface["array_data" if is_old else "vertex_data"])
    count, flags = surface["vertex_count"], surface["format"]
    if not count:
        return shapes3d.NO_TRIANGLES
    number, stride = "<f2" if is_old and flags & _HALF_FLOATS_IN_GODOT_3 else "<f4", len(data) // count
    if not is_old and flags & _POSITIONS_FIRST:
        number, stride = ("<u2", 8) if flags & _COMPRESSED else ("<f4", 12)
    vertices = np.frombuffer(data, np.uint8, count * stride).reshape(count, stride)
    points = vertices[:, : 3 * np.dtype(number).itemsize].copy().view(number).astype(np.float64)
    if number == "<u2":  # shares of the box around the surface
        corner, size = rows(surface["aabb"], 3)
        points = corner + points / 65535 * size
    if index_count := surface.get("index_count"):
        indices = packed_bytes(surface["array_index_data" if is_old else "index_data"])
        points = points[np.frombuffer(indices, "<u2" if len(indices) == 2 * index_count else "<u4")]
    return points.reshape(-1, 3, 3)
