"""Health along a way. Damage adds up from full health, with no pickups."""

from typing import NamedTuple, Self

from falldamage.levels.arrays import Ints
from falldamage.levels.level import Floats
from falldamage.levels.ways.fetching import KeySearch, Measure
from falldamage.levels.ways.network import Network
from falldamage.model.preset import Preset
from falldamage.rule.landing import DEAD_AT, capped_damage
from falldamage.simulation.health import regen_limit


class Endurance(NamedTuple):
    """What a character can take. All are points."""

    full: float
    regains_to: float = 0.0
    """The player waits between moves until health is back at this."""
    leaves_health: float = 0.0

    @classmethod
    def of(cls, preset: Preset) -> Self:
        health, curve = preset.health, preset.damage_curve
        regains_to = regen_limit(health) if health and health.regen_rate else 0.0
        return cls(preset.full_health, regains_to, curve.leaves_health if curve else 0.0)

    def dealt(self, health: float, damage: float) -> float:
        """What a fall takes from this much health, where it takes `damage` from full health."""
        return float(capped_damage(self.leaves_health, damage, health))

    def after(self, health: float, damage: float) -> float:
        """The health for the next move; 0 is dead."""
        left = health - self.dealt(health, damage)
        return max(left, self.regains_to) if left > DEAD_AT else 0.0

    def needed_before(self, needed_after: float, damage: float) -> float:
        """The health that must be exceeded before a fall, for more than `needed_after` at the next move."""
        needed = DEAD_AT if needed_after < self.regains_to else needed_after
        return needed if needed < self.leaves_health else needed + damage


def health_search(network: Network, endurance: Endurance) -> KeySearch:
    """A search finds the least, so this one works on health with the sign turned."""

    def step(lost: float, cost: float) -> float:
        return -endurance.after(-lost, cost)

    return KeySearch(network.roads, network.zones, network.crossings.damage, Measure(-endurance.full, step, 0))


def most_health(search: KeySearch) -> Floats:
    """For each node, the most health that can arrive there from a start. It is 0 where none arrives alive."""
    return -search.least()


def needed_health(network: Network, endurance: Endurance, ends: Ints | None = None) -> Floats:
    """For each node, the health that must be exceeded there to get to a goal, or to other `ends`, by one who has every
    key. It is full health where none will do.
    """
    damage, ends = network.crossings.damage, network.graph.goals if ends is None else ends
    return network.zones.spread_back(damage, ends, DEAD_AT, endurance.needed_before, endurance.full)
