import numpy as np
import pytest

from falldamage.model.levels import LevelSettings
from levels.blockouts import heights, roles, surveyed
from levels.readers.unity.projects import (
    BUILT_IN,
    binary_terrain,
    bounds,
    box,
    link,
    mesh_collider,
    one,
    script,
    turn,
    xyz,
)

TETRAHEDRON = np.array([(0, 0, 0), (2, 0, 0), (0, 3, 0), (0, 0, 4)])
SIDES = np.array([(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)])


def saved_mesh(index_type="<u2", number="<f4"):
    """Each vertex has a position, then four bytes of colour. A second stream follows them all."""
    width = 4 if number == "<f2" else 3
    rows = [np.resize(point, width).astype(number).tobytes() + b"\xff" * 4 for point in TETRAHEDRON]
    channels = [(0, 0, int(number == "<f2"), width), (0, len(rows[0]) - 4, 2, 4), (1, 0, 0, 2), (0, 0, 0, 0)]
    return {
        "serializedVersion": 10,
        "m_SubMeshes": [
            {"firstByte": first * np.dtype(index_type).itemsize, "indexCount": 6, "topology": 0} for first in (0, 6)
        ],
        "m_IndexFormat": int(index_type == "<u4"),
        "m_IndexBuffer": SIDES.astype(index_type).tobytes().hex(),
        "m_VertexData": {
            "m_VertexCount": 4,
            "m_Channels": [
                dict(zip(("stream", "offset", "format", "dimension"), row, strict=True)) for row in channels
            ],
            "_typelessdata": (b"".join(rows) + bytes(32)).hex(),
        },
    }


def test_a_tower_is_surveyed_and_the_plan_is_not_mirrored(project, scene):
    scene.add("Floor", box((20, 1, 20)), at=(0, -0.5, 0))
    scene.add("Tower", box((3, 5, 3), (0, 2.5, 0)), at=(2, 0, 4))
    level = project.open(scene)
    found = surveyed(level)
    assert heights(found) == [5]
    assert level.shell.tolist() == [1] * 24
    assert level.frame(LevelSettings(path="a")).to_metres((2, 5, 4)).tolist() == [2, 4, 5]  # X is east and Z north


def test_parents_move_turn_and_scale_a_box(project, scene):
    parent = scene.add("Group", at=(10, 0, 0), rotation=turn("y", 90), scale=(2, 2, 2))
    scene.add("Step", box((1, 1, 3), (0, 0.5, 0)), at=(0, 0, 4), parent=parent)
    assert bounds(project.open(scene)) == [15, 0, -1, 21, 2, 1]  # a quarter turn about Y takes Z to X


def test_scaling_never_squashes_what_is_round(project, scene):
    centre = {"m_Center": xyz(0, 1, 0), "m_Radius": 0.5}
    scene.add("Ball", ("SphereCollider", centre), scale=(1, 2, -4))
    scene.add("Log", ("CapsuleCollider", centre | {"m_Height": 2, "m_Direction": 0}), scale=(5, 1, 2))
    level = project.open(scene)
    assert bounds(level, "Ball") == [-2, 0, -2, 2, 4, 2]
    assert bounds(level, "Log") == [-5, 0, -1, 5, 2, 1]


def test_what_is_switched_off_is_left_out(project, scene):
    scene.add("Floor", box())
    scene.add("Unticked", box(m_Enabled=0))
    scene.add("Child", box(), parent=scene.add("Inactive", box(), m_IsActive=0))
    scene.add("Guide", box(), m_TagString="EditorOnly")
    level = project.open(scene)
    assert (roles(level), level.notes) == ({"Floor": "solid"}, ())


@pytest.mark.parametrize(
    ("file_id", "size"),
    [
        (10202, (1, 1, 1)),
        (10206, (1, 2, 1)),
        (10207, (1, 1, 1)),
        (10208, (1, 2, 1)),
        (10209, (10, 0, 10)),
        (10210, (1, 1, 0)),
    ],
)
def test_built_in_meshes(project, scene, file_id, size):
    scene.add("Other", box())
    scene.add("Shape", mesh_collider(file_id, BUILT_IN))
    assert bounds(project.open(scene), "Shape") == [*(-np.array(size) / 2), *(np.array(size) / 2)]


@pytest.mark.parametrize(("index_type", "number"), [("<u2", "<f4"), ("<u4", "<f2")])
def test_a_mesh_in_the_scene_or_in_an_asset(project, scene, index_type, number):
    scene.add("Own", mesh_collider(scene.record("Mesh", saved_mesh(index_type, number))))
    guid = project.save("Rock.asset", one("Mesh", saved_mesh(index_type, number), 4300000))
    scene.add("Shared", mesh_collider(4300000, guid), at=(5, 0, 0))
    level = project.open(scene)
    assert bounds(level, "Own") == [0, 0, 0, 2, 3, 4]
    assert bounds(level, "Shared") == [5, 0, 0, 7, 3, 4]
    assert level.shell.tolist() == [1] * 8


def test_a_compressed_mesh(project, scene):
    def bits(numbers, size):
        whole = sum(int(number) << size * at for at, number in enumerate(numbers.ravel()))
        return {"m_NumItems": numbers.size, "m_Data": whole.to_bytes(8, "little").hex(), "m_BitSize": size}

    packed = {"m_Vertices": bits(TETRAHEDRON, 3) | {"m_Range": 14, "m_Start": 1}, "m_Triangles": bits(SIDES, 2)}
    mesh = saved_mesh() | {"m_MeshCompression": 1, "m_IndexBuffer": "", "m_CompressedMesh": packed}
    scene.add("Rock", mesh_collider(scene.record("Mesh", mesh)))
    assert bounds(project.open(scene)) == [1, 1, 1, 5, 7, 9]


@pytest.mark.parametrize("names", [("m_Positions", "m_Faces", "m_Indexes"), ("_vertices", "_quads", "_indices")])
def test_probuilder_without_a_saved_mesh(project, scene, names):
    faces = [{names[2]: side.astype("<i4").tobytes().hex()} for side in SIDES[:3]]
    shape = script(**{names[0]: [xyz(*point) for point in TETRAHEDRON.tolist()], names[1]: faces})
    scene.add("Open", shape, mesh_collider(0))
    scene.add("Convex", shape, mesh_collider(0, m_Convex=1), at=(9, 0, 0))
    assert [part.count for part in project.open(scene).parts] == [3, 4]


def test_a_mesh_collider_with_no_mesh_gets_a_note(project, scene):
    scene.add("Floor", box())
    scene.add("Cave", mesh_collider(0))
    assert '"Cave" has no mesh' in project.open(scene).notes[0]


def add_terrain(project, scene, content, **pose):
    scene.add(
        "Hill", ("TerrainCollider", {"m_TerrainData": link(15600000, project.save("Hill.asset", content))}), **pose
    )


@pytest.mark.parametrize(
    ("version", "layout", "peak"), [(22, 5, (14, 20)), (19, 3, (14, 20)), (17, 2, (10, 26)), (15, 1, (10, 26))]
)
def test_terrain_of_each_age_is_moved_but_never_turned_or_scaled(project, scene, version, layout, peak):
    content = binary_terrain([[0, 0, 16383], [0, 0, 0], [0, 0, 0]], (2, 60, 3), version, layout)
    add_terrain(project, scene, content, at=(10, 1, 20), rotation=turn("y", 45), scale=(3, 3, 3))
    level = project.open(scene)
    assert bounds(level) == [10, 1, 20, 14, 31, 26]
    points = level.triangles.reshape(-1, 3)
    assert tuple(points[points[:, 1].argmax(), [0, 2]]) == peak


def test_terrain_as_text_with_a_hole(project, scene):
    samples = np.array([0, 0, 0, 0, 32766, 0, 0, 0, 0], "<i2").tobytes().hex()
    heightmap = {"serializedVersion": 5, "m_Heights": samples, "m_Holes": "ff00ffff", "m_Scale": xyz(1, 1, 1)}
    add_terrain(project, scene, one("TerrainData", {"m_Heightmap": heightmap}, 15600000))
    squares = {(int(x), int(z)) for x, _, z in project.open(scene).triangles.mean(axis=1)}
    assert squares == {(0, 0), (0, 1), (1, 1)}


def test_a_fine_terrain_is_thinned_out_and_says_so(project, scene, monkeypatch):
    monkeypatch.setattr("falldamage.levels.readers.unity.terrain._MOST_SQUARES", 64)
    add_terrain(project, scene, binary_terrain(np.eye(33) * 32766, (0.5, 7, 0.5)))
    level = project.open(scene)
    assert (len(level.triangles), bounds(level)) == (128, [0, 0, 0, 16, 7, 16])
    assert "every 2 m" in level.notes[0]
