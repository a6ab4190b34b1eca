"""JSON and XML as checked values, so that a damaged file gets a sentence and never a traceback."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from falldamage.errors import InputError, quote
from falldamage.files.json_text import LineError, parse_json
from falldamage.files.text import decode
from falldamage.levels.limits import Budget

LARGEST = 1e9
_FORGIVING_UP_TO = 2**20


class JsonObject:
    """A JSON object. Numbers may come as text, as they do from XML; null counts as absent."""

    def __init__(self, values: object, what: str) -> None:
        if not isinstance(values, dict):
            raise InputError(f"In {what}, an object is expected, not {quote(values)}.")
        self.values: dict[str, Any] = values
        self.what = what

    def __contains__(self, key: str) -> bool:
        return self.values.get(key) is not None

    def refuse(self, key: str, wanted: str) -> InputError:
        if key not in self:
            return InputError(f"In {self.what}, {quote(key)} is missing.")
        return InputError(f"In {self.what}, {quote(key)} must be {wanted}, not {quote(self.values[key])}.")

    def number(self, key: str, default: float | None = None, low: float = -LARGEST, high: float = LARGEST) -> float:
        if default is not None and key not in self:
            return default
        with contextlib.suppress(TypeError, ValueError, OverflowError):
            if low <= (value := float(self.values.get(key, ""))) <= high:
                return value
        raise self.refuse(key, f"a number from {low:,.0f} to {high:,.0f}")

    def whole(self, key: str, default: int | None = None, low: float = -LARGEST, high: float = LARGEST) -> int:
        return int(self.number(key, default, low, high))

    def pair(self, key: str) -> tuple[float, float]:
        both = JsonObject(dict(zip("xy", self.items(key) or (0, 0), strict=False)), f"{quote(key)} of {self.what}")
        return both.number("x"), both.number("y")

    def text(self, *keys: str) -> str:
        """The first of these that is not empty."""
        found = (self.values.get(key) for key in keys)
        return next((text for text in found if text and isinstance(text, str)), "")

    def items(self, key: str) -> list[Any]:
        found = self.values[key] if key in self else []
        if not isinstance(found, list):
            raise self.refuse(key, "a list")
        return found

    def child(self, key: str) -> "JsonObject":
        return JsonObject(self.values[key] if key in self else {}, f"{quote(key)} of {self.what}")

    def children(self, key: str, kind: str) -> Iterator["JsonObject"]:
        for values in self.items(key):
            node = JsonObject(values, f"{quote(key)} of {self.what}")
            name = node.text("name", "identifier", "__identifier")
            node.what = (
                f"the {kind} {quote(name)}" if name else f"{'an' if kind[0] in 'aeiou' else 'a'} {kind} of {self.what}"
            )
            yield node


def read_document(path: Path, budget: Budget) -> Element | JsonObject:
    """XML or JSON, whichever the file holds."""
    text = decode(budget.read(path))
    if text.lstrip().startswith("<"):
        return _parse_xml(text)
    try:
        values = json.loads(text)
    except (ValueError, RecursionError) as error:
        if len(text) > _FORGIVING_UP_TO:  # the parser that forgives comments and explains more is slow
            raise LineError("This is not valid JSON. It may be cut off.", text, getattr(error, "pos", 0)) from None
        values = parse_json(text)
    return JsonObject(values, "the file")


def _parse_xml(text: str) -> Element:
    """Expat by itself fetches nothing, so the DOCTYPE of old maps is harmless."""

    def refuse_entity(*_: object) -> None:
        raise InputError("The file declares XML entities, which are never expanded. Save it again from Tiled.")

    tree, parser = TreeBuilder(), expat.ParserCreate("utf-8")
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = tree.start, tree.end, tree.data
    parser.EntityDeclHandler = refuse_entity
    data = text.lstrip().encode(errors="replace")
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        skipped = text.count("\n", 0, len(text) - len(text.lstrip()))
        cause = f"This is not valid XML: {expat.ErrorString(error.code)}. It may be cut off."
        raise LineError(cause, "\n" * (skipped + error.lineno), skipped + error.lineno - 1) from None
    return tree.close()
