"""Skipping work whose inputs have not changed. Most steps of a drag change little of what is on show."""

from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


class Cache:
    """Keeps the last value under each name, with its key: all that the value depends on. Keys are compared by `==`."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[object, Any]] = {}

    def holds(self, name: str, key: object) -> bool:
        return name in self._kept and (self._kept[name][0] is key or self._kept[name][0] == key)

    def get(self, name: str, key: object, make: Callable[[], T]) -> T:
        value: T = self._kept[name][1] if self.holds(name, key) else make()
        self._kept[name] = (key, value)  # the newest key, since an object is quickest to compare with itself
        return value

    def is_new(self, name: str, key: object) -> bool:
        """For work that gives no value, such as filling widgets: whether the key differs from last time."""
        is_new = not self.holds(name, key)
        self._kept[name] = (key, None)
        return is_new

    def clear(self) -> None:
        self._kept.clear()
