"""Find the ledges of any level, for one body and one way of leaving."""

from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module

from falldamage.errors import MissingModuleError, quote
from falldamage.levels.formats import naming
from falldamage.levels.ledges import Survey
from falldamage.levels.level import Level
from falldamage.levels.progress import Progress, quietly
from falldamage.model.components import AirMove, CharacterMotor
from falldamage.model.levels import LevelSettings, Move

FINE_CELL = 0.25
COARSE_CELL = 0.5
"""Gives nearly the same ledges in a fraction of the time, to show while the fine survey runs."""


def survey(
    level: Level,
    settings: LevelSettings,
    motor: CharacterMotor,
    air: AirMove | None,
    cell: float = FINE_CELL,
    progress: Progress | None = None,
) -> Survey:
    """A 3D level gives a SpaceSurvey; `cell` is the width of its grid's columns in metres."""
    if air is None and settings.move is not Move.STEP:
        raise MissingModuleError("Running and jumping off ledges need the Air Move module. Add it, or step off.")
    module = import_module(f"falldamage.levels.{'space' if level.is_3d else 'side'}.survey")
    with naming(level.path):
        found: Survey = module.survey(level, settings, motor, air, cell, progress or quietly)
    return replace(found, notes=(*found.notes, *_hints(found, settings)))


def _hints(found: Survey, settings: LevelSettings) -> Iterator[str]:
    if not len(found.ledges):
        yield "No ledge was found. Check the scale: a ledge must be higher than Step Height, with room for the body."
    elif not found.ledges.reachable.any():
        yield "No ledge is reached from a start point. Check the scale and Jump Height, or add a start point."
    keys = {part.key for part in found.level.parts}
    if unused := [quote(key) for key in settings.roles if key not in keys]:
        yield f"A role is saved for {', '.join(unused[:5])}, which this level does not have."
