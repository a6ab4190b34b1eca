"""A pasted table as named drops, with a word on everything that was skipped or guessed."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from falldamage.errors import InputError, quote
from falldamage.files.pasted_drops.cells import CellReader, DropValues, is_blank
from falldamage.files.pasted_drops.headings import Heading, find_columns, header_strength
from falldamage.files.pasted_drops.rows import PastedRow, is_number, split_rows
from falldamage.model.building import build
from falldamage.model.drops import NamedDrop, Outcome
from falldamage.model.fields import spec_of
from falldamage.model.names import listed, unknown_name
from falldamage.model.preset import Preset

_SEARCHED_FOR_HEADER = 50
_MOST_LISTED = 5
_DECIMAL_COMMA = re.compile(r"[0-9]+,[0-9]{1,2} *[a-z]*")
_THOUSANDS_POINT = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3} *[a-z]*")
_TOTAL = re.compile(
    r"(?:grand |sub-? ?)?(?:totals?|sum|summe|gesamt|average|avg|mean|median|count|Σ)(?: \(.*\)| height| drops)?\W*"
    r"|.* (?:sub)?total:?",
    re.IGNORECASE,
)


class Paste(NamedTuple):
    drops: tuple[NamedDrop, ...]
    notes: tuple[str, ...]
    """Sentences on the rows and columns that were skipped, the guesses, and the names that the preset lacks."""


def read_paste(text: str, preset: Preset, pixels_per_metre: float | None = None) -> Paste:
    """Bare heights are in the preset's units, unless the table names one. A bad cell raises an InputError.

    `pixels_per_metre` is the open level's, for heights such as "80px".
    """
    return _PastedTable(text, preset, pixels_per_metre).read()


class _PastedTable:
    def __init__(self, text: str, preset: Preset, pixels_per_metre: float | None) -> None:
        self.preset = preset
        self.reader_for = partial(CellReader, preset, pixels_per_metre=pixels_per_metre)
        self.rows, self.by_comma = split_rows(text)
        self.has_decimal_commas = any(_DECIMAL_COMMA.fullmatch(cell) for row in self.rows for cell in row.cells)
        self.skipped: dict[str, list[PastedRow]] = {}
        """By the reason."""
        self.unused_damage: list[int] = []
        self.header = self._take_header()
        self.columns = find_columns(self.header, self._fits)

    def read(self) -> Paste:
        drops: list[NamedDrop] = []
        for row in self.rows:
            try:
                if reason := self._reason_to_skip(row):
                    self.skipped.setdefault(reason, []).append(row)
                else:
                    drops.append(self._drop(row))
                    if row is self.rows[-1] and _is_bare_sum(drops):
                        self.skipped.setdefault("a total", []).append(row)
                        drops.pop()
            except InputError as error:
                raise InputError(f"Row {row.number}: {error}") from None
        if not drops:
            without_height = self.skipped.get("no height") if self.header else None
            cause = f"Row {without_height[0].number}: Height is missing." if without_height else "There are no rows."
            raise InputError(f"{cause} Copy rows with a name and a height, such as: Attic, 6.5, hurts")
        unknown = dict.fromkeys(islice(_name_notes(drops, self.preset), _MOST_LISTED))
        return Paste(tuple(drops), (*self._row_notes(), *self._column_notes(), *unknown))

    def _take_header(self) -> list[str]:
        """Leaves in `rows` only those under the header, down to where another table begins."""
        header = max(self.rows[:_SEARCHED_FOR_HEADER], key=header_strength, default=None)
        if header is None or not header_strength(header):
            return []
        start = self.rows.index(header)
        above, below = self.rows[:start], [row for row in self.rows[start + 1 :] if row.cells != header.cells]
        if len(header.filled) == 1 and any(len(row.filled) > 1 for row in below):
            return []  # a title such as "Drops", over rows with no header
        end = next((at for at, row in enumerate(below) if len(row.filled) > 1 and header_strength(row) > 1), len(below))
        self.rows = below[:end]
        self.skipped = {"above the header": above, "another table": below[end:]}
        return header.cells

    def _fits(self, key: str, heading: Heading) -> bool:
        reader = self.reader_for()
        cells = {row.cell(heading.column) for row in self.rows if len(row.filled) > 1 or len(self.header) == 1}
        try:
            read = [reader.read(key, cell, heading.unit) for cell in cells if not is_blank(cell)]
            drops = [build(NamedDrop, {"height": 0} | values) for values in read]
        except InputError:
            return False
        return bool(drops) and not any(_name_notes(drops, self.preset))

    def _reason_to_skip(self, row: PastedRow) -> str | None:
        words = [cell for cell in row.filled if not is_number(cell) and not is_blank(cell)]
        # A title, a section's name or a footnote.
        is_remark = len(row.filled) == 1 and not is_number(row.filled[0]) and len(self.header) != 1
        if is_remark or (self.header and is_blank(row.cell(self.columns["height"].column))):
            return "no height"
        # A row that says more in words, such as "Total, 30, kills", is a drop with an odd name.
        return "a total" if len(words) == 1 and _TOTAL.fullmatch(words[0][:200]) else None

    def _drop(self, row: PastedRow) -> NamedDrop:
        values = self._by_header(row) if self.header else self._by_content(row.filled)
        least, most = values.get("min_damage"), values.get("max_damage")
        if least is not None or most is not None:
            values["expect"] = values.get("expect") or (Outcome.SAFE if most == 0 else Outcome.HURT)
            if values["expect"] is not Outcome.HURT:
                values |= {"min_damage": None, "max_damage": None}
                if least or most:
                    self.unused_damage.append(row.number)
        return build(NamedDrop, values)

    def _by_header(self, row: PastedRow) -> DropValues:
        if self.by_comma and any(row.cells[len(self.header) :]):
            raise InputError("It has more cells than the header. Put a number with a decimal comma in quotes.")
        cells = {key: row.cell(heading.column) for key, heading in self.columns.items()}
        reader, row_unit = self.reader_for(cells.get("variant", "")), cells.pop("unit", "")
        values: DropValues = {}
        for key, cell in cells.items():
            if cell if key == "name" else not is_blank(cell):
                self._add(values, reader, key, cell, self.columns[key].unit or row_unit)
        return values

    def _by_content(self, cells: Sequence[str]) -> DropValues:
        """Without a header: an optional name, the height, and then the rest in any order."""
        rest = list(cells)
        reader = self.reader_for(next((cell for cell in rest[1:] if self.reader_for(cell).variant), ""))
        values: DropValues = {}
        named_by_number = len(rest) > 1 and is_number(rest[1]) and not (self.by_comma and rest[0].isdecimal())
        if named_by_number or not is_number(rest[0]):
            self._add(values, reader, "name", rest.pop(0))
        if len(rest) > 1 and self.by_comma and rest[0].isdecimal() and re.fullmatch(r"[0-9]+ *[a-z]*", rest[1]):
            joined = f"{rest[0]},{rest[1]}"
            raise InputError(
                f"{quote(joined)} is ambiguous between commas. Write {joined.replace(',', '.')}, or add a header."
            )
        self._add(values, reader, "height", rest[0])
        for cell in rest[1:]:
            if not is_blank(cell):
                self._add(values, reader, reader.guess_key(cell, values), cell)
        return values

    def _add(self, values: DropValues, reader: CellReader, key: str, cell: str, unit: str = "") -> None:
        if self.has_decimal_commas and key != "name" and _THOUSANDS_POINT.fullmatch(cell):
            raise InputError(f"{quote(cell)} is ambiguous beside decimal commas: leave out the thousands separators.")
        for field, value in reader.read(key, cell, unit).items():
            earlier = values.get(field)
            if isinstance(earlier, tuple) and isinstance(value, tuple):
                values[field] = tuple(dict.fromkeys(earlier + value))
            elif field == "expect" and earlier and value and earlier != value:
                raise InputError(f"{quote(cell)} contradicts another cell of this row.")
            elif value is not None:
                values[field] = value

    def _row_notes(self) -> Iterator[str]:
        for reason, rows in self.skipped.items():
            if len(rows) == 1:
                yield f"Skipped row {rows[0].number}, {quote(rows[0].filled[0], 30)} ({reason})."
            elif rows and reason in ("above the header", "another table"):
                yield f"Skipped rows {rows[0].number} to {rows[-1].number} ({reason})."
            elif rows:
                yield f"Skipped {_listed('row', [row.number for row in rows])} ({reason})."
        if self.unused_damage:
            yield f"Skipped the damage in {_listed('row', self.unused_damage)}: only a drop that hurts has an amount."

    def _column_notes(self) -> Iterator[str]:
        if not self.header:
            return
        used = {heading.column for heading in self.columns.values()}
        filled = sorted({column for row in self.rows for column, cell in enumerate(row.cells) if cell} - used)
        titles = {column: quote(text, 30) for column, text in enumerate(self.header) if text}
        if filled:
            yield f"Skipped {_listed('column', [titles.get(column, column + 1) for column in filled])}."
        for key, heading in self.columns.items():
            if heading.guessed:
                meaning = {"range": "Damage", "unit": "Unit"}.get(key) or spec_of(NamedDrop, key).label
                yield f"Read column {titles[heading.column]} as {meaning}."


def _is_bare_sum(drops: Sequence[NamedDrop]) -> bool:
    """Whether the last is a total with no label: it has no name, and is as high as all the named ones together."""
    *above, last = drops
    if last.name or len(above) < 2 or not all(drop.name for drop in above):
        return False
    return math.isclose(last.height, sum(drop.height for drop in above))


def _name_notes(drops: Sequence[NamedDrop], preset: Preset) -> Iterator[str]:
    """The drops keep such names, since the modifier or the variant may be added next."""
    for variant in dict.fromkeys(drop.variant for drop in drops):
        known = preset.modifier_names_of(variant)
        if variant is not None and variant not in preset.variant_names:
            yield unknown_name("variant", variant, preset.variant_names)
        names = dict.fromkeys(name for drop in drops if drop.variant == variant for name in drop.modifiers)
        yield from (unknown_name("modifier", name, known) for name in names if name not in known)


def _listed(noun: str, items: Sequence[object]) -> str:
    """Such as "row 3", or "rows 3, 5 and 9"."""
    return f"{noun}{'s' * (len(items) > 1)} {listed([str(item) for item in items], _MOST_LISTED)}"
