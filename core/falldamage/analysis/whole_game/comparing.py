"""How standings compare, and the few words that sum one up. Every table of levels and classes uses these."""

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from falldamage.analysis.level_changes import finding_noun
from falldamage.analysis.whole_game.jobs import Standing
from falldamage.levels.ways.finding import TITLES
from falldamage.levels.ways.verdict import Verdict
from falldamage.model.fields import Quantity
from falldamage.model.units import Units, points

_SAME_DAMAGE_DECIMALS = 2  # as `points` shows it


class Grade(StrEnum):
    """What colours a cell, worst first."""

    BROKEN = "broken"
    """There is no way, or a check reports another error, such as a trap."""
    UNCHECKED = "unchecked"
    WARNING = "warning"
    FINE = "fine"
    """It can be finished, and a check reports nothing. It may have deadly edges, which are as often meant as not."""


class Trend(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    SAME = "same"


class CellText(NamedTuple):
    verdict: str
    """Such as "Finishable"."""
    cost: str
    """Of the cheapest way, such as "25 damage, 140 m". Empty without one."""
    findings: str
    """Such as "1 trap, 3 deadly edges", or why the level is not checked. Empty with nothing to say."""

    @property
    def line(self) -> str:
        return " · ".join(filter(None, self))


VERDICT_WORDS = {Verdict.FINISHABLE: "Finishable", Verdict.NO_WAY: "No way", Verdict.UNCHECKED: "Not checked"}
_SIGNS = {Grade.BROKEN: "✕", Grade.UNCHECKED: "?", Grade.WARNING: "⚠\ufe0e", Grade.FINE: "✓"}
_WHY_UNCHECKED = {
    "level-missing": "cannot be read",
    "level-incomplete": "incomplete",
    "point-lost": "lost point",
    "no-start": "no start",
    "no-goal": "no goal",
    "coarse-grid": "grid too coarse",
}
_UNCOUNTED = {"low-jump": "jump too low", "forced-damage": "forced damage"}
"""A level has one of these at most."""


def grade(standing: Standing) -> Grade:
    if standing.verdict is Verdict.UNCHECKED:
        return Grade.UNCHECKED
    if any(fault.severe for fault in standing.faults):
        return Grade.BROKEN
    is_clear = standing.verdict is Verdict.FINISHABLE and not standing.faults  # having no way may have been accepted
    return Grade.FINE if is_clear else Grade.WARNING


def sign(standing: Standing) -> str:
    """What goes before the verdict, so that colour is not all that tells."""
    if grade(standing) is Grade.BROKEN and standing.verdict is Verdict.FINISHABLE:
        return "!"  # as with a trap. A cross would contradict the word.
    return _SIGNS[grade(standing)]


def severity(standing: Standing) -> tuple[float, ...]:
    """A sort key, worst first. For a level's row, take the `min` over its classes."""
    others = Counter(finding.id for finding in standing.open_findings)
    return (*_weight(standing), *(-others[kind] for kind in TITLES))


def trend(before: Standing, after: Standing) -> Trend:
    """Deadly and bottomless edges do not count, since their number moves with every edit of the rule."""
    old, new = _weight(before), _weight(after)
    if old == new:
        return Trend.SAME
    if (Verdict.UNCHECKED in (before.verdict, after.verdict)) and Grade.BROKEN in (grade(before), grade(after)):
        return Trend.SAME  # what was not checked was neither better nor worse than this
    return Trend.WORSE if new < old else Trend.BETTER


def cell_text(standing: Standing, units: Units) -> CellText:
    cost = ""
    if standing.damage is not None and standing.length is not None:
        cost = f"{damage_text(standing.damage)}, {units.show(standing.length, Quantity.LENGTH, 0)}"
    is_unchecked = standing.verdict is Verdict.UNCHECKED
    causes = {fault.id: _WHY_UNCHECKED[fault.id] for fault in standing.faults if fault.id in _WHY_UNCHECKED}
    causes = causes if is_unchecked else {}
    kinds = (finding.id for finding in standing.open_findings if finding.id not in ("no-way", *causes))
    return CellText(VERDICT_WORDS[standing.verdict], cost, ", ".join([*causes.values(), *counted_findings(kinds)]))


def damage_text(damage: float) -> str:
    return f"{points(damage)} damage" if damage else "no damage"


def counted_findings(kinds: Iterable[str]) -> list[str]:
    """Such as "1 trap" and "3 deadly edges", worst first."""
    counts = Counter(kinds)
    return [
        _UNCOUNTED.get(kind) or f"{counts[kind]:,} {finding_noun(kind, counts[kind])}"
        for kind in TITLES
        if counts[kind]
    ]


def _weight(standing: Standing) -> tuple[float, ...]:
    """Less is worse: the grade, then having no way, the errors, the warnings, and what the cheapest way costs."""
    errors = sum(fault.severe for fault in standing.faults)
    return (
        list(Grade).index(grade(standing)),
        standing.verdict is not Verdict.NO_WAY,
        -errors,
        errors - len(standing.faults),
        -round(standing.damage or 0, _SAME_DAMAGE_DECIMALS),
    )
