"""Rows of label and field, built from what the model declares."""

from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from falldamage.errors import Place
from falldamage.model.edit import value_at
from falldamage.model.fields import FieldSpec, Model, Quantity
from falldamage.model.units import METRES, Units
from falldamage_editor.state.bindings import Binding, DocumentBinding, EditBinding
from falldamage_editor.state.cache import Cache
from falldamage_editor.state.workspace import Workspace
from falldamage_editor.widgets.basics import icon_button, label, menu_of, set_tone, tip
from falldamage_editor.widgets.choice import Choice, Options, options_for
from falldamage_editor.widgets.dialogs import refusals_to
from falldamage_editor.widgets.name_choices import ModifiersChoice, VariantChoice
from falldamage_editor.widgets.number_field import NumberField, ScrubLabel
from falldamage_editor.widgets.optional_field import OptionalField, OptionalLabel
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
    """The field for what the model declares, unless `options` ask for a drop-down of their own."""
    if (options := options_for(binding.spec) if options is None else options) is not None:
        return Choice(binding, options)
    if not isinstance(binding, DocumentBinding):
        return NumberField(binding) if binding.spec.quantity else TextField(binding)
    workspace = binding.workspace
    if binding.place[-1] == "variant":
        return VariantChoice(workspace, binding)
    if binding.place[-1] == "modifiers":
        return ModifiersChoice(workspace, binding, lambda: _class_of(binding))
    if binding.spec.quantity is Quantity.DAMAGE_TYPE:
        return TypeField(binding)
    return NumberField(binding, workspace.preset.units) if binding.spec.quantity else TextField(binding)


def _class_of(binding: DocumentBinding) -> str | None:
    """The variant that this field is in, or that its drop or route is for."""
    owner = value_at(binding.workspace.preset, binding.place[:2])
    variant: str | None = owner.name if binding.place[0] == "variants" else owner.variant
    return variant


def offer_override_menu(title: QWidget, binding: DocumentBinding) -> None:
    """A right click on an overridden row's title offers to revert it, or to make it the base's value."""

    def apply_to_base() -> None:
        with refusals_to(binding.workspace.notice.emit):  # it may clash with another variant's own
            binding.apply_to_base()

    def offer(position: QPoint) -> None:
        if binding.overridden:
            base = binding.workspace.class_name(None)
            actions = {f"Revert to {base}": binding.revert}
            if len(binding.place) == 2:  # a list goes to the base whole, from its own title
                actions[f"Apply to {base}"] = apply_to_base
            menu_of(title, actions, once=True).popup(title.mapToGlobal(position))

    title.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    title.customContextMenuRequested.connect(offer)


class Row:
    """`field` is any widget with `refresh(units)` and a `refused` signal."""

    def __init__(self, binding: Binding, field: Any, revertible: bool) -> None:
        spec = binding.spec
        self.binding, self.field = binding, field
        scrubbing = OptionalLabel if isinstance(field, OptionalField) else ScrubLabel
        self.label: QLabel = scrubbing(spec.label, field) if isinstance(field, NumberField) else label(spec.label)
        self.revert = icon_button("revert", f"Revert {spec.label}", binding.revert) if revertible else None
        self.error = label(tone="error", wrap=True)
        self.visible = True
        self._cache = Cache()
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
        if self._cache.is_new("help", (units, base)):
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


class EntryForm(Form):
    """Fields of whichever entry of a list is chosen."""

    def __init__(
        self, workspace: Workspace, model: type[Model], names: Iterable[str], widest: str = "", revertible: bool = False
    ) -> None:
        super().__init__(widest, revertible)
        self._bindings = {name: DocumentBinding(workspace, model, ("", name)) for name in names}
        for name, binding in self._bindings.items():
            self.add(name, binding)

    def choose(self, place: Place) -> None:
        """A place past the end of the list stands for none."""
        for name, binding in self._bindings.items():
            if binding.place != (*place, name):
                binding.place = (*place, name)
                if isinstance(field := self.rows[name].field, TextField):
                    field.discard()  # it was typed for another entry
