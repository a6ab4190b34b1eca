"""Ledges on the picture. Each outcome has a shape as well as a colour."""

from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from falldamage.levels.ledges import Ledges
from falldamage.levels.level import Floats
from falldamage.levels.pricing import Verdict
from falldamage.levels.side.shapes import Indices, spread
from falldamage_editor.level.camera import Camera
from falldamage_editor.level.scene import Scene, verdict_color
from falldamage_editor.level.terrain import hairline
from falldamage_editor.theme import colors, mixed, tint

MOST_SIGNS = 250
"""More side-view ledges than this would hide each other, and are drawn as lines."""
_HEAVIER = {Verdict.BOTTOMLESS: 1, Verdict.DEAD: 2}


def pixels_of(image: QImage) -> NDArray[np.uint32]:
    """The image's own memory, by row and column."""
    return np.frombuffer(image.bits(), np.uint32).reshape(image.height(), -1)


def ledge_color(verdict: int, reached: bool) -> QColor:
    return QColor(verdict_color(verdict)) if reached else mixed(colors().rock, verdict_color(verdict), 0.5)


def draw_sign(painter: QPainter, at: QPointF, verdict: int, color: QColor, size: float = 4.5) -> None:
    """A dot is safe, a triangle hurts, a cross kills, and an open arrowhead is bottomless."""
    x, y = at.x(), at.y()
    painter.setBrush(color)
    painter.setPen(Qt.PenStyle.NoPen)
    if verdict == Verdict.SAFE:
        painter.drawEllipse(at, size * 0.9, size * 0.9)
    elif verdict == Verdict.HURT:
        wide, low = size * 1.15, y + size * 0.85
        painter.drawConvexPolygon([QPointF(x, y - wide), QPointF(x + wide, low), QPointF(x - wide, low)])
    else:
        arm = size * 0.8
        painter.setPen(QPen(color, size * 0.55, c=Qt.PenCapStyle.RoundCap))
        tip = arm if verdict == Verdict.DEAD else 0
        painter.drawLines([QLineF(x + side * arm, y - arm, x - side * tip, y + arm) for side in (-1, 1)])


class Signs:
    """For a side view: a sign on each edge, and the way down from it."""

    def __init__(self, scene: Scene, shown: Indices, camera: Camera, arcs: list[Floats]) -> None:
        self._shown = shown
        self._places = [camera.point(point) for point in scene.ledges.start[shown]]
        self._arcs: list[QPolygonF] = [camera.line(arc) for arc in arcs]
        self._size = min(max(camera.scale * 0.6, 3), 5)

    def label(self, painter: QPainter, scene: Scene, camera: Camera) -> None:
        """Heights, above each edge where there is room. They are the same at any damage."""
        metrics = painter.fontMetrics()
        taken = [QRectF(at.x() - 5, at.y() - 5, 10, 10) for at in self._places]
        for at, ledge in zip(self._places, self._shown.tolist(), strict=True):
            if len(self._places) > 80 or np.isnan(scene.ledges.fall_height[ledge]):
                continue
            text = scene.units.length(round(float(scene.ledges.fall_height[ledge]), 1))
            width = metrics.horizontalAdvance(text) + 4
            left = at.x() + 7 if scene.ledges.outward[ledge, 0] > 0 else at.x() - 7 - width
            box = QRectF(left, at.y() - 5.5 - metrics.height(), width, metrics.height())
            if QRectF(0, 0, camera.width, camera.height).contains(box) and not any(
                box.intersects(other) for other in taken
            ):
                taken.append(box)
                painter.setPen(QColor(colors().muted if scene.ledges.reachable[ledge] else colors().faint))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def paint(self, image: QImage, scene: Scene) -> None:
        outcomes, changed = scene.prices.outcome[self._shown].tolist(), scene.changed[self._shown].tolist()
        reached = scene.ledges.reachable[self._shown].tolist()
        shades = {key: ledge_color(*key) for key in set(zip(outcomes, reached, strict=True))}
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for arc, key in zip(self._arcs, zip(outcomes, reached, strict=True), strict=True):
                painter.setPen(hairline(tint(shades[key].name(), 0.75)))
                painter.drawPolyline(arc)
            for at, outcome, is_reached, is_changed in zip(self._places, outcomes, reached, changed, strict=True):
                if is_changed:
                    painter.setPen(hairline(colors().text, 1.5))
                    painter.setBrush(QColor(colors().canvas))
                    painter.drawEllipse(at, self._size + 4.5, self._size + 4.5)
                draw_sign(painter, at, outcome, shades[outcome, is_reached], self._size)


class Lines:
    """For a plan: a thin line is safe, a toothed one hurts, a heavy one kills, and a dotted one is bottomless.

    Thousands of ledges must be recoloured within a frame, so their pixels are worked out once and then only written to.
    """

    def __init__(self, ledges: Ledges, shown: Indices, camera: Camera, image: QImage) -> None:
        ratio, stride = image.devicePixelRatio(), image.bytesPerLine() // 4
        unit = max(int(ratio + 0.25), 1)
        self._close = camera.scale >= 5
        start, end = (camera.pixels(points[shown]) * ratio for points in (ledges.start, ledges.end))
        size, margin = np.array([image.width(), image.height()]), 7 * unit
        steps = np.maximum(np.abs(end - start).max(axis=1, initial=0), 1)
        pace = (end - start) / steps[:, None]
        first, last = _steps_within(start, pace, size)
        index, step = spread(np.maximum(first, 0).astype(np.intp), np.minimum(last, steps + 1).astype(np.intp))
        pixels = (start[index] + pace[index] * step[:, None]).astype(np.intp)
        inside = ((pixels >= margin) & (pixels < size - margin)).all(axis=1)
        self._owner, self._pixel = shown[index[inside]], pixels[inside] @ (1, stride)
        # Patterns follow the picture rather than each ledge, so that they run on across short ones.
        along = np.where(np.abs(pace[index, 0]) >= np.abs(pace[index, 1]), pixels[:, 0], pixels[:, 1])[inside] // unit
        self._dot = (along % 5 == 0) | (steps[index[inside]] < 4 * unit) & (step[inside] == 0)
        self._tooth = along % 6 == 0
        reach = np.arange(1, (5 if self._close else 3) * unit)[:, None]
        self._teeth = np.round(ledges.outward[:, None, :2] * (1, -1) * reach).astype(np.intp) @ (1, stride)
        spans = (np.arange(width * unit) - width * unit // 2 for width in range(8))
        self._brushes = [(span[:, None] * stride + span).ravel() for span in spans]

    def paint(self, image: QImage, scene: Scene) -> None:
        self.stamp(image, scene.prices.outcome, scene.ledges.reachable, scene.changed)

    def stamp(self, image: QImage, outcome: NDArray[Any], reached: NDArray[Any], changed: NDArray[Any]) -> None:
        canvas = pixels_of(image).ravel()
        thin = 2 if self._close else 1
        # What is reached lies over what is not, what changed over both, and the worse over the better.
        codes = (np.where(changed, 2, reached) * len(Verdict) + outcome).astype(np.uint8)[self._owner]
        order = np.argsort(codes, kind="stable")
        groups = np.split(order, np.searchsorted(codes[order], np.arange(1, 3 * len(Verdict), dtype=np.uint8)))
        ringed = self._pixel[np.concatenate(groups[2 * len(Verdict) :]), None]
        for width, color in ((thin + 5, colors().text), (thin + 3, colors().canvas)):
            canvas[ringed + self._brushes[width]] = QColor(color).rgb()
        for layer, verdict in product(range(3), (Verdict.SAFE, Verdict.BOTTOMLESS, Verdict.HURT, Verdict.DEAD)):
            if not len(mine := groups[layer * len(Verdict) + verdict]):
                continue
            width, ink = (thin if layer else 1) + _HEAVIER.get(verdict, 0), ledge_color(verdict, layer > 0).rgb()
            if verdict is Verdict.BOTTOMLESS:
                mine = mine[self._dot[mine]]
            canvas[self._brushes[width][:, None] + self._pixel[mine]] = ink
            if verdict is Verdict.HURT:
                mine = mine[self._tooth[mine]]
                canvas[self._pixel[mine, None] + self._teeth[self._owner[mine]]] = ink


def _steps_within(start: Floats, pace: Floats, size: NDArray[Any]) -> tuple[Floats, Floats]:
    """The first and last step of each line that can be in the picture: close up, a ledge is far longer than that."""
    pace = np.where(np.abs(pace) < 1e-6, 1e-6, pace)
    near, far = -start / pace, (size - start) / pace
    return np.minimum(near, far).max(axis=1), np.maximum(near, far).min(axis=1)
