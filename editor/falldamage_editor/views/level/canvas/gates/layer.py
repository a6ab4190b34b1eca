"""What is drawn of gates over any picture: their badges, the lines to their keys, and the arrows on a way.

It is laid out once for a camera. The pointer and Play only choose other badges, so neither lays it out again.
"""

from itertools import product
from math import hypot
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPainterPath, QPixmap, QPolygonF

from falldamage.levels.drawing.outlines import box_outline
from falldamage.levels.level import Floats
from falldamage.levels.locks import members
from falldamage_editor.state.level.targets import GateTarget, MarkerKind, MarkerTarget
from falldamage_editor.state.level.walk import WalkMoment
from falldamage_editor.views.level.canvas.content import Flag, LevelContent
from falldamage_editor.views.level.canvas.gates.badges import BadgeLook, Glyph, badge_picture
from falldamage_editor.views.level.canvas.gates.gate_map import Emphasis, GateOrKey, ShownGates
from falldamage_editor.views.level.canvas.lanes import arrowheads
from falldamage_editor.views.level.canvas.overlay import path_through
from falldamage_editor.views.level.canvas.picture import Camera
from falldamage_editor.views.level.palette import gate_color, hairline
from falldamage_editor.widgets.colors import colors, tint

_ROOM_FOR_A_QUIET_BADGE = 8  # pixels to each side
_NUDGES = sorted(product((0, 24, -24, 48, -48), (0, -24, 24, -48)), key=lambda nudge: hypot(*nudge))
"""Pixels from its point at which a badge is tried."""
_ALONG = np.linspace(0, 1, 17)[:, None]
_BOW, _MOST_BOW = 0.16, 5  # of a join's length, and in metres

Join = tuple[MarkerTarget, GateTarget]


class PlacedBadge(NamedTuple):
    look: BadgeLook
    point: QPointF
    box: QRectF


class GateLayer:
    def __init__(
        self, content: LevelContent, shown: ShownGates, camera: Camera, font: QFont, ratio: float, taken: list[QRectF]
    ) -> None:
        """No badge covers what is `taken`."""
        self._content, self._shown, self._map = content, shown, shown.gate_map
        self._camera, self._font, self._ratio = camera, font, ratio
        self.badges = self._lay_out(list(taken))
        self.taken = [badge.box for badge in self.badges.values()]
        self.joins: dict[Emphasis, list[Join]] = {emphasis: [] for emphasis in Emphasis}
        """Among many, the quiet ones are left out."""
        for join in self._map.joins:
            if (emphasis := min(map(shown.emphasis, join))) or not self._map.is_busy:
                self.joins[emphasis].append(join)
        self._join_paths = {emphasis: self._paths_of(joins) for emphasis, joins in self.joins.items()}
        self._arrows = [(each.color, arrowheads(each, camera, content.band)) for each in content.annotations.strokes]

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
        is_in = ((sides > 0).all(axis=1) | (sides < 0).all(axis=1)) & self._content.band.holds(faces[:, 0, -1])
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
        painter.setPen(Qt.PenStyle.NoPen)
        for color, arrows in self._arrows:
            painter.setBrush(QColor(color))
            for arrow in arrows:
                painter.drawConvexPolygon(QPolygonF([QPointF(x, y) for x, y in arrow]))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for emphasis, paths in self._join_paths.items():
            self._draw_joins(painter, paths, emphasis)
        for target in self._around(hovered):
            self._draw_outline(painter, target)
        if (selected := self._shown.selected) and isinstance(selected, MarkerTarget):
            self._draw_outline(painter, selected)
        self._draw_joins(painter, self._paths_of([j for j in self._map.joins if hovered in j]), Emphasis.CHOSEN)

    def paint_badges(self, painter: QPainter, hovered: object, moment: WalkMoment | None) -> None:
        badges = self.badges_now(hovered, moment)
        painter.setPen(hairline(gate_color()))
        for badge in badges.values():
            if not badge.box.contains(badge.point):
                painter.drawLine(badge.point, badge.box.center())
        for badge in badges.values():
            picture = self._picture(badge.look)
            grown = (picture.deviceIndependentSize().height() - badge.box.height()) / 2
            painter.drawPixmap((badge.box.topLeft() - QPointF(grown, grown)).toPoint(), picture)

    def paint_carried(self, painter: QPainter, target: MarkerTarget, at: QPointF) -> None:
        picture = self._picture(BadgeLook(self._look(target).glyph, Emphasis.CHOSEN))
        painter.drawPixmap(self._box(picture, at).topLeft(), picture)

    def badges_now(self, hovered: object, moment: WalkMoment | None) -> dict[GateOrKey, PlacedBadge]:
        """What is under the pointer stands out with all that is joined to it. In Play, keys go and padlocks open."""
        looks: dict[GateOrKey, BadgeLook] = {}
        if moment:
            opened = self._map.gates_at(row for row, _ in moment.opened)
            looks |= {gate: self._look(gate)._replace(glyph=Glyph.OPEN) for gate in opened}
            taken = self._map.keys_at(members(moment.taken))
            looks |= {key: self._look(key)._replace(glyph=Glyph.TAKEN) for key in taken}
        for target in self._around(hovered):
            looks[target] = looks.get(target, self._look(target))._replace(emphasis=Emphasis.CHOSEN)
        changed = {
            target: self.badges[target]._replace(look=looks[target]) for target in looks if target in self.badges
        }
        return self.badges | changed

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
        painter.drawPath(self._path(lines))

    def _draw_joins(self, painter: QPainter, paths: dict[bool, QPainterPath], emphasis: Emphasis) -> None:
        color, width = tint(gate_color(), (0.5, 0.85, 1)[emphasis]), 2 if emphasis is Emphasis.CHOSEN else 1
        for is_guessed, path in paths.items():
            style = Qt.PenStyle.DashLine if is_guessed else Qt.PenStyle.SolidLine
            if emphasis:  # a shadow, for floors as light as the line
                painter.setPen(hairline(tint(colors().canvas, 0.7), width, style))
                painter.drawPath(path.translated(1, 1))
            painter.setPen(hairline(color, width, style))
            painter.drawPath(path)

    # Laying out

    def _look(self, target: GateOrKey) -> BadgeLook:
        emphasis = self._shown.emphasis(target)
        if isinstance(target, GateTarget):
            gate = self._map.gates[target]
            return BadgeLook(Glyph.OPEN if gate.row is None else Glyph.SHUT, emphasis, "?" * gate.is_guessed)
        glyph, number = Glyph.KEY if target.kind is MarkerKind.KEY else Glyph.PLACE, self._shown.numbers.get(target)
        return BadgeLook(glyph, emphasis, str(number), self._shown.way_color) if number else BadgeLook(glyph, emphasis)

    def _picture(self, look: BadgeLook) -> QPixmap:
        return badge_picture(look, self._font, self._ratio, colors())

    @staticmethod
    def _box(picture: QPixmap, at: QPointF) -> QRectF:
        size = picture.deviceIndependentSize()
        return QRectF(at - QPointF(size.height(), size.height()) / 2, size)

    def _lay_out(self, taken: list[QRectF]) -> dict[GateOrKey, PlacedBadge]:
        """A badge that stands out moves aside to find room. Among many, a quiet one is left out instead."""
        shown, camera, is_busy = self._shown, self._camera, self._map.is_busy
        targets = sorted(self._map.points, key=lambda each: (-shown.emphasis(each), each not in shown.numbers))
        if is_busy:  # their bars are sign enough
            targets = [each for each in targets if isinstance(each, MarkerTarget) or shown.emphasis(each)]
        if not targets:
            return {}
        points = np.array([self._map.points[target] for target in targets])
        pixels, area, badges = camera.pixels(points), QRectF(0, 0, camera.width, camera.height), {}
        in_band = self._content.band.holds(points[:, -1]).tolist()
        for target, (x, y), is_in_band in zip(targets, pixels.tolist(), in_band, strict=True):
            if not (is_in_band and 0 <= x <= camera.width and 0 <= y <= camera.height):
                continue
            look, at = self._look(target), QPointF(x, y)
            is_spare = is_busy and look.emphasis is Emphasis.QUIET
            box, room = self._box(self._picture(look), at), _ROOM_FOR_A_QUIET_BADGE if is_spare else 0
            for nudge in _NUDGES[:1] if is_spare else _NUDGES:
                tried = box.translated(*nudge)
                if area.contains(tried) and not any(map(tried.adjusted(-room, -room, room, room).intersects, taken)):
                    badges[target] = PlacedBadge(look, at, tried)
                    taken.append(tried)
                    break
        return badges

    def _paths_of(self, joins: list[Join]) -> dict[bool, QPainterPath]:
        """By whether they are guesses. Each bows upward, so that it is not taken for a way along the floor."""
        paths = {}
        for is_guessed in {self._map.gates[gate].is_guessed for _, gate in joins}:
            ends = [(key, gate) for key, gate in joins if self._map.gates[gate].is_guessed == is_guessed]
            keys, gates = np.array([[self._map.points[end] for end in join] for join in ends]).transpose(1, 0, 2)
            lines = keys[:, None] + (gates - keys)[:, None] * _ALONG
            is_cut = ~self._content.band.holds(lines[:, [0, -1], -1]).any(axis=1)
            bows = np.minimum(np.linalg.norm(gates - keys, axis=1) * _BOW, _MOST_BOW)
            lines[..., -1] += bows[:, None] * (4 * _ALONG * (1 - _ALONG)).T
            paths[is_guessed] = self._path(lines[~is_cut])
        return paths

    def _path(self, lines: Floats) -> QPainterPath:
        return path_through(self._camera.pixels(lines))
