"""The same blockouts, as a side view and as a walled corridor in 3D, have the same ledges and the same reach."""

import math

import numpy as np
import pytest

from falldamage.levels.results import LandsOn
from levels import blockouts, maps

WIDTH = 30


def side_view(folder, blocks, **settings):
    """A block is its name, left, right, bottom and top, in metres with y up."""
    layers = [
        maps.object_layer(maps.box(left, -top, right - left, top - bottom), name=name)
        for name, left, right, bottom, top in blocks
    ]
    path = maps.save(folder / "level.tmj", maps.tiled(*layers, width=WIDTH))
    return maps.surveyed(path, starts=[(16, -16 * 10.5)], **settings)


def corridor(folder, blocks, **settings):
    walls = [(-1, WIDTH + 1, -3, -2), (-1, WIDTH + 1, 2, 3), (-1, 0, -2, 2), (WIDTH, WIDTH + 1, -2, 2)]
    objects = {f"Wall{at}": blockouts.box(*wall, -5, 50) for at, wall in enumerate(walls)}
    for at, (name, left, right, bottom, top) in enumerate(blocks):
        objects[f"{name}{at}"] = blockouts.box(left, right, -2, 2, bottom, top)
    level = blockouts.opened(folder, "level.obj", blockouts.obj_text(**objects))
    return blockouts.surveyed(level, starts=[(1, 10.5, 0)], **settings)


def ledges_of(found):
    """By (x, height, direction): the fall, what it lands on, and whether it is reached. Not the tops of the walls."""
    ledges = found.ledges.take(found.ledges.start[:, -1] < 50)
    places = np.column_stack([(ledges.start + ledges.end)[:, 0] / 2, ledges.start[:, -1], ledges.outward[:, 0]])
    falls = [None if math.isnan(fall) else round(fall, 2) for fall in ledges.fall_height.tolist()]
    facts = zip(falls, map(LandsOn, ledges.surface), ledges.reachable.tolist(), strict=True)
    return dict(zip(map(tuple, places.round().tolist()), facts, strict=True))


def in_both(folder, blocks, **settings):
    flat, deep = (ledges_of(build(folder, blocks, **settings)) for build in (side_view, corridor))
    assert flat == deep
    return flat


@pytest.mark.parametrize(("move", "rise"), [("step", 0), ("run", 0), ("jump", 1.2)])
def test_terraces(tmp_path, move, rise):
    blocks = [("Ground", 0, 4, 0, 10), ("Ground", 4, 16, 0, 7), ("Ground", 16, 30, 0, 1)]
    assert in_both(tmp_path, blocks, move=move, air={"jump_height": 1.2}) == {
        (4, 10, 1): (3 + rise, LandsOn.GROUND, True),
        (16, 7, 1): (6 + rise, LandsOn.GROUND, True),
    }


@pytest.mark.parametrize(
    ("name", "lands_on"), [("Water", LandsOn.WATER), ("Lava", LandsOn.KILL), ("Cushion", LandsOn.NO_FALL_DAMAGE)]
)
def test_a_pit_with_something_in_it_and_a_tower_beyond(tmp_path, name, lands_on):
    blocks = [("Ground", 0, 4, 0, 10), ("Ground", 4, 8, 0, 1), (name, 4, 8, 1, 3), ("Ground", 8, 30, 0, 15)]
    assert in_both(tmp_path, blocks) == {(4, 10, 1): (7, lands_on, True), (8, 15, -1): (12, lands_on, False)}


@pytest.mark.parametrize(
    ("gap", "far_top", "air", "crossed"),
    [
        (5, 10, {}, True),  # a jump of 1.2 m lasts 0.99 s, which is 5.9 m
        (9, 10, {}, False),
        (9, 10, {"air_jumps": 1}, True),
        (12, 10, {"air_jumps": 1}, True),  # two whole jumps are 11.9 m, and the body is 0.6 m wide
        (13, 10, {"air_jumps": 1}, False),
        (18, 10, {"air_jumps": 2}, True),
        (19, 10, {"air_jumps": 2}, False),
        (9, 10, {"terminal_speed": 0.5}, True),  # 0.49 s up and 2.43 s down: 17.5 m
        (20, 10, {"terminal_speed": 0.5}, False),
        (2, 12, {}, False),
        (2, 12, {"air_jumps": 1}, True),
        (2, 13, {"air_jumps": 1}, False),
    ],
)
def test_a_gap(tmp_path, gap, far_top, air, crossed):
    blocks = [("Ground", 0, 4, 0, 10), ("Ground", 4 + gap, 30, 0, far_top)]
    character = {"motor": {"run_speed": 6}, "air": {"gravity": 9.81, "jump_height": 1.2} | air}
    assert in_both(tmp_path, blocks, **character) == {
        (4, 10, 1): (None, LandsOn.GROUND, True),
        (4 + gap, far_top, -1): (None, LandsOn.GROUND, crossed),
    }
