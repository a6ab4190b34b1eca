"""Which of the things in a level are taken for its start and its goal."""

import json

import numpy as np
import pytest

from falldamage.levels.readers.formats import read_level
from falldamage.model.levels import LevelSettings
from levels.maps import box, ldtk, ldtk_room, object_layer, save, tile_layer, tiled
from levels.readers.godot.scenes import Scene, at
from levels.readers.unity import projects
from support import shared


def thing(kind="", name="", **values):
    return {"type": kind, "name": name, "properties": [{"name": key, "value": value} for key, value in values.items()]}


def found(level, spacing):
    """The numbers of the things, which stand `spacing` apart, that are starts and that are goals."""
    goals = [np.mean(goal.box, axis=0) for goal in level.goals]
    return tuple([round(point[0] / spacing) for point in points] for points in (level.starts, goals))


@pytest.mark.parametrize(
    ("things", "starts", "goals"),
    [
        ([thing("Player"), thing("Spawn"), thing("Exit"), thing("Flag")], [0], [2]),
        ([thing("Spawn"), thing("Flag")], [0], [1]),
        ([thing("spawn", enemytype="bat"), thing("spawn", nodeType="weapon"), thing("Spawn", "Enemy")], [], []),
        ([thing("spawn", entity="player"), thing("spawn", entity="bat")], [0], []),
        ([thing(type="player"), thing("Trigger", type="victory")], [0], [1]),
        ([thing("Mario Spawn")], [0], []),
        ([thing("Bat Spawn"), thing("Bat Spawn")], [], []),
        ([thing("door", "main", level="hall"), thing("door", level="cave", to="main")], [0], [1]),
        ([thing("Start"), thing("Door")], [0], [1]),
        ([thing("Start"), thing("Door"), thing("Door")], [0], []),
        ([thing("Start"), thing("Door"), thing("Goal")], [0], [2]),
        ([thing("Start"), thing("Goal Fake"), thing("Exit Sign"), thing("Portal Exit")], [0], []),
    ],
)
def test_only_the_best_kind_of_guess_is_kept(tmp_path, things, starts, goals):
    objects = object_layer(*(box(10 * number, 0, 1, 1) | each for number, each in enumerate(things)), name="Objects")
    level = read_level(save(tmp_path / "a.tmj", tiled(tile_layer("#"), objects)))
    assert found(level, 160) == (starts, goals)


def test_an_exit_beside_the_start_is_the_way_back(tmp_path):
    doors = [box(x, 0, 1, 2) | thing("door", level=level) for x, level in ((0, "before"), (20, "after"))]
    objects = object_layer(*doors, box(1, 0, 1, 2, name="Start"), name="Objects")
    assert found(read_level(save(tmp_path / "a.tmj", tiled(tile_layer("#"), objects))), 320) == ([0], [1])


def test_a_start_in_one_of_several_levels_leaves_out_the_goals_of_the_others(tmp_path):
    size = {"__pivot": [0, 0], "width": 16, "height": 16}
    entities = [{"__identifier": name, "px": [x, 0]} | size for name, x in (("Hero", 0), ("Exit", 48))]
    rooms = [ldtk_room(".... 1111", x, entities=entities) for x in (0, 10)]
    level = read_level(save(tmp_path / "a.ldtk", ldtk(*rooms)))
    assert len(level.goals_for(LevelSettings(path="a"))) == 2
    assert [goal.box[0] for goal in level.goals_for(LevelSettings(path="a", starts=[(170, 16)]))] == [(208, 0)]


def test_an_area_that_names_the_next_scene_is_the_goal(tmp_path):
    scene = Scene()
    scene.box("Floor")
    scene.box("Swirl", (10, 0, 0), kind="Area3D", next_scene='"res://b.tscn"')
    scene.box("Nest", (20, 0, 0), kind="Area3D", scene='"res://bat.tscn"')
    scene.add("Flag", "Marker3D", transform=at(30, 0, 0))
    scene.add("SpawnPoint", "Marker3D", scene.add("Enemies", "Node3D"))
    assert found(scene.read(tmp_path), 10) == ([], [1])


def test_a_manager_is_no_goal_and_a_checkpoints_spawn_is_no_start(tmp_path):
    scene = projects.Scene()
    scene.add("Floor", projects.box())
    scene.add("Victory", projects.script("Victory"))
    scene.add("SceneLoader", at=(10, 0, 0))
    scene.add("Goal Manager", at=(20, 0, 0))
    scene.add("Spawn Point", parent=scene.add("Checkpoint", projects.box(m_IsTrigger=1), at=(30, 0, 0)))
    scene.add("Spawn Point", at=(40, 0, 0))
    assert found(read_level(save(tmp_path / "a.unity", str(scene))), 10) == ([4], [])


@pytest.mark.parametrize(
    ("folder", "other_exits"),
    [("robot-venture", 0), ("super-pirate-world", 0), ("nuclear-blaze", 0), ("hawkthorne", 7), ("librequake", 1)],
)
def test_shipped_levels_have_their_true_start_and_goal(folder, other_exits):
    """The truth is model-labelled, and names one goal a level. `other_exits` are real too, such as secret doors."""
    games = json.loads(shared("shipped/games.json").read_text(encoding="utf-8"))
    game = next(each for each in games if each["folder"] == folder)
    near, others = 1.5 * game["unitsPerMetre"], 0
    for path in {each["path"] for each in game["levels"]}:
        level = read_level(shared(f"shipped/{folder}/{path}"))
        rooms = [each for each in game["levels"] if each["path"] == path]
        assert len(level.starts) == max(1, len(getattr(level, "room_names", ()))), path
        for room in rooms:
            assert np.linalg.norm(np.subtract(level.starts, room["start"]), axis=1).min() < near, path
        distances = np.array(
            [
                [np.linalg.norm(room["goal"] - np.clip(room["goal"], *goal.box)) for goal in level.goals]
                for room in rooms
            ]
        )
        assert (distances.min(axis=1) < near).all(), path
        others += int((distances.min(axis=0) >= near).sum())
    assert others == other_exits
