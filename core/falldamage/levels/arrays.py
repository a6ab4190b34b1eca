"""Array idioms that the readers and surveys share."""

from collections.abc import Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]
Table = TypeVar("Table", bound=tuple[Any, ...])


def batches(end: int, size: int = 8192, start: int = 0) -> Iterator[slice]:
    """Stretches short enough for the arrays made from them to stay in the processor's cache."""
    return (slice(at, min(at + size, end)) for at in range(start, end, size))


def pick(table: Table, rows: Ints | Mask) -> Table:
    """Some rows of a named tuple of equally long arrays."""
    return type(table)(*(column[rows] for column in table))


def expand(starts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """Lay the ranges of `counts` numbers from `starts` end to end. Returns each number's range, and the numbers."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) + (starts - np.cumsum(counts) + counts).take(owner)


def changes(values: NDArray[Any]) -> Mask:
    """True where a run of equal values begins."""
    begins = np.ones(len(values), dtype=np.bool_)
    np.not_equal(values[1:], values[:-1], out=begins[1:])
    return begins


def first_least(values: NDArray[Any], owner: Ints) -> Ints:
    """For each run of equal owners, the index of its least value."""
    begins = changes(owner)
    least = np.minimum.reduceat(values, np.flatnonzero(begins))
    found = np.flatnonzero(values == least[np.cumsum(begins) - 1])
    return found[changes(owner[found])]


def islands(count: int, one: Ints, other: Ints) -> Ints:
    """Number the groups of `count` things, given the pairs that belong together."""
    from scipy.sparse import coo_array, csgraph

    graph = coo_array((np.ones(len(one)), (one.astype(np.int32), other.astype(np.int32))), shape=(count, count))
    labels: Ints = csgraph.connected_components(graph, directed=False)[1]
    return labels
