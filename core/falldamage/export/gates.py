"""A level's gates, and the doors that count as open, as records for programs."""

from typing import Any

import numpy as np

from falldamage.export.positions import place_record
from falldamage.levels.gates import gates_of, open_doors_of
from falldamage.levels.locks import PlacedGate, members
from falldamage.levels.markers import Gate
from falldamage.levels.results import Survey
from falldamage.model.levels import LevelSettings


def gate_records(survey: Survey, settings: LevelSettings) -> list[dict[str, Any]]:
    """`needs` is the fewest of its `keys` that open a gate. One that is open from the start has no keys."""
    keys, shut = survey.locks.keys, {gate.name for gate in survey.locks.gates}

    def record(part: str, gate: Gate | PlacedGate, its_keys: int = 0, fewest: int = 0) -> dict[str, Any]:
        return {
            "part": part,
            "guessed": gate.is_guessed,
            "reason": gate.reason,
            "keys": [
                {"name": keys[key].name, **place_record(survey.frame, keys[key].point)} for key in members(its_keys)
            ],
            "needs": fewest.bit_count(),
        }

    one_each = [1.0] * len(keys)
    return [
        *(record(gate.name, gate, gate.lock.all_keys, gate.lock.cheapest(one_each)[1]) for gate in survey.locks.gates),
        *(record(gate.part, gate) for gate in gates_of(survey.level, settings) if gate.part not in shut),
    ]


def open_door_records(survey: Survey, settings: LevelSettings) -> list[dict[str, Any]]:
    frame = survey.frame
    return [
        {"part": door.part, "reason": door.reason, **place_record(frame, frame.to_metres(np.mean(door.box, axis=0)))}
        for door in open_doors_of(survey.level, settings)
    ]
