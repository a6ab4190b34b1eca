"""The 35 levels of five finished games, with the hints of `games.json`. The hints are model-labelled."""

import json
from pathlib import Path
from typing import NamedTuple

from falldamage.levels.graph import PointKind
from falldamage.levels.readers.formats import read_level
from falldamage.levels.survey import SurveyInputs
from falldamage.levels.ways.assessment import assess
from falldamage.model.levels import LevelSettings
from falldamage.model.preset import Preset


class Shipped(NamedTuple):
    name: str
    path: Path
    settings: LevelSettings
    body: dict
    """The keys of a preset for a player who only runs and jumps as the game's does."""
    moves: dict

    def played(self, moves):
        """The hinted points are put on the floor under them, as the command's flags are."""
        character = Preset(**laid_over(self.body, moves))
        found = SurveyInputs.of(character, self.settings).survey(read_level(self.path))
        return assess(found, character, self.settings, dropped=(PointKind.START, PointKind.GOAL))


def laid_over(preset, more):
    return preset | {key: preset.get(key, {}) | values for key, values in more.items()}


def shipped_levels(index):
    """`index` is the path of `games.json`. A room of a larger world is given its goal too, or any room's would do."""
    for game in json.loads(index.read_text(encoding="utf-8")):
        for level in game["levels"]:
            settings = LevelSettings(
                path=level["path"],
                units_per_metre=game["unitsPerMetre"],
                roles=level.get("roles", {}),
                starts=[level["start"]] * ("start" in level["give"]),
                goals=[level["goal"]] * ("goal" in level["give"] or "room" in level),
                **game["levelKeys"],
            )
            name, path = level.get("room") or Path(level["path"]).stem, index.parent / game["folder"] / level["path"]
            body = laid_over(game["preset"], level.get("overrides", {}))
            yield Shipped(f"{game['folder']}/{name}", path, settings, body, game["moves"])
