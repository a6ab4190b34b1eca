"""The curves of games and other presets, laid over the designer's."""

from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRect, QRectF
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from falldamage.rule.curve import Curve
from falldamage_editor.views.curve.items import PixelLayer, ToPixels, curve_line, read_out_box
from falldamage_editor.views.curve.labels import Labels
from falldamage_editor.widgets.colors import Colors, series_color


class Overlay(NamedTuple):
    name: str
    curve: Curve
    slot: int


class OverlayInputs(NamedTuple):
    """Everything needed to draw the compared curves. `own` and `avoid` are not drawn: labels keep clear of them."""

    overlays: list[Overlay]
    per_metre: float
    full: float
    shades: Colors
    own: Curve
    avoid: list[tuple[str, float, float]]
    obstacles: list[tuple[float, float]]
    avoided: list[QRect]
    """The points and the areas that the read-out's box avoids. That box is the first of `avoid`."""
    taken: list[QRectF]
    """The boxes of other layers' words, in pixels. Labels keep clear of them too."""


class Overlays(PixelLayer):
    """Other curves, each named on its line. They stand still during a drag, so Qt keeps them as a picture."""

    def __init__(self) -> None:
        super().__init__(1)
        self.setCacheMode(self.CacheMode.DeviceCoordinateCache)
        self.shown: OverlayInputs | None = None

    def show_scene(self, scene: OverlayInputs) -> None:
        if scene != self.shown:
            self.shown = scene
            self.setVisible(bool(scene.overlays))
            self.update()

    def draw(self, painter: QPainter, area: QRectF, pixel: ToPixels) -> None:
        if not (scene := self.shown):
            return
        lines = [curve_line(overlay.curve, scene.per_metre, scene.full, area, pixel) for overlay in scene.overlays]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for overlay, line in zip(scene.overlays, lines, strict=True):
            painter.setPen(QPen(QColor(series_color(overlay.slot)), 1))  # a wider pen is many times slower
            painter.drawPolyline(QPolygonF(line))
        (text, x, y), *others = scene.avoid
        obstacles = [pixel(*each) for each in scene.obstacles]
        taken = [read_out_box(painter.fontMetrics(), text, pixel(x, y), area, obstacles, scene.avoided)]
        taken += [read_out_box(painter.fontMetrics(), text, pixel(x, y), area) for text, x, y in others]
        labels = Labels(painter, area, [*taken, *scene.taken])
        own = _along(curve_line(scene.own, scene.per_metre, scene.full, area, pixel), area)
        ends = (pixel(0, 0).y(), pixel(0, scene.full).y())
        for overlay, line in zip(scene.overlays, lines, strict=True):
            spots = _along(line, area)
            # Every curve runs along no damage and full damage, so a label there is the last choice.
            apart = [spot for spot in spots if min(abs(spot.y() - end) for end in ends) > 1]
            spots = apart[::-1] + spots[::-1]
            color = series_color(overlay.slot)
            if not labels.write(overlay.name, color, spots[::2], own):
                labels.write(overlay.name, color, spots)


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
