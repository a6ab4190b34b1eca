"""Sentences that name the parts of a level whose role is only a guess, or that play no part in it."""

from collections.abc import Iterable, Iterator

from falldamage.errors import quote
from falldamage.levels.level import REGION, Part
from falldamage.levels.part_rows import shared_rows
from falldamage.levels.results import Survey
from falldamage.model.levels import LevelSettings, Role
from falldamage.model.units import short

_LISTED = 10
_LONGEST_KEY = 120


def part_records(found: Survey, settings: LevelSettings) -> list[dict[str, str]]:
    """Each part with the role that was used, and the reason for it."""
    records = []
    for part, role in zip(found.level.parts, found.roles, strict=True):
        reason = part.reason if role is part.role else "it has a surface"
        records.append(
            {
                "key": part.key,
                "role": role,
                "reason": "its role is set by hand" if part.saved_in(settings.roles) else reason,
            }
        )
    return records


def notes_on_springs(found: Survey) -> Iterator[str]:
    """Name the springs whose height is only a guess."""
    parts, guessed = found.level.parts, {each.part: each.height for each in found.springs if each.is_guessed}
    if throwing := [part for part in guessed if not parts[part].only_refills]:
        yield (
            f"Bounce Height is a guess for {_some_rows(parts[part] for part in throwing)}: "
            f"{short(guessed[throwing[0]])} m, which is twice Jump Height. Set it under Roles."
        )
    if refills := [parts[part] for part in guessed if parts[part].only_refills]:
        yield f"Guessed to give moves back, and not to throw: {_some_rows(refills)}. Set Bounce Height under Roles."


def _some_rows(parts: Iterable[Part]) -> str:
    names = [quote(row.name, _LONGEST_KEY) for row in shared_rows(parts)]
    more = f" and {len(names) - _LISTED} more" * (len(names) > _LISTED)
    return ", ".join(names[:_LISTED]) + more


def notes_on_parts(found: Survey, settings: LevelSettings, only_guesses: bool = False) -> Iterator[str]:
    """Name each part that is not plainly solid, and say why. `only_guesses` keeps to what was left out for no reason.

    An exit, a teleporter or a pad is not solid, but it is in use and so not left out.
    """
    level = found.level
    parts = [
        part
        for part, role in zip(level.parts, found.roles, strict=True)
        if role is part.role and not part.saved_in(settings.roles) and (part.kind, role) != (REGION, Role.IGNORE)
    ]
    left_out = [part for part in parts if part.role is Role.IGNORE and part.key not in level.marker_parts]
    groups = {
        "Left out, as nothing says what they are": [part for part in left_out if part.assumed],
        "Left out, as they are not solid": [part for part in left_out if not part.assumed],
        "Only assumed to be solid": [part for part in parts if part.role is Role.SOLID and part.assumed],
    }
    for role in Role:
        if role not in (Role.SOLID, Role.IGNORE):
            groups[f"Given the role {role}"] = [part for part in parts if part.role is role]
    for heading, members in list(groups.items())[: 1 if only_guesses else None]:
        if rows := sorted(shared_rows(members), key=lambda row: -row.count):
            by_reason: dict[str, list[str]] = {}
            for row in rows[:_LISTED]:
                reason = "" if row.parts[0].assumed else f", because {row.parts[0].reason}"
                by_reason.setdefault(reason, []).append(quote(row.key, _LONGEST_KEY))
            more = f", and {len(rows) - _LISTED} more" if len(rows) > _LISTED else ""
            yield f"{heading}: {'; '.join(', '.join(keys) + reason for reason, keys in by_reason.items())}{more}."
