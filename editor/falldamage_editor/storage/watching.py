"""Notices when files change on disk."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from falldamage.files.letter_case import as_on_disk

_QUIET_MILLISECONDS = 300  # a save or a checkout is several writes


class FileWatch(QObject):
    """Qt forgets a file that is replaced or deleted, so its folder is watched too and the file is added again."""

    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._stamps: dict[Path, object] = {}
        self._watcher = QFileSystemWatcher(self)
        self._quiet = QTimer(self, singleShot=True, interval=_QUIET_MILLISECONDS)
        self._quiet.timeout.connect(self._check)
        self._watcher.fileChanged.connect(self._schedule_check)
        self._watcher.directoryChanged.connect(self._schedule_check)

    def set_paths(self, paths: Iterable[Path]) -> None:
        self._stamps = {path: _stamp(as_on_disk(path)) for path in paths}
        if watched := self._watcher.files() + self._watcher.directories():
            self._watcher.removePaths(watched)
        for written, stamp in self._stamps.items():
            path = as_on_disk(written)
            # A checkout may remove the whole folder for a moment.
            nearest = next((folder for folder in path.absolute().parents if _stamp(folder)), None)
            self._watcher.addPaths([str(each) for each in (path if stamp else None, nearest) if each] or ["."])

    def _schedule_check(self) -> None:
        if not self._quiet.isActive():  # not restarted, or a busy folder could delay the check for ever
            self._quiet.start()

    def _check(self) -> None:
        before = self._stamps
        self.set_paths(before)
        if self._stamps != before:
            self.changed.emit()


def _stamp(path: Path) -> object:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
