"""What `falldamage check` learns from a preset's levels: its pins as they are now, and on request the findings."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from falldamage.analysis.pins import pin_settings
from falldamage.analysis.problems import Problem, find_problems
from falldamage.analysis.whole_game.game import NO_LEVELS, WholeGame, files_of, judge_game
from falldamage.analysis.whole_game.jobs import PassedOver, jobs_for
from falldamage.analysis.whole_game.workers import LevelWorkers
from falldamage.files.level_files import LevelFiles
from falldamage.files.presets import rebased, relative_path
from falldamage.model.patterns import normal_path
from falldamage.model.preset import Preset


class Checked(NamedTuple):
    problems: list[Problem]
    passed_over: list[PassedOver]
    """With paths as the preset would have them."""


def check_with_levels(preset: Preset, folder: Path, every_level: bool) -> Checked:
    """The preset's problems with its pins measured again. Level paths start at `folder`.

    Only levels that hold a pin are opened, unless `every_level` asks for the findings of all.
    """
    preset, name_of = rebased(preset, folder, None), partial(relative_path, folder=folder)
    if not every_level:
        measured, lost = measure_pins(preset)
        return Checked([*find_problems(measured), *lost], [])
    files = files_of(preset, name_of)
    with LevelWorkers.for_files(len(files.paths), most_bytes=0) as workers:
        game = judge_game(files, workers, preset)
    problems = [*find_problems(game.measured), *game.pin_problems(), *game.level_problems(name_of)]
    passed_over = [each._replace(path=name_of(each.path)) for each in game.passed_over]
    return Checked(problems if game.standings else [*problems, NO_LEVELS], passed_over)


def measure_pins(preset: Preset) -> tuple[Preset, list[Problem]]:
    """The preset with every pin as its level is now, and a problem for each pin that could not be measured.

    Its paths are absolute.
    """
    pinned = (normal_path(drop.ledge.level) for drop in preset.drops if drop.ledge and pin_settings(preset, drop))
    files = LevelFiles(tuple(dict.fromkeys(pinned)), {})
    jobs = jobs_for(preset, files.paths, only_pins=True)
    results = LevelWorkers(processes=0, most_bytes=0).run(jobs)
    game = WholeGame(preset, files, {result.job.path: result for result in results})
    return game.measured, list(game.pin_problems())
