"""Seeded obstacle courses that give every ability work, and seeded characters to play them."""

from dataclasses import replace

import numpy as np

from falldamage.levels.level import Facing
from falldamage.levels.markers import Travel
from falldamage.levels.readers.formats import read_level
from falldamage.model.components import CharacterMotor
from falldamage.model.levels import Role
from falldamage.model.moves import MOVES
from levels import blockouts, maps
from support import preset

ABILITIES = (*MOVES, "air_jump", "cut_jump", "late_jump")
SAFE_HEIGHT, DEADLY_HEIGHT = 1, 101
"""Nearly every fall hurts and none kills, so a wrong height shows as wrong damage."""
_HALF_WIDTH = 3
"""Of a course in 3D."""


def character(abilities, seed, motor=None, air=None):
    """A preset with those abilities, each with seeded numbers and switches."""
    random = np.random.default_rng(seed)

    def one_of(*values):
        return values[random.integers(len(values))]

    moves = {
        "sprint": {"speed": one_of(11, 12)},
        "crouch": {"height": one_of(0.9, 1.1)},
        "mantle": {"reach": one_of(1.5, 2, 2.6), "in_air": one_of(True, True, True, False)},
        "wall_jump": {"push": one_of(4, 6, 8), "count": one_of(None, 2), "same_wall": one_of(False, True)},
        "wall_climb": {"height": one_of(None, 2, 4)},
        "dash": {
            "distance": one_of(3, 4),
            "count": one_of(1, 2),
            "upward": one_of(False, True),
            "exit_speed": one_of(None, 3, 8),
        },
        "glide": {"sink_speed": one_of(2, 3), "speed": one_of(None, 8)},
    }
    air = air or {"gravity": one_of(12, 20), "fall_gravity_scale": one_of(1, 1.5), "jump_height": one_of(1.2, 1.7)}
    jumps = {
        "air_jump": {"air_jumps": one_of(1, 2), "air_jump_ends_fall": one_of(True, True, False)},
        "cut_jump": {"min_jump_height": air["jump_height"] / 3},
        "late_jump": {"coyote_time": one_of(0.1, 0.2)},
    }
    extra = {name: MOVES[name](**moves[name]) for name in abilities if name in MOVES}
    for name in abilities:
        air = air | jumps.get(name, {})
    extra["character_motor"] = CharacterMotor(**motor or {})
    return preset(air=air, extra=extra, safe_height=SAFE_HEIGHT, deadly_height=DEADLY_HEIGHT)


class Course:
    """Towers in a row, with pits between them. They have tunnels, roofs and shelves, and springs and a lift stand in
    the pits. A block is its name, left, right, bottom and top, in metres.
    """

    def __init__(self, seed):
        self._random = random = np.random.default_rng(seed)
        self.blocks, self.floors, self.springs = [], [], []
        left = 0.0
        for feature, pit in zip(
            random.permutation(["tunnel", "tunnel", "roof", "shelf", "bare"]),
            random.permutation(["shaft", "shaft", "spring", "tilted", "ride"]),
            strict=True,
        ):
            right, top = left + self._between(2.5, 4), self._between(2.5, 12)
            self._tower(feature, left, right, top)
            left = right + (self._between(1.8, 3.5) if pit == "shaft" else self._between(6, 10))
            self._pit(pit, right, left, top)
        self._tower("bare", left, left + 3, self._between(4, 14))
        self.length = left + 3
        self.blocks.append(("Ground", 0, self.length, -1, 0))

    def _between(self, low, high):
        return round(self._random.uniform(low, high), 2)

    def _tower(self, feature, left, right, top):
        self.floors.append(((left + right) / 2, top))
        if feature == "tunnel":  # only a crouching body fits
            sill = self._between(0.6, top - 1.8)
            self.blocks += [("Tower", left, right, 0, sill), ("Tower", left, right, sill + 1.35, top)]
            return
        self.blocks.append(("Tower", left, right, 0, top))
        if feature == "roof":
            low = top + self._between(2.1, 3)
            self.blocks.append(("Roof", left + 0.5, right + 1, low, low + self._between(0.4, 2)))
        if feature == "shelf":
            low = self._between(2, top)
            self.blocks.append(("Shelf", right, right + 0.9, low - 0.4, low))

    def _pit(self, pit, left, right, top):
        middle = (left + right) / 2
        self.floors.append((left + 0.5, 0))
        if pit == "ride":
            self.ride = (left + 1.2, left + 3.2, 0.6, right - left - 3.5, top)
        elif pit != "shaft":
            lean = np.radians(self._random.choice([-1, 1]) * self._between(15, 40)) if pit == "tilted" else 0
            self.blocks += [
                ("Plinth", middle - 0.5, middle + 0.5, 0, 0.6),
                ("Spring", middle - 0.5, middle + 0.5, 0.6, 0.8),
            ]
            self.springs.append((middle, (np.sin(lean), np.cos(lean))))

    def side_view(self, folder):
        """The level, and its settings."""
        layers = [
            maps.object_layer(maps.box(left, -top, right - left, top - bottom), name=name)
            for name, left, right, bottom, top in self.blocks
        ]
        path = maps.save(folder / "course.tmj", maps.tiled(*layers, width=int(self.length) + 1))
        return self._finished(read_level(path), lambda x, y, _: (16 * x, -16 * y))

    def in_3d(self, folder):
        """The towers are turned a little, and are not all as wide as the course, which has a wall along one side."""
        objects = {"Wall": blockouts.box(0, self.length, _HALF_WIDTH, _HALF_WIDTH + 1, -1, 15)}
        for at, (name, left, right, bottom, top) in enumerate(self.blocks):
            random = np.random.default_rng(round(left * 100))  # the two parts of a tunnel turn alike
            half = {"Ground": _HALF_WIDTH, "Plinth": 0.5, "Spring": 0.5}.get(name, random.uniform(1.5, _HALF_WIDTH + 1))
            degrees = random.choice([0, random.uniform(-12, 12)]) if name == "Tower" else 0
            faces = blockouts.box((left - right) / 2, (right - left) / 2, -half, half, bottom, top)
            objects[f"{name}{at}"] = blockouts.turned(faces, degrees, ((left + right) / 2, 0, 0))
        level = blockouts.opened(folder, "course.obj", blockouts.obj_text(**objects))
        return self._finished(level, lambda x, y, z: (x, y, z))

    def _finished(self, level, point):
        def box(left, right, bottom, top):
            return np.sort([point(left, bottom, -1), point(right, top, 1)], axis=0)

        left, right, top, across, up = self.ride
        corners = tuple(map(tuple, box(left, right, top - 0.2, top).tolist()))
        boxes = np.array([box(middle - 1, middle + 1, 0, 1) for middle, _ in self.springs])
        ups = np.array([point(*up, 0) for _, up in self.springs])
        level = replace(
            level,
            parts=(*level.parts, level.parts[0]._replace(key="Ride", role=Role.MOVING)),
            travels=(Travel("Ride", corners, (point(0, 0, 0), point(across, up, 0))),),
            facings=tuple(Facing(part.key, boxes, ups) for part in level.parts if part.role is Role.BOUNCE),
            **{} if level.is_3d else {"pieces": (*level.pieces, level.pieces[0][:0])},
        )
        return level, {"starts": [point(x, y + 0.1, 0) for x, y in self.floors], "bounce_height": 7}
