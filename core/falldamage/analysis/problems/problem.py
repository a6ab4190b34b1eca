"""One thing that is wrong with a preset, and its cure where one is obvious."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from falldamage.errors import Place
from falldamage.model.edit import with_value
from falldamage.model.level_entries import LevelKey
from falldamage.model.preset import Preset


class Fix(NamedTuple):
    label: str
    apply: Callable[[Preset], Preset]


def setting(label: str, place: Place, value: object) -> Fix:
    """A fix that changes one value."""
    return Fix(label, partial(with_value, place=place, value=value))


@dataclass(frozen=True)
class Problem:
    """`place` leads to the field that is most likely to be the cause."""

    id: str
    message: str
    place: Place
    fix: Fix | None = None
    severe: bool = False
    """An error, although it is neither a missing component nor a failed expectation."""
    variants: tuple[str | None, ...] = ()
    """In a level: the classes that meet it. None is the base."""
    at: tuple[float, ...] = ()
    """Of a finding in a level: where it is, in metres."""
    level: LevelKey | None = None
    """The level that it is in. Its `place` may be a pattern, which stands for many."""

    @property
    def is_error(self) -> bool:
        """Errors fail `falldamage check`; the rest are warnings."""
        return self.severe or self.id.startswith("missing-") or self.id.endswith("-expectation")
