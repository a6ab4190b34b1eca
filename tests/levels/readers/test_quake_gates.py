"""What opens the doors of a Quake map, by doors.qc, buttons.qc, triggers.qc, plats.qc and items.qc."""

import random
from itertools import combinations

import pytest

from falldamage.levels.gates import gates_of
from falldamage.levels.part_rows import shared_rows
from falldamage.model.levels import LevelSettings
from levels.blockouts import box, brush, entity, roles
from levels.readers.wired import button, cube, door, is_opened, left_open, panel, ways_to_open, wired

GOLD, SILVER, DONT_LINK, START_OPEN, TOGGLE = 8, 16, 4, 1, 32
SLAB = brush(box(0, 2, 0, 2, 3, 4))
FOR_D = "Button for d"


def test_a_key_door_waits_for_any_key_of_its_metal(tmp_path):
    keys = [entity(name, origin=f"{x} 200 24") for name, x in (("item_key1", 0), ("item_key2", 99), ("item_key2", 199))]
    level = wired(tmp_path, door(spawnflags=GOLD), door(east=3, spawnflags=SILVER), *keys)
    assert ways_to_open(level) == {
        "gold key door": [["Gold key 1"], ["Gold key 2"]],
        "silver key door": [["Silver key"]],
    }
    assert roles(level)["gold key door"] == "ignore" and not any(gate.is_guessed for gate in level.gates)


@pytest.mark.parametrize(("height", "bottom"), [(24, 0), (200, 0), (400, 376)])
def test_a_key_drops_up_to_256_units_and_is_15_wider_to_the_touch(tmp_path, height, bottom):
    (key,) = wired(tmp_path, entity("item_key2", origin=f"100 100 {height}")).keys
    assert key.box == ((69, 69, bottom), (131, 131, bottom + 56))


def test_a_key_on_a_lift_is_also_had_where_the_lift_takes_it(tmp_path):
    lift = entity("func_door", SLAB, angle=-2, lip=-96, targetname="d")
    level = wired(tmp_path, lift, button("d"), door(east=4, spawnflags=GOLD), entity("item_key2", origin="32 32 160"))
    assert ways_to_open(level)["gold key door"] == [[FOR_D, "Gold key, once it has moved"], ["Gold key"]]
    assert {key.name: key.box[0][2] for key in level.keys if "Gold" in key.name} == {
        "Gold key": 128,
        "Gold key, once it has moved": 0,
    }


@pytest.mark.parametrize(
    ("opener", "name"),
    [
        (button("d"), FOR_D),
        (entity("trigger_once", cube(), target="d"), "Trigger for d"),
        (entity("trigger_multiple", cube(), target="d"), "Trigger for d"),
        (entity("trigger_secret", cube(), target="d"), "Trigger for d"),
        (entity("item_sigil", origin="99 99 24", target="d"), "Rune for d"),
        (entity("item_key1", origin="99 99 24", target="d"), "Silver key"),
        (door(east=5, target="d"), "Door for d"),
        (button("r") + entity("trigger_relay", targetname="r", target="d"), "Button for r"),
        (button("r") + entity("trigger_once", cube(3), targetname="r", target="d", spawnflags=1), "Button for r"),
        (button("", killtarget="d"), FOR_D),
        (button("d") + entity("light", origin="0 0 0", target="d"), FOR_D),
        (button("d") + entity("monster_ogre", origin="0 0 0", target="d", spawnflags=1792), FOR_D),
    ],
)
def test_a_named_door_waits_for_what_fires_it(tmp_path, opener, name):
    level = wired(tmp_path, door("d"), opener)
    assert ways_to_open(level) == {"door d": [[name]]} and not level.open_doors
    assert name in [key.name for key in level.keys]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (door("d") + button("d", health=1), "only a shot opens it"),
        (door("d") + entity("trigger_once", cube(), target="d", health=1), "only a shot opens it"),
        (door("d", health=5) + button("d"), "a shot opens it"),
        (door("d") + entity("monster_ogre", origin="0 0 0", target="d"), "only a monster's death opens it"),
        (door("d") + button("d") + entity("monster_dog", origin="0 0 0", target="d"), "a monster's death opens it"),
        (door("d") + entity("misc_oracle", target="d"), 'only an entity of the class "misc_oracle" opens it'),
        (door("d"), "nothing in the map opens it"),
        (door("d") + button("d", spawnflags=1792), "nothing in the map opens it"),
        (door("d") + entity("trigger_once", cube(), target="d", spawnflags=1), "nothing in the map opens it"),
        (entity("func_door_secret", panel(), targetname="d", spawnflags=16) + button("d"), "a shot opens it"),
    ],
)
def test_a_door_stays_open_unless_all_that_opens_it_is_known(tmp_path, text, reason):
    level = wired(tmp_path, text)
    assert left_open(level) == {"door d": reason} and not level.gates
    assert level.open_doors[0].box == ((0, 0, 0), (16, 64, 96))


def test_a_secret_door_is_shot_unless_it_has_a_name(tmp_path):
    secrets = entity("func_door_secret", panel(), targetname="d") + entity("func_door_secret", panel(3))
    level = wired(tmp_path, secrets, button("d"))
    assert ways_to_open(level) == {"door d": [[FOR_D]]}
    assert left_open(level) == {"door at 104 32 48": "only a shot opens it"}


@pytest.mark.parametrize(
    "text",
    [
        door(),
        door("d", spawnflags=START_OPEN) + button("d"),
        door("d") + entity("trigger_multiple", brush(box(-2, 2, 0, 2, 0, 3)), target="d"),
        entity("func_plat", SLAB),
    ],
)
def test_what_opens_for_whoever_walks_up_or_only_shuts_is_neither(tmp_path, text):
    level = wired(tmp_path, text)
    assert not level.gates and not level.open_doors


def test_a_trigger_on_one_side_makes_a_gate_and_so_does_a_toggle(tmp_path):
    one_side = entity("trigger_multiple", brush(box(-2, 0, 0, 2, 0, 3)), target="d")
    level = wired(tmp_path, door("d"), one_side, door("t", 4, spawnflags=TOGGLE), button("t"))
    assert ways_to_open(level) == {"door d": [["Trigger for d"]], "door t": [["Button for t"]]}


@pytest.mark.parametrize(
    ("leaves", "count"),
    [
        (door("d") + door(east=0.5), 2),
        (door() + door(east=0.5) + door("d", 1), 3),
        (door("d") + door(east=0.6), 1),
        (door("d", spawnflags=DONT_LINK) + door(east=0.5), 1),
        (door("d") + door("d", 4), 2),
    ],
)
def test_leaves_that_move_together_are_one_gate(tmp_path, leaves, count):
    level = wired(tmp_path, leaves, button("d"))
    assert ways_to_open(level) == {"door d": [[FOR_D]]}
    assert next(part.count for part in level.parts if part.key == "door d") == count


def test_only_the_first_leaf_decides_whether_a_door_needs_its_key(tmp_path):
    key = entity("item_key2", origin="99 99 24")
    assert wired(tmp_path, door(spawnflags=GOLD), door(east=0.5), key).gates
    assert not wired(tmp_path, door(), door(east=0.5, spawnflags=GOLD), key).gates


def numbered(*numbers):
    return [f"Button {number} for c" for number in numbers]


@pytest.mark.parametrize(
    ("count", "firers", "ways"),
    [
        (0, button("c") + button("c", 2), [numbered(1, 2)]),
        (2, button("c") + button("c", 2) + button("c", 4), [numbered(1, 2), numbered(1, 3), numbered(2, 3)]),
        (2, button("c") + button("c", 2) + button("c", 4, wait=1), [numbered(1, 2), numbered(3)]),
        (2, button("r") + 2 * entity("trigger_relay", targetname="r", target="c"), [["Button for r"]]),
        (2, button("c") + entity("monster_dog", origin="0 0 0", target="c"), [["Button for c"]]),
        (3, button("c") + button("c", 2), None),
        (2, button("c") + 2 * entity("monster_dog", origin="0 0 0", target="c"), None),
    ],
)
def test_a_counter_counts_each_time_that_it_is_fired(tmp_path, count, firers, ways):
    level = wired(tmp_path, door("d"), entity("trigger_counter", targetname="c", target="d", count=count), firers)
    assert ways_to_open(level).get("door d") == ways and bool(level.open_doors) == (ways is None)


@pytest.mark.parametrize("has_loops", [False, True])
@pytest.mark.parametrize("seed", range(40))
def test_locks_agree_with_playing_the_signals(tmp_path, seed, has_loops):
    """Relays and counters are wired at random, and every set of buttons is pressed.

    A loop is taken to run for ever, even through a counter. So it may open a lock early, but never late.
    """
    chance, names = random.Random(seed), ["a", "b", "c", "d"]
    buttons = [chance.choice(names[:3]) for _ in range(4)]
    passers = [(chance.choice(names[:3]), chance.choice(names), chance.choice([0, 0, 2, 3])) for _ in range(5)]
    passers = passers if has_loops else [(min(a, b), max(a, b), count) for a, b, count in passers if a != b]
    text = [button(target, 2 * at) for at, target in enumerate(buttons)]
    text += [
        entity("trigger_counter" if n else "trigger_relay", targetname=a, target=b, count=n) for a, b, n in passers
    ]
    level = wired(tmp_path, door("d"), *text)
    keys = sorted(level.keys)

    def opens(pressed):
        signals, had = [buttons[at] for at in pressed], [0] * len(passers)
        for signal in signals:  # the list grows as it is read
            for at, (name, target, count) in enumerate(passers):
                had[at] += name == signal
                if name == signal and (had[at] == count if count else had[at] < 50):
                    signals.append(target)
        return "d" in signals

    for pressed in (some for size in range(5) for some in combinations(range(4), size)):
        held = {keys[at] for at in pressed}
        is_open = any(is_opened(gate.lock, held) for gate in level.gates)
        assert is_open >= opens(pressed) if has_loops else is_open == opens(pressed), pressed


def test_wiring_that_is_too_tangled_leaves_the_door_open(tmp_path):
    relays = [entity("trigger_relay", targetname=f"r{a}", target=f"r{b}") for a in range(12) for b in range(12)]
    level = wired(tmp_path, door("r0"), button("r5"), *relays)
    assert left_open(level) == {"door r0": "only a chain of relays that is too long to follow opens it"}


@pytest.mark.parametrize(
    ("mover", "part", "offsets"),
    [
        (entity("func_plat", SLAB, targetname="d", height=80), "lift d", [0, -80]),
        (entity("func_door", SLAB, targetname="d", angle=-1), "lift d", [0, 24]),
        (entity("func_door", SLAB, targetname="d", angle=-2, spawnflags=START_OPEN), "lift d", [-24, 0]),
        (
            entity("func_train", SLAB, targetname="d", target="p")
            + entity("path_corner", targetname="p", target="q", origin="0 0 0")
            + entity("path_corner", targetname="q", origin="0 0 96"),
            "train d",
            [-96, 0],
        ),
    ],
)
def test_a_lift_waits_at_its_first_corner(tmp_path, mover, part, offsets):
    level = wired(tmp_path, mover, button("d"))
    assert ways_to_open(level) == {part: [[FOR_D]]} and roles(level)[part] == "moving"
    assert [(each.part, [offset[2] for offset in each.offsets]) for each in level.travels] == [(part, offsets)]
    level = wired(tmp_path, mover, button("d", health=1))
    assert left_open(level) == {part: "only a shot moves it"} and roles(level)[part] == "moving"


def test_a_wall_is_a_gate_if_a_button_removes_it(tmp_path):
    level = wired(tmp_path, entity("func_wall", panel(), targetname="d"), button("", killtarget="d"))
    assert ways_to_open(level) == {"wall d": [[FOR_D]]}


def test_a_brush_that_is_not_solid_is_no_part_of_a_gate(tmp_path):
    leaf = entity("func_door", panel(), brush(box(0, 0.5, 2, 3, 0, 1), "origin"), targetname="d")
    assert next(part.count for part in wired(tmp_path, leaf, button("d")).parts if part.key == "door d") == 1


def test_a_role_that_was_saved_for_all_doors_still_holds_and_is_the_last_word(tmp_path):
    level = wired(tmp_path, door("d"), entity("func_door", brush(box(4, 6, 0, 2, 3, 4)), targetname="d"), button("d"))
    saved = LevelSettings(path="a.map", roles={"func_door": "solid", "func_door (lift)": "moving"})
    found = dict(zip(roles(level), level.roles(saved), strict=True))
    assert (found["door d"], found["lift d"]) == ("solid", "moving")
    assert [gate.part for gate in gates_of(level, saved)] == ["lift d"]


def test_each_plain_door_can_be_picked_but_they_share_a_row(tmp_path):
    level = wired(tmp_path, door(), door(east=2), door(east=2.5), door("d", 5), button("d"))
    rows = {row.key: [part.key for part in row.parts] for row in shared_rows(level.parts)}
    assert rows["func_door"] == ["door at 8 32 48", "door at 80 32 48"] and rows["door d"] == ["door d"]


@pytest.mark.parametrize(("leaf", "opener"), [("mover", "button"), ("SlidingDoor", "WallSwitch"), ("Gate", "trigger")])
def test_a_games_own_classes_go_by_their_names_and_are_a_guess(tmp_path, leaf, opener):
    level = wired(tmp_path, entity(leaf, panel(), targetname="d"), entity(opener, cube(), target="d"))
    (gate,) = level.gates
    assert gate.is_guessed and gate.lock.openers == level.keys and roles(level)[gate.part] != "solid"
