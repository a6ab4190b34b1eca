"""The gates that a path goes through, and the keys that it takes. A path is rows of the edges."""

import math

import numpy as np

from falldamage.levels.arrays import Ints
from falldamage.levels.locks import Passing, members
from falldamage.levels.ways.roads import Roads


def passed_along(roads: Roads, path: Ints) -> list[tuple[int, Passing]]:
    """Each step of a path that passes anything."""
    numbers = roads.passing[path]
    return [(step, roads.graph.passings.all[numbers.item(step)]) for step in np.flatnonzero(numbers).tolist()]


def gates_along(roads: Roads, path: Ints) -> list[int]:
    passed = (roads.graph.passings.true_gates(passing.gates) for _, passing in passed_along(roads, path))
    return list(dict.fromkeys(gate for gates in passed for gate in members(gates)))


def taken_along(roads: Roads, path: Ints, on_purpose: bool = False) -> int | None:
    """The keys that a path takes, or None if it meets a shut gate. One is taken `on_purpose` where it stops."""
    held = stopped_for = 0
    for step, (gates, keys) in passed_along(roads, path):
        if gates & ~roads.graph.passings.opened_by(held):
            return None
        held |= keys
        stopped_for |= keys * bool(roads.source[path[step]] == roads.target[path[step]])
    return stopped_for if on_purpose else held


def visits_along(roads: Roads, path: Ints) -> list[tuple[int, int]]:
    """The step and the key of each visit that counts: to a place that must be, or for a gate that is passed."""
    locks, steps = roads.graph.passings.locks, dict[int, int]()
    for step, passing in passed_along(roads, path):
        steps |= {key: step for key in members(passing.keys) if key not in steps}
    # Of several keys that would do, the first that is taken opens the gate.
    order, counted = [steps.get(key, math.inf) for key in range(len(locks.keys))], locks.must_visit
    for gate in gates_along(roads, path):
        counted |= locks.gates[gate].lock.cheapest(order, max)[1]
    return [(step, key) for key, step in steps.items() if counted >> key & 1]
