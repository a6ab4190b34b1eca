"""Whatever happens to a scene or to a file that it uses, the answer is a level or an InputError."""

import contextlib
import random
import re
from pathlib import Path

import numpy as np
import pytest
import yaml

from falldamage.errors import InputError
from falldamage.levels.readers.formats import read_level
from falldamage.levels.readers.unity.binary_file import parse_binary
from falldamage.levels.readers.unity.text_file import parse_records
from levels.blockouts import roles
from levels.readers.unity.projects import (
    Scene,
    binary_terrain,
    block,
    box,
    box_2d,
    link,
    mesh_collider,
    one,
    script,
    xyz,
)
from levels.readers.unity.test_colliders_2d import GRID, add_tiles, square, tilemap
from levels.readers.unity.test_colliders_3d import add_terrain, saved_mesh
from levels.readers.unity.test_meaning import CONTROLLER, KINEMATIC

TERRAIN = binary_terrain(np.eye(3) * 999, (1, 50, 1), holes=b"\xff\xff\0\xff")
ODD_WORDS = [
    "",
    "0",
    "-1",
    "101",
    "1e9",
    "1e300",
    "1e-300",
    "NaN",
    "Infinity",
    "9" * 30,
    "{",
    "}",
    "[]",
    "{}",
    "'",
    "\n",
    "*a",
    "é",
]


@pytest.fixture
def text(scene):
    scene.add("Floor", box((9, 1, 9)))
    scene.add("Pier", box(), at=(0, 4, 0))
    return str(scene)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.rstrip().encode(),
        lambda text: text.replace(", y:", ",\n    y:").encode(),
        lambda text: text.replace("m_Layer: 0", "m_Note: 'two\n\n    lines\n\n'\n  m_Odd: [{]\n  m_Layer: 0").encode(),
    ],
    ids=["windows", "utf-16", "no last newline", "wrapped", "odd fields"],
)
def test_a_file_as_people_save_it(project, text, save):
    level = project.open(save(text))
    assert (list(roles(level)), level.notes) == (["Floor", "Pier"], ())
    assert np.array_equal(level.triangles, project.open(text).triangles)


@pytest.mark.parametrize(
    ("saved", "name"),
    [
        ("0123", "0123"),
        ("null", "null"),
        ("'[A]: b'", "[A]: b"),
        (r'"\u5E8A \uD83D\uDE00"', "床 ??"),
        ("Sol é", "Sol é"),
    ],
)
def test_names_stay_text(project, text, saved, name):
    assert name in roles(project.open(text.replace("Pier", saved)))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: "", "holds no Unity objects"),
        (lambda text: text[:-9], 'cut off in "m_Center", at line 48'),
        (lambda text: text[: text.rindex("  m_Size")], 'a BoxCollider lacks "m_Size"'),
        (lambda text: text.replace("  m_Layer", "<<<<<<< HEAD\n  m_Layer"), "merge markers at line 8"),
        (lambda text: text.replace("{x: 9,", "{x: wide,"), 'BoxCollider of "Floor"'),
        (lambda text: text.replace("m_Size: {x: 9", "m_Size: " + "[" * 10**5), "damaged"),
        (lambda text: TERRAIN, "Force Text"),
        (lambda text: "version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        (lambda text: text.replace("BoxCollider", "MeshRenderer"), "no collision"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(project, text, damage, cause):
    with pytest.raises(InputError, match=rf"Level\.unity.*{cause}"):
        project.open(damage(text))


def test_a_scene_that_ends_between_two_records_says_so(project, text):
    assert 'Level.unity", which is cut off' in project.open(text[: text.rindex("--- ")]).unread[0]


@pytest.mark.parametrize(("content", "cause"), [(TERRAIN, "Force Text"), ("%YAML 1.1\n", "holds no Unity objects")])
def test_a_bad_prefab_is_unread(project, scene, text, content, cause):
    scene.instance(project.save("Crate.prefab", content))
    (sentence,) = project.open(scene).unread
    assert "Crate.prefab" in sentence and cause in sentence


def test_an_object_whose_place_is_not_a_number_is_left_out(project, text):
    level = project.open(text.replace("y: 4", "y: NaN"))
    assert list(roles(level)) == ["Floor"] and '"Pier"' in level.unread[0]


def test_objects_that_are_each_others_parents_are_left_out(project, scene, text):
    scene.add("Egg", box(), parent=scene.add("Hen", box(), parent=400))
    level = project.open(scene)
    assert list(roles(level)) == ["Floor", "Pier"] and [each[:5] for each in level.unread] == ['"Hen"', '"Egg"']


def test_a_huge_list_size_is_refused(project, scene):
    prefab = Scene()
    prefab.add("Rope", ("EdgeCollider2D", {"m_Points": [xyz(0, 0), xyz(1, 0)]}))
    scene.instance(project.save("Rope.prefab", prefab), [(102, "m_Points.Array.size", 10**9)])
    with pytest.raises(InputError, match="a list of 1000000000 items"):
        project.open(scene)


def random_value(chance, depth=0):
    kind = chance.randrange(4 if depth < 3 else 2)
    if kind == 0:
        return chance.choice(["", "0e10", "007", "-1.5", "a b", "true", "'a: b'"])
    if kind == 1:
        return link(chance.randrange(-(2**63), 2**63), "1e10" * 8)
    items = [random_value(chance, depth + 1) for _ in range(chance.randrange(4))]
    return items if kind == 2 else {f"m_Key {at}": item for at, item in enumerate(items)}


def test_fields_read_one_by_one_are_what_pyyaml_reads_from_the_whole():
    chance = random.Random(1)
    for _ in range(100):
        fields = {f"field{at}": random_value(chance) for at in range(5)}
        (record,) = parse_records(Path("a"), str(one("Thing", fields))).records.values()
        assert dict(record.fields) == yaml.load(block("Thing", fields), yaml.BaseLoader)["Thing"]


def test_binary_heights_come_back_as_they_were_written():
    chance = np.random.default_rng(1)
    for version in (14, 15, 17, 19, 20, 21, 22) * 3:
        heights, holes = chance.integers(32767, size=chance.integers(99)), chance.bytes(chance.integers(9))
        (record,) = parse_binary(Path("a"), binary_terrain(heights, (1, 2, 3), version, holes=holes)).records.values()
        found = record.fields["m_Heightmap"]
        assert np.frombuffer(found["m_Heights"], "<i2").tolist() == heights.tolist()
        assert (found["m_Holes"], found["m_Scale"]["z"]) == (holes, 3)


def test_damaged_binary_files():
    chance, read = random.Random(1), 0
    used = [*range(800), *range(4096, len(TERRAIN))]
    for _ in range(1500):
        data = bytearray(TERRAIN)
        data[chance.choice(used)] = chance.choice([0, 1, 127, 255, chance.randrange(256)])
        with contextlib.suppress(InputError):
            read += bool(parse_binary(Path("a"), bytes(data[: chance.choice([None] * 9 + [chance.choice(used) + 20])])))
    assert 100 < read < 1500


def busy_scene(project, is_2d):
    scene, prefab = Scene(), Scene()
    if is_2d:
        prefab.add("Hill", ("PolygonCollider2D", {"m_Points": {"m_Paths": [square(0, 2)]}}), box_2d(m_EdgeRadius=0.1))
        add_tiles(scene, tilemap([(0, 0, GRID), (1, 0, GRID)]))
        scene.add("Player", ("CircleCollider2D", {"m_Radius": 1}), ("Rigidbody2D", {"m_GravityScale": 2}))
    else:
        prefab.add("Raft", box(), KINEMATIC, script(waypoints=[xyz(1, 2, 3), link(101)]))
        scene.add("Rock", mesh_collider(scene.record("Mesh", saved_mesh()), m_Convex=1))
        scene.add("Ball", ("SphereCollider", {"m_Radius": 1, "m_Center": xyz(0, 0, 0)}), rotation=(0, 1, 0, 1))
        scene.add("Player", CONTROLLER)
        add_terrain(project, scene, TERRAIN)
    changes = [(101, "m_LocalPosition.x", 3), (102, "m_Points.m_Paths.Array.size", 1), (100, "m_Name", "Copy")]
    scene.attach(
        scene.stand_in(scene.instance(project.save("A.prefab", prefab), changes), 100), box_2d() if is_2d else box()
    )
    project.save("Level.unity", scene)


@pytest.mark.parametrize("is_2d", [False, True])
def test_damaged_text_files(project, is_2d):
    busy_scene(project, is_2d)
    chance, opened = random.Random(1), 0
    for _ in range(150):
        path = project.assets / chance.choice(["Level.unity", "Level.unity", "A.prefab"])
        whole = path.read_bytes()
        words = re.split(r"(?<=: | &|- )([^\s,}]+)", whole.decode())
        words[chance.randrange(1, len(words), 2)] = chance.choice(ODD_WORDS)
        path.write_bytes("".join(words).encode()[: chance.choice([None] * 5 + [chance.randrange(len(whole))])])
        with contextlib.suppress(InputError):
            opened += bool(read_level(project.assets / "Level.unity").parts)
        path.write_bytes(whole)
    assert 30 < opened < 150
