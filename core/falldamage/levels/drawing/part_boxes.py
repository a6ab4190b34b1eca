"""Where a part of a level is, whatever its role."""

import numpy as np

from falldamage.levels import trapezoids
from falldamage.levels.level import Floats
from falldamage.levels.mesh_level import MeshLevel
from falldamage.levels.results import Survey
from falldamage.levels.side_level import SideLevel


def part_box(survey: Survey, part: int) -> Floats | None:
    """Its lowest and its highest corner, in metres. None for a part that has no shape."""
    level = survey.level
    if isinstance(level, MeshLevel):
        corners = survey.frame.to_metres(level.triangles[level.part == part].reshape(-1, 3))
        return np.array([corners.min(axis=0), corners.max(axis=0)]) if len(corners) else None
    assert isinstance(level, SideLevel)
    pieces = level.pieces[part]
    return trapezoids.extent(trapezoids.upside_down(pieces)) / survey.frame.units_per_metre if len(pieces) else None
