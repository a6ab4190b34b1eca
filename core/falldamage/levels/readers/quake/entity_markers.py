"""The starts, goals, teleporters and jump pads among a level's entities."""

import math
import re

import numpy as np

from falldamage.levels.guessing.facts import Facts, Nature, tidy
from falldamage.levels.guessing.marks import Mark, MarkGuess, Rank, guess_mark
from falldamage.levels.level import Floats
from falldamage.levels.markers import Launch, Teleport
from falldamage.levels.readers.marker_list import MarkerList, box_around, position
from falldamage.levels.readers.quake.classes import acts_on_players
from falldamage.levels.readers.quake.entities import Entity, Targets
from falldamage.levels.readers.quake.games import HALF_LIFE, SOURCE, BrushGame
from falldamage.levels.readers.quake.movers import direction

_SPAWNS = re.compile(r"info_player_(?!intermission|view).*|team_ctf_(red|blue)(player|spawn)|info_survivor_position")
_ENDS_THE_LEVEL = (
    "trigger_changelevel",
    "target_changelevel",
    "target_endlevel",
    "target_stoptimer",
    "trigger_endsection",
)
_TELEPORTERS = ("trigger_teleport", "misc_teleporter", "target_teleporter")
_TELEPORTER_PAD = np.array([[-8, -8, 8], [8, 8, 24]])
"""The box that Quake 2 makes around a misc_teleporter."""
_QUAKE_PUSH_SPEED = 1000


def mark(entity: Entity, box: Floats | None, game: BrushGame, targets: Targets, markers: MarkerList) -> bool:
    """Add what one entity marks, and say whether it marks anything. `box` is around its brushes, if it has any."""
    before = len(markers.candidates), len(markers.teleports), len(markers.launches)
    _mark(entity, box, game, targets, markers)
    return before != (len(markers.candidates), len(markers.teleports), len(markers.launches))


def _mark(entity: Entity, box: Floats | None, game: BrushGame, targets: Targets, markers: MarkerList) -> None:
    name = entity.classname
    if box is None:
        if not entity.origin:
            return
        _mark_point(entity, np.array(entity.origin), game, markers)
        if name != "misc_teleporter":
            return
        box = _TELEPORTER_PAD + entity.origin
    # A trigger or a button may leave the work to its target.
    target = targets.of(entity)
    actor = target if target and target.classname.startswith("target_") and name not in _TELEPORTERS else entity
    guess = guess_mark(Facts(entity.text("classname"), nature=Nature.BRUSH))
    if {name, actor.classname} & set(_ENDS_THE_LEVEL) or (guess and guess.kind is Mark.GOAL and guess.rank > Rank.LONE):
        markers.add(MarkGuess(Mark.GOAL, Rank.SURE), box, name=tidy(actor.text("map")) or name)
    elif not acts_on_players(entity, game):
        return
    elif actor.classname in _TELEPORTERS:
        destination = targets.of(actor)
        if destination and destination.classname == "target_teleporter":
            destination = targets.of(destination)
        if destination and destination.origin:
            feet = position(np.subtract(destination.origin, (0, 0, game.arrival_height)))
            markers.teleports.append(Teleport(box_around(box), feet, name))
    elif name.startswith(("trigger_", "func_button")) and (arrivals := targets.acted_on(entity, "teleport")):
        for arrival in arrivals:  # each is a point_teleport, which fetches whoever it names
            if arrival.origin and arrival.text("target") in ("!player", "!activator"):
                markers.teleports.append(Teleport(box_around(box), arrival.origin, name))
    elif name in ("trigger_push", "trigger_catapult") or actor.classname == "target_push":
        _mark_pad(actor if actor.classname == "target_push" else entity, box, game, targets, markers)


def drop_the_way_back(markers: MarkerList, game: BrushGame) -> str | None:
    """Half-Life's levels also lead back to the one before. Returns the name of that exit, the nearest one."""
    goals = [each for each in markers.candidates if each.guess.kind is Mark.GOAL]
    if game not in (HALF_LIFE, SOURCE) or not markers.starts or len({goal.name for goal in goals}) < 2:
        return None
    name = min(goals, key=lambda goal: math.dist(goal.feet, markers.starts[0])).name
    markers.candidates = [each for each in markers.candidates if each.guess.kind is not Mark.GOAL or each.name != name]
    return name


def _mark_point(entity: Entity, origin: Floats, game: BrushGame, markers: MarkerList) -> None:
    name = entity.classname
    if _SPAWNS.fullmatch(name):
        kind = Mark.START if name == "info_player_start" else Mark.CHECKPOINT
        markers.add(MarkGuess(kind, Rank.SURE), origin - (0, 0, game.start_height))
    elif not name.startswith(("target_", "trigger_", "info_player_")):
        guess = guess_mark(Facts(entity.text("classname"), nature=Nature.POINT))
        # In a game's own class of start, a name of its own makes it a checkpoint.
        has_own_name = not guess_mark(Facts(entity.text("name") or "start", nature=Nature.MESH))
        if guess and guess.kind is Mark.START and has_own_name:
            guess = guess._replace(kind=Mark.CHECKPOINT)
        if guess and guess.rank > Rank.LONE:
            markers.add(guess, origin, name=name)


def _mark_pad(pad: Entity, box: Floats, game: BrushGame, targets: Targets, markers: MarkerList) -> None:
    target = targets.of(pad) or targets.of(pad, "launchtarget")
    if target and target.origin and pad.classname != "trigger_catapult":
        markers.launches.append(Launch(box_around(box), peak=target.origin, name=pad.classname))
    elif target and target.origin:
        # A catapult's target is where it lands. The top of the arc is taken to lie halfway, as at 45 degrees.
        ends = np.array([box.mean(axis=0), target.origin])
        peak = (*ends.mean(axis=0)[:2], ends[:, 2].max() + np.linalg.norm(ends[1, :2] - ends[0, :2]) / 4)
        markers.launches.append(Launch(box_around(box), peak=position(peak), name=pad.classname))
    else:
        speed = pad.number("playerspeed", 0) or pad.number("speed", 0) or _QUAKE_PUSH_SPEED
        velocity = direction(pad, "pushdir", "launchdirection") * speed * game.push_scale
        if velocity[2] > 0 or game.push_scale > 1:  # elsewhere, a level push is only a wind or a current
            markers.launches.append(Launch(box_around(box), velocity=position(velocity + 0.0), name=pad.classname))
