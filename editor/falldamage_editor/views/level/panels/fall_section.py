"""A fall, seen from the side."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from falldamage.levels.results import ROLES, Survey
from falldamage.levels.surveying.side_view import SideSurvey
from falldamage.levels.ways.shown_fall import ShownFall
from falldamage_editor.views.level.canvas.flat.camera import FlatCamera
from falldamage_editor.views.level.canvas.flat.terrain import SideTerrain
from falldamage_editor.views.level.palette import blank_image, hairline
from falldamage_editor.widgets.colors import colors
from falldamage_editor.widgets.figure import STANDING, draw_figure

SIZE = (124, 112)


class FallSection:
    def __init__(self, survey: Survey, fall: ShownFall) -> None:
        if isinstance(survey, SideSurvey):
            pieces, self._arc, self._outward = survey.pieces, fall.arc, float(fall.outward[0])
        else:
            from falldamage.levels.surveying.plans import section_along  # loaded only with a 3D level
            from falldamage.levels.surveying.space import MeshSurvey

            assert isinstance(survey, MeshSurvey)
            boxes, roles, self._arc = section_along(survey.geometry, survey.bounds, fall.arc, fall.outward)
            self._outward = 1.0
            pieces = {role: boxes[roles == code][:, [0, 1, 2, 2, 3, 3]] for code, role in enumerate(ROLES)}
        self._terrain = SideTerrain(pieces)

    def image(self, color: str, tall: float, ratio: float, jump: float | None = None) -> QImage:
        """With a `jump`, the figure stands at the bottom, and a dashed line shows how high its feet get from there."""
        top, bottom = self._arc[0], self._arc[-1]
        points = np.vstack([self._arc, top + np.array([[-2, tall], [2, 0]]), bottom - (0, 0.5)])
        if jump is not None:  # room for the pit's other side
            points = np.vstack([points, bottom + np.array([6 * self._outward, jump + tall])])
        camera = FlatCamera(width=SIZE[0], height=SIZE[1]).framing(points, QRectF(0, 0, *SIZE).adjusted(8, 8, -8, -8))
        image = blank_image(*SIZE, ratio, colors().canvas)
        with QPainter(image) as painter:
            self._terrain.paint(painter, camera)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(hairline(color, 2))
            painter.drawPolyline(camera.line(self._arc))
            painter.setBrush(QColor(color))
            painter.drawEllipse(camera.point(bottom), 2, 2)
            feet = top - (0.4 * self._outward, 0) if jump is None else bottom + np.array([0.6 * self._outward, 0])
            draw_figure(painter, camera.point(feet), max(tall * camera.scale, 7), STANDING, colors().text)
            if jump is not None:
                y = camera.point(bottom + np.array([0, jump])).y()
                painter.setPen(hairline(colors().text, style=Qt.PenStyle.DashLine))
                painter.drawLine(QPointF(0, y), QPointF(SIZE[0], y))
            painter.setPen(hairline(colors().border))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(QRectF(0.5, 0.5, SIZE[0] - 1, SIZE[1] - 1))
        return image
