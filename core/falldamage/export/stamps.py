"""A script, a sheet or a report ends in a checksum of itself, which tells an earlier export from a designer's edit."""

import hashlib
import re

from falldamage.files.text import as_text

COMMENTS = {".cs": "// {}", ".gd": "# {}", ".md": "<!-- {} -->"}
_LAST_LINES = COMMENTS | {".csv": '"# {}"', ".html": COMMENTS[".md"]}
_MARK = "Fall Damage Editor asks before it replaces this file, once it differs from checksum"
_STAMP = re.compile(rf'^(?://|"?#|<!--) {_MARK} (\w+)\.(?: -->|")?\Z', re.MULTILINE)


def stamped(text: str, suffix: str) -> bytes:
    stamp = _LAST_LINES[suffix].format(f"{_MARK} {_checksum(text)}.")
    return f"{text.rstrip()}\n\n{stamp}\n".encode()


def unstamped(text: str) -> str:
    return _STAMP.sub("", text.rstrip()).rstrip()


def is_untouched(data: bytes) -> bool:
    """Whether this file is as some export left it, apart from its line ends and encoding."""
    text = (as_text(data) or "").rstrip()
    stamp = _STAMP.search(text)
    return stamp is not None and stamp[1] == _checksum(text[: stamp.start()])


def _checksum(text: str) -> str:
    return hashlib.sha256(text.rstrip().encode()).hexdigest()[:12]
