"""Over the level: the buttons that place things, and under them what to click next."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QRegion, QResizeEvent
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from falldamage_editor.state.level.level_state import LevelState
from falldamage_editor.state.level.targets import MarkerKind
from falldamage_editor.views.level import commands
from falldamage_editor.widgets.basics import boxed, button, label, row, tip, unbroken
from falldamage_editor.widgets.colors import colors

TOOL_KEYS = {
    MarkerKind.START: "S",
    MarkerKind.GOAL: "G",
    MarkerKind.LINK: "L",
    MarkerKind.REGION: "R",
    MarkerKind.GATE: "K",
    MarkerKind.PLACE: "T",
}
_BUTTONS = {
    MarkerKind.START: "Then click the floor where play begins",
    MarkerKind.GOAL: "Then click the floor where play ends",
    MarkerKind.LINK: "For a grapple or a cutscene: click where the player leaves, then where they arrive",
    MarkerKind.REGION: "For lava, an updraft or a floor that only a script makes: drag a box around it",
}
_MORE = {
    MarkerKind.GATE: "For a locked door, or a lift that waits for a button: click it, then its keys.",
    MarkerKind.PLACE: "Then click where every way is meant to pass. A way round it is reported.",
}
_PADDING = 20  # pixels, of the prompt's left and right together


class ButtonPlate(QWidget):
    """An opaque backing for a button. Without it, Qt would paint the button again with every frame of the level."""

    def __init__(self, button: QPushButton) -> None:
        super().__init__()
        self.setLayout(row(button))
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The level still shows past the round corners."""
        wide, middle, tall = (self.rect().adjusted(inset, 2 - inset, -inset, inset - 2) for inset in range(3))
        self.setMask(QRegion(wide).united(middle).united(tall))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colors().canvas))


def toggle_button(text: str, action: Callable[[], None], help: str) -> QPushButton:
    result = button(text, action, "tool", help)
    result.setCheckable(True)
    return result


class PlacingTools:
    """Its widgets float over `parent`, each by itself, so that the level shows between them."""

    def __init__(self, state: LevelState, parent: QWidget) -> None:
        self.placing = state.placing
        self.buttons = {
            kind: toggle_button(f"+ {kind.label}", partial(self.toggle, kind), f"{help} ({TOOL_KEYS[kind]}).")
            for kind, help in _BUTTONS.items()
        }
        self.menu = QMenu(parent, toolTipsVisible=True)
        for kind, help in _MORE.items():
            action = self.menu.addAction(f"{kind.label}\t{TOOL_KEYS[kind]}", partial(self.placing.begin, kind))
            action.setToolTip(tip(help))
        self.more = button("+ More", self.menu, "tool", "Add a gate and its keys, or a place that must be visited.")
        self.prompt = label(tone="prompt", wrap=True)
        self.done = button("Done", partial(commands.finish_gate, state), "tool", "Save the gate with these keys.")
        self._done_plate = ButtonPlate(self.done)
        self._row = boxed(row(*map(ButtonPlate, (*self.buttons.values(), self.more)), spacing=4))
        for floating in (self._row, self.prompt, self._done_plate):
            floating.setParent(parent)
            floating.hide()

    def toggle(self, kind: MarkerKind) -> None:
        self.placing.begin(None if self.placing.kind is kind else kind)

    def refresh(self, has_level: bool) -> None:
        placing = self.placing
        for kind, tool in self.buttons.items():
            tool.setChecked(kind is placing.kind)
        self.prompt.setText(unbroken(f"{placing.prompt} Escape cancels."))
        self.prompt.setVisible(bool(placing.prompt))
        self._done_plate.setVisible(placing.draft is not None)
        self.done.setEnabled(bool(placing.draft and placing.draft.keys))
        self._row.setVisible(has_level)

    def arrange(self, left: int, top: int, right: int) -> None:
        """The prompt wraps where it would pass `right`."""
        self._row.adjustSize()
        self._row.move(left, top)
        self._done_plate.adjustSize()
        self._done_plate.move(self._row.geometry().right() + 13, top)
        needed = self.prompt.fontMetrics().horizontalAdvance(self.prompt.text()) + _PADDING
        width = max(min(needed, right - left), 100)
        self.prompt.setGeometry(left, self._row.geometry().bottom() + 5, width, self.prompt.heightForWidth(width) + 8)
