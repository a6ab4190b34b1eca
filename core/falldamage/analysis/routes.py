"""Routes in a designer's words."""

from falldamage.model.drops import Surface
from falldamage.model.preset import Preset
from falldamage.model.routes import DropStep, ExplosionStep, HitStep, PickupStep, Route, Step, WaitStep
from falldamage.model.units import points, short
from falldamage.simulation.routes import RouteResult, StepResult


def route_title(route: Route, index: int) -> str:
    return route.name or f"Route {index + 1}"


def describe_step(preset: Preset, step: Step) -> str:
    length = preset.units.length
    match step:
        case DropStep():
            onto = {Surface.GROUND: "", Surface.WATER: " into water"}.get(step.surface, f" onto {step.surface.label}")
            return f"{'Jump' if step.jump else 'Drop'} {length(step.height)}{onto}"
        case WaitStep():
            return f"Wait {short(step.seconds)} s"
        case HitStep():
            kind = preset.types.name_of(step.damage_type)
            return f"{'Heal' if step.amount < 0 else 'Hit'} {points(abs(step.amount))} {kind}"
        case ExplosionStep():
            return f"Explosion {points(step.amount)} at {length(step.distance)}"
        case PickupStep():
            return f"Pickup {points(step.amount)}"
    return "Checkpoint"


def describe_state(step: StepResult, full: float) -> str:
    if step.health <= 0:
        return "dead"
    states = {"stunned": step.stunned, "limping": step.limping, "pickup left": step.pickup_left}
    return ", ".join([points(step.health, full), *(name for name, holds in states.items() if holds)])


def describe_end(result: RouteResult, full: float) -> str:
    if result.survived:
        return f"Survives with {points(result.steps[-1].health if result.steps else result.start_health, full)} health"
    return f"Dies at step {len(result.steps)}"


def describe_least_start(result: RouteResult) -> str:
    least = result.least_start_health
    if least is None:
        return "No starting health survives"
    return (
        "Any starting health survives"
        if least < 0.0001
        else f"Needs more than {short(round(least, 3))} health to start"
    )


def last_checkpoint(route: Route, result: RouteResult) -> int | None:
    """The step that a dead character is offered; None stands for the start."""
    played = range(len(result.steps))
    return next((index for index in reversed(played) if route.steps[index].kind == "checkpoint"), None)


def route_events(result: RouteResult) -> dict[str, list[int]]:
    """The steps at which each kind of thing happens, for the kinds that do."""
    steps = result.steps
    hits = [row for row, step in enumerate(steps) if step.damage > 0]
    events = {
        "hit": hits if result.survived else hits[:-1],
        "stun": [row for row in hits if steps[row].stuns],
        "limp": [row for row, step in enumerate(steps) if step.limping and (not row or not steps[row - 1].limping)],
        "heal": [row for row, step in enumerate(steps) if step.health > step.health_before],
        "unused": [row for row, step in enumerate(steps) if step.pickup_left],
        "death": [] if result.survived else [len(steps) - 1],
    }
    return {kind: rows for kind, rows in events.items() if rows}
