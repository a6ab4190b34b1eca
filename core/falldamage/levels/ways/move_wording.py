"""Which move a way takes where, for the tags on its line, its card, the report and the command."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from falldamage.levels.level import Floats
from falldamage.model.names import listed
from falldamage.simulation.player import Use

if TYPE_CHECKING:
    from falldamage.levels.ways.way import Way, WayMove

_HELD = Use.SPRINT | Use.CROUCH | Use.WALL_CLIMB | Use.GLIDE
"""These last for a while, so they are not counted."""
_PAUSE = 2.0
"""Metres. A move that is made again after no more of the way than this is a repeat."""
_MOST_IN_ORDER = 6


class Feat(NamedTuple):
    """One of the character's moves with its repeats, or a tight jump."""

    use: Use
    """NOTHING for a tight jump."""
    points: Floats
    """Where the feet are each time."""
    move: int = 0
    """The index of the way's move in which it begins."""

    @property
    def is_tight(self) -> bool:
        return not self.use

    @property
    def name(self) -> str:
        return self.use.labels[0] if self.use else "Tight jump"

    @property
    def text(self) -> str:
        """Such as "Wall Jump ×6"."""
        return self.name + f" ×{len(self.points)}" * (len(self.points) > 1 and not self.use & _HELD)


def feats_of(way: Way) -> list[Feat]:
    """In the order in which they begin."""
    found: list[tuple[Use, list[Floats], int]] = []
    latest: dict[Use, tuple[list[Floats], float]] = {}  # with how far along the way its move ended
    covered = 0.0
    for index, move in enumerate(way.moves):
        for use, point in _made_in(move):
            points, ended = latest.get(use, ([], -np.inf))
            if covered - ended > _PAUSE:
                found.append((use, points := [], index))
            points.append(point)
            latest[use] = points, covered + move.length
        covered += move.length
    return [Feat(use, np.array(points), index) for use, points, index in found]


def _made_in(move: WayMove) -> Iterator[tuple[Use, Floats]]:
    begun = [(leg.use, leg.points[0]) for leg in move.legs if leg.use]
    if move.tight:
        yield Use.NOTHING, move.start
    yield from ((use, move.start) for use in move.uses if use not in dict(begun))
    yield from begun


def about_feats(way: Way) -> str:
    """A sentence, or nothing for a way that only runs and jumps. Many feats are added up in place of being listed."""
    feats = feats_of(way)
    lead = "In order, it takes" if 1 < len(feats) <= _MOST_IN_ORDER else "It takes"
    if len(feats) > _MOST_IN_ORDER:
        uses = dict.fromkeys(feat.use for feat in sorted(feats, key=lambda feat: feat.is_tight))
        feats = [Feat(use, np.vstack([feat.points for feat in feats if feat.use is use])) for use in uses]
    return f"{lead} {listed([_in_a_sentence(feat) for feat in feats])}." if feats else ""


def _in_a_sentence(feat: Feat) -> str:
    count = len(feat.points)
    return feat.text if feat.use else f"{count:,} tight jumps" if count > 1 else "a tight jump"
