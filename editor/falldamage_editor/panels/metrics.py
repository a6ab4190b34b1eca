"""The ledge heights to build to, live, and as a sheet."""

from dataclasses import replace
from functools import partial

from falldamage import FallDamageError
from falldamage.analysis.metrics import Ledge, measure
from falldamage.files.text import write_atomically
from falldamage.model.drops import Drop
from falldamage.model.fields import spec_of
from falldamage.model.units import short
from falldamage_editor import dialogs
from falldamage_editor.bindings import Binding
from falldamage_editor.files import Files
from falldamage_editor.theme import colors
from falldamage_editor.widgets.basics import STRETCH, button, column, label, row
from falldamage_editor.widgets.form import Form
from falldamage_editor.widgets.table import Column, Table
from falldamage_editor.widgets.text_field import finish_typing
from falldamage_editor.widgets.view import View
from falldamage_editor.workspace import Workspace

_HEALTH = replace(
    spec_of(Drop, "health"),
    label="Arriving with",
    help="The health for the highest survivable ledge.",
    empty="Half health",
)


class MetricsPanel(View):
    def __init__(self, workspace: Workspace, files: Files) -> None:
        super().__init__(workspace, "Metrics")
        self.files = files
        self.health: float | None = None
        self.rows: list[tuple[str, Ledge | None, Ledge | None]] = []
        columns = [Column("Ledge", lambda row: self.rows[row][0])]
        for jumping, title in enumerate(("Stepping off", "Jumping")):
            columns.append(Column(title, partial(self._height, jumping), "1000.25 cm"))
            columns.append(Column("Air time · speed", partial(self._flight, jumping), "10.25 s · 100.5 cm/s", _muted))
        self.table = Table("Metrics", columns)
        self.note = label(tone="error", wrap=True)
        self.form = Form()
        self.form.add("health", Binding(_HEALTH, lambda: self.health, self._set_health)).field.setMinimumWidth(95)
        self.sheets = [
            button(f"Save as {name}…", partial(self._save, suffix), help="With the named drops and a table of heights.")
            for name, suffix in (("CSV", ".csv"), ("Markdown", ".md"))
        ]
        tools = row(self.form, STRETCH, *self.sheets, margins=(5, 0, 0, 0))
        self.setLayout(column(self.table, self.note, tools, margins=(10, 0, 10, 8)))

    def _ledge(self, jumping: int, row: int) -> Ledge | None:
        return self.rows[row][2] if jumping else self.rows[row][1]

    def _height(self, jumping: int, row: int) -> str:
        ledge = self._ledge(jumping, row)
        return self.workspace.preset.units.length(ledge.height) if ledge else "no limit" if row in (0, 5) else "never"

    def _flight(self, jumping: int, row: int) -> str:
        ledge = self._ledge(jumping, row)
        return f"{short(ledge.air_time)} s · {self.workspace.preset.units.speed(ledge.landing_speed)}" if ledge else ""

    def _set_health(self, health: float | None) -> None:
        if self.workspace.preset.health and self.rows:
            measure(self.workspace.preset, health)  # refuses more than Max Health
        self.health = health
        self.refresh()

    def refresh(self) -> None:
        try:
            self.rows = measure(self.workspace.preset, self.health).rows()
        except FallDamageError as error:
            self.rows = []
            self.note.setText(str(error))
        self.note.setVisible(not self.rows)
        for each in self.sheets:
            each.setEnabled(bool(self.rows))
        self.table.show_rows(len(self.rows))
        self.form.refresh(self.workspace.preset.units)

    def _save(self, suffix: str) -> None:
        from falldamage.export.sheets import csv_sheet, markdown_sheet

        suggestion = self.files.folder / f"{self.files.stem}-metrics{suffix}"
        if finish_typing() and (path := dialogs.pick_target(self, "Save Metrics", suggestion)):
            try:
                sheet = (csv_sheet if suffix == ".csv" else markdown_sheet)(self.workspace.preset, self.health)
                write_atomically(path, sheet.encode())
            except FallDamageError as error:
                dialogs.tell(self, str(error))
            else:
                self.workspace.message.emit(f"Saved {path}")


def _muted(_row: int) -> str:
    return colors().muted
