"""Which of a project's scripts holds a class."""

import itertools
import os
import re
from functools import cached_property
from pathlib import Path

from falldamage.files.text import text_in

_ENGINE_CLASS = re.compile(r"MonoBehaviour|ScriptableObject|Node|Resource|Spatial|Control|KinematicBody|\w+[23]D?")
_CLASS_NAME = re.compile(r"\bclass_name +(\w+)")
_MOST_FOLDERS, _LONGEST_SCRIPT = 5000, 300_000


def script_text(path: Path) -> str:
    """Empty if it cannot be read."""
    return (text_in(path) or "")[:_LONGEST_SCRIPT]


class ProjectClasses:
    """The project is searched only when a class is first asked for."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder

    def file_of(self, name: str) -> Path | None:
        """A GDScript class says its own name. C# classes and Godot's autoloads go by that of their file."""
        if not name or _ENGINE_CLASS.fullmatch(name):
            return None
        return self._by_class_name.get(name) or self._by_file_name.get(_spelling(name))

    @cached_property
    def _by_class_name(self) -> dict[str, Path]:
        found = ((_CLASS_NAME.search(script_text(path)), path) for path in self._scripts if path.suffix == ".gd")
        return {match[1]: path for match, path in found if match}

    @cached_property
    def _by_file_name(self) -> dict[str, Path]:
        return {_spelling(path.stem): path for path in reversed(self._scripts)}

    @cached_property
    def _scripts(self) -> list[Path]:
        found: list[Path] = []
        for folder, below, files in itertools.islice(os.walk(self._folder) if self._folder else (), _MOST_FOLDERS):
            below[:] = sorted(each for each in below if not each.startswith("."))
            found += (Path(folder, each) for each in sorted(files) if each.endswith((".gd", ".cs")))
        return found


def _spelling(name: str) -> str:
    return name.replace("_", "").lower()
