"""Files as text: read in whatever encoding they were saved, and written whole or not at all."""

import codecs
import contextlib
import errno
import os
import shutil
from pathlib import Path

from falldamage.errors import InputError

_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark it starts with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: This is {'a folder' if path.is_dir() else 'a device or a pipe'}, not a file.")
        with path.open("rb") as file:
            # Sized to the file, since read() reserves all that it is asked for.
            data = file.read(min(os.fstat(file.fileno()).st_size, limit) + 1)
    except FileNotFoundError:
        raise InputError(f"{path}: There is no such file.") from None
    except OSError as error:
        raise InputError(f"{path}: It cannot be read: {error.strerror}.") from None
    if len(data) > limit:
        raise InputError(f"{path}: The file is larger than the limit of {limit // 2**20} MB.")
    return data


def decode(data: bytes) -> str:
    """UTF-8, UTF-16, UTF-32 or Windows-1252, with or without a byte order mark. Lines end in a plain newline."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if encoding is None and b"\0" in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        if encoding or b"\0" in data:
            raise InputError("This is not a text file, or it is cut off.") from None
        text = data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def write_atomically(path: Path, data: bytes) -> None:
    """Write a sibling file, flush it to disk and swap it in, so that a failure leaves the old file whole."""
    target = Path(os.path.realpath(path))  # through a link, not over it
    sibling = target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.tmp")
    try:
        if target.exists():
            if not target.is_file():
                raise OSError(errno.EISDIR, "It is not an ordinary file")
            # A rename would ignore the mark that Perforce puts on files that are not checked out.
            if not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
                raise OSError(errno.EACCES, "The file is read-only")
        with sibling.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(OSError):
            shutil.copymode(target, sibling)
        sibling.replace(target)
    except OSError as error:
        cause = "Its folder does not exist" if isinstance(error, FileNotFoundError) else error.strerror or error
        raise InputError(f"{path} could not be saved: {cause}.") from None
    finally:
        with contextlib.suppress(OSError):
            sibling.unlink()
