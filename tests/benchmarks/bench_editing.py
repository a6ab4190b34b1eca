"""From an edit to all views repainted, with each of the heavy panels in use."""

import random

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from benchmarks.frames import drag_result, frame_result, open_window, painted
from falldamage import CurvePoint, DamageCurve, LandingModifiers, NamedDrop, Variant, new_preset
from falldamage.editing.lists import ready_modifiers
from falldamage.games import game_falls, trajectories
from falldamage.games.catalog import GAMES
from falldamage.model.building import changed
from falldamage.model.routes import DropStep, HitStep, PickupStep, Route, WaitStep
from support.ui import LEFT, drag, move, plot_point, preview


def route_of(count):
    """Every step is survived, so that all are played and drawn."""
    chance = random.Random(1)
    steps = []
    for _ in range(0, count, 4):
        steps += [DropStep(height=chance.uniform(1, 9)), WaitStep(seconds=chance.uniform(1, 9))]
        steps += [HitStep(amount=chance.uniform(1, 30), damage_type=12), PickupStep(amount=80)]
    return Route(name="Marathon", steps=tuple(steps[:count]))


def shaped_preset():
    """A bent curve, with six modifiers and four variants that all differ, so that no two lines share their work."""
    points = (CurvePoint(at=4, damage=0), CurvePoint(at=12, damage=0.2), CurvePoint(at=20, damage=0.95, power=1.5))
    variants = (
        Variant(name="Scout", modifiers=("Feather Fall",), overrides={"health": {"max_health": 70}}),
        Variant(name="Heavy", overrides={"health": {"max_health": 140}, "air_move": {"gravity": 14}}),
        Variant(name="Monk", modifiers=("Roll",), overrides={"fall_damage": {"safe_height": 6}}),
        Variant(name="Knight", modifiers=("Armour",), overrides={"health": {"max_health": 120}}),
    )
    modifiers = LandingModifiers(modifiers=tuple(ready_modifiers(100)))
    return changed(
        new_preset(), damage_curve=DamageCurve(points=points), landing_modifiers=modifiers, variants=variants
    )


def point_drag_result(window):
    """By mouse events on the plot, so that finding the point and snapping it are counted too."""
    window.workspace.document.apply(shaped_preset(), "Shape")
    painted()
    plot, view = window.curve.plot, window.curve.plot.viewport()
    assert len(window.curve.related.lines) == 10
    start = plot_point(plot, 12, 20)
    drag(view, start, start + QPoint(20, -20), release=False)

    def pull(index):
        before = window.workspace.preset
        move(view, start + QPoint(15 + index % 13 * 11, -15 - index % 17 * 11), LEFT)
        assert window.workspace.preset != before

    result = frame_result("Drag a curve point with four variants and six modifiers shown", pull)
    QTest.mouseRelease(view, LEFT, pos=start)
    window.workspace.document.replace(new_preset())
    return result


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

    document.set(("routes",), (route_of(50),), "Add")
    window.bottom_tabs.open("Routes")
    yield drag_result("... with a route of 50 steps open", window)
    step = ("routes", 0, "steps", 0, "height")
    yield frame_result("Drag the first of those steps", lambda index: preview(document, step, 2 + index % 60 / 10))
    document.cancel()
    document.undo()

    # Nobody writes a route this long, so it only has to stay usable.
    document.set(("routes",), (route_of(1000),), "Add")
    yield drag_result("Drag Safe Height with a route of 1,000 steps open", window, limit=100, count=60)
    document.undo()

    window.bottom_tabs.open("")
    window.compare_foldout.setChecked(True)
    for game in GAMES:
        workspace.compare(game, True)
    yield drag_result("... with all games laid over the curve", window)

    # Each game is ticked alone and at a new scale, so that nothing of its curve is cached.
    def tick(index):
        game_falls.stairs.cache_clear()
        trajectories._series.cache_clear()
        game = list(GAMES)[index % len(GAMES)]
        workspace.compared.clear()
        workspace.scales[game] = GAMES[game].units_per_metre + index / 1000
        workspace.compare(game, True)

    yield frame_result("Tick a game whose curve is not yet known", tick)

    workspace.compared.clear()
    window.compare_foldout.setChecked(False)
    yield point_drag_result(window)
