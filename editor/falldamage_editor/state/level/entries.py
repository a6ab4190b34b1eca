"""A preset's level entries. One file may have several: one that the classes share, and others for one class alone."""

from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from falldamage import Preset
from falldamage.model.levels import LevelSettings
from falldamage.model.playing import players_of, same_path


class EntryKey(NamedTuple):
    """Tells an entry from all others. Unlike its row, it holds while other levels are added and removed."""

    path: str
    variant: str | None = None
    twin: int = 0
    """How many entries before it have the same file and the same class."""


def keys_of(entries: Sequence[LevelSettings]) -> list[EntryKey]:
    seen, keys = Counter[tuple[str, str | None]](), []
    for entry in entries:
        keys.append(EntryKey(entry.path, entry.variant, seen[entry.path, entry.variant]))
        seen[entry.path, entry.variant] += 1
    return keys


def rows_of_file(preset: Preset, path: str) -> list[int]:
    return [row for row, entry in enumerate(preset.levels) if same_path(entry.path, path)]


def row_to_show(preset: Preset, wanted: EntryKey, variant: str | None) -> int | None:
    """The wanted entry, unless this class plays another for the same file instead. None if the file has no entry."""
    keys = keys_of(preset.levels)

    def rank(row: int) -> tuple[bool, bool, bool]:
        entry, is_wanted = preset.levels[row], keys[row] == wanted
        # No class plays the entry of an unknown variant, and it must still be possible to look at it and remove it.
        is_orphan = entry.variant not in (None, *preset.variant_names)
        return variant in players_of(preset, entry) or (is_wanted and is_orphan), is_wanted, entry.variant is None

    return max(rows_of_file(preset, wanted.path), key=rank, default=None)


def file_titles(entries: Sequence[LevelSettings]) -> dict[str, str]:
    """By path: the file's name, with its folder where two files are alike."""
    paths = {entry.path: PurePosixPath(entry.path) for entry in entries}
    names = Counter(path.name for path in paths.values())
    return {
        text: path.name if names[path.name] == 1 else f"{path.parent.name}/{path.name}" for text, path in paths.items()
    }


def entry_titles(entries: Sequence[LevelSettings]) -> dict[EntryKey, str]:
    """Such as "pit.tmx", "pit.tmx for Heavy" and "pit.tmx (2)"."""
    files, titles = file_titles(entries), {}
    for key in keys_of(entries):
        whose = "" if key.variant is None else f" for {key.variant}"
        number = f" ({key.twin + 1})" if key.twin else ""
        titles[key] = f"{files[key.path]}{whose}{number}"
    return titles
