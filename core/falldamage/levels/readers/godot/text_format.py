"""Godot's text files: scenes (.tscn), resources (.tres), and settings (project.godot, .import).

All are sections, each a `[header with=attributes]` followed by `key = value` lines. A value may span lines.
"""

import binascii
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from falldamage.errors import InputError, quote
from falldamage.levels.level import Floats
from falldamage.levels.progress import Progress, quietly
from falldamage.levels.readers.godot.resources import (
    DEEPEST_VALUE,
    TOO_OLD,
    Connection,
    Resource,
    ResourceLink,
    SavedNode,
    whole_numbers,
)

_GAP = r"(?:\s++|;[^\n]*+)*+"  # a semicolon starts a comment
_STRING = r'"(?P<string>(?:[^"\\]++|\\.)*+)"'
_ENTRY = re.compile(
    rf'{_GAP}(?:\[(?P<header>[^\s\]]++)|(?:{_STRING}[ \t]*+|(?P<key>[^\s="\[<][^=\n]*+))=|(?P<end>\Z))', re.DOTALL
)
_ATTRIBUTE = re.compile(r"\s*+(?:(\w++)\s*+=|\])")
_VALUE = re.compile(
    rf"""{_GAP}(?:
        (?P<number>[-+]?(?:\d++\.?\d*+(?:[eE][-+]?\d++)?|inf_neg\b|inf\b|nan\b))
      | [&^@]?{_STRING}
      | (?:Vector[234]i?|Transform(?:[23]D)?|Color|Rect2i?|Quat|Quaternion|Plane|AABB|Basis)\((?P<vector>[^()]*+)\)
      | (?:Packed|Pool)(?!String)\w++\((?P<packed>[^()"]*+)\)
      | (?P<call>[A-Za-z]\w*+)(?:\[[^\[\]]*+\])?[ ]*+\(  # a typed array has its type in brackets
      | (?P<word>[A-Za-z_]\w*+)
      | (?P<opening>[\[{{])
    )""",
    re.DOTALL | re.VERBOSE | re.ASCII,
)
_PUNCTUATION = re.compile(rf"{_GAP}([,:\])}}]?)")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f"}
_WORDS = {"true": True, "false": False}
_LISTED_AS = {"ext_resource": "ExtResource", "sub_resource": "SubResource"}
_MAY_COLLIDE = re.compile(r"\w*Shape([23]D)?|PackedScene|TileSet\w*|MeshLibrary")


class NumberList:
    """A packed array, left as text until NumPy asks for it. Most of a large file is meshes that nothing asks for."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        text = self._text.replace("inf_neg", "-inf").strip().removesuffix(",")
        numbers = np.fromstring(text, sep=",") if text else np.empty(0)
        if text and len(numbers) != text.count(",") + 1:
            raise ValueError("a list of numbers holds something else")
        return numbers.astype(dtype or np.float64, copy=False)


class TextSection(NamedTuple):
    header: str
    attributes: dict[str, Any]
    values: dict[str, Any]


class _TextParser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.resources: dict[tuple[str, str], Resource | ResourceLink] = {}
        """What `ExtResource(id)` and `SubResource(id)` stand for, by that word and the id."""
        self.used: set[tuple[str, str]] = set()

    def sections(self) -> Iterator[TextSection]:
        section = TextSection("", {}, {})
        while (entry := self._take(_ENTRY)).lastgroup != "end":
            if entry["header"]:
                yield section
                section = TextSection(entry["header"], {}, {})
                while name := self._take(_ATTRIBUTE)[1]:
                    section.attributes[name] = self._value(0)
            else:
                key = entry["key"].rstrip() if entry["key"] else _unescape(entry["string"])
                section.values[key] = self._value(0)
        yield section

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str]:
        if not (match := pattern.match(self.text, self.at)):
            raise self._damage()
        self.at = match.end()
        return match

    def _damage(self) -> InputError:
        rest = self.text[self.at :].lstrip()
        line = self.text.count("\n", 0, len(self.text) - len(rest)) + 1
        if not rest:
            return InputError(f"It ends in the middle of line {line}. Is it only half saved?")
        shown = quote(rest[:80].partition("\n")[0], 40)
        return InputError(f"Line {line} cannot be read from {shown} on. Is the file cut off, or only half saved?")

    def _value(self, depth: int) -> Any:
        if depth > DEEPEST_VALUE:
            raise InputError(f"It has lists nested more than {DEEPEST_VALUE} deep.")
        match = self._take(_VALUE)
        kind = match.lastgroup or ""
        text = match[kind]
        try:
            if kind == "number":
                return int(text) if text.lstrip("-").isdecimal() else _number(text)
            if kind == "string":
                return _unescape(text)
            if kind == "vector":
                return tuple(map(_number if "_" in text else float, text.split(",")))
            if kind == "packed":
                return NumberList(text)
            if kind == "word":
                return _WORDS.get(text)
            if kind == "call":
                return self._called(text, self._items(")", depth))
            if text == "[":
                return self._items("]", depth)
            items = self._items("}", depth)
            pairs = zip(items[::2], items[1::2], strict=True)
            return {key: value for key, value in pairs if not isinstance(key, list | dict)}
        except InputError:
            raise
        except (ValueError, IndexError):
            self.at = match.start()
            raise self._damage() from None

    def _items(self, closing: str, depth: int) -> list[Any]:
        """The values up to the closing bracket. A dictionary's keys and values come in turn."""
        items: list[Any] = []
        while True:
            mark = self._take(_PUNCTUATION)[1]
            if mark == closing:
                return items
            if mark in (",", ":") if items else not mark:
                if mark == "," and (ahead := _PUNCTUATION.match(self.text, self.at)) and ahead[1] == closing:
                    continue
                items.append(self._value(depth + 1))
            else:
                raise self._damage()

    def _called(self, name: str, arguments: list[Any]) -> Any:
        if name in ("ExtResource", "SubResource"):
            if (resource := self.resources.get((name, str(arguments[0])))) is None:
                line = self.text.count("\n", 0, self.at) + 1
                raise InputError(f"Line {line} uses the resource {quote(arguments[0])}, which the file does not list.")
            self.used.add((name, str(arguments[0])))
            return resource
        if name == "PackedByteArray":
            return binascii.a2b_base64(str(arguments[0]))
        return arguments[0] if name in ("NodePath", "StringName", "Array", "Dictionary") and arguments else arguments


def _number(text: str) -> float:
    return float(text.replace("inf_neg", "-inf"))


def _unescape(text: str) -> str:
    def meaning(match: re.Match[str]) -> str:
        return chr(int(match[1][1:], 16)) if len(match[1]) > 1 else _ESCAPED.get(match[1], match[1])

    return _ESCAPE.sub(meaning, text) if "\\" in text else text


@lru_cache(maxsize=64)
def parse_settings(text: str) -> dict[str, Any]:
    """The values of project.godot or an .import file, by `section/key`. They are shared: never change one."""
    sections = _TextParser(text).sections()
    return {f"{each.header}/{key}".lstrip("/"): value for each in sections for key, value in each.values.items()}


def parse_text(text: str, path: Path, progress: Progress = quietly) -> Resource:
    """The scene or resource that a file holds."""
    parser = _TextParser(text)
    if not text.strip():
        raise InputError("The file is empty. Is it only half saved?")
    if not re.match(rf"{_GAP}\[gd_(scene|resource)\b", text):
        raise InputError("The file is not a Godot scene or resource.")
    main = Resource("", 4)
    listed: dict[tuple[str, str], str] = {}
    headers = set()
    for header, attributes, values in parser.sections():
        progress(parser.at / len(text))
        said = {key: str(value) for key, value in attributes.items() if isinstance(value, str | int)}
        headers.add(header)
        if header in _LISTED_AS:
            listed[_LISTED_AS[header], said.get("id", "")] = said.get("type", "")
        if header in ("gd_scene", "gd_resource"):
            if said.get("format") == "1" and path.suffix.lower() != ".escn":
                raise InputError(TOO_OLD)
            main = Resource(said.get("type", "PackedScene"), 3 if said.get("format") in ("1", "2") else 4)
        elif header == "ext_resource":
            link = ResourceLink(path, said.get("path", ""), said.get("uid", ""))
            parser.resources["ExtResource", said.get("id", "")] = link
        elif header == "sub_resource":
            parser.resources["SubResource", said.get("id", "")] = Resource(said.get("type", ""), main.version, values)
        elif header == "resource":
            main.values = values
        elif header == "connection":
            main.connections.append(Connection(said.get("from", ""), said.get("to", ""), said.get("method", "")))
        elif header == "node":
            instance = attributes.get("instance")
            if "instance_placeholder" in said:  # a script loads it later, and then it is part of the level
                instance = ResourceLink(path, said["instance_placeholder"])
            groups = attributes.get("groups")
            main.nodes.append(
                SavedNode(
                    said.get("name", ""),
                    said.get("parent"),
                    said.get("type", ""),
                    instance if isinstance(instance, ResourceLink | Resource) else None,
                    tuple(map(str, groups)) if isinstance(groups, list) else (),
                    values,
                    int(said["index"][:9]) if said.get("index", "").isdecimal() else -1,
                    int(said["unique_id"][:12]) if said.get("unique_id", "").isdecimal() else 0,
                    whole_numbers(attributes.get("parent_id_path", ())),
                )
            )
    if "gd_resource" in headers and "resource" not in headers:
        raise InputError("It is cut off: it ends before its [resource] section.")
    main.has_unused_collision = any(map(_MAY_COLLIDE.fullmatch, _left_unused(listed, parser.used)))
    return main


def _left_unused(listed: dict[tuple[str, str], str], used: set[tuple[str, str]]) -> list[str]:
    """The classes of the resources whose users may be cut off.

    A file lists its own resources in the order of their use. An unused one before a used one is only left over from
    an edit by hand.
    """
    own = [key for key in listed if key[0] == "SubResource"]
    links = [key for key in listed if key[0] == "ExtResource" and key not in used]
    return [listed[key] for key in (*links, *takewhile(lambda key: key not in used, reversed(own)))]
