"""The mouse, the trackpad and the keys in the viewport. They move the camera as in Godot and Blender."""

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import (
    QFocusEvent,
    QInputDevice,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QNativeGestureEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QComboBox, QLineEdit

from falldamage.levels.level import Floats
from falldamage_editor.state.level.level_state import LevelState
from falldamage_editor.state.level.targets import MarkerKind, Target
from falldamage_editor.views.level.canvas.content import Flag
from falldamage_editor.views.level.canvas.gate_picking import gate_part_at, key_at
from falldamage_editor.views.level.canvas.viewport import Viewport
from falldamage_editor.views.level.commands import finish_gate, remove_marker

Key, Button, Modifier, Cursor = Qt.Key, Qt.MouseButton, Qt.KeyboardModifier, Qt.CursorShape
_ARROWS: dict[int, QPointF] = {
    Key.Key_Left: QPointF(40, 0),
    Key.Key_Right: QPointF(-40, 0),
    Key.Key_Up: QPointF(0, 40),
    Key.Key_Down: QPointF(0, -40),
}
_ZOOMS: dict[int, float] = {Key.Key_Plus: 1.4, Key.Key_Equal: 1.4, Key.Key_Minus: 1 / 1.4}
_SIDES: dict[int, tuple[float, float]] = {Key.Key_1: (0, 0), Key.Key_3: (-90, 0), Key.Key_7: (0, 90)}
"""The yaw and the pitch from the front, the right and the top."""
_CLICK_SLACK = 4  # pixels that the pointer may move before a click becomes a drag
_BY_KEYBOARD = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)


class ViewportInput(QObject):
    def __init__(self, viewport: Viewport, state: LevelState) -> None:
        super().__init__(viewport)
        self.viewport, self.state = viewport, state
        self._press: QPointF | None = None
        self._dragging = False
        self._flag: Flag | None = None
        self._draws = False
        """A drag draws a region, and does not move the camera."""
        self._is_aimed = False
        """The arrow keys have moved the crosshair since the last key of a gate, so Enter means another."""
        viewport.installEventFilter(self)
        viewport.level_left.connect(self.cancel_drag)

    def place_at(self, pixel: QPointF) -> None:
        """Put what is being placed on the floor that is seen at this pixel. A region needs no floor."""
        placing, is_region = self.state.placing, self.state.placing.kind is MarkerKind.REGION
        self._is_aimed = False
        if placing.kind is MarkerKind.GATE:
            self._choose_gate(pixel)
        elif (point := self._point_to_place(pixel)) is None:
            cause = (
                "Look down on the level to put a region there." if is_region else "There is no floor to stand on there."
            )
            self.state.workspace.message.emit(cause)
        elif region := placing.place(point):
            self.state.selection.select(region)
            if self.viewport.childAt(pixel.toPoint()):  # its card has opened over it
                self.state.selection.go_to(region)

    def _choose_gate(self, pixel: QPointF) -> None:
        if part := gate_part_at(self.viewport, self.state.placing, pixel):
            self.state.selection.select(None)
            self.state.placing.choose_gate(part)
        else:
            self.state.workspace.message.emit("There is no part there. A region can stand for a door: press + Region.")

    def _point_to_place(self, pixel: QPointF) -> Floats | None:
        placing, picture, content = self.state.placing, self.viewport.picture, self.viewport.content
        if content is None:
            return None
        if (
            placing.kind in (MarkerKind.KEY, MarkerKind.PLACE)
            and (key := key_at(self.viewport, placing, pixel)) is not None
        ):
            return key
        if placing.kind is not MarkerKind.REGION:
            return picture.floor_at(content, pixel)
        return picture.point_at(content, pixel, None if placing.first is None else float(placing.first[-1]))

    def _sketch_to(self, pixel: QPointF) -> None:
        placing = self.state.placing
        if placing.draws_a_box and placing.first is not None and (corner := self._point_to_place(pixel)) is not None:
            self.viewport.sketch = placing.regions.box_between(placing.first, corner)
            self.viewport.update()

    def cancel_drag(self) -> bool:
        """Put back a flag that is being dragged. Returns whether there was one."""
        carried, self.viewport.carried, self._press = self.viewport.carried, None, None
        self.viewport.update()
        return carried is not None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if isinstance(event, QFocusEvent):
            self.viewport.shows_focus = event.reason() in _BY_KEYBOARD
        elif self.viewport.content is None:
            return False
        elif isinstance(event, QMouseEvent) and kind == QEvent.Type.MouseMove:
            self._moved(event)
        elif isinstance(event, QMouseEvent) and kind == QEvent.Type.MouseButtonRelease:
            self._released(event)
        elif isinstance(event, QMouseEvent):
            self._pressed(event)
        elif isinstance(event, QWheelEvent):
            self._scrolled(event)
            return True
        elif isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self._zoom(max(1 + event.value(), 0.1), event.position())
            return True
        elif isinstance(event, QKeyEvent) and kind == QEvent.Type.ShortcutOverride and self._undoes_draft(event):
            event.accept()  # it then arrives as a key press, and the document's Undo does not hear of it
            return True
        elif isinstance(event, QKeyEvent) and kind == QEvent.Type.KeyPress:
            # A field on the card passes on keys such as Enter, and they are not meant for the picture.
            focused = self.viewport.window().focusWidget()
            is_typed = isinstance(focused, QLineEdit | QComboBox) and self.viewport.isAncestorOf(focused)
            return not is_typed and self._key_pressed(event)
        elif kind == QEvent.Type.Leave:
            self._hover(None)
        return False

    def _pressed(self, event: QMouseEvent) -> None:
        viewport, content = self.viewport, self.viewport.content
        if content is None or event.button() not in (Button.LeftButton, Button.MiddleButton):
            return
        self._press, self._dragging, self._flag = event.position(), False, None
        self._draws = self.state.placing.draws_a_box and event.button() == Button.LeftButton and not event.modifiers()
        if event.button() == Button.LeftButton and self.state.placing.kind is None:
            target = viewport.target_at(event.position(), parts=False)
            self._flag = self._flag_of(target)

    def _flag_of(self, target: Target | None) -> Flag | None:
        """None unless it can be dragged."""
        content, gates = self.viewport.content, self.viewport.gate_layer
        flags = [*(content.annotations.flags if content else ()), *(gates.handles if gates else ())]
        return next((flag for flag in flags if flag.target == target), None)

    def _moved(self, event: QMouseEvent) -> None:
        viewport, at = self.viewport, event.position()
        self._sketch_to(at)
        if self._press is None or not event.buttons():
            self._hover(at)
            return
        step = at - self._press
        if not self._dragging and step.manhattanLength() <= _CLICK_SLACK:
            return
        if self._draws:
            if not self._dragging and self.state.placing.first is None:
                self.place_at(self._press)
                self._sketch_to(at)
            self._dragging = True
            return
        viewport.setCursor(Cursor.ClosedHandCursor)
        if self._flag:
            viewport.carried = (self._flag, at)
            viewport.update()
        elif event.modifiers() & Modifier.ControlModifier:
            viewport.move_camera(viewport.camera.zoomed(1.01 ** -step.y(), viewport.middle))
        else:
            self._drag(step, event.modifiers(), first=not self._dragging)
        self._press, self._dragging = at, True

    def _released(self, event: QMouseEvent) -> None:
        viewport, placing, at = self.viewport, self.state.placing, event.position()
        ends_a_box = self._draws and placing.first is not None
        clicked = self._press is not None and (ends_a_box or not self._dragging) and event.button() == Button.LeftButton
        carried, viewport.carried, self._press = viewport.carried, None, None
        if carried:
            placing.begin(carried[0].target.kind, carried[0].target)
            self.place_at(at)
            placing.begin(None)
            viewport.update()
        elif clicked and placing.kind:
            self.place_at(at)
        elif clicked:
            self.state.selection.select(viewport.target_at(at))
        self._hover(None)

    def _scrolled(self, event: QWheelEvent) -> None:
        """A wheel zooms. Two fingers on a trackpad do as a drag does, and zoom while Ctrl is held."""
        on_trackpad = (
            event.device().type() == QInputDevice.DeviceType.TouchPad or event.phase() != Qt.ScrollPhase.NoScrollPhase
        )
        if on_trackpad and not event.modifiers() & Modifier.ControlModifier:
            step = QPointF(event.angleDelta()) / 3 if event.pixelDelta().isNull() else QPointF(event.pixelDelta())
            self._drag(step, event.modifiers(), first=not self.viewport.moving)
        else:
            self._zoom(1.25 ** (event.angleDelta().y() / 120), event.position())

    def _undoes_draft(self, event: QKeyEvent) -> bool:
        is_undo = event.matches(QKeySequence.StandardKey.Undo) or event.key() in (Key.Key_Delete, Key.Key_Backspace)
        return is_undo and self.state.placing.draft is not None

    def _key_pressed(self, event: QKeyEvent) -> bool:
        key, viewport, state = event.key(), self.viewport, self.state
        if self._undoes_draft(event):
            state.placing.take_back()
        elif key in _ARROWS:
            self._is_aimed = True
            panning = event.modifiers() | Modifier.ShiftModifier if state.placing.kind else event.modifiers()
            self._drag(_ARROWS[key] / (4 if state.placing.kind else 1), panning, first=True)
        elif key in _ZOOMS:
            self._zoom(_ZOOMS[key], viewport.middle)
        elif key in _SIDES and viewport.picture.has_depth:
            viewport.fly_to(viewport.camera._replace(yaw=_SIDES[key][0], pitch=_SIDES[key][1]))
        elif key == Key.Key_Home:
            viewport.frame()
        elif key in (Key.Key_Return, Key.Key_Enter) and state.placing.draft and not self._is_aimed:
            finish_gate(state)
        elif key in (Key.Key_Return, Key.Key_Enter) and state.placing.kind:
            self.place_at(viewport.middle)
        elif key in (Key.Key_Return, Key.Key_Enter):
            state.selection.select(viewport.target_at(viewport.middle))
        elif key in (Key.Key_Delete, Key.Key_Backspace):
            remove_marker(state)
        else:
            return False
        self._sketch_to(viewport.middle)
        return True

    def _drag(self, step: QPointF, modifiers: Qt.KeyboardModifier, first: bool) -> None:
        viewport, content = self.viewport, self.viewport.content
        camera = viewport.picture.pivoted(content, viewport.middle) if first and content else viewport.camera
        viewport.move_camera(camera.panned(step) if modifiers & Modifier.ShiftModifier else camera.dragged(step))

    def _zoom(self, factor: float, around: QPointF) -> None:
        if content := self.viewport.content:
            self.viewport.move_camera(self.viewport.picture.pivoted(content, around).zoomed(factor, around))

    def _hover(self, pixel: QPointF | None) -> None:
        viewport, placing = self.viewport, self.state.placing.kind is not None
        target = None if pixel is None or placing else viewport.target_at(pixel, parts=False)
        pointing = Cursor.OpenHandCursor if self._flag_of(target) else Cursor.PointingHandCursor
        viewport.setCursor(Cursor.CrossCursor if placing else pointing if target else Cursor.ArrowCursor)
        hovered = (target, pixel) if target and pixel is not None and viewport.bubble_of(target) else None
        if hovered != viewport.hovered:
            viewport.hovered = hovered
            viewport.update()
