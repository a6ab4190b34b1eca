"""Which of a level's ways the window, the report and the command show."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from falldamage.levels.ways.assessment import Assessment
    from falldamage.levels.ways.way import Way


def shown_ways(assessment: Assessment | None) -> dict[str, Way]:
    """The shortest way is left out when it is the cheapest too."""
    cheapest, shortest = (assessment.cheapest, assessment.shortest) if assessment else (None, None)
    ways = {"cheapest": cheapest} if cheapest else {}
    return ways | ({"shortest": shortest} if cheapest and shortest and shortest.damage > cheapest.damage else {})
