"""Runs a motion from given heights, in the 32-bit floats that the engines use. Lengths are map units."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from falldamage.games.motions import Motion

HIGHEST_FALL = 1_000_000
"""The highest fall that is simulated. No map of these games is a tenth as tall."""


class _Series(NamedTuple):
    """Tick by tick: each move, their running sum, the position that counts as landed, and each speed."""

    moves: NDArray[np.float32]
    fallen: NDArray[np.float64]
    floors: NDArray[np.float32]
    speeds: list[float]


class Trajectory(NamedTuple):
    """`gaps[n]` is the height of the feet after n ticks, and `speeds[n]` the speed."""

    gaps: NDArray[np.float64]
    speeds: list[float]
    landing_speed: float

    @property
    def ticks(self) -> int:
        return len(self.gaps) - 1

    @property
    def peak(self) -> float:
        return float(self.gaps.max())


def reach_for(height: float) -> int:
    """The next of a few round heights, so that what was worked out for one fall serves many."""
    return next((reach for reach in (2500, 4000, 10_000, 100_000) if reach >= height), HIGHEST_FALL)


def _beyond(height: float) -> float:
    """A distance that surely lands a fall from `height`, however its positions round."""
    return height * 1.01 + 1


@lru_cache(maxsize=64)
def _series(motion: Motion, launch: float, reach: int) -> _Series:
    ticks, fallen, needed = [], 0.0, _beyond(reach)
    for tick in motion.ticks(launch):
        ticks.append(tick)
        fallen += tick[0]
        if fallen > needed:
            break
    moves, speeds, gaps = zip(*ticks, strict=True)
    steps = np.array(moves, dtype=np.float32)
    floors = np.array(gaps, dtype=np.float32) + np.float32(motion.base)
    floors[steps < 0] = -np.inf  # a rising body does not land
    return _Series(steps, np.cumsum(steps, dtype=np.float64), floors, [launch, *speeds])


def _run(
    motion: Motion, heights: NDArray[np.float64], launch: float
) -> tuple[NDArray[np.float32], list[int], list[float], list[float]]:
    """The positions (a row a height), the landing ticks, the landing speeds, and the speeds on the way."""
    top = float(heights.max())
    series = _series(motion, launch, reach_for(top))
    count = int(np.argmax(series.fallen > _beyond(top))) + 1
    positions = np.empty((len(heights), count + 1), dtype=np.float32)
    positions[:, 0] = heights + motion.base
    positions[:, 1:] = series.moves[:count]
    np.subtract.accumulate(positions, axis=1, out=positions)
    landed = np.less_equal if motion.touching_lands else np.less
    last = landed(positions[:, 1:], series.floors[:count]).argmax(axis=1) + 1
    rows, ticks = np.arange(len(heights)), last.tolist()
    before, after = ((positions[rows, at] - motion.base).tolist() for at in (last - 1, last))
    speeds = [motion.landing_speed(series.speeds, *end) for end in zip(ticks, before, after, strict=True)]
    return positions, ticks, speeds, series.speeds


def landing_speeds(motion: Motion, heights: NDArray[np.float64]) -> list[float]:
    """For many falls from rest at once."""
    return _run(motion, heights, 0)[2]


def tick_reaches(motion: Motion, top: float) -> NDArray[np.float64]:
    """About the highest fall from rest that each tick ends; rounding may move it a little."""
    series = _series(motion, 0, reach_for(top))
    return series.fallen + series.floors - motion.base


def trajectory(motion: Motion, height: float, launch: float = 0) -> Trajectory:
    """One fall. A jump has a `launch` speed below 0."""
    positions, (ticks,), (landing_speed,), speeds = _run(motion, np.array([height], dtype=np.float64), launch)
    gaps = positions[0, : ticks + 1].astype(np.float64) - motion.base
    gaps[-1] = 0
    return Trajectory(gaps, speeds[: ticks + 1], landing_speed)
