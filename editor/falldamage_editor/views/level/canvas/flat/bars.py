"""Gates from the side, as frames with bars in them, and in a plan as cross-hatched strips."""

from collections import defaultdict

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QPainter, QPainterPath, QPen

from falldamage_editor.views.level.canvas.content import LevelContent
from falldamage_editor.views.level.canvas.flat.camera import FlatCamera
from falldamage_editor.views.level.canvas.gate_map import GateBody, gate_bodies
from falldamage_editor.views.level.canvas.overlay import path_through
from falldamage_editor.views.level.palette import gate_color, hairline
from falldamage_editor.widgets.colors import colors, tint

_AROUND = [0, 1, 2, 3, 0]
_Coat = tuple[QPainterPath, QPen, QBrush]


class FlatGates:
    """Gates that look alike share one path, in metres, so dozens cost little more than one."""

    def __init__(self, content: LevelContent) -> None:
        is_plan, band, alike = content.priced.survey.level.is_3d, content.band, defaultdict(list)
        for body in gate_bodies(content.annotations.gates, content.opened):
            heights = body.shape.frame[..., -1]
            if heights.min() <= band.high and heights.max() >= band.low:
                alike[body.emphasis, body.is_guessed, body.opened].append(body)
        self._coats = [coat for bodies in alike.values() for coat in _coats(bodies, is_plan)]

    def paint(self, painter: QPainter, camera: FlatCamera) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for path, pen, brush in self._coats:
            painter.setPen(pen)
            painter.setBrush(brush)
            painter.drawPath(camera.transform.map(path))
        painter.restore()


def _coats(bodies: list[GateBody], is_plan: bool) -> list[_Coat]:
    look, faces = bodies[0], np.vstack([body.shape.tops if is_plan else body.shape.faces for body in bodies])
    outline, ink = path_through(faces[:, _AROUND, :2]), tint(gate_color(), look.ink)
    frame = hairline(ink, look.width, Qt.PenStyle.DashLine if look.is_guessed else Qt.PenStyle.SolidLine)
    if not is_plan:
        bars = path_through(np.vstack([body.bars for body in bodies]))
        fill = QBrush(tint(gate_color(), look.fill))
        return [(outline, frame, fill), (bars, hairline(ink, min(look.width, 1.5)), QBrush())]
    # The bars are seen end on. A door is often as thin as a line, and on a floor as light as its ink, so it has a rim.
    hatch = QBrush(tint(gate_color(), look.ink * (1 - look.opened)), Qt.BrushStyle.DiagCrossPattern)
    shade = tint(colors().canvas, 2.4 * look.fill)
    rim = hairline(shade, look.width + 3) if look.emphasis else QPen(Qt.PenStyle.NoPen)
    return [(outline, rim, QBrush(shade)), (outline, frame, hatch)]
