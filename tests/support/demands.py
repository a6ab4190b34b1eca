"""A game's results, written down instead of surveyed, for what only reads the levels' demands."""

from falldamage.analysis.whole_game.game import WholeGame
from falldamage.analysis.whole_game.jobs import FileJob, FileResult, Standing
from falldamage.files.level_files import LevelFiles
from falldamage.levels.ways.demanded import DemandedFall, LevelDemands
from falldamage.levels.ways.verdict import Verdict
from falldamage.model.level_entries import LevelKey
from falldamage.model.levels import LevelSettings


def key_of(name):
    return LevelKey(f"/game/{name}.tmj")


def game_of(preset, levels, waiting=()):
    """`levels` has (forced, skip) by name, or a dict of such pairs by class. A fall may be just its height."""
    results = {}
    for name, demands in levels.items():
        key = key_of(name)
        by_class = demands if isinstance(demands, dict) else dict.fromkeys([None, *preset.variant_names], demands)
        standings = tuple(
            Standing(
                key=key,
                variant=variant,
                settings=LevelSettings(path=key.path, variant=variant),
                verdict=Verdict.FINISHABLE,
                demands=LevelDemands(*(DemandedFall(each) if isinstance(each, int | float) else each for each in pair)),
            )
            for variant, pair in by_class.items()
        )
        results[key.path] = FileResult(job=FileJob(key.path, preset), standings=standings)
    return WholeGame(preset, LevelFiles((*results, *(key_of(name).path for name in waiting)), {}), results)
