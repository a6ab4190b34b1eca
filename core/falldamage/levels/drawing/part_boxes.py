"""Where a part of a level is, whatever its role. A box is a lowest and a highest corner, in metres."""

import numpy as np

from falldamage.levels import trapezoids
from falldamage.levels.drawing.side_parts import part_pieces
from falldamage.levels.level import Floats
from falldamage.levels.mesh_level import MeshLevel
from falldamage.levels.results import Survey
from falldamage.levels.side_level import SideLevel
from falldamage.levels.surveying.side_view import SideSurvey
from falldamage.levels.triangles import find_meshes


def part_box(survey: Survey, part: int) -> Floats | None:
    """None for a part that has no shape."""
    level = survey.level
    if isinstance(level, MeshLevel):
        corners = survey.frame.to_metres(level.triangles[level.part == part].reshape(-1, 3))
        return np.array([corners.min(axis=0), corners.max(axis=0)]) if len(corners) else None
    assert isinstance(level, SideLevel)
    pieces = level.pieces[part]
    return trapezoids.extent(trapezoids.upside_down(pieces)) / survey.frame.units_per_metre if len(pieces) else None


def piece_boxes(survey: Survey, part: int) -> list[Floats]:
    """One for each separate piece."""
    if isinstance(survey, SideSurvey):
        return [trapezoids.extent(piece[None]) for piece in part_pieces(survey, part)]
    level = survey.level
    assert isinstance(level, MeshLevel)
    triangles = survey.frame.to_metres(level.triangles[level.part == part])
    mesh = find_meshes(triangles, np.zeros(len(triangles), dtype=np.intp))
    pieces = (triangles[mesh == each] for each in np.unique(mesh))
    return [np.array([piece.min(axis=(0, 1)), piece.max(axis=(0, 1))]) for piece in pieces]
