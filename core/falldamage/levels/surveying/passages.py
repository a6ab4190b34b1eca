"""The floors and moves of a 3D level, on a grid that is fine enough for its tightest passage.

The middle of the body has little room in a narrow door, and no column may happen to stand there. That shows when a
body that is thinner by the grid's error gets to a goal which the true one does not. The level is then measured again,
with columns half as far apart.
"""

from collections.abc import Callable

from falldamage.levels.progress import Progress, stage
from falldamage.levels.surveying.common import Explored
from falldamage.levels.terrain.mesh.spacing import HALF_DIAGONAL, widened
from falldamage.model.units import short

FINE_CELL = 0.25
"""Metres between the columns of a 3D level. A coarser grid cannot tell whether there is a way."""
_FINEST_CELL = FINE_CELL / 4
_MOST_TO_REFINE = 1_200_000
"""Columns. A finer grid has up to four times as many."""


def explore_finely_enough(
    explore: Callable[[float, float, Progress], Explored], radius: float, progress: Progress
) -> tuple[Explored, tuple[str, ...]]:
    """`explore` takes the grid's cell, and how much thinner to make the body. Also returns the doubts that are left."""
    cell = FINE_CELL
    found = latest = explore(cell, 0, progress)
    if found.terrain.grid.cell > cell:
        return found, (_too_coarse(found.terrain.grid.cell),)
    once_more = stage(progress, 1, 1)
    while len(found.graph.starts) and found.goals_reached < len(found.graph.goals):
        error = cell * HALF_DIAGONAL
        # A body that the grid had to widen cannot be tried any thinner, so only a finer grid can tell.
        can_be_thinner = widened(radius, cell) == radius
        if can_be_thinner and explore(cell, error, once_more).goals_reached <= found.goals_reached:
            break
        is_finest = cell <= _FINEST_CELL or latest.terrain.grid.kept_count > _MOST_TO_REFINE
        if is_finest or (latest := explore(cell / 2, 0, once_more)).terrain.grid.cell >= cell:
            return found, (_too_tight(radius, error),) if can_be_thinner else ()
        cell /= 2
        if latest.goals_reached > found.goals_reached:
            found = latest
    return found, ()


def _too_coarse(cell: float) -> str:
    """A coarse grid errs both ways: it closes doors, and it widens floors until a gap seems short enough to jump."""
    return (
        f"The level has so many walls, edges and steep slopes that it is measured only every {short(cell)} m: too "
        "coarse to tell if the body passes a door or a gap. "
        "Set far scenery to Ignore under Roles, or check the level in smaller pieces."
    )


def _too_tight(radius: float, error: float) -> str:
    return (
        f"The way to a goal leads through a passage about as wide as the body, {short(2 * radius)} m: too close to "
        f"tell if it fits. Make the passage {short(2 * (radius + error) + 0.05, 1)} m wide or close it, "
        "or add a link through it."
    )
