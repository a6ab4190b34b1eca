"""Roles, the player, goals and moving platforms."""

import numpy as np
import pytest

from falldamage.levels.markers import SceneCharacter
from levels.blockouts import roles
from levels.readers.unity.projects import Scene, box, box_2d, link, one, script, xyz

CONTROLLER = ("CharacterController", {"m_Height": 2, "m_Radius": 0.5, "m_SlopeLimit": 50, "m_StepOffset": 0.4})
KINEMATIC, DYNAMIC = ("Rigidbody", {"m_IsKinematic": 1}), ("Rigidbody", {"m_IsKinematic": 0})
TRIGGER = box(m_IsTrigger=1)


@pytest.fixture
def scene():
    floored = Scene()
    floored.add("Floor", box())
    return floored


def other_roles(level):
    return list(roles(level).values())[1:]


def test_a_trigger_gets_its_role_from_its_name_tag_layer_or_script(project, scene):
    project.setting("TagManager", layers=["Default", "", "", "", "Water", "", "Ladders"])
    scene.add("Lava", TRIGGER)
    scene.add("A", TRIGGER, m_TagString="KillZone")
    scene.add("B", TRIGGER, m_Layer=6)
    scene.add("C", TRIGGER, script(m_Script=link(11500000, project.save("WaterVolume.cs", ""))))
    scene.add("D", TRIGGER, script("Game.DeathPlane"))
    scene.add("Music", TRIGGER)
    level = project.open(scene)
    assert other_roles(level) == ["kill", "kill", "ladder", "water", "kill", "ignore"]
    assert level.parts[-1].assumed
    assert project.folder / "ProjectSettings/TagManager.asset" in level.files


def test_props_and_other_characters_are_left_out(project, scene):
    scene.add("Barrel", box(), parent=scene.add("Cart", DYNAMIC))
    scene.add("Guard", box(), ("NavMeshAgent", {}))
    scene.add("Frozen", box(), ("Rigidbody", {"m_Constraints": 126}))
    scene.add("Still", box(), KINEMATIC)
    assert other_roles(project.open(scene)) == ["ignore", "ignore", "solid", "solid"]


def test_the_character_controller_and_the_projects_gravity(project, scene):
    project.setting("DynamicsManager", m_Gravity=xyz(0, -25, 0))
    rig = scene.add("Rig", at=(1, 0, 0), m_TagString="Player")
    scene.add("Model", box(), parent=scene.add("Capsule", CONTROLLER, at=(0, 3, 0), scale=(1, 0.9, 2), parent=rig))
    scene.add("Guard", CONTROLLER, at=(9, 9, 9))
    level = project.open(scene)
    assert (level.starts, other_roles(level)) == (((1, 3, 0),), [])
    assert level.character[:6] == SceneCharacter(height=2, radius=1, step_height=0.4, slope_limit=50, gravity=25)[:6]


def test_a_2d_player_is_all_its_colliders_and_has_its_own_gravity(project):
    project.setting("Physics2DSettings", m_Gravity=xyz(0, -10))
    scene = Scene()
    scene.add("Floor", box_2d())
    feet = ("CircleCollider2D", {"m_Radius": 0.4, "m_Offset": xyz(0, -0.6)})
    scene.add("Fox", box_2d((0.6, 1)), feet, ("Rigidbody2D", {"m_GravityScale": 3}), script("PlayerMovement"))
    assert project.open(scene).character[:6] == SceneCharacter(height=1.5, radius=0.4, gravity=10, gravity_scale=3)[:6]


def test_without_a_player_a_marker_is_the_start(project, scene):
    scene.add("SpawnPoint", at=(1, 2, 3))
    scene.add("Pole", at=(4, 5, 6), m_TagString="Respawn")
    scene.add("Start", at=(7, 7, 7), parent=scene.add("Menu", ("Canvas", {})))
    scene.add("Ring", TRIGGER, at=(9, 0, 0), m_TagString="Finish")
    level = project.open(scene)
    assert (level.starts, level.other_spawns) == (((1, 2, 3),), ((4, 5, 6),))
    assert [goal.box for goal in level.goals] == [((8.5, -0.5, -0.5), (9.5, 0.5, 0.5))]


def test_a_layer_that_the_player_passes_through_is_not_solid(project, scene):
    masks = np.full(32, 2**32 - 1, "<u4")
    masks[[3, 8]] -= np.array([1 << 8, 1 << 3], "<u4")
    project.setting("DynamicsManager", m_LayerCollisionMatrix=masks.tobytes().hex())
    scene.add("Player", CONTROLLER, m_Layer=3)
    scene.add("Fence", box(), m_Layer=8)
    level = project.open(scene)
    assert other_roles(level) == ["ignore"]
    assert '"Fence"' in level.notes[0]


@pytest.mark.parametrize(
    "fields",
    [
        {"pointA": link(201), "pointB": link(300)},
        {"waypoints": [link(201), link(301)], "moveSpeed": 3},
        {"localWaypoints": [xyz(0, 0, 0), xyz(0, 6, 0)]},
        {"endPosition": xyz(5, 7, 0), "startPosition": xyz(0, 0, 0)},
        {"moveOffset": xyz(0, 6, 0), "moveDirection": xyz(1, 0, 0)},
    ],
)
def test_a_platforms_path_is_guessed_from_its_script(project, scene, fields):
    scene.add("Bottom", at=(5, 1, 0))
    scene.add("Top", at=(5, 7, 0))
    scene.add("Deck", box(), parent=scene.add("Raft", KINEMATIC, script(**fields), at=(5, 1, 0)))
    level = project.open(scene)
    assert (other_roles(level), level.travels[0].offsets) == (["moving"], ((0, 0, 0), (0, 6, 0)))
    assert "guessed" in level.notes[0]


def test_a_group_moves_one_child_between_start_and_end(project, scene):
    group = scene.add("Moving Platform", script(platform=link(301), start=link(401), end=link(501)))
    scene.add("Deck", box(), at=(1, 0, 0), parent=group)
    scene.add("Start", parent=group)
    scene.add("End", at=(4, 0, 0), parent=group)
    level = project.open(scene)
    assert (level.travels[0].offsets, level.starts, level.goals) == (((-1, 0, 0), (3, 0, 0)), (), ())


def test_a_platform_follows_its_animation(project, scene):
    keys = [{"time": time, "value": xyz(0, height, 0)} for time, height in enumerate((1, 4))]
    clip = project.save(
        "Rise.anim", one("AnimationClip", {"m_PositionCurves": [{"curve": {"m_Curve": keys}, "path": "Deck"}]})
    )
    controller = project.save("Rise.controller", one("AnimatorState", {"m_Motion": link(7400000, clip)}))
    group = scene.add("Tower", ("Animator", {"m_Controller": link(9100000, controller)}), scale=(2, 2, 2))
    scene.add("Deck", box(), at=(0, 1, 0), parent=group)
    scene.add("Base", box(), parent=group)
    level = project.open(scene)
    assert sorted(other_roles(level)) == ["moving", "solid"]
    assert level.travels[0].offsets == ((0, 0, 0), (0, 6, 0))


def test_a_path_that_only_the_script_knows_gets_a_note(project, scene):
    scene.add("Raft", box(), KINEMATIC, script(speed=2))
    level = project.open(scene)
    assert other_roles(level) == ["moving"]
    assert 'The path of "Raft" is not in the scene' in level.notes[0]


@pytest.mark.parametrize(
    ("at", "size", "role"),
    [((1000, 0, 0), 1, "ignore"), ((150, 0, 0), 1, "solid"), ((0, 900, 0), 1, "solid"), ((1000, 0, 0), 20, "solid")],
)
def test_only_what_is_small_and_far_across_is_taken_to_be_parked(project, at, size, role):
    scene = Scene()
    scene.add("Floor", box((50, 1, 50)))
    scene.add("Spare", box((size, 1, size)), at=at)
    level = project.open(scene)
    assert (other_roles(level), bool(level.notes)) == ([role], role == "ignore")


@pytest.mark.parametrize(
    "components",
    [
        [script(m_Positions=[xyz(0, 0, 0), xyz(1, 2, 3)], m_Faces=[]), KINEMATIC],
        [script(m_Points=[xyz(0, 0, 0), xyz(1, 2, 3)], m_Extrude=1)],
        [script("Highlight", labelOffset=xyz(0, 2, 0))],
    ],
)
def test_a_platform_does_not_move_just_because_a_script_has_points(project, scene, components):
    scene.add("Platform", box(), *components)
    level = project.open(scene)
    assert (other_roles(level), level.notes) == (["solid"], ())
