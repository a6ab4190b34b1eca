"""What the sweep must hold to on any level. Each seed gives a blockout, which is built in 2D and in 3D."""

import math
import random

import numpy as np
import pytest

from falldamage.levels.pricing import LedgeOutcome, price
from falldamage.model.building import changed
from falldamage.model.moves import MOVES
from falldamage.simulation.judge import PresetJudge
from levels.ways.building import WIDTH, corridor, side_view
from levels.ways.test_properties import blockout
from support import preset

_MOVES = {key: {} for key in MOVES} | {"dash": {"upward": True, "count": 2}, "wall_jump": {"same_wall": True}}


def with_things_overhead(seed):
    """Terraces under low roofs and hanging spikes."""
    dice, (blocks, start, goal) = random.Random(seed), blockout(seed)
    for _, left, right, bottom, top in list(blocks):
        above = top + dice.choice([2.4, 2.7, 4.5])
        is_free = not any(other[1] < right + 2 and other[2] > left and other[4] > top + 1.5 for other in blocks)
        if left and bottom < 0 and is_free:
            blocks.append((dice.choice(["Ground", "Spikes"]), left + 1, min(right + 1, WIDTH), above, above + 0.5))
    return blocks, start, goal


def falls_by_ledge(played):
    """By (x, height, direction): the outcome, what it lands on, the fall, and the worst outcome. Not the tops of a
    corridor's walls.
    """
    ledges, prices = played.survey.ledges, price(played.survey, PresetJudge(played.preset))
    outcome = prices.listed.outcome
    return {
        (round(ledges.middle(row)[0]), round(ledges.start[row, -1], 1), round(ledges.outward[row, 0])): (
            LedgeOutcome(outcome[row]),
            ledges.surface[row],
            None if outcome[row] >= LedgeOutcome.DEAD else round(ledges.fall_height[row], 2),
            LedgeOutcome(prices.outcome[row]),
        )
        for row in range(len(ledges))
        if ledges.start[row, -1] < 99
    }


@pytest.mark.parametrize("move", ["step", "run", "jump"])
def test_a_side_view_and_3d_have_the_same_falls(tmp_path, move):
    """The 3D grid is 25 cm wide. So where a few per cent of Run Speed change a fall, either result will do."""
    compared, exact, deadly = 0, 0, 0
    for seed in range(40):
        blocks, rule = with_things_overhead(seed)[0], preset(deadly_height=9)
        deep = falls_by_ledge(corridor(tmp_path, blocks, None, None, rule, move=move))
        flat, *others = (
            falls_by_ledge(
                side_view(tmp_path, blocks, None, None, changed(rule, character_motor={"run_speed": speed}), move=move)
            )
            for speed in (6, 5.4, 6.6)
        )
        for ledge in flat.keys() | deep.keys():
            assert deep.get(ledge, ())[:2] in [each.get(ledge, ())[:2] for each in (flat, *others)], (seed, ledge)
            assert deep.get(ledge, ())[3:] in [each.get(ledge, ())[3:] for each in (flat, *others)], (seed, ledge)
            compared, exact = compared + 1, exact + (deep.get(ledge) == flat.get(ledge))
        deadly += sum(outcome >= LedgeOutcome.DEAD for outcome, *_ in flat.values())
    assert deadly > 40 and exact >= 0.97 * compared


def cluttered(seed):
    """A closed hall with everything in it, and a player. Platforms run wherever they like, out of the hall too."""
    dice = random.Random(seed)

    def place(name, widest, tallest):
        left, bottom = dice.randint(3, WIDTH - 3 - widest), dice.choice([0, dice.randint(0, 16 - tallest)])
        return name, left, left + dice.randint(1, widest), bottom, bottom + dice.randint(1, tallest)

    blocks = [("Ground", 1, WIDTH - 1, -1, 0), ("Ground", 1, WIDTH - 1, 16, 16.6)]
    blocks += [("Ground", 1, 1.2, 0, 16), ("Ground", WIDTH - 1.2, WIDTH - 1, 0, 16)]
    blocks += [place("Ground", 5, 2) for _ in range(9)] + [place("Spikes", 2, 1) for _ in range(2)]
    blocks += [place("Water", 8, 4), place("OneWay", 4, 1), ("Ladder", 2, 3, 0, dice.choice([9, 16]))]
    rides = [
        (left, left + dice.randint(2, 5), dice.randint(0, 9), dice.randint(-30, 30), dice.randint(-20, 20))
        for left in (dice.randint(2, 30) for _ in range(3))
    ]
    pads = [(dice.randint(4, 30), 0, dice.randint(-9, 9), dice.randint(8, 20))]
    air = {"jump_height": dice.choice([1.2, 2.3, 4]), "air_jumps": dice.choice([0, 0, 2])}
    moves = dict(dice.sample(list(_MOVES.items()), dice.choice([0, 2, 7])))
    character = preset(air=air, extra=moves, safe_height=50, deadly_height=60)
    return [*blocks, ("Spring", 5, 6, 0, 0.2)], {"character": character, "rides": rides, "pads": pads}


@pytest.mark.parametrize("seed", range(8))
def test_a_sealed_level_has_no_bottomless_edge(build, seed):
    blocks, things = cluttered(seed)
    played = build(blocks, (2, 0), **things)
    ledges, graph = played.survey.ledges, played.survey.graph
    assert np.isnan(ledges.fall_height).any() and ledges.reachable.any()
    assert not np.isnan(ledges.fall_height[ledges.reachable]).any() and "bottomless" not in played.ids
    x, height = graph.nodes.point[graph.in_play][:, [0, -1]].T
    assert (x > 1).all() and (x < WIDTH - 1).all() and (height >= -0.5).all() and (height <= 16).all()


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("name", ["Ground", "Spikes"])
def test_nothing_gets_past_a_thin_barrier(build, name, seed):
    blocks, things = cluttered(seed)
    things["pads"] = [pad for pad in things["pads"] if abs(pad[0] - 20) > 1]
    graph = build([*blocks, (name, 20.4, 20.5, -1, 17)], (2, 0), **things).survey.graph
    assert graph.nodes.point[graph.in_play, 0].max() < 20.4 < graph.nodes.point[:, 0].max()


def depth_inside(points, blocks, height):
    """How far a body 0.6 m wide is in any solid or kill volume, at worst."""
    x, feet = points[:, 0, None], points[:, -1, None]
    left, right, bottom, top = np.transpose([sides for name, *sides in blocks if name in ("Ground", "Spikes")])
    return np.min([x + 0.3 - left, right - x + 0.3, feet + height - bottom, top - feet], axis=0).max()


def test_no_way_passes_through_a_solid_or_a_kill_volume(build):
    """Measured on the line that is drawn, against the blocks themselves. The 3D grid may be half a cell out."""
    flown = 0
    for seed in range(12):
        blocks, things = cluttered(seed)
        blocks = [block for block in blocks if block[0] != "Ladder"]
        _, left, right, _, top = max(blocks[4:13], key=lambda block: (block[4] < 9, block[1]))
        way = build(blocks, (2, 0), ((left + right) / 2, top), **things).result.cheapest
        for move in way.moves if way else ():
            if move.kind in ("drop", "jump", "launch", "ride", "climb"):
                height = 0.9 if "crouch" in move.uses.keys else 1.8
                assert depth_inside(move.points, blocks, height) < 0.25 / math.sqrt(2), (seed, move.kind, move.start)
                flown += 1
    assert flown > 15
