"""The walls, gaps and tunnels to build to, for each class."""

from PySide6.QtWidgets import QWidget

from falldamage.analysis.reach import figures_to_show, reach_by_class, size_text
from falldamage.model.names import listed
from falldamage_editor.state.workspace import Workspace
from falldamage_editor.widgets.basics import column
from falldamage_editor.widgets.table import Column, Table

_TITLES = ("Class", "Build to", "At the limit", "Takes")


class ReachTable(QWidget):
    """A row for each figure of each class, since a list of moves needs the width."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self._rows: list[tuple[str, str, str, str]] = []
        widest = ("Base", "Lowest tunnel", "1000.25 tiles", "")
        self.table = Table("Walls and gaps", [self._column(number, fits) for number, fits in enumerate(widest)])
        self.setLayout(column(self.table))

    def _column(self, number: int, fits: str) -> Column:
        return Column(_TITLES[number], lambda row: self._rows[row][number], fits)

    def refresh(self) -> None:
        preset = self.workspace.preset
        self._rows = []
        for variant, reach in reach_by_class(preset).items():
            who = self.workspace.class_name(variant)
            for name in figures_to_show(reach):
                size, uses = reach.limits[name]
                self._rows.append((who, name, size_text(size, preset.units), listed(uses.labels)))
                who = ""
            if reach.rescue:
                self._rows.append(("", "Highest drop", "any height", reach.rescue))
        self.table.show_columns({"Class": bool(preset.variants)})
        self.table.fit_columns({"Class": max((row[0] for row in self._rows), key=len)[:30]})
        self.table.show_rows(len(self._rows))
