"""A level's path may stand for many files, which share its entry."""

import glob
import os
import random
import sys

import pytest

from falldamage import load_preset, save_preset
from falldamage.files.level_files import level_files, matches_of
from falldamage.files.locating import located
from falldamage.model.edit import without_what_is_for
from falldamage.model.level_entries import entries_of_file, file_titles
from falldamage.model.levels import LevelSettings
from falldamage.model.patterns import covers
from levels import blockouts
from levels.made_games import cliff, cliff_picture, marked
from levels.maps import save
from support import command, preset

MENU = '[gd_scene format=3]\n\n[node name="Menu" type="Control"]\n\n[node name="Play" type="Button" parent="."]\n'
LFS = "version https://git-lfs.github.com/spec/v1\noid sha256:" + "0" * 64 + "\nsize 1234\n"


def check(capsys, folder, *levels, **extra):
    save_preset(preset(extra={"levels": levels, **extra}), folder / "p.json")
    return command(capsys, "check", folder / "p.json", "--levels", "--json")


def found(ran):
    return [(each["message"].split(":")[0], each["id"]) for each in ran.json["problems"]]


def settings_of(path, *saved):
    return [entry.settings for entry in entries_of_file([LevelSettings(**each) for each in saved], path)]


@pytest.mark.parametrize(
    ("pattern", "matched", "unmatched"),
    [
        ("a/*.tmx", ["a/x.tmx", "A/X.TMX", "a/./x.tmx"], ["a/b/x.tmx", "a/x.tmx.bak", "b/x.tmx"]),
        ("a/**/*.tmx", ["a/x.tmx", "a/b/c/x.tmx"], ["x.tmx", "ab/x.tmx"]),
        ("a/**.tmx", ["a/x.tmx", "a/b/x.tmx"], ["a/x.map"]),
        ("a/**", ["a/x.tmx", "a/b/x.map"], ["b/x.tmx"]),
        ("a\\*\\main.tscn", ["a/one/main.tscn"], ["a/main.tscn"]),
        ("[old] maps?/*.tmx", ["[old] maps?/x.tmx"], ["o maps1/x.tmx"]),
    ],
)
def test_what_a_pattern_covers(pattern, matched, unmatched):
    assert [path for path in (*matched, *unmatched) if covers(pattern, path)] == matched


@pytest.mark.parametrize("seed", range(10))
def test_the_matches_are_those_of_pythons_own_glob(tmp_path, seed):
    chance = random.Random(seed)
    for _ in range(25):
        folders = chance.choices(["a", "ab", "b", ".git"], k=chance.randint(0, 3))
        save(tmp_path.joinpath(*folders, chance.choice(["x.tmx", "xy.tmx", "y.map", ".x.tmx"])), "")
    for _ in range(10):
        folders = chance.choices(["a", "a*", "*", "**", "*b"], k=chance.randint(0, 3))
        pattern = "/".join([tmp_path.as_posix(), *folders, chance.choice(["*.tmx", "x*", "*y*.*"])])
        expected = {path.replace(os.sep, "/") for path in glob.glob(pattern, recursive=True)}  # noqa: PTH207
        assert set(matches_of(pattern).files) == expected


def test_every_match_is_checked_and_so_is_tomorrows(capsys, tmp_path):
    save(tmp_path / "levels/2.tmj", cliff(8))
    assert found(check(capsys, tmp_path, {"path": "levels/**/*.tmj"})) == [("levels/2.tmj", "forced-damage")]
    save(tmp_path / "levels/10.tmj", cliff(3))
    save(tmp_path / "levels/late/deep.tmj", cliff(25))
    assert found(command(capsys, "check", tmp_path / "p.json", "--levels", "--json")) == [
        ("levels/2.tmj", "forced-damage"),
        ("levels/late/deep.tmj", "no-way"),
    ]


def test_matches_share_the_scale_and_a_files_own_entry_adds_to_it(capsys, tmp_path):
    for name in ("a", "b"):
        save(tmp_path / f"{name}.tmj", cliff(4))
    own = {"path": "b.tmj", "roles": {"Ground": "no-fall-damage"}}
    (problem,) = check(capsys, tmp_path, own, {"path": "*.tmj", "unitsPerMetre": 8}).json["problems"]
    assert problem["message"].startswith("a.tmj: Even the cheapest way to the goal costs 25 health, in a fall of 8 m")


def test_the_more_particular_entry_wins_wherever_it_stands():
    own = {"path": "a/x.tmx", "roles": {"Ice": "kill"}, "bounceHeight": 0, "starts": [(1, 1)]}
    shared = {"path": "a/*", "roles": {"Ice": "solid", "Goo": "water"}, "bounceHeight": 3, "unitsPerMetre": 8}
    expected = LevelSettings(
        **own | {"roles": {"Ice": "kill", "Goo": "water"}, "unitsPerMetre": 8}, forAll=["roles/Goo"]
    )
    assert settings_of("a/x.tmx", own, shared) == settings_of("a/x.tmx", shared, own) == [expected]


def test_two_patterns_make_one_level_and_two_entries_for_a_file_stay_two():
    patterns = [{"path": "a/*", "unitsPerMetre": 8}, {"path": "**/x.tmx", "up": "z"}]
    assert settings_of("a/x.tmx", *patterns) == [LevelSettings(path="a/x.tmx", units_per_metre=8, up="z")]
    twins = [{"path": "a/x.tmx", "starts": [(x, 0)]} for x in (1, 2)]
    assert [(each.starts, each.up) for each in settings_of("a/x.tmx", *patterns, *twins)] == [
        (((1, 0),), "z"),
        (((2, 0),), "z"),
    ]


def test_classes_play_a_pattern_as_they_play_a_file(capsys, tmp_path):
    for name in ("a", "b"):
        save(tmp_path / f"{name}.tmj", cliff(4))
    variants = [{"name": "Heavy"}, {"name": "Ghost"}]
    shared = {"path": "*.tmj", "unitsPerMetre": 8, "notPlayedBy": ["Ghost"]}
    own = {"path": "b.tmj", "variant": "Heavy", "unitsPerMetre": 16}
    assert found(check(capsys, tmp_path, shared, own, variants=variants)) == [
        ("a.tmj as Base and Heavy", "forced-damage"),
        ("b.tmj as Base", "forced-damage"),
    ]
    kept = without_what_is_for(preset(extra={"levels": [shared, own], "variants": variants}), "Heavy").levels
    assert [entry.path for entry in kept] == ["*.tmj"]


def test_what_is_no_level_is_listed_and_passed_over(capsys, tmp_path):
    save(tmp_path / "game/keep.tmj", cliff(3))
    save(tmp_path / "game/menu.tscn", MENU)
    save(tmp_path / "game/crate.obj", blockouts.obj_text(Crate=blockouts.box(0, 1, 0, 1, 0, 1)))
    save(tmp_path / "game/draft.tmj", cliff(30))
    for name in ("notes.txt", "keep.blend", "package.json"):
        save(tmp_path / "game" / name, "{}")
    ran = check(capsys, tmp_path, {"path": "game/*"}, {"path": "game/draft.tmj", "passedOver": True})
    assert (ran.code, ran.json["problems"]) == (0, [])
    assert {each["path"].removeprefix("game/") for each in ran.json["passedOver"]} == {
        *("menu.tscn", "crate.obj", "draft.tmj", "notes.txt", "keep.blend", "package.json")
    }
    assert "passed over: game/menu.tscn: " in command(capsys, "check", tmp_path / "p.json", "--levels").out


def test_a_piece_of_another_level_is_checked_there(capsys, tmp_path):
    ground = '[node name="Ground" type="CSGBox3D"]\nuse_collision = true\nsize = Vector3(30, 1, 30)\n'
    for name in ("ground", "unused"):
        save(tmp_path / f"{name}.tscn", f"[gd_scene format=3]\n{ground}")
    keep = """[gd_scene format=3]
[ext_resource type="PackedScene" path="res://ground.tscn" id="1"]
[node name="Keep" type="Node3D"]
[node name="Ground" parent="." instance=ExtResource("1")]
"""
    for name, x in (("PlayerStart", 0), ("Goal", 9)):
        keep += f'[node name="{name}" type="Marker3D" parent="."]\nposition = Vector3({x}, 0.5, 0)\n'
    save(tmp_path / "keep.tscn", keep)
    save(tmp_path / "project.godot", "config_version=5\n")
    ran = check(capsys, tmp_path, {"path": "*.tscn"})
    assert found(ran) == [("unused.tscn", "no-start"), ("unused.tscn", "no-goal")]
    assert [(each["path"], each["reason"]) for each in ran.json["passedOver"]] == [
        ("ground.tscn", 'It is a piece of "keep.tscn".')
    ]


def test_a_match_that_may_be_a_level_is_never_passed_over(capsys, tmp_path):
    save(tmp_path / "game/cut.tmj", '{"type": "map", "layers": [')
    save(tmp_path / "game/fine.tmj", cliff(8))
    save(tmp_path / "game/no-start.tmj", marked(cliff_picture(3).replace("P", ".")))
    save(tmp_path / "game/pointer.json", LFS)
    save(tmp_path / "game/z-menu.tscn", MENU)
    assert found(check(capsys, tmp_path, {"path": "game/*"}, {"path": "game/z-menu.tscn"})) == [
        ("game/cut.tmj", "level-missing"),
        ("game/fine.tmj", "forced-damage"),
        ("game/no-start.tmj", "no-start"),
        ("game/pointer.json", "level-incomplete"),
        ("game/z-menu.tscn", "level-missing"),
    ]


def test_a_pattern_that_finds_no_level_fails_the_check(capsys, tmp_path):
    save(tmp_path / "game/menu.tscn", MENU)
    assert [name for _, name in found(check(capsys, tmp_path, {"path": "game/*"}))] == ["no-levels"]
    save(tmp_path / "game/keep.tmj", cliff(3))
    ran = check(capsys, tmp_path, {"path": "game/*"}, {"path": "gmae/*.tmx"})
    assert (ran.code, found(ran)) == (1, [("gmae/*.tmx", "level-missing")])


def test_over_a_thousand_matches_are_refused(capsys, tmp_path):
    for number in range(1000):
        (tmp_path / f"{number}.tmx").touch()
    assert len(matches_of(f"{tmp_path.as_posix()}/*.tmx").files) == 1000
    (tmp_path / "one-more.tmx").touch()
    ran = check(capsys, tmp_path, {"path": "*.tmx"})
    assert ran.code == 2 and ran.err.startswith("*.tmx: It matches more than the limit of 1,000 files.")


def test_a_pin_is_measured_in_a_level_that_a_pattern_brings(capsys, tmp_path):
    file = save(tmp_path / "levels/a.tmj", cliff(8))
    pin = {"name": "Rim", "height": 1, "expect": "safe", "ledge": {"level": "levels/a.tmj", "at": [64, 48]}}
    save_preset(preset(extra={"levels": [{"path": "levels/*.tmj"}], "drops": [pin]}), tmp_path / "p.json")
    assert '"Rim" (8 m)' in command(capsys, "check", tmp_path / "p.json").out
    file.unlink()
    assert [each["id"] for each in command(capsys, "check", tmp_path / "p.json", "--json").json["problems"]][-1:] == [
        "level-missing"
    ]


def test_a_pattern_moves_with_its_preset(capsys, tmp_path):
    file = save(tmp_path / "levels/one/a.tmj", cliff(3))
    save_preset(preset(extra={"levels": [{"path": "levels/**/*.tmj"}]}), tmp_path / "p.json")
    (tmp_path / "presets").mkdir()
    copy = tmp_path / "presets/q.json"
    assert command(capsys, "export", tmp_path / "p.json", "--format", "preset", "-o", copy).code == 0
    assert load_preset(copy).levels[0].path == "../levels/**/*.tmj"
    assert level_files(located(load_preset(copy), copy).levels).paths == (file.as_posix(),)


@pytest.mark.skipif(sys.platform == "win32", reason="needs links, and names with a *")
def test_odd_names_and_links_find_each_file_once(capsys, tmp_path):
    game = tmp_path / "my [game]"
    save(game / "Levels/a*.tmj", cliff(8))
    save(game / "Levels/ab.tmj", cliff(25))
    (game / "Levels/again").symlink_to(game / "Levels")
    assert found(check(capsys, game, {"path": "Levels/a*.tmj"})) == [("Levels/a*.tmj", "forced-damage")]
    assert found(check(capsys, game, {"path": "levels/**/*b.tmj"}, {"path": "Levels/AB.tmj"})) == [
        ("Levels/AB.tmj", "no-way")
    ]


def test_namesakes_are_told_apart_by_their_folders():
    titles = file_titles(["/g/one/a/main.tscn", "/g/two/a/main.tscn", "/g/b/main.tscn", "/g/b/end.tscn"])
    assert list(titles.values()) == ["one/a/main.tscn", "two/a/main.tscn", "b/main.tscn", "end.tscn"]
