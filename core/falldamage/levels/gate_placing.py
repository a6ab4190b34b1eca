"""A level's gates and keys, put into the metres of a survey."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from falldamage.levels.arrays import Ints
from falldamage.levels.level import Floats, Level
from falldamage.levels.locks import Locks, PlacedGate, PlacedKey, PlacedLock
from falldamage.levels.markers import Gate, Key, Lock
from falldamage.model.levels import Role

_NO_GAP = 0.5  # metres between two pieces, one above the other


class PartShape(NamedTuple):
    """One part of a level. Points are (east, north, up)."""

    boxes: Floats
    """Around each separate piece."""
    corners: Floats | None = None
    """In 3D its triangles, by axis, corner and triangle. In a side view the boxes are its shape."""
    piece: Ints | None = None
    """For each triangle, its row of `boxes`."""

    def tops(self) -> Floats:
        """The boxes that have no other above their middle."""
        (low, high), middle = self.boxes.transpose(1, 0, 2), self.boxes.mean(axis=1)
        is_covered = [
            ((low[:, :2] <= point[:2]) & (point[:2] <= high[:, :2])).all(axis=1)[touches].any()
            for point, top in zip(middle, high[:, 2], strict=True)
            for touches in [(high[:, 2] > top) & (low[:, 2] <= top + _NO_GAP)]
        ]
        tops: Floats = self.boxes[~np.array(is_covered, dtype=np.bool_)]
        return tops


def place_gates(
    level: Level,
    gates: Sequence[Gate],
    places: Sequence[Key],
    roles: Sequence[Role],
    shape_of: Callable[[int], PartShape],
    box_of: Callable[[Key], Floats],
) -> tuple[Locks, dict[int, PartShape]]:
    """Those of the `gates` that are shut, and the `places` to visit. Also returns the shape of each gate's part."""
    index, keys, numbers = {part.key: at for at, part in enumerate(level.parts)}, list[PlacedKey](), dict[object, int]()

    def bit(key: Key, is_own: bool, known_by: object) -> int:
        if known_by not in numbers:
            numbers[known_by] = len(keys)
            keys.append(PlacedKey(key.name, box_of(key), is_own))
        return 1 << numbers[known_by]

    def placed(lock: Lock, is_own: bool) -> PlacedLock:
        inner = tuple(placed(each, is_own) for each in lock.openers if isinstance(each, Lock))
        by_hand = {each: is_own and each not in level.keys for each in lock.openers if isinstance(each, Key)}
        own_keys = {bit(each, is_by_hand, each.box if is_by_hand else each) for each, is_by_hand in by_hand.items()}
        return PlacedLock(sum(own_keys), inner, min(lock.needs, len(own_keys) + len(inner)))

    shapes, shut = {}, []
    for gate in gates:
        part = index[gate.part]
        if gate.lock.needs and len((shape := shape_of(part)).boxes):
            shapes[part], lock = shape, placed(gate.lock, gate.is_own)
            why = gate.reason, gate.is_guessed, gate.is_own
            is_mover = roles[part] is Role.MOVING
            shut.append(PlacedGate(gate.part, part, shape.boxes, lock, *why, is_mover, gate.is_way_out))
    must_visit = sum({bit(place, True, place.box) for place in places})
    return Locks(tuple(shut), tuple(keys), must_visit), shapes
