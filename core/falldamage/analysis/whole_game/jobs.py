"""What is asked about one level file, and what comes back. All of it can be sent to another process."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, Any, NamedTuple

from falldamage.analysis.pins import pins_in
from falldamage.analysis.problems import Problem
from falldamage.errors import FallDamageError
from falldamage.levels.errors import without_file
from falldamage.levels.level import Frame
from falldamage.levels.locks import NO_LOCKS, Locks
from falldamage.levels.ways.demanded import NO_DEMANDS, LevelDemands
from falldamage.levels.ways.finding import Finding
from falldamage.levels.ways.verdict import Verdict
from falldamage.model.drops import NamedDrop
from falldamage.model.level_entries import LevelKey, Room, level_title
from falldamage.model.levels import LevelSettings
from falldamage.model.patterns import covers, is_pattern, normal_path
from falldamage.model.preset import Preset

if TYPE_CHECKING:
    from falldamage.analysis.whole_game.played import PlayedStanding
    from falldamage.levels.results import Survey
    from falldamage.levels.ways.assessment import Assessment
    from falldamage.levels.ways.way import Visit
    from falldamage.playtests.play import Play

Extra = Callable[["Survey", "Assessment", Preset, LevelSettings], Any]
"""Makes what needs the survey itself, such as pictures. It runs in a worker, so it must be a module's own function."""
_CURABLE = ("no-way", "trap", "goal-unreached")


class FileJob(NamedTuple):
    path: str
    preset: Preset
    """With nothing that is about other files, so that an equal job has an equal result."""
    with_cures: bool = True
    """As in `assess`."""
    only_pins: bool = False
    extra: Extra | None = None
    play: Play | None = None
    """What was recorded in this file. Each standing is then compared with the play of its class."""
    describes_play: bool = True
    """False leaves out what a table has no room for, and is slow: the places, and what would explain a surprise."""

    @property
    def is_only_matched(self) -> bool:
        """Nobody has said that this file is a level, so it may prove to be none."""
        return all(is_pattern(entry.path) for entry in self.preset.levels)


def jobs_for(
    preset: Preset, paths: Iterable[str], with_cures: bool = True, only_pins: bool = False, extra: Extra | None = None
) -> list[FileJob]:
    """The preset's paths are absolute."""
    jobs, patterns, own_rows = [], list[int](), defaultdict[str, list[int]](list)
    for row, entry in enumerate(preset.levels):
        (patterns if is_pattern(entry.path) else own_rows[normal_path(entry.path)]).append(row)
    for path in paths:
        matching = (row for row in patterns if covers(preset.levels[row].path, path))
        levels = tuple(preset.levels[row] for row in sorted((*matching, *own_rows[normal_path(path)])))
        drops = preset.drops if pins_in(preset, path) else ()  # all of them, since a pin is known by its row
        # Leaving things out cannot make a preset invalid.
        its_own = preset.model_copy(update={"levels": levels, "drops": drops, "routes": (), "exports": ()})
        jobs += [FileJob(path, its_own, with_cures, only_pins, extra)] if drops or not only_pins else []
    return jobs


@dataclass(frozen=True, eq=False, kw_only=True)
class Standing:
    """How one class fares in one level."""

    key: LevelKey
    variant: str | None
    """The class. None is the base."""
    settings: LevelSettings
    """The level's entry, as this class plays it."""
    verdict: Verdict = Verdict.UNCHECKED
    damage: float | None = None
    length: float | None = None
    visits: tuple[Visit, ...] = ()
    """These three are of the cheapest way, if there is one."""
    locks: Locks = NO_LOCKS
    """The survey's, which the visits and the findings refer to."""
    demands: LevelDemands = NO_DEMANDS
    findings: tuple[Finding, ...] = ()
    """As in an Assessment, but without their ledges and floors."""
    answer: tuple[str, ...] = ()
    faults: tuple[Problem, ...] = ()
    """What a check reports. Their messages name neither the level nor the class, and they have no place."""
    frame: Frame | None = None
    """None if the level could not be surveyed. Its one fault, which is also its answer, then says why."""
    extra: Any = None
    played: PlayedStanding | None = None
    """If the job had play of this class in this level."""

    @property
    def open_findings(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.accepted]


def unsurveyed(key: LevelKey, settings: LevelSettings, problem_id: str, error: FallDamageError) -> Standing:
    cause = without_file(error, PureWindowsPath(settings.path).name)
    fault = Problem(problem_id, cause, (), severe=True)
    return Standing(key=key, variant=settings.variant, settings=settings, answer=(cause,), faults=(fault,))


class PassedOver(NamedTuple):
    path: str
    room: str | None
    reason: str
    """A sentence."""

    @property
    def title(self) -> str:
        return level_title(LevelKey(self.path, room=self.room), self.path)


@dataclass(frozen=True, eq=False, kw_only=True)
class FileResult:
    job: FileJob
    standings: tuple[Standing, ...] = ()
    passed_over: tuple[PassedOver, ...] = ()
    rooms: tuple[Room, ...] = ()
    pins: tuple[tuple[int, NamedDrop], ...] = ()
    """Each of the file's pins by its row, as the level is now."""
    pin_problems: tuple[Problem, ...] = ()
    uses: tuple[Path, ...] = ()
    """Every file whose change outdates this."""
    is_kept: bool = True
    """False if there was no room for its surveys, so that the next job for it will take as long as this one."""

    @property
    def lacks_cures(self) -> bool:
        """Whether the same job with cures could say more."""
        findings = (finding for standing in self.standings for finding in standing.findings)
        return not self.job.with_cures and any(finding.id in _CURABLE for finding in findings)
