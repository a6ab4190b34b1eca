"""A 3D level in perspective."""

import math
import time
from collections.abc import Callable
from itertools import product
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from falldamage.levels.level import Floats
from falldamage.levels.results import SpaceSurvey
from falldamage_editor.state.cache import Cache
from falldamage_editor.views.level.canvas.content import LevelContent
from falldamage_editor.views.level.canvas.picture import LevelPicture
from falldamage_editor.views.level.canvas.space.device import Device, NoOpenGLError
from falldamage_editor.views.level.canvas.space.orbit import Orbit
from falldamage_editor.views.level.canvas.space.renderer import Renderer
from falldamage_editor.widgets.colors import colors

if TYPE_CHECKING:
    from falldamage.levels.drawing.scenery import RayHit

_SMOOTH_SECONDS = 1 / 45
"""A graphics card that takes longer than this over a fine picture draws rough ones while things move."""
_FILLED_SHARE = 0.55  # of the height of the picture
_LEAST_SLANT = 0.02
_NUDGE_METRES = 0.4
_NUDGES = sorted(
    product((0, _NUDGE_METRES, -_NUDGE_METRES, 2 * _NUDGE_METRES, -2 * _NUDGE_METRES), repeat=2),
    key=lambda nudge: math.hypot(*nudge),
)
_TURNS = [(turn, pitch) for pitch in (35, 55, 75) for turn in (0, 35, -35, 70, -70, 110, -110, 180)]
"""The directions from which a hidden place is tried, as a change of yaw and a pitch."""


class SpacePicture(LevelPicture[Orbit]):
    has_depth = True

    def __init__(self, device: Device, failed: Callable[[NoOpenGLError], None]) -> None:
        self.camera = Orbit()
        self._renderer, self._failed = Renderer(device), failed
        self._fine_seconds = [math.inf] * 3
        """The last few, since the first picture of a level also sends it to the card."""
        self._cache = Cache()

    def paint(self, painter: QPainter, content: LevelContent, camera: Orbit, ratio: float, hurried: bool) -> bool:
        is_quick = self._renderer.has_fine_faces(content, camera, ratio)
        fine = is_quick or not hurried or min(self._fine_seconds) < _SMOOTH_SECONDS

        def render() -> QImage:
            began = time.perf_counter()
            image = self._renderer.render(content, camera, ratio, fine)
            if fine and not is_quick:
                self._fine_seconds = [*self._fine_seconds[1:], time.perf_counter() - began]
            return image

        try:
            painter.drawImage(0, 0, self._cache.get("image", (content.looks, camera, ratio, fine, colors()), render))
        except NoOpenGLError as error:
            painter.fillRect(QRectF(0, 0, camera.width, camera.height), QColor(colors().canvas))
            self._failed(error)
            return False
        return not fine

    def floor_at(self, content: LevelContent, pixel: QPointF) -> Floats | None:
        """A click on a wall means the floor at its foot. One in a corner moves to where there is room to stand."""
        survey, hit = content.priced.survey, self._hit(content, self.camera.eye, self.camera.ray(pixel))
        if hit is None or not isinstance(survey, SpaceSurvey):
            return None
        east, north, height = (hit.point + hit.normal * (0.5, 0.5, 0) * (hit.normal[2] < 0.6)).tolist()
        around = (survey.floor_at(east + right, north + ahead, height + _NUDGE_METRES) for right, ahead in _NUDGES)
        floors = [floor for floor in around if floor is not None]
        if hit.normal[2] < 0.6:
            return floors[0] if floors else None
        return next((floor for floor in floors if floor[2] > height - _NUDGE_METRES), None)

    def point_at(self, content: LevelContent, pixel: QPointF, height: float | None = None) -> Floats | None:
        eye, ray = self.camera.eye, self.camera.ray(pixel)
        if height is None and (hit := self._hit(content, eye, ray)):
            return hit.point
        drop = (content.priced.survey.solid_bounds[0, 2] if height is None else height) - eye[2]
        # Near the horizon, a pixel is any distance away.
        return eye + ray * drop / ray[2] if drop * ray[2] > 0 and abs(ray[2]) > _LEAST_SLANT else None

    def part_at(self, content: LevelContent, pixel: QPointF) -> tuple[int, Floats] | None:
        hit = self._hit(content, self.camera.eye, self.camera.ray(pixel), volumes=True)
        return hit and (hit.part, hit.point)

    def covers(self, content: LevelContent, camera: Orbit, point: Floats) -> bool:
        sight = point + np.array([0, 0, 0.15]) - camera.eye
        distance = float(np.linalg.norm(sight))
        hit = self._hit(content, camera.eye, sight / distance)
        return hit is not None and hit.distance < distance - 0.6

    def turned_to(self, content: LevelContent, camera: Orbit, point: Floats, outward: Floats | None) -> Orbit:
        yaw = camera.yaw
        if outward is not None:  # turn no further than shows the wall, from a little to one side
            facing = math.degrees(math.atan2(-outward[0], -outward[1]))
            yaw = facing + min(max((yaw - facing + 180) % 360 - 180, -70), 70)
        turned = [camera._replace(yaw=yaw + turn, pitch=pitch) for turn, pitch in _TURNS]
        return next((each for each in turned if not self.covers(content, each, point)), turned[0])

    def first_camera(self, content: LevelContent, camera: Orbit) -> Orbit:
        """It looks down more steeply indoors, on a flat level, or where that is needed to see the start."""
        survey, area = content.priced.survey, QRectF(0, 0, camera.width, camera.height)
        pitches, points = (58,) if content.priced.scenery.indoor else (30, 45, 58), content.priced.overview_points
        cameras = [Orbit(pitch=pitch).resized(camera.width, camera.height).framing(points, area) for pitch in pitches]
        clear = [each for each in cameras if not any(self.covers(content, each, start) for start in survey.starts[:1])]
        filling = (each for each in clear if np.ptp(each.pixels(points)[:, 1]) > _FILLED_SHARE * camera.height)
        return next(filling, clear[-1] if clear else cameras[-1])

    def pivoted(self, content: LevelContent, pixel: QPointF) -> Orbit:
        hit = self._hit(content, self.camera.eye, self.camera.ray(pixel))
        return self.camera.pivoted(hit.point) if hit else self.camera

    def _hit(self, content: LevelContent, eye: Floats, ray: Floats, volumes: bool = False) -> "RayHit | None":
        return content.priced.scenery.hit(eye, ray, content.uncovered, content.band, volumes)
