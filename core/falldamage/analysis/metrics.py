"""The ledge heights that a level is built to."""

from dataclasses import dataclass
from typing import NamedTuple

from falldamage.model.components import AirMove
from falldamage.model.preset import Preset
from falldamage.model.units import points, tidy
from falldamage.simulation.curve import Curve, curve_of
from falldamage.simulation.drop import modules_of
from falldamage.simulation.flight import Arc, fall_speed
from falldamage.simulation.health import HealthState

COST_PERCENTS = (25, 50, 75)


class Ledge(NamedTuple):
    """A boundary height, with the flight from it."""

    height: float
    air_time: float
    landing_speed: float


@dataclass(frozen=True)
class Boundaries:
    """For one way of leaving the ledge. None means that no fall costs that much."""

    highest_safe: Ledge | None
    costs: dict[int, Ledge | None]
    """The ledge from which a fall first costs each percentage of full health, or more."""
    lowest_deadly: Ledge | None
    highest_survivable: Ledge | None
    """Every lower ledge is survived at the chosen health."""


@dataclass(frozen=True)
class Metrics:
    stepping: Boundaries
    jumping: Boundaries
    health: float

    def rows(self) -> list[tuple[str, Ledge | None, Ledge | None]]:
        """Each figure's name, stepping off and jumping."""
        step, jump = self.stepping, self.jumping
        return [
            ("Highest free ledge", step.highest_safe, jump.highest_safe),
            *((f"Costs {percent} % from", step.costs[percent], jump.costs[percent]) for percent in COST_PERCENTS),
            ("Lowest deadly ledge", step.lowest_deadly, jump.lowest_deadly),
            (f"Survivable at {points(self.health)} health, below", step.highest_survivable, jump.highest_survivable),
        ]


def measure(preset: Preset, health: float | None = None) -> Metrics:
    """`health` is for the highest survivable ledge, and is half of full unless given."""
    settings, air = modules_of(preset)
    start = settings.max_health / 2 if health is None else health
    curve = curve_of(preset)

    def boundaries(rise: float) -> Boundaries:
        return Boundaries(
            _ledge(air, rise, curve.highest_safe()),
            {percent: _ledge(air, rise, curve.reaches(percent / 100)) for percent in COST_PERCENTS},
            _ledge(air, rise, curve.reaches(1)),
            _survivable(preset, curve, rise, start),
        )

    return Metrics(boundaries(0), boundaries(air.jump_height), start)


def _ledge(air: AirMove, rise: float, fall_height: float | None) -> Ledge | None:
    if fall_height is None:
        return None
    arc = Arc(air, max(0.0, tidy(fall_height - rise)), rise, 0)
    return Ledge(arc.start, arc.duration, fall_speed(air, arc.distance))


def _survivable(preset: Preset, curve: Curve, rise: float, start: float) -> Ledge | None:
    """Health regenerates in the air, which allows a longer fall, which gives more time: repeat until it settles."""
    settings, air = modules_of(preset)
    state = HealthState(settings, preset.types, start)
    for _ in range(200):
        landed_with = state.health
        ledge = _ledge(air, rise, curve.reaches(landed_with / settings.max_health))
        state.health = start
        state.wait(ledge.air_time if ledge else 0)
        if state.health - landed_with < 1e-9:
            break
    return ledge


def summary(preset: Preset) -> str:
    """The headline figures in one line, as far as they can be told while a module is missing."""
    curve, length = curve_of(preset), preset.units.length
    safe, deadly = curve.highest_safe(), curve.reaches(1)
    if safe is None:
        return "No fall ever hurts"
    parts = [f"Free up to {length(safe)}"]
    parts.append("no single fall kills" if deadly is None else f"survivable below {length(deadly)}")
    if preset.air_move and (jump := preset.air_move.jump_height):
        ledges = (length(max(0, height - jump)) for height in (safe, deadly) if height is not None)
        parts.append(f"with a jump: {' and '.join(ledges)}")
    return "  ·  ".join(parts)
