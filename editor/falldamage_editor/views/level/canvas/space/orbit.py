"""A camera that circles a point."""

import math
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF

from falldamage.levels.level import Floats

_FOCAL_RATIO = 1 / math.tan(math.radians(17))  # a long lens keeps upright walls nearly upright
_NEAREST, _FARTHEST = 1.5, 50_000  # metres from the point
_DEGREES_A_PIXEL = 0.35
_CENTRING = 0.9  # less than all the way, since near points move further than the middle does


@lru_cache(maxsize=4)  # one frame asks for them many times
def _axes_and_eye(x: float, y: float, z: float, distance: float, yaw: float, pitch: float) -> tuple[Floats, Floats]:
    east, north = math.sin(math.radians(yaw)), math.cos(math.radians(yaw))
    down, level = math.sin(math.radians(pitch)), math.cos(math.radians(pitch))
    axes = np.array([[north, -east, 0], [east * down, north * down, level], [east * level, north * level, -down]])
    eye = np.array([x - east * level * distance, y - north * level * distance, z + down * distance])
    axes.flags.writeable = eye.flags.writeable = False
    return axes, eye


class Orbit(NamedTuple):
    """Looks at `x`, `y`, `z` from `distance` metres. `yaw` is its bearing, clockwise from north, and `pitch` is how
    steeply it looks down; both in degrees.
    """

    x: float = 0
    y: float = 0
    z: float = 0
    distance: float = 50
    yaw: float = -32
    pitch: float = 33
    width: int = 1
    height: int = 1

    @property
    def axes(self) -> Floats:
        """Unit vectors to the right, upward and forward."""
        return _axes_and_eye(*self[:6])[0]

    @property
    def eye(self) -> Floats:
        return _axes_and_eye(*self[:6])[1]

    @property
    def near(self) -> float:
        """Nothing closer to the eye than this is drawn."""
        return self.distance / 40

    @property
    def focal(self) -> float:
        """The pixels that one metre takes at a distance of one metre."""
        return _FOCAL_RATIO * self.height / 2

    def pixels(self, points: ArrayLike) -> Floats:
        """NaN for a point behind the camera."""
        seen = (np.asarray(points, dtype=np.float64) - self.eye) @ self.axes.T
        depth = np.where(seen[..., 2:] > self.near, seen[..., 2:], np.nan)
        return np.asarray(seen[..., :2] / depth * (self.focal, -self.focal) + (self.width / 2, self.height / 2))

    def scale_at(self, point: Floats) -> float:
        return self.focal / max(float((point - self.eye) @ self.axes[2]), self.near)

    def ray(self, pixel: QPointF) -> Floats:
        """The direction from the eye through a pixel."""
        direction = np.array([pixel.x() - self.width / 2, self.height / 2 - pixel.y(), self.focal]) @ self.axes
        return np.asarray(direction / np.linalg.norm(direction))

    def matrix(self, origin: Floats, far: float) -> Floats:
        """For OpenGL: from metres counted from `origin` to clip space, with the picture's top row first."""
        view = np.eye(4)
        view[:3, :3], view[:3, 3] = self.axes, self.axes @ (origin - self.eye)
        stretch = (far + self.near) / (far - self.near)
        lens = np.diag([_FOCAL_RATIO * self.height / self.width, -_FOCAL_RATIO, stretch, 0])
        lens[2, 3], lens[3, 2] = -self.near * (stretch + 1), 1
        return lens @ view

    def resized(self, width: int, height: int) -> Self:
        return self._replace(width=max(width, 1), height=max(height, 1))

    def framing(self, points: Floats, area: QRectF) -> Self:
        seen = points @ self.axes.T
        middle = np.array([area.center().x() - self.width / 2, self.height / 2 - area.center().y()]) / self.focal
        half = np.maximum([area.width(), area.height()], 20) / 2 / self.focal
        # Each side of the area is a plane through the eye. The planes are pushed in until they touch a point.
        high = (seen[:, :2] - seen[:, 2:] * (middle + half)).max(axis=0)
        low = (seen[:, :2] - seen[:, 2:] * (middle - half)).min(axis=0)
        depth = float(seen[:, 2].min() + seen[:, 2].max()) / 2
        distance = min(max(depth - float(((low - high) / 2 / half).min()), 8), _FARTHEST)
        across = (high + low) / 2 + middle * (depth - distance)
        camera = self._replace(distance=distance).centred_on(np.array([*across, depth]) @ self.axes)
        # Where there is room to spare, perspective leaves more of it on the side of the near points.
        pixels = camera.pixels(points)
        centre = (np.nanmin(pixels, axis=0) + np.nanmax(pixels, axis=0)) / 2
        return camera.panned((area.center() - QPointF(*centre.tolist())) * _CENTRING)

    def centred_on(self, point: Floats) -> Self:
        x, y, z = point.tolist()
        return self._replace(x=x, y=y, z=z)

    def panned(self, pixels: QPointF) -> Self:
        return self.centred_on(
            self[:3] + np.array([-pixels.x(), pixels.y(), 0]) @ self.axes * self.distance / self.focal
        )

    def dragged(self, pixels: QPointF) -> Self:
        pitch = min(max(self.pitch + pixels.y() * _DEGREES_A_PIXEL, -60), 90)
        return self._replace(yaw=self.yaw + pixels.x() * _DEGREES_A_PIXEL, pitch=pitch)

    def pivoted(self, point: Floats) -> Self:
        """The same picture, but circling at the depth of this point."""
        distance = max(float((point - self.eye) @ self.axes[2]), _NEAREST)
        return self.centred_on(self.eye + self.axes[2] * distance)._replace(distance=distance)

    def zoomed(self, factor: float, around: QPointF) -> Self:
        closer = self._replace(distance=min(max(self.distance / factor, _NEAREST), _FARTHEST))
        aside = around - QPointF(self.width / 2, self.height / 2)
        return closer.panned(aside * (1 - self.distance / closer.distance))

    def toward(self, other: Self, share: float) -> Self:
        x, y, z = (mine + (theirs - mine) * share for mine, theirs in zip(self[:3], other[:3], strict=True))
        return self._replace(
            x=x,
            y=y,
            z=z,
            distance=self.distance * (other.distance / self.distance) ** share,
            yaw=self.yaw + ((other.yaw - self.yaw + 180) % 360 - 180) * share,
            pitch=self.pitch + (other.pitch - self.pitch) * share,
        )
