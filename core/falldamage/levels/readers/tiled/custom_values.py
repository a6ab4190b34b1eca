"""The custom properties of a Tiled object, with the members of its classes and the items of its lists."""

from collections.abc import Iterator
from typing import NamedTuple

from falldamage.levels.guessing import vocabulary as v
from falldamage.levels.guessing.names import is_only
from falldamage.levels.limits import check_nesting
from falldamage.levels.readers.documents import JsonObject

_OBJECTS = v.GATES | v.KEYS | v.SWITCHES | v.TARGETS


class CustomValue(NamedTuple):
    name: str
    """That of a member is its class's and its own, as in `lock.key`."""
    value: str | int
    is_reference: bool = False
    """The value is the ID of another object."""


def written_properties(node: JsonObject) -> list[JsonObject]:
    """Each has a name and a value, and may have a type."""
    if isinstance(old := node.values.get("properties"), dict):  # before Tiled 1.2
        return [JsonObject({"name": name, "value": value}, node.what) for name, value in old.items()]
    return list(node.children("properties", "property"))


def custom_values(node: JsonObject) -> list[CustomValue]:
    return [value for each in written_properties(node) for value in _flattened("", each.values, 0)]


def _flattened(holder: str, written: dict[str, object], depth: int) -> Iterator[CustomValue]:
    check_nesting(depth)
    name, value = ".".join(filter(None, (holder, str(written.get("name", ""))))), written.get("value")
    if isinstance(value, dict):
        # JSON leaves the types of a class's members to the project. So a whole number may be an object's ID.
        value = [{"name": key, "value": each, "type": _member_type(key, each)} for key, each in value.items()]
    if isinstance(value, list):
        for item in value:
            yield from _flattened(name, item if isinstance(item, dict) else {"value": item}, depth + 1)
    elif isinstance(value, str | int):
        yield CustomValue(name, value, written.get("type") == "object")


def _member_type(name: str, value: object) -> str:
    return "object" if type(value) is int and is_only(name, _OBJECTS) else ""
