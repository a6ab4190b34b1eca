"""Adding to, removing from and reordering a list in the preset, each as one undo step."""

from collections.abc import Collection
from typing import Any, NamedTuple

from falldamage import InputError
from falldamage.errors import Place
from falldamage.model.edit import value_at
from falldamage_editor.widgets.text_field import finish_typing
from falldamage_editor.workspace import Workspace


class Entries(NamedTuple):
    workspace: Workspace
    place: Place
    noun: str

    @property
    def items(self) -> tuple[Any, ...]:
        return tuple(value_at(self.workspace.preset, self.place))

    def add(self, *items: object, at: int | None = None) -> int:
        """Returns the row of the last one added."""
        finish_typing()
        at = len(self.items) if at is None else at
        self._store((*self.items[:at], *items, *self.items[at:]), "Add")
        return min(at + len(items), len(self.items)) - 1

    def remove(self, rows: Collection[int]) -> None:
        finish_typing()
        gone = set(rows)
        self._store(tuple(item for row, item in enumerate(self.items) if row not in gone), "Remove")

    def move(self, row: int, by: int) -> int:
        """Returns where the entry now stands."""
        finish_typing()
        items = list(self.items)
        target = min(max(row + by, 0), len(items) - 1)
        items.insert(target, items.pop(row))
        self._store(tuple(items), "Move")
        return target

    def _store(self, items: tuple[object, ...], verb: str) -> None:
        try:
            self.workspace.document.set(self.place, items, f"{verb} {self.noun}")
        except InputError as error:
            self.workspace.notice.emit(str(error))
