"""Colliders, triggers, animations and markers in glTF."""

import numpy as np
import pytest

from falldamage.levels.markers import Travel
from levels.blockouts import Document, opened, roles

GROUND = {"mesh": 0, "name": "Ground", "scale": [9, 1, 9]}
BOX = {"type": "box", "box": {"size": [2, 4, 6]}}


def omi(**body):
    return {"extensions": {"OMI_physics_body": body}}


def with_shapes(*nodes, shapes=(BOX,), extension="OMI_physics_shape", key="shapes"):
    document = Document(*nodes, GROUND)
    document.json["extensions"] = {extension: {key: list(shapes)}}
    return document


def size_of(level, key):
    return np.ptp(level.triangles[level.part == list(roles(level)).index(key)], axis=(0, 1)).tolist()


@pytest.mark.parametrize(
    "document",
    [
        with_shapes({"name": "Lava", "children": [1]} | omi(trigger={"nodes": [1.0]}), omi(trigger={"shape": 0})),
        with_shapes({"name": "Lava", "children": [1]} | omi(trigger={"nodes": [1]}), omi(trigger=None)),
        with_shapes(
            {"name": "Lava", "children": [1]} | omi(type="trigger"), {"extensions": {"OMI_physics_shape": {"shape": 0}}}
        ),
        with_shapes(
            {"name": "Lava", "extensions": {"OMI_collider": {"collider": 0}}},
            shapes=[{"type": "box", "size": [2, 4, 6], "isTrigger": True}],
            extension="OMI_collider",
            key="colliders",
        ),
        with_shapes(
            {"name": "Lava", "extensions": {"KHR_physics_rigid_bodies": {"trigger": {"geometry": {"shape": 0}}}}},
            extension="KHR_implicit_shapes",
        ),
    ],
    ids=["Godot 4.3", "Godot 4.6", "older body", "OMI_collider", "Khronos"],
)
def test_a_trigger_is_read_in_each_of_its_forms(tmp_path, document):
    level = opened(tmp_path, "a.glb", document.glb())
    assert roles(level) == {"Lava (area)": "kill", "Ground": "solid"} and size_of(level, "Lava (area)") == [2, 4, 6]


@pytest.mark.parametrize(
    ("shape", "size"),
    [
        ({"type": "sphere", "sphere": {"radius": 2}}, [4, 4, 4]),
        ({"type": "capsule", "capsule": {"radius": 0.5, "height": 3}}, [1, 3, 1]),
        ({"type": "capsule", "capsule": {"radiusTop": 0.5, "radiusBottom": 0.5, "height": 3}}, [1, 4, 1]),
        ({"type": "cylinder", "cylinder": {"radius": 1.5, "height": 2}}, [3, 2, 3]),
        ({"type": "convex", "convex": {"mesh": 0}}, [1, 1, 1]),
        ({"type": "trimesh", "trimesh": {"mesh": 0}}, [1, 1, 1]),
    ],
)
def test_a_bodys_shape_counts_in_place_of_what_it_draws(tmp_path, shape, size):
    body = {"name": "Rock", "children": [1, 2]} | omi(motion={"type": "static"})
    document = with_shapes(body, omi(collider={"shape": 0}), {"mesh": 0, "name": "Moss"}, shapes=[shape])
    level = opened(tmp_path, "a.glb", document.glb())
    assert roles(level) == {"Rock": "solid", "Moss (drawn)": "ignore", "Ground": "solid"}
    assert size_of(level, "Rock") == pytest.approx(size)


def test_a_trigger_whose_shape_cannot_be_told_is_named(tmp_path):
    document = with_shapes({"name": "Pit"} | omi(trigger=None), shapes=[BOX, BOX])
    assert 'what shape "Pit" has' in opened(tmp_path, "a.glb", document.glb()).unread[0]


def animated():
    document = Document({"scale": [2, 1, 1], "children": [1]}, {"mesh": 0, "name": "Raft"}, GROUND)
    places = document.add(np.array([[0, 0, 0], [3, 1, 0]], dtype="<f4"))
    channel = {"sampler": 0, "target": {"node": 1, "path": "translation"}}
    document.json["animations"] = [{"channels": [channel], "samplers": [{"output": places}]}]
    return document


def test_an_animated_mesh_travels(tmp_path):
    level = opened(tmp_path, "a.glb", animated().glb())
    assert roles(level)["Raft"] == "moving"
    assert level.travels == (Travel("Raft", ((0, 0, 0), (2, 1, 1)), ((0, 0, 0), (6, 1, 0))),)


def test_names_make_goals_ladders_doors_and_what_godot_does_not_import(tmp_path):
    names = {"Goal": "solid", "Exit Corridor": "solid", "Ladder.001": "ladder", "BlueDoor": "ignore", "Lift": "moving"}
    nodes = [{"name": "Sketch-noimp", "children": [1]}, {"mesh": 0, "name": "Floor"}, {"name": "Finish Line"}]
    level = opened(tmp_path, "a.glb", Document(*nodes, *({"mesh": 0, "name": name} for name in names)).glb())
    assert roles(level) == names | {"Floor (not imported)": "ignore"}
    assert [goal.name for goal in level.goals] == ["Finish Line", "Goal"]


def test_meshes_of_one_name_but_different_roles_get_a_row_each(tmp_path):
    cube = {"mesh": 0, "name": "Cube"}
    level = opened(tmp_path, "a.glb", Document(cube, {"name": "Water", "children": [2]}, cube).glb())
    assert roles(level) == {"Cube": "solid", "Cube (water)": "water"}
