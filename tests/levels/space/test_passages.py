"""A door that the body fits through is open, wherever the grid's columns happen to stand."""

import numpy as np
import pytest

from levels.blockouts import hut, obj_text, opened, sheet, surveyed, turned


@pytest.fixture
def verdicts(tmp_path):
    """Of a hut with the goal in it, turned and moved in several ways."""

    def verdicts(door, wall=0.3, **motor):
        found, random = set(), np.random.default_rng(0)
        for angle in (0, 45, *random.uniform(0, 90, 2)):
            objects = {"Floor": sheet(-9, 9, -9, 9, 0), "Hut": turned(hut(door, wall), angle, (*random.random(2), 0))}
            level = opened(tmp_path, "level.obj", obj_text(**objects))
            survey = surveyed(level, motor, starts=[(-8, 0, 8)], goals=[(0, 0, 0)])
            is_open = survey.graph.in_play[survey.graph.goals].any()
            found.add(survey.doubts[0] if survey.doubts else "open" if is_open else "shut")
        return found

    return verdicts


@pytest.mark.parametrize("door", [0.7, 0.8, 0.9])
def test_a_door_a_little_wider_than_the_body_is_open(verdicts, door):
    assert verdicts(door) == {"open"}


def test_a_body_thinner_than_the_grid_gets_through_its_own_small_doors(verdicts):
    assert verdicts(0.3, radius=0.1) == {"open"}


@pytest.mark.parametrize(("door", "wall"), [(0.5, 0.3), (0, 0.001)])
def test_a_narrower_door_and_a_thin_wall_are_shut(verdicts, door, wall):
    assert verdicts(door, wall) == {"shut"}


def test_a_door_that_barely_fits_is_never_called_shut(verdicts):
    (doubt,) = verdicts(0.61) - {"open"}
    assert "about as wide as the body, 0.6 m" in doubt and "Make the passage 0.7 m wide" in doubt


def test_a_level_too_large_to_measure_again_is_in_doubt(verdicts, monkeypatch):
    monkeypatch.setattr("falldamage.levels.surveying.passages._MOST_TO_REFINE", 0)
    (doubt,) = verdicts(0.7) - {"open"}
    assert "Make the passage 1 m wide" in doubt
