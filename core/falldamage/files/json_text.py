"""JSON as people save it: with comments and trailing commas, and with a line number for every mistake."""

import json
import re
from collections.abc import Iterator
from typing import Any

from falldamage.errors import InputError, Place, quote

MAX_NESTING = 64
END = -1
"""As the last part of a place: the bracket that closes an object or a list."""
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


def comments_in(text: str) -> Iterator[tuple[int, str]]:
    """Each comment's position and text. One that the end of the file cuts off is closed."""
    for match in _COMMENT.finditer(text):
        if not match.group(1):
            words = match.group().rstrip()
            is_open = words.startswith("/*") and not words[2:].endswith("*/")
            yield match.start(), f"{words} */" if is_open else words


def places_in(text: str) -> Iterator[tuple[Place, int]]:
    """Where each key, each object or list in a list, and each END stands in valid JSON. Keys are squashed."""
    path: list[str | int] = []
    key, key_position = '""', 0
    for token in _TOKEN.finditer(_plain(text)):
        mark = token.group()
        if mark == ":":
            path[-1] = squash(json.loads(key))
            yield tuple(path), key_position
        elif mark in "[{":
            if not path or isinstance(path[-1], int):
                yield tuple(path), token.start()
            path.append(0 if mark == "[" else "")
        elif mark in "]}":
            path.pop()
            yield (*path, END), token.start()
        elif mark != ",":
            key, key_position = mark, token.start()
        elif isinstance(path[-1], int):
            path[-1] += 1


def line_of(text: str, place: Place) -> int | None:
    """The line of the key at `place` (its last, if repeated), or of the nearest thing around it that is there."""
    wanted = tuple(squash(part) if isinstance(part, str) else part for part in place)
    best, position = 1, None
    for found, start in places_in(text):
        if len(found) >= best and found == wanted[: len(found)]:
            best, position = len(found), start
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
