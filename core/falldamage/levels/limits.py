"""How large a level may be, and reading that stays within it. A level never makes us open a URL."""

import io
import re
import zlib
from pathlib import Path

from falldamage.errors import InputError, quote
from falldamage.files.text import read_bytes

MAX_BYTES = 256 * 2**20
MAX_TRIANGLES = 2_000_000
_URL = re.compile(r"[a-z][a-z0-9+.-]+:|[/\\]{2}", re.IGNORECASE)  # one letter is a drive; two slashes are a host


class Budget:
    """The bytes that one level may still take, over all its files and all that they unpack to."""

    def __init__(self) -> None:
        self.left = MAX_BYTES
        self.files: list[Path] = []

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise InputError(f"Unpacked, the level is larger than the limit of {MAX_BYTES // 2**20} MB.")

    def read(self, path: Path) -> bytes:
        data = read_bytes(path, MAX_BYTES)
        self.spend(len(data))
        if path not in self.files:
            self.files.append(path)
        return data

    def unpack(self, data: bytes, method: str) -> bytes:
        """`method` is zlib, gzip or zstd."""
        if method not in ("zlib", "gzip", "zstd"):
            raise InputError(f"The compression {quote(method)} is not known. Use zlib, gzip or zstd.")
        unpacked = (_unpack_zstd if method == "zstd" else _unpack_zlib)(data, self.left + 1)
        if unpacked is None:
            raise InputError(f"The {method} data is damaged or cut off.")
        self.spend(len(unpacked))
        return unpacked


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
    return owner.parent / link.replace("\\", "/")


def check_triangles(count: int) -> None:
    if count > MAX_TRIANGLES:
        raise InputError(
            f"The level has more than the limit of {MAX_TRIANGLES // 10**6} million triangles. "
            "Export only its collision or blockout."
        )
