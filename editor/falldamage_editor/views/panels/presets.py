"""The shipped presets, and those in the designer's own folder."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QAbstractScrollArea, QListWidget, QListWidgetItem, QMenu, QSizePolicy

from falldamage import InputError, load_preset
from falldamage.editing.lists import replacement_note
from falldamage.files.library import shipped_paths
from falldamage.model.edit import with_components_of
from falldamage_editor.state.workspace import Workspace
from falldamage_editor.widgets import dialogs
from falldamage_editor.widgets.basics import menu_of, tip
from falldamage_editor.widgets.text_field import finish_typing

_PATH = Qt.ItemDataRole.UserRole


class PresetList(QListWidget):
    open_requested = Signal(Path)

    def __init__(self, workspace: Workspace, folder: Path | None) -> None:
        super().__init__()
        self.workspace = workspace
        self.setAccessibleName("Presets")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizeAdjustPolicy(QAbstractScrollArea.SizeAdjustPolicy.AdjustToContents)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._offer_menu)
        self.itemClicked.connect(self._apply)
        self._watcher = QFileSystemWatcher(self)
        self._watcher.directoryChanged.connect(self._fill)
        self._applied: object = None
        workspace.changed.connect(self._forget_choice)
        self.set_folder(folder)

    def set_folder(self, folder: Path | None) -> None:
        self.folder = folder
        for watched in self._watcher.directories():
            self._watcher.removePath(watched)
        if folder and folder.is_dir():
            self._watcher.addPath(str(folder))
        self._fill()

    def _fill(self) -> None:
        self.clear()
        self.listed: list[tuple[str, Path]] = []
        for path in shipped_paths().values():
            self._add(path)
        if self.folder:
            heading = QListWidgetItem(f"In {self.folder.name}", self)
            heading.setFlags(Qt.ItemFlag.NoItemFlags)
            heading.setToolTip(tip(str(self.folder)))
            for path in sorted(self.folder.glob("*.json"), key=lambda path: path.name.lower()):
                self._add(path)
        self.updateGeometry()
        self.workspace.announce()  # Compare lists them too

    def _add(self, path: Path) -> None:
        try:
            preset = load_preset(path)
            name, about = path.stem if preset.name in ("", "Untitled") else preset.name, preset.description
            self.listed.append((name, path))
        except InputError as error:
            name, about = f"⚠\ufe0e {path.stem}", str(error)
        item = QListWidgetItem(name, self)
        item.setData(_PATH, str(path))
        item.setToolTip(tip(f"{about}\n\nClick to apply its components. Undo brings yours back.".strip()))

    def _apply(self, item: QListWidgetItem) -> None:
        if not item.data(_PATH):
            return
        finish_typing()
        try:
            source = load_preset(item.data(_PATH))
        except InputError as error:
            dialogs.tell(self, "This preset cannot be applied.", str(error))
            return
        before, is_own_work = self.workspace.preset, self._applied is None
        self._applied = preset = with_components_of(before, source)
        self.workspace.document.apply(preset, f"Apply Preset {item.text()}")
        if is_own_work and (note := replacement_note(before, preset)):
            self.workspace.notice.emit(note)
        self.workspace.message.emit(f"{item.text()}: {source.description}" if source.description else item.text())

    def _forget_choice(self) -> None:
        """A preset is highlighted only while the document has exactly its settings."""
        if self._applied is not None and self._applied != self.workspace.preset:
            self._applied = None
            self.clearSelection()

    def menu_for(self, item: QListWidgetItem) -> QMenu:
        open_it = partial(self.open_requested.emit, Path(item.data(_PATH)))
        return menu_of(self, {"Apply": partial(self._apply, item), "Open": open_it}, once=True)

    def _offer_menu(self, position: QPoint) -> None:
        if (item := self.itemAt(position) or self.currentItem()) and item.data(_PATH):
            self.menu_for(item).popup(self.viewport().mapToGlobal(position))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A right click only offers the menu. If it highlighted the preset, that would look applied."""
        if event.button() != Qt.MouseButton.RightButton:
            super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentItem():
            self._apply(self.currentItem())
        else:
            super().keyPressEvent(event)
