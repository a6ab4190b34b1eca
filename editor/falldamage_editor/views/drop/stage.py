"""The side view: a ledge that can be dragged, the fall, and a ruler coloured by what each height costs."""

import math

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from falldamage import Outcome, Surface
from falldamage.model.units import points, tidy
from falldamage.rule.curve import Band
from falldamage.simulation.drop import Playback
from falldamage_editor.state.bindings import DropBinding
from falldamage_editor.state.cache import Cache
from falldamage_editor.state.workspace import Workspace
from falldamage_editor.widgets import figure
from falldamage_editor.widgets.basics import tip
from falldamage_editor.widgets.colors import colors, tint
from falldamage_editor.widgets.gesture import Gesture
from falldamage_editor.widgets.keys import with_key_names
from falldamage_editor.widgets.snapping import dragged_to
from falldamage_editor.widgets.text_field import finish_typing

_FLOOR, _RULER = 16, 7
_WORDS_HEIGHT = 80
_COLLAPSE_SECONDS = 0.6
_LIMP_SECONDS = 1.5


def aftermath_seconds(playback: Playback) -> float:
    """How long there is something to watch after the landing."""
    stun = min(playback.stun_seconds, 10) if playback.result.stunned else 0
    return max(_COLLAPSE_SECONDS, stun + (_LIMP_SECONDS if playback.result.limping else 0.3))


class DropStage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.playback: Playback | None = None
        self.time: float | None = None
        """Seconds since leaving the ledge; None shows the whole fall and how it ends."""
        self.gesture = Gesture(DropBinding(workspace, "height"), self)
        self._bands: list[Band] = []
        self._top = 1.0
        self._grip = 0.0
        self._cache = Cache()
        self.setAccessibleName("Side view of the drop")
        self.setToolTip(tip(with_key_names("Drag the ledge up or down. {Ctrl} snaps, {Esc} cancels.")))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(100)
        self.setMouseTracking(True)

    def show_drop(self, playback: Playback | None) -> None:
        self.playback = playback
        self._bands = self.workspace.drop_judge.curve().bands()
        body = self.workspace.body_height_of(self.workspace.variant)
        needed = (playback.peak if playback else self.workspace.drop.height) + body * 1.2
        if not self.gesture.active:  # rescaling during a drag would move the ledge from under the pointer
            # Room for the last band, unless that would make the fall too small to see.
            self._top = max(needed * 1.1, min(self._bands[-1].start * 1.2, needed * 2), body * 4)
        character, ending = self.workspace.character, playback and (playback.result, playback.start_health)
        flight = (self.workspace.drop, character.air_move, character.character_motor, self.workspace.game)
        timing = playback and (playback.cues, playback.result.air_time)
        ends_otherwise = self._cache.is_new("ending", ending)
        if self._cache.is_new("scene", (flight, timing, self._bands, self._top, body, character.units, colors())):
            self.update()
        elif ends_otherwise:  # another amount of damage changes only the landing and its words
            top = min(self._feet(playback, math.inf).y(), self.y_of(0)) if playback else 0
            self.update(self.rect().adjusted(0, int(top - body * self.per_metre) - _WORDS_HEIGHT, 0, 0))

    @property
    def per_metre(self) -> float:
        return (self.height() - _FLOOR) / self._top

    def y_of(self, metres: float) -> float:
        return max(self.height() - _FLOOR - metres * self.per_metre, -1e4)

    @property
    def edge(self) -> QPointF:
        return QPointF(self.width() * 0.24, self.y_of(self.workspace.drop.height))

    def _feet(self, playback: Playback, time: float) -> QPointF:
        """Heights are to scale. Sideways the arc is squeezed to fit, since it does not change the cost."""
        air_time = playback.result.air_time
        across = min(
            self.width() * 0.27, max(24, self.workspace.character.character_motor.run_speed * self.per_metre * 2)
        )
        time = min(time, air_time)
        share = time / air_time if air_time else 1
        return QPointF(self.edge.x() + across * share, self.y_of(playback.height_at(time)))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._draw_ground(painter)
            self._draw_ruler(painter)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colors().panel), 2))
            painter.setBrush(QColor(colors().accent))
            painter.drawEllipse(QPointF(self.edge.x() / 2, self.edge.y()), 6, 6)
            if self.playback:
                self._draw_fall(painter, self.playback)

    def _draw_ground(self, painter: QPainter) -> None:
        shades, edge, surface = colors(), self.edge, self.workspace.drop.surface
        floor = QRectF(0, self.y_of(0), self.width(), _FLOOR)
        painter.fillRect(floor, QColor(shades.rock))
        painter.fillRect(QRectF(QPointF(0, edge.y()), QPointF(edge.x(), floor.top() + 1)), QColor(shades.rock))
        floor.setLeft(edge.x())
        if surface is Surface.WATER:
            painter.fillRect(floor, QColor(shades.water))
        elif surface is Surface.NO_FALL_DAMAGE:
            painter.fillRect(floor, tint(shades.safe, 0.35))
        if surface is not Surface.GROUND:
            painter.setPen(QColor(shades.text))
            painter.drawText(floor.adjusted(0, 0, -4, 0), Qt.AlignmentFlag.AlignRight, surface.label)

    def _draw_ruler(self, painter: QPainter) -> None:
        left, line = self.width() - _RULER, painter.fontMetrics().height()
        painter.setPen(QColor(colors().muted))
        last = self.y_of(0) + line / 2
        for band in self._bands:
            bottom, top = self.y_of(band.start), self.y_of(min(band.end, self._top))
            if band.start < self._top:
                painter.fillRect(QRectF(left, top, _RULER, bottom - top), QColor(colors().of(band.outcome)))
            if band.start > 0 and line / 2 < bottom < last - line:
                text = self.workspace.preset.units.length(band.start)
                painter.drawText(QRectF(0, bottom - line / 2, left - 5, line), Qt.AlignmentFlag.AlignRight, text)
                last = bottom

    def pose(self, playback: Playback) -> figure.Pose:
        result = playback.result
        since = aftermath_seconds(playback) if self.time is None else self.time - result.air_time
        if self.time == 0 and result.air_time:
            return figure.STANDING
        if since < 0 or playback.rescued:
            return figure.FALLING
        if result.outcome is Outcome.DEAD:
            return figure.blend(figure.KNEELING, figure.LYING, since / _COLLAPSE_SECONDS)
        if result.stunned and (self.time is None or since < playback.stun_seconds):
            return figure.KNEELING
        if result.limping:
            return figure.LIMPING if self.time is None else figure.limp(since)
        return figure.blend(figure.KNEELING, figure.STANDING, 0.5 + since * 3)

    def _ghosts(self, playback: Playback, body: float) -> list[tuple[float, QPointF]]:
        """The figure at even steps in time, so their spacing shows the speed. An edit of the damage moves none."""
        air_time, character = playback.result.air_time, self.workspace.character
        flight = (air_time, playback.peak, self.workspace.drop, character.air_move, character.character_motor)

        def spaced_out() -> list[tuple[float, QPointF]]:
            taken = [(air_time, self._feet(playback, air_time))]
            for time in (air_time * index / 6 for index in range(6)):
                at = self._feet(playback, time)
                if all(QLineF(at, other).length() > body * 0.9 for _, other in taken):
                    taken.append((time, at))
            return taken[1:]

        return self._cache.get("ghosts", (flight, self._top, self.size(), body), spaced_out)

    def _draw_fall(self, painter: QPainter, playback: Playback) -> None:
        shades, result = colors(), playback.result
        now = result.air_time if self.time is None else self.time
        body = self.workspace.body_height_of(self.workspace.variant) * self.per_metre
        for time, at in self._ghosts(playback, body):
            if time < now:
                figure.draw_figure(painter, at, body, figure.FALLING if time else figure.STANDING, shades.faint)
                if playback.is_gliding(time):
                    figure.draw_canopy(painter, at, body, shades.faint)
        feet, landed = self._feet(playback, now), now >= result.air_time
        if landed and self.workspace.drop.surface is Surface.WATER and not playback.rescued:
            wading = min(self.workspace.drop.water_depth * self.per_metre, body / 2)
            feet += QPointF(0, _FLOOR - 3 if playback.drowned else min(wading, _FLOOR - 3))
        figure.draw_figure(painter, feet, body, self.pose(playback), shades.text)
        if playback.is_gliding(now):
            figure.draw_canopy(painter, feet, body, shades.accent)
        if body < 9:  # the figure stays to scale, so a tiny one gets a mark
            painter.setPen(QColor(shades.muted))
            painter.setBrush(QBrush())
            painter.drawEllipse(feet - QPointF(0, body / 2), 8, 8)
        self._draw_words(painter, playback, now, body)

    def _draw_words(self, painter: QPainter, playback: Playback, now: float, body: float) -> None:
        """Label each event of the fall at its height, then the result. Labels move up so as not to overlap."""
        result, shades = playback.result, colors()
        words = [(cue.time, cue.name, shades.accent) for cue in playback.cues]
        states = {
            "rescued": playback.rescued,
            "drowned": playback.drowned,
            "stunned": result.stunned,
            "limping": result.limping,
        }
        words += [(result.air_time, name, shades.muted) for name, holds in states.items() if holds]
        if result.damage and not playback.drowned:
            words.append(
                (result.air_time, f"−{points(result.damage, playback.start_health)}", shades.of(result.outcome))
            )
        font = QFont(painter.font())
        font.setBold(True)
        painter.setFont(font)
        taken: list[QRectF] = []
        left = self._feet(playback, math.inf).x() + min(body, 60) * 0.35 + 7  # beyond the landing, clear of the figure
        for time, text, color in words:
            if time <= now:
                box = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text), painter.fontMetrics().height())
                box.moveBottomLeft(QPointF(left, self._feet(playback, time).y() - min(body, 60) * 0.3))
                while any(box.intersects(other) for other in taken):
                    box.translate(0, -box.height())
                taken.append(box)
                painter.setPen(QColor(color))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def _on_ledge(self, position: QPointF) -> bool:
        return position.x() < self.edge.x() + 14 and position.y() > self.edge.y() - 14

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._on_ledge(event.position()):
            finish_typing()
            self._grip = event.position().y() - self.edge.y()
            self.gesture.begin()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.gesture.active:
            scale = self.workspace.preset.units.per_metre
            shown = (self.y_of(0) - event.position().y() + self._grip) / self.per_metre * scale
            self.gesture.move(tidy(dragged_to(shown, scale / self.per_metre, event.modifiers()) / scale))
        else:
            on_ledge = self._on_ledge(event.position())
            self.setCursor(Qt.CursorShape.SizeVerCursor if on_ledge else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.gesture.end()
