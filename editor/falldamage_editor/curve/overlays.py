"""What is laid over the designer's curve: other curves and the named drops, with labels that keep clear."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QPolygonF

from falldamage.simulation.curve import Curve
from falldamage_editor.curve.items import Layer, ReadOut, read_out_box
from falldamage_editor.theme import Colors, colors, series_color, tint

Pixel = Callable[[float, float], QPointF]
_MOST_MARKERS, _MOST_MARKER_LABELS = 150, 20
_LONGEST_LABEL = 190


class Overlay(NamedTuple):
    name: str
    curve: Curve
    slot: int


class Marker(NamedTuple):
    x: float
    y: float
    text: str
    color: str


class Scene(NamedTuple):
    """All that the other curves' picture depends on. `own` and `avoid` are only what its labels keep clear of."""

    overlays: list[Overlay]
    per_metre: float
    full: float
    shades: Colors
    own: Curve
    avoid: list[tuple[str, float, float]]


class _Labels:
    def __init__(self, painter: QPainter, area: QRectF, taken: list[QRectF]) -> None:
        font = QFont(painter.font())
        font.setPointSizeF(font.pointSizeF() * 0.92)
        painter.setFont(font)
        self.painter, self.area, self.taken = painter, area.adjusted(0, 20, 0, 0), taken

    def write(self, text: str, color: str, spots: Iterable[QPointF], lines: Sequence[QPointF] = ()) -> bool:
        """Write beside the first spot where the text covers no other label, and none of the points of `lines`."""
        metrics = self.painter.fontMetrics()
        text = metrics.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, _LONGEST_LABEL)
        width, height = metrics.horizontalAdvance(text) + 4, metrics.height()
        for spot in spots:
            for right, down in ((5, 3), (-5 - width, -3 - height), (5, -3 - height), (-5 - width, 3)):
                box = QRectF(spot.x() + right, spot.y() + down, width, height)
                if self.area.contains(box) and not any(map(box.intersects, self.taken)):
                    if any(map(box.adjusted(-3, -3, 3, 3).contains, lines)):
                        continue
                    self.taken.append(box)
                    self.painter.fillRect(box, tint(colors().canvas, 0.6))
                    self.painter.fillRect(QRectF(spot.x() - 2, spot.y() - 2, 4, 4), QColor(color))  # whose label it is
                    self.painter.setPen(QColor(color))
                    self.painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
                    return True
        return False


class Overlays(Layer):
    """Other curves, each named on its line. They stand still during a drag, so Qt keeps them as a picture."""

    def __init__(self) -> None:
        super().__init__(1)
        self.setCacheMode(self.CacheMode.DeviceCoordinateCache)
        self.shown: Scene | None = None
        self.labelled: list[str] = []

    def show_scene(self, scene: Scene) -> None:
        if scene != self.shown:
            self.shown = scene
            self.setVisible(bool(scene.overlays))
            self.update()

    def draw(self, painter: QPainter, area: QRectF, pixel: Pixel) -> None:
        if not (scene := self.shown):
            return
        lines = [_line(overlay.curve, scene, area, pixel) for overlay in scene.overlays]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for overlay, line in zip(scene.overlays, lines, strict=True):
            painter.setPen(QPen(QColor(series_color(overlay.slot)), 1))  # a wider pen is many times slower
            painter.drawPolyline(QPolygonF(line))
        labels = _Labels(painter, area, [read_out_box(painter, text, pixel(x, y), area) for text, x, y in scene.avoid])
        own, ends = _along(_line(scene.own, scene, area, pixel), area), (pixel(0, 0).y(), pixel(0, scene.full).y())
        self.labelled = []
        for overlay, line in zip(scene.overlays, lines, strict=True):
            spots = _along(line, area)
            # Places off the floor and the ceiling come first, since every curve shares those.
            apart = [spot for spot in spots if min(abs(spot.y() - end) for end in ends) > 1]
            spots = apart[::-1] + spots[::-1]
            color = series_color(overlay.slot)
            if labels.write(overlay.name, color, spots[::2], own) or labels.write(overlay.name, color, spots):
                self.labelled.append(overlay.name)


def _line(curve: Curve, scene: Scene, area: QRectF, pixel: Pixel) -> list[QPointF]:
    line = []
    for height, share in zip(curve.heights, curve.shares, strict=True):
        line.append(pixel(height * scene.per_metre, share * scene.full))
        if line[-1].x() > area.right():
            return line
    return [*line, QPointF(area.right(), line[-1].y())]


def _along(line: list[QPointF], area: QRectF) -> list[QPointF]:
    """Evenly spaced places on the part of a line that is in view."""
    spots, walked = [], 0.0
    for start, end in pairwise(line):
        piece = QLineF(start, end)
        length = min(piece.length(), 4000)
        while walked < length:
            spots.append(piece.pointAt(walked / piece.length()))
            walked += 12
        walked -= length
    return list(filter(area.contains, spots))


class Markers(Layer):
    """The named drops, at their fall heights."""

    def __init__(self, read_out: ReadOut) -> None:
        super().__init__(6)
        self.read_out = read_out
        self.markers: Sequence[Marker] = ()

    def draw(self, painter: QPainter, area: QRectF, pixel: Pixel) -> None:
        if not self.markers:
            return
        placed = ((marker, pixel(marker.x, marker.y)) for marker in self.markers)
        shown = [(marker, at) for marker, at in placed if area.contains(at)][:_MOST_MARKERS]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for marker, at in shown:
            painter.setBrush(QColor(marker.color))
            painter.drawPolygon([at + QPointF(*corner) for corner in ((0, -6), (6, 0), (0, 6), (-6, 0))])
        text = self.read_out.text
        labels = _Labels(
            painter, area, [read_out_box(painter, text, pixel(*self.read_out.point), area)] if text else []
        )
        for marker, at in shown[:_MOST_MARKER_LABELS]:
            labels.write(marker.text, marker.color, [at])
