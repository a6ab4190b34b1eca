"""Placing the nodes of a scene, whatever its format."""

import numpy as np
import pytest

from falldamage.errors import InputError
from falldamage.levels.readers.scene_tree import compose, place, walk

STILL, QUARTER_TURN_ABOUT_Z = (0, 0, 0, 1), (0, 0, 1, 1)
TRIANGLE = np.array([[[0.0, 0, 0], [1, 0, 0], [0, 1, 0]]])


def node(name, *children, x=0):
    return {"name": name, "children": list(children), "transform": compose((x, 0, 0), STILL, (1, 1, 1))}


def walked(*roots):
    found = walk(roots, lambda each: each["children"], lambda each: each["transform"], lambda each: each["name"])
    return [(each["name"], transform[0, 3], parents) for each, transform, parents in found]


def test_a_transform_scales_then_rotates_then_moves():
    assert compose((10, 0, 0), QUARTER_TURN_ABOUT_Z, (2, 1, 1)) @ (1, 0, 0, 1) == pytest.approx([10, 2, 0, 1])


def test_rows_give_a_transform_each_and_four_zeros_are_no_rotation():
    transforms = compose(np.zeros((3, 3)), [STILL, QUARTER_TURN_ABOUT_Z, (0, 0, 0, 0)], np.ones((3, 3)))
    assert transforms @ (1, 0, 0, 0) == pytest.approx(np.eye(4)[[0, 1, 0]])


def test_a_mirrored_floor_still_faces_up():
    copies = place(TRIANGLE, compose(np.zeros((2, 3)), [STILL, STILL], [(1, 1, 1), (-1, 1, 1)]))
    assert copies[:, :, 0].sum(axis=1).tolist() == [1, -1]
    assert np.cross(copies[:, 1] - copies[:, 0], copies[:, 2] - copies[:, 0]).tolist() == [[0, 0, 1]] * 2


def test_an_instance_comes_once_for_each_parent_with_its_place_and_parents():
    cube = node("Cube", x=1)
    assert walked(node("Water", cube, x=10), node("Hall", cube, x=20)) == [
        ("Water", 10, ()),
        ("Cube", 11, ("Water",)),
        ("Hall", 20, ()),
        ("Cube", 21, ("Hall",)),
    ]


def test_a_scene_that_contains_itself_is_refused():
    room = node("Room")
    room["children"].append(room)
    with pytest.raises(InputError, match=r"Room.*contains itself"):
        walked(node("World", room))


def test_instances_of_instances_are_counted_before_they_are_made():
    tree = node("Leaf")
    for _ in range(60):
        tree = node("Pair", tree, tree)
    with pytest.raises(InputError, match="2 million nodes"):
        walked(tree)
