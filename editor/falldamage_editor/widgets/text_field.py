"""A line edit that commits whole values, and keeps the old one when the new one is refused."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QSizePolicy

from falldamage import InputError
from falldamage.model.units import Units
from falldamage_editor.state.bindings import Binding


def finish_typing() -> bool:
    """Commit what is being typed, before a command reads the document. False if it was refused."""
    field = QApplication.focusWidget()
    return field.commit() if isinstance(field, TextField) else True


def is_typing() -> bool:
    field = QApplication.focusWidget()
    return isinstance(field, TextField) and field.isModified()


class TextField(QLineEdit):
    refused = Signal(str)
    """Why a value was refused, or empty once that no longer matters."""

    def __init__(self, binding: Binding) -> None:
        super().__init__()
        self.binding = binding
        self.setAccessibleName(binding.spec.label)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(64)
        self.setAcceptDrops(False)  # a dropped file is for the window
        self._shown = ""

    def shown(self) -> str:
        return str(self.binding.get())

    def parse(self, text: str) -> object:
        return text

    def refresh(self, units: Units | None = None) -> None:
        """Typing in progress is left alone, unless the value under it changed."""
        if (text := self.shown()) != self._shown:
            self._shown = text
            self.discard()

    def discard(self) -> None:
        """Forget what was typed, and why it was refused."""
        self._restore()
        self.refused.emit("")

    def _restore(self) -> None:
        self.setText(self._shown)
        if self.hasFocus():
            self.selectAll()
        else:
            self.setCursorPosition(0)

    def commit(self) -> bool:
        """Untouched text commits nothing, so that looking at a value never rounds it."""
        if not (self.isModified() and self.binding.exists()):
            return True
        typed = self.text()
        self._restore()
        return self.attempt(lambda: self.enter(typed))

    def enter(self, text: str) -> None:
        self.binding.set(self.parse(text))

    def attempt(self, edit: Callable[[], None]) -> bool:
        try:
            edit()
        except InputError as error:
            self.refused.emit(str(error))
            return False
        self.refused.emit("")
        if self.binding.exists():
            self.refresh()
        return True

    def leaves_to_window(self, event: QKeyEvent) -> bool:
        """Keys that a line edit would swallow. Undo and Redo go to the document unless text is being typed."""
        if QKeySequence(event.keyCombination()) == QKeySequence("Ctrl+E"):  # Export, and on Linux "end of line"
            return True
        keys = QKeySequence.StandardKey
        return not self.isModified() and (event.matches(keys.Undo) or event.matches(keys.Redo))

    def event(self, event: QEvent) -> bool:
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and self.leaves_to_window(event)
        ):
            event.ignore()
            return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if self.commit():
                event.ignore()  # so that Enter also presses a dialog's default button
        elif event.key() == Qt.Key.Key_Escape:
            event.setAccepted(self.isModified())
            self.discard()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        # The focus comes back from a menu or another window, so half-typed text is left as it is.
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self.commit()
            self.setCursorPosition(0)
        super().focusOutEvent(event)
