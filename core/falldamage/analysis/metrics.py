"""The ledge heights that a level is built to."""

from dataclasses import dataclass
from typing import NamedTuple

from falldamage.model.preset import Preset
from falldamage.model.units import points, tidy
from falldamage.model.varying import as_played
from falldamage.rule.falling import HeightRule
from falldamage.rule.landing import TOLERANCE
from falldamage.rule.tracing import trace
from falldamage.simulation.character import Character, height_rule
from falldamage.simulation.flight import Flight, Jump

COST_PERCENTS = (25, 50, 75)
_FEW_HEARTS = range(2, 11)
"""A Max Health that is counted in hearts. One of 1 is a full bar."""
_STEPPING_OFF = Jump(0.0, 0.0)


class Boundary(NamedTuple):
    """A boundary height, with the flight from it."""

    height: float
    air_time: float
    landing_speed: float


@dataclass(frozen=True)
class Boundaries:
    """For one way of leaving the ledge. None means that no fall costs that much."""

    highest_safe: Boundary | None
    none_free: bool
    """Even a jump on flat ground hurts. `highest_safe` is then 0, although no ledge is free."""
    costs: dict[int, Boundary | None]
    """The ledge from which a fall first costs each percentage of full health, or more."""
    hearts: tuple[Boundary | None, ...]
    """Where health is a few hearts: the ledge from which a fall first costs one, two and so on. Otherwise empty."""
    lowest_deadly: Boundary | None
    highest_survivable: Boundary | None
    """Every lower ledge is survived at the chosen health."""

    def figures(self) -> list[Boundary | str]:
        """In the order of `Metrics.names`, with a word where there is no such ledge."""
        return [
            "none" if self.none_free else self.highest_safe or "no limit",
            *(ledge or "none" for ledge in (*(self.hearts or self.costs.values()), self.lowest_deadly)),
            self.highest_survivable or "no limit",
        ]


@dataclass(frozen=True)
class Metrics:
    stepping: Boundaries
    jumping: Boundaries
    air_jumping: Boundaries
    """The worst case: a jump, and every air jump at the top of the one before."""
    health: float
    free_below: bool
    """A fall of exactly the highest free height already costs, as where Minimum Landing Speed sets it."""

    def names(self) -> list[str]:
        hearts = [f"{count} heart{'s' * (count > 1)}" for count in range(1, len(self.stepping.hearts) + 1)]
        return [
            "Highest free ledge, below" if self.free_below else "Highest free ledge",
            *(f"Costs {cost} from" for cost in hearts or (f"{percent} %" for percent in COST_PERCENTS)),
            "Lowest deadly ledge",
            f"Survivable at {points(self.health)} health, below",
        ]

    def by_leaving(self) -> dict[str, Boundaries]:
        """Under a heading for each way of leaving the ledge. Air jumps have one only where they make a difference."""
        ways = {"Stepping off": self.stepping, "Jumping": self.jumping}
        return ways if self.air_jumping == self.jumping else ways | {"With air jumps": self.air_jumping}


def measure(preset: Preset, health: float | None = None) -> Metrics:
    """`health` is for the highest survivable ledge, and is half of full unless given."""
    return _measure(preset, health, _hearts_to_list(preset))


def _hearts_to_list(preset: Preset) -> range:
    """All classes share one table, so it is in hearts only if each has a few. The last heart is the deadly ledge."""
    own = (variant.changes.get("health", {}).get("max_health", preset.full_health) for variant in preset.variants)
    healths = [preset.full_health, *own]
    return range(1, int(max(healths))) if all(each in _FEW_HEARTS for each in healths) else range(0)


def _measure(preset: Preset, health: float | None, hearts: range) -> Metrics:
    character, costs = Character(preset), height_rule(preset)
    flight, start = character.flight, preset.full_health / 2 if health is None else health
    shares = [count / preset.full_health for count in hearts]
    curve = trace(costs, (*(percent / 100 for percent in COST_PERCENTS), *(share for share in shares if share < 1)))
    safe = curve.highest_safe()

    def boundaries(jump: Jump) -> Boundaries:
        return Boundaries(
            _ledge(flight, jump, safe),
            _none_free(costs, safe, jump),
            {percent: _ledge(flight, jump, curve.reaches(percent / 100)) for percent in COST_PERCENTS},
            tuple(_ledge(flight, jump, curve.reaches(share)) for share in shares),
            _ledge(flight, jump, curve.reaches(1)),
            _survivable(character, costs, jump, start),
        )

    stepping, jumping, air_jumping = map(boundaries, (_STEPPING_OFF, flight.jump(), flight.highest_jump))
    return Metrics(stepping, jumping, air_jumping, start, safe is not None and _hurts(costs, safe))


def measure_variants(preset: Preset, health: float | None = None) -> dict[str, Metrics]:
    """By the variant's name. One with less than `health` at most arrives with all that it has."""
    played, hearts = {name: as_played(preset, name) for name in preset.variant_names}, _hearts_to_list(preset)
    return {name: _measure(each, health and min(health, each.full_health), hearts) for name, each in played.items()}


def _hurts(costs: HeightRule, fall_height: float) -> bool:
    return bool(costs.damage_at(fall_height) > 0)


def _none_free(costs: HeightRule, highest_safe: float | None, jump: Jump) -> bool:
    return highest_safe is not None and (highest_safe < jump.rise - TOLERANCE or _hurts(costs, jump.rise))


def _ledge(flight: Flight, jump: Jump, fall_height: float | None) -> Boundary | None:
    if fall_height is None:
        return None
    height = max(0.0, tidy(fall_height - jump.rise))
    fallen = height + jump.rise
    return Boundary(height, jump.seconds + flight.fall_time(fallen), flight.fall_speed(fallen))


def _survivable(character: Character, costs: HeightRule, jump: Jump, start: float) -> Boundary | None:
    """Health regenerates in the air, which allows a longer fall, which gives more time: repeat until it settles."""
    state = character.health_state(start)
    for _ in range(200):
        landed_with = state.health
        # With Leaves Health, only a lethal fall kills, and only that one costs all of full health.
        fatal = 1.0 if costs.rule.leaves_health else landed_with / costs.rule.full_health
        ledge = _ledge(character.flight, jump, trace(costs, (fatal,)).reaches(fatal))
        state.health = start
        state.wait(ledge.air_time if ledge else 0)
        if state.health - landed_with < 1e-9:
            break
    return ledge


def summary(preset: Preset) -> str:
    """The headline figures in one line, as far as they can be told while a module is missing."""
    costs, length = height_rule(preset), preset.units.length
    curve = trace(costs)
    safe, deadly = curve.highest_safe(), curve.reaches(1)
    if safe is None:
        return "No fall ever hurts"
    free = "below" if _hurts(costs, safe) else "up to"
    parts = [f"Free {free} {length(safe)}"]
    # With rounding or steps, the boundary itself may still be survived.
    survivable = "survivable below" if deadly is None or costs.kills(costs.damage_at(deadly)) else "survivable up to"
    parts.append("no single fall kills" if deadly is None else f"{survivable} {length(deadly)}")
    if preset.air_move and (jump := Flight.of(preset.air_move).highest_jump).rise:
        lead = "Using every air jump" if preset.air_move.air_jumps else "Jumping off"
        ledges = [
            "no ledge is free" if _none_free(costs, safe, jump) else f"free {free} {length(max(0, safe - jump.rise))}"
        ]
        if deadly is not None:
            ledges.append(f"{survivable} {length(deadly - jump.rise)}" if deadly > jump.rise else "all kill")
        parts.append(f"{lead}: {', '.join(ledges)}")
    return "  ·  ".join(parts)
