"""A 2D level from the side, or a 3D level as a plan."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter, QPainterPath, QPainterPathStroker, QPixmap

from falldamage.levels.drawing.side_parts import part_at, part_pieces
from falldamage.levels.drawing.uncovered import Uncovered
from falldamage.levels.level import Floats
from falldamage.levels.results import SpaceSurvey
from falldamage.levels.surveying.side_view import SideSurvey
from falldamage.model.levels import Role
from falldamage_editor.state.cache import Cache
from falldamage_editor.state.level.priced import tile_metres
from falldamage_editor.views.level.canvas.content import LevelContent
from falldamage_editor.views.level.canvas.flat import rulers
from falldamage_editor.views.level.canvas.flat.bars import FlatGates
from falldamage_editor.views.level.canvas.flat.camera import FlatCamera
from falldamage_editor.views.level.canvas.flat.marks import MOST_SIGNS, Lines, Signs, pixels_of
from falldamage_editor.views.level.canvas.flat.terrain import PlanTerrain, SideTerrain
from falldamage_editor.views.level.canvas.lanes import in_lane, thinned
from falldamage_editor.views.level.canvas.picture import LevelPicture
from falldamage_editor.views.level.palette import blank_image, clear_pixmap, hairline, ledge_color, sized, surface_color
from falldamage_editor.widgets.colors import colors, mixed, tint

_FONT_PIXELS = 11
_SHORTEST_PIECE = 2.5  # pixels of a stroke
_SKY_METRES = 4  # of an open room that are drawn above the level


@dataclass(frozen=True, eq=False)
class _Backdrop:
    image: QImage
    marks: Signs | Lines
    names: list[QRectF]
    """Where the rooms' names are written."""
    sheet: QImage
    """A copy of `image` that the ledges are drawn on. It is reused, since making one costs more than drawing them."""


class FlatPicture(LevelPicture[FlatCamera]):
    def __init__(self) -> None:
        self.camera = FlatCamera()
        self._cache = Cache()
        self._painted: _Backdrop

    def paint(self, painter: QPainter, content: LevelContent, camera: FlatCamera, ratio: float, hurried: bool) -> bool:
        priced, font = content.priced, sized(painter.font(), _FONT_PIXELS)
        shown = (priced.survey, priced.listed.tobytes(), content.band, content.roofs_off, content.part)
        view = (
            shown,
            camera,
            ratio,
            colors(),
            priced.units,
            priced.drawn_falls,
            content.annotations.gates,
            content.opened,
        )
        backdrop = self._cache.get("backdrop", view, lambda: self._backdrop(content, camera, ratio, font))
        self._painted = backdrop

        def with_ledges() -> QImage:
            pixels_of(backdrop.sheet)[:] = pixels_of(backdrop.image)
            backdrop.marks.paint(backdrop.sheet, priced)
            return backdrop.sheet

        key = (backdrop, priced.prices.outcome.tobytes(), priced.changed.tobytes())
        painter.drawImage(0, 0, self._cache.get("with ledges", key, with_ledges))
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        # A long way is slow to draw, and most steps of a drag leave it as it is.
        over = (content.annotations, content.band, camera, ratio, colors(), priced.body_height)
        painter.drawPixmap(0, 0, self._cache.get("annotations", over, lambda: _annotations(content, camera, ratio)))
        _draw_chosen_ledge(painter, content, camera)
        painter.setFont(font)
        rulers.draw_scale(painter, camera, priced.units)
        painter.restore()
        return False

    def written_areas(self) -> list[QRectF]:
        return self._painted.names

    def paint_captions(self, painter: QPainter, content: LevelContent, camera: FlatCamera, taken: list[QRectF]) -> None:
        if not isinstance(signs := self._painted.marks, Signs):
            return
        painter.save()
        painter.setFont(sized(painter.font(), _FONT_PIXELS))
        captions = self._cache.get(
            "captions",
            (signs, content.annotations, taken),
            lambda: signs.captions(painter.fontMetrics(), content.priced, camera, taken, _outline(content, camera)),
        )
        for box, text, color in captions:
            painter.setPen(QColor(color))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
        painter.restore()

    def floor_at(self, content: LevelContent, pixel: QPointF) -> Floats | None:
        survey, (x, y) = content.priced.survey, self.camera.metres(pixel)
        if isinstance(survey, SideSurvey):
            return survey.floor_at(x, y)
        seen = float(self._plan(content).height_at(np.array([x, y])))
        assert isinstance(survey, SpaceSurvey)
        return None if np.isnan(seen) else survey.floor_at(x, y, seen + 0.01)

    def point_at(self, content: LevelContent, pixel: QPointF, height: float | None = None) -> Floats | None:
        survey, point = content.priced.survey, np.array(self.camera.metres(pixel))
        if not survey.level.is_3d:
            return point
        if height is None:
            floor = self.floor_at(content, pixel)
            height = float(self._plan(content).height_at(point) if floor is None else floor[2])
        return np.append(point, survey.solid_bounds[0, 2] if np.isnan(height) else height)

    def part_at(self, content: LevelContent, pixel: QPointF) -> tuple[int, Floats] | None:
        survey, point = content.priced.survey, np.array(self.camera.metres(pixel))
        if isinstance(survey, SideSurvey):
            part = part_at(survey, point, 3 / self.camera.scale)
            return None if part is None else (part, point)
        for spring in survey.springs:  # they are drawn over the plan
            low, high = spring.box
            if (low[:2] <= point).all() and (point <= high[:2]).all() and content.band.holds(high[2]):
                return spring.part, np.append(point, high[2])
        above = np.append(point, self._plan(content).height_at(point) + 0.3)
        hit = content.priced.scenery.hit(above, np.array([0, 0, -1.0]), Uncovered.NONE, content.band, volumes=True)
        return hit and (hit.part, hit.point)

    def covers(self, content: LevelContent, camera: FlatCamera, point: Floats) -> bool:
        return content.priced.survey.level.is_3d and bool(self._plan(content).covers(point))

    def _plan(self, content: LevelContent) -> PlanTerrain:
        survey, band = content.priced.survey, content.band
        assert isinstance(survey, SpaceSurvey)

        def make() -> PlanTerrain:
            plan = survey.plan(band.high if np.isfinite(band.high) else None, content.roofs_off)
            return PlanTerrain(plan, band.low, content.priced.surveyed.shaded_heights)

        return self._cache.get("plan", (survey, band, content.roofs_off), make)

    def _backdrop(self, content: LevelContent, camera: FlatCamera, ratio: float, font: QFont) -> _Backdrop:
        priced, survey = content.priced, content.priced.survey
        image = blank_image(camera.width, camera.height, ratio, colors().canvas)
        ledges, shown = priced.ledges, priced.listed_in(content.band)
        ends = np.array([ledges.start[shown], ledges.end[shown], ledges.landing[shown]])
        shown = shown[camera.sees(ends.min(axis=0), ends.max(axis=0))]
        marks: Signs | Lines
        names: list[QRectF] = []
        with QPainter(image) as painter:
            painter.setFont(font)
            if isinstance(survey, SideSurvey):
                names = self._paint_side_view(painter, camera, survey, content.part)
            else:
                self._plan(content).paint(painter, camera)
            gates = (content.annotations.gates, content.opened, content.band, colors())
            self._cache.get("gates", gates, lambda: FlatGates(content)).paint(painter, camera)
            if survey.level.is_3d or len(shown) > MOST_SIGNS:
                marks = Lines(ledges, shown, camera, image, self._plan(content).covers if survey.level.is_3d else None)
            else:
                arc: Callable[[int], Floats] = self._cache.get(
                    "arcs", survey, lambda: cache(partial(survey.arc_of, survey.falls))
                )
                marks = Signs(priced, shown, camera, [arc(row) for row in priced.prices.worst[shown].tolist()])
        return _Backdrop(image, marks, names, image.copy())

    def _paint_side_view(
        self, painter: QPainter, camera: FlatCamera, survey: SideSurvey, chosen: int | None
    ) -> list[QRectF]:
        """Returns where the rooms' names are written."""
        # A room that is open above or below is drawn only as far as the level goes.
        (west, bottom), (east, top) = survey.bounds
        ends = np.where(np.isinf(survey.rooms), (west, east, bottom, top + _SKY_METRES), survey.rooms)
        rooms = rulers.room_boxes(camera, ends)
        for room in rooms:
            painter.fillRect(room, tint(colors().rock, 0.14))
        self._cache.get("side", survey, lambda: SideTerrain(survey.pieces)).paint(painter, camera)
        part_terrain: Callable[[int], SideTerrain] = self._cache.get(
            "parts", survey, lambda: cache(lambda part: SideTerrain({Role.SOLID: part_pieces(survey, part)}))
        )
        for part, modifier in enumerate(survey.modifiers):
            if (modifier and survey.roles[part] is not Role.IGNORE) or part == chosen:
                color = mixed(colors().rock, colors().accent, 0.55) if part == chosen else QColor(surface_color())
                part_terrain(part).paint(painter, camera, color)
        if tile := tile_metres(survey):
            rulers.draw_tile_grid(painter, camera, tile, rooms or [QRectF(0, 0, camera.width, camera.height)])
        return rulers.draw_rooms(painter, rooms, getattr(survey.level, "room_names", ()))


def _outline(content: LevelContent, camera: FlatCamera) -> QPainterPath:
    """Around the ways and the arcs."""
    lines = QPainterPath()
    for stroke in content.annotations.strokes:
        lines.addPolygon(camera.line(stroke.points))
    return QPainterPathStroker().createStroke(lines)


def _annotations(content: LevelContent, camera: FlatCamera, ratio: float) -> QPixmap:
    sheet = clear_pixmap(camera.width, camera.height, ratio)
    with QPainter(sheet) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _draw_annotations(painter, content, camera)
    return sheet


def _draw_annotations(painter: QPainter, content: LevelContent, camera: FlatCamera) -> None:
    priced, band, is_3d = content.priced, content.band, content.priced.survey.level.is_3d
    for boxes, color in content.annotations.tints:
        rise = (0, 0) if is_3d else (0, max(priced.body_height / 2, 4 / camera.scale))
        for low, high in boxes[band.holds(boxes[:, 1, -1])]:
            area = QRectF(camera.point(low), camera.point(high[:2] + rise)).normalized()
            painter.fillRect(QRectF(area.topLeft().toPoint(), area.bottomRight().toPoint()), tint(color, 0.5))
    for stroke in content.annotations.strokes:
        painter.setPen(
            hairline(stroke.color, stroke.width, Qt.PenStyle.DashLine if stroke.dashed else Qt.PenStyle.SolidLine)
        )
        inside = band.holds(stroke.points[:, -1])
        for run in np.split(np.arange(len(inside)), np.flatnonzero(np.diff(inside)) + 1):
            if inside[run[0]]:
                pixels = in_lane(thinned(camera.pixels(stroke.points[run]), _SHORTEST_PIECE), stroke.aside)
                painter.drawPolyline([QPointF(x, y) for x, y in pixels.tolist()])


def _draw_chosen_ledge(painter: QPainter, content: LevelContent, camera: FlatCamera) -> None:
    priced = content.priced
    if (ledge := content.ledge) is not None:
        start, end = camera.point(priced.ledges.start[ledge]), camera.point(priced.ledges.end[ledge])
        if priced.survey.level.is_3d:
            for color, width in ((colors().text, 8), (colors().canvas, 5), (ledge_color(priced, ledge), 3)):
                painter.setPen(hairline(color, width))
                painter.drawLine(start, end)
        else:
            painter.setPen(hairline(colors().accent, 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(start, 8, 8)
