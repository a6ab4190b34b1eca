"""Named drops from rows copied out of a spreadsheet."""

import csv
import io
import re
from collections.abc import Sequence

from falldamage.errors import InputError, quote
from falldamage.files.reading import read_switch
from falldamage.model.drops import NamedDrop, Outcome, Surface
from falldamage.model.edit import build
from falldamage.model.expression import parse_field
from falldamage.model.fields import spec_of
from falldamage.model.units import LENGTHS, METRES, Units

MAX_CHARACTERS = 2_000_000


def _words(table: dict[object, str]) -> dict[str, object]:
    return {word: meaning for meaning, words in table.items() for word in words.split()}


_HEADINGS = _words(
    {
        "name": "name drop dropname label title place location",
        "height": "height ledge ledgeheight dropheight fallheight fall",
        "jump": "jump jumping jumps leavesby",
        "surface": "surface landson landing",
        "water_depth": "waterdepth depth",
        "expect": "expect expected expectation shouldbe should outcome intent",
        "min_damage": "mindamage min minimum minimumdamage atleast",
        "max_damage": "maxdamage max maximum maximumdamage atmost",
        "range": "damagerange range",
        "unit": "unit units",
    }
)
_OUTCOMES = _words(
    {
        Outcome.SAFE: "safe free",
        Outcome.HURT: "hurt hurts",
        Outcome.DEAD: "dead deadly kill kills lethal fatal dies death",
        None: "anything any",
    }
)
_SURFACES = _words({Surface.GROUND: "ground floor", Surface.WATER: "water", Surface.NO_FALL_DAMAGE: "nofalldamage"})
_JUMPS = _words({True: "jump jumping jumps x y wahr ja", False: "step stepping steppingoff stepoff n falsch nein"})
_AMOUNT = r"([0-9.,]+)"
_RANGE = re.compile(rf"{_AMOUNT} ?(?:to|-|–|—) ?{_AMOUNT}|at least {_AMOUNT}|at most {_AMOUNT}")


def parse_drops(text: str, units: Units = METRES) -> tuple[NamedDrop, ...]:
    """Rows split by tabs, semicolons or commas. Bare heights are in `units`, unless the header names a unit."""
    rows, by_comma = _rows(text)
    start = next((index for index, (_, cells) in enumerate(rows[:10]) if _is_header(cells)), None)
    header = [] if start is None else rows[start][1]
    has_decimal_commas = any(re.fullmatch(r"[0-9]+,[0-9]{1,2} *[a-z]*", cell) for _, cells in rows for cell in cells)
    drops = []
    for number, cells in rows if start is None else rows[start + 1 :]:
        try:
            if has_decimal_commas:
                _refuse_thousands(cells)
            if cells != header:
                values = _by_header(cells, header, units) if header else _by_content(cells, units, by_comma)
                drops.append(build(NamedDrop, values))
        except InputError as error:
            raise InputError(f"Row {number}: {error}") from None
    if not drops:
        raise InputError("There are no rows to paste. Copy rows with a name and a height, such as: Attic, 6.5, hurts")
    return tuple(drops)


def _rows(text: str) -> tuple[list[tuple[int, list[str]]], bool]:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The text is longer than the limit of {MAX_CHARACTERS:,} characters.")
    text = re.sub(r"\Asep=.\n", "\n", text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))
    if not re.search(r"[\t;]|,[^0-9]|[^0-9],", text):  # lined up with spaces, as in a chat or a manual
        text = re.sub(r"(?<=\S) {2,}(?=\S)", "\t", text)
    unquoted = re.sub(r'(?<![0-9])"[^"\n]*"', "", text)
    lines = [line for line in unquoted.split("\n") if line.strip()]
    mark = next((mark for mark in "\t;" if 2 * sum(mark in line for line in lines) > len(lines)), None)
    if mark is None and "," not in re.sub(r"(?m)^ *[0-9]+,[0-9]+ *[a-z]* *$", "", unquoted):
        mark = ";" if ";" in unquoted else "\t"  # at most a lone column of numbers with decimal commas
    if mark is None and ", " in unquoted and not re.search(r"[^0-9],[^ \n]|,[^0-9 \n]", unquoted):
        text, mark = re.sub(r'("[^"\n]*")|, ', lambda match: match[1] or "\t", text), "\t"  # typed: Attic, 6,5, hurts
    reader = csv.reader(io.StringIO(text), delimiter=mark or ",", skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise InputError(f"Row {reader.line_num} cannot be read: {error}.") from None
    return [row for row in rows if any(row[1])], mark is None


def _refuse_thousands(cells: Sequence[str]) -> None:
    for cell in cells:
        if re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3} *[a-z]*", cell):
            raise InputError(f"{quote(cell)} is ambiguous beside decimal commas: leave out the thousands separators.")


def _word(cell: str) -> str:
    return re.sub(r"[\s_.:-]", "", cell).lower()


def _heading(cell: str) -> tuple[object, str]:
    """What a column holds, and the unit in a heading such as "Height (ft)"."""
    match = re.fullmatch(r"(.*?)(?: ?[(\[](.*)[)\]]| in (\w+)|[ _](m|cm|ft))?", cell[:100], re.DOTALL)
    assert match
    return _HEADINGS.get(_word(match[1])), match[2] or match[3] or match[4] or ""


def _is_header(cells: Sequence[str]) -> bool:
    return any(_heading(cell)[0] == "height" for cell in cells) and not any(map(_is_number, cells))


def _is_number(cell: str) -> bool:
    return re.match(r"[-+−(]?[.,]?[0-9]", cell) is not None


def _by_header(cells: Sequence[str], header: Sequence[str], units: Units) -> dict[str, object]:
    """Columns with other headings, such as notes, are passed over."""
    if any(cells[len(header) :]):
        raise InputError("It has more cells than the header. Put a number with a decimal comma in quotes.")
    columns = [(cell, *_heading(heading)) for cell, heading in zip(cells, header, strict=False) if cell]
    row_unit = next((cell for cell, key, _ in columns if key == "unit"), "")
    values: dict[str, object] = {}
    for cell, key, unit in columns:
        if key not in (None, "unit", *values):
            is_length = key in ("height", "water_depth")
            values |= _read(str(key), cell, _named_units(unit or row_unit, units) if is_length else units)
    return values


def _named_units(name: str, shown: Units) -> Units:
    if name.lower() in ("", "unit", "units", shown.name.lower()):
        return shown
    if name.lower() not in LENGTHS:
        raise InputError(f"The table's unit, {quote(name)}, is not known. Use m, cm, ft, in or the display units.")
    return Units(name=name)


def _by_content(cells: Sequence[str], units: Units, by_comma: bool) -> dict[str, object]:
    """Without a header: an optional name, the height, and then the rest in any order."""
    rest = [cell for cell in cells if cell]
    values: dict[str, object] = {}
    named_by_number = len(rest) > 1 and _is_number(rest[1]) and not (by_comma and rest[0].isdecimal())
    if named_by_number or not _is_number(rest[0]):
        values |= _read("name", rest.pop(0), units)
    if len(rest) > 1 and by_comma and rest[0].isdecimal() and re.fullmatch(r"[0-9]+ *[a-z]*", rest[1]):
        joined = f"{rest[0]},{rest[1]}"
        raise InputError(
            f"{quote(joined)} is ambiguous between commas. Write {joined.replace(',', '.')}, or add a header."
        )
    for index, cell in enumerate(rest):
        values |= _read(_guess_column(cell, values) if index else "height", cell, units)
    return values


def _guess_column(cell: str, values: dict[str, object]) -> str:
    word = _word(cell)
    if word in _SURFACES:
        return "surface"
    if _RANGE.fullmatch(cell.lower()):
        return "range"
    if _is_number(cell) and "expect" in values:
        return "max_damage" if "min_damage" in values else "min_damage"
    return "jump" if word in _JUMPS or isinstance(read_switch(cell), bool) else "expect"


def _read(key: str, cell: str, units: Units) -> dict[str, object]:
    if key == "name":
        return {key: re.sub(r"^'(?=\s*[=+@-])", "", cell)}  # the guard that an exported sheet puts on =1+1
    if key == "jump":
        return {key: _JUMPS.get(_word(cell), read_switch(cell))}
    if key == "surface":
        return {key: _SURFACES.get(_word(cell), cell)}
    if key == "expect":
        return _read_expectation(cell)
    if key == "range":
        return read_range(cell)
    return {key: parse_field(cell, spec_of(NamedDrop, key), units)}


def _read_expectation(cell: str) -> dict[str, object]:
    """Text such as "kills" or "Hurts, 10 to 20", as a named drop's values."""
    word, rest = re.split(r"[\s,:(]+|$", cell.strip().lower(), maxsplit=1)
    if word not in _OUTCOMES:
        raise InputError(f"{quote(cell)} is not safe, hurts or kills.")
    return {"expect": _OUTCOMES[word], **(read_range(rest.rstrip(")")) if rest else {})}


def read_range(cell: str) -> dict[str, object]:
    match = _RANGE.fullmatch(" ".join(cell[:100].lower().split()))
    if not match:
        raise InputError(f"{quote(cell)} is not a damage range, such as 10 to 20.")
    bounds = {"min_damage": match[1] or match[3], "max_damage": match[2] or match[4]}
    return {key: parse_field(text, spec_of(NamedDrop, key)) for key, text in bounds.items() if text}
