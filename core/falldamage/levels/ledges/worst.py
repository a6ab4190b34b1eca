"""Which of an edge's falls could be the worst. The rule is not known yet, so one is kept for each kind of landing.

On one kind the tallest fall is the worst. In water the deepest may be too, since it drowns.
"""

from typing import NamedTuple, Self

import numpy as np

from falldamage.levels.arrays import Ints, Mask, least_by_key
from falldamage.levels.ledges.runs import FALL_BAND
from falldamage.levels.moves.layout import Layout
from falldamage.levels.results import LandsOn
from falldamage.levels.terrain.heightfield import SKY, TOUCH_TICKS
from falldamage.levels.terrain.terrain import GroundBelow

# The kinds of landing that no rule prices. The others are numbered from 0, by surface and landing modifier.
_CAUGHT, _KILL_VOLUME, _NO_BOTTOM = -1, -2, -3
_MIXER = 2_654_435_761  # any large odd number


class Endings(NamedTuple):
    """One row a fall: all that its cost depends on, in ticks."""

    edge: Ints
    kind: Ints
    height: Ints
    depth: Ints

    @classmethod
    def of(cls, layout: Layout, edge: Ints, peak: Ints, below: GroundBelow, caught: Mask) -> Self:
        modifier = layout.modifier_of_span[below.floor] * (below.lands_on != LandsOn.WATER)
        kind = np.select(
            [caught, below.stop == -SKY, below.lands_on == LandsOn.KILL],
            [_CAUGHT, _NO_BOTTOM, _KILL_VOLUME],
            modifier * len(LandsOn) + below.lands_on,
        )
        return cls(edge, kind, np.where(kind < 0, 0, peak - below.stop), below.depth * (kind >= 0))

    @property
    def always_kills(self) -> Mask:
        return self.kind <= _KILL_VOLUME


def could_be_worse(known: Endings, others: Endings) -> Ints:
    """The rows of `others` that some rule makes worse than the rest, and than all that is `known` of their edges."""
    count = int(max(known.edge.max(initial=0), others.edge.max(initial=0))) + 1
    least_kind = np.zeros(count, dtype=np.int64)
    np.minimum.at(least_kind, others.edge, others.kind)
    is_open = np.ones(count, dtype=np.bool_)
    is_open[known.edge[known.always_kills]] = False
    # Beside a fall that always kills, no other matters.
    is_outdone = (least_kind[others.edge] <= _KILL_VOLUME) & (others.kind != least_kind[others.edge])
    rows = np.flatnonzero(is_open[others.edge] & ~is_outdone & (others.kind != _CAUGHT))

    first = len(known.edge)
    edge, kind, height, depth = (np.append(old, new[rows]) for old, new in zip(known, others, strict=True))
    height[:first] += TOUCH_TICKS
    depth[:first] += TOUCH_TICKS
    key, wet = (edge.astype(np.int64) << 32) + kind, np.flatnonzero(kind == LandsOn.WATER)
    best = np.union1d(least_by_key(-height, key), wet[least_by_key(-depth[wet], key[wet])])
    worse: Ints = rows[best[best >= first] - first]
    return worse


def likeness(endings: Endings, count: int) -> tuple[Ints, Ints]:
    """For each of `count` edges, what tells whether it shares its falls with the next: a checksum of their kinds and
    rough sizes, and the exact height of the tallest.
    """
    checksum, tallest = np.zeros(count, dtype=np.int64), np.zeros(count, dtype=np.int64)
    np.maximum.at(tallest, endings.edge, endings.height)
    rough = (endings.height - 3) // FALL_BAND * (endings.height < tallest[endings.edge])
    mixed = ((endings.depth.astype(np.int64) - 1) // FALL_BAND * _MIXER + rough) * _MIXER + endings.kind
    np.add.at(checksum, endings.edge, mixed * mixed + mixed)
    return checksum, tallest
