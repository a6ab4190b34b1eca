"""A drop-down bound to a value."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QSizePolicy

from falldamage import InputError, Surface
from falldamage.model.damage_curve import Beyond, CurveAxis, CurveUnit, RoundMode
from falldamage.model.drops import Fall
from falldamage.model.fields import FieldSpec, spec_of
from falldamage.model.modifiers import Applies
from falldamage.model.routes import Fate
from falldamage.model.units import Units
from falldamage_editor.state.bindings import Binding

Options = Sequence[tuple[object, str]]
SURFACES: Options = [(surface, surface.label) for surface in Surface]
_LEAVES_BY: Options = [(False, "Stepping off"), (True, "Jumping")]
_BY_TYPE: dict[type, Options] = {
    bool: [(False, "Off"), (True, "On")],
    Surface: SURFACES,
    Applies: [(Applies.CHOSEN, "When chosen"), (Applies.SURFACE, "On a surface"), (Applies.ALWAYS, "Always")],
    Fate: [(Fate.SURVIVES, "Survive"), (Fate.DEAD, "Die")],
    CurveAxis: [(CurveAxis.HEIGHT, "Height"), (CurveAxis.SPEED, "Speed")],
    CurveUnit: [(CurveUnit.SHARE, "% of health"), (CurveUnit.POINTS, "Health points")],
    Beyond: [(Beyond.HOLD, "Stay level"), (Beyond.EXTEND, "Keep rising")],
    RoundMode: [(RoundMode.NONE, "No"), (RoundMode.UP, "Up"), (RoundMode.DOWN, "Down"), (RoundMode.NEAREST, "Nearest")],
}


def options_for(spec: FieldSpec) -> Options | None:
    """What a field offers, in the designer's words. None for one that is typed."""
    return _LEAVES_BY if spec == spec_of(Fall, "jump") else _BY_TYPE.get(type(spec.default))


class Choice(QComboBox):
    refused = Signal(str)

    def __init__(self, binding: Binding, options: Options) -> None:
        super().__init__()
        self.binding = binding
        self.options: Options = []
        self.set_options(options)
        self.setAccessibleName(binding.spec.label)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(64)
        self.setMaxVisibleItems(24)
        self.activated.connect(self._chosen)

    def fit_contents(self) -> None:
        """For a tool bar. In a form, the column sets the width."""
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)

    def set_options(self, options: Options) -> None:
        if options != self.options:
            self.options = options
            self.clear()
            self.addItems([text for _, text in options])

    def refresh(self, units: Units | None = None) -> None:
        value = self.binding.get()
        self.setCurrentIndex(next((index for index, (option, _) in enumerate(self.options) if option == value), -1))

    def value_of(self, index: int) -> object:
        """What choosing that option sets."""
        return self.options[index][0]

    def _chosen(self, index: int) -> None:
        if not self.binding.exists():
            return
        try:
            self.binding.set(self.value_of(index))
        except InputError as error:
            self.refused.emit(str(error))
        else:
            self.refused.emit("")
        if self.binding.exists():
            self.refresh()

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 30)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()
