"""What this computer has exported of each document. A preset lists its exports; this says which it may write here."""

import contextlib
import hashlib
import json
import os
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QSettings

from falldamage.files.text import exists, real_path
from falldamage.model.exports import RememberedExport


class Written(NamedTuple):
    export: RememberedExport
    checksum: str
    """Of the file as it was written. Nothing inside a picture says that it is ours."""


class Memory(NamedTuple):
    """Paths are absolute."""

    written: tuple[Written, ...] = ()
    """The last one is what Export Again repeats."""
    is_from_version_2: bool = False
    """Version 2 kept a document's exports only here, so they have yet to be saved in its preset."""

    def checksum_of(self, export: RememberedExport) -> str | None:
        """None if this computer has never written it."""
        return next((each.checksum for each in self.written if same_export(each.export, export)), None)

    def without(self, export: RememberedExport) -> "Memory":
        return self._replace(written=tuple(each for each in self.written if not same_export(each.export, export)))

    def with_write(self, export: RememberedExport, checksum: str, as_last: bool) -> "Memory":
        others, new = self.without(export).written, Written(export, checksum)
        as_last = as_last or (bool(self.written) and same_export(self.written[-1].export, export))
        return self._replace(written=(*others, new) if as_last else (new, *others))


def same_export(one: RememberedExport, other: RememberedExport) -> bool:
    return one.format == other.format and real_path(one.path) == real_path(other.path)


def recall(settings: QSettings, document: Path) -> Memory:
    with contextlib.suppress(ValueError, TypeError, LookupError, AttributeError):  # damage only costs a question
        stored = json.loads(str(settings.value(_key(document), "")))
        if "written" not in stored:
            return _from_version_2(**stored)
        written = (Written(RememberedExport.model_validate(each), str(digest)) for each, digest in stored["written"])
        return Memory(tuple(written), bool(stored["isFromVersion2"]))
    return Memory()


def _from_version_2(
    last: str,
    on_save: str,
    destinations: dict[str, str],
    variants: dict[str, str] | None = None,
    checksums: dict[str, str] | None = None,
) -> Memory:
    """It has one export of each format, and all its keys go by format. Version 1 lacks the last two."""
    written = []
    for name in sorted(destinations, key=lambda name: name == last):
        path, variant = Path(destinations[name]).as_posix(), (variants or {}).get(name) or None
        export = RememberedExport(format=name, path=path, variant=variant, on_save=name == on_save)
        written.append(Written(export, str((checksums or {}).get(name, ""))))
    return Memory(tuple(written), is_from_version_2=True)


def store(settings: QSettings, document: Path, memory: Memory) -> None:
    written = [(each.export.model_dump(), each.checksum) for each in memory.written]
    settings.setValue(_key(document), json.dumps({"written": written, "isFromVersion2": memory.is_from_version_2}))


def last_report(settings: QSettings, document: Path) -> Path | None:
    """Where this computer last wrote the report on this document's game, if that folder is still there."""
    stored = str(settings.value(_key(document, "reports"), ""))
    return Path(stored) if stored and exists(Path(stored).parent) else None


def store_last_report(settings: QSettings, document: Path, page: Path) -> None:
    settings.setValue(_key(document, "reports"), str(page))


def _key(document: Path, group: str = "exports") -> str:
    """Hashed, since QSettings gives slashes and letter case meanings of its own."""
    return f"{group}/" + hashlib.sha256(os.fsencode(os.path.normcase(real_path(document)))).hexdigest()[:24]
