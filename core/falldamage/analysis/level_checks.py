"""What `falldamage check` learns from a preset's levels: its pins as they are now, and on request the findings."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from falldamage.analysis.pins import not_measured, pin_lost, pin_settings, pins_in, remeasured
from falldamage.analysis.problems import Problem, find_problems
from falldamage.errors import FallDamageError, Place, quote
from falldamage.levels.errors import NotWholeError, without_file
from falldamage.levels.level import Level
from falldamage.levels.progress import Progress
from falldamage.levels.readers.formats import read_level
from falldamage.levels.results import Survey
from falldamage.levels.survey import SurveyInputs
from falldamage.levels.ways.assessment import assess
from falldamage.levels.ways.finding import with_acceptance
from falldamage.levels.ways.groundwork import unread_files
from falldamage.levels.ways.verdict import Verdict
from falldamage.model.levels import LevelSettings
from falldamage.model.names import listed
from falldamage.model.playing import as_played_by, class_name, players_of, same_path
from falldamage.model.preset import Preset

SurveyOf = Callable[[LevelSettings], Survey]
"""Gives the survey for an entry as one class plays it. It raises a FallDamageError if the level cannot be surveyed."""

_ERRORS = ("level-incomplete", "point-lost", "bad-spawn", "no-way")
_WARNINGS = ("trap", "goal-unreached", "forced-damage", "shortcut")
"""The findings that a check reports. A deadly edge is as often meant as not, so it is in neither."""
_WHOEVER_PLAYS = ("level-missing", "level-incomplete", "no-goal")


class FileSurveys:
    """The surveys of one level file. It is read once, and surveyed once for the classes that share a body and moves."""

    def __init__(self, preset: Preset, file: Path) -> None:
        self._preset, self._file = preset, file
        self._level: Level | None = None
        self._done: list[tuple[SurveyInputs, Survey]] = []

    def __call__(self, settings: LevelSettings) -> Survey:
        inputs = SurveyInputs.of(self._preset, settings)
        for earlier, survey in self._done:
            if earlier == inputs:
                return survey
        self._level = self._level or read_level(self._file)
        self._done.append((inputs, inputs.survey(self._level)))
        return self._done[-1][1]


def check_with_levels(preset: Preset, folder: Path, every_level: bool) -> list[Problem]:
    """The preset's problems with its pins measured again. Level paths start at `folder`.

    Only levels that hold a pin are opened, unless `every_level` asks for the findings of all.
    """
    measured, problems = _open_levels(preset, folder, every_level)
    if every_level and not preset.levels:
        message = "The preset lists no level, so none was checked. Open one under Level, and save the preset."
        problems.append(Problem("no-levels", message, ("levels",), severe=True))
    return [*find_problems(measured), *problems]


def measure_pins(preset: Preset, folder: Path) -> tuple[Preset, list[Problem]]:
    """The preset with every pin as its level is now, and a problem for each pin that could not be measured."""
    return _open_levels(preset, folder, every_level=False)


def _open_levels(preset: Preset, folder: Path, every_level: bool) -> tuple[Preset, list[Problem]]:
    problems, measured = list(pins_without_level(preset)), preset
    for first, entry in enumerate(preset.levels):
        entries = [index for index, other in enumerate(preset.levels) if same_path(other.path, entry.path)]
        if entries[0] == first:  # one file at a time, so that only its surveys are in memory
            survey_of = FileSurveys(preset, folder / entry.path.replace("\\", "/"))
            measured, lost = measure_pins_in(measured, entry.path, survey_of)
            problems += lost
            for index in entries if every_level else ():
                problems += level_problems(preset, index, survey_of)
    return measured, problems


def pins_without_level(preset: Preset) -> Iterator[Problem]:
    for index, drop in enumerate(preset.drops):
        if drop.ledge and pin_settings(preset, drop) is None:
            cause = f"{quote(drop.ledge.level)} is not among the preset's levels."
            yield not_measured(preset, index, "level-missing", cause)


def measure_pins_in(preset: Preset, level_path: str, survey_of: SurveyOf) -> tuple[Preset, list[Problem]]:
    """As `measure_pins`, for one of the preset's level files. Each pin is measured with its own class's body."""
    problems = []
    for index in pins_in(preset, level_path):
        if (settings := pin_settings(preset, preset.drops[index])) is None:
            continue
        try:
            survey = survey_of(settings)
        except FallDamageError as error:
            problems.append(not_measured(preset, index, _id_of(error), str(error)))
            continue
        gaps = (with_acceptance(gap, settings.accepted, survey.frame) for gap in unread_files(survey))
        if gap := next((gap for gap in gaps if not gap.accepted), None):
            # What was not read may be the very floor that the fall ends on.
            problems.append(not_measured(preset, index, gap.id, gap.message))
        elif measured := remeasured(preset, index, survey):
            preset = measured
        else:
            problems.append(pin_lost(preset, index, survey))
    return preset, problems


def level_problems(preset: Preset, index: int, survey_of: SurveyOf, progress: Progress | None = None) -> list[Problem]:
    """What is wrong with one of the preset's level entries, for every class that plays it.

    A problem that several classes share is listed once, with their names.
    """
    entry, players = preset.levels[index], players_of(preset, preset.levels[index])
    met_by: dict[tuple[str, str, bool], dict[str | None, Problem]] = {}
    for variant in players:
        for fault in _faults(preset, as_played_by(entry, variant), ("levels", index), survey_of, progress):
            met_by.setdefault((fault.id, fault.message, fault.severe), {})[variant] = fault
    problems = []
    for by_class in met_by.values():
        fault, names = next(iter(by_class.values())), [class_name(preset, variant) for variant in by_class]
        is_anyones = not preset.variants or (fault.id in _WHOEVER_PLAYS and len(names) >= len(players))
        name = entry.path if is_anyones else f"{entry.path} as {listed(names)}"
        problems.append(replace(fault, message=f"{name}: {fault.message}", variants=tuple(by_class)))
    return problems


def _id_of(error: FallDamageError) -> str:
    return "level-incomplete" if isinstance(error, NotWholeError) else "level-missing"


def _faults(
    preset: Preset, settings: LevelSettings, place: Place, survey_of: SurveyOf, progress: Progress | None
) -> Iterator[Problem]:
    try:
        survey = survey_of(settings)
    except FallDamageError as error:
        cause = without_file(error, PureWindowsPath(settings.path).name)
        yield Problem(_id_of(error), cause, place, severe=True)
        return
    if not len(survey.starts):
        yield Problem("no-start", "There is no start point on a floor, so its ways are not checked.", place)
    if not len(survey.goals):
        yield Problem("no-goal", "There is no goal, so no way through it is checked. Add one where play ends.", place)
    for doubt in survey.doubts:
        yield Problem("coarse-grid", doubt, place)
    assessment = assess(survey, preset, settings, progress=progress)
    for finding in assessment.findings:
        if finding.id in (*_ERRORS, *_WARNINGS) and not finding.accepted:
            # Without a goal, or with part of the level unseen, a place with no way out may be as it should.
            is_sure_trap = finding.id == "trap" and assessment.verdict is not Verdict.UNCHECKED
            severe = finding.id in _ERRORS or is_sure_trap
            yield Problem(finding.id, finding.message, place, severe=severe, at=tuple(finding.at.tolist()))
