"""Adding to, removing from and reordering a list in the preset, each as one undo step."""

from collections.abc import Collection
from typing import Any, NamedTuple

from falldamage.errors import Place
from falldamage.model.components import COMPONENTS
from falldamage.model.edit import value_at
from falldamage.model.varying import with_value_for
from falldamage_editor.state.workspace import Workspace
from falldamage_editor.widgets.dialogs import refusals_to
from falldamage_editor.widgets.text_field import finish_typing


class Entries(NamedTuple):
    workspace: Workspace
    place: Place
    noun: str

    @property
    def items(self) -> tuple[Any, ...]:
        return tuple(value_at(self.workspace.character if self._variant else self.workspace.preset, self.place))

    @property
    def _variant(self) -> str | None:
        """A list inside a component is edited as the chosen variant sees it."""
        return self.workspace.variant if self.place[0] in COMPONENTS else None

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
        with refusals_to(self.workspace.notice.emit):
            edited = with_value_for(self.workspace.preset, self._variant, self.place, items)
            self.workspace.document.apply(edited, f"{verb} {self.noun}")
