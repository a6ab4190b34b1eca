"""What gives a flat picture its measure: the tile grid, the rooms, and the scale."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from falldamage.levels.level import Floats
from falldamage.model.fields import Quantity
from falldamage.model.units import Units, round_step
from falldamage_editor.views.level.canvas.flat.camera import FlatCamera
from falldamage_editor.views.level.palette import hairline
from falldamage_editor.widgets.colors import colors, tint

_FINEST_GRID = 8  # pixels between lines
_UNDER_TOOLS = 32  # pixels from the top of the picture, where buttons float


def room_boxes(camera: FlatCamera, rooms: Floats) -> list[QRectF]:
    """In pixels. `rooms` has rows of left, right, bottom, top."""
    corners = np.clip(
        camera.pixels(rooms[:, [0, 3, 1, 2]].reshape(-1, 2, 2)), -50, (camera.width + 50, camera.height + 50)
    )
    return [QRectF(QPointF(*first), QPointF(*second)) for first, second in corners.tolist()]


def draw_tile_grid(painter: QPainter, camera: FlatCamera, tile: float, areas: list[QRectF]) -> None:
    """Far out, only every second, fourth or eighth line is drawn."""
    step = tile * camera.scale * 2 ** max(math.ceil(math.log2(_FINEST_GRID / (tile * camera.scale))), 0)
    origin = camera.point((0, 0))
    painter.setPen(hairline(tint(colors().text, 0.06)))
    for area in areas:
        across, down = (
            np.arange(low + (start - low) % step, high, step).tolist()
            for start, low, high in ((origin.x(), area.left(), area.right()), (origin.y(), area.top(), area.bottom()))
        )
        lines = [QLineF(x, area.top(), x, area.bottom()) for x in across]
        if lines := lines + [QLineF(area.left(), y, area.right(), y) for y in down]:
            painter.drawLines(lines)


def draw_rooms(painter: QPainter, areas: list[QRectF], names: tuple[str, ...]) -> list[QRectF]:
    """Each room's border, and its name in the top left corner of what is in view. Returns where the names are."""
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(hairline(colors().faint, style=Qt.PenStyle.DashLine if len(areas) > 1 else Qt.PenStyle.SolidLine))
    for area in areas:
        painter.drawRect(area)
    metrics, plates = painter.fontMetrics(), []
    for area, name in zip(areas, names, strict=False):
        seen = area.intersected(QRectF(QPointF(0, _UNDER_TOOLS), area.bottomRight())).adjusted(3, 3, -3, -3)
        if name and area.bottom() > _UNDER_TOOLS and seen.width() > 44 and seen.height() > metrics.height() + 4:
            text = metrics.elidedText(name, Qt.TextElideMode.ElideRight, int(seen.width()) - 8)
            plate = QRectF(seen.left(), seen.top(), metrics.horizontalAdvance(text) + 8, metrics.height() + 2)
            painter.fillRect(plate, tint(colors().canvas, 0.8))
            painter.setPen(QColor(colors().muted))
            painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)
            plates.append(plate)
    return plates


def draw_scale(painter: QPainter, camera: FlatCamera, units: Units) -> None:
    """A measuring line of a round length, on a framed plate so that it cannot be taken for a platform."""
    per_metre = units.scale(Quantity.LENGTH)
    metres = round_step(36 / camera.scale * per_metre) / per_metre
    text, bar = units.length(metres), round(metres * camera.scale)
    plate = QRectF(10.5, camera.height - 30.5, bar + painter.fontMetrics().horizontalAdvance(text) + 26, 22)
    painter.setPen(hairline(colors().border))
    painter.setBrush(QColor(colors().panel))
    painter.drawRoundedRect(plate, 5, 5)
    left, middle = plate.left() + 9, plate.center().y()
    painter.setPen(hairline(colors().muted))
    ends = [QLineF(x, middle - 4, x, middle + 4) for x in (left, left + bar)]
    painter.drawLines([QLineF(left, middle, left + bar, middle), *ends])
    painter.drawText(plate.adjusted(bar + 17, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)
