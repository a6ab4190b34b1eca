"""The real Godot 3 and 4 load scenes of ours, cast rays at them, and save them in binary."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from engines.running import run
from falldamage.levels.readers.formats import read_level
from levels.readers.godot import rays
from levels.readers.godot.scenes import Scene, at, call
from levels.readers.godot.showcases import SHOWCASES
from support import ROOT, godot4, tool

CASES = [(version, name) for version, scenes in SHOWCASES.items() for name in scenes]
RAYS = 300


def origins_over(level):
    low, high = np.reshape(rays.box(level), (2, -1))
    origins = np.random.default_rng(1).uniform(low - 0.1 * (high - low), high + 0.1 * (high - low), (RAYS, len(low)))
    if level.path.stem.startswith("endless"):  # only where it has not been cut off
        origins = origins * 0.3
    origins[:, 1] = high[1] + 5 if level.is_3d else low[1] - 200
    return origins


def probe(folder, version, origins):
    """The heights that the engine's rays hit, by scene."""
    (folder / "rays.json").write_text(json.dumps({name: each.tolist() for name, each in origins.items()}))
    shutil.copy(Path(__file__).with_name(f"probe_{version}.gd"), folder / "probe.gd")
    engine = [godot4(), "--headless"] if version == 4 else [tool("godot3-server")]
    run([*engine, "--path", ".", "--fixed-fps", 60, "-s", "probe.gd"], folder)
    return {name: np.array(hits, dtype=float) for name, hits in json.loads((folder / "hits.json").read_text()).items()}


@pytest.fixture(scope="module")
def probed(tmp_path_factory):
    """Runs each engine once for all its scenes."""
    done = {}

    def result(version, name):
        if version not in done:
            folder = tmp_path_factory.mktemp(f"godot{version}")
            (folder / "project.godot").write_text(f"config_version={version + 1}\n")
            paths = {key: build(version).save(folder / f"{key}.tscn") for key, build in SHOWCASES[version].items()}
            levels = {key: read_level(path) for key, path in paths.items()}
            origins = {key: origins_over(level) for key, level in levels.items()}
            done[version] = levels, origins, probe(folder, version, origins)
        return [each[name] for each in done[version]]

    return result


@pytest.mark.parametrize(("version", "name"), CASES)
def test_collision_is_where_the_engine_has_it(probed, version, name):
    level, origins, hits = probed(version, name)
    assert np.isfinite(hits).sum() > RAYS / 10
    # A round shape is read as flat faces, so a ray that only grazes it may differ.
    least = 0.95 if name in ("spheres", "capsules", "cylinders", "shapes_2d") else 0.99
    metres = 0.05
    if version == 3 and name in ("height_map", "transform_chain", "collision_polygon"):
        least, metres = 0.93, 0.2  # Godot 3's physics gives these a margin that cannot be turned off
    assert rays.agreeing(level, origins, hits, metres).mean() >= least


@pytest.mark.parametrize("version", SHOWCASES)
@pytest.mark.parametrize("form", ["plain", "compressed"])
def test_a_scene_saved_in_binary_reads_like_its_text(probed, version, form):
    for name in SHOWCASES[version]:
        level, _, _ = probed(version, name)
        binary = read_level(level.path.with_name(f"{name}_{form}.scn"))
        assert [part.key for part in binary.parts] == [part.key for part in level.parts], name
        assert rays.box(binary) == pytest.approx(rays.box(level), abs=1e-3), name


def in_the_engine(folder, name, origins):
    """The heights under `origins` in a scene of the folder. Godot, the text and its binary copy must agree on them."""
    (folder / "project.godot").write_text("config_version=5\n")
    hits = probe(folder, 4, {name: np.array(origins, dtype=float)})[name]
    for file in (f"{name}.tscn", f"{name}_plain.scn"):
        assert rays.agreeing(read_level(folder / file), origins, hits).all(), (file, hits)
    return hits.round(1).tolist()


@pytest.mark.parametrize(
    ("name", "spots", "heights"),
    [
        ("godot/rename_level", [0], [25]),
        ("godot/process_disabled", [-10, 0, 10], [10, 10, 0]),
        ("godot/csg_plane", [0], [0]),
        ("csg-plane-crash", [0], [0.5]),
        ("flipped-room", [0], [0]),
    ],
)
def test_reported_scenes(tmp_path, name, spots, heights):
    for file in (ROOT / "tests/cases/readers" / name).parent.glob("*.tscn"):
        shutil.copy(file, tmp_path)
    assert in_the_engine(tmp_path, Path(name).name, [(x + 0.1, 50, 0.2) for x in spots]) == heights


def test_a_one_way_shape_holds_a_body_only_while_it_faces_up(tmp_path):
    scene = Scene("Node2D")
    scene.rectangle("Ground", (0, 416), (4000, 32))
    square = scene.resource("RectangleShape2D", size="Vector2(40, 40)")
    poses = [({}, {"rotation": np.radians(degrees)}) for degrees in (0, 30, -40, 120, 180)]
    poses += [({"scale": "Vector2(1, -1)"}, {}), ({"scale": "Vector2(-1, 1)"}, {})]
    poses += [({"rotation": np.pi}, {"rotation": np.pi})]
    for index, (body, shape) in enumerate(poses):
        place = call("Vector2", 100 * index, 20)
        scene.body(
            f"Shelf{index}", square, "StaticBody2D", ".", shape | {"one_way_collision": True}, position=place, **body
        )
    scene.save(tmp_path / "one_way.tscn")
    heights = in_the_engine(tmp_path, "one_way", [(100 * index, -50) for index in range(len(poses))])
    assert [height < 10 for height in heights] == [True, True, True, False, False, False, True, True]


def with_ids(scene, **ids):
    """The scene's text, in which each named node has these further attributes."""
    text = scene.text
    for name, attributes in ids.items():
        text = text.replace(f'[node name="{name}"', f'[node name="{name}" {attributes}')
    return text


def test_a_node_that_was_renamed_or_moved_in_its_own_scene_is_found_by_its_id(tmp_path):
    tower = Scene(name="Tower")
    tower.box("Balcony", (0, 1, 0), parent=tower.add("Upper", "Node3D"))  # it was Deck, at the top
    tower.box("Landing", (4, 1, 0), parent=tower.add("Wing", "Node3D"))  # Wing was Side
    tower.add("Hook", "Node3D", transform=at(8, 5, 0))  # it was Peg
    ids = {"Tower": 1, "Upper": 2, "Balcony": 3, "Wing": 4, "Landing": 5, "Hook": 6}
    (tmp_path / "tower.tscn").write_text(with_ids(tower, **{name: f"unique_id={id}" for name, id in ids.items()}))
    level = Scene()
    level.add("First", instance="tower.tscn", transform=at(0, 0, -9))
    level.add("Second", instance="tower.tscn")
    level.add("Deck", None, "Second", transform=at(0, 24, 0))
    level.add("Landing", None, "Second/Side", transform=at(4, 11, 0))
    level.add("Lamp", "CSGBox3D", "Second/Peg", use_collision=True, size="Vector3(2, 4, 2)")
    attributes = {"First": "unique_id=10", "Second": "unique_id=11", "Deck": "unique_id=3"}
    attributes["Landing"] = "parent_id_path=PackedInt32Array(11, 4) unique_id=5"
    attributes["Lamp"] = "parent_id_path=PackedInt32Array(11, 6) unique_id=12"
    (tmp_path / "level.tscn").write_text(with_ids(level, **attributes))
    spots = [(0.1, 50, 0.2), (4.1, 50, 0.2), (8.1, 50, 0.2), (0.1, 50, -9.2), (4.1, 50, -9.2)]
    assert in_the_engine(tmp_path, "level", spots) == [25, 12, 7, 2, 2]
