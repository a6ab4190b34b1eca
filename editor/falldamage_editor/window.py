"""The main window: it places the views and wires them to the workspace, and does nothing else."""

from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QByteArray, QSettings, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QSplitter, QWidget

from falldamage_editor import dialogs
from falldamage_editor.curve.view import CurveView
from falldamage_editor.drop.view import DropView
from falldamage_editor.files import Files
from falldamage_editor.inspector.view import Inspector
from falldamage_editor.menus import Menus
from falldamage_editor.panels.presets import PresetList
from falldamage_editor.panels.problems import ProblemsPanel
from falldamage_editor.panels.status import StatusView
from falldamage_editor.theme import apply_theme, icon
from falldamage_editor.widgets.basics import STRETCH, Foldout, boxed, column, label, row
from falldamage_editor.widgets.tabs import Drawer, Tabs
from falldamage_editor.workspace import Workspace

W = TypeVar("W", bound=QWidget)


class Window(QMainWindow):
    def __init__(self, settings: QSettings) -> None:
        apply_theme(str(settings.value("theme", "system")))
        super().__init__()
        self.settings = settings
        self.workspace = workspace = Workspace(self)
        self.files = Files(self, workspace, settings)
        folder = str(settings.value("presetFolder", ""))
        self.presets = PresetList(workspace, Path(folder) if folder else None)
        self.curve = CurveView(workspace)
        self.drop = DropView(workspace)
        self.inspector = Inspector(workspace)
        self.status = StatusView(workspace)
        self.main_tabs = Tabs({"Curve": lambda: self.curve})
        self.bottom_tabs = Tabs({"Problems": partial(ProblemsPanel, workspace)}, foldable=True)
        self._arrange()
        self.menus = Menus(self)
        self._restore_layout()

        self.setWindowIcon(icon("app"))
        self.setAcceptDrops(True)
        self.presets.open_requested.connect(self.files.open)
        workspace.changed.connect(self._show_titles)
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_theme)
        if isinstance(app := QApplication.instance(), QApplication):
            app.focusChanged.connect(self._focus_moved)
        self._show_titles()
        self.setFocus()

    def _arrange(self) -> None:
        heading = row(label("PRESETS", "heading"), margins=(7, 0, 0, 0))
        sidebar = boxed(column(heading, self.presets, STRETCH, margins=(5, 12, 5, 6)))
        sidebar.setMinimumWidth(self.fontMetrics().horizontalAdvance("Competitive Shooter") + 40)
        self.main_tabs.setObjectName("canvas")
        self.main_tabs.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.main_tabs.open("Curve")
        self.drawer = Drawer(_splitter("top", {self.main_tabs: 0, self.drop: 280}), self.bottom_tabs)
        self.setCentralWidget(_splitter("outer", {sidebar: 190, self.drawer: 0, self.inspector: 320}))
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().addPermanentWidget(self.status, 1)

    def _restore_layout(self) -> None:
        self.resize(1440, 880)
        if isinstance(geometry := self.settings.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        elif QApplication.platformName() != "offscreen":
            self.resize(self.size().boundedTo(self.screen().availableSize()))
        if (height := str(self.settings.value("bottomHeight", ""))).isdecimal():
            self.drawer.open_height = int(height)
        self.bottom_tabs.open(str(self.settings.value("bottomTab", "")))
        for splitter in self._named(QSplitter):
            if isinstance(state := self.settings.value(f"splitters/{splitter.objectName()}"), QByteArray):
                splitter.restoreState(state)
        for foldout in self._named(Foldout):
            foldout.setChecked(bool(self.settings.value(f"open/{foldout.objectName()}", foldout.isChecked(), bool)))

    def _save_layout(self) -> None:
        self.settings.setValue("geometry", self.saveGeometry())
        self.settings.setValue("bottomHeight", self.drawer.open_height)
        self.settings.setValue("bottomTab", self.bottom_tabs.current)
        for splitter in self._named(QSplitter):
            self.settings.setValue(f"splitters/{splitter.objectName()}", splitter.saveState())
        for foldout in self._named(Foldout):
            self.settings.setValue(f"open/{foldout.objectName()}", foldout.isChecked())

    def _named(self, kind: type[W]) -> list[W]:
        return [widget for widget in self.findChildren(kind) if widget.objectName()]

    def _show_titles(self) -> None:
        document, count = self.workspace.document, len(self.workspace.problems)
        mark = "*" if document.unsaved else ""
        where = f" ({document.path.name})" if document.path and document.path.stem != document.preset.name else ""
        # Qt would take a name's own "[*]" for its modified mark.
        self.setWindowTitle(f"{document.preset.name}{mark}{where} — {dialogs.TITLE}".replace("[*]", "[*][*]"))
        self.bottom_tabs.buttons["Problems"].setText(f"Problems ({count})" if count else "Problems")

    def frame(self) -> None:
        self.curve.frame()

    def set_theme(self, choice: str) -> None:
        self.settings.setValue("theme", choice)
        self._follow_theme()

    def _follow_theme(self) -> None:
        apply_theme(str(self.settings.value("theme", "system")))
        self.workspace.changed.emit()

    def _focus_moved(self, _old: QWidget | None, new: QWidget | None) -> None:
        self.menus.focus_moved(new)

    def choose_preset_folder(self) -> None:
        if folder := dialogs.pick_folder(self, "Folder of your own presets", self.presets.folder or self.files.folder):
            self.settings.setValue("presetFolder", str(folder))
            self.presets.set_folder(folder)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        path = next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        event.acceptProposedAction()
        QTimer.singleShot(0, self, lambda: self.files.open(path))  # a question here would freeze the drag's source

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.files.may_discard())
        if event.isAccepted():
            self.drop.player.seek(None)
            self._save_layout()


def _splitter(name: str, sizes: dict[QWidget, int]) -> QSplitter:
    """The widget of size 0 takes whatever room is left."""
    splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
    splitter.setObjectName(name)
    for index, (widget, size) in enumerate(sizes.items()):
        splitter.addWidget(widget)
        splitter.setStretchFactor(index, 0 if size else 1)
    splitter.setSizes([size or 500 for size in sizes.values()])
    return splitter
