"""The levels that the document's entries stand for: the files that patterns match, and the rooms that are known."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from falldamage import Preset
from falldamage.editing.level_folders import with_levels
from falldamage.editing.level_settings import Entries
from falldamage.files.level_files import LevelFiles, level_files
from falldamage.model.level_entries import LevelEntry, LevelKey, Room, entries_of_file
from falldamage.model.levels import LevelSettings
from falldamage.model.patterns import covers, normal_path
from falldamage_editor.state.cache import Cache
from falldamage_editor.state.workspace import Workspace

REMOVED = "It was removed from the levels."
_Guesses = dict[tuple[str, str | None], str]
"""Why a match seems to be no level, by its path and its room."""


class LevelList(QObject):
    changed = Signal()
    """A file has come or gone on disk, or has turned out to have rooms or to be no level. Not sent for an edit."""
    added = Signal()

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
        self._guesses: _Guesses = {}
        self._cache, self._by_file = Cache(), Cache()
        workspace.whole_game_changed.connect(self.follow_guesses)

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

    def entries_of(self, path: str) -> list[LevelEntry]:
        """With their `layers` as rows of `saved`. None for a file that is not among the `files`."""
        return entries_of_file(self.saved, path, self.rooms_in(path)) if path in self.files.paths else []

    def spelling_of(self, path: str) -> str:
        """As in `files`."""
        normal, paths = normal_path(path), self.files.paths
        return path if path in paths else next((each for each in paths if normal_path(each) == normal), path)

    @property
    def levels(self) -> dict[LevelKey, str]:
        """Every level in order, each with the reason why it is passed over. That is empty for one that is checked."""
        return self._cache.get("levels", (self.saved, self.files, self._rooms, self._guesses), self._list_levels)

    @property
    def checked(self) -> list[LevelKey]:
        levels = self.levels
        return self._cache.get("checked", levels, lambda: [key for key, reason in levels.items() if not reason])

    def _list_levels(self) -> dict[LevelKey, str]:
        """Only the files whose own entries or patterns have changed are laid out again."""
        saved, files, levels = self.saved, self.files, dict[LevelKey, str]()
        pattern_rows, own_rows = list[int](), defaultdict[str, list[int]](list)
        for row, entry in enumerate(saved):
            (pattern_rows if entry.path in files.by_pattern else own_rows[normal_path(entry.path)]).append(row)
        for path in files.paths:
            own, rooms = own_rows[normal_path(path)], self.rooms_in(path)
            layers = [saved[row] for row in sorted((*pattern_rows, *own))]
            for key, settings, _ in self._by_file.get(
                path, (layers, rooms), partial(entries_of_file, layers, path, rooms)
            ):
                levels[key] = (
                    REMOVED if settings.passed_over else "" if own else self._guesses.get((path, key.room), "")
                )
        return levels

    def follow_guesses(self) -> None:
        """The checks find out which matches are no levels. A drag cannot change that."""
        game = self.workspace.whole_game
        if self.workspace.in_gesture or not self._cache.is_new("game", game):
            return
        guesses = {
            (each.path, each.room): each.reason
            for each in (game.passed_over if game else ())
            if game and game.results[each.path].job.is_only_matched
        }
        if guesses != self._guesses:
            self._guesses = guesses
            self.changed.emit()

    def start_afresh(self) -> None:
        self._rooms, self._guesses = {}, {}
        self._scans += 1
        self._by_file.clear()

    def apply(self, entries: Entries, label: str) -> None:
        """Make these the document's entries, as one undo step. Raises an InputError."""
        self.workspace.document.set(("levels",), entries, label)

    def add(self, paths: Sequence[Path]) -> None:
        """Add files and folders of levels, as one undo step. Raises an InputError, and then nothing has changed."""
        added = with_levels(self.workspace.preset.levels, paths)
        self.apply(added.entries, "Add Levels")
        self.rescan()  # a pattern that was there already may match more by now
        self.workspace.notice.emit(added.message)
        self.added.emit()
