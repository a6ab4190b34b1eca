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
_LARGEST_SPAWN = 4.0
"""The same for what has a start and no goal, such as the prefab of a checkpoint."""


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
    has_start, has_goal = len(level.start_points(settings)) > 0, bool(settings.goals or level.goals)
    if has_start and has_goal:
        return ""
    if _size(level) / level.frame(settings).units_per_metre <= (_LARGEST_SPAWN if has_start else _LARGEST_PROP):
        return f"It has no {'goal' if has_start else 'start'}, and is no larger than a prop."
    if has_start or has_goal or any(role in STOOD_ON for role in level.roles(settings)):
        return ""
    return "It has no start, no goal, and nothing to stand on."


def _size(level: Level) -> float:
    """Along its longest side, in the file's units."""
    if isinstance(level, MeshLevel):
        return float(np.ptp(level.triangles.reshape(-1, 3), axis=0).max())
    assert isinstance(level, SideLevel)
    pieces = np.concatenate([trapezoids.NOTHING, *level.pieces])
    return float(np.ptp(trapezoids.extent(pieces), axis=0).max()) if len(pieces) else 0.0
