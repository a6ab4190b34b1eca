"""The collision shapes that the readers of engine scenes share."""

import math

import numpy as np
import pytest

from falldamage.levels import trapezoids
from falldamage.levels.progress import quietly
from falldamage.levels.readers import shapes2d, shapes3d
from falldamage.levels.triangles import find_shells


def area(pieces):
    return ((pieces[:, 1] - pieces[:, 0]) * (pieces[:, 4:].sum(axis=1) - pieces[:, 2:4].sum(axis=1)) / 2).sum()


@pytest.mark.parametrize(
    ("triangles", "size", "volume"),
    [
        (shapes3d.box((1, 2, -3)), (1, 2, 3), 6),
        (shapes3d.sphere(2), (4, 4, 4), 4 / 3 * math.pi * 8),
        (shapes3d.capsule(1, 5), (2, 5, 2), 4 / 3 * math.pi + 3 * math.pi),
        (shapes3d.capsule(1, 5, axis=0), (5, 2, 2), 4 / 3 * math.pi + 3 * math.pi),
        (shapes3d.capsule(1, 1, axis=2), (2, 2, 2), 4 / 3 * math.pi),
        (shapes3d.cylinder(2, 3), (4, 3, 4), 12 * math.pi),
        (shapes3d.cylinder(2, 3, top_radius=0, sides=4), (4, 3, 4), 8),
        (shapes3d.convex_hull([*shapes3d.box((2, 2, 2)).reshape(-1, 3), (0, 0, 0)]), (2, 2, 2), 8),
    ],
)
def test_each_solid_is_centred_closed_and_faces_outward(triangles, size, volume):
    assert triangles.max(axis=(0, 1)) == pytest.approx(np.divide(size, 2))
    assert triangles.min(axis=(0, 1)) == pytest.approx(np.divide(size, -2))
    assert np.linalg.det(triangles).sum() / 6 == pytest.approx(volume, rel=0.03)
    assert set(find_shells(triangles, np.zeros(len(triangles), dtype=int), quietly)) == {1}


def test_a_flat_hull_is_a_sheet_and_a_line_is_nothing():
    sheet = shapes3d.convex_hull([(0, 1, 0), (2, 1, 0), (2, 1, 3), (0, 1, 3), (1, 1, 1)])
    assert abs(np.cross(sheet[:, 1] - sheet[:, 0], sheet[:, 2] - sheet[:, 0]).sum(axis=0)) == pytest.approx([0, 12, 0])
    assert len(shapes3d.convex_hull([(0, 0, 0), (1, 1, 1), (2, 2, 2), (3, 3, 3)])) == 0


def test_a_height_map_faces_up_and_has_holes():
    heights = np.array([[0, 1, 2, math.nan], [3, 4, 5, math.nan]])
    triangles = shapes3d.height_map(heights)
    assert np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])[:, 1].tolist() == [1] * 4
    assert (triangles[..., 1] == triangles[..., 0] + 3 * triangles[..., 2]).all()


def test_an_outline_inside_another_is_a_hole():
    assert area(shapes2d.filled([shapes2d.rectangle(4, 4), shapes2d.rectangle(2, 1)])) == 14
    assert area(shapes2d.filled([shapes2d.circle(2)])) == pytest.approx(4 * math.pi, rel=0.02)
    assert area(shapes2d.chain(shapes2d.rectangle(4, 4), closed=True)) == 0


def test_tiles_turn_with_their_map():
    quarter_turn = shapes2d.compose((10, 0), math.pi / 2, (1, 2))
    pieces = shapes2d.tiles(shapes2d.rectangle(1, 1), [(0.5, 0.5), (1.5, 0.5)], quarter_turn)
    assert trapezoids.extent(pieces).tolist() == [[8, 0], [10, 2]]
