"""Gates from the side, as frames with bars in them, and in a plan as cross-hatched strips."""

from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QBrush, QPainter, QPen

from falldamage.levels.level import Floats
from falldamage_editor.views.level.canvas.content import LevelContent
from falldamage_editor.views.level.canvas.flat.camera import FlatCamera
from falldamage_editor.views.level.canvas.gates.gate_map import gate_bodies
from falldamage_editor.views.level.palette import gate_color, hairline
from falldamage_editor.widgets.colors import colors, tint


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
        if is_plan:  # the bars are seen end on, and a door is often as thin as a line, on a floor as light as its ink
            hatch = QBrush(tint(gate_color(), body.ink * (1 - body.opened)), Qt.BrushStyle.DiagCrossPattern)
            shade = tint(colors().canvas, 2.4 * body.fill)
            _draw_faces(painter, camera, body.shape.tops, hairline(shade, body.width + 3), QBrush(shade))
            _draw_faces(painter, camera, body.shape.tops, frame, hatch)
        else:
            _draw_faces(painter, camera, body.shape.faces, frame, QBrush(tint(gate_color(), body.fill)))
            painter.setPen(hairline(ink, min(body.width, 1.5)))
            painter.drawLines([QLineF(*ends) for ends in camera.pixels(body.bars).reshape(-1, 4).tolist()])
    painter.restore()


def _draw_faces(painter: QPainter, camera: FlatCamera, faces: Floats, pen: QPen, brush: QBrush) -> None:
    painter.setPen(pen)
    painter.setBrush(brush)
    for face in faces:
        painter.drawConvexPolygon(camera.line(face))
