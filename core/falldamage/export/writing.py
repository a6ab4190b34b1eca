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
from falldamage.levels.formats import is_level
from falldamage.model.preset import Preset


class Export:
    """The files that one format makes at one destination. The preset's level paths must be absolute."""

    def __init__(self, format_: Format, preset: Preset, destination: Path) -> None:
        self.format, self.preset, self.destination = format_, preset, destination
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
            elif what := self._work_in(old, source):
                found[path] = f"{path} {what}, and would be lost."
            elif first_time:
                found[path] = f"{path} already exists."
        return found

    def _work_in(self, old: bytes, source: Path | None) -> str:
        """What the data file holds that the new one would not stand in for, if anything."""
        is_source, makes_preset = _same_file(self.data_file, source), self.format.id == "preset"
        try:
            preset, is_config = parse_preset(old, "")
        except InputError:
            if is_level(self.data_file):
                return "is a level"
            return "is the file that is open" if is_source else ""  # it may have been broken since it was opened
        if is_config:
            stays_config = self.format.id == "config" or self.format.is_folder
            return "is an engine's config" if makes_preset or (is_source and not stays_config) else ""
        if not makes_preset:
            return "is a whole preset" if is_source or preset.model_fields_set else ""
        gone = [key for key in ("drops", "routes", "levels") if getattr(preset, key) and not getattr(self.preset, key)]
        return f"has {' and '.join(gone)} of its own" if gone and not is_source else ""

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
