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
            using = f" with {', '.join(step.modifiers)}" if step.modifiers else ""
            return f"{'Jump' if step.jump else 'Drop'} {length(step.height)}{onto}{using}"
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
    events: dict[str, list[int]] = {kind: [] for kind in ("hit", "stun", "limp", "heal", "unused", "death")}
    was_limping = False
    for row, (_, damage, health, _, limping, before, left, stuns) in enumerate(result.steps):
        if damage > 0:
            events["hit" if health > 0 else "death"].append(row)
            if stuns:
                events["stun"].append(row)
        elif health > before:
            events["heal"].append(row)
        elif left:
            events["unused"].append(row)
        if limping and not was_limping:
            events["limp"].append(row)
        was_limping = limping
    return {kind: rows for kind, rows in events.items() if rows}
