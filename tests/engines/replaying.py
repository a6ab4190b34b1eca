"""One list of calls, played through Python's tracker or through an exported one."""

import json
from typing import NamedTuple

from engines.running import HERE, compile_csharp, export, run_csharp, run_godot
from falldamage import FallTracker, Preset, Surface
from falldamage.model.varying import as_played
from falldamage.rule.compiled import compile_rule
from support import preset

SURFACES = list(Surface)
ANSWERED = ("land", "update", "so far")
METHODS = {
    "so far": "fall_so_far",
    "reset": "reset",
    "shift": "shift_origin",
    "set": "set_modifier",
    "next": "modify_next_landing",
    "forgive": "forgive_next_landing",
}


class Run(NamedTuple):
    preset: Preset
    calls: list
    variant: str | None = None
    health: float = 100
    """This, `max_health` and `multiplier` are what the engine's call for the health left is given."""
    max_health: float = 100
    multiplier: float = 1


class Answer(NamedTuple):
    fall_height: float
    landing_speed: float
    share: float
    lethal: float
    surface: float
    health_left: float


def in_python(run):
    """What each call in ANSWERED gave."""
    tracker, rule = FallTracker(run.preset, variant=run.variant), compile_rule(as_played(run.preset, run.variant))

    def save_and_load():
        nonlocal tracker
        saved = json.loads(json.dumps(tracker.save_fall()))
        tracker = FallTracker(run.preset, variant=run.variant)
        tracker.restore_fall(saved)

    def update(y, speed, grounded, surface, names=(), floor_y=None, floor_speed=0, at_wall=0):
        floor = {"floor_y": floor_y, "floor_speed": floor_speed, "at_wall": bool(at_wall)}
        return tracker.update(y, speed, bool(grounded), SURFACES[surface], modifiers=names, **floor)

    actions = {
        "land": lambda height, speed, surface, names=(): rule.with_modifiers(names).land(
            height, speed, SURFACES[surface]
        ),
        "update": update,
        "save and load": save_and_load,
        "glide": lambda on: setattr(tracker, "gliding", bool(on)),
    }
    results = [(name, (actions.get(name) or getattr(tracker, METHODS[name]))(*values)) for name, *values in run.calls]
    return [result for name, result in results if name in ANSWERED]


class Engine:
    """`name` is unity, godot3 or godot4."""

    def __init__(self, name, folder):
        self.name, self.folder = name, folder
        scripts = export(name.rstrip("34"), preset(), folder / "kit").parent
        if name == "unity":  # with no stand-in for UnityEngine and no other file, which these two must not need
            program = [HERE / "csharp/Replay.cs", HERE / "csharp/SavedGame.cs"]
            compile_csharp(folder, [scripts / "FallRule.cs", scripts / "FallTracker.cs", *program])

    def play(self, runs):
        """For each run, an Answer or None for each call in ANSWERED."""
        lines = []
        for index, run in enumerate(runs):
            config = export("config", run.preset, self.folder / f"{index}.json").name
            start = ("config", config, run.variant, run.health, run.max_health, run.multiplier)
            lines += ["\t".join(map(_word, call)) for call in (start, *run.calls)]
        (self.folder / "calls.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
        if self.name == "unity":
            printed = run_csharp(self.folder)
        else:
            printed = run_godot(int(self.name[-1]), self.folder, "replay.gd")
        counts = [sum(call[0] in ANSWERED for call in run.calls) for run in runs]
        assert len(printed) == sum(counts)
        answers = (Answer(*map(float, words)) if words else None for words in printed)
        return [[next(answers) for _ in range(count)] for count in counts]


def _word(value):
    return "|".join(value) if isinstance(value, tuple) else "" if value is None else str(value)
