"""A survey, with what its pictures need that no damage edit changes."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from falldamage.levels.graph import NodeKind
from falldamage.levels.level import Floats
from falldamage.levels.progress import Progress
from falldamage.levels.results import LandsOn, Survey
from falldamage_editor.state.cache import Cache

if TYPE_CHECKING:
    from falldamage.levels.drawing.scenery import Scenery

_MOST_FLOOR_POINTS = 1000
_VAST_GROUND = 5  # times the size of what stands on it


@dataclass(eq=False)
class Surveyed:
    survey: Survey
    scenery: Scenery | None = None
    """A 3D level's faces. A level that is only checked, and never shown, does without them."""
    cache: Cache = field(default_factory=Cache)
    """For what the pictures work out from the survey and the level's settings together."""

    def prepare_pictures(self, progress: Progress) -> None:
        """For the worker's thread, since this is too slow to do while painting."""
        if self.survey.level.is_3d and self.scenery is None:
            from falldamage.levels.drawing.scenery import Scenery  # SciPy loads only with a 3D level
            from falldamage.levels.surveying.space import MeshSurvey

            assert isinstance(self.survey, MeshSurvey)
            self.scenery = Scenery(self.survey, progress)
            self.survey.plan()

    @cached_property
    def played_points(self) -> Floats:
        """Where the player gets to. A 3D level often lies in a sky box many times that size."""
        survey, ledges = self.survey, self.survey.ledges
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
        is_vast = len(drops) > 0 and np.ptp(whole, axis=0).max() > max(_VAST_GROUND * np.ptp(inner, axis=0).max(), 100)
        return inner if is_vast else whole

    @cached_property
    def shaded_heights(self) -> tuple[float, float]:
        """The heights that get the darkest and the lightest shade."""
        heights = self.played_points[:, -1]
        return float(heights.min()), float(max(heights.max(), heights.min() + 3))


def corners(low: Floats, high: Floats) -> Floats:
    """All four or eight corners of a box."""
    return np.array(list(product(*zip(low, high, strict=True))))
