"""A level's ways and findings as records for programs. Points are metres along the file's axes, like the ledges'."""

from typing import Any

import numpy as np

from falldamage.levels.level import Floats, Frame
from falldamage.levels.results import Survey
from falldamage.levels.ways.assessment import Assessment
from falldamage.levels.ways.demanded import DemandedFall
from falldamage.levels.ways.finding import Finding
from falldamage.levels.ways.way import Way


def assessment_record(survey: Survey, assessment: Assessment) -> dict[str, Any]:
    """Accepted findings have a list of their own, so that `findings` is empty when nothing is left to look at."""
    findings = assessment.findings
    return {
        "verdict": assessment.verdict.value,
        "answer": list(assessment.answer),
        "starts": _points(survey.frame, survey.starts),
        "goals": _points(survey.frame, survey.goals),
        "bounds": np.sort(_points(survey.frame, survey.solid_bounds), axis=0).tolist(),
        "ways": {"cheapest": _way(survey, assessment.cheapest), "shortest": _way(survey, assessment.shortest)},
        "forcedFall": fall_height(assessment.demands.forced),
        "skipFall": fall_height(assessment.demands.skip),
        "findings": [finding_record(survey.frame, finding) for finding in findings if not finding.accepted],
        "accepted": [finding_record(survey.frame, finding) for finding in findings if finding.accepted],
    }


def fall_height(fall: DemandedFall | None) -> float | None:
    return round(fall.height, 5) if fall else None


def _points(frame: Frame, points: Floats) -> list[Any]:
    return list((frame.to_own_axes(points).round(5) + 0.0).tolist())


def _way(survey: Survey, way: Way | None) -> dict[str, Any] | None:
    if way is None:
        return None
    moves = [
        {
            "kind": move.kind.value,
            "from": _points(survey.frame, move.start),
            "to": _points(survey.frame, move.end),
            "length": round(move.length, 5),
            "fallHeight": round(move.fall_height, 5),
            "damage": round(move.damage, 9),
            "uses": move.uses.keys,
            "tight": move.tight,
        }
        for move in way.moves
    ]
    return {"damage": round(way.damage, 9), "length": round(way.length, 5), "moves": moves}


def finding_record(frame: Frame, finding: Finding) -> dict[str, Any]:
    return {
        "id": finding.id,
        "message": finding.message,
        "at": _points(frame, finding.at),
        "position": list(frame.position(finding.at)),
        "part": finding.part,
        "cost": None if finding.cost is None else round(finding.cost, 9),
    }
