"""The starts, goals, teleporters and jump pads among a level's entities."""

import re

import numpy as np

from falldamage.levels.level import Floats
from falldamage.levels.markers import Launch, Teleport
from falldamage.levels.readers import roles
from falldamage.levels.readers.marker_list import MarkerList, box_around, position
from falldamage.levels.readers.quake.classes import acts_on_players
from falldamage.levels.readers.quake.entities import Entity, Targets
from falldamage.levels.readers.quake.games import HALF_LIFE, SOURCE, BrushGame
from falldamage.levels.readers.quake.movers import direction

_SPAWNS = re.compile(r"info_player_(?!intermission|view).*|team_ctf_(red|blue)(player|spawn)|info_survivor_position")
_ENDS_THE_LEVEL = ("target_changelevel", "target_endlevel", "target_stoptimer", "trigger_endsection")
_TELEPORTERS = ("trigger_teleport", "misc_teleporter", "target_teleporter")
_TELEPORTER_PAD = np.array([[-8, -8, 8], [8, 8, 24]])
"""The box that Quake 2 makes around a misc_teleporter."""
_QUAKE_PUSH_SPEED = 1000


def mark(entity: Entity, box: Floats | None, game: BrushGame, targets: Targets, markers: MarkerList) -> None:
    """Add what one entity means. `box` is around its brushes, and None for a point entity."""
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
    if roles.is_goal(entity.text("classname")) or {name, actor.classname} & set(_ENDS_THE_LEVEL):
        markers.add_goal(box, roles.tidy(actor.text("map")) or name)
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
    if game not in (HALF_LIFE, SOURCE) or not markers.starts or len({goal.name for goal in markers.goals}) < 2:
        return None
    distances = [np.linalg.norm(np.mean(goal.box, axis=0) - markers.starts[0]) for goal in markers.goals]
    name = markers.goals[int(np.argmin(distances))].name
    markers.goals = [goal for goal in markers.goals if goal.name != name]
    return name


def _mark_point(entity: Entity, origin: Floats, game: BrushGame, markers: MarkerList) -> None:
    name, written = entity.classname, entity.text("classname")
    if _SPAWNS.fullmatch(name):
        markers.add_start(origin - (0, 0, game.start_height), later=name != "info_player_start")
    elif name.startswith(("target_", "trigger_", "info_player_")):
        return
    elif roles.is_later_spawn(written):
        markers.add_start(origin, later=True)
    elif roles.is_only_a_start(written):  # a game's own class, in which a name makes it a checkpoint
        markers.add_start(origin, later=not roles.is_only_a_start(entity.text("name") or "start"))
    elif roles.is_only_a_goal(written):
        markers.add_goal(origin, name)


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
