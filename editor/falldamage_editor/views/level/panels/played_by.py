"""Which classes play the open level, and whose settings for it are on show."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from falldamage import InputError
from falldamage.model.building import changed
from falldamage.model.names import listed
from falldamage.model.playing import class_name, players_of
from falldamage_editor.state.level.entries import rows_of_file
from falldamage_editor.state.level.open_level import OpenLevel
from falldamage_editor.state.workspace import Workspace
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
    names = [class_name(preset, player) for player in players_of(preset, entry)]
    players = listed(names) if len(names) <= _MOST_NAMED else f"{len(names)} classes"
    if not open_level.is_played:
        return f"{class_name(preset, variant)} does not play this level. Its setup and its checks are for {players}."
    if len(names) > 1:
        return f"{players} share this level's setup."
    if len(rows_of_file(preset, entry.path)) > 1:
        return f"This setup of the level is for {players} alone."
    return f"Only {players} plays this level."


class PlayersMenu(QMenu):
    def __init__(self, workspace: Workspace, open_level: OpenLevel, parent: QWidget) -> None:
        super().__init__("Played By", parent)
        self.open_level, self.workspace = open_level, workspace
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        finish_typing()
        self.clear()
        preset, entry, variant = self.open_level.preset, self.open_level.entry, self.workspace.variant
        if entry is None:
            return
        owners = [preset.levels[row].variant for row in rows_of_file(preset, entry.path)]
        players = players_of(preset, entry)
        for player in (None, *preset.variant_names):
            elsewhere = " (has another setup)" if player not in players and player in owners else ""
            action = self.addAction(menu_text(class_name(preset, player)) + elsewhere, partial(self._toggle, player))
            action.setCheckable(True)
            action.setChecked(player in players)
            action.setEnabled(entry.variant is None and player not in owners)
        self.addSeparator()
        if entry.variant is not None and None in owners:
            self.addAction("Go Back to the Shared Setup", self.open_level.remove)
        elif entry.variant is not None:
            self.addAction("Let Every Class Play It", partial(self._give_to, None))
        elif variant is not None:
            self.addAction(menu_text(f"Give {variant} Its Own Setup"), self._copy_for_variant)
            self.addAction(menu_text(f"Let Only {variant} Play It"), partial(self._give_to, variant))

    def _toggle(self, variant: str | None) -> None:
        if entry := self.open_level.entry:
            others = tuple(name for name in entry.not_played_by if name != variant)
            left_out = others if variant in entry.not_played_by else (*others, variant)
            self.open_level.try_edit("Change Who Plays", not_played_by=left_out)

    def _give_to(self, variant: str | None) -> None:
        self.open_level.try_edit("Change Who Plays", variant=variant, not_played_by=())

    def _copy_for_variant(self) -> None:
        entries, row, own = self.open_level.entries, self.open_level.row, self.open_level.settings
        if row is None or own is None:
            return
        # Otherwise going back to the shared setup would take the class out of the level.
        shared = changed(
            entries[row], not_played_by=[each for each in entries[row].not_played_by if each != own.variant]
        )
        levels = self.workspace.preset.levels
        try:
            self.workspace.document.set(
                ("levels",), (*levels[:row], shared, own, *levels[row + 1 :]), "Add Level Setup"
            )
        except InputError as error:
            self.workspace.message.emit(str(error))
