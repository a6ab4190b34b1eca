"""What the solver's messages call a level, a class and a fall."""

from collections.abc import Callable, Iterable
from functools import cached_property

from falldamage.analysis.solver.for_levels.needs import Need, Why
from falldamage.analysis.solver.for_levels.rounds import GameSolution
from falldamage.analysis.whole_game.jobs import Standing
from falldamage.errors import quote
from falldamage.model.level_entries import LevelKey, level_title
from falldamage.model.names import listed
from falldamage.model.playing import class_name
from falldamage.model.units import Units

MOST_NAMED = 3
"""A sentence lists this many levels, and counts the rest."""


class Naming:
    def __init__(self, solution: GameSolution, units: Units, name_of: Callable[[str], str] | None = None) -> None:
        """`name_of` gives what a file is called. Without it, that is as short a name as tells it from the others."""
        self._solution, self._units = solution, units
        self.file = name_of or (lambda path: solution.before.file_titles.get(path, path))

    @cached_property
    def _classes(self) -> dict[LevelKey, set[str | None]]:
        return _classes_by_level(self._solution.before.standings)

    def _level(self, key: LevelKey, variants: set[str | None]) -> str:
        """The classes are named unless they are all that play it."""
        title, preset = level_title(key, self.file(key.path)), self._solution.start
        if key.variant is None and variants >= self._classes.get(key, set()):
            return title
        names = [class_name(preset, each) for each in dict.fromkeys([None, *preset.variant_names]) if each in variants]
        return f"{title} as {listed(names or [str(key.variant)])}"

    def levels(self, standings: Iterable[Standing]) -> list[str]:
        """One name for each level."""
        return [self._level(key, variants) for key, variants in _classes_by_level(standings).items()]

    def some_levels(self, standings: Iterable[Standing]) -> str:
        return listed(self.levels(standings), MOST_NAMED)

    def level_of(self, need: Need) -> str:
        """With every class that needs the same of it."""
        alike = (
            each.standing
            for each in self._solution.needs
            if (each.standing.key, each.why) == (need.standing.key, need.why)
            and abs(each.counted - need.counted) < 0.01
        )
        return self.levels([need.standing, *alike])[0]

    def ledge_of(self, need: Need) -> str:
        """Such as: "Balcony" at (4, 12). A name that the landing has too is that of a whole layer or room."""
        fall, frame = need.fall, need.standing.frame
        name = quote(fall.leaves) if fall.leaves not in ("", fall.lands) else "the ledge"
        return f"{name} at {frame.place_in_words(fall.start)}" if frame and fall.start else name

    def doing(self, need: Need, after_a_fall: bool = False) -> str:
        """What the level does, such as "forces a 9 m fall". `after_a_fall` has been named, this is "one of 9 m"."""
        height, counted = self._units.length(need.fall.height), self._units.length(need.counted)
        fall = f"one of {height}" if after_a_fall else self._units.a_fall(need.fall.height)
        fall += f" that counts as {counted}" * (counted != height)
        return {
            Why.FORCED: f"forces {fall}",
            Why.SKIP: f"is skipped by {fall}",
            Why.ACCEPTED_DAMAGE: f"has accepted damage in {fall}",
            Why.ACCEPTED_SHORTCUT: f"has an accepted shortcut with {fall}",
            Why.SPAWN: f"has a start or a checkpoint above {fall}",
        }[need.why]


def _classes_by_level(standings: Iterable[Standing]) -> dict[LevelKey, set[str | None]]:
    classes: dict[LevelKey, set[str | None]] = {}
    for standing in standings:
        classes.setdefault(standing.key, set()).add(standing.variant)
    return classes
