"""A small side view, to scale, that sets what the character reaches with something beside what it reaches without."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QTransform
from PySide6.QtWidgets import QSizePolicy, QWidget

from falldamage_editor.widgets.colors import colors, tint
from falldamage_editor.widgets.figure import STANDING, Pose, draw_figure

Point = tuple[float, float]
"""In metres, with y up."""
_DRAWING_HEIGHT, _MARGIN, _TICK = 92, 8, 3


class Case(NamedTuple):
    """The character with the thing that is shown, or without it."""

    caption: str
    measure: tuple[Point, Point]
    """The ends of the length that the caption gives. One that is out of the picture has no end."""
    area: Sequence[Point] = ()
    """The outline of where the feet can get to."""


class Body(NamedTuple):
    feet: Point
    height: float
    pose: Pose = STANDING


class Sketch(NamedTuple):
    view: tuple[Point, Point]
    """Two corners of what must be seen. Solids may go on beyond it."""
    solids: Sequence[tuple[Point, Point]]
    bodies: Sequence[Body]
    having: Case
    lacking: Case


class SketchView(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.sketch: Sketch | None = None
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(_DRAWING_HEIGHT + 2 * self.fontMetrics().lineSpacing() + 5)

    def show_sketch(self, sketch: Sketch) -> None:
        self.sketch = sketch
        self.setAccessibleDescription(f"{sketch.having.caption}. {sketch.lacking.caption}.")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.sketch is None:
            return
        cases = [(self.sketch.having, colors().accent), (self.sketch.lacking, colors().muted)]
        with QPainter(self) as painter:
            metrics = painter.fontMetrics()
            for line, (case, color) in enumerate(cases):
                painter.setPen(QColor(color))
                text = metrics.elidedText(case.caption, Qt.TextElideMode.ElideRight, self.width())
                painter.drawText(0, _DRAWING_HEIGHT + 4 + metrics.ascent() + line * metrics.lineSpacing(), text)
            frame = QRectF(0, 0, self.width(), _DRAWING_HEIGHT)
            painter.setClipRect(frame)
            painter.fillRect(frame, QColor(colors().canvas))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            _draw(painter, frame, self.sketch, cases)


def _draw(painter: QPainter, frame: QRectF, sketch: Sketch, cases: list[tuple[Case, str]]) -> None:
    to_pixels = _fitted(sketch.view, frame.adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN))
    near = frame.adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN)

    def at(point: Point) -> QPointF:
        """What has no end stops just outside the frame."""
        x, y = point[0] * to_pixels.m11() + to_pixels.dx(), point[1] * to_pixels.m22() + to_pixels.dy()
        return QPointF(min(max(x, near.left()), near.right()), min(max(y, near.top()), near.bottom()))

    for case, color in cases:
        painter.setPen(QPen(tint(color, 0.8), 1))
        painter.setBrush(tint(color, 0.16))
        painter.drawPolygon([at(point) for point in case.area])
    for corner, opposite in sketch.solids:
        painter.fillRect(QRectF(at(corner), at(opposite)).normalized(), QColor(colors().rock))
    for case, color in reversed(cases):
        painter.setPen(QPen(QColor(color), 1.5))
        start, end = map(at, case.measure)
        across = QPointF(_TICK, 0) if start.x() == end.x() else QPointF(0, _TICK)
        for first, second in ((start, end), (start - across, start + across), (end - across, end + across)):
            painter.drawLine(first, second)
    for body in sketch.bodies:
        draw_figure(painter, at(body.feet), body.height * to_pixels.m11(), body.pose, colors().text)


def _fitted(view: tuple[Point, Point], room: QRectF) -> QTransform:
    """One scale across and up, with the view in the middle of the room."""
    (left, bottom), (right, top) = view
    scale = min(room.width() / (right - left), room.height() / (top - bottom))
    middle = room.center()
    return QTransform(
        scale, 0, 0, -scale, middle.x() - scale * (left + right) / 2, middle.y() + scale * (bottom + top) / 2
    )
