"""The level menu's entries for taking levels out of the game, and for bringing them back."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from falldamage.editing.level_folders import pattern_title
from falldamage_editor.state.level.entries import entry_titles
from falldamage_editor.state.level.level_list import REMOVED
from falldamage_editor.state.level.level_state import LevelState
from falldamage_editor.widgets.basics import menu_text


class RosterMenus:
    """They are filled as the menu opens, and show only where they have something to offer."""

    def __init__(self, state: LevelState, menu: QMenu) -> None:
        self.state = state
        self.remove = menu.addAction("Remove This Level", state.roster.remove)
        self.remove_many, self.check_again = menu.addMenu("Remove All Of"), menu.addMenu("Check Again")
        menu.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        state, roster = self.state, self.state.roster
        path, room = state.open_level.place
        self.remove.setEnabled(bool(path))
        self.remove_many.clear()
        if room:
            self.remove_many.addAction(menu_text(Path(path).name), roster.remove_file)
        for pattern, matches in state.level_list.files.by_pattern.items():
            count = f"{len(matches.files):,} {'file' if len(matches.files) == 1 else 'files'}"
            self.remove_many.addAction(
                menu_text(f"{pattern_title(pattern)} ({count})"), partial(roster.remove_pattern, pattern)
            )
        self.check_again.clear()
        reasons = state.level_list.levels
        titles = entry_titles(list(reasons))
        for key in sorted((key for key in reasons if reasons[key]), key=lambda key: reasons[key] != REMOVED):
            why = "removed" if reasons[key] == REMOVED else "taken for no level"
            self.check_again.addAction(menu_text(f"{titles[key]} ({why})"), partial(roster.check, key))
        for menu in (self.remove_many, self.check_again):
            menu.menuAction().setVisible(not menu.isEmpty())
