"""Finds the passages that the graph lacks, and gathers them into surprises.

A passage is one if the graph has no way between its floors. If the graph has only a long way round, it is one too,
but only if the character could not have made it: the graph leaves out many a move between floors that are joined.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from falldamage.levels.arrays import Ints, Mask, expand, pick
from falldamage.levels.graph import Foothold, NodeKind
from falldamage.levels.level import Floats
from falldamage.levels.locks import EVERY
from falldamage.levels.progress import Progress
from falldamage.levels.results import Survey
from falldamage.model.levels import Link
from falldamage.playtests.in_level.detours import Detours
from falldamage.playtests.in_level.fit import LevelFit, StintFit
from falldamage.playtests.in_level.passages import Passages
from falldamage.playtests.in_level.surprise import Manner, Surprise, Trail
from falldamage.playtests.in_level.track import PlayedTrack, is_in_room
from falldamage.playtests.places import as_spots, gathered
from falldamage.playtests.play import Play
from falldamage.simulation.player import Use

_HIGHER, _FURTHER, _TIMES_AS_FAR = 0.2, 0.5, 1.15
"""What a real body gains on the arithmetic, by its round foot and its physics steps. The first two are metres."""
_LOOSER = 0.5
"""Distances count half as much as when places are gathered, since both ends of a move vary."""
_FROM_THE_RIM = 0.3
"""Metres by which a link's end is moved in, so that it settles on its floor even on another grid."""
_POINTS_A_STEP = 5  # of a trail, so that none steps over a thin gate
_THROWN_WITHIN = 0.3  # metres, on top of the body's radius


def with_surprises_marked(track: PlayedTrack, passages: Passages, fit: StintFit, progress: Progress) -> Passages:
    if not len(passages.source):
        return passages
    survey, detours = track.survey, Detours.of(track.survey)
    pairs, pair = np.unique(passages.source.astype(np.int64) << 32 | passages.target, return_inverse=True)
    source, target = pairs >> 32, pairs & 0xFFFFFFFF
    is_near = detours.lengths.are_neighbours(source, target)
    detours.explore_from(source[~is_near], progress)
    has_way, is_long = is_near.copy(), np.zeros(len(pairs), dtype=np.bool_)
    has_way[~is_near] = detours.lengths.lead_to(source[~is_near], target[~is_near])

    is_strange = (passages.manner == Manner.WALKED) | (passages.manner == Manner.FLEW) & _is_beyond(survey, passages)
    asked = np.unique(pair[is_strange & (has_way & ~is_near)[pair]])
    is_long[asked] = detours.are_long(source[asked], target[asked], progress)
    is_shortcut = is_strange & is_long[pair]
    is_shortcut[is_shortcut] = ~_was_helped(track, pick(passages, is_shortcut))
    is_surprise = (~has_way[pair] | is_shortcut) & is_in_room(survey, track.stint.at[passages.first])
    if fit.fit is LevelFit.FILE_CHANGED:  # a wall in the way, or a floor that is gone, is most likely that very change
        is_surprise &= ~np.isin(passages.manner, (Manner.WALKED, Manner.WAS_HELD))
    return passages._replace(is_surprise=is_surprise, has_way=has_way[pair])


def _is_beyond(survey: Survey, passages: Passages) -> Mask:
    """Whether each is out of the character's reach. There is no telling how far walls can take one who uses them."""
    player, offset = survey.player, passages.end - passages.start
    reach = player.range(offset[:, -1] - _HIGHER, np)
    is_beyond = (reach < 0) | (np.linalg.norm(offset[:, :-1], axis=1) > reach * _TIMES_AS_FAR + _FURTHER)
    is_beyond &= (offset[:, -1] > player.highest_wall + _HIGHER) | (reach >= 0) | (player.mantle is None)
    return np.asarray(is_beyond & (not player.has & (Use.WALL_JUMP | Use.WALL_CLIMB)))


def _was_helped(track: PlayedTrack, passages: Passages) -> Mask:
    """Whether each met a spring, a ladder, a steep face or the like, which carries a body beyond its own reach."""
    passage, samples = expand(passages.first + 1, passages.last - passages.first - 1)
    is_met = track.survey.graph.footholds(track.points[samples]).kind == Foothold.OTHER
    return np.bincount(passage[is_met], minlength=len(passages.first)) > 0


def as_surprises(
    survey: Survey, play: Play, fits: Sequence[StintFit], passages: Passages, progress: Progress
) -> tuple[Surprise, ...]:
    """The commonest first. A passage that is no surprise by itself is taken for a way out of a trap."""
    if not len(passages.source):
        return ()
    detours = Detours.of(survey)
    # Passages between floors that are not joined alike are kept apart, however near, since one link would not do.
    apart = detours.lengths.component[passages.source], detours.lengths.component[passages.target], passages.is_surprise
    spots = np.column_stack([as_spots(passages.start) * _LOOSER, as_spots(passages.end) * _LOOSER])
    group, typical = gathered(np.column_stack([spots, np.column_stack(apart).astype(np.float64) * 100]))
    counts, is_same_file = np.bincount(group), [each.is_same_file for each in fits]

    def are_all(of_stint: list[bool]) -> Mask:
        return np.asarray(np.bincount(group, np.array(of_stint)[passages.stint]) == counts)

    is_old, may_be_old = are_all([each is False for each in is_same_file]), are_all([not each for each in is_same_file])
    shown = pick(passages, typical)
    start, end = _off_the_rim(survey, shown.start, shown.source), _off_the_rim(survey, shown.end, shown.target)
    is_shortcut, way_round = shown.has_way & shown.is_surprise, np.zeros(len(typical))
    way_round[is_shortcut] = detours.whole_lengths(shown.source[is_shortcut], shown.target[is_shortcut], progress)
    throwers = survey.graph.nodes.box[np.isin(survey.graph.nodes.kind, (NodeKind.SPRING, NodeKind.PAD))]

    def surprise(row: int) -> Surprise:
        seconds, at = play.stints[shown.stint[row]].trail(shown.first[row], shown.last[row])
        trail = Trail(seconds, survey.frame.to_metres(at))
        was_thrown = _touches(trail.points, throwers, survey.radius + _THROWN_WITHIN)
        ends = {"from": survey.frame.position(start[row]), "to": survey.frame.position(end[row])}
        return Surprise(
            start=start[row],
            end=end[row],
            source=int(shown.source[row]),
            target=int(shown.target[row]),
            count=int(counts[row]),
            trail=trail,
            manner=Manner.WAS_THROWN if was_thrown else Manner(shown.manner[row]),
            link=Link.model_validate(ends),
            way_round=float(way_round[row]) if is_shortcut[row] else None,
            is_old=bool(is_old[row]),
            may_be_old=bool(may_be_old[row] and not is_old[row]),
            is_survived_fall=not shown.is_surprise[row],
            gates=() if shown.is_surprise[row] else _gates_on(survey, trail),
        )

    return tuple(map(surprise, np.lexsort((typical, is_shortcut, -counts)).tolist()))


def _gates_on(survey: Survey, trail: Trail) -> tuple[str, ...]:
    """The names of those that would stand in its way if they were shut."""
    closely = np.linspace(trail.points[:-1], trail.points[1:], _POINTS_A_STEP).reshape(-1, survey.level.axes)
    has_room = partial(survey.graph.has_room, closely)
    return tuple(
        gate.name for at, gate in enumerate(survey.locks.gates) if (has_room(EVERY) & ~has_room(~(1 << at))).any()
    )


def _off_the_rim(survey: Survey, points: Floats, nodes: Ints) -> Floats:
    """Each point, moved toward the middle of its node as far as it takes to be well inside. That middle always is."""
    graph, middle = survey.graph, survey.graph.nodes.point[nodes]
    inward = middle - points
    inward *= np.minimum(_FROM_THE_RIM / np.maximum(np.linalg.norm(inward, axis=1, keepdims=True), 1e-9), 1)
    moved = graph.footholds(points + inward)
    is_inside = (moved.node == nodes) & np.isclose(moved.point, points + inward)[:, :-1].all(axis=1)
    return np.where(is_inside[:, None], moved.point, middle)


def _touches(points: Floats, boxes: Floats, margin: float) -> bool:
    is_inside = (boxes[:, None, 0] - margin <= points) & (points <= boxes[:, None, 1] + margin)
    return bool(is_inside.all(axis=2).any())
