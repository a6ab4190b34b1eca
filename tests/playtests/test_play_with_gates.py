"""Players who fetch keys and pass gates do nothing that the survey finds surprising."""

import pytest

from falldamage.playtests.in_level.escapes import all_surprises
from falldamage.playtests.in_level.fit import LevelFit
from falldamage.playtests.in_level.sentences import about_surprise, about_trap, surprise_detail
from levels.ways.building import play, terraces
from levels.ways.keeps import keep
from playtests.level_play import following_the_graph, laid, player_in

pytestmark = pytest.mark.usefixtures("without_cures")


def with_gate(build, blocks, gate, key, start, goal):
    """The gate is the last block, and has the one key."""
    is_3d = build.func.__name__ == "corridor"
    part, point = (f"Slab{len(blocks)}", (*key, 0)) if is_3d else ("Slab", (16 * key[0], -16 * key[1]))
    played = build([*blocks, ("Slab", *gate)], start, goal, gates=[{"part": part, "keys": [point]}])
    assert len(played.survey.locks.gates) == 1
    return played


def assert_nothing_is_strange(played, player):
    found = laid(played, player)
    assert {(fit.fit, fit.in_air, fit.in_solid) for fit in found.fits} == {(LevelFit.FITS, 0, 0)}
    assert all_surprises(found, played.result.findings) == ()
    return found


def test_one_who_has_the_key_does_not_escape_the_trap_of_those_who_have_not(build):
    played = with_gate(build, terraces(3, 0, 0, 0), (25, 26, 0, 9), key=(2, 3), start=(7, 3), goal=(38, 0))
    player = player_in(played, 7, 3).walk((2, 3, 0)).walk((10, 3, 0)).fly((13, 0, 0)).walk((38, 0, 0))
    trap = played.finding("trap")
    assert trap.keys and about_trap(assert_nothing_is_strange(played, player), trap) == ""


def test_a_way_back_up_to_the_key_that_the_survey_lacks_is_still_a_surprise(build):
    played = with_gate(build, terraces(3, 0, 0, 0), (25, 26, 0, 9), key=(2, 3), start=(7, 3), goal=(38, 0))
    player = player_in(played, 15, 0).walk((11.5, 0, 0)).fly((9, 3, 0), jump=3.3).walk((2, 3, 0))
    (surprise,) = laid(played, player).surprises
    assert surprise.end[[0, -1]] == pytest.approx((9, 3), abs=0.5)


def test_a_way_out_of_a_trap_through_a_gate_that_never_opens_names_the_gate(build):
    """The key is behind its own gate, in a pit beside the way."""
    played = with_gate(build, terraces(3, 3, 0, 0), (30, 31, 0, 12), key=(35, 0), start=(15, 3), goal=(2, 3))
    found = laid(played, player_in(played, 25, 0).walk((38, 0, 0)))
    (surprise,) = all_surprises(found, played.result.findings)
    assert surprise_detail(surprise) == "Once · through a gate"
    assert 'out of a trap and through "Slab' in about_surprise(played.survey, surprise, played.preset.units)


def test_a_long_hatch_is_walked_on_while_shut_and_fallen_through_once_open(build):
    blocks = [("Ground", 0, 40, -1, 0), ("Ground", 0, 10, 3.5, 4), ("Ground", 26, 40, 3.5, 4)]
    played = with_gate(build, blocks, (10, 26, 3.5, 4), key=(35, 4), start=(5, 4), goal=(5, 0))
    player = player_in(played, 5, 4).walk((35, 4, 0)).walk((26, 4, 0)).fly((23, 0, 0)).walk((5, 0, 0))
    assert_nothing_is_strange(played, player)


def test_a_fall_from_the_top_of_a_shut_gate_is_no_surprise(build):
    played = with_gate(build, terraces(3, 0, 0, 0), (10, 18, 0, 3), key=(30, 0), start=(5, 3), goal=(38, 0))
    player = player_in(played, 5, 3).walk((18, 3, 0)).fly((21, 0, 0)).walk((30, 0, 0)).walk((12, 0, 0))
    assert_nothing_is_strange(played, player)


@pytest.mark.parametrize(("shape", "seed"), [*(("side view", seed) for seed in range(4)), ("corridor", 1), ("plan", 1)])
def test_a_walk_along_the_graph_of_a_keep_with_gates_is_no_surprise(tmp_path, shape, seed):
    made = keep(shape, seed)
    played = play(made.level(tmp_path), **made.settings)
    assert played.survey.locks.gates
    assert_nothing_is_strange(played, following_the_graph(played.survey, seed))
