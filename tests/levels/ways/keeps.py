"""Seeded keeps: storeys of rooms with doors, hatches, ladders and drops between them, and keys in some.

Points are (east, north, up) in metres. A side view is the cut through the middle of a keep with one row of rooms.
"""

import random
from itertools import accumulate, product
from typing import NamedTuple

import numpy as np

from falldamage.levels.readers.formats import read_level
from levels import blockouts, maps

LONG, WIDE = 10, 6
"""Of one room."""
SHAPES = {"side view": (4, 1, 3), "corridor": (3, 1, 2), "plan": (2, 2, 2)}
"""How many rooms there are along each axis."""
_GATE_NAMES = ("Amber", "Coral", "Indigo", "Olive")
_SPOTS = (2.25, 7.75)
"""How far along a room its markers stand, which is clear of any hole."""


class Keep(NamedTuple):
    is_3d: bool
    boxes: dict
    """For each part, its boxes as west, east, south, north, bottom and top."""
    locks: dict
    """For each gate's part, the indices of the `places` that open it."""
    places: list
    """Where the keys are, and then the places to visit."""
    must_visit: frozenset
    start: tuple
    goal: tuple
    spots: list
    """Two on the floor of each room."""

    def level(self, folder):
        if self.is_3d:
            faces = {
                name: [face for box in boxes for face in blockouts.box(*box)] for name, boxes in self.boxes.items()
            }
            return blockouts.opened(folder, "keep.obj", blockouts.obj_text(**faces))
        layers = [
            maps.object_layer(
                *(maps.box(w, -top, e - w, top - low) for w, e, s, n, low, top in boxes if s < 3 < n), name=name
            )
            for name, boxes in self.boxes.items()
        ]
        return read_level(maps.save(folder / "keep.tmj", maps.tiled(*layers, width=40)))

    def in_file(self, point):
        east, north, up = point
        return (east, up, -north) if self.is_3d else (16 * east, -16 * up)

    def in_survey(self, points):
        return np.array(points, dtype=float)[..., [0, 1, 2] if self.is_3d else [0, 2]]

    @property
    def settings(self):
        """With each key at the height of the knees."""
        places = [self.in_file((east, north, up + 0.5)) for east, north, up in self.places]
        return {
            "starts": [self.in_file(self.start)],
            "goals": [self.in_file(self.goal)],
            "gates": [
                {"part": part, "keys": [places[key] for key in sorted(keys)]} for part, keys in self.locks.items()
            ],
            "must_visit": [places[each] for each in sorted(self.must_visit)],
        }


def keep(shape, seed):
    dice, counts = random.Random(f"{shape} {seed}"), SHAPES[shape]
    rooms = list(product(*map(range, counts)))
    pairs = [
        (one, other) for one in rooms for other in rooms if one < other and np.abs(np.subtract(one, other)).sum() == 1
    ]
    came_from = _maze(dice, dice.choice([room for room in rooms if room[2]]), pairs)
    order = list(came_from)
    tree = {room: tuple(sorted((room, before))) for room, before in came_from.items() if before}
    between = {pair: _passage(dice, pair, pair in tree.values(), order) for pair in pairs}

    to_goal = [order[-1]]
    while came_from[to_goal[-1]] != order[0]:
        to_goal.append(came_from[to_goal[-1]])
    weight = dict.fromkeys(pairs, 0.7) | dict.fromkeys(tree.values(), 1) | {tree[room]: 8 for room in to_goal}
    gated = sorted(pairs, key=lambda pair: dice.expovariate(weight[pair]))[: dice.randint(1, len(_GATE_NAMES))]
    gate_at = dict(zip(gated, _GATE_NAMES, strict=False))

    floors = [0, *accumulate(dice.choice((4, 5, 7, 7, 10)) for _ in range(counts[2]))]
    spots = {
        (room, along): (room[0] * LONG + along, (room[1] + 0.5) * WIDE, floors[room[2]])
        for room in rooms
        for along in _SPOTS
    }
    start, goal = (order[0], dice.choice(_SPOTS)), (order[-1], dice.choice(_SPOTS))
    taken, locks = [], {}

    def new_place(among):
        free = [spot for spot in spots if spot not in (start, goal, *taken)]
        taken.append(dice.choice([spot for spot in free if spot[0] in among] or free))
        return len(taken) - 1

    for pair, name in gate_at.items():
        # Most keys lie on the near side of their gate, or few keeps could be finished.
        near = order[: max(map(order.index, pair))] if dice.random() < 0.9 else order
        locks[name] = frozenset(
            dice.randrange(len(taken)) if len(taken) >= 4 or (taken and dice.random() < 0.2) else new_place(near)
            for _ in range(dice.choice((1, 1, 2)))
        )
    must_visit = frozenset(new_place(order) for _ in range(dice.choice((0, 0, 0, 1, 1, 2))))

    boxes = {"Stone": _shell(counts, floors), "Ladder": []} | {name: [] for name in locks}
    for pair in pairs:
        build = _floor_between if pair[0][2] != pair[1][2] else _wall_between
        for part, box in build(dice, pair, between[pair], gate_at.get(pair), floors):
            boxes[part].append(box)
    for spot in (each for each in taken if dice.random() < 0.3):
        east, north, up = spots[spot]
        boxes["Stone"].append((east - 0.75, east + 0.75, north - 1, north + 1, up, up + 1))
        spots[spot] = (east, north, up + 1)
    boxes, places = {part: each for part, each in boxes.items() if each}, [spots[spot] for spot in taken]
    return Keep(shape != "side view", boxes, locks, places, must_visit, spots[start], spots[goal], list(spots.values()))


def _maze(dice, first, pairs):
    """For each room, the one that it is entered from. They are in the order in which they are found."""
    came_from = {first: None}
    while ways := [
        way for pair in pairs for way in (pair, pair[::-1]) if way[0] in came_from and way[1] not in came_from
    ]:
        before, room = dice.choice(ways)
        came_from[room] = before
    return came_from


def _passage(dice, pair, is_needed, order):
    low, high = pair
    if low[2] == high[2]:
        return "doorway" if is_needed or dice.random() < 0.05 else "none"
    if not is_needed:
        return "hole" if dice.random() < 0.25 else "none"
    return "ladder" if order.index(low) < order.index(high) or dice.random() < 0.4 else "hole"


def _shell(counts, floors):
    east, north, top = counts[0] * LONG, counts[1] * WIDE, floors[-1]
    walls = [(-1, 0, 0, north), (east, east + 1, 0, north), (-1, east + 1, -1, 0), (-1, east + 1, north, north + 1)]
    return [(0, east, 0, north, -1, 0), (0, east, 0, north, top - 0.5, top), *((*wall, -1, top) for wall in walls)]


def _wall_between(dice, pair, passage, gate, floors):
    """A gate in it is a door, or a low one that can be jumped."""
    (column, row, storey), faces_east = pair[1], pair[0][0] != pair[1][0]
    floor, ceiling, length = floors[storey], floors[storey + 1] - 0.5, WIDE if faces_east else LONG

    def box(first, last, low, top, half=0.5):
        if faces_east:
            return (column * LONG - half, column * LONG + half, row * WIDE + first, row * WIDE + last, low, top)
        return (column * LONG + first, column * LONG + last, row * WIDE - half, row * WIDE + half, low, top)

    if passage == "none" and not gate:
        yield "Stone", box(0, length, floor, ceiling)
        return
    first, last = length / 2 - 1, length / 2 + 1
    yield "Stone", box(0, first, floor, ceiling)
    yield "Stone", box(last, length, floor, ceiling)
    yield "Stone", box(first, last, floor + 3.25, ceiling)
    if gate:
        yield gate, box(first, last, floor, floor + dice.choice((3.25,) * 4 + (0.75,)), half=0.25)


def _floor_between(dice, pair, passage, gate, floors):
    """A gate in it is a hatch, or hangs over a hole from wall to wall and so across the jump."""
    column, row, storey = pair[1]
    west, south, floor = column * LONG, row * WIDE, floors[storey]

    def box(first, last, near=0, far=WIDE, low=floor - 0.5, top=floor):
        return (west + first, west + last, south + near, south + far, low, top)

    if passage == "none" and not gate:
        yield "Stone", box(0, LONG)
        return
    yield "Stone", box(0, 4)
    yield "Stone", box(6, LONG)
    if passage == "ladder":
        yield "Ladder", box(4, 4.5, 2.5, 3.5, low=floors[storey - 1])
    if gate and storey == len(floors) - 2 and dice.random() < 0.3:
        yield gate, box(5, 5.25, top=floors[storey + 1] - 0.5)
        return
    yield "Stone", box(4, 6, 0, 2)
    yield "Stone", box(4, 6, 4, WIDE)
    if gate:
        yield gate, box(4, 6, 2, 4)
