"""The widget that shows a picture of the level, and moves its camera."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from PySide6.QtCore import QEasingCurve, QPointF, QRectF, QSize, Qt, QTimer, QVariantAnimation, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from falldamage.levels.level import REGION, Floats
from falldamage_editor.state.cache import Cache
from falldamage_editor.state.level.priced import level_identity
from falldamage_editor.state.level.surveyed import corners
from falldamage_editor.state.level.targets import (
    GateTarget,
    LedgeTarget,
    MarkerKind,
    MarkerTarget,
    PartTarget,
    PlayedPlaceTarget,
    Target,
    WayTarget,
)
from falldamage_editor.state.level.walk import WalkMoment
from falldamage_editor.views.level.canvas import overlay
from falldamage_editor.views.level.canvas.content import Flag, LevelContent
from falldamage_editor.views.level.canvas.gates.layer import GateLayer
from falldamage_editor.views.level.canvas.gates.marks import GateMarks
from falldamage_editor.views.level.canvas.picture import Camera, LevelPicture
from falldamage_editor.views.level.canvas.walker import draw_walker
from falldamage_editor.views.level.palette import blank_image, hairline, ledge_color
from falldamage_editor.widgets.colors import colors

if TYPE_CHECKING:
    from falldamage_editor.views.level.canvas.play_layer import PlayLayer

_FLIGHT_MILLISECONDS = 380
_STILL_MILLISECONDS = 180  # without a change, after which a hurried picture is drawn in full
_FADED = 0.3  # the strength of the play-tests while the figure moves among them
_SURROUNDINGS = 4  # body heights that are shown around a place


class Subject(NamedTuple):
    """Something for the camera to show."""

    points: Floats
    point: Floats | None = None
    """The one that must not be hidden. Without it, the subject is seen from the side that the level opened with."""
    outward: Floats | None = None
    """For a ledge, the way that it faces."""


def _inset(area: QRectF) -> QRectF:
    """With room at the top for a flag and its tag."""
    margin = min(area.height() / 20, 16)
    return area.adjusted(margin, 2.5 * margin, -margin, -margin)


def _region_at(content: LevelContent, point: Floats) -> Target | None:
    """The nearest, and of several around the point the smallest."""

    def rank(region: tuple[Target, Floats]) -> tuple[float, float]:
        low, high = region[1]
        return round(float(np.linalg.norm(point - np.clip(point, low, high))), 2), float(np.prod(high - low))

    return min(content.annotations.regions, key=rank)[0] if content.annotations.regions else None


class Viewport(QWidget):
    """It never edits anything, and knows of no state but the content that it is given. See `ViewportInput`."""

    resized = Signal()
    level_left = Signal()

    def __init__(self, picture: LevelPicture[Any]) -> None:
        super().__init__()
        self.setAccessibleName("Level picture")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMouseTracking(True)
        self.setMinimumHeight(70)
        self.picture = picture
        self.content: LevelContent | None = None
        self.hovered: tuple[Target, QPointF] | None = None
        """What is under the pointer, if a bubble tells of it, and the pointer."""
        self.carried: tuple[Flag, QPointF] | None = None
        """The flag that is being dragged, and the pointer."""
        self.sketch: Floats | None = None
        """The box that is being drawn."""
        self.walker: WalkMoment | None = None
        self.crosshair = False
        self.band_room = QSize()
        """The top right corner, which a 3D level is framed clear of."""
        self.shows_focus = False
        self.arranged = overlay.Arrangement([], [], [])
        """The flags and the tags, as last painted."""
        self.play_layer: PlayLayer | None = None
        self.gate_layer: GateLayer | None = None
        """The play-tests and the gates, as last painted."""
        self._cache = Cache()
        self._framed: Floats | None = None
        """What a resize keeps in view: the whole level as it was when it was framed, until the designer moves away."""
        self._hurry = QTimer(self, singleShot=True, interval=_STILL_MILLISECONDS)
        self._hurry.timeout.connect(self._finish_picture)
        self._is_rough = False
        self._flight = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._flight.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._flight.valueChanged.connect(self._fly)
        self._flight_path: Callable[[float], Camera] | None = None

    @property
    def camera(self) -> Any:
        return self.picture.camera

    def _fitted(self, camera: Camera) -> Camera:
        return camera.resized(self.width(), self.height())

    @property
    def middle(self) -> QPointF:
        return QPointF(self.width() / 2, self.height() / 2)

    @property
    def flying(self) -> bool:
        return self._flight.state() == QVariantAnimation.State.Running

    @property
    def moving(self) -> bool:
        """Whether the picture has changed within the last moment."""
        return self.flying or self._hurry.isActive()

    def set_content(self, content: LevelContent | None, hurried: bool = False) -> None:
        """Called on every edit. `hurried` says that more are to follow."""
        before, self.content = self.content, content
        old, new = before and before.priced.survey, content and content.priced.survey
        if new is not old:
            self.hovered, self.arranged = None, overlay.Arrangement([], [], [])
            self.play_layer = self.gate_layer = None
            if level_identity(old) != level_identity(new):
                self._flight.stop()  # a flight or a drag that went on would move the next level's camera or flags
                self.level_left.emit()
            # Only another level or another picture is framed. A new survey leaves the camera where it is.
            if content and self._cache.is_new("framed", (self.picture, level_identity(new))):
                self.picture.camera = self.picture.first_camera(content, self._fitted(self.camera))
                self.frame(fly=False)
        played = content and content.played
        looks = content and (content.looks, played and played[1:], colors())
        if self._cache.is_new("looks", looks) or self.hovered:
            if hurried:
                self._hurry.start()
            self.update()
        elif played and self.play_layer:
            self.update(self.play_layer.recolor(played))

    def target_at(self, pixel: QPointF, parts: bool = True) -> Target | None:
        if spot := (self.gate_layer and self.gate_layer.badge_at(pixel)) or self.arranged.target_at(pixel):
            return spot
        if (content := self.content) is None:
            return None
        if self.play_layer and (place := self.play_layer.target_at(pixel)):
            return place
        if (ledge := self.picture.ledge_at(content, pixel)) is not None:
            return LedgeTarget(ledge)
        for gate, point in self.gate_layer.gates_at(pixel) if self.gate_layer else ():
            if not (self.picture.has_depth and self.picture.covers(content, self.camera, point)):
                return gate
        if parts and (found := self.picture.part_at(content, pixel)):
            part, point = content.priced.survey.level.parts[found[0]], found[1]
            if part.kind == REGION:
                return _region_at(content, point)
            return PartTarget(part.key, tuple(point.tolist()))
        return None

    # The camera

    def move_camera(self, camera: Camera) -> None:
        self._flight.stop()
        self._framed = None
        self._look_through(camera)

    def frame(self, fly: bool = True) -> None:
        """Show the whole level."""
        if self.content:
            self._framed = self.content.priced.overview_points
            self._go(self.framing(self._fitted(self.camera), self._framed), fly)

    def framing(self, camera: Camera, points: Floats) -> Camera:
        """The level is made narrower only if it would otherwise lie under the height band."""
        width, is_3d = camera.width, points.shape[1] == 3
        area = _inset(QRectF(0, 0, width, camera.height))
        wide = camera.framing(points, area)
        x, y = wide.pixels(points).T
        if is_3d and ((x > width - self.band_room.width()) & (y < self.band_room.height())).any():
            area.setRight(max(width - self.band_room.width(), area.center().x()))
            wide = camera.framing(points, area)
        return wide

    def camera_on(self, content: LevelContent, subject: Subject, camera: Camera, area: QRectF) -> Camera:
        """The camera, moved so that it shows the subject, and a little around it, within `area`."""
        middle = (subject.points.min(axis=0) + subject.points.max(axis=0)) / 2
        around = np.full(len(middle), _SURROUNDINGS * content.priced.body_height)
        points, area = np.vstack([subject.points, corners(middle - around, middle + around)]), _inset(area)
        if subject.point is None:
            camera = self.picture.first_camera(content, camera)
        else:
            camera = self.picture.turned_to(content, camera.framing(points, area), subject.point, subject.outward)
        framed: Camera = camera.framing(points, area)
        return framed

    def fly_to(self, camera: Camera, at_once: bool = False) -> None:
        self._framed = None
        self._go(camera, fly=not at_once)

    def _go(self, camera: Camera, fly: bool) -> None:
        self._flight.stop()
        if fly and self.isVisible():
            start = self.camera
            self._flight_path = lambda share: camera if share == 1 else start.toward(camera, share)
            self._flight.setDuration(_FLIGHT_MILLISECONDS)
            self._flight.start()
        else:
            self.picture.camera = camera
            self.update()

    def _fly(self, share: float) -> None:
        if self._flight_path:
            self._look_through(self._flight_path(share))

    def _look_through(self, camera: Camera) -> None:
        self.picture.camera, self.hovered = self._fitted(camera), None
        self._hurry.start()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.picture.camera = self._fitted(self.camera)
        if self.content and self._framed is not None:
            self._go(self.framing(self.camera, self._framed), fly=False)
        if self.content and event.oldSize().isValid():
            self._hurry.start()
        self.resized.emit()

    # Painting

    def image(self, content: LevelContent, camera: Camera, ratio: float) -> QImage:
        """A picture for export, with `ratio` image pixels to a screen pixel."""
        image = blank_image(camera.width, camera.height, ratio, colors().canvas)
        with QPainter(image) as painter:
            painter.setFont(self.font())
            self._paint_content(painter, content, camera, self._layer_for(content, camera, ratio), False, [])
        return image

    def _layer_for(self, content: LevelContent, camera: Camera, ratio: float) -> "PlayLayer | None":
        if (played := content.played) is None:
            return None
        from falldamage_editor.views.level.canvas.play_layer import PlayLayer  # loaded only with a recording

        key = (played.ranking, played.trails, content.band, content.uncovered, camera, ratio, colors())
        return self._cache.get("play", key, lambda: PlayLayer(content, played, camera, self.font(), ratio))

    def _gate_layer_for(
        self, content: LevelContent, camera: Camera, ratio: float, covered: list[QRectF]
    ) -> GateLayer | None:
        if (shown := content.annotations.gates) is None:
            return None

        def lay_out() -> GateLayer:
            marks = self._cache.get("gate marks", (shown, content.band), lambda: GateMarks(shown, content.band))
            return GateLayer(content, marks, camera, self.font(), ratio, covered + overlay.flag_boxes(content, camera))

        return self._cache.get("gates", (content.annotations, content.band, camera, ratio, covered, colors()), lay_out)

    def _paint_content(
        self,
        painter: QPainter,
        content: LevelContent,
        camera: Camera,
        layer: "PlayLayer | None",
        hurried: bool,
        covered: list[QRectF],
    ) -> tuple[overlay.Arrangement, GateLayer | None]:
        font, ratio = self.font(), painter.device().devicePixelRatioF()
        content = content._replace(opened=self.walker.opened) if self.walker else content
        self._is_rough = self.picture.paint(painter, content, camera, ratio, hurried)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if not self.walker and (self.picture.has_depth or not content.priced.survey.level.is_3d):
            overlay.draw_standing(painter, content, camera)
        covered, avoided = covered + self.picture.written_areas(), layer.landings if layer else []
        if layer and content.played:
            painter.setOpacity(_FADED if self.walker else 1)
            layer.paint(painter, content.played)
            painter.setOpacity(1)
            covered += layer.taken
        hovered = self.hovered and self.hovered[0]
        if gates := self._gate_layer_for(content, camera, ratio, covered):
            if not self._is_rough:  # where graphics are slow, a moving picture does without them
                gates.paint_lines(painter, hovered)
            covered = covered + gates.taken
        key = (content.annotations, content.band, camera, ratio, covered, avoided, colors())
        arranged = self._cache.get("tags", key, lambda: overlay.arrange(content, camera, font, ratio, covered, avoided))
        if self.walker:  # the figure names each move as it makes it
            kept = [each for each in arranged.tags if not (each.tag.dotted and isinstance(each.tag.target, WayTarget))]
            arranged = arranged._replace(tags=kept)
        overlay.draw_arranged(painter, arranged)
        self.picture.paint_captions(painter, content, camera, arranged.taken)
        if gates:
            gates.paint_badges(painter, hovered, self.walker)
        return arranged, gates

    def paintEvent(self, event: QPaintEvent) -> None:
        content, area = self.content, QRectF(self.rect())
        with QPainter(self) as painter:
            if content is None:
                painter.fillRect(area, QColor(colors().canvas))
                return
            children = self.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
            covered = [QRectF(child.geometry()) for child in children if child.isVisible() and not child.isWindow()]
            self.play_layer = layer = self._layer_for(content, self.camera, self.devicePixelRatioF())
            painted = self._paint_content(painter, content, self.camera, layer, self._hurry.isActive(), covered)
            self.arranged, self.gate_layer = painted
            if self.walker:
                draw_walker(painter, content, self.camera, self.walker)
            if self.carried and self.gate_layer and self.carried[0].target.kind in (MarkerKind.KEY, MarkerKind.PLACE):
                self.gate_layer.paint_carried(painter, self.carried[0].target, self.carried[1])
            elif self.carried:
                overlay.draw_flag(painter, self.carried[1], self.carried[0])
            if self.sketch is not None:
                overlay.draw_sketch(painter, self.camera, self.sketch)
            if self.hovered and (bubble := self.bubble()):
                overlay.draw_bubble(painter, area, self.hovered[1], *bubble)
            painter.setPen(hairline(colors().accent, 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            if self.hasFocus() and self.shows_focus:
                painter.drawRect(area.adjusted(1, 1, -1, -1))
            if self.crosshair:
                for arm in (QPointF(9, 0), QPointF(0, 9)):
                    painter.drawLine(self.middle - arm, self.middle + arm)

    def bubble(self) -> tuple[list[str], str] | None:
        """The lines that tell of what the pointer is on, and their colour."""
        return self.bubble_of(self.hovered[0]) if self.hovered else None

    def bubble_of(self, target: Target) -> tuple[list[str], str] | None:
        content = self.content
        if content and isinstance(target, LedgeTarget):
            return content.priced.describe(target.ledge), ledge_color(content.priced, target.ledge)
        if content and content.played and self.play_layer and isinstance(target, PlayedPlaceTarget):
            return self.play_layer.bubble(content.played.priced, target)
        if self.gate_layer and isinstance(target, GateTarget | MarkerTarget):
            return self.gate_layer.bubble(target)
        return None

    def _finish_picture(self) -> None:
        if self._is_rough:
            self.update()
