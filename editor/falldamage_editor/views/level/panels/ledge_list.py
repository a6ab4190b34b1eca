"""Every ledge as a row, which tells of its worst fall."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent

from falldamage.export.positions import position_text
from falldamage.levels.arrays import Mask, pick
from falldamage.levels.trapezoids import Indices
from falldamage.levels.ways.ledge_wording import OUTCOME_NAMES, PricedFall
from falldamage_editor.state.level.level_state import LevelState
from falldamage_editor.state.level.priced import PricedLevel
from falldamage_editor.state.level.targets import LedgeTarget
from falldamage_editor.views.level.palette import ledge_color, outcome_color
from falldamage_editor.widgets.basics import column, tip
from falldamage_editor.widgets.colors import colors
from falldamage_editor.widgets.keys import bind_key
from falldamage_editor.widgets.table import Column, Table
from falldamage_editor.widgets.view import View

_BEFORE, _LENGTH = 2, 4
Order = Qt.SortOrder


def sorted_ledges(priced: PricedLevel, wanted: Mask, column: int = 0, descending: bool = True) -> Indices:
    """Reached ones always come first."""
    ledges, prices = priced.ledges, priced.prices
    worst = pick(priced.survey.falls, prices.worst)
    fall = np.nan_to_num(worst.fall_height, nan=-1)  # so that the tallest real falls lead, not the bottomless ones
    # For `np.lexsort`, which sorts by the last key first.
    keys: list[tuple[NDArray[Any], ...]] = [
        (),
        (prices.damage, prices.outcome),
        (prices.outcome if priced.before is None else priced.before,),
        (worst.water_depth, worst.landing_part, worst.surface, np.isnan(worst.fall_height)),
        (ledges.length,),
        tuple(priced.survey.frame.to_file(ledges.start).T[::-1]),
        (ledges.part,),
    ]
    order = np.lexsort((fall, *keys[column]))[:: -1 if descending else 1]
    order = order[wanted[order]]
    return order[np.argsort(~ledges.reachable[order], kind="stable")]


def _before(priced: PricedLevel, ledge: int) -> str:
    return "" if priced.before is None else OUTCOME_NAMES[priced.before[ledge]]


def _before_color(priced: PricedLevel, ledge: int) -> str:
    return colors().muted if priced.before is None else outcome_color(priced.before[ledge])


def _position(priced: PricedLevel, ledge: int) -> str:
    return position_text(priced.survey, priced.ledges.middle(ledge))


def _notes(priced: PricedLevel, ledge: int) -> str:
    return " · ".join(filter(None, (*priced.remarks(ledge), priced.place(ledge))))


class LedgesPanel(View):
    def __init__(self, state: LevelState) -> None:
        super().__init__(state.workspace, "Ledges")

        def cell(read: Callable[[PricedLevel, int], str]) -> Callable[[int], str]:
            return lambda row: read(self._priced, int(self.order[row])) if self._priced else ""

        def worst(read: Callable[[PricedFall], str]) -> Callable[[int], str]:
            return cell(lambda priced, ledge: read(priced.worst(ledge)))

        length = cell(lambda priced, ledge: priced.units.length(float(priced.ledges.length[ledge])))
        columns = [
            Column("Fall", worst(PricedFall.length), "88.88 tiles"),
            Column("Result", worst(PricedFall.result), "88.88 damage", cell(ledge_color)),
            Column("Before", cell(_before), "Bottomless", cell(_before_color)),
            Column("Lands on", worst(PricedFall.landing), "No Fall Damage"),
            Column("Length", length, "88.88 m"),
            Column("Position", cell(_position), "-8888, -8888, -888"),
            Column("Part", cell(_notes), color=lambda _: colors().muted),
        ]
        self.state, self.table = state, Table("Ledges", columns)
        self._priced: PricedLevel | None = None
        self._following = False
        self.order: Indices = np.zeros(0, dtype=np.intp)
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.table.row_changed.connect(self._row_changed)
        self._header = header = self.table.horizontalHeader()
        header.setToolTip(tip("Click to sort. With the keys, S sorts by the current column."))
        header.setSortIndicatorShown(True)
        header.setSortIndicator(0, Order.DescendingOrder)
        header.sortIndicatorChanged.connect(self._sorted)
        bind_key(self.table, "S", self._sort_by_current_column)
        bind_key(self.table, "Escape", lambda: state.selection.select(None))
        self._later = QTimer(self, singleShot=True, interval=120)
        self._later.timeout.connect(self._fill)
        self.setLayout(column(self.table, margins=(8, 0, 8, 4)))
        state.changed.connect(self._changed)

    def refresh(self) -> None:
        """During a drag the rows are refilled only a few times a second, so that the picture can keep up."""
        priced = self.state.pricing.priced
        if not (self.workspace.in_gesture and priced and self._priced and priced.survey is self._priced.survey):
            self._fill()
        elif not self._later.isActive():
            self._later.start()

    def _fill(self) -> None:
        table, header = self.table, self._header
        self._priced = priced = self.state.pricing.priced
        self._following, descending = True, header.sortIndicatorOrder() == Order.DescendingOrder
        self.order = self.order[:0]
        if priced:
            wanted = priced.listed if priced.before is None else priced.changed
            self.order = sorted_ledges(priced, wanted, header.sortIndicatorSection(), descending)
        table.setColumnHidden(_LENGTH, not (priced and priced.survey.level.is_3d))
        table.setColumnHidden(_BEFORE, priced is None or priced.before is None)
        table.show_rows(len(self.order))
        rows = np.flatnonzero(self.order == self.state.selection.ledge)
        if not len(rows):
            table.selectionModel().clear()
        elif rows[0] != table.row:
            table.go_to(int(rows[0]), max(table.currentIndex().column(), 0))
        self._following = False

    def _sorted(self) -> None:
        self._fill()
        self.table.scrollToTop()

    def _sort_by_current_column(self) -> None:
        header, current = self._header, max(self.table.currentIndex().column(), 0)
        again = (header.sortIndicatorSection(), header.sortIndicatorOrder()) == (current, Order.DescendingOrder)
        header.setSortIndicator(current, Order.AscendingOrder if again else Order.DescendingOrder)

    def _row_changed(self) -> None:
        if self.table.row >= 0 and not self._following:
            self.state.selection.go_to(LedgeTarget(int(self.order[self.table.row])))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        QTimer.singleShot(0, self, lambda: self.table.scrollTo(self.table.currentIndex()))  # once the rows are laid out
