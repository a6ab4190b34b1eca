"""Unity's text files. They are not valid YAML as a whole, but each field of each record is.

So a file is cut into records and fields here, and PyYAML parses a field when it is first asked for. Most of a scene is
never parsed, and an oddity in a field that we have no use for does no harm.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import yaml

from falldamage.errors import InputError, quote
from falldamage.levels.limits import check_nodes
from falldamage.levels.readers.unity.records import Record, UnityFile

_HEADER = re.compile(r"\n--- !u!\d+ &(-?\d{1,20})( stripped)?\s*\n(\w+):")
_IMPORTER = re.compile(r"^(\w+Importer):", re.MULTILINE)
_INDENT = re.compile(r"\n( +)\S")
_FAMILY_LINK = re.compile(r"(?:- component|- \d+|m_GameObject|m_Father|m_TransformParent): \{fileID: (-?\d{1,20})\}")
_CHILDREN = re.compile(r"m_(?:Children|Roots):((?:\s+- \{fileID: -?\d{1,20}\})+)")
# Unity writes an emoji as two escaped halves, which YAML forbids.
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F][0-9a-fA-F]{2}")
_LATE_FIELDS = {
    "GameObject": {"m_Name"},
    "MeshCollider": {"m_Mesh"},
    "PrefabInstance": {"m_SourcePrefab"},
    "Prefab": {"m_SourcePrefab", "m_ParentPrefab"},
}
"""A whole record has one of these fields. Without it, the record would be read as one that holds nothing."""
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_DEEPEST = 64
_LONGEST_REMEMBERED = 200


class TextFields(Mapping[str, Any]):
    """The fields that lie between `start` and `end` in a file's text. Their values are shared: never change one."""

    def __init__(self, path: Path, text: str, start: int, end: int) -> None:
        self._path, self._text, self._start, self._end = path, text, start, end
        self._values: dict[str, Any] = {}

    @cached_property
    def _spans(self) -> dict[str, tuple[int, int]]:
        indent = _INDENT.search(self._text, self._start, self._end)
        if not indent:
            return {}
        keys = list(_field_pattern(len(indent[1])).finditer(self._text, self._start, self._end))
        ends = [*(key.start() for key in keys[1:]), self._end]
        return {key[1]: (key.start(), end) for key, end in zip(keys, ends, strict=False)}

    def __getitem__(self, key: str) -> Any:
        if key not in self._values:
            start, end = self._spans[key]
            parse = _parse_remembering if end - start < _LONGEST_REMEMBERED else _parse
            try:
                self._values[key] = parse(self._text[start:end])
            except (yaml.YAMLError, ValueError):
                line = self._text.count("\n", 0, start + 1)
                raise InputError(f"{self._path}: It is damaged or cut off in {quote(key)}, at line {line}.") from None
        return self._values[key]

    def text_of(self, key: str) -> str:
        return self._text[slice(*self._spans[key])]

    def __contains__(self, key: object) -> bool:
        return key in self._spans

    def __iter__(self) -> Iterator[str]:
        return iter(self._spans)

    def __len__(self) -> int:
        return len(self._spans)


def parse_records(path: Path, text: str) -> UnityFile:
    text = "\n" + text
    check_nodes(text.count("\n--- "))
    headers = list(_HEADER.finditer(text))
    if not headers:
        raise InputError(f"{path}: It holds no Unity objects. It is empty, cut off, or not a Unity file.")
    ends = [*(header.start() for header in headers[1:]), len(text)]
    records = {
        int(header[1]): Record(header[3], TextFields(path, text, header.end(), end), bool(header[2]))
        for header, end in zip(headers, ends, strict=True)
    }
    last = records[int(headers[-1][1])].fields
    for key in list(last)[-1:]:
        last[key]  # raises if the file ends in the middle of a value
    return UnityFile(path, records)


def lacks_objects(file: UnityFile, text: str) -> bool:
    """Whether the file ends too early, or names a parent, child or component that it does not hold."""
    if _ends_early(file, text):
        return True
    named = _FAMILY_LINK.findall(text) + re.findall(r"-?\d+", "".join(_CHILDREN.findall(text)))
    return not {int(each) for each in named} <= {0, *file.records}


def _ends_early(file: UnityFile, text: str) -> bool:
    last = next(reversed(file.records.values()))
    if not _HEADER.match(text, text.rfind("\n---")) and "\n---" in text:
        return True
    if not last.stripped and last.kind in _LATE_FIELDS and _LATE_FIELDS[last.kind].isdisjoint(last.fields):
        return True
    # A Unity that gives transforms a version also ends each scene with the list of its top objects.
    kinds = {record.kind for record in file.records.values()}
    transform = next((each for each in file.records.values() if each.kind == "Transform" and not each.stripped), None)
    is_new_scene = "RenderSettings" in kinds and transform is not None and "serializedVersion" in transform.fields
    return is_new_scene and "SceneRoots" not in kinds


def parse_import_settings(path: Path, text: str) -> Mapping[str, Any]:
    """The fields of the importer in a .meta file."""
    importer = _IMPORTER.search(text)
    return TextFields(path, text, importer.end(), len(text)) if importer else {}


@lru_cache(maxsize=8)
def _field_pattern(indent: int) -> re.Pattern[str]:
    return re.compile(rf"\n {{{indent}}}([^\s:'\"-][^:\n]*):")


def _parse(field: str) -> Any:
    """The value in `key: value`, with every scalar as a string, since a GUID can look like a number.

    It is built from the parser's events. PyYAML's own builder is slower, and crashes on very deep nesting.
    """
    parser = _LOADER(_SURROGATE.sub("?", field))
    open_items: list[list[Any]] = [[]]
    while event := parser.get_event():
        kind = type(event)
        if kind is yaml.ScalarEvent:
            open_items[-1].append(event.value)
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            open_items.append([])
            if len(open_items) > _DEEPEST:
                raise ValueError("nested too deeply")
        elif kind is yaml.SequenceEndEvent:
            items = open_items.pop()
            open_items[-1].append(items)
        elif kind is yaml.MappingEndEvent:
            items = open_items.pop()
            if len(open_items) == 1:
                return items[1]
            open_items[-1].append(dict(zip(map(str, items[::2]), items[1::2], strict=True)))
        elif kind is yaml.AliasEvent:
            raise ValueError("Unity writes no aliases")
    raise ValueError("no value")


_parse_remembering = lru_cache(maxsize=4096)(_parse)
