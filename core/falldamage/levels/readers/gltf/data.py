"""The container and the binary data of a glTF 2.0 file."""

import base64
import binascii
import json
import struct
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from falldamage.errors import InputError, quote
from falldamage.files.text import decode
from falldamage.levels.limits import Budget, linked_path

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}
_CUT_OFF = "The file is cut off: it holds less data than it says."
GltfObject = dict[str, Any]


def whole(value: object) -> int:
    """A count, offset or index. Python would take a negative one from the far end."""
    if not isinstance(value, int | float) or value < 0 or value != int(value):
        raise ValueError(f"{quote(value)} is no count or index")
    return int(value)


class Gltf:
    def __init__(self, path: Path, budget: Budget) -> None:
        self.path, self.budget = path, budget
        self._buffers: dict[int, memoryview] = {}
        self._binary: memoryview | None = None
        data = budget.read(path)
        text = decode(self._unwrap(data) if data.startswith(b"glTF") else data)
        if not text.strip():
            raise InputError("The file is empty.")
        try:
            self.json = json.loads(text)
        except json.JSONDecodeError as error:
            raise InputError(f"This is not glTF, or it is cut off: line {error.lineno} is not valid JSON.") from None
        if not isinstance(self.json, dict) or not str(self.json.get("asset", {}).get("version")).startswith("2"):
            raise InputError("This is not a glTF 2.0 file. Export the level again as glTF 2.0.")

    def _unwrap(self, data: bytes) -> bytes:
        """Take the binary chunk out of a GLB, and return its JSON."""
        if len(data) < 20:
            raise InputError(_CUT_OFF)
        version, length, size = struct.unpack_from("<III", data, 4)
        if version != 2:
            raise InputError(f"This is a GLB of version {version}. Export the level again as glTF 2.0.")
        if max(length, 20 + size) > len(data):
            raise InputError(_CUT_OFF)
        if data[24 + size : 28 + size] == b"BIN\0":
            self._binary = memoryview(data)[28 + size :]
        return data[20 : 20 + size]

    def item(self, kind: str, index: object) -> dict[str, Any]:
        items = self.json.get(kind, [])
        if whole(index) >= len(items) or not isinstance(found := items[whole(index)], dict):
            raise InputError(
                f"The file is damaged: it refers to number {quote(index)} of its {kind}, which is missing."
            )
        return found

    def _buffer(self, index: int) -> memoryview:
        if index not in self._buffers:
            uri = self.item("buffers", index).get("uri")
            if uri is None:
                if self._binary is None:
                    raise InputError(_CUT_OFF)
                return self._binary
            if uri.startswith("data:"):
                try:
                    data = base64.b64decode(uri.partition(",")[2] + "==")
                except binascii.Error:
                    raise InputError(_CUT_OFF) from None
            else:
                file = linked_path(self.path, unquote(uri))
                if not file.exists() and linked_path(self.path, uri).exists():  # not every exporter escapes
                    file = linked_path(self.path, uri)
                try:
                    data = self.budget.read(file)
                except InputError as error:
                    raise InputError(f"Its geometry is in another file. {error}") from None
            self._buffers[index] = memoryview(data)
        return self._buffers[index]

    def view(self, index: object) -> memoryview:
        view = self.item("bufferViews", index)
        if any("meshopt" in name for name in view.get("extensions", ())):
            raise InputError("It is compressed with meshopt, which cannot be read. Export it plain or with Draco.")
        start, size = whole(view.get("byteOffset", 0)), whole(view["byteLength"])
        data = self._buffer(whole(view["buffer"]))[start : start + size]
        if len(data) < size:
            raise InputError(_CUT_OFF)
        return data

    def _array(self, source: dict[str, Any], component: int, count: int, width: int) -> NDArray[Any]:
        kind = np.dtype(_COMPONENTS[component])
        data = self.view(source["bufferView"])[whole(source.get("byteOffset", 0)) :]
        stride = whole(self.item("bufferViews", source["bufferView"]).get("byteStride", 0)) or width * kind.itemsize
        if count and (count - 1) * stride + width * kind.itemsize > len(data):
            raise InputError(_CUT_OFF)
        return np.ndarray((count, width), kind, data, strides=(stride, kind.itemsize))

    def accessor(self, index: object, shape: str) -> NDArray[Any]:
        """One row an element. `shape` is the type that it must have, such as VEC3."""
        accessor = self.item("accessors", index)
        count, component, width = whole(accessor["count"]), accessor["componentType"], _WIDTHS[shape]
        if accessor["type"] != shape:
            raise ValueError(f"accessor {index} is no {shape}")
        if "bufferView" in accessor:
            values = self._array(accessor, component, count, width)
        else:
            self.budget.spend(count * width * 4)
            values = np.zeros((count, width), _COMPONENTS[component])
        if sparse := accessor.get("sparse"):
            self.budget.spend(values.nbytes)
            values, changed = values.copy(), whole(sparse["count"])
            rows = self._array(sparse["indices"], sparse["indices"]["componentType"], changed, 1)
            values[rows[:, 0]] = self._array(sparse["values"], component, changed, width)
        return normalised(values, accessor)


def normalised(values: NDArray[Any], accessor: dict[str, Any]) -> NDArray[Any]:
    """Whole numbers that stand for -1 to 1, as that."""
    if accessor.get("normalized") and accessor["componentType"] != 5126:
        values = np.maximum(values / np.iinfo(_COMPONENTS[accessor["componentType"]]).max, -1)
    return values
