"""Editing levels that patterns and rooms bring: only the difference is saved, and a setting can be for all."""

import random

import pytest

from falldamage import Preset
from falldamage.editing.gates import needs_all, with_gate, without_gates
from falldamage.editing.level_settings import SavedLevel, differing, without_file, without_pattern
from falldamage.editing.level_sharing import SharingScope, edited_for, new_entry
from falldamage.levels.level import Part
from falldamage.levels.markers import Key, Lock
from falldamage.model.building import changed
from falldamage.model.level_entries import LevelKey, Room, entries_of_file
from falldamage.model.levels import LevelSettings, Link, Region, Role, SavedGate

A, B, WORLD, ALONE = "/game/a.tmx", "/game/b.tmx", "/game/world.ldtk", "/other/c.tmx"
ROOMS = (Room("Yard", (0, 100, 0, 100), True, True), Room("Crypt", (200, 300, 0, 100), True, True))
ROPE, LIFT = (Link(**{"from": (x, 5), "to": (x, 50)}) for x in (10, 20))


def entries(*values):
    return tuple(LevelSettings(**each) for each in values)


def level(saved, path, room=None, variant=None, **more):
    return SavedLevel(saved, LevelKey(path, variant, room=room), ROOMS if path == WORLD else (), **more)


def written(saved):
    return [entry.model_dump(exclude_defaults=True, mode="json") for entry in saved]


SHARED = entries({"path": "/game/*", "unitsPerMetre": 8, "move": "run", "roles": {"Goo": "water"}, "links": [ROPE]})


def test_an_edit_saves_only_the_difference_so_that_a_later_change_to_the_pattern_reaches_it():
    saved = level(SHARED, A).edited(roles={"Goo": "water", "Ice": "kill"}, links=(ROPE, LIFT))
    assert saved[0] is SHARED[0]
    assert written(saved[1:]) == [{"path": A, "roles": {"Ice": "kill"}, "links": written([LIFT])}]
    now = level((changed(saved[0], units_per_metre=4, roles={"Goo": "ladder"}), saved[1]), A).settings
    assert (now.units_per_metre, now.roles) == (4, {"Goo": "ladder", "Ice": "kill"})


@pytest.mark.parametrize(
    ("values", "name"),
    [
        ({"links": ()}, "links"),
        ({"move": "step"}, "move"),
        ({"roles": {}}, "roles/Goo"),
        ({"units_per_metre": None}, "unitsPerMetre"),
    ],
)
def test_what_is_inherited_can_be_taken_away_from_one_level_and_given_back(values, name):
    saved = level(SHARED, A).edited(**values)
    assert written(saved[1:]) == [{"path": A, "notInherited": [name]}]
    assert not differing(level(saved, A).settings, changed(level(SHARED, A).settings, **values))
    assert level(saved, B).settings == level(SHARED, B).settings
    assert level(saved, A).edited(**{key: getattr(SHARED[0], key) for key in values}) == SHARED


def test_a_match_that_does_not_look_like_a_level_keeps_the_entry_that_has_it_checked():
    saved = level(SHARED, A, looks_like_level=False).checked()
    assert written(saved[1:]) == [{"path": A}]
    there = level(saved, A, looks_like_level=False).edited(move="jump")
    assert level(there, A, looks_like_level=False).edited(move="run") == saved


def test_a_match_is_removed_by_passing_it_over_and_any_other_level_by_dropping_its_entry():
    saved = level(SHARED, A).removed()
    assert written(saved[1:]) == [{"path": A, "passedOver": True}]
    assert level(saved, A).checked() == SHARED
    assert level((*SHARED, *entries({"path": ALONE})), ALONE).removed() == SHARED


def test_a_pattern_takes_its_matches_entries_along_and_a_file_its_rooms():
    saved = (*SHARED, *entries({"path": A, "move": "jump"}, {"path": ALONE}, {"path": WORLD, "room": "Yard"}))
    assert written(without_pattern(saved, "/game/*")) == [{"path": ALONE}]
    assert written(without_file(saved, WORLD))[3:] == [{"path": WORLD, "passedOver": True}]


def test_a_match_is_given_to_one_class_and_then_to_all_again():
    saved = level(SHARED, A).given_to("Heavy")
    assert [each.key.variant for each in entries_of_file(saved, A) if not each.settings.passed_over] == ["Heavy"]
    assert level(saved, A, variant="Heavy").given_to(None) == SHARED


def test_a_class_setup_starts_as_the_shared_one_is():
    saved = level(SHARED, WORLD, "Yard").edited(links=(), bounce_height=2)
    copied = level(saved, WORLD, "Yard").copied_for("Heavy")
    assert not differing(level(copied, WORLD, "Yard", "Heavy").settings, level(saved, WORLD, "Yard").settings)
    assert level(copied, WORLD, "Yard", "Heavy").removed() == saved


def test_for_all_goes_to_the_lowest_entries_and_clears_what_would_hide_it():
    saved = entries(
        {"path": "/game/*"},
        {"path": B, "roles": {"Goo": "solid", "Ice": "kill"}},
        {"path": WORLD, "room": "Yard", "notInherited": ["roles/Goo"], "move": "run"},
        {"path": ALONE},
    )
    assert written(edited_for(level(saved, A), SharingScope.ALL, {"roles": {"Goo": "water"}})) == [
        {"path": "/game/*", "roles": {"Goo": "water"}, "forAll": ["roles/Goo"]},
        {"path": B, "roles": {"Ice": "kill"}},
        {"path": WORLD, "room": "Yard", "move": "run"},
        {"path": ALONE, "roles": {"Goo": "water"}, "forAll": ["roles/Goo"]},
    ]


def test_a_level_that_is_added_later_gets_what_was_set_for_all_and_nothing_else():
    saved = edited_for(level(entries({"path": A, "up": "z"}, {"path": B}), A), SharingScope.ALL, {"bounce_height": 3})
    saved = level(saved, A).edited(bounce_height=9, roles={"Ice": "kill"})
    assert written([new_entry(saved, ALONE)]) == [{"path": ALONE, "bounceHeight": 3, "forAll": ["bounceHeight"]}]


def test_the_rooms_of_a_file_share_a_role_but_not_that_of_a_region():
    pit = Region(**{"name": "Pit", "from": (0, 0), "to": (9, 9)})
    saved = level(entries({"path": WORLD}), WORLD, "Yard").edited(regions=(pit,))
    saved = edited_for(level(saved, WORLD, "Yard"), SharingScope.FILE, {"roles": {"Goo": "water", "Pit": "kill"}})
    assert [level(saved, WORLD, room.name).settings.roles for room in ROOMS] == [
        {"Goo": "water", "Pit": "kill"},
        {"Goo": "water"},
    ]


def some_value(chance, name):
    parts = chance.sample(["Goo", "Ice", "Hay"], chance.randint(0, 3))
    return {
        "roles": {part: chance.choice([Role.KILL, Role.WATER]) for part in parts},
        "surfaces": {part: chance.choice(["", "Snow"]) for part in parts},
        "bounces": {part: chance.choice([0, 2]) for part in parts},
        "bounce_height": chance.choice([None, 0, 3]),
        "units_per_metre": chance.choice([None, 8, 16]),
        "move": chance.choice(["step", "run", "jump"]),
        "steep_lands": chance.random() < 0.5,
        "links": tuple(chance.sample([ROPE, LIFT], chance.randint(0, 2))),
        "not_played_by": tuple(chance.sample(["Heavy", "Scout"], chance.randint(0, 2))),
    }[name]


@pytest.mark.parametrize("seed", range(30))
def test_any_edit_gives_what_was_asked_for_and_changes_no_level_outside_its_scope(seed):
    chance, shareable = random.Random(seed), ["roles", "surfaces", "bounces", "bounce_height", "units_per_metre"]
    names = [*shareable, "move", "steep_lands", "links", "not_played_by"]
    saved = tuple(
        changed(LevelSettings(path=path), **{name: some_value(chance, name) for name in chance.sample(names, 5)})
        for path in ("/game/*", "/game/*.tmx", ALONE)
    )
    places = [(A, None), (B, None), (ALONE, None), (WORLD, "Yard"), (WORLD, "Crypt")]
    for _ in range(15):
        place, scope = chance.choice(places), chance.choice(list(SharingScope))
        name = chance.choice(names if scope is SharingScope.LEVEL else shareable)
        before = {each: level(saved, *each).settings for each in places}
        wanted = changed(before[place], **{name: some_value(chance, name)})
        edited = differing(before[place], wanted)
        saved = edited_for(level(saved, *place), scope, {name: getattr(wanted, name)})
        saved = Preset.model_validate_json(Preset(levels=saved).model_dump_json()).levels
        for other in places:
            now = level(saved, *other).settings
            is_reached = (
                other == place or scope is SharingScope.ALL or (scope is SharingScope.FILE and other[0] == place[0])
            )
            assert set(differing(before[other], now)) <= set(edited if is_reached else ())
            assert not (is_reached and set(differing(wanted, now)) & set(edited))


DOOR, HATCH = (SavedGate(part=part, keys=((x, 50),)) for part, x in (("Door", 10), ("Hatch", 210)))
LOCKED = entries({"path": "/game/*", "gates": [DOOR, HATCH], "mustVisit": [(20, 50), (220, 50)]})


def test_opening_one_of_a_patterns_gates_saves_only_that_so_the_others_still_follow_the_pattern():
    saved = level(LOCKED, A).edited(gates=with_gate((DOOR, HATCH), "Door", ()))
    assert written(saved[1:]) == [{"path": A, "gates": [{"part": "Door"}]}]
    moved = changed(HATCH, keys=((99, 50),))
    later = (changed(saved[0], gates=(DOOR, moved)), saved[1])
    assert level(later, A).settings.gates == (SavedGate(part="Door"), moved)
    assert level(later, B).settings.gates == (DOOR, moved)
    assert level(saved, A).edited(gates=(DOOR, HATCH)) == LOCKED


def test_a_patterns_gate_or_place_can_be_taken_away_from_one_level():
    gates = without_gates((DOOR, HATCH), [Part("Door", Role.SOLID, 1)])
    saved = level(LOCKED, A).edited(gates=gates, must_visit=((220, 50),))
    assert written(saved[1:]) == [{"path": A, "mustVisit": [[220, 50]], "notInherited": ["gates/Door", "mustVisit"]}]
    assert (level(saved, A).settings.gates, level(saved, A).settings.must_visit) == ((HATCH,), ((220, 50),))
    assert level(saved, B).settings == level(LOCKED, B).settings


def test_a_room_has_the_gates_and_places_that_lie_in_it_and_its_own_edits_stay_in_it():
    yard, crypt = (level(LOCKED, WORLD, room) for room in ("Yard", "Crypt"))
    assert (yard.settings.gates, yard.settings.must_visit) == ((DOOR,), ((20, 50),))
    saved = yard.edited(gates=with_gate(yard.settings.gates, "Door", [(30, 50), (40, 50)]))
    assert level(saved, WORLD, "Yard").settings.gates == (changed(DOOR, keys=((30, 50), (40, 50))),)
    assert level(saved, WORLD, "Crypt").settings == crypt.settings
    assert crypt.settings.gates == (HATCH,)


def test_a_class_starts_with_the_gates_of_the_shared_setup_and_opens_its_own():
    saved = level(level(LOCKED, A).edited(gates=(DOOR,)), A).copied_for("Heavy")
    assert level(saved, A, variant="Heavy").settings.gates == (DOOR,)
    saved = level(saved, A, variant="Heavy").edited(gates=with_gate((DOOR,), "Door", ()))
    assert level(saved, A, variant="Heavy").settings.gates == (SavedGate(part="Door"),)
    assert level(saved, A).settings.gates == (DOOR,)


def test_a_role_for_all_levels_takes_no_gate_to_the_others():
    saved = entries({"path": A, "gates": [DOOR, HATCH]}, {"path": ALONE})
    saved = edited_for(level(saved, A), SharingScope.ALL, {"roles": {"Door": Role.SOLID}, "gates": (HATCH,)})
    assert [(entry.roles, entry.gates) for entry in saved] == [({"Door": "solid"}, (HATCH,)), ({"Door": "solid"}, ())]


def test_only_a_lock_that_needs_every_key_can_be_saved_as_it_is():
    a, b, c = (Key(((x, 0), (x, 0)), "Key") for x in range(3))
    assert all(map(needs_all, (Lock.all_of([a, b]), Lock.any_of([a]), Lock.all_of([a, Lock.all_of([b, c])]))))
    assert not any(map(needs_all, (Lock.any_of([a, b]), Lock((a, b, c), 2), Lock.all_of([a, Lock.any_of([b, c])]))))


def test_removing_a_gate_spares_that_of_the_row_which_its_part_was_split_from():
    split_off = Part("Door (Red Key)", Role.IGNORE, 1, former_keys=("Door",))
    assert without_gates((DOOR, HATCH), [split_off]) == (DOOR, HATCH)
