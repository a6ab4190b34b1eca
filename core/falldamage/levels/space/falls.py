"""Where each way off the ground leads."""

from typing import NamedTuple

import numpy as np

from falldamage.levels.ledges import Onto
from falldamage.levels.progress import Progress
from falldamage.levels.space.arrays import Ints, Mask, pick
from falldamage.levels.space.edges import Brinks, Exits
from falldamage.levels.space.flight import Flights, Leap, fly
from falldamage.levels.space.world import Below, World


class Falls(NamedTuple):
    flights: Flights
    below: Below
    real: Mask
    """More than a step, and not from within water."""


def follow(
    world: World, exits: Exits, brinks: Brinks, leap: Leap | None, steep_lands: bool, progress: Progress
) -> Falls:
    start = Flights(exits.column, exits.height, world.grid.ticks(brinks.point[:, 2]))
    slippery = world.sheer if steep_lands else world.steep
    falls = _land(world, start, slippery)
    if steep_lands:
        _slide_on(world, falls, np.flatnonzero(exits.gentle))
    if leap is not None:
        rows = np.flatnonzero(falls.real | exits.gentle & (exits.height <= world.solid.top[exits.span]))
        flown = fly(world, leap, pick(start, rows), pick(brinks, rows), progress)
        _put(falls, rows, _land(world, flown, slippery))
    return falls


def _land(world: World, flights: Flights, slippery: Mask) -> Falls:
    column, height = world.slide(flights.column, flights.height, slippery)
    below = world.below(column, height)
    # A pit that is filled to the brim with a kill volume is still a fall, to its floor.
    brimming = (below.onto == Onto.KILL) & (below.stop >= flights.peak - world.step)
    stop = np.where(brimming, np.maximum(world.solid.top[below.floor], world.bottom), below.stop)
    return Falls(
        Flights(column, height, flights.peak.copy()), below._replace(stop=stop), stop < flights.peak - world.step
    )


def _slide_on(world: World, falls: Falls, rows: Ints) -> None:
    """Walking on to a steep face is no fall, but the face may end over a drop, which counts from the last touch."""
    falls.real[rows] = False
    column, height = world.slide(falls.flights.column[rows], falls.flights.height[rows], world.steep, world.scrape)
    later = _land(world, Flights(column, height, height), world.sheer)
    drops = later.below.stop < height - world.scrape
    _put(falls, rows[drops], Falls(pick(later.flights, drops), pick(later.below, drops), later.real[drops]))


def _put(falls: Falls, rows: Ints, others: Falls) -> None:
    for column, values in zip(
        (*falls.flights, *falls.below, falls.real), (*others.flights, *others.below, others.real), strict=True
    ):
        column[rows] = values
