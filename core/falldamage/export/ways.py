"""A level's ways and findings as records for programs. Points are metres along the file's axes, like the ledges'."""

from typing import Any

import numpy as np

from falldamage.export.positions import in_own_axes, place_record
from falldamage.levels.level import Frame
from falldamage.levels.locks import Locks
from falldamage.levels.results import Survey
from falldamage.levels.ways.assessment import Assessment
from falldamage.levels.ways.demanded import DemandedFall
from falldamage.levels.ways.finding import Finding
from falldamage.levels.ways.way import Visit, Way


def assessment_record(survey: Survey, assessment: Assessment) -> dict[str, Any]:
    """Accepted findings have a list of their own, so that `findings` is empty when nothing is left to look at."""
    findings = [(each.accepted, finding_record(survey.frame, survey.locks, each)) for each in assessment.findings]
    return {
        "verdict": assessment.verdict.value,
        "answer": list(assessment.answer),
        "starts": in_own_axes(survey.frame, survey.starts),
        "goals": in_own_axes(survey.frame, survey.goals),
        "bounds": np.sort(in_own_axes(survey.frame, survey.solid_bounds), axis=0).tolist(),
        "ways": {"cheapest": _way(survey, assessment.cheapest), "shortest": _way(survey, assessment.shortest)},
        "forcedFall": fall_height(assessment.demands.forced),
        "skipFall": fall_height(assessment.demands.skip),
        "findings": [record for accepted, record in findings if not accepted],
        "accepted": [record for accepted, record in findings if accepted],
    }


def fall_height(fall: DemandedFall | None) -> float | None:
    return round(fall.height, 5) if fall else None


def _way(survey: Survey, way: Way | None) -> dict[str, Any] | None:
    if way is None:
        return None
    moves = [
        {
            "kind": move.kind.value,
            "from": in_own_axes(survey.frame, move.start),
            "to": in_own_axes(survey.frame, move.end),
            "length": round(move.length, 5),
            "fallHeight": round(move.fall_height, 5),
            "damage": round(move.damage, 9),
            "uses": move.uses.keys,
            "tight": move.tight,
        }
        for move in way.moves
    ]
    visits = [visit_record(survey.frame, visit) for visit in way.visits]
    return {"damage": round(way.damage, 9), "length": round(way.length, 5), "moves": moves, "visits": visits}


def visit_record(frame: Frame, visit: Visit) -> dict[str, Any]:
    return {"name": visit.name, "at": in_own_axes(frame, visit.at)}


def finding_record(frame: Frame, locks: Locks, finding: Finding) -> dict[str, Any]:
    return {
        "id": finding.id,
        "message": finding.message,
        **place_record(frame, finding.at),
        "part": finding.part,
        "cost": None if finding.cost is None else round(finding.cost, 9),
        "gates": [locks.gates[gate].name for gate in finding.gates],
        "keys": [locks.keys[key].name for key in finding.keys],
    }
