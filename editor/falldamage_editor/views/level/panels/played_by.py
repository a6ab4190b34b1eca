"""Which classes play the open level, and whose settings for it are on show."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from falldamage.model.names import listed
from falldamage.model.playing import class_name
from falldamage_editor.state.level.level_state import LevelState
from falldamage_editor.state.level.open_level import OpenLevel
from falldamage_editor.widgets.basics import menu_text
from falldamage_editor.widgets.text_field import finish_typing

_MOST_NAMED = 4


def players_note(open_level: OpenLevel, variant: str | None) -> str:
    """Empty while there is only one class, and so nothing to tell apart."""
    preset, entry = open_level.preset, open_level.entry
    if entry is None or not (preset.variants or entry.variant):
        return ""
    if entry.variant not in (None, *preset.variant_names):
        return f"This setup of the level is for {entry.variant}, but the preset has no such variant."
    names = [class_name(preset, player) for player in open_level.players]
    players = listed(names) if len(names) <= _MOST_NAMED else f"{len(names)} classes"
    if not open_level.is_played:
        return f"{class_name(preset, variant)} does not play this level. Its setup and its checks are for {players}."
    if len(names) > 1:
        return f"{players} share this level's setup."
    if len(_setup_owners(open_level)) > 1:
        return f"This setup of the level is for {players} alone."
    return f"Only {players} plays this level."


def _setup_owners(open_level: OpenLevel) -> list[str | None]:
    """The class of each setup that the open level has. None stands for one that classes share."""
    path, room = open_level.place
    entries = (entry.settings for entry in open_level.level_list.entries_of(path))
    return [entry.variant for entry in entries if entry.room == room and not entry.passed_over]


class PlayersMenu(QMenu):
    def __init__(self, state: LevelState, parent: QWidget) -> None:
        super().__init__("Played By", parent)
        self.open_level, self.workspace, self.roster = state.open_level, state.workspace, state.roster
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        finish_typing()
        self.clear()
        preset, entry, variant = self.open_level.preset, self.open_level.entry, self.workspace.variant
        if entry is None:
            return
        owners, players, saved = _setup_owners(self.open_level), self.open_level.players, self.open_level.as_saved
        for player in (None, *preset.variant_names):
            elsewhere = " (has another setup)" if player not in players and player in owners else ""
            action = self.addAction(menu_text(class_name(preset, player)) + elsewhere, partial(self._toggle, player))
            action.setCheckable(True)
            action.setChecked(player in players)
            action.setEnabled(entry.variant is None and player not in owners)
        self.addSeparator()
        if entry.variant is not None and None in owners:
            self.addAction("Go Back to the Shared Setup", self.roster.remove).setEnabled(
                bool(saved and not saved.is_inherited)
            )
        elif entry.variant is not None:
            self.addAction("Let Every Class Play It", partial(self.roster.give_to, None))
        elif variant is not None:
            self.addAction(menu_text(f"Give {variant} Its Own Setup"), partial(self.roster.copy_for, variant))
            self.addAction(menu_text(f"Let Only {variant} Play It"), partial(self.roster.give_to, variant))

    def _toggle(self, variant: str | None) -> None:
        if entry := self.open_level.entry:
            others = tuple(name for name in entry.not_played_by if name != variant)
            left_out = others if variant in entry.not_played_by else (*others, variant)
            self.open_level.try_edit("Change Who Plays", not_played_by=left_out)
