"""What opens the doors of Quake 2, Quake 3, Doom 3, Half-Life and Source."""

import pytest

from falldamage.levels.readers.formats import read_level
from levels.blockouts import FLOOR, box, entity, opened
from levels.readers.test_hammer import block, solid, thing, world
from levels.readers.wired import button, cube, door, left_open, panel, ways_to_open, wired
from support import shared

FOR_D, FOR_M = "Button for d", "Button for m"
BLUE_LOCK = entity("trigger_key", targetname="k", target="d", item="key_blue_key") + button("k")
BLUE_KEY = entity("key_blue_key", origin="99 99 16")
MASTER = entity("multisource", targetname="m") + button("m") + button("m", 2)
BOTH = ["Button 1 for m", "Button 2 for m"]


@pytest.mark.parametrize(
    ("game", "text", "ways"),
    [
        ("Quake 2", door("d") + BLUE_LOCK + BLUE_KEY, [["Blue key", "Button for k"]]),
        ("Quake 2", door("d") + BLUE_LOCK, [["Button for k"]]),  # the key is brought from another map
        ("Quake 2", door("d") + button("d", targetname="m") + button("m", 2), [[FOR_M]]),
        (
            "Quake 2",
            door("d") + entity("trigger_multiple", cube(2), target="d", targetname="m", spawnflags=4) + button("m"),
            [[FOR_M, "Trigger for d"]],
        ),
        ("Quake 2", entity("func_explosive", panel(), targetname="d") + button("d"), [[FOR_D]]),
        ("Quake 2", entity("func_wall", panel(), targetname="d", spawnflags=7) + button("d"), [[FOR_D]]),
        ("Quake 3", door("d", team="t") + door(east=3, team="t") + button("d"), [[FOR_D]]),
        ("Quake 3", door("d") + entity("target_delay", targetname="m", target="d") + button("m"), [[FOR_M]]),
        ("Half-Life", door(master="m") + MASTER, [BOTH]),
        ("Half-Life", door("d") + button("d", 4, master="m") + MASTER, [[*BOTH, FOR_D]]),
        ("Half-Life", door("d") + entity("multi_manager", targetname="m", **{"d#1": 2}) + button("m"), [[FOR_M]]),
        ("Half-Life", entity("func_breakable", panel(), targetname="d", spawnflags=1) + button("d"), [[FOR_D]]),
        ("Half-Life", entity("func_wall_toggle", panel(), targetname="d") + button("d"), [[FOR_D]]),
    ],
)
def test_each_game_has_its_own_locks(tmp_path, game, text, ways):
    level = wired(tmp_path, text, game=game)
    assert list(ways_to_open(level).values()) == [ways] and not level.open_doors


@pytest.mark.parametrize(
    ("game", "text", "reasons"),
    [
        ("Quake 2", door(spawnflags=8), []),  # no gold key, but No Monsters
        ("Quake 2", door("d") + entity("trigger_always", target="d") + button("d"), []),
        ("Quake 2", door("d") + entity("monster_tank", deathtarget="d"), ["only a monster's death opens it"]),
        ("Half-Life", door("d", spawnflags=256) + button("d"), []),
        ("Half-Life", entity("func_breakable", panel()), ["only a shot opens it"]),
        ("Half-Life", door("d") + button("d", health=1), ["a shot opens it"]),
    ],
)
def test_and_its_own_doors_that_are_no_gates(tmp_path, game, text, reasons):
    level = wired(tmp_path, text, game=game)
    assert not level.gates and list(left_open(level).values()) == reasons


def test_a_locked_door_of_doom_3_is_left_to_its_script(tmp_path):
    level = wired(tmp_path, "// brushDef3\n", door(locked=1), entity("func_door", panel(3), name="b"), game="Doom 3")
    assert not level.gates and list(left_open(level).values()) == ["only a script opens it"]


def outputs(*wires):
    """Each is an event, and then a target, an input and maybe a parameter, a delay and a number of times."""
    return "connections\n{\n" + "".join('"{}" "{}"\n'.format(*wire.split()) for wire in wires) + "}\n"


def source_button(name, *wires, flags=1024):
    return thing("func_button", solid(box(5, 6, 5, 6, 0, 1)), outputs(*wires), targetname=name, spawnflags=flags)


def source_level(folder, flags, *things):
    leaf = thing("func_door_rotating", solid(box(0, 0.2, 0, 2, 0, 3)), targetname="door1", spawnflags=flags)
    return opened(folder, "a.vmf", world(solid(FLOOR)) + leaf + "".join(things))


A, B = "Button a", "Button b"
COUNTER = thing("math_counter", outputs("OnHitMax door1,Open"), targetname="c", max=3, startvalue=1)
RELAY = thing("logic_relay", outputs("OnTrigger door1,Open"), targetname="r", StartDisabled=1)


@pytest.mark.parametrize(
    ("flags", "text", "ways"),
    [
        (0, source_button("a", "OnPressed door1,Open") + source_button("b", "OnPressed door1,Close"), [[A]]),
        (0, source_button("a", "OnPressed door*,Toggle") + source_button("b", "OnPressed door1,Kill"), [[A], [B]]),
        (256 | 2048, source_button("a", "OnPressed door1,Unlock"), [[A]]),
        (2048, source_button("a", "OnPressed door1,Unlock") + source_button("b", "OnPressed door1,Open"), [[A, B]]),
        (0, RELAY + source_button("a", "OnPressed r,Trigger") + source_button("b", "OnPressed r,Enable"), [[A, B]]),
        (0, COUNTER + "".join(source_button(name, "OnPressed c,Add,1,0,1") for name in "ab"), [[A, B]]),
        (0, COUNTER + source_button("a", "OnPressed c,Add,1,0,-1"), [[A]]),
        (0, COUNTER + source_button("a", "OnPressed c,Add,2,0,1"), [[A]]),
        (
            0,
            source_button("a", "OnPressed door1,Open", flags=1024 | 2048) + source_button("b", "OnPressed a,Unlock"),
            [[A, B]],
        ),
    ],
)
def test_sources_outputs_are_followed(tmp_path, flags, text, ways):
    assert ways_to_open(source_level(tmp_path, flags, text)) == {"door door1": ways}


@pytest.mark.parametrize(
    ("flags", "text", "reasons"),
    [
        (256, source_button("a", "OnPressed door1,Open"), []),
        (0, thing("logic_auto", outputs("OnMapSpawn door1,Open")), []),
        (256 | 2048, "", ["nothing in the map opens it"]),
        (0, source_button("a", "OnDamaged door1,Open"), ["only a shot opens it"]),
        (0, thing("npc_zombie", outputs("OnDeath door1,Open")), ["only a monster's death opens it"]),
    ],
)
def test_a_source_door_that_is_no_gate(tmp_path, flags, text, reasons):
    level = source_level(tmp_path, flags, text)
    assert not level.gates and list(left_open(level).values()) == reasons


def test_a_button_opens_the_door_in_one_copy_of_an_instance(tmp_path):
    leaf = thing("func_door", solid(box(0, 0.2, 0, 2, 0, 3)), targetname="d")
    (tmp_path / "room.vmf").write_text(block("world", classname="worldspawn") + leaf)
    copies = [
        thing("func_instance", file="room.vmf", targetname=n, origin=f"{x} 0 0") for n, x in (("p", 0), ("q", 99))
    ]
    text = world(solid(FLOOR)) + "".join(copies) + source_button("a", "OnPressed p,instance:d;Open")
    level = opened(tmp_path, "a.vmf", text)
    assert ways_to_open(level) == {"door p-d": [[A]]} and list(left_open(level)) == ["door q-d"]


def test_a_real_relay_must_be_enabled_before_its_button_works():
    level = read_level(shared("scenes/vmf/hammerous/Hammerous_course_v01.vmf"))
    assert ways_to_open(level)["door relay_test_doors"] == [["Button for relay_logic", "Button for relay_rotor"]]
    assert "door counter_test_doors" in left_open(level)  # two cubes open it
