"""One placed copy of a record, with the overrides of the prefab instances around it."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from falldamage.errors import InputError, quote
from falldamage.levels.readers.unity.records import AssetLink, Record, UnityFile, is_link, is_on, packed
from falldamage.levels.readers.unread import Gap

_STEP = re.compile(r"Array\.data\[(\d{1,9})\]|(Array\.size)|([^.]+)")
_SIZE = "Array.size"
_ID_BITS = 2**63 - 1
_ITEMS_PER_OVERRIDE = 64


@dataclass(eq=False, repr=False)
class Scope:
    """One copy of a file. A link between two records means the two objects of the same copy."""

    file: UnityFile
    objects: dict[int, "UnityObject"] = field(default_factory=dict)
    """By file ID without its top bit, which Unity drops from the ID of a nested object."""
    roots: list["UnityObject"] = field(default_factory=list)
    """The transforms without a parent."""
    gaps: tuple[Gap, ...] = ()
    """Why the file of an instance could not be read. The copy is then of an empty stand-in."""
    is_only_art: bool = False
    """It is a model that brings no colliders of its own."""
    is_only_shown: bool = False
    """It is such a model, and was read only to list its meshes. The names in it mark no place."""

    def find(self, file_id: int) -> "UnityObject | None":
        return self.objects.get(file_id & _ID_BITS)

    def name(self, file_id: int, found: "UnityObject") -> None:
        self.objects[file_id & _ID_BITS] = found


class UnityObject:
    __slots__ = ("_overridden", "_overrides", "kind", "record", "removed", "scope", "top_of")

    def __init__(self, record: Record, scope: Scope) -> None:
        self.record, self.scope, self.kind = record, scope, record.kind
        self.removed = False
        self.top_of: Path | None = None
        """For the top transform of an instance, its prefab or model."""
        self._overrides: dict[str, list[tuple[str, Any]]] = {}
        self._overridden: dict[str, Any] = {}

    def override(self, path: str, value: Any) -> None:
        """`path` is such as m_LocalPosition.x or m_Points.Array.data[2].y. A later override wins."""
        key, _, rest = path.partition(".")
        self._overrides.setdefault(key, []).append((rest, value))
        self._overridden.pop(key, None)

    def get(self, key: str, default: Any = None) -> Any:
        if key not in self._overrides:
            return self.record.fields.get(key, default)
        if key not in self._overridden:
            self._overridden[key] = _overridden(self.record.fields.get(key), self._overrides[key])
        return self._overridden[key]

    def __getitem__(self, key: str) -> Any:
        if (value := self.get(key)) is None:
            raise InputError(f"{self.scope.file.path}: It is damaged or cut off: a {self.kind} lacks {quote(key)}.")
        return value

    def is_overridden(self, key: str) -> bool:
        return key in self._overrides

    def field_names(self) -> list[str]:
        return list(dict.fromkeys([*self.record.fields, *self._overrides]))

    def is_on(self, key: str, default: bool = False) -> bool:
        return is_on(self.get(key, default))

    def scope_of(self, link: Any) -> Scope:
        """A link that an override set is in the terms of the file that holds the override."""
        scope: Scope = link.get("scope", self.scope)
        return scope

    def follow(self, link: Any) -> "UnityObject | None":
        """The object in the scene that a value of this one points at."""
        file_id, guid = AssetLink.of(link)
        return self.scope_of(link).find(file_id) if file_id and not guid else None


def _overridden(value: Any, overrides: list[tuple[str, Any]]) -> Any:
    holder = [_copied(value)]
    # A list grows by repeating its last item, and overrides fill the new items in. So more is a damaged size.
    room = _ITEMS_PER_OVERRIDE * len(overrides)
    for path, new in overrides:
        container: Any = holder
        key: Any = 0
        for index, size, name in _STEP.findall(path):
            inner = container[key] if isinstance(container, list) else container.get(key)
            if name:
                inner = container[key] = inner if isinstance(inner, dict) else {}
                container, key = inner, name
                continue
            inner = container[key] = _as_list(inner)
            if size:
                room -= _resize(inner, int(new), room)
                break
            if int(index) >= len(inner):  # left over from when the list was longer
                break
            container, key = inner, int(index)
        else:
            old = container[key] if isinstance(container, list) else container.get(key)
            container[key] = {"fileID": 0} if is_link(old) and not is_link(new) else new
    return holder[0]


def is_size(path: str) -> bool:
    return path.endswith(_SIZE)


def _as_list(value: Any) -> list[Any]:
    if isinstance(value, str):  # a list of whole numbers is saved as hexadecimal digits
        return list(packed(value, "<i4"))
    return value if isinstance(value, list) else []


def _resize(items: list[Any], size: int, room: int) -> int:
    """Returns how much of the room it took, in which a large item counts as several."""
    growth = max(size - len(items), 0)
    taken = growth and growth * (1 + len(repr(items[-1:])) // 1000)
    if size < 0 or taken > room:
        raise ValueError(f"a list of {size} items")
    del items[size:]
    items += [_copied(items[-1]) if items else {} for _ in range(growth)]
    return taken


def _copied(value: Any) -> Any:
    """Unlike `deepcopy`, this leaves the scope in a link as it is."""
    if isinstance(value, dict):
        return {key: _copied(each) for key, each in value.items()}
    return [_copied(each) for each in value] if isinstance(value, list) else value
