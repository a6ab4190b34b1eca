"""How large a level may be, and reading that stays within it. A level never makes us open a URL."""

import contextlib
import io
import re
import zlib
from pathlib import Path

from falldamage.errors import InputError, quote
from falldamage.files.json_text import MAX_NESTING
from falldamage.files.letter_case import as_on_disk
from falldamage.files.text import read_bytes
from falldamage.levels.errors import NotWholeError

MAX_BYTES = 256 * 2**20
MAX_TRIANGLES = 2_000_000
MAX_NODES = 2_000_000
_URL = re.compile(r"[a-z][a-z0-9+.-]+:|[/\\]{2}", re.IGNORECASE)  # one letter is a drive; two slashes are a host
_LFS_POINTER = b"version https://git-lfs"
_MERGE_MARKERS = (b"<<<<<<< ", b">>>>>>> ", b">>>> ORIGINAL ")  # the last is Perforce's
_TELLS_BINARY = 8000
"""Git merges no file that has a zero among this many first bytes."""


class PastLimitError(InputError):
    """The level as a whole is too large, so leaving out the file at hand would not help."""


class Budget:
    """The bytes that one level may still take, over all its files and all that they unpack to."""

    def __init__(self) -> None:
        self.left = MAX_BYTES
        self._watched: dict[Path, None] = {}

    @property
    def files(self) -> list[Path]:
        return list(self._watched)

    def watch(self, path: Path) -> None:
        """The level is read again when this file changes, or appears."""
        self._watched[path] = None

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise PastLimitError(f"Unpacked, the level is larger than the limit of {MAX_BYTES // 2**20} MB.")

    def read(self, path: Path) -> bytes:
        self.watch(path)
        data = read_bytes(path, MAX_BYTES)
        self.spend(len(data))
        _refuse_pointer(path, data)
        _refuse_merge_markers(path, data)
        return data

    def require(self, path: Path) -> None:
        """For a file of a kind that is not read: raises InputError if the reason is that it has not been fetched."""
        self.watch(path)
        with contextlib.suppress(OSError):
            if path.stat().st_size > _TELLS_BINARY:
                return
        _refuse_pointer(path, read_bytes(path, MAX_BYTES))

    def unpack(self, data: bytes, method: str) -> bytes:
        """`method` is zlib, gzip or zstd."""
        if method not in ("zlib", "gzip", "zstd"):
            raise InputError(f"The compression {quote(method)} is not known. Use zlib, gzip or zstd.")
        unpacked = (_unpack_zstd if method == "zstd" else _unpack_zlib)(data, self.left + 1)
        if unpacked is None:
            raise InputError(f"The {method} data is damaged or cut off.")
        self.spend(len(unpacked))
        return unpacked


def _refuse_pointer(path: Path, data: bytes) -> None:
    if data.startswith(_LFS_POINTER):
        raise NotWholeError(f"{path}: This is only a Git LFS pointer. Fetch the real file with git lfs pull.")


def _refuse_merge_markers(path: Path, data: bytes) -> None:
    """A format that skips the lines that it does not know would read both sides of the conflict as one level."""
    if b"\0" in data[:_TELLS_BINARY]:
        return
    for marker in _MERGE_MARKERS:
        start = 0 if data.startswith(marker) else data.find(b"\n" + marker) + 1
        if data.startswith(marker, start):
            line = data.count(b"\n", 0, start) + 1
            raise NotWholeError(f"{path}: It has merge markers at line {line}. Resolve the merge conflict first.")


def _unpack_zlib(data: bytes, most: int) -> bytes | None:
    stream = zlib.decompressobj(zlib.MAX_WBITS | 32)  # either header
    try:
        unpacked = stream.decompress(data, most)
    except zlib.error:
        return None
    return unpacked if stream.eof or len(unpacked) == most else None


def _unpack_zstd(data: bytes, most: int) -> bytes | None:
    """A cut-off frame comes back short, so the caller checks the length that it expects."""
    import zstandard

    unpacked = io.BytesIO()
    try:
        with zstandard.ZstdDecompressor().stream_reader(io.BytesIO(data)) as stream:
            while unpacked.tell() < most and (piece := stream.read(2**20)):
                unpacked.write(piece)
    except zstandard.ZstdError:
        return None
    return unpacked.getvalue()


def linked_path(owner: Path, link: str) -> Path:
    """The file that `link`, written in the file `owner`, refers to."""
    if _URL.match(link):
        raise InputError(f"It refers to {quote(link)}. Only files on this computer are opened, never a URL.")
    if not link or not link.isprintable() or len(link) > 4096:
        raise InputError(f"It refers to {quote(link)}, which is no file name.")
    return as_on_disk(owner.parent / link.replace("\\", "/"))


def check_triangles(count: int) -> None:
    if count > MAX_TRIANGLES:
        raise PastLimitError(
            f"The level has more than the limit of {MAX_TRIANGLES // 10**6} million triangles. "
            "Export only its collision or blockout."
        )


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise InputError(f"The nesting is deeper than the limit of {MAX_NESTING}.")


def check_nodes(count: int) -> None:
    if count > MAX_NODES:
        raise PastLimitError(
            f"The scene has more than the limit of {MAX_NODES // 10**6} million nodes, counting each copy."
        )
