from functools import partial

import pytest

from levels.ways.building import corridor, side_view


@pytest.fixture(params=[side_view, corridor])
def build(request, tmp_path):
    """Plays a blockout, once in 2D and once in 3D."""
    return partial(request.param, tmp_path)


@pytest.fixture
def without_cures(monkeypatch):
    """They would take most of the time of a test that does not look at them."""
    monkeypatch.setattr("falldamage.levels.ways.playthrough.curing_moves", lambda survey, *_: 0 * survey.graph.in_play)
    monkeypatch.setattr("falldamage.levels.moves.builder.GraphBuilder.low_jump", lambda *_: None)
