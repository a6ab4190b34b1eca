"""A number that may be left empty, where empty stands for a word such as Any."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from falldamage.model.units import Units, tidy
from falldamage_editor.state.bindings import Binding
from falldamage_editor.widgets.number_field import NumberField, ScrubLabel


class OptionalField(NumberField):
    """While it is empty, an arrow key or a drag sets out from `start`, since 0 is seldom near what is wanted."""

    def __init__(self, binding: Binding, units: Units, start: Callable[[], float]) -> None:
        super().__init__(binding, units)
        self._start = start

    @property
    def start(self) -> float:
        spec = self.binding.spec
        value = min(max(tidy(self._start()), spec.low), spec.high)
        return round(value) if spec.whole else value

    @property
    def is_empty(self) -> bool:
        return self.binding.exists() and self.binding.get() is None

    def _nudge(self, steps: int, modifiers: Qt.KeyboardModifier) -> None:
        if self.is_empty and not self.isModified():
            self.attempt(lambda: self.binding.nudge(self.start))
        else:
            super()._nudge(steps, modifiers)


class OptionalLabel(ScrubLabel):
    field: OptionalField

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if self.field.is_empty:
            self._value = self._start = self.field.start * self.field.unit_scale
