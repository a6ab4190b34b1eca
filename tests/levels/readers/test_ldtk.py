import pytest

from falldamage import InputError
from falldamage.levels.readers.formats import read_level
from levels.maps import drops, ldtk, ldtk_room, roles, save, surveyed

UPPER, LOWER = "1111 .... .... 11.1", ".... .... 1111"


@pytest.fixture
def falls(tmp_path):
    """The fall heights of a project."""
    return lambda project: [row[2] for row in drops(surveyed(save(tmp_path / "a.ldtk", project)))]


def test_a_fall_crosses_into_the_room_below(falls):
    assert falls(ldtk(ldtk_room(UPPER, -8, -4), ldtk_room(LOWER, -8, 0))) == [3, 3]


def test_a_door_in_the_side_is_a_ledge_only_if_a_room_lies_beyond(falls):
    hall = ldtk_room("11 .. .. 11")
    assert falls(ldtk(hall)) == []
    assert falls(ldtk(hall, ldtk_room("11 .. .. .. .. 11", 2))) == [2]


def test_no_fall_leads_into_another_depth_world_or_linear_room(falls):
    upper, lower = ldtk_room(UPPER), ldtk_room(LOWER, 0, 4)
    assert falls(ldtk(upper, lower | {"worldDepth": 1})) == [None, None]
    assert falls(ldtk(worlds=[{"levels": [upper]}, {"levels": [upper, lower]}])) == [None, None, 3, 3]
    assert falls(ldtk(upper, upper, worldLayout="LinearHorizontal")) == [None] * 4


def test_external_level_files_are_read_and_listed(tmp_path, falls):
    room = ldtk_room(UPPER + " 1111")
    project = ldtk(room | {"layerInstances": None, "externalRelPath": "a/Room é.ldtkl"})
    with pytest.raises(InputError, match=r'"a/Room é\.ldtkl" is left out\. There is no such file'):
        falls(project)
    external = save(tmp_path / "a/Room é.ldtkl", room)
    assert falls(project) == [1, 1]
    assert external in read_level(tmp_path / "a.ldtk").files


def test_values_take_their_roles_from_their_names(tmp_path):
    assert roles(save(tmp_path / "a.json", ldtk(ldtk_room("123456")))) == {
        "Collisions: dirt": "solid",
        "Collisions: water": "water",
        "Collisions: ladder": "ladder",
        "Collisions: platform": "one-way",
        "Collisions: lava": "kill",
        "Collisions: 6": "solid",
    }


def test_entities_are_placed_by_their_pivot(tmp_path):
    player = {"__identifier": "Player", "px": [8, 16], "__pivot": [0.5, 1], "width": 8, "height": 16}
    spikes = {"__identifier": "Spikes", "px": [32, 64], "__pivot": [0.5, 1], "width": 32, "height": 16}
    path = save(tmp_path / "a.ldtk", ldtk(ldtk_room("... 1.. 1.. 1.. 111", 10, 0, [player, spikes])))
    assert read_level(path).starts == ((168, 16),)
    assert drops(surveyed(path)) == [(11, 1, 2, "kill")]


@pytest.mark.parametrize(
    "layer",
    [
        {"__type": "Tiles", "gridTiles": [{"px": [0, 0]}, {"px": [0, 32]}, {"px": [16, 32]}]},
        {"intGridCsv": None, "intGrid": [{"coordId": cell, "v": 0} for cell in (0, 4, 5)]},
    ],
    ids=["tile layer", "before 0.8"],
)
def test_other_ways_to_store_ground_are_read_with_their_offset(tmp_path, layer):
    room = ldtk_room(".. .. .. ..")
    room["layerInstances"][0] |= layer | {"__pxTotalOffsetY": 8}
    assert drops(surveyed(save(tmp_path / "a.ldtk", ldtk(room)))) == [(1, 0.5, 2)]


def test_a_short_grid_names_its_layer_and_room(falls):
    room = ldtk_room(UPPER)
    room["layerInstances"][0]["intGridCsv"].pop()
    with pytest.raises(InputError, match='layer "Collisions" of the level "Room", there are 15 cells'):
        falls(ldtk(room))
