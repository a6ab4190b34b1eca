"""What saving keeps: comments, `$schema`, and the way to each level. And what it does when the disk says no."""

import errno
import json
import os
import random
import shutil
import subprocess
import sys
import time
from importlib.metadata import version
from pathlib import Path

import pytest

from falldamage import InputError, NamedDrop, load_preset, new_preset, save_preset
from falldamage.files.library import sample_level
from falldamage.files.presets import dump_model
from falldamage.model.building import changed
from falldamage.model.levels import LevelSettings
from support import command, preset
from support.exporting import contents, export_fixture  # noqa: F401
from support.game_rules import GAME_RULES

needs_links = pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")
REMARKED = """// Ask Zoë before changing this
{"$schema": "preset.schema.json", "description": "see http://wiki /* no comment */",
 "fall_damage": {
   /* three days
      of playtests */
   "Safe Height": 5, // not higher
 },
 "health": {}, "airMove": {},
 "drops": [
   {"name": "Barn", "height": 3}, // the tutorial
   // the boss door
   {"name": "Well", "height": 9},
   // {"name": "Cut", "height": 1}
 ]}
/* to do"""


def lines_of(path):
    return [line.strip() for line in Path(path).read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_comments_stay_with_what_they_are_about(tmp_path, encoding):
    (path := tmp_path / "p.json").write_text(REMARKED, encoding=encoding, newline="\r\n")
    save_preset(before := load_preset(path), path)
    lines = lines_of(path)
    assert lines[:3] == ["// Ask Zoë before changing this", "{", '"$schema": "preset.schema.json",']
    assert lines[lines.index("/* three days") :][:3] == [
        "/* three days",
        "of playtests */",
        '"safeHeight": 5, // not higher',
    ]
    assert lines[lines.index('"name": "Barn",') - 1] == "{ // the tutorial"
    assert lines[lines.index('"name": "Well",') - 2] == "// the boss door"
    assert lines[lines.index('// {"name": "Cut", "height": 1}') + 1] == "],"
    assert (lines[-1], load_preset(path)) == ("/* to do */", before)


def test_a_comment_follows_its_drop_and_outlives_it(tmp_path):
    (path := tmp_path / "p.json").write_text(REMARKED, encoding="utf-8")
    document = load_preset(path)
    drops = [NamedDrop(name="Attic", height=1), NamedDrop(name="Loft", height=2), document.drops[1]]
    save_preset(changed(document, drops=drops[::-1]), path)
    lines = lines_of(path)
    assert lines[lines.index('"name": "Well",') - 2] == "// the boss door"
    assert lines[lines.index('"drops": [') - 1] == "// the tutorial"


@pytest.mark.parametrize("seed", range(20))
def test_comments_anywhere_are_all_kept_and_a_second_save_changes_nothing(tmp_path, seed):
    chance, path = random.Random(seed), tmp_path / "p.json"
    document = changed(GAME_RULES["action game"].preset, levels=[LevelSettings(path="a.tmx", starts=[(1, 2)])])
    kinds = ["// note {} ]}}\n", "/* note {} */", '/* note {}\n "more" // */', "\n// note {} /*\n"]
    text, comments = "", []
    for line in dump_model(document).splitlines():
        while chance.random() < 0.3:
            comments.append(chance.choice(kinds).format(len(comments)))
            text += comments[-1]
        text += line + chance.choice(["", "\n"])
    path.write_text(text)
    edited = changed(document, levels=(), variants=document.variants[1:]) if seed % 2 else document
    save_preset(edited, path)
    first = path.read_text()
    assert [each for each in comments if first.count(each.strip()) != 1] == []
    assert load_preset(path) == edited
    save_preset(edited, path)
    assert path.read_text() == first


@pytest.mark.parametrize("writer", ["solve p.json", "export p.json --format preset"])
@pytest.mark.parametrize(
    ("target", "schema"), [("p.json", "preset.schema.json"), ("far/q.json", "../preset.schema.json")]
)
def test_a_command_keeps_comments_and_the_way_to_the_schema(export, capsys, writer, target, schema):
    Path("p.json").write_text(REMARKED, encoding="utf-8")
    Path("preset.schema.json").write_text("{}")
    Path("far").mkdir()
    assert command(capsys, *writer.split(), "-o", target).code == 0
    assert {f'"$schema": "{schema}",', "// the boss door"} <= set(lines_of(target))


def test_a_printed_preset_is_plain_json(export):
    Path("p.json").write_text(REMARKED, encoding="utf-8")
    assert export("p.json", "preset").json["fallDamage"]["safeHeight"] == 5


@pytest.fixture
def game(export):
    """A project two folders down, with one level and a preset that uses it."""
    Path("disk/game/design").mkdir(parents=True)
    Path("disk/game/levels").mkdir()
    shutil.copy(sample_level("watchtower.tmx"), "disk/game/levels/a.tmx")
    save_preset(preset(extra={"levels": [LevelSettings(path="../levels/a.tmx")]}), "disk/game/design/p.json")
    return Path("disk/game").absolute()


@needs_links
@pytest.mark.parametrize(
    ("link", "leads_to", "source", "target"),
    [
        ("short", "design", "disk/game/design/p.json", "short/q.json"),
        ("short", "design", "short/p.json", "disk/game/design/q.json"),
        ("short", ".", "short/design/p.json", "short/design/q.json"),
        ("q.json", "design/q.json", "disk/game/design/p.json", "q.json"),
        ("p.json", "design/p.json", "p.json", "disk/game/design/q.json"),
    ],
)
def test_through_a_link_a_level_keeps_its_path_inside_the_project(export, capsys, game, link, leads_to, source, target):
    Path(link).symlink_to(game / leads_to)
    assert export(source, "preset", "-o", target).code == 0
    assert load_preset(game / "design/q.json").levels[0].path == "../levels/a.tmx"
    assert "level-missing" not in command(capsys, "check", source, target, "--levels").out


@needs_links
def test_a_linked_folder_of_levels_is_not_followed_out_of_the_project(export, game):
    (game / "levels").rename("art")
    (game / "levels").symlink_to(Path("art").absolute())
    assert export(str(game / "design/p.json"), "preset", "-o", game / "q.json").code == 0
    assert load_preset(game / "q.json").levels[0].path == "levels/a.tmx"


@needs_links
def test_a_preset_whose_levels_lie_beside_the_link_to_it_still_finds_them(capsys, game):
    (game / "design/p.json").rename("stored.json")
    (game / "design/p.json").symlink_to(Path("stored.json").absolute())
    assert "level-missing" not in command(capsys, "check", game / "design/p.json", "--levels").out


def test_a_sample_in_another_computers_install_opens_and_becomes_a_copy_in_the_project(export, capsys):
    theirs = "../../Ann/.venv/Lib/site-packages/falldamage_data/resources/levels/quarry.map"
    save_preset(preset(extra={"levels": [LevelSettings(path=theirs)]}), "source.json")
    assert "level-missing" not in command(capsys, "check", "source.json", "--levels").out
    assert export("source.json", "preset", "-o", "source.json").code == 0
    assert Path(load_preset("source.json").levels[0].path).read_bytes() == sample_level("quarry.map").read_bytes()
    assert load_preset("source.json").levels[0].path == "sample-levels/quarry.map"


def hold_files(monkeypatch, tries):
    """As Windows does while another program has a file open. Returns the pauses that were made."""
    replace, pauses = os.replace, []

    def refuse(*paths):
        if len(pauses) < tries:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(*paths)

    monkeypatch.setattr(os, "replace", refuse)
    monkeypatch.setattr(time, "sleep", pauses.append)
    return pauses


def test_a_file_that_is_held_for_a_moment_is_saved(tmp_path, monkeypatch):
    save_preset(new_preset("Old"), tmp_path / "a.json")
    hold_files(monkeypatch, 3)
    save_preset(new_preset("New"), tmp_path / "a.json")
    assert [load_preset(path).name for path in tmp_path.iterdir()] == ["New"]


def test_a_file_that_stays_held_is_kept_and_the_message_says_what_to_do(tmp_path, monkeypatch):
    save_preset(new_preset("Old"), tmp_path / "a.json")
    pauses = hold_files(monkeypatch, 1000)
    with pytest.raises(InputError, match=r"a\.json could not be saved: Another program has it open"):
        save_preset(new_preset("New"), tmp_path / "a.json")
    assert [load_preset(path).name for path in tmp_path.iterdir()] == ["Old"] and 1 < sum(pauses) < 2


def test_a_new_folder_that_a_scanner_holds_for_a_moment_is_exported(export, monkeypatch):
    replace, refused = os.replace, []

    def refuse_a_folder_once(source, target):
        if Path(source).is_dir() and not refused:
            refused.append(source)
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", refuse_a_folder_once)
    assert export("default", "godot", "-o", "kit").code == 0 and refused
    assert json.loads(Path("kit/fall_damage.json").read_text())["safeHeight"] == 4


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="this system has no /dev/full")
@pytest.mark.parametrize(
    "arguments", ["presets", "check default --json", "export soulslike --format config", "--help", "--version"]
)
def test_output_to_a_full_disk_is_one_line_and_exit_2(arguments):
    with Path("/dev/full").open("w") as full:
        line = [sys.executable, "-m", "falldamage", *arguments.split()]
        ran = subprocess.run(line, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
        assert (ran.returncode, ran.stderr) == (2, "The output could not be written: No space left on device.\n")
        assert subprocess.run(line, stdout=full, stderr=full, check=False).returncode == 2


def test_the_version_is_the_packages(capsys):
    assert command(capsys, "--version") == (0, f"falldamage {version('falldamage')}\n", "")
