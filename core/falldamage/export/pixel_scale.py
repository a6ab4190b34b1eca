"""How many pixels make a metre in the designer's 2D game, as far as the preset tells."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from falldamage.errors import InputError
from falldamage.files.letter_case import as_on_disk
from falldamage.files.locating import is_sample_or_copy
from falldamage.model.levels import LevelSettings
from falldamage.model.preset import Preset

_ALWAYS_IN_PIXELS = (".tmx", ".tmj", ".ldtk")
_SOMETIMES_IN_PIXELS = (".json", ".tscn", ".scn", ".escn")


class PixelScale(NamedTuple):
    per_metre: float
    origin: str
    """Where it was found, to finish a sentence."""


def pixel_scales(preset: Preset) -> list[PixelScale]:
    """The preset's own unit, or else one for each side-view level. The first is exported. Level paths are absolute."""
    if own := preset.units.pixels_per_metre:
        return [PixelScale(own, "the preset's unit")]
    own_levels_first = sorted(preset.levels, key=lambda level: is_sample_or_copy(level.path))
    found = ((_scale_of(level), Path(level.path).name) for level in own_levels_first)
    return [PixelScale(scale, f"the level {name}") for scale, name in found if scale]


def _scale_of(level: LevelSettings) -> float | None:
    path = Path(level.path)
    if level.units_per_metre and path.suffix.lower() in _ALWAYS_IN_PIXELS:
        return level.units_per_metre
    if level.up or path.suffix.lower() not in _ALWAYS_IN_PIXELS + _SOMETIMES_IN_PIXELS:
        return None
    try:
        guess = _guess(path, as_on_disk(path).stat().st_mtime_ns)
    except (OSError, ValueError):
        return None
    return guess and (level.units_per_metre or guess)


@lru_cache(maxsize=1000)  # the dialog asks again after every edit
def _guess(path: Path, _modified: int) -> float | None:
    """None for a 3D level, or one that cannot be read."""
    from falldamage.levels.readers.formats import read_level

    try:
        level = read_level(path)
    except InputError:
        return None
    return None if level.is_3d else level.units_per_metre
