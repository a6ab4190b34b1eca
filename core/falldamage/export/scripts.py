"""The engine scripts, as they are exported."""

from pathlib import Path

from falldamage.export.stamps import COMMENTS, stamped
from falldamage.files.config import CONFIG_VERSION
from falldamage.files.library import data_path
from falldamage.files.text import decode, text_in

_CONFIG_VERSION_LINE = f"This file understands config version {CONFIG_VERSION}."
"""A script keeps this sentence when the designer edits it. So a script without it is an old one, not an edited one."""
_EDITION = "It works with the other scripts of edition 3."
"""Marks scripts that can call each other. Raise the number when one script needs something new from another."""


def scripts_for(engine: str, opening_lines: str = "") -> dict[str, bytes]:
    """The README, then the scripts. They hold nothing of the preset, so new numbers never cause a recompile."""
    files = {}
    for path in sorted(_originals(engine), key=lambda path: (path.suffix != ".md", path.name)):
        text = decode(path.read_bytes())
        if path.suffix != ".md":
            text = f"{opening_lines}{text}\n{COMMENTS[path.suffix].format(f'{_CONFIG_VERSION_LINE} {_EDITION}')}"
        files[path.name] = stamped(text, path.suffix)
    return files


def _originals(engine: str) -> list[Path]:
    return [path for path in data_path("resources/engines").glob(f"{engine}/*") if path.suffix in COMMENTS]


def old_scripts_in(folder: Path) -> list[Path]:
    """The scripts there, of any engine, that know only a config's six settings."""
    return _scripts_without(_CONFIG_VERSION_LINE, folder)


def other_editions_in(folder: Path) -> list[Path]:
    """The scripts there that cannot be mixed with those that an export writes."""
    return _scripts_without(_EDITION, folder)


def _scripts_without(sentence: str, folder: Path) -> list[Path]:
    paths = sorted(folder / original.name for original in _originals("*") if original.suffix != ".md")
    return [path for path in paths if (text := text_in(path)) is not None and sentence not in text]
