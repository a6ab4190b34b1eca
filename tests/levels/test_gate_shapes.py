"""The frame and the bars that a gate is drawn with."""

import numpy as np
import pytest

from falldamage.levels.drawing.gate_shapes import gate_shape
from falldamage.levels.drawing.part_boxes import piece_boxes
from levels.blockouts import FLOOR, box, obj_text, opened, surveyed, turned


def shape_of(folder, faces):
    survey = surveyed(opened(folder, "door.obj", obj_text(Ground=FLOOR, Slab=faces)))
    part = [each.key for each in survey.level.parts].index("Slab")
    return gate_shape(survey, part, np.array(piece_boxes(survey, part)))


@pytest.mark.parametrize("degrees", [0, 30, 45, 90, 120])
def test_a_door_has_upright_bars_within_its_own_thickness_however_it_is_turned(tmp_path, degrees):
    shape = shape_of(tmp_path, turned(box(-2, 2, -0.1, 0.1, 0, 3), degrees))
    assert np.linalg.norm(np.diff(shape.tops[0], axis=0), axis=1) == pytest.approx([4, 0.2, 4], abs=0.01)
    assert np.allclose(shape.bars[:, 1] - shape.bars[:, 0], (0, 0, 3))
    assert shape.point == pytest.approx((0, 0, 1.5), abs=0.01)


def test_a_hatch_has_level_bars(tmp_path):
    assert np.allclose(shape_of(tmp_path, box(0, 3, 0, 2, 4, 4.2)).bars[..., 2], 4.1)


def test_each_piece_has_bars_that_rise_as_the_gate_opens(tmp_path):
    shape = shape_of(tmp_path, box(0, 2, 0, 0.2, 0, 3) + box(8, 12, 0, 0.2, 0, 3))
    x = shape.bars[:, 0, 0]
    assert (x < 2).any() and (x > 8).any() and not ((x > 2) & (x < 8)).any()
    assert shape.point[0] == pytest.approx(10)
    assert shape.bars_at(0)[..., 2].min() == pytest.approx(0) and shape.bars_at(1)[..., 2].min() > 2.5


def test_a_row_of_posts_gets_one_frame_and_a_corner_gets_one_for_each_side(tmp_path):
    posts = [face for nth in range(8) for face in box(nth / 2, nth / 2 + 0.1, 0, 0.1, 0, 3)]
    assert np.ptp(shape_of(tmp_path, posts).faces, axis=1).tolist() == [pytest.approx([3.6, 0, 3], abs=0.01)]
    assert len(shape_of(tmp_path, box(0, 5, 0, 0.2, 0, 3) + box(0, 0.2, 0.3, 5, 0, 3)).faces) == 2
