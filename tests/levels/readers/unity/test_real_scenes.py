"""Other people's scenes, against facts that an independent script took from them."""

from functools import cache

import numpy as np
import pytest

from falldamage.levels.readers.formats import read_level
from falldamage.model.levels import Role
from levels.blockouts import roles, surveyed
from levels.readers.unity.projects import bounds
from support import shared

TERRAIN = "tfp-boxes-terrain/Assets/TFPSampleScene/TFPSampleScene.unity"
PROBUILDER = "quake3-probuilder/Quake3Movement/Demo/DemoScene.unity"
TILEMAP = "striderzz-tilemap/Assets/Scenes/Level.unity"
PREFABS = "danielsnd-prefabs/Assets/TestScene2.unity"
MODELS = "noopmask-fbx/Assets/Scenes/CoolLevel3.unity"


@cache
def real(name):
    return read_level(shared(f"scenes/unity/{name}"))


def solid(level, *but):
    wanted = [at for at, part in enumerate(level.parts) if part.role is Role.SOLID and part.key not in but]
    return level.triangles[np.isin(level.part, wanted)]


def extent(triangles):
    return pytest.approx([*triangles.min(axis=(0, 1)), *triangles.max(axis=(0, 1))], abs=1e-3)


def floor_under(level, point):
    """The height of the first solid surface that a ray down from just above the point meets."""
    a, b, c = (solid(level) - point).transpose(1, 0, 2)
    weights = np.array([p[:, 0] * q[:, 2] - p[:, 2] * q[:, 0] for p, q in ((b, c), (c, a), (a, b))])
    hit = ((weights >= 0).all(axis=0) | (weights <= 0).all(axis=0)) & (weights.sum(axis=0) != 0)
    heights = (weights * [a[:, 1], b[:, 1], c[:, 1]]).sum(axis=0)[hit] / weights.sum(axis=0)[hit]
    return point[1] + heights[heights < 0.01].max()


@pytest.mark.parametrize(
    ("name", "start", "floor"),
    [(TERRAIN, (0, 0.05, 0), 0), (PROBUILDER, (0, 1, 0), 0), (MODELS, (-3.415, 3.005, 0.372), 3.005)],
)
def test_the_player_starts_above_the_floor(name, start, floor):
    (found,) = real(name).starts
    assert found == pytest.approx(start, abs=1e-3)
    assert floor_under(real(name), found) == pytest.approx(floor, abs=1e-3)


def test_boxes_on_a_terrain():
    level = real(TERRAIN)
    assert len(solid(level, "Terrain")) == 86 * 12
    assert extent(solid(level, "Terrain")) == [-30, -3.067, -30, 30, 14, 32]
    assert bounds(level, "Terrain") == [-100, -2, -100, 100, 84.925, 100]
    assert "New Terrain.asset" in [path.name for path in level.files]


def test_probuilder_meshes():
    level = real(PROBUILDER)
    assert (len(level.parts), len(level.triangles)) == (6, 334)
    assert bounds(level) == [-500, 0, -500, 500, 8, 500]


def test_a_tilemap_with_a_composite():
    level = real(TILEMAP)
    assert bounds(level, "Tilemap") == [-38, -15, 81, 7]
    assert level.starts == ((-9.17, -1.95),)
    assert surveyed(level).starts[0][1] == pytest.approx(-3.14, abs=0.01)
    assert [part.count for part in level.parts if part.role is Role.SOLID] == [8]
    assert [goal.name for goal in level.goals] == ["LevelCompleteTrigger"]


def test_the_cells_of_that_tilemap_without_its_composite(tmp_path):
    text = shared(f"scenes/unity/{TILEMAP}").read_text(encoding="utf-8")
    (tmp_path / "a.unity").write_text(text.replace("\nCompositeCollider2D:", "\nOther:"), encoding="utf-8")
    level = read_level(tmp_path / "a.unity")
    assert [part.count for part in level.parts if part.key == "Tilemap"] == [757]
    assert bounds(level, "Tilemap") == [-38, -15, 81, 7]


def test_prefabs_with_overrides():
    level = real(PREFABS)
    assert [part.role for part in level.parts].count(Role.SOLID) == 6
    areas = [part.key for part in level.parts if "(area)" in part.key]
    assert areas == ["Coin (area)", "Goal / Finish (area)", "Checkpoint / Respawn (area)"]
    assert (len(level.starts), len(level.goals)) == (4, 1)  # with no player, each checkpoint is a start
    assert extent(solid(level)) == [-38.787, -0.25, -32.819, 38.787, 4.25, 32.819]
    assert sorted(len(travel.offsets) for travel in level.travels) == [2, 5]


def test_models_with_added_colliders():
    level = real(MODELS)
    assert extent(solid(level, "Bust", "Sphere")) == [-8.917, -5.848, -15.609, 19.69, 9.053, 15.223]
    assert roles(level)["Bust (loose)"] == "ignore"  # it is parked a kilometre away, for a camera
    assert len(surveyed(level, cell=0.5).ledges)
    assert roles(level)["Death (area)"] == "kill"
    assert any("Stairs 1" in each and "missing" in each for each in level.unread)
