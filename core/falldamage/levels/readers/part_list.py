"""The rows of the roles table so far, and their triangles or trapezoids."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from falldamage.levels.arrays import Ints
from falldamage.levels.guessing.keys import split_off
from falldamage.levels.level import Floats, Part
from falldamage.levels.readers.shapes3d import NO_TRIANGLES


class _Piece(NamedTuple):
    part: Part
    """As it was added, so with its own count."""
    geometry: Floats
    copy_id: int


class PartList:
    def __init__(self, check_size: Callable[[int], None]) -> None:
        self.parts: dict[str, Part] = {}
        self.size, self._check_size = 0, check_size
        self._pieces: list[_Piece] = []
        self._copy_ids: defaultdict[str, Counter[int]] = defaultdict(Counter)
        """For each part, how many of its pieces come from each copy of a prefab."""

    @property
    def last_piece(self) -> int:
        return len(self._pieces) - 1

    def add(self, part: Part, piece: Floats, copy_id: int = 0) -> Part:
        """Returns the part with the key that it counts under. What is named alike shares a row.

        But a Cube in the group Water gets a row of its own if another Cube is solid. And a row is a prefab's only if
        all that is in it comes from that prefab.
        """
        self.size += len(piece)
        self._check_size(self.size)
        if self.parts.get(part.key, part).role is not part.role:
            part = split_off(part, part.role.value, part.role, part.reason)
        self._pieces.append(_Piece(part, piece, copy_id))
        self._count(self._pieces[-1], 1)
        return part

    def piece_count(self, key: str) -> int:
        return self._copy_ids[key].total()

    def move(self, pieces: Iterable[int], to: Part) -> None:
        """Into a row that is new. A row that is left with nothing goes."""
        for number in pieces:
            old = self._pieces[number]
            self._count(old, -1)
            self._pieces[number] = old._replace(part=to._replace(count=old.part.count))
            self._count(self._pieces[number], 1)

    def _count(self, piece: _Piece, change: int) -> None:
        part, copy_ids = piece.part, self._copy_ids[piece.part.key]
        copy_ids[piece.copy_id] += change
        if not copy_ids[piece.copy_id]:
            del copy_ids[piece.copy_id]
        row = self.parts.get(part.key) or part._replace(count=0)
        copy_of = row.copy_of if row.copy_of == part.copy_of or change < 0 else ""
        count, copies = row.count + change * part.count, len(copy_ids) if copy_of else 0
        self.parts[part.key] = row._replace(count=count, copy_of=copy_of, copies=copies)
        if not copy_ids:
            del self.parts[part.key]

    def triangles(self) -> tuple[Floats, Ints]:
        """All of them, and the number of each one's part."""
        numbers = {key: number for number, key in enumerate(self.parts)}
        sizes = [len(each.geometry) for each in self._pieces]
        part = np.repeat([numbers[each.part.key] for each in self._pieces], sizes)
        return np.concatenate([NO_TRIANGLES, *(each.geometry for each in self._pieces)]), part

    def trapezoids(self) -> tuple[Floats, ...]:
        """Those of each part."""
        of_part: dict[str, list[Floats]] = {key: [] for key in self.parts}
        for each in self._pieces:
            of_part[each.part.key].append(each.geometry)
        return tuple(map(np.concatenate, of_part.values()))
