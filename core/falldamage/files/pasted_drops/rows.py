"""Pasted text as rows of cells, whatever separates them."""

import csv
import io
import re
from typing import NamedTuple

from falldamage.errors import InputError

MAX_CHARACTERS = 2_000_000


class PastedRow(NamedTuple):
    number: int
    """Counted from 1, empty rows included, as a spreadsheet does."""
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def is_number(cell: str) -> bool:
    """Whether it starts like one. "2nd floor" does, so this is a hint and no proof."""
    return re.match(r"[-+−(]?[.,]?[0-9]", cell) is not None


def split_rows(text: str) -> tuple[list[PastedRow], bool]:
    """The rows that are not empty, and whether bare commas separate their cells, which makes "6,5" ambiguous."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The text is longer than the limit of {MAX_CHARACTERS:,} characters.")
    text = re.sub(r"\Asep=.\n", "\n", text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))
    lines = [line for line in text.split("\n") if line.strip()]
    if 2 * sum("|" in line and "\t" not in line for line in lines) > len(lines):
        table, by_comma = [_markdown_cells(line) for line in text.split("\n")], False
    else:
        table, by_comma = _delimited_cells(text)
    rows = [PastedRow(number, [cell.strip() for cell in cells]) for number, cells in enumerate(table, 1)]
    return [row for row in rows if row.filled], by_comma


def _markdown_cells(line: str) -> list[str]:
    if re.fullmatch(r"[\s|:+=-]*", line):  # the rule under the header
        return []
    cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|"))
    without_bold = (re.sub(r"^\*\*(.*)\*\*$", r"\1", cell.strip()) for cell in cells)
    return [re.sub(r"\\(\W|_)", r"\1", cell) for cell in without_bold]


def _delimited_cells(text: str) -> tuple[list[list[str]], bool]:
    if not re.search(r"[\t;]|,[^0-9]|[^0-9],", text):  # lined up with spaces, as in a chat or a manual
        text = re.sub(r"(?<=\S) {2,}(?=\S)", "\t", text)
    unquoted = re.sub(r'(?<![0-9])"[^"\n]*"', "", text)
    lines = [
        line for line in unquoted.split("\n") if re.search(r"[\t;,]", line)
    ]  # a title has no separator, and is not counted
    mark = next((mark for mark in "\t;" if 2 * sum(mark in line for line in lines) > len(lines)), None)
    if mark is None and "," not in re.sub(r"(?m)^ *[0-9]+,[0-9]+ *[a-z]* *$", "", unquoted):
        mark = ";" if ";" in unquoted else "\t"  # at most a lone column of numbers with decimal commas
    if mark is None and ", " in unquoted and not re.search(r"[^0-9],[^ \n]|,[^0-9 \n]", unquoted):
        text, mark = re.sub(r'("[^"\n]*")|, ', lambda match: match[1] or "\t", text), "\t"  # typed: Attic, 6,5, hurts
    reader = csv.reader(io.StringIO(text), delimiter=mark or ",", skipinitialspace=True)
    try:
        return list(reader), mark is None
    except csv.Error as error:
        raise InputError(f"Row {reader.line_num} cannot be read: {error}.") from None
