"""What is drawn of gates over any picture: their badges, the lines to their keys, and the arrows on a way.

It is laid out once for a camera. The pointer and Play only choose other badges, so neither lays it out again.
"""

from functools import cache, cached_property, partial
from itertools import product
from math import hypot
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPainterPath, QPixmap, QPolygonF

from falldamage.levels.drawing.outlines import box_outline
from falldamage.levels.level import Floats
from falldamage.levels.locks import members
from falldamage_editor.state.level.targets import GateTarget, MarkerTarget
from falldamage_editor.state.level.walk import WalkMoment
from falldamage_editor.views.level.canvas.content import Flag, LevelContent
from falldamage_editor.views.level.canvas.gate_map import Emphasis, GateOrKey
from falldamage_editor.views.level.canvas.gates.badges import BadgeLook, Glyph, badge_picture
from falldamage_editor.views.level.canvas.gates.marks import GateMarks, JoinLines
from falldamage_editor.views.level.canvas.lanes import arrowheads
from falldamage_editor.views.level.canvas.overlay import path_through
from falldamage_editor.views.level.canvas.picture import Camera
from falldamage_editor.views.level.palette import clear_pixmap, gate_color, hairline
from falldamage_editor.widgets.colors import colors, tint

_ROOM_FOR_A_QUIET_BADGE = 8  # pixels to each side
_NUDGES = sorted(product((0, 24, -24, 48, -48), (0, -24, 24, -48)), key=lambda nudge: hypot(*nudge))
"""Pixels from its point at which a badge is tried."""
_JoinPaths = dict[tuple[Emphasis, bool], QPainterPath]


class PlacedBadge(NamedTuple):
    look: BadgeLook
    picture: QPixmap
    point: QPointF
    box: QRectF


class GateLayer:
    def __init__(
        self, content: LevelContent, marks: GateMarks, camera: Camera, font: QFont, ratio: float, taken: list[QRectF]
    ) -> None:
        """No badge covers what is `taken`."""
        self.marks, self._shown, self._map = marks, marks.shown, marks.shown.gate_map
        self._band, self._camera = content.band, camera
        self._picture = cache(partial(badge_picture, font=font, ratio=ratio, shades=colors()))
        self.badges = self._lay_out(list(taken))
        self.taken = [badge.box for badge in self.badges.values()]
        self._strokes, self._ratio = content.annotations.strokes, ratio

    # Pointing

    @property
    def handles(self) -> list[Flag]:
        """The keys that can be dragged. One of the file's must be selected first, or an orbit might move it."""
        movable = [marker for marker, key in self._map.keys.items() if key.is_own or marker == self._shown.selected]
        return [Flag(self._map.points[marker], gate_color(), marker) for marker in movable]

    def badge_at(self, pixel: QPointF) -> GateOrKey | None:
        return next((target for target, badge in self.badges.items() if badge.box.contains(pixel)), None)

    def gates_at(self, pixel: QPointF) -> list[tuple[GateTarget, Floats]]:
        """Those whose bars are drawn at this pixel unless a wall hides them, each with the middle of that face."""
        if not self._map.faces:
            return []
        owners, faces = [owner for owner, _ in self._map.faces], np.array([face for _, face in self._map.faces])
        # A face is convex, so the pointer is in it if it is on the same side of all four edges.
        x, y = np.moveaxis(self._camera.pixels(faces) - (pixel.x(), pixel.y()), -1, 0)
        sides = x * np.roll(y, -1, axis=1) - y * np.roll(x, -1, axis=1)
        is_in = ((sides > 0).all(axis=1) | (sides < 0).all(axis=1)) & self._band.holds(faces[:, 0, -1])
        found = [(owners[face], faces[face].mean(axis=0)) for face in np.flatnonzero(is_in).tolist()]
        return sorted(found, key=lambda each: -self._camera.scale_at(each[1]))

    def bubble(self, target: GateOrKey) -> tuple[list[str], str] | None:
        if target not in self._map.points:
            return None
        lines = self._map.describe(target)
        if isinstance(target, MarkerTarget) and (number := self._shown.numbers.get(target)):
            lines[0] += f" · visit {number}"
        return lines, gate_color()

    # Painting

    def paint_lines(self, painter: QPainter, hovered: object) -> None:
        """These go under the tags."""
        painter.drawPixmap(0, 0, self._lines)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for target in self._around(hovered):
            self._draw_outline(painter, target)
        if (selected := self._shown.selected) and isinstance(selected, MarkerTarget):
            self._draw_outline(painter, selected)
        if hovered:
            joins = {join: Emphasis.CHOSEN for join in self._map.joins if hovered in join}
            _draw_joins(painter, self._paths_of(self.marks.lines_of(joins)))

    @cached_property
    def _lines(self) -> QPixmap:
        """The arrows and the joins, which neither the pointer nor a drag changes."""
        sheet = clear_pixmap(self._camera.width, self._camera.height, self._ratio)
        with QPainter(sheet) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            _draw_joins(painter, self._paths_of(self.marks.lines))
            painter.setPen(Qt.PenStyle.NoPen)
            for stroke in self._strokes:
                painter.setBrush(QColor(stroke.color))
                for arrow in arrowheads(stroke, self._camera, self._band):
                    painter.drawConvexPolygon(QPolygonF([QPointF(x, y) for x, y in arrow]))
        return sheet

    def paint_badges(self, painter: QPainter, hovered: object, moment: WalkMoment | None) -> None:
        badges = self.badges_now(hovered, moment)
        painter.setPen(hairline(gate_color()))
        for badge in badges.values():
            if not badge.box.contains(badge.point):
                painter.drawLine(badge.point, badge.box.center())
        for badge in badges.values():
            painter.drawPixmap(badge.box.topLeft().toPoint(), badge.picture)

    def paint_carried(self, painter: QPainter, target: MarkerTarget, at: QPointF) -> None:
        picture = self._picture(BadgeLook(self.marks.look(target).glyph, Emphasis.CHOSEN))
        painter.drawPixmap(_box(picture, at).topLeft(), picture)

    def badges_now(self, hovered: object, moment: WalkMoment | None) -> dict[GateOrKey, PlacedBadge]:
        """What is under the pointer stands out with all that is joined to it. In Play, keys go and padlocks open."""
        looks: dict[GateOrKey, BadgeLook] = {}
        if moment:
            opened = self._map.gates_at(row for row, _ in moment.opened)
            looks |= {gate: self.marks.look(gate)._replace(glyph=Glyph.OPEN) for gate in opened}
            taken = self._map.keys_at(members(moment.taken))
            looks |= {key: self.marks.look(key)._replace(glyph=Glyph.TAKEN) for key in taken}
        for target in self._around(hovered):
            looks[target] = looks.get(target, self.marks.look(target))._replace(emphasis=Emphasis.CHOSEN)
        badges = dict(self.badges)
        for target, look in looks.items():
            if badge := badges.get(target):
                picture, middle = self._picture(look), badge.box.topLeft() + _half_height(badge.picture)
                badges[target] = PlacedBadge(look, picture, badge.point, _box(picture, middle))
        return badges

    def _around(self, hovered: object) -> list[GateOrKey]:
        if isinstance(hovered, GateTarget | MarkerTarget) and hovered in self._map.points:
            return [hovered, *self._map.joined_to([hovered])]
        return []

    def _draw_outline(self, painter: QPainter, target: GateOrKey) -> None:
        """Of a gate's frame, or of the space in which a key is had."""
        if isinstance(target, GateTarget):
            lines, width = self._map.gates[target].shape.frame, 2
        else:
            lines, width = box_outline(self._map.keys[target].box)[None], 1
        painter.setPen(hairline(gate_color(), width))
        painter.drawPath(path_through(self._camera.pixels(lines)))

    # Laying out

    def _lay_out(self, taken: list[QRectF]) -> dict[GateOrKey, PlacedBadge]:
        """A badge moves aside to find room. Among many, a quiet one is left out instead."""
        camera, is_busy, badges = self._camera, self._map.is_busy, {}
        area = QRectF(0, 0, camera.width, camera.height)
        pixels = camera.pixels(self.marks.points).tolist() if self.marks.looks else []
        for (target, look), (x, y) in zip(self.marks.looks.items(), pixels, strict=True):
            if not (0 <= x <= camera.width and 0 <= y <= camera.height):
                continue
            picture, at, is_spare = self._picture(look), QPointF(x, y), is_busy and look.emphasis is Emphasis.QUIET
            box, room = _box(picture, at), _ROOM_FOR_A_QUIET_BADGE if is_spare else 0
            for nudge in _NUDGES[:1] if is_spare else _NUDGES:
                tried = box.translated(*nudge)
                if area.contains(tried) and not any(map(tried.adjusted(-room, -room, room, room).intersects, taken)):
                    badges[target] = PlacedBadge(look, picture, at, tried)
                    taken.append(tried)
                    break
        return badges

    def _paths_of(self, joins: JoinLines) -> _JoinPaths:
        return {look: path_through(self._camera.pixels(lines)) for look, lines in joins.items()}


def _half_height(picture: QPixmap) -> QPointF:
    """From a badge's corner to the middle of its glyph."""
    return QPointF(0.5, 0.5) * picture.deviceIndependentSize().height()


def _box(picture: QPixmap, at: QPointF) -> QRectF:
    return QRectF(at - _half_height(picture), picture.deviceIndependentSize())


def _draw_joins(painter: QPainter, joins: _JoinPaths) -> None:
    for (emphasis, is_guessed), path in joins.items():
        width = 2 if emphasis is Emphasis.CHOSEN else 1
        style = Qt.PenStyle.DashLine if is_guessed else Qt.PenStyle.SolidLine
        if emphasis:  # a shadow, for floors as light as the line
            painter.setPen(hairline(tint(colors().canvas, 0.7), width, style))
            painter.drawPath(path.translated(1, 1))
        painter.setPen(hairline(tint(gate_color(), 1 if emphasis else 0.5), width, style))
        painter.drawPath(path)
