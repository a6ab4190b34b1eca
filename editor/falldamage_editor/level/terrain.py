"""The level itself, without its ledges: from the side, or as a plan."""

from functools import cache
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPen, QPolygonF

from falldamage.levels.ledges import ROLES, Plan
from falldamage.levels.level import Floats
from falldamage.model.levels import Role
from falldamage_editor.level.camera import Camera
from falldamage_editor.theme import Colors, colors, mixed, tint

_BACK_TO_FRONT = (Role.WATER, Role.IGNORE, Role.KILL, Role.SOLID, Role.NO_FALL_DAMAGE, Role.ONE_WAY)
_SHADES = 42  # of each of the six roles, which with the background fill one colour table


def role_color(role: Role) -> QColor:
    shades = colors()
    return {
        Role.SOLID: QColor(shades.rock),
        Role.ONE_WAY: mixed(shades.rock, shades.muted, 0.6),
        Role.WATER: mixed(shades.canvas, shades.water, 0.5),
        Role.NO_FALL_DAMAGE: mixed(shades.canvas, shades.series[6], 0.65),
        Role.KILL: mixed(shades.canvas, shades.dead, 0.3),
        Role.IGNORE: QColor(shades.border),
    }[role]


def hairline(color: QColor | str, width: float = 1, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    pen = QPen(QColor(color), width, style)
    pen.setCosmetic(True)
    return pen


class SideTerrain:
    """Trapezoids by role. Ladders stand under IGNORE."""

    def __init__(self, pieces: dict[Role, Floats], rooms: Floats | None = None) -> None:
        self._rooms = [] if rooms is None else [_rect(*room) for room in rooms.tolist() if np.isfinite(room).all()]
        self._roles = []
        for role in _BACK_TO_FRONT:
            rows = pieces.get(role, np.zeros((0, 6)))
            low = np.column_stack([rows[:, 0], rows[:, 2:].min(axis=1)])
            high = np.column_stack([rows[:, 1], rows[:, 2:].max(axis=1)])
            self._roles.append((role, low, high, [_shape(*row) for row in rows.tolist()]))

    def paint(self, painter: QPainter, camera: Camera) -> None:
        painter.save()
        painter.setTransform(camera.transform, combine=True)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # it would show the seams
        for room in self._rooms:
            painter.fillRect(room, tint(colors().rock, 0.14))
        for role, low, high, shapes in self._roles:
            seen = list(compress(shapes, camera.sees(low, high).tolist()))
            color = role_color(role)
            if role is Role.IGNORE:
                _paint(painter, seen, QBrush(color, Qt.BrushStyle.HorPattern), color)
                continue
            _paint(painter, seen, QBrush(color), color)
            if role is Role.KILL:
                _paint(painter, seen, QBrush(tint(colors().dead, 0.7), Qt.BrushStyle.BDiagPattern), color)
        painter.restore()


def _rect(left: float, right: float, bottom: float, top: float) -> QRectF:
    return QRectF(left, bottom, right - left, top - bottom)


def _shape(left: float, right: float, low_left: float, low_right: float, high_left: float, high_right: float) -> Any:
    if left == right or (low_left, low_right) == (high_left, high_right):
        return QLineF(left, low_left, right, high_right)
    if (low_left, high_left) == (low_right, high_right):
        return _rect(left, right, low_left, high_left)
    corners = ((left, low_left), (right, low_right), (right, high_right), (left, high_left))
    return QPolygonF([QPointF(x, y) for x, y in corners])


def _paint(painter: QPainter, shapes: list[Any], fill: QBrush, edge: QColor) -> None:
    painter.setBrush(fill)
    painter.setPen(hairline(edge))
    if boxes := [shape for shape in shapes if type(shape) is QRectF]:
        painter.drawRects(boxes)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for shape in shapes:
        if type(shape) is QPolygonF:
            painter.drawConvexPolygon(shape)
    if lines := [shape for shape in shapes if type(shape) is QLineF]:
        painter.setPen(hairline(edge, 2.5))
        painter.drawLines(lines)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)


class PlanTerrain:
    """Higher is lighter, and every rise casts a thin shadow."""

    def __init__(self, plan: Plan) -> None:
        self._origin, self._cell = plan.origin, plan.cell
        self._codes = _shaded(plan)

    def paint(self, painter: QPainter, camera: Camera) -> None:
        rows, columns = self._codes.shape
        image = QImage(self._codes.data, columns, rows, columns, QImage.Format.Format_Indexed8)
        image.setColorTable(_color_table(colors()))
        painter.save()
        painter.setTransform(camera.transform, combine=True)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, camera.scale * self._cell < 2)
        painter.drawImage(QRectF(*self._origin, columns * self._cell, rows * self._cell), image)
        painter.restore()


def _shaded(plan: Plan) -> NDArray[np.uint8]:
    height, empty = plan.height, np.isnan(plan.height)
    known = height[~empty]
    low, high = np.percentile(known[:: len(known) // 20_000 + 1], (2, 99)) if len(known) else (0, 1)
    shade = np.clip((height - np.float32(low)) / np.float32(max(high - low, 2)), 0, 1) * 0.75 + 0.25
    shade[:-1, 1:] -= np.nan_to_num(np.clip((height[1:, :-1] - height[:-1, 1:]) / 2, -0.06, 0.25))
    codes = np.nan_to_num(np.clip(shade, 0, 1) * (_SHADES - 1)).astype(np.uint8) + plan.role * np.uint8(_SHADES)
    codes[empty] = len(ROLES) * _SHADES
    return np.ascontiguousarray(codes)


@cache
def _color_table(shades: Colors) -> list[int]:
    ends = sorted(
        (mixed(shades.canvas, shades.rock, 0.22), mixed(shades.rock, shades.muted, 0.2)), key=QColor.lightness
    )
    table = []
    for role in ROLES:
        for step in range(_SHADES):
            ground = mixed(ends[0].name(), ends[1].name(), step / (_SHADES - 1))
            table.append((ground if role is Role.SOLID else mixed(ground.name(), role_color(role).name(), 0.7)).rgb())
    return [*table, QColor(shades.canvas).rgb()]
