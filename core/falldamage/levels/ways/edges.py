"""Ledges that kill, gathered into places: one pit is one finding, however many sides it has."""

from dataclasses import replace
from enum import IntEnum
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from falldamage.levels.arrays import Ints, Mask, expand, islands, least_by_key, pick
from falldamage.levels.level import Floats
from falldamage.levels.pricing import LedgeOutcome, Prices
from falldamage.levels.results import LEAVES_BY, Falls, LandsOn, Ledges, Survey
from falldamage.model.levels import LeavesBy

_NEIGHBOURS = 4.0
"""Metres. Ledges this near each other are one place, and so are those whose falls end this near."""
_WIDEST_PIT = 16.0
"""Metres, between two ledges that face each other."""
_SAME_SPOT = 0.5  # metres
_MOST_SAMPLES = 2000
_MOST_KEPT = 16
_SHORTEST = 0.5
"""Metres of ledge in 3D. Any less is a chink that hardly anyone finds."""


class DeathBy(IntEnum):
    HEIGHT = 0
    KILL_VOLUME = 1
    DROWNING = 2
    NO_BOTTOM = 3


class DeadlyPlace(NamedTuple):
    cause: DeathBy
    ledges: Ints
    """First those that kill by `move`, and of them the longest."""
    move: LeavesBy
    """The most careful way off any of them that kills."""
    fall_height: float
    """The tallest of their worst falls."""


def deadly_places(survey: Survey, prices: Prices, reached_alive: Mask) -> list[DeadlyPlace]:
    """Each ledge counts with its worst fall. The longest places come first."""
    falls = prices.worst[reached_alive & (prices.outcome >= LedgeOutcome.DEAD)]
    return survey.memo.get("deadly", (falls,), lambda: _gathered(survey, pick(survey.falls, falls)))


def _gathered(survey: Survey, worst: Falls) -> list[DeadlyPlace]:
    ledges, heights = replace(survey.ledges.take(worst.ledge), landing=worst.landing), np.nan_to_num(worst.fall_height)
    cause = np.select(
        [np.isnan(worst.fall_height), worst.surface == LandsOn.KILL, worst.surface == LandsOn.WATER],
        [DeathBy.NO_BOTTOM, DeathBy.KILL_VOLUME, DeathBy.DROWNING],
        DeathBy.HEIGHT,
    )
    places = []
    for each in np.unique(cause).tolist():
        rows = np.flatnonzero(cause == each)
        rows = rows[np.lexsort((-ledges.length[rows], worst.move[rows]))]
        dying = ledges.take(rows)
        place = survey.memo.get("places", (worst.ledge[rows], dying.landing), partial(_places, dying), _MOST_KEPT)
        order = np.argsort(place, kind="stable")
        places += [
            DeadlyPlace(DeathBy(each), worst.ledge[some], LEAVES_BY[worst.move[some].min()], float(heights[some].max()))
            for some in np.split(rows[order], np.cumsum(np.bincount(place))[:-1])
        ]
    shortest = _SHORTEST if ledges.start.shape[1] == 3 else 0
    places = [place for place in places if survey.ledges.length[place.ledges].sum() >= shortest]
    return sorted(places, key=lambda place: -round(survey.ledges.length[place.ledges].sum(), 2))


def _places(ledges: Ledges) -> Ints:
    """The number of each ledge's place."""
    counts = np.minimum(np.ceil(ledges.length / (_NEIGHBOURS / 2)), _MOST_SAMPLES).astype(np.intp) + 1
    owner, nth = expand(np.zeros_like(counts), counts)
    along = ledges.start[owner] + (ledges.end - ledges.start)[owner] * (nth / (counts - 1)[owner])[:, None]
    # The falls from a tower end on a few spots. One ledge stands for each, or every pair would be tried.
    spots = np.column_stack([ledges.landing / _SAME_SPOT, ledges.outward * 4]).round() + 0.0
    first, spot = np.unique(spots, axis=0, return_index=True, return_inverse=True)[1:]
    few = ledges.take(first)
    pairs = [
        owner[_near(along, _NEIGHBOURS)],
        np.column_stack([np.arange(len(ledges)), first[spot.ravel()]]),
        first[_near(few.landing, _NEIGHBOURS)],
        first[_facing(few)],
    ]
    return islands(len(ledges), *np.concatenate(pairs).T)


def _near(points: Floats, distance: float) -> Ints:
    pairs: Ints = KDTree(points).query_pairs(distance, output_type="ndarray")
    return pairs


def _facing(ledges: Ledges) -> Ints:
    """The two sides of a pit: each ledge and the nearest one straight ahead of it, if that looks back."""
    one, other = _near(ledges.landing, _WIDEST_PIT).T
    one, other = np.append(one, other), np.append(other, one)
    offset = ledges.landing[other] - ledges.landing[one]
    ahead = (offset * ledges.outward[one]).sum(axis=1)
    off_line = np.linalg.norm(offset - ahead[:, None] * ledges.outward[one], axis=1)
    rows = np.flatnonzero((ahead > 0) & (off_line < _NEIGHBOURS))
    rows = rows[least_by_key(ahead[rows], one[rows])]
    looks_back = (ledges.outward[one[rows]] * ledges.outward[other[rows]]).sum(axis=1) < -0.5
    return np.column_stack([one[rows[looks_back]], other[rows[looks_back]]])
