"""Starts Qt and the window, offers work left by a crash, and reports what goes wrong."""

import gc
import signal
import sys
import time
import traceback
from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QSettings, QTimer
from PySide6.QtWidgets import QApplication

from falldamage import InputError
from falldamage.files.library import find_preset
from falldamage.files.text import write_atomically
from falldamage_editor import dialogs
from falldamage_editor.garbage import collect_between_events
from falldamage_editor.recovery import orphans
from falldamage_editor.widgets.pictures import png_bytes
from falldamage_editor.window import Window


def prepare(app: QApplication) -> None:
    app.setOrganizationName("falldamage")
    app.setApplicationName("editor")
    app.setStyle("Fusion")  # the one style that follows a palette on every system
    collect_between_events()


def run(file: str | None, screenshot: Path | None) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would otherwise swallow Ctrl+C
    app = QApplication(sys.argv[:1])
    prepare(app)
    settings = QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "falldamage", "editor")
    windows: list[Window] = []

    def new_window() -> Window:
        windows.append(Window(settings))
        windows[-1].show()
        return windows[-1]

    window = new_window()
    gc.freeze()  # what start-up made stays, and need not be searched for garbage in the middle of a drag
    try:
        if file:
            window.files.load(find_preset(file))
        if screenshot:
            _save_screenshot(window, screenshot)
            return 0
    except InputError as error:
        print(error, file=sys.stderr)
        if screenshot:
            return 2
        dialogs.tell(window, "This file cannot be opened.", str(error))
    sys.excepthook = CrashReporter(windows)
    QTimer.singleShot(0, window, partial(offer_recovery, window, new_window))
    return app.exec()


def _save_screenshot(window: Window, path: Path) -> None:
    level = window.level if window.main_tabs.current == "Level" else None
    try:
        while level and level.busy:
            QApplication.processEvents()
            time.sleep(0.01)
        if level and level.error:
            raise InputError(level.error)
        for _ in range(10):  # nested layouts settle one level at a time
            QApplication.processEvents()
        write_atomically(path, png_bytes(window.grab().toImage()))
    finally:
        window.shut_down()


def offer_recovery(window: Window, new_window: Callable[[], Window]) -> None:
    for orphan in orphans(window.recovery.copy.parent):
        when = datetime.fromtimestamp(orphan.copy.stat().st_mtime)
        question = f'The editor stopped before "{orphan.preset.name}" was saved. Restore it?'
        detail = f"{orphan.path or 'It had no file yet.'}\nLast changed {when:%Y-%m-%d %H:%M}."
        answer = dialogs.ask(window, question, detail, ["Restore", "Discard", "Later"])
        if answer == "Restore":
            document = window.workspace.document
            vacant = not document.unsaved and document.path in (None, orphan.path)
            (window if vacant else new_window()).recovery.restore(orphan)
        elif answer == "Discard":
            orphan.copy.unlink(missing_ok=True)


class CrashReporter:
    """An excepthook that keeps the windows open. Each fault is shown once, since one in painting would repeat."""

    def __init__(self, windows: list[Window]) -> None:
        self.windows = windows
        self._seen: set[str] = set()

    def __call__(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        place = "".join(traceback.format_tb(trace)[-1:])
        if place in self._seen:
            return
        self._seen.add(place)
        report = "".join(traceback.format_exception(kind, error, trace))
        if sys.stderr:
            sys.stderr.write(report)
        for window in self.windows:
            if window.isVisible():
                window.recovery.write()
        notice = "Something went wrong inside the editor."
        detail = "Your document is still open, and you can save it. The details below help us mend this."
        QTimer.singleShot(0, lambda: dialogs.tell(QApplication.activeWindow(), notice, detail, report))
