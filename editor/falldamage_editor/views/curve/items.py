"""The things drawn on the plot besides lines."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen

from falldamage.model.units import tidy
from falldamage.rule.curve import Band, Curve
from falldamage_editor.state.bindings import Binding
from falldamage_editor.widgets.basics import tip
from falldamage_editor.widgets.colors import colors, mixed, tint
from falldamage_editor.widgets.gesture import Gesture
from falldamage_editor.widgets.keys import with_key_names
from falldamage_editor.widgets.snapping import dragged_to
from falldamage_editor.widgets.text_field import finish_typing

ToPixels = Callable[[float, float], QPointF]
"""From the plot's coordinates to pixels."""
_LIFTS = range(34, 300, 24)
"""How far above its point the top of a read-out may stand, in pixels."""
_NEAR_ITS_POINT = 20
"""Pixels. A read-out that stands higher than this is joined to its point by a line."""


def curve_line(curve: Curve, per_metre: float, full_health: float, area: QRectF, pixel: ToPixels) -> list[QPointF]:
    """A curve in pixels, as far as the right edge."""
    origin, far = pixel(0, 0), pixel(per_metre, full_health)
    left, floor, right = origin.x(), origin.y(), area.right()
    across, up = far.x() - left, far.y() - floor
    in_view = bisect_right(curve.heights, (right - left) / across) if across > 0 else 0
    corners = zip(curve.heights[: in_view + 1], curve.shares, strict=False)
    line = [QPointF(left + height * across, floor + share * up) for height, share in corners]
    return line if in_view < len(curve.heights) else [*line, QPointF(right, line[-1].y())]


class PixelLayer(pg.GraphicsObject):  # type: ignore[misc]
    """Covers the whole view and draws in pixels. One such item is far cheaper than one for each label."""

    def __init__(self, z: int) -> None:
        super().__init__()
        self.kept_free = 0.0
        """The pixels at the bottom that belong to the levels' marks, and are no part of the area to draw in."""
        self.setZValue(z)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def boundingRect(self) -> QRectF:
        return QRectF(self.viewRect() or QRectF())

    def viewTransformChanged(self) -> None:
        self.prepareGeometryChange()
        super().viewTransformChanged()

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setTransform(self.sceneTransform().inverted()[0], True)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.draw(painter, *self.in_pixels())

    def in_pixels(self) -> tuple[QRectF, ToPixels]:
        to_scene = self.sceneTransform()
        area = to_scene.mapRect(self.boundingRect()).adjusted(0, 0, 0, -self.kept_free)
        return area, lambda x, y: to_scene.map(QPointF(x, y))

    def draw(self, painter: QPainter, area: QRectF, pixel: ToPixels) -> None:
        raise NotImplementedError


class Bands(PixelLayer):
    """Safe, hurts and kills, each named as well as coloured, and a line at each mark of the axis."""

    def __init__(self) -> None:
        super().__init__(-10)
        self.bands: list[Band] = []
        self.levels: list[float] = []
        self.uprights: list[tuple[float, str]] = []
        """Lines at the handles of Safe and Deadly Height and at the ends of the levels' room, each with its colour."""

    def draw(self, painter: QPainter, area: QRectF, pixel: ToPixels) -> None:
        font = QFont(painter.font())
        font.setBold(True)
        font.setPixelSize(11)
        painter.setFont(font)
        top, floor = area.top() + 20, pixel(0, 0).y()
        for band in self.bands:
            left = max(pixel(band.start, 0).x(), area.left())
            right = min(pixel(min(band.end, 1e15), 0).x(), area.right())
            name, color = band.outcome.label.upper(), colors().of(band.outcome)
            if right > left:
                painter.fillRect(QRectF(left, top, right - left, floor - top), mixed(colors().canvas, color, 0.1))
            if right - left > painter.fontMetrics().horizontalAdvance(name) + 4:
                painter.setPen(QColor(color))
                painter.drawText(QRectF(left, area.top(), right - left, 18), Qt.AlignmentFlag.AlignCenter, name)
        for level in self.levels:
            painter.fillRect(QRectF(area.left(), pixel(0, level).y(), area.width(), 1), tint(colors().text, 0.09))
        for x, shade in self.uprights:
            painter.fillRect(QRectF(pixel(x, 0).x(), top, 1, floor - top), tint(shade, 0.45))


class Handle(pg.GraphicsObject):  # type: ignore[misc]
    """A dot that drags one value along one axis. The value is its coordinate divided by `per_value`."""

    def __init__(self, binding: Binding, vertical: bool = False, radius: float = 7) -> None:
        super().__init__()
        self.gesture = Gesture(binding, self)
        self.vertical, self.radius = vertical, radius
        self.per_value = 1.0
        self.color = colors().text
        self._hovered = False
        self.setFlag(self.GraphicsItemFlag.ItemIgnoresTransformations)
        self.setCursor(Qt.CursorShape.SizeVerCursor if vertical else Qt.CursorShape.SizeHorCursor)
        self.setToolTip(tip(f"Drag to change {binding.spec.label}. " + with_key_names("{Ctrl} snaps, {Esc} cancels.")))
        self.setZValue(20 + radius)

    def place(self, x: float, y: float, per_value: float, color: str) -> None:
        if (x, y, per_value, color) != (self.x(), self.y(), self.per_value, self.color):
            self.per_value, self.color = per_value, color
            self.setPos(x, y)
            self.update()

    def boundingRect(self) -> QRectF:
        return QRectF(-11, -11, 22, 22)

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(colors().text if self._hovered else colors().canvas), 2))
        painter.setBrush(QColor(self.color))
        painter.drawEllipse(QPointF(), self.radius, self.radius)

    def hoverEvent(self, event: Any) -> None:
        self._hovered = not event.isExit() and event.acceptDrags(Qt.MouseButton.LeftButton)
        self.update()

    def mouseDragEvent(self, event: Any) -> None:
        _drag(self, event, self.gesture, self.vertical, self.per_value)


class DropLine(pg.InfiniteLine):  # type: ignore[misc]
    """A line at the trial drop's height. Dragging it edits the workspace, and only that edit moves it."""

    def __init__(self, binding: Binding) -> None:
        super().__init__(movable=True)
        self.gesture = Gesture(binding, self)
        self.per_value = 1.0
        self.offset = 0.0
        """How far a jump moves the fall height past the ledge's height."""
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.setToolTip(tip("Drag to change the height of the drop."))
        self.setZValue(5)
        self.begin_at(0)

    def begin_at(self, share: float) -> None:
        """`share` is of the plot's height, from the bottom."""
        self.setSpan(share, 0.93)  # clear of the bands' names

    def mouseDragEvent(self, event: Any) -> None:
        _drag(self, event, self.gesture, False, self.per_value, self.offset)


def _drag(item: Any, event: Any, gesture: Gesture, vertical: bool, per_value: float, offset: float = 0) -> None:
    if event.button() != Qt.MouseButton.LeftButton:
        return
    event.accept()
    if event.isStart():
        finish_typing()
        gesture.begin()
    box = item.getViewBox()
    point, (width, height) = box.mapSceneToView(event.scenePos()), box.viewPixelSize()
    if vertical:  # a share is rounded as a share, a length in display units
        gesture.move(dragged_to(point.y() / per_value, height / per_value, event.modifiers()))
    else:
        gesture.move(tidy(dragged_to(point.x() - offset, width, event.modifiers()) / per_value))
    if event.isFinish():
        gesture.end()


class ReadOut(PixelLayer):
    """A boxed line of text beside a point, kept inside the plot."""

    def __init__(self) -> None:
        super().__init__(15)
        self.text = ""
        self.point = (0.0, 0.0)
        self.obstacles: list[tuple[float, float]] = []
        """Points that the box should not cover."""
        self.avoided: list[QRect] = []
        """Areas that it should not cover either, in pixels: the legend, and the bars of recorded landings."""

    def show_text(self, text: str, x: float, y: float) -> None:
        self.text, self.point = text, (x, y)
        self.update()

    def box(self, metrics: QFontMetrics, area: QRectF, pixel: ToPixels) -> QRectF:
        obstacles = [pixel(*each) for each in self.obstacles]
        return read_out_box(metrics, self.text, pixel(*self.point), area, obstacles, self.avoided)

    def draw(self, painter: QPainter, area: QRectF, pixel: ToPixels) -> None:
        at = pixel(*self.point)
        if not self.text or not area.contains(at):
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        box = self.box(painter.fontMetrics(), area, pixel)
        if at.y() - box.bottom() > _NEAR_ITS_POINT:
            painter.setPen(QColor(colors().muted))
            painter.drawLine(at, QPointF(min(max(at.x(), box.left() + 8), box.right() - 8), box.bottom()))
        painter.setPen(QPen(QColor(colors().canvas), 2))
        painter.setBrush(QColor(colors().accent))
        painter.drawEllipse(at, 5, 5)
        painter.setPen(QColor(colors().border))
        painter.setBrush(QColor(colors().panel))
        painter.drawRoundedRect(box, 4, 4)
        painter.setPen(QColor(colors().text))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, self.text)


def read_out_box(
    metrics: QFontMetrics,
    text: str,
    at: QPointF,
    area: QRectF,
    obstacles: Sequence[QPointF] = (),
    avoided: Sequence[QRect] = (),
) -> QRectF:
    """Below and to the right of the point if there is room. Otherwise above it, as low as is free, and left first."""
    width = metrics.horizontalAdvance(text) + 16
    below = QRectF(at.x() + 12, at.y() + 10, width, 24)
    boxes = [below] if below.right() <= area.right() and below.bottom() <= area.bottom() - 8 else []
    for left in (max(at.x() - 12 - width, area.left() + 2), min(at.x() + 12, area.right() - width - 2)):
        boxes += [QRectF(left, max(at.y() - lift, area.top() + 20), width, 24) for lift in _LIFTS]

    def is_off_the_points(box: QRectF) -> bool:
        return not any(map(box.adjusted(-8, -10, 8, 10).contains, obstacles))

    free = (box for box in boxes if is_off_the_points(box) and not any(map(box.intersects, avoided)))
    return next(chain(free, filter(is_off_the_points, boxes), boxes))
