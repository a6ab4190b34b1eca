"""The variants' and the modifiers' curves, their legend, and the menu that chooses among them."""

from functools import lru_cache
from typing import Literal, NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen, QPolygonF
from PySide6.QtWidgets import QMenu

from falldamage.model.modifiers import Applies
from falldamage.model.units import points
from falldamage.rule.curve import Curve
from falldamage.rule.falling import HeightRule
from falldamage.rule.tracing import trace_all
from falldamage_editor.state.cache import Cache
from falldamage_editor.state.results import PresetResults
from falldamage_editor.state.workspace import Workspace
from falldamage_editor.views.curve.items import PixelLayer, ToPixels, curve_line
from falldamage_editor.views.curve.labels import label_font
from falldamage_editor.widgets.basics import menu_text
from falldamage_editor.widgets.colors import colors, mixed, modifier_color, tint, variant_color

_SAMPLE_WIDTH, _LONGEST_NAME = 18, 150
_LEGEND_CORNER = QPointF(14, 44)
_PIECES_PER_BEND = 10
"""Straight pieces to a bend. On these thin lines that is within two pixels."""
_SHOWN_AT_FIRST = 8
"""Of each kind. More lines than there are colours could not be told apart."""


class RelatedCurve(NamedTuple):
    """`row` is its place in its list. Among the variants the base comes first, and has no name."""

    kind: Literal["variant", "modifier"]
    name: str | None
    row: int

    def is_shown(self, workspace: Workspace) -> bool:
        return workspace.curve_choices.get((self.kind, self.name), self.row < _SHOWN_AT_FIRST)

    def show(self, workspace: Workspace, shown: bool) -> None:
        workspace.curve_choices[self.kind, self.name] = shown
        workspace.announce()

    def rule(self, workspace: Workspace) -> HeightRule:
        if self.kind == "variant":
            return workspace.preset_judge(self.name).height_rule
        return workspace.preset_judge(workspace.variant).height_rule.with_modifiers([str(self.name)])


def related_curves(workspace: Workspace) -> list[RelatedCurve]:
    """The chosen variant is the main curve, and a modifier that is always on for it is already in that."""
    variants = enumerate([None, *workspace.preset.variant_names])
    modifiers = enumerate(workspace.preset_judge(workspace.variant).preset.modifiers)
    return [
        *(RelatedCurve("variant", name, row) for row, name in variants if name != workspace.variant),
        *(RelatedCurve("modifier", each.name, row) for row, each in modifiers if each.applies is not Applies.ALWAYS),
    ]


class LegendEntry(NamedTuple):
    text: str
    color: str
    style: Qt.PenStyle = Qt.PenStyle.SolidLine
    width: int = 1


@lru_cache(maxsize=64)
def _pen(entry: LegendEntry, canvas: str) -> QPen:
    """A modifier's dashed line is also fainter."""
    faint = entry.style is Qt.PenStyle.DashLine
    return QPen(mixed(canvas, entry.color, 0.75) if faint else QColor(entry.color), entry.width, entry.style)


class RelatedLine(NamedTuple):
    """It is drawn in points, so a variant with more health goes higher."""

    entry: LegendEntry
    curve: Curve
    full_health: float


def related_lines(workspace: Workspace, curves: list[RelatedCurve]) -> list[RelatedLine]:
    shown = [each for each in curves if each.is_shown(workspace)]
    rules = [each.rule(workspace) for each in shown]
    lines, own_health = [], workspace.character.full_health
    for related, by_height, curve in zip(shown, rules, trace_all(rules, _PIECES_PER_BEND), strict=True):
        name, full_health = workspace.class_name(related.name), by_height.rule.full_health
        if related.kind == "modifier":
            entry = LegendEntry(name, modifier_color(related.row), Qt.PenStyle.DashLine)
        else:
            health = "" if full_health == own_health else f" · {points(full_health)} hp"
            entry = LegendEntry(name + health, variant_color(related.row))
        lines.append(RelatedLine(entry, curve, full_health))
    if workspace.offered:
        offered = PresetResults(workspace.offered).judge(workspace.variant)
        entry = LegendEntry("The solver's curve", colors().accent, width=2)
        lines.append(RelatedLine(entry, offered.curve(), offered.full_health))
    return lines


class RelatedLines(PixelLayer):
    """These move during a drag. Their names are in a legend, since labels would have to be placed anew each frame."""

    def __init__(self) -> None:
        super().__init__(2)
        self.lines: list[RelatedLine] = []
        self.per_metre = 1.0

    def draw(self, painter: QPainter, area: QRectF, pixel: ToPixels) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for entry, curve, full_health in self.lines:
            painter.setPen(_pen(entry, colors().canvas))
            painter.drawPolyline(QPolygonF(curve_line(curve, self.per_metre, full_health, area, pixel)))


class CurveLegend(pg.GraphicsObject):  # type: ignore[misc]
    """In the top left corner, which a rising curve leaves empty. It stands still, so Qt keeps it as a picture."""

    def __init__(self, font: QFont) -> None:
        super().__init__()
        self.entries: list[LegendEntry] = []
        self._font, self._size = label_font(font), QSizeF()
        self._cache = Cache()
        self.setCacheMode(self.CacheMode.DeviceCoordinateCache)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        self.setFlag(self.GraphicsItemFlag.ItemIgnoresTransformations)
        self.setZValue(2)

    def show_entries(self, entries: list[LegendEntry], room: float) -> None:
        """As many as fit into `room` pixels."""
        if not self._cache.is_new("entries", (entries, room, colors())):
            return
        self.prepareGeometryChange()
        metrics = QFontMetrics(self._font)
        self.entries = [
            entry._replace(text=metrics.elidedText(entry.text, Qt.TextElideMode.ElideRight, _LONGEST_NAME))
            for entry in entries[: max(int(room / (metrics.height() + 1)), 1)]
        ]
        width = max((metrics.horizontalAdvance(entry.text) for entry in self.entries), default=0)
        self._size = QSizeF(width + _SAMPLE_WIDTH + 20, (metrics.height() + 1) * len(self.entries) + 8)
        self.setVisible(bool(entries))
        self.update()

    def boundingRect(self) -> QRectF:
        return QRectF(_LEGEND_CORNER, self._size)

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setFont(self._font)
        line, ascent = painter.fontMetrics().height() + 1, painter.fontMetrics().ascent()
        painter.fillRect(self.boundingRect(), tint(colors().canvas, 0.8))
        painter.translate(_LEGEND_CORNER)
        for row, entry in enumerate(self.entries):
            top = 4 + row * line
            painter.setPen(_pen(entry, colors().canvas))
            painter.drawLine(7, top + line // 2, 5 + _SAMPLE_WIDTH, top + line // 2)
            painter.setPen(QColor(entry.color))
            painter.drawText(_SAMPLE_WIDTH + 12, top + ascent, entry.text)


def fill_show_menu(menu: QMenu, workspace: Workspace) -> None:
    menu.clear()
    related = related_curves(workspace)
    for kind in ("variant", "modifier"):
        if of_kind := [each for each in related if each.kind == kind]:
            menu.addSeparator()
            _add_tick(menu, workspace, f"All {kind.title()}s", of_kind)
            for each in of_kind:
                _add_tick(menu, workspace, f"    {workspace.class_name(each.name)}", [each])


def _add_tick(menu: QMenu, workspace: Workspace, text: str, curves: list[RelatedCurve]) -> None:
    def show(shown: bool) -> None:
        for each in curves:
            each.show(workspace, shown)

    action = menu.addAction(menu_text(text))
    action.setCheckable(True)
    action.setChecked(all(each.is_shown(workspace) for each in curves))
    action.toggled.connect(show)
