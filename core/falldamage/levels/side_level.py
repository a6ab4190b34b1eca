"""A side-view level: trapezoids, grouped by part."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from falldamage.levels.arrays import Mask
from falldamage.levels.level import Floats, Level
from falldamage.levels.markers import Goal
from falldamage.model.level_entries import Room
from falldamage.model.levels import LevelSettings


@dataclass(frozen=True, eq=False, kw_only=True)
class SideLevel(Level):
    """`pieces` and `rooms` are in pixels, with y pointing down even in a `mirrored` level."""

    pieces: tuple[Floats, ...]
    """The trapezoids of each part."""
    rooms: Floats
    """Rows of left, right, top, bottom. Their outer sides are walls. An infinite map may have none."""
    room_names: tuple[str, ...] = ()
    """One for each room, where the file names them."""
    room: Room | None = None
    """Where one room has been cut out as a level of its own: that room."""

    def goals_for(self, settings: LevelSettings) -> tuple[Goal, ...]:
        """Rooms that each have a start and a goal are levels of their own. A start in one leaves out the others'."""
        of_goals = self._in_rooms([np.mean(goal.box, axis=0) for goal in self.goals])
        is_a_level = of_goals.any(axis=0) & self._in_rooms(self.starts).any(axis=0)
        is_chosen = self._in_rooms([point for point in settings.starts if len(point) == 2]).any(axis=0)
        if not (is_a_level & is_chosen).any():
            return self.goals
        is_elsewhere = (of_goals & is_a_level).any(axis=1) & ~(of_goals & is_chosen).any(axis=1)
        return tuple(self.goals[index] for index in np.flatnonzero(~is_elsewhere))

    def _in_rooms(self, points: ArrayLike) -> Mask:
        """A row for each point, and a column for each room."""
        x, y = np.reshape(points, (-1, 2)).T[:, :, None]
        left, right, top, bottom = self.rooms.T
        inside: Mask = (left <= x) & (x <= right) & (top < y) & (y <= bottom)
        return inside
