"""A light table. Cells are asked for only as they are painted, so ten thousand rows cost what ten do."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QPushButton,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from falldamage_editor.widgets.basics import button, tip
from falldamage_editor.widgets.choice import Choice
from falldamage_editor.widgets.colors import colors
from falldamage_editor.widgets.keys import bind_key, with_key_names
from falldamage_editor.widgets.text_field import TextField

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


@dataclass(frozen=True)
class Column:
    """Each function takes a row number. `fits` is the widest text expected; without it the column stretches."""

    title: str
    text: Callable[[int], str]
    fits: str = ""
    color: Callable[[int], str] | None = None
    editor: Callable[[int], TextField | Choice | None] | None = None
    tip: Callable[[int], str] | None = None
    """Without it, the tooltip is the text."""

    def look(self, row: int) -> tuple[str, str]:
        return self.text(row), self.color(row) if self.color else colors().text


class _Rows(QAbstractTableModel):
    def __init__(self, columns: Sequence[Column], parent: QObject) -> None:
        super().__init__(parent)
        self.columns, self.count = columns, 0

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self.count

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        column, row = self.columns[index.column()], index.row()
        return column.text(row) if role == Qt.ItemDataRole.DisplayRole else tip((column.tip or column.text)(row))

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        shown = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.columns[section].title if shown else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE if self.columns[index.column()].editor else _PLAIN


_PLAIN = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _PLAIN | Qt.ItemFlag.ItemIsEditable
_SELECTED, _FOCUSED = QStyle.StateFlag.State_Selected.value, QStyle.StateFlag.State_HasFocus.value
_LEFT = (Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine).real


class _CellDelegate(QStyledItemDelegate):
    """Editors are the app's own fields, which write through their bindings rather than through the model."""

    def __init__(self, table: "Table") -> None:
        super().__init__(table)
        self.table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        column, row, area = self.table.columns[index.column()], index.row(), option.rect
        state = option.state.value
        if state & _SELECTED:
            painter.fillRect(area, QColor(colors().selection))
        if state & _FOCUSED and column.editor:
            painter.setPen(QColor(colors().accent))
            painter.drawRect(area.adjusted(0, 0, -1, -1))
        text, color = self.table.painted[row, index.column()] = column.look(row)
        painter.setPen(QColor(color))
        text = option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideRight, area.width() - 8)
        painter.drawText(area.adjusted(5, 0, 0, 0), _LEFT, text)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> Any:
        make = self.table.columns[index.column()].editor
        editor = make(index.row()) if make else None
        if editor is not None:
            editor.setParent(parent)
            editor.refresh()
            editor.refused.connect(self.table.refused)
        if isinstance(editor, Choice):
            editor.activated.connect(lambda: self.closeEditor.emit(editor))
            QTimer.singleShot(0, editor, editor.showPopup)
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        pass

    def setModelData(self, editor: QWidget, model: Any, index: Index) -> None:
        if isinstance(editor, TextField):
            editor.commit()

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        if isinstance(editor, TextField) and isinstance(event, QKeyEvent):
            if event.key() == Qt.Key.Key_Escape:
                editor.setModified(False)  # or losing the focus would commit it
            elif event.key() in _ENTER and event.type() == QEvent.Type.KeyPress:
                editor.commit()
                if editor.isVisible():  # an edit that moves its row has closed the cell already
                    self.closeEditor.emit(editor)
                return True  # or the table would take the same key to open the cell again
        return super().eventFilter(editor, event)


class Table(QTableView):
    refused = Signal(str)
    row_changed = Signal()
    """The current row is another one."""
    edit_closed = Signal()

    def __init__(self, name: str, columns: Sequence[Column], least_stretch: int = 0) -> None:
        """With `least_stretch`, the first column stays that wide, and the table scrolls sideways if it must."""
        super().__init__()
        self._least_stretch = least_stretch
        self.columns = list(columns)
        self.painted: dict[tuple[int, int], tuple[str, str]] = {}
        """How each cell last looked, so that an edit repaints only those that it changes."""
        self._rows = _Rows(self.columns, self)
        self.setModel(self._rows)
        self.setItemDelegate(_CellDelegate(self))
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 11)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)
        header.setMinimumSectionSize(24)
        for number, column in enumerate(columns):
            if column.fits:
                header.resizeSection(number, self._width_for(column.title, column.fits))
            elif not least_stretch:
                header.setSectionResizeMode(number, QHeaderView.ResizeMode.Stretch)
        self.selectionModel().currentRowChanged.connect(lambda *_: self.row_changed.emit())

    @property
    def row(self) -> int:
        """The current row, or -1."""
        return self.currentIndex().row()

    def selected_rows(self) -> list[int]:
        return sorted({index.row() for index in self.selectionModel().selectedRows()})

    def go_to(self, row: int, column: int = 0) -> None:
        flags = QItemSelectionModel.SelectionFlag
        self.selectionModel().setCurrentIndex(self._rows.index(row, column), flags.ClearAndSelect | flags.Rows)

    def follow(self, row: int | None) -> None:
        """Show a selection that was made elsewhere. While a cell is open, ask again at `edit_closed`."""
        if self.state() == self.State.EditingState:
            return
        if row is None:
            self.selectionModel().clear()
        elif row != self.row:
            self.go_to(row, max(self.currentIndex().column(), 0))

    def closeEditor(self, editor: QWidget, hint: QStyledItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        self.edit_closed.emit()

    def deselect(self) -> None:
        """This also closes a cell that is being edited."""
        self.selectionModel().clear()

    def select_rows(self, rows: Sequence[int], column: int = 0) -> None:
        if not rows:
            return
        self.go_to(rows[0], column)
        flags = QItemSelectionModel.SelectionFlag
        for row in rows:
            self.selectionModel().select(self._rows.index(row, 0), flags.Select | flags.Rows)

    def remove_button(self, remove: Callable[[list[int]], None]) -> QPushButton:
        """A button that removes the selected rows, as the Delete key then does too."""
        help = with_key_names("Remove the selected rows ({Del}).")
        result = button("Remove", lambda: remove(self.selected_rows()), help=help)
        result.setEnabled(False)
        for signal in (self.selectionModel().selectionChanged, self._rows.modelReset):
            signal.connect(lambda *_: result.setEnabled(self.selectionModel().hasSelection()))
        for key in ("Del", "Backspace"):  # a Mac's "delete" key is Backspace
            bind_key(self, key, lambda: result.click() if self.hasFocus() else None)
        return result

    def show_rows(self, count: int) -> None:
        """Repaint from the columns' functions, which now have `count` rows."""
        if isinstance(editor := self.indexWidget(self.currentIndex()), TextField | Choice):
            if editor.binding.exists():
                editor.refresh()
            else:
                self.closeEditor(editor, QStyledItemDelegate.EndEditHint.NoHint)
        if count != self._rows.count:
            row, column = self.row, self.currentIndex().column()
            self._rows.beginResetModel()
            self._rows.count = count
            self._rows.endResetModel()
            if row >= 0 and count:
                self.go_to(min(row, count - 1), column)
        top, bottom = self.rowAt(0), self.rowAt(self.viewport().height())
        in_view = range(max(top, 0), count if bottom < 0 else bottom + 1)
        self.painted = {cell: look for cell, look in self.painted.items() if cell[0] in in_view}
        for (row, column), look in self.painted.items():
            if self.columns[column].look(row) != look:
                self.update(self._rows.index(row, column))

    def fit_rows(self, most: int) -> None:
        """Be as tall as the rows, and scroll past `most`. With none, hide."""
        count = self._rows.count
        self.setVisible(count > 0)
        lines = min(count, most) * self.verticalHeader().defaultSectionSize()
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + lines + 2)

    def show_columns(self, shown: Mapping[str, bool]) -> None:
        """By title. Those that are not named stay."""
        for number, column in enumerate(self.columns):
            if self.isColumnHidden(number) == shown.get(column.title, True):
                self.setColumnHidden(number, not self.isColumnHidden(number))
                self._stretch_first_column()

    def fit_columns(self, widest: Mapping[str, str]) -> None:
        """By title, the widest text that each of these columns now holds."""
        for number, column in enumerate(self.columns):
            if column.title in widest:
                self.setColumnWidth(number, self._width_for(column.title, widest[column.title]))
        self._stretch_first_column()

    def _width_for(self, *texts: str) -> int:
        return max(map(self.fontMetrics().horizontalAdvance, texts)) + 16

    def _stretch_first_column(self) -> None:
        if self._least_stretch:
            others = self.horizontalHeader().length() - self.columnWidth(0)
            self.setColumnWidth(0, max(self.viewport().width() - others, self._least_stretch))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._stretch_first_column()

    def set_title(self, column: int, title: str) -> None:
        if self.columns[column].title != title:
            self.columns[column] = replace(self.columns[column], title=title)
            self._rows.headerDataChanged.emit(Qt.Orientation.Horizontal, column, column)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        starts_edit = event.key() in _ENTER and self.state() == self.State.NoState
        if starts_edit and self.row >= 0 and self.columns[self.currentIndex().column()].editor:
            self.edit(self.currentIndex())
        else:
            super().keyPressEvent(event)
