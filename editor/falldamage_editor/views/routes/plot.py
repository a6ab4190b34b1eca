"""Health over time, with a mark for everything that happens.

Painted directly: a thousand steps as pyqtgraph items would not redraw within a frame.
"""

from functools import cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QSizePolicy, QWidget

from falldamage import Health, RouteResult
from falldamage.analysis.route_text import route_events
from falldamage.model.units import points, short
from falldamage.simulation.routes import health_trace
from falldamage_editor.widgets.colors import Colors, colors, tint

_SIZE = 14
_SHAPES: dict[str, list[tuple[float, float]]] = {
    "hit": [(-4, -3), (4, -3), (0, 4)],
    "stun": [(0, -6), (1.6, -1.6), (6, 0), (1.6, 1.6), (0, 6), (-1.6, 1.6), (-6, 0), (-1.6, -1.6)],
    "limp": [(-3, -3), (3, -3), (3, 3), (-3, 3)],
    "heal": [(-4, 3), (4, 3), (0, -4)],
}


@cache
def _symbol(kind: str, shades: Colors, ratio: float) -> QPixmap:
    picture = QPixmap(round(_SIZE * ratio), round(_SIZE * ratio))
    picture.setDevicePixelRatio(ratio)
    picture.fill(Qt.GlobalColor.transparent)
    color = {"hit": shades.hurt, "stun": shades.series[0], "limp": shades.series[1], "death": shades.dead}
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(_SIZE / 2, _SIZE / 2)
        painter.setPen(QPen(QColor(color.get(kind, shades.safe)), 1 if kind in _SHAPES else 2))
        if kind in _SHAPES:
            painter.setBrush(painter.pen().color())
            painter.drawPolygon([QPointF(*corner) for corner in _SHAPES[kind]])
        elif kind == "death":
            painter.drawLine(-4, -4, 4, 4)
            painter.drawLine(-4, 4, 4, -4)
        else:
            painter.drawEllipse(QPointF(), 4, 4)
    return picture


class HealthPlot(QWidget):
    step_clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Health over time")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(180, 70)
        self.health: Health | None = None
        self.result: RouteResult | None = None
        self.selected = -1
        self.marks: dict[str, list[int]] = {}
        """The steps of each kind of event."""

    def show_route(self, health: Health | None, result: RouteResult | None) -> None:
        self.health, self.result, self.marks = health, result, {}
        if result and result.steps:
            self.marks = route_events(result)
        self.update()

    def _area(self) -> QRectF:
        line = self.fontMetrics().height()
        left = self.fontMetrics().horizontalAdvance(points(self.health.max_health if self.health else 0)) + 10
        return QRectF(self.rect()).adjusted(left, 16, -10, -2 * line - 8)

    def _scales(self, health: Health, result: RouteResult) -> tuple[float, float]:
        area, end = self._area(), result.steps[-1].time if result.steps else 0
        return (area.width() - 8) / (end or 1), area.height() / health.max_health

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (self.health and self.result):
            return
        area, (per_second, per_point) = self._area(), self._scales(self.health, self.result)
        left, floor, steps = area.left() + 8, area.bottom(), self.result.steps
        times, levels = (np.fromiter(values, float, len(values)) for values in health_trace(self.health, self.result))
        with QPainter(self) as painter:
            self._draw_axes(painter, area, self.health, per_point)
            if 0 <= self.selected < len(steps):
                x = left + steps[self.selected].time * per_second
                painter.fillRect(QRectF(x - 1, area.top(), 2, area.height()), tint(colors().accent, 0.7))
            few = len(times) < 200  # a smooth, wide pen is many times slower
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, few)
            painter.setPen(QPen(QColor(colors().text), 2 if few else 1))
            xs = np.concatenate([[area.left()], left + times * per_second])
            painter.drawPolyline(pg.functions.arrayToQPolygonF(xs, floor - np.append(levels[:1], levels) * per_point))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            for kind, rows in self.marks.items():
                symbol, last = _symbol(kind, colors(), self.devicePixelRatioF()), (-99.0, 0.0)
                lift = {"stun": 11, "limp": -10}.get(kind, 0)  # beside the hit that caused it
                for row in rows:
                    x, y = left + steps[row].time * per_second, floor - steps[row].health * per_point
                    if x - last[0] > 7 or (few and abs(y - last[1]) > 5):  # closer marks would only hide each other
                        last = (x, y)
                        painter.drawPixmap(int(x + lift) - _SIZE // 2, int(y) - _SIZE // 2, symbol)
            self._draw_legend(painter)

    def _draw_axes(self, painter: QPainter, area: QRectF, health: Health, per_point: float) -> None:
        line, right = painter.fontMetrics().height(), Qt.AlignmentFlag.AlignRight
        limp = min(health.limp_below, health.max_health) * per_point
        painter.fillRect(QRectF(area.left(), area.bottom() - limp, area.width(), limp), tint(colors().series[1], 0.12))
        painter.setPen(QColor(colors().muted))
        for level in (0, health.max_health / 2, health.max_health):
            y = area.bottom() - level * per_point
            painter.fillRect(QRectF(area.left(), y, area.width(), 1), tint(colors().text, 0.12))
            painter.drawText(QRectF(0, y - line / 2, area.left() - 6, line), right, points(level))
        end = self.result.steps[-1].time if self.result and self.result.steps else 0
        below = QRectF(area.left(), area.bottom() + 5, area.width(), line)
        painter.drawText(below, Qt.AlignmentFlag.AlignLeft, "0 s")
        painter.drawText(below, right, f"{short(end, 1)} s" if end else "")

    def _draw_legend(self, painter: QPainter) -> None:
        metrics, x = painter.fontMetrics(), 0
        painter.setPen(QColor(colors().muted))
        for kind in self.marks:
            top = self.height() - metrics.height()
            painter.drawPixmap(
                x, top + (metrics.height() - _SIZE) // 2, _symbol(kind, colors(), self.devicePixelRatioF())
            )
            painter.drawText(x + _SIZE, top + metrics.ascent(), kind)
            x += _SIZE + metrics.horizontalAdvance(kind) + 5

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.health and self.result and (steps := self.result.steps):
            time = (event.position().x() - self._area().left() - 8) / self._scales(self.health, self.result)[0]
            self.step_clicked.emit(min(range(len(steps)), key=lambda row: abs(steps[row].time - time)))
