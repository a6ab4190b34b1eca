"""One web page about a level, to hand to a teammate. It needs no other file, and runs no script."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from falldamage.analysis.way_steps import steps_of
from falldamage.export.markup import Markup, element, png_address, section, table, whole_page
from falldamage.export.positions import position_text, without_own_place
from falldamage.levels.pricing import Prices, totals
from falldamage.levels.results import Survey
from falldamage.levels.ways.finding import Finding
from falldamage.levels.ways.showing import shown_ways
from falldamage.model.fields import Quantity
from falldamage.model.units import Units, points

if TYPE_CHECKING:
    from falldamage.levels.ways.assessment import Assessment
    from falldamage.levels.ways.way import Way


class LevelReport(NamedTuple):
    survey: Survey
    prices: Prices
    assessment: Assessment
    units: Units
    played_by: str
    """The preset, the variant and so on, in words."""
    basis: Sequence[tuple[str, str]]
    """What the answer rests on: see `level_basis`."""
    changes: str = ""
    """What has changed, as a sentence."""
    notes: Sequence[str] = ()


def report_page(report: LevelReport, overview: bytes, pictures: Sequence[bytes]) -> str:
    """The pictures are PNG files: one of the whole level, and one for each of the assessment's findings."""
    survey, assessment = report.survey, report.assessment
    findings = list(zip(assessment.findings, pictures, strict=True))
    body = [
        element("h1", survey.level.path.name),
        element("p", report.played_by, class_="muted"),
        element("p", " ".join(assessment.answer), class_="answer"),
        *([element("p", report.changes)] if report.changes else []),
        element("table", *(element("tr", element("th", name), element("td", text)) for name, text in report.basis)),
        _picture(overview, "The whole level"),
        _ledge_counts(report),
        *section("Findings", [_finding(report, *each) for each in findings if not each[0].accepted]),
        *section("Ways to the goal", [_way(report, *each) for each in shown_ways(assessment).items()]),
        *section("Accepted", [_finding(report, *each) for each in findings if each[0].accepted]),
        *section("Notes and guesses", [element("p", note) for note in report.notes]),
    ]
    return whole_page(survey.level.path.name, body)


def _picture(png: bytes, description: str) -> Markup:
    return element("img", src=png_address(png), alt=description)


def _ledge_counts(report: LevelReport) -> Markup:
    ledges = report.survey.ledges
    counts = totals(ledges, report.prices, ledges.reachable)
    spans = [
        element("span", f"{outcome.label} {total.ledges:,}", class_=outcome.key) for outcome, total in counts.items()
    ]
    return element("p", "Reached ledges, each by its worst fall: ", *spans, class_="muted counts")


def _finding(report: LevelReport, finding: Finding, picture: bytes) -> Markup:
    note = finding.accepted.note if finding.accepted else ""
    words = element(
        "div",
        element("h3", " · ".join(filter(None, (finding.title, finding.part))), class_=finding.id),
        element("p", finding.detail, class_="muted"),
        element("p", without_own_place(finding, report.survey.frame)),
        element("p", "At ", element("code", position_text(report.survey, finding.at))),
        *([element("blockquote", note)] if note else []),
    )
    return element("article", _picture(picture, f"{finding.title}: {finding.detail}"), words)


def _way(report: LevelReport, name: str, way: Way) -> Markup:
    """With a row for each move that it takes, each visit, and each fall that hurts."""
    units, survey = report.units, report.survey
    cost = f"{points(way.damage)} damage" if way.damage else "no damage"
    rows = [
        (
            position_text(survey, move.start),
            units.length(move.fall_height),
            move.part,
            points(move.damage),
            points(move.health),
        )
        for move in way.hurting
    ]
    steps = [(position_text(survey, step.at), step.text + step.outcome) for step in steps_of(way, survey.locks)]
    title = element("h3", f"{name.title()}: {units.show(way.length, Quantity.LENGTH, 0)}, {cost}")
    falls = table(("From", "Fall", "Onto", "Damage", "Health left"), rows)
    return element("section", title, *table(("At", "Move or visit" if way.visits else "Move"), steps), *falls)
