"""Has a level read again when it, or anything that it uses, changes on disk. Also notices a pattern's new matches."""

from pathlib import Path

from PySide6.QtCore import QObject

from falldamage_editor.state.cache import Cache
from falldamage_editor.state.level.level_state import LevelState
from falldamage_editor.storage.watching import FileWatch


class LevelWatch(QObject):
    """Watches every level, whether or not it is open."""

    def __init__(self, state: LevelState) -> None:
        super().__init__(state)
        self.state, self._cache = state, Cache()
        self._uses: dict[str, tuple[Path, ...]] = {}
        """By level file."""
        self._folders: list[Path] = []
        self._is_stopped = False
        self._watch = FileWatch(self)
        self._watch.paths_changed.connect(self._tell)
        state.store.changed.connect(self._follow)
        state.changed.connect(self._follow_open_level)
        self._follow()

    def stop(self) -> None:
        self._is_stopped = True
        self._watch.set_paths(())

    def _follow_open_level(self) -> None:
        if self._cache.is_new("level", self.state.open_level.phase):
            self._follow()

    def _follow(self) -> None:
        state = self.state
        known = state.checks.files_used()
        known |= {path: file.uses or known.get(path, ()) for path, file in state.store.files.items()}
        # A level that cannot be read any more may be cured by any of the files that it last used.
        uses = {path: files or self._uses.get(path) or (Path(path),) for path, files in known.items()}
        folders = [folder for matches in state.level_list.files.by_pattern.values() for folder in matches.folders]
        if (uses, folders) != (self._uses, self._folders) and not self._is_stopped:
            self._uses, self._folders = uses, folders
            self._watch.follow([*folders, *(file for files in uses.values() for file in files)])

    def _tell(self, changed: set[Path]) -> None:
        if not changed.isdisjoint(self._folders):
            self.state.level_list.rescan()  # first, so that a deleted match is let go and is not read again
        for path in [path for path, files in self._uses.items() if not changed.isdisjoint(files)]:
            self.state.file_changed(path)
