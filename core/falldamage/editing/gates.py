"""Changing the gates that a level's settings save. Points are in the level file's coordinates."""

from collections.abc import Iterable

from falldamage.levels.level import Part
from falldamage.levels.markers import Key, Lock, Position
from falldamage.model.building import build
from falldamage.model.level_entries import by_part
from falldamage.model.levels import SavedGate

SavedGates = tuple[SavedGate, ...]


def point_of(key: Key) -> Position:
    """What is saved for a key: the middle of its box."""
    return tuple(round((low + high) / 2, 3) + 0.0 for low, high in zip(*key.box, strict=True))


def needs_all(lock: Lock) -> bool:
    """Only such a lock can be saved as a list of points and still mean the same."""
    inner = (opener for opener in lock.openers if isinstance(opener, Lock))
    return lock.needs == len(lock.openers) and all(map(needs_all, inner))


def with_gate(saved: SavedGates, part: str, keys: Iterable[Position]) -> SavedGates:
    """With no keys, the gate is open. Raises an InputError."""
    gate = build(SavedGate, {"part": part, "keys": tuple(dict.fromkeys(keys))})
    return tuple((by_part(saved) | {part: gate}).values())


def without_gates(saved: SavedGates, parts: Iterable[Part]) -> SavedGates:
    """These parts go back to what the level file says of them."""
    gone = {part.key for part in parts}
    return tuple(gate for gate in saved if gate.part not in gone)
