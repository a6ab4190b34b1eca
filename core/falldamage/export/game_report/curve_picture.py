"""The rule's curve for each class, over what the levels demand of it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from falldamage.analysis.whole_game.marks import by_class, marks_of
from falldamage.export.game_report.report import GameReport, ReportedLevel
from falldamage.export.markup import Markup, element
from falldamage.model.level_entries import LevelKey
from falldamage.model.names import listed
from falldamage.model.playing import class_name
from falldamage.model.units import round_step, short
from falldamage.model.varying import as_played
from falldamage.rule.curve import Curve
from falldamage.simulation.judge import PresetJudge

_WIDTH, _LEFT, _RIGHT, _TOP, _BOTTOM = 960, 112, 936, 14, 224
_LANE = 40  # pixels for each kind of demand
_SERIES = 6  # colours in the style sheet
_LONGEST_NAME = 32


class DemandMark(NamedTuple):
    height: float
    level: ReportedLevel
    classes: str
    is_met: bool
    """A forced fall is free, or a skipping fall kills."""

    @property
    def whose(self) -> str:
        return f"{self.level.title} as {self.classes}" if self.classes else self.level.title


def demand_marks(report: GameReport) -> tuple[list[DemandMark], list[DemandMark]]:
    """The forced falls and the skipping falls, lowest first. Each class is held to its own rule.

    As in the window, a fall stands at the height that it counts as. One that is accepted demands nothing.
    """
    preset, lanes = report.game.preset, (list[DemandMark](), list[DemandMark]())
    found = defaultdict[LevelKey, dict[tuple[bool, float, bool], list[str | None]]](dict)
    for variant, marks in by_class(marks_of(report.game), (None, *preset.variant_names)).items():
        judged = marks.judged(PresetJudge(as_played(preset, variant)))
        for mark, place, shortfall in zip(marks.marks, judged.places.tolist(), judged.shortfall.tolist(), strict=True):
            if not mark.fall.is_accepted:
                alike = found[mark.key._replace(path=report.name_of(mark.key.path), variant=None)]
                alike.setdefault((mark.is_skip, round(place, 3), not shortfall), []).append(variant)
    for level in report.levels:
        for (is_skip, height, is_met), variants in found[level.key].items():
            classes = report.some_classes(variants, len(level.standings))
            lanes[is_skip].append(DemandMark(height, level, classes, is_met))
    return sorted(lanes[0], key=lambda mark: mark.height), sorted(lanes[1], key=lambda mark: mark.height)


def curve_figure(report: GameReport, forced: list[DemandMark], skips: list[DemandMark]) -> Markup:
    preset, units = report.game.preset, report.game.preset.units
    curves: dict[Curve, list[str]] = {}
    for variant in (None, *preset.variant_names):
        curves.setdefault(PresetJudge(as_played(preset, variant)).curve(), []).append(class_name(preset, variant))
    top = _highest_shown(list(curves), [mark.height for mark in (*forced, *skips)])

    def x_of(height: float) -> float:
        return _LEFT + (_RIGHT - _LEFT) * min(height / top, 1)

    step = round_step(top * units.per_metre / 10) / units.per_metre
    ticks = [nth * step for nth in range(int(top / step) + 1)]
    shapes = [
        element(
            "rect",
            x=x_of(start),
            y=_TOP,
            width=x_of(end) - x_of(start),
            height=_BOTTOM - _TOP,
            class_=f"band {outcome.value}",
        )
        for start, end, outcome in next(iter(curves)).bands()
        if start < top
    ]
    for share in (0, 0.25, 0.5, 0.75, 1):
        shapes.append(element("path", d=f"M{_LEFT} {_y_of(share)}H{_RIGHT}", class_="grid"))
        shapes.append(element("text", f"{short(100 * share)} %", x=_LEFT - 8, y=_y_of(share) + 4, class_="end"))
    shapes.append(element("text", "Health lost", x=_LEFT - 22, y=_y_of(0.875) + 4, class_="end"))
    shapes.append(element("text", "Fall height", x=_LEFT - 22, y=_BOTTOM + 20, class_="end"))
    shapes += (element("text", units.length(tick), x=x_of(tick), y=_BOTTOM + 20, class_="middle") for tick in ticks)
    for nth, curve in reversed(list(enumerate(curves))):
        line = " ".join(f"{x_of(height):.1f} {_y_of(share):.1f}" for height, share in _up_to(curve, top))
        shapes.append(element("path", d=f"M{line}", class_=f"rule series-{nth % _SERIES}"))

    y = _BOTTOM + 30
    if forced and skips and forced[-1].height < skips[0].height:
        left, right = x_of(forced[-1].height), x_of(skips[0].height)
        shapes.append(element("rect", x=left, y=y, width=right - left, height=2 * _LANE, class_="room"))
    for name, marks, named in (("Forced falls", forced, -1), ("Skipping falls", skips, 0)):
        if marks:
            shapes.append(element("text", name, x=_LEFT - 22, y=y + 16, class_="end"))
            shapes.append(element("path", d=f"M{_LEFT} {y + 12}H{_RIGHT}", class_="grid"))
            for mark in sorted(marks, key=lambda mark: not mark.is_met):  # so that none hides one that is not met
                tooltip = element("title", f"{mark.whose}: {units.length(mark.height)}")
                tick = element(
                    "path", d=f"M{x_of(mark.height):.1f} {y + 4}v16", class_=f"tick {'safe' if mark.is_met else 'dead'}"
                )
                shapes.append(element("a", tooltip, tick, href=f"#{mark.level.anchor}"))
            mark = marks[named]
            x, title = x_of(mark.height), mark.level.title
            side = "end" if x > _RIGHT - 150 else "middle" if x > _LEFT + 60 else ""
            words = (
                f"{title if len(title) <= _LONGEST_NAME else title[:_LONGEST_NAME] + '…'}, {units.length(mark.height)}"
            )
            shapes.append(element("text", words, x=x, y=y + 34, class_=f"strong {side}"))
            y += _LANE
    described = "Health lost against fall height, over the falls that the levels demand"
    picture = element("svg", *shapes, viewBox=f"0 0 {_WIDTH} {y + 4}", role="img", aria_label=described, class_="curve")
    keys = [
        element("span", listed(names), class_=f"key series-{nth % _SERIES}")
        for nth, names in enumerate(curves.values())
    ]
    keys = keys if len(keys) > 1 else []
    if forced or skips:
        keys.append(element("span", "Demand met", class_="key upright safe"))
        keys.append(element("span", "Demand not met", class_="key upright dead"))
    return element("figure", picture, element("figcaption", *keys))


def _y_of(share: float) -> float:
    return _BOTTOM - (_BOTTOM - _TOP) * share


def _highest_shown(curves: list[Curve], demanded: list[float]) -> float:
    """A rule that only begins far above every level would squeeze their marks into one."""
    settled, tallest = max(curve.settles_at() for curve in curves), max(demanded, default=0)
    return 1.12 * max(min(settled, max(5 * tallest, 60)) if tallest else settled, tallest, 5)


def _up_to(curve: Curve, top: float) -> Iterator[tuple[float, float]]:
    yield from (point for point in zip(curve.heights, curve.shares, strict=True) if point[0] < top)
    yield top, float(np.interp(top, curve.heights, curve.shares))
