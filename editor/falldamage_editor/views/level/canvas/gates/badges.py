"""The signs of gates: a padlock on a gate, a key, and a target on a place that must be visited."""

from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPainterPath, QPen, QPixmap

from falldamage.levels.locks import Locks
from falldamage_editor.views.level.canvas.gate_map import Emphasis
from falldamage_editor.views.level.palette import clear_pixmap, gate_color, sized
from falldamage_editor.widgets.colors import Colors, colors, tint

_SIDE, _QUIET_SIDE = 22, 16  # pixels


class Glyph(Enum):
    SHUT = auto()
    OPEN = auto()
    KEY = auto()
    PLACE = auto()
    TAKEN = auto()


class BadgeLook(NamedTuple):
    glyph: Glyph
    emphasis: Emphasis = Emphasis.ON_THE_WAY
    note: str = ""
    """Written beside the glyph: the number of a visit, or a question mark for a guess."""
    note_color: str = ""


@lru_cache(maxsize=256)
def badge_picture(look: BadgeLook, font: QFont, ratio: float, shades: Colors) -> QPixmap:
    """The glyph is in a square at its left end. A gate's has corners, and any other is round."""
    is_quiet, is_chosen = look.emphasis is Emphasis.QUIET, look.emphasis is Emphasis.CHOSEN
    side, color = _QUIET_SIDE if is_quiet else _SIDE, QColor(gate_color())
    font = sized(font, 10 if is_quiet else 12)
    font.setBold(True)
    extra = QFontMetrics(font).horizontalAdvance(look.note) + side // 3 if look.note else 0
    picture, box = clear_pixmap(side + extra, side, ratio), QRectF(1, 1, side + extra - 2, side - 2)
    radius = 3 if look.glyph in (Glyph.SHUT, Glyph.OPEN) else box.height() / 2
    ground, ink = (color, QColor(shades.canvas)) if is_chosen else (tint(shades.canvas, 0.6 if is_quiet else 1), color)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(font)
        painter.setPen(QPen(Qt.PenStyle.NoPen) if is_quiet else QPen(QColor(look.note_color or color), 1.4))
        painter.setBrush(QColor(look.note_color) if look.note_color else ground)
        painter.drawRoundedRect(box, radius, radius)
        if look.note_color:
            painter.setBrush(ground)
            painter.drawEllipse(QRectF(1, 1, side - 2, side - 2))
        painter.setPen(QColor(shades.canvas) if look.note_color else ink)
        left = side - (1 if look.note_color else 4)
        painter.drawText(QRectF(left, 0, side + extra - 3 - left, side), Qt.AlignmentFlag.AlignCenter, look.note)
        painter.translate(side / 2, side / 2)
        painter.scale(side / _SIDE, side / _SIDE)
        _draw_glyph(painter, look.glyph, ink)
    return picture


def _draw_glyph(painter: QPainter, glyph: Glyph, ink: QColor) -> None:
    """Around the origin, within 7 pixels of it."""
    painter.setPen(QPen(ink, 1.7, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if glyph is Glyph.KEY:
        painter.rotate(-45)
        painter.drawEllipse(QPointF(-3.8, 0), 2.6, 2.6)
        painter.drawLines([QLineF(-1, 0, 6.2, 0), QLineF(6.2, 0, 6.2, 2.6), QLineF(3.2, 0, 3.2, 2.2)])
    elif glyph is Glyph.PLACE:
        painter.drawEllipse(QPointF(), 5.4, 5.4)
        painter.setBrush(ink)
        painter.drawEllipse(QPointF(), 1.4, 1.4)
    elif glyph is Glyph.TAKEN:
        painter.drawPolyline([QPointF(-4.5, 0.5), QPointF(-1.5, 3.5), QPointF(4.5, -3.5)])
    else:
        swung = 2.6 if glyph is Glyph.OPEN else 0  # the body and the shackle move apart
        shackle = QPainterPath(QPointF(swung - 2.8, 0))
        shackle.arcTo(QRectF(swung - 2.8, -6, 5.6, 5.6), 180, -180)
        shackle.lineTo(swung + 2.8, -2 if swung else 0)
        painter.drawPath(shackle)
        painter.fillRect(QRectF(-4.8 - swung * 0.6, -1, 9.6 - swung / 2, 7), ink)


def legend_signs(locks: Locks, font: QFont, ratio: float) -> list[tuple[QPixmap, str]]:
    """Only those that the level has."""
    signs = [(Glyph.SHUT, "Gate"), (Glyph.KEY, "Key")] * bool(locks.gates)
    signs += [(Glyph.PLACE, "Must visit")] * bool(locks.must_visit)
    return [(badge_picture(BadgeLook(glyph, Emphasis.QUIET), font, ratio, colors()), text) for glyph, text in signs]
