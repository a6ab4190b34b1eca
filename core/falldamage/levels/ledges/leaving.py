"""Where the body lands from each border edge."""

from typing import NamedTuple

import numpy as np

from falldamage.levels.arrays import Ints, Mask, pick
from falldamage.levels.ledges.trajectories import Airborne, Takeoff, fly
from falldamage.levels.progress import Progress, quietly
from falldamage.levels.results import LandsOn
from falldamage.levels.terrain.heightfield import NO_SPAN
from falldamage.levels.terrain.mesh.borders import BorderEdges, EdgePoints, locate_edges
from falldamage.levels.terrain.mesh.builder import World
from falldamage.levels.terrain.terrain import GroundBelow


class Falls(NamedTuple):
    """One row a border edge: where the last, straight part of the fall begins, and what ends it."""

    airborne: Airborne
    below: GroundBelow
    is_drop: Mask
    """The fall is more than a step. Leaving a floor under water is no drop."""


def follow_falls(
    world: World,
    borders: BorderEdges,
    edge_points: EdgePoints,
    takeoff: Takeoff | None,
    steep_lands: bool,
    progress: Progress,
) -> Falls:
    """The fall from each border edge: straight down, or after `takeoff`.

    On a bevelled edge, a step's fall starts at the bottom of the bevel, so `edge_points` is changed to put the
    ledge there.
    """
    start = Airborne(borders.column, borders.height, world.grid.ticks(edge_points.point[:, 2]))
    slippery = world.wall if steep_lands else world.steep
    falls = _land(world, start, slippery)
    falls.is_drop[borders.onto_steep & steep_lands] = False  # walking on to a steep face is no fall
    if takeoff is None and steep_lands:
        _start_at_foot_of_bevel(world, falls, borders, edge_points)
    elif takeoff is not None:
        rows = np.flatnonzero(falls.is_drop | borders.onto_steep & (borders.height <= world.solid.top[borders.span]))
        flown = fly(world, takeoff, pick(start, rows), pick(edge_points, rows), progress)
        _replace_rows(falls, rows, _land(world, flown, slippery))
    return falls


def _land(world: World, airborne: Airborne, slippery: Mask) -> Falls:
    """Drop each body straight down, and let it slide down the spans marked in `slippery`."""
    _, _, column, height = world.slide(airborne.column, airborne.height, slippery)
    below = world.below(column, height)
    # A pit that is filled to the brim with a kill volume is still a fall, to its floor.
    filled_to_brim = (below.lands_on == LandsOn.KILL) & (below.stop >= airborne.peak - world.step)
    stop = np.where(filled_to_brim, np.maximum(world.solid.top_at(below.floor, column), world.bottom), below.stop)
    return Falls(
        Airborne(column, height, airborne.peak.copy()), below._replace(stop=stop), stop < airborne.peak - world.step
    )


def _start_at_foot_of_bevel(world: World, falls: Falls, borders: BorderEdges, edge_points: EdgePoints) -> None:
    r"""A steep face that is walked on to may end over a drop. The ledge is then where the body last touches that
    face, and its rows in `falls` and `edge_points` are replaced.

        ______
              \
               \  <- the ledge
               |
    """
    rows = np.flatnonzero(borders.onto_steep)
    slides = world.slide(borders.column[rows], borders.height[rows], world.steep & ~world.wall, world.max_slide_drop)
    drops = (slides.span != NO_SPAN) & (
        world.below(slides.column, slides.height).stop < slides.height - world.max_slide_drop
    )
    rows, slides = rows[drops], pick(slides, drops)
    feet = locate_edges(world, BorderEdges(*slides, borders.onto_steep[rows]), quietly)
    for column, values in zip(edge_points, feet, strict=True):
        column[rows] = values
    last_touch = Airborne(slides.column, slides.height, world.grid.ticks(feet.point[:, 2]))
    _replace_rows(falls, rows, _land(world, last_touch, world.wall))


def _replace_rows(falls: Falls, rows: Ints, others: Falls) -> None:
    for column, values in zip(
        (*falls.airborne, *falls.below, falls.is_drop), (*others.airborne, *others.below, others.is_drop), strict=True
    ):
        column[rows] = values
