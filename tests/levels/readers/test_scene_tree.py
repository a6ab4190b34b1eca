"""Placing the nodes of a scene, whatever its format."""

import numpy as np
import pytest

from falldamage.levels.readers.model_nodes import ModelNode, walk
from falldamage.levels.readers.scene_tree import compose, place

STILL, QUARTER_TURN_ABOUT_Z = (0, 0, 0, 1), (0, 0, 1, 1)
TRIANGLE = np.array([[[0.0, 0, 0], [1, 0, 0], [0, 1, 0]]])


def node(name, *children, x=0):
    return ModelNode(name=name, children=list(children), transform=compose((x, 0, 0), STILL, (1, 1, 1)))


def walked(*roots):
    return [(each.name, transform[0, 3], parents) for each, transform, parents in walk(roots)]


def test_a_transform_scales_then_rotates_then_moves():
    assert compose((10, 0, 0), QUARTER_TURN_ABOUT_Z, (2, 1, 1)) @ (1, 0, 0, 1) == pytest.approx([10, 2, 0, 1])


def test_rows_give_a_transform_each_and_four_zeros_are_no_rotation():
    transforms = compose(np.zeros((3, 3)), [STILL, QUARTER_TURN_ABOUT_Z, (0, 0, 0, 0)], np.ones((3, 3)))
    assert transforms @ (1, 0, 0, 0) == pytest.approx(np.eye(4)[[0, 1, 0]])


def test_a_mirrored_floor_still_faces_up():
    copies = place(TRIANGLE, compose(np.zeros((2, 3)), [STILL, STILL], [(1, 1, 1), (-1, 1, 1)]))
    assert copies[:, :, 0].sum(axis=1).tolist() == [1, -1]
    assert np.cross(copies[:, 1] - copies[:, 0], copies[:, 2] - copies[:, 0]).tolist() == [[0, 0, 1]] * 2


def test_each_node_comes_with_its_place_and_parents():
    cube = node("Cube", x=1)
    assert walked(node("Water", cube, x=10), node("Hall", cube, x=20)) == [
        ("Water", 10, ()),
        ("Cube", 11, ("Water",)),
        ("Hall", 20, ()),
        ("Cube", 21, ("Hall",)),
    ]
