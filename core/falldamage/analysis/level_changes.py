"""What is different between two looks at one level: before and after an edit, a reload, or a change of variant."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from falldamage.errors import quote
from falldamage.levels.arrays import expand
from falldamage.levels.pricing import LedgeOutcome
from falldamage.levels.results import Ledges
from falldamage.levels.trapezoids import Indices
from falldamage.levels.ways.finding import TITLES, Finding
from falldamage.levels.ways.verdict import Verdict
from falldamage.model.fields import Quantity
from falldamage.model.names import listed
from falldamage.model.units import Units, points

if TYPE_CHECKING:
    from falldamage.levels.ways.assessment import Assessment
    from falldamage.levels.ways.way import Way

NO_LEDGE = len(LedgeOutcome)
"""In place of an outcome: there was no ledge here."""
_SAME_LEDGE_METRES = 0.4
_SAME_FINDING_METRES = 5  # a finding moves a little as its ledges come and go
_VISITS_LISTED = 3
_NO_ROW = -1
"""In place of a ledge's row: the other survey has no such ledge."""
_NOUNS = {
    "trap": "trap",
    "deadly": "deadly edge",
    "bottomless": "bottomless edge",
    "skipped": "skipped place",
    "shortcut": "shortcut",
    "point-lost": "lost point",
    "bad-spawn": "bad spawn",
    "goal-unreached": "unreached goal",
}
_TOLD_WITH_THE_WAY = ("no-way", "forced-damage")
_ONE_A_LEVEL = ("no-way", "forced-damage", "shortcut", "low-jump")
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


class _Placed(Protocol):
    """A finding, or a record of one."""

    @property
    def id(self) -> str: ...

    @property
    def at(self) -> ArrayLike | None: ...


Placed = TypeVar("Placed", bound=_Placed)


class LevelChanges(NamedTuple):
    phrases: tuple[str, ...]
    """Such as "one new trap"."""
    different: tuple[Finding, ...]
    """The findings that are new, or whose cost has changed."""
    gone: tuple[Finding, ...]

    def sentence(self, ledges_changed: int = 0) -> str:
        """To follow "Since the preset was saved, "."""
        ledges = "one ledge has" if ledges_changed == 1 else f"{_number(ledges_changed)} ledges have"
        phrases = [*self.phrases, *([f"{ledges} a new outcome"] if ledges_changed else [])]
        return f"{'; '.join(phrases) or 'nothing has changed'}."


class LedgeMatch(NamedTuple):
    """Which ledges of two surveys are the same ones."""

    old: Ledges
    new: Ledges
    earlier: Indices
    """For each new ledge, its row among the old ones."""
    later: Indices
    """For each old ledge, its row among the new ones."""

    @classmethod
    def of(cls, old: Ledges, new: Ledges) -> Self:
        return cls(old, new, _same_ledges(new, old), _same_ledges(old, new))

    def outcomes_before(self, old_outcomes: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """For each new ledge, the outcome that it had."""
        return np.append(old_outcomes, NO_LEDGE).astype(np.uint8)[self.earlier]


def compare_assessments(before: Assessment, now: Assessment, match: LedgeMatch, units: Units) -> LevelChanges:
    gone, new, different = list(before.findings), [], []
    for finding in now.findings:
        earlier = same_finding(finding.id, finding.at, [each for each in gone if each.about == finding.about])
        gone = [each for each in gone if each is not earlier]
        if earlier is None:
            new.append(finding)
        if earlier is None or earlier.cost != finding.cost:
            different.append(finding)
    phrases = [
        *_verdict_changes(before, now, units),
        *_way_changes(before, now, units),
        *(f"{_number(count)} new {name}" for name, count in _counted(new)),
        *(f"{_number(count)} {name} {'is' if count == 1 else 'are'} gone" for name, count in _counted(gone)),
        *_reach_changes(before, now, match),
    ]
    if different and not phrases:
        phrases = [f"{_number(len(different))} {'finding has' if len(different) == 1 else 'findings have'} changed"]
    return LevelChanges(tuple(phrases), tuple(different), tuple(gone))


def same_finding(kind: str, at: ArrayLike, findings: Sequence[Placed]) -> Placed | None:
    """The one of `findings` that stands for the same problem as a finding of this kind and place."""
    places = {index: each.at for index, each in enumerate(findings) if each.id == kind and each.at is not None}
    distances = {index: float(np.linalg.norm(np.subtract(place, at))) for index, place in places.items()}
    nearest = min(distances, key=distances.__getitem__, default=None)
    return (
        findings[nearest]
        if nearest is not None and (kind in _ONE_A_LEVEL or distances[nearest] <= _SAME_FINDING_METRES)
        else None
    )


def _same_ledges(ledges: Ledges, others: Ledges) -> Indices:
    """For each of `ledges`, the one of `others` that runs through its middle and faces the same way, or _NO_ROW."""
    if ledges is others:
        return np.arange(len(ledges))
    from scipy.spatial import KDTree

    # Points are spread along each of the others. Their direction counts as extra coordinates, so that the nearest point
    # to a ledge's middle is both close to it and facing its way.
    counts = np.ceil(others.length / (_SAME_LEDGE_METRES / 2)).astype(np.intp)
    owner, step = expand(np.zeros_like(counts), counts)
    along = others.start[owner] + (others.end - others.start)[owner] * ((step + 0.5) / counts[owner])[:, None]
    places = KDTree(np.hstack([along, others.outward[owner] * _SAME_LEDGE_METRES]))
    middles = np.hstack([(ledges.start + ledges.end) / 2, ledges.outward * _SAME_LEDGE_METRES])
    _, nearest = places.query(middles, distance_upper_bound=_SAME_LEDGE_METRES)
    found: Indices = np.append(owner, _NO_ROW)[nearest]
    return found


def _reach_changes(before: Assessment, now: Assessment, match: LedgeMatch) -> Iterator[str]:
    """A ledge that is new is left out, since it counts as having a new outcome."""
    kept = match.earlier != _NO_ROW
    earlier = match.earlier[kept]
    was_reached, is_reached = match.old.reachable[earlier], match.new.reachable[kept]
    was_alive, is_alive = before.reached_alive[earlier], now.reached_alive[kept]
    changes = {
        "no longer reached": was_reached & ~is_reached,
        "now reached": is_reached & ~was_reached,
        "no longer reached alive": was_reached & is_reached & was_alive & ~is_alive,
        "now reached alive": was_reached & is_reached & is_alive & ~was_alive,
        "gone": match.old.reachable & (match.later == _NO_ROW),
    }
    for words, ledges in changes.items():
        if count := int(np.count_nonzero(ledges)):
            yield f"{_number(count)} {'ledge is' if count == 1 else 'ledges are'} {words}"


def _verdict_changes(before: Assessment, now: Assessment, units: Units) -> Iterator[str]:
    if now.verdict is before.verdict:
        return
    if now.verdict is Verdict.UNCHECKED:
        yield "the way to the goal can no longer be checked"
    elif now.verdict is Verdict.FINISHABLE and (way := now.cheapest):
        yield f"the level can now be finished, in {_length(way, units)} and for {_cost(way)}"
    elif before.verdict is Verdict.FINISHABLE:
        yield "the level can no longer be finished"
    else:
        yield "the level has been checked, and cannot be finished"


def _way_changes(before: Assessment, now: Assessment, units: Units) -> Iterator[str]:
    def length(way: Way) -> str:
        return _length(way, units)

    old, new = before.cheapest, now.cheapest
    if old and new:
        if other_length := is_other_length(old.length, new.length):
            yield f"the way to the goal was {length(old)} and is now {length(new)}"
        if points(old.damage) != points(new.damage):
            subject = "it" if other_length else "the way to the goal"
            yield f"{subject} cost {_cost(old)} and now costs {_cost(new)}"
        if visits := visits_change(*([visit.name for visit in way.visits] for way in (old, new))):
            yield f"the way {visits}"
        was, is_now = before.shortest, now.shortest
        if not other_length and was and is_now and is_other_length(was.length, is_now.length):
            yield f"the shortest way was {length(was)} and is now {length(is_now)}"
    elif (old or new) and now.verdict is before.verdict:  # both are unchecked, so neither is called finished
        yield f"a way to the goal is {'now' if new else 'no longer'} found"


def visits_change(old: Sequence[str], new: Sequence[str]) -> str:
    """To follow "the way", from the names of its visits. Empty if they are the same, in whatever order."""
    changes = {"now": Counter(new) - Counter(old), "no longer": Counter(old) - Counter(new)}
    named = {when: [quote(name) for name in names] for when, names in changes.items()}
    return ", and ".join(f"{when} visits {listed(names, _VISITS_LISTED)}" for when, names in named.items() if names)


def is_other_length(old: float, new: float) -> bool:
    return abs(old - new) > max(1, old / 20)  # a way's length is only known to 5 %


def _length(way: Way, units: Units) -> str:
    return units.show(way.length, Quantity.LENGTH, 0)


def _cost(way: Way) -> str:
    return f"{points(way.damage)} health" if way.damage else "nothing"


def _counted(findings: list[Finding]) -> Iterator[tuple[str, int]]:
    """The findings that the words about the way do not cover already."""
    for kind, count in Counter(each.id for each in findings if each.id not in _TOLD_WITH_THE_WAY).items():
        yield finding_noun(kind, count), count


def finding_noun(kind: str, count: int) -> str:
    """Such as "deadly edges", to follow the count."""
    return _NOUNS.get(kind, f"“{TITLES.get(kind, kind)}” finding") + "s" * (count > 1)


def _number(count: int) -> str:
    return _NUMBERS[count] if count < len(_NUMBERS) else f"{count:,}"
