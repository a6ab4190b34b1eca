"""What the designer reads: each finding names its object, its place and a cure, and notes name what was passed over."""

import json

import numpy as np
import pytest

from falldamage.levels.part_notes import notes_on_parts
from levels import maps
from levels.blockouts import FLOOR, box, brush, entity, obj_text, opened
from levels.ways.building import FILES, play, side_view, terraces
from support import command, preset

TOWER = [("Wall", 0, 10, -1, 12), ("Floor", 10, 40, -1, 0)]


def test_a_fall_is_named_by_the_edge_that_it_leaves_and_what_it_lands_on(build):
    finding = build(TOWER, (1, 12), (39, 0)).finding("forced-damage")
    assert finding.part.startswith("Wall") and finding.at[-1] == pytest.approx(12)
    assert 'a fall of 12 m from "Wall' in finding.message and 'onto "Floor' in finding.message


def test_a_goal_and_a_start_are_named_by_their_floors(build):
    played = build([("Floor", 0, 10, -1, 0), ("Wall", 10, 40, -1, 3)], (1, 0), (39, 3))
    assert played.finding("no-way").part.startswith("Wall") and played.finding("low-jump").part.startswith("Floor")


def test_where_every_way_kills_the_worst_fall_of_the_gentlest_is_shown(tmp_path):
    played = side_view(tmp_path, terraces(30, 22, 7, 0), (1, 30), (39, 0))
    finding = played.finding("no-way")
    assert 'a fall of 15 m from "Ground" at (321, -352)' in finding.message
    assert played.survey.ledges.fall_height[finding.ledges].tolist() == [15]


@pytest.mark.parametrize(("effect", "cure"), [({"heightForgiven": 3}, 9), ({"heightFactor": 1.5}, 18)])
@pytest.mark.parametrize("applies", ["always", "surface"])
def test_the_safe_height_that_cures_is_the_one_that_the_rule_counts(tmp_path, effect, cure, applies):
    keys = {"landing_modifiers": {"modifiers": [{"name": "Floor", "applies": applies, **effect}]}}
    played = side_view(tmp_path, TOWER, (1, 12), (39, 0), preset(extra=keys))
    assert played.finding("forced-damage").safe_height == cure
    assert played.under(preset(safe_height=cure, extra=keys)).ids == []


def test_the_answer_says_when_little_of_the_level_is_reached(tmp_path):
    towers = {f"Tower{at}": box(at * 4, at * 4 + 2, 0, 2, 0, 9) for at in range(-4, 5)}
    level = opened(tmp_path, "level.obj", obj_text(Floor=FLOOR, **towers))
    assert "The player reaches only 4 of its 40 ledges." in " ".join(play(level, starts=[(0, 0, 9)]).result.answer)
    assert "reaches" not in " ".join(play(level, starts=[(0, 0, 9)], goals=[(5, 0, 9)]).result.answer)


def test_a_body_too_tall_to_leave_the_first_room_is_pointed_out_with_no_goal(tmp_path):
    lintel = box(-10, -9, -25, 25, 1.5, 9)
    crates = {f"Crate{at}": box(at * 2, at * 2 + 1, 0, 1, 0, 1) for at in range(9)}
    level = opened(tmp_path, "level.obj", obj_text(Floor=FLOOR, Lintel=lintel, **crates))
    assert "too wide or too tall" in " ".join(play(level, starts=[(-15, 0, 0)]).survey.notes)


def test_a_point_that_cannot_be_used_is_pointed_out(tmp_path):
    assert "A goal is over no floor" in " ".join(side_view(tmp_path, TOWER, (1, 12), (5, 3)).survey.notes)
    assert "The saved goal at (1, 2, 3) is left out" in play(FILES / "pit.tmx", goals=[(1, 2, 3)]).result.answer[2]


def test_an_exit_or_a_teleporter_that_is_in_use_is_not_called_left_out(tmp_path):
    triggers = [
        entity("trigger_changelevel", brush(box(8, 10, 0, 2, 0, 3), "trigger"), map="next"),
        entity("trigger_teleport", brush(box(0, 2, 0, 2, 0, 3), "trigger"), target="there"),
        entity("info_teleport_destination", targetname="there", origin="160 160 8"),
        entity("trigger_once", brush(box(4, 6, 0, 2, 0, 3), "trigger")),
    ]
    played = play(opened(tmp_path, "level.map", entity("worldspawn", brush(FLOOR)) + "".join(triggers)))
    note = 'Left out, as they are not solid: "trigger_once", because its class is "trigger_once".'
    assert list(notes_on_parts(played.survey, played.settings)) == [note]
    assert played.survey.goals[0] == pytest.approx(np.array([9, 1, 0]))


def test_a_trigger_that_leads_to_another_map_is_a_goal_and_not_left_out(tmp_path):
    door = maps.box(3, 0, 1, 2, name="me.Trigger", properties=[{"name": "to", "value": "map2"}])
    layers = maps.tile_layer("..... ..... #####"), maps.object_layer(door, name="Things")
    played = play(maps.save(tmp_path / "level.tmj", maps.tiled(*layers)), starts=[(8, 32)])
    assert played.result.cheapest and not list(notes_on_parts(played.survey, played.settings))


def test_a_side_views_ledges_are_counted_and_have_no_length(capsys):
    out = command(capsys, "level", FILES / "mover-path.tmx").out
    assert "\n1 ledge " in out and "0.25 m" not in out and "At (48, 48): a fall of 10 m costs 37.5 health" in out


def test_a_surface_that_names_no_modifier_is_refused(capsys, tmp_path):
    entry = {"path": (FILES / "hay.tmx").as_posix(), "surfaces": {"Hay": "Straw"}}
    (tmp_path / "game.json").write_text(json.dumps({"health": {}, "airMove": {}, "levels": [entry]}))
    ran = command(capsys, "level", FILES / "hay.tmx", "--preset", tmp_path / "game.json")
    assert ran.code == 2 and '"Straw"' in ran.err
