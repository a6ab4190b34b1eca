"""The metrics sheet: ledges, walls and gaps, the named drops and a table of heights, in the designer's units."""

import math
import re
from collections.abc import Collection
from typing import NamedTuple

from falldamage.analysis.metrics import Boundary, measure, measure_variants
from falldamage.analysis.named_drops import expectation, judge_drops, title_of
from falldamage.analysis.reach import figures_to_show, reach_by_class, size_text
from falldamage.export.cells import Cell, csv_text
from falldamage.model.drops import NamedDrop
from falldamage.model.fields import LIMIT, Quantity
from falldamage.model.names import listed
from falldamage.model.playing import class_name
from falldamage.model.preset import Preset
from falldamage.model.units import points, round_step, short
from falldamage.model.varying import as_played
from falldamage.simulation.character import modules_of
from falldamage.simulation.flight import Flight
from falldamage.simulation.judge import PresetJudge


class SheetTable(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[Cell]]


def sections(preset: Preset, health: float | None = None, unmeasured: Collection[int] = ()) -> list[SheetTable]:
    """`unmeasured` are the rows of the drops whose pin could not be measured. They neither pass nor fail."""
    drops = _drops(preset, unmeasured)
    tables = [boundary_section(preset, health), _variants(preset, health), _reach(preset), drops, _heights(preset)]
    return [table for table in tables if table.rows]


def boundary_section(preset: Preset, health: float | None = None) -> SheetTable:
    scale, length, speed = preset.units.per_metre, *map(preset.units.suffix, (Quantity.LENGTH, Quantity.SPEED))

    def cells(ledge: Boundary | str) -> list[Cell]:
        if isinstance(ledge, str):
            return [ledge, None, None]
        return [ledge.height * scale, ledge.air_time, ledge.landing_speed * scale]

    found, header = measure(preset, health), ["Ledge"]
    rows: list[list[Cell]] = [[name] for name in found.names()]
    for heading, side in found.by_leaving().items():
        how = "" if side is found.stepping else f", {heading.lower()}"
        header += [f"{heading} ({length})", f"Air time{how} (s)", f"Landing speed{how} ({speed})"]
        for row, ledge in zip(rows, side.figures(), strict=True):
            row += cells(ledge)
    return SheetTable("Metrics", header, rows)


def _variants(preset: Preset, health: float | None) -> SheetTable:
    """The character and each variant side by side."""
    if not preset.variants:
        return SheetTable("Variants", [], [])
    scale, variants = preset.units.per_metre, measure_variants(preset, health)
    columns = [measure(preset, health), *variants.values()]
    names = [*columns[0].names()[:-1], "Survivable when hurt, below"]
    if any(each.free_below for each in columns):
        names[0] = next(each for each in columns if each.free_below).names()[0]
    rows: list[list[Cell]] = [
        ["Max Health", preset.full_health, *(as_played(preset, name).full_health for name in variants)],
        ["Health when hurt", *(each.health for each in columns)],
    ]
    for how, sides in (
        ("stepping off", [each.stepping for each in columns]),
        ("highest jump", [each.air_jumping for each in columns]),
    ):
        for name, *ledges in zip(names, *(side.figures() for side in sides), strict=True):
            heights = (ledge if isinstance(ledge, str) else ledge.height * scale for ledge in ledges)
            rows.append([f"{name} ({preset.units.name}, {how})", *heights])
    return SheetTable("Variants", ["Figure", preset.name, *variants], rows)


def _reach(preset: Preset) -> SheetTable:
    """A row for each class. Each figure has the moves that it takes beside it."""
    units, classes = preset.units, reach_by_class(preset)
    names, has_rescue = figures_to_show(*classes.values()), any(each.rescue for each in classes.values())
    header = ["Class", *(title for name in names for title in (f"{name} ({units.name})", f"{name} takes"))]
    rows: list[list[Cell]] = []
    for variant, reach in classes.items():
        row: list[Cell] = [class_name(preset, variant)]
        for size, uses in (reach.limits[name] for name in names):
            row += [size * units.per_metre if math.isfinite(size) else size_text(size, units), listed(uses.labels)]
        rows.append(row + [reach.rescue] * has_rescue)
    return SheetTable("Walls and gaps", header + ["Drops"] * has_rescue, rows)


def _drops(preset: Preset, unmeasured: Collection[int]) -> SheetTable:
    header = ["Name", f"Height ({preset.units.name})", "Jump", "Surface", "Should be", "Result", "Damage", "Check"]
    rows: list[list[Cell]] = [
        [
            title_of(drop, index),
            drop.height * preset.units.per_metre,
            "yes" if drop.jump else "no",
            drop.surface.label,
            expectation(drop),
            check.outcome.label,
            check.damage,
            "not measured" if index in unmeasured else {True: "pass", False: "fail", None: ""}[check.passed],
        ]
        for index, (drop, check) in enumerate(zip(preset.drops, judge_drops(preset), strict=True))
    ]
    if any(drop.modifiers or drop.variant for drop in preset.drops):
        header += ["With", "Variant"]
        for row, drop in zip(rows, preset.drops, strict=True):
            row += [", ".join(drop.modifiers), drop.variant or ""]
    return SheetTable("Named drops", header, rows)


def _heights(preset: Preset) -> SheetTable:
    """About twenty round heights, to one past the last change in cost."""
    _, air = modules_of(preset)
    units = preset.units
    everyone = [as_played(preset, name) for name in (None, *preset.variant_names)]
    top = max(1, *(_last_change(each) for each in everyone)) * units.per_metre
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
            Flight.of(air).fall_time(height),
            Flight.of(air).fall_speed(height) * units.per_metre,
            jump.outcome.label,
            jump.damage,
        ]
        for height, off, jump in zip(heights, stepping, jumping, strict=True)
    ]
    for name in preset.variant_names:
        header.append(f"Damage, {name}")
        checks = judge_drops(preset, [NamedDrop(height=height, variant=name) for height in heights])
        for row, check in zip(rows, checks, strict=True):
            row.append(check.damage)
    return SheetTable("Heights", header, rows)


def _last_change(preset: Preset) -> float:
    settled = PresetJudge(preset).curve().settles_at()
    return settled if preset.damage_curve else max(settled, preset.fall_damage.deadly_height)


def csv_sheet(preset: Preset, health: float | None = None, unmeasured: Collection[int] = ()) -> str:
    rows: list[list[Cell]] = [["Preset", preset.name]]
    for section in sections(preset, health, unmeasured):
        rows += [[], [section.title], [*section.header], *section.rows]
    return csv_text(rows)


def markdown_sheet(preset: Preset, health: float | None = None, unmeasured: Collection[int] = ()) -> str:
    lines = [f"# {_markdown(preset.name)}", "", f"Damage is out of {points(modules_of(preset)[0].max_health)} health."]
    for section in sections(preset, health, unmeasured):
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
