"""How each format states what opens a door."""

import base64
import struct

import pytest

from falldamage.levels.readers.formats import read_level
from levels import blockouts
from levels.blockouts import Document, opened, roles
from levels.guessing.locks_in_words import locks
from levels.maps import TILESET, box, ldtk, ldtk_room, object_layer, save, tile_layer, tiled
from levels.readers import fbx_files
from levels.readers.godot import scenes as godot
from levels.readers.unity import projects as unity
from support import shared

TMX = """<map orientation="orthogonal" width="9" height="9" tilewidth="16" tileheight="16"><objectgroup name="Things">
<object id="1" type="Door" x="0" y="0" width="16" height="32" {}>{}</object>
<object id="2" type="Key" name="A" x="32" y="0"/><object id="3" type="Key" name="B" x="64" y="0"/>
</objectgroup></map>"""


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ('<property name="with" type="object" value="3"/>', "B"),
        (
            '<property name="keys" type="list"><item type="object" value="2"/>'
            '<item type="object" value="3"/></property>',
            "(A and B)",
        ),
        (
            '<property name="lock" type="class"><properties>'
            '<property name="key" type="object" value="2"/></properties></property>',
            "A",
        ),
    ],
)
def test_tmx_has_references_in_lists_and_classes(tmp_path, written, expected):
    level = read_level(save(tmp_path / "a.tmx", TMX.format("", f"<properties>{written}</properties>")))
    assert locks(level) == {"Things: Door": expected}


def test_a_tiled_template_keeps_the_type_of_a_property(tmp_path):
    written = '<properties><property name="with" type="object" value="3"/></properties>'
    save(tmp_path / "door.tx", '<template><object type="Door"/></template>')
    assert locks(read_level(save(tmp_path / "a.tmx", TMX.format('template="door.tx"', written)))) == {
        "Things: Door": "B"
    }


def test_a_member_of_a_class_in_json_may_be_an_object(tmp_path):
    door = box(0, 0, 1, 2, type="Door", properties=[{"name": "lock", "type": "class", "value": {"key": 7}}])
    level = read_level(save(tmp_path / "a.tmj", tiled(object_layer(door, box(3, 0, 1, 1, id=7, type="Key"), name="A"))))
    assert locks(level) == {"A: Door": "Key"}


def test_tiles_are_keys_and_lock_blocks_but_not_in_scenery(tmp_path):
    kinds = {"k": "Yellow Key", "L": "Yellow Lock", "B": "Blue Lock"}
    tileset = TILESET | {"tiles": [{"id": at, "type": name} for at, name in enumerate(kinds.values(), 1)]}
    gids = {"#": 1, "k": 2, "L": 3, "B": 4}
    layers = tile_layer("...LB k..LB #####", gids=gids), tile_layer("k.... ..... .....", "Background", gids)
    level = read_level(save(tmp_path / "a.tmj", tiled(*layers, tilesets=[tileset])))
    assert locks(level) == {"Ground: Yellow Lock": "Yellow Key?"}
    assert [key.box for key in level.keys] == [((0, 16), (16, 32))]
    assert (roles(level)["Ground: Yellow Lock"], roles(level)["Ground: Blue Lock"]) == ("ignore", "solid")


def entity(name, x, iid="", **fields):
    values = [{"__identifier": key, "__value": value} for key, value in fields.items()]
    return {"__identifier": name, "iid": iid, "px": [16 * x, 0], "width": 16, "height": 16, "fieldInstances": values}


def rooms_of(folder, *contents, **more):
    rooms = [ldtk_room("..... 11111", 5 * at, 0, some, identifier="AB"[at]) for at, some in enumerate(contents)]
    return read_level(save(folder / "a.ldtk", ldtk(*rooms, **more)))


def test_ldtk_references_go_either_way(tmp_path):
    doors = entity("Door", 0, "a"), entity("Door", 1, "b"), entity("Door", 2, key={"entityIid": "k"})
    button = entity("Button", 3, targets=[{"entityIid": "a"}, {"entityIid": "b"}])
    level = rooms_of(tmp_path, [*doors, button, entity("Key", 4, "k")])
    assert locks(level) == {"Entities: Door (Button)": "Button", "Entities: Door (Key)": "Key"}
    assert not level.teleports


def test_a_door_takes_the_key_of_its_own_room(tmp_path):
    room = [entity("Door", 0, requiredItem="RedCard"), entity("Item", 2, type="RedCard")]
    level = rooms_of(tmp_path, room, room)
    assert {gate.part: [key.box[0][0] for key in gate.lock.openers] for gate in level.gates} == {
        "Entities: Door (A, RedCard)": [32],
        "Entities: Door (B, RedCard)": [112],
    }


def test_a_key_comes_from_another_room_only_if_the_player_does(tmp_path):
    start, key, door = entity("Player", 0), entity("Red_Key", 2), entity("Red_Door", 2)
    assert locks(rooms_of(tmp_path, [start, key], [door])) == {"Entities: Red_Door": "Red_Key?"}
    assert not rooms_of(tmp_path, [start, key], [start, door]).gates
    assert not rooms_of(tmp_path, [start, key], [door], worldLayout="LinearHorizontal").gates


@pytest.fixture
def side():
    scene = godot.Scene("Node2D")
    scene.rectangle("Floor", (0, 16), (640, 32))
    return scene


def connect(scene, source, target, method):
    scene.nodes.append(f'[connection signal="body_entered" from="{source}" to="{target}" method="{method}"]\n')


def test_godot_node_paths_and_signals(side, tmp_path):
    script = side.link("thing.gd", "Script")
    for name in ("Door", "Door2", "Door3", "Door4"):
        values = {"script": script, "plates": '[NodePath("../Plate"), NodePath("../Plate2")]'} if name == "Door" else {}
        side.rectangle(name, **values)
    for x, name in enumerate(("Plate", "Plate2", "Zone", "Zone2")):
        side.rectangle(name, (100 * x, 0), kind="Area2D")
    side.rectangle("Lever", kind="Area2D", script=script, target='NodePath("../Door2/CollisionShape2D")')
    connect(side, "Zone", "Door3", "_on_zone_body_entered")
    connect(side, "Zone2", "Door4", "close")
    level = side.read(tmp_path)
    assert locks(level) == {"Door": "(Plate and Plate2)", "Door2": "Lever", "Door3": "Zone"}
    assert [door.part for door in level.open_doors] == ["Door4"]
    assert level.gates[2].lock.openers[0].box == ((168, -16), (232, 16))


def test_a_godot_scene_brings_its_connections_along_and_its_frame_stays_solid(side, tmp_path):
    puzzle = godot.Scene("Node2D", name="Puzzle")
    gate = puzzle.add("Gate", "Node2D")
    puzzle.rectangle("Bars", parent=gate)
    puzzle.rectangle("Frame", parent=gate)
    puzzle.rectangle("Button", (-99, 0), kind="Area2D")
    connect(puzzle, "Button", "Gate", "open")
    puzzle.save(tmp_path / "puzzle.tscn")
    for x in (0, 300):
        side.add(f"Puzzle{x}", instance="puzzle.tscn", position=godot.call("Vector2", x, 0))
    level = side.read(tmp_path)
    assert [(gate.part, gate.lock.openers[0].box[0][0]) for gate in level.gates] == [
        ("Bars (Button)", -131),
        ("Bars (Button 2)", 169),
    ]
    assert roles(level)["Frame"] == "solid"
    assert all(part.saved_in({"puzzle.tscn: Bars": "kill"}) for part in level.parts if "Bars" in part.key)


def test_what_is_no_key_in_godot(side, tmp_path):
    side.rectangle("Red Door")
    side.rectangle("Gate")
    somewhere = godot.call("Vector2", 9, 9)
    side.add("Red Key", "Sprite2D", side.add("Overlay", "CanvasLayer"), position=somewhere)
    side.add("RedKey", "PointLight2D", position=somewhere)
    side.rectangle("Red Key", kind="Area2D", parent=side.add("Enemy", "Node2D"))
    side.rectangle("Red Key2", kind="Area2D", process_mode=4)
    side.add("Sprite2D", "Sprite2D", side.rectangle("Red Key3", kind="Area2D", visible=False))
    level = side.read(tmp_path)
    assert not level.gates and not level.keys and roles(level)["Gate"] == "solid"
    assert [door.part for door in level.open_doors] == ["Red Door"]


def test_each_clump_of_a_godot_tile_layer_is_a_key(side, tmp_path):
    side.rectangle("Red Door")
    source = side.resource("TileSetAtlasSource", **{"0:0/0": 0})
    cells = b"\0\0" + b"".join(struct.pack("<6h", x, 0, 0, 0, 0, 0) for x in (2, 9))
    data = f'PackedByteArray("{base64.b64encode(cells).decode()}")'
    side.add("Red Keys", "TileMapLayer", tile_set=side.resource("TileSet", sources__0=source), tile_map_data=data)
    assert [key.box[0] for key in side.read(tmp_path).gates[0].lock.openers] == [(32, 0), (144, 0)]


TRIGGER = unity.box(m_IsTrigger=1)


def event(target, method, argument=0):
    call = {"m_Target": unity.link(target), "m_MethodName": method, "m_Arguments": {"m_BoolArgument": argument}}
    return {"m_PersistentCalls": {"m_Calls": [call]}}


def test_unity_fields_events_and_ids(tmp_path):
    scene = unity.Scene()
    scene.add("Floor", unity.box())
    key = scene.add("Key", TRIGGER, at=(5, 1, 2))
    scene.add("A", unity.box(), unity.script("Door", requiredKey=unity.link(key)))
    second, third = (scene.add(name, unity.box()) for name in ("Gate", "Gate (1)"))
    scene.add("Lever", TRIGGER, unity.script(onPull=event(second, "SetActive")))
    scene.add("Zone", TRIGGER, unity.script(onEnter=event(third, "SetActive", 1)))
    scene.add("Camera", ("Camera", {}), unity.script(target=unity.link(third)))
    scene.add("Vault Door", unity.box(), unity.script(keyType=2, isLocked=1, interactKey=101))
    scene.add("Keycard", TRIGGER, unity.script(keyType=2))
    scene.add("Blue Door", unity.box())
    scene.add("Blue Key", TRIGGER, m_IsActive=0)
    scene.add("Blue Key", ("Light", {}), at=(1, 1, 1))
    level = unity.Project(tmp_path).open(scene)
    assert locks(level) == {"A": "Key", "Gate": "Lever", "Vault Door": "Keycard"}
    assert level.gates[0].lock.openers[0].box == ((4.5, 0.5, 1.5), (5.5, 1.5, 2.5))
    assert roles(level)["Gate (1)"] == "solid" and [door.part for door in level.open_doors] == ["Blue Door"]


def test_a_unity_switch_makes_a_lift_and_a_bridge_wait(tmp_path):
    scene = unity.Scene()
    scene.add("Floor", unity.box())
    lift = scene.add("Lift", unity.box(), unity.script("Elevator", moveOffset=unity.xyz(0, 5, 0)))
    bridge, floor = scene.add("Bridge", unity.box(), at=(4, 0, 0)), scene.add("Moving Wall", unity.box((4, 1, 4)))
    scene.add("Button", TRIGGER, unity.script(targets=[unity.link(each) for each in (lift, bridge, floor)]))
    level = unity.Project(tmp_path).open(scene)
    assert locks(level) == {"Lift (moving)": "Button", "Bridge": "Button"}
    assert {travel.part: travel.offsets[-1] for travel in level.travels} == {
        "Lift (moving)": (0, 5, 0),
        "Bridge": (0, 0, 0),
    }
    assert roles(level)["Bridge"] == "moving" and roles(level)["Moving Wall"] == "solid"


def test_models_pair_by_names(tmp_path):
    names = ["Floor", "Red Door", "Red Key", "Red Door Frame"]
    cube = blockouts.box(0, 1, 0, 1, 0, 1)
    files = {
        "a.glb": Document(*({"mesh": 0, "name": name} for name in names)).glb(),
        "a.obj": blockouts.obj_text(**dict.fromkeys(names, cube)),
        "a.fbx": fbx_files.fbx_text(*(fbx_files.node(name, fbx_files.cube()) for name in names)),
    }
    for name, content in files.items():
        assert locks(opened(tmp_path, name, content)) == {"Red Door": "Red Key?"}, name


def test_in_a_model_a_group_is_a_door_and_an_empty_node_a_key(tmp_path):
    cube = {"mesh": 0, "name": "Cube"}
    nodes = {"name": "Locked Door", "children": [1]}, cube, cube, {"name": "Key", "translation": [3, 1, 0]}
    level = opened(tmp_path, "a.glb", Document(*nodes).glb())
    assert locks(level) == {"Cube (Key)": "Key?"} and roles(level) == {"Cube": "solid", "Cube (Key)": "ignore"}
    assert level.keys[0].box == ((3, 1, 0), (3, 1, 0))


def test_shipped_games_have_the_locks_that_their_code_checks():
    """Nuclear Blaze checks `requiredItem`, and Hawkthorne `key`. The white crystal is in another level."""
    blaze = read_level(shared("shipped/nuclear-blaze/res/levels/world.ldtk"))
    cards = [(f"Level_{room}", f"{colour}Card") for room in (5, 6) for colour in ("Red", "Blue")]
    assert locks(blaze) == {f"Entities: Door ({room}, {key})": key for room, key in (*cards, ("Level_7", "Key"))}
    maps = {path.stem: locks(read_level(path)) for path in shared("shipped/hawkthorne/src/maps").glob("black*")}
    assert maps == {"black-caverns": {"nodes: door (black_caverns)": "black_caverns"}, "black-caverns-2": {}}
