"""The damage curve, with handles on the numbers that shape it."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt

from falldamage import FallDamage
from falldamage.analysis.named_drops import title_of
from falldamage.model.units import points
from falldamage.simulation.curve import Band, Curve, fall_multiplier
from falldamage.simulation.flight import fall_speed
from falldamage.simulation.judge import PresetJudge
from falldamage_editor.bindings import DocumentBinding, DropBinding
from falldamage_editor.curve.items import Bands, DropLine, Handle, ReadOut
from falldamage_editor.curve.overlays import Marker, Markers, Overlay, Overlays, Scene
from falldamage_editor.theme import colors
from falldamage_editor.widgets.basics import LineLabel, button, column, hide_in_place, row
from falldamage_editor.widgets.plot import Plot
from falldamage_editor.widgets.steps import dragged_to
from falldamage_editor.widgets.view import View
from falldamage_editor.workspace import Workspace


class CurveView(View):
    """The plot's x is in display units and its y in health points."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Curve")
        self.plot = Plot("Damage against fall height")
        self.caption = LineLabel("muted")
        self.bands, self.overlays, self.read_out = Bands(), Overlays(), ReadOut()
        self.markers = Markers(self.read_out)
        self.line = pg.PlotCurveItem(antialias=True, skipFiniteCheck=True)
        self.line.setZValue(3)
        self.drop_line = DropLine(DropBinding(workspace, "height"))
        self.handles = {
            name: Handle(DocumentBinding(workspace, FallDamage, ("fall_damage", name)), vertical=name.endswith("step"))
            for name in ("first_step", "second_step", "safe_height", "deadly_height")
        }
        self.plot.add(self.bands, self.overlays, self.line, self.markers, self.drop_line, self.read_out)
        self.plot.add(*self.handles.values())
        self.frame_button = button("Frame", self.frame, help="Fit the whole curve (F). The wheel zooms, a drag pans.")
        hide_in_place(self.frame_button)
        top = row(self.caption, self.frame_button, margins=(16, 0, 14, 0))
        top.setStretchFactor(self.caption, 1)
        self.setLayout(column(top, self.plot, spacing=0))
        self._follows = True
        """The view follows the curve until the designer pans or zooms."""
        self._hover: float | None = None
        self._axes = (0.0, 0.0)
        self.plot.box.sigRangeChangedManually.connect(self._moved_by_hand)
        self.plot.scene().sigMouseMoved.connect(self._hovered)
        workspace.document.replaced.connect(self.frame)

    def frame(self) -> None:
        self._axes = (0.0, 0.0)
        self.refresh()

    def refresh(self) -> None:
        preset = self.workspace.preset
        judge = PresetJudge(preset)
        curve, scale, full = judge.curve(), preset.units.per_metre, judge.full_health
        if self.plot.restyle(f"Fall height ({preset.units.name})", colors().canvas):
            self.line.setPen(pg.mkPen(colors().text, width=2 * self.devicePixelRatioF()))
            self.drop_line.setPen(pg.mkPen(colors().accent, style=Qt.PenStyle.DashLine))
            self.drop_line.setHoverPen(pg.mkPen(colors().accent, width=2))
        caption = "Damage (health points)" if preset.health else "Damage (% of full health)"
        speed_unknown = preset.air_move is None and preset.fall_damage.minimum_landing_speed > 0
        self.caption.setText(caption + (", leaving out Minimum Landing Speed" if speed_unknown else ""))
        overlays = [Overlay(name, other.curve(), slot) for name, other, slot in self.workspace.comparisons()]
        self._fit(curve, overlays, scale, full)
        right = self.plot.box.viewRange()[0][1]
        heights = [height * scale for height in curve.heights]
        shares = [*curve.shares, curve.shares[-1]]
        self.line.setData(np.array([*heights, max(right, heights[-1])]), np.array(shares) * full)
        self.bands.bands = [Band(band.start * scale, band.end * scale, band.outcome) for band in curve.bands()]
        self._place_handles(curve, scale, full, right)
        self._place_markers(scale, full)
        self._show_drop()
        avoid = [self._reading(self._drop_height()), *((m.text, m.x, m.y) for m in self.markers.markers[:20])]
        scene = Scene(overlays, scale, full, colors(), curve, avoid)
        if self.workspace.in_gesture and (last := self.overlays.shown):  # labels move aside once the drag is over
            scene = scene._replace(own=last.own, avoid=last.avoid)
        self.overlays.show_scene(scene)

    def _place_markers(self, scale: float, full: float) -> None:
        shades, drops = colors(), self.workspace.preset.drops
        color = {True: shades.safe, False: shades.dead, None: shades.muted}
        self.markers.markers = [
            Marker(v.fall_height * scale, min(v.damage, full), f"{v.mark} {title_of(drop, row)}", color[v.passed])
            for row, (drop, v) in enumerate(zip(drops, self.workspace.verdicts, strict=False))
        ]

    def _fit(self, curve: Curve, overlays: list[Overlay], scale: float, full: float) -> None:
        """The range stands still during a drag, or the handle would run from the mouse."""
        if self.workspace.in_gesture:
            return
        rule = self.workspace.preset.fall_damage
        heights = [curve.heights[-1], rule.safe_height, rule.deadly_height, self._drop_height(), 1]
        heights += [verdict.fall_height for verdict in self.workspace.verdicts]
        heights += [overlay.curve.highest_safe() or 0 for overlay in overlays]
        needed = max(heights) * scale
        right = self.plot.box.viewRange()[0][1]
        if self._axes[1] != full:
            self.bands.quarters = self.plot.mark_quarters(full)
            self.plot.box.setYRange(-0.03 * full, 1.14 * full, padding=0)
        if self._axes[0] != scale or (self._follows and not right * 0.5 < needed < right * 0.95):
            self.plot.box.setLimits(xMin=-0.03 * needed, xMax=2e6 * scale, minXRange=0.01 * scale)
            self.plot.box.setXRange(-0.02 * needed, needed * 1.3, padding=0)
            self._follows = True
            self.frame_button.hide()
        self._axes = (scale, full)

    def _moved_by_hand(self) -> None:
        self._follows = False
        self.frame_button.show()
        self.refresh()

    def _place_handles(self, curve: Curve, scale: float, full: float, right: float) -> None:
        preset, shades = self.workspace.preset, colors()
        rule, per_share = preset.fall_damage, full * fall_multiplier(preset)
        safe, deadly = rule.safe_height * scale, rule.deadly_height * scale
        first, second = (min(share * per_share, full) for share in (rule.first_step, rule.second_step))
        start = min((curve.highest_safe() or 0) * scale, deadly) if rule.first_step else safe
        self.handles["safe_height"].place(safe, 0, scale, shades.safe)
        self.handles["deadly_height"].place(deadly, second if rule.steps else full, scale, shades.dead)
        self.handles["first_step"].place((start + deadly) / 2, first, per_share, shades.hurt)
        self.handles["second_step"].place((max(safe, deadly) + right) / 2, second, per_share, shades.hurt)
        for name in ("first_step", "second_step"):
            self.handles[name].setVisible(rule.steps and per_share > 0)

    def _drop_height(self) -> float:
        air, drop = self.workspace.preset.air_move, self.workspace.drop
        return drop.height + (air.jump_height if air and drop.jump else 0)

    def _show_drop(self) -> None:
        scale, fall = self.workspace.preset.units.per_metre, self._drop_height()
        self.drop_line.per_value = scale
        self.drop_line.offset = (fall - self.workspace.drop.height) * scale
        self.drop_line.setPos(fall * scale)
        self.read_out.show_text(
            *self._reading(fall if self._hover is None or self.workspace.in_gesture else self._hover)
        )

    def _reading(self, height: float) -> tuple[str, float, float]:
        """What a fall costs, in words, and its point on the curve."""
        preset = self.workspace.preset
        units, judge = preset.units, PresetJudge(preset)
        damage, dead = (column.item() for column in judge.costs(height))
        parts = [
            units.length(height),
            "kills" if dead else f"{points(damage, judge.full_health)} damage" if damage else "safe",
        ]
        if preset.air_move:
            parts.append(units.speed(fall_speed(preset.air_move, height)))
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
