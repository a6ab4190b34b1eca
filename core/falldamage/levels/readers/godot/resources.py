"""What a Godot file holds, whether it was saved as text or in binary.

A vector, colour or transform is a tuple of numbers in the file's order. A packed array is anything that NumPy takes
for a flat array. A node path is a string. Godot never saves a property that has its default, so each reading of one
names that default.
"""

import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from falldamage.errors import InputError, quote
from falldamage.levels.level import Floats

DEEPEST_VALUE = 60
"""How deep lists and dictionaries may nest."""
TOO_OLD = "It was saved by Godot 2. Open and save it in Godot 3 or 4 first."


class ResourceLink(NamedTuple):
    """A resource in another file, which is read only if it is needed."""

    owner: Path
    """The file in which the link is written."""
    path: str
    uid: str = ""


@dataclass(eq=False)
class Properties:
    """What resources and nodes share: a class, and values by name."""

    type: str
    version: int
    """3 or 4: the Godot that saved it. Defaults and meanings differ between them."""
    values: dict[str, Any] = field(default_factory=dict)

    def get(self, name: str, default: Any = None) -> Any:
        value = self.values.get(name)
        return default if value is None else value

    def number(self, name: str, default: float) -> float:
        value = float(self.get(name, default))
        if not math.isfinite(value):
            raise InputError(f"The {quote(name)} of a {self.type} is not a number.")
        return value

    def vector(self, name: str, default: tuple[float, ...]) -> Floats:
        return np.array(self.get(name, default), dtype=np.float64).reshape(len(default))

    def rows(self, name: str, width: int) -> Floats:
        """A packed array of vectors."""
        return rows(self.get(name, ()), width)


class SavedNode(NamedTuple):
    """One node as a scene file lists it. With neither a type nor an instance, it changes a node that is there."""

    name: str
    parent: str | None
    """The path from the scene's root, which itself has none."""
    type: str
    instance: "ResourceLink | Resource | None"
    groups: tuple[str, ...]
    values: dict[str, Any]
    position: int = -1
    """Its place among its parent's children, if it does not come last."""
    unique_id: int = 0
    """Since Godot 4.6. It stays the same when the node is renamed or moved."""
    parent_ids: tuple[int, ...] = ()
    """The `unique_id` of each instance that its parent is in, outermost first, and then the parent's own."""


class Connection(NamedTuple):
    """A signal of one node calls a method of another. Their paths are from the scene's root."""

    source: str
    target: str
    method: str


@dataclass(eq=False)
class Resource(Properties):
    nodes: list[SavedNode] = field(default_factory=list)
    """Those of a scene, parents first."""
    connections: list[Connection] = field(default_factory=list)
    has_unused_collision: bool = False
    """Godot saves only the resources that are used. So whatever used this one is gone from the file."""


def rows(packed: Any, width: int) -> Floats:
    return np.asarray(packed, dtype=np.float64).reshape(-1, width)


def whole_numbers(packed: Any) -> tuple[int, ...]:
    return tuple(np.asarray(packed).astype(np.int64).ravel().tolist())


def packed_bytes(packed: Any) -> bytes:
    """The content of a PackedByteArray, which is saved as base64 or as a list of numbers."""
    return packed if isinstance(packed, bytes) else np.asarray(packed).astype(np.uint8).tobytes()


def int32_bytes(packed: Any) -> bytes:
    """A PackedInt32Array as it lies in memory. Grids and tile maps pack smaller numbers into one."""
    return np.asarray(packed).astype(np.int64).astype("<i4").tobytes()


def indexed(values: dict[str, Any], prefix: str) -> dict[int, dict[str, Any]]:
    """Properties with names such as `item/3/name`, where the prefix is `item/`, grouped by their number."""
    groups: dict[int, dict[str, Any]] = {}
    for key, value in values.items():
        if key.startswith(prefix):
            number, _, name = key.removeprefix(prefix).partition("/")
            if number.isdecimal():
                groups.setdefault(int(number), {})[name] = value
    return groups
