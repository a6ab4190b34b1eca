"""A notice above the views that waits for an answer without blocking anything."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy

from falldamage_editor.widgets.basics import button, label, row, unbroken


class Banner(QFrame):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setObjectName("warning")
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.text = label(wrap=True)
        self._buttons: list[QPushButton] = []
        self._row = row(self.text, margins=(12, 6, 8, 6), grow={self.text: 1})
        self.setLayout(self._row)
        self.hide()

    def say(self, text: str, answers: Mapping[str, Callable[[], object] | None] | None = None) -> None:
        self.text.setText(unbroken(text))
        for old in self._buttons:
            old.hide()
            old.deleteLater()
        self._buttons = [button(name, partial(self._answer, act)) for name, act in (answers or {"OK": None}).items()]
        for each in self._buttons:
            self._row.addWidget(each)
        self.show()

    def _answer(self, action: Callable[[], object] | None) -> None:
        self.hide()
        if action:
            action()
