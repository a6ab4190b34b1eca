"""Putting an export on disk: whole or not at all, and over nobody's work."""

import contextlib
import os
import shutil
from collections.abc import Container
from pathlib import Path

from falldamage.errors import InputError
from falldamage.export.formats import Format
from falldamage.export.scripts import is_untouched, scripts_for
from falldamage.files.presets import MAX_BYTES, parse_preset, rebased
from falldamage.files.text import read_bytes, write_atomically
from falldamage.model.preset import Preset


class Export:
    """The files that one format makes at one destination. The preset's level paths must be absolute."""

    def __init__(self, format_: Format, preset: Preset, destination: Path) -> None:
        self.format, self.destination = format_, destination
        self.data_file = destination / format_.config_name if format_.is_folder else destination
        """The one file that holds the preset's numbers."""
        if format_.id == "preset":
            preset = rebased(preset, None, destination.parent)
        scripts = scripts_for(format_.id) if format_.is_folder else {}
        self.files = {destination / name: data for name, data in scripts.items()}
        self.files[self.data_file] = format_.content(preset)

    def losses(self, source: Path | None, first_time: bool = False) -> dict[Path, str]:
        """A sentence for each file that should not be replaced unasked.

        `source` is the file that the preset came from. With `first_time`, any file in the way counts.
        """
        found = {}
        for path, old in self._outdated().items():
            if old is None:
                continue
            if path != self.data_file:
                if not is_untouched(old):
                    found[path] = f"{path} has been changed since it was exported, or is not from an export."
            elif self._changes_kind(old, source):
                what = "the file that is being exported" if _same_file(path, source) else "a whole preset"
                found[path] = f"{path} is {what}, and would be lost."
            elif first_time:
                found[path] = f"{path} already exists."
        return found

    def _changes_kind(self, old: bytes, source: Path | None) -> bool:
        """Whether a preset, or the config that was opened, would become some other kind of file."""
        try:
            preset, is_config = parse_preset(old, "")
        except InputError:
            return _same_file(self.data_file, source)  # the editor's file may have been broken since it was opened
        if _same_file(self.data_file, source):
            return not (
                self.format.id == "config" or self.format.is_folder if is_config else self.format.id == "preset"
            )
        return not is_config and bool(preset.model_fields_set) and self.format.id != "preset"

    def _outdated(self) -> dict[Path, bytes | None]:
        """What each file that must be written holds now.

        One that is already right is left alone, so engines import nothing anew and it may stay read-only.
        """
        if self.format.is_folder and _exists(self.destination) and not self.destination.is_dir():
            raise InputError(f"{self.destination}: This is a file, and the {self.format.label} export is a folder.")
        old = {path: read_bytes(path, 20 * MAX_BYTES) if _exists(path) else None for path in self.files}
        return {path: data for path, data in old.items() if not _same_text(data, self.files[path])}

    def write(self, keep: Container[Path] = ()) -> None:
        outdated = {path: old for path, old in self._outdated().items() if path not in keep}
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
