"""The key to the picture, with how many ledges have each outcome."""

from functools import lru_cache
from types import SimpleNamespace
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from falldamage.levels.pricing import Verdict, totals
from falldamage_editor.level.camera import Camera
from falldamage_editor.level.marks import Lines, draw_sign
from falldamage_editor.level.overlays import blank_image
from falldamage_editor.level.scene import VERDICT_NAMES, Scene, verdict_color
from falldamage_editor.theme import Colors, colors
from falldamage_editor.widgets.basics import tip

HEIGHT = 24
_KEY_WIDTH = 28


@lru_cache(maxsize=32)
def _key(verdict: Verdict, is_3d: bool, ratio: float, shades: Colors) -> QImage:
    """Drawn by the code that draws the ledges."""
    image = blank_image(_KEY_WIDTH, HEIGHT, ratio, shades.canvas)
    if is_3d:
        line: Any = SimpleNamespace(start=np.array([[-9, 0]]), end=np.array([[9, 0]]), outward=np.array([[0, -1]]))
        marks = Lines(line, np.array([0]), Camera(0, 0, 10, _KEY_WIDTH, HEIGHT), image)
        marks.stamp(image, np.array([verdict]), np.array([True]), np.array([False]))
    else:
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            draw_sign(painter, QPointF(_KEY_WIDTH - 10, HEIGHT / 2), verdict, QColor(verdict_color(verdict)))
    return image


def entries(scene: Scene) -> list[str]:
    counts = np.bincount(scene.prices.outcome[scene.listed], minlength=len(Verdict)).tolist()
    return [f"{VERDICT_NAMES[verdict]} {counts[verdict]}" for verdict in Verdict]


def remark(scene: Scene) -> str:
    if not len(scene.ledges):
        return "No ledges, at this scale"
    if scene.saved is not None:
        return f"{np.count_nonzero(scene.changed)} changed"
    unreached = np.count_nonzero(~scene.ledges.reachable)
    return f"{unreached} unreached, {'dimmed' if scene.listed.all() else 'hidden'}" if unreached else ""


def draw_legend(painter: QPainter, area: QRectF, scene: Scene, ratio: float) -> None:
    metrics, left, middle = painter.fontMetrics(), area.left(), Qt.AlignmentFlag.AlignVCenter
    painter.setPen(QColor(colors().text))
    for verdict, text in zip(Verdict, entries(scene), strict=True):
        painter.drawImage(QPointF(left, area.top()), _key(verdict, scene.survey.level.is_3d, ratio, colors()))
        painter.drawText(area.adjusted(left + _KEY_WIDTH - area.left(), 0, 0, 0), middle, text)
        left += _KEY_WIDTH + metrics.horizontalAdvance(text) + 2
    fitting = (remark(scene), remark(scene).partition(",")[0], "")
    text = next(each for each in fitting if not each or left + metrics.horizontalAdvance(each) + 20 <= area.right())
    painter.setPen(QColor(colors().muted if scene.saved is None else colors().text))
    painter.drawText(area.adjusted(0, 0, -12, 0), middle | Qt.AlignmentFlag.AlignRight, text)


def summary(scene: Scene) -> str:
    every = totals(scene.ledges, scene.prices)
    reached = totals(scene.ledges, scene.prices, scene.ledges.reachable)
    lines = []
    for verdict in Verdict:
        length = f", {scene.units.length(round(every[verdict].length, 1))} long" * scene.survey.level.is_3d
        lines.append(f"{VERDICT_NAMES[verdict]}: {every[verdict].ledges}{length}; {reached[verdict].ledges} reached")
    return "\n".join(lines)


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Ledges by outcome")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFixedHeight(HEIGHT)
        self._scene: Scene | None = None
        self._drawn: object = None

    def show_scene(self, scene: Scene | None) -> None:
        self._scene = scene
        text = ", ".join([*entries(scene), remark(scene)]).rstrip(", ") if scene else ""
        if self._drawn != (now := (text, colors(), scene and scene.survey.level.is_3d)):
            self._drawn = now
            self.setAccessibleDescription(text)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colors().canvas))
            if self._scene:
                draw_legend(painter, QRectF(self.rect()).adjusted(2, 0, 0, 0), self._scene, self.devicePixelRatioF())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            self.setToolTip(tip(summary(self._scene)) if self._scene else "")
        return super().event(event)
