"""What the viewport asks of a way of drawing the level, and of its camera."""

from abc import ABC, abstractmethod
from typing import Generic, Protocol, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from falldamage.levels.level import Floats
from falldamage_editor.views.level.canvas.content import LevelContent

_PICKING_PIXELS = 10  # from the pointer to a ledge


class Camera(Protocol):
    """It never changes: each move gives a new one."""

    @property
    def width(self) -> int: ...

    @property
    def height(self) -> int: ...

    def pixels(self, points: ArrayLike) -> Floats:
        """Where each point is drawn, as x and y. NaN where it cannot be."""

    def scale_at(self, point: Floats) -> float:
        """The pixels that a metre takes there."""

    def resized(self, width: int, height: int) -> Self: ...

    def framing(self, points: Floats, area: QRectF) -> Self:
        """From the same direction, and as close as shows all the points within this part of the picture."""

    def centred_on(self, point: Floats) -> Self: ...

    def panned(self, pixels: QPointF) -> Self: ...

    def dragged(self, pixels: QPointF) -> Self:
        """After a plain drag, which orbits where that is possible and otherwise pans."""

    def zoomed(self, factor: float, around: QPointF) -> Self: ...

    def toward(self, other: Self, share: float) -> Self:
        """Part of the way along a flight to another camera."""


C = TypeVar("C", bound=Camera)


class LevelPicture(ABC, Generic[C]):
    """Draws the level, its ledges, strokes and tints, and knows what is at a pixel. It keeps only caches."""

    camera: C
    has_depth = False
    """Whether the camera orbits."""

    @abstractmethod
    def paint(self, painter: QPainter, content: LevelContent, camera: C, ratio: float, hurried: bool) -> bool:
        """`ratio` is image pixels to a screen pixel. Returns whether `hurried` made it leave out some detail."""

    def written_areas(self) -> list[QRectF]:
        """Where `paint` last wrote words, which no tag may cover."""
        return []

    def paint_captions(self, painter: QPainter, content: LevelContent, camera: C, taken: list[QRectF]) -> None:
        """After `paint`: write the words that matter least, wherever there is still room."""

    @abstractmethod
    def floor_at(self, content: LevelContent, pixel: QPointF) -> Floats | None:
        """The place to stand that is seen at this pixel."""

    @abstractmethod
    def point_at(self, content: LevelContent, pixel: QPointF, height: float | None = None) -> Floats | None:
        """The point at this pixel, where no floor is needed. In 3D it is at `height`, or else on what is seen there,
        or else as low as the level goes.
        """

    @abstractmethod
    def part_at(self, content: LevelContent, pixel: QPointF) -> tuple[int, Floats] | None:
        """The part that is seen at this pixel, and the point on it."""

    @abstractmethod
    def covers(self, content: LevelContent, camera: C, point: Floats) -> bool:
        """Whether the level hides this point."""

    def turned_to(self, content: LevelContent, camera: C, point: Floats, outward: Floats | None) -> C:
        """The camera, from a direction that shows this point, and the wall under a ledge that faces `outward`."""
        return camera

    def first_camera(self, content: LevelContent, camera: C) -> C:
        """The camera, from the direction in which a newly opened level is seen."""
        return camera

    def pivoted(self, content: LevelContent, pixel: QPointF) -> C:
        """The camera, ready to move about what is seen at this pixel."""
        return self.camera

    def ledge_at(self, content: LevelContent, pixel: QPointF) -> int | None:
        """The nearest ledge close to the pixel that the level does not hide."""
        shown, ledges = content.priced.listed_in(content.band), content.priced.ledges
        # In pixels from the pointer: each ledge as a start and a direction, and the distance to its nearest point.
        start = self.camera.pixels(ledges.start[shown]) - (pixel.x(), pixel.y())
        run = self.camera.pixels(ledges.end[shown]) - (pixel.x(), pixel.y()) - start
        share = np.clip(-np.sum(start * run, axis=1) / np.maximum(np.sum(run * run, axis=1), 1e-9), 0, 1)
        distance = np.hypot(*(start + run * share[:, None]).T)
        near: NDArray[np.intp] = np.flatnonzero(distance <= _PICKING_PIXELS)
        for at in near[np.argsort(distance[near], kind="stable")][:8].tolist():
            ledge = int(shown[at])
            point = ledges.start[ledge] + (ledges.end[ledge] - ledges.start[ledge]) * share[at]
            if not self.covers(content, self.camera, point):
                return ledge
        return None
