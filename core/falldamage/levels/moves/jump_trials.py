"""The least Jump Height that gets somewhere, found by exploring the level with higher jumps."""

from collections.abc import Callable

from falldamage.levels.arrays import Mask
from falldamage.levels.progress import Progress, stage

HIGHEST_JUMP_TRIED = 6.0
_STEP = 0.05
"""Metres to which the least Jump Height is found."""
_TOP_STEP = round(HIGHEST_JUMP_TRIED / _STEP)
_USUAL_TRIES, _MOST_TRIES = 8, 24
"""Each try explores the whole level, so after the most a height that is known to be enough has to do."""


class JumpTrials:
    """What each height reaches is kept, so that several questions share their tries."""

    def __init__(self, own_height: float, reach: Callable[[float, Progress], Mask], progress: Progress) -> None:
        """`reach` gives the nodes that a Jump Height leads to."""
        self._own_step, self._reach, self._progress = int(own_height / _STEP + 1e-6), reach, progress
        self._reached: dict[int, Mask] = {}

    @property
    def highest(self) -> Mask:
        """The nodes that the highest jump leads to."""
        return self._try(_TOP_STEP)

    def least(self, is_enough: Callable[[Mask], object]) -> tuple[float, Mask]:
        """The height, and the nodes that it leads to. The highest jump must be enough."""
        too_low, enough = self._own_step, _TOP_STEP
        while enough - too_low > 1:
            middle = (too_low + enough) // 2
            if middle not in self._reached and len(self._reached) >= _MOST_TRIES:
                break
            too_low, enough = (too_low, middle) if is_enough(self._try(middle)) else (middle, enough)
        return round(enough * _STEP, 2), self._try(enough)

    def _try(self, step: int) -> Mask:
        if step not in self._reached:
            start, end = (min((len(self._reached) + more) / _USUAL_TRIES, 1) for more in (0, 1))
            self._reached[step] = self._reach(step * _STEP, stage(self._progress, start, end))
        return self._reached[step]
