"""What is drawn over any picture of the level, always facing the designer: flags, tags, the figure and bubbles."""

from functools import lru_cache
from itertools import accumulate, pairwise
from math import copysign
from typing import NamedTuple

import numpy as np
from pyqtgraph import arrayToQPath
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPainterPath, QPixmap

from falldamage.levels.drawing.outlines import box_outline
from falldamage.levels.level import Floats
from falldamage_editor.state.level.targets import GateTarget, MarkerKind, MarkerTarget, Target
from falldamage_editor.views.level.canvas.content import Flag, LevelContent, Tag
from falldamage_editor.views.level.canvas.picture import Camera
from falldamage_editor.views.level.palette import clear_pixmap, hairline, sized
from falldamage_editor.widgets.colors import Colors, colors
from falldamage_editor.widgets.figure import STANDING, draw_figure

_POLE = 24  # pixels
_FLAG_FOOT = QPointF(9, _POLE + 3)  # in its own picture
_BESIDE_FLAG = np.array([0.6, 0, 0])  # metres
_TAG_RISES = (14, -26, 40, -52)
"""Pixels down from its point at which a tag is tried. Just above a ledge, its height is written."""


def pixel_of(camera: Camera, point: Floats) -> QPointF | None:
    """None if it is out of the picture."""
    x, y = camera.pixels(point).tolist()
    return QPointF(x, y) if 0 <= x <= camera.width and 0 <= y <= camera.height else None


def path_through(lines: Floats) -> QPainterPath:
    """`lines` is line, point, and x and y in pixels. A line has a gap at any NaN."""
    x, y = np.concatenate([lines, np.full((len(lines), 1, 2), np.nan)], axis=1).reshape(-1, 2).T
    return arrayToQPath(x, y, connect="finite") if np.isfinite(x).any() else QPainterPath()


class PlacedTag(NamedTuple):
    tag: Tag
    picture: QPixmap
    leader: QLineF
    """The line from its point."""
    box: QRectF
    dots: list[QPointF]


class Arrangement(NamedTuple):
    """Where the flags and the tags go in one picture."""

    flags: list[tuple[Flag, QPointF]]
    tags: list[PlacedTag]
    taken: list[QRectF]
    """All the room that is no longer free."""

    def target_at(self, pixel: QPointF) -> Target | None:
        boxes: list[tuple[QRectF, Target | None]] = [
            (_flag_box(flag, at), flag.target) for flag, at in self.flags[::-1]
        ]
        boxes += [(placed.box, placed.tag.target) for placed in self.tags]
        return next((target for box, target in boxes if target and box.contains(pixel)), None)


def arrange(
    content: LevelContent, camera: Camera, font: QFont, ratio: float, covered: list[QRectF], avoided: list[QRectF]
) -> Arrangement:
    """No tag is put in a `covered` area, and in an `avoided` one only if it has no other room."""
    drawn = content.annotations
    places = _lowest_pixels(content, camera, [each.point for each in drawn.flags] + [each.point for each in drawn.tags])
    flags = [(flag, at) for flag, at in zip(drawn.flags, places, strict=False) if at is not None]
    taken, tags = [*covered, *(_flag_box(*each) for each in flags)], []
    for tag, at in zip(drawn.tags, places[len(drawn.flags) :], strict=True):
        picture = _tag_picture(tag.text, tag.color, tag.chosen, font, ratio, colors())
        tries = [taken + avoided, taken] if avoided else [taken]
        placings = (_place_tag(camera, tag, picture, at, boxes) for boxes in tries if at is not None)
        if placed := next(filter(None, placings), None):
            tags.append(placed)
            taken.append(placed.box.adjusted(-3, -3, 3, 3))
    return Arrangement(flags, tags, taken)


def flag_boxes(content: LevelContent, camera: Camera) -> list[QRectF]:
    flags = content.annotations.flags
    places = _lowest_pixels(content, camera, [flag.point for flag in flags])
    return [_flag_box(flag, at) for flag, at in zip(flags, places, strict=True) if at is not None]


def _lowest_pixels(content: LevelContent, camera: Camera, groups: list[Floats]) -> list[QPointF | None]:
    """For each group of points, the lowest that is in the picture. All are projected at once, which is far quicker."""
    if not groups:
        return []
    groups = [np.atleast_2d(group) for group in groups]
    points = np.concatenate(groups)
    pixels = camera.pixels(points)
    seen = content.band.holds(points[:, -1]) & ((pixels >= 0) & (pixels <= (camera.width, camera.height))).all(axis=1)
    down = np.where(seen, pixels[:, 1], -1)
    rows = [first + down[first:end].argmax() for first, end in pairwise([0, *accumulate(map(len, groups))])]
    return [QPointF(*pixels[row].tolist()) if seen[row] else None for row in rows]


def draw_arranged(painter: QPainter, arranged: Arrangement) -> None:
    for flag, at in arranged.flags:
        draw_flag(painter, at, flag)
    for placed in arranged.tags:  # all the leaders first, so that none crosses another tag's words
        painter.setPen(hairline(placed.tag.color))
        painter.drawLine(placed.leader)
        painter.setBrush(QColor(colors().canvas))
        for dot in placed.dots:
            painter.drawEllipse(dot, 3, 3)
    for placed in arranged.tags:
        painter.drawPixmap(placed.box.topLeft().toPoint(), placed.picture)


def _flag_box(flag: Flag, at: QPointF) -> QRectF:
    if flag.target.kind in (MarkerKind.LINK, MarkerKind.REGION):
        return QRectF(at.x() - 9, at.y() - 9, 18, 18)
    return QRectF(at.x() - 7, at.y() - _POLE - 3, 21, _POLE + 9)


def draw_flag(painter: QPainter, at: QPointF, flag: Flag) -> None:
    ratio = painter.device().devicePixelRatioF()
    picture = _flag_picture(flag.target.kind, flag.target.end, flag.color, flag.chosen, ratio, colors())
    painter.drawPixmap(at - _FLAG_FOOT, picture)


@lru_cache(maxsize=64)  # smooth lines and text are slow, and every frame of an orbit shows the same flags and tags
def _flag_picture(kind: MarkerKind, end: int, color: str, chosen: bool, ratio: float, shades: Colors) -> QPixmap:
    """A start has a pennant, a goal a chequered flag, a link a ring at each end, and a region a square."""
    picture, top = clear_pixmap(_POLE, _POLE + 12, ratio), _FLAG_FOOT - QPointF(0, _POLE)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(hairline(shades.text if chosen else color, 2))
        painter.setBrush(QColor(shades.canvas if kind is MarkerKind.LINK and not end else color))
        if kind is MarkerKind.LINK:
            painter.drawEllipse(_FLAG_FOOT, 5, 5)
            return picture
        if kind is MarkerKind.REGION:
            painter.drawRect(QRectF(_FLAG_FOOT.x() - 4, _FLAG_FOOT.y() - 4, 8, 8))
            return picture
        painter.drawEllipse(_FLAG_FOOT, 2.5, 1.2)
        painter.drawLine(_FLAG_FOOT, top)
        if kind is MarkerKind.START:
            painter.drawPolygon([top, top + QPointF(12, 5), top + QPointF(0, 10)])
        else:
            painter.drawRect(QRectF(top.x(), top.y(), 12, 8))
            for column, row in ((0, 1), (1, 0), (2, 1)):
                painter.fillRect(QRectF(top.x() + 4 * column, top.y() + 4 * row, 4, 4), QColor(shades.canvas))
    return picture


def _place_tag(camera: Camera, tag: Tag, picture: QPixmap, at: QPointF, taken: list[QRectF]) -> PlacedTag | None:
    """The side away from the middle is tried first."""
    size = picture.deviceIndependentSize()
    area, outer = QRectF(2, 2, camera.width - 4, camera.height - 4), 1 if at.x() > camera.width / 2 else -1
    beside_flag = [(16, -12), (-16, -12)] if isinstance(tag.target, MarkerTarget | GateTarget) else []
    for right, down in beside_flag + [(14 * side, down) for down in _TAG_RISES for side in (outer, -outer)]:
        corner = at + QPointF(right, down)
        box = QRectF(corner - QPointF(size.width() * (right < 0), size.height() * (down < 0)), size)
        if area.contains(box) and not any(map(box.intersects, taken)):
            leader = QLineF(at, corner + QPointF(copysign(2, right), copysign(2, down)))
            dots = [pixel_of(camera, point) for point in tag.point] if tag.dotted else []
            return PlacedTag(tag, picture, leader, box, [dot for dot in dots if dot is not None])
    return None


@lru_cache(maxsize=128)
def _tag_picture(text: str, color: str, chosen: bool, font: QFont, ratio: float, shades: Colors) -> QPixmap:
    font = sized(font, 12)
    metrics = QFontMetrics(font)
    box = QRectF(0.5, 0.5, metrics.horizontalAdvance(text) + 16, metrics.height() + 6)
    picture = clear_pixmap(box.width() + 1, box.height() + 1, ratio)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(font)
        painter.setPen(hairline(color))
        painter.setBrush(QColor(color if chosen else shades.canvas))
        painter.drawRoundedRect(box, 5, 5)
        painter.setPen(QColor(shades.canvas if chosen else color))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
    return picture


def draw_standing(painter: QPainter, content: LevelContent, camera: Camera) -> None:
    """The character at its true size, on the selected ledge or at the start, unless it would be too small to see."""
    if fall := content.annotations.fall:
        feet, smallest = fall.arc[0] - fall.outward * 0.4, 12
    elif len(starts := content.priced.survey.starts):
        feet, smallest = starts[0] - _BESIDE_FLAG[: starts.shape[1]], 22
    else:
        return
    tall = content.priced.body_height * camera.scale_at(feet)
    if smallest <= tall <= 400 and content.band.holds(feet[-1]) and (at := pixel_of(camera, feet)) is not None:
        draw_figure(painter, at, tall, STANDING, colors().text)


def draw_sketch(painter: QPainter, camera: Camera, box: Floats) -> None:
    """The box that is being dragged out."""
    pixels = camera.pixels(box_outline(box))
    painter.setPen(hairline(colors().accent, 2))
    painter.drawLines(
        [QLineF(*one, *other) for one, other in pairwise(pixels.tolist()) if np.isfinite([one, other]).all()]
    )


def draw_bubble(painter: QPainter, area: QRectF, at: QPointF, lines: list[str], color: str) -> None:
    """A box of text beside the pointer, which stays inside `area`."""
    metrics = painter.fontMetrics()
    width, height = max(map(metrics.horizontalAdvance, lines)) + 16, metrics.height() * len(lines) + 8
    left = at.x() + 14 if at.x() + 16 + width <= area.right() else at.x() - 14 - width
    top = at.y() - 12 - height if at.y() - 14 - height >= area.top() else at.y() + 20
    box = QRectF(left, top, width, height)
    painter.setPen(hairline(colors().border))
    painter.setBrush(QColor(colors().panel))
    painter.drawRoundedRect(box, 4, 4)
    for index, line in enumerate(lines):
        painter.setPen(QColor(colors().muted if index else color))
        painter.drawText(box.topLeft() + QPointF(8, 4 + metrics.ascent() + index * metrics.height()), line)
