"""Starts Qt and the window."""

import signal
import sys
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from falldamage import InputError
from falldamage.files.library import find_preset
from falldamage.files.text import write_atomically
from falldamage_editor import dialogs
from falldamage_editor.widgets.pictures import png_bytes
from falldamage_editor.window import Window


def prepare(app: QApplication) -> None:
    app.setOrganizationName("falldamage")
    app.setApplicationName("editor")
    app.setStyle("Fusion")  # the one style that follows a palette on every system


def run(file: str | None, screenshot: Path | None) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would otherwise swallow Ctrl+C
    app = QApplication(sys.argv[:1])
    prepare(app)
    window = Window(QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "falldamage", "editor"))
    window.show()
    try:
        if file:
            window.files.load(find_preset(file))
        if screenshot:
            for _ in range(10):  # nested layouts settle one level at a time
                app.processEvents()
            write_atomically(screenshot, png_bytes(window.grab().toImage()))
            return 0
    except InputError as error:
        print(error, file=sys.stderr)
        if screenshot:
            return 2
        dialogs.tell(window, "This file cannot be opened.", str(error))
    return app.exec()
