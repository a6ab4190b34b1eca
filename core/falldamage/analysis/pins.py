"""Pins: named drops that are measured again from their ledge whenever the level changes."""

import math
import posixpath
from collections.abc import Collection, Sequence

from falldamage.analysis.named_drops import title_of
from falldamage.analysis.problems import Problem
from falldamage.errors import quote
from falldamage.levels.results import LandsOn, Survey
from falldamage.model.building import changed
from falldamage.model.drops import NamedDrop, PinnedLedge, Surface
from falldamage.model.edit import with_value
from falldamage.model.level_entries import Room, entries_of_file
from falldamage.model.levels import LevelSettings
from falldamage.model.modifiers import Applies
from falldamage.model.playing import as_played_by, same_path
from falldamage.model.preset import Preset
from falldamage.model.units import short

PIN_REACH = 1.0
"""Metres from a pin's point within which its ledge is looked for."""


def pins_in(preset: Preset, level_path: str) -> list[int]:
    """The indices of the drops that are pinned in one level."""
    return [at for at, drop in enumerate(preset.drops) if drop.ledge and same_path(drop.ledge.level, level_path)]


def can_pin(survey: Survey, ledge: int) -> bool:
    """A named drop has a height and a surface, which a bottomless fall and one into a kill volume lack."""
    return not (math.isnan(survey.ledges.fall_height[ledge]) or survey.ledges.surface[ledge] == LandsOn.KILL)


def pin_for(survey: Survey, ledge: int, level_path: str, name: str, settings: LevelSettings | None = None) -> NamedDrop:
    """A drop that follows a ledge for which `can_pin` holds. It takes the variant and the modifiers of `settings`."""
    at = survey.frame.position(survey.ledges.middle(ledge))
    drop = NamedDrop(name=name[:200], height=0, ledge=PinnedLedge(level=level_path, at=at))
    if settings:
        drop = changed(drop, variant=settings.variant, modifiers=settings.modifiers)
    return _measured(drop, survey, ledge, ())


def pinned_ledge(survey: Survey, drop: NamedDrop) -> int | None:
    """The ledge that a pin is on, or None if there is none near it."""
    if drop.ledge is None or len(drop.ledge.at) != survey.ledges.start.shape[1]:
        return None
    return survey.ledges.nearest(survey.frame.to_metres(drop.ledge.at), PIN_REACH)


def pin_settings(preset: Preset, drop: NamedDrop, rooms: Sequence[Room] = ()) -> LevelSettings | None:
    """The level entry that measures a pin, as the pin's class plays it. None if the preset does not list its level.

    `rooms` are those of the pin's file.
    """
    if drop.ledge is None:
        return None
    entries = [entry.settings for entry in entries_of_file(preset.levels, drop.ledge.level, rooms)]
    its_rooms = {None, *(room.name for room in rooms if room.holds(drop.ledge.at))}
    # In its room, the class's own entry comes first, and then the one that every class shares.
    entries.sort(key=lambda each: (each.room not in its_rooms, each.variant != drop.variant, each.variant is not None))
    if not entries:
        return None
    # A pin in a room that is no level is measured in the whole file.
    return as_played_by(entries[0] if entries[0].room in its_rooms else changed(entries[0], room=None), drop.variant)


def remeasured(preset: Preset, index: int, survey: Survey) -> Preset | None:
    """The preset with one pin as the survey has it: the very same object if nothing changed, and None if it is lost."""
    drop = preset.drops[index]
    ledge = pinned_ledge(survey, drop)
    if ledge is None or not can_pin(survey, ledge):
        return None
    surfaces = {each.name for each in preset.modifiers if each.applies is Applies.SURFACE} | set(survey.modifiers)
    measured = _measured(drop, survey, ledge, surfaces)
    return preset if measured == drop else with_value(preset, ("drops", index), measured)


def _measured(drop: NamedDrop, survey: Survey, ledge: int, surfaces: Collection[str]) -> NamedDrop:
    """The ledge's own modifier replaces any of the `surfaces`. Its height already holds the jump, if there is one."""
    ledges = survey.ledges
    surface, modifier = LandsOn(ledges.surface[ledge]).surface, survey.modifier_of(ledges.landing_part[ledge])
    modifiers = [name for name in drop.modifiers if name == modifier or name not in surfaces]
    return changed(
        drop,
        height=round(float(ledges.fall_height[ledge]), 4),
        jump=drop.jump and not survey.leaves_by_jump,
        surface=surface,
        water_depth=round(float(ledges.water_depth[ledge]), 4) if surface is Surface.WATER else drop.water_depth,
        modifiers=tuple(dict.fromkeys([*modifiers, modifier] if modifier else modifiers)),
    )


def pin_lost(preset: Preset, index: int, survey: Survey) -> Problem:
    """The message says whether the ledge is gone, or its fall now has no floor to measure."""
    drop = preset.drops[index]
    assert drop.ledge
    ledge = pinned_ledge(survey, drop)
    cause = "there is no ledge there any more. Pin it again, or delete it"
    if ledge is not None:
        is_bottomless = math.isnan(survey.ledges.fall_height[ledge])
        cause = f"its fall now {'has no bottom' if is_bottomless else 'ends in a kill volume'}"
    place = (
        f"({', '.join(short(value, 1) for value in drop.ledge.at)}) in {quote(posixpath.basename(drop.ledge.level))}"
    )
    message = f"The drop {quote(title_of(drop, index))} is pinned at {place}, but {cause}."
    return Problem("pin-lost", message, ("drops", index), severe=True)


def not_measured(preset: Preset, index: int, problem_id: str, cause: str) -> Problem:
    """For a pin whose level cannot be surveyed, or not all of it. `cause` is a sentence."""
    message = f"The drop {quote(title_of(preset.drops[index], index))} cannot be measured in its level. {cause}"
    return Problem(problem_id, message, ("drops", index), severe=True)
