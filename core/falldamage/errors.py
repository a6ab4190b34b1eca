"""The errors that the library raises on purpose. Each message is fit to show to a designer."""


class FallDamageError(Exception):
    """Base of every deliberate error."""


class InputError(FallDamageError, ValueError):
    """A value, name or file that cannot be used. Commands exit with 2."""


class MissingModuleError(FallDamageError):
    """The character lacks Health, Air Move or a Character, so it cannot fall. Commands exit with 1."""


Place = tuple[str | int, ...]
"""The way to a value inside a preset, in Python names: ``("drops", 0, "min_damage")``."""


class FieldError(InputError):
    """A refused value, and where it stands."""

    def __init__(self, cause: str, place: Place = ()) -> None:
        super().__init__(cause)
        self.cause = cause
        self.place = place


def quote(value: object, limit: int = 60) -> str:
    """A value as a message shows it: JSON spelling, cut short, and safe to print."""
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, list | tuple | dict):
        return "an object" if isinstance(value, dict) else "a list"
    text = f"{value:.15g}" if isinstance(value, float) else str(value)
    text = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:limit]) + ("…" if len(text) > limit else "")
    return f'"{text}"' if isinstance(value, str) else text
