"""The damage curve, with handles on the numbers that shape it."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt
from PySide6.QtWidgets import QMenu

from falldamage import Preset
from falldamage.model.units import points
from falldamage.rule.curve import Band, Curve
from falldamage.simulation.flight import Flight
from falldamage_editor.state.bindings import DropBinding
from falldamage_editor.state.workspace import Workspace
from falldamage_editor.views.curve.callout import Callout, Surroundings
from falldamage_editor.views.curve.handles import make_handles, place_handles
from falldamage_editor.views.curve.items import Bands, DropLine, ReadOut, curve_line
from falldamage_editor.views.curve.markers import DropMarkers, drop_markers
from falldamage_editor.views.curve.overlays import Overlay, OverlayInputs, Overlays
from falldamage_editor.views.curve.points import PointEditor
from falldamage_editor.views.curve.related import (
    CurveLegend,
    LegendEntry,
    RelatedLines,
    fill_show_menu,
    related_curves,
    related_lines,
)
from falldamage_editor.widgets.basics import LineLabel, Shares, button, column, row
from falldamage_editor.widgets.colors import colors
from falldamage_editor.widgets.plot import Plot
from falldamage_editor.widgets.snapping import dragged_to
from falldamage_editor.widgets.view import View

if TYPE_CHECKING:
    from falldamage_editor.views.curve.demands.layer import DemandLayer
    from falldamage_editor.views.curve.playtests.layer import LandingsLayer

_HINTS = ("Double-click adds a point. Drag the line to bend it.", "Double-click adds a point")
_MOST_OVERKILL = 3
"""The plot grows for a point past full health, up to this many times that."""
_HEADROOM, _HEADROOM_FOR_HANDLES = 28, 50
"""The least pixels above the most damage: for the bands' names, and with a Damage Curve for the handles too."""
_HANDLES_BELOW_TOP_PIXELS = 29
_ABOVE_LANE = 6
"""The pixels under the line of no damage that still belong to the curve, where the levels' marks begin."""
_AROUND_A_DOT = QRectF(-8, -8, 16, 16)
_CALLOUT_MARGINS = (4, 22, -4, -5)
"""They keep a callout clear of the bands' names, and of the levels' marks."""


class CurveView(View):
    """The plot's x is in display units and its y in health points."""

    def __init__(self, workspace: Workspace, shows_play: bool = True) -> None:
        super().__init__(workspace, "Curve")
        self.plot = Plot("Damage against fall height")
        self.caption = LineLabel("muted")
        self.bands, self.overlays, self.read_out = Bands(), Overlays(), ReadOut()
        self.markers = DropMarkers(self.read_out)
        self.line = pg.PlotCurveItem(antialias=True, skipFiniteCheck=True)
        self.line.setZValue(3)
        self.drop_line = DropLine(DropBinding(workspace, "height"))
        self.handles, self.points = make_handles(workspace), PointEditor(workspace)
        self.related, self.legend = RelatedLines(), CurveLegend(self.font())
        self.plot.add(self.bands, self.overlays, self.related, self.legend, self.points.guide, self.line)
        self.plot.add(self.markers, self.drop_line, self.read_out, self.points, *self.handles.values())
        self.plot.on_key = self.points.key_pressed
        self.points.pointed.connect(self._show_drop)
        self.hint = LineLabel("muted")
        self.hint.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        menu = QMenu(self)
        menu.aboutToShow.connect(partial(fill_show_menu, menu, workspace))
        self.show_button = button("Show  ", menu, help="Choose which variants and modifiers are drawn.")
        self.frame_button = button("Frame", self.frame, help="Fit the whole curve (F). The wheel zooms, a drag pans.")
        self.frame_button.hide()
        texts: Shares = {self.caption: 10, self.hint: 1}
        top = row(*texts, self.frame_button, self.show_button, margins=(16, 0, 14, 0), grow=texts)
        top.addStrut(self.frame_button.sizeHint().height())  # so that the plot stays still when a button appears
        self._column = column(top, self.plot, spacing=0)
        self.setLayout(self._column)
        self.demands: DemandLayer | None = None
        """What the levels demand, once there have been levels."""
        self.landings: LandingsLayer | None = None
        """The recorded landings, once there have been play-tests."""
        self._shows_play = shows_play
        self._follows = True
        """The view follows the curve until the designer pans or zooms."""
        self._hover: float | None = None
        self._axes = (0.0, 0.0, 0.0)
        """The display units in a metre, full health, and the most damage shown."""
        self.plot.box.sigRangeChangedManually.connect(self._moved_by_hand)
        self.plot.box.sigResized.connect(self._changed)
        self.plot.scene().sigMouseMoved.connect(self._hovered)
        workspace.document.replaced.connect(self.frame)
        workspace.whole_game_changed.connect(self._levels_changed)
        workspace.play_changed.connect(self._changed)

    def frame(self) -> None:
        self._axes, self._follows = (0.0, 0.0, 0.0), True
        self.refresh()

    def _levels_changed(self) -> None:
        self._follow_levels()
        if not self.workspace.in_gesture:  # a drag keeps the marks that it began with
            self._changed()

    def _follow_levels(self) -> None:
        if self.demands:
            self.demands.history.catch_up()
        elif self.workspace.whole_game:
            from falldamage_editor.views.curve.demands.layer import DemandLayer

            self.demands = DemandLayer(self.workspace, self.plot, self.handles, self.points)
            self.setTabOrder(self.show_button, self.demands.marks_button)
            self.setTabOrder(self.demands.marks_button, self.demands.others_button)

    def _follow_play(self) -> None:
        if not self.landings and self.workspace.play and self._shows_play:
            from falldamage_editor.views.curve.playtests.layer import LandingsLayer

            self.landings = LandingsLayer(self.workspace, self.plot)
            self._column.insertWidget(0, self.landings.sentence)

    @property
    def _late_layers(self) -> "list[DemandLayer | LandingsLayer]":
        """Those that have been needed so far."""
        return [layer for layer in (self.demands, self.landings) if layer is not None]

    def refresh(self) -> None:
        self._follow_levels()
        self._follow_play()
        workspace = self.workspace
        judge, scale = workspace.preset_judge(workspace.variant), workspace.preset.units.per_metre
        curve, full = judge.curve(), judge.full_health
        if not workspace.in_gesture:
            self._label(judge.preset)
        overlays = [Overlay(name, other.curve(), slot) for name, other, slot in workspace.comparisons()]
        self.points.refresh()
        self.markers.markers = drop_markers(workspace)
        self.read_out.obstacles = [*self.points.places, *((each.x, each.y) for each in self.markers.markers[:20])]
        self._show_related(scale)
        if not workspace.in_gesture:  # the axes keep their range, or the handle would move away from the pointer
            self._fit(curve, overlays, scale, full)
        (left, right), (floor, ceiling) = self.plot.box.viewRange()
        self.legend.setPos(left, ceiling)
        heights = [height * scale for height in curve.heights]
        shares = [*curve.shares, curve.shares[-1]]
        self.line.setData(np.array([*heights, max(right, heights[-1])]), np.array(shares) * full)
        self.bands.bands = [Band(band.start * scale, band.end * scale, band.outcome) for band in curve.bands()]
        below_names = ceiling - (ceiling - floor) * _HANDLES_BELOW_TOP_PIXELS / max(self.plot.box.height(), 1)
        place_handles(self.handles, workspace, curve, right, below_names)
        raised = (self.handles[name] for name in ("safe_height", "deadly_height") if self.points.places)
        self.bands.uprights = [(handle.x(), handle.color) for handle in raised if handle.isVisible()]
        self._show_drop()
        if self.demands:
            self.bands.uprights += self.demands.uprights()
            self.demands.refresh()
        if self.landings:
            self.landings.refresh()
        self.read_out.avoided = [*self._legend_boxes(), *self._bar_boxes()]
        self._show_callouts(curve, scale, full)
        reading = self._reading(self._drop_height(), workspace.drop.modifiers) if overlays else ("", 0.0, 0.0)
        avoid = [reading, *((m.text, m.x, m.y) for m in self.markers.markers[:20])]
        obstacles, avoided = self.read_out.obstacles, self.read_out.avoided
        scene = OverlayInputs(overlays, scale, full, colors(), curve, avoid, obstacles, avoided, self.markers.taken)
        if workspace.in_gesture and (last := self.overlays.shown):  # labels move aside once the drag is over
            scene = scene._replace(own=last.own, avoid=last.avoid, obstacles=last.obstacles, taken=last.taken)
        self.overlays.show_scene(scene)

    def _legend_boxes(self) -> list[QRect]:
        """In pixels: one box, or none while there is no legend."""
        corner = self.plot.box.sceneBoundingRect().topLeft()
        return [self.legend.boundingRect().translated(corner).toRect()] if self.legend.isVisible() else []

    def _bar_boxes(self) -> list[QRect]:
        return list(self.landings.bars.boxes.values()) if self.landings else []

    def _show_callouts(self, curve: Curve, scale: float, full: float) -> None:
        """Each keeps clear of those before it."""
        labels = self.landings.bars.label_boxes if self.landings else []
        said: list[tuple[Callout, str, tuple[float, float]]] = []
        for layer in self._late_layers:
            if news := layer.news():
                said.append((layer.callout, *news))
            else:
                layer.callout.clear()
        if said:
            self.plot.box.updateMatrix()
            area, pixel = self.read_out.in_pixels()
            dots = [(each.x(), each.y()) for each in self.handles.values() if each.isVisible()]
            dots += [*self.read_out.obstacles, self.read_out.point, *(place for _, _, place in said)]
            taken = [_AROUND_A_DOT.translated(pixel(*dot)) for dot in dots]
            taken.append(self.read_out.box(self.fontMetrics(), area, pixel))
            taken += [*map(QRectF, self._legend_boxes()), *labels]
            line, bars = curve_line(curve, scale, full, area, pixel), self._bar_boxes()
            for callout, text, place in said:
                callout.say(text, pixel(*place), area.adjusted(*_CALLOUT_MARGINS), Surroundings(taken, line, bars))
                taken.append(callout.box)
        self.markers.taken = [*labels, *(callout.box for callout, _, _ in said)]

    def _label(self, played: Preset) -> None:
        if self.plot.restyle(f"Fall height ({played.units.name})", colors().canvas):
            self.line.setPen(pg.mkPen(colors().text, width=2 * self.devicePixelRatioF()))
            self.drop_line.setPen(pg.mkPen(colors().accent, style=Qt.PenStyle.DashLine))
            self.drop_line.setHoverPen(pg.mkPen(colors().accent, width=2))
        caption = "Damage (health points)" if played.health else "Damage (% of full health)"
        speed_unknown = played.air_move is None and played.fall_damage.minimum_landing_speed > 0
        self.caption.setText(caption + (", leaving out Minimum Landing Speed" if speed_unknown else ""))
        width_of = self.fontMetrics().horizontalAdvance
        self.caption.setMaximumWidth(width_of(self.caption.text()) + 4)
        room = self.width() - self.caption.maximumWidth() - 120  # less the margins and one button
        room -= 0 if self._follows else self.frame_button.sizeHint().width()
        self.hint.setText(next((hint for hint in _HINTS if width_of(hint) < room and played.damage_curve), ""))

    def _show_related(self, scale: float) -> None:
        workspace = self.workspace
        related = related_curves(workspace)
        self.related.lines, self.related.per_metre = related_lines(workspace, related), scale
        entries = [line.entry for line in self.related.lines]
        if workspace.preset.variants:
            entries.insert(0, LegendEntry(workspace.class_name(workspace.variant), colors().text, width=2))
        self.legend.show_entries(entries, self.plot.box.height() - 90)
        self.show_button.setVisible(bool(related))

    def _fit(self, curve: Curve, overlays: list[Overlay], scale: float, full: float) -> None:
        character = self.workspace.character
        rule, shaped = character.fall_damage, character.damage_curve
        heights = [curve.heights[-1], rule.safe_height, self._drop_height(), 1]
        heights += [rule.deadly_height] if not shaped or shaped.deadly_kills else []
        heights += [check.fall_height for check in self.workspace.drop_checks]
        heights += [overlay.curve.highest_safe() or 0 for overlay in overlays]
        heights += [height for each in self._late_layers for height in each.worth_framing(max(heights))]
        needed = max([max(heights) * scale, *(x for x, _ in self.points.places)])
        damages = [line.full_health for line in self.related.lines] + [marker.y for marker in self.markers.markers]
        top = max([full, *damages, *(min(y, full * _MOST_OVERKILL) for _, y in self.points.places)])
        right = self.plot.box.viewRange()[0][1]
        if self._axes[1:] != (full, top):
            self.bands.levels = self.points.levels = self.plot.mark_health(full, top)
        lane = self.demands.pixels if self.demands else 0
        above_lane = max(self.plot.box.height() - lane, 1)
        above_curve = _HEADROOM_FOR_HANDLES if shaped else _HEADROOM
        headroom = above_curve / max(above_lane - above_curve, above_curve)
        ceiling = (1 + max(0.14, headroom)) * top
        self.plot.box.setYRange(-ceiling * lane / above_lane if lane else -0.03 * top, ceiling, padding=0)
        for layer in (self.overlays, self.markers, self.read_out):
            layer.kept_free = max(lane - _ABOVE_LANE, 0)
        self.drop_line.begin_at(lane / (lane + above_lane))
        if self._axes[0] != scale or (self._follows and not right * 0.5 < needed < right * 0.95):
            self.plot.box.setLimits(xMin=-0.03 * needed, xMax=max(2e6 * scale, 2 * needed), minXRange=0.01 * scale)
            self.plot.box.setXRange(-0.02 * needed, needed * 1.3, padding=0)
            self._follows = True
            self.frame_button.hide()
        self._axes = (scale, full, top)

    def _moved_by_hand(self) -> None:
        self._follows = False
        self.frame_button.show()
        self.refresh()

    def _drop_height(self) -> float:
        air, drop = self.workspace.character.air_move, self.workspace.drop
        return drop.height + (air.jump_height if air and drop.jump else 0)

    def _show_drop(self) -> None:
        scale, fall = self.workspace.preset.units.per_metre, self._drop_height()
        self.drop_line.per_value = scale
        self.drop_line.offset = (fall - self.workspace.drop.height) * scale
        self.drop_line.setPos(fall * scale)
        hovered = None if self._hover is None or self.workspace.in_gesture else self._reading(self._hover, ())
        self.read_out.show_text(
            *(self.points.reading() or hovered or self._reading(fall, self.workspace.drop.modifiers))
        )

    def _reading(self, height: float, modifiers: tuple[str, ...]) -> tuple[str, float, float]:
        """What a fall costs, in words, and its point on the curve."""
        judge = self.workspace.preset_judge(self.workspace.variant)
        preset, units, costs = judge.preset, judge.preset.units, judge.height_rule.with_modifiers(modifiers)
        damage = costs.damage_at(height)
        dead = costs.kills(damage)
        parts = [
            units.length(height),
            "kills" if dead else f"{points(damage, judge.full_health)} damage" if damage else "safe",
        ]
        if preset.air_move:
            parts.append(units.speed(Flight.of(preset.air_move).fall_speed(height)))
        return " · ".join(parts), height * units.per_metre, min(damage, judge.full_health)

    def _hovered(self, position: QPointF) -> None:
        box = self.plot.box
        shown = dragged_to(box.mapSceneToView(position).x(), box.viewPixelSize()[0], Qt.KeyboardModifier.NoModifier)
        inside = box.sceneBoundingRect().contains(position) and shown >= 0
        self._hover = shown / self.workspace.preset.units.per_metre if inside else None
        if not self.workspace.in_gesture:
            self._show_drop()

    def leaveEvent(self, event: QEvent) -> None:
        self._hover = None
        self._show_drop()
