"""Plays the selected way or fall with the figure."""

from dataclasses import replace

from PySide6.QtCore import QObject, QPointF, QRectF, Signal

from falldamage_editor.state.cache import Cache
from falldamage_editor.state.level.level_state import LevelState
from falldamage_editor.state.level.walk import Walk
from falldamage_editor.views.level.canvas.viewport import Viewport
from falldamage_editor.widgets.clock import AnimationClock


class WalkPlayer(QObject):
    toggled = Signal()

    def __init__(self, viewport: Viewport, state: LevelState) -> None:
        super().__init__(viewport)
        self.viewport, self.state = viewport, state
        self.clock = AnimationClock(self)
        self.clock.moved.connect(self._show)
        self._walk: Walk | None = None
        self._cache = Cache()
        state.changed.connect(self._stop_if_outdated)
        self._stop_if_outdated()

    @property
    def playing(self) -> bool:
        return self._walk is not None

    def toggle(self) -> None:
        """With nothing selected that can be played, the cheapest way is."""
        priced, selection, assessment = self.state.pricing.priced, self.state.selection, self.state.assessing.assessment
        if self.playing or priced is None:
            self.stop()
            return
        way = selection.way or (assessment and selection.ledge is None and assessment.cheapest)
        if trail := selection.trail:
            played, row = self.state.play.priced, selection.played_fall
            damage, full = played.cost_of(row) if played and row is not None else (0, 1)
            self._walk = Walk.recorded(*trail, damage / full)
        elif way and way.moves:
            if not self.state.assessing.fits_survey:  # an earlier survey's gates and keys had other numbers
                way = replace(way, visits=())
            self._walk = Walk.along(way, priced.survey.player, priced.full_health)
        elif fall := selection.ledge_fall:
            self._walk = Walk.off(fall)
        else:
            self.state.workspace.message.emit("There is no way to play. Select a ledge to play its fall.")
            return
        self.clock.duration = self._walk.duration
        self.clock.toggle()
        self.toggled.emit()

    def stop(self) -> None:
        if self.playing:
            self.clock.seek(None)

    def _stop_if_outdated(self) -> None:
        state = self.state
        if self._cache.is_new("subject", (state.selection.target, state.open_level.phase, state.assessing.answered)):
            self.stop()

    def _show(self) -> None:
        viewport, time = self.viewport, self.clock.time
        viewport.walker = moment = None if time is None or self._walk is None else self._walk.at(time)
        viewport.update()
        if moment is None:
            self._walk = None
            self.toggled.emit()
            return
        # The camera holds still for as long as the figure is well inside the picture.
        at = QPointF(*viewport.camera.pixels(moment.feet).tolist())
        if not viewport.flying and not QRectF(viewport.rect()).adjusted(8, 8, -8, -8).contains(at):
            viewport.fly_to(viewport.camera.centred_on(moment.feet))
