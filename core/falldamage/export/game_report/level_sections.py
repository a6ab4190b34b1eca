"""One level's part of the page: its answer, its picture, and its findings."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from falldamage.analysis.whole_game.comparing import cell_text, grade, severity, sign
from falldamage.analysis.whole_game.jobs import Standing
from falldamage.errors import quote
from falldamage.export.game_report.pictures import LevelPictures, NumberedPlace
from falldamage.export.game_report.play_sections import level_play_section
from falldamage.export.game_report.report import GameReport, ReportedLevel
from falldamage.export.game_report.sketches import MOST_PICTURED, FindingSketch, LevelSketch, has_a_place
from falldamage.export.game_report.terrain import role_keys
from falldamage.export.markup import Markup, element, folded, joined, table
from falldamage.export.positions import position_in, without_own_place
from falldamage.levels.ways.demanded import DemandedFall
from falldamage.levels.ways.finding import ACCEPTED_WITHIN, TITLES, Finding


class _Met(NamedTuple):
    """A finding, as one class meets it."""

    standing: Standing
    finding: Finding
    sketch: FindingSketch | None


def level_section(report: GameReport, level: ReportedLevel) -> Markup:
    worst, pictures = level.worst, LevelPictures(level.anchor, report.game.preset.units)
    findings, path = _shared_findings(level), report.shown_path(level.key.path)
    pictured = [each for each in findings if each[0].sketch][:MOST_PICTURED]
    placed = (each for each in findings if has_a_place(each[0].finding))
    listed = [each for each in placed if not any(each is other for other in pictured)]
    content = [
        element(
            "header",
            element("h3", level.title),
            verdict_tag(report, worst),
            element("span", path if path not in level.title else "", class_="muted path"),
            element("a", "All levels", href="#levels", class_="back"),
        ),
        *_answer(report, level),
        *_overview(report, level, pictures, pictured),
        *_figures(report, level),
        *(_card(report, level, pictures, None, each) for each in findings if not has_a_place(each[0].finding)),
        *(_card(report, level, pictures, number, each) for number, each in enumerate(pictured, 1)),
        *folded(f"{len(listed):,} more", [_card(report, level, pictures, None, each) for each in listed]),
        *level_play_section(report, level, pictures),
        *folded("Notes and guesses", [element("p", note, class_="muted") for note in _notes(level)]),
    ]
    return element("section", *content, pictures.definitions(), id=level.anchor, class_="level")


def verdict_tag(report: GameReport, standing: Standing) -> Markup:
    verdict = cell_text(standing, report.game.preset.units).verdict
    return element("span", verdict, class_=f"tag {grade(standing)}", data_sign=sign(standing))


def _notes(level: ReportedLevel) -> list[str]:
    return list(dict.fromkeys(note for each in level.standings.values() if each.extra for note in each.extra.notes))


def _answer(report: GameReport, level: ReportedLevel) -> list[Markup]:
    """That of the class which fares worst. The table under the picture has the others."""
    answer = level.worst.answer
    alike = [variant for variant, each in level.standings.items() if each.answer == answer]
    classes = report.some_classes(alike, len(level.standings))
    return [element("p", element("b", f"As {classes}: ") if classes else "", " ".join(answer))]


def _overview(
    report: GameReport, level: ReportedLevel, pictures: LevelPictures, pictured: list[list[_Met]]
) -> Iterator[Markup]:
    drawn = [each for each in sorted(level.standings.values(), key=severity) if each.extra]
    if not drawn:
        return
    shown = drawn[0]
    places = [
        NumberedPlace(number, met.finding.id, met.finding.at)
        for number, (met, *_) in enumerate(pictured, 1)
        if met.standing.frame == shown.frame
    ]
    view = "From above, where higher is lighter" if shown.frame and shown.frame.up else "From the side"
    classes = report.some_classes([shown.variant], len(level.standings))
    caption = f"{view}, as {classes}" if classes else view
    sketch: LevelSketch = shown.extra
    keys = {
        "way cheapest": "Cheapest way",
        "way shortest": "Shortest way",
        "hurt": "Edge that hurts",
        "dead": "Edge that kills",
        "bottomless": "Bottomless edge",
    }
    legend = (
        element("span", words, class_=f"key {kind}") for kind, words in keys.items() if f'line {kind}"' in sketch.shapes
    )
    picture = pictures.overview(sketch, places, f"{level.title}: {caption}")
    captions = (element("span", caption), *legend, *_gate_legend(sketch), *role_keys(sketch.roles))
    yield element("figure", picture, element("figcaption", *captions))
    if visits := [element("li", key.words) for key in sketch.keys if key.number]:
        yield element("p", "The cheapest way visits, in order:")
        yield element("ol", *visits, class_="visits")


def _gate_legend(sketch: LevelSketch) -> list[Markup]:
    shown = {
        ("Gate", "filled gate"): bool(sketch.gates),
        ("Key", "diamond opener"): any(key.opens_a_gate for key in sketch.keys),
        ("Must visit", "diamond skipped"): not all(key.opens_a_gate for key in sketch.keys),
    }
    return [element("span", words, class_=f"key {kind}") for (words, kind), is_shown in shown.items() if is_shown]


def _figures(report: GameReport, level: ReportedLevel) -> list[Markup]:
    """One row for all the classes that fare alike."""
    units = report.game.preset.units

    def fall_text(fall: DemandedFall | None) -> str:
        if not (fall and fall.height):
            return "none"
        return units.length(fall.height) + (f", onto {quote(fall.lands)}" if fall.lands else "")

    alike: dict[tuple[str, ...], list[str | None]] = {}
    for variant, each in level.standings.items():
        if each.frame:
            falls = map(fall_text, (each.demands.forced, each.demands.skip)) if each.demands.forced else "––"
            alike.setdefault((verdict_tag(report, each), cell_text(each, units).cost or "–", *falls), []).append(
                variant
            )
    rows = [(report.some_classes(variants, len(level.standings)) or "All", *cells) for cells, variants in alike.items()]
    titles, first = ("Class", "Verdict", "Cheapest way", "Forced fall", "Skipping fall"), int(len(report.classes) < 2)
    return table(titles[first:], [row[first:] for row in rows])


def _shared_findings(level: ReportedLevel) -> list[list[_Met]]:
    """Each finding once, with all the classes that meet it. The worst come first, and the accepted last."""
    shared: list[list[_Met]] = []
    for standing in sorted(level.standings.values(), key=severity):
        sketches = standing.extra.findings if standing.extra else ()
        others = list(shared)
        for row, finding in enumerate(standing.findings):
            met = _Met(standing, finding, sketches[row] if row < len(sketches) else None)
            index = next((nth for nth, each in enumerate(others) if _is_same(each[0], met)), None)
            if index is None:
                shared.append([met])
            else:
                others.pop(index).append(met)
    return sorted(shared, key=lambda each: (bool(each[0].finding.accepted), list(TITLES).index(each[0].finding.id)))


def _is_same(one: _Met, other: _Met) -> bool:
    kinds = {(each.standing.frame, each.finding.id, each.finding.about, each.finding.accepted) for each in (one, other)}
    return len(kinds) == 1 and math.dist(one.finding.at, other.finding.at) <= ACCEPTED_WITHIN


def _card(
    report: GameReport, level: ReportedLevel, pictures: LevelPictures, number: int | None, shared: list[_Met]
) -> Markup:
    """With a picture if it has a number."""
    (standing, finding, sketch), among = shared[0], len(level.standings)
    assert standing.frame
    by_class = {met.standing.variant: met.finding for met in shared}
    messages: dict[str, list[str | None]] = {}
    for variant in (each for each in level.standings if each in by_class):
        messages.setdefault(without_own_place(by_class[variant], standing.frame), []).append(variant)
    named = {message: report.some_classes(variants, among) for message, variants in messages.items()}
    title = element(
        "h4",
        element("span", str(number), class_="number") if number else "",
        " · ".join(filter(None, (finding.title, finding.part))),
        element("span", "Accepted", class_="tag") if finding.accepted else "",
        class_=finding.id,
    )
    place = element("code", position_in(standing.frame, finding.at))
    words = joined(
        title,
        *(element("p", element("b", f"As {classes}: ") if classes else "", text) for text, classes in named.items()),
        element("p", "At ", place, class_="muted") if has_a_place(finding) else "",
        element("blockquote", finding.accepted.note) if finding.accepted and finding.accepted.note else "",
    )
    described = f"{finding.title}: {finding.detail}"
    picture = pictures.close_up(standing.extra, sketch, finding.id, described) if number and sketch else ""
    return element("article", picture, element("div", words))
