"""What a preset file holds beside its values: comments and `$schema`. Saving puts them back where they stood."""

import json
from bisect import bisect
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from falldamage.errors import InputError, Place
from falldamage.files.json_text import END, comments_in, parse_json, places_in, squash
from falldamage.files.text import decode

_AFTER_EVERYTHING: Place = (END, END)


class Comment(NamedTuple):
    text: str
    place: Place
    """The key or list entry that it is about."""
    is_beside: bool
    """It ends that entry's line. Any other comment stands above it."""


class Remarks(NamedTuple):
    schema: object = None
    comments: tuple[Comment, ...] = ()
    values: Any = None
    """The file's parsed JSON, by which a list's entry is found again after the list has changed."""
    folder: Path | None = None
    """Where a relative `$schema` starts."""

    @property
    def texts(self) -> set[str]:
        return {comment.text for comment in self.comments} | ({str(self.schema)} if self.schema else set())


def read_remarks(data: bytes, folder: Path | None = None) -> Remarks:
    """There are none in a file that is no JSON object."""
    try:
        values = parse_json(text := decode(data))
    except InputError:
        return Remarks()
    if not isinstance(values, dict):
        return Remarks()
    found = list(comments_in(text))
    starts = dict(places_in(text)) if found else {}
    places, positions = [*starts, _AFTER_EVERYTHING], list(starts.values())
    comments = []
    for position, words in found:
        following, line_start = bisect(positions, position), text.rfind("\n", 0, position) + 1
        is_beside = following > 0 and positions[following - 1] >= line_start
        place = places[following - 1 if is_beside else following]
        if is_beside and place[-1:] == (END,) and starts[place[:-1]] >= line_start:
            place = place[:-1]  # after a whole object on one line, it is about that object
        comments.append(Comment(words, place, is_beside))
    return Remarks(values.get("$schema"), tuple(comments), values, folder)


def with_comments(text: str, remarks: Remarks) -> str:
    """`text` is JSON with one key to a line. A comment whose entry is gone moves up to what held that entry."""
    if not remarks.comments:
        return text
    lines, values = text.split("\n"), json.loads(text)
    line_ends = [position for position, character in enumerate(text) if character == "\n"]
    rows = {place: bisect(line_ends, position) for place, position in places_in(text)}
    rows[_AFTER_EVERYTHING] = len(lines) - 1
    above: dict[int, list[str]] = defaultdict(list)
    beside: dict[int, str] = {}
    for comment in remarks.comments:
        place = wanted = _place_now(comment.place, remarks.values, values)
        while place not in rows:
            place = place[:-1]
        row = rows[place]
        if comment.is_beside and place == wanted and row not in beside:
            beside[row] = f" {comment.text}"
        else:
            indent = " " * (len(lines[row]) - len(lines[row].lstrip()) + 2 * lines[row].lstrip().startswith(("]", "}")))
            above[row].append(f"{indent}{comment.text}\n")
    return "\n".join("".join(above[row]) + line + beside.get(row, "") for row, line in enumerate(lines))


def _place_now(place: Place, before: Any, now: Any) -> Place:
    """The same place in the new values, where a list's entries may have moved."""
    if place[:1] in ((), (END,)):
        return place
    part = place[0]
    if isinstance(before, dict) and isinstance(now, dict):
        return (part, *_place_now(place[1:], _member(before, part), _member(now, part)))
    if isinstance(before, list) and isinstance(now, list) and isinstance(part, int):
        index = _index_now(part, before, now)
        return (index, *_place_now(place[1:], before[part], now[index] if index < len(now) else None))
    return place


def _index_now(index: int, before: list[Any], now: list[Any]) -> int:
    """By name; or else by position, for an entry that was renamed. Past the end for one that is gone."""
    old_names, names = [_name_of(entry) for entry in before], [_name_of(entry) for entry in now]
    name = old_names[index]
    if name in names and old_names.count(name) == 1:
        return names.index(name)
    is_another = index >= len(now) or (names[index] != name and names[index] in old_names)
    return len(now) if is_another else index


def _name_of(entry: object) -> object:
    return (_member(entry, "name") or _member(entry, "path")) if isinstance(entry, dict) else None


def _member(values: dict[str, Any], squashed: str | int) -> Any:
    return next((value for key, value in values.items() if squash(key) == squashed), None)
