"""Which row of a pasted table is its header, and what each column holds."""

import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from falldamage.files.pasted_drops.cells import by_word
from falldamage.files.pasted_drops.rows import PastedRow, is_number

_UNAMBIGUOUS = by_word(
    {
        "name": "name label title place location",
        "height": "height",
        "jump": "jump jumps jumped jumping leavesby",
        "surface": "surface landson landon",
        "water_depth": "depth waterdepth",
        "modifiers": "with modifier modifiers",
        "variant": "variant",
        "expect": "expect expected expectation shouldbe should outcome intent",
        "min_damage": "min minimum atleast",
        "max_damage": "max maximum atmost",
        "range": "damage dmg range",
        "unit": "unit units",
    }
)
"""Headings that mean one thing, by the key of a named drop."""

_AMBIGUOUS = {
    "height": ("drop", "fall", "distance", "ledge"),
    "name": ("ledge", "drop", "fall", "where", "spot", "room", "id", "no", "number"),
    "expect": ("result", "target", "want", "wanted"),
    "surface": ("landing", "ground", "floor"),
    "modifiers": ("gear",),
    "variant": ("class", "character"),
}
"""Headings that may mean several things, likeliest first. One is used only where no clear heading has its key."""

_PADDING = {
    "name": "drop fall ledge",
    "height": "drop fall ledge",
    "jump": "off is with from a player",
    "surface": "landing type",
    "modifiers": "landing",
    "variant": "character player name",
    "expect": "result outcome expected intended wanted desired target it",
    "min_damage": "damage dmg fall expected",
    "max_damage": "damage dmg fall expected",
    "range": "damage fall expected intended wanted desired target taken",
    "unit": "height length",
}
"""Words that may stand beside a clear heading: "Drop height" is a height, and "Jump height" is not."""


class Heading(NamedTuple):
    column: int
    text: str
    unit: str = ""
    guessed: bool = False


def _words_and_unit(text: str) -> tuple[list[str], str]:
    """For "Fall Height (ft)?", that is ["fall", "height"] and "ft"."""
    bare = " ".join(text[:100].split()).rstrip("?:*. ")
    match = re.fullmatch(r"(.*?)(?: ?[(\[](.*)[)\]]| in (\w+)|[ _,/]+(m|cm|ft)| ?(%))?", bare, re.IGNORECASE)
    assert match
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", match[1]).lower())
    return [word for word in words if word not in ("the", "of")], next(filter(None, match.groups()[1:]), "")


def _unambiguous_key(words: list[str]) -> str | None:
    if key := _UNAMBIGUOUS.get("".join(words)):
        return key
    for key, padding in _PADDING.items():
        for word in words:
            run_together = [word.replace(extra, "", 1) for extra in padding.split()]  # "dropheight"
            if key in map(_UNAMBIGUOUS.get, [word, *run_together]) and set(words) <= {word, *padding.split()}:
                return key
    return None


def _ambiguous_rank(words: list[str], key: str) -> int | None:
    """How likely it is that the heading means `key`, where 0 is likeliest. A misspelt heading comes last."""
    likely = _AMBIGUOUS.get(key, ())
    if words and set(words) <= {*likely, *_PADDING.get(key, "").split()} and words[-1] in likely:
        return likely.index(words[-1])
    spellings = [word for word, meaning in _UNAMBIGUOUS.items() if meaning == key]
    word = "".join(words)
    misspelt = [near for near in get_close_matches(word, spellings, cutoff=0.82) if near[0] == word[0]]
    return len(likely) if misspelt else None


def header_strength(row: PastedRow) -> int:
    """How much a row looks like the header: 0 without a heading for the height, and more for each known heading."""
    if any(map(is_number, row.cells)):
        return 0
    headings = [_words_and_unit(cell)[0] for cell in row.filled[:100]]
    keys = set(map(_unambiguous_key, headings)) - {None}
    if "height" in keys:
        return len(keys) + 2
    return len(keys) + 1 if any(_ambiguous_rank(words, "height") is not None for words in headings) else 0


def find_columns(header: Sequence[str], fits: Callable[[str, Heading], bool]) -> dict[str, Heading]:
    """The column of each key. `fits(key, heading)` says whether all the cells below could be that key's."""
    found: dict[str, Heading] = {}
    unclear: list[tuple[list[str], Heading]] = []
    previous: list[str] = []
    for column, text in enumerate(header):
        words, unit = _words_and_unit(text)
        # In an exported sheet, Should be is followed by what the drop costs now: its Result and its Damage.
        is_cost_now = (previous, words) == (["result"], ["damage"]) and "expect" in found
        if (key := _unambiguous_key(words)) is None:
            unclear.append((words, Heading(column, text, unit, guessed=True)))
        elif not is_cost_now:
            found.setdefault(key, Heading(column, text, unit))
        previous = words
    for key in dict.fromkeys([*_AMBIGUOUS, *_UNAMBIGUOUS.values()]):
        if key not in found:
            ranked = [
                (not heading.unit, rank, heading)  # "Ledge (m)" is a length more surely than "Drop" is
                for words, heading in unclear
                if (rank := _ambiguous_rank(words, key)) is not None and heading not in found.values()
            ]
            fitting = [heading for *_, heading in sorted(ranked) if fits(key, heading)]
            # Without a height there is no drop, so its likeliest column is read, and the bad cell gets named.
            if fitting or (ranked and key == "height"):
                found[key] = fitting[0] if fitting else min(ranked)[-1]
    return found
