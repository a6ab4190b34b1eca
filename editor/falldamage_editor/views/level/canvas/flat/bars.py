"""Gates from the side, as frames with bars in them, and in a plan as cross-hatched strips."""

import numpy as np
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QBrush, QPainter

from falldamage.levels.level import Floats
from falldamage_editor.views.level.canvas.content import LevelContent
from falldamage_editor.views.level.canvas.flat.camera import FlatCamera
from falldamage_editor.views.level.canvas.gates.gate_map import gate_bodies
from falldamage_editor.views.level.palette import gate_color, hairline
from falldamage_editor.widgets.colors import tint


def paint_gates(painter: QPainter, content: LevelContent, camera: FlatCamera) -> None:
    is_plan, band = content.priced.survey.level.is_3d, content.band
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for body in gate_bodies(content.annotations.gates, content.opened):
        low, high = body.shape.frame.min(axis=(0, 1)), body.shape.frame.max(axis=(0, 1))
        if not (camera.sees(low, high) and low[-1] <= band.high and high[-1] >= band.low):
            continue
        ink = tint(gate_color(), body.ink)
        frame = hairline(ink, body.width, Qt.PenStyle.DashLine if body.is_guessed else Qt.PenStyle.SolidLine)
        for face in map(camera.line, body.shape.tops if is_plan else body.shape.faces):
            painter.setPen(frame)
            painter.setBrush(tint(gate_color(), body.fill))
            painter.drawPolygon(face)
            if is_plan:  # the bars are seen end on
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(
                    QBrush(tint(gate_color(), body.ink * (1 - body.opened)), Qt.BrushStyle.DiagCrossPattern)
                )
                painter.drawPolygon(face)
        if not is_plan:
            painter.setPen(hairline(ink, min(body.width, 1.5)))
            painter.drawLines(_lines(camera, body.bars))
    painter.restore()


def _lines(camera: FlatCamera, ends: Floats) -> list[QLineF]:
    return [QLineF(*line) for line in np.reshape(camera.pixels(ends), (-1, 4)).tolist()]
