"""How each engine moves a falling body, tick by tick. Lengths are map units, and speeds count downwards.

Speed never depends on height, so a motion yields one series of ticks and `trajectories.py` runs it from any height.
"""

import math
import struct
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

_SINGLE = struct.Struct("f")

Tick = tuple[float, float, float]
"""How far the tick moves the body down, the speed after it, and the gap to the floor that then counts as landed."""


def single(value: float) -> float:
    """Round to a 32-bit float, as the engines do. Whole rows of their tables are decided by this rounding."""
    return _SINGLE.unpack(_SINGLE.pack(value))[0]  # type: ignore[no-any-return]


@dataclass(frozen=True, kw_only=True, eq=False)
class Motion(ABC):
    """`base` is how far above the feet the engine keeps the body's position, which changes how that rounds."""

    tick: float
    gravity: float
    jump: float | None
    cap: float = math.inf
    base: float = 0
    touching_lands: bool = False

    per_tick: ClassVar[bool] = False
    """Whether speeds are map units a tick, and not a second."""

    @property
    def rate(self) -> float:
        """What turns a speed into map units a second."""
        return 1 / self.tick if self.per_tick else 1

    @property
    def felt_gravity(self) -> float:
        """In map units a second squared."""
        return self.gravity * self.rate**2

    @abstractmethod
    def ticks(self, speed: float) -> Iterator[Tick]:
        """The endless fall that starts at `speed`."""

    def landing_speed(self, speeds: Sequence[float], tick: int, before: float, after: float) -> float:
        """The speed that the damage rule reads, when `tick` takes the gap to the floor from `before` to `after`.

        `speeds[n]` is the speed after n ticks. Most games read the one that the last tick began with.
        """
        return speeds[tick - 1]


@dataclass(frozen=True, kw_only=True, eq=False)
class MoveFirst(Motion):
    """Doom and its heirs: move, then gain speed. A body at rest gains double, always or only as it leaves a ledge."""

    doubles_off_ledge: bool = True
    doubles_atop_jump: bool = True
    touching_lands: bool = True
    per_tick = True

    def ticks(self, speed: float) -> Iterator[Tick]:
        doubles = self.doubles_atop_jump if speed else self.doubles_off_ledge
        while True:
            move = speed
            speed = min(speed + self.gravity * (2 if doubles and speed == 0 else 1), self.cap)
            yield move, speed, 0


@dataclass(frozen=True, kw_only=True, eq=False)
class MoveFirstReadLast(MoveFirst):
    """Super Mario 64: gravity acts on the landing tick too, before the rule reads the speed."""

    doubles_off_ledge: bool = False
    doubles_atop_jump: bool = False

    def landing_speed(self, speeds: Sequence[float], tick: int, before: float, after: float) -> float:
        return speeds[tick]


class GravityFirst(Motion):
    """Quake: limit the speed, gain more, then move."""

    def ticks(self, speed: float) -> Iterator[Tick]:
        seconds = single(self.tick)
        while True:
            speed = single(min(speed, self.cap) + self.gravity * self.tick)
            yield single(seconds * speed), speed, 0


class HalfSteps(Motion):
    """Half-Life and its heirs: half of the gravity, the move, the other half. A floor within 2 units is reached."""

    def ticks(self, speed: float) -> Iterator[Tick]:
        seconds, half = single(self.tick), single(self.gravity * self.tick / 2)
        while True:
            midway = min(speed + half, self.cap)
            speed = min(midway + half, self.cap)
            yield single(seconds * midway), speed, 2


class Eighths(Motion):
    """Quake II: positions are cut down to eighths of a unit, and only every tenth tick looks at the speed."""

    PROBE, MARGIN, SERVER_FRAME = 9 / 32, 1 / 32, 10
    FASTEST = 4096
    """The game has no cap, but stores speed in 16 bits. The model holds it at the most that fits."""

    def ticks(self, speed: float) -> Iterator[Tick]:
        seconds = single(self.tick)
        while True:
            speed = min(speed + self.gravity * self.tick, self.FASTEST)
            move = single(seconds * speed)
            cut = math.ceil(move * 8) / 8
            yield cut, speed, self.PROBE - (cut - move)  # the floor is felt for before the cut

    def landing_speed(self, speeds: Sequence[float], tick: int, before: float, after: float) -> float:
        # A body that stops just short of the floor keeps its speed for one more tick.
        kept = before >= self.PROBE and before - self.tick * speeds[tick] >= self.MARGIN
        last_moving = tick if kept else tick - 1
        return speeds[last_moving - last_moving % self.SERVER_FRAME]


class RoundedSpeed(Motion):
    """Quake III: move at the mean of the old and new speed, then round the speed to a whole number."""

    PROBE, MARGIN = 0.375, 0.125

    @property
    def felt_gravity(self) -> float:
        return round(self.gravity * self.tick) / self.tick

    def ticks(self, speed: float) -> Iterator[Tick]:
        seconds = single(self.tick)
        gain = single(self.gravity * seconds)
        while True:
            faster = single(speed + gain)
            move = single(seconds * single(speed + faster) / 2)
            speed = round(faster)
            yield move, speed, self.PROBE

    def landing_speed(self, speeds: Sequence[float], tick: int, before: float, after: float) -> float:
        """The game solves for the moment of contact."""
        speed, moved = speeds[tick - 1], max(0.0, before - max(after, self.MARGIN))
        root = math.sqrt(single(single(speed * speed) + single(2 * self.gravity * moved)))
        return single(speed + single(single((root - speed) / self.gravity) * self.gravity))
