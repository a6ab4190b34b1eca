"""Stepping, running and jumping off one ledge, side by side. Choosing one shows its fall."""

import math
from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from falldamage.levels.ways.ledge_wording import LEAVING, PricedFall
from falldamage.model.drops import Surface
from falldamage.model.levels import LeavesBy
from falldamage_editor.views.level.palette import outcome_color
from falldamage_editor.widgets.basics import LineLabel, column, row, tip

_HELP = {
    LeavesBy.STEP: "Straight down past the edge.",
    LeavesBy.RUN: "The worst of running off at any speed, with the direction held.",
    LeavesBy.JUMP: "A jump at Run Speed.",
}


class FallChoice(QPushButton):
    def __init__(self, move: LeavesBy, choose: Callable[[], object]) -> None:
        super().__init__(autoDefault=False)
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setAccessibleName(LEAVING[move].capitalize())
        self.setToolTip(tip(f"{_HELP[move]} Click to watch it."))
        self.clicked.connect(lambda: choose())
        self.heading, self.fall, self.cost = lines = LineLabel(), LineLabel(), LineLabel()
        for line in lines:
            line.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._column = column(*lines, margins=(8, 4, 4, 4), spacing=0)
        self.setLayout(self._column)

    def sizeHint(self) -> QSize:
        return self._column.sizeHint()

    def show_fall(self, fall: PricedFall, is_worst: bool) -> None:
        self.heading.setText(fall.move.title() + " · worst" * is_worst)
        deadly_end = "No bottom" if math.isnan(fall.height) else fall.landing()
        self.fall.setText(f"Falls {fall.length()}" if fall.surface else deadly_end)
        self.cost.setText(fall.result() + ", in water" * (fall.surface is Surface.WATER and not fall.is_caught))
        _restyle(self.heading, "font-weight: bold" * is_worst)
        _restyle(self.cost, f"color: {outcome_color(fall.outcome)}; font-weight: bold")
        self.setAccessibleDescription(". ".join(line.text() for line in (self.heading, self.fall, self.cost)))


class FallChoices(QWidget):
    def __init__(self, choose: Callable[[LeavesBy], object]) -> None:
        super().__init__()
        self.choices = {move: FallChoice(move, partial(choose, move)) for move in LeavesBy}
        self.setLayout(row(*self.choices.values(), spacing=4))

    def show_falls(self, falls: Mapping[LeavesBy, PricedFall], worst: LeavesBy, shown: LeavesBy) -> None:
        """A move that the character lacks is not among the `falls`."""
        for move, choice in self.choices.items():
            choice.setVisible(move in falls)
            choice.setChecked(move is shown)
            if move in falls:
                choice.show_fall(falls[move], move is worst)


def _restyle(widget: QWidget, style: str) -> None:
    """Setting a style sheet is slow even if it is the same, and this runs at every moment of a drag."""
    if widget.styleSheet() != style:
        widget.setStyleSheet(style)
