"""A level's gates and keys in the metres of a survey, and which keys open what.

A set of keys or of gates is one integer, with a bit for each.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from falldamage.levels.level import Floats


def members(bits: int) -> Iterator[int]:
    """The numbers of the keys or gates in a set, from the lowest."""
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


class PlacedKey(NamedTuple):
    """A key, a button or a trigger, or a place that must be visited."""

    name: str
    box: Floats
    is_own: bool
    """The designer gave it, and not the level's file."""

    @property
    def point(self) -> Floats:
        middle: Floats = self.box.mean(axis=0)
        return middle


class PlacedLock(NamedTuple):
    """It opens once `needs` of its `keys` and its `inner` locks are had."""

    keys: int
    inner: "tuple[PlacedLock, ...]"
    needs: int

    def is_opened_by(self, held: int) -> bool:
        count = (self.keys & held).bit_count()
        return count >= self.needs or count + sum(lock.is_opened_by(held) for lock in self.inner) >= self.needs

    @property
    def all_keys(self) -> int:
        keys = self.keys
        for lock in self.inner:
            keys |= lock.all_keys
        return keys

    def cheapest(self, costs: Sequence[float]) -> tuple[float, int]:
        """What it costs at the least to open it, given a cost for each key, and the keys that this takes."""
        options = [(costs[key], 1 << key) for key in members(self.keys)] + [lock.cheapest(costs) for lock in self.inner]
        total, keys = 0.0, 0
        for cost, more in sorted(options)[: self.needs]:
            total, keys = total + cost, keys | more
        return total, keys


class PlacedGate(NamedTuple):
    name: str
    """The key of its part."""
    part: int
    boxes: Floats
    """The lowest and the highest corner of each separate piece."""
    lock: PlacedLock
    reason: str
    is_guessed: bool
    is_own: bool
    """These three are as in Gate."""
    is_mover: bool
    """It is a lift or a bridge that waits for its keys."""


class Locks(NamedTuple):
    """Only the gates that are shut as play begins."""

    gates: tuple[PlacedGate, ...] = ()
    keys: tuple[PlacedKey, ...] = ()
    must_visit: int = 0
    """Those of the `keys` that open nothing, but that a way is meant to pass."""

    def opened_by(self, held: int) -> int:
        return sum(1 << at for at, gate in enumerate(self.gates) if gate.lock.is_opened_by(held))

    def keys_of(self, gates: int) -> int:
        keys = 0
        for gate in members(gates):
            keys |= self.gates[gate].lock.all_keys
        return keys


NO_LOCKS = Locks()
