"""Errors that say which level file is at fault."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path

from falldamage.errors import FallDamageError, InputError, quote


class NotWholeError(InputError):
    """The file is there, but holds no one level: it is a Git LFS pointer, or has merge markers."""


class NoGroundError(InputError):
    """The file is whole, but has nothing to stand on or to fall from. It may be a menu, a prop or a character."""


class UnforeseenError(InputError):
    """A fault of ours, which a level brought out. Its `__cause__` is what went wrong."""


@contextlib.contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name before any complaint that lacks it. Any other failure becomes a complaint too."""
    try:
        yield
    except InputError as error:
        if str(error).startswith(str(path)):
            raise
        line = getattr(error, "line", None)
        kind = NoGroundError if isinstance(error, NoGroundError) else InputError
        raise kind(f"{path}{f', line {line}' if line else ''}: {error}") from None
    except FallDamageError:
        raise
    except Exception as error:
        raise UnforeseenError(
            f"{path}: Something in it cannot be handled ({type(error).__name__}: {quote(error, 120)}). "
            "If it opens in its own editor, save it again there. If that does not help, please report this."
        ) from error


def without_file(error: Exception, name: str) -> str:
    """The complaint, for a message that names the file already. The error has that file's whole path."""
    return re.sub(rf"^.*?{re.escape(name)}(: |, (?=line \d))", "", str(error), count=1, flags=re.IGNORECASE)
