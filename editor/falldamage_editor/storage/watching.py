"""Notices when files change on disk."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from falldamage.files.letter_case import as_on_disk

_QUIET_MILLISECONDS = 300  # a save or a checkout is several writes


class _Seen(NamedTuple):
    stamp: object
    """None if there is no such file."""
    names: tuple[str, ...]
    """What Qt watches for it."""


class FileWatch(QObject):
    """Qt forgets a file that is replaced or deleted, so its folder is watched too and the file is added again.

    It serves thousands of files, since only those near a change are looked at. A folder changes with its list of names.
    """

    changed = Signal()
    paths_changed = Signal(object)
    """Comes with `changed`, and holds the set of paths."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._seen: dict[Path, _Seen] = {}
        self._stirred: set[str] = set()
        self._watcher = QFileSystemWatcher(self)
        self._quiet = QTimer(self, singleShot=True, interval=_QUIET_MILLISECONDS)
        self._quiet.timeout.connect(self._check)
        self._watcher.fileChanged.connect(self._schedule_check)
        self._watcher.directoryChanged.connect(self._schedule_check)

    def set_paths(self, paths: Iterable[Path]) -> None:
        """Watch these, as they are now."""
        self._seen = {path: _look_at(path) for path in paths}
        self._watch(afresh={name for seen in self._seen.values() for name in seen.names})

    def follow(self, paths: Iterable[Path]) -> None:
        """As `set_paths`, but a change to one that is already watched is still reported."""
        self._seen = {path: self._seen.get(path) or _look_at(path) for path in paths}
        self._watch(afresh=())

    def _watch(self, afresh: Collection[str]) -> None:
        wanted = {name for seen in self._seen.values() for name in seen.names}
        watched = {*self._watcher.files(), *self._watcher.directories()}
        if dropped := {name for name in watched if name not in wanted or name in afresh}:
            self._watcher.removePaths(list(dropped))
        if added := wanted - (watched - dropped):
            self._watcher.addPaths(list(added))

    def _schedule_check(self, name: str) -> None:
        self._stirred.add(name)
        if not self._quiet.isActive():  # not restarted, or a busy folder could delay the check for ever
            self._quiet.start()

    def _check(self) -> None:
        stirred, self._stirred = {str(Path(name)) for name in self._stirred}, set()
        now = {path: _look_at(path) for path, seen in self._seen.items() if not stirred.isdisjoint(seen.names)}
        changed = {path for path, seen in now.items() if seen.stamp != self._seen[path].stamp}
        self._seen |= now
        self._watch(afresh=stirred | {name for path in changed for name in now[path].names})
        if changed:
            self.paths_changed.emit(changed)
            self.changed.emit()


def _look_at(written: Path) -> _Seen:
    path = written.absolute()
    if stamp := _stamp(path) or _stamp(path := as_on_disk(path)):
        return _Seen(stamp, (str(path), str(path.parent)))
    # A checkout may remove the whole folder for a moment.
    return _Seen(None, (str(next((folder for folder in path.parents if _stamp(folder)), ".")),))


def _stamp(path: Path) -> object:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
