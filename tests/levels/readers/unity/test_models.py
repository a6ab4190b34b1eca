import pytest

from falldamage.levels.readers.unity.models import file_id
from levels.blockouts import Document, roles
from levels.readers.fbx_files import Z_UP, cube, fbx_text, node
from levels.readers.unity.projects import MODEL_OBJECT, MODEL_TRANSFORM, Scene, bounds, box, mesh_collider

pytest.importorskip("ufbx")
SLAB = cube(high=(100, 200, 300))
IN_CENTIMETRES = fbx_text(node("Slab", SLAB), centimetres=1)
TWO_NODES = fbx_text(node("Floor", cube()), node("Roof", cube(), Lcl_Translation=(2, 5, 0)))
LFS_POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n"


def test_ids_are_those_in_real_scenes():
    assert file_id("GameObject", "//RootNode/root") == MODEL_OBJECT
    assert file_id("Transform", "//RootNode/root/Transform") == MODEL_TRANSFORM
    assert file_id("Transform", "//RootNode") == -4216859302048453862
    assert file_id("Mesh", "Primitive_Stairs") == 3909156975467070782


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, [-1, 0, 0, 0, 2, 3]),
        ({"globalScale": 2}, [-2, 0, 0, 0, 4, 6]),
        ({"useFileScale": 0, "globalScale": ".1"}, [-10, 0, 0, 0, 20, 30]),
        ({"bakeAxisConversion": 1}, [0, 0, -3, 1, 2, 0]),
    ],
)
def test_import_settings_scale_and_mirror_a_mesh(project, scene, settings, expected):
    scene.add("Slab", mesh_collider(file_id("Mesh", "Slab"), project.model("Slab.fbx", IN_CENTIMETRES, **settings)))
    level = project.open(scene)
    assert (bounds(level), level.shell.tolist(), level.notes) == (expected, [1] * 12, ())
    assert {project.assets / "Slab.fbx", project.assets / "Slab.fbx.meta"} <= set(level.files)


@pytest.mark.parametrize(
    "table",
    [
        {"fileIDToRecycleName": {100002: "Roof", 4300000: "Floor", 4300002: "Roof"}},
        {"internalIDToNameTable": [{"first": {43: 4300002}, "second": "Roof"}]},
    ],
)
def test_an_old_meta_file_lists_the_ids(project, scene, table):
    text = fbx_text(node("Floor", cube()), node("Roof", cube(high=(1, 7, 1))))
    scene.add("Roof", mesh_collider(4300002, project.model("House.FBX", text, table)))
    assert bounds(project.open(scene)) == [-1, 0, 0, 0, 7, 1]


def test_generate_colliders_with_overrides_inside_the_model(project, scene):
    roof = file_id("Transform", "//RootNode/root/Roof/Transform")
    floor = file_id("MeshCollider", "//RootNode/root/Floor/MeshCollider")
    changes = [(MODEL_TRANSFORM, "m_LocalPosition.z", 10), (roof, "m_LocalPosition.y", 8), (floor, "m_Enabled", 0)]
    scene.instance(project.model("House.fbx", TWO_NODES, addColliders=1), changes)
    assert bounds(project.open(scene)) == [-3, 8, 10, -2, 9, 11]


def test_a_lone_top_node_is_the_root_and_z_up_is_turned(project, scene):
    text = fbx_text(node("Slab", cube(high=(1, 2, 3)), Lcl_Translation=(50, 0, 0)), axes=Z_UP)
    scene.instance(project.model("Tall.fbx", text, addColliders=1), [(MODEL_TRANSFORM, "m_LocalPosition.x", 0)])
    assert bounds(project.open(scene), "Tall") == [-1, 0, -2, 0, 3, 0]


def test_the_scene_adds_a_collider_to_a_model_inside_a_prefab(project, scene):
    prefab = Scene()
    inner = prefab.instance(project.model("House.fbx", TWO_NODES), parent=prefab.add("Plot"))
    roof = (inner ^ file_id("GameObject", "//RootNode/root/Roof")) & (2**63 - 1)
    scene.attach(scene.stand_in(scene.instance(project.save("Plot.prefab", prefab)), roof), box())
    assert bounds(project.open(scene), "Roof") == [-2.5, 4.5, -0.5, -1.5, 5.5, 0.5]


def test_a_model_that_is_only_art_is_not_needed(project, scene):
    scene.add("Floor", box())
    scene.instance(project.model("Tree.fbx", LFS_POINTER))
    level = project.open(scene)
    assert (level.unread, len(level.notes)) == ((), 1)
    assert 'nothing in the level depends on them: "Assets/Tree.fbx"' in level.notes[0]


def test_obj_and_gltf_models(project, scene):
    scene.add(
        "Ramp",
        mesh_collider(file_id("Mesh", "default"), project.model("a.obj", "v 0 0 0\nv 1 0 0\nv 0 2 3\nf 1 2 3\n")),
    )
    document = Document({"name": "Rock", "mesh": 0})
    scene.add("Rock", mesh_collider(file_id("Mesh", "Rock"), project.save("b.glb", document.glb(), "ScriptedImporter")))
    level = project.open(scene)
    assert (bounds(level, "Ramp"), level.notes) == ([-1, 0, 0, 0, 2, 3], ())
    assert bounds(level, "Rock") == [-1, 0, 0, 0, 1, 1]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("Cave.fbx", None, "no such file"),
        ("Cave.fbx", LFS_POINTER, "git lfs pull"),
        ("Cave.fbx", TWO_NODES[:700], "damaged"),
        ("Cave.blend", "BLENDER", "Export it as FBX"),
        ("Cave.blend", LFS_POINTER, "Git LFS"),
        ("Cave.fbx", TWO_NODES, "not found in"),
    ],
    ids=["absent", "lfs", "half", "blend", "blend in lfs", "renamed"],
)
def test_a_model_that_cannot_be_used_is_unread_and_is_watched(project, scene, name, content, cause):
    scene.add("Floor", box())
    scene.add("Cave", mesh_collider(123, project.model(name, content)))
    level = project.open(scene)
    (sentence,) = level.unread
    assert name in sentence and cause in sentence and not level.notes
    assert list(roles(level)) == ["Floor"]
    assert project.assets / name in level.files


def test_a_collider_on_a_node_with_an_unknown_id_is_found_by_its_mesh(project, scene):
    guid = project.model("House.fbx", TWO_NODES)
    instance = scene.instance(guid)
    scene.attach(scene.stand_in(instance, 555), mesh_collider(file_id("Mesh", "Roof"), guid))
    scene.attach(scene.stand_in(instance, 777), box())
    level = project.open(scene)
    assert bounds(level, "Roof") == [-3, 5, 0, -2, 6, 1]
    assert 'A collider in "Assets/Scenes/Level.unity" is left out' in level.unread[0]


def test_nodes_with_one_name_all_get_their_colliders(project, scene):
    text = fbx_text(*(node(name, cube()) for name in ("Wall", "Wall", "Wall 1")))
    scene.instance(project.model("Walls.fbx", text, addColliders=1))
    assert len(project.open(scene).triangles) == 36


def test_a_shared_mesh_is_found_by_the_name_of_any_of_its_nodes(project, scene):
    guid = project.model("Posts.fbx", fbx_text(node("Other", cube()), node("Left", SLAB), node("Right", SLAB)))
    scene.add("Post", mesh_collider(file_id("Mesh", "Right"), guid))
    assert bounds(project.open(scene)) == [-100, 0, 0, 0, 200, 300]


def test_a_mirrored_node_keeps_its_scale_when_an_instance_sets_its_rotation(project, scene):
    guid = project.model("Wing.fbx", fbx_text(node("Wing", cube(), Lcl_Scaling=(-2, 1, 1))), addColliders=1)
    scene.instance(guid, [(MODEL_TRANSFORM, f"m_LocalRotation.{axis}", int(axis == "w")) for axis in "xyzw"])
    assert bounds(project.open(scene)) == [0, 0, 0, 2, 1, 1]
