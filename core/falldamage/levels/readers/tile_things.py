"""The doors, keys and switches that are painted as tiles."""

from falldamage.levels import trapezoids
from falldamage.levels.guessing.devices import DeviceKind
from falldamage.levels.guessing.facts import Facts
from falldamage.levels.guessing.things import RoomId, Thing, ThingBody
from falldamage.levels.level import Floats, Part
from falldamage.levels.readers.marker_list import MOST_MARKERS


class TileThings:
    """The tiles of one name in a room are one door, as lock blocks are. But each clump of key tiles is a key."""

    def __init__(self) -> None:
        self.things: list[Thing] = []
        self._doors: dict[tuple[RoomId, str, str, str], Thing] = {}

    def offer(self, facts: Facts, part: Part, piece: int, tiles: Floats, room: RoomId) -> bool:
        """Returns whether they are any of those. `tiles` are the trapezoids of that piece of the level."""
        device = Thing(facts, tiles, settings=facts.properties).device
        for clump in trapezoids.joined(tiles, stack=True)[: MOST_MARKERS + 1] if device and len(tiles) else ():
            corners, alike = trapezoids.extent(clump[None]), (room, part.key, facts.name, str(facts.properties))
            thing = self._doors.get(alike)
            if thing is None:
                thing = Thing(facts, corners, settings=facts.properties, room=room, is_painted=True)
                self.things.append(thing)
            if device is DeviceKind.DOOR:
                self._doors[alike] = thing
            thing.bodies.append(ThingBody(facts, part, piece, corners))
        return device is not None
