"""Ways through Quake maps that have buttons and gates."""

import pytest

from falldamage.levels.graph import PointKind
from falldamage.levels.readers.formats import read_level
from falldamage.levels.survey import SurveyInputs
from falldamage.levels.ways.assessment import assess
from falldamage.model.levels import LevelSettings
from falldamage.model.preset import Preset
from levels.blockouts import box, brush, entity, opened
from support import shared

QUAKE = Preset(
    airMove={"gravity": 25, "fallGravityScale": 1, "jumpHeight": 1.425},
    characterMotor={"height": 1.75, "radius": 0.5, "stepHeight": 0.5625, "runSpeed": 10},
    fallDamage={"safeHeight": 8.25, "deadlyHeight": 10000},
)


def played(level):
    settings = LevelSettings(path="level")
    found = SurveyInputs.of(QUAKE, settings).survey(level)
    return assess(found, QUAKE, settings, dropped=(PointKind.START, PointKind.GOAL))


def solids(*boxes):
    return [brush(box(*each)) for each in boxes]


def hall(folder, floors, *entities):
    """40 m long and 4 m wide, with the start at its west end and the exit at its east end."""
    shell = [(-1, 41, -1, 0, -9, 6), (-1, 41, 4, 5, -9, 6), (-1, 0, 0, 4, -9, 6), (40, 41, 0, 4, -9, 6)]
    world = entity("worldspawn", *solids(*shell, (-1, 41, -1, 5, 6, 7), *floors))
    ends = entity("info_player_start", origin="32 64 24") + entity("trigger_changelevel", *solids((39, 40, 0, 4, 0, 3)))
    return opened(folder, "a.map", world + ends + "".join(entities))


def visited(result):
    return [visit.name for visit in result.cheapest.visits]


def test_the_way_through_a_real_map_presses_its_five_buttons():
    """Three buttons open the door of the exit's room, and two in that room bring the bridges to the exit."""
    result = played(read_level(shared("levels/quake/lq_e1m1/lq_e1m1.map")))
    names = visited(result)
    assert sorted(names[:3]) == [f"Button {number} for three_button_counter" for number in (1, 2, 3)]
    assert sorted(names[3:]) == [f"Button {number} for exit_button_counter" for number in (1, 2)]
    assert [bool(visit.opens) for visit in result.cheapest.visits] == [False, False, True, False, True]
    assert result.verdict == "finishable" and not any(each.id == "trap" for each in result.findings)


@pytest.mark.parametrize("depth", [0.25, 0.5625, 0.6, 0.7])
def test_a_button_that_stands_out_is_pressed_from_the_floor(tmp_path, depth):
    button = entity("func_button", *solids((4, 5.5, 0, depth, 0.75, 2.25)), target="d")
    door = entity("func_door", *solids((20, 20.5, 0, 4, 0, 6)), targetname="d")
    assert visited(played(hall(tmp_path, [(0, 40, 0, 4, -1, 0)], button, door))) == ["Button for d"]


def test_a_cabin_with_its_button_inside_carries_the_player_over_a_gap(tmp_path):
    pieces = solids((4, 8, 0, 4, -0.5, 0), (4, 8, 0, 0.25, 0, 4), (4, 8, 3.75, 4, 0, 4), (4, 8, 0, 4, 4, 4.5))
    cabin = entity("func_door", *pieces, targetname="d", lip=-768)
    button = entity("func_button", *solids((6, 7, 0.25, 0.5, 1, 2)), target="d")
    result = played(hall(tmp_path, [(0, 4, 0, 4, -1, 0), (36, 40, 0, 4, -1, 0)], cabin, button))
    assert visited(result) == ["Button for d"] and "ride" in [move.kind for move in result.cheapest.moves]


def test_nobody_jumps_through_a_teleporter_that_spans_a_pit(tmp_path):
    bridge = (5, 35, 0, 1, -0.25, 0)
    floors = [(0, 5, 0, 4, -9, 0), bridge, (5, 35, 0, 4, -9, -8), (35, 40, 0, 4, -9, 0)]
    net = entity("trigger_teleport", *solids((4, 36, 0, 4, -1.5, -1)), target="back")
    back = entity("info_teleport_destination", targetname="back", origin="32 64 0")
    assert [each.id for each in played(hall(tmp_path, floors)).findings].count("trap") == 1
    assert "trap" not in [each.id for each in played(hall(tmp_path, floors, net, back)).findings]
