"""What a level uses but cannot be read is never lost, and nothing else is taken for it."""

import shutil
from pathlib import Path

import pytest

from falldamage.errors import InputError
from falldamage.files.library import data_path
from falldamage.levels.readers.formats import is_level, read_level
from falldamage.levels.readers.marker_list import MOST_MARKERS
from levels import maps
from levels.blockouts import FLOOR, Document, brush, entity, obj_text, opened
from levels.readers.godot.scenes import Scene, call
from levels.readers.godot.test_damaged import LFS, floor_and
from levels.readers.test_hammer import CUBE, displacement, solid, thing, world
from levels.readers.test_tiled import EMBEDDED, tmx
from support import command, shared

CASES = Path(__file__).parents[2] / "cases/checks"
IN_LFS = "is left out. This is only a Git LFS pointer. Fetch the real file with git lfs pull."


def problems(capsys, preset):
    ran = command(capsys, "check", preset, "--levels", "--strict", "--json")
    assert ran.code == 1
    return [(each["id"], each["message"]) for each in ran.json["problems"]]


def test_a_wall_in_git_lfs_fails_the_check_and_the_real_one_leaves_no_way(capsys, tmp_path):
    game = shutil.copytree(CASES / "missing-piece", tmp_path / "game")
    ((problem, message),) = problems(capsys, game / "p.json")
    assert problem == "level-incomplete" and f'"wall.tscn" {IN_LFS}' in message
    shutil.copy(game / "wall.real.tscn", game / "wall.tscn")
    assert [problem for problem, _ in problems(capsys, game / "p.json")] == ["no-way"]


@pytest.mark.parametrize(
    ("case", "problem", "cause"),
    [("cut", "level-incomplete", "cut off"), ("merge", "level-incomplete", "merge markers")],
)
def test_a_damaged_model_fails_the_check(capsys, case, problem, cause):
    assert cause in dict(problems(capsys, CASES / f"damaged-obj/{case}.json"))[problem]


def test_every_file_has_its_own_sentence_however_many_and_however_deep(tmp_path):
    (tmp_path / "project.godot").touch()
    room = Scene()
    for number in range(40):
        room.add(f"Wall{number}", instance=f"walls/{number}/wall.glb")
    room.save(tmp_path / "room.tscn")
    wing = Scene(inherits="room.tscn")
    wing.add("Again", instance="room.tscn")
    wing.save(tmp_path / "wing.tscn")
    level = floor_and(instance="wing.tscn").read(tmp_path / "levels")
    assert level.unread == tuple(f'"walls/{at}/wall.glb" is left out. There is no such file.' for at in range(40))
    assert level.notes == ()


def test_a_sentence_is_the_same_wherever_the_project_lies(tmp_path, monkeypatch):
    def sentences(folder):
        floor_and(instance="wall.gltf").save(folder / "level.tscn")
        (folder / "wall.gltf").write_text(Document({"name": "Wall-col", "mesh": 0}).gltf("wall.bin"))
        (folder / "wall.bin").write_text(LFS)
        return read_level(folder / "level.tscn").unread

    monkeypatch.chdir(tmp_path)
    (sentence,) = sentences(tmp_path / "one")
    assert sentences(Path("two/three")) == (sentence,)
    assert '"wall.bin": This is only a Git LFS pointer' in sentence and tmp_path.name not in sentence


def test_what_only_the_player_or_a_prop_uses_is_a_note(tmp_path):
    scene = floor_and()
    player = scene.body("Player", scene.link("body.tres", "Shape3D"), "CharacterBody3D")
    scene.add("Skin", parent=player, instance="hero.glb")
    scene.add("Moves", "AnimationPlayer", player, libraries__=scene.link("moves.res", "AnimationLibrary"))
    scene.add("Look", parent=scene.box("Crate", kind="RigidBody3D"), instance="crate.glb")
    scene.add("Sky", "MeshInstance3D", mesh=scene.link("sky.obj", "ArrayMesh"))
    level = scene.read(tmp_path)
    assert level.unread == ()
    assert all(name in level.notes[0] for name in ("body.tres", "hero.glb", "moves.res", "crate.glb"))

    scene.add("Statue", instance="hero.glb")
    scene.body("Pillar", scene.link("body.tres", "Shape3D"))
    scene.add("Lifts", "AnimationPlayer", libraries__=scene.link("moves.res", "AnimationLibrary"))
    level = scene.read(tmp_path)
    assert {each.split('"')[1] for each in level.unread} == {"body.tres", "hero.glb", "moves.res"}
    assert level.notes == ('Left out, but nothing in the level depends on them: "crate.glb", "sky.obj".',)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("wall.blend", LFS, "Git LFS"),
        ("wall.blend", None, "no such file"),
        ("wall.obj.import", "<<<<<<< HEAD\n", "merge markers"),
        ("wall.obj.import", '[params]\nimport_script/path="res://solid.gd"\n', "No import script is run"),
        ("project.godot", LFS, "Git LFS"),
    ],
)
def test_what_decides_how_godot_imports_a_model_counts(tmp_path, name, content, cause):
    (tmp_path / "wall.obj").write_text(obj_text(Wall=CUBE))
    if content:
        (tmp_path / name).write_text(content)
    (sentence,) = floor_and(instance=name if "blend" in name else "wall.obj").read(tmp_path).unread
    assert cause in sentence


def test_an_empty_body_is_unread_only_where_a_script_may_fill_it(tmp_path):
    scene = Scene()
    scene.nodes[0] += f"script = {scene.link('level.gd', 'Script')}\n"
    scene.box("Floor")
    scene.add("Forgotten", "StaticBody3D")
    scene.add("Shape", "CollisionShape3D", scene.add("Hills", "StaticBody3D"))
    level = scene.read(tmp_path)
    assert level.unread == ('No script is run, so the collision that a script gives "Hills" is left out.',)
    assert level.notes == ('"Forgotten" has no collision shape, so nothing stands on it.',)


@pytest.mark.parametrize("collides", [False, True])
def test_isometric_tiles_are_unread_only_if_they_collide(tmp_path, collides):
    scene = Scene("Node2D")
    scene.rectangle("Floor")
    tile_set = scene.resource("TileSet", tile_shape=1, **{"physics_layer_0__collision_layer": 1} if collides else {})
    scene.add("Iso", "TileMap", tile_set=tile_set, layer_0__tile_data=call("PackedInt32Array", 0, 0, 0))
    level = scene.read(tmp_path)
    assert (len(level.unread), len(level.notes)) == (collides, not collides)


def test_a_main_scene_that_cannot_be_read_is_named_and_watched(tmp_path):
    (tmp_path / "project.godot").write_text('[application]\nrun/main_scene="res://main.tscn"\n')
    (tmp_path / "main.tscn").write_text(LFS)
    level = floor_and().read(tmp_path)
    assert level.unread == () and '"main.tscn"' in level.notes[0] and tmp_path / "main.tscn" in level.files


def test_a_tileset_is_unread_only_if_its_tiles_are_used(tmp_path):
    (tmp_path / "tiles.tsx").write_text(LFS)
    level = opened(tmp_path, "a.tmx", tmx(tileset='<tileset firstgid="1" source="tiles.tsx"/>'))
    assert level.unread == (f'"tiles.tsx" {IN_LFS}',) and not level.notes and tmp_path / "tiles.tsx" in level.files
    level = opened(tmp_path, "a.tmx", tmx(tileset=EMBEDDED + '<tileset firstgid="900" source="tiles.tsx"/>'))
    assert level.unread == () and '"tiles.tsx"' in level.notes[0]


def test_a_missing_template_is_unread(tmp_path):
    level = opened(tmp_path, "a.tmx", tmx(more='<objectgroup><object template="saw.tx"/></objectgroup>'))
    assert level.unread == ('"saw.tx" is left out. There is no such file.',)


@pytest.mark.parametrize(("content", "cause"), [(LFS, "Git LFS"), ('{"layerInstances": [', "early"), ("{}", "not an")])
def test_an_ldtk_room_that_cannot_be_read_is_unread(tmp_path, content, cause):
    (tmp_path / "b.ldtkl").write_text(content)
    apart = maps.ldtk_room("111", x=48) | {"layerInstances": None, "externalRelPath": "b.ldtkl"}
    (sentence,) = read_level(maps.save(tmp_path / "a.ldtk", maps.ldtk(maps.ldtk_room("111"), apart))).unread
    assert sentence.startswith('"b.ldtkl" is left out.') and cause in sentence


WORLD = entity("worldspawn", brush(FLOOR))
WEDGE = [[(0, 0, 64), (64, 0, 64), (0, 64, 64)], [(0, 0, 64), (0, 0, 0), (64, 0, 64)]]
WEDGE += [[(0, 0, 64), (0, 64, 64), (0, 0, 0)], [(64, 0, 64), (0, 0, 0), (0, 64, 64)]]
PIECES = {
    "misc_external_map": ("a.map", WORLD + entity("misc_external_map", _external_map="maps/arch.map")),
    "four corners": ("a.vmf", world(solid(CUBE), solid(WEDGE, top=displacement([[0] * 5] * 5), scale=1))),
    "Solid props": ("a.vmf", world(solid(CUBE)) + thing("prop_static", model="models/bridge.mdl")),
    "free-form surfaces": ("a.obj", obj_text(Floor=FLOOR) + "surf 0 1 0 1 1 2 3 4\n"),
    "first 1,000 starts": (
        "a.map",
        WORLD + "".join(entity("info_player_start", origin=f"{x} 0 24") for x in range(MOST_MARKERS + 1)),
    ),
}


@pytest.mark.parametrize("cause", PIECES)
def test_a_piece_that_is_not_read_is_unread(tmp_path, cause):
    level = opened(tmp_path, *PIECES[cause])
    (sentence,) = level.unread
    assert cause in sentence and sentence not in level.notes


@pytest.mark.parametrize("name", ["a.json", "a.tmx", "a.ldtk", "a.glb", "a.fbx", "a.obj", "a.map", "a.vmf", "a.scn"])
def test_a_level_in_git_lfs_says_so(tmp_path, name):
    with pytest.raises(InputError, match="Git LFS"):
        opened(tmp_path, name, LFS)


def test_a_level_of_which_too_little_is_left_is_refused_with_what_it_lacks(tmp_path):
    (tmp_path / "walls.tscn").write_text(LFS)
    scene = Scene()
    scene.add("Walls", instance="walls.tscn")
    with pytest.raises(InputError, match=r"no collision.*Git LFS"):
        scene.read(tmp_path)
    scene.body("Ground", scene.resource("WorldBoundaryShape3D"))
    with pytest.raises(InputError, match=r"is flat.*Git LFS"):
        scene.read(tmp_path)


def test_the_sample_levels_are_whole():
    levels = [path for path in data_path("resources/levels").iterdir() if is_level(path)]
    assert levels and not any(read_level(path).unread for path in levels)


@pytest.mark.parametrize("folder", ["levels", "scenes/fbx", "scenes/vmf", "scenes/godot", "scenes/unity"])
def test_real_levels_are_whole(folder):
    """Two of the games come without some of their files. A scene that is no level is refused."""
    incomplete = []
    for path in filter(is_level, shared(folder).rglob("*")):
        try:
            incomplete += [path.name] * bool(read_level(path).unread)
        except InputError as error:
            assert "no collision" in str(error) or path.suffix == ".json"  # a tileset
    lacking = {"scenes/godot": ["JumpingPad.tscn", "Main.tscn"], "scenes/unity": ["CoolLevel3.unity", "Stairs.prefab"]}
    assert sorted(incomplete) == lacking.get(folder, [])
