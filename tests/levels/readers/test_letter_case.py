"""A path whose letter case or slashes differ from the disk opens as it does on Windows."""

import json
import shutil
from pathlib import Path

import pytest

from falldamage.errors import InputError
from falldamage.files.letter_case import as_on_disk
from falldamage.levels.readers.formats import read_level
from levels import maps
from levels.blockouts import Document, opened
from levels.readers.godot.test_damaged import floor_and
from levels.readers.test_hammer import CUBE, solid, thing, world
from levels.readers.test_tiled import tmx
from levels.readers.unity.projects import Project, Scene, box
from support import command

CASE = Path(__file__).parents[2] / "cases/saving/letter-case"


@pytest.mark.parametrize("written", ["levels\\a.tmx", "LEVELS/A.TMX", "Levels\\..\\Levels\\A.tmx"])
def test_a_level_and_its_tileset_are_found(capsys, tmp_path, written):
    game = shutil.copytree(CASE, tmp_path / "game")
    level = read_level(game / written)
    assert level.unread == () and "kill" in [part.role for part in level.parts]
    assert all(path.is_file() for path in level.files)

    preset = json.loads((game / "p.json").read_text())
    preset["levels"] = [{"path": written, "roles": {"Ground: spikes": "solid"}}]
    (game / "p.json").write_text(json.dumps(preset))
    assert command(capsys, "check", game / "p.json", "--levels", "--strict").code == 0
    ran = command(capsys, "level", game / "levels/a.tmx", "--preset", game / "p.json", "--json")
    assert ran.json["verdict"] == "finishable"


def test_a_gltf_buffer_is_found(tmp_path):
    document = Document({"mesh": 0})
    text = document.gltf("Data\\\\A.BIN")
    (tmp_path / "data").mkdir()
    (tmp_path / "data/a.bin").write_bytes(document.data)
    assert len(opened(tmp_path, "a.gltf", text).triangles) == 12


def test_the_files_of_other_formats_are_found(tmp_path):
    room = maps.ldtk_room("111")
    maps.save(tmp_path / "parts/room.ldtkl", room)
    maps.save(tmp_path / "parts/saw.tx", '<template><object type="saw" width="8" height="8"/></template>')
    maps.save(tmp_path / "parts/arch.vmf", world(solid(CUBE)))
    floor_and().save(tmp_path / "parts/wall.tscn")
    levels = {
        "a.ldtk": json.dumps(maps.ldtk(room | {"layerInstances": None, "externalRelPath": "Parts\\Room.ldtkl"})),
        "a.tmx": tmx(more='<objectgroup><object template="Parts\\Saw.tx"/></objectgroup>'),
        "a.vmf": world() + thing("func_instance", file="Parts\\Arch.VMF"),
        "a.tscn": floor_and(instance="Game/Parts/Wall.tscn").text,
    }
    for name, text in levels.items():
        level = opened(tmp_path, name, text)
        assert level.unread == () and level.files[1].is_file()


def test_a_unity_prefab_is_found_beside_a_meta_file_in_another_case(tmp_path):
    project, scene, prefab = Project(tmp_path), Scene(), Scene()
    prefab.add("Wall", box())
    scene.instance(project.save("Wall.prefab", prefab))
    (project.assets / "Wall.prefab").rename(project.assets / "wall.prefab")
    assert [part.key for part in project.open(scene).parts] == ["Wall"]


def test_folders_that_differ_only_in_case_are_one(tmp_path):
    maps.save(tmp_path / "Levels/a.tmx", "first")
    maps.save(tmp_path / "levels/b.tmx", "second")
    assert as_on_disk(tmp_path / "Levels/B.tmx").read_text() == "second"


def test_a_missing_file_keeps_its_name_in_the_folder_that_is_there(tmp_path):
    (tmp_path / "levels").mkdir()
    found = as_on_disk(tmp_path / "LEVELS/New.tmx")
    assert found.name == "New.tmx" and found.parent.is_dir()
    with pytest.raises(InputError, match=r"New\.tmx: There is no such file"):
        read_level(tmp_path / "LEVELS/New.tmx")
