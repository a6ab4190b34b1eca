"""The one number field. It is a line edit, since a spin box rounds, clamps and misreads decimal commas."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QLabel

from falldamage.editing.jump_figures import typed_jump_speed
from falldamage.model.expression import parse_field
from falldamage.model.fields import Quantity
from falldamage.model.units import METRES, Units, round_step, short, tidy
from falldamage_editor.state.bindings import Binding
from falldamage_editor.widgets.colors import colors
from falldamage_editor.widgets.gesture import Gesture
from falldamage_editor.widgets.snapping import snapped
from falldamage_editor.widgets.text_field import TextField, finish_typing

_STEPS = {Quantity.SHARE: 0.01, Quantity.POINTS: 1, Quantity.COUNT: 1, Quantity.DAMAGE_TYPE: 1}
_LONGEST_SHOWN = 8
_ARROWS: dict[int, int] = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1, Qt.Key.Key_PageUp: 10, Qt.Key.Key_PageDown: -10}


def number_text(value: float | None, scale: float = 1, exact: bool = False) -> str:
    """A long number is shortened until it is edited, and says so with an ellipsis."""
    if value is None:
        return ""
    full = f"{value * scale:.12g}"
    brief = short(value * scale, 3)
    return full if exact or len(full) <= _LONGEST_SHOWN or brief == full else f"{brief}…"


class NumberField(TextField):
    def __init__(self, binding: Binding, units: Units = METRES) -> None:
        super().__init__(binding)
        self.units = units
        self.setPlaceholderText(binding.spec.empty or "")
        self._suffix = ""
        self._editing = self._select_on_release = False

    @property
    def unit_scale(self) -> float:
        return self.units.scale(self.binding.spec.quantity)

    def step(self, modifiers: Qt.KeyboardModifier) -> float:
        """One arrow press, in display units. Shift is fine and Ctrl is coarse."""
        spec = self.binding.spec
        step = round_step(_STEPS.get(spec.quantity or Quantity.PLAIN, 0.1) * self.unit_scale)
        if modifiers & Qt.KeyboardModifier.ControlModifier:
            return step * 10
        return step / 10 if modifiers & Qt.KeyboardModifier.ShiftModifier and not spec.whole else step

    def shown(self) -> str:
        return number_text(self.binding.get(), self.unit_scale, exact=self._editing)

    def parse(self, text: str) -> object:
        return parse_field(text, self.binding.spec, self.units, self.binding.get(), self.binding.other_units())

    def enter(self, text: str) -> None:
        binding = self.binding
        speed = typed_jump_speed(text, self.units, binding.other_units()) if binding.takes_jump_speed else None
        if speed is None:
            super().enter(text)
        else:
            binding.set_jump_speed(speed, text.strip())

    def refresh(self, units: Units | None = None) -> None:
        self.units = units or self.units
        shown = self.shown()
        suffix = self.binding.aside() or self.units.suffix(self.binding.spec.quantity, shown) if shown else ""
        if suffix != self._suffix:
            self._suffix = suffix
            self.setTextMargins(0, 0, self.fontMetrics().horizontalAdvance(suffix) + 3, 0)
            self.update()
        super().refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setPen(QColor(colors().muted if self.isEnabled() else colors().faint))
            side = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            painter.drawText(self.rect().adjusted(0, 0, -7, 0), side, self._suffix)

    def _nudge(self, steps: int, modifiers: Qt.KeyboardModifier) -> None:
        if not (self.commit() and self.binding.exists()):
            return
        spec, scale = self.binding.spec, self.unit_scale
        moved = round((self.binding.get() or 0) * scale + steps * self.step(modifiers), 10) / scale
        value = min(max(tidy(moved), spec.low), spec.high)
        self.attempt(lambda: self.binding.nudge(round(value) if spec.whole else value))
        self.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ARROWS:
            self._nudge(_ARROWS[event.key()], event.modifiers())
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus() and event.angleDelta().y():
            self._nudge(1 if event.angleDelta().y() > 0 else -1, event.modifiers())
        else:
            event.ignore()

    def leaves_to_window(self, event: QKeyEvent) -> bool:
        return super().leaves_to_window(event) or (event.key() == Qt.Key.Key_Space and not self.isModified())

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._editing = True
        if self.binding.exists():
            self.refresh()
        super().focusInEvent(event)
        self._select_on_release = event.reason() == Qt.FocusReason.MouseFocusReason

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if not self.isModified() and self.binding.exists():
            self._editing = False
            self.refresh()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self._select_on_release and not self.hasSelectedText():
            self.selectAll()
        self._select_on_release = False


class ScrubLabel(QLabel):
    """A number's label, which drags it."""

    def __init__(self, text: str, field: NumberField) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.field = field
        self.gesture = Gesture(field.binding, self)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self._x = self._value = self._start = self._travel = 0.0

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.field.binding.exists():
            finish_typing()
            self._x, self._travel = event.globalPosition().x(), 0
            self._value = self._start = (self.field.binding.get() or 0) * self.field.unit_scale
            self.gesture.begin()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixels, self._x = event.globalPosition().x() - self._x, event.globalPosition().x()
        spec, scale = self.field.binding.spec, self.field.unit_scale
        step = self.field.step(event.modifiers())
        per_pixel = self.field.step(event.modifiers() & ~Qt.KeyboardModifier.ControlModifier) / (
            16 if spec.whole else 2
        )
        self._value = min(max(self._value + pixels * per_pixel, spec.low * scale), spec.high * scale)
        self._travel += abs(pixels)
        if self._travel > 2:  # a shaky click is no edit
            back_at_start = abs(self._value - self._start) < per_pixel / 2
            self.gesture.move(tidy((self._start if back_at_start else snapped(self._value, step)) / scale))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.gesture.end()
        if self._travel <= 2 and event.button() == Qt.MouseButton.LeftButton:
            self.field.setFocus(Qt.FocusReason.ShortcutFocusReason)
