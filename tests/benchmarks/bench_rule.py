"""The rule on whole arrays, as a level's ledges need it."""

import statistics

import numpy as np

from benchmarks.measuring import Result, milliseconds
from falldamage import new_preset
from falldamage.simulation.judge import PresetJudge


def run():
    heights = np.random.default_rng(1).uniform(0, 30, 1_000_000)
    costs = PresetJudge(new_preset()).costs
    pairs = [(milliseconds(costs, heights), milliseconds(np.interp, heights, [4, 20], [0, 100])) for _ in range(21)]
    yield Result("A million heights", *map(statistics.median, zip(*pairs, strict=True)), "ms", 3, "numpy.interp")
