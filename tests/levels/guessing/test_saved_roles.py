"""A role or a surface that a released version saved applies to the same geometry today."""

import os
import pickle
import subprocess
import sys
import zipfile

import pytest

from falldamage.levels.readers.formats import READERS, read_level
from levels.guessing import released_parts
from levels.maps import box, object_layer, save, tiled
from support import ROOT, shared, tool

VERSION_1, VERSION_2 = "838da70", "e8b21dc"


def read_by_release(commit, paths, folder):
    folder.mkdir()
    archive = folder / "release.zip"
    if subprocess.run([tool("git"), "-C", ROOT, "archive", "-o", archive, commit], check=False).returncode:
        pytest.skip("this copy of the project lacks its history")
    zipfile.ZipFile(archive).extractall(folder)
    arguments = [sys.executable, released_parts.__file__, folder / "parts", *paths]
    subprocess.run(arguments, check=True, env=os.environ | {"PYTHONPATH": str(folder / "core")}, capture_output=True)
    return pickle.loads((folder / "parts").read_bytes())


def changed_keys(before, now):
    """A triangle that only one of the two reads is a matter of the reader, and not of keys."""
    if not any(isinstance(each, set) for each in before.values()):
        return {key for key in before if before[key] != pytest.approx(now.get(key))}
    both = set().union(*before.values()) & set().union(*now.values())
    return {key for key in before if key not in now or before[key] & both != now[key] & both}


def test_each_key_of_a_release_still_means_the_same_geometry(tmp_path):
    """Where the two releases disagree, as on a door that is made of water, the later one holds."""
    folders = [ROOT / "tests", *map(shared, ("levels", "scenes", "shipped", "cases"))]
    paths = [path for folder in folders for path in sorted(folder.rglob("*")) if path.suffix.lower() in READERS]
    paths = [path for path in paths if "damaged" not in path.parent.name]  # a release read these in part
    first, second = (read_by_release(commit, paths, tmp_path / commit) for commit in (VERSION_1, VERSION_2))
    assert len(first) > 100 and len(second) > 200
    for path, before in second.items():
        now = released_parts.geometry_by_key(read_level(path))
        assert not changed_keys(before, now), path
        assert changed_keys(first.get(path, {}), now) <= changed_keys(first.get(path, {}), before), path


def test_a_better_guess_splits_a_row_and_keeps_its_key(tmp_path):
    things = [box(0, 0, 1, 1, type="Device", name=name) for name in ("Lamp", "Bear Trap")]
    lamp, trap = read_level(save(tmp_path / "a.tmj", tiled(object_layer(*things, name="Objects")))).parts
    assert (lamp.key, lamp.role, trap.role) == ("Objects: Device", "ignore", "kill")
    assert trap.saved_in({"Objects: Device": "solid"}) == "solid"
