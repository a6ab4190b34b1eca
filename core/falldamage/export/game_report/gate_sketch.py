"""A level's gates, keys and visits for the report's pictures. Points are metres, seen from above in a 3D level."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from falldamage.analysis.way_steps import what_opens
from falldamage.errors import quote
from falldamage.export.game_report.terrain import path_text, rectangles_text
from falldamage.export.markup import Markup, element, joined
from falldamage.levels.level import Floats
from falldamage.levels.locks import Locks, members

if TYPE_CHECKING:
    from falldamage.levels.ways.way import Way

_MOST_PIECES = 200  # of one gate


class KeyMark(NamedTuple):
    """A key, or a place that must be visited."""

    at: Floats
    opens_a_gate: bool
    number: int | None = None
    """Which visit of the way it is, counted from 1."""
    words: str = ""
    """For a visit: its name, and what it opens."""


def gate_shapes(locks: Locks, gates: Iterable[int]) -> Markup:
    """Each gate, with a line to each of its keys."""
    pieces, ties = [], []
    for gate in (locks.gates[each] for each in gates):
        boxes = gate.boxes[:_MOST_PIECES, :, :2]
        middles = boxes.mean(axis=1)
        pieces.append(rectangles_text(boxes))
        for key in (locks.keys[each].point[:2] for each in members(gate.lock.all_keys)):
            ties.append(path_text(np.array([key, middles[np.linalg.norm(middles - key, axis=1).argmin()]])))
    if not pieces:
        return Markup()
    return joined(
        element("path", d="".join(ties), class_="line tie"), element("path", d="".join(pieces), class_="line gate")
    )


def key_marks(locks: Locks, keys: Iterable[int], way: Way | None = None) -> tuple[KeyMark, ...]:
    """Those that the way visits come last and in order, so that they are drawn on top."""
    visits, opening = way.visits if way else (), locks.keys_of((1 << len(locks.gates)) - 1)
    visited = {visit.key for visit in visits}
    return (
        *(KeyMark(locks.keys[key].point[:2], bool(opening >> key & 1)) for key in keys if key not in visited),
        *(
            KeyMark(visit.at[:2], bool(opening >> visit.key & 1), number, quote(visit.name) + what_opens(visit, locks))
            for number, visit in enumerate(visits, 1)
        ),
    )
