"""How many pixels make a metre in the designer's 2D game, as far as the preset tells."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from falldamage.errors import InputError
from falldamage.files.letter_case import as_on_disk
from falldamage.files.level_files import matches_of
from falldamage.files.locating import is_sample_or_copy
from falldamage.model.building import changed
from falldamage.model.level_entries import entries_of_file
from falldamage.model.levels import LevelSettings
from falldamage.model.patterns import is_pattern
from falldamage.model.preset import Preset

_ALWAYS_IN_PIXELS = (".tmx", ".tmj", ".ldtk")
_IN_PIXELS = (*_ALWAYS_IN_PIXELS, ".json", ".tscn", ".scn", ".escn")
"""At least sometimes."""
_MOST_READ = 12  # of one pattern's matches


class PixelScale(NamedTuple):
    per_metre: float
    origin: str
    """Where it was found, to finish a sentence."""


class _Guess(NamedTuple):
    per_metre: float | None
    """None for a 3D level."""
    has_start: bool


def pixel_scales(preset: Preset) -> list[PixelScale]:
    """The preset's own unit, or else one for each side-view entry. The first is exported. Level paths are absolute."""
    if own := preset.units.pixels_per_metre:
        return [PixelScale(own, "the preset's unit")]
    own_levels_first = sorted(range(len(preset.levels)), key=lambda row: is_sample_or_copy(preset.levels[row].path))
    levels = filter(None, (_level_of(row, preset.levels) for row in own_levels_first))
    found = ((_scale_of(level), Path(level.path).name) for level in levels)
    return [PixelScale(scale, f"the level {name}") for scale, name in found if scale]


def _level_of(row: int, saved: Sequence[LevelSettings]) -> LevelSettings | None:
    """With what patterns say of its file. A pattern's matches share its scale, so one of them speaks for all."""
    entry = saved[row]

    def laid(path: str) -> LevelSettings:
        levels = [each.settings for each in entries_of_file(saved, path) if row in each.layers]
        return next(iter(levels), changed(entry, path=path))

    if not is_pattern(entry.path):
        return None if (level := laid(entry.path)).passed_over else level
    paths = (path for path in matches_of(entry.path).files if Path(path).suffix.lower() in _IN_PIXELS)
    readable = []
    for level in islice((level for level in map(laid, paths) if not level.passed_over), _MOST_READ):
        if _is_told(level) or ((guess := _guess_for(level)) and guess.has_start):
            return level
        readable += [level] if guess else []  # it may be a prop, whose scale is a poorer guess
    return next(iter(readable), None)


def _is_told(level: LevelSettings) -> bool:
    return bool(level.units_per_metre) and Path(level.path).suffix.lower() in _ALWAYS_IN_PIXELS


def _scale_of(level: LevelSettings) -> float | None:
    if _is_told(level):
        return level.units_per_metre
    guess = _guess_for(level)
    return (level.units_per_metre or guess.per_metre) if guess and guess.per_metre else None


def _guess_for(level: LevelSettings) -> _Guess | None:
    path = Path(level.path)
    if level.up or path.suffix.lower() not in _IN_PIXELS:
        return None
    try:
        return _guess(path, as_on_disk(path).stat().st_mtime_ns)
    except (OSError, ValueError):
        return None


@lru_cache(maxsize=1000)  # the dialog asks again after every edit
def _guess(path: Path, _modified: int) -> _Guess | None:
    """None for a file that cannot be read."""
    from falldamage.levels.readers.formats import read_level

    try:
        level = read_level(path)
    except InputError:
        return None
    return _Guess(None if level.is_3d else level.units_per_metre, bool(level.starts))
