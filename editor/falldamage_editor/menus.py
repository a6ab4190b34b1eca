"""The menu bar, and the small dialogs that only it opens."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QAbstractButton, QLineEdit, QMenu, QPlainTextEdit, QWidget

from falldamage import InputError
from falldamage.model.edit import changed
from falldamage_editor import dialogs
from falldamage_editor.widgets.basics import boxed, button, column, label, menu_text, row

if TYPE_CHECKING:
    from falldamage_editor.window import Window

Key = QKeySequence.StandardKey
_HOW_TO = """\
Drag a number's label to scrub it. Shift is finer, Ctrl snaps, Escape cancels.
Type sums and units: 9.81*2, *=2, 12ft, 4,5. Up and Down nudge.

On the curve, drag the dots and the dashed line. The wheel zooms, a drag pans, F frames.

Space plays the drop. Drag the ledge to change its height.

In a level, the arrows pan, + and - zoom, Page Up and Page Down step through the ledges,
P pins one as a named drop, and Shift+click adds a start point.

Click a preset to try it; Undo brings your numbers back.
Drop a file on the window to open it."""


class Menus(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.window = window
        self.actions: dict[str, QAction] = {}
        bar = window.menuBar()
        self._file(bar.addMenu("&File"))
        self._edit(bar.addMenu("&Edit"))
        self._view(bar.addMenu("&View"))
        self._help(bar.addMenu("&Help"))
        self.export_button = button(
            "Export…", window.exporter.open_dialog, "primary", "Write the settings for your engine."
        )
        if bar.isNativeMenuBar():
            window.statusBar().addPermanentWidget(self.export_button)
        else:
            self._corner = boxed(row(self.export_button, margins=(0, 1, 6, 1)))
            bar.setCornerWidget(self._corner)

    def _add(self, menu: QMenu, text: str, run: Callable[[], object], *keys: str | Key) -> QAction:
        action = menu.addAction(text, lambda: run())
        bindings = [QKeySequence.keyBindings(key) if isinstance(key, Key) else [QKeySequence(key)] for key in keys]
        action.setShortcuts(list(dict.fromkeys(each for group in bindings for each in group)))
        self.actions[text.replace("&", "").rstrip("…")] = action
        return action

    def _file(self, menu: QMenu) -> None:
        files = self.window.files
        self._add(menu, "&New", files.new, "Ctrl+N")
        self._add(menu, "&Open…", files.choose_and_open, "Ctrl+O")
        self.recent = menu.addMenu("Open &Recent")
        self.recent.aboutToShow.connect(self._fill_recent)
        self._add(menu, "Open &Level…", lambda: self.window.show_level().choose_and_open(), "Ctrl+L")
        menu.addSeparator()
        self._add(menu, "&Save", files.save, "Ctrl+S")
        self._add(menu, "Save &As…", files.save_as, "Ctrl+Shift+S")
        self._add(menu, "&Export…", self.window.exporter.open_dialog, "Ctrl+E")
        self._add(menu, "Export A&gain", self.window.exporter.repeat, "Ctrl+Shift+E")
        menu.addSeparator()
        self._add(menu, "My &Preset Folder…", self.window.choose_preset_folder)
        menu.addSeparator()
        self._add(menu, "&Quit", self.window.close, "Ctrl+Q")

    def _fill_recent(self) -> None:
        self.recent.clear()
        for path in self.window.files.recent:
            self.recent.addAction(menu_text(str(path)), partial(self.window.files.open, path))
        if self.recent.isEmpty():
            self.recent.addAction("No recent files").setEnabled(False)

    def _edit(self, menu: QMenu) -> None:
        document = self.window.workspace.document
        self._add(menu, "&Undo", document.undo, "Ctrl+Z", Key.Undo)
        self._add(menu, "&Redo", document.redo, "Ctrl+Shift+Z", "Ctrl+Y", Key.Redo)
        # Queued, since the stack also signals while the window is being destroyed.
        document.history.indexChanged.connect(self._name_steps, Qt.ConnectionType.QueuedConnection)
        self._name_steps()
        menu.addSeparator()
        self._add(menu, "&Name and Description…", self._describe)

    def _name_steps(self) -> None:
        history = self.window.workspace.document.history
        for verb, step in (("Undo", history.undoText()), ("Redo", history.redoText())):
            self.actions[verb].setText(f"&{verb} {menu_text(step)}".strip())
            self.actions[verb].setEnabled(bool(step))

    def _describe(self) -> None:
        document = self.window.workspace.document
        name, about = QLineEdit(document.preset.name), QPlainTextEdit(document.preset.description, tabChangesFocus=True)
        name.setAccessibleName("Name")
        about.setAccessibleName("Description")
        while dialogs.confirm(self.window, "Preset", column(label("Name"), name, label("Description"), about)):
            try:
                preset = changed(document.preset, name=name.text(), description=about.toPlainText())
            except InputError as error:
                name.setParent(None)  # what was typed outlives its dialog
                about.setParent(None)
                dialogs.tell(self.window, str(error))
            else:
                document.apply(preset, "Change Name and Description")
                return

    def _view(self, menu: QMenu) -> None:
        window = self.window
        self._add(menu, "Play the &Drop", window.drop.play, "Space")
        self._add(menu, "&Frame", window.frame, "F")
        menu.addSeparator()
        pages = [(tabs, name) for tabs in (window.main_tabs, window.bottom_tabs) for name in tabs.buttons]
        for number, (tabs, name) in enumerate(pages, 1):
            self._add(menu, name, tabs.buttons[name].click, f"Ctrl+{number}")
        self._add(menu, "&Compare With", window.compare_foldout.toggle, f"Ctrl+{len(pages) + 1}")
        menu.addSeparator()
        menu.addMenu(window.status.units_menu)
        themes, group = menu.addMenu("&Theme"), QActionGroup(menu)
        for choice, text in {"system": "Follow the System", "dark": "Dark", "light": "Light"}.items():
            action = group.addAction(self._add(themes, text, partial(window.set_theme, choice)))
            action.setCheckable(True)
            action.setChecked(choice == window.settings.value("theme", "system"))

    def focus_moved(self, widget: QWidget | None) -> None:
        """Space presses a button that was reached with Tab, and plays the drop everywhere else."""
        self.actions["Play the Drop"].setEnabled(not isinstance(widget, QAbstractButton))

    def _help(self, menu: QMenu) -> None:
        self._add(menu, "&Mouse and Keys", lambda: dialogs.tell(self.window, _HOW_TO), "F1")
        self._add(menu, "&About", self._about)

    def _about(self) -> None:
        from importlib.metadata import version  # slow to import, and rarely needed

        dialogs.tell(self.window, f"{dialogs.TITLE} {version('falldamage')}", "Tune fall damage without the jumping.")
