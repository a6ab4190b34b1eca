"""A folder of levels becomes patterns that take in its levels, and nothing else."""

import pytest

from falldamage import InputError
from falldamage.editing.level_folders import with_levels
from falldamage.files.level_files import MOST_MATCHES, level_files


@pytest.fixture
def game(tmp_path):
    def make(*names):
        for name in names:
            (path := tmp_path / "game" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text('{"tiledversion": "1.10"}' if "tiled" in name else "")
        return tmp_path / "game"

    return make


def paths_of(entries, folder):
    return [entry.path.removeprefix(f"{folder.as_posix()}/") for entry in entries]


@pytest.mark.parametrize(
    ("files", "patterns"),
    [
        ("project.godot main.tscn levels/a.tscn art/rock.glb .godot/imported/rock.scn", ["**/*.tscn"]),
        ("main.tscn levels/a/b.tscn addons/x/demo.tscn old/.gdignore old/c.tscn", ["*.tscn", "levels/**/*.tscn"]),
        ("Assets/a.unity Assets/b.prefab Assets/c.fbx Library/d.unity Packages/e.unity", ["Assets/**/*.unity"]),
        ("Library/a.tmx Temp/b.tmx", ["**/*.tmx"]),
        ("maps/e1.map maps/autosave/e1.1.map web/app.js.map", ["maps/*.map"]),
        ("a.glb b.obj c.prefab", ["**/*.glb", "**/*.obj"]),
        ("hero.json maps/tiled.json maps/b.tmj", ["**/*.tmj", "maps/*.json"]),
    ],
)
def test_the_patterns_are_for_the_kinds_of_level_that_it_holds(game, files, patterns):
    folder = game(*files.split())
    assert paths_of(with_levels((), [folder]).entries, folder) == patterns


def test_nothing_is_added_twice(game):
    folder = game("a.tmx", "deep/b.tmx")
    saved, message = with_levels((), [folder, folder / "a.tmx"])
    assert message == "Added 2 files: game/**/*.tmx."
    for again in (folder, folder / "deep", folder / "deep" / ".." / "a.tmx"):
        assert with_levels(saved, [again]) == (saved, "Those levels are in the preset already.")


def test_of_several_files_the_levels_are_added_and_the_others_are_named(game):
    folder = game("a.tmx", "b.glb", "notes.txt")
    saved, message = with_levels((), [folder / name for name in ("a.tmx", "b.glb", "notes.txt", "gone.tmx")])
    assert paths_of(saved, folder) == ["a.tmx", "b.glb"]
    assert message == "Added 2 files: a.tmx and b.glb. No level was found in notes.txt and gone.tmx."


def test_a_folder_with_no_level_is_refused_and_says_what_was_left_out(game):
    with pytest.raises(InputError, match=r"No level was found in game\..*Left out: addons\."):
        with_levels((), [game("readme.md", "addons/demo.tscn")])


def test_a_folder_over_the_limit_is_refused_even_if_each_pattern_would_be_within_it(game):
    with pytest.raises(InputError, match="more than the limit of 1,000 level files in game"):
        with_levels((), [game(*(f"{nth % 2}/{nth}.map" for nth in range(MOST_MATCHES + 1)))])


def test_a_link_that_leads_in_a_circle_adds_each_level_once(game):
    folder = game("a.tmx")
    try:
        (folder / "again").symlink_to(folder, target_is_directory=True)
    except OSError:
        pytest.skip("This account may make no links.")
    assert level_files(with_levels((), [folder]).entries).paths == ((folder / "a.tmx").as_posix(),)
