"""The levels that the document's entries stand for: the files that patterns match, and the rooms that are known."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from falldamage import Preset
from falldamage.files.level_files import LevelFiles, level_files
from falldamage.model.level_entries import Room
from falldamage.model.levels import LevelSettings
from falldamage.model.patterns import covers
from falldamage_editor.state.cache import Cache
from falldamage_editor.state.workspace import Workspace


class LevelList(QObject):
    changed = Signal()
    """A file has come or gone on disk, or its rooms have become known. The workspace announces edits."""

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.workspace = workspace
        self.sample: LevelSettings | None = None
        """An open sample. It joins the document only when the designer changes or pins something in it.

        This keeps a sample that was only looked at out of the game's checks and exports. It is kept here after it
        joins, so that Undo does not close it.
        """
        self._rooms: dict[str, tuple[Room, ...]] = {}
        self._scans = 0
        self._cache = Cache()

    @property
    def saved(self) -> tuple[LevelSettings, ...]:
        """The document's entries, and the open sample if it has not joined them."""
        levels, sample = self.workspace.preset.levels, self.sample

        def joined() -> tuple[LevelSettings, ...]:
            return (
                (*levels, sample) if sample and not any(covers(each.path, sample.path) for each in levels) else levels
            )

        return self._cache.get("saved", (levels, sample), joined) if sample else levels

    @property
    def preset(self) -> Preset:
        """The document with `saved` as its levels. It is not validated, since a full one has no room for a sample."""
        preset, saved = self.workspace.preset, self.saved
        return preset if saved == preset.levels else preset.model_copy(update={"levels": saved})

    @property
    def files(self) -> LevelFiles:
        """The disk is walked only when the entries' paths have changed, and after `rescan`."""
        saved = self.saved
        paths = self._cache.get("paths", saved, lambda: tuple(dict.fromkeys(entry.path for entry in saved)))
        return self._cache.get("files", (paths, self._scans), lambda: level_files(saved))

    def rescan(self) -> None:
        before = self.files
        self._scans += 1
        if self.files != before:
            self.changed.emit()

    def rooms_in(self, path: str) -> tuple[Room, ...]:
        """None until the file has been read."""
        return self._rooms.get(path, ())

    def set_rooms(self, path: str, rooms: Sequence[Room]) -> None:
        if tuple(rooms) != self.rooms_in(path):
            self._rooms = self._rooms | {path: tuple(rooms)}
            self.changed.emit()

    def add(self, paths: Sequence[Path]) -> None:
        """Add files and folders of levels, as one undo step."""
        raise NotImplementedError
