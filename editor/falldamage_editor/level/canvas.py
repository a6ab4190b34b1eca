"""The picture under the mouse and the keys."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from falldamage.levels.ledges import Survey
from falldamage.levels.level import Floats
from falldamage_editor.level.camera import Camera
from falldamage_editor.level.picture import Picture
from falldamage_editor.level.scene import Scene
from falldamage_editor.theme import colors

Key = Qt.Key
_PANS: dict[int, tuple[int, int]] = {
    Key.Key_Left: (1, 0),
    Key.Key_Right: (-1, 0),
    Key.Key_Up: (0, 1),
    Key.Key_Down: (0, -1),
}
_ZOOMS: dict[int, int] = {Key.Key_Plus: 1, Key.Key_Equal: 1, Key.Key_Minus: -1}
_STEPS: dict[int, int] = {Key.Key_PageDown: 1, Key.Key_PageUp: -1, Key.Key_Period: 1, Key.Key_Comma: -1}
_CLICK_SLACK = 4


class Canvas(QWidget):
    picked = Signal()
    """The designer chose a ledge, or none."""
    start_placed = Signal(QPointF)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Level picture")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMouseTracking(True)
        self.setMinimumHeight(70)
        self.scene: Scene | None = None
        self.picture: Picture | None = None
        self.camera = Camera()
        self.chosen: int | None = None
        self.hovered: int | None = None
        self.placing = False
        """The next click puts a start point."""
        self._framed = True
        self._keyboard = False
        self._press: QPointF | None = None
        self._dragging = False

    def show_scene(self, scene: Scene | None) -> None:
        old, self.scene = self.scene, scene
        if scene is None:
            self.picture = self.chosen = self.hovered = None
        elif old is None or old.survey is not scene.survey:
            self._adopt(scene.survey, old.survey if old else None)
        elif self.chosen is None and self.hovered is None and self.picture:
            ratio = self.devicePixelRatioF()
            if self.picture.look(old, self.camera, ratio) == self.picture.look(scene, self.camera, ratio):
                return
        if scene and self.chosen is not None and not scene.listed[self.chosen]:
            self.chosen = None
        self.update()

    def _adopt(self, survey: Survey, old: Survey | None) -> None:
        """A new survey of the same level keeps the view, and the chosen ledge if it is still there."""
        before, self.picture, self.hovered = self.picture, Picture(survey, self.font()), None
        chosen, self.chosen = self.chosen, None
        if before is None or old is None or (old.level.path, old.frame) != (survey.level.path, survey.frame):
            self._framed = True
        elif chosen is not None and len(new := survey.ledges):
            run, offset = new.end - new.start, before.anchor(chosen) - new.start
            share = np.clip(np.sum(offset * run, axis=1) / np.maximum(np.sum(run * run, axis=1), 1e-9), 0, 1)
            apart = np.linalg.norm(
                np.hstack([offset - run * share[:, None], new.outward - old.ledges.outward[chosen]]), axis=1
            )
            self.chosen = int(apart.argmin()) if apart.min() < 1 else None
        if self._framed:
            self.frame()

    def frame(self) -> None:
        if self.scene:
            margin = min(self.height() / 14, 24)
            self.camera, self._framed = self.camera.framing(_worth_framing(self.scene.survey), margin), True
            self.update()

    def set_cut(self, height: float | None, lift_roofs: bool) -> None:
        if self.picture and (self.picture.cut, self.picture.lift_roofs) != (height, lift_roofs):
            self.picture.cut, self.picture.lift_roofs, self.hovered = height, lift_roofs, None
            self.update()

    def choose(self, ledge: int | None) -> None:
        """Select a ledge, and bring it into view."""
        self.chosen, self.hovered = ledge, None
        if ledge is not None and self.picture and self.scene:
            ends = np.array([self.scene.ledges.start[ledge], self.scene.ledges.end[ledge]])
            if not self.camera.sees(ends.min(axis=0), ends.max(axis=0)):
                x, y = self.picture.anchor(ledge)[:2].tolist()
                self._look(self.camera._replace(x=x, y=y))
        self.setAccessibleDescription(". ".join(self.scene.describe(ledge)) if self.scene and ledge is not None else "")
        self.update()
        self.picked.emit()

    def set_placing(self, placing: bool) -> None:
        self.placing = placing
        self._hover(None)
        self.update()

    def ledge_at(self, pixel: QPointF) -> int | None:
        if self.scene is None or self.picture is None:
            return None
        if (
            self.chosen is not None
            and (box := self.picture.section_box(self.camera, self.chosen))
            and box.contains(pixel)
        ):
            return self.chosen
        return self.picture.ledge_at(self.scene, self.camera, pixel)

    @property
    def middle(self) -> QPointF:
        return QPointF(self.width() / 2, self.height() / 2)

    def _look(self, camera: Camera) -> None:
        self.camera, self._framed, self.hovered = camera, False, None
        self.update()

    def _hover(self, ledge: int | None) -> None:
        shape = Qt.CursorShape
        self.setCursor(
            shape.CrossCursor if self.placing else shape.ArrowCursor if ledge is None else shape.PointingHandCursor
        )
        if ledge != self.hovered:
            self.hovered = ledge
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.scene and self.picture:
                self.picture.paint(
                    painter, self.scene, self.camera, self.devicePixelRatioF(), self.chosen, self.hovered
                )
            else:
                painter.fillRect(self.rect(), QColor(colors().canvas))
            painter.setPen(QColor(colors().accent))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            if self.hasFocus() and self._keyboard:
                painter.drawRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5))
            if self.placing:
                for arm in (QPointF(7, 0), QPointF(0, 7)):
                    painter.drawLine(self.middle - arm, self.middle + arm)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.camera = self.camera._replace(width=self.width(), height=self.height())
        if self._framed:
            self.frame()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn:
            self._keyboard = not self.underMouse()
        elif event.type() == QEvent.Type.Leave:
            self._hover(None)
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() in (Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton):
            self._press, self._dragging = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._press is None or not event.buttons():
            self._hover(None if self.placing else self.ledge_at(event.position()))
        elif self._dragging or (event.position() - self._press).manhattanLength() > _CLICK_SLACK:
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
            self._look(self.camera.panned(event.position() - self._press))
            self._press, self._dragging = event.position(), True

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked = self._press is not None and not self._dragging and event.button() == Qt.MouseButton.LeftButton
        self._press = None
        if clicked and (self.placing or event.modifiers() & Qt.KeyboardModifier.ShiftModifier):
            self.start_placed.emit(event.position())
        elif clicked:
            self.choose(self.ledge_at(event.position()))
        self._hover(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._look(self.camera.zoomed(1.25 ** (event.angleDelta().y() / 120), event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in _PANS:
            self._look(self.camera.panned(QPointF(*_PANS[key]) * 40))
        elif key in _ZOOMS:
            self._look(self.camera.zoomed(1.4 ** _ZOOMS[key], self._zoom_centre()))
        elif key in _STEPS:
            self.step(_STEPS[key])
        elif key in (Key.Key_Return, Key.Key_Enter) and self.placing:
            self.start_placed.emit(self.middle)
        elif key == Key.Key_Escape and self.placing:
            self.set_placing(False)
        elif key == Key.Key_Escape:
            self.choose(None)
        else:
            super().keyPressEvent(event)

    def _zoom_centre(self) -> QPointF:
        if self.chosen is None or self.picture is None:
            return self.middle
        at = self.camera.point(self.picture.anchor(self.chosen))
        return at if self.rect().contains(at.toPoint()) else self.middle

    def step(self, by: int) -> None:
        """Through the ledges from left to right."""
        if self.scene and self.picture and len(shown := self.picture.shown(self.scene)):
            order = shown[np.argsort(self.scene.ledges.start[shown, 0], kind="stable")].tolist()
            now = order.index(self.chosen) if self.chosen in order else min(-by, 0)
            self.choose(order[(now + by) % len(order)])


def _worth_framing(survey: Survey) -> Floats:
    """A 3D level often lies in a sky box many times its size, which nobody reaches."""
    reached = survey.ledges.take(survey.ledges.reachable)
    if not (survey.level.is_3d and len(survey.starts) and len(reached) > len(survey.ledges) / 10):
        return survey.bounds
    points = np.vstack([reached.start, reached.end, survey.starts])
    margin = np.ptp(points, axis=0).max() / 10 + 3
    return np.asarray(np.clip([points.min(axis=0) - margin, points.max(axis=0) + margin], *survey.bounds))
