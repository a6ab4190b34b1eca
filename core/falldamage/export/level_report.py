"""One web page about a level, to hand to a teammate. It needs no other file, and runs no script."""

from __future__ import annotations

import base64
import html
from collections.abc import Sequence
from string import Template
from typing import TYPE_CHECKING, NamedTuple

from falldamage.export.positions import position_text, without_own_place
from falldamage.files.library import data_path
from falldamage.levels.pricing import Prices, totals
from falldamage.levels.results import Survey
from falldamage.levels.ways.finding import Finding
from falldamage.levels.ways.move_wording import feats_of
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


class _Markup(str):
    """HTML of our own. Every other string is the designer's text, and is escaped."""


def _element(name: str, *children: str, **attributes: str) -> _Markup:
    opening = "".join(f' {key.rstrip("_")}="{html.escape(value)}"' for key, value in attributes.items())
    inside = "".join(child if isinstance(child, _Markup) else html.escape(child) for child in children)
    return _Markup(f"<{name}{opening}>" + ("" if name == "img" else f"{inside}</{name}>") + "\n" * (name != "code"))


def report_page(report: LevelReport, overview: bytes, pictures: Sequence[bytes]) -> str:
    """The pictures are PNG files: one of the whole level, and one for each of the assessment's findings."""
    survey, assessment = report.survey, report.assessment
    findings = list(zip(assessment.findings, pictures, strict=True))
    body = [
        _element("h1", survey.level.path.name),
        _element("p", report.played_by, class_="muted"),
        _element("p", " ".join(assessment.answer), class_="answer"),
        *([_element("p", report.changes)] if report.changes else []),
        _element("table", *(_element("tr", _element("th", name), _element("td", text)) for name, text in report.basis)),
        _picture(overview, "The whole level"),
        _ledge_counts(report),
        *_section("Findings", [_finding(report, *each) for each in findings if not each[0].accepted]),
        *_section("Ways to the goal", [_way(report, *each) for each in shown_ways(assessment).items()]),
        *_section("Accepted", [_finding(report, *each) for each in findings if each[0].accepted]),
        *_section("Notes and guesses", [_element("p", note) for note in report.notes]),
    ]
    template = Template(data_path("resources/level-report.html").read_text(encoding="utf-8"))
    return template.substitute(title=html.escape(survey.level.path.name), body="".join(body))


def _section(title: str, content: list[_Markup]) -> list[_Markup]:
    return [_element("h2", title), *content] if content else []


def _picture(png: bytes, description: str) -> _Markup:
    return _element("img", src=f"data:image/png;base64,{base64.b64encode(png).decode()}", alt=description)


def _ledge_counts(report: LevelReport) -> _Markup:
    ledges = report.survey.ledges
    counts = totals(ledges, report.prices, ledges.reachable)
    spans = [
        _element("span", f"{outcome.label} {total.ledges:,}", class_=outcome.key) for outcome, total in counts.items()
    ]
    return _element("p", "Reached ledges, each by its worst fall: ", *spans, class_="muted")


def _finding(report: LevelReport, finding: Finding, picture: bytes) -> _Markup:
    note = finding.accepted.note if finding.accepted else ""
    words = _element(
        "div",
        _element("h3", " · ".join(filter(None, (finding.title, finding.part))), class_=finding.id),
        _element("p", finding.detail, class_="muted"),
        _element("p", without_own_place(finding, report.survey.frame)),
        _element("p", "At ", _element("code", position_text(report.survey, finding.at))),
        *([_element("blockquote", note)] if note else []),
    )
    return _element("article", _picture(picture, f"{finding.title}: {finding.detail}"), words)


def _way(report: LevelReport, name: str, way: Way) -> _Markup:
    """With a row for each move that it takes, and for each fall that hurts."""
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
    feats = [(position_text(survey, feat.points[0]), feat.text) for feat in feats_of(way)]
    title = _element("h3", f"{name.title()}: {units.show(way.length, Quantity.LENGTH, 0)}, {cost}")
    falls = _table(("From", "Fall", "Onto", "Damage", "Health left"), rows)
    return _element("section", title, *_table(("At", "Move"), feats), *falls)


def _table(titles: Sequence[str], rows: Sequence[Sequence[str]]) -> list[_Markup]:
    """None without rows."""
    heading = _element("tr", *(_element("th", title) for title in titles))
    lines = [_element("tr", *(_element("td", cell) for cell in row)) for row in rows]
    return [_element("table", heading, *lines)] if rows else []
