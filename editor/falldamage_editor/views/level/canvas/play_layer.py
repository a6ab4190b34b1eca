"""Play-tests over any picture of the level, on a clear sheet of their own.

The signs are laid out once for a camera, and none overlaps another. So a step of a drag draws again only those that
change colour.
"""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QMargins, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPixmap

from falldamage.levels.arrays import Ints, Mask
from falldamage.levels.level import Floats
from falldamage.levels.pricing import LedgeOutcome
from falldamage_editor.state.cache import Cache
from falldamage_editor.state.level.play.priced import (
    PricedPlay,
    WatchedFalls,
    falls_in_words,
    results_in_words,
    worst_of,
)
from falldamage_editor.state.level.targets import PlayedPlaceTarget
from falldamage_editor.views.level.canvas import play_signs as signs
from falldamage_editor.views.level.canvas.content import LevelContent, PlayContent
from falldamage_editor.views.level.canvas.overlay import path_through
from falldamage_editor.views.level.canvas.picture import Camera
from falldamage_editor.views.level.palette import clear_pixmap, hairline, outcome_color
from falldamage_editor.widgets.colors import colors, tint

_ROOM_FOR_A_PIN = 18_000  # square pixels of the picture, so that the level still shows between them
_MOST_TRIES = 150  # of places to give a pin
_MOST_RINGS, _MOST_DIAMONDS, _MOST_TRAILS = 150, 200, 300
_MOST_KEPT_CLEAR = 24
_RING_RADIUS = 4
_FLAG, _FLAG_RADIUS = QPointF(5, -16), 9  # the cloth of a start's or a goal's flag, from its foot
_STEMS = (7, 28)  # pixels from a pin's rim to its place: the longer clears a flag or another pin
_LEANS = ((0.6, -0.8), (0, -1), (-0.6, -0.8))
"""Where a pin is tried. The first is over the drop, which leaves room for the figure on the edge."""


class _Sign(NamedTuple):
    row: int
    """A place, or for a diamond a landing spot."""
    middle: QPointF
    radius: int

    @property
    def box(self) -> QRect:
        x, y, half = int(self.middle.x()), int(self.middle.y()), self.radius + 1
        return QRect(x - half, y - half, 2 * half, 2 * half)


class _Room:
    """The pixels of a picture that no sign has taken yet."""

    def __init__(self, camera: Camera) -> None:
        self._taken = np.zeros((camera.height, camera.width), dtype=np.bool_)

    def take(self, row: int, x: float, y: float, radius: int) -> _Sign | None:
        x, y, half = round(x), round(y), radius + 1
        square = self._taken[max(y - half, 0) : y + half, max(x - half, 0) : x + half]
        if square.shape != (2 * half, 2 * half) or square.any():
            return None
        square[:] = True
        return _Sign(row, QPointF(x, y), radius)


class PlayLayer:
    """For one camera, and one ranking of the places."""

    def __init__(self, content: LevelContent, played: PlayContent, camera: Camera, font: QFont, ratio: float) -> None:
        self._shapes = shapes = played.priced.shapes
        self._band, self._camera, self._font, self._ratio = content.band, camera, font, ratio
        is_open = content.band.holds(shapes.tops[:, -1]) & ~shapes.cut_away[content.uncovered]
        order = played.ranking.order
        order, room = order[is_open[order]], _Room(camera)
        self._most_falls = int(shapes.counts[played.ranking.order].max(initial=1))
        seen = order[self._sees(shapes.tops[order])]
        flags = np.vstack([content.priced.survey.starts, content.priced.survey.goals])
        for x, y in camera.pixels(flags[self._sees(flags)]).tolist():
            room.take(0, x + _FLAG.x(), y + _FLAG.y(), _FLAG_RADIUS)
        self.pins = self._lay_out_pins(seen, room)
        # A place whose edge is out of the picture may still have its landings in it.
        with_landings = np.concatenate([_rows(self.pins), order[~np.isin(order, seen)]])
        self.diamonds = self._lay_out_diamonds(with_landings, room)
        self.rings = self._lay_out_rings(seen[~np.isin(seen, _rows(self.pins))], room)
        self.taken = [QRectF(pin.box) for pin in self.pins]
        self.landings = [QRectF(diamond.box) for diamond in self.diamonds[:_MOST_KEPT_CLEAR]]
        """No tag covers what is `taken`, and it keeps clear of these if it can."""
        self._inked = QRectF()
        """Around all that is on the sheet. The rest is not worth copying for each frame."""
        self._lines = self._drawn_lines(is_open if played.trails else None)
        self._sheet = self._lines.copy()
        self._signs = [*self.pins, *self.rings, *self.diamonds]
        for sign in self._signs:
            self._inked = self._inked.united(sign.box.marginsAdded(QMargins(*[max(_STEMS) + 1] * 4)))
        self._inked = QRectF(self._inked.toAlignedRect().intersected(QRect(0, 0, camera.width, camera.height)))
        self._stand_ins = shapes.stand_ins.of_places(_rows(self.pins), _rows(self.rings))
        falls = np.append(self._stand_ins.fall, shapes.spots.fall[_rows(self.diamonds)])
        self._watched = WatchedFalls(shapes.laid.play, falls)
        self._looks = np.full((len(self._signs), len(LedgeOutcome)), -1)
        """For a pin its slices, and for another sign its outcome."""
        self._cache = Cache()

    def target_at(self, pixel: QPointF) -> PlayedPlaceTarget | None:
        for index, sign in enumerate(self._signs):
            if sign.box.contains(pixel.toPoint()):
                is_diamond = index >= len(self.pins) + len(self.rings)
                return self._shapes.target_of(int(self._shapes.spots.place[sign.row]) if is_diamond else sign.row)
        return None

    def bubble(self, priced: PricedPlay, target: PlayedPlaceTarget) -> tuple[list[str], str] | None:
        if (place := self._cache.get("hovered", target, lambda: priced.shapes.place_of(target))) is None:
            return None
        tally = priced.tally(place)
        return [f"{falls_in_words(tally)} from here", results_in_words(tally)], outcome_color(int(worst_of(tally)))

    def paint(self, painter: QPainter, played: PlayContent) -> None:
        self.recolor(played)
        area, ratio = self._inked, self._ratio
        painter.drawPixmap(area, self._sheet, QRectF(area.topLeft() * ratio, area.size() * ratio))
        if played.place is not None:
            self._mark(painter, played.priced, played.place)

    def recolor(self, played: PlayContent) -> QRect:
        """Returns the part of the picture that looks different now."""
        area = QRect()
        if played.priced.shapes is not self._shapes or not self._cache.is_new(
            "rule", (played.priced, played.is_hurried)
        ):
            return area
        before, self._looks = self._looks, self._looks_of(played)
        if changed := np.flatnonzero((before != self._looks).any(axis=1)).tolist():
            with QPainter(self._sheet) as painter:
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
                boxes = [self._signs[index].box for index in changed]
                for box in boxes:
                    painter.setClipRect(box)
                    painter.drawPixmap(0, 0, self._lines)
                painter.setClipping(False)
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
                for index, box in zip(changed, boxes, strict=True):
                    painter.drawPixmap(box.topLeft(), self._picture(index, self._looks[index].tolist()))
                    area = area.united(box)
        return area

    def _looks_of(self, played: PlayContent) -> Ints:
        few, pins, places = self._stand_ins, len(self.pins), len(self.pins) + len(self.rings)
        outcomes, looks = self._watched.outcomes(played.priced.judge_of), np.zeros_like(self._looks)
        if played.is_hurried:
            cells = few.place * len(LedgeOutcome) + outcomes[: len(few.fall)]
            tallies = np.bincount(cells, few.weight, places * len(LedgeOutcome)).reshape(-1, len(LedgeOutcome))
        else:
            tallies = played.priced.tallies(_rows(self._signs[:places]))
        looks[:pins], looks[pins:places, 0] = signs.ring_slices(tallies[:pins]), worst_of(tallies[pins:])
        looks[places:, 0] = outcomes[len(few.fall) :]
        return looks

    def _picture(self, index: int, look: list[int]) -> QPixmap:
        sign = self._signs[index]
        if index < len(self.pins):
            return self._pin_picture(sign, look)
        draw = signs.ring_picture if index < len(self.pins) + len(self.rings) else signs.diamond_picture
        return draw(look[0], sign.radius, self._ratio, colors())

    def _pin_picture(self, pin: _Sign, slices: list[int]) -> QPixmap:
        look = signs.PinLook(signs.count_text(int(self._shapes.counts[pin.row])), pin.radius, tuple(slices))
        return signs.pin_picture(look, self._font, self._ratio, colors())

    def _mark(self, painter: QPainter, priced: PricedPlay, place: int) -> None:
        """The selected place has a pin even where there was no room for one."""
        places = np.array([place])
        pins = [pin for pin in self.pins if pin.row == place]
        is_seen = self._sees(self._shapes.tops[places]) & self._band.holds(self._shapes.tops[places, -1])
        for pin in pins or self._lay_out_pins(places[is_seen], _Room(self._camera)):
            painter.setPen(hairline(colors().text, 2))
            painter.setBrush(QColor(colors().canvas))
            painter.drawLine(self._stem(pin))
            painter.drawEllipse(pin.middle, pin.radius + 3, pin.radius + 3)
            slices = signs.ring_slices(priced.tally(place)).tolist()
            painter.drawPixmap(pin.box.topLeft(), self._pin_picture(pin, slices))

    # Laying out

    def _sees(self, points: Floats) -> Mask:
        pixels = self._camera.pixels(points)
        return np.asarray(((pixels >= 0) & (pixels < (self._camera.width, self._camera.height))).all(axis=-1))

    def _lay_out_pins(self, places: Ints, room: _Room) -> list[_Sign]:
        camera, places, pins = self._camera, places[:_MOST_TRIES], list[_Sign]()
        tops, ends = camera.pixels(self._shapes.tops[places]), camera.pixels(self._shapes.arcs[places, -1])
        sides = np.where(ends[:, 0] < tops[:, 0], -1, 1).tolist()
        for place, (x, y), side in zip(places.tolist(), tops.tolist(), sides, strict=True):
            radius = signs.pin_radius(int(self._shapes.counts[place]), self._most_falls)
            offsets = [(right * (radius + stem), down * (radius + stem)) for stem in _STEMS for right, down in _LEANS]
            tries = (room.take(place, x + right * side, y + down, radius) for right, down in offsets)
            if pin := next(filter(None, tries), None):
                pins.append(pin)
            if len(pins) * _ROOM_FOR_A_PIN > camera.width * camera.height:
                break
        return pins

    def _lay_out_rings(self, places: Ints, room: _Room) -> list[_Sign]:
        places = places[: 2 * _MOST_RINGS]
        pixels = self._camera.pixels(self._shapes.tops[places]).tolist()
        rings = (room.take(place, x, y, _RING_RADIUS) for place, (x, y) in zip(places.tolist(), pixels, strict=True))
        return list(filter(None, rings))[:_MOST_RINGS]

    def _lay_out_diamonds(self, places: Ints, room: _Room) -> list[_Sign]:
        """Each place's busiest spot comes first, then each one's second, and so on."""
        spots, rank = self._shapes.spots, np.full(len(self._shapes.tops), -1)
        rank[places] = np.arange(len(places))
        rows = np.flatnonzero(rank[spots.place] >= 0)
        rows = rows[self._sees(spots.point[rows]) & self._band.holds(spots.point[rows, -1])]
        rows = rows[np.lexsort((rank[spots.place[rows]], spots.rank[rows]))][: 2 * _MOST_DIAMONDS]
        radii = np.round(4 + 4 * np.sqrt((spots.landings[rows] - 1) / spots.landings[rows].max(initial=20))).astype(
            np.intp
        )
        found = zip(rows.tolist(), self._camera.pixels(spots.point[rows]).tolist(), radii.tolist(), strict=True)
        return list(filter(None, (room.take(row, x, y, radius) for row, (x, y), radius in found)))[:_MOST_DIAMONDS]

    # The lines, which no rule changes

    def _stem(self, pin: _Sign) -> QLineF:
        return QLineF(QPointF(*self._camera.pixels(self._shapes.tops[pin.row]).tolist()), pin.middle)

    def _drawn_lines(self, with_trails: Mask | None) -> QPixmap:
        """`with_trails` has an element for each place. The lines are plain, which tells them from predicted arcs."""
        shapes, sheet = self._shapes, clear_pixmap(self._camera.width, self._camera.height, self._ratio)
        with QPainter(sheet) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            if with_trails is not None:
                trails = shapes.trails[with_trails[shapes.trail_places]]
                trails = trails[self._sees(trails[:, [0, -1]]).any(axis=1)][:_MOST_TRAILS]
                self._draw_lines(painter, trails, 0.35 if len(trails) < _MOST_TRAILS / 5 else 0.22)
            self._draw_lines(painter, shapes.arcs[_rows(self.pins)], 0.75)
            painter.setPen(hairline(colors().text))
            painter.drawLines([self._stem(pin) for pin in self.pins])
        return sheet

    def _draw_lines(self, painter: QPainter, lines: Floats, strength: float) -> None:
        if not len(lines):
            return
        pixels = np.where(self._band.holds(lines[..., -1:]), self._camera.pixels(lines), np.nan)
        painter.setPen(hairline(tint(colors().text, strength)))
        painter.drawPath(path := path_through(pixels))
        picture = QRectF(0, 0, self._camera.width, self._camera.height)
        self._inked = self._inked.united(path.boundingRect().adjusted(-1, -1, 1, 1).intersected(picture))


def _rows(laid_out: list[_Sign]) -> Ints:
    return np.array([sign.row for sign in laid_out], dtype=np.intp)
