"""Every ledge as a row."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QShowEvent

from falldamage.levels.side.shapes import Indices
from falldamage_editor.level.scene import VERDICT_NAMES, Scene, verdict_color
from falldamage_editor.theme import colors
from falldamage_editor.widgets.basics import tip
from falldamage_editor.widgets.table import Column, Table

_LENGTH, _SAVED = 3, 4
Order = Qt.SortOrder


def _sort_keys(scene: Scene, column: int) -> tuple[NDArray[Any], ...]:
    """The last key counts most."""
    ledges, prices = scene.ledges, scene.prices
    fall = np.nan_to_num(ledges.fall_height, nan=-1)  # the endless ones would bury the list's most useful end
    keys: list[tuple[NDArray[Any], ...]] = [
        (),
        (prices.damage, prices.outcome),
        (ledges.water_depth, ledges.surface, np.isnan(ledges.fall_height)),
        (ledges.length,),
        (scene.changed,),
        (ledges.reachable, prices.on_threshold),
    ]
    return fall, *keys[column]


class LedgeList(Table):
    picked = Signal(int)

    def __init__(self) -> None:
        def cell(read: Callable[[Scene, int], str]) -> Callable[[int], str]:
            return lambda row: read(self._scene, int(self.order[row])) if self._scene else ""

        def when_saved(scene: Scene, ledge: int) -> str:
            return VERDICT_NAMES[scene.saved[ledge]] if scene.saved is not None and scene.changed[ledge] else ""

        def saved_color(scene: Scene, ledge: int) -> str:
            return colors().muted if scene.saved is None else verdict_color(scene.saved[ledge])

        length = cell(lambda scene, ledge: scene.units.length(float(scene.ledges.length[ledge])))
        remarks = cell(lambda scene, ledge: ", ".join(scene.remarks(ledge)).capitalize())
        columns = [
            Column("Fall", cell(Scene.fall), "888.88 m"),
            Column("Result", cell(Scene.result), "Bottomless", cell(Scene.color)),
            Column("Lands on", cell(Scene.landing), "Water, 88.88 m deep"),
            Column("Length", length, "888.88 m"),
            Column("Last saved", cell(when_saved), "Last saved ▾", cell(saved_color)),
            Column("Notes", remarks, color=lambda _: colors().muted),
        ]
        super().__init__("Ledges", columns)
        self._scene: Scene | None = None
        self._chosen: int | None = None
        self._following = False
        self.order: Indices = np.zeros(0, dtype=np.intp)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        header = self.horizontalHeader()
        header.setToolTip(tip("Click to sort. With the keys, S sorts by the current column."))
        header.setSortIndicatorShown(True)
        header.setSortIndicator(0, Order.DescendingOrder)
        header.sortIndicatorChanged.connect(self._sorted)
        self.row_changed.connect(self._row_changed)
        self._later = QTimer(self, singleShot=True, interval=120)
        self._later.timeout.connect(self._fill)

    def sorted_ledges(self, scene: Scene) -> Indices:
        header = self.horizontalHeader()
        order = np.lexsort(_sort_keys(scene, header.sortIndicatorSection()))
        order = order[scene.listed[order]]
        return order[::-1] if header.sortIndicatorOrder() == Order.DescendingOrder else order

    def show_scene(self, scene: Scene | None, chosen: int | None, hurried: bool) -> None:
        """While `hurried` by a drag, the rows follow a few times a second and leave the frame to the picture."""
        same_ledges = scene and self._scene and scene.survey is self._scene.survey
        self._scene, self._chosen = scene, chosen
        if not (hurried and same_ledges):
            self._fill()
        elif not self._later.isActive():
            self._later.start()

    def _fill(self) -> None:
        scene, self._following = self._scene, True
        self.order = self.sorted_ledges(scene) if scene else self.order[:0]
        self.setColumnHidden(_LENGTH, not (scene and scene.survey.level.is_3d))
        self.setColumnHidden(_SAVED, scene is None or scene.saved is None)
        self.show_rows(len(self.order))
        rows = np.flatnonzero(self.order == self._chosen)
        if not len(rows):
            self.selectionModel().clear()
        elif rows[0] != self.row:
            self.go_to(int(rows[0]), max(self.currentIndex().column(), 0))
        self._following = False

    def _sorted(self) -> None:
        self._fill()
        self.scrollToTop()

    def _row_changed(self) -> None:
        if self.row >= 0 and not self._following:
            self.picked.emit(int(self.order[self.row]))

    def showEvent(self, event: QShowEvent) -> None:
        QTimer.singleShot(0, self, lambda: self.scrollTo(self.currentIndex()))  # once the rows are laid out

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_S and not event.modifiers():
            header, column = self.horizontalHeader(), max(self.currentIndex().column(), 0)
            again = (header.sortIndicatorSection(), header.sortIndicatorOrder()) == (column, Order.DescendingOrder)
            header.setSortIndicator(column, Order.AscendingOrder if again else Order.DescendingOrder)
        else:
            super().keyPressEvent(event)
