"""A level's gates and keys in the metres of a survey, and which keys open what.

A set of keys or of gates is one integer, with a bit for each.
"""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from operator import add, or_
from typing import NamedTuple

import numpy as np

from falldamage.levels.arrays import Ints, Mask
from falldamage.levels.level import Floats

EVERY = -1
"""The set of all keys, or of all gates."""
_MOST_KEPT = 4096
_MOST_RISKY_KEYS = 4
"""Keys that take a floor away. Each doubles the search, since the player may be better off without it."""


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

    @property
    def needed_keys(self) -> int:
        """Those that it does not open without."""
        return sum(1 << key for key in members(self.all_keys) if not self.is_opened_by(~(1 << key)))

    def cheapest(self, costs: Sequence[float], add: Callable[[float, float], float] = add) -> tuple[float, int]:
        """What it costs at the least to open it, given a cost for each key, and the keys that this takes."""
        options = [(costs[key], 1 << key) for key in members(self.keys)]
        options += [lock.cheapest(costs, add) for lock in self.inner]
        total, keys = 0.0, 0
        for cost, more in sorted(options)[: self.needs]:
            total, keys = add(total, cost), keys | more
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
    is_way_out: bool = False
    """As in Gate."""

    @property
    def has_top(self) -> bool:
        """It stands still in the player's way, and so carries them as any solid does."""
        return not (self.is_mover or self.is_way_out)

    @property
    def is_hatch(self) -> bool:
        """It lies flat, so it is a floor while it is shut."""
        size = self.boxes[:, 1].max(axis=0) - self.boxes[:, 0].min(axis=0)
        return self.has_top and all(size[-1] < side for side in size[:-1] if side)


class Locks(NamedTuple):
    """Only the gates that are shut as play begins."""

    gates: tuple[PlacedGate, ...] = ()
    keys: tuple[PlacedKey, ...] = ()
    must_visit: int = 0
    """Those of the `keys` that a way is meant to pass, whether or not they open anything."""

    @property
    def parts_with_top(self) -> list[int]:
        """The parts of the gates that can be stood on while they are shut."""
        return [gate.part for gate in self.gates if gate.has_top]

    def along(self, axes: Callable[[Floats], Floats]) -> "Locks":
        """With its points turned by `axes`."""
        gates = tuple(gate._replace(boxes=axes(gate.boxes)) for gate in self.gates)
        return Locks(gates, tuple(key._replace(box=axes(key.box)) for key in self.keys), self.must_visit)

    def opened_by(self, held: int) -> int:
        return sum(1 << at for at, gate in enumerate(self.gates) if gate.lock.is_opened_by(held))

    def keys_of(self, gates: int) -> int:
        keys = 0
        for gate in members(gates):
            keys |= self.gates[gate].lock.all_keys
        return keys


NO_LOCKS = Locks()


class Passing(NamedTuple):
    """What one move passes: the gates that must be open for it, and the keys that it takes."""

    gates: int = 0
    keys: int = 0


class Passings:
    """Numbers each different Passing, so that an array can hold them. Number 0 passes nothing.

    A gate's top can be stood on only while that gate is shut. So each top is given a bit of its own, after those of the
    true gates, which counts as open until its gate opens. For a gate that is not `vanishing`, it always counts as open.
    """

    def __init__(self, locks: Locks) -> None:
        self.locks, self.all = locks, [Passing()]
        self.opened_by = lru_cache(maxsize=_MOST_KEPT)(self._opened_by)
        self.vanishing = 0
        self._numbers = {Passing(): 0}
        self._adding = threading.Lock()  # cures are swept on worker threads, and add to the same list

    def _opened_by(self, held: int) -> int:
        opened = self.locks.opened_by(held)
        return opened | self.tops_of(self.true_gates(~(opened & self.vanishing)))

    def let_vanish(self, gates: Iterable[int]) -> None:
        """Make the tops of these gates vanish as they open, up to the limit on keys. The survey calls this once."""
        for gate in gates:
            self.vanishing |= (self.locks.keys_of(self.vanishing | 1 << gate).bit_count() <= _MOST_RISKY_KEYS) << gate
        self.opened_by.cache_clear()

    def tops_of(self, gates: int) -> int:
        return gates << len(self.locks.gates)

    def true_gates(self, gates: int) -> int:
        return gates & (1 << len(self.locks.gates)) - 1

    def number(self, passing: Passing) -> int:
        with self._adding:
            if passing not in self._numbers:
                self._numbers[passing] = len(self.all)
                self.all.append(passing)
            return self._numbers[passing]

    def both(self, one: Ints, other: Ints) -> Ints:
        """For each two numbers, the number of the Passing that has the gates and the keys of both."""
        both = np.where(one == 0, other, one).astype(np.int32)
        if len(rows := np.flatnonzero((other != 0) & (other != both))):
            pairs, pair = np.unique(one[rows].astype(np.int64) << 32 | other[rows], return_inverse=True)
            firsts, seconds = ([self.all[each] for each in half.tolist()] for half in np.divmod(pairs, 2**32))
            joined = (Passing(*map(or_, first, second)) for first, second in zip(firsts, seconds, strict=True))
            both[rows] = np.array([self.number(each) for each in joined])[pair]
        return both

    def on_entering(self, source: Ints, target: Ints, numbers: Ints) -> Ints:
        """Drop a gate from each edge that both begins and ends inside it, since the player has opened it by then.

        Without this, each stop of a lift that waits for a button would be a zone of its own, and searches would crawl.
        """
        if not (is_gated := self.are_shut(numbers)).any():
            return numbers
        is_inside = np.bincount(target[~is_gated], minlength=max(source.max(), target.max()) + 1) == 0
        inside: dict[int, int] = {}  # by node, the gates that every edge to it needs
        rows = np.flatnonzero(is_inside[target])
        for node, number in zip(*np.unique([target[rows], numbers[rows]], axis=1).tolist(), strict=True):
            inside[node] = inside.get(node, EVERY) & self.true_gates(self.all[number].gates)
        rows, fewer = rows[is_inside[source[rows]]], numbers.copy()
        for row, one, other in zip(rows.tolist(), source[rows].tolist(), target[rows].tolist(), strict=True):
            gates, keys = self.all[numbers[row]]
            fewer[row] = self.number(Passing(gates & ~(inside.get(one, 0) & inside[other]), keys))
        return fewer

    def are_shut(self, numbers: Ints, opened: int = 0) -> Mask:
        """Whether each needs a gate that is not among the `opened`."""
        return np.array([bool(each.gates & ~opened) for each in self.all])[numbers]

    def take(self, numbers: Ints, keys: int) -> Mask:
        """Whether each takes any of those keys."""
        return np.array([bool(each.keys & keys) for each in self.all])[numbers]
