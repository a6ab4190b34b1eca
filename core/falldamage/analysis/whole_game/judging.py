"""Answers a job: plays each level of one file as each class, and measures the file's pins."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from falldamage.analysis.pins import not_measured, pin_lost, pin_settings, pins_in, remeasured
from falldamage.analysis.problems import Problem
from falldamage.analysis.whole_game.jobs import FileJob, FileResult, PassedOver, Standing, unsurveyed
from falldamage.analysis.whole_game.passing_over import why_no_level, why_not_read
from falldamage.analysis.whole_game.surveys import FileSurveys
from falldamage.errors import FallDamageError
from falldamage.levels.errors import NotWholeError, naming
from falldamage.levels.level import Level
from falldamage.levels.progress import Cancelled, Progress
from falldamage.levels.results import Survey
from falldamage.levels.rooms import rooms_of
from falldamage.levels.survey import SurveyInputs
from falldamage.levels.ways.assessment import Assessment, assess
from falldamage.levels.ways.finding import with_acceptance
from falldamage.levels.ways.groundwork import unread_files
from falldamage.levels.ways.verdict import Verdict
from falldamage.model.drops import NamedDrop
from falldamage.model.level_entries import LevelEntry, entries_of_file, with_entries
from falldamage.model.levels import LevelSettings
from falldamage.model.playing import as_played_by, players_of
from falldamage.model.preset import Preset

_ERRORS = ("level-incomplete", "point-lost", "bad-spawn", "no-way")
_WARNINGS = ("trap", "goal-unreached", "forced-damage", "skipped", "shortcut")
"""The findings that a check reports. A deadly edge is as often meant as not, so it is in neither."""
_BY_CHOICE = "The preset passes it over."


def judge_file(
    job: FileJob, file: FileSurveys, progress: Progress, also_keep: Collection[SurveyInputs] = ()
) -> FileResult:
    """The file's other surveys are let go, but for those to `also_keep`."""
    level = file.read_once(progress)
    rooms = rooms_of(level) if isinstance(level, Level) else ()
    entries, passed_over = entries_of_file(job.preset.levels, job.path, rooms), []
    preset = with_entries(job.preset, entries)

    played: list[tuple[LevelEntry, LevelSettings]] = []
    for entry in entries:
        reason = _BY_CHOICE if entry.settings.passed_over else ""
        if job.is_only_matched and not reason:
            reason = why_no_level(level, entry.settings) if isinstance(level, Level) else why_not_read(job.path, level)
        if reason:
            passed_over.append(PassedOver(job.path, entry.key.room, reason))
        elif not job.only_pins:
            played += [(entry, as_played_by(entry.settings, each)) for each in players_of(preset, entry.settings)]

    pinned = ((row, pin_settings(preset, preset.drops[row], rooms)) for row in pins_in(preset, job.path))
    pins = [(row, settings, SurveyInputs.of(preset, settings)) for row, settings in pinned if settings]
    plays = [(entry, settings, SurveyInputs.of(preset, settings)) for entry, settings in played]
    file.keep_only([*(inputs for _, _, inputs in (*pins, *plays)), *also_keep])

    def survey_of(inputs: SurveyInputs) -> Survey | FallDamageError:
        try:
            return file.survey(inputs, progress) if isinstance(level, Level) else level
        except Cancelled:
            raise
        except FallDamageError as error:
            return error

    measured = {row: _measured(preset, row, settings, survey_of(inputs)) for row, settings, inputs in pins}
    standings = [
        _standing(job, file, preset, entry, settings, survey_of(inputs), progress) for entry, settings, inputs in plays
    ]
    if job.play:
        from falldamage.analysis.whole_game.judging_play import judge_play_unsurveyed

        standings = [
            each if each.frame else replace(each, played=judge_play_unsurveyed(job, each)) for each in standings
        ]
    return FileResult(
        job=job,
        standings=tuple(standings),
        passed_over=tuple(dict.fromkeys(passed_over)),
        rooms=rooms,
        pins=tuple((row, drop) for row, drop in measured.items() if isinstance(drop, NamedDrop)),
        pin_problems=tuple(problem for problem in measured.values() if isinstance(problem, Problem)),
        uses=file.uses,
    )


def _id_of(error: FallDamageError) -> str:
    return "level-incomplete" if isinstance(error, NotWholeError) else "level-missing"


def _measured(
    preset: Preset, row: int, settings: LevelSettings, survey: Survey | FallDamageError
) -> NamedDrop | Problem:
    if isinstance(survey, FallDamageError):
        return not_measured(preset, row, _id_of(survey), str(survey))
    gaps = (with_acceptance(gap, settings.accepted, survey.frame) for gap in unread_files(survey))
    if gap := next((gap for gap in gaps if not gap.accepted), None):
        return not_measured(preset, row, gap.id, gap.message)  # what was not read may be the floor that it ends on
    measured = remeasured(preset, row, survey)
    return measured.drops[row] if measured else pin_lost(preset, row, survey)


def _standing(
    job: FileJob,
    file: FileSurveys,
    preset: Preset,
    entry: LevelEntry,
    settings: LevelSettings,
    survey: Survey | FallDamageError,
    progress: Progress,
) -> Standing:
    if isinstance(survey, FallDamageError):
        return unsurveyed(entry.key, settings, _id_of(survey), survey)
    try:
        with naming(Path(job.path)):  # a fault of ours in one level must not stop the rest
            assessment = assess(survey, preset, settings, progress=progress, with_cures=job.with_cures)
            extra = job.extra(survey, assessment, preset, settings) if job.extra else None
            played = None
            if job.play:
                from falldamage.analysis.whole_game.judging_play import judge_play

                played = judge_play(job, file, survey, assessment, preset, settings, progress)
    except Cancelled:
        raise
    except FallDamageError as error:
        return unsurveyed(entry.key, settings, _id_of(error), error)
    way, no_ledges = assessment.cheapest, np.empty(0, dtype=np.intp)
    return Standing(
        key=entry.key,
        variant=settings.variant,
        settings=settings,
        verdict=assessment.verdict,
        damage=way.damage if way else None,
        length=way.length if way else None,
        visits=way.visits if way else (),
        locks=survey.locks,
        demands=assessment.demands,
        findings=tuple(replace(finding, ledges=no_ledges, floor=None) for finding in assessment.findings),
        answer=assessment.answer,
        faults=tuple(_faults(survey, assessment)),
        frame=survey.frame,
        extra=extra,
        played=played,
    )


def _faults(survey: Survey, assessment: Assessment) -> Iterator[Problem]:
    if not len(survey.starts):
        yield Problem("no-start", "There is no start point on a floor, so its ways are not checked.", ())
    if not len(survey.goals):
        yield Problem("no-goal", "There is no goal, so no way through it is checked. Add one where play ends.", ())
    for doubt in survey.doubts:
        yield Problem("coarse-grid", doubt, ())
    for finding in assessment.findings:
        if finding.id in (*_ERRORS, *_WARNINGS) and not finding.accepted:
            # Without a goal, or with part of the level unseen, a place with no way out may be as it should.
            is_sure_trap = finding.id == "trap" and assessment.verdict is not Verdict.UNCHECKED
            severe = finding.id in _ERRORS or is_sure_trap
            yield Problem(finding.id, finding.message, (), severe=severe, at=tuple(finding.at.tolist()))
