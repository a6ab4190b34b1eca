"""A menu with a search field at its top. Typing replaces its entries with what is found."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget, QWidgetAction

from falldamage_editor.widgets.basics import Action, boxed, menu_text, row


class SearchMenu(QMenu):
    """`find` gives the entries for a text, best first. Arrows and Enter are the menu's own."""

    def __init__(self, parent: QWidget, hint: str, find: Callable[[str], Mapping[str, Action]]) -> None:
        super().__init__(parent)
        self._hint, self._find = hint, find
        self.field: QLineEdit | None = None
        self._usual: list[QAction] = []
        self._found: list[QAction] = []
        self.aboutToShow.connect(self._start_afresh)

    def _start_afresh(self) -> None:
        self.field = self.field or self._add_field()
        self.field.clear()

    def _add_field(self) -> QLineEdit:
        """It waits for the first opening, when the menu has all its entries."""
        field = QLineEdit(placeholderText=self._hint)
        field.setAccessibleName("Search")
        field.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        field.setMinimumWidth(field.fontMetrics().horizontalAdvance(self._hint) + 50)
        field.textChanged.connect(self._search)
        holder = QWidgetAction(self)
        holder.setDefaultWidget(boxed(row(field, margins=(2, 2, 2, 5))))
        holder.defaultWidget().setFocusProxy(field)
        self._usual = self.actions()
        self.insertAction(self._usual[0], holder)
        for menu in (self, *self.findChildren(QMenu)):
            menu.installEventFilter(self)
        return field

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self.field:
            self.field.setFocus()

    def _search(self, text: str) -> None:
        for action in self.actions()[1:]:
            self.removeAction(action)
        for action in self._found:
            action.deleteLater()
        self._found = []
        if not text.strip():
            self.addActions(self._usual)
        elif found := self._find(text):
            self._found = [self.addAction(menu_text(title), action) for title, action in found.items()]
            self._keep_one_chosen()
        else:
            self._found = [self.addAction("Nothing found")]
            self._found[0].setEnabled(False)
        if self.field and self.isVisible():
            self.field.setFocus()
            self.move(self.x(), min(self.y(), self.screen().availableGeometry().bottom() - self.height()))

    def _keep_one_chosen(self) -> None:
        """Enter must always take something. A menu forgets its choice when the pointer is beside its entries."""
        if self._found and self._found[0].isEnabled() and self.activeAction() not in self._found:
            self.setActiveAction(self._found[0])
            if self.field:
                self.field.setFocus()

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._keep_one_chosen()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._keep_one_chosen()

    def eventFilter(self, menu: QObject, event: QEvent) -> bool:
        """The arrows and the pointer take the keyboard from the field. Typing gives it back."""
        if not (self.field and isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        is_typing = event.key() == Qt.Key.Key_Backspace or (event.text() and event.text().isprintable())
        if not is_typing:
            return False
        for submenu in self.findChildren(QMenu):
            submenu.hide()
        self.field.setFocus()
        self.field.event(event)
        return True
