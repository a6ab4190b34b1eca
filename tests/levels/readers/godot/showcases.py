"""Scenes that each show one feature from many sides, for Godot 3 and 4. The engine says what is right for them."""

import base64
import struct

import numpy as np
from scipy.spatial.transform import Rotation

from levels.readers.godot.scenes import Scene, at, call

L_SHAPE = [(0, 0), (2, 0), (2, 0.7), (0.8, 0.7), (0.8, 2), (0, 1.6)]
SLOPE = [(-8, 8), (8, 8), (8, -2), (2, -6)]


class Showcase:
    """A scene, with the names that its version of Godot uses."""

    def __init__(self, version, axes=3):
        self.is_old, self.random = version == 3, np.random.default_rng(version)
        self.suffix = "2D" if axes == 2 else "" if self.is_old else "3D"
        self.packed = "Pool" if self.is_old else "Packed"
        self.scene = Scene("Node2D" if axes == 2 else "Spatial" if self.is_old else "Node3D", version)

    def array(self, kind, numbers):
        old_kinds = {"Int32": "Int", "Float32": "Real"}
        return call(f"{self.packed}{old_kinds.get(kind, kind) if self.is_old else kind}Array", numbers)

    def place(self, x, y, z, tilt=0.5, scale=1):
        basis = Rotation.from_rotvec(self.random.uniform(-tilt, tilt, 3)).as_matrix() * scale
        return at(x, y, z, basis, "Transform" if self.is_old else "Transform3D")

    def csg(self, name, kind, parent=".", **values):
        root = {"use_collision": True} if parent == "." else {}
        return self.scene.add(name, kind + self.suffix, parent, **root, **values)

    def size(self, x, y, z):
        return {"width": x, "height": y, "depth": z} if self.is_old else {"size": call("Vector3", x, y, z)}


def _shape_3d(kind, settings):
    def build(version):
        show = Showcase(version)
        for index, values in enumerate(settings(show)):
            shape = show.scene.resource(f"{kind}Shape{show.suffix}", margin=0.001, **values)
            holder = {"transform": show.place(0.2, 0.1, 0)}
            show.scene.body(
                f"Body{index}", shape, f"StaticBody{show.suffix}", ".", holder, transform=show.place(3 * index, 0, 0)
            )
        return show.scene

    return build


def _csg(kind, settings):
    def build(version):
        show = Showcase(version)
        for index, values in enumerate(settings(show)):
            show.csg(f"Solid{index}", kind, transform=show.place(5 * index, 0, 0), **values)
        return show.scene

    return build


def collision_polygon(version):
    show = Showcase(version)
    body = show.scene.add("Body", f"StaticBody{show.suffix}", transform=show.place(0, 0, 0))
    show.scene.add("Shape", f"CollisionPolygon{show.suffix}", body, polygon=show.array("Vector2", L_SHAPE), depth=3)
    return show.scene


def transform_chain(version):
    show = Showcase(version)
    spatial, shape = "Spatial" if show.is_old else "Node3D", show.scene.resource(f"BoxShape{show.suffix}", margin=0.001)
    group = show.scene.add("Group", spatial, transform=show.place(1, 2, 1, scale=1.5))
    show.scene.body("Inside", shape, f"StaticBody{show.suffix}", group)
    show.scene.body("Cut", shape, f"StaticBody{show.suffix}", show.scene.add("Plain", "Node", group))
    show.scene.body("Off", shape, f"StaticBody{show.suffix}", holder={"disabled": True}, transform=show.place(0, 5, 0))
    if not show.is_old:
        show.scene.body("Top", shape, "StaticBody3D", group, top_level=True, transform=show.place(2, 0, 0))
        show.scene.body("Asleep", shape, "StaticBody3D", process_mode=4, transform=show.place(1, 6, 1))
        typed = {"position": "Vector3(0, 0, 2)", "rotation_degrees": "Vector3(20, 30, 10)", "scale": "Vector3(2, 2, 2)"}
        show.scene.body("Typed", shape, "StaticBody3D", **typed)
    return show.scene


def csg_operations(version):
    show = Showcase(version)
    root = show.csg("Root", "CSGCombiner", transform=show.place(0, 0, 0, tilt=0.2))
    show.csg("Floor", "CSGBox", root, **show.size(8, 1, 8))
    if not show.is_old:  # Godot 3 leaves scraps over such a hole
        show.csg("FlushHole", "CSGBox", root, operation=2, transform=show.place(2, 0, 2, tilt=0), **show.size(2, 1, 2))
    tower = show.csg("Tower", "CSGCylinder", root, radius=2, height=3, transform=show.place(-2, 1, -2))
    show.csg("Trim", "CSGSphere", tower, operation=1, radius=2.1)
    show.csg("Hidden", "CSGBox", root, visible=False, transform=show.place(0, 4, 0), **show.size(3, 1, 3))
    show.csg("Trench", "CSGBox", root, operation=2, transform=show.place(0, 1, -2), **show.size(9, 2, 1))
    show.csg("Late", "CSGBox", root, transform=show.place(1, 1, -2), **show.size(1, 1, 2))
    show.csg("HiddenRoot", "CSGBox", visible=False, transform=show.place(6, 0, 0), **show.size(2, 1, 2))
    show.scene.add("Ghost", f"CSGBox{show.suffix}", transform=show.place(0, 6, 0))
    return show.scene


def inherited(version):
    """It is built on two of the other scenes."""
    show = Showcase(version)
    show.scene = Scene(version=version, inherits="csg_operations.tscn")
    show.csg("First", "CSGBox", "Root", index=1, transform=show.place(-2, 1, -2), **show.size(5, 1, 2))
    show.scene.add("Hidden", None, "Root", visible=True)
    show.scene.add("Boxes", instance="boxes.tscn", transform=show.place(0, 0, 7))
    show.scene.add("Body1", None, "Boxes", transform=show.place(-3, 1, 0))
    return show.scene


def every_type_of_value(version):
    """They come before the box's size, so it is right only if each of them was read whole."""
    show = Showcase(version)
    values = ["null", "1e300", str(2**40), 'NodePath("/a/b:c")', "Rect2(1, 2, 3, 4)", "Plane(1, 0, 0, 2)"]
    values += [call("AABB", range(6)), call("Basis", range(9)), call("Transform2D", range(6)), "Color(1, 0, 0, 1)"]
    values += [show.array(kind, range(12)) for kind in ("Int32", "Float32", "Vector2", "Vector3", "Color")]
    values += [show.array("Byte", range(5)), f'{show.packed}StringArray("é")', '{1: [], "a": {}}']
    if not show.is_old:
        values += ['&"name"', "Vector2i(1, 2)", "Vector3i(1, 2, 3)", call("Projection", range(16)), "Array[int]([1])"]
        values += [call(kind, range(4)) for kind in ("Rect2i", "Vector4", "Vector4i", "Quaternion")]
        values += [show.array(kind, range(4)) for kind in ("Int64", "Float64", "Vector4")] + ["Callable()", "RID()"]
    listed = f"[{', '.join(values)}]"
    extra = {"__meta__": f'{{"all": {listed}}}'} if show.is_old else {"metadata/all": listed}
    show.scene.nodes[0] += "".join(f"{key} = {value}\n" for key, value in extra.items())
    show.csg("Box", "CSGBox", **show.size(3, 1, 2))
    return show.scene


def csg_meshes(version):
    show = Showcase(version)
    meshes = [("CubeMesh" if show.is_old else "BoxMesh", {"size": "Vector3(2, 1, 3)"})]
    meshes += [("PrismMesh", {"size": "Vector3(3, 2, 2)", "left_to_right": 0.2})]
    meshes += [("CylinderMesh", {"top_radius": 0.7, "bottom_radius": 1.5, "radial_segments": 5})]
    meshes += [("SphereMesh", {"radius": 1.5, "height": 2, "radial_segments": 7, "rings": 3})]
    for index, (kind, values) in enumerate(meshes):
        mesh = show.scene.resource(kind, **values)
        show.csg(f"Solid{index}", "CSGMesh", mesh=mesh, transform=show.place(3 * index, 0, 0))
    return show.scene


def _sweep(closed=False, **values):
    def build(version):
        show = Showcase(version)
        points = [0, 0, 0, 3, 0, 0, 0, 0, 0, 0, -1, -3, 0, 1, 3, 6, 2, 5, 3, 0, 0, 0, 0, 0, 0, 3, 9]
        data = f'{{"points": {show.array("Vector3", points)}, "tilts": {show.array("Float32", [0, 0.4, -0.2])}}}'
        curve = show.scene.resource("Curve3D", _data=data, point_count=3, closed=closed)
        show.scene.add("Path", "Path3D", curve=curve, transform=show.place(1, 0, 2, tilt=0.2))
        outline = show.array("Vector2", [(-1, 0), (-1, 0.3), (1, 0.5), (1, 0)])
        show.csg("Road", "CSGPolygon", polygon=outline, mode=2, path_node='NodePath("../Path")', **values)
        return show.scene

    return build


def grid_map(version):
    show = Showcase(version)
    points = show.array("Vector3", [(-1, -1, -1), (1, -1, -1), (-1, -1, 0.6), (1, -1, 1), (-1, 0.8, -1), (0, 0, 0.5)])
    shape = show.scene.resource(f"ConvexPolygonShape{show.suffix}", points=points, margin=0.001)
    library = show.scene.resource("MeshLibrary", item__3__shapes=f"[{shape}, {show.place(0.1, 0, 0, tilt=0.2)}]")
    cells = b"".join(struct.pack("<4h2H", way % 6 - 3, way % 2 - 1, way // 6 - 2, 0, 3, way) for way in range(24))
    data = f'{{"cells": {show.array("Int32", np.frombuffer(cells, "<i4"))}}}'
    settings = {"cell_size": "Vector3(2.5, 1, 2)", "cell_center_y": False, "cell_scale": 0.9}
    show.scene.add("Grid", "GridMap", transform=show.place(1, 0, 0, 0.1), mesh_library=library, data=data, **settings)
    return show.scene


def shapes_2d(version):
    show = Showcase(version, axes=2)
    shapes = [(kind, {}) for kind in ("Rectangle", "Circle", "Capsule")]
    shapes += [("Rectangle", {"extents" if show.is_old else "size": "Vector2(30, 12)"})]
    shapes += [("Capsule", {"radius": 8, "height": 40}), ("Segment", {"b": "Vector2(30, 10)"})]
    shapes += [("ConvexPolygon", {"points": show.array("Vector2", np.multiply(SLOPE, 2))})]
    shapes += [("ConcavePolygon", {"segments": show.array("Vector2", np.multiply(SLOPE, 2)[[0, 2, 3, 1]])})]
    group = show.scene.add("Group", "Node2D", position="Vector2(5, 9)", rotation=0.1, scale="Vector2(1.5, 1.5)")
    for index, (kind, values) in enumerate(shapes):
        shape = show.scene.resource(f"{kind}Shape2D", **values)
        place = {"position": call("Vector2", 40 * index, 0), "rotation": show.random.uniform(-1, 1)}
        show.scene.body(f"Body{index}", shape, "StaticBody2D", group, **place)
    side = "margin" if show.is_old else "offset"
    panel = show.scene.add("Panel", "ColorRect", **{f"{side}_left": -90, f"{side}_top": 30})
    for mode in (0, 1):
        body = show.scene.add(f"Outline{mode}", "StaticBody2D", panel, position=call("Vector2", -50 * mode, 0))
        outline = show.array("Vector2", np.multiply(L_SHAPE, -20))
        show.scene.add("Shape", "CollisionPolygon2D", body, polygon=outline, build_mode=mode)
    return show.scene


def _boundary(axes):
    def build(version):
        show = Showcase(version, axes)
        kind = f"WorldBoundaryShape{axes}D" if version > 3 else "PlaneShape" if axes == 3 else "LineShape2D"
        values = {"plane": "Plane(0.28, 0.96, 0, -2)"} if axes == 3 else {"d" if show.is_old else "distance": -20}
        place = {"transform": show.place(0, -1, 0, tilt=0.1)} if axes == 3 else {"rotation": 0.2}
        show.scene.body("Ground", show.scene.resource(kind, **values), f"StaticBody{show.suffix}", **place)
        block = show.scene.resource(f"BoxShape{show.suffix}" if axes == 3 else "RectangleShape2D")
        show.scene.body("Block", block, f"StaticBody{show.suffix}")
        return show.scene

    return build


def flipped_csg(version):
    """Rooms: alone, under a combiner, joined, with a box added or cut, and cut out of a solid."""
    show = Showcase(version)
    flipped = {"flip_faces": True}
    room, block = show.size(8, 4, 8), show.size(3, 2, 3) | {"transform": show.place(0, -1.5, 0, tilt=0)}
    roots = [("CSGCombiner", {})] * 3 + [("CSGBox", room | flipped)] * 3 + [("CSGBox", room)]
    children = [
        [room | flipped],
        [room | flipped, block],
        [room | flipped, block | flipped],
        [],
        [block],
        [block | {"operation": 2}],
        [block | flipped | {"operation": 2, "transform": show.place(0, 1.5, 0, tilt=0)}],
    ]
    for index, ((kind, values), operands) in enumerate(zip(roots, children, strict=True)):
        root = show.csg(f"Root{index}", kind, transform=show.place(9 * index, 0, 0, tilt=0), **values)
        for number, operand in enumerate(operands):
            show.csg(f"Operand{number}", "CSGBox", root, **operand)
    return show.scene


def open_csg(version):
    """A sheet alone, with a child, and under a box. Also a mesh that is flipped, and a combiner that only cuts."""
    show = Showcase(version)
    sheet = {"mesh": show.scene.resource("PlaneMesh", size="Vector2(4, 4)")}
    places = [{"transform": show.place(5 * index, 0, 0, tilt=0)} for index in range(5)]
    show.csg("Alone", "CSGMesh", **sheet, **places[0])
    show.csg("Box", "CSGBox", show.csg("Parent", "CSGMesh", **sheet, **places[1]), **show.size(2, 2, 2))
    floor = show.csg("Floor", "CSGBox", **show.size(4, 1, 4), **places[2])
    show.csg("Sheet", "CSGMesh", floor, **sheet, transform=at(0, 3, 0))
    show.csg("Cut", "CSGBox", show.csg("Combiner", "CSGCombiner", **places[3]), operation=2, **show.size(3, 3, 3))
    room = show.scene.resource("BoxMesh", size="Vector3(4, 4, 4)", flip_faces=True)
    show.csg("Room", "CSGMesh", mesh=room, **places[4])
    show.csg("Post", "CSGBox", transform=at(-3, 0, 0))
    return show.scene


def disabled(version):
    """Only a body in the Disable Mode called Remove leaves the world."""
    show = Showcase(version)
    group = show.scene.add("Group", "Node3D", process_mode=4)
    show.scene.add("Csg", "CSGBox3D", group, use_collision=True, **show.size(2, 2, 2))
    for mode in range(3):
        show.scene.box(f"Static{mode}", (3 + 3 * mode, 0, 0), parent=group, disable_mode=mode)
    show.scene.box("Frozen", (12, 0, 0), kind="RigidBody3D", parent=group, disable_mode=1)
    show.scene.box("Awake", (15, 0, 0), parent=group, process_mode=3)
    return show.scene


def _new_tiles(kind):
    def build(version):
        show = Showcase(version, axes=2)
        texture = show.scene.resource("PlaceholderTexture2D", size="Vector2(64, 64)")
        tiles = {"1:2/0": 0, "1:2/0/physics_layer_0/polygon_0/points": show.array("Vector2", SLOPE), "0:0/0": 0}
        tiles |= {"1:2/1": 1, "1:2/1/flip_h": True}
        tiles |= {"1:2/1/physics_layer_0/polygon_0/points": show.array("Vector2", np.multiply(L_SHAPE, -4))}
        atlas = show.scene.resource("TileSetAtlasSource", texture=texture, **tiles)
        values = {"tile_size": "Vector2i(20, 16)", "physics_layer_0/collision_layer": 4, "sources/2": atlas}
        cells = [(way - 8, way % 3 - 1, 2, 1, 2, way // 2 << 12 | way % 2) for way in range(16)] + [(0, -4, 2, 0, 0, 0)]
        data = b"".join(struct.pack("<2h4H", *cell) for cell in cells)
        painted = {"tile_map_data": f'PackedByteArray("{base64.b64encode(bytes(2) + data).decode()}")'}
        if kind == "TileMap":
            painted = {"format": 2, "layer_0/tile_data": show.array("Int32", np.frombuffer(data, "<i4"))}
        place = {"position": "Vector2(3, 7)", "scale": "Vector2(2, 2)"}
        show.scene.add("Tiles", kind, tile_set=show.scene.resource("TileSet", **values), **place, **painted)
        return show.scene

    return build


def _old_tiles(**settings):
    def build(version):
        show = Showcase(version, axes=2)
        texture = show.scene.resource("AtlasTexture")
        shape = show.scene.resource("ConvexPolygonShape2D", points=show.array("Vector2", SLOPE))

        def entry(column, x):
            place = f"Transform2D(1, 0, 0, 1, {x}, 9)"
            return f'{{"autotile_coord": Vector2({column}, 0), "shape": {shape}, "shape_transform": {place}}}'

        tiles = {"0/texture": texture, "0/region": "Rect2(0, 0, 20, 32)", "0/shapes": f"[{entry(0, 8)}]"}
        tiles |= {"4/texture": texture, "4/region": "Rect2(0, 0, 96, 96)", "4/tile_mode": 2}
        tiles |= {"4/autotile/tile_size": "Vector2(24, 24)", "4/shapes": f"[{entry(0, 2)}, {entry(1, 12)}]"}
        cells = [(way - 8, way % 3 - 1, way // 2 << 29 | way % 2 * 4, way % 2, 0) for way in range(16)]
        data = show.array("Int32", np.frombuffer(b"".join(struct.pack("<2hI2H", *cell) for cell in cells), "<i4"))
        values = {"tile_set": show.scene.resource("TileSet", **tiles), "cell_size": "Vector2(40, 36)", **settings}
        show.scene.add("Tiles", "TileMap", position="Vector2(3, 7)", **values, format=1, tile_data=data)
        return show.scene

    return build


def _heights(show):
    return [{"map_width": 5, "map_depth": 4, "map_data": show.array("Float32", show.random.uniform(0, 0.5, 20))}]


def _polygons(show):
    outline = show.array("Vector2", np.add(L_SHAPE, (0.5, 0)))
    spins = [{"mode": 1, "spin_degrees": 250, "spin_sides": 5}, {"mode": 1}]
    return [{}, *({"polygon": outline, **each} for each in [{"depth": 3}, *spins])]


TENT = [(0, 1, 0), (2, 0, 2), (-2, 0, 2), (0, 1, 0), (2, 0, -2), (2, 0, 2)]
IN_BOTH = {
    "boxes": _shape_3d("Box", lambda show: [{}, {"extents" if show.is_old else "size": "Vector3(1.2, 0.5, 2)"}]),
    "spheres": _shape_3d("Sphere", lambda _: [{}, {"radius": 1.4}]),
    "capsules": _shape_3d("Capsule", lambda _: [{}, {"radius": 0.8, "height": 3}, {"radius": 1.3}]),
    "cylinders": _shape_3d("Cylinder", lambda _: [{}, {"radius": 1.3, "height": 1}]),
    "hulls": _shape_3d("ConvexPolygon", lambda show: [{"points": show.array("Vector3", show.random.normal(size=60))}]),
    "faces": _shape_3d("ConcavePolygon", lambda show: [{"data": show.array("Vector3", TENT)}]),
    "height_map": _shape_3d("HeightMap", _heights),
    "collision_polygon": collision_polygon,
    "transform_chain": transform_chain,
    "endless_plane": _boundary(3),
    "csg_boxes": _csg("CSGBox", lambda show: [{}, show.size(3, 1, 4)]),
    "csg_spheres": _csg("CSGSphere", lambda _: [{}, {"radius": 2.4, "radial_segments": 7, "rings": 3}]),
    "csg_cylinders": _csg("CSGCylinder", lambda _: [{}, {"radius": 2, "sides": 5}, {"radius": 2, "cone": True}]),
    "csg_tori": _csg("CSGTorus", lambda _: [{}, {"inner_radius": 1, "outer_radius": 2.4, "sides": 5, "ring_sides": 5}]),
    "csg_polygons": _csg("CSGPolygon", _polygons),
    "csg_operations": csg_operations,
    "inherited": inherited,
    "every_type_of_value": every_type_of_value,
    "csg_meshes": csg_meshes,
    "grid_map": grid_map,
    "shapes_2d": shapes_2d,
    "endless_line": _boundary(2),
}
SHOWCASES = {
    3: IN_BOTH
    | {
        "tiles": _old_tiles(),
        "centred_tiles": _old_tiles(centered_textures=True),
        "tiles_from_below": _old_tiles(cell_tile_origin=2),
    },
    4: IN_BOTH
    | {
        "flipped_csg": flipped_csg,
        "open_csg": open_csg,
        "disabled": disabled,
        "tile_map": _new_tiles("TileMap"),
        "tile_map_layer": _new_tiles("TileMapLayer"),
        "sweep": _sweep(),
        "sweep_upright": _sweep(path_rotation=1, path_local=True, path_interval=2.5),
        "sweep_accurate": _sweep(path_rotation_accurate=True, path_interval_type=1, path_interval=0.3),
        "sweep_joined": _sweep(path_joined=True, path_rotation=1),
        "sweep_closed": _sweep(closed=True, path_joined=True, path_rotation=1, path_interval=0.7),
        "sweep_simplified": _sweep(path_simplify_angle=25, path_interval=0.5),
    },
}
