"""What a level uses but could not be read: a file, or a piece of one. The rest of the level still opens.

A designer accepts such a gap by its sentence. So a sentence is the same on every computer, and names one thing.
"""

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, TypeVar

from falldamage.errors import InputError, quote
from falldamage.levels.errors import NoGroundError
from falldamage.levels.limits import Budget, PastLimitError
from falldamage.levels.readers.marker_list import some_names

_LONGEST_NAME = 250
_MOST_IN_A_REFUSAL = 5
Content = TypeVar("Content")


class Gap(NamedTuple):
    name: str
    wording: str
    """A sentence in which the name takes the place of {}."""

    @property
    def sentence(self) -> str:
        return self.wording.replace("{}", quote(self.name, _LONGEST_NAME), 1)


class Unread:
    def __init__(self, level: Path, budget: Budget) -> None:
        self.budget = budget
        self.folder = level.parent
        """Files are named from here. An engine's reader makes it the project's folder."""
        self._of_files: dict[Path, Gap] = {}
        self._counts: dict[Gap, bool] = {}
        self._aside: list[list[Gap]] = []

    def add(self, name: str, wording: str) -> None:
        """Something that could be solid, a hazard or a marker is left out. See `Gap`."""
        self.count([Gap(name, wording)])

    def count(self, gaps: Iterable[Gap]) -> None:
        for gap in gaps:
            self._counts[gap] = self._counts.get(gap, False) or not self._aside
            if self._aside:
                self._aside[-1].append(gap)

    @contextlib.contextmanager
    def aside(self) -> Iterator[list[Gap]]:
        """For reading what may prove to be no part of the level, such as the player's own model.

        The gaps that are met here go into the list. They are only a note, unless they are passed to `count`.
        """
        self._aside.append([])
        try:
            yield self._aside[-1]
        finally:
            self._aside.pop()

    def add_file(self, path: Path, cause: str = "There is no such file.") -> None:
        """A file cannot be used. Its first cause holds. It is watched, so that mending it reloads the level."""
        self.budget.watch(path)
        if path not in self._of_files:
            self._of_files[path] = Gap(self.name_of(path), f"{{}} is left out. {self._without_folders(cause)}")
        self.count([self._of_files[path]])

    def has_file(self, path: Path) -> bool:
        return path in self._of_files

    @contextlib.contextmanager
    def optional(self, path: Path) -> Iterator[None]:
        """Around the reading of a file. If that fails, the file is left out."""
        try:
            yield
        except PastLimitError:
            raise
        except InputError as error:
            line = getattr(error, "line", None)
            self.add_file(path, (f"Line {line}: " if line else "") + str(error).removeprefix(f"{path}: "))

    def read_once(
        self, path: Path, known: dict[Path, Content | None], read: Callable[[Path], Content]
    ) -> Content | None:
        """What a file holds, which is kept in `known`. None if it is left out."""
        if path not in known:
            known[path] = None
            with self.optional(path):
                known[path] = read(path)
        elif known[path] is None:  # its first user may have been no part of the level
            self.add_file(path)
        return known[path]

    def name_of(self, path: Path) -> str:
        """With the folders that tell it from a namesake, and none that lies outside the project."""
        whole, folder = (Path(os.path.abspath(each)) for each in (path, self.folder))  # noqa: PTH100 - keeps links
        return whole.relative_to(folder).as_posix() if whole.is_relative_to(folder) else path.name

    @property
    def sentences(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(gap.sentence for gap, counts in self._counts.items() if counts))

    @property
    def notes(self) -> list[str]:
        names = [gap.name for gap, counts in self._counts.items() if not counts]
        return [f"Left out, but nothing in the level depends on them: {some_names(names)}."] if names else []

    def refusal(self, cause: str, *notes: str) -> InputError:
        """For a level of which too little is left to open. The gaps are likely to be the reason."""
        kind = InputError if self.sentences else NoGroundError
        return kind(" ".join([cause, *self.sentences[:_MOST_IN_A_REFUSAL], *notes]))

    def _without_folders(self, cause: str) -> str:
        """A cause may lie in another file, as a glTF's does in its buffer. It then names that by its whole path."""
        for path in sorted((each for each in self.budget.files if f"{each}:" in cause), key=str, reverse=True):
            cause = cause.replace(f"{path}:", f"{quote(self.name_of(path), _LONGEST_NAME)}:")
        return cause
