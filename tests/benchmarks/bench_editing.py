"""From an edit to all views repainted, with each of the heavy panels in use."""

import random

from benchmarks.frames import drag_result, frame_result, open_window
from falldamage import NamedDrop
from falldamage.games import falls, flight
from falldamage.games.catalog import GAMES
from falldamage.model.routes import DropStep, HitStep, PickupStep, Route, WaitStep


def long_route():
    """1,000 steps that are survived, so that every one is played and drawn."""
    chance = random.Random(1)
    steps = []
    for _ in range(250):
        steps += [DropStep(height=chance.uniform(1, 9)), WaitStep(seconds=chance.uniform(1, 9))]
        steps += [HitStep(amount=chance.uniform(1, 30), damage_type=12), PickupStep(amount=80)]
    return Route(name="Marathon", steps=tuple(steps))


def run():
    window = open_window()
    workspace, document = window.workspace, window.workspace.document
    yield drag_result("Drag Safe Height", window)

    document.set(
        ("drops",), tuple(NamedDrop(name=f"Drop {n}", height=n * 3, expect="hurt") for n in range(1, 7)), "Add"
    )
    window.bottom_tabs.open("Drops")
    yield drag_result("... with six named drops open", window)
    document.undo()

    document.set(("routes",), (long_route(),), "Add")
    window.bottom_tabs.open("Routes")
    yield drag_result("... with a route of 1,000 steps open", window)
    step = ("routes", 0, "steps", 0, "height")
    yield frame_result("Drag the first of those steps", lambda index: document.preview(step, 2 + index % 60 / 10))
    document.cancel()
    document.undo()

    window.bottom_tabs.open("")
    window.compare_foldout.setChecked(True)
    for game in GAMES:
        workspace.compare(game, True)
    yield drag_result("... with all games laid over the curve", window)

    # Each game is ticked alone and at a new scale, so that nothing of its curve is cached.
    def tick(index):
        falls.stairs.cache_clear()
        flight._series.cache_clear()
        game = list(GAMES)[index % len(GAMES)]
        workspace.compared.clear()
        workspace.scales[game] = GAMES[game].units_per_metre + index / 1000
        workspace.compare(game, True)

    yield frame_result("Tick a game whose curve is not yet known", tick)
