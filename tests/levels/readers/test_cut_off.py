"""A file that is cut off or holds merge markers is refused or unread, wherever it shows that."""

import json
import random
import re

import pytest

from falldamage.errors import InputError
from falldamage.levels.readers.formats import read_level
from levels import maps
from levels.blockouts import FLOOR, Document, box, brush, entity, obj_text, opened
from levels.readers.fbx_files import cube, fbx_text, node
from levels.readers.godot import scenes as godot
from levels.readers.test_hammer import block, solid, thing, world
from levels.readers.test_tiled import tmx
from levels.readers.unity import projects as unity

WALL = box(0, 1, -20, 20, 0, 9)


def godot_scene():
    scene = godot.Scene()
    for number in range(4):
        scene.box(f"Step{number}", (number, number, 0))
    return scene.text


def unity_scene():
    scene = unity.Scene()
    scene.record("RenderSettings", {"m_Fog": 0})
    steps = [scene.add(f"Step{number}", unity.box(), at=(number, number, 0)) for number in range(4)]
    for step in steps:
        scene.records[step + 1][1]["serializedVersion"] = 2
    scene.record("SceneRoots", {"m_Roots": [unity.link(step + 1) for step in steps]})
    return str(scene)


BRUSHES = [entity("worldspawn", brush(FLOOR)), entity("func_wall", brush(WALL))]
WHOLE = {
    "a.tscn": godot_scene(),
    "a.unity": unity_scene(),
    "a.vmf": block("viewsettings") + world(solid(FLOOR)) + thing("func_detail", solid(WALL)) + block("cameras"),
    "a.map": "".join(f"// entity {number}\n{text}" for number, text in enumerate(BRUSHES)),
    "a.obj": obj_text(Floor=FLOOR, Wall=WALL),
    "a.gltf": Document({"mesh": 0}, {"mesh": 0, "translation": [0, 5, 0]}).gltf(),
    "a.glb": Document({"mesh": 0}, {"mesh": 0, "translation": [0, 5, 0]}).glb(),
    "a.fbx": fbx_text(node("Floor", cube()), node("Wall", cube((0, 5, 0), (1, 6, 1)))),
    "a.tmx": tmx(),
    "a.ldtk": json.dumps(maps.ldtk(maps.ldtk_room("1.. 111")), indent=1),
}
SHOWS_NOTHING = {"a.obj": r"(?s).*\nf( -?\d+){3,}\s*(o?|v?)", "a.map": r"(?s).*\n}\s*(//[^\d]*)?"}
"""These formats mark no end. What stops after a whole face, or a whole entity, is a smaller level."""


def geometry(level):
    return level.triangles.tolist() if level.is_3d else [piece.tolist() for piece in level.pieces]


@pytest.mark.parametrize("name", WHOLE)
def test_no_geometry_is_lost_in_silence(tmp_path, name):
    text, chance = WHOLE[name], random.Random(name)
    whole = opened(tmp_path, name, text)
    assert whole.unread == ()
    ends_of_lines = [] if name == "a.glb" else [found.end() for found in re.finditer("\n", text)]
    cuts = chance.sample(ends_of_lines, min(len(ends_of_lines), 60)) + chance.sample(range(len(text)), 60)
    for at in cuts[:: 12 if name == "a.fbx" else 1]:  # each FBX file starts a process
        try:
            level = opened(tmp_path, name, text[:at])
        except InputError:
            continue
        if not (level.unread or (name in SHOWS_NOTHING and re.fullmatch(SHOWS_NOTHING[name], text[:at]))):
            assert geometry(level) == geometry(whole), text[:at][-80:]


@pytest.mark.parametrize("name", [name for name in WHOLE if name != "a.glb"])
@pytest.mark.parametrize("marker", ["<<<<<<< HEAD", ">>>>>>> feature", ">>>> ORIGINAL //depot/a#1"])
def test_merge_markers_are_named_wherever_they_stand(tmp_path, name, marker):
    lines, chance = WHOLE[name].splitlines(), random.Random(name)
    for at in (0, chance.randrange(len(lines)), len(lines)):
        with pytest.raises(InputError, match=f"merge markers at line {at + 1}\\."):
            opened(tmp_path, name, "\r\n".join([*lines[:at], marker, *lines[at:]]))


def test_the_middle_marker_of_a_half_resolved_obj_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="Line 32 is a merge marker"):
        opened(tmp_path, "a.obj", WHOLE["a.obj"].replace("o Wall", "=======\no Wall"))


VERTICES = "".join(f"v {x} {y} {z}\n" for x in (0, 9) for y in (0, 9) for z in (0, 9))
FACES = "f 1 2 4 3\nf 1 5 6 2\nf 3 4 8 7\n"


@pytest.mark.parametrize(
    ("text", "is_cut_off"),
    [
        (VERTICES + FACES.rstrip(), False),
        (FACES + VERTICES, False),
        (VERTICES + "v 1 1 1\n" + FACES + "g\n# 3 polygons\n", False),
        (VERTICES + FACES + "o Path\n" + VERTICES + "l 9 10 11\n", False),
        (VERTICES + "f 1 2 4\nf 1 2 5\n", True),
        (VERTICES + FACES + "v 1 1 1\n", True),
        (VERTICES + FACES + "o Wall\n", True),
        (VERTICES + FACES + "f 5/1/1 6/1/1 8/1", True),
    ],
    ids=["no last newline", "faces first", "loose vertex", "curve", "in faces", "in vertices", "named", "in a corner"],
)
def test_an_obj_file_is_cut_off_only_where_it_shows(tmp_path, text, is_cut_off):
    assert ["cut off" in each for each in opened(tmp_path, "a.obj", text).unread] == [True] * is_cut_off


def test_a_godot_resource_without_its_values_is_not_read_as_the_default(tmp_path):
    (tmp_path / "wall.tres").write_text('[gd_resource type="BoxShape3D" format=3]\n\n')
    scene = godot.Scene()
    scene.box("Floor")
    scene.body("Wall", scene.link("wall.tres", "Shape3D"))
    assert "cut off" in scene.read(tmp_path).unread[0]


def test_a_godot_scene_that_is_cut_off_inside_another_is_unread(tmp_path):
    (tmp_path / "steps.tscn").write_text(WHOLE["a.tscn"].partition('[node name="Step3"')[0])
    scene = godot.Scene()
    scene.add("Steps", instance="steps.tscn")
    assert scene.read(tmp_path).unread[0].startswith('"steps.tscn" is cut off')


def test_a_shape_that_is_left_over_from_an_edit_by_hand_is_no_cut(tmp_path):
    scene = godot.Scene()
    scene.resource("BoxShape3D")
    scene.box("Floor")
    assert scene.read(tmp_path).unread == ()


def test_a_unity_instance_that_is_cut_off_before_its_source_is_unread(tmp_path):
    scene = unity.Scene()
    scene.add("Floor", unity.box())
    scene.instance("a" * 32, [(1, "m_Name", "Wall")])
    (tmp_path / "a.unity").write_text(str(scene).partition("  m_SourcePrefab")[0])
    assert "cut off" in read_level(tmp_path / "a.unity").unread[0]
