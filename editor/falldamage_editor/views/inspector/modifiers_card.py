"""The Landing Modifiers component: each modifier in words, and the fields of the selected one."""

from functools import partial

from PySide6.QtWidgets import QMenu

from falldamage import LandingModifier
from falldamage.editing.lists import ready_modifiers, with_modifier, without_modifiers
from falldamage.errors import Place
from falldamage.model.modifiers import Applies
from falldamage_editor.state.bindings import DocumentBinding
from falldamage_editor.views.inspector.card import WIDEST_LABEL, Card
from falldamage_editor.widgets.basics import Note, button, menu_text
from falldamage_editor.widgets.colors import modifier_color
from falldamage_editor.widgets.dialogs import refusals_to
from falldamage_editor.widgets.form import EntryForm
from falldamage_editor.widgets.table import Column, Table
from falldamage_editor.widgets.text_field import TextField, finish_typing

_MOST_ROWS_SHOWN = 8
_MOST_LETTERS = 14
_WHEN = {
    Applies.CHOSEN: "Choose it under With, in a drop or a variant. The game switches it by name.",
    Applies.SURFACE: "Floors with this name have it, in a level and in the game.",
    Applies.ALWAYS: "Every landing has it.",
}


class ModifiersCard(Card):
    def build(self) -> None:
        names = Column("Name", lambda row: self._listed[row].name, "Feather Boots", modifier_color, self._name_field)
        self.table = Table("Modifiers", [names, Column("What it does", self._words)])
        self.table.row_changed.connect(self._show_selected)
        self.add = button("Add  ", QMenu(self))
        self.add_list("modifiers", "Modifier", self.table, self.add, self._remove_modifiers)

        self.details = EntryForm(self.workspace, LandingModifier, LandingModifier.model_fields, WIDEST_LABEL, True)
        self.note = Note()
        self.forms.append(self.details)
        self.content.addWidget(self.details)
        self.content.addWidget(self.note)
        self._names: list[str] = []

    @property
    def _listed(self) -> tuple[LandingModifier, ...]:
        return self.workspace.character.modifiers

    def _name_field(self, row: int) -> TextField:
        return TextField(DocumentBinding(self.workspace, LandingModifier, (self.key, "modifiers", row, "name")))

    def _words(self, row: int) -> str:
        modifier = self._listed[row]
        words = modifier.describe(self.workspace.preset.units)
        return f"always: {words}" if modifier.applies is Applies.ALWAYS else words

    def _offer_ready_ones(self) -> None:
        units, full = self.workspace.preset.units, self.workspace.character.full_health
        if self._cache.is_new("ready ones", (units, full)):
            menu = self.add.menu()
            menu.clear()
            for modifier in ready_modifiers(full):
                menu.addAction(menu_text(f"{modifier.name}: {modifier.describe(units)}"), partial(self._add, modifier))
            menu.addSeparator()
            menu.addAction("Your Own…", self._add_own)

    def _add(self, modifier: LandingModifier) -> None:
        finish_typing()
        with refusals_to(self.table.refused.emit):
            added = with_modifier(self.workspace.preset, self.workspace.variant, modifier)
            self.workspace.document.apply(added, "Add Modifier")
            self.table.go_to(len(self._listed) - 1)
            self.table.setFocus()
            self.workspace.reveal.emit((self.key,))

    def _add_own(self) -> None:
        self._add(LandingModifier(name="Modifier"))
        self.details.rows["name"].field.setFocus()
        self.details.rows["name"].field.selectAll()

    def _remove_modifiers(self, rows: list[int]) -> None:
        finish_typing()
        removed = without_modifiers(self.workspace.preset, self.workspace.variant, rows)
        self.workspace.apply_removal(removed, "modifier", [self._listed[row].name for row in rows])

    def _show_selected(self) -> None:
        finish_typing()  # what was typed belongs to the modifier that was selected before
        self._cache.clear()
        self.refresh()

    def _show_rows(self, names: list[str]) -> None:
        """The selection stays on its modifier when that changes rows, as one that is renamed in a variant does."""
        before, self._names, row = self._names, names, self.table.row
        self.table.show_rows(len(names))
        if before != names and 0 <= row < len(before):
            new = [name for name in names if name not in before]
            if before[row] in names:
                self.table.go_to(names.index(before[row]))
            elif len(new) == 1 and len(names) == len(before):
                self.table.go_to(names.index(new[0]))

    def redraw(self) -> None:
        self._offer_ready_ones()
        listed = self._listed
        self._show_rows([each.name for each in listed])
        self.table.fit_rows(_MOST_ROWS_SHOWN)
        self.table.fit_columns({"Name": max([each.name for each in listed] + ["Armour"], key=len)[:_MOST_LETTERS]})
        row = self.table.row
        is_selected = 0 <= row < len(listed)
        self.details.choose((self.key, "modifiers", row if is_selected else len(listed)))
        self.details.setVisible(is_selected)
        super().redraw()
        if is_selected:
            words = listed[row].describe(self.workspace.preset.units)
            self.note.say(f"{listed[row].name}: {words}. {_WHEN[listed[row].applies]}")
        else:
            self.note.say("Select one to change it." if listed else "Add a roll, gear or a soft surface.")

    def reveal(self, place: Place) -> None:
        match place:
            case ("modifiers", int(row), *rest):
                self.table.go_to(row)
                place = tuple(rest)
        super().reveal(place)
