"""The viewport with everything that floats over it: the tools, the height band and the card."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QRectF, QSize, QTimer, Signal

from falldamage.levels.drawing.uncovered import Uncovered
from falldamage.levels.ways.finding import Finding
from falldamage.levels.ways.shown_fall import WAY_OF_FINDING, ShownFall
from falldamage_editor.state.cache import Cache
from falldamage_editor.state.level.level_state import LevelState
from falldamage_editor.state.level.priced import PricedLevel
from falldamage_editor.state.level.targets import Target
from falldamage_editor.views.level.canvas.annotating import annotate, annotations_key
from falldamage_editor.views.level.canvas.content import Annotations, LevelContent, PlayContent
from falldamage_editor.views.level.canvas.flat.picture import FlatPicture
from falldamage_editor.views.level.canvas.gate_picking import add_gate_choices
from falldamage_editor.views.level.canvas.gates.notes import named_points
from falldamage_editor.views.level.canvas.height_band import BandSlider
from falldamage_editor.views.level.canvas.input import ViewportInput
from falldamage_editor.views.level.canvas.picture import Camera, LevelPicture
from falldamage_editor.views.level.canvas.viewport import Subject, Viewport
from falldamage_editor.views.level.canvas.walk_player import WalkPlayer
from falldamage_editor.views.level.panels.card import PlaceCard
from falldamage_editor.views.level.panels.tool_row import ButtonPlate, PlacingTools, toggle_button
from falldamage_editor.widgets.basics import boxed, row

_GAP = 10  # pixels between the viewport's edge and what floats over it
_TALLEST_BAND = 250  # pixels
_FRAMED_METRES = 25  # of a long finding that are framed around its place


class LevelStage(QObject):
    changed = Signal()
    """The way of drawing has changed, which no state announces."""

    def __init__(self, state: LevelState, parent: QObject) -> None:
        super().__init__(parent)
        self.state = state
        self._flat = FlatPicture()
        self._space: LevelPicture[Any] | None = None
        self._wants_3d = True
        self.no_3d = ""
        """Why a 3D level can only be shown as a plan."""
        self._roofs_off: dict[str, bool] = {}
        self._cache = Cache()
        self._flown_to: tuple[Target | None, Camera | None] = (None, None)
        self.viewport = viewport = Viewport(self._flat)
        self.input, self.player = ViewportInput(viewport, state), WalkPlayer(viewport, state)
        self.tools = PlacingTools(state, viewport)
        self.roofs = toggle_button(
            "Roofs On", self._toggle_roofs, "Take the roofs off, and an indoor level's outer walls, or put them back."
        )
        self._roofs_plate = ButtonPlate(self.roofs)
        self.falls = toggle_button("Falls", self._toggle_play, "Show where players fell from and landed in play-tests.")
        self.trails = toggle_button("Trails", self._toggle_play, "Show the lines of their falls, up to 300 at a time.")
        self._play_row = boxed(row(ButtonPlate(self.falls), ButtonPlate(self.trails), spacing=4))
        self.band, self.card = BandSlider(), PlaceCard(state, self.player)
        for floating in (self._roofs_plate, self._play_row, self.band, self.card):
            floating.setParent(viewport)
            floating.hide()
        viewport.band_room = QSize(self.band.width() + _GAP, _TALLEST_BAND + 4 * _GAP)
        viewport.resized.connect(self._arrange)
        viewport.resized.connect(self._keep_selection_in_sight)
        self.card.resized.connect(self._arrange)
        self.band.moved.connect(partial(self._show_content, hurried=True))
        self.player.toggled.connect(self.card.refresh)
        state.selection.picked.connect(self.show_selection)

    @property
    def in_3d(self) -> bool:
        return self.viewport.picture.has_depth

    def set_3d(self, wanted: bool) -> None:
        self._wants_3d = wanted
        self.refresh()
        if self.state.selection.target:
            self.show_selection()
        self.changed.emit()

    def refresh(self) -> None:
        priced, placing = self.state.pricing.priced, self.state.placing
        is_3d = priced is not None and priced.survey.level.is_3d
        if self.state.selection.target is None:
            self.band.restore()
        if priced and is_3d:
            self.band.show_level(priced)
        self._show_content(self.state.workspace.in_gesture)
        self.card.refresh()
        shown = (priced is not None, is_3d, placing.prompt, priced and self._has_roofs_off(priced))
        if self._cache.is_new("tools", shown):
            self._show_tools(*shown)
        play = self.state.play
        switches = (priced is not None and play.shapes is not None and not placing.prompt, play.shows_places)
        if self._cache.is_new("play", (*switches, play.shows_trails)):
            self._play_row.setVisible(switches[0])
            self.falls.setChecked(play.shows_places)
            self.trails.setChecked(play.shows_trails)
            self.trails.setEnabled(play.shows_places)
            self._arrange()

    def _toggle_play(self) -> None:
        self.state.play.set_shown(self.falls.isChecked(), self.trails.isChecked())

    def _show_tools(self, has_level: bool, is_3d: bool, prompt: str, roofs_off: object) -> None:
        self.tools.refresh(has_level)
        self.viewport.crosshair = bool(prompt)
        if self.state.placing.first is None:
            self.viewport.sketch = None
        if prompt:
            self.viewport.setFocus()
        self.roofs.setChecked(not roofs_off)
        self.roofs.setText("Roofs Off" if roofs_off else "Roofs On")
        self._roofs_plate.setVisible(is_3d)
        self.band.setVisible(is_3d)
        self._arrange()

    def _show_content(self, hurried: bool) -> None:
        state, selection, priced = self.state, self.state.selection, self.state.pricing.priced
        picture = (priced and priced.survey.level.is_3d and self._wants_3d and self._space_picture()) or self._flat
        if priced is None or picture is not self.viewport.picture:
            self.viewport.set_content(None)
            self.viewport.picture = picture
        if priced is None:
            return
        ledge, play, placing = selection.ledge, state.play, state.placing

        def annotations() -> Annotations:
            drawn = annotate(state, priced, selection.finding, selection.fall, selection.target, bool(play.recorded))
            add_gate_choices(drawn, placing)
            return drawn

        drawn = self._cache.get(
            "annotations", (annotations_key(state, priced), placing.kind, placing.draft), annotations
        )
        content = LevelContent(priced, drawn, ledge, selection.lit_part)
        if play.shows_places and (played := play.priced) and (ranking := play.ranking):
            shown = PlayContent(played, ranking, play.shows_trails, selection.played_place, play.is_hurried)
            content = content._replace(played=shown)
        if priced.survey.level.is_3d:
            content = content._replace(band=self.band.band)
        self.viewport.set_content(self._with_roofs_off(content) if self._has_roofs_off(priced) else content, hurried)

    def _with_roofs_off(self, content: LevelContent) -> LevelContent:
        """The ledges of the roofs go with them. With no start those count as reached, like all others."""
        priced, survey = content.priced, content.priced.survey
        if not self.state.pricing.show_unreached and len(survey.starts):
            return content._replace(uncovered=Uncovered.REACHED)
        floating = priced.scenery.on_roofs & ~(survey.ledges.reachable & bool(len(survey.starts)))
        uncovered = Uncovered.ALL if len(survey.starts) else Uncovered.REACHED
        return content._replace(priced=replace(priced, listed=priced.listed & ~floating), uncovered=uncovered)

    def _space_picture(self) -> LevelPicture[Any] | None:
        """OpenGL is loaded only now, with the first 3D level."""
        if self._space is None and not self.no_3d:
            from falldamage_editor.views.level.canvas.space.device import Device, shared_device
            from falldamage_editor.views.level.canvas.space.picture import SpacePicture

            if isinstance(device := shared_device(), Device):
                self._space = SpacePicture(
                    device, lambda error: QTimer.singleShot(0, self, partial(self._give_up_3d, error))
                )
            else:
                self._give_up_3d(device)
        return self._space

    def _give_up_3d(self, cause: Exception) -> None:
        self._space, self.no_3d = None, f"The plan is shown in place of 3D, because {cause}."
        QTimer.singleShot(0, self, self.changed.emit)

    def _has_roofs_off(self, priced: PricedLevel) -> bool:
        """An indoor level opens with its roofs off."""
        return priced.survey.level.is_3d and self._roofs_off.get(self.state.open_level.path, priced.scenery.indoor)

    def _toggle_roofs(self) -> None:
        self._roofs_off[self.state.open_level.path] = not self.roofs.isChecked()
        self.refresh()

    def _arrange(self) -> None:
        width, height, card = self.viewport.width(), self.viewport.height(), self.card
        self.tools.arrange(_GAP, _GAP - 4, width - _GAP - (0 if self.band.isHidden() else self.band.width() + _GAP))
        card.move(max(width - card.width() - _GAP, 0), max(height - card.height() - _GAP + 4, 0))
        self._roofs_plate.adjustSize()
        self._roofs_plate.move(width - self._roofs_plate.width() - _GAP, _GAP - 4)
        self._play_row.adjustSize()
        right = width - _GAP if self._roofs_plate.isHidden() else self._roofs_plate.x() - 4
        self._play_row.move(right - self._play_row.width(), _GAP - 4)
        top = self._roofs_plate.geometry().bottom() + 5
        bottom = height if card.isHidden() else card.y()
        tall = min(max(bottom - top - 6, 60), _TALLEST_BAND)
        self.band.setGeometry(width - self.band.width() - _GAP, top, self.band.width(), tall)
        self.viewport.update()

    # Showing a place

    def show_selection(self, at_once: bool = False) -> None:
        """Fly to it. If a floor above hides it from every side, the band is lowered to just over its head."""
        self.refresh()  # also while hidden, since the camera can only move to a level that the viewport has
        content, selection, viewport = self.viewport.content, self.state.selection, self.viewport
        if content is None:
            return
        if (way := selection.way) and way.moves and selection.finding is None:
            subject = Subject(np.vstack([move.points for move in way.moves]))
        elif found := self.subject(content.priced, selection.finding, selection.ledge, selection.fall):
            subject = found
        elif selection.gate and (points := self.state.placing.gates.with_its_keys(selection.gate)) is not None:
            subject = Subject(points, selection.point)
        elif (point := selection.point) is not None:
            subject = Subject(
                next((box for each, box in content.annotations.regions if each == selection.target), point[None]), point
            )
        else:
            return
        low, high = float(subject.points[:, -1].min()), float(subject.points[:, -1].max())
        self.band.make_room_for(low, high)
        assert viewport.content
        camera = viewport.camera.resized(viewport.width(), viewport.height())  # a hidden widget hears of no resize
        uncovered, camera = self.view_of(viewport.content, subject, camera, self._free_area())
        if uncovered.band != viewport.content.band:
            self.band.make_room_for(low, high, uncovered.band.high)
        viewport.fly_to(camera, at_once)
        self._flown_to = (selection.target, camera)

    def _keep_selection_in_sight(self) -> None:
        """When a panel opens or the window is resized, unless the designer has moved the camera since the flight."""
        (target, camera), viewport = self._flown_to, self.viewport
        is_unmoved = camera and camera.resized(viewport.width(), viewport.height()) == viewport.camera
        if is_unmoved and target == self.state.selection.target:
            self.show_selection(at_once=True)

    def view_of(
        self, content: LevelContent, subject: Subject, camera: Camera, area: QRectF
    ) -> tuple[LevelContent, Camera]:
        """A camera on the subject, and the content with whatever hides it cut away."""
        viewport = self.viewport
        aimed = viewport.camera_on(content, subject, camera, area)
        if subject.point is not None and viewport.picture.covers(content, aimed, subject.point):
            over_head = float(subject.point[-1]) + content.priced.body_height
            content = content._replace(band=content.band._replace(high=over_head))
            aimed = viewport.camera_on(content, subject, camera, area)
        return content, aimed

    @staticmethod
    def subject(
        priced: PricedLevel, finding: Finding | None, ledge: int | None, fall: ShownFall | None
    ) -> Subject | None:
        if finding and finding.about:  # it has no place of its own
            return Subject(priced.survey.solid_bounds)
        named = named_points(finding, priced.survey.locks) if finding else []
        if fall is None:
            return Subject(np.vstack([finding.at, *named]), finding.at) if finding else None
        if fall.arc[-1, -1] > fall.arc[0, -1] + priced.body_height / 2:  # a climb is seen from its top, like a fall
            fall = ShownFall.along(fall.arc[::-1])
        rows = [] if ledge is None else [ledge]
        if finding and finding.id not in WAY_OF_FINDING:
            rows = finding.ledges.tolist()
        ends = np.vstack([priced.ledges.start[rows], priced.ledges.end[rows]])
        ends = ends[np.linalg.norm(ends - fall.arc[0], axis=1) < _FRAMED_METRES]
        is_pit = finding is not None and finding.floor is not None  # which shows from any side
        head = fall.arc[0] + np.eye(len(fall.outward))[-1] * priced.body_height
        return Subject(np.vstack([fall.arc, ends, head, *named]), fall.arc[0], None if is_pit else fall.outward)

    def _free_area(self) -> QRectF:
        """The larger of the room above the card and the room beside it."""
        whole = QRectF(self.viewport.rect()).adjusted(0, 0, -self.band.width() * self.band.isVisible(), 0)
        if self.card.isHidden():
            return whole
        above, beside = QRectF(whole), QRectF(whole)
        above.setBottom(max(self.card.y(), whole.top() + 60))
        beside.setRight(max(self.card.x(), 60))
        return max(above, beside, key=lambda area: min(area.width(), area.height()))
