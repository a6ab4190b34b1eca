import os
import shutil

import pytest

from falldamage.levels.progress import Cancelled
from falldamage.levels.readers.formats import read_level
from falldamage.levels.readers.unity import asset_index
from levels.blockouts import roles
from levels.readers.unity.projects import Scene, box, guid_of


@pytest.fixture
def crate():
    prefab = Scene()
    prefab.add("Crate", box())
    return prefab


@pytest.fixture
def scene():
    level = Scene()
    level.add("Floor", box())
    level.instance(guid_of("Props/Crate.prefab"))
    return level


@pytest.fixture
def metas_read(monkeypatch):
    read, names = asset_index._read_guid, []
    monkeypatch.setattr(asset_index, "_read_guid", lambda path: names.append(path) or read(path))
    return names


def make_old(folder):
    for path in [folder, *folder.rglob("*")]:
        os.utime(path, (10**9, 10**9))


@pytest.mark.parametrize("is_old", [False, True])
def test_only_new_and_moved_assets_are_read_again(project, scene, crate, metas_read, is_old):
    for number in range(20):
        project.save(f"Art/{number % 4}/{number}.png", None)
    project.save("Scenes/Level.unity", scene)
    if is_old:
        make_old(project.folder)
    path = project.assets / "Scenes/Level.unity"
    assert (list(roles(read_level(path))), len(metas_read)) == (["Floor"], 21)
    assert (list(roles(read_level(path))), len(metas_read)) == (["Floor"], 21)
    project.save("Props/Crate.prefab", crate)
    assert (list(roles(read_level(path))), len(metas_read)) == (["Floor", "Crate"], 22)
    (project.assets / "Props").rename(project.assets / "Art/2/Things")
    assert (read_level(path).files[-1], len(metas_read)) == (project.assets / "Art/2/Things/Crate.prefab", 23)


def test_a_half_written_meta_file_is_read_again(project, scene, crate):
    project.save("Props/Crate.prefab", crate)
    meta = project.assets / "Props/Crate.prefab.meta"
    whole = meta.read_bytes()
    meta.write_bytes(whole[:30])
    make_old(project.folder)
    assert "Crate" not in roles(project.open(scene))
    meta.write_bytes(whole)
    assert "Crate" in roles(project.open(scene))


def test_indexing_reports_progress_and_can_be_cancelled(project, scene, crate, metas_read):
    def cancel_midway(share):
        if metas_read:
            raise Cancelled

    for number in range(250):
        project.save(f"Art/{number}.png", None)
    project.save("Props/Crate.prefab", crate)
    with pytest.raises(Cancelled):
        project.open(scene, cancel_midway)
    assert len(metas_read) < 250
    shares = []
    assert "Crate" in roles(project.open(scene, shares.append))
    assert shares == sorted(shares) and shares[0] >= 0 and shares[-1] <= 1


@pytest.mark.parametrize(
    ("folder", "is_found"),
    [("Packages/kit", True), ("Library/PackageCache/kit@1", True), ("Assets/Samples~", False), ("Backup", False)],
)
def test_assets_are_where_unity_looks(project, scene, crate, folder, is_found):
    project.save("Props/Crate.prefab", crate)
    (project.folder / folder).parent.mkdir(parents=True, exist_ok=True)
    (project.assets / "Props").rename(project.folder / folder)
    assert ("Crate" in roles(project.open(scene))) == is_found


def test_a_package_outside_any_project(project, scene, crate, tmp_path, monkeypatch):
    project.save("Props/Crate.prefab", crate)
    project.save("Scenes/Level.unity", scene)
    project.save("Scenes", None)
    shutil.move(project.assets, tmp_path / "Kit")
    monkeypatch.chdir(tmp_path / "Kit/Scenes")
    assert "Crate" in roles(read_level("Level.unity"))


def test_a_lone_scene_says_where_to_open_it(scene, tmp_path):
    (tmp_path / "Level.unity").write_text(str(scene), encoding="utf-8")
    assert "inside its Unity project" in read_level(tmp_path / "Level.unity").unread[0]


def test_folders_that_link_in_a_circle(project, scene, crate, metas_read):
    project.save("Props/Crate.prefab", crate)
    try:
        (project.assets / "Props/Loop").symlink_to(project.assets, target_is_directory=True)
    except OSError:
        pytest.skip("this system does not let us make links")
    assert ("Crate" in roles(project.open(scene)), len(metas_read)) == (True, 2)
