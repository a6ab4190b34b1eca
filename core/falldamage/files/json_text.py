"""JSON as people save it: with comments and trailing commas, and with a line number for every mistake."""

import json
import re
from typing import Any

from falldamage.errors import InputError, Place, quote

MAX_NESTING = 64
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'  # an unclosed string ends with its line, which keeps the scan linear
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING}|[\[{{,]\s*+,)|,(?=\s*+[\]}}])")
_TOKEN = re.compile(rf"{_STRING}|[\[\]{{}},:]")
_MERGE_MARKER = re.compile(r"^(<{7}|={7}|>{7})", re.MULTILINE)


class Members(dict[str, Any]):
    """A JSON object that remembers a key given twice, which a plain dict would hide."""

    repeated: str | None = None

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        for key, value in pairs:
            if key in self:
                self.repeated = key
            self[key] = value


class LineError(InputError):
    def __init__(self, cause: str, text: str, position: int) -> None:
        super().__init__(cause)
        self.line = text.count("\n", 0, position) + 1


def parse_json(text: str) -> Any:
    if marker := _MERGE_MARKER.search(text):
        cause = f"The file has merge markers ({marker.group()}) from version control. Resolve the conflict first."
        raise LineError(cause, text, marker.start())
    plain = _plain(text)
    if not plain.strip():
        raise InputError("The file is empty.")
    depth = 0
    for token in _TOKEN.finditer(plain):
        depth += (token.group() in "[{") - (token.group() in "]}")
        if depth > MAX_NESTING:
            raise LineError(f"The nesting is deeper than the limit of {MAX_NESTING}.", text, token.start())
    try:
        return json.loads(plain, object_pairs_hook=Members, parse_int=_integer)
    except json.JSONDecodeError as error:
        found = plain[error.pos :].strip().partition("\n")[0]
        detail = f"{error.msg.removesuffix(' at')}, at {quote(found, 30)}" if found else "It ends too early"
        raise LineError(f"This is not valid JSON. {detail}.", text, error.pos) from None


def _integer(digits: str) -> int | float:
    return int(digits) if len(digits) < 20 else float(digits)  # Python refuses very long integers


def _plain(text: str) -> str:
    """Blank out what JSON does not allow, keeping every position."""

    def blank(match: re.Match[str]) -> str:
        return match.group(1) or re.sub(r"[^\n]", " ", match.group())

    return _TRAILING_COMMA.sub(blank, _COMMENT.sub(blank, text))


def squash(key: str) -> str:
    """What safeHeight, safe_height, SafeHeight and Safe Height have in common."""
    return re.sub(r"[\s_-]", "", key).lower()


def line_of(text: str, place: Place) -> int | None:
    """The line of the key at `place` (its last, if repeated), or of the nearest thing around it that is there."""
    wanted = [squash(part) if isinstance(part, str) else part for part in place]
    path: list[str | int] = []
    best, position, previous = 0, None, '""'
    for token in _TOKEN.finditer(_plain(text)):
        mark = token.group()
        if mark == ":":
            path[-1] = squash(json.loads(previous))
        if mark in ":{" and len(path) >= max(best, 1) and path == wanted[: len(path)]:
            best, position = len(path), token.start()
        if mark in "[{":
            path.append(0 if mark == "[" else "")
        elif mark in "]}":
            path.pop()
        elif mark == "," and isinstance(path[-1], int):
            path[-1] += 1
        previous = mark
    return None if position is None else text.count("\n", 0, position) + 1


def dump_json(data: object) -> str:
    return json.dumps(_whole_numbers(data), indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def _whole_numbers(data: object) -> object:
    """4 rather than 4.0, however the value came about, so that diffs show only real changes."""
    if isinstance(data, dict):
        return {key: _whole_numbers(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [_whole_numbers(value) for value in data]
    return int(data) if isinstance(data, float) and data.is_integer() and abs(data) < 1e15 else data
