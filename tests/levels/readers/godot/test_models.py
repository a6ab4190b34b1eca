"""Imported models: collision from their names and from their import settings, as Godot's importer makes it."""

import json
import os
import shutil

import numpy as np
import pytest

from engines.running import run
from falldamage.levels.readers.formats import read_level
from levels.blockouts import Document, box, obj_text
from levels.readers.fbx_files import Z_UP, cube, fbx_text, node
from levels.readers.godot import rays
from levels.readers.godot.scenes import Scene, at, roles_of
from levels.readers.godot.test_against_engine import origins_over, probe
from support import ROOT, godot4, shared

NAMES = ["A-col", "B_colonly.001", "C-convcol", "$colD", "Art", "E-noimp", "Set.up", "Round", "Skipped-col", "Art"]
SETTINGS = {
    "PATH:Set_up": {"generate/physics": True},
    "PATH:Round": {"generate/physics": True, "physics/shape_type": 3, "primitive/position": "POSITION"},
    "PATH:Skipped": {"import/skip_import": True},
}


def write_project(folder):
    """Cubes in a row, 3 m apart before the import doubles them, with a crate hung on the second one called Art."""
    pytest.importorskip("ufbx")
    (folder / "project.godot").write_text("config_version=5\n")
    nodes = [{"name": name, "mesh": index, "translation": [3 * index, index, 0]} for index, name in enumerate(NAMES)]
    nodes[5]["children"] = [len(nodes)]
    model = Document(*nodes, {"name": "Below-col", "mesh": 5})
    model.json["meshes"] *= len(NAMES)
    model.json |= {"scene": 0, "scenes": [{"nodes": list(range(len(NAMES)))}]}
    (folder / "row.glb").write_bytes(model.glb())
    by_path = json.dumps({"nodes": SETTINGS}, indent=0).replace('"POSITION"', "Vector3(0, 1, 0)")
    (folder / "row.glb.import").write_text(
        f'[remap]\nimporter="scene"\nimporter_version=1\n[params]\nnodes/root_scale=2.0\n_subresources={by_path}\n'
    )
    step = node("Step-col", cube(high=(300, 200, 100)), Lcl_Translation=(0, 300, 200), Lcl_Rotation=(0, 0, 20))
    stairs = node("Stairs", children=[step], Lcl_Translation=(2000, 0, 0), Lcl_Scaling=(2, 2, 2))
    (folder / "stairs.fbx").write_text(fbx_text(stairs, centimetres=1, axes=Z_UP))
    (folder / "stairs.fbx.import").write_text('[remap]\nimporter="scene"\n[params]\nfbx/importer=0\n')
    scene = Scene()
    scene.add("Row", instance="row.glb", transform=at(0, 0, 0))
    scene.box("Crate", (1, 0, 1), parent="Row/Art2")
    scene.add("CollisionShape3D", None, "Row/C/StaticBody3D", transform=at(0, 0.5, 0))
    scene.add("Flight", instance="stairs.fbx")
    scene.box("Vase", (-2, 0, 1), parent="Flight/Stairs/Step")
    return scene.save(folder / "level.tscn")


def test_names_and_import_settings_say_what_collides(tmp_path):
    level = read_level(write_project(tmp_path))
    solid = ["A", "B_001", "C", "D", "Set_up", "Round", "Crate", "Step", "Vase"]
    assert list(roles_of(level)) == [*solid, "Art (no collision)"]
    assert rays.floors(level, [(6 * index + 1, 50, 1) for index in (0, 2, 6, 9)]) == pytest.approx([2, 6.5, 14, 19])
    assert {tmp_path / "row.glb", tmp_path / "row.glb.import"} <= set(level.files)


def test_godots_own_import_agrees_and_is_read_while_it_is_up_to_date(tmp_path):
    path = write_project(tmp_path)
    from_the_model = read_level(path)
    run([godot4(), "--headless", "--path", ".", "--import"], tmp_path)
    origins = origins_over(from_the_model)
    hits = probe(tmp_path, 4, {"level": origins})["level"]
    from_the_import = read_level(path)
    assert np.isfinite(hits).sum() > 20
    assert rays.agreeing(from_the_model, origins, hits).all()
    assert rays.agreeing(from_the_import, origins, hits).all()
    assert roles_of(from_the_import) == roles_of(from_the_model)

    # The import is all that is known of a Blender file.
    for suffix in ("", ".import"):
        shutil.copy(tmp_path / f"row.glb{suffix}", tmp_path / f"row.blend{suffix}")
    (tmp_path / "blend.tscn").write_text(path.read_text().replace("row.glb", "row.blend"))
    assert roles_of(read_level(tmp_path / "blend.tscn")) == roles_of(from_the_model)

    (tmp_path / "row.glb").write_bytes(Document({"name": "New-col", "mesh": 0}).glb())
    os.utime(tmp_path / "row.glb", (2**32, 2**32))
    assert "New" in roles_of(read_level(path))


def test_a_node_collides_if_it_shares_the_mesh_of_an_earlier_one_that_does(tmp_path):
    names = ["Before", "A-col", "After", "B-colonly", "AfterOnly", "Holder", "Other"]
    meshes = [0, 0, 0, 1, 1, 2, 3]
    nodes = [
        {"name": name, "mesh": mesh, "translation": [3 * index, 0, 0]}
        for index, (name, mesh) in enumerate(zip(names, meshes, strict=True))
    ]
    nodes[5]["children"] = [len(nodes)]  # a child comes before its parent
    model = Document(*nodes, {"name": "Inner-col", "mesh": 2, "translation": [0, 0, 3]})
    model.json["meshes"] *= 4
    model.json |= {"scene": 0, "scenes": [{"nodes": list(range(len(names)))}]}
    (tmp_path / "row.glb").write_bytes(model.glb())
    shutil.copytree(ROOT / "tests/cases/readers/godot", tmp_path, dirs_exist_ok=True)
    levels = {
        "level": Scene(inherits="row.glb").read(tmp_path),
        "shared_mesh": read_level(tmp_path / "shared_mesh.tscn"),
    }
    towers = [(-10, 0), (0, 0), (10, 0), (20, 0), (-20, 0), (-20, 10)]
    assert rays.floors(levels["shared_mesh"], [(x + 0.1, 50, z + 0.2) for x, z in towers]) == pytest.approx([10] * 6)
    assert {key for key, role in roles_of(levels["level"]).items() if role == "ignore"} == {
        "Before (no collision)",
        "Other (no collision)",
    }

    run([godot4(), "--headless", "--path", ".", "--import"], tmp_path)
    origins = {
        "level": np.array([(3 * index + 0.3, 9, 0.4) for index in range(len(names))]),
        "shared_mesh": origins_over(levels["shared_mesh"]),
    }
    for name, hits in probe(tmp_path, 4, origins).items():
        assert np.isfinite(hits).sum() >= 5
        assert rays.agreeing(levels[name], origins[name], hits).all()


def test_a_blender_file_that_godot_has_not_imported_is_unread(tmp_path):
    (tmp_path / "cave.blend").write_bytes(b"BLENDER")
    scene = Scene()
    scene.box("Floor")
    scene.add("Cave", instance="cave.blend")
    level = scene.read(tmp_path)
    assert '"cave.blend" is left out. Only Godot can import it.' in level.unread[0]
    assert tmp_path / "cave.blend" in level.files


def test_bodies_that_a_gltf_file_holds_are_read(tmp_path):
    def body(**values):
        return {"OMI_physics_body": values}

    model = Document(
        {"name": "Ground", "children": [1], "extensions": body(motion={"type": "static"})},
        {"name": "Shape", "translation": [0, 2, 0], "extensions": body(collider={"shape": 0})},
        {"name": "Water", "extensions": body(trigger={"shape": 0})},
    )
    model.json["extensions"] = {"OMI_physics_shape": {"shapes": [{"type": "box", "box": {"size": [4, 2, 4]}}]}}
    (tmp_path / "pond.glb").write_bytes(model.glb())
    level = Scene(inherits="pond.glb").read(tmp_path)
    assert roles_of(level) == {"Ground": "solid", "Water (area)": "water"}
    assert rays.box(level) == [-2, 1, -2, 2, 3, 2]


def test_an_obj_file_is_a_csg_mesh_at_its_import_scale(tmp_path):
    (tmp_path / "block.obj").write_text(obj_text(Block=box(-1, 1, -1, 1, 0, 1)))
    (tmp_path / "block.obj.import").write_text("[params]\nscale_mesh=Vector3(3, 2, 3)\n")
    scene = Scene()
    block = scene.add("Block", "CSGMesh3D", use_collision=True, mesh=scene.link("block.obj", "ArrayMesh"))
    scene.add("Dent", "CSGBox3D", block, operation=2, transform=at(0, 2, 0))
    assert rays.floors(scene.read(tmp_path), [(2, 9, 2), (0.1, 9, 0.2)]) == pytest.approx([2, 1.5], abs=1e-3)


@pytest.mark.parametrize("project", ["demo-3d-kinematic", "godot3-3d-kinematic"])
def test_a_saved_mesh_of_either_godot_is_a_csg_mesh(tmp_path, project):
    """The file says that it is a bevelled cube of 132 corners, 1 m across."""
    shutil.copy(shared(f"scenes/godot/{project}/models/cube.mesh"), tmp_path)
    scene = Scene()
    scene.add("Block", "CSGMesh3D", use_collision=True, mesh=scene.link("cube.mesh", "ArrayMesh"))
    level = scene.read(tmp_path)
    assert (len(level.triangles), rays.box(level)) == (44, [-0.5, -0.5, -0.5, 0.5, 0.5, 0.5])
    assert rays.floors(level, [(0.1, 9, 0.2)]) == [0.5]
