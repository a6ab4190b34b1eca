"""The figure that plays a way or a fall, with its health bar."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from falldamage.model.units import points
from falldamage_editor.state.level.walk import Act, WalkMoment
from falldamage_editor.views.level.canvas.content import LevelContent
from falldamage_editor.views.level.canvas.overlay import pixel_of
from falldamage_editor.views.level.canvas.picture import Camera
from falldamage_editor.views.level.palette import hairline, shortened
from falldamage_editor.widgets import figure
from falldamage_editor.widgets.colors import colors, tint

_POSES = {
    Act.STAND: figure.STANDING,
    Act.WALK: figure.WALKING,
    Act.FALL: figure.FALLING,
    Act.LADDER: figure.CLIMBING,
    Act.SPRINT: figure.SPRINTING,
    Act.CROUCH: figure.CROUCHING,
    Act.AIR_JUMP: figure.LEAPING,
    Act.WALL_JUMP: figure.LEAPING,
    Act.WALL_CLIMB: figure.CLIMBING,
    Act.MANTLE: figure.MANTLING,
    Act.DASH: figure.DASHING,
    Act.GLIDE: figure.FALLING,
    Act.BOUNCE: figure.THROWN,
}
_STEPS_A_SECOND = {Act.WALK: 5, Act.SPRINT: 8, Act.CROUCH: 4, Act.LADDER: 4, Act.WALL_CLIMB: 4}
_SMALLEST = 22  # pixels


def draw_walker(painter: QPainter, content: LevelContent, camera: Camera, moment: WalkMoment) -> None:
    if (feet := pixel_of(camera, moment.feet)) is None:
        return
    tall = max(round(content.priced.body_height * camera.scale_at(moment.feet)), _SMALLEST)
    facing = -1 if camera.pixels(moment.feet + 0.1 * moment.heading)[0] < feet.x() else 1
    if moment.act is Act.DASH:
        painter.setPen(hairline(colors().text))
        for height, length in ((0.2, 0.9), (0.4, 1.3), (0.6, 0.9)):
            tail = feet - QPointF(0.55 * facing, height) * tall
            painter.drawLine(tail, tail - QPointF((length - 0.4) * facing * tall, 0))
    figure.draw_figure(painter, feet, tall, _pose(moment, facing), colors().text)
    if moment.act is Act.GLIDE:
        figure.draw_canopy(painter, feet, tall, colors().accent)
    _draw_health(painter, camera, feet - QPointF(0, tall * (1.3 if moment.act is Act.GLIDE else 1)), content, moment)


def _pose(moment: WalkMoment, facing: int) -> figure.Pose:
    if moment.act is Act.STAND and moment.health <= 0:
        return figure.LYING
    pose = figure.KNEELING if moment.lost else _POSES[moment.act]
    pose = figure.stride(pose, moment.seconds * _STEPS_A_SECOND.get(moment.act, 0))
    return pose if facing > 0 else figure.mirrored(pose)


def _draw_health(painter: QPainter, camera: Camera, top: QPointF, content: LevelContent, moment: WalkMoment) -> None:
    shades, full = colors(), content.priced.full_health
    text = points(moment.health * full, full) + (f"  (−{points(moment.lost * full, full)})" if moment.lost else "")
    if isinstance(moment.act.value, str):
        text += f"  {moment.act.value}"
    if visit := moment.visit:  # its gate is often out of the picture
        gates = len(visit.opens)
        text += f"  {shortened(visit.name)}" + (f" opens {'a gate' if gates == 1 else f'{gates} gates'}" * bool(gates))
    width = 66 + painter.fontMetrics().horizontalAdvance(text)
    plate = QRectF(max(min(top.x() - 30, camera.width - width - 2), 2), max(top.y() - 28, 2), width, 20)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(tint(shades.canvas, 0.92))
    painter.drawRoundedRect(plate, 5, 5)
    for share, color in ((1, shades.border), (moment.health + moment.lost, shades.dead), (moment.health, shades.safe)):
        painter.fillRect(QRectF(plate.left() + 6, plate.top() + 7, 48 * min(share, 1), 6), QColor(color))
    painter.setPen(QColor(shades.dead if moment.lost else shades.text))
    painter.drawText(plate.adjusted(60, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)
