"""What a way depends on: the player's moves, tight jumps, the designer's links, and our guesses."""

from collections.abc import Iterator

from falldamage.errors import quote
from falldamage.levels.graph import MoveKind
from falldamage.levels.results import Survey
from falldamage.levels.ways.way import Way
from falldamage.levels.ways.wording import counted
from falldamage.model.levels import LevelSettings, Role
from falldamage.model.names import listed
from falldamage.model.units import Units

_TAKEN_FOR = {
    Role.LADDER: "is a ladder",
    Role.MOVING: "carries the player",
    Role.BOUNCE: "bounces",
    Role.NO_FALL_DAMAGE: "is soft to land on",
}
_MOST_GUESSES = 3


def what_it_depends_on(survey: Survey, way: Way, settings: LevelSettings, units: Units) -> Iterator[str]:
    tight, links = way.tight_moves, sum(move.kind is MoveKind.LINK for move in way.moves)
    takes = [*way.uses.labels, *[counted(tight, "tight jump")] * (tight > 0), *[counted(links, "link")] * (links > 0)]
    if takes:
        yield f"It takes {listed(takes)}."
    if guesses := list(_guesses(survey, way, settings, units)):
        yield f"It rests on {'guesses' if guesses[1:] else 'a guess'}: {listed(guesses, _MOST_GUESSES)}."


def _guesses(survey: Survey, way: Way, settings: LevelSettings, units: Units) -> Iterator[str]:
    heights = {spring.part: spring.height for spring in survey.springs if spring.is_guessed}
    for at in way.parts:
        part, role = survey.level.parts[at], survey.roles[at]
        if at in heights:
            yield f"that {quote(part.key)} throws {units.length(heights[at])} high"
        elif role in _TAKEN_FOR and part.saved_in(settings.roles) is None:
            yield f"that {quote(part.key)} {_TAKEN_FOR[role]}"
