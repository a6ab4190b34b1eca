"""Taking levels out of the game and bringing them back, and saying who plays the open one. Each is one undo step."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from falldamage import InputError
from falldamage.editing.level_folders import pattern_title
from falldamage.editing.level_settings import Entries, SavedLevel, without_file, without_pattern
from falldamage.model.level_entries import LevelKey, level_title
from falldamage_editor.state.level.level_list import REMOVED
from falldamage_editor.state.level.open_level import OpenLevel


class LevelRoster:
    def __init__(self, open_level: OpenLevel) -> None:
        self.open_level, self.level_list, self.workspace = open_level, open_level.level_list, open_level.workspace

    def remove(self) -> None:
        """Any other setup of the same level stays, and is shown. Otherwise the level after it is."""
        if (level := self.open_level.as_saved) is None:
            return
        self._take_out(level.removed, "Remove Level")
        if level.is_inherited:
            title = level_title(level.key, Path(level.key.path).name)
            self.workspace.message.emit(f"{title} is passed over now. Check Again, in the level menu, brings it back.")

    def remove_file(self) -> None:
        self._take_out(partial(without_file, self.level_list.saved, self.open_level.path), "Remove Levels")

    def remove_pattern(self, pattern: str) -> None:
        if self._apply(partial(without_pattern, self.workspace.preset.levels, pattern), "Remove Levels"):
            self.workspace.message.emit(f"Removed {pattern_title(pattern)}, with the settings of its levels.")

    def check(self, key: LevelKey) -> None:
        """Bring back a level that is passed over, and show it."""
        levels = self.level_list
        was_removed = levels.levels.get(key) == REMOVED  # if it was only guessed, it does not look like a level
        level = SavedLevel(self.workspace.preset.levels, key, levels.rooms_in(key.path), was_removed)
        if level.entry and self._apply(level.checked, "Check Level"):
            self.open_level.switch_to(key)

    def give_to(self, variant: str | None) -> None:
        if level := self.open_level.as_saved:
            self._apply(partial(level.given_to, variant), "Change Who Plays")

    def copy_for(self, variant: str) -> None:
        if level := self.open_level.as_saved:
            self._apply(partial(level.copied_for, variant), "Add Level Setup")

    def _take_out(self, entries: Callable[[], Entries], label: str) -> None:
        open_level, levels = self.open_level, self.level_list
        keys = list(levels.levels)
        later = keys[keys.index(open_level.key) :] if open_level.key in keys else []
        is_only_sample = len(levels.saved) > len(self.workspace.preset.levels)
        levels.sample = None
        self._apply(lambda: self.workspace.preset.levels if is_only_sample else entries(), label)
        if open_level.why_passed_over:
            following = next((key for key in later if levels.levels.get(key) == ""), None)
            if following:
                open_level.switch_to(following, by_default=True)
            else:
                open_level.show_first()

    def _apply(self, entries: Callable[[], Entries], label: str) -> bool:
        try:
            self.level_list.apply(entries(), label)
        except InputError as error:
            self.workspace.message.emit(str(error))
            return False
        return True
