"""What was guessed about a level, in a few lines, so that no guess goes unseen."""

from falldamage.levels.gates import gates_of
from falldamage.levels.level import REGION, Part
from falldamage.levels.part_rows import shared_rows
from falldamage.levels.results import Survey
from falldamage.model.levels import LevelSettings, Role
from falldamage.model.units import short

_GATE = "Gate"
_TAKEN_FOR = {
    Role.KILL: "Kills",
    Role.WATER: "Water",
    Role.NO_FALL_DAMAGE: "No Fall Damage",
    Role.LADDER: "Ladder",
    Role.BOUNCE: "Bounces",
    Role.MOVING: "Moves",
    Role.ONE_WAY: "One-way",
    Role.IGNORE: "Left out",
    Role.SOLID: "Assumed solid",
}


def notes_and_guesses(survey: Survey, settings: LevelSettings) -> tuple[str, ...]:
    """In full, for a page that has room."""
    return (*survey.level.notes, *survey.notes, *guesses(survey, settings, len(survey.level.parts)))


def guesses(survey: Survey, settings: LevelSettings, most_named: int = 3) -> list[str]:
    """Such as "Water: Moat, Well". What the designer has set is no guess, and nor is what the file calls solid."""
    level = survey.level
    groups: dict[str, list[Part]] = {heading: [] for heading in (_GATE, *_TAKEN_FOR.values())}
    gates = {gate.part: gate for gate in gates_of(level, settings)}
    for part, role, modifier in zip(level.parts, survey.roles, survey.modifiers, strict=True):
        if role is Role.IGNORE and part.key.endswith("(no collision)"):  # art is no guess, and would bury the rest
            continue
        if part.key in gates:  # whatever its role, it is not left out
            groups[_GATE] += [part] * gates[part.key].is_guessed
            continue
        is_corrected = part.saved_in(settings.roles) is not None or (part.kind, role) == (REGION, Role.IGNORE)
        if modifier and part.saved_in(settings.surfaces) is None:
            groups.setdefault(modifier, []).append(part)
        elif not is_corrected and part.key not in level.marker_parts and (role is not Role.SOLID or part.assumed):
            groups[_TAKEN_FOR[role]].append(part)
    lines = [f"{heading}: {_names(parts, most_named)}" for heading, parts in groups.items() if parts]
    if settings.units_per_metre is None and level.units_per_metre != 1:
        lines.append(f"Scale: {short(level.units_per_metre)} {'units' if level.is_3d else 'pixels'} in a metre")
    return lines


def _names(parts: list[Part], most: int) -> str:
    """The largest first, and without their layers."""
    rows = sorted(shared_rows(parts), key=lambda row: -row.count)
    names = list(dict.fromkeys(row.name if row.parts[1:] else row.key.rpartition(": ")[2] for row in rows))
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
