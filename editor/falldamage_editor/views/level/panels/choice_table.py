"""A table whose drop-downs set all the selected rows, so reaching for one must keep the selection."""

from PySide6.QtCore import QEvent, QItemSelectionModel, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from falldamage_editor.widgets.table import Index, Table

_KEEP = QItemSelectionModel.SelectionFlag.NoUpdate


class ChoiceTable(Table):
    def selectionCommand(self, index: Index, event: QEvent | None = None) -> QItemSelectionModel.SelectionFlag:
        is_sideways = isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right)
        is_click = isinstance(event, QMouseEvent) and self._reaches_for_choice(event)
        if (is_sideways or is_click) and self.selectionModel().isSelected(index):
            return _KEEP
        return super().selectionCommand(index, event)

    def _reaches_for_choice(self, event: QMouseEvent) -> bool:
        index = self.indexAt(event.position().toPoint())
        is_plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        return is_plain and index.isValid() and self.columns[index.column()].editor is not None

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self._reaches_for_choice(event) and self.state() == self.State.NoState:
            self.edit(self.currentIndex())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter on a cell that has no drop-down opens the first of its row."""
        opens = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F2)
        if opens and self.row >= 0 and not self.columns[self.currentIndex().column()].editor:
            first = next(number for number, column in enumerate(self.columns) if column.editor)
            self.selectionModel().setCurrentIndex(self.model().index(self.row, first), _KEEP)
        super().keyPressEvent(event)
