"""The Damage Curve component: the same points as on the plot, as a table, and how they are read."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt

from falldamage import CurvePoint, DamageCurve, Preset
from falldamage.editing.curve_points import (
    can_bend,
    with_point_after,
    with_point_at,
    with_point_dragged,
    without_points,
)
from falldamage.editing.curve_scale import CurveScale, with_axis, with_unit
from falldamage.errors import Place
from falldamage.model.damage_curve import CurveUnit, RoundMode
from falldamage.model.edit import with_value
from falldamage.model.expression import health_units
from falldamage.model.fields import LIMIT, Quantity
from falldamage.model.units import short, tidy
from falldamage_editor.state.bindings import DocumentBinding
from falldamage_editor.state.curve_edits import CurveChange, edit_curve
from falldamage_editor.state.workspace import Workspace
from falldamage_editor.views.inspector.card import Card
from falldamage_editor.widgets.basics import button
from falldamage_editor.widgets.colors import colors
from falldamage_editor.widgets.dialogs import refusals_to
from falldamage_editor.widgets.number_field import NumberField
from falldamage_editor.widgets.table import Column, Table
from falldamage_editor.widgets.text_field import finish_typing

_MOST_ROWS_SHOWN = 8
_CONVERSIONS: dict[str, Callable[[Preset, Any], Preset]] = {"by": with_axis, "unit": with_unit}
_COLUMNS = ("at", "damage", "power")


class _PlaceBinding(DocumentBinding):
    """Where a point stands. Typed past another, it changes rows with it; nudged, it stops there."""

    def __init__(self, workspace: Workspace, curve: DamageCurve, row: int) -> None:
        def nudged(seen: Preset, at: float) -> Preset:
            now = CurveScale.of(seen).curve
            return with_value(seen, ("damage_curve",), with_point_dragged(now, row, at, now.points[row].damage))

        super().__init__(workspace, CurvePoint, ("damage_curve", "points", row, "at"), change=nudged)
        self.spec = replace(self.spec, label=curve.by.title(), quantity=curve.by.quantity)
        self.label = "Move Point"
        self.set = lambda at: edit_curve(workspace, lambda now: with_point_at(now, row, at), self.label)


class _PercentBinding(DocumentBinding):
    """A point's share of full health, shown and typed in percent."""

    def __init__(self, workspace: Workspace, place: Place) -> None:
        super().__init__(
            workspace, CurvePoint, place, change=lambda seen, percent: with_value(seen, place, tidy(percent / 100))
        )
        share = self.get
        self.get = lambda: tidy(share() * 100)
        self.spec = replace(self.spec, quantity=Quantity.POINTS, high=LIMIT)

    def other_units(self) -> Mapping[str, float]:
        full = self.workspace.character.full_health
        return health_units(100 / full, full)

    def aside(self) -> str:
        return "%"


class CurveCard(Card):
    def build(self) -> None:
        columns = [
            Column("Height", self._place_text, "1000.5 m/s", editor=self._place_field),
            Column("Damage", lambda row: self._scale.damage_words(self._curve.points[row]), editor=self._damage_field),
            Column("Bend", self._bend_text, "10.25", self._bend_color, self._bend_field),
        ]
        self.table = Table("Points", columns)
        self.table.row_changed.connect(self._picked)
        # Queued, since a click on another row closes the cell before it selects that row.
        self.table.edit_closed.connect(self._follow_selection, Qt.ConnectionType.QueuedConnection)
        self._redrawing = False
        add = button("Add", self._add, help="Add a point after the selected one. Or double-click the plot.")
        self.add_list("points", "Point", self.table, add, self._remove_points)
        rows = ("unit", "by", "stepped", "beyond", "deadly_kills", "round", "round_to", "leaves_health")
        self.content.addWidget(self.form(rows))

    def binding(self, name: str) -> DocumentBinding:
        return DocumentBinding(self.workspace, self.model, (self.key, name), change=_CONVERSIONS.get(name))

    @property
    def _curve(self) -> DamageCurve:
        return self._scale.curve

    def _place_text(self, row: int) -> str:
        return self.workspace.preset.units.show(self._curve.points[row].at, self._curve.by.quantity, 3)

    def _bend_text(self, row: int) -> str:
        return short(self._curve.points[row].power, 3) if can_bend(self._curve, row) else "–"

    def _bend_color(self, row: int) -> str:
        return colors().text if can_bend(self._curve, row) and self._curve.points[row].power != 1 else colors().muted

    def _place_field(self, row: int) -> NumberField:
        return NumberField(_PlaceBinding(self.workspace, self._curve, row), self.workspace.preset.units)

    def _damage_field(self, row: int) -> NumberField:
        place = (self.key, "points", row, "damage")
        if self._curve.unit is CurveUnit.SHARE:
            return NumberField(_PercentBinding(self.workspace, place))
        binding = DocumentBinding(self.workspace, CurvePoint, place)
        binding.spec = replace(binding.spec, quantity=Quantity.POINTS)
        return NumberField(binding)

    def _bend_field(self, row: int) -> NumberField | None:
        if not can_bend(self._curve, row):
            self.table.refused.emit("Only a piece that slopes up to its point, or down to it, can bend.")
            return None
        return NumberField(DocumentBinding(self.workspace, CurvePoint, (self.key, "points", row, "power")))

    def _follow_selection(self) -> None:
        self.table.follow(self.workspace.selected_point)

    def _picked(self) -> None:
        if not self._redrawing:
            self.workspace.select_point(self.table.row if self.table.row >= 0 else None)

    def _add(self) -> None:
        self._edit(partial(with_point_after, row=self.workspace.selected_point), "Add Point")
        self.table.setFocus()

    def _remove_points(self, rows: list[int]) -> None:
        self._edit(lambda curve: (without_points(curve, rows), max(rows[0] - 1, 0)), "Remove Point")

    def _edit(self, change: CurveChange, step: str) -> None:
        finish_typing()
        with refusals_to(self.table.refused.emit):
            edit_curve(self.workspace, change, step)

    def refresh(self) -> None:
        self._scale, self._redrawing = CurveScale.of(self.workspace.character), True
        super().refresh()
        self.table.show_rows(len(self._curve.points))
        self.table.fit_rows(_MOST_ROWS_SHOWN)
        self._follow_selection()
        self._redrawing = False

    def inputs(self) -> tuple[object, ...]:
        """During a drag the points are left out. The table follows them anyway, and no other row shows them."""
        workspace = self.workspace
        if not workspace.in_gesture:
            return super().inputs()
        return (vars(self._curve) | {"points": ()}, list(workspace.overrides.get(self.key, {})))

    def redraw(self) -> None:
        self.forms[0].rows["round_to"].set_visible(self._curve.round is not RoundMode.NONE)
        super().redraw()
        self.table.set_title(0, self._curve.by.title())

    def reveal(self, place: Place) -> None:
        super().reveal(place)
        match place:
            case ("points", int(row), str(name)):
                self.table.go_to(row, _COLUMNS.index(name))
                self.table.setFocus()
