"""Each kind of finding, in a side view and in 3D. The default rule takes 6.25 for each metre past 4."""

import numpy as np
import pytest

from falldamage.games.catalog import GAMES
from falldamage.games.judge import GameJudge
from falldamage.levels.progress import Cancelled
from falldamage.levels.ways.assessment import assess
from falldamage.levels.ways.finding import accept
from falldamage.model.building import changed
from levels.ways.building import side_view, terraces
from support import preset

WELL = [("Ground", 0, 14, -1, 5), ("Ground", 14, 18, -1, 2), ("Ground", 18, 40, -1, 5)]
"""A pit 3 m deep, which can be jumped across."""


def test_a_level_that_is_walked_has_nothing_to_report(build):
    played = build(terraces(3, 3), (1, 3), (39, 3))
    assert played.ids == [] and played.kinds == {"walk"}
    assert played.result.cheapest.length == pytest.approx(38, abs=0.3)
    assert played.result.answer[1] == "The level can be finished. The cheapest way costs no health, and is 38 m long."


@pytest.mark.parametrize("goal", [None, (39, 5)])
def test_a_pit_is_one_trap_with_its_way_in_and_its_cure(build, goal):
    played = build(WELL, (1, 5), goal)
    trap = played.finding("trap")
    assert played.ids == ["trap"] and (trap.detail, trap.jump_height) == ("3 m deep", 3)
    assert 14 < trap.at[0] < 18 and trap.at[-1] == pytest.approx(2) and trap.part.startswith("Ground")
    assert "A drop of 3 m" in trap.message and "A jump of 3 m would get out." in trap.message
    assert played.survey.ledges.fall_height[trap.ledges].tolist() == [3, 3]
    assert (trap.floor[:, :, -1] == 2).all()
    assert build(WELL, (1, 5), goal, preset(air={"jump_height": 3})).ids == []


def test_air_jumps_share_the_jump_that_a_trap_needs(build):
    assert build(WELL, (1, 5), None, preset(air={"air_jumps": 1})).finding("trap").jump_height == 1.5


def test_a_crack_is_no_trap_and_no_way_out_of_one(build):
    crack = [("Ground", 0, 14, -1, 5), ("Ground", 14, 14.8, -1, 2), ("Ground", 14.8, 40, -1, 5)]
    assert build(crack, (1, 5), (39, 5)).ids == []
    cracked_well = [WELL[0], ("Ground", 14, 17.2, -1, 2), ("Ground", 17.2, 18, -1, 0), WELL[2]]
    assert build(cracked_well, (1, 5)).finding("trap").at[-1] == pytest.approx(2)


def test_a_pit_of_one_tile_is_a_trap_for_any_body_that_fits(tmp_path):
    pit = [WELL[0], ("Ground", 14, 15, -1, 2), ("Ground", 15, 40, -1, 5)]
    for radius, ids in [(0.3, ["trap"]), (0.45, ["trap"]), (0.55, [])]:
        assert (
            side_view(tmp_path, pit, (1, 5), (39, 5), changed(preset(), character_motor={"radius": radius})).ids == ids
        )


def test_with_no_goal_the_largest_place_is_no_trap(build):
    assert build([("Ground", 0, 4, -1, 3), ("Ground", 4, 40, -1, 0)], (1, 3)).ids == []


def test_damage_adds_up_along_the_cheapest_way(build):
    played = build(terraces(18, 12, 6, 0), (1, 18), (39, 0))
    finding = played.finding("forced-damage")
    assert (played.result.cheapest.damage, finding.cost, finding.safe_height) == (37.5, 37.5, 6)
    assert [move.health for move in played.result.cheapest.hurting] == [87.5, 75, 62.5]
    assert played.under(preset(safe_height=6)).ids == []


def test_falls_that_are_each_survived_can_leave_no_way(build):
    played = build(terraces(26, 13, 0), (1, 26), (39, 0))  # 56.25 twice
    assert played.result.cheapest is None and played.result.shortest is None
    assert played.finding("no-way").safe_height == 13
    assert played.survey.ledges.reachable.sum() == played.result.reached_alive.sum() == 2


@pytest.mark.parametrize(("limit", "rate", "survived"), [(60, 1, True), (56, 1, False), (60, 0, False)])
def test_health_returns_to_regen_limit_between_moves(build, limit, rate, survived):
    played = build(terraces(26, 13, 0), (1, 26), (39, 0), preset(health={"regen_limit": limit, "regen_rate": rate}))
    assert (played.result.cheapest and played.result.cheapest.damage) == (112.5 if survived else None)


def test_a_fall_that_leaves_health_is_always_survived(build):
    curve = {"points": [{"at": 4, "damage": 0}, {"at": 20, "damage": 1}], "leavesHealth": 1}
    played = build(terraces(26, 13, 0), (1, 26), (39, 0), preset(extra={"damage_curve": curve}))
    assert [move.damage for move in played.result.cheapest.hurting] == [56.25, 42.75]


def test_a_place_that_is_reached_with_too_little_health_to_go_on_is_a_trap(build):
    blocks = [("Ground", 0, 10, -1, 13), ("Ground", 10, 16, -1, 26), ("Ground", 16, 40, -1, 0)]
    down_the_right = [((15, 26), (20, 0), False)]
    under_the_tower = [("Ground", 0, 8, -1, 13), ("Ground", 10, 16, 25, 26), ("Ground", 8, 40, -1, 0)]
    assert "trap" in build(blocks, (12, 26), (39, 0), links=down_the_right).ids
    trap = build(under_the_tower, (12, 26), (39, 0), links=down_the_right).finding("trap")
    assert trap.at[-1] == pytest.approx(13) and trap.safe_height == 13
    assert "no way from there to the goal is survived" in trap.message


def test_a_deadly_fall_reaches_a_ledge_but_not_alive(build):
    played = build(terraces(30, 5, 0), (1, 30))
    ledges = played.survey.ledges
    lower = ledges.fall_height == 5
    assert ledges.reachable[lower].all() and not played.result.reached_alive[lower].any()
    assert played.finding("deadly").detail.startswith("Falls 25 m")


SWITCHBACK = [("Ground", 0, 36, 7, 8), ("Ground", 36, 40, -1, 4), ("Ground", 0, 36, -1, 0)]


def test_a_dear_way_that_is_much_shorter_is_a_shortcut(build):
    played = build([("Ground", 2, 36, 7, 8), *SWITCHBACK[1:]], (4, 8), (1, 0))
    cheapest, shortest = played.result.cheapest, played.result.shortest
    assert (cheapest.damage, shortest.damage) == (0, 25)
    assert cheapest.length == pytest.approx(32 + 8 + 35, rel=0.05) and shortest.length == pytest.approx(10.5, rel=0.1)
    assert played.ids == ["shortcut"] and played.finding("shortcut").cost == 25


def test_the_shortest_way_is_one_that_is_survived(build):
    """Two falls of 13 m lead straight down, and kill. Only one of them can be taken."""
    floors = [("Ground", 3, 30, 25, 26), ("Ground", 0, 6, 12, 13), ("Ground", 0, 40, -1, 0)]
    played = build(floors, (4, 26), (8, 0), links=[((29, 26), (39, 0), False), ((1, 13), (20, 0), False)])
    assert (played.result.cheapest.damage, played.result.shortest.damage) == (0, 56.25)


@pytest.mark.parametrize(("filling", "name"), [([("Lava", 14, 19, -1, 1)], "deadly"), ([], "bottomless")])
def test_both_sides_of_a_pit_are_one_place(build, filling, name):
    played = build([("Ground", 0, 14, -1, 5), ("Ground", 19, 40, -1, 5), *filling], (1, 5), (39, 5))
    assert played.ids == [name] and len(played.finding(name).ledges) == 2


def test_water_that_drowns_is_no_way(build):
    lake = [("Ground", 0, 10, -1, 5), ("Ground", 10, 30, -1, 0), ("Water", 10, 30, 0, 4.5), ("Ground", 30, 40, -1, 5)]
    played = build(lake, (1, 5), (39, 5))
    assert played.ids == [] and "swim" in played.kinds
    drowned = played.under(preset(health={"drown_depth": 2}))
    assert drowned.ids == ["no-way", "deadly"] and "drowns" in drowned.finding("no-way").message


def test_a_goal_that_a_higher_jump_reaches_names_the_least_one(build):
    played = build(terraces(0, 2, 4.5), (1, 0), (39, 4.5))
    assert played.ids == ["no-way", "low-jump"] and played.finding("low-jump").jump_height == 2.5
    assert played.result.doubtful


def test_a_goal_that_no_jump_reaches_asks_for_a_link(build):
    assert "add a link" in build(terraces(0, 9), (1, 0), (39, 9)).finding("no-way").message
    played = build(terraces(0, 9), (1, 0), (39, 9), links=[((25, 9), (10, 0), True)])
    assert played.result.cheapest.damage == 0 and played.kinds == {"walk", "link"}
    assert build(terraces(0, 9), (1, 0), (39, 9), links=[((25, 9), (10, 0), False)]).result.cheapest is None


def test_an_accepted_finding_matches_within_two_metres_and_lapses_when_its_cost_rises(build):
    played = build(terraces(6, 0), (1, 6), (39, 0))
    frame, finding = played.survey.frame, played.finding("forced-damage")
    entry = accept(finding, frame, "The tutorial teaches it")

    def is_accepted(rule, moved=0, **changes):
        at = frame.position(finding.at + np.eye(len(finding.at))[0] * moved)
        settings = changed(played.settings, accepted=(changed(entry, at=at, **changes),))
        return assess(played.survey, rule, settings).findings[0].accepted is not None

    assert entry.cost == 12.5
    assert is_accepted(preset()) and is_accepted(preset(), 1.9) and is_accepted(preset(safe_height=5))
    assert not is_accepted(preset(), 2.1) and not is_accepted(preset(), id="trap")
    assert not is_accepted(preset(safe_height=3)) and is_accepted(preset(safe_height=3), cost=None)


def test_a_classic_game_can_judge_the_ways(build):
    played = build(terraces(10, 0), (1, 10), (39, 0))
    judge = GameJudge(GAMES["quake"])
    (finding,) = assess(played.survey, played.preset, played.settings, judge).findings
    assert finding.cost == judge.costs([10]).damage[0] > 0 and finding.safe_height is None


def test_an_assessment_can_be_cancelled(build):
    def cancel(share):
        raise Cancelled

    played = build(WELL, (1, 5))
    with pytest.raises(Cancelled):
        assess(played.survey, played.preset, played.settings, progress=cancel)
