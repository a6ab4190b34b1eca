"""What opens each door: the policy, by way of Tiled objects."""

import random

import pytest

from falldamage.levels.guessing.devices import device_named
from falldamage.levels.markers import Key
from falldamage.levels.readers.formats import read_level
from levels.guessing.locks_in_words import lock_text, locks
from levels.guessing.released_parts import geometry_by_key
from levels.maps import box, object_layer, save, tiled
from levels.ways.building import play

NAMES = {
    "door": "Door, Red Door, Door_Red, reddoor, Gate (2), KeyDoor, Stone Door, DoorController, Lock Block, RedLock, "
    "Key Block, Locked Wall, Portcullis, LightDoor, Boss Door",
    "key": "Key, RedKey, key_gold.001, DoorKey, Keycard, BlueCard, Key Pickup, Key Trigger, Boss Key, Wall Key",
    "switch": "Lever, Door Switch, PressurePlate2, Floor Button, Lever Trigger",
    "trigger": "Door Trigger, TriggerArea, hiddendoortrigger, PlateLeft",
    None: "Key Light, Keyboard, Keystone, Monkey, Turkey, KeyFrame, Key Frames, UI Key, HUD_Key_Red, KeyIcon, "
    "Key Manager, Door Frame, Wall Door, Doorway, Gate Arch, Trap Door, Navigate, Rotation Lock, Locked Chest, Card, "
    "Clock, Block, Level Switch, Camera Switch, Piano Key, Key Spawner, Outdoor, Key Ledge, KeyStone",
}


@pytest.mark.parametrize("kind", NAMES)
def test_names(kind):
    found = {name: device_named(name) for name in NAMES[kind].split(", ")}
    assert {name: device and device.value for name, device in found.items()} == dict.fromkeys(found, kind)


class To(int):
    """The place of another object among those given."""


def _property(name, value):
    if isinstance(value, list):
        return {"name": name, "type": "list", "value": [_property("", each) for each in value]}
    return (
        {"name": name, "value": value + 1, "type": "object"}
        if isinstance(value, To)
        else {"name": name, "value": value}
    )


def thing(kind, name="", **values):
    return {"type": kind, "name": name, "properties": [_property(*each) for each in values.items()]}


@pytest.fixture
def level_of(tmp_path):
    def read(*things):
        named = [thing(each) if isinstance(each, str) else each for each in things]
        objects = [box(3 * at, 0, 1, 2, id=at + 1) | each for at, each in enumerate(named)]
        markers = [box(-9, 0, 1, 1, name="Start"), box(-5, 0, 1, 1, name="Goal")]
        layers = object_layer(box(-9, 2, 99, 1)), object_layer(*objects, *markers, name="Things")
        return read_level(save(tmp_path / "a.tmj", tiled(*layers)))

    return read


@pytest.mark.parametrize(
    ("things", "expected"),
    [
        # References.
        ([thing("Door", key=To(1)), "Key"], ["Key"]),
        (["Door", thing("Door Switch", target=To(0))], ["Door Switch"]),
        ([thing("Door", link=To(1)), "Lever"], ["Lever"]),
        ([thing("Door", keys=[To(1), To(2)]), thing("Key", "A"), thing("Key", "B")], ["(A and B)"]),
        (["Door", thing("Lever", "A", opens=To(0)), thing("Lever", "B", opens=To(0))], ["(A or B)"]),
        ([thing("Door", requireAll=True), *(thing("Lever", name, door=To(0)) for name in "AB")], ["(A and B)"]),
        ([thing("Door", inside=To(1), outside=To(2)), thing("Lever", "A"), thing("Lever", "B")], ["(A or B)"]),
        ([thing("Door", levers=[To(1), To(2)]), *(thing("Lever", n, door=To(0)) for n in "AB")], ["(A and B)"]),
        (
            [thing("Door", keys=[To(1), To(2)]), "Red Key", "Key", thing("Lever", door=To(0))],
            ["((Red Key and Key) or Lever)"],
        ),
        ([thing("Door", levers=[To(1), To(2)], logic="Or"), thing("Lever", "A"), thing("Lever", "B")], ["(A or B)"]),
        ([thing("Door", needs=To(1)), "Gem"], ["Gem"]),
        (["Door", thing("Trigger", onEnter=To(0))], ["Trigger"]),
        (["Secret Wall", thing("Lever", target=To(0))], ["Lever"]),
        (["Door", thing("Trigger", closes=To(0))], []),
        (["Door", thing("Arena Trigger", door=To(0))], []),
        (["Door", thing("Camera", lookAt=To(0))], []),
        ([thing("Door", light=To(1)), "Lamp"], []),
        (["Door", thing("Shoot Switch", door=To(0))], []),
        (["Door", thing("Lever", door=To(0)), thing("Enemy", onDeath=To(0))], []),
        ([thing("Door", open=True), thing("Lever", door=To(0))], []),
        ([thing("Door", key=To(99)), "Key"], []),
        # IDs.
        ([thing("door", key="white_crystal"), thing("key", "white_crystal"), thing("key", "other")], ["white_crystal"]),
        (
            [thing("Door", requiredItem="RedCard"), thing("Item", type="RedCard"), thing("Item", type="Key")],
            ["RedCard"],
        ),
        ([thing("Door", keyId=2, doorId=1), thing("Key", "A", keyId=1), thing("Key", "B", keyId=2)], ["B"]),
        ([thing("Door", lockId="x"), thing("Key", lockId="x")], ["Key"]),
        ([thing("Gate", channel=3), thing("Lever", "A", channel=3), thing("Lever", "B", channel=4)], ["A"]),
        ([thing("Door", color="red"), thing("Key", color="red")], ["Key"]),
        ([thing("Door", "cellar"), thing("Lever", opens="cellar")], ["Lever"]),
        ([thing("Door", key="gold"), thing("Chest", content="Gold Key")], ["Gold Key"]),
        ([thing("Door", triggered_id=1), thing("Switch", triggers=1)], ["Switch"]),
        ([thing("Door", keys="red, blue"), "Red Key", "Blue Key"], ["(Red Key and Blue Key)"]),
        ([thing("", type="lock", color="red"), thing("", type="key", color="red")], ["key"]),
        ([thing("Gate", triggerName="Open"), thing("Lever", triggerName="Open")], []),
        ([thing("Gate", channel=0), thing("Lever", channel=0)], []),
        ([thing("Door", interactKey=101), thing("Lever", interactKey=101)], []),
        ([thing("Door", key=101), thing("Lever", key=101)], []),
        ([thing("Door", keyId=1, locked=False), thing("Key", keyId=1)], []),
        ([thing("Locked Door", key="white_crystal"), thing("key", "master")], []),
        ([thing("Door", key="gold"), thing("Enemy", content="Gold Key")], []),
        # Names.
        (["Red Door", "Blue Door", "Blue Key", "Red Key"], ["Red Key?", "Blue Key?"]),
        (["Golden Gate", "Big Gold Key"], ["Big Gold Key?"]),
        ([thing("Door", colour="red"), "Red Key"], ["Red Key?"]),
        (["Door 1", "Door 2", "Key 02"], ["Key 02?"]),
        (["Cellar Door", "Cellar Key", "Attic Door"], ["Cellar Key?"]),
        (["Green Gate", "Green Switch"], ["Green Switch?"]),
        (["Locked Door", "Door", "Key"], ["Key?"]),
        ([thing("Door", locked=True), "Rusty Key"], ["Rusty Key?"]),
        ([thing("Door", keysRequired=2), *(thing("Key", name) for name in "ABC")], ["2 of (A, B, C)?"]),
        (["Red Door", "Red Key", "Locked Door", "Key"], ["Red Key?", "Key?"]),
        (["Door", "Key"], []),
        (["Unlocked Door", "Key"], []),
        (["Locked Door", "Key", "Key"], []),
        (["Locked Door", "Locked Door", "Key"], []),
        (["Locked Red Door", "Blue Key"], []),
        (["Locked Door", "Key Light"], []),
        (["Door", "Door2", "Key", "Key2"], []),
        (["Left Gate", "Left Lever"], []),
        (["Dungeon Door"] * 3 + ["Dungeon Key"], []),
        (["Red Wall", "Red Key"], []),
        (["Locked Door", "Key", thing("Enemy", drops=To(1))], []),
    ],
)
def test_what_opens_a_door(level_of, things, expected):
    level = level_of(*things)
    assert list(locks(level).values()) == expected
    assert not level.teleports


def test_a_door_that_points_at_a_door_is_a_teleporter_even_if_it_is_locked(level_of):
    level = level_of(thing("Red Door", target=To(1)), "Red Door", "Red Key")
    assert len(level.teleports) == 1 and not level.gates and not level.open_doors


def test_a_locked_exit_is_the_goal_and_a_gate(level_of):
    level = level_of(thing("Exit", key=To(1)), "Key")
    assert list(locks(level).values()) == ["Key"] and "Exit" in [goal.name for goal in level.goals]


@pytest.mark.parametrize("goals", [[], [(168, 48)]], ids=["the file's", "the designer's"])
def test_the_player_walks_past_a_locked_exit_to_fetch_its_key(tmp_path, goals):
    """The exit fills the corridor, 8 m from the start. The key is 10 m further on."""
    walls = object_layer(box(0, -1, 30, 1), box(0, 3, 30, 1))
    things = (
        box(2, 3, 0, 0, name="Start"),
        box(10, 0, 1, 3) | thing("door", level="next", key="brass"),
        box(20, 2, 1, 1) | thing("key", "brass"),
    )
    level = read_level(save(tmp_path / "a.tmj", tiled(walls, object_layer(*things, name="Things"))))
    way = play(level, goals=goals).result.cheapest
    assert [visit.name for visit in way.visits] == ["brass"] and way.length == pytest.approx(18 + 10, abs=2.5)


def test_any_other_door_counts_as_open_with_its_reason(level_of):
    doors = ["Door", thing("Door", locked=True), thing("Door", key="skull"), thing("Door", requireAllDead=True)]
    level = level_of(
        *doors, "Door", thing("Boss", onDeath=To(4)), thing("Door", opened=True), "Exit Door", "Door Frame"
    )
    assert [(door.box[0][0] / 48, door.reason) for door in level.open_doors] == [
        (0, "nothing says what opens it"),
        (1, "it is locked, and it is not known which key opens it"),
        (2, 'it asks for "skull", which is not found'),
        (3, 'its property "requireAllDead" is on, and it is not known what that waits for'),
        (4, 'it seems to wait for "Boss", which is an enemy'),
    ]


def test_a_lift_waits_for_its_switch_and_takes_its_path_along(level_of):
    lifts = thing("Lift", target=To(3)), "Lift", thing("Lift", requiresPower=True)
    level = level_of(*lifts, {"point": True, "y": -80}, thing("Lever", lift=To(0)))
    assert locks(level) == {"Things: Lift (Lever)": "Lever"}
    assert [(travel.part, len(travel.offsets)) for travel in level.travels] == [
        ("Things: Lift (Lever)", 2),
        *[("Things: Lift", 1)] * 2,
    ]
    assert {part.role for part in level.parts if "Lift" in part.key} == {"moving"}
    assert [door.box[0][0] for door in level.open_doors] == [96]


def test_a_point_is_a_key_and_every_key_is_listed(level_of):
    level = level_of(thing("Key", "Spare") | {"point": True}, "Lever", "Trigger")
    assert level.keys == (Key(((0, 0), (0, 0)), "Spare"), Key(((48, 0), (64, 32)), "Lever"))


def test_too_many_doors_stay_open_and_the_level_is_still_read(level_of):
    level = level_of(*["Red Door"] * 1001, "Red Key")
    assert not level.gates and not level.unread and "not worked out what opens what" in level.notes[0]


@pytest.mark.parametrize("seed", range(10))
def test_each_lock_gets_a_part_and_a_saved_role_still_covers_every_door(level_of, seed):
    chance = random.Random(seed)
    wanted = [chance.choice(["", "a", "b", "c", "lost"]) for _ in range(chance.randint(2, 9))]
    level = level_of(*(thing("Door", key=each) for each in wanted), *(thing("Key", name) for name in "abc"))
    lefts = {part.key: sorted(pieces[:, 0] / 48) for part, pieces in zip(level.parts, level.pieces, strict=True)}
    assert {lock_text(gate.lock): lefts[gate.part] for gate in level.gates} == {
        name: [at for at, each in enumerate(wanted) if each == name] for name in set("abc") & set(wanted)
    }
    assert geometry_by_key(level)["Things: Door"] == 2 * 16 * 32 * len(wanted)
    assert sum(part.count for part in level.parts if "Door" in part.key) == len(wanted)
