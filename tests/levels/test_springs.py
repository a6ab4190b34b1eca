"""From a level file to its springs: their boxes, their heights and the way that they face."""

import numpy as np
import pytest

from falldamage import AirMove, InputError
from falldamage.model.building import build
from falldamage.model.levels import LevelSettings
from levels import maps
from levels.ways.building import corridor, side_view

BLOCKS = [("Ground", 0, 40, -1, 0), ("Thing", 4, 6, 0, 0.5), ("Thing", 10, 11, 0, 1)]
ROLES = {side_view: ["Thing"], corridor: ["Thing1", "Thing2"]}
both = pytest.mark.parametrize("make", ROLES)


def springs_of(make, folder, **settings):
    return make(folder, BLOCKS, (1, 0), roles=dict.fromkeys(ROLES[make], "bounce"), **settings).survey


@both
def test_each_piece_is_a_spring_of_twice_jump_height_and_a_note_calls_that_a_guess(make, tmp_path):
    found = springs_of(make, tmp_path)
    assert sorted(each.box[:, ::2].tolist() for each in found.springs) == [[[4, 0], [6, 0.5]], [[10, 0], [11, 1]]]
    for each in found.springs:
        assert (each.height, each.is_guessed, each.up.tolist()) == (2 * AirMove().jump_height, True, [0, 0, 1])
    assert any("is a guess" in note and "Thing" in note for note in found.notes)


@both
def test_a_parts_height_wins_over_the_levels_and_zero_is_a_height(make, tmp_path):
    found = springs_of(make, tmp_path, bounce_height=7)
    assert {(each.height, each.is_guessed) for each in found.springs} == {(7, False)}
    assert not any("guess" in note for note in found.notes)
    found = springs_of(make, tmp_path, bounce_height=7, bounces=dict.fromkeys(ROLES[make], 0))
    assert {(each.height, each.is_guessed) for each in found.springs} == {(0, False)}


def test_a_round_spring_is_one_spring(tmp_path):
    ground, ball = maps.object_layer(maps.box(0, 9, 40, 1)), maps.box(4, 7, 2, 2, ellipse=True)
    path = maps.save(tmp_path / "a.tmj", maps.tiled(ground, maps.object_layer(ball, name="Thing")))
    (spring,) = maps.surveyed(path, roles={"Thing": "bounce"}).springs
    assert np.allclose(spring.box, [[4, 0, -9], [6, 0, -7]])


@pytest.mark.parametrize("height", [-1, True, "3", float("inf")])
def test_a_height_must_be_a_number_that_is_not_negative(height):
    with pytest.raises(InputError, match="Bounces"):
        build(LevelSettings, {"path": "a.tmj", "bounces": {"Spring": height}})
