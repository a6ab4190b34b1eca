"""The character, drawn to scale from a few poses."""

import math
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

Joint = tuple[float, float]
_LEFT, _TOP = 0.5, 1.05  # how far any pose reaches from the feet


class Pose(NamedTuple):
    """Joints in body heights, from a point between the feet. The figure faces right, and y is up."""

    head: Joint
    neck: Joint
    hip: Joint
    front_knee: Joint
    front_foot: Joint
    back_knee: Joint
    back_foot: Joint
    front_hand: Joint
    back_hand: Joint


# fmt: off
STANDING = Pose((0, .9), (0, .76), (0, .46), (.05, .25), (.07, .04), (-.04, .25), (-.07, .04), (.13, .48), (-.13, .48))
FALLING = Pose((.03, .9), (.01, .76), (0, .46), (.16, .32), (.1, .1), (-.03, .25), (-.14, .05), (.27, .93), (-.26, .9))
KNEELING = Pose((.2, .63), (.12, .53), (-.04, .29), (.2, .28), (.2, .04), (-.07, .04), (-.3, .04), (.3, .3), (.04, .25))
LIMPING = Pose((.16, .82), (.1, .7), (0, .43), (.1, .25), (.08, .04), (-.08, .25), (-.24, .07), (.12, .46), (-.04, .42))
LYING = Pose((.5, .1), (.36, .06), (.05, .06), (-.14, .15), (-.34, .04), (-.17, .05), (-.4, .04), (.66, .04), (.2, .04))
WALKING = Pose((.03, .9), (.02, .76), (0, .46), (.1, .26), (.14, .04), (-.04, .25), (-.17, .05), (.17, .5), (-.15, .5))
SPRINTING = Pose((.24, .84), (.16, .72), (0, .45), (.24, .36), (.2, .1), (-.1, .25), (-.35, .2), (.4, .6), (-.16, .58))
CROUCHING = Pose((.26, .4), (.14, .35), (-.15, .26), (.1, .2), (.04, .04), (-.1, .08), (-.3, .04), (.3, .1), (.14, .1))
LEAPING = Pose((.14, .9), (.09, .77), (0, .47), (.22, .45), (.16, .22), (-.13, .26), (-.3, .08), (.32, .96), (-.2, .6))
CLIMBING = Pose((0, .9), (0, .76), (-.08, .47), (.15, .5), (.15, .28), (.04, .26), (.15, .04), (.17, .99), (.18, .7))
MANTLING = Pose((.17, .85), (.08, .74), (-.07, .48), (.2, .5), (.17, .3), (-.05, .26), (-.1, .04), (.34, .6), (.25, .6))
DASHING = Pose((.36, .62), (.24, .55), (-.03, .4), (.1, .24), (-.1, .12), (-.22, .3), (-.43, .2), (0, .64), (-.04, .56))
THROWN = Pose((0, .88), (0, .75), (0, .46), (.03, .25), (.02, .04), (-.03, .25), (-.02, .04), (.2, .99), (-.2, .99))
# fmt: on


def blend(first: Pose, second: Pose, amount: float) -> Pose:
    share = min(max(amount, 0), 1)
    return Pose(*((a + (c - a) * share, b + (d - b) * share) for (a, b), (c, d) in zip(first, second, strict=True)))


def limp(seconds: float) -> Pose:
    """Uneven steps: the good leg swings, the bad one drags."""
    return blend(LIMPING, STANDING, 0.6 * max(0, math.sin(seconds * 7)))


def stride(pose: Pose, steps: float) -> Pose:
    """With each step the limbs change places. The poses on the way are few, so their pictures are kept."""
    knees_and_feet = (pose.back_knee, pose.back_foot, pose.front_knee, pose.front_foot)
    swapped = Pose(pose.head, pose.neck, pose.hip, *knees_and_feet, pose.back_hand, pose.front_hand)
    return blend(pose, swapped, round(2.5 - 2.5 * math.cos(steps * math.pi)) / 5)


def mirrored(pose: Pose) -> Pose:
    """Facing left."""
    return Pose(*((-x, y) for x, y in pose))


def draw_canopy(painter: QPainter, feet: QPointF, pixels: float, color: str) -> None:
    """A glider, just above the raised hands of a falling figure that is `pixels` tall."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(color))
    painter.drawChord(QRectF(feet - QPointF(0.5, 1.27) * pixels, feet + QPointF(0.5, -0.77) * pixels), 0, 180 * 16)


def draw_figure(painter: QPainter, feet: QPointF, pixels: float, pose: Pose, color: str) -> None:
    """`pixels` is the body's height."""
    size = min(round(pixels * 2) / 2, 1000)
    picture = _picture(size, pose, color, painter.device().devicePixelRatioF())
    painter.drawPixmap(feet - QPointF(size * _LEFT + 2, size * _TOP + 2), picture)


@lru_cache(maxsize=16)
def _picture(pixels: float, pose: Pose, color: str, ratio: float) -> QPixmap:
    """Cached, since smooth wide lines are slow and a drag shows the same few poses."""

    def at(joint: Joint) -> QPointF:
        return QPointF((_LEFT + joint[0]) * pixels + 2, (_TOP - joint[1]) * pixels + 2)

    picture = QPixmap(math.ceil((pixels * 1.25 + 4) * ratio), math.ceil((pixels * 1.1 + 4) * ratio))
    picture.setDevicePixelRatio(ratio)
    picture.fill(Qt.GlobalColor.transparent)
    pen = QPen(QColor(color), max(1.2, pixels * 0.1), c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen)
        legs = (pose.front_foot, pose.front_knee, pose.hip, pose.back_knee, pose.back_foot)
        for limb in (legs, (pose.hip, pose.neck), (pose.front_hand, pose.neck, pose.back_hand)):
            painter.drawPolyline([at(joint) for joint in limb])
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(color))
        painter.drawEllipse(at(pose.head), pixels * 0.105, pixels * 0.105)
    return picture
