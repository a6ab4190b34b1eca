"""On a region's card: its name, what it is, and its corners."""

from PySide6.QtWidgets import QGridLayout, QWidget

from falldamage.model.fields import FieldSpec, Quantity, spec_of
from falldamage.model.levels import Region
from falldamage_editor.state.bindings import Binding
from falldamage_editor.state.level.bindings import OnRelease
from falldamage_editor.state.level.level_state import LevelState
from falldamage_editor.state.level.targets import MarkerKind, MarkerTarget
from falldamage_editor.views.level.panels.part_fields import PartFields
from falldamage_editor.widgets.basics import STRETCH, column, label, row, tip
from falldamage_editor.widgets.number_field import NumberField

_CORNERS = ("From", "To")
_FARTHEST = 1e9
_NUMBER_WIDTH = 72  # pixels


class RegionFields(QWidget):
    def __init__(self, state: LevelState) -> None:
        super().__init__()
        self.state, self._regions = state, state.placing.regions
        self._shown: int | None = None
        name = Binding(spec_of(Region, "name"), self._name, lambda text: self._regions.rename(self._index, text))
        name.exists = self._exists  # type: ignore[method-assign]
        self.part_fields = PartFields(state, self._name, name)
        self.corners = {(corner, axis): self._number(corner, axis) for axis in range(3) for corner in range(2)}
        self._axes = [label(letter) for letter in "XYZ"]
        grid = QGridLayout()
        grid.setSpacing(4)
        for corner, title in enumerate(_CORNERS):
            grid.addWidget(label(title, "muted"), 0, corner + 1)
            grid.setColumnMinimumWidth(corner + 1, _NUMBER_WIDTH)
        for axis, letter in enumerate(self._axes):
            grid.addWidget(letter, axis + 1, 0)
        for (corner, axis), field in self.corners.items():
            grid.addWidget(field, axis + 1, corner + 1)
        self.part_fields.setMinimumWidth(240)
        self.setLayout(row(column(self.part_fields, STRETCH, spacing=0), column(grid, STRETCH, spacing=0), spacing=14))

    @property
    def selected(self) -> int | None:
        """An index into the level's regions."""
        target = self.state.selection.target
        is_region = isinstance(target, MarkerTarget) and target.kind is MarkerKind.REGION
        return target.index if isinstance(target, MarkerTarget) and is_region else None

    def refresh(self) -> None:
        if self.selected != self._shown:  # what was typed was for another region
            self._shown = self.selected
            for field in (self.part_fields.rows["name"].field, *self.corners.values()):
                field.discard()
        if not self._exists():
            return
        self.part_fields.refresh()
        axes = self._regions.corners(self._index).shape[1]
        for (_, axis), field in self.corners.items():
            for widget in (field, self._axes[axis]):
                widget.setVisible(axis < axes)
            if axis < axes:
                field.refresh()

    @property
    def _index(self) -> int:
        return self.selected or 0

    def _exists(self) -> bool:
        return self.selected is not None and self.selected < len(self._regions.saved)

    def _name(self) -> str:
        return self._regions.saved[self._index].name if self._exists() else ""

    def _number(self, corner: int, axis: int) -> NumberField:
        help = "A corner of the box, in the level file's own coordinates."
        spec = FieldSpec(f"{_CORNERS[corner]} {'XYZ'[axis]}", help, None, Quantity.PLAIN, -_FARTHEST, _FARTHEST)
        binding = OnRelease(
            self.state,
            spec,
            lambda: float(self._regions.corners(self._index)[corner, axis]),
            lambda value: self._regions.resize(self._index, corner, axis, value),
        )
        binding.exists = self._exists  # type: ignore[method-assign]
        field = NumberField(binding)
        field.setToolTip(tip(help))
        field.refused.connect(lambda cause: self.state.workspace.message.emit(cause) if cause else None)
        return field
