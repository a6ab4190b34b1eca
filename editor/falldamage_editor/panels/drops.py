"""Named drops: what each should cost, whether it does, and a solver that makes it so."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication

from falldamage import FallDamageError, MissingModuleError, NamedDrop, Outcome, Surface
from falldamage.analysis.named_drops import Verdict, damage_range, judge_drops, title_of
from falldamage.errors import Place
from falldamage.model.drops import Fall
from falldamage.model.edit import changed
from falldamage.model.fields import FieldSpec
from falldamage_editor.bindings import DocumentBinding
from falldamage_editor.lists import Entries
from falldamage_editor.theme import colors
from falldamage_editor.widgets.basics import STRETCH, button, column, label, row, set_tone, unbroken
from falldamage_editor.widgets.choice import SURFACES, Choice, Options
from falldamage_editor.widgets.number_field import NumberField
from falldamage_editor.widgets.table import Column, Table
from falldamage_editor.widgets.text_field import TextField, finish_typing
from falldamage_editor.widgets.view import View
from falldamage_editor.workspace import Workspace

_SHOULD_BE: Options = [*((outcome, outcome.label) for outcome in Outcome), (None, "Anything")]
_DEPTH_COLUMN = 4


class _RangeField(TextField):
    """Both ends of the damage range in one cell. Giving a range says that the drop should hurt."""

    def shown(self) -> str:
        return damage_range(self.binding.get())

    def parse(self, text: str) -> object:
        from falldamage.files.pasted_drops import read_range

        bounds = read_range(text) | {"expect": Outcome.HURT} if text.strip().lower() not in ("", "any") else {}
        return changed(self.binding.get(), **{"min_damage": None, "max_damage": None} | bounds)


class DropsPanel(View):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Named drops")
        self.entries = Entries(workspace, ("drops",), "Drop")
        self.table = Table("Named drops", self._columns())
        self.table.refused.connect(partial(self._say, tone="error"))
        self.table.clicked.connect(self._try)
        QShortcut(
            QKeySequence.StandardKey.Paste, self, self._paste, context=Qt.ShortcutContext.WidgetWithChildrenShortcut
        )
        self.solve = button("Solve for these drops", self._solve, help="Find the nearest settings that meet them all.")
        self.note = label(wrap=True)
        tools = row(
            button("+ Add drop", self._add, help="Add the drop that the Drop view shows."),
            button("Paste rows", self._paste, help="Add rows copied from a spreadsheet: name, height, should be."),
            self.table.remove_button(self.entries.remove),
            self.solve,
            STRETCH,
        )
        self.setLayout(column(self.table, self.note, tools, margins=(10, 0, 10, 8)))
        self._saved: tuple[object, list[Verdict]] = (None, [])
        self._said_of: object = None
        workspace.reveal.connect(self._reveal)

    def _drop(self, row: int) -> NamedDrop:
        return self.workspace.preset.drops[row]

    def _columns(self) -> list[Column]:
        def bind(row: int, name: str) -> DocumentBinding:
            return DocumentBinding(self.workspace, NamedDrop, ("drops", row, name))

        def length(title: str, name: str, applies: Callable[[NamedDrop], bool]) -> Column:
            def text(row: int) -> str:
                drop = self._drop(row)
                return self.workspace.preset.units.length(getattr(drop, name)) if applies(drop) else ""

            return Column(
                title, text, "100.5 m", editor=lambda row: NumberField(bind(row, name), self.workspace.preset.units)
            )

        def choice(title: str, name: str, options: Options) -> Column:
            words = dict(options)
            return Column(
                title,
                lambda row: words[getattr(self._drop(row), name)],
                max(words.values(), key=len),
                editor=lambda row: Choice(bind(row, name), options),
            )

        def range_field(row: int) -> TextField:
            field = _RangeField(DocumentBinding(self.workspace, NamedDrop, ("drops", row), FieldSpec("Damage", "")))
            field.setPlaceholderText("10 to 20")
            return field

        def range_text(row: int) -> str:
            return damage_range(self._drop(row)) or "any" if self._drop(row).expect is Outcome.HURT else ""

        return [
            Column("Name", lambda row: title_of(self._drop(row), row), editor=lambda row: TextField(bind(row, "name"))),
            length("Height", "height", lambda _: True),
            choice("Jump", "jump", [(False, "No"), (True, "Yes")]),
            choice("Lands on", "surface", SURFACES),
            length("Depth", "water_depth", lambda drop: drop.surface is Surface.WATER),
            choice("Should be", "expect", _SHOULD_BE),
            Column("Damage", range_text, "at least 10", editor=range_field),
            Column("Result", self._result, "✕ Hurts 100.5", self._result_color),
            Column("Last saved", self._saved_result, "✕ Hurts 100.5", lambda _: colors().muted),
        ]

    def _result(self, row: int) -> str:
        return _marked(self.workspace.verdicts, row)

    def _result_color(self, row: int) -> str:
        passed = self.workspace.verdicts[row].passed if self.workspace.verdicts else None
        return {True: colors().safe, False: colors().dead, None: colors().text}[passed]

    def _saved_result(self, row: int) -> str:
        saved, drops = self.workspace.document.saved, self.workspace.preset.drops
        if self._saved[0] != (saved, drops):
            try:
                self._saved = ((saved, drops), judge_drops(saved, drops) if saved else [])
            except MissingModuleError:
                self._saved = ((saved, drops), [])
        return _marked(self._saved[1], row)

    def refresh(self) -> None:
        preset = self.workspace.preset
        self.table.show_rows(len(preset.drops))
        self.table.setColumnHidden(_DEPTH_COLUMN, all(drop.surface is not Surface.WATER for drop in preset.drops))
        self.solve.setEnabled(bool(preset.drops))
        if self._said_of is not preset:
            hint = "Name the drops in your level and say what each should cost. Double-click a cell to change it."
            self._say("" if preset.drops else hint)

    def _say(self, text: str, tone: str = "muted") -> None:
        """Stays until the preset next changes."""
        self._said_of = self.workspace.preset
        self.note.setText(unbroken(text))
        self.note.setVisible(bool(text))
        set_tone(self.note, tone)

    def _add(self) -> None:
        finish_typing()
        fall = {name: getattr(self.workspace.drop, name) for name in Fall.model_fields}
        drop = NamedDrop(name=f"Drop {len(self.entries.items) + 1}", **fall)
        if not any(problem.id.startswith("missing-") for problem in self.workspace.problems):
            drop = changed(drop, expect=judge_drops(self.workspace.preset, [drop])[0].outcome)
        self.table.go_to(self.entries.add(drop))
        self.table.edit(self.table.currentIndex())

    def _paste(self) -> None:
        from falldamage.files.pasted_drops import parse_drops

        try:
            drops = parse_drops(QApplication.clipboard().text(), self.workspace.preset.units)
        except FallDamageError as error:
            self._say(f"Nothing was pasted. {error}", "error")
            return
        self.table.go_to(self.entries.add(*drops))

    def _try(self) -> None:
        if self.table.row >= 0:
            fall = {name: getattr(self._drop(self.table.row), name) for name in Fall.model_fields}
            self.workspace.set_drop(**fall, health=None, air_jump_at=None, rescue_at=None)

    def _solve(self) -> None:
        from falldamage.analysis import solver

        finish_typing()
        preset = self.workspace.preset
        try:
            solution = solver.solve(preset)
        except MissingModuleError as error:
            self._say(str(error), "error")
            return
        if solution.fall_damage is None:
            self.table.select_rows(solution.conflict_rows)
            self._say(solver.explain_conflict(preset, solution), "error")
        else:
            self.workspace.document.set(("fall_damage",), solution.fall_damage, "Solve")
            self._say(solver.explain_changes(preset, solution.fall_damage))

    def _reveal(self, place: Place) -> None:
        if place[0] == "drops":
            self.table.go_to(int(place[1]))
            self.table.setFocus()


def _marked(verdicts: list[Verdict], row: int) -> str:
    return f"{verdicts[row].mark} {verdicts[row].text}".strip() if verdicts else "–"
