"""A finding names the components that would cure it."""

from functools import partial

import pytest

from levels.ways.building import open_air, side_view, terraces
from support import preset


@pytest.fixture(params=[side_view, open_air])
def build(request, tmp_path):
    return partial(request.param, tmp_path)


@pytest.mark.parametrize(
    ("blocks", "goal", "cures"),
    [
        (terraces(0, 3), (39, 3), ["mantle", "wallClimb"]),
        ([("Ground", 0, 5, -1, 0), ("Ground", 14, 40, -1, 0)], (39, 0), ["sprint", "dash"]),
        ([*terraces(0), ("Ground", 15, 25, 1, 9)], (39, 0), ["crouch", "wallClimb"]),
        ([("Ground", 0, 20, -31, 0), ("Ground", 20, 40, -31, -30)], (39, -30), ["wallJump", "wallClimb", "glide"]),
    ],
)
def test_no_way_names_the_components_that_would_open_one(build, blocks, goal, cures):
    finding = build(blocks, (1, 0), goal).finding("no-way")
    assert finding.moves.keys == cures and all(label in finding.message for label in finding.moves.labels)


def test_a_trap_names_them_too(build):
    pit = [("Ground", 0, 20, -4, 0), ("Ground", 20, 23, -4, -3), ("Ground", 23, 40, -4, 0)]
    finding = build(pit, (1, 0), (39, 0)).finding("trap")
    assert finding.moves.keys == ["mantle", "wallJump", "wallClimb"]
    assert "So would adding Mantle, Wall Jump or Wall Climb to the character." in finding.message
    assert "trap" not in build(pit, (1, 0), (39, 0), preset(extra={"mantle": {}})).ids
