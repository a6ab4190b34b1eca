"""Which floors a player gets to from the start points: by walking, dropping, jumping, swimming, lift or teleporter."""

import numpy as np
from scipy.sparse import coo_array, csgraph

from falldamage.levels.arrays import Ints, Mask, batches, expand, islands, pick
from falldamage.levels.ledges import Onto
from falldamage.levels.level import Floats
from falldamage.levels.progress import Progress
from falldamage.levels.space.edges import Brinks, Exits
from falldamage.levels.space.flight import Flights, Leap, fly
from falldamage.levels.space.spans import SKY, TICKS, VOID
from falldamage.levels.space.world import World

_CAREFUL_ROUNDS = 4
_NEARBY = np.array(sorted(((i, j) for i in range(-3, 4) for j in range(-3, 4)), key=lambda at: at[0] ** 2 + at[1] ** 2))


def floors_under(world: World, points: Floats) -> Ints:
    """The standable span under each point, or beside it if the body does not fit right there; else VOID."""
    grid = world.grid
    x, y = (points[:, axis, None] + _NEARBY[:, axis] * grid.cell for axis in (0, 1))
    feet = np.repeat(grid.ticks(points[:, 2]), len(_NEARBY))
    floor, roof = world.solid.around(grid.column_at(x, y).ravel(), feet + world.step)
    fits = (world.standable[floor] & (world.solid.low[roof] >= feet - world.height // 2)).reshape(x.shape)
    return np.where(fits.any(axis=1), floor.reshape(x.shape)[np.arange(len(points)), fits.argmax(axis=1)], VOID)


class Reach:
    """Floors joined by walking form an area, and every other move is a one-way hop between two areas."""

    def __init__(self, world: World, walks: Ints) -> None:
        self.world = world
        self.area = _areas(walks)
        self.count = int(self.area.max()) + 1
        self.hops: list[Ints] = []

    def add(self, source: Ints, target: Ints) -> None:
        one, other = self.area[source], self.area[target]
        real = (one != other) & self.world.standable[source] & self.world.standable[target]
        self.hops.append(np.stack([one[real], other[real]]))

    def add_drops(self, exits: Exits, climb: float) -> None:
        """A drop also leads back up if it is low enough to climb, from the floor or from the water's surface."""
        world = self.world
        slides = world.slide(exits.column, exits.height, world.steep)
        below = world.below(slides.column, slides.height)
        alive = below.onto != Onto.KILL
        self.add(exits.span[alive], below.floor[alive])
        back = alive & (below.stop >= world.solid.top[exits.span] - max(world.step, int(min(climb * TICKS, SKY / 2))))
        self.add(below.floor[back], exits.span[back])

    def add_passages(self, passages: Floats) -> None:
        world, grid, solid = self.world, self.world.grid, self.world.solid
        slack = np.array([world.radius + grid.cell, world.radius + grid.cell, 0])
        for passage, target in zip(passages, floors_under(world, passages[:, 2]), strict=True):
            box = np.array([passage[:2].min(axis=0) - slack, passage[:2].max(axis=0) + slack])
            (south, north), (west, east) = np.divmod(grid.column_at(box[:, 0], box[:, 1]), grid.width)
            rows = np.arange(south, north + 1) * grid.width
            spans = expand(solid.first[rows + west], solid.first[rows + east + 1] - solid.first[rows + west])[1]
            low, high = grid.ticks(box[:, 2])
            spans = spans[(solid.top[spans] >= low - world.height) & (solid.top[spans] <= high)]
            self.add(spans, np.full(len(spans), target))

    def from_starts(self, starts: Ints, exits: Exits, brinks: Brinks, leap: Leap | None, progress: Progress) -> Mask:
        """Whether each span is reached. A player steers in the air, so every floor under a jump counts."""
        self.hops.append(np.stack([np.full(len(starts), self.count), self.area[starts]]))
        # Every floor is at least two columns wide for the body, so every second jump along an edge is enough.
        row, across = np.divmod(exits.column, self.world.grid.width)
        untried = np.where(exits.way % 2, across, row) % 2 == 0
        rounds = 0
        while leap and ((reached := self._spread()[self.area[exits.span]]) & untried).any():
            # Most edges are never reached, so they are tried only when a long chain of jumps is taking many rounds.
            chosen = np.flatnonzero(untried & (reached | (rounds >= _CAREFUL_ROUNDS)))
            for some in batches(len(chosen), 2**14):
                self._add_jumps(pick(exits, chosen[some]), pick(brinks, chosen[some]), leap, progress)
            untried[chosen] = False
            rounds += 1
        return self._spread().take(self.area)

    def _add_jumps(self, exits: Exits, brinks: Brinks, leap: Leap, progress: Progress) -> None:
        last = self.area[exits.span]

        def passed(bodies: Ints, floors: Ints) -> None:
            new = self.area[floors] != last[bodies]
            last[bodies[new]] = self.area[floors[new]]
            self.add(exits.span[bodies[new]], floors[new])

        start = Flights(exits.column, exits.height, self.world.solid.top[exits.span])
        fly(self.world, leap, start, brinks, lambda _: progress(0), passed)

    def _spread(self) -> Mask:
        """The areas that hops lead to from the extra one that stands for the start."""
        one, other = np.concatenate(self.hops, axis=1).astype(np.int32)
        graph = coo_array((np.ones(len(one)), (one, other)), shape=(self.count + 1,) * 2).tocsr()
        reached = np.zeros(self.count + 1, dtype=np.bool_)
        reached[csgraph.breadth_first_order(graph, self.count, return_predecessors=False)] = True
        return reached


def _areas(walks: Ints) -> Ints:
    """Number the areas. Strips running east are joined first, which leaves a far smaller graph."""
    east, north, west = walks[:3]
    head = np.where(west == VOID, np.arange(len(west), dtype=np.int32), west)
    while not np.array_equal(further := head.take(head), head):
        head = further
    strip = (np.cumsum(west == VOID, dtype=np.int32) - 1).take(head)
    beside = np.where(north == VOID, VOID, strip.take(north))
    joins = np.flatnonzero((north != VOID) & ((west == VOID) | (beside != beside.take(west))))
    forks = np.flatnonzero((east != VOID) & (strip.take(east) != strip))
    one, other = np.append(strip[joins], strip[forks]), np.append(beside[joins], strip[east[forks]])
    return islands(int(strip.max()) + 1, one, other).take(strip)
