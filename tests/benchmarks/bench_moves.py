"""What the player's moves add to the time and the memory that a level takes."""

import tempfile
from pathlib import Path

from benchmarks.bench_levels import QUAKE, QUAKE_BODY, analyse, in_turns, peak_memory
from benchmarks.measuring import Result, milliseconds
from falldamage import save_preset
from falldamage.levels.readers.formats import read_level
from falldamage.model.building import changed
from falldamage.model.moves import MOVES, Sprint
from levels.ways.shipped import shipped_levels
from support import SHARED

# Quake's player runs faster than the default sprint.
EVERY_MOVE = changed(QUAKE_BODY, **{key: model() for key, model in MOVES.items()} | {"sprint": Sprint(speed=15)})
NO_AIR_JUMPS = {"airMove": {"airJumps": 0}}
MANY = {"airMove": {"airJumps": 6}, "dash": {"count": 4, "upward": True}}


def with_large_counts(level):
    """From the file to the findings. The better of two runs, since there are many levels."""
    times = [[milliseconds(level.played, moves) for moves in (MANY, NO_AIR_JUMPS)] for _ in range(2)]
    return *map(min, zip(*times, strict=True)), level.name


def run():
    if not (QUAKE.is_file() and (SHARED / "shipped").is_dir()):
        yield "skip Moves: there is no shared folder beside the project."
        return
    with tempfile.TemporaryDirectory() as folder:
        save_preset(EVERY_MOVE, preset := Path(folder) / "every-move.json")
        yield peak_memory(QUAKE, "--preset", preset)._replace(name=f"{QUAKE.name} with all seven moves, peak memory")
    level = read_level(QUAKE)
    times = in_turns(lambda: analyse(level, EVERY_MOVE), lambda: analyse(level, QUAKE_BODY))
    yield Result(f"Analysing {QUAKE.name} with all seven moves", *times, "ms", 3, "with none")
    every = [with_large_counts(each) for each in shipped_levels(SHARED / "shipped/games.json")]
    many, plain, name = max(every, key=lambda times: times[0] / times[1])
    yield Result(
        f"Six air jumps and four dashes in {name}, the worst of {len(every)}", many, plain, "ms", 10, "with none"
    )
