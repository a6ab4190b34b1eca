"""The files that a preset's level entries stand for, as they are on disk now."""

import math
import os
import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from falldamage.errors import InputError
from falldamage.files.letter_case import as_on_disk
from falldamage.files.text import real_path
from falldamage.model.levels import LevelSettings
from falldamage.model.patterns import covers, fixed_part, is_pattern, normal_path

MOST_MATCHES = 1000
MOST_LOOKED_AT = 100_000
"""Files and folders. A pattern that starts at the top of a disk would otherwise take minutes to find nothing."""


class PatternMatches(NamedTuple):
    files: tuple[str, ...] = ()
    folders: tuple[Path, ...] = ()
    """Those in which a new file could match."""
    refusal: str = ""
    """Why the pattern is not followed, as a sentence. It then has no files."""


class LevelFiles(NamedTuple):
    paths: tuple[str, ...]
    """Each file once, in the order of the entries."""
    by_pattern: dict[str, PatternMatches]

    @property
    def unmatched(self) -> dict[str, str]:
        """The patterns that bring no file, each with a sentence that says why."""
        return {path: each.refusal or "No file matches it." for path, each in self.by_pattern.items() if not each.files}


def level_files(saved: Sequence[LevelSettings]) -> LevelFiles:
    """The entries' paths are absolute. A file that has its own entry keeps that entry's spelling."""
    written = list(dict.fromkeys(entry.path for entry in saved))
    by_pattern = {path: matches_of(path) for path in written if is_pattern(path)}
    spellings: dict[str, str] = {}
    for path in (path for path in written if path not in by_pattern):
        spellings.setdefault(normal_path(path), path)
    own = {as_on_disk(Path(path)): path for path in spellings.values()} if by_pattern else {}
    paths: list[str] = []
    for path in written:
        if path in by_pattern:
            paths += (own.get(as_on_disk(Path(file)), file) for file in by_pattern[path].files)
        else:
            paths.append(spellings[normal_path(path)])
    return LevelFiles(tuple(dict.fromkeys(paths)), by_pattern)


def matches_of(pattern: str) -> PatternMatches:
    try:
        return _matches(pattern)
    except InputError as error:
        return PatternMatches(refusal=str(error))


def _matches(pattern: str) -> PatternMatches:
    """Hidden files and folders, such as .git and an engine's cache, are left out."""
    start = PurePosixPath(fixed_part(pattern))
    depth = math.inf if "**" in pattern else len(PurePosixPath(normal_path(pattern)).parts) - len(start.parts) - 1
    top, files, folders, looked_at = as_on_disk(Path(start)), list[str](), dict[Path, Path](), 0
    for folder, inner, names in os.walk(top, followlinks=True):
        below = Path(folder).relative_to(top).parts
        is_new = folders.setdefault(real_path(folder), Path(folder)) == Path(folder)  # a link may lead in a circle
        inner[:] = sorted(name for name in inner if not name.startswith(".")) if is_new and len(below) < depth else []
        looked_at += len(names) + 1
        if looked_at > MOST_LOOKED_AT:
            raise InputError(f"It starts above more than {MOST_LOOKED_AT:,} files. Begin it at your levels' folder.")
        for path in (start.joinpath(*below, name).as_posix() for name in names if is_new and not name.startswith(".")):
            files += [path] * covers(pattern, path)
            if len(files) > MOST_MATCHES:
                advice = "Name the levels' own folder and their kind of file, as in levels/*.tscn."
                raise InputError(f"It matches more than the limit of {MOST_MATCHES:,} files. {advice}")
    return PatternMatches(tuple(sorted(files, key=in_natural_order)), tuple(folders.values()) or (top,))


def in_natural_order(name: str) -> list[str | int]:
    """A key that puts Level2 before Level10."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"([0-9]{1,18})", name.casefold()))]
