"""A prefab or a model that cannot be read counts by its place in the scene."""

import pytest

from levels.blockouts import box as box_faces
from levels.blockouts import obj_text
from levels.readers.godot.test_damaged import LFS
from levels.readers.unity.projects import MODEL_OBJECT, MODEL_TRANSFORM, Scene, box, mesh_collider, script
from levels.readers.unity.test_meaning import CONTROLLER

NAMED = [(MODEL_OBJECT, "m_Name", "Thing"), (MODEL_TRANSFORM, "m_LocalPosition.y", 4)]


@pytest.fixture(autouse=True)
def floor(scene):
    scene.add("Floor", box((9, 1, 9)))


def unread_files(level):
    return sorted(each.split('"')[1] for each in level.unread)


def test_a_prefab_counts_unless_it_is_on_the_player_or_switched_off(project, scene):
    guid = project.save("Thing.prefab", LFS)
    scene.instance(guid, NAMED, parent=scene.add("Player", CONTROLLER))
    scene.instance(guid, [*NAMED, (MODEL_OBJECT, "m_IsActive", 0)])
    level = project.open(scene)
    assert level.unread == () and "Thing.prefab" in level.notes[0]

    room = Scene()
    room.instance(guid, NAMED, parent=room.add("Room"))
    scene.instance(project.save("Room.prefab", room))
    level = project.open(scene)
    assert unread_files(level) == ["Assets/Thing.prefab"] and "Git LFS" in level.unread[0] and not level.notes


def test_a_model_counts_once_it_has_a_collider(project, scene):
    thing = scene.stand_in(scene.instance(project.model("Tree.fbx", LFS), NAMED), MODEL_OBJECT, MODEL_TRANSFORM)
    scene.attach(thing, script("Sway"))
    assert project.open(scene).unread == ()
    scene.attach(thing, box())
    scene.instance(project.model("Wall.fbx", LFS, addColliders=1), NAMED)
    assert unread_files(project.open(scene)) == ["Assets/Tree.fbx", "Assets/Wall.fbx"]


def test_a_prefab_below_a_lost_parent_still_counts(project, scene):
    scene.instance(project.save("Wall.prefab", LFS), NAMED, parent=scene.stand_in(9999, 1))
    assert unread_files(project.open(scene)) == ["Assets/Wall.prefab"]


def test_a_colliding_obj_file_that_is_cut_off_is_unread(project, scene):
    text = obj_text(Wall=box_faces(0, 1, 0, 1, 0, 1))
    scene.instance(project.model("Wall.obj", text[: text.rindex("f ")], addColliders=1))
    (sentence,) = project.open(scene).unread
    assert sentence.startswith('"Assets/Wall.obj" is cut off')


@pytest.mark.parametrize(
    ("components", "cause"), [([mesh_collider(0), script("Cave")], "a script gives"), ([mesh_collider(7)], "missing")]
)
def test_a_mesh_that_the_game_has_and_the_scene_lacks_is_unread(project, scene, components, cause):
    scene.add("Cave", *components)
    (sentence,) = project.open(scene).unread
    assert cause in sentence and '"Cave"' in sentence


def test_the_names_of_the_layers_count(project, scene):
    (project.folder / "ProjectSettings/TagManager.asset").write_text(LFS)
    assert unread_files(project.open(scene)) == ["ProjectSettings/TagManager.asset"]
