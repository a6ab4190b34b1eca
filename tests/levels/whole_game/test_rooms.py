"""In a file whose rooms each have a start and a goal, each room is a level."""

import json

import pytest

from falldamage import Preset
from falldamage.analysis.whole_game.game import files_of, judge_game
from falldamage.analysis.whole_game.workers import LevelWorkers
from levels.made_games import cliff_picture
from levels.maps import ldtk, ldtk_room, save
from levels.ways.shipped import laid_over
from support import preset, shared


def room(name, picture, x, y=0):
    entities = [
        {"__identifier": kind, "px": [row.index(mark) * 16 + 8, down * 16 + 16], "__pivot": [0.5, 1]}
        for down, row in enumerate(picture.split())
        for mark, kind in (("P", "PlayerStart"), ("G", "Exit"))
        if mark in row
    ]
    return ldtk_room(picture.replace("#", "1"), x, y, entities, identifier=name)


def judged(character):
    return judge_game(files_of(character), LevelWorkers(processes=0), character, with_cures=False)


@pytest.fixture
def play(tmp_path):
    def play(rooms, *entries, **extra):
        path = save(tmp_path / "world.ldtk", ldtk(*rooms)).as_posix()
        return judged(preset(extra={"levels": [{"path": path} | each for each in entries or [{}]], **extra}))

    return play


def table(game):
    return [(each.key.room, each.verdict.value, each.damage) for each in game.standings]


THREE = [room("Yard", cliff_picture(3), 0), room("Crypt", cliff_picture(8), 20), room("Well", cliff_picture(25), 40)]
"""The start of Crypt is at (328, 48), and its floor at a y of 176."""


def test_each_room_has_its_own_verdict(play):
    assert table(play(THREE)) == [("Yard", "finishable", 0), ("Crypt", "finishable", 25), ("Well", "no-way", None)]


def test_a_world_with_one_way_through_it_stays_one_level(play):
    rooms = [
        room("West", cliff_picture(8).replace("G", "."), 0),
        room("East", "." * 14 + "\n......G.......\n" + "#" * 14, 14, 9),
    ]
    assert table(play(rooms)) == [(None, "finishable", 25)]


def test_a_room_that_has_lost_its_goal_is_unchecked_and_one_with_no_markers_is_no_level(play):
    more = [room("Lost", cliff_picture(3).replace("G", "."), 60), room("Credits", "....\n####", 80)]
    assert table(play([*THREE[:2], *more]))[2:] == [("Lost", "unchecked", None)]


def test_a_fall_may_cross_into_the_room_below(play):
    upper = room("Upper", "......\n......\nP.G...\n###...", 0)
    lower = room("Lower", "......\n......\nP.G...\n######", 0, 4)
    game = play([upper, lower])
    assert [finding.id for finding in game.standings[0].findings] == ["trap"]  # and no bottomless edge


def test_a_rooms_own_entry_adds_to_its_files_and_leaves_the_others_alone(play):
    game = play(
        THREE, {"unitsPerMetre": 8}, {"room": "Crypt", "starts": [(400, 176)]}, {"room": "Well", "passedOver": True}
    )
    assert table(game) == [("Yard", "finishable", 12.5), ("Crypt", "finishable", 0)]
    assert [each.room for each in game.passed_over] == ["Well"]


def test_starts_that_are_saved_for_the_file_choose_among_its_rooms(play):
    assert table(play(THREE, {"starts": [(328, 48)]})) == [("Crypt", "finishable", 25)]
    assert table(play(THREE, {"starts": [(8, 48), (400, 176)]})) == [
        ("Yard", "finishable", 0),
        ("Crypt", "finishable", 0),
    ]


def test_a_way_from_one_room_to_another_keeps_the_file_whole(play):
    assert table(play(THREE, {"starts": [(8, 48)], "goals": [(400, 176)]})) == [(None, "no-way", None)]


def test_an_entry_for_a_room_that_is_gone_says_so(play):
    (problem,) = (each for each in play(THREE[:2], {}, {"room": "Cript"}).level_problems(str) if each.is_error)
    assert problem.id == "level-missing" and '"Crypt"' in problem.message


def test_rooms_that_are_named_alike_are_numbered(play):
    rooms = [room("Cave", cliff_picture(3), 0), room("Cave", cliff_picture(8), 20)]
    assert table(play(rooms)) == [("Cave", "finishable", 0), ("Cave (2)", "finishable", 25)]


def test_a_pin_is_measured_in_its_own_room(play, tmp_path):
    pin = {"height": 1, "ledge": {"level": (tmp_path / "world.ldtk").as_posix(), "at": [384, 48]}}
    assert play(THREE, drops=[pin]).measured.drops[0].height == pytest.approx(8)


def test_the_rooms_of_a_shipped_game_can_be_finished_with_no_point_given():
    (game,) = (
        each for each in json.loads(shared("shipped/games.json").read_bytes()) if each["folder"] == "nuclear-blaze"
    )
    entry = {"path": shared("shipped/nuclear-blaze").as_posix() + "/**/*.ldtk"}
    standings = judged(Preset(**laid_over(game["preset"], game["moves"]), levels=[entry])).standings
    finished = [each.key.room for each in standings if each.verdict == "finishable"]
    assert finished == [level["room"] for level in game["levels"]]
