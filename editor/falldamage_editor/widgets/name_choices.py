"""Drop-downs for the preset's own landing modifiers and variants."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QPaintEvent, QStandardItemModel, QWheelEvent
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionComboBox, QStylePainter

from falldamage import Surface
from falldamage.model.drops import Drop
from falldamage.model.fields import spec_of
from falldamage.model.modifiers import Applies
from falldamage.model.units import Units
from falldamage_editor.state.bindings import Binding
from falldamage_editor.state.cache import Cache
from falldamage_editor.state.workspace import Workspace
from falldamage_editor.widgets.choice import SURFACES, Choice

_NOTHING = "Nothing"


class VariantChoice(Choice):
    def __init__(self, workspace: Workspace, binding: Binding) -> None:
        super().__init__(binding, [])
        self.workspace = workspace

    def refresh(self, units: Units | None = None) -> None:
        names, chosen = self.workspace.preset.variant_names, self.binding.get()
        missing = [] if chosen in (None, *names) else [(chosen, f"Missing: {chosen}")]
        self.set_options([(None, self.workspace.class_name(None)), *((name, name) for name in names), *missing])
        super().refresh()


class FloorChoice(Choice):
    """What the trial drop lands on. A surface modifier, such as Hay, is ground with that modifier."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        super().__init__(Binding(spec_of(Drop, "surface"), self._floor, self._land_on), [])

    def _names(self) -> list[str]:
        listed = () if self.workspace.game else self.workspace.character.modifiers
        return [each.name for each in listed if each.applies is Applies.SURFACE]

    def _floor(self) -> tuple[Surface, str | None]:
        drop, names = self.workspace.drop, self._names()
        chosen = [name for name in drop.modifiers if name in names and drop.surface is Surface.GROUND]
        return drop.surface, chosen[0] if chosen else None

    def _land_on(self, floor: tuple[Surface, str | None]) -> None:
        surface, modifier = floor
        others = [name for name in self.workspace.drop.modifiers if name not in self._names()]
        self.workspace.set_drop(surface=surface, modifiers=(*others, modifier) if modifier else tuple(others))

    def refresh(self, units: Units | None = None) -> None:
        plain = [((surface, None), text) for surface, text in SURFACES]
        self.set_options([*plain, *(((Surface.GROUND, name), name) for name in self._names())])
        super().refresh()


class ModifiersChoice(Choice):
    """Choosing a modifier ticks or unticks it, so that several can be on. `variant` says whose list is offered."""

    def __init__(self, workspace: Workspace, binding: Binding, variant: Callable[[], str | None]) -> None:
        super().__init__(binding, [])
        self.workspace, self._variant, self._cache = workspace, variant, Cache()
        self.setItemDelegate(QStyledItemDelegate(self))  # a combo box's own delegate draws no ticks

    def currentText(self) -> str:
        return ", ".join(self.binding.get()) or _NOTHING if self.binding.exists() else ""

    def refresh(self, units: Units | None = None) -> None:
        names, ticked = self.workspace.preset.modifier_names_of(self._variant()), self.binding.get()
        if not self._cache.is_new("ticks", (names, ticked)):
            return
        missing = [(name, f"Missing: {name}") for name in dict.fromkeys(ticked) if name not in names]
        self.set_options([(None, _NOTHING), *((name, name) for name in names), *missing])
        model = self.model()
        assert isinstance(model, QStandardItemModel)
        for row, (name, _) in enumerate(self.options[1:], 1):
            model.item(row).setCheckState(Qt.CheckState.Checked if name in ticked else Qt.CheckState.Unchecked)
        self.update()

    def value_of(self, index: int) -> object:
        name, ticked = self.options[index][0], self.binding.get()
        if name is None:
            return ()
        return tuple(each for each in ticked if each != name) if name in ticked else (*ticked, name)

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        option.currentText = self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideRight, self.width() - 30
        )
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Stepping through the closed list, as in other drop-downs, would tick everything on the way."""
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Space, Qt.Key.Key_F4):
            self.showPopup()
        else:
            event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
