"""Predictions that a replay in Godot once showed to be wrong."""

import numpy as np
import pytest

from falldamage.levels.graph import NO_LEG, MoveKind, NodeKind
from falldamage.levels.placing import in_space
from falldamage.simulation.player import Use
from levels import blockouts
from levels.ways.building import play, terraces
from support import preset

RADIUS, HEIGHT = 0.3, 1.8


def test_a_dash_straight_up_is_not_steered_on_the_way(build):
    graph = build(terraces(0, 5), (1, 0), character=preset(extra={"dash": {"upward": True, "count": 2}})).survey.graph
    legs = graph.legs
    after = np.flatnonzero(
        (legs.before != NO_LEG) & (legs.use[legs.before] == Use.DASH) & (legs.rise[legs.before] == 4)
    )
    moved = in_space(legs.start[after] - legs.start[legs.before[after]])
    at_its_top = moved[moved[:, 2] >= 4]
    assert len(at_its_top) and np.hypot(*at_its_top.T[:2]).max() < 0.35


def test_a_dash_does_not_stop_over_a_platform(build):
    blocks, dasher = [("Ground", 0, 5, -1, 5)], preset(extra={"dash": {"distance": 8}})
    graph = build(blocks, (1, 5), character=dasher, rides=[(9, 11, 2, 0, 1)]).survey.graph
    moves, legs = graph.moves, graph.legs
    rows = (moves.leg != NO_LEG) & (graph.nodes.kind[moves.target] == NodeKind.PLATFORM) & (moves.start[:, -1] == 5)
    dashed = rows & (legs.use[moves.leg] == Use.DASH)
    across = in_space(moves.end[dashed] - legs.start[moves.leg[dashed]])[:, :2]
    assert rows.any() and (np.abs(across[:, 0]) > 7.5).all()


def test_a_flight_that_ends_in_a_glide_has_no_fall(build):
    blocks = [("Ground", 0, 5, -1, 10), ("Ground", 25, 40, -1, 0)]
    graph = build(blocks, (1, 10), character=preset(extra={"glide": {}})).survey.graph
    glides = (graph.moves.leg != NO_LEG) & (graph.legs.use[graph.moves.leg] == Use.GLIDE)
    assert glides.any() and graph.moves.fall_height[glides].max() == 0


def test_a_ceiling_cuts_short_the_air_jump_that_ends_a_fall(build):
    blocks = [("Ground", 0, 20, -1, 0), ("Ground", 0, 10, HEIGHT + 0.5, 3), ("Ground", 12, 14, 9, 10)]
    moves = build(blocks, (13, 10), character=preset(air={"air_jumps": 1})).survey.graph.moves
    eased = (moves.eased_by == Use.AIR_JUMP) & (moves.end[:, -1] == 0)
    under, beside = eased & (moves.end[:, 0] < 10.2), eased & (moves.end[:, 0] > 10.5)
    assert under.any() and moves.fall_height[under] == pytest.approx(0.5, abs=0.01)
    assert beside.any() and moves.fall_height[beside] == pytest.approx(1.2)


def test_nobody_lands_on_the_floor_under_a_flat_spring(build):
    blocks = [*terraces(10, 0), ("Spring", 22, 26, 0, 0.2)]
    graph = build(blocks, (1, 10), bounce_height=2).survey.graph
    moves, kind = graph.moves, graph.nodes.kind[graph.moves.target]
    over_it = (moves.end[:, 0] > 22) & (moves.end[:, 0] < 26) & (moves.fall_height > 5)
    assert set(kind[over_it]) == {NodeKind.SPRING}


def test_a_platform_is_got_on_and_left_only_where_it_is(build):
    graph = build(terraces(8, 0), (1, 8), rides=[(21.2, 23.2, 1, 5.3, 6)]).survey.graph
    for node, place in ((graph.moves.source, graph.moves.start), (graph.moves.target, graph.moves.end)):
        rows = graph.nodes.kind[node] == NodeKind.PLATFORM
        box, x = graph.nodes.box[node[rows], :, 0], place[rows, 0]
        assert rows.any() and np.maximum(box[:, 0] - x, x - box[:, 1]).max() < RADIUS + 0.01


def test_a_drop_over_a_bevel_falls_from_the_floor(tmp_path):
    bevel = blockouts.prism([(10, -2), (10.2, -2), (10.2, 2), (10, 2)], 0, [6, 5.6, 5.6, 6])
    tower = blockouts.box(0, 10, -2, 2, 0, 6) + bevel
    level = blockouts.opened(tmp_path, "level.obj", blockouts.obj_text(Ground=blockouts.FLOOR, Tower=tower))
    moves = play(level, starts=[(5, 6, 0)]).survey.graph.moves
    drops = (moves.kind == MoveKind.DROP.code) & (moves.start[:, 2] == 6) & (moves.turn[:, 0] > 10.3)
    assert drops.any() and moves.fall_height[drops & (moves.end[:, 2] == 0)] == pytest.approx(6, abs=0.01)
