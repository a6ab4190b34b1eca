"""Has a level read again when it, or anything that it uses, changes on disk."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from falldamage_editor.state.level.level_state import LevelState
from falldamage_editor.storage.watching import FileWatch


class _LevelFiles(FileWatch):
    def __init__(self, parent: QObject, on_change: Callable[[], None]) -> None:
        super().__init__(parent)
        self.followed: Sequence[Path] = ()
        self.changed.connect(on_change)

    def follow(self, paths: Sequence[Path]) -> None:
        if paths != self.followed:  # setting the same ones again would hide a save that was made during the read
            self.followed = paths
            self.set_paths(paths)


class LevelWatch(QObject):
    """Watches every level that has been read, whether or not it is open."""

    def __init__(self, state: LevelState) -> None:
        super().__init__(state)
        self.state, self.store = state, state.store
        self._watches: dict[str, _LevelFiles] = {}
        self.store.changed.connect(self._follow)
        state.changed.connect(self._follow)
        self._follow()

    def stop(self) -> None:
        for path in list(self._watches):
            self._drop(path)

    def _drop(self, path: str) -> None:
        watch = self._watches.pop(path)
        watch.follow(())
        watch.deleteLater()

    def _follow(self) -> None:
        for path in self._watches.keys() - self.store.files.keys():
            self._drop(path)
        for path, file in self.store.files.items():
            if path not in self._watches:
                self._watches[path] = _LevelFiles(self, partial(self.state.file_changed, path))
            # A level that cannot be read any more may be cured by any of the files that it last used.
            watch = self._watches[path]
            watch.follow(file.uses or watch.followed or (Path(path),))
