"""Named drops: what each should cost, whether it does, and a solver that makes it so."""

from functools import partial

from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QMenu

from falldamage import NamedDrop
from falldamage.analysis.named_drops import judge_drops
from falldamage.errors import Place
from falldamage.model.building import changed
from falldamage.model.drops import Fall
from falldamage_editor.state.solving import Solving
from falldamage_editor.state.workspace import Workspace
from falldamage_editor.views.panels.drop_columns import PINNED_IN, DropColumns
from falldamage_editor.widgets.basics import STRETCH, Action, Note, button, column, menu_text, row, set_tone
from falldamage_editor.widgets.dialogs import refusals_to
from falldamage_editor.widgets.entries import Entries
from falldamage_editor.widgets.keys import bind_key
from falldamage_editor.widgets.table import Table
from falldamage_editor.widgets.text_field import finish_typing
from falldamage_editor.widgets.view import View

_SOLVE = "Solve for these drops"
_SOLVE_LEVELS = "Solve for these levels"
_MOST_CULPRITS = 20


class DropsPanel(View):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Named drops")
        self.entries, self.columns = Entries(workspace, ("drops",), "Drop"), DropColumns(workspace)
        self.table = Table("Named drops", self.columns.all(), least_stretch=90)
        self.table.refused.connect(partial(self._say, tone="error"))
        self.table.clicked.connect(self._clicked)
        self.table.row_changed.connect(self._show_buttons)
        bind_key(self, QKeySequence.StandardKey.Paste, self._paste)
        self.solving = Solving(workspace, self)
        self.solving.changed.connect(self._show_buttons)
        self.solving.clashed.connect(self.table.select_rows)
        self.solving.said.connect(self._solved)
        self.solve = button(_SOLVE, self._solve, help="Find the nearest settings that meet them all.")
        self.solve_levels = button(
            _SOLVE_LEVELS,
            self._solve_levels,
            help="Find the nearest settings under which every level's forced falls are free and its shortcuts kill, "
            "for every class. The named drops still hold.",
        )
        self.culprits = QMenu(self)
        self.to_culprit = button("Show conflict", self.culprits, help="Go to one of the falls that disagree.")
        self.offer = button("Use that curve", self.solving.accept_offer, "primary", "Undo brings the line back.")
        self.to_level = button("Show in level", self._show_pin, help="Go to the ledge that this drop is pinned to.")
        self.note = Note()
        tools = row(
            button("+ Add drop", self._add, help="Add the drop that the Drop view shows."),
            button("Paste rows", self._paste, help="Add rows copied from a spreadsheet: name, height, should be."),
            self.table.remove_button(self.entries.remove),
            self.solve,
            self.solve_levels,
            STRETCH,
        )
        # What comes and goes stands beside the note, since the tools fill a small window's width.
        answer = row(self.note, STRETCH, self.to_culprit, self.offer, self.to_level, grow={self.note: 1000})
        self.setLayout(column(self.table, answer, tools, margins=(10, 0, 10, 8)))
        self._said_of: object = None
        workspace.reveal.connect(self._reveal)

    def refresh(self) -> None:
        preset = self.workspace.preset
        self.table.show_rows(len(preset.drops))
        self.table.show_columns(self.columns.in_use())
        if self._cache.is_new("widths", preset.drops):
            self.table.fit_columns(self.columns.widest())
        self._show_buttons()
        if self._said_of is not preset:
            hint = "Name the drops in your level and say what each should cost. Double-click a cell to change it."
            self._say("" if preset.drops else hint)

    @property
    def _selected(self) -> NamedDrop | None:
        drops = self.workspace.measured.drops
        return drops[self.table.row] if 0 <= self.table.row < len(drops) else None

    def _show_buttons(self) -> None:
        preset, solving = self.workspace.preset, self.solving
        self.solve.setEnabled(bool(preset.drops))
        self.solve.setText("Solving… Stop" if self._is_solving(for_levels=False) else _SOLVE)
        self.solve_levels.setVisible(bool(preset.levels))
        working = f"Solving… {solving.percent} % Stop"
        self.solve_levels.setText(working if self._is_solving(for_levels=True) else _SOLVE_LEVELS)
        self.to_culprit.setVisible(bool(solving.culprits))
        self.offer.setVisible(self.solving.offer is not None)
        self.to_level.setVisible(bool(self._selected and self._selected.ledge))

    def _is_solving(self, for_levels: bool) -> bool:
        return self.solving.busy and self.solving.is_for_levels == for_levels

    def _say(self, text: str, tone: str = "muted") -> None:
        """Show a message, which stays until the preset next changes."""
        self._said_of = self.workspace.preset
        self.note.say(text)
        set_tone(self.note, tone)

    def _add(self) -> None:
        finish_typing()
        fall = {name: getattr(self.workspace.drop, name) for name in Fall.model_fields}
        drop = NamedDrop(name=f"Drop {len(self.entries.items) + 1}", variant=self.workspace.variant, **fall)
        if not any(problem.id.startswith("missing-") for problem in self.workspace.problems):
            drop = changed(drop, expect=judge_drops(self.workspace.preset, [drop])[0].outcome)
        self.table.go_to(self.entries.add(drop))
        self.table.edit(self.table.currentIndex())

    def _paste(self) -> None:
        from falldamage.files.pasted_drops import read_paste

        with refusals_to(lambda cause: self._say(f"Nothing was pasted. {cause}", "error")):
            paste = read_paste(QApplication.clipboard().text(), self.workspace.preset, self.workspace.pixels_per_metre)
            self.table.go_to(self.entries.add(*paste.drops))
            if paste.notes:
                self._say(" ".join(paste.notes), "warning")

    def _clicked(self, cell: QModelIndex) -> None:
        """Try the drop, as its own variant."""
        if drop := self._selected:
            before = self.workspace.variant
            self.workspace.choose_variant(drop.variant)
            fall = {name: getattr(drop, name) for name in Fall.model_fields}
            self.workspace.set_drop(**fall, health=None, air_jump_at=None, rescue_at=None)
            if self.workspace.variant != before:
                name = self.workspace.class_name(drop.variant)
                self.workspace.message.emit(f"That drop is for {name}, so the Inspector shows it now.")
            if drop.ledge and self.table.columns[cell.column()].title == PINNED_IN:
                self._show_pin()

    def _show_pin(self) -> None:
        self.workspace.show_pin.emit(self.table.row)

    def _solve(self) -> None:
        self._start_or_stop(self.solving.start, for_levels=False)

    def _solve_levels(self) -> None:
        self._start_or_stop(self.solving.start_for_levels, for_levels=True)

    def _start_or_stop(self, start: Action, for_levels: bool) -> None:
        finish_typing()
        if self._is_solving(for_levels):
            self.solving.stop()
        else:
            self._say("")
            start()

    def _solved(self, text: str, met: bool) -> None:
        self._say(text, "muted" if met else "warning" if self.solving.offer else "error")
        self.culprits.clear()
        for title, standing, fall in self.solving.culprits[:_MOST_CULPRITS]:
            show = partial(self.workspace.show_level.emit, standing.key, standing.variant, fall)
            self.culprits.addAction(menu_text(title), show)

    def _reveal(self, place: Place) -> None:
        if place[0] == "drops":
            self.table.go_to(int(place[1]))
            self.table.setFocus()
