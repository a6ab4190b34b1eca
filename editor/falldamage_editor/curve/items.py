"""The things drawn on the plot besides lines."""

from collections.abc import Callable
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from falldamage.model.units import tidy
from falldamage.simulation.curve import Band
from falldamage_editor.bindings import Binding
from falldamage_editor.theme import colors, mixed, tint
from falldamage_editor.widgets.basics import tip
from falldamage_editor.widgets.gesture import Gesture
from falldamage_editor.widgets.steps import dragged_to
from falldamage_editor.widgets.text_field import finish_typing


class Layer(pg.GraphicsObject):  # type: ignore[misc]
    """Covers the whole view and draws in pixels. One such item is far cheaper than one for each label."""

    def __init__(self, z: int) -> None:
        super().__init__()
        self.setZValue(z)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def boundingRect(self) -> QRectF:
        return QRectF(self.viewRect() or QRectF())

    def viewTransformChanged(self) -> None:
        self.prepareGeometryChange()
        super().viewTransformChanged()

    def paint(self, painter: QPainter, *_: object) -> None:
        to_scene = self.sceneTransform()
        painter.setTransform(to_scene.inverted()[0], True)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.draw(painter, to_scene.mapRect(self.boundingRect()), lambda x, y: to_scene.map(QPointF(x, y)))

    def draw(self, painter: QPainter, area: QRectF, pixel: Callable[[float, float], QPointF]) -> None:
        raise NotImplementedError


class Bands(Layer):
    """Safe, hurts and kills, each named as well as coloured, and a line at every quarter of full health."""

    def __init__(self) -> None:
        super().__init__(-10)
        self.bands: list[Band] = []
        self.quarters: list[float] = []

    def draw(self, painter: QPainter, area: QRectF, pixel: Callable[[float, float], QPointF]) -> None:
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
        for level in self.quarters:
            painter.fillRect(QRectF(area.left(), pixel(0, level).y(), area.width(), 1), tint(colors().text, 0.09))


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
        self.setToolTip(tip(f"Drag to change {binding.spec.label}. Ctrl snaps, Escape cancels."))
        self.setZValue(20 + radius)

    def place(self, x: float, y: float, per_value: float, color: str) -> None:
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
    """The trial drop's height. It follows the workspace rather than the mouse, like every other view."""

    def __init__(self, binding: Binding) -> None:
        super().__init__(movable=True)
        self.gesture = Gesture(binding, self)
        self.per_value = 1.0
        self.offset = 0.0
        """How far a jump moves the fall height past the ledge's height."""
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.setToolTip(tip("Drag to change the height of the drop."))
        self.setZValue(5)
        self.setSpan(0, 0.93)  # clear of the bands' names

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


class ReadOut(Layer):
    """A boxed line of text beside a point, kept inside the plot."""

    def __init__(self) -> None:
        super().__init__(15)
        self.text = ""
        self.point = (0.0, 0.0)

    def show_text(self, text: str, x: float, y: float) -> None:
        self.text, self.point = text, (x, y)
        self.update()

    def draw(self, painter: QPainter, area: QRectF, pixel: Callable[[float, float], QPointF]) -> None:
        at = pixel(*self.point)
        if not self.text or not area.contains(at):
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(colors().canvas), 2))
        painter.setBrush(QColor(colors().accent))
        painter.drawEllipse(at, 5, 5)
        box = read_out_box(painter, self.text, at, area)
        painter.setPen(QColor(colors().border))
        painter.setBrush(QColor(colors().panel))
        painter.drawRoundedRect(box, 4, 4)
        painter.setPen(QColor(colors().text))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, self.text)


def read_out_box(painter: QPainter, text: str, at: QPointF, area: QRectF) -> QRectF:
    box = QRectF(at.x() + 12, at.y() + 10, painter.fontMetrics().horizontalAdvance(text) + 16, 24)
    if box.right() > area.right() or box.bottom() > area.bottom() - 8:  # the other side of a rising line
        box.moveBottomRight(at + QPointF(-12, -10))
    box.moveLeft(max(box.left(), area.left() + 2))
    box.moveTop(max(box.top(), area.top() + 20))
    return box
