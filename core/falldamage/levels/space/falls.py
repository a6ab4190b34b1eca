"""Where each way off the ground leads."""

from typing import NamedTuple

import numpy as np

from falldamage.levels.arrays import Ints, Mask, pick
from falldamage.levels.ledges import Onto
from falldamage.levels.progress import Progress, quietly
from falldamage.levels.space.edges import Brinks, Exits, find_brinks
from falldamage.levels.space.flight import Flights, Leap, fly
from falldamage.levels.space.spans import VOID
from falldamage.levels.space.world import Below, World


class Falls(NamedTuple):
    flights: Flights
    below: Below
    real: Mask
    """More than a step, and not from within water."""


def follow(
    world: World, exits: Exits, brinks: Brinks, leap: Leap | None, steep_lands: bool, progress: Progress
) -> Falls:
    """Also moves each brink that is a bevel to the bevel's foot."""
    start = Flights(exits.column, exits.height, world.grid.ticks(brinks.point[:, 2]))
    slippery = world.sheer if steep_lands else world.steep
    falls = _land(world, start, slippery)
    falls.real[exits.gentle & steep_lands] = False  # walking on to a steep face is no fall
    if leap is None and steep_lands:
        _slide_on(world, falls, exits, brinks)
    elif leap is not None:
        rows = np.flatnonzero(falls.real | exits.gentle & (exits.height <= world.solid.top[exits.span]))
        flown = fly(world, leap, pick(start, rows), pick(brinks, rows), progress)
        _put(falls, rows, _land(world, flown, slippery))
    return falls


def _land(world: World, flights: Flights, slippery: Mask) -> Falls:
    _, _, column, height = world.slide(flights.column, flights.height, slippery)
    below = world.below(column, height)
    # A pit that is filled to the brim with a kill volume is still a fall, to its floor.
    brimming = (below.onto == Onto.KILL) & (below.stop >= flights.peak - world.step)
    stop = np.where(brimming, np.maximum(world.solid.top[below.floor], world.bottom), below.stop)
    return Falls(
        Flights(column, height, flights.peak.copy()), below._replace(stop=stop), stop < flights.peak - world.step
    )


def _slide_on(world: World, falls: Falls, exits: Exits, brinks: Brinks) -> None:
    """A steep face that is walked on to may end over a drop. The ledge is then where the body last touches it."""
    rows = np.flatnonzero(exits.gentle)
    slides = world.slide(exits.column[rows], exits.height[rows], world.steep & ~world.sheer, world.scrape)
    drops = (slides.span != VOID) & (world.below(slides.column, slides.height).stop < slides.height - world.scrape)
    rows, slides = rows[drops], pick(slides, drops)
    feet = find_brinks(world, Exits(*slides, exits.gentle[rows]), quietly)
    for column, values in zip(brinks, feet, strict=True):
        column[rows] = values
    last_touch = Flights(slides.column, slides.height, world.grid.ticks(feet.point[:, 2]))
    _put(falls, rows, _land(world, last_touch, world.sheer))


def _put(falls: Falls, rows: Ints, others: Falls) -> None:
    for column, values in zip(
        (*falls.flights, *falls.below, falls.real), (*others.flights, *others.below, others.real), strict=True
    ):
        column[rows] = values
