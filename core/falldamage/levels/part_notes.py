"""Sentences that name the parts of a level whose role is only a guess, or that play no part in it."""

from collections.abc import Iterator

from falldamage.errors import quote
from falldamage.levels.results import Survey
from falldamage.model.levels import LevelSettings, Role

_LISTED = 10


def notes_on_parts(found: Survey, settings: LevelSettings, only_guesses: bool = False) -> Iterator[str]:
    """Name what was left out, and what is solid only for want of a better guess. `only_guesses` keeps to what
    was left out for no reason. An exit, a teleporter or a pad is not solid, but it is in use and so not left out.
    """
    parts = [
        (part, role)
        for part, role in zip(found.level.parts, found.roles, strict=True)
        if not part.saved_in(settings.roles)
    ]
    left_out = [part for part, role in parts if role is Role.IGNORE and part.key not in found.level.marker_parts]
    groups = {
        "Left out, as nothing says what they are": [part for part in left_out if part.assumed],
        "Left out, as they are not solid": [part for part in left_out if not part.assumed],
        "Only assumed to be solid": [part for part, role in parts if role is Role.SOLID is part.role and part.assumed],
    }
    for heading, members in list(groups.items())[: 1 if only_guesses else None]:
        if members:
            largest = sorted(members, key=lambda part: -part.count)[:_LISTED]
            more = f", and {len(members) - _LISTED} more" if len(members) > _LISTED else ""
            yield f"{heading}: {', '.join(quote(part.key) for part in largest)}{more}."
