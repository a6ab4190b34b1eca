"""Array idioms that the readers and surveys share."""

from collections.abc import Iterator, Sequence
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
    """Some rows of a table: a named tuple of equally long arrays, or of further tables."""
    chosen = np.flatnonzero(rows) if rows.dtype == np.bool_ else rows  # a mask would be searched for each column
    return type(table)(*[pick(each, chosen) if isinstance(each, tuple) else each.take(chosen, 0) for each in table])


def put(table: Table, rows: Ints, others: Table) -> None:
    """Overwrite some rows of a table with those of another."""
    for column, values in zip(table, others, strict=True):
        if isinstance(column, tuple):
            put(column, rows, values)
        else:
            column[rows] = values


def expand(starts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """Lay the ranges of `counts` numbers from `starts` end to end. Returns the range that each number is in, and the
    numbers.

        starts [10, 20], counts [2, 3]  ->  [0, 0, 1, 1, 1], [10, 11, 20, 21, 22]
    """
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) + (starts - np.cumsum(counts) + counts).take(owner)


def find_in_sorted(keys: Ints, wanted: Ints) -> Ints:
    """Two rows: the index of each of `wanted` that is among the `keys`, and its index in those."""
    found = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    rows = np.flatnonzero(keys[found] == wanted)
    return np.stack([rows, found[rows]])


def all_in_sorted(keys: Ints, wanted: Ints) -> tuple[Ints, Ints]:
    """Like `find_in_sorted`, where a key may come several times. There is one pair of indices for each match.

    keys [4, 4, 7], wanted [7, 5, 4]  ->  [0, 2, 2], [2, 0, 1]
    """
    first, beyond = np.searchsorted(keys, wanted), np.searchsorted(keys, wanted, side="right")
    return expand(first, beyond - first)


def changes(values: NDArray[Any]) -> Mask:
    """True where a run of equal values begins."""
    begins = np.ones(len(values), dtype=np.bool_)
    np.not_equal(values[1:], values[:-1], out=begins[1:])
    return begins


def first_least(values: NDArray[Any], owner: Ints) -> Ints:
    """For each run of equal owners, the index of its least value.

    values [5, 3, 9, 7], owner [0, 0, 1, 1]  ->  [1, 3]
    """
    begins = changes(owner)
    least = np.minimum.reduceat(values, np.flatnonzero(begins))
    found = np.flatnonzero(values == least[np.cumsum(begins) - 1])
    return found[changes(owner[found])]


def islands(count: int, one: Ints, other: Ints) -> Ints:
    """The connected component of each of `count` things, where `one[i]` is joined to `other[i]`."""
    from scipy.sparse import coo_array, csgraph

    graph = coo_array((np.ones(len(one)), (one.astype(np.int32), other.astype(np.int32))), shape=(count, count))
    labels: Ints = csgraph.connected_components(graph, directed=False)[1]
    return labels


def stacked(tables: Sequence[Table]) -> Table:
    """The rows of several tables, one table after another."""
    columns = zip(*tables, strict=True)
    return type(tables[0])(*(stacked(each) if isinstance(each[0], tuple) else np.concatenate(each) for each in columns))


def unit_vectors(offsets: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The direction and the length of each (east, north). One of no length has the direction (0, 0)."""
    length = np.hypot(offsets[:, 0], offsets[:, 1])
    return offsets / np.maximum(length, 1e-12)[:, None], length


def least_in_groups(values: NDArray[Any], group: Ints, count: int) -> Ints:
    """Like `first_least`, for `count` groups whose rows are in any order. Every group must have a row."""
    least = np.full(count, np.inf)
    np.minimum.at(least, group, values)
    rows = np.flatnonzero(values == least[group])[::-1]
    found = np.empty(count, dtype=np.intp)
    found[group[rows]] = rows
    return found


def least_by_key(values: NDArray[Any], key: Ints) -> Ints:
    """For each different key, in order, the index of its least value."""
    order = np.argsort(key, kind="stable")
    return order[first_least(values[order], key[order])] if len(key) else order


def nth_with_key(key: Ints) -> Ints:
    """How many rows before each have its key.

    [7, 2, 7, 7, 2]  ->  [0, 0, 1, 2, 1]
    """
    order, nth = np.argsort(key, kind="stable"), np.empty(len(key), dtype=np.intp)
    first = np.flatnonzero(changes(key[order]))
    nth[order] = np.arange(len(key)) - np.repeat(first, np.diff(first, append=len(key)))
    return nth


def reached_from(count: int, starts: Ints, source: Ints, target: Ints) -> Mask:
    """Which of `count` things the one-way links from `source[i]` to `target[i]` lead to, from any of `starts`."""
    from scipy.sparse import coo_array, csgraph

    # The search begins at one extra node, which leads to every start.
    one, other = np.append(source, np.full(len(starts), count)), np.append(target, starts)
    graph = coo_array((np.ones(len(one)), (one.astype(np.int32), other.astype(np.int32))), shape=(count + 1,) * 2)
    reached = np.zeros(count + 1, dtype=np.bool_)
    reached[csgraph.breadth_first_order(graph.tocsr(), count, return_predecessors=False)] = True
    return reached[:count]


def strong_components(count: int, source: Ints, target: Ints) -> Ints:
    """Numbers the nodes so that those which all lead to each other have the same number."""
    from scipy.sparse import coo_array, csgraph

    links = coo_array((np.ones(len(source)), (source.astype(np.int32), target.astype(np.int32))), shape=(count, count))
    labels: Ints = csgraph.connected_components(links.tocsr(), connection="strong")[1]
    return labels
