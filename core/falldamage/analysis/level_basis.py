"""What a level's answer rests on, so that someone who did not make it can tell whether it holds for their game."""

from collections.abc import Iterator

import numpy as np

from falldamage.analysis.metrics import summary
from falldamage.errors import quote
from falldamage.levels.gates import gates_of, places_to_visit
from falldamage.levels.graph import MoveKind
from falldamage.levels.markers import Key
from falldamage.levels.results import Survey
from falldamage.levels.survey import played
from falldamage.levels.ways.assessment import Assessment
from falldamage.levels.ways.way import Way
from falldamage.levels.ways.wording import coordinates, counted
from falldamage.model.building import changed
from falldamage.model.levels import LevelSettings, Link
from falldamage.model.names import listed
from falldamage.model.playing import class_name
from falldamage.model.preset import Preset
from falldamage.model.units import points
from falldamage.simulation.judge import Judge

_LISTED = 5


def basis(
    survey: Survey, assessment: Assessment, preset: Preset, settings: LevelSettings, game: Judge | None = None
) -> Iterator[tuple[str, str]]:
    """Rows of a heading and its words. A classic `game` takes the place of the preset's rule."""
    character, units = changed(played(preset, settings), units=preset.units), preset.units
    motor, flight = character.character_motor, survey.flight
    modifiers = f", with {listed(settings.modifiers)} on" if settings.modifiers else ""
    yield "Class", f"{class_name(preset, settings.variant)}{modifiers}"
    rule = f"That of {game.name}" if game else summary(character)
    yield "Rule", f"{rule}  ·  {points(game.full_health if game else character.full_health)} health"
    air_jumps = f" and {counted(flight.air_jumps, 'air jump')}" if flight.air_jumps else ""
    jump = f"{units.length(flight.jump_height)}{air_jumps}" if flight.jump_height else "None"
    yield "Jump", f"{jump}, running at {units.speed(survey.player.run_speed)}"
    yield "Body", f"{units.length(motor.height)} tall and {units.length(2 * motor.radius)} wide"
    for heading, floors, own in (("Start", survey.starts, settings.starts), ("Goal", survey.goals, settings.goals)):
        if len(floors):
            places = listed([coordinates(survey, floor) for floor in floors], _LISTED)
            yield heading, f"{places}, {'set by hand' if own else 'read from the file'}"
    for link in settings.links:
        if len(link.from_) == len(link.to) == survey.solid_bounds.shape[1]:
            yield "Link", _link(survey, assessment, link)
    yield from _gates(survey, settings)
    if to_visit := places_to_visit(survey.level, settings):
        yield "Must visit", listed([_place(survey, key) for key in to_visit], _LISTED)


def _gates(survey: Survey, settings: LevelSettings) -> Iterator[tuple[str, str]]:
    """The designer's own have a row each, and those of the file share one."""
    shut = survey.locks.gates
    for is_guessed, source in ((False, "read from the file"), (True, "guessed from names")):
        if names := [quote(gate.name) for gate in shut if not gate.is_own and gate.is_guessed == is_guessed]:
            yield "Gates", f"{listed(names, _LISTED)}, {source}"
    own = [gate for gate in gates_of(survey.level, settings) if gate.is_own]
    for gate in own:
        if keys := [_place(survey, key) for key in gate.lock.every_key()]:
            yield "Gate", f"{quote(gate.part)} opens with {listed(keys, _LISTED)}, set by hand"
    if opened := [quote(gate.part) for gate in own if not gate.lock.openers]:
        yield "Opened", f"{listed(opened, _LISTED)}, by hand"


def _place(survey: Survey, key: Key) -> str:
    return f"{quote(key.name)} at {coordinates(survey, survey.frame.to_metres(np.mean(key.box, axis=0)))}"


def _link(survey: Survey, assessment: Assessment, link: Link) -> str:
    """Even one that no way takes may be the way out of a trap."""
    start, end = (coordinates(survey, survey.frame.to_metres(point)) for point in (link.from_, link.to))
    ways = {"cheapest": assessment.cheapest, "shortest": assessment.shortest}
    takers = [name for name, way in ways.items() if way and _takes(survey, way, link)]
    taken = f". The {takers[0]} way takes it" if takers else ""
    return f"From {start} to {end}{' and back' if link.two_way else ''}{taken}."


def _takes(survey: Survey, way: Way, link: Link) -> bool:
    floor_of = {tuple(each.point): each.floor for each in survey.graph.settled}
    start, end = (floor_of[tuple(point)] for point in survey.frame.to_metres([link.from_, link.to]))
    if start is None or end is None:
        return False
    taken = ((move.start, move.end) for move in way.moves if move.kind is MoveKind.LINK)
    # A way leaves out a walk of under a centimetre, so its move may begin that far from the link.
    return any(np.allclose(ends, way_round, atol=0.02) for ends in taken for way_round in ([start, end], [end, start]))
