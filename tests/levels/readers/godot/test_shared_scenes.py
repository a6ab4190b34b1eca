"""Ten public projects' scenes, against the facts that Godot itself gave for them."""

import numpy as np
import pytest

from falldamage.levels.guessing.facts import Nature
from falldamage.levels.readers.formats import read_level
from falldamage.levels.readers.scene_builder import SceneBuilder
from falldamage.model.levels import Role
from levels.readers.godot import rays
from support import shared

# The scene, the player's origin, the floor under it, and the box around the static collision.
FACTS = {
    "kenney-platformer/scenes/main.tscn": ((0, 0.493, 0), 0.5, (-23.221, -0.315, -7.5, 1.5, 3.965, 5.621)),
    "demo-3d-kinematic/level.tscn": ((-1.5, 2, 4), 1, (-6, 0, -4, 5, 13, 12)),
    "demo-3d-platformer/game.tscn": ((-9.498, -3.842, 3.933), -4, (-22.1, -10, -28.1, 66.1, 10, 28.1)),
    "jeheno-csg/addons/JehenoAdvancedFirstPersonController/Map/template_map_scene.tscn": (
        (26.765, 1.505, -19.959),
        0.5,
        None,
    ),
    "gdquest-tps/Main.tscn": ((-3.298, 0.5, -13.017), 0.5, None),
    "demo-2d-platformer/game_singleplayer.tscn": ((90, 636.5), 650, None),
    "clovers-2d/Scenes/Levels/test_level_2.tscn": ((1015, 735), 840, None),
    "clovers-2d/Scenes/Levels/test_level.tscn": ((175, 315), 420, None),
    "godot3-2d-platformer/src/Level/Level.tscn": ((90, 546), 550, None),
    "godot3-3d-kinematic/level.tscn": ((-1.5, 2, 4), 1, (-6, 0, -4, 5, 13, 12)),
    "lucius-csg/addons/first_person_controller/examples/scenes/walk_example.tscn": (
        (0, 0, 0),
        0,
        (-100, -19.249, -104, 100, 59.25, 96),
    ),
}
WITH_RAYS = [name for name in FACTS if not name.startswith("godot3") and not name.endswith("test_level.tscn")]


def opened(name):
    return read_level(shared(f"scenes/godot/{name}"))


@pytest.mark.parametrize("name", FACTS)
def test_the_start_its_floor_and_the_box_are_the_engines(name):
    start, floor, box = FACTS[name]
    level = opened(name)
    assert level.starts == (pytest.approx(start, abs=1e-3),)
    above_the_feet = np.add(start, (0, 0.1, 0) if level.is_3d else (0, -1))
    assert rays.floors(level, [above_the_feet]) == pytest.approx([floor], abs=2e-3)
    assert box is None or rays.box(level) == pytest.approx(box, abs=2e-3)


@pytest.mark.parametrize("name", WITH_RAYS)
def test_the_engines_rays_hit_the_same_floors(name):
    table = np.genfromtxt(shared(f"scenes/godot/{name.partition('/')[0]}/engine-rays.csv"), delimiter=",")[1:]
    assert rays.agreeing(opened(name), table[:, :-1], table[:, -1]).mean() >= 0.99


@pytest.mark.parametrize(
    ("name", "size", "solid", "one_way"),
    [
        ("demo-2d-platformer/game_singleplayer.tscn", 64, 341, 1),
        ("clovers-2d/Scenes/Levels/test_level_2.tscn", 70, 227, 0),
        ("clovers-2d/Scenes/Levels/test_level.tscn", 70, 224, 0),
        ("godot3-2d-platformer/src/Level/Level.tscn", 32, 422, 21),
    ],
)
def test_every_tile_is_counted_and_one_tile_is_a_metre(name, size, solid, one_way):
    level = opened(name)
    tiles = [part for part in level.parts if part.kind == "tile layer" and part.role is not Role.IGNORE]
    assert (level.tile_size, level.units_per_metre) == (size, size)
    assert sum(part.count for part in tiles) == solid
    assert sum(part.count for part in tiles if part.role is Role.ONE_WAY) == one_way


@pytest.mark.parametrize(
    ("project", "count"), [("kenney-platformer", 18), ("jeheno-csg", 33), ("gdquest-tps", 59), ("lucius-csg", 167)]
)
def test_every_static_shape_and_csg_root_is_read_once(project, count, monkeypatch):
    kinds, add = [], SceneBuilder.add

    def counting(builder, body, *shape):
        kinds.append(body.nature)
        add(builder, body, *shape)

    monkeypatch.setattr(SceneBuilder, "add", counting)
    opened(next(name for name in FACTS if name.startswith(project)))
    assert kinds.count(Nature.STATIC) == count


@pytest.mark.parametrize("name", ["demo-3d-kinematic/level.tscn", "godot3-3d-kinematic/level.tscn"])
def test_the_elevators_travel_as_their_animations_say(name):
    level = opened(name)
    assert [travel.offsets for travel in level.travels] == [((0, 0, 0), (0, 4, 0)), ((0, 0, 0), (7, 0, 0))]
    assert len(rays.standing(level)) == 256 * 12


def test_a_death_plane_kills_and_absent_models_are_named_and_watched():
    level = opened("gdquest-tps/Main.tscn")
    assert [part.key for part in level.parts if part.role is Role.KILL] == ["DeathPlane (area)"]
    assert "JumpingPadModel.glb" in "".join(level.unread) and "BoxModel.glb" in level.notes[0]
    assert {"Terrain.glb", "Terrain.glb.import", "project.godot", "BoxModel.glb"} <= {each.name for each in level.files}
    assert level.character.gravity == 16
