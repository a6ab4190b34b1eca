"""What `falldamage level` prints for people: the answer, the findings, what was guessed, and then the ledges."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from falldamage.analysis.way_steps import steps_of
from falldamage.levels.pricing import LedgeOutcome, Prices, Total, totals
from falldamage.levels.results import Survey
from falldamage.levels.ways.assessment import Assessment
from falldamage.levels.ways.ledge_wording import PricedLedges
from falldamage.levels.ways.showing import shown_ways
from falldamage.levels.ways.verdict import Verdict
from falldamage.levels.ways.way import Way
from falldamage.levels.ways.wording import coordinates, counted
from falldamage.model.level_entries import LevelKey, level_title
from falldamage.model.units import Units, points

_LISTED = 10
_FINDINGS_LISTED = 25


def report(
    priced: PricedLedges,
    assessment: Assessment,
    basis: Iterable[tuple[str, str]],
    notes: Sequence[str],
    room: str | None,
) -> Iterator[str]:
    found, units = priced.survey, priced.units
    name = found.level.path.name
    yield f"{level_title(LevelKey(name, room=room), name)}: {assessment.answer[0]}"
    yield from assessment.answer[1:]
    findings = [finding for finding in assessment.findings if not finding.accepted]
    if findings:
        yield "\nFindings, worst first. Places are in the level's own coordinates."
        yield from (f"  {finding.title}: {finding.message}" for finding in findings[:_FINDINGS_LISTED])
    if len(findings) > _FINDINGS_LISTED:
        yield f"  And {len(findings) - _FINDINGS_LISTED} more, which --json lists."
    yield from _demands(assessment, units)
    for which, way in shown_ways(assessment).items():
        yield from _steps(which, way, found)
        yield from _hurting_falls(which, way, found, units)
    yield "\nThe answer rests on:"
    yield from (f"  {heading}: {words}" for heading, words in basis)
    if notes:
        yield "\nNotes:"
        yield from (f"  {note}" for note in notes)
    if len(found.ledges):
        yield from _totals(found, priced.prices, units)
        yield from _worst_ledges(priced)


def _demands(assessment: Assessment, units: Units) -> Iterator[str]:
    forced, skip = assessment.demands
    if forced:
        lead = "As far as can be told, the" if assessment.verdict is Verdict.UNCHECKED else "The"
        forces = f"a fall of {units.length(forced.height)}" if forced.height else "no fall"
        mild = "both that and Safe Height" if forced.height else "Safe Height"
        skips = f"a fall of {units.length(skip.height)}" if skip else f"no fall above {mild}"
        yield f"\n{lead} level forces {forces}, and {skips} skips a quarter of it."


def _steps(which: str, way: Way, found: Survey) -> Iterator[str]:
    if steps := steps_of(way, found.locks):
        yield f"\nThe moves {'and visits ' * bool(way.visits)}on the {which} way, in order:"
    yield from (f"  {step.text} at {coordinates(found, step.at)}{step.outcome}" for step in steps[:_FINDINGS_LISTED])
    if len(steps) > _FINDINGS_LISTED:
        yield f"  And {len(steps) - _FINDINGS_LISTED} more."


def _hurting_falls(which: str, way: Way, found: Survey, units: Units) -> Iterator[str]:
    if way.hurting:
        yield f"\nThe falls that hurt on the {which} way:"
    for move in way.hurting[:_FINDINGS_LISTED]:
        cost = f"costs {points(move.damage)} health, and leaves {points(move.health)}"
        yield f"  {units.length(move.fall_height)} from {coordinates(found, move.start)} {cost}"
    if len(way.hurting) > _FINDINGS_LISTED:
        yield f"  And {len(way.hurting) - _FINDINGS_LISTED} more."


def _totals(found: Survey, prices: Prices, units: Units) -> Iterator[str]:
    """Seen from the side a ledge is a point, so only a 3D level's have a length."""

    def cell(total: Total) -> str:
        has_length = found.level.is_3d and total.ledges
        return f"{total.ledges}, {units.length(total.length)}" if has_length else str(total.ledges)

    ledges = found.ledges
    yield f"\n{counted(len(ledges), 'ledge'):14}{'Reachable':>20}{'All':>22}"
    reached, every = totals(ledges, prices, ledges.reachable), totals(ledges, prices)
    for outcome in LedgeOutcome:
        yield f"{outcome.label:12}{cell(reached[outcome]):>22}{cell(every[outcome]):>22}"


def _worst_ledges(priced: PricedLedges) -> Iterator[str]:
    found, prices, units = priced.survey, priced.prices, priced.units
    ledges, is_3d = found.ledges, found.level.is_3d
    listed, which = (ledges.reachable, "reachable") if ledges.reachable.any() else (~ledges.reachable, "unreached")
    harmful = np.flatnonzero(listed & (prices.outcome != LedgeOutcome.SAFE))
    if len(harmful):
        yield f"\nThe {'longest' if is_3d else 'worst'} {which} ledges that are not safe:"
    rank = ledges.length if is_3d else prices.damage
    for row in harmful[np.argsort(-rank[harmful].round(5), kind="stable")][:_LISTED]:
        lead = f"{units.length(ledges.length[row])} at" if is_3d else "At"
        yield f"  {lead} {coordinates(found, ledges.middle(row))}: {priced.worst(row).harm()}"
    if close := int((prices.on_threshold & ledges.reachable).sum()):
        yield f"\nOne centimetre more or less would change the outcome at {counted(close, 'reachable ledge')}."
