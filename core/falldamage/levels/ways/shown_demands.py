"""Showing a fall that a level demands: its arc, its cost and its words."""

import numpy as np

from falldamage.levels.level import Floats
from falldamage.levels.pricing import LedgeOutcome
from falldamage.levels.results import Survey
from falldamage.levels.ways.demanded import DemandedFall, LevelDemands
from falldamage.levels.ways.flight_lines import legs_of
from falldamage.model.units import Units, points
from falldamage.simulation.judge import Judge

_SAME_METRES = 0.01


def arc_of(survey: Survey, fall: DemandedFall) -> Floats | None:
    """The line that the feet follow. None if the survey has no such move."""
    moves = survey.graph.moves
    if len(fall.start) != moves.start.shape[1]:
        return None
    gaps = np.abs(np.column_stack([moves.start - fall.start, moves.end - fall.end, moves.fall_height - fall.height]))
    rows = np.flatnonzero((gaps < _SAME_METRES).all(axis=1))
    return np.vstack([leg.points for leg in legs_of(survey, int(rows[0]), moves.start[rows[0]])]) if len(rows) else None


def cost_of(fall: DemandedFall, judge: Judge) -> tuple[float, LedgeOutcome]:
    """From full health."""
    (damage,), (is_dead,) = judge.with_modifiers(fall.modifiers).costs([fall.height])
    return float(damage), LedgeOutcome.DEAD if is_dead else LedgeOutcome.HURT if damage else LedgeOutcome.SAFE


def story_of(fall: DemandedFall, is_skip: bool, judge: Judge, units: Units) -> str:
    damage, outcome = cost_of(fall, judge)
    ends = (("from", fall.leaves), ("to", fall.lands)) if fall.leaves != fall.lands else ()
    places = "".join(f" {word} {place}" for word, place in ends if place)
    why = "A way that skips a quarter of the level" if is_skip else "Even the gentlest way to a goal"
    costs = {LedgeOutcome.SAFE: "is free", LedgeOutcome.DEAD: "kills"}.get(outcome)
    does = f"It {costs or f'costs {points(damage, judge.full_health)} health'}"
    if fall.is_accepted:
        verdict = f"{does}, which is accepted"
    elif outcome is (LedgeOutcome.DEAD if is_skip else LedgeOutcome.SAFE):
        verdict = f"{does}, as it should"
    else:
        verdict = f"{does}, but should {'kill' if is_skip else 'be free'}"
    return f"{why} falls {units.length(fall.height)}{places}. {verdict}."


def demands_sentence(demands: LevelDemands, units: Units) -> str:
    """Empty where the level demands nothing of the rule."""
    forced, skip = demands
    clauses = [f"forces a fall of {units.length(forced.height)}"] if forced and forced.height else []
    clauses += [f"can be skipped by {'one' if clauses else 'a fall'} of {units.length(skip.height)}"] if skip else []
    return f"It {', and '.join(clauses)}." if clauses else ""
