"""The .map reader."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import ConvexHull

from falldamage.errors import InputError
from levels.blockouts import FLOOR, box, brush, entity, heights, opened, roles, surveyed

TOWER = box(-5, 5, -5, 5, 0, 6)
WORLD = entity("worldspawn", brush(FLOOR), brush(TOWER))
PRIMITIVE = "( ( 0.03 0 0 ) ( 0 0.03 0 ) )"
PATCH = """{
patchDef2
{
base/curve
( 3 3 0 0 0 )
(
( ( 0 0 0 0 0 ) ( 0 64 0 0 0 ) ( 0 128 0 0 0 ) )
( ( 64 0 128 0 0 ) ( 64 64 128 0 0 ) ( 64 128 128 0 0 ) )
( ( 128 0 0 0 0 ) ( 128 64 0 0 0 ) ( 128 128 0 0 0 ) )
)
}
}
"""


def cubic_metres(level):
    return np.linalg.det(level.triangles / 32).sum() / 6


@pytest.mark.parametrize(
    "text",
    [
        brush(TOWER),
        brush(TOWER, "{fence", "[ 1 0 0 -16 ] [ 0 -1 4e-08 0 ] 90 0.5 .5"),
        brush(TOWER, "e1u1/floor1", "0 0 0 1 1 1 0 0 // a remark"),
        brush(TOWER, '"my rocks/grey stone"', "[ 1 0 0 0 ] [ 0 -1 0 0 ] 0 1 1 134217728 0 0"),
        brush(TOWER).replace("( ", "(").replace(" )", ")").replace("\n", " "),
        "{\nbrushDef\n" + brush(TOWER, f"{PRIMITIVE} common/caulk", "0 0 0") + "}\n",
        "{\nbrushDef3\n{\n"
        + "".join(
            f'( {plane} ) {PRIMITIVE} "textures/stone" 0 0 0\n'
            for plane in ("0 0 1 -192", "0 0 -1 0", "1 0 0 -160", "-1 0 0 -160", "0 1 0 -160", "0 -1 0 -160")
        )
        + "}\n}\n",
        brush([*TOWER, TOWER[0], [(5, 5, 6), (5, -5, 6), (6, -5, 5)], box(0, 1, 0, 1, 0, 9)[0], [(0, 0, 0)] * 3]),
    ],
    ids=["standard", "valve", "quake 2", "quoted", "one line", "brushDef", "brushDef3", "needless planes"],
)
def test_every_dialect_gives_the_same_tower(tmp_path, text):
    level = opened(
        tmp_path, "a.map", "// Game: Quake\n" + entity("worldspawn", text, wad="C:\\wads\\", message='a \\"b\\"')
    )
    assert len(level.triangles) == 12 and cubic_metres(level) == pytest.approx(600)
    assert (level.units_per_metre, level.up, level.notes) == (32, "z", ())
    assert set(roles(level).values()) == {"solid"}


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.integers(4, 20))
def test_a_brush_fills_the_hull_of_its_corners(tmp_path_factory, seed, count):
    corners = np.random.default_rng(seed).integers(-200, 200, (count, 3)) / 32 + 90
    hull = ConvexHull(corners)
    faces = [
        face if np.cross(face[1] - face[0], face[2] - face[0]) @ plane[:3] > 0 else face[::-1]
        for face, plane in zip(corners[hull.simplices], hull.equations, strict=True)
    ]
    level = opened(tmp_path_factory.mktemp("any"), "a.map", entity("worldspawn", brush(faces)))
    assert cubic_metres(level) == pytest.approx(hull.volume, rel=0.001)


def test_a_patch_is_a_curved_sheet(tmp_path):
    level = opened(tmp_path, "a.map", entity("worldspawn", PATCH))
    assert level.triangles.max(axis=(0, 1)).tolist() == [128, 128, 64] and not level.shell.any()


def test_a_brush_that_encloses_nothing_is_left_out_with_a_note(tmp_path):
    level = opened(tmp_path, "a.map", entity("worldspawn", brush(TOWER), brush(FLOOR[1:]), "{\n}\n"))
    assert cubic_metres(level) == pytest.approx(600) and "2 of 3" in level.notes[0]


@pytest.mark.parametrize(
    ("classname", "texture", "properties", "role"),
    [
        ("worldspawn", "*04water1", {}, "water"),
        ("worldspawn", "!river", {}, "water"),
        ("worldspawn", "liquids/clear_calm1", {}, "water"),
        ("worldspawn", "*LAVA1", {}, "kill"),
        ("worldspawn", "*teleport", {}, "ignore"),
        ("worldspawn", "water_pipe2", {}, "solid"),
        ("worldspawn", "clip", {}, "solid"),
        ("worldspawn", "sky1", {}, "solid"),
        ("worldspawn", "common/hint", {}, "ignore"),
        ("func_detail", "hay_NoFallDamage", {}, "no-fall-damage"),
        ("func_detail_illusionary", "stone", {}, "ignore"),
        ("func_wall", "stone", {}, "solid"),
        ("func_door_rotating", "stone", {}, "ignore"),
        ("func_water", "blue", {}, "water"),
        ("func_water", "blue", {"skin": -5}, "kill"),
        ("trigger_once", "stone", {}, "ignore"),
        ("trigger_hurt", "trigger", {}, "ignore"),
        ("trigger_hurt", "trigger", {"dmg": 1000}, "kill"),
        ("trigger_hurt", "trigger", {"dmg": -10}, "ignore"),
        ("func_group", "stone", {"_tb_name": "Water 2"}, "water"),
        ("func_group", "stone", {"_tb_name": "Lava Caves"}, "solid"),
        ("func_group", "stone", {"_tb_layer_omit_from_export": 1}, "ignore"),
    ],
)
def test_roles_follow_the_games_conventions(tmp_path, classname, texture, properties, role):
    level = opened(tmp_path, "a.map", entity(classname, brush(TOWER, texture), **properties))
    assert list(roles(level).values()) == [role]


@pytest.mark.parametrize(("flags", "role"), [(32, "water"), (8, "kill"), (0x20000, "ignore"), (0x30000, "solid")])
def test_quake_2_content_flags_decide(tmp_path, flags, role):
    level = opened(tmp_path, "a.map", entity("worldspawn", brush(TOWER, "e1u1/blue", f"0 0 0 1 1 {flags} 0 0")))
    assert list(roles(level).values()) == [role]


def test_an_omitted_layer_takes_its_groups_and_their_spawns_with_it(tmp_path):
    text = WORLD + entity("func_group", _tb_type="_tb_layer", _tb_name="Old", _tb_id=1, _tb_layer_omit_from_export=1)
    text += entity("func_group", _tb_type="_tb_group", _tb_id=2, _tb_layer=1)
    text += entity("func_wall", brush(box(8, 9, 8, 9, 0, 3)), _tb_group=2)
    text += entity("info_player_start", origin="0 0 24", _tb_layer=1) + entity("info_player_coop", origin="1 2 216")
    level = opened(tmp_path, "a.map", text)
    assert heights(surveyed(level)) == [6] and level.starts == ((1, 2, 192),)


@pytest.mark.parametrize(
    ("way_up", "reached"),
    [
        ("", False),
        (entity("func_plat", brush(box(5, 7, 0, 2, 5.5, 6)), height=180), True),
        (
            entity("trigger_teleport", brush(box(9, 10, 0, 1, 0, 2)), target="top")
            + entity("info_teleport_destination", targetname="top", origin="0 0 200"),
            True,
        ),
    ],
    ids=["none", "lift", "teleporter"],
)
def test_lifts_and_teleporters_lead_on(tmp_path, way_up, reached):
    level = opened(tmp_path, "a.map", WORLD + entity("info_player_start", origin="-320 0 24") + way_up)
    ledges = surveyed(level).ledges
    assert set(ledges.reachable[ledges.start[:, 2] == 6]) == {reached}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_text_is_read_as_people_save_it(tmp_path, encoding):
    text = entity("worldspawn", brush(TOWER, "pavé")).replace("\n", "\r\n")
    assert roles(opened(tmp_path, "é t é.MAP", text.encode(encoding))) == {"pavé": "solid"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("// only a remark\n", "empty"),
        (entity("worldspawn"), "no brushes"),
        (WORLD[:200], r"line \d+: The file is cut off"),
        (WORLD[:-2], "cut off"),
        (WORLD.replace("640", "x", 1), "line 4: .*three points"),
        (WORLD.replace("640", "nan", 1), "line 4: .*three points"),
        (WORLD.replace("{\n(", "<<<<<<< ours\n{\n(", 1), "merge markers at line 3"),
        ('{"version": 3, "sources": []}', "not a valid Quake map"),
        ("Archive member included to satisfy reference", "not a valid Quake map"),
        (entity("worldspawn", PATCH.replace("3 3", "5 3")), "control points"),
        (entity("worldspawn", brush(TOWER * 50)), "too many faces"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_input_names_the_file_the_line_and_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=rf"a\.map.*{cause}"):
        opened(tmp_path, "a.map", text)
