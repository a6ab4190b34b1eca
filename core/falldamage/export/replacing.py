"""The rule for replacing a file, in the command and in the window.

A file goes unasked only if it is empty, holds the same content, is the document's own file, or is an untouched export
of the same kind. Anything else is someone's work.
"""

import contextlib
import json
from pathlib import Path

from falldamage.errors import InputError
from falldamage.export.formats import Format
from falldamage.export.stamps import is_untouched, unstamped
from falldamage.export.unreal_rows import FIRST_ROW
from falldamage.files.config import LEFT_OUT, config_keys
from falldamage.files.presets import Loaded, parse_preset
from falldamage.files.remarks import read_remarks
from falldamage.files.text import as_text, decode, exists, open_stream, read_bytes
from falldamage.levels.readers.formats import is_level
from falldamage.model.preset import Preset
from falldamage.model.variants import Variant

CHANGED = "has been changed since it was exported, or is not from an export"
MOST_REPORT_BYTES = 256 * 2**20


def holds_nothing_more(old: bytes, new: bytes) -> bool:
    """Whether the old file is empty, or says what the new one says, with no comment of its own."""
    if (text := as_text(old)) is not None and "".join(text.split()) in ("", "{}"):
        return True
    return is_same_content(old, new) and read_remarks(old).texts <= read_remarks(new).texts


def is_same_content(old: bytes, new: bytes) -> bool:
    """Encoding, line ends, a checksum line and the layout of JSON make no difference."""
    old_text, new_text = as_text(old), as_text(new)
    if old_text is None or new_text is None:
        return old == new
    if unstamped(old_text) == unstamped(new_text):
        return True
    loaded = _loaded(new)
    if loaded and loaded.imported:  # an engine forgives no spelling, so a config must have the very keys
        return _strict_json(old) == _strict_json(new)
    return loaded is not None and loaded == _loaded(old)


def is_untouched_export(old: bytes, format_: Format, is_source: bool) -> bool:
    """Whether the file is what this format writes, with nothing added. `is_source` says it is the document's own.

    Games read every part of a config or a Curve Table, so those have no checksum, and go by their keys or rows.
    """
    if format_.is_sheet:
        is_markdown = (as_text(old) or "").startswith("#")
        return is_untouched(old) and not _is_page(old) and is_markdown == (format_.id == "markdown")
    if format_.id == "unreal":
        return _is_curve_table(as_text(old) or "")
    if (loaded := _loaded(old)) is None:
        return False
    if not loaded.imported:
        return format_.id == "preset" and is_source
    keys = set(_strict_json(old)) - {"pixelsPerMetre", *LEFT_OUT}
    our_keys = [set(config_keys(each)) for each in (Preset(), Preset(variants=(Variant(name="Any"),)))]
    return format_.is_for_a_game and bool(keys) and (is_source or keys in our_keys)


def report_loss(path: Path) -> str:
    """Why a report must not replace this file unasked, as a sentence. Empty if it may."""
    if open_stream(path) is not None or not exists(path):
        return ""
    old = read_bytes(path, MOST_REPORT_BYTES)
    is_free = holds_nothing_more(old, b"") or (_is_page(old) and is_untouched(old))
    return "" if is_free else f"{path} {what_it_is(old, path)}."


def what_it_is(old: bytes, path: Path) -> str:
    """Why this file must not be replaced, as the end of a sentence that starts with its name."""
    if (loaded := _loaded(old)) is None:
        return "is a level" if is_level(path) else CHANGED
    if loaded.imported:
        return "is an engine's config with content of its own"
    return "has content of its own" if loaded.preset.health is None else "is a whole preset"


def _is_page(data: bytes) -> bool:
    return (as_text(data) or "").startswith("<!DOCTYPE html>")


def _is_curve_table(text: str) -> bool:
    """A row of heights and then our rows of shares, all equally long."""
    rows = [line.split(",") for line in text.split()]
    names = [name.partition(".")[0] for name, *_ in rows]
    if len(rows) < 2 or names != ["Name", *[FIRST_ROW] * (len(rows) - 1)] or len(set(map(len, rows))) > 1:
        return False
    return all(cell.replace(".", "", 1).isdecimal() for _, *cells in rows for cell in cells)


def _loaded(data: bytes) -> Loaded | None:
    try:
        return parse_preset(data, "")
    except InputError:
        return None


def _strict_json(data: bytes) -> dict[str, object]:
    """Empty for a file with a comment, which only a person writes."""
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(members := json.loads(decode(data)), dict):
            return members
    return {}
