"""Paths as Windows reads them. One that was written there may have any letter case, and either slash."""

import os
from pathlib import Path

from falldamage.files.text import exists

_MOST_SPELLINGS = 16


def as_on_disk(path: Path) -> Path:
    """The spelling by which this computer finds the file. If there is no such file, its folders are still mended."""
    if exists(path):
        return path
    path = Path(str(path).replace("\\", "/"))
    names = path.parts[bool(path.anchor) :]
    # Git can make both Levels and levels here, which are one folder on Windows. So every spelling is followed.
    found = [Path(path.anchor)]
    for depth, name in enumerate(names):
        if not (inside := [each for folder in found for each in _spellings(folder, name)]):
            return found[0].joinpath(*names[depth:])
        found = inside[:_MOST_SPELLINGS]
    return found[0]


def _spellings(folder: Path, name: str) -> list[Path]:
    """What a folder holds under this name in any letter case. The exact name comes first."""
    exact = [folder / name] if exists(folder / name) else []
    try:
        others = sorted(each for each in os.listdir(folder) if each != name and each.lower() == name.lower())  # noqa: PTH208
    except (OSError, ValueError):
        others = []
    return [*exact, *(folder / each for each in others)]
