"""The metrics sheet: boundary ledges, the named drops and a table of heights, in the designer's units."""

import math
import re
from typing import NamedTuple

from falldamage.analysis.metrics import Ledge, measure
from falldamage.analysis.named_drops import expectation, judge_drops, title_of
from falldamage.export.cells import Cell, csv_text
from falldamage.model.drops import NamedDrop
from falldamage.model.fields import LIMIT, Quantity
from falldamage.model.preset import Preset
from falldamage.model.units import points, round_step, short
from falldamage.simulation.curve import curve_of
from falldamage.simulation.drop import modules_of
from falldamage.simulation.flight import fall_speed, fall_time


class Section(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[Cell]]


def sections(preset: Preset, health: float | None = None) -> list[Section]:
    tables = [boundary_section(preset, health), _drops(preset), _heights(preset)]
    return [table for table in tables if table.rows]


def boundary_section(preset: Preset, health: float | None = None) -> Section:
    scale, length, speed = preset.units.per_metre, *map(preset.units.suffix, (Quantity.LENGTH, Quantity.SPEED))

    def cells(ledge: Ledge | None) -> list[Cell]:
        return [ledge.height * scale, ledge.air_time, ledge.landing_speed * scale] if ledge else ["none", None, None]

    header = ["Ledge", f"Stepping off ({length})", "Air time (s)", f"Landing speed ({speed})", f"Jumping ({length})"]
    header += ["Air time, jumping (s)", f"Landing speed, jumping ({speed})"]
    rows = [[name, *cells(step), *cells(jump)] for name, step, jump in measure(preset, health).rows()]
    return Section("Metrics", header, rows)


def _drops(preset: Preset) -> Section:
    header = ["Name", f"Height ({preset.units.name})", "Jump", "Surface", "Should be", "Result", "Damage", "Check"]
    rows: list[list[Cell]] = [
        [
            title_of(drop, index),
            drop.height * preset.units.per_metre,
            "yes" if drop.jump else "no",
            drop.surface.label,
            expectation(drop),
            verdict.outcome.label,
            verdict.damage,
            {True: "pass", False: "fail", None: ""}[verdict.passed],
        ]
        for index, (drop, verdict) in enumerate(zip(preset.drops, judge_drops(preset), strict=True))
    ]
    return Section("Named drops", header, rows)


def _heights(preset: Preset) -> Section:
    """About twenty round heights, to one past the last change in cost."""
    _, air = modules_of(preset)
    units = preset.units
    top = max(curve_of(preset).heights[-1], preset.fall_damage.deadly_height, 1) * units.per_metre
    step = round_step(top / 25)
    heights = [min(number * step / units.per_metre, LIMIT) for number in range(1, math.ceil(top / step) + 2)]
    stepping, jumping = (
        judge_drops(preset, [NamedDrop(height=h, jump=jump) for h in heights]) for jump in (False, True)
    )
    header = [f"Ledge ({units.name})", "Result", "Damage", "Air time (s)"]
    header += [f"Landing speed ({units.suffix(Quantity.SPEED)})", "Result, jumping", "Damage, jumping"]
    rows: list[list[Cell]] = [
        [
            height * units.per_metre,
            off.outcome.label,
            off.damage,
            fall_time(air, height),
            fall_speed(air, height) * units.per_metre,
            jump.outcome.label,
            jump.damage,
        ]
        for height, off, jump in zip(heights, stepping, jumping, strict=True)
    ]
    return Section("Heights", header, rows)


def csv_sheet(preset: Preset, health: float | None = None) -> str:
    rows: list[list[Cell]] = [["Preset", preset.name]]
    for section in sections(preset, health):
        rows += [[], [section.title], [*section.header], *section.rows]
    return csv_text(rows)


def markdown_sheet(preset: Preset, health: float | None = None) -> str:
    lines = [f"# {_markdown(preset.name)}", "", f"Damage is out of {points(modules_of(preset)[0].max_health)} health."]
    for section in sections(preset, health):
        table: list[list[Cell]] = [[*section.header], *section.rows]
        header, *rows = (" | ".join(map(_markdown, row)) for row in table)
        lines += ["", f"## {section.title}", "", f"| {header} |", "|" + "---|" * len(section.header)]
        lines += [f"| {row} |" for row in rows]
    return "\n".join(lines) + "\n"


def _markdown(value: Cell) -> str:
    if not isinstance(value, str):
        return "" if value is None else short(value)
    text = " ".join(value.split()).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"[\\`*_\[\]|#~$]", r"\\\g<0>", text)
