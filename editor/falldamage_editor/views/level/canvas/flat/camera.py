"""From metres to pixels, and back."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPolygonF, QTransform

from falldamage.levels.level import Floats

_LEAST_SCALE, _MOST_SCALE = 0.002, 400


class FlatCamera(NamedTuple):
    """Looks at `x`, `y` with `scale` pixels to a metre. It sees the first two axes of any point."""

    x: float = 0
    y: float = 0
    scale: float = 10
    width: int = 1
    height: int = 1

    def framing(self, points: Floats, area: QRectF) -> Self:
        low, high = points[:, :2].min(axis=0), points[:, :2].max(axis=0)
        room = np.maximum([area.width(), area.height()], 20)
        scale = max(float(np.min(room / np.maximum(high - low, 6))), _LEAST_SCALE)
        centred = self._replace(scale=scale).centred_on((low + high) / 2)
        return centred.panned(area.center() - QPointF(self.width / 2, self.height / 2))

    def resized(self, width: int, height: int) -> Self:
        return self._replace(width=width, height=height)

    def toward(self, other: Self, share: float) -> Self:
        x, y = self.x + (other.x - self.x) * share, self.y + (other.y - self.y) * share
        return self._replace(x=x, y=y, scale=self.scale * (other.scale / self.scale) ** share)

    def scale_at(self, point: Floats) -> float:
        return self.scale

    def dragged(self, pixels: QPointF) -> Self:
        return self.panned(pixels)

    def centred_on(self, point: Floats) -> Self:
        return self._replace(x=float(point[0]), y=float(point[1]))

    def panned(self, pixels: QPointF) -> Self:
        return self._replace(x=self.x - pixels.x() / self.scale, y=self.y + pixels.y() / self.scale)

    def zoomed(self, factor: float, around: QPointF) -> Self:
        closer = self._replace(scale=min(max(self.scale * factor, _LEAST_SCALE), _MOST_SCALE))
        return closer.panned(around - closer.point(self.metres(around)))

    def pixels(self, points: ArrayLike) -> Floats:
        offsets = np.asarray(points, dtype=np.float64)[..., :2] - (self.x, self.y)
        return offsets * (self.scale, -self.scale) + (self.width / 2, self.height / 2)

    def point(self, point: ArrayLike) -> QPointF:
        return QPointF(*self.pixels(point).tolist())

    def line(self, points: ArrayLike) -> QPolygonF:
        return QPolygonF([QPointF(x, y) for x, y in self.pixels(points).tolist()])

    def metres(self, pixel: QPointF) -> tuple[float, float]:
        return self.x + (pixel.x() - self.width / 2) / self.scale, self.y - (pixel.y() - self.height / 2) / self.scale

    def sees(self, low: Floats, high: Floats) -> NDArray[np.bool_]:
        """Which of the boxes between these corners are in view."""
        half, centre = np.array([self.width, self.height]) / 2 / self.scale, (self.x, self.y)
        seen = (high[..., :2] >= centre - half) & (low[..., :2] <= centre + half)
        return np.asarray(seen[..., 0] & seen[..., 1])

    @property
    def transform(self) -> QTransform:
        origin = self.point((0, 0))
        return QTransform(self.scale, 0, 0, -self.scale, origin.x(), origin.y())
