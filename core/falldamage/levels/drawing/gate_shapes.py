"""A gate as a frame with bars in it. Points are metres, with two numbers in a side view."""

from typing import NamedTuple

import numpy as np

from falldamage.levels.drawing.side_parts import part_pieces
from falldamage.levels.level import Floats
from falldamage.levels.mesh_level import MeshLevel
from falldamage.levels.results import Survey
from falldamage.levels.surveying.side_view import SideSurvey

_BETWEEN_BARS = 0.35  # metres
_MOST_BARS = 8  # in one piece, since more would blur into a wall from afar
_JOINED_WITHIN, _THICKEST_JOINED = 0.6, 1.5  # metres
_SLACK = 0.01  # metres
_ANGLES = np.radians(np.arange(0, 90, 1.5))
_RIM = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


class GateShape(NamedTuple):
    faces: Floats
    """Face, its four corners, axis. The bars lie in them."""
    tops: Floats
    """As `faces`: what a plan shows. A side view has none."""
    frame: Floats
    """Line, its two ends, axis."""
    bars: Floats
    """As `frame`. The second end of each is the one that it slides toward as the gate opens."""
    point: Floats
    """The middle of the largest piece."""

    def bars_at(self, opened: float) -> Floats:
        """`opened` runs from 0 for a shut gate to 1 for an open one, whose bars still show a little."""
        foot, head = self.bars[:, 0], self.bars[:, 1]
        return np.stack([foot + (head - foot) * 0.9 * opened, head], axis=1)


def gate_shape(survey: Survey, part: int, boxes: Floats) -> GateShape:
    """`boxes` has the lowest and the highest corner of each of the part's separate pieces."""
    if isinstance(survey, SideSurvey):
        pieces = [_side_piece(*row) for row in part_pieces(survey, part).tolist()]
    else:
        level = survey.level
        assert isinstance(level, MeshLevel)
        points = survey.frame.to_metres(level.triangles[level.part == part]).reshape(-1, 3)
        pieces = [piece for group in _groups(boxes) for piece in _space_pieces(group, points)]
    faces, tops, frames, bars, _ = zip(*pieces, strict=True)
    largest = max(pieces, key=lambda piece: float(np.linalg.norm(np.ptp(piece.frame, axis=(0, 1)))))
    extent = np.array([largest.frame.min(axis=(0, 1)), largest.frame.max(axis=(0, 1))])
    point = np.clip(survey.bounds, *extent).mean(axis=0)  # a region may go on far beyond the level
    return GateShape(np.vstack(faces), np.vstack(tops), np.vstack(frames), np.vstack(bars), point)


def _side_piece(
    left: float, right: float, low_left: float, low_right: float, high_left: float, high_right: float
) -> GateShape:
    face = np.array([(left, low_left), (right, low_right), (right, high_right), (left, high_left)])
    return GateShape(face[None], np.empty((0, 4, 2)), _around(face), _bars(face), face.mean(axis=0))


def _groups(boxes: Floats) -> list[Floats]:
    """Of boxes that lie close to one another."""
    is_close = (boxes[:, None, 0] - boxes[None, :, 1]).max(axis=2) <= _JOINED_WITHIN
    is_close &= is_close.T
    group = np.arange(len(boxes))
    while ((lowest := np.where(is_close, group, len(boxes)).min(axis=1)) != group).any():
        group = lowest
    return [boxes[group == each] for each in np.unique(group)]


def _space_pieces(boxes: Floats, points: Floats) -> list[GateShape]:
    """A portcullis may be dozens of brushes. They get one frame, unless that would take in open floor."""
    whole = _space_piece(np.array([boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)]), points)
    is_thin = np.linalg.norm(whole.frame[:, 1] - whole.frame[:, 0], axis=1).min() <= _THICKEST_JOINED
    return [whole] if is_thin or len(boxes) == 1 else [_space_piece(box, points) for box in boxes]


def _space_piece(box: Floats, points: Floats) -> GateShape:
    """The bars lie across the piece's thinnest direction, so a hatch has level ones."""
    inside = points[((points >= box[0] - _SLACK) & (points <= box[1] + _SLACK)).all(axis=1)]
    footprint = _footprint(inside[:, :2] if len(inside) else box[_RIM, [0, 1]])
    bottom, top = (np.column_stack([footprint, np.full(4, height)]) for height in box[:, 2])
    if box[1, 2] - box[0, 2] < np.linalg.norm(footprint[3] - footprint[0]):
        panel = (bottom + top) / 2
    else:
        panel = np.array([bottom[0] + bottom[3], bottom[1] + bottom[2], top[1] + top[2], top[0] + top[3]]) / 2
    frame = np.concatenate([_around(bottom), _around(top), np.stack([bottom, top], axis=1)])
    return GateShape(panel[None], top[None], frame, _bars(panel), panel.mean(axis=0))


def _footprint(points: Floats) -> Floats:
    """The smallest rectangle around the points, long side first. A door in a slanting wall is not drawn square."""
    cos, sin = np.cos(_ANGLES), np.sin(_ANGLES)
    turns = np.array([[cos, sin], [-sin, cos]]).transpose(2, 0, 1)
    turned = turns @ points.T
    sizes = np.ptp(turned, axis=2)
    best = int((sizes + _SLACK).prod(axis=1).round(6).argmin())
    rim = _RIM if sizes[best, 0] >= sizes[best, 1] else _RIM[:, ::-1]
    return np.asarray((turned[best].min(axis=1) + rim * sizes[best]) @ turns[best])


def _around(face: Floats) -> Floats:
    return np.stack([face, np.roll(face, -1, axis=0)], axis=1)


def _bars(face: Floats) -> Floats:
    """From the face's first side to the one opposite."""
    count = min(max(round(float(np.linalg.norm(face[1] - face[0])) / _BETWEEN_BARS) - 1, 2), _MOST_BARS)
    shares = np.linspace(0, 1, count + 2)[1:-1, None]
    return np.stack([face[0] + (face[1] - face[0]) * shares, face[3] + (face[2] - face[3]) * shares], axis=1)
