"""The open level as the document has it: which entry the chosen class sees, and editing that."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import NamedTuple

from PySide6.QtCore import QObject

from falldamage import InputError, Preset
from falldamage.editing.level_settings import SavedLevel, SettingKey
from falldamage.editing.level_sharing import SharingScope, edited_for
from falldamage.levels.level import Level
from falldamage.model.edit import with_value
from falldamage.model.level_entries import LevelKey, entries_of_file
from falldamage.model.levels import LevelSettings
from falldamage.model.playing import as_played_by
from falldamage_editor.state.cache import Cache
from falldamage_editor.state.level.entries import entry_to_show, players_among
from falldamage_editor.state.level.level_list import LevelList
from falldamage_editor.state.workspace import Workspace


class _Entry(NamedTuple):
    key: LevelKey
    settings: LevelSettings
    played: LevelSettings
    """As the chosen class plays it."""
    players: list[str | None]


class OpenEntry(QObject):
    """The half of OpenLevel that needs no survey. That class says which file is open, and reads it."""

    def __init__(self, workspace: Workspace, level_list: LevelList, parent: QObject) -> None:
        super().__init__(parent)
        self.workspace, self.level_list = workspace, level_list
        self._wanted = LevelKey("")
        """The level that was last picked."""
        self._cache = Cache()

    @property
    @abstractmethod
    def path(self) -> str: ...

    @property
    @abstractmethod
    def level(self) -> Level | None: ...

    @property
    def preset(self) -> Preset:
        """The document, with the open sample among its levels."""
        return self.level_list.preset

    @property
    def key(self) -> LevelKey | None:
        """Which level is shown and edited. It follows the chosen class, where that has a setup of its own."""
        return entry.key if (entry := self._entry(self.path)) else None

    @property
    def place(self) -> tuple[str, str | None]:
        """The file and the room, which stay the same for all classes."""
        return self.path, key.room if (key := self.key) else None

    @property
    def entry(self) -> LevelSettings | None:
        """With all that it takes from its patterns and its file."""
        return entry.settings if (entry := self._entry(self.path)) else None

    @property
    def settings(self) -> LevelSettings | None:
        """The entry as the chosen class plays it."""
        return entry.played if (entry := self._entry(self.path)) else None

    @property
    def players(self) -> list[str | None]:
        return entry.players if (entry := self._entry(self.path)) else []

    @property
    def is_played(self) -> bool:
        """False where the chosen class never enters this level. It is still shown how it would fare."""
        return self.entry is None or self.workspace.variant in self.players

    @property
    def why_passed_over(self) -> str:
        """Empty for a level that is checked."""
        return self.level_list.levels.get(key, "") if (key := self.key) else ""

    @property
    def as_saved(self) -> SavedLevel | None:
        if (key := self.key) is None:
            return None
        level, levels = self.level, self.level_list
        return SavedLevel(levels.saved, key, levels.rooms_in(key.path), bool(level and level.starts and level.goals))

    def settings_in(self, earlier: Preset) -> LevelSettings | None:
        """As `settings`, in an earlier state of the document."""
        if (key := self.key) is None:
            return None
        entries, variant = (
            entries_of_file(earlier.levels, key.path, self.level_list.rooms_in(key.path)),
            self.workspace.variant,
        )
        entry = entry_to_show(earlier, entries, key, variant)
        return as_played_by(entry.settings, variant) if entry and entry.key.room == key.room else None

    def edit(self, label: str, **values: object) -> None:
        """Change the level's settings, as one undo step. Raises an InputError."""
        self.edit_within(self.workspace.preset, label, **values)

    def edit_within(
        self,
        preset: Preset,
        label: str,
        scope: SharingScope = SharingScope.LEVEL,
        also: Iterable[SettingKey] = (),
        /,
        **values: object,
    ) -> None:
        """As `edit`, but starting from `preset`, so that other changes join the same undo step. See `edited_for`."""
        if level := self.as_saved:
            levels = edited_for(level, scope, values, also)
            self.workspace.document.apply(with_value(preset, ("levels",), levels), label)

    def try_edit(self, label: str, **values: object) -> None:
        """As `edit`, with a refusal shown in the status bar."""
        try:
            self.edit(label, **values)
        except InputError as error:
            self.workspace.message.emit(str(error))

    def _entry(self, path: str) -> _Entry | None:
        """The last answer is kept, since views ask many times for each edit."""
        preset, variant = self.workspace.preset, self.workspace.variant
        levels = self.level_list

        def find() -> _Entry | None:
            entries, wanted = levels.entries_of(path), self._wanted if self._wanted.path == path else LevelKey(path)
            if (entry := entry_to_show(preset, entries, wanted, variant)) is None:
                return None
            players = players_among(preset, entries, entry)
            return _Entry(entry.key, entry.settings, as_played_by(entry.settings, variant), players)

        key = (path, self._wanted, levels.saved, levels.files, levels.rooms_in(path), preset.variant_names, variant)
        return self._cache.get("entry", key, find)
