"""One name gives one role whatever the format, with a reason, and any part can be made solid by hand."""

import json

import pytest

from falldamage.levels.readers.formats import read_level
from levels import maps
from levels.blockouts import FLOOR, Document, box, brush, entity, obj_text
from levels.readers import fbx_files
from levels.readers.godot.scenes import Scene
from levels.readers.test_hammer import solid, thing, world
from levels.readers.unity import projects
from support import ROOT, command

CUBE = box(0, 1, 0, 1, 0, 3)
CASES = ROOT / "tests/cases/readers"


def godot(name, add):
    scene = Scene()
    add(scene, name)
    return scene.text


def unity(name, collider):
    scene = projects.Scene()
    scene.add(name, collider)
    return str(scene)


def ldtk(name):
    project = maps.ldtk(maps.ldtk_room("1"))
    project["defs"]["layers"][0]["intGridValues"] = [{"value": 1, "identifier": name.replace(" ", "_")}]
    project["levels"][0]["layerInstances"][0]["__identifier"] = "IntGrid"
    return project


def group(name):
    return entity("func_group", brush(CUBE), _tb_id=1, _tb_type="_tb_group", _tb_name=name)


WRITERS = {
    "layer.tmj": lambda name: maps.tiled(maps.tile_layer("#", name)),
    "object.tmj": lambda name: maps.tiled(maps.object_layer(maps.box(0, 0, 1, 1, name=name), name="Objects")),
    "tile.tmj": lambda name: maps.tiled(
        maps.tile_layer("#", "Main"), tilesets=[maps.TILESET | {"tiles": [{"id": 0, "type": name}]}]
    ),
    "value.ldtk": ldtk,
    "object.obj": lambda name: obj_text(**{name: CUBE}),
    "node.gltf": lambda name: Document({"name": name, "mesh": 0}).gltf(),
    "parent.gltf": lambda name: Document({"name": name, "children": [1]}, {"name": "Cube", "mesh": 0}).gltf(),
    "node.fbx": lambda name: fbx_files.fbx_text(fbx_files.node(name, fbx_files.cube())),
    "3d.tscn": lambda name: godot(name, Scene.box),
    "2d.tscn": lambda name: godot(name, Scene.rectangle),
    "3d.unity": lambda name: unity(name, projects.box()),
    "2d.unity": lambda name: unity(name, projects.box_2d()),
    "texture.map": lambda name: entity("worldspawn", brush(CUBE, name.replace(" ", "_"))),
    "class.map": lambda name: entity("worldspawn") + entity(name.replace(" ", ""), brush(CUBE)),
    "group.map": lambda name: entity("worldspawn") + group(name),
    "material.vmf": lambda name: world(solid(CUBE, f"custom/{name.replace(' ', '_')}")),
    "class.vmf": lambda name: world() + thing(name.replace(" ", ""), solid(CUBE)),
}
ROLES = {"Water Tower": "solid", "Lava Rock": "solid", "Spike Platform": "kill", "Kill Wall": "kill", "Traps": "kill"}
ROLES |= {"Lava Cave": "solid", "Rope Bridge": "solid", "Trap Floor": "solid", "Lava 2": "kill", "Water": "water"}


def only_part(folder, file, name):
    (part,) = read_level(maps.save(folder / file, WRITERS[file](name))).parts
    return part


@pytest.mark.parametrize("file", WRITERS)
def test_a_name_gives_one_role_in_every_format(tmp_path, file):
    parts = {name: only_part(tmp_path, file, name) for name in ROLES}
    assert {name: part.role for name, part in parts.items()} == ROLES
    assert "traps" in parts["Traps"].reason.lower() and all(part.reason for part in parts.values())


def test_a_reason_names_what_decided(tmp_path):
    scene = Scene()
    scene.box("Floor")
    scene.box("Basin", kind="Area3D", groups=["lava"])
    scene.box("Bottom", kind="Area3D", script=scene.link("kill_zone.gd", "Script"))
    scene.box("Cube", parent=scene.add("Spikes", "Node3D"))
    scene.box("Climb Icon", kind="Area3D")
    assert [(part.role, part.reason) for part in scene.read(tmp_path).parts] == [
        ("solid", "it has collision"),
        ("kill", 'its group is "lava"'),
        ("kill", 'its script is "kill_zone"'),
        ("kill", 'its parent is "Spikes"'),
        ("ignore", "it is an area, and nothing says what it does"),
    ]


def test_the_command_gives_each_reason(tmp_path, capsys):
    path = maps.save(tmp_path / "a.obj", obj_text(Floor=FLOOR, Lava=CUBE, Rock=box(4, 5, 0, 1, 0, 3)))
    assert command(capsys, "level", path, "--role", "Rock=water", "--json").json["parts"] == [
        {"key": "Floor", "role": "solid", "reason": 'its name is "Floor"'},
        {"key": "Lava", "role": "kill", "reason": 'its name is "Lava"'},
        {"key": "Rock", "role": "water", "reason": "its role is set by hand"},
    ]
    assert 'kill: "Lava", because its name is "Lava".' in command(capsys, "level", path).out


def test_a_property_that_is_only_a_condition_gives_no_role(tmp_path):
    switch = maps.box(0, 0, 1, 1, type="Lever", properties=[{"name": "requireOnGround", "value": True}])
    (part,) = read_level(maps.save(tmp_path / "a.tmj", maps.tiled(maps.object_layer(switch, name="Objects")))).parts
    assert part.role == "ignore"


@pytest.mark.parametrize(
    ("file", "verdict"),
    [
        ("level-loader.unity", "no-way"),
        ("level-ending.unity", "finishable"),
        ("platform-named-as-its-path.tmx", "finishable"),
        ("saw-is-a-lift.tmx", "no-way"),
    ],
)
def test_structure_outranks_names(capsys, file, verdict):
    assert command(capsys, "level", CASES / file, "--json").json["verdict"] == verdict


def test_the_line_that_a_platform_follows_is_no_floor(tmp_path):
    line = maps.through((0, 0), (9, 0), kind="polyline", name="platform 1")
    lift = maps.box(0, 0, 2, 1, type="Lift", properties=[{"name": "line", "value": "platform 1"}])
    path = maps.save(tmp_path / "a.tmj", maps.tiled(maps.object_layer(line, lift, name="Objects")))
    assert maps.roles(path) == {"Objects: platform": "ignore", "Objects: Lift": "moving"}


def art_in_ldtk(kind, tiles):
    room = maps.ldtk_room(".. .. .. ..")
    cells = [{"px": [0, 16]}, {"px": [0, 48]}, {"px": [16, 48]}]
    room["layerInstances"][0] |= {"__identifier": "Art", "__type": kind, tiles: cells}
    return maps.ldtk(room)


STEP = {"mesh": 0, "name": "Decor", "scale": [4, 2, 4]}, {"mesh": 0, "name": "Decor", "scale": [9, -1, 9]}
WITHOUT_COLLISION = {
    "a.tmj": ("Art", lambda: maps.tiled(maps.tile_layer(".. #. .. ##", "Art"))),
    "tiles.ldtk": ("Art", lambda: art_in_ldtk("Tiles", "gridTiles")),
    "auto.ldtk": ("Art (no collision)", lambda: art_in_ldtk("AutoLayer", "autoLayerTiles")),
    "a.obj": ("Decor", lambda: obj_text(Decor=box(0, 4, 0, 4, 0, 2) + FLOOR, Water=box(30, 31, 0, 1, 0, 1))),
    "a.gltf": ("Decor", lambda: Document(*STEP, {"mesh": 0, "name": "Water", "translation": [30, 0, 0]}).gltf()),
    "a.fbx": (
        "Decor",
        lambda: fbx_files.fbx_text(
            fbx_files.node("Decor", fbx_files.cube(high=(4, 2, 4))),
            fbx_files.node("Decor", fbx_files.cube((-9, -1, -9), (9, 0, 9))),
            fbx_files.node("Water", fbx_files.cube((30, 0, 0), (31, 1, 1))),
        ),
    ),
}


@pytest.mark.parametrize("file", WITHOUT_COLLISION)
def test_art_can_be_made_solid_where_nothing_else_collides(tmp_path, capsys, file):
    key, content = WITHOUT_COLLISION[file]
    path = maps.save(tmp_path / file, content())
    refused = command(capsys, "level", path)
    assert refused.code == 2 and json.dumps(key) in refused.err
    ledges = command(capsys, "level", path, "--role", f"{key}=solid", "--json").json["ledges"]
    assert 2 in [ledge["fallHeight"] for ledge in ledges]
