"""CSG nodes. A root and the CSG nodes directly below it make one solid: each child is added, cut or intersected."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from falldamage.levels.level import Floats
from falldamage.levels.limits import check_triangles
from falldamage.levels.mesh_level import check_points
from falldamage.levels.readers import scene_tree, shapes3d
from falldamage.levels.readers.godot import solids
from falldamage.levels.readers.godot.curves import sample_curve
from falldamage.levels.readers.godot.meshes import mesh_triangles
from falldamage.levels.readers.godot.nodes import PlacedNode, SceneNode, local_transform
from falldamage.levels.readers.godot.project import GodotProject

_UNION, _INTERSECTION, _SUBTRACTION = range(3)
_SPIN, _PATH = 1, 2
_CURVE_STEPS = 100
_STRICT_SINCE = (4, 4)
_OVERCUT = 1e-4
"""What is subtracted grows by this many metres. A cut that ends flush with a floor could otherwise leave a film over
the hole, from rounding in the saved numbers.
"""


def is_csg(placed: PlacedNode | None) -> bool:
    return placed is not None and placed.node.type.startswith("CSG")


class CsgBuilder:
    def __init__(self, project: GodotProject) -> None:
        self._project = project
        self._triangle_count = 0
        self._open: dict[SceneNode, bool] = {}

    def triangles(self, root: PlacedNode) -> Floats:
        """In the root's own space."""
        members = list(scene_tree.family([root], _operands))
        # Most roots stand alone, and then the library is not even loaded.
        if len(members) > 1:
            return self._combined(members)
        return shapes3d.NO_TRIANGLES if self.is_open(root) else _facing(self._own_shape(root), _is_flipped(root))

    def is_open(self, placed: PlacedNode) -> bool:
        """Whether it is a CSGMesh that Godot makes nothing of, nor of the CSG nodes below it."""
        if placed.node.kind != "CSGMesh" or not self._is_strict(placed):
            return False
        if placed.node not in self._open:
            own = self._primitive(placed)
            check_points(own)
            self._open[placed.node] = len(own) > 0 and _manifold(own, False).is_empty()
        if self._open[placed.node]:
            note = "The mesh of {} is not closed, so Godot makes no CSG shape of it, and nothing stands on it."
            self._project.builder.note_about(placed.node.name, note)
        return self._open[placed.node]

    def _is_strict(self, placed: PlacedNode) -> bool:
        """Godot 4.4 has a new CSG, which works only on closed solids."""
        return placed.node.version > 3 and (self._project.saved_by or _STRICT_SINCE) >= _STRICT_SINCE

    def _combined(self, members: list[PlacedNode]) -> Floats:
        """`members` has parents before their children, so going backward finds each child done."""
        from manifold3d import Manifold, OpType

        done: dict[PlacedNode, Any] = {}
        sheets = []
        for member in reversed(members):
            self._project.progress(0)
            if self.is_open(member):
                done[member] = Manifold()
                continue
            own = self._own_shape(member)
            solid = _manifold(own, _is_flipped(member))
            if solid.is_empty() and len(own) and member.node.get("operation", _UNION) == _UNION:
                self._project.builder.note_about(member.node.name, "{} is not closed, so nothing is cut out of it.")
                in_root = np.linalg.pinv(members[0].transform) @ member.transform
                sheets.append(scene_tree.place(_facing(own, _is_flipped(member)), in_root))
            # A combiner has no shape of its own. The old CSG begins with its first child, whatever its operation.
            added = [solid] if member.node.kind != "CSGCombiner" or self._is_strict(member) else []
            for child in _operands(member):
                operand, operation = done.pop(child), child.node.get("operation", _UNION) if added else _UNION
                if operation == _SUBTRACTION:
                    operand = _grown(operand)
                transform = local_transform(child.node)
                check_points(transform)
                operand = operand.transform(transform[:3])
                if operation == _UNION:
                    added.append(operand)
                else:
                    so_far = Manifold.batch_boolean(added, OpType.Add)
                    added = [so_far ^ operand if operation == _INTERSECTION else so_far - operand]
            done[member] = Manifold.batch_boolean(added, OpType.Add)
            done[member].num_tri()  # the library puts work off, and a deep tree of it would exhaust its stack
        mesh = done[members[0]].to_mesh64()
        corners = np.asarray(mesh.vert_properties)[np.asarray(mesh.tri_verts)]
        return np.concatenate([_facing(corners[..., :3], corners[..., 3:].any(axis=(1, 2))), *sheets])

    def _own_shape(self, placed: PlacedNode) -> Floats:
        triangles = self._primitive(placed)
        check_points(triangles)
        self._triangle_count += len(triangles)
        check_triangles(self._triangle_count)
        return triangles

    def _primitive(self, placed: PlacedNode) -> Floats:
        node = placed.node
        is_old = node.version == 3
        radius, sides = node.number("radius", 1 if is_old else 0.5), max(int(node.number("sides", 8)), 3)
        if node.kind == "CSGBox":
            old_size = tuple(node.number(name, 2 if is_old else 1) for name in ("width", "height", "depth"))
            return shapes3d.box(node.vector("size", old_size))
        if node.kind == "CSGCylinder":
            height = node.number("height", 1 if is_old else 2)
            return shapes3d.cylinder(radius, height, 0 if node.get("cone") else None, sides)
        if node.kind == "CSGSphere":
            ball = solids.ball(int(node.number("radial_segments", 12)), int(node.number("rings", 6))) * radius
            return ball if is_old else solids.starting_on_z(ball)
        if node.kind == "CSGTorus":
            inner, outer = (
                node.number("inner_radius", 2 if is_old else 0.5),
                node.number("outer_radius", 3 if is_old else 1),
            )
            return solids.torus(inner, outer, sides, int(node.number("ring_sides", 6)))
        if node.kind == "CSGPolygon":
            return self._polygon(placed)
        if node.kind == "CSGMesh" and (mesh := self._project.resource(node.get("mesh"))):
            if (triangles := mesh_triangles(mesh)) is not None:
                return triangles
            self._project.builder.unread.add(node.name, "The kind of mesh in {} cannot be read, so it is left out.")
        return shapes3d.NO_TRIANGLES

    def _polygon(self, placed: PlacedNode) -> Floats:
        node = placed.node
        outline = node.rows("polygon", 2) if "polygon" in node.values else np.array([[0.0, 0], [0, 1], [1, 1], [1, 0]])
        if node.get("mode") == _SPIN:
            return solids.spun(outline, node.number("spin_degrees", 360), int(node.number("spin_sides", 8)))
        if node.get("mode") != _PATH:
            return solids.extruded(outline, 0, -node.number("depth", 1))
        path = placed.find(node.get("path_node", ""))
        curve = path and sample_curve(self._project.resource(path.node.get("curve")), _CURVE_STEPS)
        if not path or not curve:
            self._project.builder.note_about(
                node.name, "{} follows a path that is not in the scene, so it is left out."
            )
            return shapes3d.NO_TRIANGLES
        triangles = solids.along_path(outline, curve, node)
        return triangles if node.get("path_local") else scene_tree.place(triangles, path.transform)


def _operands(placed: PlacedNode) -> list[PlacedNode]:
    return [child for child in placed.children.values() if is_csg(child) and child.node.get("visible", True)]


def _is_flipped(placed: PlacedNode) -> bool:
    """Flip Faces makes a room. Godot combines the shape as a solid, and then turns what is left of its faces."""
    return bool(placed.node.get("flip_faces", placed.node.get("invert_faces")))


def _facing(triangles: Floats, is_flipped: ArrayLike) -> Floats:
    return np.where(np.reshape(is_flipped, (-1, 1, 1)), triangles[:, ::-1], triangles)


def _manifold(triangles: Floats, is_flipped: bool) -> Any:
    """Empty if the triangles do not close. Each corner carries `is_flipped` as a fourth number."""
    from manifold3d import Manifold, ManifoldError, Mesh64

    corners = triangles.reshape(-1, 3)
    _, first, index = np.unique(corners.round(6) + 0.0, axis=0, return_index=True, return_inverse=True)
    faces = index.reshape(-1, 3).astype(np.uint64)
    faces = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
    points = np.pad(corners[first], ((0, 0), (0, 1)), constant_values=is_flipped)
    try:
        solid = Manifold(Mesh64(points, faces)) if len(faces) else Manifold()
    except ManifoldError:
        return Manifold()
    return Manifold() if solid.is_empty() else solid  # an error would spread to all that it is combined with


def _grown(solid: Any) -> Any:
    if solid.is_empty():
        return solid
    low, high = np.reshape(solid.bounding_box(), (2, 3))
    middle, factors = (low + high) / 2, 1 + 2 * _OVERCUT / np.maximum(high - low, _OVERCUT)
    return solid.transform(np.column_stack([np.diag(factors), middle - middle * factors]))
