"""The things in a level that can be selected."""

from dataclasses import dataclass
from enum import StrEnum

from falldamage.levels.ways.demanded import DemandedFall
from falldamage.levels.ways.finding import Finding


class MarkerKind(StrEnum):
    START = "start"
    GOAL = "goal"
    LINK = "link"
    REGION = "region"
    GATE = "gate"
    """Only ever being placed. One that is there is a `GateTarget`."""
    KEY = "key"
    PLACE = "place"
    """One that must be visited."""

    @property
    def label(self) -> str:
        return "Place to Visit" if self is MarkerKind.PLACE else self.title()


@dataclass(frozen=True)
class LedgeTarget:
    ledge: int
    """An index into the ledges of the present survey."""


@dataclass(frozen=True)
class FindingTarget:
    """Findings are made anew after every edit, so one is known by its kind and place."""

    id: str
    at: tuple[float, ...]
    about: str = ""
    """For a finding with no place, such as a missing file: the words that tell it from others of its kind."""

    @classmethod
    def of(cls, finding: Finding) -> "FindingTarget":
        return cls(finding.id, tuple(map(float, finding.at)), finding.about)


@dataclass(frozen=True)
class FallTarget:
    """A fall that the level forces, or that skips part of it. It need not be a finding."""

    fall: DemandedFall


@dataclass(frozen=True)
class WayTarget:
    name: str
    """"cheapest" or "shortest"."""


@dataclass(frozen=True)
class PartTarget:
    key: str
    at: tuple[float, ...]
    """Where it was clicked."""


@dataclass(frozen=True)
class GateTarget:
    """A gate, shut or opened, or a door that counts as open."""

    part: str
    """The key of its part."""


@dataclass(frozen=True)
class MarkerTarget:
    kind: MarkerKind
    index: int
    """For a key or a place to visit, see `LevelGates.marker_at`."""
    end: int = 0
    """1 for the end of a link at which the player arrives."""


@dataclass(frozen=True)
class PlayedPlaceTarget:
    """Places are gathered anew as a recording grows, so one is known by the two ends of one of its falls."""

    start: tuple[float, ...]
    end: tuple[float, ...]


@dataclass(frozen=True)
class SurpriseTarget:
    """A move that players made and the survey has not, known by its two ends."""

    start: tuple[float, ...]
    end: tuple[float, ...]


PlayTarget = PlayedPlaceTarget | SurpriseTarget
Target = LedgeTarget | FindingTarget | FallTarget | WayTarget | PartTarget | GateTarget | MarkerTarget | PlayTarget
