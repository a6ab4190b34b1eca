"""Find the ledges and the moves of any level, for one body and one way of leaving."""

from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from typing import NamedTuple, Self

from falldamage.errors import MissingModuleError, quote
from falldamage.levels.errors import naming
from falldamage.levels.level import Level
from falldamage.levels.part_notes import notes_on_springs
from falldamage.levels.point_notes import moved_points
from falldamage.levels.progress import Progress, quietly, stage
from falldamage.levels.regions import notes_on_regions, with_regions
from falldamage.levels.results import Survey
from falldamage.levels.rooms import in_room
from falldamage.levels.surfaces import find_surfaces
from falldamage.levels.surveying.brief import Brief
from falldamage.model.building import changed
from falldamage.model.components import AirMove, CharacterMotor
from falldamage.model.fields import Model
from falldamage.model.levels import LeavesBy, LevelSettings, setting_name
from falldamage.model.modifiers import Applies
from falldamage.model.moves import MOVES
from falldamage.model.preset import Preset
from falldamage.model.units import short
from falldamage.model.varying import as_played, character_of, known_variant
from falldamage.simulation.player import Player

_MAIN_SHARE = 0.9  # of the progress


def played(preset: Preset, settings: LevelSettings) -> Preset:
    """The character who plays a level: as its variant, with its modifiers on. The Problems report unknown names."""
    character = as_played(preset, known_variant(preset, settings.variant))
    return as_played(character, None, [name for name in settings.modifiers if name in character.modifier_names])


class SurveyInputs(NamedTuple):
    """All that a survey takes from a preset. While these stay equal, an edit needs no new survey."""

    settings: LevelSettings
    motor: CharacterMotor
    air: AirMove | None
    surface_modifiers: tuple[str, ...] = ()
    """A part whose name holds one of these has that modifier."""
    moves: tuple[tuple[str, Model], ...] = ()
    """The character's move components, each with its field in a preset."""

    @classmethod
    def of(cls, preset: Preset, settings: LevelSettings) -> Self:
        character = character_of(preset, settings.variant)
        names = tuple(each.name for each in character.modifiers if each.applies is Applies.SURFACE)
        geometric = changed(settings, variant=None, not_played_by=(), modifiers=(), accepted=(), passed_over=False)
        moves = tuple((key, getattr(character, key)) for key in MOVES if getattr(character, key))
        return cls(geometric, changed(character.character_motor, name=""), character.air_move, names, moves)

    def survey(self, level: Level, progress: Progress = quietly) -> Survey:
        """A 3D level gives a SpaceSurvey."""
        return _survey(level, self, progress)


def _survey(level: Level, inputs: SurveyInputs, progress: Progress) -> Survey:
    settings, motor, air, surface_modifiers, moves = inputs
    if air is None and settings.move is not LeavesBy.STEP:
        raise MissingModuleError("Running and jumping off ledges need the Air Move module. Add it, or step off.")
    module = import_module(f"falldamage.levels.surveying.{'space' if level.is_3d else 'side_view'}")
    level = with_regions(in_room(level, settings.room), settings, surface_modifiers)
    surfaces = find_surfaces(level, settings, surface_modifiers)
    player = Player.of(Preset(air_move=air, character_motor=motor, **dict(moves)))  # type: ignore[arg-type]

    def with_body(body: CharacterMotor, start: float, end: float) -> Survey:
        brief = Brief(level, settings, surfaces, body, player)
        with naming(level.path):
            result: Survey = module.survey(brief, stage(progress, start, end))
        return result

    found = with_body(motor, 0, _MAIN_SHARE)
    notes = [*surfaces.notes, *notes_on_regions(level, settings, surfaces.roles), *found.notes, *moved_points(found)]
    notes += [*notes_on_springs(found), *_hints(found, settings)]
    # A side view's narrow gaps are plain from its shapes. In 3D it takes a second try, so only a poor result gets one.
    if level.is_3d and not found.doubts and _is_shut_in(found, settings):
        smaller = changed(motor, radius=round(motor.radius / 2, 2), height=max(round(motor.height * 0.6, 1), 0.1))
        if _gets_further(with_body(smaller, _MAIN_SHARE, 1), found):
            notes.append(
                f"The body may be too wide or too tall for this level: with Radius {short(smaller.radius)} m and "
                f"Height {short(smaller.height)} m it gets further. Check Character Motor and the scale."
            )
    progress(1)
    return replace(found, notes=tuple(notes))


def _reaches_goal(found: Survey) -> bool:
    return bool(found.graph.unlocked[found.graph.goals].any())


def _is_shut_in(found: Survey, settings: LevelSettings) -> bool:
    gets_about = _reaches_goal(found) if len(found.goals) else not found.reaches_few_ledges
    has_room = len(found.starts) > 0
    return len(found.level.start_points(settings)) > 0 and not (has_room and gets_about) and not found.low_jump


def _gets_further(one: Survey, other: Survey) -> bool:
    """It has room at a start or reaches a goal where the other does not, or it reaches twice the share of ledges."""
    if not (len(one.starts) and len(other.starts)):
        return len(one.starts) > 0
    share, other_share = (each.ledges.reachable.sum() / max(len(each.ledges), 1) for each in (one, other))
    return _reaches_goal(one) or bool(share > 2 * other_share)


def _hints(found: Survey, settings: LevelSettings) -> Iterator[str]:
    if not len(found.ledges):
        yield "No ledge was found. Check the scale: a ledge must be higher than Step Height, with room for the body."
    elif not found.ledges.reachable.any():
        yield "No ledge is reached from a start point. Check the scale and Jump Height, or add a start point."
    keys = {key for part in found.level.parts for key in part.keys}
    for what, name in (("role", "roles"), ("surface", "surfaces"), ("bounce height", "bounces")):
        own = (key for key in getattr(settings, name) if setting_name(name, key) not in settings.for_all)
        if unused := [quote(key) for key in own if key not in keys]:
            yield f"A {what} is saved for {', '.join(unused[:5])}, which this level does not have."
    if unused := [quote(gate.part) for gate in settings.gates if gate.keys and gate.part not in keys]:
        yield f"A gate is saved for {', '.join(unused[:5])}, which this level does not have."
