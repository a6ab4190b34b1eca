"""What is drawn over the level: the scale, start points, the chosen ledge and its section."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from falldamage.levels.ledges import ROLES, Section
from falldamage.levels.level import Floats
from falldamage.model.fields import Quantity
from falldamage.model.units import round_step
from falldamage_editor.drop.figure import STANDING, draw_figure
from falldamage_editor.level.camera import Camera
from falldamage_editor.level.scene import Scene
from falldamage_editor.level.terrain import SideTerrain, hairline
from falldamage_editor.theme import colors, tint


def blank_image(width: int, height: int, ratio: float, color: str) -> QImage:
    image = QImage(round(width * ratio), round(height * ratio), QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    image.fill(QColor(color))
    return image


def draw_scale(painter: QPainter, camera: Camera, scene: Scene) -> QRectF:
    """A bar of a round length, and beside it the character at the same scale. Returns the room that they take."""
    per_metre = scene.units.scale(Quantity.LENGTH)
    metres = round_step(40 / camera.scale * per_metre) / per_metre
    text, bar, tall = scene.units.length(metres), metres * camera.scale, scene.body_height * camera.scale
    tall = tall if tall <= 60 else 0
    left, base = 14 + tall * 0.4 + 4, camera.height - 10
    width = left + bar + painter.fontMetrics().horizontalAdvance(text) + 6
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(tint(colors().canvas, 0.85))
    painter.drawRoundedRect(plate := QRectF(6, base - max(tall, 12) - 4, width, max(tall, 12) + 10), 4, 4)
    if tall:
        draw_figure(painter, QPointF(12 + tall * 0.2, base), tall, STANDING, colors().muted)
    painter.setPen(hairline(colors().muted))
    ends = [QLineF(x, base, x, base - 4) for x in (left, left + bar)]
    painter.drawLines([QLineF(left, base, left + bar, base), *ends])
    painter.drawText(QPointF(left + bar + 6, base + 1), text)
    return plate


def draw_starts(painter: QPainter, camera: Camera, scene: Scene) -> None:
    """From the side the character stands there. From above, or from far off, it is a flag."""
    tall, accent = scene.body_height * camera.scale, QColor(colors().accent)
    for start in scene.survey.starts:
        at = camera.point(start)
        if tall >= 12 and not scene.survey.level.is_3d:
            draw_figure(painter, at, tall, STANDING, colors().accent)
        else:
            painter.setPen(hairline(accent, 1.5))
            painter.setBrush(accent)
            painter.drawPolygon([at + QPointF(x, y) for x, y in ((0, 0), (0, -13), (7, -10), (0, -7))])


def draw_arc(painter: QPainter, camera: Camera, arc: Floats, color: str) -> None:
    painter.setPen(hairline(color, 2))
    painter.drawPolyline(camera.line(arc))
    painter.setBrush(QColor(color))
    painter.drawEllipse(camera.point(arc[-1]), 2.5, 2.5)


def draw_focus(painter: QPainter, camera: Camera, scene: Scene, ledge: int, arc: Floats, chosen: bool) -> None:
    """The ledge under the pointer, or the chosen one."""
    ledges, outline = scene.ledges, colors().accent if chosen else colors().text
    if scene.survey.level.is_3d:
        for color, width in ((outline, 8), (colors().canvas, 5), (scene.color(ledge), 3)):
            painter.setPen(hairline(color, width))
            painter.drawLine(camera.point(ledges.start[ledge]), camera.point(ledges.end[ledge]))
    draw_arc(painter, camera, arc, scene.color(ledge))
    if not scene.survey.level.is_3d:
        painter.setPen(hairline(outline, 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(camera.point(ledges.start[ledge]), 8, 8)
        if chosen:
            feet = camera.point(ledges.start[ledge] - ledges.outward[ledge] * (0.3 + 9 / camera.scale))
            draw_figure(painter, feet, scene.body_height * camera.scale, STANDING, colors().text)


def draw_bubble(
    painter: QPainter, area: QRectF, avoid: QRectF | None, at: QPointF, side: float, lines: list[str], color: str
) -> None:
    """Above `at` and to the `side` of it, as far as `area` allows, and clear of the section."""
    metrics = painter.fontMetrics()
    width, height = max(map(metrics.horizontalAdvance, lines)) + 16, metrics.height() * len(lines) + 8
    left = at.x() + 12 if side >= 0 else at.x() - 12 - width
    # High enough to clear the label on the ledge.
    top = at.y() - 21 - height if at.y() - 23 - height >= area.top() else at.y() + 14
    box = QRectF(max(min(left, area.right() - width - 2), 2), min(top, area.bottom() - height - 2), width, height)
    if avoid and box.intersects(avoid):
        on_right = avoid.center().x() > area.center().x()
        box.moveLeft(avoid.left() - width - 4 if on_right else avoid.right() + 4)
    painter.setPen(hairline(colors().border))
    painter.setBrush(QColor(colors().panel))
    painter.drawRoundedRect(box, 4, 4)
    for index, line in enumerate(lines):
        painter.setPen(QColor(colors().muted if index else color))
        painter.drawText(box.topLeft() + QPointF(8, 4 + metrics.ascent() + index * metrics.height()), line)


def section_image(section: Section, scene: Scene, ledge: int, camera: Camera, ratio: float) -> QImage:
    """The cut through a ledge, with the character on it. Only the size of `camera` counts."""
    top, tall = section.arc[0], scene.body_height
    camera = camera.framing(np.vstack([section.arc, top + np.array([[-2, tall], [2, 0]])]), 20)
    pieces = {role: section.boxes[section.role == code][:, [0, 1, 2, 2, 3, 3]] for code, role in enumerate(ROLES)}
    image = blank_image(camera.width, camera.height, ratio, colors().panel)
    with QPainter(image) as painter:
        SideTerrain(pieces).paint(painter, camera)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_arc(painter, camera, section.arc, scene.color(ledge))
        draw_figure(painter, camera.point(top - (0.3, 0)), tall * camera.scale, STANDING, colors().text)
        title = QRectF(
            0, 0, painter.fontMetrics().horizontalAdvance("Side section") + 12, painter.fontMetrics().height() + 4
        )
        painter.fillRect(title, tint(colors().panel, 0.9))
        painter.setPen(QColor(colors().muted))
        painter.drawText(title, Qt.AlignmentFlag.AlignCenter, "Side section")
        painter.setPen(hairline(colors().faint))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(QRectF(0.5, 0.5, camera.width - 1, camera.height - 1))
    return image
