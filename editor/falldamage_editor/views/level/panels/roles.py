"""The table of what each layer, value, class, texture, node or region of the level is taken for."""

from PySide6.QtGui import QResizeEvent

from falldamage.levels.level import Part
from falldamage.levels.part_rows import PartRow, shared_rows, with_odd_copies
from falldamage.model.levels import Role
from falldamage_editor.state.cache import Cache
from falldamage_editor.state.level.bindings import level_binding
from falldamage_editor.state.level.level_state import LevelState
from falldamage_editor.state.level.targets import GateTarget
from falldamage_editor.views.level.panels.choice_table import ChoiceTable
from falldamage_editor.views.level.panels.part_fields import (
    NAMES,
    NO_SURFACE,
    InUse,
    add_scope_row,
    bounce_text,
    in_use_of,
    is_corrected,
    is_shared,
    kind_of,
    part_bindings,
    parts_of,
    role_options,
    show_scope_row,
    surface_options,
    why_role,
)
from falldamage_editor.widgets.basics import Paragraph, button, column
from falldamage_editor.widgets.basics import row as side_by_side
from falldamage_editor.widgets.choice import Choice, Options
from falldamage_editor.widgets.colors import colors
from falldamage_editor.widgets.form import Form
from falldamage_editor.widgets.keys import with_key_names
from falldamage_editor.widgets.number_field import NumberField
from falldamage_editor.widgets.table import Column
from falldamage_editor.widgets.view import View

_MOST_FOR_NAMES = 0.36  # of the width
_HEIGHT = "Bounce Height"


class RolesPanel(View):
    def __init__(self, state: LevelState) -> None:
        super().__init__(state.workspace, "Roles")
        self.state = state
        self.rows: list[PartRow] = []
        self._in_use: dict[str, InUse] = {}
        self._cache = Cache()

        columns = [
            Column("Name", self._name, "Name"),
            Column("Copies", lambda row: f"{count:,}" if (count := self.rows[row].copies) > 1 else "", "8,888"),
            Column("Role", self._role_text, "Solid ▾", self._role_color, lambda row: self._editor(row, 0)),
            Column(_HEIGHT, self._height_text, _HEIGHT, self._height_color, self._height_editor),
            Column("Surface", self._surface_text, "None ▾", editor=lambda row: self._editor(row, 1)),
            Column(
                "Why",
                lambda row: why_role(state, self._part(row), self._now(row).role),
                color=lambda row: colors().muted,
            ),
        ]
        self.table = ChoiceTable("Roles", columns)
        self.table.refused.connect(lambda cause: self.workspace.message.emit(cause) if cause else None)
        self.table.selectionModel().selectionChanged.connect(lambda *_: self._tell_of_row())
        self.about = Paragraph()
        self.springs = Form()
        height = self.springs.add("height", level_binding(state, "bounce_height"))
        height.label.setText("Bounce Height of All")
        self.springs.setFixedWidth(height.label.sizeHint().width() + 110)
        self.scope = Form()
        add_scope_row(self.scope, state)
        self.scope.setFixedWidth(self.scope.rows["scope"].label.sizeHint().width() + 120)
        self.gate = button("Show Gate", self._go_to_gate, help="A gate is shut until the player has been at its keys.")
        below = side_by_side(self.about, self.gate, self.springs, self.scope, spacing=16)
        below.setStretchFactor(self.about, 1)
        self.setLayout(column(self.table, below, margins=(8, 0, 8, 4), spacing=4))
        state.changed.connect(self._changed)

    def refresh(self) -> None:
        open_level, table = self.state.open_level, self.table
        self.springs.refresh(units := self.workspace.preset.units)
        self.scope.setVisible(show_scope_row(self.scope, self.state))
        self.scope.refresh(units)
        now = (open_level.level, open_level.phase, open_level.settings, surface_options(self.state), units, colors())
        if not self._cache.is_new("rows", now):
            return
        before, selected = self._keys(), [self.rows[row].key for row in table.selected_rows()]
        self._in_use = in_use_of(self.state)
        groups = sorted(shared_rows(parts_of(self.state)), key=self._rank)
        self.rows = [row for group in groups for row in with_odd_copies(group, self._in_use)]
        table.show_rows(len(self.rows))
        if self._keys() != before:  # an odd copy has come or gone, and has moved the rows below it
            column = max(table.currentIndex().column(), 0)
            table.deselect()
            table.select_rows([row for row, key in enumerate(self._keys()) if key in selected], column)
        self._fit_columns()
        self._tell_of_row()

    def _rank(self, row: PartRow) -> tuple[bool, int]:
        """By what the file says, so that no edit moves a row. Its gates come first."""
        level, part = self.state.open_level.level, row.parts[0]
        is_gate = level is not None and any(gate.part == part.key for gate in level.gates)
        return not is_gate, list(NAMES).index(part.role)

    def _go_to_gate(self) -> None:
        part = self._part(self.table.selected_rows()[0]).key
        if self.state.placing.gates.has(part):
            self.state.selection.go_to(GateTarget(part))
        else:
            self.state.placing.choose_gate(part)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_columns()

    def _fit_columns(self) -> None:
        """The reasons get all the room that the other columns can spare."""
        rows, table = range(len(self.rows)), self.table
        has_springs = any(each.bounce for each in self._in_use.values())
        self.springs.setVisible(has_springs)
        table.show_columns({"Copies": any(row.copies > 1 for row in self.rows), _HEIGHT: has_springs})
        texts = {"Name": self._name, "Role": self._role_text, "Surface": self._surface_text, _HEIGHT: self._height_text}
        width = table.fontMetrics().horizontalAdvance
        table.fit_columns({title: max({*map(text, rows)}, key=width, default="") for title, text in texts.items()})
        table.setColumnWidth(0, min(table.columnWidth(0), int(self.width() * _MOST_FOR_NAMES)))

    def _tell_of_row(self) -> None:
        """In full, since the table may have cut its name and its reason short."""
        selected = [row for row in self.table.selected_rows() if row < len(self.rows)]
        self.gate.setVisible(len(selected) == 1 and len(self.rows[selected[0]].parts) == 1)
        self.gate.setEnabled(self.state.open_level.survey is not None)
        if len(selected) == 1:
            row, part, now = self.rows[selected[0]], self._part(selected[0]), self._now(selected[0])
            self.gate.setText("Show Gate" if self.state.placing.gates.has(part.key) else "Make It a Gate")
            pieces = f"{row.count:,} {'piece' if row.count == 1 else 'pieces'}"
            source = "" if row.key == part.copy_of else f" of {part.copy_of}"
            what = f"{row.copies:,} copies{source}" if row.copies > 1 else f"This {kind_of(part)}"
            why = why_role(self.state, part, now.role)
            text = f"{row.key}: {now.gate or NAMES[now.role]}, because {why}. {what}: {pieces}."
        elif selected:
            text = f"Click the Role or Surface of one of these {len(selected):,} rows, or press Enter, to set them all."
        else:
            text = with_key_names("Select several rows with {Ctrl} or Shift to set them together.")
        self.about.setText(text)

    def _name(self, row: int) -> str:
        return "    ↳ " * self.rows[row].is_odd_copy + self.rows[row].name

    def _keys(self) -> list[str]:
        return [row.key for row in self.rows]

    def _part(self, row: int) -> Part:
        return self.rows[row].parts[0]

    def _now(self, row: int) -> InUse:
        return self._in_use[self._part(row).key]

    def _role_text(self, row: int) -> str:
        part, now = self._part(row), self._now(row)
        if now.gate:
            return f"{now.gate} ▾"
        whose = " (shared)" if is_shared(self.state, part) else " (yours)"
        origin = whose if is_corrected(self.state, part) else " (assumed)" * part.assumed
        return f"{NAMES[self._now(row).role]}{origin} ▾"

    def _role_color(self, row: int) -> str:
        is_gate = self._part(row).key in self.state.placing.gates.by_part
        return colors().muted if self._now(row).role is Role.IGNORE and not is_gate else colors().text

    def _surface_text(self, row: int) -> str:
        return f"{self._now(row).surface or NO_SURFACE} ▾"

    def _height_text(self, row: int) -> str:
        return bounce_text(self.state, self._now(row))

    def _height_color(self, row: int) -> str:
        return colors().muted if (bounce := self._now(row).bounce) and bounce[1] else colors().text

    def _chosen(self, row: int) -> list[PartRow]:
        """An editor sets every selected row."""
        return [self.rows[each] for each in dict.fromkeys((row, *self.table.selected_rows()))]

    def _height_editor(self, row: int) -> NumberField | None:
        rows, units = self._chosen(row), self.workspace.preset.units
        return NumberField(part_bindings(self.state, lambda: rows)[2], units) if self._now(row).bounce else None

    def _editor(self, row: int, which: int) -> Choice:
        rows = self._chosen(row)
        options: Options = surface_options(self.state) if which else role_options(self._now(row))
        return Choice(part_bindings(self.state, lambda: rows)[which], options)
