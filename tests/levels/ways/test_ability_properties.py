"""What must hold for any moves in any level, tried on seeded blockouts."""

import random

import numpy as np
import pytest

from falldamage.model.building import changed
from falldamage.simulation.player import Player
from levels.ways.building import corridor, open_air, side_view
from support import preset

pytestmark = pytest.mark.usefixtures("without_cures")
SEEDS = 8
MOVES = {
    "sprint": {},
    "crouch": {},
    "mantle": {},
    "wall_jump": {},
    "wall_climb": {"height": 3},
    "dash": {},
    "glide": {},
}


def blockout(dice):
    """Floors at different heights with gaps between them, some under a roof. Returns a point on each floor too."""
    blocks, floors, left, top = [], [], 0, 6
    while left < 34:
        right = min(left + dice.choice([3, 4, 5]), 40)
        blocks.append(("Ground", left, right, -12, top))
        floors.append(((left + right) / 2, top))
        if left and dice.random() < 0.25:
            blocks.append(("Ground", left + 1, right - 1, top + dice.choice([1.25, 2.5]), top + 9))
        left, top = (
            right + dice.choice([0, 0, 2, 4, 8]),
            max(top + dice.choice([-9, -3, 0, 0.75, 1.75, 2.75, 3.75]), -8),
        )
    return blocks, floors


def character(keys, stronger=1.0):
    """`stronger` scales every speed across, and the dash."""
    moves = {key: dict(MOVES[key]) for key in keys if key in MOVES}
    for key, field, value in (("sprint", "speed", 9), ("wall_jump", "push", 6), ("dash", "distance", 4)):
        if key in moves:
            moves[key][field] = value * stronger
    played = preset(air={"air_jumps": int("air_jump" in keys)}, extra=moves)
    return changed(played, character_motor={"run_speed": 6 * stronger})


def cost(played):
    return played.result.cheapest.damage if played.result.cheapest else np.inf


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("build", [side_view, open_air])
def test_adding_a_move_never_closes_a_way_or_makes_it_dearer(tmp_path, build, seed):
    dice = random.Random(seed)
    (blocks, floors), order = blockout(dice), dice.sample([*MOVES, "air_jump"], 5)
    goal = dice.choice(floors[2:])
    costs = [cost(build(tmp_path, blocks, floors[0], goal, character(order[:count]))) for count in range(6)]
    assert costs == sorted(costs, reverse=True) or np.diff(costs)[np.isfinite(costs[1:])].max() < 0.5


@pytest.mark.parametrize("seed", range(SEEDS, 3 * SEEDS))
def test_a_side_view_and_3d_agree(tmp_path, seed):
    """Unless a tenth of the speed changes the answer, since 3D is measured every 0.25 m."""
    dice = random.Random(seed)
    (blocks, floors), keys = blockout(dice), dice.sample([*MOVES, "air_jump"], dice.choice([1, 2, 3]))
    goal = dice.choice(floors[1:4])
    best, worst = (cost(side_view(tmp_path, blocks, floors[0], goal, character(keys, each))) for each in (1.1, 0.9))
    # In the open a body flies round a roof, and in a corridor it jumps off the sides. So one of the two is as in 2D.
    build = open_air if "wall_jump" in keys or "wall_climb" in keys else corridor
    in_3d = cost(build(tmp_path, blocks, floors[0], goal, character(keys)))
    assert best - 2 <= in_3d <= worst + 2


@pytest.mark.parametrize("seed", range(SEEDS))
def test_no_move_goes_further_or_higher_than_the_metrics_say(tmp_path, seed):
    dice = random.Random(seed)
    (blocks, floors), keys = blockout(dice), dice.sample(["sprint", "mantle", "dash", "glide", "air_jump"], 3)
    played = side_view(tmp_path, blocks, floors[0], None, character(keys))
    moves, player = played.survey.graph.moves, Player.of(played.preset)
    across, rise = np.abs(moves.end - moves.start)[:, 0], (moves.end - moves.start)[:, 1]
    assert moves.uses.any() and (across <= player.range(rise - 0.001, np) + 0.3).all()
