"""Editing the Damage Curve on the plot: drag a point, drag a piece to bend it, double-click to add a point."""

from collections.abc import Iterable
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPen, QPolygonF
from PySide6.QtWidgets import QMenu

from falldamage import DamageCurve
from falldamage.editing import curve_points
from falldamage.editing.curve_scale import CurveScale, Outline
from falldamage.model.damage_curve import CurveUnit
from falldamage.model.units import round_step, short, tidy
from falldamage_editor.state.bindings import DocumentBinding
from falldamage_editor.state.curve_edits import CurveChange, edit_curve
from falldamage_editor.state.workspace import Workspace
from falldamage_editor.views.curve.items import PixelLayer, ToPixels
from falldamage_editor.widgets.basics import menu_of
from falldamage_editor.widgets.colors import colors
from falldamage_editor.widgets.dialogs import refusals_to
from falldamage_editor.widgets.gesture import Gesture
from falldamage_editor.widgets.plot import counts_hearts
from falldamage_editor.widgets.snapping import dragged_to
from falldamage_editor.widgets.text_field import finish_typing

_POINT_REACH, _PIECE_REACH, _MAGNET, _ROUNDING_PIXELS = 10, 6, 5, 3  # pixels
_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}


class Grip(NamedTuple):
    """A point, or the piece that arrives at it."""

    row: int
    is_piece: bool = False


class CurveGuide(PixelLayer):
    """A dotted line through the points. It shows where modifiers, rounding or the two heights change the real curve."""

    def __init__(self) -> None:
        super().__init__(2)
        self.line: Outline = []

    def draw(self, painter: QPainter, area: QRectF, pixel: ToPixels) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(colors().muted), 1, Qt.PenStyle.DotLine))
        painter.drawPolyline(QPolygonF([pixel(*corner) for corner in self.line]))


class PointEditor(PixelLayer):
    """Places are in the plot's coordinates: display units across, and health points up."""

    pointed = Signal()
    """The pointer is on another point or piece, or on none."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(18)
        self.workspace, self.guide = workspace, CurveGuide()
        self.binding = DocumentBinding(workspace, DamageCurve, ("damage_curve", "points"))
        self.gesture = Gesture(self.binding, self)
        self.places: list[tuple[float, float]] = []
        self.levels: list[float] = []
        """The damage at each of the plot's grid lines. A dragged point snaps to them."""
        self.grip: Grip | None = None
        self._pieces: list[Outline] = []
        self._scale = self._before_drag = CurveScale.of(workspace.character)
        self._offset = QPointF()

    def refresh(self) -> None:
        character, per_metre = self.workspace.character, self.workspace.preset.units.per_metre
        for item in (self, self.guide):
            item.setVisible(character.damage_curve is not None)
        self.places, self._pieces = [], []
        if character.damage_curve:
            self._scale = scale = CurveScale.of(character)
            self.places = [(x * per_metre, y) for x, y in map(scale.place_of, scale.curve.points)]
            self._pieces = [[(x * per_metre, y) for x, y in piece] for piece in scale.outlines()]
        self.guide.line = [corner for piece in self._pieces for corner in piece]
        if self.grip and self.grip.row >= len(self.places):
            self.grip = None
        self.update()

    def draw(self, painter: QPainter, area: QRectF, pixel: ToPixels) -> None:
        shades, grip = colors(), self.grip
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if grip and grip.is_piece:
            painter.setPen(QPen(QColor(shades.accent), 3))
            painter.drawPolyline(QPolygonF([pixel(*corner) for corner in self._pieces[grip.row]]))
        painter.setPen(Qt.PenStyle.NoPen)
        for row, place in enumerate(self.places):
            at, is_selected = self._kept_in_view(pixel(*place), area), row == self.workspace.selected_point
            radius = 7 if is_selected or grip == Grip(row) else 5.5
            rings = [(radius + 2, shades.canvas), (radius, shades.text)]
            for size, color in [*rings, (radius - 2, shades.accent if is_selected else shades.canvas)]:
                painter.setBrush(QColor(color))
                painter.drawEllipse(at, size, size)

    @staticmethod
    def _kept_in_view(at: QPointF, area: QRectF) -> QPointF:
        """A point far above full health waits at the top of the plot."""
        return QPointF(at.x(), max(at.y(), area.top() + 46))

    def reading(self) -> tuple[str, float, float] | None:
        """What the pointer is on, in words, and where that is."""
        if not self.grip:
            return None
        point = self._scale.curve.points[self.grip.row]
        if not self.grip.is_piece:
            return self._scale.point_words(point, self.workspace.preset.units), *self.places[self.grip.row]
        if not self.gesture.active:
            return None
        piece = self._pieces[self.grip.row]
        (x0, y0), (x1, y1) = piece[(len(piece) - 1) // 2], piece[len(piece) // 2]
        return "Straight" if point.power == 1 else f"Bend {short(point.power)}", (x0 + x1) / 2, (y0 + y1) / 2

    def _grip_at(self, position: QPointF, any_piece: bool = False) -> Grip | None:
        """The nearest point, or else a piece that can bend. Of points in one place, the selected one or the last."""
        to_scene, area = self.sceneTransform(), self.getViewBox().sceneBoundingRect()
        shown = [self._kept_in_view(to_scene.map(QPointF(*place)), area) for place in self.places]
        away = [
            (QLineF(at, position).length(), row != self.workspace.selected_point, -row) for row, at in enumerate(shown)
        ]
        if away and min(away)[0] <= _POINT_REACH:
            return Grip(-min(away)[2])
        for row, piece in enumerate(self._pieces):
            if any_piece or curve_points.can_bend(self._scale.curve, row):
                corners = (to_scene.map(QPointF(*corner)) for corner in piece)
                if any(_distance(position, *ends) <= _PIECE_REACH for ends in pairwise(corners)):
                    return Grip(row, is_piece=True)
        return None

    def hoverEvent(self, event: Any) -> None:
        if self.gesture.active:
            return
        grip = None if event.isExit() else self._grip_at(event.scenePos())
        if grip and not event.acceptDrags(Qt.MouseButton.LeftButton):
            grip = None
        if grip != self.grip:
            self.grip = grip
            if grip:
                self.setCursor(Qt.CursorShape.SizeVerCursor if grip.is_piece else Qt.CursorShape.SizeAllCursor)
            else:
                self.unsetCursor()
            self.update()
            self.pointed.emit()

    def mouseDragEvent(self, event: Any) -> None:
        if event.button() != Qt.MouseButton.LeftButton or (event.isStart() and not self._take_hold(event)):
            return
        event.accept()
        if self.gesture.active and self.grip:
            self.gesture.show(self._dragged(self.grip, event).points)
        if event.isFinish():
            self.gesture.end()

    def _take_hold(self, event: Any) -> bool:
        finish_typing()
        self.grip = grip = self._grip_at(event.buttonDownScenePos())
        if grip:
            self._before_drag, self.binding.label = self._scale, "Bend Curve" if grip.is_piece else "Move Point"
            shown = self.sceneTransform().map(QPointF(*self.places[grip.row]))
            shown = self._kept_in_view(shown, self.getViewBox().sceneBoundingRect())
            self._offset = QPointF() if grip.is_piece else shown - event.buttonDownScenePos()
            self.workspace.select_point(grip.row)
            self.gesture.begin()
        return grip is not None

    def _dragged(self, grip: Grip, event: Any) -> DamageCurve:
        scale, position = self._before_drag, event.scenePos() + self._offset
        if grip.is_piece:
            height, damage = self._under(position)
            return curve_points.with_bend(scale.curve, grip.row, scale.at_of(height), damage / scale.points_per_unit)
        old = scale.curve.points[grip.row]
        at, damage = self._snapped(position, event.modifiers(), scale, grip.row)
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            moved = event.scenePos() - event.buttonDownScenePos()
            at, damage = (at, old.damage) if abs(moved.x()) > abs(moved.y()) else (old.at, damage)
        return curve_points.with_point_dragged(scale.curve, grip.row, at, damage)

    def _under(self, position: QPointF) -> tuple[float, float]:
        """The fall height in metres, and the damage in points."""
        place = self.getViewBox().mapSceneToView(position)
        return max(place.x(), 0.0) / self.workspace.preset.units.per_metre, max(place.y(), 0.0)

    def _snapped(
        self, position: QPointF, keys: Qt.KeyboardModifier, scale: CurveScale, row: int | None = None
    ) -> tuple[float, float]:
        """Round values for a point there. It snaps to the two heights, the plot's lines and its old place.

        A step of a few hearts is always whole hearts, and snaps to whole tiles too.
        """
        rule, per_metre = self.workspace.character.fall_damage, self.workspace.preset.units.per_metre
        (height, damage), (width, tall) = self._under(position), self.getViewBox().viewPixelSize()
        at, damage = scale.at_of(height), damage / scale.points_per_unit
        at_per_pixel, damage_per_pixel = scale.at_of(height + width / per_metre) - at, tall / scale.points_per_unit
        near = () if row is None else scale.curve.points[max(row - 1, 0) : row + 2]
        places = [scale.at_of(rule.safe_height), scale.at_of(rule.deadly_height), *(point.at for point in near)]
        amounts = [*(tidy(level / scale.points_per_unit) for level in self.levels), *(point.damage for point in near)]
        round_at = tidy(dragged_to(at * per_metre, at_per_pixel * per_metre, keys, _ROUNDING_PIXELS) / per_metre)
        round_damage = dragged_to(damage, damage_per_pixel, keys, _ROUNDING_PIXELS)
        if scale.curve.stepped and counts_hearts(scale.full_health):
            places.append(tidy(round(at * per_metre) / per_metre))
            round_damage = tidy(round(damage * scale.points_per_unit) / scale.points_per_unit)
        return _snap_to(places, at, at_per_pixel, round_at), _snap_to(amounts, damage, damage_per_pixel, round_damage)

    def mouseClickEvent(self, event: Any) -> None:
        event.accept()
        finish_typing()
        grip = self._grip_at(event.scenePos(), any_piece=True)
        on_point = grip is not None and not grip.is_piece
        if event.double() and event.button() == Qt.MouseButton.LeftButton and not on_point:
            self._add(event.scenePos(), on_curve=grip is not None)
            return
        self.workspace.select_point(grip.row if grip else None)
        if event.button() == Qt.MouseButton.RightButton:
            self._menu(event.scenePos(), grip).popup(event.screenPos().toPoint())

    def _menu(self, position: QPointF, grip: Grip | None) -> QMenu:
        menu = menu_of(self.getViewWidget(), {}, once=True)
        if grip and not grip.is_piece:
            menu.addAction("Remove Point", partial(self._remove, grip.row))
        else:
            menu.addAction("Add Point", partial(self._add, position, grip is not None))
        if grip and self._scale.curve.points[grip.row].power != 1:
            menu.addAction("Straighten", partial(self._straighten, grip.row))
        return menu

    def _add(self, position: QPointF, on_curve: bool) -> None:
        at, damage = self._snapped(position, Qt.KeyboardModifier.NoModifier, self._scale)
        self._edit(lambda curve: curve_points.with_point(curve, at, None if on_curve else damage), "Add Point")

    def _remove(self, row: int) -> None:
        self.grip = None
        self._edit(lambda curve: (curve_points.without_points(curve, [row]), None), "Remove Point")

    def _straighten(self, row: int) -> None:
        self._edit(lambda curve: (curve_points.with_straight_piece(curve, row), row), "Straighten Curve")

    def _edit(self, change: CurveChange, step: str) -> None:
        with refusals_to(self.workspace.message.emit):
            edit_curve(self.workspace, change, step)

    def key_pressed(self, event: QKeyEvent) -> bool:
        """Whether the key was for the selected point."""
        row, curve = self.workspace.selected_point, self._scale.curve
        if row is None:
            return False
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._remove(row)
            return True
        if event.key() not in _ARROWS:
            return False
        (right, up), point, per_metre = _ARROWS[event.key()], curve.points[row], self.workspace.preset.units.per_metre
        steps = 10 if event.modifiers() & Qt.KeyboardModifier.ControlModifier else 1
        at = tidy(point.at + right * steps * round_step(0.1 * per_metre) / per_metre) if right else point.at
        damage = tidy(point.damage + up * steps * (0.01 if curve.unit is CurveUnit.SHARE else 1))
        self.binding.label = "Move Point"
        self.binding.nudge(curve_points.with_point_dragged(curve, row, at, damage).points)
        return True


def _snap_to(magnets: Iterable[float], value: float, per_pixel: float, otherwise: float) -> float:
    nearest = min(magnets, key=lambda magnet: abs(magnet - value))
    return nearest if abs(nearest - value) <= _MAGNET * per_pixel else otherwise


def _distance(point: QPointF, start: QPointF, end: QPointF) -> float:
    """From a point to the straight line between two others."""
    along = end - start
    share = QPointF.dotProduct(point - start, along) / (QPointF.dotProduct(along, along) or 1)
    return QLineF(point, start + along * min(max(share, 0), 1)).length()
