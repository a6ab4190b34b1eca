"""What the levels demand of the rule, as marks on the height axis, and which of them a rule meets.

The falls come from the last results. Judging them is only arithmetic on columns, so it keeps up with a drag.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from falldamage.analysis.whole_game.game import WholeGame
from falldamage.levels.ways.demanded import DemandedFall
from falldamage.model.drops import Outcome
from falldamage.model.level_entries import LevelKey
from falldamage.rule.landing import TOLERANCE
from falldamage.simulation.judge import PresetJudge

_OUTCOMES = (Outcome.SAFE, Outcome.HURT, Outcome.DEAD)


class LevelMark(NamedTuple):
    key: LevelKey
    variant: str | None
    is_skip: bool
    """A skipping fall should kill. Otherwise it is a forced one, which should be free."""
    fall: DemandedFall
    name: str
    """As short as tells the level from the others, such as "Crypt"."""
    title: str
    """Such as "Crypt in world.ldtk"."""


def marks_of(game: WholeGame) -> list[LevelMark]:
    titles = {key: game.title(key) for key in {standing.key for standing in game.standings}}
    names = {key: key.room or PurePosixPath(key.path).stem for key in titles}
    namesakes = Counter(names.values())
    marks = []
    for standing in game.standings:
        key, (forced, skip) = standing.key, standing.demands
        name = names[key] if namesakes[names[key]] == 1 else titles[key]
        for is_skip, fall in ((False, forced), (True, skip)):
            if fall and fall.height > TOLERANCE:
                # Those that the level's entry turns on count as much as the landing's own.
                landing = fall._replace(modifiers=tuple(dict.fromkeys((*fall.modifiers, *standing.settings.modifiers))))
                marks.append(LevelMark(key, standing.variant, is_skip, landing, name, titles[key]))
    return marks


def _rows_where(chosen: NDArray[np.bool_]) -> list[int]:
    rows: list[int] = chosen.nonzero()[0].tolist()
    return rows


@dataclass(frozen=True, eq=False)
class JudgedMarks:
    """One class's marks under one rule. Each array has one element a mark."""

    marks: Sequence[LevelMark]
    is_skip: NDArray[np.bool_]
    places: NDArray[np.float64]
    """Metres along the class's curve. A fall on to hay stands at the lesser height that it counts as."""
    damage: NDArray[np.float64]
    outcomes: NDArray[np.intp]
    """0 is safe, 1 hurts and 2 kills."""
    shortfall: NDArray[np.intp]
    """How many of those steps lie between its outcome and the one that it should have. 0 if it is met or accepted."""
    tallest_forced: int | None
    lowest_skip: int | None
    """The rows of the two marks that bound the designer's room."""

    def outcome(self, row: int) -> Outcome:
        return _OUTCOMES[int(self.outcomes[row])]

    @cached_property
    def broken(self) -> list[int]:
        return _rows_where(self.shortfall > 0)

    @property
    def has_room(self) -> bool:
        if self.tallest_forced is None or self.lowest_skip is None:
            return True
        return bool(self.places[self.tallest_forced] + TOLERANCE < self.places[self.lowest_skip])

    def worse_than(self, before: "JudgedMarks") -> list[int]:
        """The rows that this rule breaks, or breaks further. `before` has the same marks under an earlier rule."""
        return _rows_where(self.shortfall > before.shortfall)


class ClassMarks:
    """One class's marks as columns, to be judged under one rule after another."""

    def __init__(self, marks: Sequence[LevelMark]) -> None:
        self.marks = marks
        self._heights = np.array([mark.fall.height for mark in marks], dtype=np.float64)
        self._is_skip = np.array([mark.is_skip for mark in marks], dtype=np.bool_)
        self._demands = np.array([not mark.fall.is_accepted for mark in marks], dtype=np.bool_)
        rows = defaultdict(list)
        for row, mark in enumerate(marks):
            rows[mark.fall.modifiers].append(row)
        self._by_modifiers = {names: np.array(each) for names, each in rows.items()}

    def judged(self, judge: PresetJudge) -> JudgedMarks:
        """`judge` is that of the marks' class."""
        places, damage, bounds = self._heights.copy(), np.zeros(len(self.marks)), self._demands.copy()
        own = judge.height_rule.rule.total
        for names, rows in self._by_modifiers.items():
            landing, heights = judge.height_rule.with_modifiers(names), self._heights[rows]
            damage[rows], total = landing.damage_at(heights, np), landing.rule.total
            if names and own.height_factor:
                places[rows] = own.measured_height(total.counted_height(heights, np))
            if total.damage_forgiven > own.damage_forgiven or total.damage_factor == 0 < own.damage_factor:
                # A landing that forgives damage can be free where the curve hurts. While it is, it holds nothing back.
                bounds[rows] &= self._is_skip[rows] | (damage[rows] > 0)
        outcomes = np.where(judge.height_rule.kills(damage), 2, damage > 0).astype(np.intp)
        shortfall = np.where(self._is_skip, 2 - outcomes, outcomes) * self._demands
        forced, skips = (bounds & ~self._is_skip).nonzero()[0], (bounds & self._is_skip).nonzero()[0]
        tallest = int(forced[places[forced].argmax()]) if len(forced) else None
        lowest = int(skips[places[skips].argmin()]) if len(skips) else None
        return JudgedMarks(self.marks, self._is_skip, places, damage, outcomes, shortfall, tallest, lowest)


def by_class(marks: Iterable[LevelMark], variants: Iterable[str | None]) -> dict[str | None, ClassMarks]:
    """Each of `variants` has an entry. Marks of any other class, such as one that was just removed, are left out."""
    marks = list(marks)
    return {variant: ClassMarks([mark for mark in marks if mark.variant == variant]) for variant in variants}


def freed_skips(before: JudgedMarks, now: JudgedMarks) -> list[LevelMark]:
    """The skips that an edit made free. Fresh results no longer have them, since a free fall is a mild one."""
    return [now.marks[row] for row in now.worse_than(before) if now.is_skip[row] and now.outcome(row) is Outcome.SAFE]
