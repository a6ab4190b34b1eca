"""An upright block is drawn by its top alone. That must give the spans that all its faces give."""

import numpy as np
import pytest

from falldamage.levels.terrain.mesh import geometry, world
from falldamage.levels.terrain.mesh.raster import Faces
from falldamage.levels.triangles import by_axis
from falldamage.model.levels import LevelSettings
from levels.blockouts import FLOOR, box, heights, obj_text, opened, prism, sheet, surveyed, turned


def jumble(seed):
    """Boxes, three-sided blocks, ramps and sheets, turned and overlapping anyhow."""
    random, objects = np.random.default_rng(seed), {"Floor": FLOOR}
    for index in range(24):
        (east, north, thickness), bottom = random.uniform(0.1, 5, 3).round(2), round(random.uniform(-1, 9), 2)
        top, outline = bottom + thickness, [(0, 0), (east, 0), (0, north)]
        shapes = [
            box(0, east, 0, north, bottom, top),
            prism(outline, bottom, top),
            prism(outline, bottom, [top, top + 1, top]),
            sheet(0, east, 0, north, top),
        ]
        shift = (*random.uniform(-6, 6, 2), 0)
        objects[f"Thing{index}"] = turned(shapes[random.integers(4)], random.uniform(0, 360), shift)
    return objects


def solid_faces(level):
    return geometry.Geometry.of(level, LevelSettings(path="level")).solid_faces(0, 45)


@pytest.mark.parametrize("seed", range(8))
def test_tops_give_the_same_spans_and_falls_as_whole_blocks(tmp_path, monkeypatch, seed):
    level, fields, rasterise = opened(tmp_path, "a.obj", obj_text(**jumble(seed))), [], world.rasterise
    monkeypatch.setattr(world, "rasterise", lambda *arguments: fields.append(rasterise(*arguments)) or fields[-1])
    by_tops = surveyed(level)
    assert len(solid_faces(level).part) < len(level.triangles)
    monkeypatch.setattr(geometry, "blocks_as_tops", lambda faces: faces)
    whole = surveyed(level)
    for name in ("column", "low", "top", "flags"):
        assert np.array_equal(getattr(fields[0], name), getattr(fields[1], name))
    assert heights(by_tops) == heights(whole)


def test_a_box_is_two_triangles_and_a_ramp_keeps_all_its_faces(tmp_path):
    ramp = prism([(0, 0), (4, 0), (0, 4)], 1, [2, 3, 2])
    level = opened(tmp_path, "a.obj", obj_text(Roof=sheet(0, 4, 0, 4, 9), Ramp=ramp, Floor=FLOOR))
    assert np.bincount(solid_faces(level).part).tolist() == [2, 8, 2]


def test_a_room_inside_a_block_stays_hollow(tmp_path):
    room = [face[::-1] for face in box(-8, 8, -8, 8, 1, 9)]
    objects = {"Floor": FLOOR, "Rock": box(-10, 10, -10, 10, 0, 12), "Room": room, "Shelf": sheet(-2, 2, -2, 2, 4)}
    assert heights(surveyed(opened(tmp_path, "a.obj", obj_text(**objects)))) == [3, 12]


@pytest.mark.parametrize("count", [0, 11])
def test_faces_that_never_close_up_are_all_kept(count):
    quads = np.array(box(0, 4, 0, 4, 0, 3), dtype=float)
    corners = by_axis(quads[:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3, 3)[:count])
    zeros = np.zeros(count, dtype=np.int32)
    faces = Faces(corners, zeros.astype(np.uint8), np.ones(count, dtype=bool), zeros, zeros)
    assert np.array_equal(geometry.blocks_as_tops(faces).corners, corners)
