"""Brings a file from an earlier release up to the current format, one version at a time."""

from collections.abc import Callable

from falldamage.errors import FieldError, quote
from falldamage.files.json_text import Members, squash
from falldamage.files.reading import read_model
from falldamage.model.list_following import with_copied_lists_following
from falldamage.model.moves import MOVES
from falldamage.model.preset import FORMAT_VERSION, Preset

Migration = Callable[[Members], None]
"""Changes a file's parsed JSON in place. Its keys may be spelt in any forgiven way, and its values may be wrong."""

_NEW_SINCE_VERSION_1 = {
    squash(key)
    for key in (
        *("damageCurve", "landingModifiers", "variants", "variant", "modifiers", "fallGravityScale", "slopeLimit"),
        *("goals", "links", "surfaces", "accepted", "ledge"),
        *("exports", "notPlayedBy", "minJumpHeight", "coyoteTime", "airJumpEndsFall", "pixels"),
        *("bounceHeight", "bounces", "regions", "gates", "mustVisit", *MOVES),
    )
}


def _steep_faces_still_land(members: Members) -> None:
    """Version 2 turned the default of steepLands off."""
    for levels in (value for key, value in members.items() if squash(key) == "levels" and isinstance(value, list)):
        for level in levels:
            if isinstance(level, dict) and "steeplands" not in map(squash, level):
                level["steepLands"] = True


def _only_adds_keys(_: Members) -> None:
    """Version 3 reads every key of version 2 as it was meant."""


MIGRATIONS: tuple[Migration, ...] = (_steep_faces_still_land, _only_adds_keys)
"""The first turns version 1 into version 2, the second 2 into 3, and so on. A released one never changes."""


def read_preset(members: Members) -> Preset:
    """The version comes before any other check, since a newer file's unknown keys are not the designer's mistake."""
    key = next((key for key in members if squash(key) == "formatversion"), "formatVersion")
    version = _version(members[key]) if key in members else 2 if _has_newer_key(members) else 1
    for migration in MIGRATIONS[version - 1 :]:
        migration(members)
    members[key] = FORMAT_VERSION
    preset = read_model(Preset, members)
    # Before version 3, a variant could change one modifier only by copying them all.
    return with_copied_lists_following(preset) if version < 3 else preset


def _has_newer_key(data: object) -> bool:
    if isinstance(data, list):
        return any(map(_has_newer_key, data))
    return isinstance(data, dict) and any(
        squash(key) in _NEW_SINCE_VERSION_1 or (squash(key) != "roles" and _has_newer_key(value))
        for key, value in data.items()  # the keys under roles are a level's own names
    )


def _version(given: object) -> int:
    for version in range(1, FORMAT_VERSION + 1):
        if str(given) in (f"{version}", f"{version}.0"):
            return version
    newer = isinstance(given, int | float) and given > FORMAT_VERSION
    advice = "The file is from a newer Fall Damage Editor: update this one. " if newer else ""
    cause = f"{advice}This one reads formatVersion 1 to {FORMAT_VERSION}, not {quote(given)}."
    raise FieldError(cause, ("format_version",))
