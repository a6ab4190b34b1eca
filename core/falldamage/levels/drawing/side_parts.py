"""Where each part of a side-view level is, for pointing at it."""

import numpy as np

from falldamage.levels.level import Floats
from falldamage.levels.side_level import SideLevel
from falldamage.levels.surveying.side_view import SideSurvey
from falldamage.model.levels import Role


def part_pieces(survey: SideSurvey, part: int) -> Floats:
    """Its trapezoids, in metres with y up. That swaps their low and high edges."""
    assert isinstance(survey.level, SideLevel)
    return survey.level.pieces[part][:, [0, 1, 4, 5, 2, 3]] * (1, 1, -1, -1, -1, -1) / survey.frame.units_per_metre


def part_at(survey: SideSurvey, point: Floats, slack: float) -> int | None:
    """The part within `slack` metres of a point. Of several, the smallest that is not ignored."""
    x, y = point
    found = []
    for part, role in enumerate(survey.roles):
        left, right, low_left, low_right, high_left, high_right = part_pieces(survey, part).T
        share = np.clip((x - left) / np.maximum(right - left, 1e-9), 0, 1)
        low, high = low_left + (low_right - low_left) * share, high_left + (high_right - high_left) * share
        if ((left - slack <= x) & (x <= right + slack) & (low - slack <= y) & (y <= high + slack)).any():
            found.append((role is Role.IGNORE, float(((right - left) * (high - low)).sum()), part))
    return min(found)[2] if found else None
