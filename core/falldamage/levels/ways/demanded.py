"""What a level demands of the rule, as plain values. `demands.py` finds them."""

from typing import NamedTuple


class DemandedFall(NamedTuple):
    """One fall of a level. Its points are a survey's metres."""

    height: float
    start: tuple[float, ...] = ()
    end: tuple[float, ...] = ()
    """Both are empty where the way needs no fall at all, and the height is 0."""
    leaves: str = ""
    lands: str = ""
    """What the designer calls the two places; empty where they have no name."""
    modifiers: tuple[str, ...] = ()
    """That of the part which it lands on, if it has one."""
    is_accepted: bool = False
    """The designer has accepted the finding that it makes."""


class LevelDemands(NamedTuple):
    forced: DemandedFall | None = None
    """The tallest fall of the gentlest way to a goal, which should be free. None with no way."""
    skip: DemandedFall | None = None
    """The tallest fall of the gentlest way that skips a quarter of the level, which should kill."""


NO_DEMANDS = LevelDemands()
