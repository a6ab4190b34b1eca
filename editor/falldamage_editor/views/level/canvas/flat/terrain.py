"""The level itself, without its ledges: from the side, or as a plan."""

from functools import cache
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPolygonF

from falldamage.levels.arrays import Mask
from falldamage.levels.level import Floats
from falldamage.levels.results import ROLES, Plan
from falldamage.model.levels import Role
from falldamage_editor.views.level.canvas.flat.camera import FlatCamera
from falldamage_editor.views.level.palette import hairline, height_colors, role_color
from falldamage_editor.widgets.colors import Colors, colors, mixed, tint

_VOLUMES = (Role.WATER, Role.LADDER, Role.KILL)
_BACK_TO_FRONT = (*_VOLUMES, Role.SOLID, Role.NO_FALL_DAMAGE, Role.ONE_WAY, Role.MOVING, Role.BOUNCE)
_SHADES = 255 // len(ROLES)  # of each role, which with the background fill one colour table
_SHADOW = 0.2  # of the shades, which are darker than the lowest floor
_HATCHES = {Role.KILL: Qt.BrushStyle.BDiagPattern, Role.MOVING: Qt.BrushStyle.VerPattern}


class SideTerrain:
    """The level's trapezoids, grouped by role."""

    def __init__(self, pieces: dict[Role, Floats]) -> None:
        self._roles = []
        for role in _BACK_TO_FRONT:
            rows = pieces.get(role, np.zeros((0, 6)))
            low = np.column_stack([rows[:, 0], rows[:, 2:].min(axis=1)])
            high = np.column_stack([rows[:, 1], rows[:, 2:].max(axis=1)])
            self._roles.append((role, low, high, [_shape(*row) for row in rows.tolist()]))

    def paint(self, painter: QPainter, camera: FlatCamera, own_color: QColor | None = None) -> None:
        painter.save()
        painter.setTransform(camera.transform, combine=True)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # it would show seams between pieces
        for role, low, high, shapes in self._roles:
            seen = list(compress(shapes, camera.sees(low, high).tolist()))
            color = role_color(role) if own_color is None else own_color
            if role is Role.LADDER:
                _paint(painter, seen, QBrush(color, Qt.BrushStyle.HorPattern), color)
                continue
            _paint(painter, seen, QBrush(color), color)
            if role in _HATCHES:
                ink = tint(colors().dead if role is Role.KILL else colors().canvas, 0.7)
                _paint(painter, seen, QBrush(ink, _HATCHES[role]), color)
        painter.restore()


def _shape(left: float, right: float, low_left: float, low_right: float, high_left: float, high_right: float) -> Any:
    if left == right or (low_left, low_right) == (high_left, high_right):
        return QLineF(left, low_left, right, high_right)
    if (low_left, high_left) == (low_right, high_right):
        return QRectF(left, low_left, right - left, high_left - low_left)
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

    def __init__(self, plan: Plan, lowest: float, shaded: tuple[float, float]) -> None:
        """What is below `lowest` is left out. `shaded` has the heights of the darkest and the lightest shade."""
        self._origin, self._cell = plan.origin, plan.cell
        self._height = np.where(plan.height >= lowest, plan.height, np.float32("nan"))
        self._codes = _shaded(self._height, plan.role, *shaded)

    def height_at(self, points: Floats) -> Floats:
        """Of what is seen at these points; NaN where there is nothing."""
        cells = np.clip((points[..., :2] - self._origin) // self._cell, 0, np.array(self._height.shape[::-1]) - 1)
        return np.asarray(self._height[cells[..., 1].astype(np.intp), cells[..., 0].astype(np.intp)], dtype=np.float64)

    def covers(self, points: Floats) -> Mask:
        """A ledge that ends at a wall is not under it, so the plan must be higher on every side of a point."""
        around = points[..., None, :2] + np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)]) * self._cell
        return np.asarray((self.height_at(around) > points[..., 2:] + 1).all(axis=-1))

    def paint(self, painter: QPainter, camera: FlatCamera) -> None:
        rows, columns = self._codes.shape
        image = QImage(self._codes.data, columns, rows, columns, QImage.Format.Format_Indexed8)
        image.setColorTable(_color_table(colors()))
        painter.save()
        painter.setTransform(camera.transform, combine=True)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, bool(camera.scale * self._cell < 2))
        painter.drawImage(QRectF(*self._origin, columns * self._cell, rows * self._cell), image)
        painter.restore()


def _shaded(height: NDArray[np.float32], role: NDArray[np.uint8], low: float, high: float) -> NDArray[np.uint8]:
    shade = np.clip((height - np.float32(low)) / np.float32(high - low), 0, 1) * (1 - _SHADOW) + _SHADOW
    shade[:-1, 1:] -= np.nan_to_num(np.clip((height[1:, :-1] - height[:-1, 1:]) / 2, -0.06, _SHADOW))
    codes = np.nan_to_num(np.clip(shade, 0, 1) * (_SHADES - 1)).astype(np.uint8) + role * np.uint8(_SHADES)
    codes[np.isnan(height)] = len(ROLES) * _SHADES
    return np.ascontiguousarray(codes)


@cache
def _color_table(shades: Colors) -> list[int]:
    low, high = height_colors()
    shares = (np.linspace(0, 1, _SHADES) - _SHADOW) / (1 - _SHADOW)
    grounds = [mixed(low, high, share) if share >= 0 else mixed(low, "black", -share) for share in shares.tolist()]
    table = [
        (ground if role is Role.SOLID else mixed(ground.name(), role_color(role).name(), 0.7)).rgb()
        for role in ROLES
        for ground in grounds
    ]
    return [*table, QColor(shades.canvas).rgb()]
