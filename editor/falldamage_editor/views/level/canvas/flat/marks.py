"""Ledges on the picture. Each outcome has a shape as well as a colour."""

from collections.abc import Callable
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPainter, QPainterPath, QPen, QPolygonF

from falldamage.levels.arrays import Mask
from falldamage.levels.level import Floats
from falldamage.levels.pricing import LedgeOutcome
from falldamage.levels.results import Ledges
from falldamage.levels.trapezoids import Indices, spread
from falldamage.model.fields import Quantity
from falldamage_editor.state.level.priced import PricedLevel
from falldamage_editor.views.level.canvas.flat.camera import FlatCamera
from falldamage_editor.views.level.palette import hairline, outcome_color
from falldamage_editor.widgets.colors import colors, mixed, tint

MOST_SIGNS = 250
"""More side-view ledges than this would hide each other, and are drawn as lines."""
_MOST_CAPTIONS = 80
_HEAVIER = {LedgeOutcome.BOTTOMLESS: 1, LedgeOutcome.DEAD: 2}


def pixels_of(image: QImage) -> NDArray[np.uint32]:
    """The image's own memory, by row and column."""
    return np.frombuffer(image.bits(), np.uint32).reshape(image.height(), -1)


def _mark_color(outcome: int, reached: bool) -> QColor:
    return QColor(outcome_color(outcome)) if reached else mixed(colors().rock, outcome_color(outcome), 0.5)


def draw_sign(painter: QPainter, at: QPointF, outcome: int, color: QColor, size: float = 4.5) -> None:
    """A dot is safe, a triangle hurts, a cross kills, and an open arrowhead is bottomless."""
    x, y = at.x(), at.y()
    painter.setBrush(color)
    painter.setPen(Qt.PenStyle.NoPen)
    if outcome == LedgeOutcome.SAFE:
        painter.drawEllipse(at, size * 0.9, size * 0.9)
    elif outcome == LedgeOutcome.HURT:
        wide, low = size * 1.15, y + size * 0.85
        painter.drawConvexPolygon([QPointF(x, y - wide), QPointF(x + wide, low), QPointF(x - wide, low)])
    else:
        arm = size * 0.8
        painter.setPen(QPen(color, size * 0.55, c=Qt.PenCapStyle.RoundCap))
        tip = arm if outcome == LedgeOutcome.DEAD else 0
        painter.drawLines([QLineF(x + side * arm, y - arm, x - side * tip, y + arm) for side in (-1, 1)])


class Caption(NamedTuple):
    box: QRectF
    text: str
    color: str


class Signs:
    """For a side view: a sign on each edge, and the way down from it."""

    def __init__(self, priced: PricedLevel, shown: Indices, camera: FlatCamera, arcs: list[Floats]) -> None:
        self._shown = shown
        self._places = [camera.point(point) for point in priced.ledges.start[shown]]
        self._arcs: list[QPolygonF] = [camera.line(arc) for arc in arcs]
        self._size = min(max(camera.scale * 0.6, 3), 5)

    def captions(
        self, metrics: QFontMetrics, priced: PricedLevel, camera: FlatCamera, covered: list[QRectF], lines: QPainterPath
    ) -> list[Caption]:
        """The fall height above each edge, on whichever side is clear of what is `covered` and of the `lines`."""
        if len(self._places) > _MOST_CAPTIONS or camera.scale < 5:
            return []
        taken = covered + [QRectF(at.x() - 5, at.y() - 5, 10, 10) for at in self._places]
        picture, found = QRectF(0, 0, camera.width, camera.height), []
        for at, ledge in zip(self._places, self._shown.tolist(), strict=True):
            if (fall := priced.worst(ledge)).surface is None:
                continue
            text = priced.units.show(fall.height, Quantity.LENGTH, 1)
            width, outward = metrics.horizontalAdvance(text) + 4, 1 if priced.ledges.outward[ledge, 0] > 0 else -1
            for left in (at.x() + 7, at.x() - 7 - width)[::outward]:
                box = QRectF(left, at.y() - 5.5 - metrics.height(), width, metrics.height())
                if picture.contains(box) and not any(map(box.intersects, taken)) and not lines.intersects(box):
                    taken.append(box)
                    found.append(
                        Caption(box, text, colors().muted if priced.ledges.reachable[ledge] else colors().faint)
                    )
                    break
        return found

    def paint(self, image: QImage, priced: PricedLevel) -> None:
        outcomes, changed = priced.prices.outcome[self._shown].tolist(), priced.changed[self._shown].tolist()
        reached = priced.ledges.reachable[self._shown].tolist()
        shades = {key: _mark_color(*key) for key in set(zip(outcomes, reached, strict=True))}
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

    def __init__(
        self,
        ledges: Ledges,
        shown: Indices,
        camera: FlatCamera,
        image: QImage,
        covers: Callable[[Floats], Mask] | None = None,
    ) -> None:
        """`covers` says which points lie under something, such as a bridge. There a ledge is dimmed."""
        ratio, stride = image.devicePixelRatio(), image.bytesPerLine() // 4
        unit = max(int(ratio + 0.25), 1)
        self._close = camera.scale >= 5
        # Walk along each ledge a pixel at a time. Out come the pixels in view, as offsets into the image's memory
        # (`_pixel`), and the ledge that each belongs to (`_owner`).
        start, end = (camera.pixels(points[shown]) * ratio for points in (ledges.start, ledges.end))
        size, margin = np.array([image.width(), image.height()]), 7 * unit
        steps = np.maximum(np.abs(end - start).max(axis=1, initial=0), 1)
        pace = (end - start) / steps[:, None]
        first, last = _steps_within(start, pace, size)
        index, step = spread(np.maximum(first, 0).astype(np.intp), np.minimum(last, steps + 1).astype(np.intp))
        pixels = (start[index] + pace[index] * step[:, None]).astype(np.intp)
        inside = ((pixels >= margin) & (pixels < size - margin)).all(axis=1)
        self._owner, self._pixel = shown[index[inside]], pixels[inside] @ (1, stride)
        share = (step / steps[index])[inside, None]
        points = ledges.start[self._owner] * (1 - share) + ledges.end[self._owner] * share
        self._in_sight = ~covers(points) if covers else np.ones(len(points), dtype=np.bool_)
        # Which of those pixels carry a dot or a tooth. They are spaced by their place in the image, and not from each
        # ledge's start, so that the pattern stays even along a row of short ledges.
        along = np.where(np.abs(pace[index, 0]) >= np.abs(pace[index, 1]), pixels[:, 0], pixels[:, 1])[inside] // unit
        self._dot = (along % 5 == 0) | (steps[index[inside]] < 4 * unit) & (step[inside] == 0)
        self._tooth = along % 6 == 0
        # Offsets to add to a pixel: a tooth that points outward for each ledge, and a square brush for each width.
        reach = np.arange(1, (5 if self._close else 3) * unit)[:, None]
        self._teeth = np.round(ledges.outward[:, None, :2] * (1, -1) * reach).astype(np.intp) @ (1, stride)
        spans = (np.arange(width * unit) - width * unit // 2 for width in range(8))
        self._brushes = [(span[:, None] * stride + span).ravel() for span in spans]

    def paint(self, image: QImage, priced: PricedLevel) -> None:
        self.stamp(image, priced.prices.outcome, priced.ledges.reachable, priced.changed)

    def stamp(self, image: QImage, outcomes: NDArray[Any], reached: NDArray[Any], changed: NDArray[Any]) -> None:
        canvas = pixels_of(image).ravel()
        thin = 2 if self._close else 1
        # Pixels are grouped by layer and outcome, and group `layer * len(LedgeOutcome) + outcome` is painted at once.
        # The layers, from the bottom: 0 is unreached or covered, 1 is reached, 2 has changed.
        # In each, worse outcomes go on top.
        layers = np.where(changed, 2, reached).astype(np.uint8)[self._owner] * self._in_sight
        codes = layers * np.uint8(len(LedgeOutcome)) + outcomes.astype(np.uint8)[self._owner]
        order = np.argsort(codes, kind="stable")
        groups = np.split(order, np.searchsorted(codes[order], np.arange(1, 3 * len(LedgeOutcome), dtype=np.uint8)))
        ringed = self._pixel[np.concatenate(groups[2 * len(LedgeOutcome) :]), None]
        for width, color in ((thin + 5, colors().text), (thin + 3, colors().canvas)):
            canvas[ringed + self._brushes[width]] = QColor(color).rgb()
        for layer, outcome in product(
            range(3), (LedgeOutcome.SAFE, LedgeOutcome.BOTTOMLESS, LedgeOutcome.HURT, LedgeOutcome.DEAD)
        ):
            if not len(mine := groups[layer * len(LedgeOutcome) + outcome]):
                continue
            width, ink = (thin if layer else 1) + _HEAVIER.get(outcome, 0), _mark_color(outcome, layer > 0).rgb()
            if outcome is LedgeOutcome.BOTTOMLESS:
                mine = mine[self._dot[mine]]
            canvas[self._brushes[width][:, None] + self._pixel[mine]] = ink
            if outcome is LedgeOutcome.HURT:
                mine = mine[self._tooth[mine]]
                canvas[self._pixel[mine, None] + self._teeth[self._owner[mine]]] = ink


def _steps_within(start: Floats, pace: Floats, size: NDArray[Any]) -> tuple[Floats, Floats]:
    """The first and last step of each line that can be in the picture: close up, a ledge is far longer than that."""
    pace = np.where(np.abs(pace) < 1e-6, 1e-6, pace)
    near, far = -start / pace, (size - start) / pace
    return np.minimum(near, far).max(axis=1), np.maximum(near, far).min(axis=1)
