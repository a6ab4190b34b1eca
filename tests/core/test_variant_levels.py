"""A preset that is made of one variant keeps just that variant's levels, also where patterns and rooms give them."""

import itertools
import json

import pytest

from falldamage.files.locating import bytes_for, located
from falldamage.files.presets import load_preset
from falldamage.files.remarks import read_remarks
from falldamage.model.level_entries import Room, entries_of_file
from falldamage.model.playing import players_of
from falldamage.model.preset import Preset
from falldamage.model.varying import variant_document

ROOMS = {
    "/game/a.ldtk": [Room(name, (x, x + 9, 0, 9), True, True) for x, name in ((0, "Crypt"), (10, "Tower"))],
    "/game/b.ldtk": [],
}
PATTERN, FILE, ROOM = {"path": "/game/*.ldtk"}, {"path": "/game/b.ldtk"}, {"path": "/game/a.ldtk", "room": "Crypt"}
WHO = {
    "absent": None,
    "shared": {},
    "left out": {"notPlayedBy": ["Scout"]},
    "own": {"variant": "Scout"},
    "another's": {"variant": "Heavy"},
}


def levels_of(preset, variant):
    """Each level that the class plays, with the roles that it has there."""
    found = {}
    for path, rooms in ROOMS.items():
        entries = [each.settings for each in entries_of_file(preset.levels, path, rooms)]
        expanded = preset.model_copy(update={"levels": tuple(entries)})
        played = (each for each in entries if variant in players_of(expanded, each) and not each.passed_over)
        found |= {(path, each.room): each.roles for each in played}
    return found


@pytest.mark.parametrize("pattern", WHO)
def test_a_variant_alone_plays_the_levels_that_it_played_among_the_others(pattern):
    for file, room in itertools.product(WHO, repeat=2):
        kinds = {"pattern": (PATTERN, WHO[pattern]), "file": (FILE, WHO[file]), "room": (ROOM, WHO[room])}
        entries = [where | who | {"roles": {name: "water"}} for name, (where, who) in kinds.items() if who is not None]
        preset = Preset(variants=[{"name": "Scout"}, {"name": "Heavy"}], levels=entries)
        assert levels_of(variant_document(preset, "Scout"), None) == levels_of(preset, "Scout"), (file, room)


def test_a_variants_pattern_wins_over_the_shared_one_wherever_it_stands():
    entries = [
        PATTERN | {"variant": "Scout", "roles": {"Moat": "solid"}},
        PATTERN | {"roles": {"Moat": "water", "Lava": "kill"}},
    ]
    alone = variant_document(Preset(variants=[{"name": "Scout"}], levels=entries), "Scout")
    assert levels_of(alone, None)["/game/b.ldtk", None] == {"Moat": "solid", "Lava": "kill"}


def test_saving_in_another_folder_keeps_patterns_and_rooms(tmp_path):
    levels = [{"path": "maps/**/*.tmx"}, {"path": "maps/world.ldtk", "room": "Crypt", "passedOver": True}]
    (tmp_path / "game.json").write_text(json.dumps({"fallDamage": {}, "levels": levels}))
    preset = located(load_preset(tmp_path / "game.json"), tmp_path / "game.json")
    saved = json.loads(bytes_for(preset, tmp_path / "rules" / "copy.json", read_remarks(b"{}")))["levels"]
    assert [each["path"] for each in saved] == ["../maps/**/*.tmx", "../maps/world.ldtk"]
    assert (saved[1]["room"], saved[1]["passedOver"]) == ("Crypt", True)
