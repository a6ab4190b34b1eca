"""What the bodies of an engine scene become, whatever the engine."""

from pathlib import Path

import numpy as np
import pytest

from falldamage.errors import InputError
from falldamage.levels import limits
from falldamage.levels.guessing.facts import Facts, Nature, clues_from
from falldamage.levels.guessing.keys import body_part
from falldamage.levels.markers import Goal, SceneCharacter, Travel
from falldamage.levels.progress import quietly
from falldamage.levels.readers import shapes2d, shapes3d
from falldamage.levels.readers.scene_builder import SceneBuilder
from falldamage.model.levels import LevelSettings

AREA, MOVING, LOOSE = Nature.AREA, Nature.MOVING, Nature.LOOSE
CUBE = shapes3d.box((2, 2, 2))


def scene(mirrored=False):
    builder = SceneBuilder(Path("a.tscn"), mirrored)
    builder.add(Facts("Ground"), CUBE)
    return builder


@pytest.mark.parametrize(
    ("body", "key", "role"),
    [
        (Facts("StaticBody3D", ["Tower", "Props"]), "Tower", "solid"),
        (Facts("Background Wall"), "Background Wall", "solid"),
        (
            Facts("Cube (2)", tags=clues_from("tag", ["Untagged", "Hay"]), hints=clues_from("script", ["Default"])),
            "Cube (2) / Hay",
            "solid",
        ),
        (Facts("Cube", ["Lava"]), "Cube / Lava", "kill"),
        (Facts("Cube", ["Lava Caves"]), "Cube", "solid"),
        (Facts("Plank", one_way=True), "Plank (one-way)", "one-way"),
        (Facts("Plank", nature=MOVING, one_way=True), "Plank (moving)", "moving"),
        (Facts("Elevator Shaft"), "Elevator Shaft", "solid"),
        (Facts("RedDoor", nature=MOVING), "RedDoor (moving)", "ignore"),
        (Facts("Wall_Door"), "Wall_Door", "solid"),
        (Facts("Crate", nature=LOOSE), "Crate (loose)", "ignore"),
        (Facts("Floor Switch", nature=AREA), "Floor Switch (area)", "ignore"),
        (Facts("Area2D", ["Water"], nature=AREA), "Water (area)", "water"),
        (Facts("Pit 3", hints=clues_from("script", ["kill_zone"]), nature=AREA), "Pit 3 (area)", "kill"),
        (Facts("Bottom", hints=clues_from("script", ["kill_zone"]), nature=AREA), "Bottom / kill_zone (area)", "kill"),
        (Facts("Killzone", ["Slime"], nature=AREA), "Killzone (area)", "ignore"),
        (Facts("Cube", hints=clues_from("script", ["NextLevel"]), nature=AREA), "Cube / NextLevel (area)", "ignore"),
        (Facts("RespawnZone", nature=AREA), "RespawnZone (area)", "kill"),
        (
            Facts("Checkpoint", tags=clues_from("tag", ["Respawn"]), nature=AREA),
            "Checkpoint / Respawn (area)",
            "ignore",
        ),
        (Facts("Vines", nature=AREA), "Vines (area)", "ladder"),
    ],
)
def test_a_bodys_role_comes_from_its_type_and_its_names(body, key, role):
    assert body_part(body, 1)[:2] == (key, role)


def test_only_an_area_that_says_nothing_is_assumed():
    bodies = [Facts("Thing"), Facts("Thing", nature=AREA), Facts("Exit", nature=AREA)]
    assert [body_part(body, 1).assumed for body in bodies] == [False, True, False]


def test_the_player_outranks_the_markers():
    builder = scene()
    for at, name in enumerate(["SpawnPoint", "Checkpoint2", "PlayerCamera", "EnemySpawn", "Goal", "ExitSign"]):
        builder.markers.offer(Facts(name, nature=Nature.POINT), (at, 0, 0))
    builder.add_player((9, 1, 0), SceneCharacter(height=2))
    level = builder.level(quietly)
    assert level.starts == ((9, 1, 0),) and level.other_spawns == ((0, 0, 0), (1, 0, 0))
    assert level.goals == (Goal(((4, 0, 0), (4, 0, 0)), "Goal"),) and level.character.height == 2


def test_a_mover_travels_and_an_unknown_path_is_named():
    builder = scene()
    builder.add(Facts("Raft", path=[(0, 0, 0), (5, 0, 0)]), CUBE)
    builder.add(Facts("Cloud", nature=MOVING), CUBE)
    level, box = builder.level(quietly), ((-1, -1, -1), (1, 1, 1))
    assert level.travels[0] == Travel("Raft (moving)", box, ((0, 0, 0), (5, 0, 0)))
    assert level.travels[1].offsets == ((0, 0, 0),) and 'path of "Cloud" is not' in level.notes[0]


def test_a_mirrored_solid_faces_outward_in_metres():
    level = scene(mirrored=True).level(quietly)
    metres = level.frame(LevelSettings(path="a")).to_metres(level.triangles)
    assert np.linalg.det(metres).sum() / 6 == pytest.approx(8) and set(level.shell) == {1}


def test_a_mirrored_side_view_keeps_its_markers_and_turns_its_pieces_over():
    builder = SceneBuilder(Path("a.unity"), mirrored=True)
    builder.add_2d(Facts("Ground"), shapes2d.filled([[(0, 1), (4, 1), (4, 3), (0, 2)]]), 5)
    builder.add(Facts("Ornament"), CUBE)
    builder.add_player((1, 3, -10))
    level = builder.level(quietly, 1, 0.5)
    assert level.pieces[0].tolist() == [[0, 4, -2, -3, -1, -1]] and level.starts == ((1, 3),)
    assert (level.units_per_metre, level.tile_size) == (1, 0.5) and "3D collision is left out" in level.notes[0]


def test_files_that_cannot_be_used_are_named_and_watched(tmp_path):
    (tmp_path / "rock.glb").write_text("version https://git-lfs.github.com/spec/v1\n")
    builder, paths = scene(), (tmp_path / "rock.glb", tmp_path / "gone.glb")
    for path in paths:
        with builder.unread.optional(path):
            builder.budget.read(path)
    level = builder.level(quietly)
    assert level.files == paths
    assert level.unread == (
        '"rock.glb" is left out. This is only a Git LFS pointer. Fetch the real file with git lfs pull.',
        '"gone.glb" is left out. There is no such file.',
    )
    with pytest.raises(InputError, match="limit"), builder.unread.optional(paths[0]):
        limits.check_triangles(10**9)


def test_a_scene_without_collision_is_refused_with_its_notes():
    builder = SceneBuilder(Path("a.tscn"))
    builder.made_by_code("Terrain")
    with pytest.raises(InputError, match=r'no collision.*"Terrain"'):
        builder.level(quietly)


def test_an_endless_plane_reaches_past_the_level():
    builder = scene()
    builder.add_boundary(Facts("Bedrock"), (500, -7, 0), (0, 2, 0))
    plane = builder.level(quietly).triangles[-2:]
    assert [plane.min(axis=(0, 1)).tolist(), plane.max(axis=(0, 1)).tolist()] == [[-11, -7, -11], [11, -7, 11]]
    builder = SceneBuilder(Path("a.tscn"))
    builder.add_2d(Facts("Ledge"), shapes2d.filled([shapes2d.rectangle(20, 2)]))
    builder.add_boundary(Facts("Killzone", nature=AREA), (500, 70), (0, -1))
    assert builder.level(quietly, 16).pieces[1].tolist() == [[-170, 170, 70, 70, 86, 86]]
