"""The signs of play-tests: a pin where players fell from, and a diamond where they landed."""

from functools import lru_cache
from math import log10
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QPixmap

from falldamage.levels.arrays import Ints
from falldamage.levels.pricing import LedgeOutcome
from falldamage_editor.views.level.palette import clear_pixmap, hairline, outcome_color, sized
from falldamage_editor.widgets.colors import Colors, colors

LARGEST_PIN = 17
"""Its radius in pixels."""
_SMALLEST_PIN = 9
_RING = 3.5  # pixels wide
_SLICES = 20  # of the ring, so that a drag seldom needs a new picture


class PinLook(NamedTuple):
    text: str
    radius: int
    slices: tuple[int, ...]
    """How much of its ring each LedgeOutcome takes."""


def pin_radius(falls: int, most: int) -> int:
    """It grows with its share of the busiest place's falls, and always has room for its number."""
    by_share = _SMALLEST_PIN + (LARGEST_PIN - _SMALLEST_PIN) * ((falls - 1) / max(most, 20)) ** 0.5
    return round(max(by_share, _SMALLEST_PIN + 2.5 * min(int(log10(falls)), 2)))


def count_text(falls: int) -> str:
    return str(falls) if falls < 1000 else f"{round(falls / 1000)}k"


def ring_slices(tallies: Ints) -> Ints:
    """From a row of counts for each place. One death among a thousand landings still gets a slice."""
    return np.asarray(np.ceil(tallies * _SLICES / tallies.sum(axis=-1, keepdims=True)), dtype=np.intp)


@lru_cache(maxsize=1024)
def pin_picture(look: PinLook, font: QFont, ratio: float, shades: Colors) -> QPixmap:
    """The ring shows the share of each outcome. Where a fall kills, the middle is filled too."""
    side = 2 * look.radius + 2
    picture, middle = clear_pixmap(side, side, ratio), QPointF(side / 2, side / 2)
    kills = look.slices[LedgeOutcome.DEAD] > 0
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(shades.canvas))
        painter.drawEllipse(middle, look.radius + 1, look.radius + 1)
        if kills:
            painter.setBrush(QColor(shades.dead))
            painter.drawEllipse(middle, look.radius - _RING - 0.2, look.radius - _RING - 0.2)
        inset, turned = 1 + _RING / 2 - 0.4, 90 * 16  # Qt counts sixteenths of a degree, anticlockwise from the right
        for outcome in reversed(LedgeOutcome):
            if span := round(360 * 16 * look.slices[outcome] / sum(look.slices)):
                painter.setPen(QPen(QColor(outcome_color(outcome)), _RING - 0.8, c=Qt.PenCapStyle.FlatCap))
                painter.drawArc(QRectF(inset, inset, side - 2 * inset, side - 2 * inset), turned, -span)
                turned -= span
        font = sized(font, 11 if look.radius > 10 + len(look.text) else 10)
        font.setBold(True)
        painter.setFont(font)
        painter.setPen(QColor(shades.canvas if kills else shades.text))
        painter.drawText(QRectF(0, 0, side, side), Qt.AlignmentFlag.AlignCenter, look.text)
    return picture


@lru_cache(maxsize=32)
def ring_picture(outcome: int, radius: int, ratio: float, shades: Colors) -> QPixmap:
    """In place of a pin for which there is no room."""
    picture = clear_pixmap(2 * radius + 2, 2 * radius + 2, ratio)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(QColor(shades.canvas))
        for color, width in ((shades.canvas, 3.6), (outcome_color(outcome), 1.8)):
            painter.setPen(QPen(QColor(color), width))
            painter.drawEllipse(QPointF(radius + 1, radius + 1), radius - 1, radius - 1)
    return picture


@lru_cache(maxsize=64)
def diamond_picture(outcome: int, radius: int, ratio: float, shades: Colors) -> QPixmap:
    side, middle = 2 * radius + 2, radius + 1
    picture = clear_pixmap(side, side, ratio)
    corners = [QPointF(middle + radius * x, middle + radius * y) for x, y in ((0, -1), (1, 0), (0, 1), (-1, 0))]
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(hairline(shades.canvas, 1.2 * ratio))
        painter.setBrush(QColor(outcome_color(outcome)))
        painter.drawConvexPolygon(corners)
    return picture


def legend_signs(font: QFont, ratio: float) -> list[tuple[QPixmap, str]]:
    pin = pin_picture(PinLook("5", _SMALLEST_PIN, (3, 2, 0, 0)), font, ratio, colors())
    return [(pin, "Fell"), (diamond_picture(LedgeOutcome.SAFE, 5, ratio, colors()), "Landed")]
