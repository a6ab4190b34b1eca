"""Level paths that stand for many files: `*` is any part of a name, and `**` is any folders, or none."""

import os
import posixpath
import re
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import takewhile


def normal_path(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/"))


def is_pattern(path: str) -> bool:
    """Linux and macOS allow a * in a name, and a file that is really called so stands only for itself."""
    return "*" in path and not os.path.exists(path)  # noqa: PTH110 - Path.exists raises where a folder is closed to us


def fixed_part(path: str) -> str:
    """The folder in which a pattern starts, or all of a plain path."""
    return "/".join(takewhile(lambda name: "*" not in name, normal_path(path).split("/"))) or "."


def covers(entry_path: str, path: str) -> bool:
    """Whether an entry's path is this file, or is a pattern that matches it. A pattern ignores letter case."""
    if normal_path(entry_path) == normal_path(path):
        return True
    return is_pattern(entry_path) and _matches(_names(entry_path), _names(path))


def _names(path: str) -> tuple[str, ...]:
    """People write `**.tmx` for `**/*.tmx`, and a last `**` for every file."""
    return tuple(re.sub(r"(^|/)\*\*(?=[^/]|$)", r"\1**/*", normal_path(path).lower()).split("/"))


@lru_cache(maxsize=4096)  # also keeps several ** in one pattern from multiplying the work
def _matches(pattern: tuple[str, ...], names: tuple[str, ...]) -> bool:
    if not (pattern and names):
        return pattern == names
    if pattern[0] == "**":
        return _matches(pattern[1:], names) or _matches(pattern, names[1:])
    # Only * is special here, since brackets are common in the names of levels.
    return fnmatchcase(names[0], re.sub(r"[\[?]", r"[\g<0>]", pattern[0])) and _matches(pattern[1:], names[1:])
