"""A damage type: picked from a list, or typed as a name or as any integer."""

import re
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QMenu

from falldamage import DamageTypes, InputError
from falldamage.errors import quote
from falldamage.model.expression import parse_field
from falldamage_editor.state.bindings import DocumentBinding
from falldamage_editor.widgets.basics import menu_of
from falldamage_editor.widgets.icons import icon
from falldamage_editor.widgets.text_field import TextField


class TypeField(TextField):
    def __init__(self, binding: DocumentBinding) -> None:
        super().__init__(binding)
        self.workspace = binding.workspace
        self.setPlaceholderText(binding.spec.empty or "")
        pick = self.addAction(icon("down"), QLineEdit.ActionPosition.TrailingPosition)
        pick.setText("Pick a type")
        pick.triggered.connect(self._offer)

    @property
    def _types(self) -> DamageTypes:
        return (self.workspace.character if self.binding.variant else self.workspace.preset).types

    def shown(self) -> str:
        value = self.binding.get()
        return "" if value is None else self._types.name_of(value).removeprefix("type ")

    def parse(self, text: str) -> object:
        types, typed = self._types, text.strip().lower()
        for kind in types.known():
            if typed in (types.name_of(kind).lower(), types.label(kind).lower()):
                return kind
        if typed and typed != "none" and not re.search("[0-9]", typed):
            raise InputError(f"No damage type is named {quote(text)}. Pick one from the list, or type its number.")
        return parse_field(text, self.binding.spec, current=self.binding.get())

    def picker(self) -> QMenu:
        types = self._types
        kinds = ({"None": None} if self.binding.spec.empty else {}) | {
            types.label(kind): kind for kind in types.known()
        }
        choices = {text: partial(self.attempt, partial(self.binding.set, kind)) for text, kind in kinds.items()}
        return menu_of(self, choices, once=True)

    def _offer(self) -> None:
        self.picker().popup(self.mapToGlobal(self.rect().bottomLeft()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down:
            self._offer()
        else:
            super().keyPressEvent(event)
