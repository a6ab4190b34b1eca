"""The ledges, walls and gaps to build to, live, and as a sheet."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QPushButton, QToolButton, QWidget

from falldamage import FallDamageError
from falldamage.analysis.metrics import Boundaries, Boundary, measure, measure_variants
from falldamage.model.drops import Drop
from falldamage.model.fields import FieldSpec, spec_of
from falldamage.model.units import short
from falldamage_editor.state.bindings import Binding
from falldamage_editor.state.workspace import Workspace
from falldamage_editor.storage.files import Files
from falldamage_editor.views.panels.reach_table import ReachTable
from falldamage_editor.widgets import dialogs
from falldamage_editor.widgets.basics import STRETCH, Note, button, column, flat_button, label, row, tip
from falldamage_editor.widgets.choice import Choice
from falldamage_editor.widgets.colors import colors
from falldamage_editor.widgets.form import Form
from falldamage_editor.widgets.table import Column, Table
from falldamage_editor.widgets.text_field import finish_typing
from falldamage_editor.widgets.view import View

_HEALTH = replace(
    spec_of(Drop, "health"),
    label="Arriving with",
    help="The health for the highest survivable ledge.",
    empty="Half health",
)
_LEAVING = FieldSpec("Leaves by", "How the character leaves the ledge.")


class MetricsPanel(View):
    """A column for each way of leaving the ledge. With variants, each has a column, for one way at a time."""

    def __init__(
        self, workspace: Workspace, files: Files, write: Callable[[QWidget, str, Path, float | None], bool]
    ) -> None:
        """`write` exports a sheet, and asks first if that would replace someone's work."""
        super().__init__(workspace, "Metrics")
        self.files, self._write = files, write
        self.health: float | None = None
        self.leaving = ""
        self._names: list[str] = []
        self._figures: list[list[Boundary | str]] = []
        self._headings: list[str] = []
        self.table, self.note = Table("Metrics", []), Note("error")
        self.form = Form()
        self.form.add("health", Binding(_HEALTH, lambda: self.health, self._set_health)).field.setMinimumWidth(95)
        self.leaves_by = Choice(Binding(_LEAVING, lambda: self.leaving, self._set_leaving), [])
        self.leaves_by.fit_contents()
        self.leaves_by.setToolTip(tip(_LEAVING.help))
        self.sheets = [self._sheet_button(name) for name in ("CSV", "Markdown")]
        self.reach = ReachTable(workspace)
        self._ledges_tab, reach_tab = self._tab("Ledges"), self._tab("Walls and gaps")
        self._ledges_tab.setChecked(True)
        tabs = row(self._ledges_tab, reach_tab, spacing=8)
        saving = row(label("Save as"), *self.sheets, spacing=5)
        tools = row(tabs, self.form, self.leaves_by, STRETCH, saving, margins=(5, 0, 0, 0), spacing=8)
        self._column = column(self.table, self.reach, self.note, tools, margins=(10, 0, 10, 8))
        self.setLayout(self._column)

    def _sheet_button(self, name: str) -> QPushButton:
        help = "Both tables, with the named drops and a table of heights."
        result = button(f"{name}…", partial(self._save, name.lower()), help=help)
        result.setAccessibleName(f"Save as {name}…")
        return result

    def _tab(self, title: str) -> QToolButton:
        """The panel has room for one table at a time."""
        tab = flat_button(title, self.refresh, "tab")
        tab.setCheckable(True)
        tab.setAutoExclusive(True)
        return tab

    def _build_table(self, headings: list[str]) -> None:
        self._headings = headings
        columns = [Column("Ledge", lambda row: self._names[row], "Survivable at half health, below")]
        for number, heading in enumerate(headings):
            columns.append(Column(heading, partial(self._height, number), "100.25 tiles"))
            if not self.workspace.preset.variants:
                columns.append(
                    Column("Air time · speed", partial(self._flight, number), "1.25 s · 10.5 tiles/s", _muted)
                )
        old, self.table = self.table, Table("Metrics", columns)
        self.table.horizontalHeader().setStretchLastSection(True)  # so that the figures stay beside their names
        self._column.replaceWidget(old, self.table)
        old.hide()
        old.deleteLater()

    def _height(self, column: int, row: int) -> str:
        figure = self._figures[column][row]
        return figure if isinstance(figure, str) else self.workspace.preset.units.length(figure.height)

    def _flight(self, column: int, row: int) -> str:
        figure, units = self._figures[column][row], self.workspace.preset.units
        return "" if isinstance(figure, str) else f"{short(figure.air_time)} s · {units.speed(figure.landing_speed)}"

    def _set_health(self, health: float | None) -> None:
        if self.workspace.preset.health and self._names:
            measure(self.workspace.preset, health)  # refuses more than Max Health
        self.health = health
        self.refresh()

    def _set_leaving(self, leaving: str) -> None:
        self.leaving = leaving
        self.refresh()

    def _measure(self) -> list[tuple[str, Boundaries]]:
        """Each column's heading and figures."""
        base = measure(self.workspace.preset, self.health)
        self._names = base.names()
        if not self.workspace.preset.variants:
            return list(base.by_leaving().items())
        sheets = [
            (self.workspace.class_name(None), base),
            *measure_variants(self.workspace.preset, self.health).items(),
        ]
        if self.health is None:
            self._names[-1] = "Survivable at half health, below"
        ways = list(dict.fromkeys(way for _, each in sheets for way in each.by_leaving()))
        self.leaves_by.set_options([(way, way) for way in ways])
        self.leaving = self.leaving if self.leaving in ways else ways[0]
        # A variant with no air jumps has no figures of their own.
        return [(name, each.by_leaving().get(self.leaving, each.jumping)) for name, each in sheets]

    def refresh(self) -> None:
        try:
            measured = self._measure()
        except FallDamageError as error:
            self._names = []
            self.note.say(str(error))
        else:
            self.note.say("")
            self._figures = [boundaries.figures() for _, boundaries in measured]
            if (headings := [heading for heading, _ in measured]) != self._headings:
                self._build_table(headings)
        for each in self.sheets:
            each.setEnabled(bool(self._names))
        self.table.show_rows(len(self._names))
        shows_ledges = self._ledges_tab.isChecked()
        for part in (self.table, self.form):
            part.setVisible(shows_ledges)
        self.leaves_by.setVisible(bool(shows_ledges and self._names and self.workspace.preset.variants))
        self.reach.setVisible(not shows_ledges)
        if not shows_ledges:
            self.reach.refresh()
        self.leaves_by.refresh()
        self.form.refresh(self.workspace.preset.units)

    def _save(self, format_id: str) -> None:
        suggestion = self.files.folder / f"{self.files.stem}-metrics.{'csv' if format_id == 'csv' else 'md'}"
        path = dialogs.pick_target(self, "Save Metrics", suggestion) if finish_typing() else None
        if path and self._write(self, format_id, path, self.health):
            self.workspace.message.emit(f"Saved {path}")


def _muted(_row: int) -> str:
    return colors().muted
