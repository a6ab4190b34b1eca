"""The base of every view."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from falldamage_editor.state.cache import Cache
from falldamage_editor.state.workspace import Workspace
from falldamage_editor.widgets.form import Form
from falldamage_editor.widgets.table import Table
from falldamage_editor.widgets.text_field import TextField


class View(QWidget):
    """Redraws from the workspace on every change, or, while hidden, once when it is next shown."""

    def __init__(self, workspace: Workspace, name: str) -> None:
        super().__init__()
        self.workspace, self._cache = workspace, Cache()
        self.setAccessibleName(name)
        self._subject: tuple[object, str | None] = (None, None)
        """The preset and the variant that any error on show is about."""
        workspace.changed.connect(self._changed)
        workspace.document.replaced.connect(self.start_afresh)

    def refresh(self) -> None:
        raise NotImplementedError

    def start_afresh(self) -> None:
        """Another preset has opened, so what was being typed or was selected no longer means anything."""
        for field in self.findChildren(TextField):
            field.discard()
        for table in self.findChildren(Table):
            table.deselect()

    def clear_errors(self) -> None:
        for form in self.findChildren(Form):
            form.clear_errors()

    def _changed(self) -> None:
        if self.isVisible():
            self._update()

    def showEvent(self, event: QShowEvent) -> None:
        self._update()

    def _update(self) -> None:
        """An error stays until the next edit. A drag keeps it to the end, so that no row moves under the pointer."""
        workspace, (preset, variant) = self.workspace, self._subject
        if (preset is not workspace.preset or variant != workspace.variant) and not workspace.in_gesture:
            self._subject = (workspace.preset, workspace.variant)
            self.clear_errors()
        self.refresh()
