"""The glTF and OBJ readers."""

import json
import sys

import DracoPy
import numpy as np
import pytest

from falldamage.errors import InputError
from falldamage.levels import limits
from falldamage.levels.progress import Cancelled
from falldamage.levels.readers.formats import is_level, read_level
from levels.blockouts import FLOOR, Document, box, obj_text, opened, roles, sheet

CUBE = {"mesh": 0}


def bounds(level):
    return pytest.approx(np.array([level.triangles.min(axis=(0, 1)), level.triangles.max(axis=(0, 1))]), abs=0.001)


def volume(level):
    return np.linalg.det(level.triangles).sum() / 6


def test_nodes_are_scaled_then_turned_then_moved_within_their_parents(tmp_path):
    quarter_turn_about_y = [0, 0.5**0.5, 0, 0.5**0.5]
    parent = {"matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 7, 0, 1], "children": [1]}
    child = {"mesh": 0, "scale": [2, 1, 3], "rotation": quarter_turn_about_y, "translation": [10, 0, 0]}
    assert np.array([[10, 7, -2], [13, 8, 0]]) == bounds(opened(tmp_path, "a.glb", Document(parent, child).glb()))


def test_only_the_default_scene_is_read(tmp_path):
    document = Document({"mesh": 0, "name": "Draft"}, {"mesh": 0, "name": "Final"})
    document.json |= {"scene": 1, "scenes": [{"nodes": [0]}, {"nodes": [1]}]}
    assert list(roles(opened(tmp_path, "a.gltf", document.gltf()))) == ["Final"]


def test_a_mirrored_body_is_still_solid_inside(tmp_path):
    level = opened(tmp_path, "a.glb", Document({"mesh": 0, "scale": [-2, 1, 1]}).glb())
    assert volume(level) == pytest.approx(2) and set(level.shell) == {1}


def test_instances_are_all_placed(tmp_path):
    document = Document({"mesh": 0, "translation": [0, 1, 0]})
    places = document.add(np.array([[0, 0, 0], [5, 0, 0], [9, 2, 0]], dtype="<f4"))
    document.json["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places}}}
    level = opened(tmp_path, "a.glb", document.glb())
    assert volume(level) == pytest.approx(3) and np.array([[0, 1, 0], [10, 4, 1]]) == bounds(level)


def test_interleaved_quantised_and_sparse_positions(tmp_path):
    document = Document(CUBE)
    points = np.full((24, 4), 99, dtype="<i2")
    points[:, :3] = np.reshape(box(0, 1, 0, 1, 0, 1), (-1, 3)) * 32767
    rows, values = document.view(np.array([2], "<u2").tobytes()), document.view(np.full(3, -32767, "<i2").tobytes())
    sparse = {"count": 1, "indices": {"bufferView": rows, "componentType": 5123}, "values": {"bufferView": values}}
    document.primitive["attributes"]["POSITION"] = document.add(points, type="VEC3", normalized=True, sparse=sparse)
    document.json["bufferViews"][-1]["byteStride"] = 8
    assert np.array([[-1] * 3, [1] * 3]) == bounds(opened(tmp_path, "a.glb", document.glb()))


@pytest.mark.parametrize(("mode", "order"), [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])])
def test_strips_and_fans_keep_their_winding_and_lines_are_skipped(tmp_path, mode, order):
    document = Document(CUBE)
    quads = np.array(box(1, 2, 1, 2, 1, 2), dtype="<f4")[:, order]
    pieces = [{"mode": mode, "attributes": {"POSITION": document.add(quad)}} for quad in quads]
    document.json["meshes"][0]["primitives"] = [*pieces, {**document.primitive, "mode": 1}]
    level = opened(tmp_path, "a.glb", document.glb())
    assert len(level.triangles) == 12 and volume(level) == pytest.approx(1)


def draco_document(damage=lambda data: data):
    document = Document(CUBE)
    corners = (np.arange(6)[:, None] * 4 + [0, 1, 2, 0, 2, 3]).reshape(-1, 3)
    packed = DracoPy.encode(np.reshape(box(0, 2, 0, 3, 0, 4), (-1, 3)).astype(float), corners)
    extension = {"bufferView": document.view(damage(packed)), "attributes": {"POSITION": 0}}
    document.primitive["extensions"] = {"KHR_draco_mesh_compression": extension}
    for accessor in document.json["accessors"]:
        del accessor["bufferView"]
    return document


def test_draco_is_decoded_or_refused_but_never_read_as_flat(tmp_path):
    assert np.array([[0, 0, 0], [2, 3, 4]]) == bounds(opened(tmp_path, "a.glb", draco_document().glb()))
    with pytest.raises(InputError, match="Draco"):
        opened(tmp_path, "a.glb", draco_document(lambda data: data[:20]).glb())


def test_a_missing_library_is_named_with_the_file(tmp_path, monkeypatch):
    data = draco_document().glb()
    monkeypatch.setitem(sys.modules, "DracoPy", None)
    with pytest.raises(InputError, match=r"a\.glb.*DracoPy"):
        opened(tmp_path, "a.glb", data)


def test_an_outside_buffer_is_read_and_watched_and_images_are_not(tmp_path):
    folder = tmp_path / "Niveau été 1"
    folder.mkdir()
    document = Document(CUBE)
    document.json["images"] = [{"uri": "missing.png"}]
    with pytest.raises(InputError, match=r"a\.gltf.*my données\.bin: There is no such file"):
        opened(folder, "a.gltf", document.gltf("my%20donn%C3%A9es.bin"))
    (folder / "my données.bin").write_bytes(document.data)
    assert read_level(folder / "a.gltf").files == (folder / "a.gltf", folder / "my données.bin")


@pytest.mark.parametrize("uri", ["https://level.invalid/a.bin", "file:///a.bin", "//level.invalid/a.bin"])
def test_no_url_is_opened(tmp_path, uri):
    with pytest.raises(InputError, match="never a URL"):
        opened(tmp_path, "a.gltf", Document(CUBE).gltf(uri))


def test_roles_and_starts_are_guessed_from_names(tmp_path):
    names = ["Water.001", "WaterTower", "KillZone", "SkillRoom", "HayNoFallDamage", "StartPlatform", "NavMesh"]
    document = Document(
        {"name": "Lava", "children": [1]},
        {"name": "Plane", "mesh": 0},
        {"name": "Lake Level", "children": [3]},
        {"name": "Hill", "mesh": 0},
        {"name": "PlayerSpawn", "translation": [1, 2, 3]},
        {"name": "EnemySpawn"},
        {"name": "Terrain", "mesh": 1},
        *({"name": name, "mesh": 0} for name in names),
    )
    document.json["materials"] = [{"name": "Grass"}, {"name": "M_Water"}]
    document.json["meshes"].append({"primitives": [{**document.primitive, "material": at} for at in (0, 1)]})
    level = opened(tmp_path, "a.glb", document.glb())
    assert roles(level) == {
        "Plane": "kill",
        "Hill": "solid",
        "Terrain / Grass": "solid",
        "Terrain / M_Water": "water",
        **dict(zip(names, ["water", "solid", "kill", "solid", "no-fall-damage", "solid", "ignore"], strict=True)),
    }
    assert level.starts == ((1, 2, 3),)


def test_copies_count_towards_the_triangle_limit_before_they_are_made(tmp_path):
    document = Document(*[CUBE] * 300)
    document.primitive["indices"] = document.add(np.zeros((30_000, 1), dtype="<u2"))
    with pytest.raises(InputError, match="2 million triangles"):
        opened(tmp_path, "a.glb", document.glb())


def test_unpacked_data_counts_towards_the_size_limit(tmp_path):
    document = draco_document()
    document.json["accessors"][0]["count"] = 10**8
    with pytest.raises(InputError, match="256 MB"):
        opened(tmp_path, "a.glb", document.glb())


def test_obj_objects_groups_and_materials_are_parts(tmp_path):
    text = """mtllib missing.mtl
v 0 0 0 1 1 1
v 1,5 0 0
  v\t0 0 1e0 # a remark
v 0 2 0
vt 0 0
o Big Rock
f 1/1/1 2/1/1 \\
  3/1/1
g pool
usemtl Water
f -4//1 -3//1 -1//1
l 1 2
"""
    level = opened(tmp_path, "a.OBJ", text)
    assert roles(level) == {"Big Rock": "solid", "Big Rock / pool / Water": "water"}
    assert level.triangles.tolist() == [[[0, 0, 0], [1.5, 0, 0], [0, 0, 1]], [[0, 0, 0], [1.5, 0, 0], [0, 2, 0]]]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("name", ["a.obj", "a.gltf", "a.json"])
def test_text_is_read_as_people_save_it(tmp_path, name, encoding):
    gltf = json.dumps(json.loads(Document({"mesh": 0, "name": "Château"}).gltf()), indent=1, ensure_ascii=False)
    text = obj_text(Château=FLOOR) if name == "a.obj" else gltf
    level = opened(tmp_path, name, text.replace("\n", "\r\n").encode(encoding))
    assert is_level(level.path) and list(roles(level)) == ["Château"] and len(level.triangles) == 12


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.obj", "", "empty"),
        ("a.obj", "v 0 0 0\n", "empty"),
        ("a.obj", obj_text(Floor=sheet(0, 9, 0, 9, 3)), "flat"),
        ("a.obj", "v 0 0 0\nv 1 1 0\nv 0 1 1\nf 1 2 3\n", "flat"),
        ("a.obj", "v 0 0 0\nv 1 2", "Line 2.*three numbers"),
        ("a.obj", "v 0 0 0\nf 1 1", "Line 2.*three or more"),
        ("a.obj", "v 0 0 0\nf 1 2 9\n", "vertex 9"),
        ("a.obj", "v 0 0 0\nf 1 1 -2\n", "Line 2"),
        ("a.obj", "v nan 0 0\nf 1 1 1\n", "not a number"),
        ("a.obj", b"\x00\x00\xff\xd8\x01", "not a text file"),
        ("a.glb", b"", "empty"),
        ("a.glb", Document(CUBE).glb()[:-9], "cut off"),
        ("a.glb", b"glTF\1\0\0\0" + bytes(20), "version 1"),
        ("a.glb", "version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        ("a.gltf", Document(CUBE).gltf()[:-9], "cut off"),
        ("a.gltf", Document().gltf().replace('"2.0"', '"1.0"'), "not a glTF 2.0"),
        ("a.gltf", Document({"name": "Camera"}).gltf(), "empty"),
        ("a.gltf", Document({"mesh": 4}).gltf(), "number 4 of its meshes"),
        ("a.gltf", Document({"children": [1]}, {"children": [1]}).gltf(), "contains itself"),
        ("a.gltf", Document({"children": [2]}, {"children": [2]}, {"mesh": 0}).gltf(), "two parents"),
        ("a.gltf", Document({"mesh": 0, "scale": [1e300] * 3}).gltf(), "units away"),
        ("a.gltf", "[" * 100_000, "damaged"),
        ("a.json", '{"formatVersion": 1}', "not a level"),
        ("a.png", "", "not a level"),
        ("a.blend", "", "File > Export > glTF"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_bad_input_names_the_file_and_the_cause(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        opened(tmp_path, name, content)
    assert str(refusal.value).count(str(tmp_path / name)) == 1


def test_files_past_the_limits_are_refused(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="2 million triangles"):
        opened(tmp_path, "a.obj", "v 0 0 0\n" + "f 1 1 1\n" * 2_000_001)
    monkeypatch.setattr(limits, "MAX_BYTES", 2**20)
    with pytest.raises(InputError, match="limit of 1 MB"):
        read_level(tmp_path / "a.obj")


@pytest.mark.parametrize(
    ("name", "content"), [("a.obj", obj_text(A=FLOOR)), ("a.gltf", Document(CUBE).gltf())], ids=len
)
def test_reading_can_be_cancelled(tmp_path, name, content):
    def impatient(share):
        raise Cancelled

    (tmp_path / name).write_text(content)
    with pytest.raises(Cancelled):
        read_level(tmp_path / name, impatient)
