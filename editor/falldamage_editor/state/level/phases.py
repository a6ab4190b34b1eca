"""The phases that the open level can be in. Each holds only what is valid in it.

    NoLevel --> Reading --> Surveying --> Ready
                 |   |       |    |
        Unreadable   Stopped-+    NeedsCorrecting

A change to the file leads from any phase back to Reading. A change to the level's settings or to the character's body
leads back to Surveying. OpeningAnother wraps any of them, and leads on to Surveying, or back to the one that it wraps.
"""

from dataclasses import dataclass, field
from typing import Self

from falldamage import FallDamageError, Preset
from falldamage.levels.level import Level
from falldamage.levels.survey import SurveyInputs
from falldamage.model.levels import LevelSettings
from falldamage_editor.state.level.surveyed import Surveyed


@dataclass(frozen=True)
class SurveyRequest:
    """What a survey depends on besides the file. When the document asks for something else, it is out of date."""

    path: str
    inputs: SurveyInputs
    settings: LevelSettings = field(compare=False)
    """The whole entry, some of which, such as what is accepted, has no bearing on a survey."""

    @classmethod
    def of(cls, preset: Preset, settings: LevelSettings) -> Self:
        return cls(settings.path, SurveyInputs.of(preset, settings), settings)


@dataclass(frozen=True, eq=False)
class NoLevel:
    """The document has no level."""


@dataclass(frozen=True, eq=False)
class Reading:
    """The file is being read. If it was read before, that level and its survey stay on show meanwhile."""

    request: SurveyRequest
    level: Level | None
    surveyed: Surveyed | None


@dataclass(frozen=True, eq=False)
class Surveying:
    """Ledges are being found. An earlier survey stays on show meanwhile."""

    request: SurveyRequest
    level: Level
    surveyed: Surveyed | None


@dataclass(frozen=True, eq=False)
class Ready:
    request: SurveyRequest
    level: Level
    surveyed: Surveyed


@dataclass(frozen=True, eq=False)
class Unreadable:
    """The file could not be read. If it was read before, that level and its survey stay on show."""

    request: SurveyRequest
    level: Level | None
    surveyed: Surveyed | None
    error: FallDamageError


@dataclass(frozen=True, eq=False)
class NeedsCorrecting:
    """The file was read, but cannot be surveyed with these settings: nothing is solid, say, or the scale is wrong."""

    request: SurveyRequest
    level: Level
    error: FallDamageError


@dataclass(frozen=True, eq=False)
class Stopped:
    """The designer cancelled the work, so what is on show may be missing or out of date."""

    request: SurveyRequest
    level: Level | None
    surveyed: Surveyed | None


ShownPhase = NoLevel | Reading | Surveying | Ready | Unreadable | NeedsCorrecting | Stopped


@dataclass(frozen=True, eq=False)
class OpeningAnother:
    """A different file is being read. It replaces what is `shown` only if that works."""

    request: SurveyRequest
    shown: ShownPhase


Phase = ShownPhase | OpeningAnother
