"""Turns the doors of a level into its gates. A gate is a whole part, so a door that shares one gets its own."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from falldamage.levels.guessing.doors import ShutDoor, guess_doors
from falldamage.levels.guessing.keys import split_off
from falldamage.levels.guessing.marks import Mark
from falldamage.levels.guessing.openings import KeyReach
from falldamage.levels.guessing.things import Thing, ThingBody, box_of
from falldamage.levels.markers import Gate, Lock, OpenDoor
from falldamage.levels.readers.marker_list import MOST_MARKERS, MarkerList
from falldamage.levels.readers.part_list import PartList
from falldamage.levels.readers.platforms import standing_box
from falldamage.model.levels import Role

_MOST_KEYS_IN_A_NAME = 2


class _GateOfPart(NamedTuple):
    """Bodies that agree in all of this are one gate."""

    part: str
    lock: Lock
    role: Role
    is_way_out: bool


def add_gates(
    things: Sequence[Thing], parts: PartList, markers: MarkerList, axes: int, units_per_metre: float
) -> list[str]:
    """Call this once every role is settled. Returns notes."""
    counts = Counter(each.device for each in things if each.device)
    if not counts:
        return []
    if max(counts.values()) > MOST_MARKERS:
        return [f"With more than {MOST_MARKERS:,} doors, keys or switches, it is not worked out what opens what."]
    for thing in things:
        # A 2D scene may have a depth, and some collision of the other kind.
        thing.place = thing.place[..., :axes]
        thing.bodies = [body for body in thing.bodies if body.points.shape[-1] == axes]
        for body in thing.bodies:
            body.part = parts.parts[body.part.key]
    chosen = markers.chosen(axes, units_per_metre)
    marker_parts = markers.parts | {each.part for some in chosen.values() for each in some}
    has_rooms = len({each.room for each in things}) > 1
    doors = guess_doors(things, marker_parts, KeyReach(rooms_are_levels=has_rooms and len(chosen[Mark.START]) > 1))
    door_of = {body: door for door in doors.shut for body in door.bodies}
    gates: defaultdict[_GateOfPart, list[ThingBody]] = defaultdict(list)
    for body, door in door_of.items():
        gates[_GateOfPart(body.part.key, door.opening.lock, door.role, door.is_way_out)].append(body)
    for bodies in gates.values():
        _add_gate(door_of[bodies[0]], bodies, parts, markers, has_rooms)
    markers.keys += [each.key for each in doors.keys[:MOST_MARKERS]]
    markers.parts |= {body.part.key for each in doors.keys for body in each.bodies if body.is_hollow}
    for bodies, reason in doors.unknown[:MOST_MARKERS]:
        markers.open_doors.append(OpenDoor(bodies[0].part.key, box_of(bodies), reason))
    return []


def _add_gate(door: ShutDoor, bodies: list[ThingBody], parts: PartList, markers: MarkerList, has_rooms: bool) -> None:
    old, pieces = bodies[0].part, sorted({body.piece for body in bodies})
    reason = "it is a gate" if door.role is Role.IGNORE else "it waits for a switch"
    if parts.piece_count(old.key) == len(pieces) and parts.parts[old.key] == old:
        new = parts.parts[old.key] = old._replace(role=door.role, assumed=False, reason=reason)
    else:
        # It is named by its keys, which do not change when other doors are added.
        keys = door.opening.lock.every_key()
        names = sorted({key.name for key in keys})[:_MOST_KEYS_IN_A_NAME]
        label = ", ".join([door.thing.room.name] * has_rooms + names)
        labels = (f"{label} {number}" if number > 1 else label for number in count(1))
        rows = (split_off(old, each, door.role, reason) for each in labels)
        new = next(row for row in rows if row.key not in parts.parts)._replace(former_keys=(old.key, *old.former_keys))
        parts.move(pieces, new)
    if door.role is Role.MOVING:
        _move_travels(bodies, new.key, markers)
    lock, _, why, is_guessed = door.opening
    markers.gates.append(Gate(new.key, lock, why, is_guessed, is_way_out=door.is_way_out))
    markers.parts.add(new.key)


def _move_travels(bodies: list[ThingBody], key: str, markers: MarkerList) -> None:
    """A lift takes its path along to its new part. A bridge has none, and is boarded where it stands."""
    for body in bodies:
        if body.part.role is not Role.MOVING:
            markers.add_travel(key, body.corners if body.points.ndim == 2 else standing_box(body.points, up=1))
        low, high = body.corners + np.array([[-1e-3], [1e-3]])
        for at, travel in enumerate(markers.travels):
            if travel.part == body.part.key and np.all((low <= travel.box) & (travel.box <= high)):
                markers.travels[at] = travel._replace(part=key)
