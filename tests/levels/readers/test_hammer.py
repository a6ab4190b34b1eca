"""The .vmf reader."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from falldamage.errors import InputError
from falldamage.levels.readers.formats import read_level
from levels.blockouts import FLOOR, box, heights, opened, roles, surveyed
from support import shared

INCHES = 39.37
CUBE = box(0, 1, 0, 2, 0, 3)


def block(name, *blocks, **pairs):
    return f"{name}\n{{\n" + "".join(f'\t"{key}" "{value}"\n' for key, value in pairs.items()) + "".join(blocks) + "}\n"


def solid(faces, material="BRICK/WALL", top="", scale=INCHES):
    """`top` is put into the side that faces up."""
    highest = max(corner[2] for face in faces for corner in face)
    sides = (
        block(
            "side",
            top if all(corner[2] == highest for corner in face) else "",
            plane=" ".join(f"({scale * x:g} {scale * y:g} {scale * z:g})" for x, y, z in face[2::-1]),
            material=material,
        )
        for face in faces
    )
    return block("solid", *sides, block("editor", color="0 1 2", comments="a } b"))


def world(*solids):
    return block("versioninfo", formatversion=100) + block("world", *solids, classname="worldspawn")


def thing(classname, *blocks, **pairs):
    return block("entity", *blocks, classname=classname, **pairs)


def displacement(distances, start="[0 0 64]", **more):
    """Each point is pushed straight up by its distance."""
    rows = {f"row{at}": " ".join(map(str, row)) for at, row in enumerate(distances)}
    tables = block("normals", **dict.fromkeys(rows, "0 0 1 " * len(rows))) + block("distances", **rows)
    return block("dispinfo", tables, power=2, startposition=start, **more)


def bounds(triangles):
    return pytest.approx(np.array([triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))]), abs=0.01)


YARD = (
    world(solid(FLOOR), solid(box(0, 64, 0, 64, 0, 64), top=displacement(np.eye(5)), scale=1))
    + thing("func_detail", solid(box(-9, -4, -5, 5, 0, 6)))
    + thing("info_player_start", origin="-200 0 237")
    + thing("func_door", solid(box(5, 7, 5, 7, 0, 1)), movedir="-90 0 0", lip=-100)
    + thing("func_instance", file="a", origin="0 0 9", angles="0 90 0")
)


def test_a_map_is_in_inches_with_z_up_and_starts_at_the_feet(tmp_path):
    text = world(solid(FLOOR)) + thing("func_detail", solid(box(-5, 5, -5, 5, 0, 6)))
    level = opened(tmp_path, "a.vmf", text + thing("info_player_start", origin="0 0 237"))
    assert (level.units_per_metre, level.up, level.starts, level.notes) == (INCHES, "z", ((0, 0, 237),), ())
    assert heights(surveyed(level)) == [6]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: ("// a remark {\n" + text.replace("side\n", '"Side" // "a" "b"\n')).encode("utf-8-sig"),
        lambda text: (
            text.replace("\n", " ").replace('"worldspawn"', '"worldspawn" "note" "é {\n} C:\\"').encode("cp1252")
        ),
    ],
)
def test_text_is_read_as_people_save_it(tmp_path, saved):
    level = opened(tmp_path, "é t é.VMF", saved(world(solid(CUBE, "Brick\\Wall", scale=1))))
    assert roles(level) == {"brick/wall": "solid"} and np.array([[0, 0, 0], [1, 2, 3]]) == bounds(level.triangles)


@pytest.mark.parametrize(
    ("classname", "material", "pairs", "role"),
    [
        *[
            ("func_detail", f"TOOLS/TOOLS{name}", {}, "solid")
            for name in ("NODRAW", "INVISIBLE", "PLAYERCLIP", "SKYBOX")
        ],
        *[("func_detail", f"TOOLS/TOOLS{name}", {}, "ignore") for name in ("HINT", "SKIP", "TRIGGER", "NPCCLIP")],
        ("func_detail", "TOOLS/TOOLSINVISIBLELADDER", {}, "ladder"),
        ("func_detail", "NATURE/WATER_CANALS01", {}, "water"),
        ("func_detail", "DEV/DEV_WATER2", {}, "water"),
        ("func_detail", "NATURE/TOXICSLIME001A", {}, "kill"),
        ("func_detail", "CONCRETE/WATER_TOWER", {}, "solid"),
        ("func_brush", "A/B", {"Solidity": 1}, "ignore"),
        ("func_brush", "A/B", {"Solidity": 2, "StartDisabled": 1}, "solid"),
        ("func_clip_vphysics", "A/B", {}, "ignore"),
        ("func_dustmotes", "A/B", {}, "ignore"),
        ("func_water_analog", "A/B", {}, "water"),
        ("trigger_hurt", "A/B", {"damage": 1000}, "kill"),
        ("trigger_hurt", "A/B", {"damage": 10}, "ignore"),
    ],
)
def test_roles_follow_sources_conventions(tmp_path, classname, material, pairs, role):
    level = opened(tmp_path, "a.vmf", world() + thing(classname, solid(CUBE, material), **pairs))
    assert list(roles(level).values()) == [role]


@pytest.mark.parametrize(("start", "peak"), [("[0 0 64]", (0, 16)), ("[64 0 64]", (48, 0)), ("[63 65 64]", (64, 48))])
def test_a_displacement_replaces_its_brush_and_counts_from_its_start_corner(tmp_path, start, peak):
    distances = np.zeros((5, 5))
    distances[1, 0] = 10
    text = world(solid(box(0, 64, 0, 64, 0, 64), top=displacement(distances, start, elevation=2), scale=1))
    triangles = opened(tmp_path, "a.vmf", text).triangles
    corners = triangles.reshape(-1, 3)
    assert len(triangles) == 32 and corners[:, 2].min() == 66 and tuple(corners[corners[:, 2].argmax()]) == (*peak, 76)
    assert np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])[:, 2].sum() == 2 * 64 * 64


def test_what_the_game_does_not_collide_with_is_named(tmp_path):
    grass = solid(box(0, 64, 0, 64, 0, 64), "GRASS", displacement(np.eye(5), flags=4), scale=1)
    text = world(solid(CUBE), grass, block("hidden", solid(FLOOR))) + thing("prop_static", model="models/rock.mdl")
    level = opened(tmp_path, "a.vmf", text)
    assert roles(level) == {"brick/wall": "solid", "grass (no collision)": "ignore"}
    assert "hidden in Hammer" in level.notes[0] and '"rock.mdl"' in level.notes[1]
    assert level.unread == ("Solid props are left out, since their collision is in the game's models.",)


@settings(max_examples=25)
@given(st.tuples(*[st.integers(-180, 180)] * 3), st.tuples(*[st.integers(-999, 999)] * 3))
def test_an_instance_is_turned_as_source_turns_things(tmp_path_factory, angles, origin):
    """The expected axes are those of Source's AngleVectors."""
    folder = tmp_path_factory.mktemp("any")
    (folder / "part.vmf").write_text(world(solid(CUBE, scale=1)) + thing("info_player_start", origin="1 2 3"))
    placing = {"angles": " ".join(map(str, angles)), "origin": " ".join(map(str, origin))}
    level = opened(folder, "a.vmf", world() + thing("func_instance", file="part", **placing))
    (sp, sy, sr), (cp, cy, cr) = np.sin(np.radians(angles)), np.cos(np.radians(angles))
    forward, up = np.array([cp * cy, cp * sy, -sp]), np.array([cr * sp * cy + sr * sy, cr * sp * sy - sr * cy, cr * cp])
    corner = origin + forward + 2 * np.cross(up, forward) + 3 * up
    assert level.starts[0] == pytest.approx(corner) and np.abs(level.triangles - corner).sum(axis=2).min() < 1e-4
    assert np.linalg.det(level.triangles - origin).sum() / 6 == pytest.approx(6, rel=1e-4)


def test_each_copy_of_an_instance_has_its_own_names_values_and_directions(tmp_path):
    (tmp_path / "Instances").mkdir()
    (tmp_path / "act1").mkdir()
    (tmp_path / "Instances/Gate.vmf").write_text(
        world()
        + thing("trigger_teleport", solid(CUBE), target="out")
        + thing("info_teleport_destination", targetname="out", origin="10 0 0")
        + thing("func_movelinear", solid(box(0, 2, 0, 2, 0, 1)), movedir="0 0 0", movedistance="$far")
    )
    copies = [
        thing("func_instance", file="instances\\gate.vmf", origin=f"0 0 {z}", angles=turn, replace01=f"$far {z}")
        for z, turn in ((100, "0 0 0"), (200, "0 90 0"))
    ]
    level = opened(tmp_path / "act1", "a.vmf", world() + "".join(copies))
    assert [teleport.target for teleport in level.teleports] == [(10, 0, 100), (0, 10, 200)]
    assert [travel.offsets[1] for travel in level.travels] == [(100, 0, 0), (0, 200, 0)]


def test_an_instance_that_cannot_be_read_is_named_and_watched(tmp_path):
    (tmp_path / "lfs.vmf").write_text("version https://git-lfs.github.com/spec/v1\n")
    (tmp_path / "half.vmf").write_text(world(solid(CUBE))[:150])
    names = ["gone", "lfs", "half", "a"]
    level = opened(tmp_path, "a.vmf", world(solid(CUBE)) + "".join(thing("func_instance", file=name) for name in names))
    assert len(level.triangles) == 12 and set(level.files) == {tmp_path / f"{name}.vmf" for name in names}
    for note, name, cause in zip(level.unread, names, ["no such file", "LFS", "cut off", "itself"], strict=True):
        assert f'"{name}.vmf"' in note and cause in note


def test_the_limits_count_each_copy_before_any_is_made(tmp_path):
    (tmp_path / "0.vmf").write_text(world(solid(CUBE)))
    for depth in range(1, 12):
        (tmp_path / f"{depth}.vmf").write_text(world() + thing("func_instance", file=depth - 1) * 10)
    with pytest.raises(InputError, match=r"11\.vmf.*more than the limit"):
        read_level(tmp_path / "11.vmf")


def test_outputs_ladders_and_exits_lead_on(tmp_path):
    text = world(solid(FLOOR)) + thing("info_player_start", origin="0 0 0")
    text += thing("trigger_once", solid(CUBE), block("connections", OnTrigger="Up\x1bTeleport\x1b\x1b0"), spawnflags=1)
    text += thing("point_teleport", targetname="up", target="!player", origin="1 2 3")
    text += thing("func_useableladder", point0="0 0 0", point1="0 0 200")
    text += thing("trigger_changelevel", solid(CUBE), map="before")
    text += thing("trigger_changelevel", solid(box(9, 10, 0, 1, 0, 1)), map="after")
    level = opened(tmp_path, "a.vmf", text)
    ladder = level.triangles[level.part == [part.role for part in level.parts].index("ladder")]
    assert np.array([[-16, -16, 0], [16, 16, 272]]) == bounds(ladder) and level.teleports[0].target == (1, 2, 3)
    assert [goal.name for goal in level.goals] == ["after"] and '"before"' in level.notes[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "empty"),
        (world(), "no brushes"),
        (block("versioninfo"), "no world"),
        (YARD[:300], r"line \d+: The file is cut off"),
        (YARD[:-2], "cut off"),
        (YARD + "}", "not a valid VMF"),
        (YARD.replace("solid\n", "<<<<<<< ours\nsolid\n", 1), "merge markers at line 8"),
        (YARD.replace("787.4", "nan", 1), "line 10: .*three points"),
        (YARD.replace('"power" "2"', '"power" "3"'), r"line \d+: A displacement is damaged"),
        (world(solid(CUBE)) + thing("func_instance", file="https://level.invalid/a"), "never a URL"),
        ("a {" * 1000, "nesting"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_input_names_the_file_and_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=rf"a\.vmf.*{cause}"):
        opened(tmp_path, "a.vmf", text)


def test_real_displacements_meet_at_their_seams():
    triangles = read_level(shared("scenes/vmf/displacement/displacement.vmf")).triangles
    assert len(triangles) == 1440
    assert np.array([[-432, -140.076, -49.61], [464, 736, 129.61]]) == bounds(triangles)
    # Nine grids, eight of 9 by 9 points and one of 17 by 17, have fewer different points where they meet.
    assert len(np.unique(triangles.reshape(-1, 3).round(1), axis=0)) < 8 * 81 + 289 - 50


def test_a_real_course_opens_with_its_instances():
    level = read_level(shared("scenes/vmf/hammerous/Hammerous_course_v01.vmf"))
    assert np.array([[48, -3312, -496], [3856, 1472, 608]]) == bounds(level.triangles)
    assert level.starts == ((3723.24, -3036.57, -480),) and len(level.files) == 8 and not level.notes
    found = surveyed(level, cell=0.5)
    assert found.starts[0, 2] == pytest.approx(-480 / INCHES, abs=0.01) and found.ledges.reachable.any()
