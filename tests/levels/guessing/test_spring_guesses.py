"""Which things are springs, and which way they throw, in every format."""

import numpy as np
import pytest

from falldamage.levels.readers.formats import read_level
from levels import maps
from levels.blockouts import Document
from levels.guessing.test_roles_in_every_format import WRITERS, only_part
from levels.readers import fbx_files
from levels.readers.godot.scenes import Scene, at, call
from levels.readers.unity import projects
from support import shared

SPRINGS = ["Spring", "Red Spring 2", "Trampoline", "Jump Pad", "Bounce Pad", "Launch Pad", "Bouncy Mushroom", "Updraft"]
OTHERS = ["Spring Water", "Spring Forest", "Hot Spring", "Spring Arm", "Spring Joint", "Spring Tiles", "Mushroom"]
OTHERS += ["Ceiling Fan", "Rocket Launcher", "Launch Pad Tower", "Trampoline Sign", "Bouncer Enemy", "Ammo Refill"]
# In a brush map, a pad's texture and group are those of the solid plate under its trigger.
FILES = [file for file in WRITERS if file not in ("texture.map", "group.map", "material.vmf")]
ROOT_HALF = 0.5**0.5


@pytest.mark.parametrize("file", FILES)
def test_a_name_makes_a_spring_in_every_format(tmp_path, file):
    found = [name for name in SPRINGS + OTHERS if only_part(tmp_path, file, name).role == "bounce"]
    assert found == SPRINGS
    assert (
        only_part(tmp_path, file, "Dash Refill").only_refills and not only_part(tmp_path, file, "Spring").only_refills
    )


def test_what_is_around_a_name_counts(tmp_path):
    scene = Scene()
    season, traps = scene.add("Spring", "Node3D"), scene.add("Traps", "Node3D")
    scene.box("Tree", parent=season)
    scene.box("Hitbox", parent=scene.add("Trampoline", "Node3D"), kind="Area3D")
    scene.box("Jump Pad", parent=traps, kind="Area3D")
    scene.box("Bouncer", parent=scene.add("Enemies", "Node3D"), kind="Area3D")
    scene.box("Coin", kind="Area3D", script=scene.link("bounce.gd", "Script"))
    scene.box("Mushroom", script=scene.link("bounce.gd", "Script"))
    scene.box("Fan", kind="Area3D")
    scene.box("Fan 2")
    level = scene.read(tmp_path)
    springs = [part.key.split(" (")[0].split(" / ")[0] for part in level.parts if part.role == "bounce"]
    assert springs == ["Jump Pad", "Hitbox", "Mushroom", "Fan"] and not level.senders


def test_hawkthornes_bouncers_are_found():
    level = read_level(shared("shipped/hawkthorne/src/maps/black-caverns-2.tmx"))
    assert [part.key for part in level.parts if part.role == "bounce"] == ["nodes: bouncer"]


def test_a_refill_keeps_its_height_of_0_whatever_the_levels_springs_do(tmp_path):
    things = maps.object_layer(maps.box(2, 4, 1, 1, name="Dash Crystal"), name="Items")
    found = maps.surveyed(maps.save(tmp_path / "a.tmj", maps.tiled(GROUND, things)), bounce_height=5)
    assert [(each.height, each.is_guessed) for each in found.springs] == [(0, True)]


GROUND = maps.object_layer(maps.box(0, 20, 40, 1))


def ups(path, content):
    """From left to right, as (east, north, up)."""
    springs = maps.surveyed(maps.save(path, content)).springs
    return np.array([each.up for each in sorted(springs, key=lambda each: each.box[0, 0])])


def test_tiled_objects_turn_clockwise_and_tiles_flip(tmp_path):
    turned = [maps.box(4 * at + 4, 9, 2, 1, name="Spring", rotation=angle) for at, angle in enumerate((0, 45, -90))]
    found = ups(tmp_path / "a.tmj", maps.tiled(GROUND, maps.object_layer(*turned, name="Things")))
    assert np.allclose(found, [(0, 0, 1), (ROOT_HALF, 0, ROOT_HALF), (-1, 0, 0)])
    # Tiled saves a quarter turn clockwise as a diagonal and a horizontal flip.
    gids = {"a": 1, "b": 1 | maps.FLIP_X, "c": 1 | maps.FLIP_Y, "d": 1 | maps.FLIP_DIAGONAL | maps.FLIP_X}
    found = ups(tmp_path / "a.tmj", maps.tiled(GROUND, maps.tile_layer("a.b.c.d.cc", "Springs", gids)))
    assert np.allclose(found, [(0, 0, 1), (0, 0, 1), (0, 0, -1), (1, 0, 0), (0, 0, -1)])


def test_godot_nodes_turn(tmp_path):
    flat = Scene("Node2D")
    flat.rectangle("Ground", (0, 300), (900, 32))
    flat.rectangle("Spring", (0, 0), kind="Area2D")
    flat.rectangle("Spring2", (100, 0), kind="Area2D", rotation=np.pi / 2)
    flat.rectangle("Spring3", (200, 0), kind="Area2D", scale=call("Vector2", 1, -1))
    assert np.allclose(ups(tmp_path / "a.tscn", flat.text), [(0, 0, 1), (1, 0, 0), (0, 0, -1)], atol=1e-5)
    scene = Scene()
    scene.box("Ground", (0, -9, 0), (20, 1, 20))
    scene.box(
        "Spring",
        kind="Area3D",
        parent=scene.add("Wall", "Node3D", transform=at(0, 0, 0, ((1, 0, 0), (0, 0, 1), (0, -1, 0)))),
    )
    assert np.allclose(ups(tmp_path / "b.tscn", scene.text), [(0, 1, 0)])  # its Y is the world's -Z, which is north


def test_unity_objects_turn(tmp_path):
    flat, scene = projects.Scene(), projects.Scene()
    flat.add("Ground", projects.box_2d((20, 1)), at=(0, -5, 0))
    flat.add("Spring", projects.box_2d(), rotation=projects.turn("z", 45))
    assert np.allclose(ups(tmp_path / "a.unity", str(flat)), [(-ROOT_HALF, 0, ROOT_HALF)], atol=1e-5)
    scene.add("Ground", projects.box((20, 1, 20)), at=(0, -5, 0))
    scene.add("Spring", projects.box((2, 0.2, 2)), rotation=projects.turn("x", 45))
    scene.add("Spring", projects.box((2, 2, 0.2)), rotation=projects.turn("x", -90), at=(5, 0, 0))  # from Blender
    assert np.allclose(ups(tmp_path / "b.unity", str(scene)), [(0, ROOT_HALF, ROOT_HALF), (0, 0, 1)], atol=1e-5)


def test_a_models_node_turns_and_one_that_was_made_with_z_up_stands_upright(tmp_path):
    ground = {"name": "Ground", "mesh": 0, "scale": [20, 1, 20], "translation": [-10, -9, -10]}
    on_a_wall = {"name": "Spring", "mesh": 0, "scale": [2, 0.2, 2], "rotation": [-ROOT_HALF, 0, 0, ROOT_HALF]}
    assert np.allclose(ups(tmp_path / "a.gltf", Document(ground, on_a_wall).gltf()), [(0, 1, 0)], atol=1e-5)
    nodes = (
        fbx_files.node("Ground", fbx_files.cube((-9, -9, -9), (9, -8, 9))),
        fbx_files.node("Spring", fbx_files.cube(), Lcl_Rotation=(-90, 0, 0)),
        fbx_files.node("Spring", fbx_files.cube((4, 0, 0), (6, 0.2, 2)), Lcl_Rotation=(0, 0, -45)),
    )
    assert np.allclose(
        ups(tmp_path / "a.fbx", fbx_files.fbx_text(*nodes)), [(0, 0, 1), (ROOT_HALF, 0, ROOT_HALF)], atol=1e-5
    )
