"""Bad input gets a note or a quick refusal, and the two parsers read back whatever is written."""

import contextlib
import json
import random
import re
import struct
from pathlib import Path

import numpy as np
import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

from falldamage.errors import InputError
from falldamage.levels.limits import Budget
from falldamage.levels.progress import Cancelled
from falldamage.levels.readers.formats import read_level
from falldamage.levels.readers.godot.binary_format import parse_binary
from falldamage.levels.readers.godot.text_format import parse_settings
from levels.readers.godot import rays
from levels.readers.godot.scenes import Scene, at, call, roles_of
from levels.readers.godot.showcases import SHOWCASES

FLOATS = st.floats(allow_nan=False, width=32)
TEXTS = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=8)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63 - 1) | FLOATS | TEXTS | st.tuples(FLOATS, FLOATS, FLOATS),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=8,
)


def as_text(value, gap):
    if isinstance(value, str):
        return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
    if isinstance(value, float):
        return repr(value).replace("-inf", "inf_neg")
    if isinstance(value, tuple):
        return f"Vector3({gap}{', '.join(as_text(each, gap) for each in value)}{gap})"
    if isinstance(value, list):
        return f"[{gap}{f',{gap}'.join(as_text(each, gap) for each in value)}{gap}]"
    if isinstance(value, dict):
        return (
            "{" + f",{gap}".join(f"{as_text(key, gap)}:{gap}{as_text(each, gap)}" for key, each in value.items()) + "}"
        )
    return json.dumps(value)


def words(*numbers):
    return struct.pack(f"<{len(numbers)}I", *numbers)


def string(text):
    return words(len(text.encode()) + 1) + text.encode() + b"\0"


def as_binary(value):
    if value is None or isinstance(value, bool):
        return words(1) if value is None else words(2, value)
    if isinstance(value, int | float):
        return struct.pack("<Iq", 40, value) if isinstance(value, int) else struct.pack("<Id", 41, value)
    if isinstance(value, str | tuple):
        return words(5) + string(value) if isinstance(value, str) else struct.pack("<I3f", 12, *value)
    if isinstance(value, np.ndarray):
        return words(32, len(value)) + value.astype("<i4").tobytes()
    items = [each for pair in value.items() for each in pair] if isinstance(value, dict) else value
    return words(26 if isinstance(value, dict) else 30, len(value)) + b"".join(map(as_binary, items))


def binary_file(value, block_size=None, key="_bundled"):
    start = b"" if block_size else b"RSRC"
    start += words(0, 0, 4, 3, 6) + string("PackedScene") + words(0, 0, 1, *[0] * 13) + words(1) + string(key)
    start += words(0, 1) + string("local://main")
    data = start + struct.pack("<Q", len(start) + 8) + string("PackedScene") + words(1, 0) + as_binary(value)
    if not block_size:
        return data
    blocks = [zstandard.compress(data[start : start + block_size]) for start in range(0, len(data) + 1, block_size)]
    return b"RSCC" + words(2, block_size, len(data), *map(len, blocks)) + b"".join(blocks)


BUNDLE = {
    "names": ["Level", "CSGBox3D", "use_collision", "size", "Hole", "operation"],
    "variants": [True, (4.0, 0.5, 4.0), 2],
    "node_count": 2,
    "nodes": np.array([-1, -1, 1, 0, -1, 2, 2, 0, 3, 1, 0, 2**30, 0, 1, 4, -1, 1, 5, 2, 0]),
    "node_paths": ["."],
}


@settings(max_examples=60)
@given(VALUES, st.sampled_from(["", " ", "\n"]))
def test_any_value_is_read_back_from_text(value, gap):
    text = f"; a comment\n[one]\n0:0/a = {as_text(value, gap)}\nnext=1\n"
    assert parse_settings(text) == {"one/0:0/a": value, "one/next": 1}


@settings(max_examples=60)
@given(VALUES, st.sampled_from([None, 16, 4096]))
def test_any_value_is_read_back_from_binary(value, block_size):
    assert parse_binary(binary_file(value, block_size, "a"), Path("a.res"), Budget()).values == {"a": value}


def test_the_rarer_ways_to_write_a_value_are_read():
    text = """a = Array[Dictionary]([{&"k": ^"Up/Down", Vector2i(1, 2): Object(InputEventKey,"keycode":0,"script":null)
    }, ])
    "odd key" = Dictionary[String, int]({"\\u00e9\\n": -1e-05})
    c = PoolStringArray( "a)", "[b" )"""
    assert parse_settings(text) == {
        "a": [{"k": "Up/Down", (1, 2): [None, "keycode", 0, "script", None]}],
        "odd key": {"é\n": -1e-05},
        "c": ["a)", "[b"],
    }


def floor_and(**instance):
    scene = Scene()
    scene.box("Floor")
    if instance:
        scene.add("Part", **instance)
    return scene


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_line_ends_and_encodings_do_not_matter(tmp_path, encoding):
    text = floor_and().text.replace("Floor", "Fußboden").replace("\n", "\r\n")
    (tmp_path / "A.TSCN").write_bytes(text.encode(encoding))
    assert roles_of(read_level(tmp_path / "A.TSCN")) == {"Fußboden": "solid"}


GOOD = floor_and().text
LFS = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n"
BAD_FILES = {
    "is empty": "",
    "not a Godot scene": "<html>",
    "Git LFS pointer": LFS,
    "half saved": GOOD[: GOOD.index("Transform3D") + 20],
    "no root node": GOOD[: GOOD.index("[node")],
    "merge markers at line 6": GOOD.replace("[node", "<<<<<<< HEAD\n[node", 1),
    "Godot 2": GOOD.replace("format=3", "format=1"),
    'resource "id_9", which the file does not list': GOOD.replace('SubResource("id_1")', 'SubResource("id_9")'),
    "nested more than 60 deep": GOOD + "a = " + "[" * 5000,
    '"Floor" is damaged': GOOD.replace("Vector3(2, 2, 2)", '"big"'),
    "not a number": GOOD.replace("Vector3(2, 2, 2)", "Vector3(nan, 2, 2)"),
    "has no collision": Scene().text,
    "damaged or cut off": binary_file(BUNDLE)[:-9],
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_scene_is_refused_with_its_name_and_the_cause(tmp_path, cause):
    content = BAD_FILES[cause]
    (tmp_path / "bad.tscn").write_bytes(content.encode() if isinstance(content, str) else content)
    with pytest.raises(InputError, match=rf"bad\.tscn: .*{re.escape(cause)}"):
        read_level(tmp_path / "bad.tscn")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("part.glb", None, "no such file"),
        ("part.glb", LFS, "Git LFS pointer"),
        ("part.glb", "glTF", "cut off"),
        ("part.tscn", BAD_FILES["half saved"], "half saved"),
        ("part.scn", "RSCC", "cut off"),
    ],
)
def test_a_bad_part_is_unread_and_is_watched_while_the_rest_opens(tmp_path, name, content, cause):
    if content:
        (tmp_path / name).write_text(content)
    scene = floor_and(instance=name, transform=at(10, 0, 0))
    scene.box("Added", (0, 5, 0), parent="Part/Inner")
    level = scene.read(tmp_path)
    assert re.search(f"{name}.*{cause}", level.unread[0])
    assert tmp_path / name in level.files
    assert rays.box(level) == [-1, -1, -1, 11, 6, 1]


@pytest.mark.parametrize("link", ["https://example.invalid/a.tscn", "res:////host/share/a.tscn", "uid://unknown"])
def test_a_link_that_is_no_file_here_is_never_opened(tmp_path, link):
    level = floor_and(instance=link).read(tmp_path)
    assert 'A link in "level.tscn" is left out' in level.unread[0]
    assert level.files == (tmp_path / "level.tscn",)


def test_a_scene_that_includes_itself_opens_once(tmp_path):
    floor_and(instance="sub/../level.tscn").save(tmp_path / "other.tscn")
    level = floor_and(instance="other.tscn").read(tmp_path)
    assert len(level.triangles) == 24
    assert '"level.tscn" includes itself' in level.unread[0]


def painting(scene, other, count):
    source = scene.resource("TileSetScenesCollectionSource", scenes__1__scene=scene.link(other))
    cells = call("PackedInt32Array", [(x, 0, 1 << 16) for x in range(count)])
    scene.add("Tiles", "TileMap", tile_set=scene.resource("TileSet", sources__0=source), layer_0__tile_data=cells)
    return scene


def test_a_scene_that_is_painted_into_itself_is_refused(tmp_path):
    with pytest.raises(InputError, match='includes itself, as a tile of "Tiles"'):
        painting(Scene("Node2D"), "level.tscn", 3).read(tmp_path)


@pytest.mark.parametrize("as_tiles", [False, True])
def test_the_limit_on_nodes_counts_copies_before_any_is_made(tmp_path, as_tiles):
    floor_and().save(tmp_path / "0.tscn")
    for depth in range(1, 9):
        scene = painting(Scene(), f"{depth - 1}.tscn", 10) if as_tiles else Scene()
        for copy in range(0 if as_tiles else 10):
            scene.add(f"Copy{copy}", instance=f"{depth - 1}.tscn")
        scene.save(tmp_path / f"{depth}.tscn")
    steps = []
    with pytest.raises(InputError, match=r"8\.tscn: .*2 million nodes"):
        read_level(tmp_path / "8.tscn", steps.append)
    assert len(steps) < 1000


@pytest.mark.parametrize(
    "values",
    [
        {"kind": "CSGSphere3D", "rings": 10**9},
        {"kind": "CSGCylinder3D", "sides": 10**12},
        {"kind": "CSGTorus3D", "sides": 10**6},
    ],
)
def test_a_shape_past_the_limit_on_triangles_is_refused(tmp_path, values):
    with pytest.raises(InputError, match="2 million triangles"):
        floor_and(use_collision=True, **values).read(tmp_path)


def test_the_limit_on_triangles_counts_copies_before_any_is_placed(tmp_path):
    ball = Scene()
    ball.body("Ball", ball.resource("SphereShape3D"))
    ball.save(tmp_path / "0.tscn")
    for depth in range(1, 6):
        scene = Scene()
        for copy in range(8):
            scene.add(f"Copy{copy}", instance=f"{depth - 1}.tscn")
        scene.save(tmp_path / f"{depth}.tscn")
    steps = []
    with pytest.raises(InputError, match="2 million triangles"):
        read_level(tmp_path / "5.tscn", steps.append)
    assert len(steps) < 200


def test_a_long_chain_of_scenes_is_unread_at_its_end(tmp_path):
    for depth in range(70):
        floor_and(instance=f"{depth + 1}.tscn").save(tmp_path / f"{depth}.tscn")
    assert "scenes deep" in read_level(tmp_path / "0.tscn").unread[0]


def test_reading_reports_its_progress_and_can_be_cancelled(tmp_path):
    path = SHOWCASES[4]["csg_operations"](4).save(tmp_path / "level.tscn")
    shares = []
    read_level(path, shares.append)
    assert shares == sorted(shares)
    assert 0 <= shares[0] < shares[-1] <= 1

    def cancel(share):
        if share > 0.3:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_level(path, cancel)


ODD_VALUES = [
    "-1",
    "0",
    "1e30",
    "nan",
    "inf",
    "99999999999",
    '"a"',
    "[]",
    "{}",
    "null",
    "true",
    "Vector2(0, 0)",
    "[[1]]",
]


def mutated_text(text, chance):
    """With one number, one value or one line replaced, or cut off."""
    pattern = chance.choice([r"-?\d+\.?\d*", r"(?<== ).*", r"(?<== ).*", r".+\n", r"(?s).{1,300}\Z"])
    start, end = chance.choice([found.span() for found in re.finditer(pattern, text)])
    return text[:start] + ("" if "\\n" in pattern or "Z" in pattern else chance.choice(ODD_VALUES)) + text[end:]


def opens_or_is_refused(path):
    with contextlib.suppress(InputError):
        level = read_level(path)
        assert np.isfinite(level.triangles if level.is_3d else np.concatenate(level.pieces)).all()


@pytest.mark.parametrize("version", SHOWCASES)
def test_a_mutated_text_scene_opens_or_is_refused(tmp_path, version):
    chance = random.Random(version)
    for build in SHOWCASES[version].values():
        text = build(version).text
        for _ in range(10):
            (tmp_path / "fuzz.tscn").write_text(mutated_text(text, chance))
            opens_or_is_refused(tmp_path / "fuzz.tscn")


@pytest.mark.parametrize("block_size", [None, 128])
def test_a_mutated_binary_scene_opens_or_is_refused(tmp_path, block_size):
    path, good, chance = tmp_path / "fuzz.scn", binary_file(BUNDLE, block_size), random.Random(1)
    path.write_bytes(good)
    assert rays.floors(read_level(path), [(1, 5, 1), (0.1, 5, 0.2)]) == pytest.approx([0.25, np.nan], nan_ok=True)
    for _ in range(300):
        data = bytearray(good)
        data[chance.randrange(4, len(data))] = chance.choice([0, 1, 127, 255, chance.randrange(256)])
        path.write_bytes(data[: chance.choice([None, None, chance.randrange(len(data))])])
        opens_or_is_refused(path)
