"""The key to the picture, with how many ledges have each outcome."""

from functools import lru_cache
from types import SimpleNamespace
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QSizePolicy, QWidget

from falldamage.levels.pricing import LedgeOutcome
from falldamage_editor.state.cache import Cache
from falldamage_editor.state.level.priced import PricedLevel
from falldamage_editor.views.level.canvas.flat.camera import FlatCamera
from falldamage_editor.views.level.canvas.flat.marks import Lines, draw_sign
from falldamage_editor.views.level.canvas.gates import badges
from falldamage_editor.views.level.palette import blank_image, outcome_color
from falldamage_editor.widgets.basics import tip
from falldamage_editor.widgets.colors import Colors, colors

HEIGHT = 24
_SAMPLE_WIDTH = 28
_ABOUT_PLAY = (
    "A circle counts the players' falls from one place, and its ring shows what they cost now. "
    "A small ring has no room for its count until you zoom in. A diamond is where they landed."
)
_ABOUT_GATES = (
    "Bars and a padlock mark a shut gate, and a line joins it to each of its keys. Dashes mean a guess. "
    "The way visits the keys in the order of their numbers."
)
_ABOUT_PLACES = "A ring with a dot is a place that must be visited."


@lru_cache(maxsize=32)
def _sample(outcome: LedgeOutcome, is_3d: bool, ratio: float, shades: Colors) -> QImage:
    """Drawn by the code that draws the ledges."""
    image = blank_image(_SAMPLE_WIDTH, HEIGHT, ratio, shades.canvas)
    if is_3d:
        line: Any = SimpleNamespace(start=np.array([[-9, 0]]), end=np.array([[9, 0]]), outward=np.array([[0, -1]]))
        marks = Lines(line, np.array([0]), FlatCamera(0, 0, 10, _SAMPLE_WIDTH, HEIGHT), image)
        marks.stamp(image, np.array([outcome]), np.array([True]), np.array([False]))
    else:
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            draw_sign(painter, QPointF(_SAMPLE_WIDTH - 10, HEIGHT / 2), outcome, QColor(outcome_color(outcome)))
    return image


def entries(priced: PricedLevel) -> list[str]:
    counts = np.bincount(priced.prices.outcome[priced.listed], minlength=len(LedgeOutcome)).tolist()
    return [f"{outcome.label} {counts[outcome]:,}" for outcome in LedgeOutcome]


def draw_legend(painter: QPainter, area: QRectF, priced: PricedLevel, ratio: float, with_play: bool = False) -> None:
    metrics, left, middle = painter.fontMetrics(), area.left(), Qt.AlignmentFlag.AlignVCenter
    painter.setPen(QColor(colors().text))
    for outcome, text in zip(LedgeOutcome, entries(priced), strict=True):
        painter.drawImage(QPointF(left, area.top()), _sample(outcome, priced.survey.level.is_3d, ratio, colors()))
        painter.drawText(area.adjusted(left + _SAMPLE_WIDTH - area.left(), 0, 0, 0), middle, text)
        left += _SAMPLE_WIDTH + metrics.horizontalAdvance(text) + 2
    signs = []
    if with_play:
        from falldamage_editor.views.level.canvas import play_signs  # loaded only with a recording

        signs = play_signs.legend_signs(painter.font(), ratio)
    signs += badges.legend_signs(priced.survey.locks, painter.font(), ratio)
    _draw_signs(painter, area.adjusted(left + 10 - area.left(), 0, 0, 0), signs)


def _draw_signs(painter: QPainter, area: QRectF, signs: list[tuple[QPixmap, str]]) -> None:
    """What there is no room for is left out."""
    left, metrics = area.left(), painter.fontMetrics()
    for picture, text in signs:
        side = picture.deviceIndependentSize().width()
        words = QRectF(left + side + 3, area.top(), metrics.horizontalAdvance(text) + 1, area.height())
        if words.right() > area.right():
            return
        painter.drawPixmap(round(left), round(area.center().y() - side / 2), picture)
        painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, text)
        left = words.right() + 8


def _about_signs(priced: PricedLevel, with_play: bool) -> list[str]:
    locks = priced.survey.locks
    return [_ABOUT_PLAY] * with_play + [_ABOUT_GATES] * bool(locks.gates) + [_ABOUT_PLACES] * bool(locks.must_visit)


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Ledges by outcome")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFixedHeight(HEIGHT)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._priced: PricedLevel | None = None
        self._with_play = False
        self._cache = Cache()

    def show_level(self, priced: PricedLevel | None, with_play: bool = False) -> None:
        self._priced, self._with_play = priced, with_play
        text = ", ".join(entries(priced)) if priced else ""
        if priced and (about := _about_signs(priced, with_play)):
            text += ". " + " ".join(about)
        if self._cache.is_new("drawn", (text, colors(), priced and priced.survey.level.is_3d)):
            self.setAccessibleDescription(text)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colors().canvas))
            if self._priced:
                area = QRectF(self.rect()).adjusted(2, 0, 0, 0)
                draw_legend(painter, area, self._priced, self.devicePixelRatioF(), self._with_play)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            priced = self._priced
            self.setToolTip(
                tip("\n".join([priced.summary(), *_about_signs(priced, self._with_play)])) if priced else ""
            )
        return super().event(event)
