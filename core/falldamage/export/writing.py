"""Putting an export on disk: whole or not at all, and over nobody's work."""

import contextlib
import hashlib
import os
import shutil
from collections.abc import Collection
from pathlib import Path

from falldamage.errors import InputError
from falldamage.export.config import scripts_config_text
from falldamage.export.formats import Format
from falldamage.export.own_output import has_pixel_scale, is_blank
from falldamage.export.pixel_scale import pixel_scales
from falldamage.export.replacing import work_in
from falldamage.export.scripts import is_untouched, old_scripts_in, scripts_for
from falldamage.files.config import beyond_six_keys
from falldamage.files.presets import MAX_BYTES, rebased
from falldamage.files.text import open_stream, read_bytes, write_atomically
from falldamage.model.names import listed
from falldamage.model.preset import Preset


class Export:
    """The files that one format makes at one destination. The preset's level paths must be absolute."""

    def __init__(self, format_: Format, preset: Preset, destination: Path) -> None:
        self.format, self.preset, self.destination = format_, preset, destination
        self.data_file = destination / format_.config_name if format_.is_folder else destination
        """The one file that holds the preset's numbers."""
        self._is_stream = open_stream(self.data_file) is not None
        scripts = scripts_for(format_.id) if format_.is_folder else {}
        self.files = {destination / name: data for name, data in scripts.items()}
        self.files[self.data_file] = self._data()

    def _data(self) -> bytes:
        if self.format.id == "preset":
            return self.format.content(rebased(self.preset, None, Path() if self._is_stream else self.data_file.parent))
        if self.format.id == "config" and not self._is_stream and has_pixel_scale(self.data_file):
            return scripts_config_text(self.preset).encode()  # new numbers must not cost a 2D game its scale
        return self.format.content(self.preset)

    @property
    def checksum(self) -> str:
        return _checksum(self.files[self.data_file])

    def losses(self, source: Path | None, first_time: bool = False, last_checksum: str = "") -> dict[Path, str]:
        """A sentence for each file that should not be replaced unasked.

        `source` is the file that the preset came from. With `first_time`, any file in the way counts.
        `last_checksum` is the `checksum` of the export that last wrote here.
        """
        found = {}
        for path, old in self._outdated().items():
            if old is None or is_blank(old):
                continue
            if path != self.data_file:
                if not is_untouched(old):
                    found[path] = f"{path} has been changed since it was exported, or is not from an export."
            elif what := self._work_in(old, source, last_checksum):
                found[path] = f"{path} {what}, and would be lost."
            elif first_time:
                found[path] = f"{path} already exists."
        return found

    def _work_in(self, old: bytes, source: Path | None, last_checksum: str) -> str:
        is_source = _same_file(self.data_file, source)
        if _checksum(old) == last_checksum and not is_source:
            return ""
        return work_in(old, self.data_file, self.format, self.preset, is_source)

    def ignored(self, keep: Collection[Path] = ()) -> str:
        """A warning if, with these files kept, old scripts would stay beside a rule that they cannot play."""
        if self.format.is_folder:
            old = self._kept_old_scripts(keep)
        else:
            old = old_scripts_in(self.data_file.parent) if self.format.id == "config" else []
        parts = beyond_six_keys(self.preset)
        if old and self.format.is_folder and pixel_scales(self.preset):
            parts.append("the pixel scale")
        if not (old and parts):
            return ""
        return (
            f"The scripts in {old[0].parent} ({', '.join(path.name for path in old)}) are from an earlier Fall Damage "
            f"Editor. They would ignore {listed(parts)}, so falls in the game would not cost what they do here."
        )

    def kept_with(self, keep: Collection[Path]) -> set[Path]:
        """Old and new scripts do not work together, so keeping an old one leaves all the scripts as they are."""
        return set(self.files) - {self.data_file} | set(keep) if self._kept_old_scripts(keep) else set(keep)

    def _kept_old_scripts(self, keep: Collection[Path]) -> list[Path]:
        return [path for path in old_scripts_in(self.destination) if path in keep] if keep else []

    def _outdated(self) -> dict[Path, bytes | None]:
        """What each file that must be written holds now.

        One that is already right is left alone, so engines import nothing anew and it may stay read-only.
        """
        if self._is_stream:
            return {self.data_file: None}
        if self.format.is_folder and _exists(self.destination) and not self.destination.is_dir():
            raise InputError(f"{self.destination}: This is a file, and the {self.format.label} export is a folder.")
        old = {path: read_bytes(path, 20 * MAX_BYTES) if _exists(path) else None for path in self.files}
        return {path: data for path, data in old.items() if not _same_text(data, self.files[path])}

    def write(self, keep: Collection[Path] = ()) -> None:
        kept = self.kept_with(keep)
        outdated = {path: old for path, old in self._outdated().items() if path not in kept}
        if self.format.is_folder and not _exists(self.destination):
            self._write_new_folder()
            return
        with contextlib.ExitStack() as undo:
            for path, old in outdated.items():
                write_atomically(path, self.files[path])
                undo.callback(_put_back, path, old)
            undo.pop_all()

    def _write_new_folder(self) -> None:
        """Filled under a hidden name, which engines ignore, and then renamed."""
        hidden = self.destination.parent / f".{os.urandom(4).hex()}.tmp"
        try:
            hidden.mkdir(parents=True)
            for path, data in self.files.items():
                write_atomically(hidden / path.name, data)
            hidden.rename(self.destination)
        except OSError as error:
            raise InputError(f"{self.destination} could not be made: {error.strerror or error}.") from None
        except InputError as error:
            raise InputError(str(error).replace(str(hidden), str(self.destination))) from None
        finally:
            shutil.rmtree(hidden, ignore_errors=True)


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]


def _exists(path: Path) -> bool:
    return os.path.exists(path)  # noqa: PTH110 - Path.exists raises where a folder is closed to us


def _same_file(path: Path, other: Path | None) -> bool:
    return other is not None and _exists(other) and path.samefile(other)


def _same_text(old: bytes | None, new: bytes) -> bool:
    return old is not None and new in (old, old.replace(b"\r\n", b"\n"))


def _put_back(path: Path, old: bytes | None) -> None:
    with contextlib.suppress(OSError, InputError):  # the first failure is the one to report
        if old is None:
            path.unlink()
        else:
            write_atomically(path, old)
