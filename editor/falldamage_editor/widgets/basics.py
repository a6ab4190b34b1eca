"""Labels, buttons and layouts. Text is never read as HTML, and a click takes no focus, so Space plays the drop."""

import html
import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from falldamage_editor.widgets.icons import icon

B = TypeVar("B", bound=QBoxLayout)
Margins = tuple[int, int, int, int]
Item = QWidget | QLayout
Shares = Mapping[Item, int]
"""The items of a layout that take the spare room, each with its share."""
Action = Callable[[], object]
AnyButton = TypeVar("AnyButton", QPushButton, QToolButton)
_NONE: Margins = (0, 0, 0, 0)
STRETCH = None
_LAYOUT_DEPTH = 10


def tip(text: str) -> str:
    """A tooltip that wraps, and shows `text` as written: Qt would otherwise guess at HTML."""
    return "<qt>" + html.escape(text).replace("\n", "<br>") + "</qt>" if text else ""


def menu_text(text: str) -> str:
    return text.replace("&", "&&")


def set_tone(widget: QWidget, tone: str) -> None:
    """Pick one of the looks in style.qss."""
    if (widget.property("tone") or "") != tone:
        widget.setProperty("tone", tone)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().unpolish(widget)
            widget.style().polish(widget)


def label(text: str = "", tone: str = "", wrap: bool = False) -> QLabel:
    result = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    set_tone(result, tone)
    return result


def unbroken(text: str) -> str:
    """For a label that wraps: a number stays on one line with its unit."""
    return re.sub(r"(?<=\d) (?=[^\s\d]{1,4}(\s|$))", "\u00a0", text)


class Note(QLabel):
    """Wrapped text that takes no room while it has nothing to say."""

    def __init__(self, tone: str = "muted") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        set_tone(self, tone)
        self.hide()

    def say(self, text: str) -> None:
        self.setText(unbroken(text))
        self.setVisible(bool(text))


class LineLabel(QLabel):
    """One line that changes often, and ends in … where it does not fit.

    The text is kept from QLabel, which would lay out the whole window again on every change.
    """

    def __init__(self, tone: str = "") -> None:
        super().__init__()
        self._text = ""
        set_tone(self, tone)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.setAccessibleName(text)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        with QPainter(self) as painter:
            text = painter.fontMetrics().elidedText(self._text, Qt.TextElideMode.ElideRight, area.width())
            painter.drawText(area, self.alignment(), text)


class Paragraph(LineLabel):
    """Wrapped text that changes often. It moves its neighbours only when it needs another number of lines."""

    _FLAGS = Qt.TextFlag.TextWordWrap.value

    def __init__(self, least_lines: int = 1) -> None:
        super().__init__()
        self._least_lines = least_lines

    def setText(self, text: str) -> None:
        if (text := unbroken(text)) != self._text:
            super().setText(text)
            self._fit()

    def _fit(self) -> None:
        metrics = self.fontMetrics()
        needed = metrics.boundingRect(0, 0, self.width(), 10_000, self._FLAGS, self._text).height()
        self.setFixedHeight(max(needed, self._least_lines * metrics.lineSpacing()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self._FLAGS, self._text)


def button(text: str, action: Action | QMenu | None = None, tone: str = "", help: str = "") -> QPushButton:
    """A click runs the action, or opens the menu."""
    return _wired(QPushButton(menu_text(text), autoDefault=False), action, tone, help)


def flat_button(text: str, action: Action | QMenu | None = None, tone: str = "", help: str = "") -> QToolButton:
    result = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
    result.setText(menu_text(text))
    return _wired(result, action, tone, help)


def icon_button(picture: str, name: str, action: Action | QMenu | None = None) -> QToolButton:
    result = flat_button("", action, help=name)
    result.setIcon(icon(picture))
    result.setIconSize(QSize(14, 14))
    result.setAccessibleName(name)
    return result


def _wired(result: AnyButton, action: Action | QMenu | None, tone: str, help: str) -> AnyButton:
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.setToolTip(tip(help))
    set_tone(result, tone)
    if isinstance(action, QMenu):
        result.setMenu(action)
        # Qt does not tell a button that the pointer left it while its menu was open, so it would stay lit.
        action.aboutToHide.connect(partial(result.setAttribute, Qt.WidgetAttribute.WA_UnderMouse, False))
    elif action:
        result.clicked.connect(lambda: action())
    return result


def menu_of(parent: QWidget, actions: Mapping[str, Action], once: bool = False) -> QMenu:
    """With `once`, it is deleted when it closes."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, once)
    for text, action in actions.items():
        menu.addAction(menu_text(text), action)
    return menu


def _filled(layout: B, items: tuple[Item | None, ...], margins: Margins, spacing: int, grow: Shares) -> B:
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    for item in items:
        if item is STRETCH:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    for item, share in grow.items():
        layout.setStretchFactor(item, share)
    return layout


def row(*items: Item | None, margins: Margins = _NONE, spacing: int = 6, grow: Shares | None = None) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, margins, spacing, grow or {})


def column(*items: Item | None, margins: Margins = _NONE, spacing: int = 6, grow: Shares | None = None) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, margins, spacing, grow or {})


def finish_layouts() -> None:
    """Nested layouts settle one level at a time."""
    for _ in range(_LAYOUT_DEPTH):
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


def boxed(layout: QLayout) -> QWidget:
    result = QWidget()
    result.setLayout(layout)
    return result


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(boxed(layout))
    return area


class Foldout(QToolButton):
    """A title that shows and hides `body`. Those with a `key` are remembered between runs."""

    def __init__(self, title: str, body: QWidget, key: str, is_open: bool = False, tone: str = "muted") -> None:
        super().__init__()
        self.setText(title)
        self.setCheckable(True)
        self.setIconSize(QSize(14, 14))
        self.body = body
        self.setObjectName(key)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        set_tone(self, tone)
        self.setChecked(is_open)
        self.setIcon(icon("down" if is_open else "right"))
        if not is_open:
            body.hide()
        self.toggled.connect(self._fold)

    def _fold(self, is_open: bool) -> None:
        self.setIcon(icon("down" if is_open else "right"))
        self.body.setVisible(is_open)
