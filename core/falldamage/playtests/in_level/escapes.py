"""The traps that players left alive."""

from collections.abc import Iterable

import numpy as np

from falldamage.levels.arrays import Ints, changes, pick
from falldamage.levels.progress import quietly
from falldamage.levels.ways.finding import Finding
from falldamage.playtests.in_level.detours import Detours
from falldamage.playtests.in_level.fit import LevelFit
from falldamage.playtests.in_level.laying import LaidPlay
from falldamage.playtests.in_level.surprise import Surprise
from falldamage.playtests.in_level.surprising import as_surprises

_AWAY = 10.0  # metres
_MOST_KEPT = 256


def escapes_from(laid: LaidPlay, trap: Finding) -> tuple[Surprise, ...]:
    """The ways by which players left a trap of the same survey, the commonest first. Other findings have none.

    Nor has a place that is a trap only without a key: all who have the key leave it, and no recording says who has.
    """
    if trap.keys or not len(trap.nodes) or not len(laid.passages.source):
        return ()

    def work_out() -> tuple[Surprise, ...]:
        return as_surprises(laid.survey, laid.play, laid.fits, pick(laid.passages, _exits(laid, trap.nodes)), quietly)

    return laid.memo.get("escapes", (trap.nodes,), work_out, _MOST_KEPT)


def all_surprises(laid: LaidPlay, findings: Iterable[Finding]) -> tuple[Surprise, ...]:
    """The play's own, and then the falls out of traps that players survived though today's rule says they cannot."""
    falls = (each for trap in findings for each in escapes_from(laid, trap) if each.is_survived_fall)
    return (*laid.surprises, *falls)


def _exits(laid: LaidPlay, nodes: Ints) -> Ints:
    """The passages out of these nodes after which the player got away. One who only got on to a shelf that leads
    nowhere, and came back down, is still in the trap.
    """
    passages, graph = laid.passages, laid.survey.graph
    is_in = np.zeros(len(graph.in_play), dtype=np.bool_)
    is_in[nodes] = True
    leaves = is_in[passages.source] & ~is_in[passages.target]
    if not leaves.any():
        return np.flatnonzero(leaves)
    # An outing lasts until the player is in the trap again, or dies.
    begins = is_in[passages.source] | changes(passages.life)
    first, outing = np.flatnonzero(begins), np.cumsum(begins) - 1
    is_far = np.linalg.norm(passages.end - passages.start[first[outing]], axis=1) > _AWAY
    is_away = graph.in_play[passages.target] | is_far | np.append(begins[1:], True)
    is_away &= ~is_in[passages.target] & ~Detours.of(laid.survey).is_sill[passages.target]
    exits = first[leaves[first] & (np.bincount(outing, is_away) > 0)]
    # In a level that has changed, one with no way that is still no surprise went through what was changed.
    is_changed = np.array([each.fit is LevelFit.FILE_CHANGED for each in laid.fits])[passages.stint[exits]]
    kept: Ints = exits[passages.is_surprise[exits] | passages.has_way[exits] & ~is_changed]
    return kept
