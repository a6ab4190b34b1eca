"""`falldamage level` with patterns and rooms, and what it says that a level demands."""

import json

import pytest

from levels.made_games import cliff, cliff_picture
from levels.maps import ldtk, save
from levels.whole_game.test_rooms import room
from support import command


@pytest.fixture
def level(capsys, tmp_path):
    def level(file, *flags, entries=(), **more):
        (tmp_path / "game.json").write_text(json.dumps({"health": {}, "airMove": {}, "levels": entries, **more}))
        return command(capsys, "level", file, "--preset", tmp_path / "game.json", *flags)

    return level


@pytest.fixture
def crypt(tmp_path):
    return save(tmp_path / "levels/crypt.tmj", cliff(8))


@pytest.fixture
def world(tmp_path):
    return save(tmp_path / "world.ldtk", ldtk(room("Yard", cliff_picture(3), 0), room("Crypt", cliff_picture(8), 20)))


def test_the_demands_are_metres_in_json_and_a_sentence_in_the_presets_units(level, crypt, tmp_path):
    units = {"name": "cm", "perMetre": 100}
    found = level(crypt, "--json", units=units).json
    assert (found["forcedFall"], found["skipFall"]) == (8, None)
    assert "The level forces a fall of 800 cm, and no fall above" in level(crypt, units=units).out

    picture = ["." * 30, "...P" + "." * 26, ".." + "#" * 24 + "....", *["." * 30] * 3, "." * 26 + "####"]
    tower = save(
        tmp_path / "tower.ldtk",
        ldtk(room("Tower", "\n".join([*picture, *["." * 30] * 2, "G" + "." * 29, "#" * 30]), 0)),
    )
    found = level(tower, "--json").json
    assert (found["forcedFall"], found["skipFall"]) == (4, 8)
    assert "The level forces a fall of 4 m, and a fall of 8 m skips a quarter of it." in level(tower).out


def test_a_pattern_gives_its_settings_and_the_files_own_entry_adds_to_them(level, crypt, tmp_path, monkeypatch):
    pattern, own = {"path": "levels/*.tmj", "unitsPerMetre": 32}, {"path": "levels/crypt.tmj", "move": "jump"}
    monkeypatch.chdir(crypt.parent)
    found = level("../levels/crypt.tmj", "--json", entries=[own, pattern]).json
    assert (found["forcedFall"], found["move"]) == (4, "jump")
    assert level(crypt, "--json", "--scale", "8", entries=[pattern]).json["unitsPerMetre"] == 8
    assert level(save(tmp_path / "other.tmj", cliff(8)), "--json", entries=[pattern]).json["forcedFall"] == 8


def test_a_pattern_is_found_through_a_link(level, crypt, tmp_path):
    try:
        (tmp_path / "linked").symlink_to(crypt.parent, target_is_directory=True)
    except OSError:
        pytest.skip("This account may not make links.")
    assert level(crypt, "--json", entries=[{"path": "linked/*", "unitsPerMetre": 32}]).json["forcedFall"] == 4


def test_a_room_is_judged_alone_with_its_own_entry(level, world):
    entries = [{"path": "*.ldtk", "move": "run"}, {"path": "world.ldtk", "room": "Crypt", "unitsPerMetre": 32}]
    for name, saved, fall, move in (
        ("Yard", entries, 3, "run"),
        ("Crypt", entries, 4, "run"),
        ("Crypt", [], 8, "step"),
    ):
        found = level(world, "--json", "--room", name, entries=saved).json
        assert (found["forcedFall"], found["move"], len(found["starts"])) == (fall, move, 1)
        assert not any("--room" in note for note in found["notes"])
    assert level(world, "--room", "Crypt").out.startswith("Crypt in world.ldtk: ")


def test_without_the_flag_the_whole_file_is_judged_and_a_note_names_the_rooms(level, world):
    found = level(world, "--json", entries=[{"path": "world.ldtk", "room": "Crypt", "unitsPerMetre": 32}]).json
    assert (found["unitsPerMetre"], len(found["goals"])) == (16, 2)
    assert '"Yard" and "Crypt". Give --room NAME' in found["notes"][0]


def test_a_room_that_is_not_there_is_refused(level, world, crypt):
    for file, words in ((world, 'The nearest is "Crypt"'), (crypt, "needs a file with several rooms")):
        ran = level(file, "--room", "Cript")
        assert ran.code == 2 and words in ran.err
