"""Ways and findings with dozens of gates, against the same level with all of them open."""

import tempfile
from pathlib import Path

from benchmarks.bench_levels import DEFAULT, QUAKE, QUAKE_BODY, RUNS, surveyed
from benchmarks.measuring import Result, milliseconds
from falldamage.levels.readers.formats import read_level
from falldamage.levels.ways.assessment import assess
from falldamage.model.levels import LevelSettings
from levels.ways import castles

LIMIT = 3


def timed(level, character, settings):
    """A survey, and the first ways and findings of it, of which nothing is kept yet."""
    found = []
    survey = milliseconds(lambda: found.append(surveyed(level, character, settings)))
    return survey, milliseconds(assess, found[0], character, settings)


def against_none(name, level, character, shut, opened):
    runs = [(*timed(level, character, shut), *timed(level, character, opened)) for _ in range(RUNS)]
    survey, ways, open_survey, open_ways = map(min, zip(*runs, strict=True))
    remark = f"with the survey {(survey + ways) / (open_survey + open_ways):.2f} x"
    return Result(f"Ways and findings of {name}", ways, open_ways, "ms", LIMIT, "no gates", remark)


def run():
    built = {
        "60 gates in a row, in 3D": castles.enfilade,
        "60 gates in a row, in a side view": castles.corridor,
        "60 gates round a yard": castles.courtyard,
    }
    for name, build in built.items():
        with tempfile.TemporaryDirectory() as folder:
            castle = build(Path(folder))
        settings = (
            LevelSettings(path="level", gates=gates, **castle.settings) for gates in (castle.gates, castle.opened)
        )
        yield against_none(name, castle.level, DEFAULT, *settings)
    if not QUAKE.is_file():
        yield "skip A real level's gates: there is no shared/levels folder beside the project."
        return
    level = read_level(QUAKE)
    opened = LevelSettings(path="level", gates=[{"part": gate.part} for gate in level.gates])
    name = f"{QUAKE.name}, with its {len(level.gates)} gates"
    yield against_none(name, level, QUAKE_BODY, LevelSettings(path="level"), opened)
