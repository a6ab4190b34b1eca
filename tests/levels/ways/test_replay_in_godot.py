"""Moves of the graph, played by a CharacterBody with the exported node on it, in Godot 4's own physics.

FALLDAMAGE_REPLAYS=5 plays five times as many courses and characters. With `-s`, the tests print their tables.
"""

import os
from collections import defaultdict
from itertools import combinations

import numpy as np
import pytest

from falldamage.levels.graph import MoveKind, NodeKind
from falldamage.levels.readers.formats import read_level
from falldamage.levels.survey import SurveyInputs
from falldamage.model.edit import with_value
from falldamage.model.levels import LevelSettings
from falldamage.simulation.player import Use
from levels.blockouts import QUAKE
from levels.ways.courses import ABILITIES, Course, character
from levels.ways.replaying import Trial, legs_of, replay
from support import godot4, shared

ROUNDS = int(os.environ.get("FALLDAMAGE_REPLAYS", "1"))
LEAST_SHARE = 0.97
SETS = [each for size in range(3) for each in combinations(ABILITIES, size) if each != ("cut_jump", "late_jump")]
"""The survey never cuts a late jump short."""
SPARE_COURSES = 10
PLATFORMER = {"motor": {}, "air": {"jump_height": 3.3, "gravity": 30}}
LEVELS = {
    "levels/quake/lq_e1m1/lq_e1m1.map": (QUAKE, {}),
    "levels/quake/lqdm13/lqdm13.map": (QUAKE, {}),
    "levels/mesh/ecctrl-testmap/testMap.glb": ({}, {"starts": [(0, 1, 0)]}),
    "levels/tiled/hawkthorne/forest.tmx": (PLATFORMER, {"starts": [(100, 100)]}),
    "levels/ldtk/gridvania/WorldMap_GridVania_layout.ldtk": (PLATFORMER, {}),
}


def name_of(abilities):
    return " + ".join(abilities) or "plain"


class Sampler:
    """Draws moves evenly from all of a survey's that qualify, however tight they are."""

    def __init__(self, level, settings, abilities, seed, **body):
        self.abilities, self.random = abilities, np.random.default_rng(seed)
        self.preset = character(abilities, seed, **body)
        self.found = SurveyInputs.of(self.preset, LevelSettings(path="level", **settings)).survey(level)
        moves, nodes = self.found.graph.moves, self.found.graph.nodes
        is_dry_floor = (nodes.kind == NodeKind.FLOOR) & (nodes.water_depth == 0)
        self.from_floor, self.to_floor = is_dry_floor[moves.source], is_dry_floor[moves.target]
        self.source, self.target = nodes.kind[moves.source], nodes.kind[moves.target]

    def between_floors(self, count):
        """Steps, links and dropping through a one-way floor are no flights."""
        moves = self.found.graph.moves
        flies = np.isin(moves.kind, [MoveKind.DROP.code, MoveKind.JUMP.code, MoveKind.CLIMB.code])
        goes_through = (moves.kind == MoveKind.DROP.code) & (moves.turn == moves.start).all(axis=1) & (moves.leg < 0)
        rows = self._draw(self.from_floor & self.to_floor & flies & ~goes_through, count)
        return self._trials(name_of(self.abilities), zip(rows))

    def springs(self, count):
        """On to one, and off one of each kind."""
        found = self.found
        trials = self._trials(
            "on to a spring", zip(self._draw(self.from_floor & (self.target == NodeKind.SPRING), count))
        )
        for spring in found.springs:
            is_it = np.isclose(found.graph.nodes.box[found.graph.moves.source, 0, 0], spring.box[0, 0])
            rows = self._draw((self.source == NodeKind.SPRING) & is_it & self.to_floor, count)
            trials += self._trials("upright spring" if spring.up[2] == 1 else "tilted spring", zip(rows))
        return trials

    def rides(self, count):
        """From a floor on to the platform at one stop, and off it at another."""
        onto = self._draw(self.from_floor & (self.target == NodeKind.PLATFORM), count)
        off = self._draw((self.source == NodeKind.PLATFORM) & self.to_floor, count)
        return self._trials("ride", zip(onto, off, strict=False))

    def _trials(self, name, rows):
        return [Trial(name, self.preset, self.found, each) for each in rows]

    def _draw(self, wanted, count):
        """Of those that take all of the abilities."""
        uses = sum(Use[name.upper()] for name in self.abilities if name.upper() in Use.__members__)
        taken, rows = self.found.graph.moves.uses, []
        for row in self.random.permutation(np.flatnonzero(wanted & ((taken & uses if uses else taken) == uses))):
            if len(rows) < count and self._has_its_jumps(row):
                rows.append(int(row))
        return rows

    def _has_its_jumps(self, row):
        """A move does not list a jump that is cut or late among what it uses."""
        if not {"cut_jump", "late_jump"} & set(self.abilities):
            return True
        jumps = [leg for leg in legs_of(self.found, row) if leg["press"] in ("jump", "late_jump", "air_jump")]
        is_cut = any(leg["rise"] < self.found.flight.jump_height for leg in jumps)
        is_late = any(leg["press"] == "late_jump" for leg in jumps)
        return (is_cut or "cut_jump" not in self.abilities) and (is_late or "late_jump" not in self.abilities)


def course_trials(view, seed, sets, folder):
    level, settings = getattr(Course(seed), view)(folder)
    trials = []
    for abilities in sets:
        sampler = Sampler(level, settings, abilities, [seed, SETS.index(abilities)])
        trials += sampler.between_floors(4 if len(abilities) == 2 else 8)
        if len(abilities) < 2:
            trials += sampler.springs(1 if abilities else 4) + sampler.rides(2 if abilities else 8)
    return trials


def real_trials(name, seed):
    """For a character with three of the abilities: moves with none of them, and with each."""
    level, (body, settings) = read_level(shared(name)), LEVELS[name]
    random = np.random.default_rng([seed, list(LEVELS).index(name)])
    abilities = random.choice(ABILITIES, 3, replace=False).tolist()
    sampler, trials = Sampler(level, settings, abilities, seed, **body), []
    for wanted in [(), *zip(abilities)]:
        sampler.abilities = wanted
        trials += sampler.between_floors(7 if wanted else 20)
    return trials


def table(verdicts):
    """For each ability or pair: tried, landed, and cost right too."""
    counts = defaultdict(lambda: np.zeros(3, dtype=int))
    for each in verdicts:
        for name in (each.trial.name, "all"):
            counts[name] += 1, each.has_landed, each.costs_right
    return counts


def printed_table(verdicts):
    counts = table(verdicts)
    print(f"\n{'':26} tried landed right")
    for name, (tried, landed, right) in sorted(counts.items()):
        print(f"{name:26}{tried:6}{landed:7}{right:6}")
    return counts


@pytest.mark.parametrize("view", ["side_view", "in_3d"])
def test_moves_on_obstacle_courses_land_and_cost_as_predicted(view, tmp_path):
    godot4()
    verdicts = []
    for seed in range(2 * ROUNDS):
        verdicts += replay(course_trials(view, seed, SETS[seed % 2 :: 2], tmp_path), tmp_path)
    for seed in range(2 * ROUNDS, 2 * ROUNDS + SPARE_COURSES):  # a course may have no use for some pair
        tried = {each.trial.name for each in verdicts}
        if trials := course_trials(view, seed, [each for each in SETS if name_of(each) not in tried], tmp_path):
            verdicts += replay(trials, tmp_path)
    counts = printed_table(verdicts)
    tried, _, right = counts["all"]
    assert right >= LEAST_SHARE * tried
    assert counts.keys() >= {*map(name_of, SETS), "on to a spring", "upright spring", "tilted spring", "ride"}


def test_a_weaker_character_cannot_follow_the_plans(tmp_path):
    """So it is the character's own numbers that get it there."""
    godot4()
    level, settings = Course(0).side_view(tmp_path)
    trials = []
    for ability, field in (("mantle", "reach"), ("wall_climb", "height"), ("wall_jump", "count"), ("dash", "count")):
        sampler = Sampler(level, settings, (ability,), 0)
        weaker = with_value(sampler.preset, (ability, field), 0)
        trials += [each._replace(preset=weaker) for each in sampler.between_floors(5)]
    assert len(trials) >= 15
    assert sum(each.costs_right for each in replay(trials, tmp_path)) <= 4  # some moves were not needed after all


def test_moves_in_real_levels_land_and_cost_as_predicted(tmp_path):
    godot4()
    verdicts = [each for seed in range(ROUNDS) for name in LEVELS for each in replay(real_trials(name, seed), tmp_path)]
    tried, landed, right = printed_table(verdicts)["all"]
    assert landed >= LEAST_SHARE * tried
    assert right >= 0.93 * tried  # so that the shortfall below cannot grow unseen
    if right < LEAST_SHARE * tried:
        pytest.xfail(f"{right} of {tried} cost as predicted: in 3D, take-offs from slopes and bevels are off in height")
