"""The picture of a level, in layers that are each made again only when what they show has changed."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeVar

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont, QImage, QPainter

from falldamage.levels.ledges import SpaceSurvey, Survey
from falldamage.levels.level import Floats
from falldamage.levels.side.shapes import Indices
from falldamage.levels.side.survey import SideSurvey
from falldamage_editor.level import overlays
from falldamage_editor.level.camera import Camera
from falldamage_editor.level.marks import MOST_SIGNS, Lines, Signs, pixels_of
from falldamage_editor.level.scene import Scene
from falldamage_editor.level.terrain import PlanTerrain, SideTerrain
from falldamage_editor.theme import colors

T = TypeVar("T")
_REACH = 14  # pixels from the pointer to a ledge


class _Backdrop(NamedTuple):
    image: QImage
    marks: Signs | Lines
    scale: tuple[slice, slice]
    """The pixels of the scale, which no ledge may cover."""
    sheet: QImage
    """Where the ledges are put on it. A new image for every frame would cost more than the ledges do."""


class Picture:
    """Of one survey. `cut` is the height above which a 3D level is left out."""

    def __init__(self, survey: Survey, font: QFont) -> None:
        self.survey, self.font = survey, QFont(font)
        self.font.setPixelSize(11)
        self.cut: float | None = None
        self.lift_roofs = True
        self.arc: Callable[[int], Floats] = cache(survey.arc)
        self._kept: dict[str, tuple[object, Any]] = {}

    def _keep(self, layer: str, key: object, make: Callable[[], T]) -> T:
        if layer not in self._kept or self._kept[layer][0] != key:
            self._kept[layer] = (key, make())
        kept: T = self._kept[layer][1]
        return kept

    def shown(self, scene: Scene) -> Indices:
        heights = scene.ledges.start[:, -1]
        return np.flatnonzero(scene.listed if self.cut is None else scene.listed & (heights <= self.cut))

    def anchor(self, ledge: int) -> Floats:
        ledges = self.survey.ledges
        point: Floats = ledges.start[ledge]
        return (point + ledges.end[ledge]) / 2 if self.survey.level.is_3d else point

    def ledge_at(self, scene: Scene, camera: Camera, pixel: QPointF) -> int | None:
        """The nearest within reach. Of those that lie over each other, a reached one, and then the highest."""
        shown, ledges = self.shown(scene), scene.ledges
        start = camera.pixels(ledges.start[shown]) - (pixel.x(), pixel.y())
        run = camera.pixels(ledges.end[shown]) - (pixel.x(), pixel.y()) - start
        share = np.clip(-np.sum(start * run, axis=1) / np.maximum(np.sum(run * run, axis=1), 1e-9), 0, 1)
        distance = np.hypot(*(start + run * share[:, None]).T)
        if not len(shown) or distance.min() > _REACH:
            return None
        near = shown[distance <= distance.min() + 1]
        return int(near[np.lexsort((ledges.start[near, -1], ledges.reachable[near]))[-1]])

    def _terrain(self) -> SideTerrain | PlanTerrain:
        if isinstance(self.survey, SpaceSurvey):
            return PlanTerrain(self.survey.plan(self.cut, self.lift_roofs))
        assert isinstance(self.survey, SideSurvey)
        return SideTerrain(self.survey.pieces, self.survey.rooms)

    def _backdrop(self, scene: Scene, camera: Camera, ratio: float) -> _Backdrop:
        image = overlays.blank_image(camera.width, camera.height, ratio, colors().canvas)
        ledges, shown = scene.ledges, self.shown(scene)
        ends = np.array([ledges.start[shown], ledges.end[shown], ledges.landing[shown]])
        shown = shown[camera.sees(ends.min(axis=0), ends.max(axis=0))]
        marks: Signs | Lines
        with QPainter(image) as painter:
            self._keep("terrain", (self.cut, self.lift_roofs), self._terrain).paint(painter, camera)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(self.font)
            overlays.draw_starts(painter, camera, scene)
            if self.survey.level.is_3d or len(shown) > MOST_SIGNS:
                marks = Lines(ledges, shown, camera, image)
            else:
                marks = Signs(scene, shown, camera, [self.arc(ledge) for ledge in shown.tolist()])
                marks.label(painter, scene, camera)
            scale = overlays.draw_scale(painter, camera, scene)
        box = QRectF(scale.topLeft() * ratio, scale.size() * ratio).toRect().intersected(image.rect())
        return _Backdrop(image, marks, np.s_[box.top() : box.bottom() + 1, box.left() : box.right() + 1], image.copy())

    def look(self, scene: Scene, camera: Camera, ratio: float) -> tuple[object, ...]:
        """Equal for two scenes that give the same image. The first item is what the backdrop depends on."""
        view = (camera, ratio, self.cut, self.lift_roofs, colors(), scene.units, scene.body_height)
        return (view, scene.listed.tobytes()), scene.prices.outcome.tobytes(), scene.changed.tobytes()

    def _image(self, scene: Scene, camera: Camera, ratio: float) -> QImage:
        look = self.look(scene, camera, ratio)

        def colored() -> QImage:
            backdrop = self._keep("backdrop", look[0], lambda: self._backdrop(scene, camera, ratio))
            plain, marked = pixels_of(backdrop.image), pixels_of(backdrop.sheet)
            marked[:] = plain
            backdrop.marks.paint(backdrop.sheet, scene)
            pixels_of(backdrop.sheet)[backdrop.scale] = plain[backdrop.scale]
            return backdrop.sheet

        return self._keep("colored", look, colored)

    def paint(
        self, painter: QPainter, scene: Scene, camera: Camera, ratio: float, chosen: int | None, hovered: int | None
    ) -> None:
        painter.drawImage(0, 0, self._image(scene, camera, ratio))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        area = QRectF(0, 0, camera.width, camera.height)
        for ledge in dict.fromkeys((chosen, hovered)):
            if ledge is not None:
                overlays.draw_focus(painter, camera, scene, ledge, self.arc(ledge), ledge == chosen)
        box = None if chosen is None else self.section_box(camera, chosen)
        if chosen is not None and box:
            painter.drawImage(box.topLeft(), self._section(scene, box, ratio, chosen))
        told = chosen if hovered is None else hovered
        if told is not None and area.contains(at := camera.point(self.anchor(told))):
            side = float(scene.ledges.outward[told, 0])
            overlays.draw_bubble(painter, area, box, at, side, scene.describe(told), scene.color(told))

    def section_box(self, camera: Camera, ledge: int) -> QRectF | None:
        """Bottom right, or top left while the ledge is down there."""
        if not self.survey.level.is_3d:
            return None
        height = min(max(camera.height // 3, 110), 190, camera.height - 12)
        width = max(height * 5 // 4, 100)
        box = QRectF(camera.width - width - 6, camera.height - height - 6, width, height)
        if box.adjusted(-60, -20, 6, 6).contains(camera.point(self.anchor(ledge))):
            box.moveTo(6, 6)
        return box

    def _section(self, scene: Scene, box: QRectF, ratio: float, ledge: int) -> QImage:
        survey, size = self.survey, Camera(width=int(box.width()), height=int(box.height()))
        assert isinstance(survey, SpaceSurvey)
        section = self._keep("section", ledge, lambda: survey.section(ledge))
        key = (ledge, size, ratio, scene.color(ledge), colors(), scene.body_height)
        return self._keep("inset", key, lambda: overlays.section_image(section, scene, ledge, size, ratio))
