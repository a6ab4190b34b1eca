"""Each door, and each wall or lift that waits for something, gets a part of its own, as a gate or as an open door."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from falldamage.levels.guessing.facts import tidy
from falldamage.levels.level import Floats, Part
from falldamage.levels.markers import Box, Gate, Key, Lock, OpenDoor
from falldamage.levels.progress import Progress
from falldamage.levels.readers.marker_list import MOST_MARKERS, MarkerList, box_around
from falldamage.levels.readers.quake import classes
from falldamage.levels.readers.quake.entities import Entity, PlacedEntity
from falldamage.levels.readers.quake.games import DOOM_3, BrushGame
from falldamage.levels.readers.quake.gates.pulses import Pulse, nth
from falldamage.levels.readers.quake.gates.touch_boxes import Floors, item_name
from falldamage.levels.readers.quake.gates.wires import Effect
from falldamage.levels.readers.quake.gates.wiring import Wiring
from falldamage.levels.readers.quake.gates.workings import Touched, is_own_door
from falldamage.levels.readers.quake.movers import starts_open
from falldamage.model.levels import Role


class _Door(NamedTuple):
    """What the leaves of one part have in common. With no lock and no reason it opens for whoever walks up."""

    label: str
    part: Part
    lock: Lock | None
    reason: str
    is_guessed: bool
    rests_as_drawn: bool
    leader: Entity | None
    """It tells apart the doors that have no name."""


def door_parts(
    placed: Sequence[PlacedEntity], floors: Floors, game: BrushGame, markers: MarkerList, progress: Progress
) -> dict[Entity, Part]:
    """Adds the gates, the open doors and the keys to `markers`, and returns the new part of each entity with one."""
    wiring = Wiring(placed, floors, game)
    leaves: defaultdict[_Door, dict[Entity, Floats]] = defaultdict(dict)
    for each in placed:
        progress(1)
        if each.part and each.box is not None and (door := _door_of(each, each.part, each.box, wiring, game)):
            leaves[door][each.entity] = each.box
    twins, taken = Counter(door.label for door in leaves), Counter[str]()
    parts: dict[Entity, Part] = {}
    for door, own in leaves.items():
        box = box_around(list(own.values()))
        place = " ".join(str(round(value)) for value in np.mean(box, axis=0))
        key = f"{door.label} at {place}" if door.leader or twins[door.label] > 1 else door.label
        taken[key] += 1
        part = _own_part(door, f"{key} ({taken[key]})" if taken[key] > 1 else key)
        parts |= dict.fromkeys(own, part)
        if door.lock:
            markers.gates.append(Gate(part.key, door.lock, door.reason, door.is_guessed))
            markers.parts.add(part.key)
        elif door.reason:
            markers.open_doors += [OpenDoor(part.key, each, door.reason) for each in _boxes_of_teams(own, wiring)]
    used = [key for gate in markers.gates for key in gate.lock.every_key()]
    names = {key.name for key in used}
    others = [key for key in wiring.keys(Touched.ITEM, Touched.BUTTON, Touched.TRIGGER) if key.name not in names]
    markers.keys += list(dict.fromkeys([*used, *others]))[:MOST_MARKERS]
    return parts


def _boxes_of_teams(leaves: Mapping[Entity, Floats], wiring: Wiring) -> list[Box]:
    """One name may open doors all over a map, and a way does not go through the space between them."""
    teams = defaultdict(list)
    for leaf, box in leaves.items():
        teams[wiring.teams[leaf][0]].append(box)
    return list(map(box_around, teams.values()))


def _own_part(door: _Door, key: str) -> Part:
    """The doors that are no gates share a row of the roles table, as the copies of a prefab do."""
    shared = door.part
    part = shared._replace(key=key, former_keys=(shared.key, *shared.former_keys), assumed=False)
    if shared.role is Role.SOLID:
        part = part._replace(role=Role.IGNORE, reason="it is a door, and doors count as open")
    if door.lock:
        return part._replace(reason=f"it is a gate, since {door.reason}")
    return part._replace(copy_of=shared.key, copies=1)


def _door_of(each: PlacedEntity, part: Part, box: Floats, wiring: Wiring, game: BrushGame) -> _Door | None:
    """None for what never opens, and for a lift that waits for nothing."""
    entity, noun = each.entity, _noun(each, part, wiring, game)
    if not noun:
        return None
    team, workings = wiring.teams[entity], wiring.workings[entity]
    by_itself = noun != "wall" or classes.breaks(entity) or classes.goes_when_fired(entity, game)
    pulses = wiring.opens(entity, by_itself)
    if each.is_cabin and each.path is not None and not each.path[0].any():
        pulses = [_from_beside(pulse, box) for pulse in pulses]
    # A lift that is set off once must still wait for that, or it could be ridden without touching its trigger.
    lasting = [pulse.needs for pulse in pulses if pulse.repeats or each.path is None]
    triggers = [key for key in lasting if isinstance(key, Key) and key in wiring.triggers]
    # A door that starts open is there to shut behind the player.
    is_free = (noun == "door" and starts_open(entity)) or any(_surrounds(key, box) for key in triggers)
    lock, reason = (None, "") if is_free else _lock_of(pulses, "moves" if noun in ("lift", "train") else "opens")
    if lock and (game is DOOM_3 or entity.text("parentname")):
        lock, reason = None, "a script may open it" if game is DOOM_3 else "it is carried about by something else"
    if part.role is Role.MOVING and not reason:
        return None
    names = [tidy(leaf.name) for leaf in (entity, *team) if leaf.name]
    label = f"{item_name(workings.item).lower()} door" if workings.item else " ".join([noun, *names[:1]])
    rests_as_drawn = each.path is None or not each.path[0].any()
    return _Door(label, part, lock, reason, is_own_door(entity), rests_as_drawn, team[0] if label == noun else None)


def _noun(each: PlacedEntity, part: Part, wiring: Wiring, game: BrushGame) -> str:
    """What it is to the designer, or nothing if it is none of these."""
    entity, name = each.entity, each.entity.classname
    if classes.is_set_not_solid(entity, game) or part.role not in (Role.SOLID, Role.IGNORE, Role.MOVING):
        return ""
    if classes.is_wall_that_goes(part) and each.path is None:
        return "wall"
    if part.role is Role.MOVING:
        return "train" if "train" in name else "lift"
    if name.startswith("func_door") or name == "func_movelinear":
        return "door"
    return "door" if is_own_door(entity) and wiring.wires.to([entity], Effect.USE) else ""


def _from_beside(pulse: Pulse, cabin: Floats) -> Pulse:
    """A gate is solid all through while it waits, so a button in a cabin counts as pressed by whoever gets to it."""
    if not isinstance(key := pulse.needs, Key):
        return pulse
    meets = (cabin[0] <= key.box[1]).all() and (cabin[1] >= key.box[0]).all()
    is_inside = meets and cabin[0, 2] < np.mean(key.box, axis=0)[2] < cabin[1, 2]
    return pulse._replace(needs=key._replace(box=box_around([*cabin, *key.box]))) if is_inside else pulse


def _surrounds(trigger: Key, door: Floats) -> bool:
    """Whether it stands on both sides of a door, which then opens for whoever walks up."""
    (low, high), across = np.array(trigger.box), np.argmin((door[1] - door[0])[:2])
    overlaps = (low < door[1]).all() and (high > door[0]).all()
    return bool(overlaps and low[across] < door[0, across] and high[across] > door[1, across])


def _lock_of(pulses: Sequence[Pulse], verb: str) -> tuple[Lock | None, str]:
    """A lock and why, or no lock and why not. There is no reason either if it waits for nothing."""
    if not pulses:
        return None, f"nothing in the map {verb} it"
    ((needs, unknown, _, has_other_way),) = nth(pulses)
    if needs is None:
        only = "" if has_other_way else "only "
        return None, f"{only}{unknown} {verb} it" if unknown else ""
    lock = needs if isinstance(needs, Lock) else Lock.all_of([needs])
    also = f", though it may also take {unknown}" if unknown else ""
    return lock, f"the map says what {verb} it{also}"
