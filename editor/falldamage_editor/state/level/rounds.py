"""One round of checks: which level files are due under one state of the preset, in what order, and who judges them.

All of it runs on the worker's thread, since even listing the jobs of 1,000 levels would hold up a frame.
"""

import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from falldamage import Preset
from falldamage.analysis.whole_game.jobs import FileJob, FileResult, jobs_for
from falldamage.analysis.whole_game.workers import LevelWorkers, largest_first
from falldamage.levels.progress import Cancelled, Progress, quietly
from falldamage.levels.survey import SurveyInputs
from falldamage.model.levels import LevelSettings
from falldamage_editor.state.level.survey_store import SurveyedFile


class WindowWorkers(LevelWorkers):
    """Judges the files in `here` on the caller's thread, with the window's own surveys, and the rest in processes."""

    niceness = 19  # the window's frames come first

    def __init__(self) -> None:
        super().__init__()
        self.here: Mapping[str, SurveyedFile] = {}
        self._is_closed = threading.Event()

    def run(self, jobs: Sequence[FileJob], progress: Progress = quietly) -> Iterator[FileResult]:
        def while_open(share: float) -> None:
            if self._is_closed.is_set():  # the solver or a report may still hold this, and would start new processes
                raise Cancelled
            progress(share)

        here = self.here
        for job in (job for job in jobs if job.path in here):
            from falldamage.analysis.whole_game.judging import judge_file  # SciPy loads only where levels are surveyed

            while_open(0)
            yield judge_file(job, here[job.path], while_open, here[job.path].shown)
        if elsewhere := [job for job in jobs if job.path not in here]:
            yield from super().run(elsewhere, while_open)

    def close(self) -> None:
        self._is_closed.set()
        self.interrupt()
        with self._turn:
            super().close()


class Judged(NamedTuple):
    result: FileResult
    bodies: list[SurveyInputs]
    """What each class brought to the surveys, apart from the level's own settings."""


class RoundPlan(NamedTuple):
    """The first thing that a round yields."""

    due: frozenset[str]
    """The files that have no result for this state of the preset."""
    slow: frozenset[str]
    """Those of them that must be surveyed first."""


@dataclass(frozen=True, eq=False, kw_only=True)
class CheckRound:
    preset: Preset
    paths: Sequence[str]
    earlier: Mapping[str, Judged]
    """By path. A file that has changed since is not in it."""
    open_path: str
    left_alone: Collection[str]
    in_drag: bool
    """Only what needs no survey is judged then, and no cures are looked for."""

    def run(self, workers: LevelWorkers, progress: Progress) -> Iterator[RoundPlan | Judged]:
        anywhere = (LevelSettings(path="any", variant=name) for name in (None, *self.preset.variant_names))
        bodies = [SurveyInputs.of(self.preset, settings) for settings in anywhere]
        due = [job for job in jobs_for(self.preset, self.paths, with_cures=False) if not self._is_answered(job)]
        slow = frozenset(job.path for job in due if not self._is_quick(job, bodies))
        yield RoundPlan(frozenset(job.path for job in due), slow)

        due = [job for job in due if job.path not in self.left_alone and not (self.in_drag and job.path in slow)]
        results = {path: self.earlier[path].result for path in self.paths if path in self.earlier}
        for result in workers.run(self._in_order(due, slow), progress):
            results[result.job.path] = result
            yield Judged(result, bodies)
        if self.in_drag:
            return
        # A cure takes surveys of its own, so every verdict comes first.
        uncured = (each for path, each in results.items() if each.lacks_cures and path not in self.left_alone)
        again = [result.job._replace(with_cures=True) for result in uncured]
        for result in workers.run(self._in_order(again, slow), progress):
            yield Judged(result, bodies)

    def _is_answered(self, job: FileJob) -> bool:
        if job.path not in self.earlier:
            return False
        result = self.earlier[job.path].result
        if result.standings or job.preset.drops or result.job.preset.drops:
            return result.job.preset == job.preset
        return result.job.preset.levels == job.preset.levels  # what is passed over is so under any rule

    def _is_quick(self, job: FileJob, bodies: list[SurveyInputs]) -> bool:
        if job.path not in self.earlier:
            return False
        result, earlier_bodies = self.earlier[job.path]
        return result.is_kept and earlier_bodies == bodies and result.job.preset.levels == job.preset.levels

    def _in_order(self, jobs: Sequence[FileJob], slow: Collection[str]) -> list[FileJob]:
        """The open level, then the quick ones, then those that pins wait for, and then the largest first."""
        quick = [job for job in jobs if job.path not in slow]
        others = sorted(largest_first([job for job in jobs if job.path in slow]), key=lambda job: not job.preset.drops)
        return sorted([*quick, *others], key=lambda job: job.path != self.open_path)
