"""Which of a pattern's matches are no levels: menus, props, characters, and files of other kinds."""

from pathlib import Path

import numpy as np

from falldamage.errors import FallDamageError
from falldamage.levels import trapezoids
from falldamage.levels.errors import NoGroundError, NotWholeError
from falldamage.levels.level import STOOD_ON, Level
from falldamage.levels.mesh_level import MeshLevel
from falldamage.levels.readers.formats import EXPORT_STEPS, READERS, is_level
from falldamage.levels.side_level import SideLevel
from falldamage.model.levels import LevelSettings

_LARGEST_PROP = 12.0
"""Metres. Anything larger may be a level whose start was not recognised, which must not go unchecked."""


def why_not_read(path: str, error: FallDamageError) -> str:
    """Empty if the file is a level that is broken."""
    suffix = Path(path).suffix.lower()
    if suffix in EXPORT_STEPS:
        return "It must be exported before it can be read."
    if isinstance(error, NoGroundError):
        return "It has nothing to stand on or to fall from."
    may_be_level = suffix in READERS or is_level(Path(path)) or (suffix == ".json" and isinstance(error, NotWholeError))
    return "" if may_be_level else "It is not a level's file."


def why_no_level(level: Level, settings: LevelSettings) -> str:
    """Empty if it is one."""
    if len(level.start_points(settings)):
        return ""
    solid = np.flatnonzero([role in STOOD_ON for role in level.roles(settings)])
    if isinstance(level, MeshLevel):
        corners = level.triangles[np.isin(level.part, solid)].reshape(-1, 3)
    else:
        assert isinstance(level, SideLevel)
        pieces = np.concatenate([trapezoids.NOTHING, *(level.pieces[part] for part in solid)])
        corners = trapezoids.extent(pieces) if len(pieces) else pieces
    if not len(corners):
        return "It has no start, and nothing to stand on."
    is_small = np.ptp(corners, axis=0).max() / level.frame(settings).units_per_metre <= _LARGEST_PROP
    return "It has no start, and is no larger than a prop." if is_small else ""
