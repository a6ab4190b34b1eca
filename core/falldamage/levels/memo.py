"""Results that are kept with a survey, so that a damage edit works out only what it changes."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Result = TypeVar("Result")
Inputs = tuple[Hashable | NDArray[Any], ...]
_MOST_KEPT = 8
"""For each topic. That is enough for a few classes, each before and after an edit."""
_LOCK = threading.Lock()


class Memo:
    """Keeps the results that were last asked for. Two threads may both work one out, and get equal results.

    A result is shared, so nobody may change it. Nor may it refer to the survey, which would then outlast its last use.
    """

    def __init__(self) -> None:
        self._topics: dict[str, dict[Hashable, Any]] = {}

    def get(self, topic: str, inputs: Inputs, work_out: Callable[[], Result], most: int = _MOST_KEPT) -> Result:
        """The `inputs` must be all that the result depends on, apart from the survey itself."""
        key = tuple(map(_hashable, inputs))
        result: Result
        with _LOCK:
            kept = self._topics.setdefault(topic, {})
            if key in kept:
                kept[key] = result = kept.pop(key)  # the latest goes last
                return result
        result = work_out()
        with _LOCK:
            kept[key] = result
            if len(kept) > most:
                del kept[next(iter(kept))]
        return result


def _hashable(part: Hashable | NDArray[Any]) -> Hashable:
    if not isinstance(part, np.ndarray):
        return part
    return part.shape, part.dtype, (np.packbits(part) if part.dtype == np.bool_ else part).tobytes()
