"""Which part of a level is worth looking at."""

from functools import lru_cache

import numpy as np

from falldamage.levels.graph import NodeKind
from falldamage.levels.level import Floats
from falldamage.levels.results import LandsOn, Survey
from falldamage_editor.state.level.priced import PricedLevel

_MOST_ARCS = 250
_MOST_FLOOR_POINTS = 1000
_VAST = 5  # times the size of what stands on it


def corners(low: Floats, high: Floats) -> Floats:
    """All four or eight corners of a box."""
    return np.stack(np.meshgrid(*np.transpose([low, high])), axis=-1).reshape(-1, len(low))


@lru_cache(maxsize=1)
def played_points(survey: Survey) -> Floats:
    """Where the player gets to. A 3D level often lies in a sky box many times that size."""
    ledges = survey.ledges
    enough_are_reached = ledges.reachable.sum() > min(len(ledges) / 10, 50)
    reached = ledges.take(ledges.reachable) if enough_are_reached else ledges
    if not len(reached):
        return corners(*survey.bounds)
    # How far down a kill volume lies is of no interest, and it is often far below the level.
    ends_on_something = ~np.isnan(reached.fall_height) & (reached.surface != LandsOn.KILL)
    drops, nodes = reached.take(ends_on_something), survey.graph.nodes
    inner = np.vstack([drops.start, drops.end, drops.landing, survey.starts, survey.goals])
    floors = nodes.point[survey.graph.reached & (nodes.kind == NodeKind.FLOOR)]
    whole = np.vstack([inner, reached.start, reached.end, floors[:: len(floors) // _MOST_FLOOR_POINTS + 1]])
    # A ground that reaches to the horizon would leave what stands on it too small to see.
    is_vast = len(drops) > 0 and np.ptp(whole, axis=0).max() > max(_VAST * np.ptp(inner, axis=0).max(), 100)
    return inner if is_vast else whole


def overview_points(priced: PricedLevel) -> Floats:
    """What Frame shows. In a side view that is the whole level with the whole of each arc."""
    survey, shown = priced.survey, np.flatnonzero(priced.listed)
    if not survey.level.is_3d:
        arcs = [survey.arc(ledge) for ledge in shown.tolist()] if len(shown) <= _MOST_ARCS else [priced.ledges.landing]
        return np.vstack([survey.bounds, survey.starts + np.array([0, priced.body_height]), *arcs])
    points, unreached = played_points(survey), priced.listed & ~survey.ledges.reachable
    points = np.vstack([points, survey.ledges.start[unreached & ~np.isnan(survey.ledges.fall_height)]])
    margin = np.ptp(points, axis=0).max() / 80 + 1
    around = (points[:, None] + corners(np.full(3, -margin), np.full(3, margin))).reshape(-1, 3)
    return np.asarray(np.clip(around, survey.bounds[0], survey.bounds[1] + (0, 0, priced.body_height)))


def shaded_heights(survey: Survey) -> tuple[float, float]:
    """The heights that get the darkest and the lightest shade."""
    heights = played_points(survey)[:, -1]
    return float(heights.min()), float(max(heights.max(), heights.min() + 3))
