"""Rows of label and field, built from what the model declares."""

from typing import Any

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QMenu, QWidget

from falldamage.model.fields import FieldSpec, Quantity
from falldamage.model.units import METRES, Units
from falldamage_editor.state.bindings import Binding, DocumentBinding, EditBinding
from falldamage_editor.widgets.basics import icon_button, label, menu_text, set_tone, tip
from falldamage_editor.widgets.choice import OFF_ON, Choice, Options
from falldamage_editor.widgets.number_field import NumberField, ScrubLabel
from falldamage_editor.widgets.text_field import TextField
from falldamage_editor.widgets.type_field import TypeField


def default_text(spec: FieldSpec, units: Units) -> str | None:
    if isinstance(spec.default, bool):
        return "On" if spec.default else "Off"
    if spec.quantity and spec.default is not None:
        return units.show(spec.default, spec.quantity, 4)
    return spec.empty


def help_text(spec: FieldSpec, units: Units) -> str:
    lines = [spec.help]
    if spec.quantity:
        lines.append(f"Range: {units.range_of(spec)}" + (f"; leave empty for {spec.empty}" if spec.empty else ""))
    if default := default_text(spec, units):
        lines.append(f"Default: {default}")
    return "\n".join(lines)


def field_for(binding: Binding, options: Options | None = None) -> Choice | TextField:
    if options is not None or isinstance(binding.spec.default, bool):
        return Choice(binding, OFF_ON if options is None else options)
    if binding.spec.quantity is Quantity.DAMAGE_TYPE and isinstance(binding, DocumentBinding):
        return TypeField(binding)
    return NumberField(binding) if binding.spec.quantity else TextField(binding)


def offer_override_menu(title: QWidget, binding: DocumentBinding) -> None:
    """A right click on an overridden row's title offers to revert it, or to make it the base's value."""

    def offer(position: QPoint) -> None:
        if binding.overridden:
            menu = QMenu(title)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            base = menu_text(binding.workspace.class_name(None))
            menu.addAction(f"Revert to {base}", binding.revert)
            if len(binding.place) == 2:  # a list goes to the base whole, from its own title
                menu.addAction(f"Apply to {base}", binding.apply_to_base)
            menu.popup(title.mapToGlobal(position))

    title.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    title.customContextMenuRequested.connect(offer)


class Row:
    """`field` is any widget with `refresh(units)` and a `refused` signal."""

    def __init__(self, binding: Binding, field: Any, revertible: bool) -> None:
        spec = binding.spec
        self.binding, self.field = binding, field
        self.label: QLabel = ScrubLabel(spec.label, field) if isinstance(field, NumberField) else label(spec.label)
        self.revert = icon_button("revert", f"Revert {spec.label}", binding.revert) if revertible else None
        self.error = label(tone="error", wrap=True)
        self.visible = True
        self._helped: tuple[Units, str | None] | None = None
        self._has_default = default_text(spec, METRES) is not None
        field.refused.connect(self.explain)
        if revertible and isinstance(binding, DocumentBinding):
            offer_override_menu(self.label, binding)

    def explain(self, reason: str) -> None:
        if reason != self.error.text():
            self.error.setText(reason)
            self.error.setVisible(bool(reason))
            set_tone(self.field, "error" if reason else "")

    def refresh(self, units: Units) -> None:
        spec = self.binding.spec
        variant = self.binding.variant
        base = self.binding.workspace.class_name(None) if variant and isinstance(self.binding, EditBinding) else None
        if (units, base) != self._helped:
            self._helped = (units, base)
            text = help_text(spec, units)
            self.label.setToolTip(tip(text))
            self.field.setToolTip(tip(text))
            self.field.setAccessibleDescription(text)
            if self.revert:
                self.revert.setToolTip(tip(f"Revert to {base or default_text(spec, units)}"))
        self.field.refresh(units)
        if self.revert:
            overridden = self.binding.overridden
            set_tone(self.label, "override" if overridden else "")
            differs = overridden if variant else self._has_default and self.binding.get() != spec.default
            self.revert.setVisible(self.visible and differs)

    def set_enabled(self, enabled: bool) -> None:
        self.label.setEnabled(enabled)
        self.field.setEnabled(enabled)

    def set_visible(self, visible: bool) -> None:
        if visible != self.visible:
            self.visible = visible
            self.label.setVisible(visible)
            self.field.setVisible(visible)
            if self.revert and not visible:
                self.revert.hide()
            self.explain("")


class Form(QWidget):
    """`widest` is the label that sets the width of the first column, so that several forms line up."""

    def __init__(self, widest: str = "", revertible: bool = False) -> None:
        super().__init__()
        self.rows: dict[str, Row] = {}
        self._revertible = revertible
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(0)
        self._grid.setVerticalSpacing(4)
        self._grid.setColumnMinimumWidth(0, self.fontMetrics().horizontalAdvance(widest) + 1)
        self._grid.setColumnMinimumWidth(1, 22 if revertible else 10)
        self._grid.setColumnStretch(2, 1)

    def add(self, key: str, binding: Binding, options: Options | None = None, field: QWidget | None = None) -> Row:
        revertible = self._revertible and isinstance(binding, DocumentBinding)
        row = Row(binding, field or field_for(binding, options), revertible)
        line = 2 * len(self.rows)
        self._grid.addWidget(row.label, line, 0)
        self._grid.addWidget(row.field, line, 2)
        if row.revert:
            self._grid.addWidget(row.revert, line, 1)
        self._grid.addWidget(row.error, line + 1, 0, 1, 3)
        row.error.hide()
        if self.rows:  # Tab goes from field to field, and only then to the revert buttons
            self.setTabOrder(list(self.rows.values())[-1].field, row.field)
        self.rows[key] = row
        return row

    def clear_errors(self) -> None:
        for row in self.rows.values():
            row.explain("")

    def refresh(self, units: Units) -> None:
        for row in self.rows.values():
            if row.binding.exists():
                row.refresh(units)
