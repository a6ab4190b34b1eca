"""Godot's binary files (.scn, .res, .mesh and the like), plain or compressed.

A file is a header, a table of names, the list of linked files, the list of its own resources, and then each of those
as a class name and properties. The last is the main one. Every value begins with a number that gives its type.
"""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from falldamage.errors import InputError
from falldamage.levels.limits import Budget, check_nodes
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

PLAIN, COMPRESSED = b"RSRC", b"RSCC"
_DAMAGED = "The binary file is damaged or cut off. Is it only half saved?"
_NAMED_IDS, _HAS_UIDS, _DOUBLE_PRECISION, _HAS_SCRIPT_CLASS = 1, 2, 4, 8
_COMPRESSIONS = {1: "zlib", 2: "zstd", 3: "gzip"}

# The types of value, by their number. Layouts are in `struct`'s letters, and r is a float of the engine's precision.
_NIL, _BOOL, _STRING, _NODE_PATH, _OBJECT, _DICTIONARY, _ARRAY, _BYTES, _STRINGS = 1, 2, 5, 22, 24, 26, 30, 31, 34
_CALLABLE, _SIGNAL, _STRING_NAME = 42, 43, 44
_SCALARS = {3: "i", 4: "r", 23: "I", 40: "q", 41: "d"}
_VECTORS = {10: "2r", 11: "4r", 12: "3r", 13: "4r", 14: "4r", 15: "6r", 16: "9r", 17: "12r", 18: "6r", 20: "4f"}
_VECTORS |= {45: "2i", 46: "4i", 47: "3i", 50: "4r", 51: "4i", 52: "16r"}
_PACKED = {32: "1i", 33: "1f", 35: "3r", 36: "4f", 37: "2r", 48: "1q", 49: "1d", 53: "4r"}
_NO_OBJECT, _LINK_BY_PATH, _OWN_RESOURCE, _LINK_BY_INDEX = range(4)
_TOP_BIT = 2**31

# In a scene's table of nodes.
_NONE_SAVED, _FLAG, _INDEX_MASK, _NAME_BITS = 2**31 - 1, 2**30, 2**24 - 1, 18


def uid_text(number: int) -> str:
    """A uid as text files spell it: in base 34, with the letters a to y and then the digits 0 to 8."""
    if number < 0:
        return ""
    letters = ""
    while number:
        number, digit = divmod(number, 34)
        letters = "abcdefghijklmnopqrstuvwxy012345678"[digit] + letters
    return f"uid://{letters}"


class _BinaryParser:
    def __init__(self, data: bytes, start: int, path: Path) -> None:
        self.data, self.at, self.path = data, start, path
        self.order, self.real = "<", "f"
        self.names: list[str] = []
        self.links: list[ResourceLink] = []
        self.own: dict[int, Resource] = {}
        big_endian, _ = self.take("2I")
        self.order = ">" if big_endian else "<"
        self.version, _, self.format = self.take("3I")
        self.string()
        _, self.flags, uid = self.take("QIq")
        self.uid = uid_text(uid) if self.flags & _HAS_UIDS else ""
        self.real = "d" if self.flags & _DOUBLE_PRECISION else "f"

    def take(self, layout: str) -> tuple[Any, ...]:
        layout = self.order + layout.replace("r", self.real)
        values = struct.unpack_from(layout, self.data, self.at)
        self.at += struct.calcsize(layout)
        return values

    def count(self) -> int:
        return int(self.take("I")[0])

    def raw(self, size: int) -> bytes:
        self.at += size
        if self.at > len(self.data):
            raise InputError(_DAMAGED)
        return self.data[self.at - size : self.at]

    def string(self, size: int | None = None) -> str:
        return self.raw(self.count() if size is None else size).partition(b"\0")[0].decode(errors="replace")

    def name(self) -> str:
        index = self.count()
        return self.string(index - _TOP_BIT) if index >= _TOP_BIT else self.names[index]

    def main_resource(self, progress: Progress) -> Resource:
        if self.version < 3:
            raise InputError(TOO_OLD)
        if self.flags & _HAS_SCRIPT_CLASS:
            self.string()
        self.take("11I")  # reserved
        self.names = [self.string() for _ in range(self.count())]
        for _ in range(self.count()):
            _, link = self.string(), self.string()
            uid = uid_text(self.take("q")[0]) if self.flags & _HAS_UIDS else ""
            self.links.append(ResourceLink(self.path, link, uid))
        listed = [(self.string(), self.take("Q")[0]) for _ in range(self.count())]
        resources = []
        for index, (name, offset) in enumerate(listed):
            progress(index / len(listed))
            if offset < self.at:  # resources that overlapped could make a small file endless work
                raise InputError(_DAMAGED)
            self.at = offset
            resource = Resource(self.string(), min(self.version, 4))
            resource.values = {self.name(): self.value(0) for _ in range(self.count())}
            number = name.removeprefix("local://")
            self.own[index if self.flags & _NAMED_IDS else int(number) if number.isdecimal() else -1] = resource
            resources.append(resource)
        return resources[-1]

    def value(self, depth: int) -> Any:
        kind = self.count()
        if kind in _SCALARS:
            return self.take(_SCALARS[kind])[0]
        if kind in _VECTORS:
            return self.take(_VECTORS[kind])
        if kind in _PACKED:
            width, letter = _PACKED[kind][0], _PACKED[kind][1]
            dtype = np.dtype(self.order + letter.replace("r", self.real))
            return np.frombuffer(self.raw(self.count() * int(width) * dtype.itemsize), dtype)
        if kind in (_NIL, _CALLABLE, _SIGNAL):
            return None
        if kind == _BOOL:
            return bool(self.count())
        if kind in (_STRING, _STRING_NAME):
            return self.string()
        if kind == _STRINGS:
            return [self.string() for _ in range(self.count())]
        if kind == _BYTES:
            data = self.raw(self.count())
            self.at += -len(data) % 4
            return data
        if kind == _NODE_PATH:
            return self.node_path()
        if kind == _OBJECT:
            return self.resource()
        if kind == _ARRAY and depth < DEEPEST_VALUE:
            return [self.value(depth + 1) for _ in range(self.count() % _TOP_BIT)]
        if kind == _DICTIONARY and depth < DEEPEST_VALUE:
            pairs = [(self.value(depth + 1), self.value(depth + 1)) for _ in range(self.count() % _TOP_BIT)]
            return {key: value for key, value in pairs if not isinstance(key, list | dict | np.ndarray)}
        raise InputError(_DAMAGED)

    def node_path(self) -> str:
        name_count, second = self.take("2H")
        is_absolute, property_count = divmod(second, 2**15)
        names = [self.name() for _ in range(name_count)]
        properties = [self.name() for _ in range(property_count + (self.format < 3))]
        return ":".join(["/" * is_absolute + "/".join(names), *filter(None, properties)])

    def resource(self) -> Resource | ResourceLink | None:
        kind = self.count()
        if kind == _LINK_BY_PATH:
            _, link = self.string(), self.string()
            return ResourceLink(self.path, link)
        if kind == _OWN_RESOURCE:
            return self.own.get(self.count())
        return self.links[self.count()] if kind == _LINK_BY_INDEX else None


def _opened(data: bytes, path: Path, budget: Budget, header_only: bool = False) -> _BinaryParser:
    """A compressed file is the plain one, less its first four bytes, in blocks that are packed one by one."""
    if data.startswith(PLAIN):
        return _BinaryParser(data, len(PLAIN), path)
    method, block_size, total = struct.unpack_from("<3I", data, len(COMPRESSED))
    if method not in _COMPRESSIONS:
        raise InputError(_DAMAGED if method else TOO_OLD)
    count = total // block_size + 1
    sizes = struct.unpack_from(f"<{1 if header_only else count}I", data, 16)
    at = 16 + 4 * count
    blocks = []
    for size in sizes:
        blocks.append(budget.unpack(data[at : at + size], _COMPRESSIONS[method]))
        if len(blocks[-1]) != min(block_size, total - block_size * (len(blocks) - 1)):
            raise InputError(_DAMAGED)
        at += size
    return _BinaryParser(b"".join(blocks), 0, path)


def binary_uid(start_of_file: bytes, path: Path) -> str:
    """The file's uid, or nothing if it has none or is damaged."""
    try:
        return _opened(start_of_file, path, Budget(), header_only=True).uid
    except (InputError, struct.error, ZeroDivisionError):
        return ""


def parse_binary(data: bytes, path: Path, budget: Budget, progress: Progress = quietly) -> Resource:
    try:
        return _opened(data, path, budget).main_resource(progress)
    except (struct.error, IndexError, OverflowError, ZeroDivisionError):
        raise InputError(_DAMAGED) from None


def unbundle(bundle: dict[str, Any], owner: Path) -> list[SavedNode]:
    """The nodes of a scene that is stored as its `_bundled` dictionary, as every binary one is.

    `nodes` is one long list of numbers, which index `names`, `variants` and `node_paths`. Each node has its parent,
    owner, type, name and instance, then a counted list of properties, and a counted list of groups.
    """
    names, variants = bundle["names"], bundle["variants"]
    numbers = np.asarray(bundle["nodes"]).astype(np.int64).tolist()
    check_nodes(bundle["node_count"])
    ids, id_paths = whole_numbers(bundle.get("node_ids", ())), bundle.get("id_paths")
    nodes: list[SavedNode] = []
    paths: list[str] = []
    at = 0
    for _ in range(bundle["node_count"]):
        parent, _, kind, name, instance, property_count = numbers[at : at + 6]
        groups_at = at + 6 + 2 * max(property_count, 0)
        pairs = numbers[at + 6 : groups_at]
        at = groups_at + 1 + max(numbers[groups_at], 0)
        parent_path = None
        is_by_path = parent not in (-1, _NONE_SAVED) and parent & _FLAG
        if parent not in (-1, _NONE_SAVED):
            parent_path = str(bundle["node_paths"][parent & _INDEX_MASK]) if is_by_path else paths[parent]
        scene = variants[instance & _INDEX_MASK] if instance >= 0 else None
        if not nodes and bundle.get("base_scene", -1) >= 0:
            scene = variants[bundle["base_scene"]]
        node = SavedNode(
            str(names[name % 2**_NAME_BITS]),
            parent_path,
            "" if kind == _NONE_SAVED else str(names[kind]),
            ResourceLink(owner, scene) if isinstance(scene, str) else scene,
            tuple(str(names[group]) for group in numbers[groups_at + 1 : at]),
            {str(names[key % _FLAG]): variants[value] for key, value in zip(pairs[::2], pairs[1::2], strict=True)},
            (name >> _NAME_BITS) - 1,
            ids[len(nodes)] if len(nodes) < len(ids) else 0,
            whole_numbers(id_paths[parent & _INDEX_MASK]) if is_by_path and id_paths else (),
        )
        nodes.append(node)
        paths.append("." if parent_path is None else f"{parent_path}/{node.name}")
    return nodes


def bundled_connections(bundle: dict[str, Any], nodes: list[SavedNode]) -> Iterator[Connection]:
    """Each has its two nodes, its signal, its method and its flags, and then a counted list of bound values."""

    def path(number: int) -> str:
        if number & _FLAG:
            return str(bundle["node_paths"][number & _INDEX_MASK])
        return "." if nodes[number].parent is None else f"{nodes[number].parent}/{nodes[number].name}"

    numbers, at = whole_numbers(bundle.get("conns", ())), 0
    while at < len(numbers):
        source, target, _, method, _, bound = numbers[at : at + 6]
        yield Connection(path(source), path(target), str(bundle["names"][method]))
        at += 6 + max(bound, 0) + (bundle.get("version", 1) >= 3)  # Godot 4 adds how many arguments are dropped
