"""Which floors a player can get to from the start points, by walking, jumping, steering, climbing and swimming."""

import heapq
import math

from falldamage.levels.progress import Progress
from falldamage.levels.side.columns import TOUCH, WALKABLE, Columns, Floor
from falldamage.model.components import AirMove, CharacterMotor
from falldamage.model.levels import Role
from falldamage.simulation.flight import rise_time

_NEARLY = 1.2  # a higher arrival that is nearly as fresh goes as far; without this, a long slope costs its square
Spot = tuple[int, Floor]
"""A floor, with its column."""


class Flood:
    """Spreads through the open stretches of each column, carrying how high the feet can be on arrival.

    A player can always be lower than that, so only the highest and the freshest arrivals at a stretch go on.
    """

    def __init__(self, columns: Columns, motor: CharacterMotor, air: AirMove | None) -> None:
        air = air or AirMove(jump_height=0)
        jumps = 1 + air.air_jumps
        self.columns, self._gravity, self._speed = columns, air.gravity, max(motor.run_speed, 0.1)
        self._rise = max(air.jump_height * jumps, motor.step_height)
        self._hang = rise_time(air, air.jump_height) * jumps
        self.reached: set[Spot] = set()
        self._climbed: set[tuple[int, float, float]] = set()
        self._best: dict[tuple[int, float], list[tuple[float, float]]] = {}
        self._queue: list[tuple[float, float, int, float, float, bool]] = []

    def run(self, starts: list[Spot], progress: Progress) -> set[Spot]:
        for column, floor in starts:
            self._arrive(column, floor.ceiling, max(floor.left, floor.right), 0)
        total, turns = sum(map(len, self.columns.floors)), 0
        while self._queue:
            lowered, seconds, column, ceiling, peak, fresh = heapq.heappop(self._queue)
            seen = self._best.setdefault((column, ceiling), [])
            if fresh or not any(height >= -lowered and earlier <= seconds * _NEARLY for height, earlier in seen):
                seen.append((-lowered, seconds))
                self._visit(column, ceiling, -lowered, peak, seconds, fresh)
            if (turns := turns + 1) % 2000 == 0:
                progress(len(self.reached) / total)
        return self.reached

    def _sunk(self, seconds: float) -> float:
        return self._gravity / 2 * max(seconds - self._hang, 0) ** 2

    def _arrive(self, column: int, ceiling: float, peak: float, seconds: float, fresh: bool = False) -> None:
        """A stretch is known by its column and ceiling. `fresh` is a take-off from within it."""
        height = min(peak - self._sunk(seconds), ceiling)
        heapq.heappush(self._queue, (-height, seconds, column, ceiling, height + self._sunk(seconds), fresh))

    def _visit(self, column: int, ceiling: float, height: float, peak: float, seconds: float, fresh: bool) -> None:
        columns = self.columns
        floors = [floor for floor in columns.floors[column] if floor.ceiling == ceiling]
        for floor in floors:
            low, high = sorted((floor.left, floor.right))
            is_new = floor.role and low <= height + TOUCH and (column, floor) not in self.reached
            if is_new and columns.standing_in(column, high) is not Role.KILL:
                self.reached.add((column, floor))
                self._arrive(column, ceiling, low if abs(floor.slope) > WALKABLE else high + self._rise, 0, True)
        for bottom, top, role in columns.volumes[column]:
            within = bottom <= height + TOUCH and top > floors[0].left and role is not Role.KILL
            if within and (column, ceiling, top) not in self._climbed:
                self._climbed.add((column, ceiling, top))
                self._arrive(column, ceiling, top + self._rise, 0, True)
        if not fresh:
            seconds += (columns.cuts[column + 1] - columns.cuts[column]) / self._speed
        height = peak - self._sunk(seconds)
        for direction in (-1, 1):
            target = column + direction
            if not (0 <= target < len(columns.floors) and columns.rooms[target]):
                continue
            lowest, last = floors[0].end(direction), -math.inf
            for floor in columns.floors[target]:
                if floor.end(-direction) > height + TOUCH:
                    break
                if floor.ceiling != last and min(floor.ceiling, height) >= lowest - TOUCH:
                    self._arrive(target, floor.ceiling, peak, seconds)
                last = floor.ceiling
