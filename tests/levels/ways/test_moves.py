"""The moves that a player has, and what each costs."""

from dataclasses import replace

import numpy as np
import pytest

from falldamage.levels.markers import Goal, Launch, Teleport, Travel
from falldamage.model.building import changed
from levels.blockouts import FLOOR, box, obj_text, opened, prism, turned
from levels.maps import drawn, save
from levels.ways.building import play, terraces
from support import preset


def test_a_drop_is_taken_without_a_jump_where_that_is_enough(build):
    gap = [("Ground", 0, 10, -1, 6), ("Ground", 15, 40, -1, 0)]  # running off carries 6.6 m
    assert build(gap, (1, 6), (39, 0)).result.cheapest.damage == 12.5
    wider = [gap[0], ("Ground", 19, 40, -1, 0)]
    assert build(wider, (1, 6), (39, 0)).result.cheapest.damage == pytest.approx(20)


def test_air_jumps_go_further_and_may_be_set_to_cancel_no_fall(build):
    double = preset(air={"air_jumps": 1, "air_jump_ends_fall": False})
    assert build(terraces(10, 0), (1, 10), (39, 0), double).result.cheapest.damage == 37.5
    gap = [("Ground", 0, 10, -1, 6), ("Ground", 24, 40, -1, 0)]
    assert build(gap, (1, 6), (39, 0)).result.cheapest is None
    assert build(gap, (1, 6), (39, 0), double).result.cheapest.damage == pytest.approx(20)


def test_the_player_steers_back_under_a_ledge(build):
    storeys = [("Ground", 10, 20, 5, 6), ("Ground", 10, 20, 1, 2)]
    (drop,) = (move for move in build(storeys, (15, 6), (15, 2)).result.cheapest.moves if move.kind == "drop")
    assert drop.fall_height == 4


def test_a_jump_curves_round_the_ledge_overhead(build):
    storeys = [("Ground", 10, 20, 2.8, 3), ("Ground", 10, 20, -1, 0)]
    assert build(storeys, (15, 0), (15, 3), preset(air={"jump_height": 3.2})).kinds == {"walk", "jump"}


def test_spikes_are_jumped_over_if_they_are_few(build):
    assert build([*terraces(0), ("Spikes", 10, 12, 0, 0.8)], (1, 0), (39, 0)).kinds == {"walk", "jump"}
    assert build([*terraces(0), ("Spikes", 10, 18, 0, 0.8)], (1, 0), (39, 0)).result.cheapest is None


def test_a_low_ceiling_shortens_a_jump(build):
    gap = [("Ground", 0, 10, -1, 0), ("Ground", 15, 40, -1, 0)]
    assert build(gap, (1, 0), (39, 0)).result.cheapest
    assert not build([*gap, ("Ground", 0, 40, 2, 3)], (1, 0), (39, 0)).result.cheapest


def test_a_one_way_platform_is_jumped_and_dropped_through(build):
    floors = [*terraces(0), ("OneWay", 0, 40, 0.9, 1)]
    assert build(floors, (5, 0), (30, 1)).result.cheapest and build(floors, (5, 1), (30, 0)).result.cheapest


def test_a_swimmer_dives_under_a_wall(build):
    sump = [*terraces(6, 0, 0, 6), ("Water", 10, 30, 0, 5.5), ("Ground", 19, 21, 3, 50)]
    played = build(sump, (1, 6), (39, 6))
    assert "swim" in played.kinds and played.ids == []


def test_a_ladder_leads_both_ways_and_its_side_is_no_ledge(build):
    wall = [*terraces(0, 9), ("Ladder", 19.5, 20, 0, 9)]
    for start, goal in [((1, 0), (39, 9)), ((39, 9), (1, 0))]:
        played = build(wall, start, goal)
        assert played.ids == [] and "climb" in played.kinds
        assert 9 not in played.survey.ledges.fall_height


def test_a_shaft_with_a_ladder_is_climbed_and_not_fallen_down(tmp_path):
    path = save(tmp_path / "level.tmj", drawn("....... P...... " + "###H### " * 6 + "...H... ...H... #######"))
    way = play(path, goals=[(104, 160)]).result.cheapest
    assert [move.kind for move in way.moves] == ["walk", "climb", "walk"]


@pytest.mark.parametrize(("start", "goal", "jump"), [((15, 3), (15, 0), 1.2), ((15, 0), (15, 3), 3.2)])
def test_the_line_of_a_move_goes_round_the_edge(build, start, goal, jump):
    storeys = [("Ground", 10, 20, 2.5, 3), ("Ground", 10, 20, -1, 0)]
    way = build(storeys, start, goal, preset(air={"jump_height": jump})).result.cheapest
    x, height = np.concatenate([move.points for move in way.moves])[:, [0, -1]].T
    assert not ((x > 10) & (x < 20) & (height > 2.5) & (height < 2.99)).any()


def test_a_ladder_that_ends_high_up_leaves_a_fall(build):
    played = build([*terraces(0, 16), ("Ladder", 19.5, 20, 8, 16)], (39, 16), (1, 0))
    assert played.result.cheapest.damage == 25 and 16 in played.survey.ledges.fall_height


def test_a_surface_modifier_is_found_by_name_and_the_way_goes_for_it(build):
    hay = {"modifiers": [{"name": "Hay", "applies": "surface", "damageFactor": 0.2}]}
    blocks = [("Ground", 0, 10, -1, 12), ("Ground", 10, 40, -1, 0), ("Hay Bale", 14, 15, -1, 0)]
    played = build(blocks, (1, 12), (39, 0), preset(extra={"landing_modifiers": hay}))
    (fall,) = played.result.cheapest.hurting
    assert (fall.damage, fall.modifiers) == (10, ("Hay",)) and fall.part.startswith("Hay Bale")


def level_of(folder, markers=None, **objects):
    """In (east, up, south), as an OBJ file has it."""
    return replace(opened(folder, "level.obj", obj_text(**objects)), **markers or {})


def test_a_jump_is_aimed_at_a_small_platform_off_a_corner(tmp_path):
    level = level_of(tmp_path, A=box(0, 4, 0, 4, -1, 0), B=box(8.6, 9.1, 7, 7.5, -1, 0))
    assert play(level, starts=[(1, 0, -1)], goals=[(8.8, 0, -7.2)]).kinds == {"walk", "jump"}


def test_a_jump_may_leave_from_the_middle_of_a_slope(tmp_path):
    slope = prism([(0, 0), (20, 0), (20, 4), (0, 4)], -1, [0, 10, 10, 0])
    walls = box(-1, 21, -1, 0, -1, 30) + box(-1, 21, 4, 5, -1, 30) + box(20, 21, -1, 5, -1, 30)
    level = level_of(tmp_path, Slope=slope, Walls=walls, Shelf=box(2, 8, 0, 4, 6.3, 6.5))
    assert play(level, starts=[(1, 0.6, -2)], goals=[(3, 6.5, -2)]).kinds == {"walk", "jump"}


def test_a_pointed_fence_is_jumped(tmp_path):
    fence = prism([(0, -20), (0.2, -20), (0.2, 20), (0, 20)], 0, [0, 0.9, 0.9, 0])
    fence += prism([(0.2, -20), (0.4, -20), (0.4, 20), (0.2, 20)], 0, [0.9, 0, 0, 0.9])
    assert play(level_of(tmp_path, Floor=FLOOR, Fence=fence), starts=[(-5, 0, 0)], goals=[(5, 0, 0)]).result.cheapest


@pytest.mark.parametrize("degrees", [0, 20, 45])
def test_a_walk_round_a_corner_is_measured_taut(tmp_path, degrees):
    def placed(x, y):
        east, north, _ = turned([[(x, y, 0)]], degrees)[0][0]
        return east, 0, -north

    level = level_of(tmp_path, Floor=turned(FLOOR, degrees), Wall=turned(box(-0.5, 0.5, -20, 10, 0, 9), degrees))
    way = play(level, starts=[placed(-10, -10)], goals=[placed(10, -10)]).result.cheapest
    assert way.length == pytest.approx(2 * np.hypot(9.2, 20.3) + 1.6, rel=0.03)


def test_a_teleporter_takes_a_falling_body_and_has_no_length(tmp_path):
    markers = {"teleports": (Teleport(((-20, -6, -20), (20, -5, 20)), (101, 0, -1)),)}
    level = level_of(tmp_path, markers, A=box(0, 4, 0, 4, -1, 0), B=box(100, 104, 0, 4, -9, 0))
    played = play(level, starts=[(3, 0, -2)], goals=[(102, 0, -1)])
    assert "teleport" in played.kinds and played.result.cheapest.length < 10 and played.result.cheapest.damage == 0
    assert played.finding("bottomless").at[0] > 99


def test_a_goal_in_mid_air_ends_the_fall_but_one_on_the_floor_does_not(tmp_path):
    def cost(bottom):
        markers = {"goals": (Goal(((4, bottom, -4), (8, bottom + 2, 0))),)}
        level = level_of(tmp_path, markers, Floor=FLOOR, Tower=box(0, 4, 0, 4, 0, 12))
        return play(level, starts=[(1, 12, -1)]).result.cheapest.damage

    assert (cost(0), cost(5)) == (50, 0)


@pytest.mark.parametrize("throw", [{"peak": (5, 14, -2)}, {"velocity": (0, 16.5, 0)}])
def test_a_pad_throws_the_body_and_the_fall_from_its_peak_is_paid(tmp_path, throw):
    markers = {"launches": (Launch(((-1, 0, -3), (1, 0.1, -1)), **throw),)}
    level = level_of(tmp_path, markers, Floor=FLOOR, Tower=box(5, 15, 0, 4, 0, 8))
    way = play(level, starts=[(-9, 0, -2)], goals=[(14, 8, -2)]).result.cheapest
    (launch,) = way.hurting
    assert launch.kind == "launch" and launch.fall_height == pytest.approx(6, abs=0.05)


def test_a_platform_is_boarded_anywhere_on_its_path_for_the_real_fall(tmp_path):
    markers = {"travels": (Travel("Ferry", ((20, 3.5, -3), (23, 4, 0)), ((0, 0, 0), (-15, 0, 0), (15, 0, 0))),)}
    level = level_of(
        tmp_path, markers, A=box(0, 4, 0, 4, 0, 10), B=box(38, 44, 0, 4, 0, 4), Ferry=box(20, 23, 0, 3, 3.5, 4)
    )
    played = play(level, starts=[(1, 10, -2)], goals=[(43, 4, -2)], roles={"Ferry": "moving"})
    assert played.result.cheapest.damage == 12.5 and "ride" in played.kinds
    assert np.isnan(played.survey.ledges.fall_height).all()


def test_other_spawns_only_widen_what_is_reachable(tmp_path):
    level = level_of(tmp_path, Floor=FLOOR, Tower=box(0, 4, 0, 4, 0, 30))
    played = play(replace(level, starts=((-9, 0, 0),), other_spawns=((2, 30, -2),)))
    on_tower = played.survey.ledges.fall_height == 30
    assert played.survey.ledges.reachable[on_tower].all() and not played.result.reached_alive[on_tower].any()
    assert played.ids == ["bottomless"]


def test_a_mirrored_level_gives_places_in_its_own_coordinates(tmp_path):
    level = level_of(tmp_path, Floor=FLOOR, Tower=box(0, 4, 6, 10, 0, 6))
    mirrored = replace(level, mirrored=True, triangles=level.triangles[:, ::-1])
    finding = play(mirrored, starts=[(2, 6, -8)], goals=[(2, 0, -19)]).finding("forced-damage")
    assert ", 6, -10" in finding.message and finding.at[1] == pytest.approx(-10.3, abs=0.3)


@pytest.mark.parametrize(("limit", "climbed"), [(46, False), (55, True), (60, True)])
def test_slope_limit_is_the_steepest_floor(tmp_path, limit, climbed):
    top = 10 * np.tan(np.radians(55))
    ramp = prism([(0, 0), (10, 0), (10, 4), (0, 4)], -1, [0, top, top, 0]) + box(10, 14, 0, 4, 0, top)
    character = changed(preset(), character_motor={"slope_limit": limit})
    played = play(level_of(tmp_path, Floor=FLOOR, Ramp=ramp), character, starts=[(-5, 0, -2)], goals=[(12, top, -2)])
    assert bool(played.result.cheapest) == climbed


def test_a_body_that_is_too_large_for_the_gaps_is_named(tmp_path):
    path = save(tmp_path / "level.tmj", drawn("........ P....... ###.#### ###.#### ###..... ########"))
    wide = changed(preset(), character_motor={"radius": 0.5})
    assert "closes the shaft at (56, 48)" in " ".join(play(path, wide).survey.notes)
    notes = " ".join(play(path).survey.notes)
    assert "shaft" not in notes and "1.8 m tall, which closes the passage" in notes

    gate = box(0, 1, -20, -0.4, 0, 9) + box(0, 1, 0.4, 20, 0, 9) + box(-1, 2, 19, 30, 0, 9) + box(-1, 2, -30, -19, 0, 9)
    played = play(level_of(tmp_path, Floor=FLOOR, Gate=gate), wide, starts=[(-5, 0, 0)], goals=[(5, 0, 0)])
    assert "no-way" in played.ids and "too wide or too tall" in " ".join(played.survey.notes)
